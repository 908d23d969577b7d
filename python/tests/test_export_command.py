"""The exporter's command line."""

import importlib
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from PIL import Image

from helpers import Text, assert_kernel_of, means
from repcompare import export as exporter
from repcompare.export import ExportError, named
from repcompare.export.command import main
from repcompare.export.pretrained import Pretrained


@pytest.fixture
def photos() -> list[Path]:
    Path("photos").mkdir()
    files = [Path("photos", name) for name in ("a.png", "b é.JPG", "c.png")]
    for seed, (file, mode) in enumerate(zip(files, ["RGBA", "RGB", "L"], strict=True)):
        noise = np.random.default_rng(seed).integers(256, size=(40, 30 + seed, 3), dtype=np.uint8)
        Image.fromarray(noise).convert(mode).save(file)
    Path("photos/notes.txt").touch()
    Path("photos/._a.png").touch()
    return files


@pytest.fixture
def saved_model() -> str:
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
    module = importlib.import_module(library)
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

    def read(name: str) -> torch.Tensor:
        return next(exporter.image_batches([Path(name)], lambda x: torch.tensor(x.size)))

    exif = Image.Exif()
    exif[0x0112] = 6  # Orientation: a quarter turn.
    Image.new("RGB", (4, 2)).save("turned.jpg", exif=exif)
    assert read("turned.jpg").tolist() == [[2, 4]]
    Image.new("I;16", (4, 2)).save("deep.png")
    Path("empty.png").touch()
    for name in ("deep.png", "empty.png"):
        with pytest.raises(ExportError, match=name):
            read(name)


# Texts


class Digits:
    """A tokeniser without a pad token, which starts each text with a special one."""

    model_max_length = 5

    def __call__(self, text: str, **_: bool) -> dict[str, list[int]]:
        ids = [9, *map(int, text.split())]
        special = [int(token == 9) for token in ids]
        return {"input_ids": ids, "attention_mask": [1] * len(ids), "special_tokens_mask": special}

    def decode(self, ids: list[int]) -> str:
        return f" <{ids[0]}>"


@pytest.fixture
def text_model(monkeypatch: pytest.MonkeyPatch) -> Text:
    model = Text()
    monkeypatch.setattr(named, "load_pretrained", lambda *_: Pretrained(model, Digits()))
    Path("texts.txt").write_bytes(b"\xef\xbb\xbf1 2\r\n\r\n0\r\n3 4 5\r\n")
    return model


def test_command_line_exports_a_file_of_texts(text_model: Text) -> None:
    main(["a/b", "texts.txt", "--layers", "gru", "--skip", "special", "--batch-size", "2"])
    alone = text_model.alone([9, 1, 2], [9, 0], [9, 3, 4, 5])
    with np.load("kernels.npz") as saved:
        assert saved["__stimuli__"].tolist() == ["1 2", "0", "3 4 5"]
        assert_kernel_of(saved["gru"], means([text[1:] for text in alone]))


@pytest.mark.usefixtures("text_model")
def test_command_line_names_tokens_by_text_place_and_word() -> None:
    main(["a/b", "texts.txt", "--layers", "gru", "--tokens", "each", "--normalize", "cosine"])
    with np.load("kernels.npz") as saved:
        assert saved["__stimuli__"][1:5].tolist() == ["1:2 <1>", "1:3 <2>", "2:1 <9>", "2:2 <0>"]
        np.testing.assert_allclose(np.linalg.norm(saved["gru"], axis=1), 1, rtol=1e-6)


@pytest.mark.parametrize(
    ("contents", "message"),
    [(b"1\n1 2 3 4 5", "Text 2 has 6 tokens"), (b"\xe9", "UTF-8"), (b"\n", "no stimuli")],
)
@pytest.mark.usefixtures("text_model")
def test_unusable_texts_are_named(contents: bytes, message: str) -> None:
    Path("texts.txt").write_bytes(contents)
    with pytest.raises(SystemExit, match=message):
        main(["a/b", "texts.txt", "--layers", "gru"])


def test_an_image_model_refuses_texts() -> None:
    Path("texts.txt").write_text("A text")
    with pytest.raises(SystemExit, match="takes images, not texts"):
        main(["timm/resnet18", "texts.txt"])
