"""The arguments that comparisons share."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Collection
from difflib import get_close_matches
from numbers import Real
from typing import Any, NoReturn

import numpy as np

from .errors import RepcompareError

Noise = float | Callable[[int], float]
MAX_STIMULI = 20000


def noise_weight(n: int, rate: float = 1 / 100) -> float:
    """Return the noise's share of the readout's variance for `n` stimuli, rate n / (1 + rate n).

    It grows with `n`, which keeps distances comparable. Lower `rate` to resolve finer differences.
    """
    n, rate = whole_number(n, "n"), number(rate, "rate")
    return rate * n / (1 + rate * n)


def noise_share(noise: Noise, stimuli: int) -> float:
    if callable(noise):
        return number(noise(stimuli), f"noise({stimuli})", most=1)
    return number(noise, "noise", most=1)


def thread_count(threads: int | None = None) -> int:
    if threads is not None:
        return min(whole_number(threads, "threads"), 1024)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def number(value: Any, argument: str, least: float = 0, most: float = math.inf) -> float:
    if not _is_number(value) or not least <= value <= most:
        refuse(value, f"a number {_span(least, most)}", argument)
    return float(value)


def whole_number(value: Any, argument: str, least: int = 1, most: float = math.inf) -> int:
    if not _is_number(value) or value % 1 or not least <= value <= most:
        refuse(value, f"a whole number {_span(least, most)}", argument)
    return int(value)


def flag(value: object, argument: str) -> bool:
    if not isinstance(value, (bool, np.bool_)):
        refuse(value, "True or False", argument)
    return bool(value)


def choice(value: object, choices: Collection[str], argument: str) -> str:
    if not (isinstance(value, str) and value in choices):
        nearest = get_close_matches(str(value), choices, n=1)
        hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
        refuse(value, f"one of {', '.join(map(repr, choices))}", argument, hint)
    return value


def refuse(value: object, allowed: str, argument: str, hint: str = "") -> NoReturn:
    shown = repr(value) if len(repr(value)) < 60 else f"this {type(value).__name__}"
    raise RepcompareError(f"{argument} must be {allowed}, not {shown}.{hint}")


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def _span(least: float, most: float) -> str:
    return f"from {least:g} to {most:g}" if most < math.inf else f"of at least {least:g}"
