"""The exporter's .npz files.

The members are one matrix per layer, in order, and then:

    __features__           From format 2: the layers that are stimuli x features, not kernels.
    __preprocessing__      From format 3: a table of text, with columns layer, setting and value.
    __stimuli__            The names of the rows.
    __repcompare_format__  The lowest format that holds the contents.
"""

from __future__ import annotations

import tempfile
import zipfile
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from .errors import ExportError, RepcompareError
from .labelled import Labelled, first_repeated, labelled

FORMAT_OF_MEMBER = {
    "__repcompare_format__": 1,
    "__stimuli__": 1,
    "__features__": 2,
    "__preprocessing__": 3,
}


def save_kernels(
    kernels: Mapping[str, np.ndarray],
    path: str | Path,
    *,
    stimuli: Sequence[object] | None = None,
    features: Collection[str] = (),
) -> None:
    """Write named kernels, from one model or several, for `read_kernels()` in R or Python.

    Args:
        kernels: Square matrices. Those from the exporter bring their stimuli and preprocessing.
        path: The .npz file to write.
        stimuli: One distinct name per stimulus.
        features: The names of those that are stimuli x features matrices. They keep their
            precision, while kernels are stored in double precision.
    """
    if not kernels:
        raise ExportError("There are no kernels to save.")
    exported = {name: kernel for name, kernel in kernels.items() if isinstance(kernel, Labelled)}
    features = {*features, *(name for name, kernel in exported.items() if kernel.holds_features)}
    if stimuli is None:
        stimuli = _shared_stimuli(exported) or _automatic_names(len(next(iter(kernels.values()))))
    names = [str(stimulus) for stimulus in stimuli]
    check_distinct(names, "stimulus")
    members = {}
    for name, kernel in kernels.items():
        members[name] = matrix = np.asarray(kernel, None if name in features else np.float64)
        if matrix.shape != (len(names), matrix.shape[-1] if name in features else len(names)):
            raise ExportError(
                f"There are {len(names)} stimulus names, but kernel {name!r} is {matrix.shape}."
            )
    notes: dict[str, Sequence[object]] = {
        "__features__": [name for name in kernels if name in features],
        "__preprocessing__": [
            (name, *setting)
            for name, kernel in exported.items()
            for setting in (kernel.preprocessing or {}).items()
        ],
        "__stimuli__": names,
    }
    members |= {name: np.array(note, np.str_) for name, note in notes.items() if note}
    version = max(FORMAT_OF_MEMBER.get(name, 1) for name in members)
    _write(members | {"__repcompare_format__": np.array(version, np.int64)}, Path(path))


def read_kernels(path: str | Path) -> dict[str, Labelled]:
    """Open a file from the exporter, of any format, for `compare_kernels()`.

    Layers that were saved as features stay features. Other kinds of file are for R's reader.
    """
    try:
        with Path(path).open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
            members = dict(archive)
    except (zipfile.BadZipFile, ValueError) as error:
        raise RepcompareError(f"Cannot read {path}: {error}", "file") from error
    if "__repcompare_format__" not in members:
        raise RepcompareError(f"{path} is not a file from the exporter.", "file")
    if members["__repcompare_format__"] > max(FORMAT_OF_MEMBER.values()):
        raise RepcompareError(f"A newer exporter wrote {path}. Update the package.", "file")
    notes = {name: members.pop(name, np.empty(0)).tolist() for name in FORMAT_OF_MEMBER}
    names = notes["__stimuli__"]
    return {
        name: labelled(
            matrix,
            None if names == _automatic_names(len(names)) else names,
            {key: value for layer, key, value in notes["__preprocessing__"] if layer == name},
            name in notes["__features__"],
        )
        for name, matrix in members.items()
    }


def check_distinct(names: Iterable[object], kind: str) -> None:
    if (name := first_repeated(names)) is not None:
        raise ExportError(f"The {kind} name {name!r} occurs more than once.", "names")


def _shared_stimuli(kernels: Mapping[str, Labelled]) -> Sequence[str] | None:
    lists = {tuple(kernel.stimuli): name for name, kernel in kernels.items() if kernel.stimuli}
    if len(lists) > 1:
        first, second, *_ = lists.values()
        raise ExportError(f"{first!r} and {second!r} differ in their stimuli or their order.")
    return next(iter(lists), None)


def _automatic_names(count: int) -> list[str]:
    """R's, which stand for no names."""
    return [f"V{i + 1}" for i in range(count)]


def _write(members: Mapping[str, np.ndarray], path: Path) -> None:
    """np.savez() would take a layer called "file" for its own argument."""
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, "kernels.npz")
        with zipfile.ZipFile(draft, "w") as archive:
            for name, array in members.items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.save(member, array, allow_pickle=False)
        draft.replace(path)
