"""Making sure that a DataLoader gives every stimulus, and in one order."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence, Sized
from itertools import chain, islice
from typing import Any

import numpy as np
import torch
from torch.utils.data import BatchSampler, DataLoader, IterableDataset

from ..errors import ExportError
from .tensors import tensors_in


def in_fixed_order(batches: Iterable[Any]) -> Iterator[Any]:
    """Yield the batches, unless a DataLoader would give other stimuli another time."""
    loader = getattr(batches, "iterable", batches)  # What a progress bar wraps.
    if not isinstance(loader, DataLoader):
        yield from batches
        return
    _check_last_batch(loader)
    if isinstance(loader.dataset, IterableDataset):  # It may be good for just one reading.
        stream = iter(batches)
        first = list(islice(stream, 1))
        yield from chain(first, stream)
        _check_first_batch(loader, first)
    else:
        _check_sampler(loader)
        _check_first_batch(loader, next(iter(loader), None))
        yield from batches


def _check_last_batch(loader: Any) -> None:
    sampler = loader.sampler if loader.batch_sampler is None else loader.batch_sampler
    while isinstance(sampler, BatchSampler):
        source = sampler.sampler
        fills_batches = isinstance(source, Sized) and len(source) % sampler.batch_size == 0
        if sampler.drop_last and sampler.batch_size > 1 and not fills_batches:
            raise ExportError("The DataLoader would lose its last stimuli. Set drop_last=False.")
        sampler = source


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
    for old, new in zip(tensors_in(first), tensors_in(next(iter(loader), None)), strict=False):
        if old.shape != new.shape or not torch.allclose(old, new, equal_nan=True):
            raise ExportError(
                "The DataLoader gives other inputs each time it is read. Turn off its shuffling "
                "and its random transforms."
            )
