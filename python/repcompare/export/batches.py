"""From the many forms of a batch to one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import nn

from ..errors import ExportError
from .options import Options
from .padding import looks_like_mask, padding_signs, real_targets, real_tokens
from .signature import has_decoder, parameters_of, takes
from .tensors import first_tensor, map_tensors, tensors_in
from .words import Word

POSITIONAL = ""  # The key of an input that the model takes without a name.
INPUTS, TARGETS = ["inputs", "real", "special"], ["targets", "real_targets"]


class Batch(NamedTuple):
    inputs: dict[str, Any]
    targets: dict[str, Any]  # The inputs of a decoder, whose tokens the masks do not describe.
    real: torch.Tensor | None  # Stimuli x tokens, and false for padding.
    special: torch.Tensor | None
    real_targets: torch.Tensor | None
    # What text_batches() adds. Rows count as in the batch that was given, not in its parts.
    token_names: Sequence[Sequence[str]] | None
    words: Sequence[Sequence[Word]] | None
    preprocessing: Mapping[str, str] | None

    @property
    def first(self) -> torch.Tensor:
        return first_tensor([self.inputs, self.targets], "A batch")

    def rows(self, rows: list[int]) -> Batch:
        size = len(self.first)
        return self._changed(lambda x: x[rows] if x.shape[:1] == (size,) else x, INPUTS + TARGETS)

    def without_padding(self, real: torch.Tensor) -> Iterator[tuple[list[int], Batch]]:
        """Yield the rows whose tokens fill the same span, and a batch of just that span."""
        spans = defaultdict(list)
        for row, text in enumerate(real):
            spans[_span(text)].append(row)
        for span, rows in spans.items():
            yield rows, self.rows(rows)._changed(partial(_crop, real.shape[1], *span), INPUTS)

    def without_target_padding(self) -> Iterator[Batch]:
        """Yield the batch, or each of its rows if the decoder's inputs must be cut."""
        if self.real_targets is None or self.real_targets.all():
            yield self
            return
        for row, text in enumerate(self.real_targets):
            yield self.rows([row])._changed(partial(_crop, len(text), *_span(text)), TARGETS)

    def _changed(self, change: Callable[[torch.Tensor], torch.Tensor], fields: list[str]) -> Batch:
        return self._replace(**{name: map_tensors(change, getattr(self, name)) for name in fields})


def _span(real: torch.Tensor) -> tuple[int, int]:
    positions = real.nonzero()
    if len(positions) == 0:
        raise ExportError("A text has no tokens but padding.")
    return int(positions[0]), int(positions[-1]) + 1


def _crop(length: int, start: int, stop: int, values: torch.Tensor) -> torch.Tensor:
    """Tokens lie along the second axis, or in a spectrogram along the third."""
    axes = [axis for axis in range(1, values.ndim) if values.shape[axis] == length]
    return values.narrow(axes[0], start, stop - start) if axes and values.ndim <= 3 else values


def read_batch(given: Any, whole_model: nn.Module, model: nn.Module, options: Options) -> Batch:
    """`model` is the part of the whole model that runs."""
    inputs = _named_inputs(given, model)
    notes = [inputs.pop(key, None) for key in ("token_names", "words", "preprocessing")]
    special = inputs.pop("special_tokens_mask", None)
    prefixes = ("decoder_", "tgt", "labels") if has_decoder(whole_model) else ("decoder_", "tgt")
    targets = {key: inputs.pop(key) for key in list(inputs) if key.startswith(prefixes)}
    if model is not whole_model:
        targets = {}
    batch = Batch(
        inputs, targets, real_tokens(inputs), special, real_targets(targets, model), *notes
    )
    _check_marks(batch, model, options)
    if "attention_mask" in inputs and not takes(model, "attention_mask"):
        del inputs["attention_mask"]
    return batch


def _check_marks(batch: Batch, model: nn.Module, options: Options) -> None:
    """See that the batch marks what the options must tell apart."""
    if "special" in options.skip and batch.special is None:
        raise ExportError(
            'To skip special tokens, give the batches a "special_tokens_mask": use text_batches(), '
            "or call the tokeniser with return_special_tokens_mask=True."
        )
    if options.tokens == "words" and (batch.words is None or batch.targets):
        raise ExportError(
            "Words need batches just as text_batches() makes them, with a fast tokeniser."
        )
    if options.check and batch.real is None:
        for sign in padding_signs(batch.inputs or batch.targets, model, options):
            raise ExportError(
                f"To judge by {sign}, the inputs are padded. Give dictionaries with a stimuli x "
                'tokens "attention_mask" that is 0 for padding, even if the model takes none; or '
                "check=False."
            )


def _named_inputs(given: Any, model: nn.Module) -> dict[str, Any]:
    """Drop a tuple's labels, but nothing that could be an input."""
    first, *others = given if isinstance(given, (tuple, list)) else [given]
    if isinstance(first, Mapping):
        return dict(first)
    inputs = {POSITIONAL: first}
    if others and looks_like_mask(others[0], first) and takes(model, "attention_mask"):
        # Token types and inverted masks start with zeros too, but not over one repeated token.
        mask = others[0].bool()
        if mask[:, 0].any() or len(first[~mask].unique()) == 1:
            inputs["attention_mask"] = others.pop(0)
    if any(looks_like_mask(other, first) for other in others) or (
        any(x.ndim > 1 for x in tensors_in(others[:-1])) and len(parameters_of(model)) > 1
    ):
        raise ExportError(
            "A batch holds more than an input and its label. Give the inputs alone, or a "
            'dictionary of the model\'s arguments with any padding marked by "attention_mask".'
        )
    return inputs
