"""Running a model, and checking that each pattern depends on its stimulus alone."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import nn

from .batches import POSITIONAL, Batch
from .channels import Channels
from .errors import POOLING_ADVICE, ExportError
from .layers import find_layers, uncompiled
from .options import Options
from .padding import pads_targets
from .patterns import Key, Pattern, Patterns, kept_tokens, pool, whole_patterns
from .signature import has_decoder
from .tensors import first_tensor, map_tensors, tensors_in


class Runner:
    """Turns batches into patterns."""

    def __init__(
        self, model: nn.Module, layers: Sequence[str] | Mapping[str, str], options: Options
    ) -> None:
        named = model.named_modules(remove_duplicate=False)
        self.modules = {uncompiled(name): module for name, module in named}
        self.layers = find_layers(self.modules, layers)
        self.options = options
        self.model = self.whole_model = model
        if has_decoder(model) and hasattr(model, "get_encoder"):  # Like Whisper and T5.
            inside = set(model.get_encoder().modules())
            if all(self.modules[name] in inside for name in self.layers.values()):
                self.model = model.get_encoder()
        self.weights = next((p for p in model.parameters() if p.is_floating_point()), None)
        self.rounding = torch.finfo(torch.float32).eps
        if self.weights is not None:
            gpu = 1e-3 if self.weights.is_cuda else 0  # Convolutions there keep three digits.
            self.rounding = max(torch.finfo(self.weights.dtype).eps, gpu)
        self.axes: dict[Key, int] = {}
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

    def patterns(self, batch: Batch) -> list[Patterns]:
        if self.model is not self.whole_model:
            batch = batch._replace(targets={})
        if any(pads_targets(*item, self.model) for item in batch.targets.items()):
            raise ExportError("The decoder's inputs are padded. Give one stimulus at a time.")
        if batch.real is None or batch.real.all():
            results = self._run_and_check(batch)
        else:
            results = self._run_padded(batch, batch.real)
        if self.options.pixels:
            for patterns, row in zip(results, whole_patterns(batch.first, "pixels"), strict=True):
                patterns["pixels", 0] = row
        return results

    def _run_padded(self, batch: Batch, real: torch.Tensor) -> list[Patterns]:
        """Padding shifts positions and leaks through convolutions, so it is cut off if possible."""
        by_row: dict[int, Patterns] = {}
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

    def _run_and_check(self, batch: Batch) -> list[Patterns]:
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

    def _run(self, batch: Batch) -> list[Patterns]:
        results: list[Patterns] = [{} for _ in range(len(batch.first))]
        inputs = map_tensors(self._copy_input, batch.inputs | batch.targets)
        positional = [inputs.pop(POSITIONAL)] if POSITIONAL in inputs else []
        channels = Channels()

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
        self, key: Key, values: torch.Tensor, batch: Batch, channels: Channels
    ) -> list[Pattern]:
        name, options = key[0], self.options
        if batch.targets and "decoder" in self.layers[name].split("."):
            batch = batch._replace(real=None, special=None)
        if not options.picks_tokens or values.ndim == 2 or values.shape[2:] == (1, 1):
            if options.tokens == "each":
                raise ExportError(f"Layer {name!r} has no tokens to make stimuli of.")
            real = batch.real if values.ndim > 2 else None
            if real is not None and real.shape == values.shape[:2] and not real.all():
                raise ExportError(f"Padding would enter the kernel of {name!r}. {POOLING_ADVICE}")
            return whole_patterns(values, name)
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
        kept = kept_tokens(batch, texts.shape[1], options.skip, name)
        return [pool(*text, options.tokens, name) for text in zip(texts, kept, strict=True)]


def _stimuli_first(output: Any, size: int, name: str) -> torch.Tensor:
    values = first_tensor(output, f"The output of layer {name!r}")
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
    shape = next(tensors_in(inputs), torch.empty(0)).shape
    if len(shape) == 3 and size == shape[0] == 1 < shape[1]:
        raise ExportError(
            f"A {type(module).__name__} takes the first axis for the sequence, but that holds the "
            "stimuli. Use batch_first=True, or wrap the model to transpose its input."
        )


def _changed(old: Patterns, new: Patterns, tolerance: float) -> str | None:
    """Return the first layer whose relative change is above the tolerance."""
    for key, (rows, _) in old.items():
        alike = key in new and new[key].rows.shape == rows.shape
        if not alike or np.linalg.norm(new[key].rows - rows) > tolerance * np.linalg.norm(rows):
            return key[0]
    return None
