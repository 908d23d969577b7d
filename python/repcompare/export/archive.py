"""The file that R's read_kernels() opens."""

from __future__ import annotations

import tempfile
import zipfile
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

import numpy as np

from .errors import ExportError, check_distinct

FORMAT_VERSION = 1


FEATURES_FORMAT_VERSION = 2  # Only for files that hold features, so that others open anywhere.


def save_kernels(
    kernels: Mapping[str, np.ndarray],
    path: str | Path,
    *,
    stimuli: Sequence[object] | None = None,
    features: Collection[str] = (),
) -> None:
    """Write named kernels, from one model or several, as an .npz file for `read_kernels()`.

    The members are one float64 matrix per kernel, in order, then `__stimuli__` (the names) and
    `__repcompare_format__` (the version of this layout). Those named in `features` are stimuli x
    features matrices instead; they keep their precision, and `__features__` lists them.
    """
    if not kernels:
        raise ExportError("There are no kernels to save.")
    if stimuli is None:  # R's automatic names, which stand for no names.
        stimuli = [f"V{i + 1}" for i in range(len(next(iter(kernels.values()))))]
    names = [str(stimulus) for stimulus in stimuli]
    check_distinct(names, "stimulus")
    members = {}
    for name, kernel in kernels.items():
        members[name] = matrix = np.asarray(kernel, None if name in features else np.float64)
        if matrix.shape != (len(names), matrix.shape[-1] if name in features else len(names)):
            raise ExportError(
                f"There are {len(names)} stimulus names, but kernel {name!r} is {matrix.shape}."
            )
    listed = [name for name in kernels if name in features]
    version = FEATURES_FORMAT_VERSION if listed else FORMAT_VERSION
    if listed:
        members["__features__"] = np.array(listed, np.str_)
    members["__stimuli__"] = np.array(names, np.str_)
    members["__repcompare_format__"] = np.array(version, np.int64)

    # np.savez() would take a layer called "file" for its own argument.
    with tempfile.TemporaryDirectory(dir=Path(path).parent) as folder:
        draft = Path(folder, "kernels.npz")
        with zipfile.ZipFile(draft, "w") as archive:
            for name, array in members.items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.save(member, array, allow_pickle=False)
        draft.replace(path)
