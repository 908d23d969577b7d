"""Which axis of a layer's output holds its channels."""

from __future__ import annotations

from typing import Any

import torch
from torch import nn

from .tensors import tensors_in


class Channels:
    """Tells an output's channels from its positions, by the last layer that made channels."""

    BEFORE = (nn.modules.conv._ConvNd, nn.modules.batchnorm._NormBase, nn.GroupNorm)
    MAKERS = (*BEFORE, nn.Linear, nn.LayerNorm, nn.Embedding, nn.RNNBase, nn.MultiheadAttention)

    def __init__(self) -> None:
        self.made: torch.Tensor | None = None
        self.are_before = self.were_before = False

    @property
    def count(self) -> int | None:
        return None if self.made is None else self.made.shape[1 if self.are_before else -1]

    def hook(self, module: nn.Module, _inputs: Any, output: Any) -> None:
        made = next(tensors_in(output), None)
        normalized = getattr(module, "normalized_shape", None)
        if made is not None and made.ndim > 2 and len(normalized or ()) < 2:
            # ConvNeXt's kind of LayerNorm moves the channels back to the front.
            moved = normalized and (made.shape[-1], made.stride(-1)) != (normalized[0], 1)
            self.made, self.are_before = made, isinstance(module, self.BEFORE) or bool(moved)
            self.were_before |= self.are_before

    def possible_axes(self, values: torch.Tensor) -> list[int]:
        made = self.made
        if values.ndim == 3 and not self.were_before:
            return [-1]
        if made is None:
            return [1] if values.ndim == 4 and values.shape[2] == values.shape[3] else []
        fitting = [axis for axis in (1, -1) if values.shape[axis] == self.count]
        if self.are_before:
            unmoved = values.shape[2:] == made.shape[2:] and values.stride(-1) == made.stride(-1)
            return [1] if unmoved else fitting
        unmoved = values is made or (values.shape[:-1] == made.shape[:-1] and not fitting)
        return [-1] if unmoved else fitting
