"""Export the kernels of a pretrained model's layers, for a folder of images or a file of texts.

    repcompare-export timm/resnet18.a1_in1k photos -o kernels.npz
    repcompare-export timm/resnet18.a1_in1k --list-layers
    repcompare-export timm/resnet18.a1_in1k photos --layers 'layer?.*' fc
    repcompare-export distilbert/distilgpt2 texts.txt --tokens words --sample 5000 --skip first

read_kernels("kernels.npz") opens the result, in R or Python.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from ..archive import save_kernels
from .kernels import check_output
from .named import list_stimuli, pretrained_kernels
from .options import CHOICES
from .pretrained import load_pretrained


def main(argv: Sequence[str] | None = None) -> None:
    """Run the command line."""
    arguments = _parse_arguments(argv)
    try:
        if arguments.pop("list_layers", False):
            _list_layers(arguments["name"], arguments["stimuli"])
        else:
            _export(**arguments)
    except (ValueError, ImportError, OSError) as error:
        sys.exit(f"error: {error}")


def _list_layers(name: str, stimuli: Path | None) -> None:
    model, _ = load_pretrained(name, list_stimuli(stimuli)[1] if stimuli else None)
    for path, module in islice(model.named_modules(), 1, None):
        print(f"{path:<50} {type(module).__name__}")


def _export(output: Path, **arguments: Any) -> None:
    check_output(output)
    kernels = pretrained_kernels(**{"scratch": output.parent, **arguments})
    save_kernels(kernels, output)
    print(f"Wrote {output}: {', '.join(kernels)}", file=sys.stderr)


def _parse_arguments(argv: Sequence[str] | None) -> dict[str, Any]:
    """Options that are not given are left out, so that the functions' defaults hold."""
    parser = argparse.ArgumentParser(
        prog="repcompare-export",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        argument_default=argparse.SUPPRESS,
    )
    add = parser.add_argument
    flag, number = partial(add, action="store_true"), partial(add, type=int, metavar="N")
    add("name", metavar="model", help="timm/NAME, torchvision/NAME, OWNER/NAME or a model folder")
    add("stimuli", nargs="?", type=Path, default=None, help="images' folder, or a text a line")
    add("--layers", nargs="+", help="* and ? match within one dotted part; default: all blocks")
    flag("--list-layers", help="print the model's layer names and stop")
    flag("--pixels", help="add the kernel of the preprocessed images")
    add("--tokens", choices=CHOICES["tokens"], help="default: all for images, mean for texts")
    add("--skip", nargs="+", choices=CHOICES["skip"], help="tokens to leave out")
    number("--sample", help="keep a random sample of the tokens or words")
    number("--seed", help="of the sample; default: 0")
    number("--max-length", help="cut each text to this many tokens")
    number("--max-words", help="cut each text after this many words")
    flag("--standardize", help="give each feature mean 0 and variance 1")
    add("--normalize", choices=CHOICES["normalize"], help="each pattern; default: none")
    flag("--features", help="save features where stimuli outnumber them")
    add("--channel-axis", type=int, choices=(1, -1), help="where it cannot be told, for pooling")
    add("--no-check", dest="check", action="store_false", help="do not run any stimulus again")
    add("-o", "--output", type=Path, default="kernels.npz", help="default: %(default)s")
    number("--batch-size", help="default: 16")
    add("--device", help="such as cuda or mps; default: cpu")
    add("--scratch", type=Path, help="folder for the temporary file; default: the output's")
    arguments = vars(parser.parse_args(argv))
    if "list_layers" not in arguments and not arguments["stimuli"]:
        parser.error("give a folder of images or a file of texts, or --list-layers")
    return arguments


if __name__ == "__main__":
    main()
