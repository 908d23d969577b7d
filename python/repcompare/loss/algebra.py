"""Steps whose derivatives need care."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import torch

from ..errors import RepcompareError


def decompose(function: Callable[[torch.Tensor], Any], matrix: torch.Tensor) -> torch.Tensor:
    """Apple's GPUs lack QR, eigenvalues and singular values, so there these visit the CPU."""
    result: torch.Tensor = function(matrix.cpu() if matrix.is_mps else matrix)
    return result.to(matrix.device)


def difference(first: torch.Tensor, second: torch.Tensor) -> torch.Tensor:
    """Subtract, and give zero for mere rounding, whose gradient would point anywhere."""
    gap = second - first
    rounding = 16 * torch.finfo(first.dtype).eps * first.abs().max()
    return gap - gap.detach() * (gap.abs().max() <= rounding)


def root(value: torch.Tensor) -> torch.Tensor:
    """The square root, with a gradient of zero at zero."""
    positive = value > 0
    return torch.where(positive, value, 1).sqrt() * positive


def identity_like(matrix: torch.Tensor) -> torch.Tensor:
    return torch.eye(len(matrix), dtype=matrix.dtype, device=matrix.device)


def first_order(values: torch.Tensor, case: str) -> torch.Tensor:
    """Pass the values on to steps that get only their first derivatives right."""
    return _FirstOrder.apply(values, case) if values.requires_grad else values


class _FirstOrder(torch.autograd.Function):
    """PyTorch's once_differentiable() would take a second derivative for zero in some calls."""

    @staticmethod
    def forward(values: torch.Tensor, case: str) -> torch.Tensor:
        return values.clone()

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, output: torch.Tensor) -> None:
        ctx.save_for_backward(output)
        ctx.case = inputs[1]

    @staticmethod
    def backward(ctx: Any, gradient: torch.Tensor) -> tuple[torch.Tensor, None]:
        return _LastOrder.apply(gradient, *ctx.saved_tensors, ctx.case), None


class _LastOrder(torch.autograd.Function):
    @staticmethod
    def forward(gradient: torch.Tensor, values: torch.Tensor, case: str) -> torch.Tensor:
        return gradient.clone()

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, output: torch.Tensor) -> None:
        ctx.case = inputs[2]

    @staticmethod
    def backward(ctx: Any, gradient: torch.Tensor) -> None:
        raise RepcompareError(f"The loss has no second derivatives {ctx.case}.", "gradient")
