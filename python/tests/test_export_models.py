"""Architectures that lay out, pad or hide their layers in ways of their own."""

from collections.abc import Callable
from typing import Any

import pytest
import timm
import torch
import torchvision
import transformers
from torch import nn

from helpers import Apply, assert_kernel_of, means, padded, perceptron
from repcompare.export import ExportError, compute_kernels

TEXTS = [[2, 3, 4], [5, 6], [7, 8], [9], [2, 4, 6, 8, 3]]
BATCH = padded(*(text + [0] * (5 - len(text)) for text in TEXTS))


def tiny(family: str, **settings: Any) -> nn.Module:
    sizes = {"hidden_size": 8, "num_hidden_layers": 2, "num_attention_heads": 2, "vocab_size": 10}
    config = getattr(transformers, f"{family}Config")(pad_token_id=0, **sizes, **settings)
    return transformers.AutoModel.from_config(config).eval()


def outputs_alone(model: nn.Module, layer: str, inputs: list[Any]) -> list[torch.Tensor]:
    """What a plain hook sees of each stimulus."""
    seen: list[Any] = []
    with model.get_submodule(layer).register_forward_hook(lambda *call: seen.append(call[2])):
        for given in inputs:
            model(**given) if isinstance(given, dict) else model(given)
    return [output if isinstance(output, torch.Tensor) else output[0] for output in seen]


def ids(texts: list[list[int]]) -> list[torch.Tensor]:
    return [torch.tensor([text]) for text in texts]


# A model's own padding


@pytest.mark.parametrize(
    ("tokens", "reduce"),
    [("mean", means), ("last", lambda x: torch.stack([t[-1] for t in x])), ("each", torch.cat)],
)
def test_longformer_leaves_its_padding_out(tokens: str, reduce: Callable[..., Any]) -> None:
    model = tiny("Longformer", attention_window=16, intermediate_size=8)
    alone = [model(text).last_hidden_state[0] for text in ids(TEXTS)]  # It crops these itself.
    kernels = compute_kernels(model, "encoder.layer.1", BATCH, tokens=tokens, features=False)
    assert_kernel_of(kernels["encoder.layer.1"], reduce(alone), tolerance=1e-5)


@pytest.mark.parametrize(
    "pad",
    [
        lambda x: nn.functional.pad(x, (0, 0, 0, 8 - x.shape[1]), value=3),
        lambda x: torch.cat([x, torch.ones(len(x), 8 - x.shape[1], 4)], dim=1),
    ],
)
def test_padded_hidden_states_are_cut(pad: Callable[..., Any]) -> None:
    model = nn.Sequential(nn.Embedding(10, 4), Apply(pad), nn.Tanh())
    alone = [model[0](text)[0].tanh() for text in ids(TEXTS)]
    assert_kernel_of(compute_kernels(model, "2", ids(TEXTS), tokens="mean")["2"], means(alone))
    assert_kernel_of(compute_kernels(model, "2", ids(TEXTS[1:3]))["2"], torch.stack(alone[1:3]))


def test_tokens_that_a_model_adds_are_kept_unless_their_number_varies() -> None:
    own = torch.randn(1, 6, 4)
    model = nn.Sequential(nn.Embedding(10, 4), Apply(lambda x: torch.cat([own, x], dim=1)))
    kernels = compute_kernels(model, "1", ids(TEXTS), tokens="mean")
    assert_kernel_of(kernels["1"], means([model(text)[0] for text in ids(TEXTS)]))
    model[1] = Apply(lambda x: torch.cat([own[:, x.shape[1] :], x], dim=1))
    with pytest.raises(ExportError, match="own padding"):
        compute_kernels(model, "1", ids(TEXTS), tokens="mean")


# Decoders


def test_a_decoder_predicts_the_text_by_default() -> None:
    config = transformers.T5Config(
        vocab_size=10,
        d_model=8,
        d_kv=4,
        d_ff=8,
        num_layers=1,
        num_heads=2,
        decoder_start_token_id=0,
    )
    model = transformers.T5ForConditionalGeneration(config).eval()
    alone = outputs_alone(
        model, "decoder.block.0", [{"input_ids": x, "labels": x} for x in ids(TEXTS)]
    )
    kernels = compute_kernels(model, None, BATCH, tokens="mean")
    assert list(kernels) == ["encoder.block.0", "decoder.block.0"]
    assert_kernel_of(kernels["decoder.block.0"], means([x[0] for x in alone]), tolerance=1e-5)

    labels = BATCH["input_ids"].masked_fill(BATCH["attention_mask"] == 0, -100)
    given = compute_kernels(model, "decoder.block.0", BATCH | {"labels": labels}, tokens="mean")
    assert_kernel_of(given["decoder.block.0"], means([x[0] for x in alone]), tolerance=1e-5)


# Layers whose first axis is not the stimuli


