"""Batches of texts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import nn

from .errors import ExportError


def text_batches(
    texts: Sequence[str], tokenizer: Any, batch_size: int = 16
) -> Iterator[dict[str, Any]]:
    """Yield `texts` as batches for a Hugging Face model. The tokeniser needs no pad token."""
    encoded = [
        tokenizer(text, return_attention_mask=True, return_special_tokens_mask=True)
        for text in texts
    ]
    for number, text in enumerate(encoded, start=1):
        if len(text["input_ids"]) > tokenizer.model_max_length:
            raise ExportError(
                f"Text {number} has {len(text['input_ids'])} tokens, but the model takes at most "
                f"{tokenizer.model_max_length}."
            )
    pad = partial(nn.utils.rnn.pad_sequence, batch_first=True)
    for start in range(0, len(encoded), batch_size):
        part = encoded[start : start + batch_size]
        batch = {key: pad([torch.tensor(text[key]).long() for text in part]) for key in part[0]}
        words = [[tokenizer.decode([token]).strip() for token in x["input_ids"]] for x in part]
        yield {**batch, "token_names": words}


def read_texts(file: Path) -> list[str]:
    try:
        lines = file.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        raise ExportError(f"The file {file} is not text in UTF-8.") from error
    return [line.strip() for line in lines if line.strip()]
