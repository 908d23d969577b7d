"""The losses, held against the R package's stored values and against closed forms."""

import csv
import math
from pathlib import Path
from typing import Any

import pytest
import torch
from torch import nn
from torch.utils._python_dispatch import TorchDispatchMode

from repcompare.loss import METRICS, distance

REFERENCE = Path(__file__).parents[2] / "tests/testthat/fixtures/loss-reference.csv"


def waves(rows: int, columns: int, shift: float) -> torch.Tensor:
    """The inputs of helper-loss.R."""
    i, j = torch.arange(1.0, rows + 1).double()[:, None], torch.arange(1.0, columns + 1).double()
    return torch.sin(shift + i * j + i**2 / j)


def gradients(x: torch.Tensor, y: torch.Tensor, *arguments: Any, **settings: Any) -> list[Any]:
    x, y = x.clone().requires_grad_(), y.clone().requires_grad_()
    value = distance(x, y, *arguments, **settings)
    return [value.detach(), *torch.autograd.grad(value, [x, y])]


@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float64, 1e-7), (torch.float32, 2e-3)])
@pytest.mark.parametrize("metric", METRICS)
def test_values_and_gradients_are_those_of_r(metric: str, dtype: Any, tolerance: float) -> None:
    rows = csv.DictReader(REFERENCE.read_text().splitlines())
    cases = [row for row in rows if row["metric"] == metric]
    assert cases
    for case in cases:
        n, p, q = (int(case[key]) for key in ("stimuli", "x_features", "y_features"))
        x, y = waves(n, p, 0) + 0.5, waves(n, q, float(case["shift"])) + 0.5
        value, dx, dy = gradients(
            x.to(dtype),
            y.to(dtype),
            metric,
            noise=None if case["noise"] == "NA" else float(case["noise"]),
            center=case["center"] == "TRUE",
            readouts=int(case["readouts"]),
        )
        assert value.item() == pytest.approx(float(case["value"]), rel=tolerance)
        for gradient, key in [(dx, "x_slope"), (dy, "y_slope")]:
            slope = (gradient * waves(*gradient.shape, 2)).sum().item()
            assert slope == pytest.approx(float(case[key]), abs=tolerance * gradient.abs().sum())


@pytest.mark.parametrize("noise", [0.9, 0.3, 1e-3])
def test_one_differing_direction_has_the_closed_form(noise: float) -> None:
    # Swapping two axes gives a ratio of variances and its inverse: the TVD is a wedge's share.
    x, y = torch.eye(2, dtype=torch.float64)
    ratio = (2 - noise) / noise
    expected = 4 / math.pi * math.atan(math.sqrt(ratio)) - 1
    assert distance(x, y, "tvd", noise=noise).item() == pytest.approx(expected, rel=1e-8)


@pytest.mark.parametrize("dtype", [torch.float64, torch.float32])
@pytest.mark.parametrize("stimuli", [4, 30])
@pytest.mark.parametrize("metric", METRICS)
def test_equal_inputs_give_zero_and_no_gradient(metric: str, stimuli: int, dtype: Any) -> None:
    x = torch.randn(stimuli, 5, dtype=dtype)
    for y in (x, 3 * x.flip(1)):
        assert not any(result.any() for result in gradients(x, y, metric))


@pytest.mark.parametrize("metric", METRICS)
def test_gradients_hold_where_eigenvalues_repeat(metric: str) -> None:
    x = torch.eye(5, dtype=torch.float64, requires_grad=True)
    y = torch.eye(5, dtype=torch.float64)[:, :2].requires_grad_()
    assert torch.autograd.gradcheck(lambda x, y: distance(x, y, metric), (x, y), fast_mode=True)


class Dtypes(TorchDispatchMode):
    seen: frozenset[torch.dtype] = frozenset()

    def __torch_dispatch__(self, function: Any, _: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = function(*args, **(kwargs or {}))
        self.seen |= {getattr(result, "dtype", None)}
        return result


@pytest.mark.parametrize("metric", METRICS)
def test_mixed_precision_works_in_single_and_never_double(metric: str) -> None:
    x, y = (1e25 * torch.randn(9, 2, 2)).bfloat16(), torch.randn(9, 3).half()
    with torch.autocast("cpu"), Dtypes() as dtypes:
        value = distance(x, y, metric)
    assert torch.float32 in dtypes.seen
    assert torch.float64 not in dtypes.seen
    assert value.item() == pytest.approx(distance(x.double(), y, metric).item(), rel=1e-4)


@pytest.mark.parametrize("metric", METRICS)
def test_the_work_stays_on_the_device_of_the_inputs(metric: str) -> None:
    x, y = torch.randn(9, 4), torch.randn(9, 3)
    with torch.device("meta"):  # A tensor made on the default device would hold no values.
        value = distance(x, y, metric)
    assert value == distance(x, y, metric)


def test_a_student_learns_its_teacher_up_to_rotation() -> None:
    teacher, student = nn.Linear(6, 3), nn.Linear(6, 5)
    optimiser = torch.optim.Adam(student.parameters(), lr=0.03)
    for _ in range(150):
        inputs = torch.randn(32, 6)
        optimiser.zero_grad()
        distance(student(inputs), teacher(inputs).detach()).backward()
        optimiser.step()
    inputs = torch.randn(100, 6)
    assert distance(student(inputs), teacher(inputs), "cka_distance") < 0.01


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ({"metric": "cka"}, "metric must be"),
        ({"y": torch.ones(3, 2)}, "same two or more stimuli"),
        ({"y": torch.zeros(4, 2)}, "y is the same for all"),
        ({"y": torch.full((4, 2), 0.1), "center": True}, "y is the same for all"),
        ({"x": torch.full((4, 2), math.nan)}, "x has NaN"),
        ({"noise": 0}, "noise must be"),
        ({"x": torch.ones(4, 2), "y": torch.ones(4, 2), "noise": 1e-30}, "lost in the rounding"),
        ({"readouts": 0}, "readouts must be"),
    ],
)
def test_mistakes_are_named(mistake: dict[str, Any], message: str) -> None:
    with pytest.raises(ValueError, match=message):
        distance(**{"x": torch.randn(4, 2), "y": torch.randn(4, 3), **mistake})
