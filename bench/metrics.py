"""The package's metrics as a NumPy user would write them, each for all pairs of some kernels."""

import itertools
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, stats

Array = NDArray[Any]
NEIGHBOURS = 10


def each_pair(summaries: Iterable[Any], compare: Callable[[Any, Any], Any]) -> Any:
    return np.array([compare(x, y) for x, y in itertools.combinations(summaries, 2)])


def products(vectors: Iterable[Array]) -> Any:
    rows = np.array([vector.ravel() for vector in vectors])
    return (rows @ rows.T)[np.triu_indices(len(rows), 1)]


def cosines(vectors: Iterable[Array]) -> Any:
    return products(vector / np.linalg.norm(vector) for vector in vectors)


def covariance(kernel: Array) -> Any:
    size = len(kernel)
    noise = size / (100 + size)
    return (1 - noise) * size / np.trace(kernel) * kernel + noise * np.eye(size)


def centred(square: Array) -> Any:
    means = square.mean(0)
    return square - means - (means - means.mean())[:, None]


def unit_trace(square: Array) -> Any:
    return square / np.trace(square)


def squared_distances(kernel: Array) -> Any:
    return kernel.diagonal() + kernel.diagonal()[:, None] - 2 * kernel


def rdms(kernels: Array) -> list[Array]:
    upper = np.triu_indices(kernels.shape[1], 1)
    return [squared_distances(kernel)[upper] for kernel in kernels]


def centred_ranks(kernels: Array) -> list[Array]:
    return [stats.rankdata(rdm) - (len(rdm) + 1) / 2 for rdm in rdms(kernels)]


def log_determinant(square: Array) -> Any:
    return 2 * np.log(np.linalg.cholesky(square).diagonal()).sum()


def root(kernel: Array) -> Any:
    values, vectors = np.linalg.eigh(kernel)
    return vectors * np.sqrt(np.maximum(values, 0))


def best_fits(squares: Iterable[Array]) -> Any:
    return each_pair(map(root, squares), lambda x, y: np.linalg.norm(x.T @ y, "nuc"))


def bhattacharyya(kernels: Array) -> Any:
    return each_pair(
        [(square / 2, log_determinant(square)) for square in map(covariance, kernels)],
        lambda x, y: log_determinant(x[0] + y[0]) / 2 - (x[1] + y[1]) / 4,
    )


def symmetric_kl(kernels: Array) -> Any:
    return each_pair(
        [(square, np.linalg.inv(square)) for square in map(covariance, kernels)],
        lambda x, y: (np.vdot(x[0], y[1]) + np.vdot(x[1], y[0])) / 2 - len(x[0]),
    )


def ridge_readout(kernel: Array) -> tuple[Array, Array]:
    signal = unit_trace(centred(kernel))
    values = np.linalg.eigvalsh(signal)[1:]
    rank = np.sum(values / (values + 1e-5 * np.minimum(values, values[-5]).sum()))
    penalty = optimize.brentq(lambda p: np.sum(values / (values + p)) - rank / 4, 1e-12, 1)
    weights = values / (values + penalty)
    identity = np.eye(len(kernel))
    hat = identity - np.linalg.inv(identity + signal / penalty)
    return hat - weights.mean() * centred(identity), weights - weights.mean()


def alignment_distance(kernels: Array) -> Any:
    hats, weights = zip(*map(ridge_readout, kernels), strict=True)
    return 1 - products(hats) / products(weights)


def u_centred(kernel: Array) -> Any:
    size = len(kernel)
    sums = kernel.sum(0) - kernel.diagonal()
    margins = (sums - sums.sum() / (2 * size - 2)) / (size - 2)
    result = kernel - margins - margins[:, None]
    np.fill_diagonal(result, 0)
    return result


def centred_rbf(kernel: Array) -> Any:
    squares = squared_distances(kernel)
    return centred(np.exp(squares / (-2 * np.median(squares))))


