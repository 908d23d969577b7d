"""Write the real features of study.R and coverage.R: python activations.py FOLDER TEXT PHOTOS

TEXT is a plain text file, and PHOTOS a folder of JPEG files. The stored results are from the start
of Pride and Prejudice as one line, and from 768 COCO photographs.
"""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import timm
import torch
from PIL import Image
from transformers import AutoModel, AutoTokenizer

TOKENS, CONTEXT = 20_000, 100
CROPS_PER_PHOTO, CROP_PIXELS = 4, 64


def save_outputs(
    model: torch.nn.Module,
    layers: dict[str, torch.nn.Module],
    batches: Iterable[torch.Tensor],
    folder: Path,
) -> None:
    outputs: dict[torch.nn.Module, list[torch.Tensor]] = {layer: [] for layer in layers.values()}
    for layer in outputs:
        layer.register_forward_hook(lambda own, _, output: outputs[own].append(as_rows(output)))
    for batch in batches:
        model(batch)
    for name, layer in layers.items():
        np.save(folder / f"{name}.npy", torch.cat(outputs[layer]).numpy())


def as_rows(output: torch.Tensor) -> torch.Tensor:
    """Return a row for each token or image. Maps of more than 4 x 4 are pooled by two."""
    if output.ndim == 3:
        return output.flatten(0, 1).clone()
    if output.ndim == 4 and output.shape[-1] > 4:
        output = torch.nn.functional.avg_pool2d(output, 2)
    return output.flatten(1).clone()


def save_tokens(text: str, folder: Path) -> None:
    name = "distilbert/distilgpt2"
    ids = AutoTokenizer.from_pretrained(name)(text[: 6 * TOKENS])["input_ids"][:TOKENS]
    model = AutoModel.from_pretrained(name).eval()
    layers = {f"mlp{number}": block.mlp.act for number, block in enumerate(model.h, 1)}
    save_outputs(model, layers, torch.tensor(ids).view(-1, CONTEXT).split(10), folder)


def random_crops(photos: Path) -> Iterator[Image.Image]:
    generator = np.random.default_rng(0)
    for path in sorted(photos.glob("*.jpg")):
        photo = Image.open(path).convert("RGB")
        side = min(photo.size) // 2
        for _ in range(CROPS_PER_PHOTO):
            left, top = (int(generator.integers(length - side)) for length in photo.size)
            yield photo.crop((left, top, left + side, top + side)).resize((CROP_PIXELS,) * 2)


def save_crops(photos: Path, folder: Path) -> None:
    pixels = torch.tensor(np.array(list(random_crops(photos)))).permute(0, 3, 1, 2)
    model = timm.create_model("resnet18.a1_in1k", pretrained=True).eval()
    layers = {name: getattr(model, name) for name in ("layer1", "layer2", "layer3", "layer4", "fc")}
    save_outputs(model, layers, ((pixels / 255 - 0.45) / 0.225).split(64), folder)


if __name__ == "__main__":
    target, text_file, photo_folder = map(Path, sys.argv[1:])
    with torch.no_grad():
        save_tokens(text_file.read_text(encoding="utf-8"), target)
        save_crops(photo_folder, target)
