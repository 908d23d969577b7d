"""The distances between two readouts' predictions."""

from __future__ import annotations

import torch

from ..errors import RepcompareError
from .algebra import decompose, difference, first_order, identity_like, root

INTEGRALS = ("tvd", "jsd", "js_divergence")
CLOSED_FORMS = ("hellinger", "bhattacharyya", "symmetric_kl")


def between_predictions(
    first: torch.Tensor,
    second: torch.Tensor,
    metric: str,
    stimuli: int,
    noise: float,
    readouts: int,
) -> torch.Tensor:
    """Each is a function of the covariances' difference, whitened by their sum."""
    signal = (1 - noise) * stimuli
    factor = _factor(signal * (first + second) + 2 * noise * identity_like(first), noise)
    half = torch.linalg.solve_triangular(factor, signal * difference(first, second), upper=False)
    whitened = torch.linalg.solve_triangular(factor, half.T, upper=False)
    if metric in INTEGRALS:
        return _integral(first_order(whitened, f'for "{metric}"'), metric, readouts)
    return _closed_form(whitened, metric, noise, readouts)


def _factor(matrix: torch.Tensor, noise: float) -> torch.Tensor:
    factor, failed = torch.linalg.cholesky_ex(matrix)
    if failed:
        message = f"A noise of {noise} is lost in the rounding of {matrix.dtype}."
        raise RepcompareError(message, "noise")
    return factor


def _closed_form(whitened: torch.Tensor, metric: str, noise: float, readouts: int) -> torch.Tensor:
    """Without eigenvalues, whose second derivatives fail where they repeat."""
    squared = whitened @ whitened.T
    factor = _factor(identity_like(squared) - squared, noise)
    if metric == "symmetric_kl":
        ratio = torch.linalg.solve_triangular(factor, whitened, upper=False)
        return 2 * readouts * ratio.square().sum()
    # What each squared pivot lacks of 1 keeps the digits that the pivot rounds away.
    lack = squared.diagonal() + factor.tril(-1).square().sum(dim=1)
    logs = torch.where(lack < 0.5, torch.log1p(-lack.clamp(max=0.5)), 2 * factor.diagonal().log())
    bhattacharyya = readouts / 4 * (-logs).sum()
    return bhattacharyya if metric == "bhattacharyya" else root(-torch.expm1(-bhattacharyya))


def _integral(whitened: torch.Tensor, metric: str, readouts: int) -> torch.Tensor:
    """The core gives the value and its slopes in the contrasts, and PyTorch takes them on."""
    from .._core import of_contrasts

    limit = 1 - torch.finfo(whitened.dtype).eps
    contrasts = decompose(torch.linalg.eigvalsh, whitened).clamp(-limit, limit)
    value, slopes = of_contrasts(metric, contrasts.tolist(), readouts)
    return value + (contrasts - contrasts.detach()) @ contrasts.new_tensor(slopes)
