"""Patterns wait in a temporary file until they are multiplied out."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from operator import iadd
from typing import IO, Any

import numpy as np

from .errors import POOLING_ADVICE, ExportError
from .options import Options
from .patterns import Key, Patterns

BLOCK_VALUES = 2**23  # Activations multiplied at a time: 64 MB in double precision.


class _Features:
    """A stimuli x features matrix whose rows lie in a file that it shares with others."""

    def __init__(self, name: str, file: IO[bytes], row: np.ndarray) -> None:
        self.name, self.file = name, file
        self.shape, self.width, self.dtype = row.shape, row.size, row.dtype
        self.offsets: list[int] = []

    def append(self, row: np.ndarray) -> None:
        if row.shape != self.shape:
            raise ExportError(
                f"Layer {self.name!r} gives shape {self.shape} for one stimulus and {row.shape} "
                f"for another. Give images one size. {POOLING_ADVICE}"
            )
        self.offsets.append(self.file.tell())
        self.file.write(row.astype(self.dtype, copy=False).tobytes())

    def matrix(self, options: Options) -> np.ndarray:
        """Return the kernel, or the features if they are wanted and smaller."""
        blocks = self._normalized(partial(self._blocks, options.standardize), options.normalize)
        if options.features and self.width < len(self.offsets):
            return np.hstack([block.astype(self.dtype) for block in blocks])
        return reduce(iadd, (block @ block.T for block in blocks))

    def _normalized(self, read: Callable[[], Iterator[Any]], how: str) -> Iterator[np.ndarray]:
        if how == "none":
            return read()
        first = means = 0
        if how == "correlation":  # Measured from its first feature, a flat pattern is exactly zero.
            first = next(read())[:, :1]
            means = sum((block - first).sum(axis=1, keepdims=True) / self.width for block in read())
        squares = sum(np.square(block - first - means).sum(axis=1) for block in read())
        if not np.all(squares):
            raise ExportError(
                f"Stimulus {np.argmin(squares) + 1} has a flat pattern in layer {self.name!r}, so "
                f"its {how} with others is undefined."
            )
        return ((block - first - means) / np.sqrt(squares)[:, None] for block in read())

    def _blocks(self, standardize: bool) -> Iterator[np.ndarray]:
        step, size = max(BLOCK_VALUES // len(self.offsets), 1024), self.dtype.itemsize
        for start in range(0, self.width, step):
            block = np.empty((len(self.offsets), min(step, self.width - start)), np.float64)
            for row, offset in zip(block, self.offsets, strict=True):
                self.file.seek(offset + start * size)
                row[:] = np.frombuffer(self.file.read(row.size * size), self.dtype)
            if standardize:  # As R's scale() does, but constant features become zero.
                block -= block[0].copy()
                block -= block.mean(axis=0)
                spread = np.sqrt(np.square(block).sum(axis=0) / max(len(block) - 1, 1))
                block /= np.where(spread > 0, spread, 1)
            yield block


class Store:
    """The patterns of all stimuli in all layers."""

    def __init__(self, names: Sequence[str], file: IO[bytes]) -> None:
        self.names, self.file = names, file
        self.features: dict[Key, _Features] = {}
        self.tokens: list[list[str]] = []  # For each input, the labels of those that are stimuli.

    def add(self, patterns: Patterns, words: Sequence[str] | None) -> None:
        for name in () if self.features else self.names:
            if (name, 0) not in patterns:
                raise ExportError(f"Layer {name!r} never runs. Name its parent or its children.")
            for key in (key for key in patterns if key[0] == name):
                self.features[key] = _Features(name, self.file, patterns[key].rows[0])
        for name, _ in patterns.keys() ^ self.features.keys():
            raise ExportError(f"Layer {name!r} runs more often for some batches than others.")
        for key, pattern in patterns.items():
            for row in pattern.rows:
                self.features[key].append(row)
        positions, *others = {pattern.positions for pattern in patterns.values()}
        if others:
            raise ExportError("The layers differ in their tokens. Export them one by one.")
        self.tokens.append([f"{i + 1} {words[i]}" if words else f"{i + 1}" for i in positions])

    def row_names(self, given: Sequence[object] | None) -> Sequence[object] | None:
        count = len(self.tokens)
        if count == 0:
            raise ExportError("There are no stimuli: the batches are empty or used up.")
        if given is not None and len(given) != count:
            raise ExportError(f"There are {len(given)} stimulus names for {count} inputs.")
        texts = zip(range(1, count + 1) if given is None else given, self.tokens, strict=True)
        return [f"{text}:{token}" for text, tokens in texts for token in tokens] or given

    def matrices(self, options: Options) -> dict[str, np.ndarray]:
        return {
            f"{name}#{call + 1}" if (name, 1) in self.features else name: features.matrix(options)
            for (name, call), features in self.features.items()
        }
