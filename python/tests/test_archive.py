"""The exporter's files, and the labels that arrays bring to them."""

import pickle
from pathlib import Path

import numpy as np
import pytest

from repcompare import RepcompareError, read_kernels
from repcompare.export import save_kernels
from repcompare.labelled import labelled

FIXTURES = Path(__file__).parents[2] / "tests/testthat/fixtures"


@pytest.mark.parametrize("release", [1, 2, 3])
def test_files_of_every_release_open_and_are_saved_as_they_were(release: int) -> None:
    file = FIXTURES / f"release-{release}/exporter.npz"
    kernels = read_kernels(file)
    assert all(kernel.stimuli == ["cat", "café au lait", "007"] for kernel in kernels.values())
    save_kernels(kernels, "again.npz")
    with np.load(file) as old, np.load("again.npz") as new:
        assert new["__repcompare_format__"] == release
        np.testing.assert_equal(dict(new), dict(old))


def test_unnamed_stimuli_get_automatic_names() -> None:
    save_kernels({"a": np.eye(2)}, "k.npz")
    assert np.load("k.npz")["__stimuli__"].tolist() == ["V1", "V2"]
    assert read_kernels("k.npz")["a"].stimuli is None


def test_kernels_of_other_stimuli_cannot_share_a_file() -> None:
    kernels = {order: labelled(np.eye(2), list(order), None, False) for order in ("ab", "ba")}
    with pytest.raises(RepcompareError, match="differ in their stimuli"):
        save_kernels(kernels, "k.npz")


def test_other_files_are_refused() -> None:
    np.savez("plain.npz", a=np.eye(2))
    np.savez("newer.npz", __repcompare_format__=4)
    Path("text.npz").write_text("no archive")
    for name, message in [("plain", "not a file from"), ("newer", "newer exp"), ("text", "Cannot")]:
        with pytest.raises(RepcompareError, match=message):
            read_kernels(f"{name}.npz")


def test_labels_survive_pickling_but_no_computation() -> None:
    kernel = labelled(np.eye(2), ["a", "b"], {"tokens": "mean"}, False)
    assert vars(pickle.loads(pickle.dumps(kernel))) == vars(kernel)
    assert kernel[::-1, ::-1].stimuli is None
    assert type(2 * kernel) is np.ndarray
    assert type(kernel.max()) is np.float64
