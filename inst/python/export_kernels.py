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

# This is one file so that it can be copied. Its sections are: the interface, layers, loaders,
# batches, tokens, running the model, storage, pretrained models and the command line.

from __future__ import annotations

import argparse
import inspect
import sys
import tempfile
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from difflib import get_close_matches
from fnmatch import fnmatchcase
from functools import partial
from itertools import islice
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
SKIP_CHOICES = ("first", "special")
NORMALIZE_CHOICES = ("none", "cosine", "correlation")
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
            "src_key_padding_mask".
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
        check: Whether to run some stimuli again, to see that their patterns stay the same.
    """
    path = Path(path)
    if path.is_dir() or not path.parent.is_dir():
        raise ExportError(f"Cannot write {path}: it must be a file in a folder that exists.")
    if stimuli is not None:
        _check_distinct(map(str, stimuli), "stimulus")
    options = _Options(tokens, pixels, skip, standardize, normalize, features, channel_axis, check)
    with _record(model, layers, batches, options, scratch or path.parent) as store:
        names, kernels = store.stimulus_names(stimuli), store.matrices()
    narrow = [name for name, matrix in kernels.items() if matrix.shape[1] < len(matrix)]
    save_kernels(kernels, path, stimuli=names, features=narrow)
    return kernels


def compute_kernels(
    model: nn.Module,
    layers: Sequence[str] | Mapping[str, str],
    batches: Iterable[Any],
    *,
    tokens: str = "all",
    pixels: bool = False,
    scratch: str | Path = ".",
    **options: Any,
) -> dict[str, np.ndarray]:
    """Return the kernels that `export_kernels` would write; see there for the other options."""
    with _record(model, layers, batches, _Options(tokens, pixels, **options), scratch) as store:
        return store.matrices()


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
    tokens: str
    pixels: bool
    skip: str | Collection[str] = ()
    standardize: bool = False
    normalize: str = "none"
    features: bool | None = None
    channel_axis: int | None = None
    check: bool = True

    def __post_init__(self) -> None:
        self.skip = [self.skip] if isinstance(self.skip, str) else self.skip
        self.features = self.tokens == "each" if self.features is None else self.features
        _check_choice("tokens", self.tokens, TOKEN_CHOICES)
        _check_choice("normalize", self.normalize, NORMALIZE_CHOICES)
        _check_choice("channel_axis", self.channel_axis, (None, 1, -1))
        for kind in self.skip:
            _check_choice("skip", kind, SKIP_CHOICES)
        if self.pixels and self.tokens == "each":
            raise ExportError('With tokens="each" there is no kernel of the pixels.')

    @property
    def picks_tokens(self) -> bool:
        return self.tokens != "all" or bool(self.skip)


@contextmanager
def _record(
    model: nn.Module,
    layers: Sequence[str] | Mapping[str, str],
    batches: Iterable[Any],
    options: _Options,
    scratch: str | Path,
) -> Iterator[_Store]:
    model = getattr(model, "_orig_mod", model)  # What torch.compile() wrapped.
    found = _find_layers(model, layers)
    names = ["pixels", *found] if options.pixels else list(found)
    _check_distinct(names, "layer")
    if isinstance(batches, (torch.Tensor, Mapping)):
        batches = [batches]
    with tempfile.TemporaryFile(dir=scratch) as file:
        store = _Store(names, options, file)
        with _Runner(model, found, options) as runner:
            for given in _in_fixed_order(batches) if options.check else batches:
                batch = _read_batch(given, runner.model, options)
                store.add(runner.patterns(batch), batch.token_names)
        if store.count == 0:
            raise ExportError("There are no stimuli: the batches are empty or used up.")
        yield store


def _check_choice(argument: str, value: object, choices: Sequence[object]) -> None:
    if value not in choices:
        raise ExportError(f"{argument} must be one of {choices}, not {value!r}.")


def _check_distinct(names: Iterable[str], kind: str) -> None:
    repeated = [name for name, count in Counter(names).items() if count > 1]
    if repeated:
        raise ExportError(f"The {kind} name {repeated[0]!r} occurs more than once.")


# Layers -------------------------------------------------------------------------------------------


class _Layer(NamedTuple):
    module: nn.Module
    in_decoder: bool


def _find_layers(model: nn.Module, layers: Sequence[str] | Mapping[str, str]) -> dict[str, _Layer]:
    named = model.named_modules(remove_duplicate=False)
    modules = {_uncompiled(name): module for name, module in named}
    if not isinstance(layers, Mapping):
        patterns = [layers] if isinstance(layers, str) else layers
        layers = {name: name for pattern in patterns for name in _expand(pattern, modules)}
    if not layers:
        raise ExportError("Name at least one layer.")
    found = {}
    for label, name in layers.items():
        if _uncompiled(name) not in modules:
            nearest = get_close_matches(str(name), modules, cutoff=0)
            raise ExportError(f"The model has no layer {name!r}. The nearest are {nearest}.")
        found[label or "output"] = _Layer(modules[_uncompiled(name)], "decoder" in name.split("."))
    return found


def _uncompiled(name: str) -> str:
    return ".".join(part for part in str(name).split(".") if part != "_orig_mod")


def _expand(pattern: str, names: Iterable[str]) -> list[str]:
    """Return the names that match, or else the pattern, for the error message."""
    plain = _uncompiled(pattern)
    peers = (name for name in names if name and name.count(".") == plain.count("."))
    return [name for name in peers if fnmatchcase(name, plain)] or [pattern]


def _encoder_for(model: nn.Module, layers: Iterable[_Layer]) -> Any:
    """Return the encoder of a model like Whisper or T5 if it has all the layers, or else None."""
    if not (_has_decoder(model) and hasattr(model, "get_encoder")):
        return None
    encoder = model.get_encoder()
    inside = set(encoder.modules())
    return encoder if all(layer.module in inside for layer in layers) else None


def _has_decoder(model: nn.Module) -> bool:
    return bool(getattr(getattr(model, "config", None), "is_encoder_decoder", False))


# Loaders ------------------------------------------------------------------------------------------


def _in_fixed_order(batches: Iterable[Any]) -> Iterator[Any]:
    """Yield the batches, unless a DataLoader would give other stimuli another time."""
    loader = getattr(batches, "iterable", batches)  # What a progress bar wraps.
    if not isinstance(loader, DataLoader):
        yield from batches
    elif isinstance(loader.dataset, IterableDataset):
        first = None
        for batch in batches:
            first = batch if first is None else first
            yield batch
        _check_first_batch(loader, first)  # Only now, since a stream may be good for one reading.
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
    again = next(iter(loader), None)
    for old, new in zip(_tensors(first), _tensors(again), strict=False):
        if old.shape != new.shape or not torch.allclose(old, new, equal_nan=True):
            raise ExportError(
                "The DataLoader gives other inputs each time it is read. Turn off its shuffling "
                "and its random transforms."
            )


# Batches ------------------------------------------------------------------------------------------

POSITIONAL = ""  # The key of an input that the model takes without a name.


@dataclass(frozen=True)
class _Batch:
    inputs: dict[str, Any]
    real: torch.Tensor | None = None  # Stimuli x tokens, and false for padding.
    special: torch.Tensor | None = None
    token_names: Sequence[Sequence[str]] | None = None

    @property
    def first(self) -> torch.Tensor:
        return _first_tensor(self.inputs, "A batch")

    def rows(self, rows: list[int]) -> _Batch:
        size = len(self.first)
        return self._map(lambda x: x[rows] if x.shape[:1] == (size,) else x)

    def without_padding(self) -> Iterator[tuple[list[int], _Batch]]:
        """Yield the rows whose tokens fill the same span, and a batch of just that span."""
        assert self.real is not None
        spans = defaultdict(list)
        for row, real in enumerate(self.real):
            positions = real.nonzero()
            spans[int(positions[0]), int(positions[-1]) + 1].append(row)
        for (start, stop), rows in spans.items():
            yield rows, self.rows(rows)._map(partial(_crop, self.real.shape[1], start, stop))

    def _map(self, function: Callable[[torch.Tensor], torch.Tensor]) -> _Batch:
        inputs, real, special = _map_tensors(function, (self.inputs, self.real, self.special))
        return replace(self, inputs=inputs, real=real, special=special)


def _crop(length: int, start: int, stop: int, values: torch.Tensor) -> torch.Tensor:
    """Tokens lie along the second axis, or in a spectrogram along the third."""
    axes = [axis for axis in range(1, values.ndim) if values.shape[axis] == length]
    return values.narrow(axes[0], start, stop - start) if axes and values.ndim <= 3 else values


def _read_batch(given: Any, model: nn.Module, options: _Options) -> _Batch:
    inputs = _named_inputs(given, model)
    token_names = inputs.pop("token_names", None)
    special = inputs.pop("special_tokens_mask", None)
    if "special" in options.skip and special is None:
        raise ExportError(
            'To skip special tokens, give the batches a "special_tokens_mask": use text_batches(), '
            "or call the tokeniser with return_special_tokens_mask=True."
        )
    batch = _Batch(inputs, _real_tokens(inputs), special, token_names)
    if batch.real is None and options.picks_tokens:
        _check_unpadded(batch, model)
    if batch.real is not None and not batch.real.any(dim=1).all():
        raise ExportError("A text has no tokens but padding.")
    if "attention_mask" in inputs and not _takes(model, "attention_mask"):
        del inputs["attention_mask"]
    return batch


def _named_inputs(given: Any, model: nn.Module) -> dict[str, Any]:
    """Drop a tuple's labels, but nothing that could be an input."""
    first, *others = given if isinstance(given, (tuple, list)) else [given]
    if isinstance(first, Mapping):
        return dict(first)
    inputs = {POSITIONAL: first}
    masked = others and _looks_like_mask(others[0], first) and _takes(model, "attention_mask")
    if masked and others[0][:, 0].any():  # Token types and inverted masks start with zeros.
        inputs["attention_mask"] = others.pop(0)
    if any(_looks_like_mask(other, first) for other in others) or any(
        tensor.ndim > 1 for tensor in _tensors(others[:-1])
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
    sequences = tokens.ndim == 3 or (tokens.ndim == 2 and not tokens.is_floating_point())
    if not sequences or value.shape != tokens.shape[:2] or ((value != 0) & (value != 1)).any():
        return False
    return bool((value.bool().diff(dim=1).sum(dim=1) <= 1).all())


def _takes(model: nn.Module, argument: str) -> bool:
    parameters = inspect.signature(model.forward).parameters.values()
    return any(p.name == argument or p.kind is p.VAR_KEYWORD for p in parameters)


def _real_tokens(inputs: Mapping[str, Any]) -> torch.Tensor | None:
    """Hugging Face's masks mark the tokens, and PyTorch's mark the padding."""
    for key in ("attention_mask", "src_key_padding_mask", "key_padding_mask"):
        mask = inputs.get(key)
        if isinstance(mask, torch.Tensor) and mask.ndim == 2:
            return mask.cpu() != 0 if key == "attention_mask" else mask.cpu() == 0
    return None


def _check_unpadded(batch: _Batch, model: nn.Module) -> None:
    """Refuse to pool inputs that show signs of padding but do not say where it is."""
    signs = [
        f"the input {key!r}"
        for key, value in batch.inputs.items()
        if ("mask" in key or "length" in key) and _varies_between_stimuli(value, len(batch.first))
    ]
    first = batch.first
    if first.ndim == 2 and not first.is_floating_point():
        signs += [f"the token {pad}" for pad in _pad_tokens(model) if _fills_edges(first == pad)]
    elif first.ndim in (2, 3) and first.shape[1] > 2:
        ends_in_zeros = (first[:, -2:] == 0).flatten(1).all(dim=1)
        if _varies_between_stimuli(ends_in_zeros, len(first)):
            signs.append("their final zeros")
    if signs:
        raise ExportError(
            f"To judge by {signs[0]}, the inputs are padded. Give dictionaries with a stimuli x "
            'tokens "attention_mask" that is 0 for padding, even if the model takes none.'
        )


def _pad_tokens(model: nn.Module) -> list[int]:
    embedding = next((part for part in model.modules() if isinstance(part, nn.Embedding)), None)
    config = getattr(model, "config", None)  # Models like GPT-2 are padded with their end of text.
    tokens = [getattr(config, name, None) for name in ("pad_token_id", "eos_token_id")]
    tokens.append(getattr(embedding, "padding_idx", None))
    return [token for token in tokens if isinstance(token, int)]


def _fills_edges(marked: torch.Tensor) -> bool:
    uneven = _varies_between_stimuli(marked.sum(dim=1), len(marked))
    return bool(marked[:, -2:].all() or (uneven and marked[:, [0, -1]].any()))


def _varies_between_stimuli(value: Any, size: int) -> bool:
    if not isinstance(value, (torch.Tensor, list)):
        return False
    values = torch.as_tensor(value)
    return values.shape[:1] == (size,) and bool((values != values[0]).any())


def _tensors(value: Any) -> Iterator[torch.Tensor]:
    if isinstance(value, torch.Tensor):
        yield value
    elif isinstance(value, (tuple, list, Mapping)):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _tensors(item)


def _first_tensor(value: Any, description: str) -> torch.Tensor:
    tensor = next(_tensors(value), None)
    if tensor is None:
        raise ExportError(f"{description} holds no PyTorch tensor.")
    return tensor


def _map_tensors(function: Callable[[torch.Tensor], torch.Tensor], value: Any) -> Any:
    if isinstance(value, torch.Tensor):
        return function(value)
    if type(value) is dict:
        return {key: _map_tensors(function, item) for key, item in value.items()}
    if type(value) in (tuple, list):
        return type(value)(_map_tensors(function, item) for item in value)
    return value


# Tokens -------------------------------------------------------------------------------------------


class _Pattern(NamedTuple):
    """What one input leaves in a layer: one row, or one for each of the tokens at `positions`."""

    rows: np.ndarray
    positions: tuple[int, ...] = ()


class _ChannelFinder:
    """Tells an output's channels from its positions, by the last layer that made channels."""

    CONVOLUTION = nn.modules.conv._ConvNd
    MAKERS = (CONVOLUTION, nn.Linear, nn.LayerNorm, nn.Embedding, nn.RNNBase, nn.MultiheadAttention)

    def __init__(self) -> None:
        self.known: dict[tuple[str, int], int] = {}
        self.start_pass()

    def start_pass(self) -> None:
        self.maker: nn.Module | None = None
        self.made = torch.empty(0)
        self.convolved = False

    def hook(self, module: nn.Module, _inputs: Any, output: Any) -> None:
        made = next(_tensors(output), None)
        if made is not None and made.ndim > 2:
            self.maker, self.made = module, made
            self.convolved |= isinstance(module, self.CONVOLUTION)

    def axis(self, key: tuple[str, int], module: nn.Module, values: torch.Tensor) -> int:
        if key not in self.known:
            axes = self._possible_axes(module, values)
            if len(axes) != 1:
                raise ExportError(
                    f"Cannot tell which axis of layer {key[0]!r}, {tuple(values.shape)}, holds its "
                    "channels. Set channel_axis to 1 (before the positions) or -1 (after them)."
                )
            self.known[key] = axes[0]
        return self.known[key]

    def _possible_axes(self, module: nn.Module, values: torch.Tensor) -> list[int]:
        if values.ndim == 3 and not self.convolved:
            return [-1]
        if self.maker is None:
            return [1] if values.ndim == 4 and values.shape[2] == values.shape[3] else []
        made = self.made
        if isinstance(self.maker, self.CONVOLUTION):
            if values.shape[2:] == made.shape[2:] and values.stride(-1) == made.stride(-1):
                return [1]
            return [axis for axis in (1, -1) if values.shape[axis] == made.shape[1]]
        fitting = [axis for axis in (1, -1) if values.shape[axis] == made.shape[-1]]
        same_positions = values.shape[:-1] == made.shape[:-1]
        return [-1] if module is self.maker or (same_positions and not fitting) else fitting


def _kept_tokens(batch: _Batch, count: int, skip: Collection[str], name: str) -> torch.Tensor:
    """Mark the layer's `count` tokens that are neither padding nor to be skipped."""
    kept = torch.ones(len(batch.first), count, dtype=torch.bool)
    if batch.real is not None and not batch.real.all():
        length = batch.real.shape[1]
        # Strided convolutions make one token of several frames of sound.
        stride = length // count if batch.first.is_floating_point() and length % count == 0 else 1
        kept &= _fitting_mask(batch.real[:, ::stride], count, name)
    if "first" in skip:
        kept &= kept.cumsum(dim=1) > 1
    if "special" in skip and batch.special is not None:
        kept &= _fitting_mask(batch.special.cpu() == 0, count, name)
    if not kept.any(dim=1).all():
        raise ExportError("A text has no tokens but those that are skipped.")
    return kept


def _fitting_mask(mask: torch.Tensor, count: int, name: str) -> torch.Tensor:
    if mask.shape[1] != count:
        raise ExportError(f"Layer {name!r} has {count} tokens, but the mask has {mask.shape[1]}.")
    return mask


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
    dtype = torch.float32 if fits_single else torch.float64
    array: np.ndarray = values.cpu().to(dtype, copy=True).numpy()
    if not np.isfinite(array).all():
        raise ExportError(f"Layer {name!r} gives NaN or infinite values.")
    return array


# Running the model --------------------------------------------------------------------------------

_Patterns = dict[tuple[str, int], _Pattern]  # One input's, by layer and by call within the pass.


class _Runner(ExitStack):
    """Turns batches into patterns. On exit it leaves the model as it found it."""

    def __init__(self, model: nn.Module, layers: dict[str, _Layer], options: _Options) -> None:
        super().__init__()
        self.whole_model = model
        self.model = _encoder_for(model, layers.values()) or model
        self.layers = layers
        self.options = options
        self.channels = _ChannelFinder()
        self.weights = next((p for p in model.parameters() if p.is_floating_point()), None)
        self.dtypes = {torch.float32 if self.weights is None else self.weights.dtype}
        self.checked_size = 0
        self.padded_lengths: set[int | None] = set()  # None where the padding was cut off.

    def __enter__(self) -> _Runner:
        self.enter_context(torch.no_grad())
        # Compiled code and the fused path of nn.TransformerEncoder hide their layers from hooks.
        if "torch._dynamo" in sys.modules and hasattr(torch.compiler, "set_stance"):
            self.enter_context(torch.compiler.set_stance("force_eager"))
        attention = torch.backends.mha
        self.callback(attention.set_fastpath_enabled, attention.get_fastpath_enabled())
        attention.set_fastpath_enabled(False)
        for module in self.whole_model.modules():
            self.callback(setattr, module, "training", module.training)
            if self.options.picks_tokens and isinstance(module, self.channels.MAKERS):
                self.enter_context(module.register_forward_hook(self.channels.hook))
        self.whole_model.eval()
        return self

    def patterns(self, batch: _Batch) -> list[_Patterns]:
        padded = batch.real is not None and not batch.real.all()
        results = self._run_padded(batch) if padded else self._run_and_check(batch)
        if self.options.pixels:
            pixels = _whole_patterns(batch.first, "pixels")
            for patterns, pattern in zip(results, pixels, strict=True):
                patterns["pixels", 0] = pattern
        return results

    def _run_padded(self, batch: _Batch) -> list[_Patterns]:
        """Padding shifts positions and leaks through convolutions, so it is cut off if possible."""
        assert batch.real is not None
        by_row: dict[int, _Patterns] = {}
        try:
            for rows, part in batch.without_padding():
                by_row.update(zip(rows, self._run_and_check(part), strict=True))
            self.padded_lengths.add(None)
        except ExportError:
            raise
        except Exception:  # Some models, such as Whisper, take only inputs of one length.
            by_row = dict(enumerate(self._run_and_check(batch)))
            self.padded_lengths.add(batch.real.shape[1])
        shifted = None not in self.padded_lengths and not batch.real[:, 0].all()
        if self.options.check and (shifted or len(self.padded_lengths) > 1):
            raise ExportError(
                "The model fails on texts without their padding, which may then change their "
                "patterns. Pad all to one length, on the right, or set check=False."
            )
        return [by_row[row] for row in sorted(by_row)]

    def _run_and_check(self, batch: _Batch) -> list[_Patterns]:
        results = self._run(batch)
        size = len(results)
        if self.options.check and self.checked_size < min(size, 2):
            self.checked_size = size
            self._check_last_stimulus(batch, results[-1])
        return results

    def _check_last_stimulus(self, batch: _Batch, patterns: _Patterns) -> None:
        """Run it in another place, in other company, and in a batch of another size."""
        size = len(batch.first)
        copies = {1: 1, 2: 3}.get(size, 2)  # Not alone, which some models cannot bear.
        try:
            changed = self._changed(patterns, self._run(batch.rows([size - 1] * copies))[0])
        except ExportError:
            raise
        except Exception as error:
            raise ExportError(
                f"The model fails on part of a batch ({error}), so it cannot be checked. If its "
                "inputs have no stimuli along their first axis, set check=False."
            ) from error
        if changed is None:
            return
        if self._changed(patterns, self._run(batch)[-1]) is not None:
            raise ExportError(
                f"Layer {changed!r} changes from one run to the next. Turn off what is random in "
                "the model, or fix it (for ViT-MAE, by passing `noise`), or set check=False."
            )
        raise ExportError(
            f"A stimulus's pattern in layer {changed!r} changes with the rest of its batch. See "
            "that the model takes stimuli along the first axis, or give it one at a time."
        )

    def _changed(self, old: _Patterns, new: _Patterns) -> str | None:
        """Return the first layer that differs in the leading half of its digits."""
        dtypes = self.dtypes
        if self.weights is not None and self.weights.is_cuda:
            dtypes = {torch.float16, *dtypes}  # Convolutions there keep no more digits than this.
        tolerance = max(torch.finfo(dtype).eps for dtype in dtypes) ** 0.5
        for key, (rows, _) in old.items():
            if key not in new or new[key].rows.shape != rows.shape:
                return key[0]
            if np.linalg.norm(new[key].rows - rows) > tolerance * np.linalg.norm(rows):
                return key[0]
        return None

    def _run(self, batch: _Batch) -> list[_Patterns]:
        results: list[_Patterns] = [{} for _ in range(len(batch.first))]
        inputs = _map_tensors(self._copy_input, self._used_inputs(batch))
        positional = [inputs.pop(POSITIONAL)] if POSITIONAL in inputs else []
        self.channels.start_pass()
        with ExitStack() as hooks:
            for name, layer in self.layers.items():
                hook = partial(self._keep_output, name, batch, results)
                hooks.enter_context(layer.module.register_forward_hook(hook))
            self.model(*positional, **inputs)
        return results

    def _used_inputs(self, batch: _Batch) -> dict[str, Any]:
        targets = _decoder_inputs(batch, self.whole_model)
        if self.model is not self.whole_model:
            return {key: value for key, value in batch.inputs.items() if key not in targets}
        if any(_pads_targets(key, batch.inputs[key]) for key in targets):
            raise ExportError("The decoder's inputs are padded. Give one stimulus at a time.")
        return batch.inputs

    def _copy_input(self, values: torch.Tensor) -> torch.Tensor:
        """Give it the weights' device and precision, and keep it safe from in-place layers."""
        if self.weights is None:
            return values.clone()
        dtype = self.weights.dtype if values.is_floating_point() and values.ndim > 1 else None
        return values.to(self.weights.device, dtype, copy=True)

    def _keep_output(self, name: str, batch: _Batch, results: list[_Patterns], *call: Any) -> None:
        values = _first_tensor(call[-1], f"The output of layer {name!r}")
        if values.ndim < 2 and len(results) in (1, values.numel()):  # Squeezed, or one feature.
            values = values.reshape(len(results), -1)
        if values.shape[:1] != (len(results),):
            raise ExportError(
                f"Layer {name!r} gives shape {tuple(values.shape)} for {len(results)} stimuli, "
                "but stimuli must lie along the first axis."
            )
        if values.is_complex():
            raise ExportError(f"Layer {name!r} gives complex numbers.")
        if values.is_floating_point():
            self.dtypes.add(values.dtype)
        key = (name, sum(layer == name for layer, _ in results[0]))
        if self.layers[name].in_decoder and _decoder_inputs(batch, self.whole_model):
            batch = replace(batch, real=None, special=None)  # They describe the encoder's tokens.
        for patterns, pattern in zip(results, self._reduce(key, values, batch), strict=True):
            patterns[key] = pattern

    def _reduce(self, key: tuple[str, int], values: torch.Tensor, batch: _Batch) -> list[_Pattern]:
        name, options = key[0], self.options
        if not options.picks_tokens:
            if batch.real is not None and values.ndim > 2 and batch.real.shape == values.shape[:2]:
                _check_equal_lengths(batch.real, name)
            return _whole_patterns(values, name)
        if values.ndim == 2 or values.shape[2:] == (1, 1):
            if options.tokens == "each":
                raise ExportError(f"Layer {name!r} has no tokens to make stimuli of.")
            return _whole_patterns(values, name)
        if values.ndim > 3 and (options.skip or options.tokens in ("first", "last")):
            raise ExportError(f"Layer {name!r} is a feature map, with no first or last token.")
        axis = options.channel_axis or self.channels.axis(key, self.layers[name].module, values)
        texts = values.cpu().movedim(axis, -1).flatten(1, -2)
        kept = _kept_tokens(batch, texts.shape[1], options.skip, name)
        return [_pool(*text, options.tokens, name) for text in zip(texts, kept, strict=True)]


def _check_equal_lengths(real: torch.Tensor, name: str) -> None:
    if not real.all():
        raise ExportError(
            f"The texts differ in length, so padding would enter the kernel of {name!r}. "
            'Pool them with tokens="mean", "first" or "last".'
        )


def _decoder_inputs(batch: _Batch, model: nn.Module) -> list[str]:
    prefixes = ("decoder_", "tgt", "labels") if _has_decoder(model) else ("decoder_", "tgt")
    return [key for key in batch.inputs if key.startswith(prefixes)]


def _pads_targets(key: str, value: Any) -> bool:
    if key == "labels":
        return bool((value < 0).any())
    if key == "tgt_key_padding_mask":
        return bool(value.any())
    return key == "decoder_attention_mask" and not value.all()


# Storage ------------------------------------------------------------------------------------------


class _Features:
    """A stimuli x features matrix whose rows lie in a file that it shares with others."""

    def __init__(self, name: str, file: IO[bytes], first_rows: np.ndarray) -> None:
        self.name = name
        self.file = file
        self.shape = first_rows.shape[1:]
        self.width = first_rows[0].size
        self.dtype = first_rows.dtype
        self.offsets: list[int] = []

    def append(self, rows: np.ndarray) -> None:
        if rows.shape[1:] != self.shape:
            raise ExportError(
                f"Layer {self.name!r} gives shape {self.shape} for one stimulus and "
                f"{rows.shape[1:]} for another. Give images one size; pool texts with "
                'tokens="mean", "first" or "last".'
            )
        for row in rows:
            self.offsets.append(self.file.tell())
            self.file.write(row.astype(self.dtype, copy=False).tobytes())

    def matrix(self, options: _Options) -> np.ndarray:
        """Return the kernel, or the features if they are wanted and smaller."""
        n = len(self.offsets)
        blocks = self._blocks(options.standardize)
        if options.normalize == "correlation":
            # Measured from the first feature, a constant pattern is exactly zero.
            first = next(self._blocks(options.standardize))[:, :1]
            means = sum((block - first).sum(axis=1, keepdims=True) for block in blocks) / self.width
            blocks = (block - first - means for block in self._blocks(options.standardize))
        if options.features and self.width < n:
            rows = np.hstack(list(blocks))
            rows /= self._lengths(np.linalg.norm(rows, axis=1), options.normalize)[:, None]
            return rows.astype(self.dtype, copy=False)
        kernel = np.zeros((n, n))
        for block in blocks:
            kernel += block @ block.T
        if options.normalize != "none":
            lengths = self._lengths(np.sqrt(kernel.diagonal()), options.normalize)
            kernel /= np.outer(lengths, lengths)
        return kernel

    def _lengths(self, norms: np.ndarray, normalize: str) -> np.ndarray:
        if normalize == "none":
            return np.ones_like(norms)
        if not norms.all():
            raise ExportError(
                f"Stimulus {norms.argmin() + 1} has a flat pattern in layer {self.name!r}, so its "
                f"{normalize} with others is undefined."
            )
        return norms

    def _blocks(self, standardize: bool) -> Iterator[np.ndarray]:
        step = max(BLOCK_VALUES // len(self.offsets), 1024)
        for start in range(0, self.width, step):
            block = np.empty((len(self.offsets), min(step, self.width - start)), np.float64)
            for row, offset in zip(block, self.offsets, strict=True):
                self.file.seek(offset + start * self.dtype.itemsize)
                row[:] = np.frombuffer(self.file.read(row.size * self.dtype.itemsize), self.dtype)
            yield _standardized(block) if standardize else block


def _standardized(block: np.ndarray) -> np.ndarray:
    """Scale the columns as R's scale() does, but leave constant ones at zero."""
    block = block - block[0]
    block -= block.mean(axis=0)
    spread = np.sqrt(np.square(block).sum(axis=0) / max(len(block) - 1, 1))
    block /= np.where(spread > 0, spread, 1)
    return block


class _Store:
    """The patterns of all stimuli in all layers."""

    def __init__(self, names: Sequence[str], options: _Options, file: IO[bytes]) -> None:
        self.names = names
        self.options = options
        self.file = file
        self.features: dict[tuple[str, int], _Features] = {}
        self.count = 0
        self.tokens: list[tuple[int, str]] = []  # Where each is a stimulus: its text and label.

    def add(self, results: list[_Patterns], token_names: Sequence[Sequence[str]] | None) -> None:
        for row, patterns in enumerate(results):
            if self.count == 0:
                self._start(patterns)
            for name, _ in patterns.keys() ^ self.features.keys():
                raise ExportError(f"Layer {name!r} runs more often for some batches than others.")
            for key, pattern in patterns.items():
                self.features[key].append(pattern.rows)
            positions, *others = {pattern.positions for pattern in patterns.values()}
            if others:
                raise ExportError("The layers differ in their tokens. Export them one by one.")
            for position in positions:
                word = f" {token_names[row][position]}" if token_names else ""
                self.tokens.append((self.count, f"{position + 1}{word}"))
            self.count += 1

    def stimulus_names(self, given: Sequence[object] | None) -> Sequence[object] | None:
        if given is not None and len(given) != self.count:
            raise ExportError(f"There are {len(given)} stimulus names for {self.count} inputs.")
        if not self.tokens:
            return given
        texts = range(1, self.count + 1) if given is None else list(given)
        return [f"{texts[text]}:{label}" for text, label in self.tokens]

    def matrices(self) -> dict[str, np.ndarray]:
        calls = Counter(name for name, _ in self.features)
        return {
            f"{name}#{call + 1}" if calls[name] > 1 else name: features.matrix(self.options)
            for (name, call), features in self.features.items()
        }

    def _start(self, patterns: _Patterns) -> None:
        for name in self.names:
            if (name, 0) not in patterns:
                raise ExportError(f"Layer {name!r} never runs. Name its parent or its children.")
            for key in (key for key in patterns if key[0] == name):
                self.features[key] = _Features(name, self.file, patterns[key].rows)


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
    if "pixel_values" in inspect.signature(model.forward).parameters:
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
    add("--skip", nargs="+", choices=SKIP_CHOICES, default=(), help="tokens to leave out")
    flag("--standardize", help="give each feature mean 0 and variance 1")
    add("--normalize", choices=NORMALIZE_CHOICES, default="none", help="each stimulus's pattern")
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


def _load_for(name: str, main_input: str, kind: str) -> Pretrained:
    pretrained = load_pretrained(name)
    if _main_input(pretrained.model) != main_input:
        raise ExportError(f"The model {name} takes {_main_input(pretrained.model)}, not {kind}.")
    return pretrained


def _print_layers(model: nn.Module) -> None:
    for name, module in model.named_modules():
        if name:
            print(f"{name:<50} {type(module).__name__}")


def _with_progress(batches: Iterable[Any], total: int, kind: str) -> Iterator[Any]:
    done = 0
    for batch in batches:
        yield batch
        done += len(_first_tensor(batch, "A batch"))
        if sys.stderr.isatty():
            print(f"{done} of {total} {kind}", end="\r", file=sys.stderr)
    print(f"Ran {total} {kind}; computing the kernels.", file=sys.stderr)


def _export_stimuli(arguments: argparse.Namespace) -> None:
    batches: Iterable[Any]
    if arguments.stimuli.is_file():
        names, kind, tokens = _read_texts(arguments.stimuli), "texts", arguments.tokens or "mean"
        model, tokenizer = _load_for(arguments.model, "input_ids", kind)
        batches = text_batches(names, tokenizer, arguments.batch_size)
    else:
        files = _list_images(arguments.stimuli)
        names, kind, tokens = [file.stem for file in files], "images", arguments.tokens or "all"
        model, preprocess = _load_for(arguments.model, "pixel_values", kind)
        batches = image_batches(files, preprocess, arguments.batch_size)
    passed = [
        "pixels",
        "scratch",
        "skip",
        "standardize",
        "normalize",
        "features",
        "channel_axis",
        "check",
    ]
    kernels = export_kernels(
        model.to(arguments.device),
        arguments.layers,
        _with_progress(batches, len(names), kind),
        arguments.output,
        # A whole text would be too long a name for each of its tokens.
        stimuli=None if (kind, tokens) == ("texts", "each") else names,
        tokens=tokens,
        **{option: getattr(arguments, option) for option in passed},
    )
    print(f"Wrote {arguments.output}: {', '.join(kernels)}", file=sys.stderr)


def main(argv: Sequence[str] | None = None) -> None:
    """Run the command line."""
    arguments = _parse_arguments(argv)
    try:
        if arguments.list_layers:
            _print_layers(load_pretrained(arguments.model).model)
        else:
            _export_stimuli(arguments)
    except (ExportError, ImportError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
