"""Export the kernels of a PyTorch model's layers for the R package repcompare.

From the command line, for a pretrained model and a folder of images or a file of sentences:

    python export_kernels.py timm/resnet18.a1_in1k --list-layers
    python export_kernels.py timm/resnet18.a1_in1k photos --layers 'layer?.*' fc -o kernels.npz
    python export_kernels.py distilbert/distilgpt2 texts.txt --layers 'transformer.h.*' --skip first

From Python, for any module and any inputs:

    from export_kernels import export_kernels
    export_kernels(model, ["layer1", "layer2"], loader, "kernels.npz", stimuli=names)

In R, read_kernels("kernels.npz") opens the result.

A stimulus's pattern must depend on that stimulus alone. So padding is cut off before the model
runs, and a model or loader is refused if a second run or another batch changes a pattern.

Activations wait in a temporary file, so memory holds little more than the model, one batch's
activations and the kernels. That file takes 4 bytes per activation and stimulus. It lies beside
the output, because the system's temporary folder is often kept in memory.
"""

# This is one file so that it can be copied. Its sections are: the interface, loaders, batches,
# tokens, models, storage, pretrained models and the command line.

from __future__ import annotations

import argparse
import inspect
import sys
import tempfile
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, fields
from difflib import get_close_matches
from fnmatch import fnmatchcase
from functools import partial, reduce
from itertools import chain, islice
from operator import iadd
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
import torch
from torch import nn
from torch.utils.data import BatchSampler, DataLoader, IterableDataset

__all__ = [
    "ExportError",
    "compute_kernels",
    "export_kernels",
    "image_batches",
    "load_pretrained",
    "save_kernels",
    "text_batches",
]

