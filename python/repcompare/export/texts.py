"""Batches of texts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence

from ..errors import ExportError
from .options import check_count
from .words import word_spans, words_of


def text_batches(
    texts: Sequence[str],
    tokenizer: Any,
    batch_size: int = 16,
    *,
    max_length: int | None = None,
    max_words: int | None = None,
) -> Iterator[dict[str, Any]]:
    """Yield `texts` as batches for a Hugging Face model. The tokeniser needs no pad token.

    Args:
        texts: The texts. One that is too long for the model is an error, before any is run.
        tokenizer: The model's tokeniser.
        batch_size: The number of texts in a batch.
        max_length: Cuts each text to this many tokens, special ones included.
        max_words: Cuts each text after this many words, and so at one place for all tokenisers.
    """
    if isinstance(texts, str):
        raise ExportError("texts must be a list of strings, not one string.")
    limits = {"max_length": max_length, "max_words": max_words}
    for argument, value in {"batch_size": batch_size, **limits}.items():
        check_count(value, argument)
    texts = [_first_words(text, max_words) if max_words else text for text in texts]
    encoded = [_encode(text, number, tokenizer, max_length) for number, text in enumerate(texts, 1)]
    limit = ", ".join(f"{name}={value}" for name, value in limits.items() if value) or "none"
    for start in range(0, len(encoded), batch_size):
        part = slice(start, start + batch_size)
        yield _batch(texts[part], encoded[part], tokenizer) | {"preprocessing": {"limit": limit}}


def read_texts(file: Path) -> list[str]:
    try:
        lines = file.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        raise ExportError(f"The file {file} is not text in UTF-8.") from error
    return [line.strip() for line in lines if line.strip()]


def _first_words(text: str, count: int) -> str:
    spans = word_spans(text)
    return text if len(spans) <= count else text[: spans[count - 1][1]]


def _encode(text: str, number: int, tokenizer: Any, max_length: int | None) -> dict[str, Any]:
    encoded = tokenizer(
        text,
        return_attention_mask=True,
        return_special_tokens_mask=True,
        return_offsets_mapping=getattr(tokenizer, "is_fast", False),
        truncation=max_length is not None,
        max_length=max_length,
    )
    length = len(encoded["input_ids"])
    if length == 0:
        raise ExportError(f"Text {number} has no tokens.")
    if length > tokenizer.model_max_length:
        raise ExportError(
            f"Text {number} has {length} tokens, but the model takes at most "
            f"{tokenizer.model_max_length}. Cut the texts with max_length or max_words."
        )
    return dict(encoded)


def _batch(texts: list[str], encoded: list[dict[str, Any]], tokenizer: Any) -> dict[str, Any]:
    batch: dict[str, Any] = {
        key: pad_sequence([torch.tensor(text[key]).long() for text in encoded], batch_first=True)
        for key in encoded[0]
        if key != "offset_mapping"
    }
    batch["token_names"] = [
        [tokenizer.decode([token]).strip() for token in text["input_ids"]] for text in encoded
    ]
    if "offset_mapping" in encoded[0]:
        batch["words"] = list(map(words_of, texts, (text["offset_mapping"] for text in encoded)))
    return batch
