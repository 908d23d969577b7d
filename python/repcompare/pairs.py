"""Which members are compared with which."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import combinations, product
from typing import Any, TypeAlias

import pandas as pd

from .errors import RepcompareError
from .settings import choice, refuse

Pairs: TypeAlias = str | Iterable[Sequence[Any]] | pd.DataFrame


def list_pairs(pairs: Pairs, kernels: list[str], against: list[str]) -> list[tuple[int, int]]:
    """Take the names on both sides, and return positions in `kernels + against`."""
    own, others = range(len(kernels)), range(len(kernels), len(kernels) + len(against))
    if not isinstance(pairs, str):
        first = dict(zip(kernels, own, strict=True))
        second = dict(zip(against, others, strict=True)) or first
        found = ((_find(a, first), _find(b, second)) for a, b in _rows(pairs))
        return list(dict.fromkeys(found))
    if choice(pairs, ("all", "matched"), "pairs") == "matched":
        if len(others) != len(own):
            raise RepcompareError(
                'pairs="matched" needs as many representations in against as in kernels, not '
                f"{len(others)} and {len(own)}."
            )
        return list(zip(own, others, strict=True))
    if len(own) + len(others) == 1:
        raise RepcompareError("kernels holds only one representation, and a comparison needs two.")
    return list(product(own, others) if others else combinations(own, 2))


def _rows(pairs: Any) -> list[Any]:
    if isinstance(pairs, pd.DataFrame):
        pairs = (pairs[["from", "to"]] if {"from", "to"} <= set(pairs) else pairs).to_numpy(object)
    rows = list(pairs) if isinstance(pairs, Iterable) else []
    if not rows or any(
        isinstance(row, str) or not hasattr(row, "__len__") or len(row) != 2 for row in rows
    ):
        refuse(pairs, '"all", "matched" or a list of pairs of names', "pairs")
    return rows


def _find(name: object, positions: dict[str, int]) -> int:
    if str(name) not in positions:
        raise RepcompareError(f"pairs has {name!r}, which is not among {list(positions)[:6]}.")
    return positions[str(name)]