FORMAT_VERSION = 1
FEATURES_FORMAT_VERSION = 2  # Only for files that hold features, so that others open anywhere.
TOKEN_CHOICES = ("all", "mean", "first", "last", "each")
CHOICES: dict[str, tuple[Any, ...]] = {
    "tokens": TOKEN_CHOICES,
    "skip": ("first", "special"),
    "normalize": ("none", "cosine", "correlation"),
    "channel_axis": (None, 1, -1),
}
POOLING_ADVICE = 'Pool texts of unequal length with tokens="mean", "first" or "last".'
IMAGE_SUFFIXES = {".bmp", ".gif", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"}
BLOCK_VALUES = 2**23  # Activations multiplied at a time: 64 MB in double precision.


class ExportError(ValueError):
    """The model, layers or inputs cannot give the kernels that were asked for."""


def export_kernels(
    model: nn.Module,
    layers: Sequence[str] | Mapping[str, str],
    batches: Iterable[Any],
    path: str | Path,
    *,
    stimuli: Sequence[object] | None = None,
    tokens: str = "all",
    pixels: bool = False,
    scratch: str | Path | None = None,
    skip: str | Collection[str] = (),
    standardize: bool = False,
    normalize: str = "none",
    features: bool | None = None,
    channel_axis: int | None = None,
    check: bool = True,
) -> dict[str, np.ndarray]:
    """Write the kernels of `layers` to the .npz file `path`, and return them by name.

    Args:
        model: Any module. It runs in evaluation mode on its own device, and is left as it was.
        layers: Names from `model.named_modules()`, in which `*` and `?` match within one dotted
            part, or a mapping from the names you want for the kernels to such names. A module
            that runs twice in a pass gives two kernels, "name#1" and "name#2". Of a tuple or
            dictionary that a layer returns, the first tensor is used.
        batches: Tensors with stimuli along the first axis, (input, label) pairs as a DataLoader
            yields them, (ids, attention mask, label) triples, or dictionaries of the model's
            keyword arguments as `text_batches` and tokenisers make. A generator will do. Mark
            padding with "attention_mask", even if the model takes none, or with PyTorch's
            "src_key_padding_mask". Layers beyond an encoder need "decoder_input_ids".
        path: The file to write.
        stimuli: One distinct name per stimulus, in the order of the batches. Without names, R
            matches stimuli by position.
        tokens: What to keep of a layer's tokens, or of the positions in its feature map: "all",
            their "mean", the "first" or the "last". Texts of unequal length cannot keep "all".
            With "each", every token is a stimulus, named after its text and its place there.
        pixels: Whether to put the kernel of the inputs themselves first, as "pixels".
        scratch: The folder for the temporary file, by default the folder of `path`.
        skip: The tokens to leave out: "first", "special" or both. The model still sees them.
            "special" needs the batch's "special_tokens_mask".
        standardize: Whether to give each feature mean 0 and variance 1 over the stimuli.
        normalize: After that, "cosine" scales each pattern to unit length, and "correlation"
            subtracts its mean first.
        features: Whether to keep a layer's stimuli x features matrix where that is smaller than
            its kernel. By default only if `tokens="each"`.
        channel_axis: 1 or -1, for pooling layers whose channels cannot be told from their
            positions by the convolutions and linear layers before them.
        check: Whether to refuse shuffling, unmarked padding, and patterns that change when a
            stimulus is run again.
    """
    path = Path(path)
    if path.is_dir() or not path.parent.is_dir():
        raise ExportError(f"Cannot write {path}: it must be a file in a folder that exists.")
    _check_distinct(() if stimuli is None else stimuli, "stimulus")
    options = _Options(tokens, pixels, skip, standardize, normalize, features, channel_axis, check)
    kernels, names = _export(model, layers, batches, options, scratch or path.parent, stimuli)
    narrow = [name for name, matrix in kernels.items() if matrix.shape[1] < len(matrix)]
    save_kernels(kernels, path, stimuli=names, features=narrow)
    return kernels


def compute_kernels(
    model: nn.Module,
    layers: Sequence[str] | Mapping[str, str],
    batches: Iterable[Any],
    *,
    scratch: str | Path = ".",
    **options: Any,
) -> dict[str, np.ndarray]:
    """Return the kernels that `export_kernels` would write; see there for the options."""
    return _export(model, layers, batches, _Options(**options), scratch)[0]


def save_kernels(
    kernels: Mapping[str, np.ndarray],
    path: str | Path,
    *,
    stimuli: Sequence[object] | None = None,
    features: Collection[str] = (),
) -> None:
    """Write named kernels, from one model or several, as an .npz file for `read_kernels()`.

    The members are one float64 matrix per kernel, in order, then `__stimuli__` (the names) and
    `__repcompare_format__` (the version of this layout). Those named in `features` are stimuli x
    features matrices instead; they keep their precision, and `__features__` lists them.
    """
    if not kernels:
        raise ExportError("There are no kernels to save.")
    if stimuli is None:  # R's automatic names, which stand for no names.
        stimuli = [f"V{i + 1}" for i in range(len(next(iter(kernels.values()))))]
    names = [str(stimulus) for stimulus in stimuli]
    _check_distinct(names, "stimulus")
    members = {}
    for name, kernel in kernels.items():
        members[name] = matrix = np.asarray(kernel, None if name in features else np.float64)
        if matrix.shape != (len(names), matrix.shape[-1] if name in features else len(names)):
            raise ExportError(
                f"There are {len(names)} stimulus names, but kernel {name!r} is {matrix.shape}."
            )
    listed = [name for name in kernels if name in features]
    version = FEATURES_FORMAT_VERSION if listed else FORMAT_VERSION
    if listed:
        members["__features__"] = np.array(listed, np.str_)
    members["__stimuli__"] = np.array(names, np.str_)
    members["__repcompare_format__"] = np.array(version, np.int64)

    # np.savez() would take a layer called "file" for its own argument.
    with tempfile.TemporaryDirectory(dir=Path(path).parent) as folder:
        draft = Path(folder, "kernels.npz")
        with zipfile.ZipFile(draft, "w") as archive:
            for name, array in members.items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.save(member, array, allow_pickle=False)
        draft.replace(path)


@dataclass
class _Options:
    tokens: str = "all"
    pixels: bool = False
    skip: str | Collection[str] = ()
    standardize: bool = False
    normalize: str = "none"
    features: bool | None = None
    channel_axis: int | None = None
    check: bool = True

    def __post_init__(self) -> None:
        self.skip = [self.skip] if isinstance(self.skip, str) else self.skip
        self.features = self.tokens == "each" if self.features is None else self.features
        self.picks_tokens = self.tokens != "all" or bool(self.skip)
        for argument, choices in CHOICES.items():
            for value in self.skip if argument == "skip" else [getattr(self, argument)]:
                if value not in choices:
                    raise ExportError(f"{argument} must be one of {choices}, not {value!r}.")
        if self.pixels and self.tokens == "each":
            raise ExportError('With tokens="each" there is no kernel of the pixels.')


def _export(
    model: nn.Module,
    layers: Sequence[str] | Mapping[str, str],
    batches: Iterable[Any],
    options: _Options,
    scratch: str | Path,
    stimuli: Sequence[object] | None = None,
) -> tuple[dict[str, np.ndarray], Sequence[object] | None]:
    """Return the layers' matrices and the names of their rows."""
    runner = _Runner(getattr(model, "_orig_mod", model), layers, options)  # Without compilation.
    names = ["pixels", *runner.layers] if options.pixels else list(runner.layers)
    _check_distinct(names, "layer")
    if isinstance(batches, (torch.Tensor, Mapping)):
        batches = [batches]
    with tempfile.TemporaryFile(dir=scratch) as file:
        store = _Store(names, file)
        with runner.watching():
            for given in _in_fixed_order(batches) if options.check else batches:
                batch = _read_batch(given, runner.model, _has_decoder(runner.whole_model), options)
                for row, patterns in enumerate(runner.patterns(batch)):
                    store.add(patterns, batch.token_names[row] if batch.token_names else None)
        stimuli = store.row_names(stimuli)
        return store.matrices(options), stimuli


def _check_distinct(names: Iterable[object], kind: str) -> None:
    for name, count in Counter(map(str, names)).items():
        if count > 1:
            raise ExportError(f"The {kind} name {name!r} occurs more than once.")


# Loaders ------------------------------------------------------------------------------------------


def _in_fixed_order(batches: Iterable[Any]) -> Iterator[Any]:
    """Yield the batches, unless a DataLoader would give other stimuli another time."""
    loader = getattr(batches, "iterable", batches)  # What a progress bar wraps.
    if not isinstance(loader, DataLoader):
        yield from batches
        return
    if isinstance(loader.dataset, IterableDataset):  # It may be good for just one reading.
        stream = iter(batches)
        first = list(islice(stream, 1))
        yield from chain(first, stream)
        _check_first_batch(loader, first)
    else:
        _check_sampler(loader)
        _check_first_batch(loader, next(iter(loader), None))
        yield from batches


def _check_sampler(loader: Any) -> None:
    sampler = source = loader.sampler if loader.batch_sampler is None else loader.batch_sampler
    while isinstance(source, BatchSampler):
        source = source.sampler
    if isinstance(source, (Sequence, np.ndarray, torch.Tensor)):  # The user wrote the order out.
        return
    size = len(loader.dataset)
    for _ in range(2 + 64 // max(size, 1)):  # A few stimuli can fall in order by chance.
        order = [index for draw in islice(sampler, size + 1) for index in np.ravel(draw).tolist()]
        if order != list(range(min(len(order), size))):
            raise ExportError(
                "The DataLoader shuffles, skips or repeats stimuli. Make it with shuffle=False and "
                "no sampler; torch.utils.data.Subset picks stimuli in a fixed order."
            )


def _check_first_batch(loader: Iterable[Any], first: Any) -> None:
    for old, new in zip(_tensors(first), _tensors(next(iter(loader), None)), strict=False):
        if old.shape != new.shape or not torch.allclose(old, new, equal_nan=True):
            raise ExportError(
                "The DataLoader gives other inputs each time it is read. Turn off its shuffling "
                "and its random transforms."
            )


# Batches ------------------------------------------------------------------------------------------

POSITIONAL = ""  # The key of an input that the model takes without a name.


class _Batch(NamedTuple):
    inputs: dict[str, Any]
    targets: dict[str, Any]  # The inputs of a decoder, whose tokens the masks do not describe.
    real: torch.Tensor | None  # Stimuli x tokens, and false for padding.
    special: torch.Tensor | None
    token_names: Sequence[Sequence[str]] | None

    @property
    def first(self) -> torch.Tensor:
        return _first_tensor([self.inputs, self.targets], "A batch")

    def rows(self, rows: list[int]) -> _Batch:
        size = len(self.first)
        return _Batch(*_map_tensors(lambda x: x[rows] if x.shape[:1] == (size,) else x, [*self]))

    def without_padding(self, real: torch.Tensor) -> Iterator[tuple[list[int], _Batch]]:
        """Yield the rows whose tokens fill the same span, and a batch of just that span."""
        spans = defaultdict(list)
        for row, text in enumerate(real):
            spans[int(text.nonzero()[0]), int(text.nonzero()[-1]) + 1].append(row)
        for span, rows in spans.items():
            part = self.rows(rows)
            cropped = _Batch(*_map_tensors(partial(_crop, real.shape[1], *span), [*part]))
            yield rows, cropped._replace(targets=part.targets)


def _crop(length: int, start: int, stop: int, values: torch.Tensor) -> torch.Tensor:
    """Tokens lie along the second axis, or in a spectrogram along the third."""
    axes = [axis for axis in range(1, values.ndim) if values.shape[axis] == length]
    return values.narrow(axes[0], start, stop - start) if axes and values.ndim <= 3 else values


def _read_batch(given: Any, model: nn.Module, has_decoder: bool, options: _Options) -> _Batch:
    inputs = _named_inputs(given, model)
    token_names, special = inputs.pop("token_names", None), inputs.pop("special_tokens_mask", None)
    if "special" in options.skip and special is None:
        raise ExportError(
            'To skip special tokens, give the batches a "special_tokens_mask": use text_batches(), '
            "or call the tokeniser with return_special_tokens_mask=True."
        )
    prefixes = ("decoder_", "tgt", "labels") if has_decoder else ("decoder_", "tgt")
    targets = {key: inputs.pop(key) for key in list(inputs) if key.startswith(prefixes)}
    batch = _Batch(inputs, targets, _real_tokens(inputs), special, token_names)
    if batch.real is not None and not batch.real.any(dim=1).all():
        raise ExportError("A text has no tokens but padding.")
    sign = options.check and batch.real is None and next(_padding_signs(batch, model, options), "")
    if sign:
        raise ExportError(
            f"To judge by {sign}, the inputs are padded. Give dictionaries with a stimuli x tokens "
            '"attention_mask" that is 0 for padding, even if the model takes none; or check=False.'
        )
    if "attention_mask" in inputs and not _takes(model, "attention_mask"):
        del inputs["attention_mask"]
    return batch


def _named_inputs(given: Any, model: nn.Module) -> dict[str, Any]:
    """Drop a tuple's labels, but nothing that could be an input."""
    first, *others = given if isinstance(given, (tuple, list)) else [given]
    if isinstance(first, Mapping):
        return dict(first)
    inputs = {POSITIONAL: first}
    if others and _looks_like_mask(others[0], first) and _takes(model, "attention_mask"):
        # Token types and inverted masks start with zeros too, but not over one repeated token.
        mask = others[0].bool()
        if mask[:, 0].any() or len(first[~mask].unique()) == 1:
            inputs["attention_mask"] = others.pop(0)
    if any(_looks_like_mask(other, first) for other in others) or (
        any(x.ndim > 1 for x in _tensors(others[:-1])) and len(_parameters(model)) > 1
    ):
        raise ExportError(
            "A batch holds more than an input and its label. Give the inputs alone, or a "
            'dictionary of the model\'s arguments with any padding marked by "attention_mask".'
        )
    return inputs


def _looks_like_mask(value: Any, tokens: Any) -> bool:
    """Whether `value` marks one unbroken run among each stimulus's token ids or vectors."""
    if not (isinstance(value, torch.Tensor) and isinstance(tokens, torch.Tensor)):
        return False
    if not (tokens.ndim == 3 or _are_ids(tokens)) or value.shape != tokens.shape[:2]:
        return False
    return bool(((value == 0) | (value == 1)).all() and value.bool().diff().sum(dim=1).max() <= 1)


def _are_ids(values: torch.Tensor) -> bool:
    return values.ndim == 2 and not values.is_floating_point()


def _real_tokens(inputs: Mapping[str, Any]) -> torch.Tensor | None:
    """Hugging Face's masks mark the tokens, and PyTorch's mark the padding."""
    for key in ("attention_mask", "src_key_padding_mask", "key_padding_mask"):
        mask = inputs.get(key)
        if isinstance(mask, torch.Tensor) and mask.ndim == 2:
            return mask.cpu() != 0 if key == "attention_mask" else mask.cpu() == 0
    return None


def _padding_signs(batch: _Batch, model: nn.Module, options: _Options) -> Iterator[str]:
    """Without pooling, padding is left to the model, unless that expects a mask."""
    first = batch.first
    if _are_ids(first) and (options.picks_tokens or "attention_mask" in _parameters(model)):
        yield from (f"the token {token}" for token in _filling_tokens(first, model))
    if not options.picks_tokens:
        return
    for key, value in batch.inputs.items():
        if ("mask" in key or "length" in key) and _varies(value, len(first)):
            yield f"the input {key!r}"
    if first.is_floating_point() and first.ndim in (2, 3) and first.shape[1] > 2:
        if _varies((first[:, -2:] == 0).flatten(1).all(dim=1), len(first)):
            yield "their final zeros"
        if (
            "input_features" in batch.inputs
            and (first[..., -2:].flatten(1).diff() == 0).all(1).any()
        ):
            yield "their final silence"


def _filling_tokens(ids: torch.Tensor, model: nn.Module) -> Iterator[int]:
    """Yield the model's pad or end tokens if they fill out the texts."""
    config = getattr(model, "config", None)
    embedding = next((part for part in model.modules() if isinstance(part, nn.Embedding)), None)
    tokens = [getattr(config, name, None) for name in ("pad_token_id", "eos_token_id")]
    for token in [*tokens, getattr(embedding, "padding_idx", None)]:
        if isinstance(token, int):
            marked = ids == token
            uneven = _varies(marked.sum(dim=1), len(ids)) and marked[:, [0, -1]].any()
            if uneven or (ids.shape[1] > 1 and marked[:, -2:].all()):
                yield token


def _pads_targets(key: str, value: Any, model: nn.Module) -> bool:
    if key == "decoder_input_ids":
        return bool(list(_filling_tokens(value, model)))
    if key == "decoder_attention_mask":
        return not value.all()
    return bool((value < 0).any() if key == "labels" else "padding" in key and value.any())


def _varies(value: Any, size: int) -> bool:
    """Whether `value` has an entry for each of `size` stimuli, and not the same for all."""
    values = torch.as_tensor(value if isinstance(value, (torch.Tensor, list)) else 0)
    return values.shape[:1] == (size,) and bool((values != values[0]).any())


def _tensors(value: Any) -> Iterator[torch.Tensor]:
    if isinstance(value, torch.Tensor):
        yield value
    elif isinstance(value, (tuple, list, Mapping)):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _tensors(item)


def _first_tensor(value: Any, description: str) -> torch.Tensor:
    for tensor in _tensors(value):
        return tensor
    raise ExportError(f"{description} holds no PyTorch tensor.")


def _map_tensors(function: Callable[[torch.Tensor], torch.Tensor], value: Any) -> Any:
    if type(value) is dict:
        return {key: _map_tensors(function, item) for key, item in value.items()}
    if type(value) in (tuple, list):
        return type(value)(_map_tensors(function, item) for item in value)
    return function(value) if isinstance(value, torch.Tensor) else value


# Tokens -------------------------------------------------------------------------------------------


class _Pattern(NamedTuple):
    """What one input leaves in a layer: one row, or one for each of the tokens at `positions`."""

    rows: np.ndarray
    positions: tuple[int, ...] = ()


_Key = tuple[str, int]  # A layer, and which of its calls within a pass.
_Patterns = dict[_Key, _Pattern]  # One input's.


class _Channels:
    """Tells an output's channels from its positions, by the last layer that made channels."""

    BEFORE = (nn.modules.conv._ConvNd, nn.modules.batchnorm._NormBase, nn.GroupNorm)
    MAKERS = (*BEFORE, nn.Linear, nn.LayerNorm, nn.Embedding, nn.RNNBase, nn.MultiheadAttention)

    def __init__(self) -> None:
        self.made: torch.Tensor | None = None
        self.are_before = self.were_before = False

    def hook(self, module: nn.Module, _inputs: Any, output: Any) -> None:
        made = next(_tensors(output), None)
        normalized = getattr(module, "normalized_shape", None)
        if made is not None and made.ndim > 2 and len(normalized or ()) < 2:
            # ConvNeXt's kind of LayerNorm moves the channels back to the front.
            moved = normalized and (made.shape[-1], made.stride(-1)) != (normalized[0], 1)
            self.made, self.are_before = made, isinstance(module, self.BEFORE) or bool(moved)
            self.were_before |= self.are_before

    def possible_axes(self, values: torch.Tensor) -> list[int]:
        made = self.made
        if values.ndim == 3 and not self.were_before:
            return [-1]
        if made is None:
            return [1] if values.ndim == 4 and values.shape[2] == values.shape[3] else []
        fitting = [
            a for a in (1, -1) if values.shape[a] == made.shape[1 if self.are_before else -1]
        ]
        if self.are_before:
            unmoved = values.shape[2:] == made.shape[2:] and values.stride(-1) == made.stride(-1)
            return [1] if unmoved else fitting
        unmoved = values is made or (values.shape[:-1] == made.shape[:-1] and not fitting)
        return [-1] if unmoved else fitting


def _kept_tokens(batch: _Batch, count: int, skip: Collection[str], name: str) -> torch.Tensor:
    """Mark the layer's `count` tokens that are neither padding nor to be skipped."""

    def fitted(mask: torch.Tensor) -> torch.Tensor:
        if mask.shape[1] != count:
            raise ExportError(f"Layer {name!r} has {count} tokens, the mask {mask.shape[1]}.")
        return mask

    kept = torch.ones(len(batch.first), count, dtype=torch.bool)
    if batch.real is not None and not batch.real.all():
        stride, rest = divmod(batch.real.shape[1], count)  # Several frames of sound make a token.
        kept &= fitted(batch.real[:, :: 1 if rest or _are_ids(batch.first) else stride])
    if "first" in skip:
        kept &= kept.cumsum(dim=1) > 1
    if "special" in skip and batch.special is not None:
        kept &= fitted(batch.special.cpu() == 0)
    if not kept.any(dim=1).all():
        raise ExportError("A text has no tokens but those that are skipped.")
    return kept


def _pool(text: torch.Tensor, kept: torch.Tensor, tokens: str, name: str) -> _Pattern:
    """Reduce one input's tokens x channels matrix."""
    text = text[kept]
    if tokens == "each":
        return _Pattern(_as_array(text, name), tuple(kept.nonzero()[:, 0].tolist()))
    if tokens == "mean":
        text = text.double().mean(dim=0)
    elif tokens != "all":
        text = text[0 if tokens == "first" else -1]
    return _Pattern(_as_array(text[None], name))


def _whole_patterns(values: torch.Tensor, name: str) -> list[_Pattern]:
    return [_Pattern(row[None]) for row in _as_array(values, name)]


def _as_array(values: torch.Tensor, name: str) -> np.ndarray:
    """Copy the values, before an in-place operation can change them."""
    fits_single = values.is_floating_point() and values.element_size() <= 4
    values = values.cpu().to(torch.float32 if fits_single else torch.float64, copy=True)
    if not values.isfinite().all():
        raise ExportError(f"Layer {name!r} gives NaN or infinite values.")
    return np.asarray(values)


# Models -------------------------------------------------------------------------------------------


def _find_layers(
    modules: Mapping[str, nn.Module], layers: Sequence[str] | Mapping[str, str]
) -> dict[str, str]:
    """Return the name of each kernel's module."""
    if not isinstance(layers, Mapping):
        patterns = [layers] if isinstance(layers, str) else layers
        layers = {name: name for pattern in patterns for name in _expand(pattern, modules)}
    if not layers:
        raise ExportError("Name at least one layer.")
    for name in layers.values():
        if _uncompiled(name) not in modules:
            nearest = get_close_matches(str(name), modules, cutoff=0)
            raise ExportError(f"The model has no layer {name!r}. The nearest are {nearest}.")
    return {label or "output": _uncompiled(name) for label, name in layers.items()}


def _expand(pattern: str, names: Iterable[str]) -> list[str]:
    """Return the names that match, or else the pattern, for the error message."""
    plain = _uncompiled(pattern)
    peers = (name for name in names if name and name.count(".") == plain.count("."))
    return [name for name in peers if fnmatchcase(name, plain)] or [pattern]


def _uncompiled(name: str) -> str:
    return ".".join(part for part in str(name).split(".") if part != "_orig_mod")


def _has_decoder(model: nn.Module) -> bool:
    return bool(getattr(getattr(model, "config", None), "is_encoder_decoder", False))


def _parameters(model: nn.Module) -> Mapping[str, inspect.Parameter]:
    return inspect.signature(model.forward).parameters


def _takes(model: nn.Module, argument: str) -> bool:
    return any(p.name == argument or p.kind is p.VAR_KEYWORD for p in _parameters(model).values())


class _Runner:
    """Turns batches into patterns."""

    def __init__(
        self, model: nn.Module, layers: Sequence[str] | Mapping[str, str], options: _Options
    ) -> None:
        named = model.named_modules(remove_duplicate=False)
        self.modules = {_uncompiled(name): module for name, module in named}
        self.layers = _find_layers(self.modules, layers)
        self.options = options
        self.model = self.whole_model = model
        if _has_decoder(model) and hasattr(model, "get_encoder"):  # Like Whisper and T5.
            inside = set(model.get_encoder().modules())
            if all(self.modules[name] in inside for name in self.layers.values()):
                self.model = model.get_encoder()
        self.weights = next((p for p in model.parameters() if p.is_floating_point()), None)
        self.rounding = torch.finfo(torch.float32).eps
        if self.weights is not None:
            gpu = 1e-3 if self.weights.is_cuda else 0  # Convolutions there keep three digits.
            self.rounding = max(torch.finfo(self.weights.dtype).eps, gpu)
        self.axes: dict[_Key, int] = {}
        self.checked_size = 0
        self.padded_lengths: set[int | None] = set()  # None where the padding was cut off.

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Put the model in evaluation mode, and afterwards leave it as it was."""
        with torch.no_grad(), ExitStack() as undo:
            # Compiled code and the fused path of nn.TransformerEncoder hide layers from hooks.
            if "torch._dynamo" in sys.modules and hasattr(torch.compiler, "set_stance"):
                undo.enter_context(torch.compiler.set_stance("force_eager"))
            if attention := getattr(torch.backends, "mha", None):
                undo.callback(attention.set_fastpath_enabled, attention.get_fastpath_enabled())
                attention.set_fastpath_enabled(False)
            for module in self.whole_model.modules():
                undo.callback(setattr, module, "training", module.training)
            self.whole_model.eval()
            yield

    def patterns(self, batch: _Batch) -> list[_Patterns]:
        if self.model is not self.whole_model:
            batch = batch._replace(targets={})
        if any(_pads_targets(*item, self.model) for item in batch.targets.items()):
            raise ExportError("The decoder's inputs are padded. Give one stimulus at a time.")
        if batch.real is None or batch.real.all():
            results = self._run_and_check(batch)
        else:
            results = self._run_padded(batch, batch.real)
        if self.options.pixels:
            for patterns, row in zip(results, _whole_patterns(batch.first, "pixels"), strict=True):
                patterns["pixels", 0] = row
        return results

    def _run_padded(self, batch: _Batch, real: torch.Tensor) -> list[_Patterns]:
        """Padding shifts positions and leaks through convolutions, so it is cut off if possible."""
        by_row: dict[int, _Patterns] = {}
        try:
            for rows, part in batch.without_padding(real):
                by_row.update(zip(rows, self._run_and_check(part), strict=True))
            self.padded_lengths.add(None)
        except ExportError:
            raise
        except Exception:  # Some models, such as Whisper, take only inputs of one length.
            by_row = dict(enumerate(self._run_and_check(batch)))
            self.padded_lengths.add(real.shape[1])
        shifted = None not in self.padded_lengths and not real[:, 0].all()
        if self.options.check and (shifted or len(self.padded_lengths) > 1):
            raise ExportError(
                "The model fails on texts without their padding, which may then change their "
                "patterns. Pad all to one length, on the right, or set check=False."
            )
        return [by_row[row] for row in sorted(by_row)]

    def _run_and_check(self, batch: _Batch) -> list[_Patterns]:
        """Once, run the last stimulus twice more: in another place, company and size of batch."""
        results = self._run(batch)
        size = len(results)
        if not self.options.check or self.checked_size >= min(size, 2):
            return results
        self.checked_size = size
        copies = batch.rows([size - 1] * {1: 1, 2: 3}.get(size, 2))  # Some models need two.
        try:
            second, third = self._run(copies)[0], self._run(copies)[0]
        except ExportError:
            raise
        except Exception as error:
            raise ExportError(
                f"The model fails on part of a batch ({error}), so it cannot be checked. If its "
                "inputs have no stimuli along their first axis, set check=False."
            ) from error
        if name := _changed(second, third, min(self.rounding**0.5, 1e-3)):
            raise ExportError(
                f"Layer {name!r} changes from one run to the next. Turn off what is random in the "
                "model, or fix it (for ViT-MAE, by passing `noise`), or set check=False."
            )
        if name := _changed(results[-1], second, self.rounding**0.5):
            raise ExportError(
                f"A stimulus's pattern in layer {name!r} changes with the rest of its batch. See "
                "that the model takes stimuli along the first axis, or give it one at a time."
            )
        return results

    def _run(self, batch: _Batch) -> list[_Patterns]:
        results: list[_Patterns] = [{} for _ in range(len(batch.first))]
        inputs = _map_tensors(self._copy_input, batch.inputs | batch.targets)
        positional = [inputs.pop(POSITIONAL)] if POSITIONAL in inputs else []
        channels = _Channels()

        def keep(name: str, _module: nn.Module, _inputs: Any, output: Any) -> None:
            key = (name, sum(layer == name for layer, _ in results[0]))
            values = _stimuli_first(output, len(results), name)
            if values.is_floating_point():
                self.rounding = max(self.rounding, torch.finfo(values.dtype).eps)
            for row, pattern in enumerate(self._reduce(key, values, batch, channels)):
                results[row][key] = pattern

        with ExitStack() as hooks:
            for module in self.model.modules():
                if self.options.picks_tokens and isinstance(module, channels.MAKERS):
                    hooks.enter_context(module.register_forward_hook(channels.hook))
                if self.options.check and getattr(module, "batch_first", True) is False:
                    hook = partial(_check_sequence_axis, len(results))
                    hooks.enter_context(module.register_forward_pre_hook(hook))
            for name, path in self.layers.items():
                hooks.enter_context(self.modules[path].register_forward_hook(partial(keep, name)))
            self.model(*positional, **inputs)
        return results

    def _copy_input(self, values: torch.Tensor) -> torch.Tensor:
        """Give it the weights' device and precision, and keep it safe from in-place layers."""
        if self.weights is None:
            return values.clone()
        dtype = self.weights.dtype if values.is_floating_point() and values.ndim > 1 else None
        return values.to(self.weights.device, dtype, copy=True)

    def _reduce(
        self, key: _Key, values: torch.Tensor, batch: _Batch, channels: _Channels
    ) -> list[_Pattern]:
        name, options = key[0], self.options
        if batch.targets and "decoder" in self.layers[name].split("."):
            batch = batch._replace(real=None, special=None)
        if not options.picks_tokens or values.ndim == 2 or values.shape[2:] == (1, 1):
            if options.tokens == "each":
                raise ExportError(f"Layer {name!r} has no tokens to make stimuli of.")
            real = batch.real if values.ndim > 2 else None
            if real is not None and real.shape == values.shape[:2] and not real.all():
                raise ExportError(f"Padding would enter the kernel of {name!r}. {POOLING_ADVICE}")
            return _whole_patterns(values, name)
        if values.ndim > 3 and (options.skip or options.tokens in ("first", "last")):
            raise ExportError(f"Layer {name!r} is a feature map, with no first or last token.")
        if key not in self.axes:  # Settled once, since a later text may be as long as it is wide.
            axes = (
                [options.channel_axis] if options.channel_axis else channels.possible_axes(values)
            )
            if len(axes) != 1:
                raise ExportError(
                    f"Cannot tell which axis of layer {name!r}, {tuple(values.shape)}, holds its "
                    "channels. Set channel_axis to 1 (before the positions) or -1 (after them)."
                )
            self.axes[key] = axes[0]
        texts = values.cpu().movedim(self.axes[key], -1).flatten(1, -2)
        kept = _kept_tokens(batch, texts.shape[1], options.skip, name)
        return [_pool(*text, options.tokens, name) for text in zip(texts, kept, strict=True)]


def _stimuli_first(output: Any, size: int, name: str) -> torch.Tensor:
    values = _first_tensor(output, f"The output of layer {name!r}")
    if values.ndim < 2 and size in (1, values.numel()):  # Squeezed, or one feature.
        values = values.reshape(size, -1)
    elif values.ndim == 3 and size == values.shape[1] == 1 < len(values):  # Sequence first.
        values = values.transpose(0, 1)
    if values.shape[:1] != (size,):
        raise ExportError(
            f"Layer {name!r} gives shape {tuple(values.shape)} for {size} stimuli, but stimuli "
            "must lie along the first axis. If its sequence comes first, give one at a time."
        )
    if values.is_complex():
        raise ExportError(f"Layer {name!r} gives complex numbers.")
    return values


def _check_sequence_axis(size: int, module: nn.Module, inputs: Any) -> None:
    """A second run cannot show that a lone text's tokens are taken for a batch."""
    shape = next(_tensors(inputs), torch.empty(0)).shape
    if len(shape) == 3 and size == shape[0] == 1 < shape[1]:
        raise ExportError(
            f"A {type(module).__name__} takes the first axis for the sequence, but that holds the "
            "stimuli. Use batch_first=True, or wrap the model to transpose its input."
        )


def _changed(old: _Patterns, new: _Patterns, tolerance: float) -> str | None:
    """Return the first layer whose relative change is above the tolerance."""
    for key, (rows, _) in old.items():
        alike = key in new and new[key].rows.shape == rows.shape
        if not alike or np.linalg.norm(new[key].rows - rows) > tolerance * np.linalg.norm(rows):
            return key[0]
    return None


# Storage ------------------------------------------------------------------------------------------


class _Features:
    """A stimuli x features matrix whose rows lie in a file that it shares with others."""

    def __init__(self, name: str, file: IO[bytes], row: np.ndarray) -> None:
        self.name, self.file = name, file
        self.shape, self.width, self.dtype = row.shape, row.size, row.dtype
        self.offsets: list[int] = []

    def append(self, row: np.ndarray) -> None:
        if row.shape != self.shape:
            raise ExportError(
                f"Layer {self.name!r} gives shape {self.shape} for one stimulus and {row.shape} "
                f"for another. Give images one size. {POOLING_ADVICE}"
            )
        self.offsets.append(self.file.tell())
        self.file.write(row.astype(self.dtype, copy=False).tobytes())

    def matrix(self, options: _Options) -> np.ndarray:
        """Return the kernel, or the features if they are wanted and smaller."""
        blocks = self._normalized(partial(self._blocks, options.standardize), options.normalize)
        if options.features and self.width < len(self.offsets):
            return np.hstack([block.astype(self.dtype) for block in blocks])
        return reduce(iadd, (block @ block.T for block in blocks))

    def _normalized(self, read: Callable[[], Iterator[Any]], how: str) -> Iterator[np.ndarray]:
        if how == "none":
            return read()
        first = means = 0
        if how == "correlation":  # Measured from its first feature, a flat pattern is exactly zero.
            first = next(read())[:, :1]
            means = sum((block - first).sum(axis=1, keepdims=True) / self.width for block in read())
        squares = sum(np.square(block - first - means).sum(axis=1) for block in read())
        if not np.all(squares):
            raise ExportError(
                f"Stimulus {np.argmin(squares) + 1} has a flat pattern in layer {self.name!r}, so "
                f"its {how} with others is undefined."
            )
        return ((block - first - means) / np.sqrt(squares)[:, None] for block in read())

    def _blocks(self, standardize: bool) -> Iterator[np.ndarray]:
        step, size = max(BLOCK_VALUES // len(self.offsets), 1024), self.dtype.itemsize
        for start in range(0, self.width, step):
            block = np.empty((len(self.offsets), min(step, self.width - start)), np.float64)
            for row, offset in zip(block, self.offsets, strict=True):
                self.file.seek(offset + start * size)
                row[:] = np.frombuffer(self.file.read(row.size * size), self.dtype)
            if standardize:  # As R's scale() does, but constant features become zero.
                block -= block[0].copy()
                block -= block.mean(axis=0)
                spread = np.sqrt(np.square(block).sum(axis=0) / max(len(block) - 1, 1))
                block /= np.where(spread > 0, spread, 1)
            yield block


class _Store:
    """The patterns of all stimuli in all layers."""

    def __init__(self, names: Sequence[str], file: IO[bytes]) -> None:
        self.names, self.file = names, file
        self.features: dict[_Key, _Features] = {}
        self.tokens: list[list[str]] = []  # For each input, the labels of those that are stimuli.

    def add(self, patterns: _Patterns, words: Sequence[str] | None) -> None:
        for name in () if self.features else self.names:
            if (name, 0) not in patterns:
                raise ExportError(f"Layer {name!r} never runs. Name its parent or its children.")
            for key in (key for key in patterns if key[0] == name):
                self.features[key] = _Features(name, self.file, patterns[key].rows[0])
        for name, _ in patterns.keys() ^ self.features.keys():
            raise ExportError(f"Layer {name!r} runs more often for some batches than others.")
        for key, pattern in patterns.items():
            for row in pattern.rows:
                self.features[key].append(row)
        positions, *others = {pattern.positions for pattern in patterns.values()}
        if others:
            raise ExportError("The layers differ in their tokens. Export them one by one.")
        self.tokens.append([f"{i + 1} {words[i]}" if words else f"{i + 1}" for i in positions])

    def row_names(self, given: Sequence[object] | None) -> Sequence[object] | None:
        count = len(self.tokens)
        if count == 0:
            raise ExportError("There are no stimuli: the batches are empty or used up.")
        if given is not None and len(given) != count:
            raise ExportError(f"There are {len(given)} stimulus names for {count} inputs.")
        texts = zip(range(1, count + 1) if given is None else given, self.tokens, strict=True)
        return [f"{text}:{token}" for text, tokens in texts for token in tokens] or given

    def matrices(self, options: _Options) -> dict[str, np.ndarray]:
        return {
            f"{name}#{call + 1}" if (name, 1) in self.features else name: features.matrix(options)
            for (name, call), features in self.features.items()
        }


# Pretrained models --------------------------------------------------------------------------------
# Each library is imported where it is used, so that only the one in use has to be installed.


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
    if _main_input(model) == "input_ids":
        return Pretrained(model, transformers.AutoTokenizer.from_pretrained(name))
    if _main_input(model) != "pixel_values":
        return Pretrained(model, transformers.AutoProcessor.from_pretrained(name))
    processor = transformers.AutoImageProcessor.from_pretrained(name)
    return Pretrained(model, lambda image: processor(image, return_tensors="pt")["pixel_values"][0])


def _main_input(model: nn.Module) -> str:
    if "pixel_values" in _parameters(model):
        return "pixel_values"
    return str(getattr(model, "main_input_name", "pixel_values"))


def text_batches(
    texts: Sequence[str], tokenizer: Any, batch_size: int = 16
) -> Iterator[dict[str, Any]]:
    """Yield `texts` as batches for a Hugging Face model. The tokeniser needs no pad token."""
    encoded = [
        tokenizer(text, return_attention_mask=True, return_special_tokens_mask=True)
        for text in texts
    ]
    for number, text in enumerate(encoded, start=1):
        if len(text["input_ids"]) > tokenizer.model_max_length:
            raise ExportError(
                f"Text {number} has {len(text['input_ids'])} tokens, but the model takes at most "
                f"{tokenizer.model_max_length}."
            )
    pad = partial(nn.utils.rnn.pad_sequence, batch_first=True)
    for start in range(0, len(encoded), batch_size):
        part = encoded[start : start + batch_size]
        batch = {key: pad([torch.tensor(text[key]).long() for text in part]) for key in part[0]}
        words = [[tokenizer.decode([token]).strip() for token in x["input_ids"]] for x in part]
        yield {**batch, "token_names": words}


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
    flag = partial(add, action="store_true")
    add("model", help="timm/NAME, torchvision/NAME, or a Hugging Face OWNER/NAME or model folder")
    add("stimuli", nargs="?", type=Path, help="a folder of images, or a file with a text a line")
    add("--layers", nargs="+", help="layer names; * and ? match within one dotted part")
    flag("--list-layers", help="print the model's layer names and stop")
    flag("--pixels", help="add the kernel of the preprocessed images")
    add("--tokens", choices=TOKEN_CHOICES, help="to keep; default: all for images, mean for texts")
    add("--skip", nargs="+", choices=CHOICES["skip"], default=(), help="tokens to leave out")
    flag("--standardize", help="give each feature mean 0 and variance 1")
    add("--normalize", choices=CHOICES["normalize"], default="none", help="each pattern")
    flag("--features", default=None, help="save features where stimuli outnumber them")
    add("--channel-axis", type=int, choices=(1, -1), help="where it cannot be told, for pooling")
    add("--no-check", dest="check", action="store_false", help="do not run any stimulus again")
    add("-o", "--output", type=Path, default="kernels.npz", help="default: %(default)s")
    add("--batch-size", type=int, default=16, help="default: %(default)s")
    add("--device", default="cpu", help="such as cuda or mps; default: %(default)s")
    add("--scratch", type=Path, help="folder for the temporary file; default: the output's")
    arguments = parser.parse_args(argv)
    if not arguments.list_layers and not (arguments.stimuli and arguments.layers):
        parser.error("give a folder of images or a file of texts and --layers, or --list-layers")
    if arguments.batch_size < 1:
        parser.error("--batch-size must be at least 1")
    return arguments


def _list_images(folder: Path) -> list[Path]:
    visible = (file for file in folder.iterdir() if not file.name.startswith("."))
    files = sorted(file for file in visible if file.suffix.lower() in IMAGE_SUFFIXES)
    if not files:
        raise ExportError(f"The folder {folder} holds no images.")
    return files


def _read_texts(file: Path) -> list[str]:
    try:
        lines = file.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        raise ExportError(f"The file {file} is not text in UTF-8.") from error
    return [line.strip() for line in lines if line.strip()]


def _with_progress(batches: Iterable[Any], total: int, kind: str) -> Iterator[Any]:
    done = 0
    for batch in batches:
        yield batch
        done += len(_first_tensor(batch, "A batch"))
        if sys.stderr.isatty():
            print(f"{done} of {total} {kind}", end="\r", file=sys.stderr)
    print(f"Ran {total} {kind}; computing the kernels.", file=sys.stderr)


def _export_stimuli(arguments: argparse.Namespace) -> None:
    texts = arguments.stimuli.is_file()
    kind, needed = ("texts", "input_ids") if texts else ("images", "pixel_values")
    items: list[Any] = (_read_texts if texts else _list_images)(arguments.stimuli)
    model, preprocess = load_pretrained(arguments.model)
    if _main_input(model) != needed:
        raise ExportError(f"The model {arguments.model} takes {_main_input(model)}, not {kind}.")
    batches = (text_batches if texts else image_batches)(items, preprocess, arguments.batch_size)
    options = {field.name: getattr(arguments, field.name) for field in fields(_Options)}
    options["tokens"] = arguments.tokens or ("mean" if texts else "all")
    if not (texts and arguments.tokens == "each"):  # A text is too long a name for its tokens.
        options["stimuli"] = items if texts else [file.stem for file in items]
    kernels = export_kernels(
        model.to(arguments.device),
        arguments.layers,
        _with_progress(batches, len(items), kind),
        arguments.output,
        scratch=arguments.scratch,
        **options,
    )
    print(f"Wrote {arguments.output}: {', '.join(kernels)}", file=sys.stderr)


def main(argv: Sequence[str] | None = None) -> None:
    """Run the command line."""
    arguments = _parse_arguments(argv)
    try:
        if arguments.list_layers:
            for name, module in islice(
                load_pretrained(arguments.model).model.named_modules(), 1, None
            ):
                print(f"{name:<50} {type(module).__name__}")
        else:
            _export_stimuli(arguments)
    except (ValueError, ImportError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
