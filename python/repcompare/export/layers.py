"""Finding a model's layers: by name, or all its blocks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from fnmatch import fnmatchcase
from typing import NamedTuple

import torch
from torch import nn

from ..errors import ExportError
from .signature import has_decoder, reads_text

LayerNames = Sequence[str] | Mapping[str, str] | None
CONTAINERS = (nn.Sequential, nn.ModuleList)


class Layer(NamedTuple):
    path: str
    module: nn.Module


def find_layers(model: nn.Module, names: LayerNames) -> dict[str, Layer]:
    """Return the layer behind each kernel."""
    named = model.named_modules(remove_duplicate=False)
    modules = {_uncompiled(name): module for name, module in named}
    if names is None:
        names = {_uncompiled(name): name for name in _default_names(model)}
    elif not isinstance(names, Mapping):
        patterns = [names] if isinstance(names, str) else names
        names = {name: name for pattern in patterns for name in _expand(pattern, modules)}
    if not names:
        raise ExportError("Name at least one layer.")
    return {label or "output": _find(_uncompiled(name), modules) for label, name in names.items()}


def _find(path: str, modules: Mapping[str, nn.Module]) -> Layer:
    if path not in modules:
        nearest = get_close_matches(path, modules, cutoff=0)
        raise ExportError(f"The model has no layer {path!r}. The nearest are {nearest}.")
    parts = path.split(".") if path else []
    for outer in (".".join(parts[:depth]) for depth in range(len(parts))):
        if isinstance(modules[outer], torch.jit.ScriptModule):
            raise ExportError(
                f"Layer {path!r} runs within TorchScript, where it cannot be watched. Use the "
                f"model as it was before scripting or tracing, or name the layer {outer!r} for "
                "the script's output."
            )
    return Layer(path, modules[path])


def _expand(pattern: str, names: Iterable[str]) -> list[str]:
    """Return the names that match, or else the pattern, for the error message."""
    plain = _uncompiled(pattern)
    peers = (name for name in names if name and name.count(".") == plain.count("."))
    return [name for name in peers if fnmatchcase(name, plain)] or [pattern]


def _uncompiled(name: str) -> str:
    return ".".join(part for part in str(name).split(".") if part != "_orig_mod")


def _default_names(model: nn.Module) -> list[str]:
    """The blocks; in a plain stack such as VGG, the layers with weights; or else the output."""
    names = list(_blocks(model)) or list(_weighted(model)) or [""]
    if has_decoder(model) and not reads_text(model):  # Such a decoder needs a transcript.
        return [name for name in names if "decoder" not in name.split(".")]
    return names


def _parts(module: nn.Module) -> list[tuple[str, nn.Module]]:
    return [] if isinstance(module, torch.jit.ScriptModule) else list(module.named_children())


def _blocks(module: nn.Module, prefix: str = "") -> Iterator[str]:
    """A block is a member of a list that has parts of its own, and is no stage of blocks."""
    for name, part in _parts(module):
        if isinstance(module, CONTAINERS) and _parts(part) and not _is_stage(part):
            yield prefix + name
        else:
            yield from _blocks(part, f"{prefix}{name}.")


def _is_stage(module: nn.Module) -> bool:
    lists = [module, *(part for name, part in _parts(module) if name in ("blocks", "layers"))]
    return any(_parts(member) for x in lists if isinstance(x, CONTAINERS) for member in x)


def _weighted(module: nn.Module, prefix: str = "") -> Iterator[str]:
    for name, part in _parts(module):
        if _parts(part):
            yield from _weighted(part, f"{prefix}{name}.")
        elif list(part.parameters()):
            yield prefix + name
