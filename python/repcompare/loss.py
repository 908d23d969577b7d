"""The distances of the R package repcompare as PyTorch losses. Needs only PyTorch.

    from repcompare.loss import distance
    loss = distance(student(inputs), teacher(inputs).detach(), "bhattacharyya")
    loss.backward()

The formulas are in the R package's ?metrics and vignette("method").
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import torch

__all__ = ["METRICS", "distance"]

METRICS = (
    "tvd",
    "jsd",
    "js_divergence",
    "hellinger",
    "bhattacharyya",
    "symmetric_kl",
    "cka_distance",
    "cka_angle",
)


def distance(
    x: torch.Tensor,
    y: torch.Tensor,
    metric: str = "bhattacharyya",
    *,
    noise: float | None = None,
    center: bool = False,
    readouts: int = 1,
) -> torch.Tensor:
    """Return the distance between two representations of one batch, as a differentiable scalar.

    The work is done on the tensors' device and in their precision, single at least. Single
    precision gives three digits or more down to a noise of 0.01. Where a metric has a kink at
    zero, its gradient there is zero.

    Args:
        x: Activations with stimuli along the first axis. Further axes are flattened.
        y: Activations for the same stimuli, with any number of features.
        metric: One of `METRICS`. The first four flatten out near 1, which large batches and
            unlike representations soon reach; "bhattacharyya" keeps its slope.
        noise: The share of noise in the readout's variance, by default n / (100 + n) for n
            stimuli. CKA ignores this and the next two.
        center: Whether to remove each feature's mean over the batch.
        readouts: The number of independent readouts.
    """
    _check_arguments(x, y, metric, noise, readouts)
    stimuli = len(x)
    is_cka = metric.startswith("cka")
    dtype = torch.promote_types(torch.promote_types(x.dtype, y.dtype), torch.float32)
    with torch.autocast(x.device.type, enabled=False):
        x = _unit_features(x.to(dtype), center or is_cka, "x")
        y = _unit_features(y.to(dtype), center or is_cka, "y")
        kernels = _kernels(x, y)
        if is_cka:
            return _from_kernels(*kernels, metric)
        noise = stimuli / (100 + stimuli) if noise is None else noise
        return _from_contrasts(_contrasts(*kernels, stimuli, noise), metric, readouts)


def _check_arguments(
    x: torch.Tensor, y: torch.Tensor, metric: str, noise: float | None, readouts: int
) -> None:
    if metric not in METRICS:
        raise ValueError(f"metric must be one of {METRICS}, not {metric!r}.")
    if x.ndim == 0 or x.shape[:1] != y.shape[:1] or len(x) < 2:
        raise ValueError(
            "x and y must have the same two or more stimuli along their first axis, but their "
            f"shapes are {tuple(x.shape)} and {tuple(y.shape)}."
        )
    if noise is not None and not 0 < noise <= 1:
        raise ValueError(f"noise must be above 0 and at most 1, not {noise}.")
    if not readouts >= 1:
        raise ValueError(f"readouts must be at least 1, not {readouts}.")


def _unit_features(values: torch.Tensor, center: bool, name: str) -> torch.Tensor:
    """Return a stimuli x features matrix whose kernel has trace 1."""
    values = values.reshape(len(values), -1)
    if center:
        values = values - values[:1].detach()  # A large mean would otherwise leave its rounding.
        values = values - values.mean(dim=0)
    largest = values.detach().abs().max()
    if not torch.isfinite(largest):
        raise ValueError(f"{name} has NaN or infinite values.")
    if largest == 0:
        raise ValueError(f"{name} is the same for all stimuli, so the distance is undefined.")
    values = values / largest
    return values / values.square().sum().sqrt()


def _kernels(x: torch.Tensor, y: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Return both kernels, within the span of the features if that is smaller."""
    if len(x) > x.shape[1] + y.shape[1]:
        # The gradients lie in the span too, so its basis can be held fixed.
        basis = _decompose(lambda a: torch.linalg.qr(a).Q, torch.cat([x, y], dim=1).detach())
        x, y = basis.T @ x, basis.T @ y
    return x @ x.T, y @ y.T


