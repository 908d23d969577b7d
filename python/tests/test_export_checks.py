"""A stimulus's pattern must depend on that stimulus alone."""

from collections.abc import Iterator
from typing import Any

import pytest
import torch
from torch import nn
from torch.utils import data
from torch.utils.data import DataLoader

from helpers import Apply, assert_kernel_of
from repcompare.export import (
    ExportError,
    compute_kernels,
)

# Loaders

STIMULI = torch.arange(24.0).reshape(6, 4)


def shuffled_batches() -> data.BatchSampler:
    return data.BatchSampler(data.RandomSampler(STIMULI), 2, drop_last=False)


class Stream(data.IterableDataset):
    def __init__(self, read: Any) -> None:
        self.read = read

    def __iter__(self) -> Iterator[torch.Tensor]:
        return iter(self.read())


@pytest.mark.parametrize(
    "settings",
    [
        {"sampler": data.SubsetRandomSampler(range(6))},
        {"sampler": data.WeightedRandomSampler([1.0] * 6, 6)},
        {"sampler": data.DistributedSampler(STIMULI, num_replicas=1, rank=0)},
        {"sampler": data.DistributedSampler(STIMULI, num_replicas=2, rank=0, shuffle=False)},
        {"batch_sampler": shuffled_batches()},
        {"sampler": shuffled_batches(), "batch_size": None},
    ],
)
def test_samplers_that_reorder_are_refused(settings: dict[str, Any]) -> None:
    with pytest.raises(ExportError, match="shuffle=False"):
        compute_kernels(nn.Identity(), "", DataLoader(STIMULI, **settings))


def test_two_stimuli_do_not_pass_by_luck() -> None:
    for _ in range(20):
        with pytest.raises(ExportError, match="shuffle=False"):
            compute_kernels(nn.Identity(), "", DataLoader(STIMULI[:2], 2, shuffle=True))


@pytest.mark.parametrize(
    ("settings", "order"),
    [
        ({"sampler": [4, 0, 2], "batch_size": 2}, [4, 0, 2]),
        ({"batch_size": 3, "drop_last": True}, list(range(6))),
        ({"batch_sampler": [[1], [5, 3]]}, [1, 5, 3]),
        ({"sampler": data.DistributedSampler(STIMULI, 1, 0, shuffle=False)}, list(range(6))),
    ],
)
def test_fixed_orders_are_kept(settings: dict[str, Any], order: list[int]) -> None:
    kernels = compute_kernels(nn.Identity(), "", DataLoader(STIMULI, **settings))
    assert_kernel_of(kernels["output"], STIMULI[order])


@pytest.mark.parametrize(
    "loader",
    [
        DataLoader(STIMULI, 3, collate_fn=lambda rows: torch.stack(rows) + torch.rand(1)),
        DataLoader(Stream(lambda: STIMULI[torch.randperm(6)]), 6),
    ],
)
def test_random_transforms_and_streams_are_refused(loader: DataLoader) -> None:
    with pytest.raises(ExportError, match="other inputs each time"):
        compute_kernels(nn.Identity(), "", loader)


def test_a_stream_that_can_be_read_once_loses_nothing() -> None:
    rows = iter(STIMULI)
    kernels = compute_kernels(nn.Identity(), "", DataLoader(Stream(lambda: rows), 2))
    assert_kernel_of(kernels["output"], STIMULI)


@pytest.mark.parametrize(
    "loader",
    [
        DataLoader(STIMULI, 4, drop_last=True),
        DataLoader(STIMULI, batch_sampler=data.BatchSampler(range(6), 4, drop_last=True)),
        DataLoader(Stream(lambda: STIMULI), 4, drop_last=True),
    ],
)
def test_loaders_that_drop_stimuli_are_refused(loader: DataLoader) -> None:
    with pytest.raises(ExportError, match="drop_last=False"):
        compute_kernels(nn.Identity(), "", loader)


# Models


@pytest.mark.parametrize("size", [1, 2, 4])
def test_random_models_are_refused_unless_told_otherwise(size: int) -> None:
    model, x = Apply(lambda x: x[:, torch.randperm(50)]), torch.randn(4, 50)
    with pytest.raises(ExportError, match="from one run to the next"):
        compute_kernels(model, "", x.split(size))
    assert compute_kernels(model, "", x.split(size), check=False)["output"].shape == (4, 4)


@pytest.mark.parametrize(
    "model",
    [
        nn.BatchNorm1d(4, track_running_stats=False),
        nn.TransformerEncoderLayer(4, 1, 8),  # It takes the first axis for the sequence.
        Apply(lambda x: x.cumsum(dim=0)),
        Apply(lambda x: x + 0.01 * x.mean(dim=0)),
    ],
)
@pytest.mark.parametrize("sizes", [[2, 3], [1, 4]])
def test_models_that_mix_stimuli_are_refused(model: nn.Module, sizes: list[int]) -> None:
    with pytest.raises(ExportError, match="first axis"):
        compute_kernels(model, "", torch.randn(5, 4, 4).split(sizes))


def test_a_lone_stimulus_may_follow_its_sequence_but_not_be_taken_for_it() -> None:
    x, layer = torch.randn(3, 5, 4), nn.TransformerEncoderLayer(4, 1, 8).eval()
    model = nn.Sequential(Apply(lambda x: x.transpose(0, 1)), layer)
    kernels = compute_kernels(model, "1", x.split(1), tokens="mean")
    assert_kernel_of(kernels["1"], model(x).mean(dim=0))
    with pytest.raises(ExportError, match="batch_first=True"):
        compute_kernels(layer, "", x.split(1))


def test_half_precision_does_not_hide_slight_randomness() -> None:
    model = Apply(lambda x: x + 0.03 * torch.randn_like(x))
    with pytest.raises(ExportError, match="from one run to the next"):
        compute_kernels(model, "", torch.randn(4, 50).bfloat16())


def test_a_model_that_cannot_be_checked_names_the_way_out() -> None:
    x, model = torch.randn(4, 3), Apply(lambda x: x.reshape(4, 3))
    with pytest.raises(ExportError, match="check=False"):
        compute_kernels(model, "", x)
    assert_kernel_of(compute_kernels(model, "", x, check=False)["output"], x)
