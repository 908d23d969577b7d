"""The same calls in Python and in R must give the same names, defaults, numbers and refusals."""

import inspect
import json
import subprocess
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest

import repcompare
from repcompare import as_representation, compare_kernels, describe_kernels, metric, tvd

RANDOM = np.random.default_rng(1)
x, y, wide = 1 + RANDOM.normal(size=(16, 5)), RANDOM.gamma(2, size=(16, 9)), RANDOM.random((16, 40))
tall = RANDOM.normal(size=(3000, 4))
a, b, c = x @ x.T, y @ y.T, wide @ wide.T
centred = (x - x.mean(axis=0)) @ (x - x.mean(axis=0)).T
outlier = np.vstack([40 * x[:1], x[1:]])
INPUTS = {name: value for name, value in globals().items() if isinstance(value, np.ndarray)}

SEED = 1140350788  # What R draws for the core after set.seed(1).
WORDS = ["zoo", "ant", *"cdefghijklmnop"]
R_WORDS = 'c("zoo", "ant", letters[3:16])'
R_METRICS = "names(repcompare:::built_in_metrics())"
exact = partial(compare_kernels, method="exact")


def named(kernel: np.ndarray, labels: Any) -> pd.DataFrame:
    return pd.DataFrame(kernel, list(labels), list(labels))


def defaults(name: str) -> dict[str, Any]:
    """Python's own arguments, which stand for R's options and its seed, are keywords only."""
    parameters = inspect.signature(getattr(repcompare, name)).parameters.values()
    return {
        p.name: "" if p.default is p.empty else getattr(p.default, "__name__", p.default)
        for p in parameters
        if p.kind is p.POSITIONAL_OR_KEYWORD
    }


FUNCTIONS = [name for name in repcompare.__all__ if name.islower() and name != "read_kernels"]
NAMES: dict[str, Callable[[], Any]] = {
    R_METRICS: lambda: repcompare.METRICS,
    **{f'defaults("{name}")': partial(defaults, name) for name in FUNCTIONS},
}

NUMBERS: dict[str, Callable[[], Any]] = {
    "compare_kernels(list(a, b, c))": lambda: compare_kernels([a, b, c], seed=SEED),
    f"compare_kernels(list(a = a, b = b), c, {R_METRICS}, method = 'exact')": lambda: exact(
        {"a": a, "b": b}, c, repcompare.METRICS
    ),
    "tvd(a, b, 0.9, 'paper', 500, TRUE, 2)": lambda: tvd(
        a, b, 0.9, "paper", 500, True, 2, seed=SEED
    ),
    "jsd(a, b, \\(n) 1 / n)": lambda: repcompare.jsd(a, b, lambda n: 1 / n, seed=SEED),
    "c(cka(a, b), rsa(a, b), alignment(a, b))": lambda: [
        f(a, b) for f in (repcompare.cka, repcompare.rsa, repcompare.alignment)
    ],
    "compare_kernels(a, b, c(metric('gulp', lambda = 0.5), metric('jaccard_distance', k = 3)))": (
        lambda: exact(a, b, [metric("gulp", lambda_=0.5), metric("jaccard_distance", k=3)])
    ),
    "compare_kernels(list(a, b), list(c, a), 'hellinger', pairs = 'matched')": lambda: exact(
        [a, b], [c, a], "hellinger", pairs="matched"
    ),
    "compare_kernels(list(a = a, b = b, c = c), NULL, 'gulp', pairs = cbind('c', 'a'))": lambda: (
        exact({"a": a, "b": b, "c": c}, None, "gulp", pairs=[("c", "a")])
    ),
    "tvd(as_representation(tall), as_representation(tanh(tall), 'cosine', TRUE))": lambda: tvd(
        as_representation(tall), as_representation(np.tanh(tall), "cosine", True), seed=SEED
    ),
    "c(linear_kernel(wide, 'correlation'))": lambda: repcompare.linear_kernel(
        wide, "correlation"
    ).ravel(),
    f"cka(named(a, {R_WORDS}), named(b, rev({R_WORDS})))": lambda: repcompare.cka(
        named(a, WORDS), named(b, WORDS[::-1])
    ),
    f"cka(named(a, {R_WORDS}), b)": lambda: repcompare.cka(named(a, WORDS), b),
    "cka(named(a, 1:16), named(b, 16:1))": lambda: repcompare.cka(
        named(a, range(1, 17)), named(b, range(16, 0, -1))
    ),
    f"describe_kernels(list(a - 9 * diag(16), named(tcrossprod(outlier), {R_WORDS})))": (
        lambda: describe_kernels([a - 9 * np.eye(16), named(outlier @ outlier.T, WORDS)])
    ),
}

