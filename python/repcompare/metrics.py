"""The names of the core's metrics, and their parameters."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from . import _core
from .errors import RepcompareError
from .settings import choice, number, refuse, whole_number

_KNOWN = {known.name: known for known in _core.metrics()}
METRICS = tuple(_KNOWN)


class Request(NamedTuple):
    built_in: str
    name: str  # As in the column `metric` of a result.
    parameter: float

    @property
    def is_sampled(self) -> bool:
        return _KNOWN[self.built_in].sampled


def metric(name: str, **parameter: float) -> str:
    """Name a metric with another value of its parameter, as in metric("jaccard_distance", k=5).

    GULP's is spelt `lambda_`.
    """
    known = _KNOWN[choice(name, METRICS, "name")]
    given = {key.removesuffix("_"): value for key, value in parameter.items()}
    if given.keys() - {known.parameter_name}:
        own = f"only the parameter {known.parameter_name}"
        raise RepcompareError(f"{name!r} takes {own if known.parameter_name else 'no parameter'}.")
    for key, value in given.items():
        if _checked(value, key) != known.parameter:
            return f"{name}({key} = {value:.15g})"
    return name


def find_metrics(metrics: str | Iterable[str]) -> list[Request]:
    names = (
        list(metrics)
        if isinstance(metrics, Iterable) and not isinstance(metrics, str)
        else [metrics]
    )
    if not names:
        refuse(metrics, "the names of metrics", "metrics")
    return list(dict.fromkeys(map(_request, names)))


def _request(name: str) -> Request:
    parts = re.fullmatch(r"(\w+)\((\w+) = (-?\d*\.?\d+(?:e[-+]?\d+)?)\)", str(name))
    known = _KNOWN[choice(parts[1] if parts else name, METRICS, "metrics")]
    if parts and parts[2] != known.parameter_name:
        raise RepcompareError(f"{known.name!r} has no parameter {parts[2]}.")
    parameter = _checked(float(parts[3]), parts[2]) if parts else known.parameter
    return Request(known.name, name, parameter)


def _checked(value: float, name: str) -> float:
    if name == "k":
        return whole_number(value, name, most=1e9)
    if number(value, name) == 0:
        refuse(value, "a number above 0", name)
    return value
