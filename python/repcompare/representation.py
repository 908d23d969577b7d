"""Features in the place of a kernel."""

from __future__ import annotations

from typing import Any

import numpy as np

from . import _core
from .arrays import as_numbers, row_names
from .errors import RepcompareError
from .labelled import Labelled, labelled
from .progress import progress
from .settings import MAX_STIMULI, choice, flag, thread_count, whole_number


class Representation:
    """Stimuli x features values, which stay where they are. `as_representation()` makes one."""

    shape: tuple[int, int]
    stimuli: list[str] | None
    core: _core.Features

    def __init__(self, features: Any, normalize: str = "none", standardize: bool = False) -> None:
        how = _core.Normalize[choice(normalize, _core.Normalize.__members__, "normalize")]
        self._arguments = features, normalize, flag(standardize, "standardize")
        if isinstance(features, Representation):
            self.shape, self.stimuli, source = features.shape, features.stimuli, features.core
        else:
            values = as_numbers(features, "features")
            if values.size == 0:
                raise RepcompareError(f"features is {values.shape}, so it has no values.", "shape")
            self.shape, self.stimuli = (len(values), values[0].size), row_names(features)
            source = _core.view_features(values.reshape(self.shape))
        self.preprocessing = getattr(features, "preprocessing", None)
        with progress("Normalising") as report:
            self.core = source.normalised(bool(standardize), how, self.stimuli or [], report)

    def __repr__(self) -> str:
        return "<representation of {:,} stimuli x {:,} features>".format(*self.shape)

    def __reduce__(self) -> tuple[Any, ...]:
        return Representation, self._arguments


def as_representation(
    features: Any, normalize: str = "none", standardize: bool = False
) -> Representation:
    """Mark features as a representation, which stands wherever a kernel does.

    Results are those of its linear kernel. Where stimuli outnumber features that is never formed,
    so that 100,000 stimuli are few.

    Args:
        features: An array, tensor or data frame with stimuli along its first axis. Further axes
            are flattened: for tokens as stimuli, pass `states[mask]`. It is not copied.
        normalize: "cosine" scales each stimulus's pattern to unit length, and "correlation"
            subtracts its mean first. Use it where a few stimuli have huge patterns.
        standardize: Whether first to give each feature mean 0 and standard deviation 1. Use it
            where a few features are huge.
    """
    return Representation(features, normalize, standardize)


def linear_kernel(
    features: Any,
    normalize: str = "none",
    standardize: bool = False,
    *,
    max_stimuli: int = MAX_STIMULI,
) -> Labelled:
    """Return the inner products between the stimuli's patterns, summed in double precision.

    The arguments are those of `as_representation()`, and the most stimuli to make a kernel of.
    """
    x = Representation(features, normalize, standardize)
    size = x.shape[0]
    _core.check_kernel_size(size, whole_number(max_stimuli, "max_stimuli"), "")
    kernel = np.zeros((size, size), order="F")
    with progress("Computing a kernel") as report:
        x.core.add_kernel(kernel, thread_count(), report)
    return labelled(kernel, x.stimuli, x.preprocessing, holds_features=False)
