"""Distances between neural representations, from the core of the R package repcompare.

    import repcompare
    repcompare.compare_kernels({"a": k1, "b": k2}, metrics=["tvd"], method="exact")

`repcompare.export` gets kernels from PyTorch models, and `repcompare.loss` trains them. Only
those two import PyTorch.
"""

from .archive import read_kernels
from .compare import alignment, cka, compare_kernels, jsd, rsa, tvd
from .describe import describe_kernels
from .errors import RepcompareError, RepcompareWarning
from .metrics import METRICS, metric
from .representation import Representation, as_representation, linear_kernel
from .settings import noise_weight

__all__ = [
    "METRICS",
    "RepcompareError",
    "RepcompareWarning",
    "Representation",
    "alignment",
    "as_representation",
    "cka",
    "compare_kernels",
    "describe_kernels",
    "jsd",
    "linear_kernel",
    "metric",
    "noise_weight",
    "read_kernels",
    "rsa",
    "tvd",
]
