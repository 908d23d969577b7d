"""The options that decide what is kept of a layer."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from .errors import ExportError

TOKEN_CHOICES = ("all", "mean", "first", "last", "each")


CHOICES: dict[str, tuple[Any, ...]] = {
    "tokens": TOKEN_CHOICES,
    "skip": ("first", "special"),
    "normalize": ("none", "cosine", "correlation"),
    "channel_axis": (None, 1, -1),
}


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

    def __post_init__(self) -> None:
        self.skip = [self.skip] if isinstance(self.skip, str) else self.skip
        self.features = self.tokens == "each" if self.features is None else self.features
        self.picks_tokens = self.tokens != "all" or bool(self.skip)
        for argument, choices in CHOICES.items():
            for value in self.skip if argument == "skip" else [getattr(self, argument)]:
                if value not in choices:
                    raise ExportError(f"{argument} must be one of {choices}, not {value!r}.")
        if self.pixels and self.tokens == "each":
            raise ExportError('With tokens="each" there is no kernel of the pixels.')
