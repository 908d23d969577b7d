"""From arrays, tensors and data frames to what the core can read."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from .errors import RepcompareError
from .labelled import Labelled


def as_numbers(values: Any, subject: str) -> np.ndarray:
    """Return single or double precision, without a copy where it is that already."""
    if hasattr(values, "detach"):  # A tensor, on any device. NumPy has no bfloat16.
        values = values.detach().cpu()
        values = values.float() if values.element_size() < 4 else values
    elif hasattr(values, "toarray"):
        values = values.toarray()
    elif isinstance(values, pd.DataFrame):
        for column, dtype in values.dtypes.items():
            if not pd.api.types.is_numeric_dtype(dtype):
                raise RepcompareError(
                    f"{subject} must hold numbers, but its column {column!r} does not.\n"
                    "Stimulus names belong in the index.",
                    "type",
                )
        values = values.to_numpy(np.float64, na_value=np.nan)
    array = np.asarray(values)
    if array.dtype.kind not in "biuf" or array.ndim == 0:
        held = f"{array.dtype} values" if array.ndim else type(values).__name__
        raise RepcompareError(f"{subject} must be an array of real numbers, not {held}.", "type")
    if np.ma.is_masked(values):
        raise RepcompareError(f"{subject} has masked values.", "missing")
    is_single = array.dtype in (np.float16, np.float32)
    return np.require(array, np.float32 if is_single else np.float64, "A")


def row_names(values: object) -> list[str] | None:
    if isinstance(values, (pd.DataFrame, pd.Series)):
        return [str(name) for name in values.index]
    return list(values.stimuli) if isinstance(values, Labelled) and values.stimuli else None
