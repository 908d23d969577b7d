"""The distances as PyTorch losses.

    from repcompare.loss import distance
    loss = distance(student(inputs), teacher(inputs).detach(), "bhattacharyya")
    loss.backward()

The matrix algebra is PyTorch's, because the core has no GPU code and would need every batch copied
to it. Only a pair's contrasts, one number per dimension, go to the core for its integrals.
"""

from __future__ import annotations

import torch

from ..errors import RepcompareError
from .alignment import alignment_distance
from .features import stimulus_rows, unit_features
from .kernels import cka, kernels_in_span
from .predictions import CLOSED_FORMS, INTEGRALS, between_predictions

__all__ = ["METRICS", "distance"]

METRICS = (*INTEGRALS, *CLOSED_FORMS, "cka_distance", "cka_angle", "alignment_distance")


def distance(
    x: torch.Tensor,
    y: torch.Tensor,
    metric: str = "bhattacharyya",
    mask: torch.Tensor | None = None,
    *,
    tokens: str | None = None,
    standardize: bool = False,
    noise: float | None = None,
    center: bool = True,
    readouts: int = 1,
) -> torch.Tensor:
    """Return the distance between two representations of one batch, as a differentiable scalar.

    The work is done on the tensors' device and in their precision, single at least. Single
    precision gives three digits or more down to a noise of 0.01, and about two if you have turned
    on TF32. Where a metric has a kink at zero, its gradient there is zero. Second derivatives are
    an error, but for "hellinger", "bhattacharyya", "symmetric_kl" and CKA on no more stimuli than
    x and y have features together.

    Args:
        x: Stimuli x features, batch x tokens x width, or feature maps, which are flattened.
        y: Activations for the same stimuli, with any number of features.
        metric: One of `METRICS`. The first four flatten out near 1, which large batches and
            unlike representations soon reach; "bhattacharyya" keeps its slope.
        mask: Batch x tokens, with 1 for the tokens that count and 0 for padding.
        tokens: "each" makes every token a stimulus, and is the default with a mask. "mean" pools
            each text's tokens, and "all" flattens them. Three axes need either this or a mask.
        standardize: Whether to give each feature mean 0 and variance 1 over the stimuli.
        noise: The share of noise in the readout's variance, by default n / (100 + n) for n
            stimuli. CKA and the alignment ignore this and the next two.
        center: Whether to remove each feature's mean over the stimuli.
        readouts: The number of independent readouts.
    """
    _check_settings(metric, noise, readouts)
    dtype = torch.promote_types(torch.promote_types(x.dtype, y.dtype), torch.float32)
    is_predictive = metric in INTEGRALS + CLOSED_FORMS
    with torch.autocast(x.device.type, enabled=False):
        x, y = stimulus_rows(x.to(dtype), y.to(dtype), mask, tokens)
        x = unit_features(x, center or not is_predictive, standardize, "x")
        y = unit_features(y, center or not is_predictive, standardize, "y")
        if metric == "alignment_distance":
            return alignment_distance(x, y)
        first, second = kernels_in_span(x, y)
        if not is_predictive:
            return cka(first, second, metric)
        noise = len(x) / (100 + len(x)) if noise is None else noise
        return between_predictions(first, second, metric, len(x), noise, readouts)


def _check_settings(metric: str, noise: float | None, readouts: int) -> None:
    if metric not in METRICS:
        raise RepcompareError(f"metric must be one of {METRICS}, not {metric!r}.")
    if noise is not None and not 0 < noise <= 1:
        raise RepcompareError(f"noise must be above 0 and at most 1, not {noise}.")
    if not readouts >= 1:
        raise RepcompareError(f"readouts must be at least 1, not {readouts}.")
