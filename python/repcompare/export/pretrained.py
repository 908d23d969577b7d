"""Loading models by name. Each library is imported only when it is used."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from torch import nn

from ..errors import ExportError
from .signature import parameters_of, reads_text


class Pretrained(NamedTuple):
    """A model, and its tokeniser or the function that turns a PIL image into its input."""

    model: nn.Module
    preprocess: Callable[[Any], Any]


def load_pretrained(name: str, inputs: str | None = None) -> Pretrained:
    """Load "timm/NAME", "torchvision/NAME", or a Hugging Face "OWNER/NAME" or model folder.

    Args:
        name: The model.
        inputs: "texts" or "images", to choose the part of a model that takes both. The default is
            images for two towers, like CLIP's, and texts for a language model, like Gemma 3.
    """
    if inputs not in (None, "texts", "images"):
        raise ExportError(f'inputs must be "texts" or "images", not {inputs!r}.')
    library, _, model = name.partition("/")
    if library in ("timm", "torchvision"):
        if inputs == "texts":
            raise ExportError(f"The model {name} takes images, not texts.")
        return _load_timm(model) if library == "timm" else _load_torchvision(model)
    if model or Path(name).is_dir():
        return _load_transformers(name, inputs)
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


def _load_transformers(name: str, inputs: str | None) -> Pretrained:
    import transformers

    # The class that was saved: AutoModel would drop its head, and may add an untrained one.
    saved = transformers.AutoConfig.from_pretrained(name).architectures or ["AutoModel"]
    parts = _parts_by_input(getattr(transformers, saved[0]).from_pretrained(name).float())
    inputs = inputs or next(iter(parts))
    if inputs not in parts:
        raise ExportError(f"The model {name} takes {' or '.join(parts)}, not {inputs}.")
    if inputs == "images":
        processor = transformers.AutoImageProcessor.from_pretrained(name)
        return Pretrained(parts[inputs], _ImageProcessor(processor, parts[inputs]))
    loader = transformers.AutoTokenizer if inputs == "texts" else transformers.AutoProcessor
    return Pretrained(parts[inputs], loader.from_pretrained(name))


def _parts_by_input(model: nn.Module) -> dict[str, nn.Module]:
    """Return what runs each kind of input, the default first."""
    children = dict(model.named_children())
    if "vision_model" in children and "text_model" in children:
        return {"images": children["vision_model"], "texts": children["text_model"]}
    for path, part in model.named_modules():
        if path.rpartition(".")[2] in ("vision_model", "vision_tower"):
            return ({"texts": model} if _is_language_model(model) else {}) | {"images": part}
    if _is_language_model(model):
        return {"texts": model}
    return {"images" if "pixel_values" in parameters_of(model) else model.main_input_name: model}


def _is_language_model(model: nn.Module) -> bool:
    return reads_text(model) and "input_ids" in parameters_of(model)


@dataclass(repr=False)
class _ImageProcessor:
    """Gives an image's pixel values, or a dictionary if the model needs more, as SigLIP 2 does."""

    processor: Any
    model: nn.Module

    def __call__(self, image: Any) -> Any:
        made = self.processor(image, return_tensors="pt")
        arguments = [
            key for key in parameters_of(self.model) if key in made and key != "pixel_mask"
        ]
        inputs = {key: made[key][0] for key in arguments}
        return inputs if len(inputs) > 1 else made["pixel_values"][0]

    def __repr__(self) -> str:
        settings = json.loads(self.processor.to_json_string())
        shown = (f"{key}={value}" for key, value in settings.items() if "processor" not in key)
        return f"{type(self.processor).__name__}({', '.join(shown)})"
