"""From a model and its inputs to kernels."""

from __future__ import annotations

import tempfile
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import nn

from ..archive import check_distinct, save_kernels
from ..errors import ExportError
from ..labelled import Labelled, labelled
from .batches import read_batch
from .layers import LayerNames, find_layers
from .loaders import in_fixed_order
from .options import Options
from .patterns import Patterns
from .preprocessing import Record
from .probe import Probe, evaluating
from .runner import Runner
from .stimuli import Sample, stimuli_of
from .storage import Store


def export_kernels(
    model: nn.Module,
    layers: LayerNames,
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
    sample: int | None = None,
    seed: int = 0,
    transform: str | None = None,
) -> dict[str, Labelled]:
    """Write the kernels of `layers` to the .npz file `path`, and return them by name.

    Args:
        model: Any module. It runs in evaluation mode on its own device, and is left as it was.
        layers: Names from `model.named_modules()`, in which `*` and `?` match within one dotted
            part, or a mapping from the names you want for the kernels to such names. A module
            that runs twice in a pass gives two kernels, "name#1" and "name#2". Of a tuple or
            dictionary that a layer returns, the first tensor is used. None takes all blocks.
        batches: Tensors with stimuli along the first axis, (input, label) pairs as a DataLoader
            yields them, (ids, attention mask, label) triples, or dictionaries of the model's
            keyword arguments as `text_batches` and tokenisers make. A generator will do. Mark
            padding with "attention_mask", even if the model takes none, or with PyTorch's
            "src_key_padding_mask". Without "decoder_input_ids", a decoder predicts the text that
            its encoder reads.
        path: The file to write.
        stimuli: One distinct name per stimulus, in the order of the batches. Without names, R
            matches stimuli by position.
        tokens: What to keep of a layer's tokens, or of the positions in its feature map: "all",
            their "mean", the "first" or the "last". Texts of unequal length cannot keep "all".
            With "each", every token is a stimulus, named after its text and its place there.
            With "words", every word is one, the mean of its tokens; that needs `text_batches`, and
            gives the same stimuli with any tokeniser.
        pixels: Whether to put the kernel of the inputs themselves first, as "pixels".
        scratch: The folder for the temporary file, by default the folder of `path`.
        skip: The tokens to leave out: "first", "special" or both. The model still sees them.
            "special" needs the batch's "special_tokens_mask". Of words, "first" skips the first.
        standardize: Whether to give each feature mean 0 and variance 1 over the stimuli.
        normalize: After that, "cosine" scales each pattern to unit length, and "correlation"
            subtracts its mean first.
        features: Whether to keep a layer's stimuli x features matrix where that is smaller than
            its kernel. By default only where tokens or words are the stimuli.
        channel_axis: 1 or -1, for pooling layers whose channels cannot be told from their
            positions by the convolutions and linear layers before them.
        check: Whether to refuse shuffling, dropped stimuli, unmarked padding, and patterns that
            change when a stimulus is run again.
        sample: The most tokens or words to keep, drawn at random from all texts.
        seed: Of that sample, which is the same for all models with the same tokens or words.
        transform: A description of how the inputs were prepared, for the record of the
            preprocessing. That always has these options, and the inputs' shape, mean and spread.
    """
    check_output(Path(path))
    options = Options(
        tokens,
        pixels,
        skip,
        standardize,
        normalize,
        features,
        channel_axis,
        check,
        sample,
        seed,
        transform,
    )
    kernels = _export(model, layers, batches, options, scratch or Path(path).parent, stimuli)
    save_kernels(kernels, path)
    return kernels


def compute_kernels(
    model: nn.Module,
    layers: LayerNames,
    batches: Iterable[Any],
    *,
    stimuli: Sequence[object] | None = None,
    scratch: str | Path = ".",
    **options: Any,
) -> dict[str, Labelled]:
    """Return the kernels that `export_kernels` would write; see there for the options."""
    return _export(model, layers, batches, Options(**options), scratch, stimuli)


def check_output(path: Path) -> None:
    if path.is_dir() or not path.parent.is_dir():
        raise ExportError(f"Cannot write {path}: it must be a file in a folder that exists.")


def _export(
    model: nn.Module,
    layers: LayerNames,
    batches: Iterable[Any],
    options: Options,
    scratch: str | Path,
    given_names: Sequence[object] | None,
) -> dict[str, Labelled]:
    model = getattr(model, "_orig_mod", model)  # Without compilation.
    probe = Probe(model, find_layers(model, layers), options)
    labels = ["pixels", *probe.layers] if options.pixels else list(probe.layers)
    check_distinct(labels, "layer")
    check_distinct(() if given_names is None else given_names, "stimulus")
    if isinstance(batches, (torch.Tensor, Mapping)):
        batches = [batches]
    runner, record, sample = Runner(probe), Record(options), Sample(options.sample, options.seed)
    inputs = 0
    with tempfile.TemporaryFile(dir=scratch) as file, evaluating(model):
        store = Store(labels, file)
        for given in in_fixed_order(batches) if options.check else batches:
            batch = read_batch(given, model, probe.model, options)
            record.add(batch)
            for row, patterns in enumerate(runner.patterns(batch)):
                if inputs == 0:
                    _check_layers_ran(labels, patterns, were_named=layers is not None)
                for stimulus in stimuli_of(patterns, inputs, batch, row, options):
                    if sample.admits(stimulus):
                        store.add(stimulus.rows)
                inputs += 1
        names = sample.names(inputs, given_names)
        return {
            label: labelled(matrix, names, record.result(), matrix.shape[1] < len(matrix))
            for label, matrix in store.matrices(sample.kept(), options)
        }


def _check_layers_ran(labels: Sequence[str], patterns: Patterns, were_named: bool) -> None:
    """Of all blocks, some may serve another kind of input."""
    idle = [label for label in labels if (label, 0) not in patterns]
    if idle and (were_named or not patterns):
        raise ExportError(f"Layer {idle[0]!r} never runs. Name its parent or its children.")
