"""Which stimuli an input gives: itself, its tokens or its words, or a sample of those."""

from __future__ import annotations

import hashlib
import heapq
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..errors import ExportError
from .batches import Batch
from .options import Options
from .patterns import Key, Patterns


class Stimulus(NamedTuple):
    source: int  # The input, counted from 0.
    label: str  # Its place within the input and its text, or empty for a whole input.
    rows: dict[Key, np.ndarray]


def stimuli_of(
    patterns: Patterns, source: int, batch: Batch, row: int, options: Options
) -> Iterator[Stimulus]:
    """Yield the stimuli of one `row` of the batch."""
    if not options.splits_inputs:
        yield Stimulus(source, "", {key: pattern.rows[0] for key, pattern in patterns.items()})
        return
    positions, *others = {pattern.positions for pattern in patterns.values()}
    if others:
        raise ExportError("The layers differ in their tokens. Export them one by one.")
    for label, rows in _groups(positions, batch, row, options):
        means = {key: pattern.rows[rows].mean(axis=0) for key, pattern in patterns.items()}
        yield Stimulus(source, label, means)


def _groups(
    positions: Sequence[int], batch: Batch, row: int, options: Options
) -> Iterator[tuple[str, list[int]]]:
    """Yield each stimulus's label, and which of the tokens at `positions` make it."""
    if options.tokens == "words" and batch.words:
        for word in batch.words[row]:
            if word.place > 1 or "first" not in options.skip:
                yield f"{word.place} {word.text}", [positions.index(i) for i in word.tokens]
        return
    names = batch.token_names[row] if batch.token_names and not batch.targets else None
    for index, position in enumerate(positions):
        yield f"{position + 1} {names[position]}" if names else f"{position + 1}", [index]


class Sample:
    """The stimuli that drew the lowest lots so far.

    A lot follows from the seed and the stimulus's place alone. So models with the same tokens or
    words get the same sample, whatever their batches, and few other stimuli are ever stored.
    """

    def __init__(self, size: int | None, seed: int) -> None:
        self.size, self.seed = size, seed
        self.admitted: list[tuple[int, str]] = []
        self.lots: list[tuple[int, int]] = []  # Negated, each with its index in `admitted`.

    def admits(self, stimulus: Stimulus) -> bool:
        if self.size:
            place = f"{self.seed} {stimulus.source} {stimulus.label.partition(' ')[0]}"
            lot = -int(hashlib.sha256(place.encode()).hexdigest(), 16), len(self.admitted)
            if len(self.lots) < self.size:
                heapq.heappush(self.lots, lot)
            elif heapq.heappushpop(self.lots, lot) == lot:
                return False
        self.admitted.append((stimulus.source, stimulus.label))
        return True

    def kept(self) -> Sequence[int]:
        """Return which of the admitted stimuli are still in the sample."""
        return sorted(index for _, index in self.lots) if self.size else range(len(self.admitted))

    def names(self, inputs: int, given: Sequence[object] | None) -> list[str] | None:
        """Name them after the `given` names of the inputs, or after their numbers."""
        if not self.admitted:
            raise ExportError("There are no stimuli: the batches are empty or used up.")
        if given is not None and len(given) != inputs:
            raise ExportError(f"There are {len(given)} stimulus names for {inputs} inputs.")
        names = [str(name) for name in (range(1, inputs + 1) if given is None else given)]
        places = [self.admitted[index] for index in self.kept()]
        if places[0][1]:
            return [f"{names[source]}:{label}" for source, label in places]
        return None if given is None else names
