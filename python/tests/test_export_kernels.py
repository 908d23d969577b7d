"""The exporter's files, numbers and refusals."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

from helpers import Apply, assert_kernel_of, perceptron
from repcompare.export import ExportError, compute_kernels, export_kernels, storage

# The file


def test_file_has_layers_in_order_then_names_and_format() -> None:
    names = ["a", "b c", "é/猫", "{x}", 5]
    layers = {"net/last": "3", "file": "0"}
    kernels = export_kernels(perceptron(), layers, torch.randn(5, 4), "k.npz", stimuli=names)
    with np.load("k.npz", allow_pickle=False) as saved:
        notes = ["__preprocessing__", "__stimuli__", "__repcompare_format__"]
        assert saved.files == ["net/last", "file", *notes]
        assert saved["__stimuli__"].tolist() == ["a", "b c", "é/猫", "{x}", "5"]
        assert saved["__repcompare_format__"].tolist() == 3
        assert saved["file"].dtype == np.float64
        np.testing.assert_array_equal(saved["file"], kernels["file"])
        np.testing.assert_array_equal(saved["file"], saved["file"].T)
    assert list(Path().iterdir()) == [Path("k.npz")]


@pytest.mark.parametrize(("names", "message"), [("ab", "2 stimulus names"), ("aba", "'a' occurs")])
def test_wrong_names_leave_an_earlier_file_alone(names: str, message: str) -> None:
    Path("k.npz").write_text("earlier")
    with pytest.raises(ExportError, match=message):
        export_kernels(perceptron(), "0", torch.randn(3, 4), "k.npz", stimuli=list(names))
    assert Path("k.npz").read_text() == "earlier"


@pytest.mark.parametrize("path", [".", "missing/k.npz"])
def test_unusable_output_is_refused_before_any_work(path: str) -> None:
    with pytest.raises(ExportError, match="Cannot write"):
        export_kernels(perceptron(), "0", [], path)


# The numbers


@pytest.mark.parametrize("dtype", [torch.float64, torch.float32, torch.float16, torch.bfloat16])
def test_sums_are_double_precision_across_blocks_and_batches(
    dtype: torch.dtype, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(storage, "BLOCK_VALUES", 1)
    x = (100 + torch.randn(7, 5, 11, 61, dtype=torch.float64)).to(dtype)
    kernels = compute_kernels(nn.Sequential(nn.Identity()), "0", x.split(3), pixels=True)
    assert list(kernels) == ["pixels", "0"]
    for kernel in kernels.values():
        assert_kernel_of(kernel, x, tolerance=1e-14)


def test_in_place_relu_changes_neither_earlier_layers_nor_the_inputs() -> None:
    x = torch.randn(5, 4)
    original = x.clone()
    model = nn.Sequential(nn.ReLU(inplace=True), nn.Linear(4, 6), nn.ReLU(inplace=True))
    kernels = compute_kernels(model, ["1", "2"], [x], pixels=True)
    assert torch.equal(x, original)
    assert_kernel_of(kernels["pixels"], x)
    assert_kernel_of(kernels["1"], model[1](x.relu()))
    assert_kernel_of(kernels["2"], model[1](x.relu()).relu())


@pytest.mark.parametrize(
    "wrap", [lambda x: (x, -x[:1]), lambda x: {"a": None, "b": x}, lambda x: [None, (x, 1)]]
)
def test_first_tensor_of_a_structured_output_is_used(wrap: Any) -> None:
    x = torch.randn(5, 4)
    assert_kernel_of(compute_kernels(nn.Sequential(Apply(wrap)), "0", x)["0"], x)


def test_each_call_of_a_shared_module_has_its_own_kernel() -> None:
    x, shared = torch.randn(5, 4), nn.Linear(4, 4)
    kernels = compute_kernels(nn.Sequential(shared, shared), "0", x.split(2))
    assert list(kernels) == ["0#1", "0#2"]
    assert_kernel_of(kernels["0#1"], shared(x))
    assert_kernel_of(kernels["0#2"], shared(shared(x)))


def test_loaders_and_generators_are_read_without_dropout() -> None:
    x, model = torch.randn(5, 4), perceptron()
    loader = DataLoader(TensorDataset(x, torch.arange(5)), batch_size=2)
    for batches in (loader, (batch for batch in x.split(3))):
        assert_kernel_of(compute_kernels(model, "3", batches)["3"], model[3](model[:2](x)))


def test_patterns_match_within_one_part_of_a_name() -> None:
    model = nn.Sequential(perceptron(), nn.Identity())
    kernels = compute_kernels(model, ["*", "0.[03]", ""], torch.randn(2, 4))
    assert list(kernels) == ["0", "1", "0.0", "0.3", "output"]


def test_model_is_left_as_it_was_even_after_a_failure() -> None:
    def failing() -> Iterator[torch.Tensor]:
        yield torch.randn(2, 4)
        raise KeyboardInterrupt

    model = perceptron()
    model[1].eval()
    with pytest.raises(KeyboardInterrupt):
        compute_kernels(model, "*", failing())
    assert [module.training for module in model.modules()] == [True, True, False, True, True]
    assert not any(module._forward_hooks for module in model.modules())
    assert not list(Path().iterdir())


# Normalisation and features


def normalized(x: torch.Tensor, standardize: bool, normalize: str) -> torch.Tensor:
    x = ((x - x.mean(dim=0)) / x.std(dim=0)).nan_to_num() if standardize else x
    x = x - x.mean(dim=1, keepdim=True) if normalize == "correlation" else x
    return x if normalize == "none" else x / x.norm(dim=1, keepdim=True)


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("normalize", ["none", "cosine", "correlation"])
@pytest.mark.parametrize("width", [3, 2500])
def test_features_are_standardised_and_then_normalised(
    standardize: bool, normalize: str, width: int, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(storage, "BLOCK_VALUES", 1)
    x = 5 + torch.randn(7, width, dtype=torch.float64)
    x[:, 1] = 2
    options = {"standardize": standardize, "normalize": normalize, "features": True}
    result = compute_kernels(nn.Identity(), "", x.split(3), **options)["output"]
    expected = normalized(x, standardize, normalize)
    np.testing.assert_allclose(result, expected if width < 7 else expected @ expected.T, atol=1e-9)


@pytest.mark.parametrize(("normalize", "value"), [("cosine", 0), ("correlation", 0.1)])
def test_flat_patterns_cannot_be_normalised(normalize: str, value: float) -> None:
    x = torch.randn(3, 7, dtype=torch.float64)
    x[1] = value
    with pytest.raises(ExportError, match="Stimulus 2 has a flat pattern"):
        compute_kernels(nn.Identity(), "", x, normalize=normalize)


def test_narrow_layers_can_stay_features() -> None:
    x, model = torch.randn(5, 4), perceptron().eval()
    export_kernels(model, ["0", "3"], x, "k.npz", features=True)
    with np.load("k.npz") as saved:
        assert saved["__features__"].tolist() == ["3"]
        assert saved["3"].dtype == np.float32
        np.testing.assert_allclose(saved["3"], model(x).detach(), rtol=1e-6)
        assert_kernel_of(saved["0"], model[0](x))


# Unusual models


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16, torch.float64])
def test_inputs_take_the_precision_of_the_weights(dtype: torch.dtype) -> None:
    x, model = torch.randn(5, 4), perceptron().eval().to(dtype)
    assert_kernel_of(compute_kernels(model, "3", x)["3"], model(x.to(dtype)))


def test_compiled_models_and_parts_show_their_layers() -> None:
    x, model = torch.randn(5, 4), perceptron().eval()
    compiled = torch.compile(model, backend="eager")
    with torch.no_grad():
        compiled(x)  # Code that is compiled already ignores new hooks.
    for whole, name in [
        (compiled, "0"),
        (compiled, "_orig_mod.0"),
        (nn.Sequential(compiled), "0.0"),
    ]:
        (kernel,) = compute_kernels(whole, name, x).values()
        assert_kernel_of(kernel, model[0](x))


def test_squeezed_outputs_are_understood_in_batches_of_one() -> None:
    x = torch.randn(3, 4)
    assert_kernel_of(compute_kernels(Apply(torch.squeeze), "", x.split(2))["output"], x)


# Mistakes


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda x: x / 0, "NaN or infinite"),
        (lambda x: x * 1j, "complex"),
        (lambda x: None, "no PyTorch tensor"),
    ],
)
def test_unusable_outputs_are_refused(function: Any, message: str) -> None:
    with pytest.raises(ExportError, match=message):
        compute_kernels(nn.Sequential(Apply(function)), "0", torch.randn(3, 4))


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ({"layers": ["00"]}, r"no layer '00'. The nearest are \['0'"),
        ({"layers": []}, "at least one layer"),
        ({"layers": {"pixels": "0"}, "pixels": True}, "'pixels' occurs"),
        ({"batches": []}, "no stimuli"),
        ({"batches": [np.zeros((2, 4))]}, "no PyTorch tensor"),
        ({"batches": DataLoader(torch.zeros(3, 4), shuffle=True)}, "shuffle=False"),
        ({"tokens": "max"}, "tokens must be"),
        ({"skip": "last"}, "skip must be"),
        ({"normalize": True}, "normalize must be"),
        ({"channel_axis": 0}, "channel_axis must be"),
        ({"skip": "special"}, "special_tokens_mask"),
        ({"tokens": "each"}, "no tokens to make stimuli"),
        ({"tokens": "words"}, "text_batches"),
        ({"tokens": "each", "pixels": True}, "no kernel of the pixels"),
    ],
)
def test_mistakes_are_named(mistake: dict[str, Any], message: str) -> None:
    with pytest.raises(ExportError, match=message):
        compute_kernels(perceptron(), **{"layers": "0", "batches": torch.randn(3, 4), **mistake})


@pytest.mark.parametrize(("sizes", "message"), [([1, 1], "never runs"), ([2, 1], "more often")])
def test_skipped_layers_are_refused(sizes: list[int], message: str) -> None:
    model = Apply(lambda x: model.layer(x) if len(x) > 1 else x)
    model.layer = nn.Identity()
    with pytest.raises(ExportError, match=message):
        compute_kernels(model, "layer", [torch.randn(size, 4) for size in sizes])
