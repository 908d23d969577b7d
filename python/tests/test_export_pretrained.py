"""Models that are loaded by name, from tiny folders, and the words of their texts."""

from pathlib import Path
from typing import Any

import numpy as np
import pytest
import tokenizers
import torch
import transformers
from PIL import Image

from helpers import assert_kernel_of, means
from repcompare import read_kernels
from repcompare.export import ExportError, load_pretrained, pretrained_kernels, save_kernels
from repcompare.export.words import word_spans

TEXTS = ["The cat isn't here.", "A well-fed café cat--asleep", "Dogs, too!"]
WORDS = [
    ["The", "cat", "isn't", "here"],
    ["A", "well-fed", "café", "cat", "asleep"],
    ["Dogs", "too"],
]
NAMES = [f"{t}:{w} {word}" for t, text in enumerate(WORDS, 1) for w, word in enumerate(text, 1)]
SIZES = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 2, "num_attention_heads": 2}


def save_tokenizer(folder: str, by_letter: bool) -> None:
    """Letters after a start token, or pieces of bytes that take in the space before a word."""
    tokenizer = tokenizers.Tokenizer(tokenizers.models.BPE())
    splitting = tokenizers.pre_tokenizers
    tokenizer.pre_tokenizer = splitting.Whitespace() if by_letter else splitting.ByteLevel()
    size = 0 if by_letter else 45
    trainer = tokenizers.trainers.BpeTrainer(vocab_size=size, special_tokens=["<pad>", "<s>"])
    tokenizer.train_from_iterator(TEXTS, trainer)
    if by_letter:
        template = tokenizers.processors.TemplateProcessing
        tokenizer.post_processor = template("<s> $A", special_tokens=[("<s>", 1)])
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)


def text_model(folder: str) -> str:
    transformers.LlamaModel(transformers.LlamaConfig(vocab_size=50, **SIZES)).save_pretrained(
        folder
    )
    save_tokenizer(folder, by_letter=folder == "letters")
    return folder


def photos() -> list[Path]:
    files = [Path(f"{name}.png") for name in "abc"]
    for seed, file in enumerate(files):
        shape = (16, 16 + 20 * seed, 3)
        Image.fromarray(np.random.default_rng(seed).integers(256, size=shape, dtype="u1")).save(
            file
        )
    return files


# Words and samples


def test_a_word_is_the_mean_of_its_tokens() -> None:
    kernels = pretrained_kernels(text_model("letters"), TEXTS, "norm", tokens="words")
    model, tokenizer = load_pretrained("letters")
    states = model(**tokenizer(TEXTS[0], return_tensors="pt")).last_hidden_state[0].detach()
    expected = means([states[1:4], states[4:7], states[7:12], states[12:16]])
    np.testing.assert_allclose(kernels["norm"][:4], expected, atol=1e-5)


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ({}, NAMES),
        ({"skip": "first"}, [name for name in NAMES if ":1 " not in name]),
        ({"max_words": 2}, [name for name in NAMES if name[2] in "12"]),
    ],
)
def test_tokenisers_agree_on_words(options: dict[str, Any], names: list[str]) -> None:
    for folder in ("letters", "bytes"):
        kernels = pretrained_kernels(text_model(folder), TEXTS, tokens="words", **options)
        assert list(kernels) == ["layers.0", "layers.1"]
        assert kernels["layers.1"].stimuli == names


def test_words_keep_their_marks() -> None:
    text = "हिन्दी, l\u2019été 3.5 -x-"
    assert [text[a:b] for a, b in word_spans(text)] == ["हिन्दी", "l\u2019été", "3", "5", "x"]


def test_a_sample_follows_its_seed_and_neither_batches_nor_tokenisers() -> None:
    def words(folder: str, **options: Any) -> Any:
        return pretrained_kernels(folder, TEXTS, "norm", tokens="words", **options)["norm"]

    whole, part = words(text_model("letters")), words("letters", sample=5)
    assert len(part.stimuli) == 5
    assert_kernel_of(part, torch.tensor(whole[[NAMES.index(name) for name in part.stimuli]]))
    assert words(text_model("bytes"), sample=5, batch_size=1).stimuli == part.stimuli
    assert words("bytes", sample=5, seed=1).stimuli != part.stimuli
    assert words("bytes", sample=99).stimuli == NAMES


