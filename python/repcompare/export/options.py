"""The options that decide what is kept of a layer. `export_kernels` explains them."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from ..errors import ExportError

CHOICES: dict[str, tuple[Any, ...]] = {
    "tokens": ("all", "mean", "first", "last", "each", "words"),
    "skip": ("first", "special"),
    "normalize": ("none", "cosine", "correlation"),
    "channel_axis": (None, 1, -1),
}
POOLING_ADVICE = 'Pool inputs of unequal length with tokens="mean", "first" or "last".'


@dataclass
class Options:
    tokens: str = "all"
    pixels: bool = False
    skip: str | Collection[str] = ()
    standardize: bool = False
    normalize: str = "none"
    features: bool | None = None
    channel_axis: int | None = None
    check: bool = True
    sample: int | None = None
    seed: int = 0
    transform: str | None = None

    def __post_init__(self) -> None:
        self.skip = [self.skip] if isinstance(self.skip, str) else self.skip
        self.features = self.splits_inputs if self.features is None else self.features
        for argument, choices in CHOICES.items():
            for value in self.skip if argument == "skip" else [getattr(self, argument)]:
                if value not in choices:
                    raise ExportError(f"{argument} must be one of {choices}, not {value!r}.")
        if self.pixels and self.splits_inputs:
            raise ExportError(f'With tokens="{self.tokens}" there is no kernel of the pixels.')
        check_count(self.sample, "sample")
        if self.sample and not self.splits_inputs:
            raise ExportError('Only tokens="each" and tokens="words" can be sampled.')

    @property
    def picks_tokens(self) -> bool:
        return self.tokens != "all" or bool(self.skip)

    @property
    def splits_inputs(self) -> bool:
        """Whether an input is several stimuli."""
        return self.tokens in ("each", "words")


def check_count(value: object, argument: str) -> None:
    """Refuse all but None and whole numbers from 1."""
    if value is not None and not (isinstance(value, Integral) and int(value) >= 1):
        raise ExportError(f"{argument} must be a whole number of at least 1, not {value!r}.")
