"""Export the kernels of a PyTorch model's layers for the R package repcompare.

From the command line, for a pretrained vision model and a folder of images:

    python export_kernels.py timm/resnet18.a1_in1k --list-layers
    python export_kernels.py timm/resnet18.a1_in1k photos --layers 'layer?.*' fc -o kernels.npz

From Python, for any module and any inputs:

    from export_kernels import export_kernels
    export_kernels(model, ["layer1", "layer2"], loader, "kernels.npz", stimuli=names)

In R, read_kernels("kernels.npz") opens the result.

Activations wait in a temporary file, so memory holds little more than the model, one batch and
the kernels. That file takes 4 bytes per activation and stimulus. It lies beside the output,
because the system's temporary folder is often kept in memory.
"""

from __future__ import annotations

import argparse
import sys
import tempfile
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from difflib import get_close_matches
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
import torch

__all__ = [
    "ExportError",
    "compute_kernels",
    "export_kernels",
    "image_batches",
    "load_pretrained",
    "save_kernels",
]

FORMAT_VERSION = 1
TOKEN_CHOICES = ("all", "mean", "first", "last")
IMAGE_SUFFIXES = {".bmp", ".gif", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"}
BLOCK_VALUES = 2**23  # Activations multiplied at a time: 64 MB in double precision.


class ExportError(ValueError):
    """The model, layers or inputs cannot give the kernels that were asked for."""


def export_kernels(
    model: torch.nn.Module,
    layers: Sequence[str] | Mapping[str, str],
    batches: Iterable[Any],
    path: str | Path,
    *,
    stimuli: Sequence[object] | None = None,
    tokens: str = "all",
    pixels: bool = False,
    scratch: str | Path | None = None,
) -> dict[str, np.ndarray]:
    """Write the kernels of `layers` to the .npz file `path`, and return them by name.

    Args:
        model: Any module. It runs in evaluation mode on its own device, and is left as it was.
        layers: Names from `model.named_modules()`, in which `*` and `?` match within one dotted
            part, or a mapping from the names you want for the kernels to such names. A module
            that runs twice in a pass gives two kernels, "name#1" and "name#2". Of a tuple or
            dictionary that a layer returns, the first tensor is used.
        batches: Tensors with stimuli along the first axis, (input, label) pairs as a DataLoader
            yields them, or dictionaries of the model's keyword arguments as tokenisers make.
            They are read once, so a generator will do.
        path: The file to write.
        stimuli: One distinct name per stimulus, in the order of the batches. Without names, R
            matches stimuli by position.
        tokens: What to keep of a (stimuli, tokens, channels) output: "all" tokens, their "mean",
            the "first" or the "last". The last three skip the padding that the batch's
            `attention_mask` marks; texts of unequal length need one of them.
        pixels: Whether to put the kernel of the inputs themselves first, as "pixels".
        scratch: The folder for the temporary file, by default the folder of `path`.
    """
    path = Path(path)
    if path.is_dir() or not path.parent.is_dir():
        raise ExportError(f"Cannot write {path}: it must be a file in a folder that exists.")
    if stimuli is not None:
        _check_distinct(map(str, stimuli), "stimulus")
    kernels = compute_kernels(
        model, layers, batches, tokens=tokens, pixels=pixels, scratch=scratch or path.parent
    )
    save_kernels(kernels, path, stimuli=stimuli)
    return kernels


def compute_kernels(
    model: torch.nn.Module,
    layers: Sequence[str] | Mapping[str, str],
    batches: Iterable[Any],
    *,
    tokens: str = "all",
    pixels: bool = False,
    scratch: str | Path = ".",
) -> dict[str, np.ndarray]:
    """Return the kernels that `export_kernels` would write; see there for the arguments."""
    if tokens not in TOKEN_CHOICES:
        raise ExportError(f"tokens must be one of {TOKEN_CHOICES}, not {tokens!r}.")
    if isinstance(getattr(batches, "sampler", None), torch.utils.data.RandomSampler):
        raise ExportError("The DataLoader shuffles the stimuli. Make it with shuffle=False.")
    if isinstance(batches, (torch.Tensor, Mapping)):
        batches = [batches]
    modules = _find_layers(model, layers)
    names = ["pixels", *modules] if pixels else list(modules)
    _check_distinct(names, "layer")

    with tempfile.TemporaryFile(dir=scratch) as file, ExitStack() as cleanup, torch.no_grad():
        recorder = _Recorder(names, tokens, file)
        for module in model.modules():
            cleanup.callback(setattr, module, "training", module.training)
        for name, module in modules.items():
            cleanup.enter_context(module.register_forward_hook(partial(recorder.hook, name)))
        model.eval()
        for batch in batches:
            recorder.run(model, batch, pixels)
        return recorder.kernels()


def save_kernels(
    kernels: Mapping[str, np.ndarray],
    path: str | Path,
    *,
    stimuli: Sequence[object] | None = None,
) -> None:
    """Write named kernels, from one model or several, as an .npz file for `read_kernels()`.

    The members are one float64 matrix per kernel, in order, then `__stimuli__` (the names) and
    `__repcompare_format__` (the version of this layout).
    """
    if not kernels:
        raise ExportError("There are no kernels to save.")
    if stimuli is None:  # R's automatic names, which stand for no names.
        stimuli = [f"V{i + 1}" for i in range(len(next(iter(kernels.values()))))]
    names = [str(stimulus) for stimulus in stimuli]
    _check_distinct(names, "stimulus")
    members = {name: np.asarray(kernel, np.float64) for name, kernel in kernels.items()}
    for name, kernel in members.items():
        if kernel.shape != (len(names), len(names)):
            raise ExportError(
                f"There are {len(names)} stimulus names, but kernel {name!r} is {kernel.shape}."
            )
    members["__stimuli__"] = np.array(names, np.str_)
    members["__repcompare_format__"] = np.array(FORMAT_VERSION, np.int64)

    # np.savez() would take a layer called "file" for its own argument.
    with tempfile.TemporaryDirectory(dir=Path(path).parent) as folder:
        draft = Path(folder, "kernels.npz")
        with zipfile.ZipFile(draft, "w") as archive:
            for name, array in members.items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.save(member, array, allow_pickle=False)
        draft.replace(path)


def _check_distinct(names: Iterable[str], kind: str) -> None:
    repeated = [name for name, count in Counter(names).items() if count > 1]
    if repeated:
        raise ExportError(f"The {kind} name {repeated[0]!r} occurs more than once.")


# Layers -------------------------------------------------------------------------------------------


def _find_layers(
    model: torch.nn.Module, layers: Sequence[str] | Mapping[str, str]
) -> dict[str, torch.nn.Module]:
    modules = dict(model.named_modules(remove_duplicate=False))
    if not isinstance(layers, Mapping):
        patterns = [layers] if isinstance(layers, str) else layers
        layers = {name: name for pattern in patterns for name in _expand(pattern, modules)}
    if not layers:
        raise ExportError("Name at least one layer.")
    for name in layers.values():
        if name not in modules:
            nearest = get_close_matches(str(name), modules, cutoff=0)
            raise ExportError(f"The model has no layer {name!r}. The nearest are {nearest}.")
    return {label or "output": modules[name] for label, name in layers.items()}


def _expand(pattern: str, names: Iterable[str]) -> list[str]:
    """Return the names that match, or else the pattern, for the error message."""
    peers = (name for name in names if name and name.count(".") == pattern.count("."))
    return [name for name in peers if fnmatchcase(name, pattern)] or [pattern]


# Activations --------------------------------------------------------------------------------------


class _Features:
    """A stimuli x features matrix whose rows lie in a file that it shares with others."""

    def __init__(self, file: IO[bytes], first_rows: np.ndarray) -> None:
        self.file = file
        self.shape = first_rows.shape[1:]
        self.width = first_rows[0].size
        self.dtype = first_rows.dtype
        self.offsets: list[int] = []

    def append(self, rows: np.ndarray) -> None:
        for row in rows:
            self.offsets.append(self.file.tell())
            self.file.write(row.astype(self.dtype, copy=False).tobytes())

    def kernel(self) -> np.ndarray:
        n = len(self.offsets)
        step = max(BLOCK_VALUES // n, 1024)
        kernel = np.zeros((n, n))
        for start in range(0, self.width, step):
            block = self._columns(start, min(step, self.width - start))
            kernel += block @ block.T
        return kernel

    def _columns(self, start: int, count: int) -> np.ndarray:
        block = np.empty((len(self.offsets), count), np.float64)
        for row, offset in zip(block, self.offsets, strict=True):
            self.file.seek(offset + start * self.dtype.itemsize)
            row[:] = np.frombuffer(self.file.read(count * self.dtype.itemsize), self.dtype)
        return block


class _Recorder:
    """Stores each output as it appears, before an in-place operation can change it."""

    def __init__(self, names: Sequence[str], tokens: str, file: IO[bytes]) -> None:
        self.tokens = tokens
        self.file = file
        self.features: dict[str, list[_Features]] = {name: [] for name in names}  # One per call.
        self.stimuli = 0
        self.batch_size = 0
        self.mask: torch.Tensor | None = None
        self.calls: Counter[str] = Counter()

    def run(self, model: torch.nn.Module, batch: Any, pixels: bool) -> None:
        inputs = _model_inputs(batch, model)
        first = _first_tensor(inputs, "A batch")
        self.batch_size = len(first)
        self.stimuli += len(first)
        self.mask = inputs.get("attention_mask") if isinstance(inputs, dict) else None
        self.calls.clear()
        if pixels:
            self._record("pixels", first)
        if isinstance(inputs, dict):
            model(**inputs)
        else:
            model(inputs)
        self._check_calls()

    def hook(self, name: str, _module: torch.nn.Module, _inputs: Any, output: Any) -> None:
        values = _first_tensor(output, f"The output of layer {name!r}")
        if values.shape[:1] != (self.batch_size,):
            raise ExportError(
                f"Layer {name!r} gives shape {tuple(values.shape)} for {self.batch_size} stimuli, "
                "but stimuli must lie along the first axis."
            )
        if values.ndim == 3:
            values = _pool_tokens(values.cpu(), self.mask, self.tokens, name)
        self._record(name, values)

    def kernels(self) -> dict[str, np.ndarray]:
        if self.stimuli == 0:
            raise ExportError("There are no stimuli: the batches are empty or used up.")
        return {
            f"{name}#{call}" if len(calls) > 1 else name: features.kernel()
            for name, calls in self.features.items()
            for call, features in enumerate(calls, start=1)
        }

    def _record(self, name: str, values: torch.Tensor) -> None:
        if values.is_complex():
            raise ExportError(f"Layer {name!r} gives complex numbers.")
        fits_single = values.is_floating_point() and values.element_size() <= 4
        rows = values.cpu().to(torch.float32 if fits_single else torch.float64).numpy()
        if not np.isfinite(rows).all():
            raise ExportError(f"Layer {name!r} gives NaN or infinite values.")
        if self.calls[name] == len(self.features[name]):
            self.features[name].append(_Features(self.file, rows))
        features = self.features[name][self.calls[name]]
        if rows.shape[1:] != features.shape:
            raise ExportError(
                f"Layer {name!r} gives shape {features.shape} for one stimulus and "
                f"{rows.shape[1:]} for another. Give images one size; pool texts with "
                'tokens="mean", "first" or "last".'
            )
        features.append(rows)
        self.calls[name] += 1

    def _check_calls(self) -> None:
        for name, calls in self.features.items():
            if not calls:
                raise ExportError(f"Layer {name!r} never runs. Name its parent or its children.")
            if any(len(features.offsets) != self.stimuli for features in calls):
                raise ExportError(f"Layer {name!r} runs more often for some batches than others.")


def _model_inputs(batch: Any, model: torch.nn.Module) -> Any:
    """Drop the labels and copy the rest to the model's device, safe from in-place layers."""
    if isinstance(batch, (tuple, list)):
        batch = batch[0]
    device = next((parameter.device for parameter in model.parameters()), None)

    def copy(value: Any) -> Any:
        return value.to(device, copy=True) if isinstance(value, torch.Tensor) else value

    if isinstance(batch, Mapping):
        return {key: copy(value) for key, value in batch.items()}
    return copy(batch)


def _tensors(value: Any) -> Iterator[torch.Tensor]:
    if isinstance(value, torch.Tensor):
        yield value
    elif isinstance(value, (tuple, list, Mapping)):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _tensors(item)


def _first_tensor(value: Any, description: str) -> torch.Tensor:
    tensor = next(_tensors(value), None)
    if tensor is None:
        raise ExportError(f"{description} holds no PyTorch tensor; it is {type(value).__name__}.")
    return tensor


def _pool_tokens(
    values: torch.Tensor, mask: torch.Tensor | None, tokens: str, name: str
) -> torch.Tensor:
    real = torch.ones(values.shape[:2], dtype=torch.bool) if mask is None else mask.cpu().bool()
    if tokens == "all":
        if real.shape == values.shape[:2] and not real.all():
            raise ExportError(
                f"The texts differ in length, so padding would enter the kernel of {name!r}. "
                'Pool them with tokens="mean", "first" or "last".'
            )
        return values
    if real.shape != values.shape[:2]:
        raise ExportError(
            f"Layer {name!r} gives shape {tuple(values.shape)}, whose tokens do not match the "
            f"attention mask's {tuple(real.shape)}."
        )
    texts = [text[keep] for text, keep in zip(values, real, strict=True)]
    if any(len(text) == 0 for text in texts):
        raise ExportError("A text has no tokens but padding.")
    if tokens == "mean":
        return torch.stack([text.double().mean(dim=0) for text in texts])
    return torch.stack([text[0 if tokens == "first" else -1] for text in texts])


# Pretrained vision models -------------------------------------------------------------------------
# Each library is imported where it is used, so that only the one in use has to be installed.


class Pretrained(NamedTuple):
    """A model, and the function that turns a PIL image into its input."""

    model: torch.nn.Module
    preprocess: Callable[[Any], torch.Tensor]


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
    processor = transformers.AutoImageProcessor.from_pretrained(name)
    return Pretrained(
        getattr(model, "vision_model", model),  # Models like CLIP also have a tower for text.
        lambda image: processor(image, return_tensors="pt")["pixel_values"][0],
    )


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


# Command line -------------------------------------------------------------------------------------


def _parse_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("model", help="timm/NAME, torchvision/NAME, or a Hugging Face OWNER/NAME or model folder")
    add("images", nargs="?", type=Path, help="a folder of images, whose names name the stimuli")
    add("--layers", nargs="+", help="layer names; * and ? match within one dotted part")
    add("--list-layers", action="store_true", help="print the model's layer names and stop")
    add("--pixels", action="store_true", help="add the kernel of the preprocessed images")
    add("--tokens", choices=TOKEN_CHOICES, default="all", help="a transformer's tokens to keep")
    add("-o", "--output", type=Path, default="kernels.npz", help="default: %(default)s")
    add("--batch-size", type=int, default=16, help="default: %(default)s")
    add("--device", default="cpu", help="such as cuda or mps; default: %(default)s")
    add("--scratch", type=Path, help="folder for the temporary file; default: the output's")
    arguments = parser.parse_args(argv)
    if not arguments.list_layers and not (arguments.images and arguments.layers):
        parser.error("give a folder of images and --layers, or else --list-layers")
    if arguments.batch_size < 1:
        parser.error("--batch-size must be at least 1")
    return arguments


def _list_images(folder: Path) -> list[Path]:
    visible = (file for file in folder.iterdir() if not file.name.startswith("."))
    files = sorted(file for file in visible if file.suffix.lower() in IMAGE_SUFFIXES)
    if not files:
        raise ExportError(f"The folder {folder} holds no images.")
    return files


def _print_layers(model: torch.nn.Module) -> None:
    for name, module in model.named_modules():
        if name:
            print(f"{name:<50} {type(module).__name__}")


def _with_progress(batches: Iterable[torch.Tensor], total: int) -> Iterator[torch.Tensor]:
    done = 0
    for batch in batches:
        yield batch
        done += len(batch)
        if sys.stderr.isatty():
            print(f"{done} of {total} images", end="\r", file=sys.stderr)
    print(f"Ran {total} images; computing the kernels.", file=sys.stderr)


def _export_folder(arguments: argparse.Namespace) -> None:
    files = _list_images(arguments.images)
    model, preprocess = load_pretrained(arguments.model)
    kernels = export_kernels(
        model.to(arguments.device),
        arguments.layers,
        _with_progress(image_batches(files, preprocess, arguments.batch_size), len(files)),
        arguments.output,
        stimuli=[file.stem for file in files],
        tokens=arguments.tokens,
        pixels=arguments.pixels,
        scratch=arguments.scratch,
    )
    print(f"Wrote {arguments.output}: {', '.join(kernels)}", file=sys.stderr)


def main(argv: Sequence[str] | None = None) -> None:
    """Run the command line."""
    arguments = _parse_arguments(argv)
    try:
        if arguments.list_layers:
            _print_layers(load_pretrained(arguments.model).model)
        else:
            _export_folder(arguments)
    except (ExportError, ImportError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
