"""Progress of long calls, on a terminal or in a notebook."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

QUIET_SECONDS = 2


@contextmanager
def progress(task: str, total: float = 100) -> Iterator[Callable[[float], None]]:
    """Give a function that takes how much of the `total` is done."""
    is_watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    start, shown = time.monotonic(), ""

    def report(done: float) -> None:
        nonlocal shown
        line = f"{task}: {min(done / total, 1):4.0%}"
        if is_watched and line != shown and time.monotonic() - start > QUIET_SECONDS:
            print(shown := line, end="\r", file=sys.stderr, flush=True)

    try:
        yield report
    finally:
        if shown:
            print(" " * len(shown), end="\r", file=sys.stderr, flush=True)
