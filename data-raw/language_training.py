"""Train the student of vignette("language") with each loss, and score it on fresh inputs.

    python data-raw/language_training.py > inst/extdata/language/training.csv

The score is the share of the teacher's variance that a linear fit to the student explains.
"""

import torch
from torch import nn

from repcompare.loss import distance

LOSSES = ("bhattacharyya", "tvd", "cka_distance", "alignment_distance")
WIDTH = 16


def networks() -> tuple[nn.Module, nn.Module]:
    torch.manual_seed(1)
    teacher = nn.Sequential(nn.Linear(8, 256), nn.ReLU(), nn.Linear(256, 256), nn.ReLU())
    return teacher, nn.Sequential(nn.Linear(8, 32), nn.ReLU(), nn.Linear(32, WIDTH))


def trained_student(metric: str) -> nn.Module:
    teacher, student = networks()
    optimiser = torch.optim.Adam(student.parameters(), lr=0.01)
    for _ in range(500):
        inputs = torch.randn(128, 8)
        loss = distance(student(inputs), teacher(inputs).detach(), metric)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    return student


def centred_outputs(network: nn.Module, inputs: torch.Tensor) -> torch.Tensor:
    outputs: torch.Tensor = network(inputs).detach().double()
    return outputs - outputs.mean(0)


def main() -> None:
    teacher, untrained = networks()
    students = {"untrained": untrained} | {metric: trained_student(metric) for metric in LOSSES}
    inputs = torch.randn(20_000, 8)
    target = centred_outputs(teacher, inputs)
    features = {name: centred_outputs(student, inputs) for name, student in students.items()}
    features["ceiling"] = torch.linalg.svd(target, full_matrices=False).U[:, :WIDTH]
    print("student,explained")
    for name, columns in features.items():
        fitted = torch.linalg.qr(columns).Q.T @ target
        print(f"{name},{fitted.square().sum() / target.square().sum():.3f}")


if __name__ == "__main__":
    main()
