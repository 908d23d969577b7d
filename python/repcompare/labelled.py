"""Arrays that remember where they came from."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np


class Labelled(np.ndarray):
    """A layer's kernel or features, as the exporter made them.

    An array that is computed from it has none of these labels, which may no longer be true.

    Attributes:
        stimuli: The names of its rows, if they have any.
        preprocessing: What was done to the inputs and the activations, by setting.
        holds_features: Whether it is stimuli x features, and not a kernel.
    """

    stimuli: Sequence[str] | None = None
    preprocessing: Mapping[str, str] | None = None
    holds_features: bool = False

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        plain = np.asarray(array)
        return plain if plain.ndim else plain[()]

    def __reduce__(self) -> tuple[Any, ...]:
        return labelled, (np.asarray(self), self.stimuli, self.preprocessing, self.holds_features)


def labelled(
    matrix: np.ndarray,
    stimuli: Sequence[str] | None,
    preprocessing: Mapping[str, str] | None,
    holds_features: bool,
) -> Labelled:
    view = matrix.view(Labelled)
    view.stimuli, view.preprocessing, view.holds_features = stimuli, preprocessing, holds_features
    return view


def first_repeated(names: Iterable[object]) -> str | None:
    return next((name for name, count in Counter(map(str, names)).items() if count > 1), None)
