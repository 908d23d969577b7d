"""Write the readers' test files, and the sample files of the help pages, with the real producers.

Run from the package's root. Needs numpy, scipy, pandas, openpyxl, h5py, hdf5storage, rsatoolbox,
xarray and netCDF4.
tests/testthat/helper-read.R builds the same numbers in R.
"""

import datetime
import shutil
from pathlib import Path
from typing import Any

import h5py
import hdf5storage
import numpy as np
import openpyxl
import pandas as pd
import rsatoolbox
import scipy.io
import scipy.sparse
import xarray
from numpy.typing import NDArray
from scipy.spatial.distance import pdist, squareform

Array = NDArray[Any]

FIXTURES = Path("tests/testthat/fixtures/read")
SAMPLES = Path("inst/extdata")

STIMULI = ["cat", "café au lait", "dog, big", "{50%}", "猫"]
# Multiples of 1/8 are exact in half precision and in print.
FEATURES = (np.arange(15).reshape(5, 3) ** 2 % 17 - 6) / 8
KERNEL = FEATURES @ FEATURES.T
CONDENSED = pdist(FEATURES, "sqeuclidean")
BLOCK = np.arange(24).reshape(2, 3, 4)
INTEGERS = ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"]


def extremes(code: str) -> Array:
    """Give the least and greatest values of an integer type, with two ordinary ones."""
    limits = np.iinfo(code)
    return np.array([[limits.min, 1], [100, limits.max]], dtype=code)


def numeric_types() -> dict[str, Array]:
    arrays = {code: extremes(code) for code in INTEGERS}
    return arrays | {"f4": FEATURES.astype("f4"), "f8": FEATURES, "b1": FEATURES > 0}


def save_npz(path: Path, members: dict[str, Any], *, compress: bool = False) -> None:
    (np.savez_compressed if compress else np.savez)(path, **members)


def write_numpy(folder: Path) -> None:
    np.save(folder / "kernel.npy", KERNEL)
    np.save(folder / "features.npy", FEATURES.astype("f4"))
    np.save(folder / "stack.npy", np.stack([KERNEL * k for k in range(1, 6)]))
    np.save(folder / "condensed.npy", np.stack([CONDENSED, 2 * CONDENSED]))
    np.save(folder / "complex.npy", KERNEL + 1j)
    np.save(folder / "record.npy", np.zeros(3, dtype=[("a", "f8"), ("b", "i4")]))
    np.save(folder / "pickle.npy", np.array({"kernel": KERNEL}))
    for version in (2, 3):
        with (folder / f"version{version}.npy").open("wb") as file:
            np.lib.format.write_array(file, KERNEL, version=(version, 0))

    types = numeric_types() | {"f2": FEATURES.astype("f2")}
    swapped = {f"{k}_big": v.astype(v.dtype.newbyteorder(">")) for k, v in types.items()}
    shapes = {"c": BLOCK, "fortran": np.asfortranarray(BLOCK), "vector": np.arange(4)}
    halves = np.array([2.0**-24, 2.0**-14, 65504, -1 / 3, np.inf, -np.inf, np.nan], dtype="f2")
    save_npz(folder / "types.npz", types | swapped | shapes | {"halves": halves}, compress=True)

    layers = {"net/layer2.0": KERNEL, "net/layer1:0": 2 * KERNEL, "net/écart": 3 * KERNEL}
    marks = {"__stimuli__": np.array(STIMULI), "__repcompare_format__": 1}
    save_npz(folder / "layers.npz", layers | marks)
    save_npz(folder / "newer.npz", layers | marks | {"__repcompare_format__": 2})
    extras = {"features": FEATURES, "{meta}": {"seed": 1}, "seed": 1, "note": "text"}
    save_npz(folder / "mixed.npz", {"kernel": KERNEL, "rdm": squareform(CONDENSED)} | extras)
    np.savez(folder / "unnamed.npz", KERNEL, 2 * KERNEL)


def write_sparse(folder: Path) -> None:
    for layout in ("csr", "csc"):
        matrix = scipy.sparse.coo_array(FEATURES.clip(0)).asformat(layout)
        scipy.sparse.save_npz(folder / f"{layout}.npz", matrix)


def write_net2brain(folder: Path) -> None:
    names = ["img1", "img2", "img10", "img11", "img20"]
    layers = {
        "conv.1": [np.outer(row, [1, 2]).reshape(1, 3, 2, 1).astype("f4") for row in FEATURES],
        "fc": [row[None] for row in FEATURES],
    }
    (folder / "by-stimulus").mkdir()
    (folder / "by-layer").mkdir()
    for i, name in enumerate(names):
        save_npz(folder / "by-stimulus" / name, {k: rows[i] for k, rows in layers.items()})
    for layer, rows in layers.items():
        members = dict(zip(names, rows, strict=True))
        save_npz(folder / "by-layer" / f"consolidated_{layer}.npz", members, compress=True)
    rdm = {"rdm": CONDENSED, "stimuli_name": STIMULI, "layer_name": "fc", "meta": {"a": 1}}
    save_npz(folder / "RDM_fc.npz", rdm)


