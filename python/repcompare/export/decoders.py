"""Models with an encoder and a decoder, such as T5 and Whisper."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import torch
from torch import nn

from ..errors import ExportError
from .batches import POSITIONAL, Batch
from .padding import are_ids
from .signature import has_decoder, parameters_of


def needed_part(model: nn.Module, layers: Iterable[nn.Module]) -> nn.Module:
    """Return the encoder if it holds all the layers, and else the model."""
    if has_decoder(model) and hasattr(model, "get_encoder"):
        encoder: nn.Module = model.get_encoder()
        if set(layers) <= set(encoder.modules()):
            return encoder
    return model


def decoder_inputs(batch: Batch, model: nn.Module) -> dict[str, Any]:
    """Without inputs of its own, a decoder predicts the encoder's text, as BART's does unasked."""
    if batch.targets or not has_decoder(model) or "decoder_input_ids" not in parameters_of(model):
        return batch.targets
    text = batch.inputs.get("input_ids", batch.inputs.get(POSITIONAL))
    if text is None or not are_ids(text):
        raise ExportError(
            'Layers beyond the encoder need "decoder_input_ids" in each batch. Add those, or name '
            "only layers of the encoder."
        )
    start = getattr(model.config, "decoder_start_token_id", None)
    if start is None and "mbart" in model.config.model_type:  # It starts from the text's language.
        return {}
    first = torch.full_like(text[:, :1], model.config.pad_token_id if start is None else start)
    return {"decoder_input_ids": torch.cat([first, text[:, :-1]], dim=1)}
