"""Finding and changing the tensors in nested batches and outputs."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import torch

from ..errors import ExportError


def tensors_in(value: Any) -> Iterator[torch.Tensor]:
    if isinstance(value, torch.Tensor):
        yield value
    elif isinstance(value, (tuple, list, Mapping)):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from tensors_in(item)


def first_tensor(value: Any, description: str) -> torch.Tensor:
    for tensor in tensors_in(value):
        return tensor
    raise ExportError(f"{description} holds no PyTorch tensor.")


def map_tensors(function: Callable[[torch.Tensor], torch.Tensor], value: Any) -> Any:
    if type(value) is dict:
        return {key: map_tensors(function, item) for key, item in value.items()}
    if type(value) in (tuple, list):
        return type(value)(map_tensors(function, item) for item in value)
    return function(value) if isinstance(value, torch.Tensor) else value
