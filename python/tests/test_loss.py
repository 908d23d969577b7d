"""The losses, held against the core, closed forms and finite differences."""

import math
from functools import partial
from typing import Any

import pytest
import torch
from torch import nn
from torch.utils._python_dispatch import TorchDispatchMode

from repcompare import RepcompareError, alignment, as_representation, compare_kernels
from repcompare.loss import METRICS, distance


def gradients(x: torch.Tensor, y: torch.Tensor, *arguments: Any, **settings: Any) -> list[Any]:
    x, y = x.clone().requires_grad_(), y.clone().requires_grad_()
    value = distance(x, y, *arguments, **settings)
    return [value.detach(), *torch.autograd.grad(value, [x, y])]


@pytest.mark.parametrize(
    ("stimuli", "widths", "likeness", "settings"),
    [
        (8, (30, 11), 0, {}),
        (40, (3, 7), 1, {}),
        (12, (10, 10), 30, {"noise": 0.5, "readouts": 7, "center": False}),
        (6, (1, 1), 0, {"noise": 0.2, "center": False}),
        (20, (25, 4), 0, {"noise": 0.05}),
    ],
)
@pytest.mark.parametrize("metric", METRICS)
def test_values_are_the_cores_and_gradients_their_slopes(
    metric: str, stimuli: int, widths: tuple[int, int], likeness: float, settings: dict[str, Any]
) -> None:
    shared = likeness * torch.randn(stimuli, max(widths)).double()
    x, y = (0.5 + shared[:, :width] + torch.randn(stimuli, width) for width in widths)
    dx, dy = torch.randn_like(x), torch.randn_like(y)

    def core(step: float) -> float:
        pair = [as_representation(x + step * dx), as_representation(y + step * dy)]
        table = compare_kernels(pair, None, metric, method="exact", **{"center": True, **settings})
        return table["estimate"].item()

    slope = (core(1e-4) - core(-1e-4)) / 2e-4
    for dtype, tolerance in [(torch.float64, 1e-6), (torch.float32, 2e-3)]:
        value, by_x, by_y = gradients(x.to(dtype), y.to(dtype), metric, **settings)
        assert value.item() == pytest.approx(core(0), rel=tolerance)
        size = by_x.abs().sum() + by_y.abs().sum()
        assert abs((by_x * dx).sum() + (by_y * dy).sum() - slope) < tolerance * size


def test_the_alignment_sees_past_a_huge_feature_in_single_precision() -> None:
    x, y = torch.randn(2, 60, 20)
    y += x
    x[:, 0] *= 1e4
    expected = 1 - alignment(as_representation(x), as_representation(y))
    assert distance(x, y, "alignment_distance").item() == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("noise", [0.9, 0.3, 1e-3])
def test_one_differing_direction_has_the_closed_form(noise: float) -> None:
    # Swapping two axes gives a ratio of variances and its inverse: the TVD is a wedge's share.
    x, y = torch.eye(2, dtype=torch.float64)
    ratio = (2 - noise) / noise
    expected = 4 / math.pi * math.atan(math.sqrt(ratio)) - 1
    assert distance(x, y, "tvd", noise=noise, center=False).item() == pytest.approx(
        expected, rel=1e-8
    )


@pytest.mark.parametrize("dtype", [torch.float64, torch.float32])
@pytest.mark.parametrize("stimuli", [4, 30])
@pytest.mark.parametrize("metric", METRICS)
def test_equal_inputs_give_zero_and_no_gradient(metric: str, stimuli: int, dtype: Any) -> None:
    x = torch.randn(stimuli, 5, dtype=dtype)
    for y in (x, 3 * x.flip(1)):
        assert not any(result.any() for result in gradients(x, y, metric))


@pytest.mark.parametrize("metric", METRICS[:-1])
def test_gradients_hold_where_eigenvalues_repeat(metric: str) -> None:
    x = torch.eye(5, dtype=torch.float64, requires_grad=True)
    y = torch.eye(5, dtype=torch.float64)[:, :2].requires_grad_()
    assert torch.autograd.gradcheck(lambda x, y: distance(x, y, metric), (x, y), fast_mode=True)


