"""What the exporter raises."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable


class ExportError(ValueError):
    """The model, layers or inputs cannot give the kernels that were asked for."""


POOLING_ADVICE = 'Pool texts of unequal length with tokens="mean", "first" or "last".'


def check_distinct(names: Iterable[object], kind: str) -> None:
    for name, count in Counter(map(str, names)).items():
        if count > 1:
            raise ExportError(f"The {kind} name {name!r} occurs more than once.")
