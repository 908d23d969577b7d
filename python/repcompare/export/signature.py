"""What a model takes as its input."""

from __future__ import annotations

import inspect

import torch
from torch import nn


def has_decoder(model: nn.Module) -> bool:
    return bool(getattr(getattr(model, "config", None), "is_encoder_decoder", False))


def reads_text(model: nn.Module) -> bool:
    return getattr(model, "main_input_name", None) == "input_ids"


def parameters_of(model: nn.Module) -> list[str]:
    """Return the names of its arguments, with "**" for any others."""
    if isinstance(model.forward, torch.ScriptMethod):
        return [argument.name for argument in model.forward.schema.arguments[1:]]
    parameters = inspect.signature(model.forward).parameters.values()
    return ["**" if p.kind is p.VAR_KEYWORD else p.name for p in parameters]


def takes(model: nn.Module, argument: str) -> bool:
    return not {argument, "**"}.isdisjoint(parameters_of(model))
