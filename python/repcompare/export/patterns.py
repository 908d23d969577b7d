"""From a layer's output to the patterns of stimuli."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import torch

from .batches import Batch
from .errors import ExportError
from .padding import are_ids


class Pattern(NamedTuple):
    """What one input leaves in a layer: one row, or one for each of the tokens at `positions`."""

    rows: np.ndarray
    positions: tuple[int, ...] = ()


Key = tuple[str, int]  # A layer, and which of its calls within a pass.


Patterns = dict[Key, Pattern]  # One input's.


def kept_tokens(batch: Batch, count: int, skip: Collection[str], name: str) -> torch.Tensor:
    """Mark the layer's `count` tokens that are neither padding nor to be skipped."""

    def fitted(mask: torch.Tensor) -> torch.Tensor:
        if mask.shape[1] != count:
            raise ExportError(f"Layer {name!r} has {count} tokens, the mask {mask.shape[1]}.")
        return mask

    kept = torch.ones(len(batch.first), count, dtype=torch.bool)
    if batch.real is not None and not batch.real.all():
        stride, rest = divmod(batch.real.shape[1], count)  # Several frames of sound make a token.
        kept &= fitted(batch.real[:, :: 1 if rest or are_ids(batch.first) else stride])
    if "first" in skip:
        kept &= kept.cumsum(dim=1) > 1
    if "special" in skip and batch.special is not None:
        kept &= fitted(batch.special.cpu() == 0)
    if not kept.any(dim=1).all():
        raise ExportError("A text has no tokens but those that are skipped.")
    return kept


def pool(text: torch.Tensor, kept: torch.Tensor, tokens: str, name: str) -> Pattern:
    """Reduce one input's tokens x channels matrix."""
    text = text[kept]
    if tokens == "each":
        return Pattern(_as_array(text, name), tuple(kept.nonzero()[:, 0].tolist()))
    if tokens == "mean":
        text = text.double().mean(dim=0)
    elif tokens != "all":
        text = text[0 if tokens == "first" else -1]
    return Pattern(_as_array(text[None], name))


def whole_patterns(values: torch.Tensor, name: str) -> list[Pattern]:
    return [Pattern(row[None]) for row in _as_array(values, name)]


def _as_array(values: torch.Tensor, name: str) -> np.ndarray:
    """Copy the values, before an in-place operation can change them."""
    fits_single = values.is_floating_point() and values.element_size() <= 4
    values = values.cpu().to(torch.float32 if fits_single else torch.float64, copy=True)
    if not values.isfinite().all():
        raise ExportError(f"Layer {name!r} gives NaN or infinite values.")
    return np.asarray(values)