def write_text(folder: Path) -> None:
    for kind, values in {"kernel": KERNEL, "features": FEATURES}.items():
        columns = STIMULI if kind == "kernel" else ["a", "b", "c"]
        named = pd.DataFrame(values, index=STIMULI, columns=columns)
        named.to_csv(folder / f"{kind}-named.csv")
        named.to_csv(folder / f"{kind}-named-tab.tsv", sep="\t", index_label="stimulus")
        named.to_csv(folder / f"{kind}-named-space.txt", sep=" ")
        named.to_csv(folder / f"{kind}-named-de.csv", sep=";", decimal=",", encoding="utf-8-sig")
        named.to_csv(folder / f"{kind}-named-rows.csv", header=False)
        named.to_csv(folder / f"{kind}-columns.csv", index=False)
        counted = pd.DataFrame(values)
        counted.to_csv(folder / f"{kind}-counted.csv")
        counted.to_csv(folder / f"{kind}-counted-title.csv", index_label="which")
        counted.to_csv(folder / f"{kind}-counted-space.txt", sep=" ")
        counted.to_csv(folder / f"{kind}-counted-rows.csv", header=False)
        counted.to_csv(folder / f"{kind}-counted-columns.csv", index=False)
        np.savetxt(folder / f"{kind}-numpy.txt", values)
        np.savetxt(folder / f"{kind}-numpy.csv", values, "%.9g", ",", header="Run 2", footer="end")
    pd.Series(CONDENSED).to_csv(folder / "condensed-series.csv")
    np.savetxt(folder / "condensed-numpy.txt", CONDENSED)


def write_workbook(folder: Path) -> None:
    with pd.ExcelWriter(folder / "sheets.xlsx") as workbook:
        kernel = pd.DataFrame(KERNEL / 3, index=STIMULI, columns=STIMULI)
        kernel.to_excel(workbook, sheet_name="kernel", startrow=2, startcol=1)
        notes = pd.DataFrame({"note": ["No numbers here"]})
        notes.to_excel(workbook, sheet_name="notes", index=False)


def write_faulty_workbook(folder: Path) -> None:
    sheets: dict[str, list[list[Any]]] = {
        "sound": [[1.234], ["0,5"]],
        "errors": [[1.5, 2.25], [3.5, 1.0], ["#DIV/0!", "#N/A"]],
        "dates": [[1.5, 2.25], [3.5, datetime.date(2024, 1, 2)], [0.5, 7.5]],
    }
    workbook = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(folder / "faults.xlsx")


def struct_array(rows: list[dict[str, Any]]) -> Array:
    structs = np.empty((1, len(rows)), dtype=[(field, "O") for field in rows[0]])
    for i, row in enumerate(rows):
        structs[0, i] = tuple(row.values())
    return structs


def matlab_variables() -> dict[str, Any]:
    colour = np.array([[0.0, 0.5, 1.0]])
    subjects = [
        {"RDM": squareform(CONDENSED) * k, "name": name, "color": colour}
        for k, name in enumerate(["IT | Zoë", "IT | 猫"], start=1)
    ]
    layers = [
        {"layer_name": layer, "blur": blur, "color": colour, "RDM": CONDENSED[None] * k}
        for k, (layer, blur) in enumerate(
            [("conv", "none"), ("conv", "some"), ("fc", "none"), ("fc", "some")], start=1
        )
    ]
    cells = np.empty((1, 2), dtype=object)
    cells[0, 0], cells[0, 1] = FEATURES, FEATURES[:4]
    return {
        "my_kernel": KERNEL,
        "stack": np.stack([KERNEL * k for k in range(1, 6)], axis=2),
        "block": BLOCK.astype("f8"),
        "subjects": struct_array(subjects),
        "layers": struct_array(layers),
        "cells": cells,
        "nested": {"inner": {"K": KERNEL}, "empty": np.zeros((0, 0))},
        "types": numeric_types(),
        "complex": KERNEL + 1j,
    }


