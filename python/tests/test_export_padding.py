"""Padded texts must give the kernels of the same texts run one by one."""

from types import SimpleNamespace
from typing import Any

import pytest
import torch
import transformers
from torch import nn

from helpers import Apply, Text, assert_kernel_of, means, padded
from repcompare.export import ExportError, compute_kernels

TEXTS = [[1, 2, 3], [4, 5], [6, 7], [8, 9, 1, 2], [3, 3]]
RIGHT = padded([1, 2, 3, 0], [4, 5, 0, 0], [6, 7, 0, 0], [8, 9, 1, 2], [3, 3, 0, 0])
LEFT = padded([0, 1, 2, 3], [0, 0, 4, 5], [0, 0, 6, 7], [8, 9, 1, 2], [0, 0, 3, 3])
IDS, MASK = RIGHT.values()
LABELS = torch.arange(5)


@pytest.mark.parametrize(
    ("tokens", "pool"),
    [("mean", lambda t: t.mean(0)), ("first", lambda t: t[0]), ("last", lambda t: t[-1])],
)
@pytest.mark.parametrize("batch", [RIGHT, LEFT])
def test_padding_on_either_side_changes_nothing(tokens: str, pool: Any, batch: Any) -> None:
    model = Text()
    expected = torch.stack([pool(text) for text in model.alone(*TEXTS)])
    assert_kernel_of(compute_kernels(model, "gru", batch, tokens=tokens)["gru"], expected)


@pytest.mark.parametrize("batch", [(IDS, MASK, LABELS), [*LEFT.values()], (RIGHT, LABELS)])
def test_tuples_keep_their_mask(batch: Any) -> None:
    model = Text()
    kernels = compute_kernels(model, "gru", [batch], tokens="mean")
    assert_kernel_of(kernels["gru"], means(model.alone(*TEXTS)))


def test_a_tuple_may_have_padding_before_every_text() -> None:
    model, (ids, mask) = Text(), LEFT.values()
    kernels = compute_kernels(model, "gru", [(ids[:3], mask[:3], LABELS[:3])], tokens="mean")
    assert_kernel_of(kernels["gru"], means(model.alone(*TEXTS[:3])))


def test_a_model_with_one_input_loses_none_in_a_long_tuple() -> None:
    x = torch.randn(5, 4)
    assert_kernel_of(compute_kernels(nn.Identity(), "", [(x, -x, LABELS)])["output"], x)


@pytest.mark.parametrize(
    ("model", "batch"),
    [
        (Text(), (IDS, LABELS, MASK)),
        (Text(), (IDS, torch.zeros_like(IDS), MASK, LABELS)),
        (Text(), (IDS, 1 - MASK, LABELS)),
        (Text(), (IDS, MASK, IDS, LABELS)),
        (nn.Embedding(10, 4), (IDS, MASK)),
    ],
)
def test_tuples_that_would_lose_an_input_are_refused(model: nn.Module, batch: Any) -> None:
    with pytest.raises(ExportError, match="more than an input and its label"):
        compute_kernels(model, "", [batch], tokens="mean")


@pytest.mark.parametrize(
    "batch", [IDS, {"input": IDS + 1, "mask": MASK}, {"input": IDS + 1, "lengths": MASK.sum(dim=1)}]
)
def test_unmarked_padding_is_refused(batch: Any) -> None:
    with pytest.raises(ExportError, match="the inputs are padded"):
        compute_kernels(nn.Embedding(11, 4, padding_idx=0), "", [batch], tokens="mean")


def test_a_model_that_expects_a_mask_needs_it_even_without_pooling() -> None:
    model = Text()
    model.embedding.padding_idx = 0
    with pytest.raises(ExportError, match="the token 0"):
        compute_kernels(model, "gru", IDS)
    assert_kernel_of(compute_kernels(model, "gru", IDS, check=False)["gru"], model(IDS))


@pytest.mark.parametrize("shape", [(6,), (6, 2)])
def test_sounds_and_sequences_that_end_in_zeros_need_a_mask(shape: tuple[int, ...]) -> None:
    x = torch.randn(3, *shape)
    x[1, 3:] = 0
    with pytest.raises(ExportError, match="final zeros"):
        compute_kernels(nn.Identity(), "", x, tokens="mean")


def test_an_end_of_text_token_is_padding_only_where_it_fills_the_texts_out() -> None:
    model = nn.Embedding(10, 4)
    model.config = SimpleNamespace(eos_token_id=0)
    with pytest.raises(ExportError, match="the token 0"):
        compute_kernels(model, "", LEFT["input_ids"], tokens="mean")
    ids = torch.tensor([[4, 5, 0], [6, 7, 0]])
    assert_kernel_of(compute_kernels(model, "", ids, tokens="mean")["output"], model(ids).mean(1))


def test_a_model_need_not_take_the_mask() -> None:
    model = nn.Embedding(10, 4)
    kernels = compute_kernels(model, "", {"input": IDS, "attention_mask": MASK}, tokens="mean")
    assert_kernel_of(kernels["output"], means([model(torch.tensor(text)) for text in TEXTS]))


@pytest.mark.parametrize("padding", [MASK == 0, MASK.float().log()])
def test_transformer_encoder_takes_its_own_kind_of_mask(padding: torch.Tensor) -> None:
    model = nn.TransformerEncoder(nn.TransformerEncoderLayer(6, 2, 8, batch_first=True), 2).eval()
    x = torch.randn(5, 4, 6)
    kernels = compute_kernels(
        model, "layers.*", {"src": x, "src_key_padding_mask": padding}, tokens="mean"
    )
    alone = [model(x[[i], : len(text)])[0] for i, text in enumerate(TEXTS)]
    assert_kernel_of(kernels["layers.1"], means(alone), tolerance=1e-5)
    assert torch.backends.mha.get_fastpath_enabled()


