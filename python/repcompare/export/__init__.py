"""The kernels of a PyTorch model's layers, for comparison here or in R.

    from repcompare.export import export_kernels
    export_kernels(model, ["layer1", "layer2"], loader, "kernels.npz", stimuli=names)

read_kernels("kernels.npz") opens the result, in R or Python. `compute_kernels` writes no file, and
`pretrained_kernels` starts from a model's name.

A stimulus's pattern must depend on that stimulus alone. So padding is cut off before the model
runs, and a model or loader is refused if a second run or another batch changes a pattern.

Activations wait in a temporary file, so memory holds little more than the model, one batch's
activations and the kernels. That file takes 4 bytes per activation and stimulus. It lies beside
the output, because the system's temporary folder is often kept in memory.
"""

from ..archive import save_kernels
from ..errors import ExportError
from .images import image_batches
from .kernels import compute_kernels, export_kernels
from .named import pretrained_kernels
from .pretrained import load_pretrained
from .texts import text_batches

__all__ = [
    "ExportError",
    "compute_kernels",
    "export_kernels",
    "image_batches",
    "load_pretrained",
    "pretrained_kernels",
    "save_kernels",
    "text_batches",
]