def _decompose(function: Callable[[torch.Tensor], Any], matrix: torch.Tensor) -> torch.Tensor:
    """Apple's GPUs lack QR and eigenvalues, so there these two steps visit the CPU."""
    result: torch.Tensor = function(matrix.cpu() if matrix.is_mps else matrix)
    return result.to(matrix.device)


def _difference(first: torch.Tensor, second: torch.Tensor) -> torch.Tensor:
    """Subtract, and give zero for mere rounding, whose gradient would point anywhere."""
    difference = second - first
    rounding = 16 * torch.finfo(first.dtype).eps * first.abs().max()
    return difference * (difference.abs().max() > rounding)


def _root(value: torch.Tensor) -> torch.Tensor:
    """The square root, with a gradient of zero at zero."""
    positive = value > 0
    return torch.where(positive, value, 1).sqrt() * positive


def _from_kernels(first: torch.Tensor, second: torch.Tensor, metric: str) -> torch.Tensor:
    first, second = (kernel / kernel.square().sum().sqrt() for kernel in (first, second))
    squared_chord = _difference(first, second).square().sum()
    return squared_chord / 2 if metric == "cka_distance" else 2 * (_root(squared_chord) / 2).asin()


def _contrasts(
    first: torch.Tensor, second: torch.Tensor, stimuli: int, noise: float
) -> torch.Tensor:
    """Return the eigenvalues of the covariances' difference, whitened by their sum.

    No eigenvectors are asked for, so the gradient stays finite where eigenvalues repeat.
    """
    signal = (1 - noise) * stimuli
    identity = torch.eye(len(first), dtype=first.dtype, device=first.device)
    factor, failed = torch.linalg.cholesky_ex(signal * (first + second) + 2 * noise * identity)
    if failed:
        raise ValueError(f"A noise of {noise} is lost in the rounding of {first.dtype}.")
    half = torch.linalg.solve_triangular(factor, signal * _difference(first, second), upper=False)
    whitened = torch.linalg.solve_triangular(factor, half.T, upper=False)
    limit = 1 - torch.finfo(first.dtype).eps
    return _decompose(torch.linalg.eigvalsh, whitened).clamp(-limit, limit)


def _from_contrasts(contrasts: torch.Tensor, metric: str, readouts: int) -> torch.Tensor:
    squares = contrasts.square()
    if metric == "symmetric_kl":
        return 2 * readouts * (squares / (1 - squares)).sum()
    bhattacharyya = readouts / 4 * (-torch.log1p(-squares)).sum()
    if metric == "bhattacharyya":
        return bhattacharyya
    if metric == "hellinger":
        return _root(-torch.expm1(-bhattacharyya))

    # The trapezoid rule for the integral of (1 - Re H(t)) / (1/4 + t^2), with t = sinh(s) / 2.
    step = 1 / 16
    s = torch.arange(0, 40, step, dtype=contrasts.dtype, device=contrasts.device) + step / 2
    t = s.sinh() / 2
    terms = _one_minus_transform(contrasts, t, bhattacharyya, readouts) * 2 * step / s.cosh()
    if metric == "tvd":
        return (terms.sum() / math.pi).clamp(max=1)
    decay = torch.exp(-math.pi * t)
    divergence = ((terms * decay / (1 + decay.square())).sum() / math.log(2)).clamp(max=1)
    return _root(divergence) if metric == "jsd" else divergence


def _one_minus_transform(
    contrasts: torch.Tensor, t: torch.Tensor, bhattacharyya: torch.Tensor, readouts: int
) -> torch.Tensor:
    """Return 1 - Re H(t), where H is the integral of p^(1/2 + it) q^(1/2 - it)."""
    scaled = 2 * torch.outer(t, contrasts)
    log_modulus = -bhattacharyya - readouts / 4 * torch.log1p(scaled.square()).sum(dim=1)
    phase = readouts * (t * contrasts.atanh().sum() - scaled.atan().sum(dim=1) / 2)
    values = 2 * log_modulus.exp() * (phase / 2).sin().square() - torch.expm1(log_modulus)
    # Later turns of H cancel each other, and the nodes would miss them: fade them out smoothly.
    turned = phase.detach().abs()
    faded = torch.erfc(4 - turned / 8) / 2 * (turned > 1)
    return faded + (1 - faded) * values
