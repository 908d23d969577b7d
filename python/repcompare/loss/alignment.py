"""The alignment distance, which R's vignette("method") defines. The core has no gradient for it."""

from __future__ import annotations

import torch

from ..errors import RepcompareError
from .algebra import decompose, first_order, identity_like


def alignment_distance(x: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
    """For centred features."""
    dimensions = len(x) - 1
    (x_root, x_weights), (y_root, y_weights) = _readout(x, "x"), _readout(y, "y")
    shared = min(len(x_weights), len(y_weights))
    chance = x_weights.sum() * y_weights.sum() / dimensions
    most = x_weights[:shared] @ y_weights[:shared]
    shortfall = most - (x_root @ y_root.T).square().sum()
    is_resolved = shortfall > 16 * torch.finfo(x.dtype).eps * most
    return shortfall.where(is_resolved, 0) / (most - chance)


def _readout(features: torch.Tensor, name: str) -> tuple[torch.Tensor, torch.Tensor]:
    """Return R, where R'R is the ridge readout's hat matrix, and that one's falling eigenvalues."""
    dimensions = len(features) - 1
    features = first_order(features, "for the alignment")
    # Along its principal axes a small component keeps its digits beside a huge one. The gradient
    # lies in their span, so they can be held fixed.
    axes = decompose(lambda a: torch.linalg.svd(a, full_matrices=False).Vh, features.detach())
    components = axes[:dimensions] @ features.T
    variances = components.square().sum(dim=1)
    rounding = 16 * torch.finfo(features.dtype).eps
    kept = variances > max(1e-13, rounding**2) * variances.norm()
    components, variances = components[kept], variances[kept]
    if len(variances) == dimensions and variances[0] - variances[-1] <= rounding * variances[0]:
        raise RepcompareError(f"{name} has a flat spectrum, so the alignment is undefined.", "zero")
    penalty = _penalty(variances)
    gram = components @ components.T
    factor = torch.linalg.cholesky(gram + penalty * identity_like(gram))
    hat_root = torch.linalg.solve_triangular(factor, components, upper=False)
    return hat_root, variances / (variances + penalty)


def _penalty(variances: torch.Tensor) -> torch.Tensor:
    """The one that leaves the readout a quarter of the rank as its freedom."""
    capped_trace = variances.minimum(variances[4]).sum() if len(variances) > 4 else 0
    freedom = (variances / (variances + 1e-5 * capped_trace)).sum() / 4

    def newton_step(gain: torch.Tensor) -> torch.Tensor:
        shrinkage = 1 / (1 + gain * variances)
        slope = variances @ shrinkage.square()
        return (freedom - gain * (variances @ shrinkage)) / slope.detach()

    gain = variances.new_zeros(())  # The freedom is concave in 1 / penalty, so the steps rise.
    with torch.no_grad():
        while (step := newton_step(gain)) > torch.finfo(gain.dtype).eps ** 0.5 * gain:
            gain += step
        gain += step
    return 1 / (gain + newton_step(gain))  # At the root, one more step carries its derivative.
