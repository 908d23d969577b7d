"""Small models and inputs for the tests of the exporter."""

from typing import Any

import numpy as np
import torch
from torch import nn


def assert_kernel_of(kernel: np.ndarray, features: torch.Tensor, tolerance: float = 1e-6) -> None:
    rows = features.detach().reshape(len(features), -1).double()
    expected = (rows @ rows.T).numpy()
    np.testing.assert_allclose(kernel, expected, rtol=0, atol=tolerance * expected.max())


def perceptron() -> nn.Sequential:
    return nn.Sequential(nn.Linear(4, 6), nn.ReLU(inplace=True), nn.Dropout(), nn.Linear(6, 3))


class Apply(nn.Module):
    def __init__(self, function: Any) -> None:
        super().__init__()
        self.function = function

    def forward(self, x: torch.Tensor) -> Any:
        return self.function(x)


class Text(nn.Module):
    """Padding would shift its positions, and leak through its convolution and its GRU."""

    def __init__(self) -> None:
        super().__init__()
        self.embedding = nn.Embedding(10, 4)
        self.position = nn.Embedding(10, 4)
        self.convolution = nn.Conv1d(4, 5, 3, padding=1)
        self.gru = nn.GRU(5, 3, batch_first=True, bidirectional=True)

    def forward(self, input_ids: torch.Tensor, attention_mask: Any = None) -> torch.Tensor:
        x = self.embedding(input_ids) + self.position(torch.arange(input_ids.shape[1]))
        return self.gru(self.convolution(x.mT).mT)[0]

    def alone(self, *texts: list[int]) -> list[torch.Tensor]:
        return [self(torch.tensor([text]))[0] for text in texts]


def padded(*texts: list[int]) -> dict[str, torch.Tensor]:
    ids = torch.tensor(texts)
    return {"input_ids": ids, "attention_mask": (ids != 0).long()}


def means(texts: list[torch.Tensor]) -> torch.Tensor:
    return torch.stack([text.mean(dim=0) for text in texts])
