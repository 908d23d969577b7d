"""From the many forms of a batch to one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import nn

from .errors import ExportError
from .options import Options
from .padding import looks_like_mask, padding_signs, real_tokens
from .signature import parameters_of, takes
from .tensors import first_tensor, map_tensors, tensors_in

POSITIONAL = ""  # The key of an input that the model takes without a name.


class Batch(NamedTuple):
    inputs: dict[str, Any]
    targets: dict[str, Any]  # The inputs of a decoder, whose tokens the masks do not describe.
    real: torch.Tensor | None  # Stimuli x tokens, and false for padding.
    special: torch.Tensor | None
    token_names: Sequence[Sequence[str]] | None

    @property
    def first(self) -> torch.Tensor:
        return first_tensor([self.inputs, self.targets], "A batch")

    def rows(self, rows: list[int]) -> Batch:
        size = len(self.first)
        return Batch(*map_tensors(lambda x: x[rows] if x.shape[:1] == (size,) else x, [*self]))

    def without_padding(self, real: torch.Tensor) -> Iterator[tuple[list[int], Batch]]:
        """Yield the rows whose tokens fill the same span, and a batch of just that span."""
        spans = defaultdict(list)
        for row, text in enumerate(real):
            spans[int(text.nonzero()[0]), int(text.nonzero()[-1]) + 1].append(row)
        for span, rows in spans.items():
            part = self.rows(rows)
            cropped = Batch(*map_tensors(partial(_crop, real.shape[1], *span), [*part]))
            yield rows, cropped._replace(targets=part.targets)


def _crop(length: int, start: int, stop: int, values: torch.Tensor) -> torch.Tensor:
    """Tokens lie along the second axis, or in a spectrogram along the third."""
    axes = [axis for axis in range(1, values.ndim) if values.shape[axis] == length]
    return values.narrow(axes[0], start, stop - start) if axes and values.ndim <= 3 else values


def read_batch(given: Any, model: nn.Module, has_decoder: bool, options: Options) -> Batch:
    inputs = _named_inputs(given, model)
    token_names, special = inputs.pop("token_names", None), inputs.pop("special_tokens_mask", None)
    if "special" in options.skip and special is None:
        raise ExportError(
            'To skip special tokens, give the batches a "special_tokens_mask": use text_batches(), '
            "or call the tokeniser with return_special_tokens_mask=True."
        )
    prefixes = ("decoder_", "tgt", "labels") if has_decoder else ("decoder_", "tgt")
    targets = {key: inputs.pop(key) for key in list(inputs) if key.startswith(prefixes)}
    batch = Batch(inputs, targets, real_tokens(inputs), special, token_names)
    if batch.real is not None and not batch.real.any(dim=1).all():
        raise ExportError("A text has no tokens but padding.")
    sign = (
        options.check
        and batch.real is None
        and next(padding_signs(inputs | targets, model, options), "")
    )
    if sign:
        raise ExportError(
            f"To judge by {sign}, the inputs are padded. Give dictionaries with a stimuli x tokens "
            '"attention_mask" that is 0 for padding, even if the model takes none; or check=False.'
        )
    if "attention_mask" in inputs and not takes(model, "attention_mask"):
        del inputs["attention_mask"]
    return batch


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
