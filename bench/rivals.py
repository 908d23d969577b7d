"""Time the other routes to the same numbers: python rivals.py KERNELS STIMULI.

KERNELS holds kernels of STIMULI stimuli as raw doubles. Prints each route's seconds for all pairs.
"""

import itertools
import sys
import timeit
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from rsatoolbox.rdm import compare
from scipy import linalg

Matrix = NDArray[np.float64]
DRAWS = 10_000
generator = np.random.Generator(np.random.SFC64(0))


def covariance(kernel: Matrix) -> Matrix:
    size = len(kernel)
    noise = size / (100 + size)
    result: Matrix = (1 - noise) * size / np.trace(kernel) * kernel + noise * np.eye(size)
    return result


def log_ratios(source: Matrix, rival: Matrix) -> Matrix:
    """Return log(p_source / p_rival) at draws from the source, given both Cholesky factors."""
    normals = generator.standard_normal((DRAWS, len(source)))
    whitened = normals @ linalg.solve_triangular(rival, source, lower=True).T
    gap = np.einsum("di,di->d", whitened, whitened) - np.einsum("di,di->d", normals, normals)
    result: Matrix = gap / 2 + np.sum(np.log(rival.diagonal()) - np.log(source.diagonal()))
    return result


def paper_sampler(kernels: Matrix) -> list[tuple[float, float]]:
    factors = [linalg.cholesky(covariance(kernel), lower=True) for kernel in kernels]
    distances = []
    for first, second in itertools.combinations(factors, 2):
        odds = np.exp(-np.concatenate([log_ratios(first, second), log_ratios(second, first)]))
        distances.append((np.mean(np.clip(1 - odds, 0, None)), 1 - np.mean(np.log2(1 + odds))))
    return distances


def scipy_eigenvalues(kernels: Matrix) -> list[Matrix]:
    """Return each pair's spectrum, which is only the first step to its distances."""
    pairs = itertools.combinations([covariance(kernel) for kernel in kernels], 2)
    return [linalg.eigh(a, b, eigvals_only=True, driver="gv", check_finite=False) for a, b in pairs]


def rsatoolbox_baselines(kernels: Matrix) -> list[Matrix]:
    """Return CKA, which is the whitened cosine of the RDMs, and their correlation and cosine."""
    rows, columns = np.triu_indices(kernels.shape[1], 1)
    rdms = kernels[:, rows, rows] + kernels[:, columns, columns] - 2 * kernels[:, rows, columns]
    return [compare(rdms, rdms, method) for method in ("cosine_cov", "corr", "cosine")]


def median_seconds(route: Callable[[Matrix], object], kernels: Matrix) -> float:
    times = timeit.repeat(
        lambda: route(kernels), number=1, repeat=1 if route is paper_sampler else 7
    )
    return float(np.median(times))


if __name__ == "__main__":
    stimuli = int(sys.argv[2])
    stack = np.fromfile(sys.argv[1]).reshape(-1, stimuli, stimuli)
    for timed in (paper_sampler, scipy_eigenvalues, rsatoolbox_baselines):
        print(timed.__name__, median_seconds(timed, stack))
