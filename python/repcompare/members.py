"""From what users pass to named kernels and representations."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from . import _core
from .arrays import as_numbers, row_names
from .errors import RepcompareError
from .labelled import Labelled, first_repeated
from .representation import Representation
from .settings import refuse


@dataclass
class Member:
    name: str
    values: np.ndarray | Representation
    stimuli: list[str] | None
    preprocessing: Mapping[str, str]

    @property
    def size(self) -> int:
        return self.values.shape[0]

    def for_core(self, order: Sequence[int] = ()) -> _core.Member:
        """With its stimuli in this `order`, if there is one."""
        if isinstance(self.values, Representation):
            return _core.of_features(self.name, self.values.core, order)
        kernel = self.values[np.ix_(order, order)] if order else self.values
        # The transpose spares a copy, but would misplace a missing value in the error about it.
        transposes = kernel.flags.c_contiguous and np.isfinite(kernel.max() - kernel.min())
        return _core.of_kernel(
            self.name, np.asfortranarray(kernel.T if transposes else kernel, "d")
        )


def as_members(kernels: Any, argument: str) -> list[Member]:
    """Those without a name are called after the argument and their place, as in R."""
    if isinstance(kernels, Representation) or getattr(kernels, "ndim", None) == 2:
        kernels = {argument: kernels}
    elif isinstance(kernels, (list, tuple)) or getattr(kernels, "ndim", None) == 3:
        kernels = {f"{argument}{place}": kernel for place, kernel in enumerate(kernels, start=1)}
    if not isinstance(kernels, Mapping) or not kernels:
        hint = " Give the arguments after it by name." if argument == "against" else ""
        refuse(kernels, "a dictionary, list or stack of kernels", argument, hint)
    if (name := first_repeated(kernels)) is not None:
        raise RepcompareError(f"The name {name!r} is repeated in {argument}.", "names")
    return [_as_member(str(name), kernel) for name, kernel in kernels.items()]


def _as_member(name: str, given: Any) -> Member:
    if isinstance(given, Labelled) and given.holds_features:
        given = Representation(given)
    preprocessing = given.preprocessing if isinstance(given, (Labelled, Representation)) else None
    if isinstance(given, Representation):
        return Member(name, given, given.stimuli, preprocessing or {})
    kernel, stimuli = as_numbers(given, f'Kernel "{name}"'), row_names(given)
    if kernel.shape != (len(kernel), len(kernel)) or kernel.size == 0:
        raise RepcompareError(
            f'Kernel "{name}" is {kernel.shape}, not stimuli x stimuli.\n'
            "For features, use `as_representation()`. Stack kernels along the first axis.",
            "shape" if kernel.ndim == 2 else "type",
        )
    if isinstance(given, pd.DataFrame):
        if given.index.is_unique and set(given.columns) == set(given.index):
            kernel = kernel[:, given.columns.get_indexer(given.index)]
        elif given.index.equals(pd.RangeIndex(len(given))):
            stimuli = [str(column) for column in given.columns]
    return Member(name, kernel, stimuli, preprocessing or {})