def write_matlab(folder: Path) -> None:
    variables = matlab_variables()
    sparse = scipy.sparse.csc_matrix(np.triu(KERNEL))
    scipy.io.savemat(folder / "v6.mat", variables | {"sparse": sparse})
    scipy.io.savemat(folder / "v7.mat", variables | {"sparse": sparse}, do_compression=True)
    hdf5storage.savemat(str(folder / "v73.mat"), variables, store_python_metadata=False)
    # hdf5storage writes no sparse matrices, so this one follows MATLAB's layout through h5py.
    with h5py.File(folder / "v73.mat", "a") as file:
        group = file.create_group("sparse")
        group.attrs.update(MATLAB_class=np.bytes_("double"), MATLAB_sparse=np.uint64(5))
        group["data"] = sparse.data
        group.update(ir=sparse.indices.astype("u8"), jc=sparse.indptr.astype("u8"))


def write_hdf5(folder: Path) -> None:
    with h5py.File(folder / "plain.h5", "w") as file:
        file.update({"net/layer10": 2 * KERNEL, "net/layer2": KERNEL, "block": BLOCK})
        file.update({"row": FEATURES[:1], "complex": KERNEL + 1j, "note": "text"})
        stack = np.stack([KERNEL * k for k in range(1, 6)])
        file.create_dataset("stack", data=stack, compression="gzip", fletcher32=True)
        types = numeric_types() | {"f2": FEATURES.astype("f2"), "f8_big": FEATURES.astype(">f8")}
        file.create_group("types").update(types)
    with h5py.File(folder / "lzf.h5", "w") as file:
        file.create_dataset("kernel", data=np.eye(20), compression="lzf")
    rsatoolbox.rdm.RDMs(
        np.stack([CONDENSED, 2 * CONDENSED]),
        rdm_descriptors={"subject": ["s1", "s2"], "session": [1, 2]},
        pattern_descriptors={"image": list("abcde")},
    ).save(str(folder / "rsatoolbox.h5"))


def write_studies(folder: Path) -> None:
    """Write a searchlight as rsatoolbox labels it, and an assembly as Brain-Score lays it out."""
    rsatoolbox.rdm.RDMs(
        np.stack([CONDENSED, 2 * CONDENSED]),
        dissimilarity_measure="euclidean",
        rdm_descriptors={"voxel_index": [100000, 7]},
    ).save(str(folder / "searchlight.h5"))
    responses = FEATURES.T[:, :, None].copy()
    responses[0, 0] = np.nan
    coordinates = {
        "stimulus_id": ("presentation", STIMULI),
        "repetition": ("presentation", [0, 0, 1, 1, 2]),
        "region": ("neuroid", ["IT", "IT", "V4"]),
        "time_bin": [70],
    }
    assembly = xarray.DataArray(responses, coordinates, ("neuroid", "presentation", "time_bin"))
    assembly.encoding = {"dtype": "i2", "scale_factor": 0.125, "_FillValue": -999}
    assembly.to_netcdf(folder / "assembly.nc", engine="netcdf4")


def write_samples(folder: Path) -> None:
    """Simulate a three-layer network, and two subjects who see its middle layer through noise."""
    random = np.random.default_rng(1)
    stimuli = [f"image{i:02}" for i in range(1, 17)]
    activations = random.normal(size=(16, 30))
    layers = {}
    for depth in range(1, 4):
        activations = np.tanh(activations @ random.normal(size=(30, 30)) / 4)
        layers[f"net/layer{depth}"] = activations
    kernels = {name: x @ x.T for name, x in layers.items()}
    marks = {"__stimuli__": np.array(stimuli), "__repcompare_format__": 1}
    save_npz(folder / "network.npz", kernels | marks, compress=True)
    np.save(folder / "activations.npy", activations.astype("f4"))
    pd.DataFrame(kernels["net/layer1"], stimuli, stimuli).round(6).to_csv(folder / "layer1.csv")
    scans = []
    for subject in ("S1", "S2"):
        for session in (1, 2):
            signal = layers["net/layer2"] @ random.normal(size=(30, 200))
            rdm = pdist(signal + 2 * random.normal(size=signal.shape), "correlation")
            name = f"{subject} | session {session}"
            scans.append({"RDM": rdm[None], "name": name, "subject": subject, "session": session})
    scipy.io.savemat(folder / "brain.mat", {"RDMs": struct_array(scans)}, do_compression=True)


def main() -> None:
    shutil.rmtree(FIXTURES, ignore_errors=True)
    FIXTURES.mkdir(parents=True)
    SAMPLES.mkdir(parents=True, exist_ok=True)
    writers = (write_numpy, write_net2brain, write_text, write_workbook, write_matlab, write_hdf5)
    for write in (*writers, write_sparse, write_faulty_workbook, write_studies):
        write(FIXTURES)
    write_samples(SAMPLES)


if __name__ == "__main__":
    main()
