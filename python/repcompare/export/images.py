"""Batches of images."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from torch.utils.data import default_collate

from ..errors import ExportError
from .options import check_count
from .tensors import first_tensor

IMAGE_SUFFIXES = {".bmp", ".gif", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"}


def image_batches(
    files: Sequence[Path], preprocess: Callable[[Any], Any], batch_size: int = 16
) -> Iterator[Any]:
    """Yield the images in `files`, upright and in RGB, as preprocessed batches.

    `preprocess` turns a PIL image into a tensor, or into a dictionary of the model's arguments.
    """
    check_count(batch_size, "batch_size")
    for start in range(0, len(files), batch_size):
        images = [preprocess(_read_image(file)) for file in files[start : start + batch_size]]
        if len({first_tensor(image, "A preprocessed image").shape for image in images}) > 1:
            raise ExportError("The model's preprocessing leaves the images in different sizes.")
        yield default_collate(images)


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
