"""Tests of the PyTorch exporter. Run `pytest` in the package root; nothing is downloaded."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

pytest.importorskip("torch")

import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

import export_kernels as exporter
from export_kernels import ExportError, compute_kernels, export_kernels, main, save_kernels


@pytest.fixture(autouse=True)
def _fresh_start(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    torch.manual_seed(1)
    monkeypatch.chdir(tmp_path)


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
    def __init__(self) -> None:
        super().__init__()
        self.embedding = nn.Embedding(10, 4)

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> torch.Tensor:
        return self.embedding(input_ids)


def padded(*texts: list[int]) -> dict[str, torch.Tensor]:
    ids = torch.tensor(texts)
    return {"input_ids": ids, "attention_mask": (ids != 0).long()}


# The file


def test_file_has_layers_in_order_then_names_and_format() -> None:
    names = ["a", "b c", "é/猫", "{x}", 5]
    layers = {"net/last": "3", "file": "0"}
    kernels = export_kernels(perceptron(), layers, torch.randn(5, 4), "k.npz", stimuli=names)
    with np.load("k.npz", allow_pickle=False) as saved:
        assert saved.files == ["net/last", "file", "__stimuli__", "__repcompare_format__"]
        assert saved["__stimuli__"].tolist() == ["a", "b c", "é/猫", "{x}", "5"]
        assert saved["__repcompare_format__"].tolist() == 1
        assert saved["file"].dtype == np.float64
        np.testing.assert_array_equal(saved["file"], kernels["file"])
        np.testing.assert_array_equal(saved["file"], saved["file"].T)
    assert list(Path().iterdir()) == [Path("k.npz")]


def test_unnamed_stimuli_get_automatic_names() -> None:
    save_kernels({"a": np.eye(2)}, "k.npz")
    assert np.load("k.npz")["__stimuli__"].tolist() == ["V1", "V2"]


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
    monkeypatch.setattr(exporter, "BLOCK_VALUES", 1)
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


# Text


@pytest.mark.parametrize(
    ("tokens", "pool"),
    [("mean", lambda t: t.mean(0)), ("first", lambda t: t[0]), ("last", lambda t: t[-1])],
)
def test_pooling_skips_padding_on_either_side(tokens: str, pool: Any) -> None:
    model = Text()
    batches = [padded([1, 2, 3], [4, 5, 0]), padded([0, 0, 6, 7], [8, 9, 1, 2])]
    texts = [[1, 2, 3], [4, 5], [6, 7], [8, 9, 1, 2]]
    expected = torch.stack([pool(model.embedding(torch.tensor(text))) for text in texts])
    kernels = compute_kernels(model, "embedding", batches, tokens=tokens)
    assert_kernel_of(kernels["embedding"], expected)


@pytest.mark.parametrize(
    "batches", [[padded([1, 2], [3, 0])], [padded([1, 2]), padded([3, 4, 5])]], ids=str
)
def test_unequal_texts_need_pooling(batches: list[Any]) -> None:
    with pytest.raises(ExportError, match='tokens="mean"'):
        compute_kernels(Text(), "embedding", batches)


def test_text_without_tokens_is_refused() -> None:
    with pytest.raises(ExportError, match="no tokens"):
        compute_kernels(Text(), "embedding", padded([1, 2], [0, 0]), tokens="mean")


# Mistakes


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda x: x.T, "first axis"),
        (lambda x: x.sum(), "first axis"),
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


# The command line


@pytest.fixture
def photos() -> list[Path]:
    image = pytest.importorskip("PIL.Image")
    Path("photos").mkdir()
    files = [Path("photos", name) for name in ("a.png", "b é.JPG", "c.png")]
    for seed, (file, mode) in enumerate(zip(files, ["RGBA", "RGB", "L"], strict=True)):
        noise = np.random.default_rng(seed).integers(256, size=(40, 30 + seed, 3), dtype=np.uint8)
        image.fromarray(noise).convert(mode).save(file)
    Path("photos/notes.txt").touch()
    Path("photos/._a.png").touch()
    return files


@pytest.fixture
def saved_model() -> str:
    transformers = pytest.importorskip("transformers")
    config = transformers.ResNetConfig(embedding_size=4, hidden_sizes=[8], depths=[1])
    transformers.ResNetForImageClassification(config).save_pretrained("model")
    transformers.ViTImageProcessor(size={"height": 16, "width": 16}).save_pretrained("model")
    return "model"


def test_command_line_exports_a_folder(photos: list[Path], saved_model: str) -> None:
    main([saved_model, "photos", "--layers", "classifier", "--pixels", "--batch-size", "2"])
    model, preprocess = exporter.load_pretrained(saved_model)
    (images,) = exporter.image_batches(photos, preprocess)
    with np.load("kernels.npz") as saved:
        assert saved["__stimuli__"].tolist() == ["a", "b é", "c"]
        assert_kernel_of(saved["pixels"], images)
        assert_kernel_of(saved["classifier"], model(images).logits, tolerance=1e-5)


@pytest.mark.parametrize(
    ("library", "builder"), [("timm", "create_model"), ("torchvision.models", "get_model")]
)
@pytest.mark.usefixtures("photos")
def test_command_line_runs_timm_and_torchvision(
    library: str, builder: str, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]
) -> None:
    module = pytest.importorskip(library)
    build = getattr(module, builder)
    monkeypatch.setattr(module, builder, lambda name, **_: build(name))  # Untrained: no download.
    name = f"{library.split('.')[0]}/resnet18"
    main([name, "--list-layers"])
    assert capsys.readouterr().out.split()[:2] == ["conv1", "Conv2d"]
    main([name, "photos", "--layers", "layer4.*", "fc", "-o", "out.npz"])
    assert np.load("out.npz").files[:3] == ["layer4.0", "layer4.1", "fc"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["resnet18", "--list-layers"], "timm/resnet18, torchvision/resnet18"),
        (["timm/resnet18", "missing", "--layers", "fc"], "missing"),
        (["timm/resnet18", ".", "--layers", "fc"], "holds no images"),
    ],
)
def test_command_line_mistakes_end_in_one_line(arguments: list[str], message: str) -> None:
    with pytest.raises(SystemExit, match=message):
        main(arguments)


def test_images_are_turned_upright_and_bad_ones_are_named() -> None:
    image = pytest.importorskip("PIL.Image")

    def read(name: str) -> torch.Tensor:
        return next(exporter.image_batches([Path(name)], lambda x: torch.tensor(x.size)))

    exif = image.Exif()
    exif[0x0112] = 6  # Orientation: a quarter turn.
    image.new("RGB", (4, 2)).save("turned.jpg", exif=exif)
    assert read("turned.jpg").tolist() == [[2, 4]]
    image.new("I;16", (4, 2)).save("deep.png")
    Path("empty.png").touch()
    for name in ("deep.png", "empty.png"):
        with pytest.raises(ExportError, match=name):
            read(name)
