"""Batches of images."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import torch

from .errors import ExportError

IMAGE_SUFFIXES = {".bmp", ".gif", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"}


def image_batches(
    files: Sequence[Path], preprocess: Callable[[Any], torch.Tensor], batch_size: int = 16
) -> Iterator[torch.Tensor]:
    """Yield the images in `files`, upright and in RGB, as preprocessed batches."""
    for start in range(0, len(files), batch_size):
        images = [preprocess(_read_image(file)) for file in files[start : start + batch_size]]
        if len({image.shape for image in images}) > 1:
            raise ExportError("The model's preprocessing leaves the images in different sizes.")
        yield torch.stack(images)


def _read_image(file: Path) -> Any:
    from PIL import Image, ImageOps

    try:
        with Image.open(file) as image:
            if image.mode.startswith(("I", "F")):  # Converting these to RGB would clip them.
                raise ExportError(f"The image {file} has more than 8 bits per channel.")
            return ImageOps.exif_transpose(image).convert("RGB")
    except OSError as error:
        raise ExportError(f"Cannot read the image {file}: {error}") from error


def list_images(folder: Path) -> list[Path]:
    visible = (file for file in folder.iterdir() if not file.name.startswith("."))
    files = sorted(file for file in visible if file.suffix.lower() in IMAGE_SUFFIXES)
    if not files:
        raise ExportError(f"The folder {folder} holds no images.")
    return files
