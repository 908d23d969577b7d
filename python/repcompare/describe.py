"""What dominates each representation."""

from __future__ import annotations

from typing import Any

import pandas as pd

from .cautions import pass_on
from .members import as_members
from .progress import progress
from .settings import MAX_STIMULI, thread_count, whole_number

SUMMARIES = ("mean_share", "top_share", "effective_rank", "negative_share", "dominant_share")


def describe_kernels(
    kernels: Any, threads: int | None = None, *, max_stimuli: int = MAX_STIMULI
) -> pd.DataFrame:
    """Show whether the mean, a few components or a few stimuli hold most of the variance.

    TVD, JSD and CKA then report little else. The arguments are those of `compare_kernels()`.

    Returns:
        A row per `kernel`, with these columns:

        mean_share: The mean pattern's share of the trace. Above 0.85, try `center=True`.
        top_share: The first component's share of the centred trace.
        effective_rank: The squared sum of the centred eigenvalues over their sum of squares.
            Below 4, try `standardize=True` or the alignment.
        negative_share: The negative eigenvalues' share in the sum of all absolute ones.
        dominant_share: The share of the centred trace that the dominant stimuli hold.
        dominant: The stimuli, by name or by index from 0, whose patterns are over five times as
            long as the median one, if they hold a tenth. Leave them out, or normalise.
    """
    members, threads = as_members(kernels, "kernels"), thread_count(threads)
    limit = whole_number(max_stimuli, "max_stimuli")
    rows: list[list[Any]] = []
    cautions = []
    with progress("Describing kernels", len(members)) as report:
        for member in members:
            found = member.for_core().describe(limit, threads, lambda _: report(len(rows)))
            dominant = [member.stimuli[i] if member.stimuli else i for i in found.dominant]
            rows.append([member.name, *(getattr(found, name) for name in SUMMARIES), dominant])
            cautions += found.cautions
            report(len(rows))
    pass_on(cautions)
    return pd.DataFrame(rows, columns=["kernel", *SUMMARIES, "dominant"])
