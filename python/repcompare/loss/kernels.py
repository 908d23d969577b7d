"""The two kernels, and CKA."""

from __future__ import annotations

import torch

from .algebra import decompose, difference, first_order, root


def kernels_in_span(x: torch.Tensor, y: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Return both kernels, within the span of the features if that is smaller."""
    if len(x) > x.shape[1] + y.shape[1]:
        # The gradients lie in the span too, so its basis can be held fixed for them.
        both = first_order(torch.cat([x, y], dim=1), "where stimuli outnumber the features")
        basis = decompose(lambda matrix: torch.linalg.qr(matrix).Q, both.detach())
        x, y = (basis.T @ both).split([x.shape[1], y.shape[1]], dim=1)
    return x @ x.T, y @ y.T


def cka(first: torch.Tensor, second: torch.Tensor, metric: str) -> torch.Tensor:
    first, second = (kernel / kernel.square().sum().sqrt() for kernel in (first, second))
    squared_chord = difference(first, second).square().sum()
    return squared_chord / 2 if metric == "cka_distance" else 2 * (root(squared_chord) / 2).asin()
