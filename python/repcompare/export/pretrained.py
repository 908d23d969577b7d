"""Loading models by name. Each library is imported only when it is used."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from torch import nn

from .errors import ExportError
from .signature import main_input


class Pretrained(NamedTuple):
    """A model, and its tokeniser or the function that turns a PIL image into its input."""

    model: nn.Module
    preprocess: Callable[[Any], Any]


def load_pretrained(name: str) -> Pretrained:
    """Load "timm/NAME", "torchvision/NAME", or a Hugging Face "OWNER/NAME" or model folder."""
    library, _, model = name.partition("/")
    if library == "timm":
        return _load_timm(model)
    if library == "torchvision":
        return _load_torchvision(model)
    if model or Path(name).is_dir():
        return _load_transformers(name)
    raise ExportError(
        f"Say whose model {name!r} is: timm/{name}, torchvision/{name} or OWNER/{name}."
    )


def _load_timm(name: str) -> Pretrained:
    import timm

    if not timm.is_model(name):
        raise ExportError(f"timm has no model {name!r}.")
    model = timm.create_model(name, pretrained=True)
    return Pretrained(
        model, timm.data.create_transform(**timm.data.resolve_model_data_config(model))
    )


def _load_torchvision(name: str) -> Pretrained:
    from torchvision import models

    if name not in models.list_models():
        raise ExportError(f"torchvision has no model {name!r}.")
    weights = models.get_model_weights(name).DEFAULT
    return Pretrained(models.get_model(name, weights=weights), weights.transforms())


def _load_transformers(name: str) -> Pretrained:
    import transformers

    # The class that was saved: AutoModel would drop its head, and may add an untrained one.
    saved = transformers.AutoConfig.from_pretrained(name).architectures or ["AutoModel"]
    model = getattr(transformers, saved[0]).from_pretrained(name).float()
    model = getattr(model, "vision_model", model)  # Models like CLIP also have a tower for text.
    if main_input(model) == "input_ids":
        return Pretrained(model, transformers.AutoTokenizer.from_pretrained(name))
    if main_input(model) != "pixel_values":
        return Pretrained(model, transformers.AutoProcessor.from_pretrained(name))
    processor = transformers.AutoImageProcessor.from_pretrained(name)
    return Pretrained(model, lambda image: processor(image, return_tensors="pt")["pixel_values"][0])