@pytest.mark.parametrize(
    "batches", [[padded([1, 2], [3, 0])], [padded([1, 2]), padded([3, 4, 5])]], ids=str
)
def test_unequal_texts_need_pooling(batches: list[Any]) -> None:
    with pytest.raises(ExportError, match='tokens="mean"'):
        compute_kernels(Text(), "embedding", batches)


def test_text_without_tokens_is_refused() -> None:
    with pytest.raises(ExportError, match="no tokens"):
        compute_kernels(Text(), "embedding", padded([1, 2], [0, 0]), tokens="mean")


# Models that take only one length


class Listener(nn.Module):
    """Like Whisper's encoder, it makes one token of two frames and takes exactly eight."""

    def __init__(self) -> None:
        super().__init__()
        self.convolution = nn.Conv1d(3, 5, 2, stride=2)

    def forward(self, input_features: torch.Tensor) -> torch.Tensor:
        if input_features.shape[2] != 8:
            raise ValueError("Eight frames, please.")
        return self.convolution(input_features).mT


class Transcriber(nn.Module):
    config = SimpleNamespace(is_encoder_decoder=True, pad_token_id=0)

    def __init__(self) -> None:
        super().__init__()
        self.encoder = Listener()
        self.decoder = nn.Embedding(10, 6)

    def get_encoder(self) -> nn.Module:
        return self.encoder

    def forward(self, input_features: Any, decoder_input_ids: Any, **_: Any) -> None:
        self.encoder(input_features)
        self.decoder(decoder_input_ids)


def sounds() -> dict[str, torch.Tensor]:
    frames = torch.arange(8) < torch.tensor([[8], [3], [6]])
    return {"input_features": torch.randn(3, 3, 8), "attention_mask": frames.long()}


def test_an_encoder_runs_without_its_decoder_and_leaves_out_silence() -> None:
    model, batch = Transcriber(), sounds()
    kernels = compute_kernels(model, ["encoder", "encoder.convolution"], batch, tokens="mean")
    tokens = model.encoder(batch["input_features"])
    for kernel in kernels.values():
        assert_kernel_of(kernel, means([tokens[0], tokens[1, :2], tokens[2, :3]]))


def test_spectrograms_that_end_in_silence_need_a_mask() -> None:
    features = torch.randn(3, 3, 8)
    features[:, :, 5:] = -0.6
    with pytest.raises(ExportError, match="final silence"):
        compute_kernels(Listener(), "", {"input_features": features}, tokens="mean")


def test_a_decoder_is_not_pooled_by_the_mask_of_the_encoder() -> None:
    model, ids = Transcriber(), torch.randint(1, 10, (3, 8))
    model.encoder = nn.Identity()  # Its padding can be cut, but the decoder's tokens must stay.
    batch = {**sounds(), "decoder_input_ids": ids}
    kernels = compute_kernels(model, "decoder", batch, tokens="mean")
    assert_kernel_of(kernels["decoder"], model.decoder(ids).mean(dim=1))
    with pytest.raises(ExportError, match='Add their "decoder_attention_mask"'):
        compute_kernels(model, "decoder", batch | {"decoder_input_ids": IDS[:3]})
    batch |= {"decoder_input_ids": IDS[:3], "decoder_attention_mask": MASK[:3]}
    kernels = compute_kernels(model, "decoder", batch, tokens="mean")
    assert_kernel_of(kernels["decoder"], means([model.decoder(torch.tensor(x)) for x in TEXTS[:3]]))


def test_a_decoder_of_sounds_needs_inputs() -> None:
    with pytest.raises(ExportError, match='need "decoder_input_ids"'):
        compute_kernels(Transcriber(), "decoder", sounds(), tokens="mean")


def test_padding_that_cannot_be_cut_must_be_alike_and_on_the_right() -> None:
    batch = sounds()
    batch["attention_mask"] = batch["attention_mask"].flip(1)
    with pytest.raises(ExportError, match="on the right"):
        compute_kernels(Listener(), "", batch, tokens="mean")

    model = nn.Sequential(nn.Embedding(10, 4), Apply(lambda x: x[:, 2]))
    batches = [padded([1, 2, 0], [1, 2, 3]), padded([1, 2, 3, 0], [1, 2, 0, 0])]
    batches = [{"input": b["input_ids"], "attention_mask": b["attention_mask"]} for b in batches]
    with pytest.raises(ExportError, match="to one length"):
        compute_kernels(model, "1", batches)


@pytest.mark.parametrize("family", ["GPT2", "Roberta", "T5"])
def test_hugging_face_models_ignore_left_padding(family: str) -> None:
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = getattr(transformers, f"{family}Config")(vocab_size=10, pad_token_id=0, **sizes)
    model = transformers.AutoModel.from_config(config).eval()
    layer = "encoder" if family == "T5" else ""
    run = model.get_submodule(layer)
    alone = [run(torch.tensor([text])).last_hidden_state[0] for text in TEXTS]
    (kernel,) = compute_kernels(model, layer, LEFT, tokens="mean").values()
    assert_kernel_of(kernel, means(alone), tolerance=1e-5)