@pytest.mark.parametrize(("tokens", "reduce"), [("mean", means), ("each", torch.cat)])
def test_opt_folds_its_tokens_into_the_batch(tokens: str, reduce: Callable[..., Any]) -> None:
    model, layer = tiny("OPT", ffn_dim=6, word_embed_proj_dim=8), "decoder.layers.0.fc1"
    kernels = compute_kernels(model, layer, BATCH, tokens=tokens, features=False)
    assert_kernel_of(kernels[layer], reduce(outputs_alone(model, layer, ids(TEXTS))), 1e-5)


def swin() -> nn.Module:
    sizes = {"embed_dim": 6, "depths": (2, 1), "num_heads": (1, 1), "window_size": 2}
    return timm.models.SwinTransformer(img_size=16, **sizes).eval()


@pytest.mark.parametrize("size", [1, 4])
def test_swin_folds_its_windows_into_the_batch(size: int) -> None:
    model, layer, x = swin(), "layers.0.blocks.1.attn", torch.randn(5, 3, 16, 16)
    alone = torch.stack(outputs_alone(model, layer, list(x.split(1))))
    assert_kernel_of(compute_kernels(model, layer, x.split(size))[layer], alone, 1e-5)
    pooled = compute_kernels(model, layer, x.split(size), tokens="mean")
    assert_kernel_of(pooled[layer], alone.mean(dim=(1, 2)), tolerance=1e-5)


@pytest.mark.parametrize("size", [1, 2, 4])
@pytest.mark.parametrize("join", [torch.stack, torch.cat])
def test_time_may_come_before_the_stimuli(join: Callable[..., Any], size: int) -> None:
    model = nn.Sequential(nn.Conv2d(2, 3, 3), Apply(lambda x: join([x * t for t in (1, 2, 3, 4)])))
    x = torch.randn(6, 2, 7, 7)
    maps = model[0](x)
    assert_kernel_of(compute_kernels(model, "1", x.split(size))["1"], 30**0.5 * maps, 1e-5)
    pooled = compute_kernels(model, "1", x.split(size), tokens="mean")
    assert_kernel_of(pooled["1"], 2.5 * maps.mean(dim=(2, 3)), tolerance=1e-5)


@pytest.mark.parametrize("size", [2, 3, 4])
def test_a_sequence_that_comes_first_is_found_even_in_a_square_batch(size: int) -> None:
    x, model = torch.randn(size, size, 5), Apply(lambda x: x.transpose(0, 1))
    assert_kernel_of(compute_kernels(model, "", x, tokens="last")["output"], x[:, -1])


# TorchScript


@pytest.mark.filterwarnings("ignore:.*torch.jit")
@pytest.mark.parametrize(
    "script",
    [
        torch.jit.script,
        lambda model: torch.jit.trace(model, torch.zeros(2, 4)),
        lambda model: torch.jit.freeze(torch.jit.script(model)),
    ],
)
def test_a_script_gives_its_output(script: Callable[..., Any]) -> None:
    x, model = torch.randn(5, 4), perceptron().eval()
    assert_kernel_of(compute_kernels(script(model), None, x)["output"], model(x))
    assert_kernel_of(compute_kernels(nn.Sequential(script(model)), "0", x)["0"], model(x))


@pytest.mark.filterwarnings("ignore:.*torch.jit")
def test_layers_within_a_script_are_refused_with_advice() -> None:
    with pytest.raises(ExportError, match="before scripting or tracing, or name the layer ''"):
        compute_kernels(torch.jit.script(perceptron()), "0", torch.randn(5, 4))


# All blocks


def hugging_face_resnet() -> nn.Module:
    config = transformers.ResNetConfig(embedding_size=4, hidden_sizes=[8], depths=[2])
    return transformers.ResNetModel(config)


def resnet() -> nn.Module:
    return torchvision.models.ResNet(torchvision.models.resnet.BasicBlock, [2, 1, 1, 1])


@pytest.mark.parametrize(
    ("build", "names"),
    [
        (resnet, ["layer1.0", "layer1.1", "layer2.0", "layer3.0", "layer4.0"]),
        (swin, ["layers.0.blocks.0", "layers.0.blocks.1", "layers.1.blocks.0"]),
        (hugging_face_resnet, ["encoder.stages.0.layers.0", "encoder.stages.0.layers.1"]),
        (lambda: nn.Sequential(nn.Conv2d(3, 2, 1), nn.ReLU(), nn.Conv2d(2, 2, 1)), ["0", "2"]),
    ],
)
def test_blocks_are_found_within_stages(build: Callable[[], nn.Module], names: list[str]) -> None:
    assert list(compute_kernels(build(), None, torch.randn(2, 3, 16, 16))) == names


def test_experts_are_parts_of_a_block() -> None:
    block = Apply(lambda x: block.experts[0](x))
    block.experts = nn.ModuleList([perceptron(), perceptron()])
    assert list(compute_kernels(nn.Sequential(block), None, torch.randn(2, 4))) == ["0"]
