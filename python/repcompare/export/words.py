"""The words of a text, which are the same for every tokeniser."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

Span = tuple[int, int]  # Of characters.


class Word(NamedTuple):
    place: int  # Among the text's words, from 1.
    text: str
    tokens: list[int]


def word_spans(text: str) -> list[Span]:
    """A word is a run of letters, marks and digits, with single hyphens or apostrophes inside."""
    shape = "".join("w" if unicodedata.category(c)[0] in "LMN" else c for c in text)
    return [match.span() for match in re.finditer("w+(?:['\u2019-]w+)*", shape)]


def words_of(text: str, tokens: Sequence[Span]) -> list[Word]:
    """Return the words with the tokens that overlap them, but no word that was cut short."""
    tokens_at: list[list[int]] = [[] for _ in text]
    for index, (start, stop) in enumerate(tokens):
        for covering in tokens_at[start:stop]:
            covering.append(index)
    words = []
    for place, (start, stop) in enumerate(word_spans(text), start=1):
        last = max(i for i in range(start, stop) if i == start or text[i].isalnum())
        if tokens_at[last]:  # Some tokenisers drop the marks after it.
            words.append(Word(place, text[start:stop], sorted(set().union(*tokens_at[start:stop]))))
    return words