@pytest.mark.parametrize("stimuli", [7, 30])
@pytest.mark.parametrize("metric", METRICS)
def test_second_derivatives_are_right_or_refused(metric: str, stimuli: int) -> None:
    x = torch.randn(stimuli, 2).double().repeat(1, 3).requires_grad_()  # Zero contrasts repeat.
    y = torch.randn(stimuli, 2).double().requires_grad_()

    def check() -> bool:
        return torch.autograd.gradgradcheck(
            partial(distance, metric=metric), (x, y), fast_mode=True
        )

    if stimuli == 7 and metric not in ("tvd", "jsd", "js_divergence", "alignment_distance"):
        assert check()
    else:
        with pytest.raises(RepcompareError, match="no second derivatives"):
            check()
        with pytest.raises(RepcompareError, match="no second derivatives"):
            torch.autograd.functional.hvp(lambda x: distance(x, y, metric), x, torch.ones_like(x))


@pytest.mark.parametrize("metric", METRICS)
def test_functional_gradients_work_too(metric: str) -> None:
    x, y = torch.randn(30, 6), torch.randn(30, 3)
    torch.testing.assert_close(torch.func.grad(distance)(x, y, metric), gradients(x, y, metric)[1])


def test_tokens_are_the_stimuli_and_padding_counts_for_nothing() -> None:
    mask = torch.arange(12) < torch.tensor([[12], [5], [9], [3]])
    x, y = (torch.randn(4, 12, width).where(mask[..., None], math.nan) for width in (16, 8))
    value, by_x, _ = gradients(x, y, "tvd", mask.long())
    assert value == distance(x[mask], y[mask], "tvd") > 0.9
    assert not by_x[~mask].any()

    x_means, y_means = (states.nanmean(dim=1) for states in (x, y))
    pooled = distance(x, y_means, mask=mask, tokens="mean")
    torch.testing.assert_close(pooled, distance(x_means, y_means))


def test_three_axes_need_a_choice_and_feature_maps_are_flattened() -> None:
    x, y = torch.randn(2, 4, 6, 5)
    with pytest.raises(RepcompareError, match="Say what the stimuli are"):
        distance(x, y)
    assert distance(x, y, tokens="each") == distance(x.flatten(0, 1), y.flatten(0, 1))
    flattened = distance(x.flatten(1), y.flatten(1))
    assert distance(x, y, tokens="all") == distance(x[:, None], y[:, None]) == flattened


def test_features_are_centred_by_default_and_standardised_on_request() -> None:
    x, y = torch.randn(2, 12, 5).double()
    x[:, 0] = 3
    torch.testing.assert_close(distance(x + 7, y), distance(x, y))
    pair = [as_representation(features, standardize=True) for features in (x, y)]
    expected = compare_kernels(pair, metrics="bhattacharyya")["estimate"].item()
    value, by_x, _ = gradients(x * torch.logspace(-9, 9, 5), y, standardize=True)
    assert value.item() == pytest.approx(expected)
    assert by_x.isfinite().all()


class Dtypes(TorchDispatchMode):
    seen: frozenset[torch.dtype] = frozenset()

    def __torch_dispatch__(self, function: Any, _: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = function(*args, **(kwargs or {}))
        self.seen |= {getattr(result, "dtype", None)}
        return result


@pytest.mark.parametrize("metric", METRICS)
def test_mixed_precision_works_in_single_and_never_double(metric: str) -> None:
    x, y = (1e25 * torch.randn(9, 2, 2, 1)).bfloat16(), torch.randn(9, 3).half()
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
        ({"y": torch.full((4, 2), 0.1)}, "y is the same for all"),
        ({"x": torch.full((4, 2), math.nan)}, "x has NaN"),
        ({"noise": 0}, "noise must be"),
        ({"noise": 1e-30}, "lost in the rounding"),
        ({"x": torch.eye(4), "metric": "alignment_distance"}, "flat spectrum"),
        ({"tokens": "first"}, "tokens must be"),
        ({"mask": torch.ones(3)}, "mask must hold"),
        ({"mask": torch.tensor([0, 0, 0, -math.inf])}, "mask must hold"),
        ({"mask": torch.ones(4), "tokens": "all"}, "A mask needs"),
        ({"readouts": 0}, "readouts must be"),
    ],
)
def test_mistakes_are_named(mistake: dict[str, Any], message: str) -> None:
    with pytest.raises(ValueError, match=message):
        distance(**{"x": torch.randn(4, 2), "y": torch.randn(4, 3), **mistake})
