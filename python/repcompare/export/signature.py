"""What a model takes as its input."""

from __future__ import annotations

import inspect
from collections.abc import Mapping

from torch import nn


def has_decoder(model: nn.Module) -> bool:
    return bool(getattr(getattr(model, "config", None), "is_encoder_decoder", False))


def parameters_of(model: nn.Module) -> Mapping[str, inspect.Parameter]:
    return inspect.signature(model.forward).parameters


def takes(model: nn.Module, argument: str) -> bool:
    return any(p.name == argument or p.kind is p.VAR_KEYWORD for p in parameters_of(model).values())


def main_input(model: nn.Module) -> str:
    if "pixel_values" in parameters_of(model):
        return "pixel_values"
    return str(getattr(model, "main_input_name", "pixel_values"))
