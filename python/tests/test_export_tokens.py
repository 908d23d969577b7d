"""Which tokens and positions of a layer make its patterns."""

from typing import Any

import numpy as np
import pytest
import torch
from torch import nn

from helpers import Apply, Text, assert_kernel_of, means, padded
from repcompare.export import ExportError, compute_kernels, export_kernels

TEXTS = [[1, 2, 3, 9], [1, 5, 9], [1, 7, 9]]


def batch() -> dict[str, torch.Tensor]:
    inputs = padded([1, 2, 3, 9], [0, 1, 5, 9], [1, 7, 9, 0])
    return {**inputs, "special_tokens_mask": inputs["input_ids"] == 9}


@pytest.mark.parametrize(
    ("skip", "kept"),
    [("first", slice(1, None)), ("special", slice(-1)), (["first", "special"], slice(1, -1))],
)
def test_skipped_tokens_are_seen_but_not_pooled(skip: Any, kept: slice) -> None:
    model = Text()
    kernels = compute_kernels(model, "gru", batch(), tokens="mean", skip=skip)
    assert_kernel_of(kernels["gru"], means([text[kept] for text in model.alone(*TEXTS)]))


def test_all_tokens_but_the_first_can_be_kept() -> None:
    x = torch.randn(3, 4, 5)
    assert_kernel_of(compute_kernels(nn.Identity(), "", x, skip="first")["output"], x[:, 1:])
    with pytest.raises(ExportError, match="no tokens but those that are skipped"):
        compute_kernels(nn.Identity(), "", x[:, :1], skip="first")


def test_each_token_can_be_a_stimulus() -> None:
    model = Text()
    export_kernels(model, "gru", batch(), "k.npz", stimuli="abc", tokens="each", skip="first")
    expected = torch.cat([text[1:] for text in model.alone(*TEXTS)]).detach()
    with np.load("k.npz") as saved:
        assert saved["__stimuli__"].tolist() == ["a:2", "a:3", "a:4", "b:2", "b:3", "c:2", "c:3"]
        np.testing.assert_allclose(saved["gru"], expected, atol=1e-6)
    kernels = compute_kernels(model, "gru", batch(), tokens="each", skip="first", features=False)
    assert_kernel_of(kernels["gru"], expected)


def test_layers_with_other_tokens_cannot_share_stimuli() -> None:
    model = nn.Sequential(nn.Identity(), Apply(lambda x: x[:, :2]))
    with pytest.raises(ExportError, match="differ in their tokens"):
        compute_kernels(model, "*", torch.randn(2, 3, 4), tokens="each")


# Channels and positions


def channels_last(x: torch.Tensor) -> torch.Tensor:
    return x.movedim(1, -1)


class MapNorm(nn.LayerNorm):
    """ConvNeXt's, whose channels come first."""

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return super().forward(channels_last(x)).movedim(-1, 1)


@pytest.mark.parametrize(
    ("layers", "shape", "positions"),
    [
        ([nn.Conv1d(2, 5, 1)], (2, 7), 2),
        ([nn.Conv1d(2, 5, 1), nn.ReLU()], (2, 5), 2),
        ([nn.Conv1d(2, 5, 1), nn.MaxPool1d(2)], (2, 8), 2),
        ([nn.Conv1d(2, 5, 1), Apply(channels_last)], (2, 7), 1),
        ([nn.Conv1d(2, 5, 1), Apply(channels_last), nn.Linear(5, 7)], (2, 7), 1),
        ([nn.Conv1d(2, 5, 1), Apply(channels_last), nn.Linear(5, 8), nn.GLU()], (2, 7), 1),
        ([nn.BatchNorm1d(2).eval()], (2, 7), 2),
        ([nn.Conv2d(2, 5, 1), nn.ReLU()], (2, 5, 5), (2, 3)),
        ([nn.Conv2d(2, 5, 1), MapNorm(5), nn.ReLU()], (2, 5, 5), (2, 3)),
        ([nn.Conv2d(2, 5, 1), Apply(lambda x: torch.cat([x, x], 1))], (2, 5, 5), (2, 3)),
        ([nn.Conv2d(2, 5, 1), Apply(channels_last), nn.LayerNorm(5), nn.ReLU()], (2, 3, 3), (1, 2)),
    ],
)
def test_the_mean_is_over_positions(layers: list[nn.Module], shape: Any, positions: Any) -> None:
    x, model = torch.randn(3, *shape), nn.Sequential(*layers)
    (kernel,) = compute_kernels(model, str(len(layers) - 1), x, tokens="mean").values()
    assert_kernel_of(kernel, model(x).mean(dim=positions))


def test_an_unclear_channel_axis_must_be_given() -> None:
    x, model = torch.randn(3, 2, 5), nn.Sequential(nn.Conv1d(2, 5, 1), Apply(channels_last))
    with pytest.raises(ExportError, match="channel_axis"):
        compute_kernels(model, "1", x, tokens="mean")
    kernels = compute_kernels(model, "1", x, tokens="mean", channel_axis=-1)
    assert_kernel_of(kernels["1"], model(x).mean(dim=1))


def test_a_feature_map_has_no_first_token() -> None:
    with pytest.raises(ExportError, match="feature map"):
        compute_kernels(nn.Conv2d(2, 5, 1), "", torch.randn(3, 2, 4, 4), tokens="first")
