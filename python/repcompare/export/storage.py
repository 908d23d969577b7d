"""Patterns wait in a temporary file until they are multiplied out."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial, reduce
from operator import iadd
from typing import IO, Any

import numpy as np

from ..errors import ExportError
from .options import POOLING_ADVICE, Options
from .patterns import Key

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

    def add(self, rows: Mapping[Key, np.ndarray]) -> None:
        for name in () if self.features else self.names:
            for key in (key for key in rows if key[0] == name):
                self.features[key] = _Features(name, self.file, rows[key])
        for name, _ in rows.keys() ^ self.features.keys():
            raise ExportError(f"Layer {name!r} runs more often for some batches than others.")
        for key, row in rows.items():
            self.features[key].append(row)

    def matrices(self, kept: Sequence[int], options: Options) -> Iterator[tuple[str, np.ndarray]]:
        """Yield each layer's name and matrix, for the stimuli that are `kept`."""
        for (name, call), features in self.features.items():
            features.offsets = [features.offsets[index] for index in kept]
            label = f"{name}#{call + 1}" if (name, 1) in self.features else name
            yield label, features.matrix(options)