def dcor_distance(kernels: Array) -> Any:
    return 1 - np.sqrt(cosines(centred(np.sqrt(squared_distances(kernel))) for kernel in kernels))


def gulp(kernels: Array) -> Any:
    identity = np.eye(kernels.shape[1])
    inverses = [np.linalg.inv(identity + 100 * unit_trace(centred(kernel))) for kernel in kernels]
    return each_pair(inverses, lambda x, y: np.linalg.norm(x - y))


def rho_a_distance(kernels: Array) -> Any:
    ranks = centred_ranks(kernels)
    return 1 - 12 * products(ranks) / (len(ranks[0]) ** 3 - len(ranks[0]))


def neighbourhood(kernel: Array) -> tuple[Array, Array]:
    """Return the cosine distances, and a mask of each row's nearest neighbours."""
    norms = np.sqrt(kernel.diagonal())
    distances = 1 - kernel / norms / norms[:, None]
    np.fill_diagonal(distances, 3)
    return distances, distances < np.partition(distances, NEIGHBOURS)[:, [NEIGHBOURS]]


def shared_neighbours(kernels: Array) -> Any:
    return each_pair(map(neighbourhood, kernels), lambda x, y: (x[1] & y[1]).sum(1))


def jaccard_distance(kernels: Array) -> Any:
    shared = shared_neighbours(kernels)
    return 1 - (shared / (2 * NEIGHBOURS - shared)).mean(1)


def row_cosine_distance(x: Array, y: Array) -> Any:
    return 1 - np.mean(np.vecdot(x, y) / np.sqrt(np.vecdot(x, x) * np.vecdot(y, y)))


def second_order(x: tuple[Array, Array], y: tuple[Array, Array]) -> Any:
    union = x[1] | y[1]
    return row_cosine_distance(x[0] * union, y[0] * union)


def aligned_cosine(x: Array, y: Array) -> Any:
    left, _, right = np.linalg.svd(x.T @ y)
    return row_cosine_distance(x @ left, y @ right.T)


METRICS: dict[str, Callable[[Array], Any]] = {
    "hellinger": lambda ks: np.sqrt(-np.expm1(-bhattacharyya(ks))),
    "bhattacharyya": bhattacharyya,
    "symmetric_kl": symmetric_kl,
    "wasserstein": lambda ks: np.sqrt(2 * ks.shape[1] - 2 * best_fits(map(covariance, ks))),
    "alignment_distance": alignment_distance,
    "cka_distance": lambda ks: 1 - cosines(map(centred, ks)),
    "cka_angle": lambda ks: np.arccos(cosines(map(centred, ks))),
    "debiased_cka_distance": lambda ks: 1 - cosines(map(u_centred, ks)),
    "rbf_cka_distance": lambda ks: 1 - cosines(map(centred_rbf, ks)),
    "dcor_distance": dcor_distance,
    "procrustes_angle": lambda ks: np.arccos(best_fits(unit_trace(centred(k)) for k in ks)),
    "gulp": gulp,
    "rsa_angle": lambda ks: np.arccos(cosines(rdms(ks))),
    "rsa_distance": lambda ks: 1 - cosines(rdm - rdm.mean() for rdm in rdms(ks)),
    "rsa_spearman_distance": lambda ks: 1 - cosines(centred_ranks(ks)),
    "rsa_rho_a_distance": rho_a_distance,
    "rsa_tau_a_distance": lambda ks: 1 - each_pair(rdms(ks), stats.kendalltau)[:, 0],
    "mutual_knn_distance": lambda ks: 1 - shared_neighbours(ks).mean(1) / NEIGHBOURS,
    "jaccard_distance": jaccard_distance,
    "second_order_cosine_distance": lambda ks: each_pair(map(neighbourhood, ks), second_order),
    "aligned_cosine_distance": lambda ks: each_pair(map(root, ks), aligned_cosine),
}
