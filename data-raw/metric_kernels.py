"""Compute the kernels on which metric-scores.R scores the metrics.

    Rscript -e 'writeLines(janeaustenr::austen_books()$text, "austen.txt")'
    python data-raw/metric_kernels.py austen.txt FOLDER

Each task gets one file for each replication. A kernel is named "group/member", and ancestors.csv
says which block of its teacher each block of a distilled model started from.
"""

import argparse
import random
import re
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from repcompare.export import compute_kernels, save_kernels, text_batches

REPLICATIONS = 20
STIMULI = 100

FAMILIES = {  # The student, then its teacher.
    "gpt2": ("distilbert/distilgpt2", "openai-community/gpt2"),
    "bert": ("distilbert/distilbert-base-uncased", "google-bert/bert-base-uncased"),
    "roberta": ("distilbert/distilroberta-base", "FacebookAI/roberta-base"),
}

CLASSES, CLUSTERS, DIMENSIONS, WIDTH = 10, 30, 16, 64
EXAMPLES, STEPS, LEARNING_RATE = 500, 200, 0.01
SHARES = (0, 0.25, 0.5, 0.75, 1)
SEEDS = 3

Kernels = dict[str, np.ndarray]
Examples = tuple[torch.Tensor, torch.Tensor]


def sentence_sets(novels: Path) -> list[list[str]]:
    """Draw disjoint sets of sentences of 5 to 12 words."""
    text = " ".join(re.sub(r'["_]', "", novels.read_text(encoding="utf-8")).split())
    sentences = re.split(r"(?<!Mr\.)(?<!Mrs\.)(?<=[.!?]) (?=[A-Z])", text)
    short = sorted({sentence for sentence in sentences if 5 <= len(sentence.split()) <= 12})
    chosen = random.Random(1).sample(short, REPLICATIONS * STIMULI)
    return [chosen[i::REPLICATIONS] for i in range(REPLICATIONS)]


def blocks_of(model: torch.nn.Module) -> dict[str, torch.nn.Module]:
    modules = model.named_modules()
    return {name: block for name, block in modules if re.search(r"(^h|\.layer)\.\d+$", name)}


def ancestry(student: torch.nn.Module, teacher: torch.nn.Module) -> np.ndarray:
    """Correlate the blocks' first feed-forward matrices, with a row for each of the student's."""

    def weights(model: torch.nn.Module) -> list[np.ndarray]:
        largest = (max(block.parameters(), key=torch.numel) for block in blocks_of(model).values())
        return [matrix.detach().numpy().ravel() for matrix in largest]

    rows = weights(student)
    return np.asarray(np.corrcoef(rows, weights(teacher))[: len(rows), len(rows) :])


def block_kernels(
    model: torch.nn.Module, name: str, prefix: str, sets: list[list[str]]
) -> list[Mapping[str, np.ndarray]]:
    tokenizer = AutoTokenizer.from_pretrained(name)
    layers = {f"{prefix}/{i}": block for i, block in enumerate(blocks_of(model), 1)}
    return [
        compute_kernels(model, layers, text_batches(sentences, tokenizer, STIMULI), tokens="mean")
        for sentences in sets
    ]


def write_ancestry(novels: Path, folder: Path) -> None:
    sets = sentence_sets(novels)
    replications: list[Kernels] = [{} for _ in sets]
    lines = ["student,ancestor,correlation,runner_up"]
    for family, names in FAMILIES.items():
        models = [AutoModel.from_pretrained(name) for name in names]
        for block, row in enumerate(ancestry(*models), 1):
            second, best = np.sort(row)[-2:]
            ancestor = f"{family}/{row.argmax() + 1}"
            lines.append(f"distil{family}/{block},{ancestor},{best:.3f},{second:.3f}")
        for model, name, prefix in zip(models, names, (f"distil{family}", family), strict=True):
            for i, kernels in enumerate(block_kernels(model, name, prefix, sets)):
                replications[i] |= kernels
    (folder / "ancestors.csv").write_text("\n".join(lines) + "\n")
    for i, kernels in enumerate(replications, 1):
        save_kernels(kernels, folder / f"ancestry-{i}.npz")


def examples(centres: torch.Tensor, count: int, cued: float = 0, relabelled: float = 0) -> Examples:
    """Draw labelled points from Gaussian clusters, each with a one-hot cue.

    The cue is the label in the share `cued`, and random otherwise. The share `relabelled` gets a
    random label.
    """
    clusters = torch.randint(CLUSTERS, (count,))
    labels = clusters % CLASSES
    cues = torch.where(torch.rand(count) < cued, labels, torch.randint(CLASSES, (count,)))
    labels = torch.where(torch.rand(count) < relabelled, torch.randint(CLASSES, (count,)), labels)
    points = centres[clusters] + torch.randn(count, DIMENSIONS)
    return torch.cat([points, torch.eye(CLASSES)[cues]], dim=1), labels


def trained_body(inputs: torch.Tensor, labels: torch.Tensor) -> torch.nn.Module:
    """Train a perceptron with two hidden layers, and return it without its output layer."""
    linear, relu = torch.nn.Linear, torch.nn.ReLU
    body = torch.nn.Sequential(linear(inputs.shape[1], WIDTH), relu(), linear(WIDTH, WIDTH), relu())
    network = torch.nn.Sequential(body, linear(WIDTH, CLASSES))
    optimiser = torch.optim.Adam(network.parameters(), LEARNING_RATE)
    for _ in range(STEPS):
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(network(inputs), labels).backward()
        optimiser.step()
    return body


def write_training(
    task: str, training_set: Callable[[torch.Tensor, float], Examples], folder: Path
) -> None:
    for replication in range(1, REPLICATIONS + 1):
        centres = torch.randn(CLUSTERS, DIMENSIONS)
        stimuli, _ = examples(centres, STIMULI)
        kernels = {}
        for share in SHARES:
            for seed in range(1, SEEDS + 1):
                features = trained_body(*training_set(centres, share))(stimuli).detach().double()
                kernels[f"{share}/{seed}"] = (features @ features.T).numpy()
        save_kernels(kernels, folder / f"{task}-{replication}.npz")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("novels", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    folder = arguments.folder
    torch.manual_seed(1)
    write_training("shortcut", lambda at, share: examples(at, EXAMPLES, cued=share), folder)
    write_training("labels", lambda at, share: examples(at, EXAMPLES, relabelled=share), folder)
    write_ancestry(arguments.novels, folder)


if __name__ == "__main__":
    main()
