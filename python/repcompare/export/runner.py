"""Running batches so that each pattern depends on its stimulus alone, and checking that it does."""

from __future__ import annotations

import numpy as np
import torch

from ..errors import ExportError
from .batches import Batch
from .patterns import LayoutError, Patterns, whole_patterns
from .probe import Probe


class Runner:
    """Turns batches into patterns."""

    def __init__(self, probe: Probe) -> None:
        self.probe, self.options = probe, probe.options
        self.one_at_a_time = False
        self.checked_size = 0
        self.padded_lengths: set[int | None] = set()  # None where the padding was cut off.

    def patterns(self, batch: Batch) -> list[Patterns]:
        results = [
            patterns for part in batch.without_target_padding() for patterns in self._run(part)
        ]
        if self.options.pixels:
            for patterns, row in zip(results, whole_patterns(batch.first, "pixels"), strict=True):
                patterns["pixels", 0] = row
        return results

    def _run(self, batch: Batch) -> list[Patterns]:
        if batch.real is None or batch.real.all():
            return self._run_as_given(batch)
        return self._run_padded(batch, batch.real)

    def _run_padded(self, batch: Batch, real: torch.Tensor) -> list[Patterns]:
        """Padding shifts positions and leaks through convolutions, so it is cut off if possible."""
        by_row: dict[int, Patterns] = {}
        try:
            for rows, part in batch.without_padding(real):
                by_row.update(zip(rows, self._run_as_given(part), strict=True))
            self.padded_lengths.add(None)
        except ExportError:
            raise
        except Exception:  # Some models, such as Whisper, take only inputs of one length.
            by_row = dict(enumerate(self._run_as_given(batch)))
            self.padded_lengths.add(real.shape[1])
        shifted = None not in self.padded_lengths and not real[:, 0].all()
        if self.options.check and (shifted or len(self.padded_lengths) > 1):
            raise ExportError(
                "The model fails on texts without their padding, which may then change their "
                "patterns. Pad all to one length, on the right, or set check=False."
            )
        return [by_row[row] for row in sorted(by_row)]

    def _run_as_given(self, batch: Batch) -> list[Patterns]:
        """However a layer lays out its output, all of it belongs to a stimulus that runs alone."""
        if not self.one_at_a_time:
            try:
                return self._run_and_check(batch)
            except LayoutError:
                self.one_at_a_time, self.checked_size = True, 0
                self.probe.reducer.reset()
        return [self._run_and_check(batch.rows([row]))[0] for row in range(len(batch.first))]

    def _run_and_check(self, batch: Batch) -> list[Patterns]:
        """Once, run the last stimulus twice more: in another place, company and size of batch."""
        results = self.probe.run(batch)
        size = len(results)
        if not self.options.check or self.checked_size >= min(size, 2):
            return results
        self.checked_size = size
        copies = batch.rows([size - 1] * {1: 1, 2: 3}.get(size, 2))  # Some models need two.
        try:
            second, third = self.probe.run(copies)[0], self.probe.run(copies)[0]
        except ExportError:
            raise
        except Exception as error:
            raise ExportError(
                f"The model fails on part of a batch ({error}), so it cannot be checked. If its "
                "inputs have no stimuli along their first axis, set check=False."
            ) from error
        tolerance = self.probe.rounding**0.5
        if name := _changed(second, third, min(tolerance, 1e-3)):
            raise ExportError(
                f"Layer {name!r} changes from one run to the next. Turn off what is random in the "
                "model, or fix it (for ViT-MAE, by passing `noise`), or set check=False."
            )
        if name := _changed(results[-1], second, tolerance):
            raise ExportError(
                f"A stimulus's pattern in layer {name!r} changes with the rest of its batch. See "
                "that the model takes stimuli along the first axis, or give it one at a time."
            )
        return results


def _changed(old: Patterns, new: Patterns, tolerance: float) -> str | None:
    """Return the first layer whose relative change is above the tolerance."""
    for key, (rows, _) in old.items():
        alike = key in new and new[key].rows.shape == rows.shape
        if not alike or np.linalg.norm(new[key].rows - rows) > tolerance * np.linalg.norm(rows):
            return key[0]
    return None
