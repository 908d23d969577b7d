"""Export the models of vignette("language"), for the sentences that language-sentences.R drew.

From the package's root, with the Python package installed:

    python data-raw/language_kernels.py FOLDER
    Rscript data-raw/language-matches.R FOLDER

FOLDER gets the exports that the second script scores. Those that the vignette opens go to
inst/extdata/language. To fit the package, each kernel is stored there as features that give it: its
Cholesky factor, in half precision. That rounds each feature by at most 0.05%.
"""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from repcompare.export import pretrained_kernels, save_kernels

SHIPPED = Path("inst/extdata/language")
SENTENCES = (SHIPPED / "sentences.txt").read_text(encoding="utf-8").splitlines()

DECODERS = {
    "gpt2": "openai-community/gpt2",
    "distilgpt2": "distilbert/distilgpt2",
    "base": "HuggingFaceTB/SmolLM2-135M",
    "instruct": "HuggingFaceTB/SmolLM2-135M-Instruct",
}
ENCODERS = {
    "distilbert": "distilbert/distilbert-base-uncased",
    "sst2": "distilbert/distilbert-base-uncased-finetuned-sst-2-english",
}
REMEDIES: dict[str, dict[str, Any]] = {
    "defaults": {},
    "skip_first": {"skip": "first"},
    "standardized": {"standardize": True},
}


def blocks(name: str, remedy: str = "defaults") -> dict[str, np.ndarray]:
    kernels = pretrained_kernels(name, SENTENCES, **REMEDIES[remedy])
    return {f"block{i}": kernel for i, kernel in enumerate(kernels.values())}


def triangular_factor(kernel: np.ndarray) -> np.ndarray:
    """Return Cholesky's factor, also for the singular kernel of standardised features."""
    values, vectors = np.linalg.eigh(np.asarray(kernel))
    return np.transpose(np.linalg.qr((vectors * np.sqrt(values.clip(0))).T).R)


def ship(kernels: Mapping[str, np.ndarray], label: str) -> None:
    path = SHIPPED / f"{label}.npz"
    factors = {name: triangular_factor(k).astype(np.float16) for name, k in kernels.items()}
    save_kernels(factors, path, stimuli=SENTENCES, features=factors)
    with np.load(path) as saved:
        members = dict(saved)
    np.savez_compressed(path, **members)


def main(folder: Path) -> None:
    exports = {
        (label, remedy): blocks(name, remedy)
        for label, name in DECODERS.items()
        for remedy in REMEDIES
    }
    for (label, remedy), kernels in exports.items():
        save_kernels(kernels, folder / f"{label}-{remedy}.npz")
    ship({remedy: exports["gpt2", remedy]["block6"] for remedy in REMEDIES}, "gpt2-block6")
    for label, name in ENCODERS.items():
        ship(blocks(name), label)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
