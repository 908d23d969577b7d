"""From a model and its inputs to kernels."""

from __future__ import annotations

import tempfile
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from .archive import save_kernels
from .batches import read_batch
from .errors import ExportError, check_distinct
from .loaders import in_fixed_order
from .options import Options
from .runner import Runner
from .signature import has_decoder
from .storage import Store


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
    check_distinct(() if stimuli is None else stimuli, "stimulus")
    options = Options(tokens, pixels, skip, standardize, normalize, features, channel_axis, check)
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
    return _export(model, layers, batches, Options(**options), scratch)[0]


def _export(
    model: nn.Module,
    layers: Sequence[str] | Mapping[str, str],
    batches: Iterable[Any],
    options: Options,
    scratch: str | Path,
    stimuli: Sequence[object] | None = None,
) -> tuple[dict[str, np.ndarray], Sequence[object] | None]:
    """Return the layers' matrices and the names of their rows."""
    runner = Runner(getattr(model, "_orig_mod", model), layers, options)  # Without compilation.
    names = ["pixels", *runner.layers] if options.pixels else list(runner.layers)
    check_distinct(names, "layer")
    if isinstance(batches, (torch.Tensor, Mapping)):
        batches = [batches]
    with tempfile.TemporaryFile(dir=scratch) as file:
        store = Store(names, file)
        with runner.watching():
            for given in in_fixed_order(batches) if options.check else batches:
                batch = read_batch(given, runner.model, has_decoder(runner.whole_model), options)
                for row, patterns in enumerate(runner.patterns(batch)):
                    store.add(patterns, batch.token_names[row] if batch.token_names else None)
        stimuli = store.row_names(stimuli)
        return store.matrices(options), stimuli
