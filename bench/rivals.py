"""Time Python's routes to the same numbers: python rivals.py FILE ROUTE...

FILE is a CSV file, or holds raw doubles whose shape ends its name, as in kernels-25x100x100.
Prints each route's seconds and the mean of its result.
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from metrics import METRICS, Array, cosines, covariance, each_pair, rdms
from rsatoolbox import rdm
from scipy import linalg

DRAWS = 10_000
generator = np.random.Generator(np.random.SFC64(0))


def log_ratios(source: Array, rival: Array) -> Any:
    """Return log(p_source / p_rival) at draws from the source, given both Cholesky factors."""
    normals = generator.standard_normal((DRAWS, len(source)))
    whitened = normals @ linalg.solve_triangular(rival, source, lower=True).T
    gap = np.einsum("di,di->d", whitened, whitened) - np.einsum("di,di->d", normals, normals)
    return gap / 2 + np.sum(np.log(rival.diagonal()) - np.log(source.diagonal()))


def paper_sampler(kernels: Array) -> Any:
    def sample(first: Array, second: Array) -> tuple[float, float]:
        odds = np.exp(-np.concatenate([log_ratios(first, second), log_ratios(second, first)]))
        return np.mean(np.clip(1 - odds, 0, None)), 1 - np.mean(np.log2(1 + odds))

    return each_pair([np.linalg.cholesky(covariance(kernel)) for kernel in kernels], sample)


def spectra(kernels: Array) -> Any:
    """Return each pair's spectrum, which is only the first step to its TVD or JSD."""
    return each_pair(
        map(covariance, kernels),
        lambda x, y: linalg.eigh(x, y, eigvals_only=True, driver="gv", check_finite=False),
    )


def rsatoolbox_baselines(kernels: Array) -> list[Array]:
    """Return CKA, which is the whitened cosine of the RDMs, and their correlation and cosine."""
    vectors = np.array(rdms(kernels))
    return [rdm.compare(vectors, vectors, method) for method in ("cosine_cov", "corr", "cosine")]


def cka_from_features(layers: Array) -> Any:
    return cosines(x @ x.T for x in (layer - layer.mean(0) for layer in layers))


ROUTES: dict[str, Callable[[Any], Any]] = METRICS | {
    "paper_sampler": paper_sampler,
    "spectra": spectra,
    "rsatoolbox_baselines": rsatoolbox_baselines,
    "wide_kernel": lambda xs: xs[0] @ xs[0].T,
    "joint_gram": lambda xs: [xs[0].T @ xs[0], xs[0].T @ xs[1], xs[1].T @ xs[1]],
    "cka_from_features": cka_from_features,
    "read_csv": lambda path: pd.read_csv(path, index_col=0).to_numpy(),
}


def time_route(route: Callable[[Any], Any], data: Any) -> tuple[float, float]:
    """Repeat as seconds() in measuring.R does."""
    times: list[float] = []
    while sum(times) < (1.5 if len(times) < 3 else 0.4):
        start = time.perf_counter()
        result = route(data)
        times.append(time.perf_counter() - start)
    return float(np.median(times)), float(np.mean(result))


def read_input(path: str) -> Array | str:
    if path.endswith(".csv"):
        return path
    return np.fromfile(path).reshape([int(size) for size in path.split("-")[-1].split("x")])


if __name__ == "__main__":
    given = read_input(sys.argv[1])
    for name in sys.argv[2:]:
        print(*time_route(ROUTES[name], given))
