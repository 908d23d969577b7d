"""Distances between representations."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from . import _core
from .cautions import mention_preprocessing, pass_on, warn_paper_sampler, warn_undefined
from .members import Member, as_members
from .metrics import Request, find_metrics
from .pairs import Pairs, list_pairs
from .progress import progress
from .settings import (
    MAX_STIMULI,
    Noise,
    choice,
    flag,
    noise_share,
    noise_weight,
    number,
    thread_count,
    whole_number,
)
from .stimuli import stimulus_orders

PAPER_METRICS = ("tvd", "jsd", "cka_distance", "cka_angle", "rsa_distance", "rsa_angle")


def compare_kernels(
    kernels: Any,
    against: Any = None,
    metrics: str | Iterable[str] = PAPER_METRICS,
    noise: Noise = noise_weight,
    method: str = "monte_carlo",
    draws: int = 10000,
    center: bool | None = None,
    readouts: int = 1,
    threads: int | None = None,
    pairs: Pairs = "all",
    *,
    seed: int | None = None,
    max_stimuli: int = MAX_STIMULI,
    max_memory: float | None = None,
) -> pd.DataFrame:
    """Measure how different representations of the same stimuli are.

    Stimuli are matched by name where a data frame or the exporter names them, and else by position.

    Args:
        kernels: A dictionary, list or stack of stimuli x stimuli arrays, tensors or data frames.
            An `as_representation()` puts features in a kernel's place.
        against: A second set, or a single one. Each of `kernels` is then compared with each.
        metrics: Names from `METRICS` or from `metric()`.
        noise: The noise's share of the readout's variance: a number from 0 to 1, or a function of
            the number of stimuli.
        method: How TVD and JSD are computed. "exact" integrates, and is the fastest for small
            kernels. "monte_carlo" samples, and for thousands of stimuli and features needs only
            products with random vectors. "paper" is the paper's sampler.
        draws: The number of Monte Carlo draws.
        center: Whether to remove the mean over stimuli from every representation. None is like
            False, but stops if only some are centred already.
        readouts: The number of independent readouts observed, such as voxels or probes.
        threads: By default one for each core. Results do not depend on it.
        pairs: "all", "matched" for the first of `kernels` with the first of `against` and so on,
            or a list or data frame of pairs of names.
        seed: Of the draws, which by default follow `np.random.seed()`. All pairs share them.
        max_stimuli: The most stimuli to make a kernel of.
        max_memory: The bytes that the work on many stimuli may take, by default the machine's.

    Returns:
        A row per pair and metric, with the columns `from`, `to`, `metric`, `estimate` and `se`.
        That is the Monte Carlo standard error, and says nothing of other stimuli.
        `attrs["settings"]` has the settings as they were used.
    """
    own = as_members(kernels, "kernels")
    others = [] if against is None else as_members(against, "against")
    members, requests = own + others, find_metrics(metrics)
    listed = list_pairs(pairs, [x.name for x in own], [x.name for x in others])
    orders = stimulus_orders(members)
    comparison = _core.new_comparison(
        [member.for_core(order) for member, order in zip(members, orders, strict=True)],
        listed,
        requests,
        whole_number(readouts, "readouts", most=1e9),
        _core.Method[choice(method, _core.Method.__members__, "method")],
        whole_number(draws, "draws", least=2, most=1e15),
        None if center is None else flag(center, "center"),
        whole_number(max_stimuli, "max_stimuli"),
        np.inf if max_memory is None else number(max_memory, "max_memory"),
    )
    share, threads = noise_share(noise, members[0].size), thread_count(threads)
    sampled = [request.name for request in requests if request.is_sampled and method != "exact"]
    if seed is None:
        seed = np.random.randint(2**31) if sampled else 0
    seed = whole_number(seed, "seed", least=0, most=2**63)
    compared = [(members[first], members[second]) for first, second in listed]
    mention_preprocessing(compared)

    estimate, se = (np.zeros((len(listed), len(requests)), order="F") for _ in range(2))
    with progress("Comparing") as report:
        center, cautions = comparison.run(share, seed, estimate, se, threads, report)
    table = _table(compared, requests, estimate, se)
    table.attrs["settings"] = {
        "stimuli": members[0].size,
        "noise": share,
        "method": method,
        "draws": draws,
        "center": center,
        "readouts": readouts,
        "seed": seed,
    }
    pass_on(cautions)
    warn_undefined(table)
    if method == "paper":
        warn_paper_sampler(table[table["metric"].isin(sampled)], draws)
    return table


def _table(
    pairs: Sequence[tuple[Member, Member]],
    requests: Sequence[Request],
    estimate: np.ndarray,
    se: np.ndarray,
) -> pd.DataFrame:
    rows = [(a.name, b.name, request.name) for a, b in pairs for request in requests]
    return pd.DataFrame(rows, columns=["from", "to", "metric"]).assign(
        estimate=estimate.ravel(), se=np.where(np.isnan(estimate), np.nan, se).ravel()
    )


def tvd(
    x: Any,
    y: Any,
    noise: Noise = noise_weight,
    method: str = "monte_carlo",
    draws: int = 10000,
    center: bool | None = None,
    readouts: int = 1,
    threads: int | None = None,
    *,
    seed: int | None = None,
) -> pd.DataFrame:
    """Return the total variation distance of one pair, as a row of `compare_kernels()`."""
    settings = noise, method, draws, center, readouts, threads
    return compare_kernels({"x": x, "y": y}, None, "tvd", *settings, seed=seed)


def jsd(
    x: Any,
    y: Any,
    noise: Noise = noise_weight,
    method: str = "monte_carlo",
    draws: int = 10000,
    center: bool | None = None,
    readouts: int = 1,
    threads: int | None = None,
    *,
    seed: int | None = None,
) -> pd.DataFrame:
    """Return the Jensen-Shannon distance of one pair, as a row of `compare_kernels()`."""
    settings = noise, method, draws, center, readouts, threads
    return compare_kernels({"x": x, "y": y}, None, "jsd", *settings, seed=seed)


def cka(x: Any, y: Any) -> float:
    """Return the linear centred kernel alignment of two kernels or representations."""
    return _similarity(x, y, "cka_distance")


def rsa(x: Any, y: Any) -> float:
    """Return the correlation between the squared Euclidean distances within x and within y."""
    return _similarity(x, y, "rsa_distance")


def alignment(x: Any, y: Any) -> float:
    """Return how far ridge readouts of x and y agree: 1 at most, and 0 for shuffled stimuli."""
    return _similarity(x, y, "alignment_distance")


def _similarity(x: Any, y: Any, metric: str) -> float:
    return 1 - float(compare_kernels({"x": x, "y": y}, metrics=metric)["estimate"].iloc[0])
