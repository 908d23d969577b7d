"""Compute the kernels of three ImageNet networks for the photographs in coco-ids.txt.

    python data-raw/coco_kernels.py PHOTO_FOLDER coco768.npz

The folder holds MS COCO photographs under their usual names (000000000009.jpg). A second file,
coco768-rowcentred.npz, has the kernels after each stimulus's mean over features is subtracted.
ResNet-18 runs a second time, as "microsoft/...", with the weights of microsoft/resnet-18.
"""

import argparse
import sys
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import torch
from torchvision import transforms

from repcompare.export import compute_kernels, image_batches, load_pretrained, save_kernels

RESNET18_BLOCKS = [f"layer{stage}.{block}" for stage in (1, 2, 3, 4) for block in (0, 1)]
RESNET18 = ["conv1", "bn1", "relu", "maxpool", *RESNET18_BLOCKS, "avgpool", "fc"]
RESNET50_BLOCKS = [
    f"layer{stage}.{block}" for stage, last in enumerate((2, 3, 5, 2), 1) for block in (0, last)
]
RESNET50 = ["maxpool", *RESNET50_BLOCKS, "avgpool", "fc"]
TIMM_NAMES = {"relu": "act1", "avgpool": "global_pool"}  # The kernels take torchvision's names.
MICROSOFT_RESNET18 = [
    "resnet.embedder.embedder.convolution",
    "resnet.embedder.embedder.normalization",
    "resnet.embedder.embedder.activation",
    "resnet.embedder.pooler",
    *(f"resnet.encoder.stages.{stage}.layers.{block}" for stage in range(4) for block in (0, 1)),
    "resnet.pooler",
    "classifier",
]
MICROSOFT = "microsoft/resnet-18"
VIT = "google/vit-base-patch16-224"

NETWORKS = {
    "timm/resnet18.a1_in1k": {f"resnet18/{name}": TIMM_NAMES.get(name, name) for name in RESNET18},
    "timm/resnet50.a1_in1k": {f"resnet50/{name}": TIMM_NAMES.get(name, name) for name in RESNET50},
    MICROSOFT: {
        f"microsoft/{name}": layer for name, layer in zip(RESNET18, MICROSOFT_RESNET18, strict=True)
    },
    VIT: {f"vit_b_16/block{i + 1}": f"vit.layers.{i}" for i in range(12)},
}
PIXELS_FROM = "timm/resnet18.a1_in1k"

# The timm ResNets' crop. The ViT would squeeze in the whole photograph, and so see other stimuli.
CROP = transforms.Compose(
    [transforms.Resize(235, transforms.InterpolationMode.BICUBIC), transforms.CenterCrop(224)]
)


class RowCentring:
    """Gathers what centring the rows of X takes from XX': the outer product of X1 / sqrt(p)."""

    def __init__(self, model: torch.nn.Module, layers: Mapping[str, str]) -> None:
        self.sums: dict[str, list[torch.Tensor]] = {}
        model.register_forward_pre_hook(lambda _, inputs: self.add("pixels", inputs[0]))
        for name, layer in layers.items():
            model.get_submodule(layer).register_forward_hook(
                lambda _, __, output, name=name: self.add(name, output)
            )

    def add(self, name: str, values: torch.Tensor) -> None:
        rows = values.flatten(1).double()
        self.sums.setdefault(name, []).append(rows.sum(dim=1) / rows.shape[1] ** 0.5)

    def apply(self, kernels: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
        sums = {name: torch.cat(self.sums[name]).numpy() for name in kernels}
        return {name: kernels[name] - np.outer(sums[name], sums[name]) for name in kernels}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    output = arguments.output
    ids = Path(__file__).with_name("coco-ids.txt").read_text().split()
    files = [arguments.photos / f"{int(coco_id):012}.jpg" for coco_id in ids]

    plain: dict[str, np.ndarray] = {}
    centred: dict[str, np.ndarray] = {}
    for name, layers in NETWORKS.items():
        print(f"Running {name}", file=sys.stderr)
        model, preprocess = load_pretrained(name)
        if name == VIT:
            preprocess = transforms.Compose([CROP, preprocess])
        elif name == MICROSOFT:  # Its own standardises alike, but crops more closely.
            preprocess = load_pretrained(PIXELS_FROM).preprocess
        centring = RowCentring(model, layers)
        batches = image_batches(files, preprocess, batch_size=8)
        kernels = compute_kernels(  # Without the check, whose second run `centring` would see.
            model, layers, batches, pixels=name == PIXELS_FROM, scratch=output.parent, check=False
        )
        plain |= kernels
        centred |= centring.apply(kernels)
        # Saved after each network, so that a failure loses only the one at hand.
        save_kernels(plain, output, stimuli=ids)
        save_kernels(centred, output.with_stem(f"{output.stem}-rowcentred"), stimuli=ids)


if __name__ == "__main__":
    main()
