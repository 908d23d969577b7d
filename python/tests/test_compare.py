"""What only Python has: its containers, its threads and its signals."""

import io
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
import torch

from helpers import perceptron
from repcompare import (
    RepcompareError,
    RepcompareWarning,
    as_representation,
    cka,
    compare_kernels,
    linear_kernel,
    progress,
    read_kernels,
    tvd,
)
from repcompare.export import compute_kernels

X, Y = np.random.default_rng(1).integers(-4, 9, size=(2, 20, 6)).astype(float)  # Exact in any type.
A, B = X @ X.T, Y @ Y.T


@pytest.mark.parametrize(
    "contain",
    [
        np.asfortranarray,
        np.ndarray.tolist,
        pd.DataFrame,
        lambda x: x.astype(np.float32),
        lambda x: x.astype(">i2"),
        lambda x: x[::-1, ::-1].copy()[::-1, ::-1],
        lambda x: np.broadcast_to(x, x.shape),
        lambda x: torch.tensor(x, requires_grad=True),
    ],
)
def test_any_container_gives_the_same(contain: Callable[[np.ndarray], Any]) -> None:
    np.testing.assert_array_equal(linear_kernel(contain(X)), A)
    assert cka(contain(A), as_representation(contain(Y))) == pytest.approx(cka(A, B), rel=1e-12)


def test_half_precision_maps_are_flattened() -> None:
    np.testing.assert_array_equal(linear_kernel(torch.tensor(X).bfloat16().view(20, 2, 3)), A)


def test_a_stack_has_its_kernels_first() -> None:
    assert compare_kernels(np.stack([A, B]), seed=1).equals(compare_kernels([A, B], seed=1))


def test_a_representation_keeps_its_features_alive_and_can_be_pickled() -> None:
    x = as_representation(X.tolist(), "cosine")
    assert cka(pickle.loads(pickle.dumps(x)), x) == pytest.approx(1)


def test_rows_and_columns_of_data_frames_are_matched_by_name() -> None:
    names = [f"s{i}" for i in range(20)]
    kernel, features = pd.DataFrame(A, names, names), pd.DataFrame(Y, names)
    shuffled = as_representation(features.sample(frac=1, random_state=1))
    assert cka(kernel.iloc[:, ::-1], shuffled) == pytest.approx(cka(A, B))


def test_draws_follow_numpys_seed_and_not_the_threads() -> None:
    def estimate(seed: int, threads: int) -> float:
        np.random.seed(seed)
        return tvd(A, B, threads=threads)["estimate"].item()

    assert estimate(1, 1) == estimate(1, 3) != estimate(2, 1)


def test_the_cores_errors_are_spelt_for_python() -> None:
    with pytest.raises(RepcompareError, match="`center=True`"):
        tvd(A, as_representation(X - X.mean(axis=0)))
    with pytest.raises(RepcompareError, match="argument `max_stimuli`"):
        linear_kernel(X, max_stimuli=10)
    holed = A.copy()
    holed[1, 4] = np.nan
    with pytest.raises(RepcompareError, match="row 2, column 5"):
        tvd(A, holed)


def test_many_stimuli_and_features_need_no_kernel() -> None:
    x = np.random.default_rng(1).normal(size=(1200, 600)) / np.arange(1, 601)
    pair = [as_representation(x), as_representation(np.tanh(3 * x))]
    exact = tvd(*pair, method="exact")["estimate"].item()
    estimated = compare_kernels(pair, metrics="tvd", seed=1, max_stimuli=1000).iloc[0]
    assert abs(estimated["estimate"] - exact) < 4 * estimated["se"] < 0.02
    with pytest.raises(RepcompareError, match="`max_memory`"):
        compare_kernels(pair, metrics="tvd", max_stimuli=1000, max_memory=1000)


def test_exported_features_stand_for_their_kernel() -> None:
    model, x = perceptron(), torch.tensor(X[:, :4])
    features = compute_kernels(model, None, x, features=True)
    assert features["3"].shape == (20, 3)
    expected = compare_kernels(compute_kernels(model, None, x), method="exact")
    pd.testing.assert_frame_equal(compare_kernels(features, method="exact"), expected)


def test_unlike_preprocessing_is_pointed_out_at_the_callers_line() -> None:
    file = Path(__file__).parents[2] / "tests/testthat/fixtures/release-3/exporter.npz"
    with pytest.warns(RepcompareWarning, match=r'"doubled/kernel" differ') as caught:
        compare_kernels(read_kernels(file), metrics="cka_distance")
    assert [warning.filename for warning in caught] == [__file__]


def test_an_endless_call_shows_progress_frees_the_gil_and_stops_on_ctrl_c(
    monkeypatch: pytest.MonkeyPatch,
) -> None:
    terminal = io.StringIO()  # Reading capsys clears it, and may lose what is written meanwhile.

    def interrupt_once_shown() -> None:
        while "Comparing" not in terminal.getvalue():
            time.sleep(0.01)
        signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(terminal, "isatty", lambda: True)
    monkeypatch.setattr(sys, "stderr", terminal)
    threading.Thread(target=interrupt_once_shown, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        tvd(A, B, draws=10**14)


def test_importing_the_package_leaves_torch_alone() -> None:
    code = "import repcompare, sys; assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
