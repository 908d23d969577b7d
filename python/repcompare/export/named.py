"""From a model's name and a list of texts or images to kernels."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from ..errors import ExportError
from ..labelled import Labelled
from .images import IMAGE_SUFFIXES, image_batches, list_images
from .kernels import compute_kernels
from .layers import LayerNames
from .options import Options
from .pretrained import load_pretrained
from .tensors import first_tensor
from .texts import read_texts, text_batches

Stimuli = str | Path | Sequence[str] | Sequence[Path]


def pretrained_kernels(
    name: str,
    stimuli: Stimuli,
    layers: LayerNames = None,
    *,
    batch_size: int = 16,
    device: str = "cpu",
    max_length: int | None = None,
    max_words: int | None = None,
    scratch: str | Path = ".",
    **options: Any,
) -> dict[str, Labelled]:
    """Return the kernels of a pretrained model, with its own tokeniser or image transform.

    Args:
        name: "timm/NAME", "torchvision/NAME", or a Hugging Face "OWNER/NAME" or model folder.
        stimuli: A list of texts or image files, a file with a text a line, or a folder of images.
        layers: As in `export_kernels`; by default all blocks.
        batch_size: The number of stimuli that run together.
        device: Where the model runs, such as "cuda" or "mps".
        max_length: Cuts each text to this many tokens.
        max_words: Cuts each text after this many words.
        scratch: The folder for the temporary file.
        options: Those of `export_kernels`. Here `tokens` is "mean" for texts, and for images that
            differ in their number of patches.
    """
    items, kind = list_stimuli(stimuli)
    if kind == "images" and (max_length or max_words):
        raise ExportError("Only texts can be cut with max_length or max_words.")
    is_split = Options(**options).splits_inputs  # Mistakes show before the download.
    model, preprocess = load_pretrained(name, kind)
    batches: Iterator[Any]
    if kind == "texts":
        limits = {"max_length": max_length, "max_words": max_words}
        batches = text_batches(items, preprocess, batch_size, **limits)
        defaults = {"tokens": "mean", "stimuli": None if is_split else items}
    else:
        batches = image_batches(items, preprocess, batch_size)
        first = next(batches)
        batches = chain([first], batches)
        defaults = {
            "tokens": "mean" if isinstance(first, dict) else "all",
            "stimuli": [file.stem for file in items],
            "transform": " ".join(repr(preprocess).split()),
        }
    batches = _with_progress(batches, len(items), kind)
    return compute_kernels(model.to(device), layers, batches, scratch=scratch, **defaults | options)


def list_stimuli(stimuli: Stimuli) -> tuple[list[Any], str]:
    """Return the texts or the image files, and which of the two they are."""
    items: list[Any]
    if isinstance(stimuli, (str, Path)):
        path = Path(stimuli)
        items = list_images(path) if path.is_dir() else read_texts(path)
    else:
        items = list(stimuli)
    if not items:
        raise ExportError("There are no stimuli.")
    if all(isinstance(x, Path) or Path(x).suffix.lower() in IMAGE_SUFFIXES for x in items):
        return [Path(item) for item in items], "images"
    return items, "texts"


def _with_progress(batches: Iterable[Any], total: int, kind: str) -> Iterator[Any]:
    done = 0
    for batch in batches:
        yield batch
        done += len(first_tensor(batch, "A batch"))
        if sys.stderr.isatty():
            end = "\r" if done < total else "\n"
            print(f"Ran {done} of {total} {kind}", end=end, file=sys.stderr)