def test_a_limit_cuts_texts_and_drops_the_word_that_it_splits() -> None:
    cut = pretrained_kernels(text_model("letters"), TEXTS[:2], "norm", max_length=5)["norm"]
    short = pretrained_kernels("letters", ["The c", "A wel"], "norm")["norm"]
    np.testing.assert_allclose(cut, short, rtol=1e-6)
    assert cut.preprocessing["limit"] == "max_length=5"
    kernels = pretrained_kernels("letters", TEXTS, "norm", tokens="words", max_length=5)
    assert kernels["norm"].stimuli == ["1:1 The", "2:1 A", "3:1 Dogs"]


@pytest.mark.parametrize(
    ("stimuli", "options", "message"),
    [
        (["a.png"], {}, "takes texts, not images"),
        ([], {}, "no stimuli"),
        (TEXTS, {"sample": 3}, "can be sampled"),
        (TEXTS, {"max_length": 0}, "max_length must be"),
        (["a", ""], {}, "Text 2 has no tokens"),
    ],
)
def test_mistakes_are_named(stimuli: list[str], options: dict[str, Any], message: str) -> None:
    with pytest.raises(ExportError, match=message):
        pretrained_kernels(text_model("bytes"), stimuli, **options)


# Models of both texts and images


def test_gemma_3_takes_texts_or_images() -> None:
    text = {"vocab_size": 50, "num_key_value_heads": 1, "head_dim": 4, **SIZES}
    vision = {"image_size": 8, "patch_size": 4, **SIZES}
    config = transformers.Gemma3Config(
        text_config=text, vision_config=vision, mm_tokens_per_image=4
    )
    transformers.Gemma3ForConditionalGeneration(config).save_pretrained("gemma")
    transformers.Gemma3ImageProcessor(size={"height": 8, "width": 8}).save_pretrained("gemma")
    save_tokenizer("gemma", by_letter=True)

    first, _ = pretrained_kernels("gemma", TEXTS).values()
    model, tokenizer = load_pretrained("gemma")
    runs = [model(**tokenizer(x, return_tensors="pt"), output_hidden_states=True) for x in TEXTS]
    assert_kernel_of(first, means([run.hidden_states[1][0] for run in runs]), tolerance=1e-5)

    first, _ = pretrained_kernels("gemma", photos()).values()
    tower, preprocess = load_pretrained("gemma", "images")
    images = torch.stack([preprocess(Image.open(file)) for file in photos()])
    assert_kernel_of(first, tower(images, output_hidden_states=True).hidden_states[1], 1e-5)


def test_siglip_2_pools_only_the_patches_that_an_image_fills() -> None:
    config = transformers.Siglip2Config(
        text_config={"vocab_size": 50, **SIZES},
        vision_config={"num_patches": 16, "patch_size": 4, **SIZES},
    )
    model = transformers.Siglip2Model(config).eval()
    processor = transformers.Siglip2ImageProcessor(patch_size=4, max_num_patches=16)
    model.save_pretrained("siglip")
    processor.save_pretrained("siglip")

    inputs = processor([Image.open(file) for file in photos()], return_tensors="pt")
    real = inputs["pixel_attention_mask"].bool()
    assert not real.all()
    states = model.vision_model(**inputs).last_hidden_state
    kernels = pretrained_kernels("siglip", photos(), "post_layernorm")
    assert_kernel_of(kernels["post_layernorm"], means([states[i, real[i]] for i in range(3)]), 1e-5)


# The record of the preprocessing


def test_each_model_in_a_file_keeps_its_own_preprocessing() -> None:
    config = transformers.ResNetConfig(embedding_size=4, hidden_sizes=[8], depths=[1])
    transformers.ResNetModel(config).save_pretrained("resnet")
    kernels = {}
    for name, resample, size in [("linear", 2, 1), ("again", 2, 3), ("cubic", 3, 3)]:
        processor = transformers.ViTImageProcessor(
            size={"height": 8, "width": 8}, resample=resample
        )
        processor.save_pretrained("resnet")
        (kernels[name],) = pretrained_kernels("resnet", photos(), batch_size=size).values()
    save_kernels(kernels, "k.npz")
    linear, again, cubic = (kernel.preprocessing for kernel in read_kernels("k.npz").values())
    assert linear == again
    assert linear["inputs"].startswith("3 x 8 x 8, mean ")
    assert linear["inputs"] != cubic["inputs"]
    assert "resample=3" in cubic["transform"]
