"""The record of what was done to the inputs and the activations."""

from __future__ import annotations

import math

from .batches import Batch
from .options import Options


class Record:
    """Measures the inputs themselves, so that it tells any two pipelines apart by their effect."""

    def __init__(self, options: Options) -> None:
        self.settings = {
            "tokens": options.tokens,
            "skip": " and ".join(sorted(options.skip)) or "none",
            "standardize": "yes" if options.standardize else "no",
            "normalize": options.normalize,
        }
        if options.transform:
            self.settings["transform"] = options.transform
        self.shapes: set[tuple[int, ...]] = set()
        self.count, self.total, self.squares = 0, 0.0, 0.0

    def add(self, batch: Batch) -> None:
        self.settings |= batch.preprocessing or {}
        values, real = batch.first, batch.real
        if not values.is_floating_point():  # Token ids mean something else to every model.
            return
        values = values.detach().cpu().double()
        if real is not None and real.shape == values.shape[:2]:
            values = values[real]
        self.shapes.add(tuple(values.shape[1:]))
        self.count += values.numel()
        self.total += float(values.sum())
        self.squares += float(values.square().sum())

    def result(self) -> dict[str, str]:
        if not self.count:
            return self.settings
        mean = self.total / self.count
        spread = math.sqrt(max(self.squares / self.count - mean * mean, 0))
        digits = 3 - math.floor(math.log10(spread)) if 0 < spread < math.inf else 3
        shape = " x ".join(map(str, min(self.shapes))) if len(self.shapes) == 1 else ""
        moments = f"mean {round(mean, digits) + 0.0:g}, sd {round(spread, digits):g}"
        return {"inputs": f"{shape or 'sequences'}, {moments}", **self.settings}
