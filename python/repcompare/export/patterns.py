"""From a layer's output to the patterns of stimuli."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import torch

from ..errors import ExportError
from .batches import Batch
from .channels import Channels
from .options import POOLING_ADVICE, Options
from .padding import are_ids
from .tensors import tensors_in


class LayoutError(ExportError):
    """An output cannot be read, perhaps only because its first axis is not the stimuli."""


class Pattern(NamedTuple):
    """What one input leaves in a layer: one row, or one for each of the tokens at `positions`."""

    rows: np.ndarray
    positions: tuple[int, ...] = ()


Key = tuple[str, int]  # A layer, and which of its calls within a pass.
Patterns = dict[Key, Pattern]  # One input's.


class Reducer:
    """Keeps what the options ask for of each output."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.axes: dict[Key, int] = {}
        self.added_tokens: dict[Key, int] = {}

    def reset(self) -> None:
        """Forget what earlier outputs seemed to show."""
        self.axes.clear()
        self.added_tokens.clear()

    def patterns(
        self,
        key: Key,
        values: torch.Tensor,
        batch: Batch,
        channels: Channels,
        padded_lengths: Collection[int],
    ) -> list[Pattern]:
        """`values` has stimuli along its first axis, unless there is only one."""
        name, options, size = key[0], self.options, len(batch.first)
        if self._is_folded(values, batch):
            is_one_map = channels.are_before and channels.count == 1
            if values.ndim > 2 and values.shape[1] == 1 and not is_one_map:
                values = values[:, 0]  # Time comes first, and then the stimulus.
            if values.ndim == 2 or not options.picks_tokens:
                values = values[None]
                self.axes[key] = -1
        if not options.picks_tokens or values.ndim == 2 or values.shape[2:] == (1, 1):
            if values.ndim == 3 and values.shape[1] in padded_lengths:
                values = values[:, : batch.first.shape[1]]
            return self._whole(values.reshape(size, -1, *values.shape[2:]), batch, name)
        is_map = values.ndim > 3 or len(values) != size
        if is_map and (options.skip or options.tokens in ("first", "last", "words")):
            raise ExportError(f"Layer {name!r} is a feature map, with no first or last token.")
        texts = values.cpu().movedim(self._channel_axis(key, values, channels), -1)
        texts = texts.reshape(size, -1, texts.shape[-1])
        if texts.shape[1] in padded_lengths:
            texts = texts[:, : batch.first.shape[1]]
        self._check_token_count(key, texts.shape[1], batch)
        kept = _kept_tokens(batch, texts.shape[1], options, name)
        return [_pool(*text, options, name) for text in zip(texts, kept, strict=True)]

    def _is_folded(self, values: torch.Tensor, batch: Batch) -> bool:
        """Whether the first axis holds one stimulus's tokens, windows or time steps."""
        is_lone_token = values.ndim == 2 and batch.first.shape == (1, 1)
        return len(values) != len(batch.first) or (is_lone_token and self.options.splits_inputs)

    def _whole(self, values: torch.Tensor, batch: Batch, name: str) -> list[Pattern]:
        if self.options.splits_inputs:
            raise ExportError(f"Layer {name!r} has no tokens to make stimuli of.")
        real = batch.real if values.ndim > 2 else None
        if real is not None and real.shape == values.shape[:2] and not real.all():
            raise ExportError(f"Padding would enter the kernel of {name!r}. {POOLING_ADVICE}")
        return whole_patterns(values, name)

    def _channel_axis(self, key: Key, values: torch.Tensor, channels: Channels) -> int:
        """It is settled once, since a later text may be as long as it is wide."""
        if key not in self.axes:
            given = self.options.channel_axis
            axes = [given] if given else channels.possible_axes(values)
            if len(axes) != 1:
                raise LayoutError(
                    f"Cannot tell which axis of layer {key[0]!r}, {tuple(values.shape)}, holds its "
                    "channels. Set channel_axis to 1 (before the positions) or -1 (after them)."
                )
            self.axes[key] = axes[0]
        return self.axes[key]

    def _check_token_count(self, key: Key, count: int, batch: Batch) -> None:
        """A model may add tokens of its own, but if their number varies they may be padding."""
        if not are_ids(batch.first) or batch.targets:
            return
        length = batch.first.shape[1]
        if count != length and self.options.splits_inputs and batch.token_names:
            raise LayoutError(
                f"Layer {key[0]!r} has {count} tokens for a text of {length}, so they cannot be "
                f"named. {POOLING_ADVICE}"
            )
        added = max(count - length, 0)
        is_only_text = not any(x.ndim > 2 for x in tensors_in(batch.inputs))
        if (
            self.added_tokens.setdefault(key, added) != added
            and is_only_text
            and self.options.check
        ):
            raise LayoutError(
                f"Layer {key[0]!r} has more tokens than the text, by a number that varies, so "
                "some may be the model's own padding. If none is, set check=False."
            )


def whole_patterns(values: torch.Tensor, name: str) -> list[Pattern]:
    return [Pattern(row[None]) for row in _as_array(values, name)]


def _kept_tokens(batch: Batch, count: int, options: Options, name: str) -> torch.Tensor:
    """Mark the layer's `count` tokens that are neither padding nor to be skipped."""

    def fitted(mask: torch.Tensor) -> torch.Tensor:
        if mask.shape[1] != count:
            raise ExportError(f"Layer {name!r} has {count} tokens, the mask {mask.shape[1]}.")
        return mask

    kept = torch.ones(len(batch.first), count, dtype=torch.bool)
    if batch.real is not None and not batch.real.all():
        stride, rest = divmod(batch.real.shape[1], count)  # Several frames of sound make a token.
        kept &= fitted(batch.real[:, :: 1 if rest or are_ids(batch.first) else stride])
    skip = () if options.tokens == "words" else options.skip  # Words are skipped whole, later.
    if "first" in skip:
        kept &= kept.cumsum(dim=1) > 1
    if "special" in skip and batch.special is not None:
        kept &= fitted(batch.special.cpu() == 0)
    if not kept.any(dim=1).all():
        raise ExportError("A text has no tokens but those that are skipped.")
    return kept


def _pool(text: torch.Tensor, kept: torch.Tensor, options: Options, name: str) -> Pattern:
    """Reduce one input's tokens x channels matrix."""
    text = text[kept]
    if options.splits_inputs:
        return Pattern(_as_array(text, name), tuple(kept.nonzero()[:, 0].tolist()))
    if options.tokens == "mean":
        text = text.double().mean(dim=0)
    elif options.tokens != "all":
        text = text[0 if options.tokens == "first" else -1]
    return Pattern(_as_array(text[None], name))


def _as_array(values: torch.Tensor, name: str) -> np.ndarray:
    """Copy the values, before an in-place operation can change them."""
    fits_single = values.is_floating_point() and values.element_size() <= 4
    values = values.cpu().to(torch.float32 if fits_single else torch.float64, copy=True)
    if not values.isfinite().all():
        raise ExportError(f"Layer {name!r} gives NaN or infinite values.")
    return np.asarray(values)