# Each has the kind of error or warning that both must give.
CONDITIONS: dict[str, tuple[str, Callable[[], Any]]] = {
    "tvd(a, x)": ("shape", lambda: tvd(a, x)),
    "tvd(a, 'b')": ("type", lambda: tvd(a, "b")),
    "tvd(a, b[-1, -1])": ("stimuli", lambda: tvd(a, b[1:, 1:])),
    "tvd(a, b * NA)": ("missing", lambda: tvd(a, b * np.nan)),
    "tvd(a, 0 * b)": ("zero", lambda: tvd(a, 0 * b)),
    "tvd(a, b * lower.tri(b, TRUE))": ("asymmetric", lambda: tvd(a, np.tril(b))),
    "tvd(a, 1 - diag(16))": ("distances", lambda: tvd(a, 1 - np.eye(16))),
    "tvd(a, b - 9 * diag(16))": ("indefinite", lambda: tvd(a, b - 9 * np.eye(16))),
    "tvd(a, centred)": ("center", lambda: tvd(a, centred)),
    "tvd(a, b, noise = 2)": ("argument", lambda: tvd(a, b, noise=2)),
    "tvd(a, b, method = 'exakt')": ("argument", lambda: tvd(a, b, method="exakt")),
    "tvd(a, b, draws = 1)": ("argument", lambda: tvd(a, b, draws=1)),
    "tvd(a, b, center = 1)": ("argument", lambda: tvd(a, b, center=1)),
    "tvd(a, b, readouts = 1.5)": ("argument", lambda: tvd(a, b, readouts=1.5)),
    "tvd(a, b, threads = 0)": ("argument", lambda: tvd(a, b, threads=0)),
    "compare_kernels(a)": ("argument", lambda: compare_kernels(a)),
    "compare_kernels(list(a, b), 'tvd')": ("argument", lambda: compare_kernels([a, b], "tvd")),
    "compare_kernels(a, b, 'cka')": ("argument", lambda: compare_kernels(a, b, "cka")),
    "compare_kernels(list(a, b), c, pairs = 'matched')": (
        "argument",
        lambda: compare_kernels([a, b], c, pairs="matched"),
    ),
    "compare_kernels(a, b, metric('jaccard_distance', k = 16))": (
        "stimuli",
        lambda: compare_kernels(a, b, metric("jaccard_distance", k=16)),
    ),
    "metric('tvd', k = 3)": ("argument", lambda: metric("tvd", k=3)),
    "as_representation(0 * x, 'cosine')": ("zero", lambda: as_representation(0 * x, "cosine")),
    "tvd(named(a, 1:16), named(b, 2:17))": (
        "stimuli",
        lambda: tvd(named(a, range(1, 17)), named(b, range(2, 18))),
    ),
    f"tvd(named(a, sort({R_WORDS})), b)": ("stimuli", lambda: tvd(named(a, sorted(WORDS)), b)),
    f"compare_kernels(list(named(a, {R_WORDS}), named(b, rev({R_WORDS})), c))": (
        "stimuli",
        lambda: compare_kernels([named(a, WORDS), named(b, WORDS[::-1]), c]),
    ),
    "compare_kernels(a, diag(16), 'rsa_distance')": (
        "undefined",
        lambda: compare_kernels(a, np.eye(16), "rsa_distance"),
    ),
    "tvd(a, b, 1e-4, 'paper')": ("sampler", lambda: tvd(a, b, 1e-4, "paper", seed=SEED)),
}


@pytest.fixture(scope="module")
def in_r(tmp_path_factory: pytest.TempPathFactory) -> dict[str, Any]:
    folder, calls = tmp_path_factory.mktemp("r"), [*NAMES, *NUMBERS, *CONDITIONS]
    np.savez(folder / "inputs.npz", **INPUTS)
    (folder / "calls.txt").write_text("\n".join(calls) + "\n")
    command = ["Rscript", str(Path(__file__).with_name("outcomes.R")), "calls.txt"]
    printed = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True).stdout
    return dict(zip(calls, json.loads(printed), strict=True))


@pytest.mark.parametrize("call", NAMES)
def test_names_and_defaults(call: str, in_r: dict[str, Any]) -> None:
    assert json.dumps(NAMES[call]()) == json.dumps(in_r[call]["value"])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("call", NUMBERS)
def test_numbers(call: str, in_r: dict[str, Any]) -> None:
    ours, theirs = NUMBERS[call](), in_r[call]["value"]
    assert in_r[call]["kinds"] == []
    if not isinstance(ours, pd.DataFrame):
        np.testing.assert_allclose(ours, theirs, rtol=1e-11)
        return
    if "dominant" in theirs:  # JSON unboxes a lone name.
        theirs["dominant"] = [np.ravel(names).tolist() for names in theirs["dominant"]]
    pd.testing.assert_frame_equal(ours, pd.DataFrame(theirs), check_dtype=False, rtol=1e-9, atol=0)


@pytest.mark.parametrize("call", CONDITIONS)
def test_refusals_and_warnings(call: str, in_r: dict[str, Any]) -> None:
    kind, run = CONDITIONS[call]
    expected = repcompare.RepcompareWarning if in_r[call]["value"] else repcompare.RepcompareError
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        with pytest.raises(expected) as raised:
            run()
    assert [raised.value.kind] == in_r[call]["kinds"] == [kind]
