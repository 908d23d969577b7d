"""The padding that a model adds by itself, as Longformer does to fill its windows."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import torch
from torch import nn
from torch.overrides import TorchFunctionMode

from .padding import are_ids


class OwnPadding(TorchFunctionMode):
    """While it is entered, notes the `lengths` to which a constant fills the sequences out."""

    def __init__(self, sequences: torch.Tensor) -> None:
        super().__init__()
        self.sequences = sequences
        self.lengths: set[int] = set()

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        result = func(*args, **(kwargs or {}))
        if args and func in (nn.functional.pad, torch.cat, torch.concat, torch.concatenate):
            source = args[0] if func is nn.functional.pad else args[0][0]
            if self._is_sequence(source) and _is_filled_out(source, result):
                self.lengths.add(result.shape[1])
        return result

    def _is_sequence(self, values: torch.Tensor) -> bool:
        """Masks do not count, since they also grow for tokens that a model learns."""
        if values.shape[:2] != self.sequences.shape[:2]:
            return False
        if are_ids(values):
            return are_ids(self.sequences) and torch.equal(values.cpu(), self.sequences.cpu())
        return values.ndim == 3 and values.is_floating_point()


def _is_filled_out(source: torch.Tensor, result: torch.Tensor) -> bool:
    start, rest = result[:, : source.shape[1]], result[:, source.shape[1] :].flatten()
    return len(rest) > 0 and torch.equal(start, source) and bool((rest == rest[0]).all())
