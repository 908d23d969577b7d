"""Make the files of vignette("language") from the sentences that language-sentences.R drew.

    python data-raw/language_kernels.py inst/extdata/language

To fit the package, each kernel is stored as features that give it: its Cholesky factor, in half
precision. That rounds each feature by at most 0.05%.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np

from repcompare.export import compute_kernels, load_pretrained, save_kernels, text_batches

AS_IT_IS: dict[str, dict[str, Any]] = {"": {}}
REMEDIES = {**AS_IT_IS, "-skip": {"skip": "first"}, "-standardized": {"standardize": True}}
MODELS = {
    "gpt2": ("openai-community/gpt2", "transformer.h.*", REMEDIES),
    "distilgpt2": ("distilbert/distilgpt2", "transformer.h.*", REMEDIES),
    "distilbert": ("distilbert/distilbert-base-uncased", "distilbert.*.layer.*", AS_IT_IS),
    "sst2": (
        "distilbert/distilbert-base-uncased-finetuned-sst-2-english",
        "distilbert.*.layer.*",
        AS_IT_IS,
    ),
}


def triangular_factor(kernel: np.ndarray) -> np.ndarray:
    """Return Cholesky's factor, also for the singular kernel of standardised features."""
    values, vectors = np.linalg.eigh(kernel)
    return np.transpose(np.linalg.qr((vectors * np.sqrt(values.clip(0))).T).R)


def save_small(kernels: dict[str, np.ndarray], path: Path, sentences: list[str]) -> None:
    factors = {name: triangular_factor(k).astype(np.float16) for name, k in kernels.items()}
    save_kernels(factors, path, stimuli=sentences, features=factors)
    with np.load(path) as saved:
        members = dict(saved)
    np.savez_compressed(path, **members)


def main(folder: Path) -> None:
    sentences = (folder / "sentences.txt").read_text().splitlines()
    for label, (name, layers, variants) in MODELS.items():
        model, tokenizer = load_pretrained(name)
        for suffix, options in variants.items():
            batches = text_batches(sentences, tokenizer, len(sentences))
            kernels = compute_kernels(model, layers, batches, tokens="mean", **options)
            blocks = {f"block{i}": kernel for i, kernel in enumerate(kernels.values())}
            save_small(blocks, folder / f"{label}{suffix}.npz", sentences)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
