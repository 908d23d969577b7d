"""One pass of a model, with hooks on its layers."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import torch
from torch import nn

from ..errors import ExportError
from .batches import POSITIONAL, Batch
from .channels import Channels
from .decoders import decoder_inputs, needed_part
from .layers import Layer
from .options import Options
from .own_padding import OwnPadding
from .patterns import LayoutError, Patterns, Reducer
from .tensors import first_tensor, map_tensors, tensors_in


class Probe:
    """Gives the patterns that a batch leaves in the layers, and checks nothing across passes."""

    def __init__(self, model: nn.Module, layers: Mapping[str, Layer], options: Options) -> None:
        self.model = needed_part(model, [layer.module for layer in layers.values()])
        self.layers, self.options = layers, options
        self.reducer = Reducer(options)
        self.weights = next((p for p in model.parameters() if p.is_floating_point()), None)
        self.rounding = torch.finfo(torch.float32).eps
        if self.weights is not None:
            gpu = 1e-3 if self.weights.is_cuda else 0  # Convolutions there keep three digits.
            self.rounding = max(torch.finfo(self.weights.dtype).eps, gpu)

    def run(self, batch: Batch) -> list[Patterns]:
        results: list[Patterns] = [{} for _ in range(len(batch.first))]
        inputs = map_tensors(self._copy_input, batch.inputs | decoder_inputs(batch, self.model))
        positional = [inputs.pop(POSITIONAL)] if POSITIONAL in inputs else []
        channels, padding = Channels(), OwnPadding(batch.first)

        def keep(name: str, _module: nn.Module, _inputs: Any, output: Any) -> None:
            key = (name, sum(layer == name for layer, _ in results[0]))
            values = _output_values(output, len(results), name)
            if values.is_floating_point():
                self.rounding = max(self.rounding, torch.finfo(values.dtype).eps)
            sees_targets = batch.targets and "decoder" in self.layers[name].path.split(".")
            seen = batch._replace(real=None, special=None) if sees_targets else batch
            lengths = () if sees_targets else padding.lengths
            for row, pattern in enumerate(
                self.reducer.patterns(key, values, seen, channels, lengths)
            ):
                results[row][key] = pattern

        with ExitStack() as hooks:
            for module in self.model.modules():
                if self.options.picks_tokens and isinstance(module, channels.MAKERS):
                    hooks.enter_context(module.register_forward_hook(channels.hook))
                if self.options.check and getattr(module, "batch_first", True) is False:
                    check = partial(_check_sequence_axis, len(results))
                    hooks.enter_context(nn.Module.register_forward_pre_hook(module, check))
            for name, layer in self.layers.items():
                # A script turns hooks down, but runs them where Python calls it.
                hooks.enter_context(
                    nn.Module.register_forward_hook(layer.module, partial(keep, name))
                )
            hooks.enter_context(padding)
            self.model(*positional, **inputs)
        return results

    def _copy_input(self, values: torch.Tensor) -> torch.Tensor:
        """Give it the weights' device and precision, and keep it safe from in-place layers."""
        if self.weights is None:
            return values.clone()
        dtype = self.weights.dtype if values.is_floating_point() and values.ndim > 1 else None
        return values.to(self.weights.device, dtype, copy=True)


@contextmanager
def evaluating(model: nn.Module) -> Iterator[None]:
    """Put the model in evaluation mode, and afterwards leave it as it was."""
    with torch.no_grad(), ExitStack() as undo:
        # Compiled code and the fused path of nn.TransformerEncoder hide layers from hooks.
        if "torch._dynamo" in sys.modules and hasattr(torch.compiler, "set_stance"):
            undo.enter_context(torch.compiler.set_stance("force_eager"))
        if attention := getattr(torch.backends, "mha", None):
            undo.callback(attention.set_fastpath_enabled, attention.get_fastpath_enabled())
            attention.set_fastpath_enabled(False)
        for module in model.modules():  # A frozen script has no mode.
            undo.callback(setattr, module, "training", getattr(module, "training", False))
        model.eval()
        yield


def _output_values(output: Any, size: int, name: str) -> torch.Tensor:
    values = first_tensor(output, f"The output of layer {name!r}")
    if values.is_complex():
        raise ExportError(f"Layer {name!r} gives complex numbers.")
    if values.ndim < 2 and size in (1, values.numel()):  # Squeezed, or one feature.
        return values.reshape(size, -1)
    if size > 1 and values.shape[:1] != (size,):
        raise LayoutError(f"Layer {name!r} is {tuple(values.shape)} for {size} stimuli.")
    return values


def _check_sequence_axis(size: int, module: nn.Module, inputs: Any) -> None:
    """A second run cannot show that a lone text's tokens are taken for a batch."""
    shape = next(tensors_in(inputs), torch.empty(0)).shape
    if len(shape) == 3 and size == shape[0] == 1 < shape[1]:
        raise ExportError(
            f"A {type(module).__name__} takes the first axis for the sequence, but that holds the "
            "stimuli. Use batch_first=True, or wrap the model to transpose its input."
        )
