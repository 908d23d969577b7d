"""What the user should hear of, though the results stand."""

from __future__ import annotations

from collections.abc import Iterable

import pandas as pd

from .errors import caution, parse_core_text
from .members import Member


def pass_on(cautions: list[str]) -> None:
    """Each of the core's tends to hold for many kernels at once, so only the first is shown."""
    if cautions:
        caution(*parse_core_text(cautions[0]))


def mention_preprocessing(pairs: Iterable[tuple[Member, Member]]) -> None:
    """Libraries describe one transform in different words, so only the measured inputs count."""
    for first, second in pairs:
        own, other = first.preprocessing, second.preprocessing
        settings = [key for key, value in own.items() if other.get(key, value) != value]
        if "inputs" not in settings:
            settings = [key for key in settings if key != "transform"]
        if settings:
            lines = "".join(f"\n{key}: {own[key]}, against {other[key]}" for key in settings)
            both = f'"{first.name}" and "{second.name}"'
            message = f"{both} differ in their preprocessing, which alone can set them apart."
            caution(message + lines, "preprocessing")
            return


def warn_undefined(table: pd.DataFrame) -> None:
    undefined = table[table["estimate"].isna()]
    if len(undefined):
        first = '"{metric}" between "{from}" and "{to}"'.format_map(undefined.iloc[0].to_dict())
        caution(
            f"{len(undefined)} of the results are undefined and given as NaN, first {first}.\n"
            "That happens where a kernel or its RDM does not vary, or there are too few stimuli.",
            "undefined",
        )


def warn_paper_sampler(sampled: pd.DataFrame, draws: int) -> None:
    """Near 1 it rests on the few draws in the overlap, and near 0 a divergence drowns in error."""
    least_z = sampled["metric"].map({"jsd": 6, "js_divergence": 3})
    estimate = sampled["estimate"]
    if count := (((1 - estimate) * draws < 20) | (estimate < least_z * sampled["se"])).sum():
        caution(
            f"{count} of the estimates are too near 0 or 1 for the standard errors of the paper's "
            'sampler to be trusted.\nUse method="monte_carlo" or method="exact".',
            "sampler",
        )
