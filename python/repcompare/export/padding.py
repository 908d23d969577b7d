"""Telling padding from tokens, whether it is marked or not."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import torch
from torch import nn

from ..errors import ExportError
from .options import Options
from .signature import parameters_of
from .tensors import first_tensor


def looks_like_mask(value: Any, tokens: Any) -> bool:
    """Whether `value` marks one unbroken run among each stimulus's token ids or vectors."""
    if not (isinstance(value, torch.Tensor) and isinstance(tokens, torch.Tensor)):
        return False
    if not (tokens.ndim == 3 or are_ids(tokens)) or value.shape != tokens.shape[:2]:
        return False
    return bool(((value == 0) | (value == 1)).all() and value.bool().diff().sum(dim=1).max() <= 1)


def are_ids(values: torch.Tensor) -> bool:
    return values.ndim == 2 and not values.is_floating_point()


def real_tokens(inputs: Mapping[str, Any]) -> torch.Tensor | None:
    """Hugging Face's masks mark the tokens, and PyTorch's mark the padding."""
    for key in (
        "attention_mask",
        "pixel_attention_mask",
        "src_key_padding_mask",
        "key_padding_mask",
    ):
        mask = inputs.get(key)
        if isinstance(mask, torch.Tensor) and mask.ndim == 2:
            return mask.cpu() != 0 if "attention" in key else mask.cpu() == 0
    return None


def padding_signs(inputs: Mapping[str, Any], model: nn.Module, options: Options) -> Iterator[str]:
    """Without pooling, padding is left to the model, unless that expects a mask."""
    first = first_tensor(inputs, "A batch")
    if are_ids(first) and (options.picks_tokens or "attention_mask" in parameters_of(model)):
        yield from (f"the token {token}" for token in _filling_tokens(first, model))
    if not options.picks_tokens:
        return
    for key, value in inputs.items():
        if ("mask" in key or "length" in key) and _varies(value, len(first)):
            yield f"the input {key!r}"
    if first.is_floating_point() and first.ndim in (2, 3) and first.shape[1] > 2:
        if _varies((first[:, -2:] == 0).flatten(1).all(dim=1), len(first)):
            yield "their final zeros"
        if "input_features" in inputs and (first[..., -2:].flatten(1).diff() == 0).all(1).any():
            yield "their final silence"


def _filling_tokens(ids: torch.Tensor, model: nn.Module) -> Iterator[int]:
    """Yield the model's pad or end tokens if they fill out the texts."""
    config = getattr(model, "config", None)
    embedding = next((part for part in model.modules() if isinstance(part, nn.Embedding)), None)
    tokens = [getattr(config, name, None) for name in ("pad_token_id", "eos_token_id")]
    for token in [*tokens, getattr(embedding, "padding_idx", None)]:
        if isinstance(token, int) and ids.numel():
            marked = ids == token
            uneven = _varies(marked.sum(dim=1), len(ids)) and marked[:, [0, -1]].any()
            if uneven or (ids.shape[1] > 1 and marked[:, -2:].all()):
                yield token


def real_targets(targets: Mapping[str, Any], model: nn.Module) -> torch.Tensor | None:
    """Mark the decoder's tokens, if its inputs say which are padding."""
    if (mask := targets.get("decoder_attention_mask")) is not None:
        return mask.cpu() != 0
    if (labels := targets.get("labels")) is not None and labels.ndim == 2 and (labels < 0).any():
        return labels.cpu() >= 0
    ids = targets.get("decoder_input_ids")
    if ids is not None and list(_filling_tokens(ids[:, 1:], model)):  # T5 starts with its pad.
        raise ExportError('The decoder\'s inputs are padded. Add their "decoder_attention_mask".')
    if any("padding" in key and value.any() for key, value in targets.items()):
        raise ExportError("The decoder's inputs are padded. Give one unpadded stimulus at a time.")
    return None


def _varies(value: Any, size: int) -> bool:
    """Whether `value` has an entry for each of `size` stimuli, and not the same for all."""
    values = torch.as_tensor(value if isinstance(value, (torch.Tensor, list)) else 0)
    return values.shape[:1] == (size,) and bool((values != values[0]).any())
