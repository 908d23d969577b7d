"""Finding layers by name."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from fnmatch import fnmatchcase

from torch import nn

from .errors import ExportError


def find_layers(
    modules: Mapping[str, nn.Module], layers: Sequence[str] | Mapping[str, str]
) -> dict[str, str]:
    """Return the name of each kernel's module."""
    if not isinstance(layers, Mapping):
        patterns = [layers] if isinstance(layers, str) else layers
        layers = {name: name for pattern in patterns for name in _expand(pattern, modules)}
    if not layers:
        raise ExportError("Name at least one layer.")
    for name in layers.values():
        if uncompiled(name) not in modules:
            nearest = get_close_matches(str(name), modules, cutoff=0)
            raise ExportError(f"The model has no layer {name!r}. The nearest are {nearest}.")
    return {label or "output": uncompiled(name) for label, name in layers.items()}


def _expand(pattern: str, names: Iterable[str]) -> list[str]:
    """Return the names that match, or else the pattern, for the error message."""
    plain = uncompiled(pattern)
    peers = (name for name in names if name and name.count(".") == plain.count("."))
    return [name for name in peers if fnmatchcase(name, plain)] or [pattern]


def uncompiled(name: str) -> str:
    return ".".join(part for part in str(name).split(".") if part != "_orig_mod")
