"""From a layer's activations to a stimuli x features matrix."""

from __future__ import annotations

import torch

from ..errors import RepcompareError

TOKEN_CHOICES = ("each", "mean", "all")


def stimulus_rows(
    x: torch.Tensor, y: torch.Tensor, mask: torch.Tensor | None, tokens: str | None
) -> tuple[torch.Tensor, torch.Tensor]:
    shapes = f"{tuple(x.shape)} and {tuple(y.shape)}"
    if tokens is None and mask is None and 3 in (x.ndim, y.ndim):
        raise RepcompareError(
            f"Say what the stimuli are in the shapes {shapes}. For batch x tokens x width, give a "
            'mask or tokens="each" for the tokens, or tokens="mean" for the texts. tokens="all" '
            "flattens each entry of the batch.",
            "shape",
        )
    tokens = tokens or ("all" if mask is None else "each")
    if tokens not in TOKEN_CHOICES:
        raise RepcompareError(f"tokens must be one of {TOKEN_CHOICES}, not {tokens!r}.")
    if mask is not None and tokens == "all":
        raise RepcompareError('A mask needs tokens="each" or tokens="mean".')
    if x.ndim and y.ndim and (tokens != "each" or x.shape[:-1] == y.shape[:-1]):
        x, y = _rows(x, mask, tokens), _rows(y, mask, tokens)
        if len(x) == len(y) >= 2:
            return x, y
    raise RepcompareError(
        f'x and y must have the same two or more stimuli, but with tokens="{tokens}" their shapes '
        f"are {shapes}.",
        "stimuli",
    )


def _rows(values: torch.Tensor, mask: torch.Tensor | None, tokens: str) -> torch.Tensor:
    if tokens == "all" or values.ndim == 1 or (tokens == "mean" and values.ndim == 2):
        return values[..., None].flatten(1)
    if mask is None:
        return values.flatten(0, -2) if tokens == "each" else values.flatten(1, -2).mean(dim=1)
    if mask.shape != values.shape[:-1] or not ((mask == 0) | (mask == 1)).all():
        raise RepcompareError(
            f"mask must hold 0 and 1 in the shape {tuple(values.shape[:-1])}, and its shape is "
            f"{tuple(mask.shape)}.",
            "shape",
        )
    mask = mask.to(values.device, torch.bool)
    if tokens == "each":
        return values[mask]
    counts = mask.flatten(1).sum(dim=1, keepdim=True)
    if not counts.all():
        raise RepcompareError("A text has no tokens but padding.", "stimuli")
    return values.where(mask[..., None], 0).flatten(1, -2).sum(dim=1) / counts


def unit_features(values: torch.Tensor, center: bool, standardize: bool, name: str) -> torch.Tensor:
    """Return the features, scaled so that their kernel has trace 1."""
    if center or standardize:
        values = values - values[:1].detach()  # A large mean would otherwise leave its rounding.
        values = values - values.mean(dim=0)
    peaks = values.detach().abs().amax(dim=0)
    if not peaks.isfinite().all():
        raise RepcompareError(f"{name} has NaN or infinite values.", "missing")
    if not peaks.any():
        raise RepcompareError(
            f"{name} is the same for all stimuli, so the distance is undefined.", "zero"
        )
    if standardize:  # Constant features count for nothing.
        values = values[:, peaks > 0] / peaks[peaks > 0]
        values = values / values.square().sum(dim=0).sqrt()
    else:
        values = values / peaks.max()
    return values / values.square().sum().sqrt()
