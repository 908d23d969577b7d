"""Export the kernels of a pretrained model's layers, for a folder of images or a file of texts.

    repcompare-export timm/resnet18.a1_in1k --list-layers
    repcompare-export timm/resnet18.a1_in1k photos --layers 'layer?.*' fc -o kernels.npz
    repcompare-export distilbert/distilgpt2 texts.txt --layers 'transformer.h.*' --skip first

In R, read_kernels("kernels.npz") opens the result.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from .errors import ExportError
from .images import image_batches, list_images
from .kernels import export_kernels
from .options import CHOICES, TOKEN_CHOICES, Options
from .pretrained import load_pretrained
from .signature import main_input
from .tensors import first_tensor
from .texts import read_texts, text_batches


def _parse_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    flag = partial(add, action="store_true")
    add("model", help="timm/NAME, torchvision/NAME, or a Hugging Face OWNER/NAME or model folder")
    add("stimuli", nargs="?", type=Path, help="a folder of images, or a file with a text a line")
    add("--layers", nargs="+", help="layer names; * and ? match within one dotted part")
    flag("--list-layers", help="print the model's layer names and stop")
    flag("--pixels", help="add the kernel of the preprocessed images")
    add("--tokens", choices=TOKEN_CHOICES, help="to keep; default: all for images, mean for texts")
    add("--skip", nargs="+", choices=CHOICES["skip"], default=(), help="tokens to leave out")
    flag("--standardize", help="give each feature mean 0 and variance 1")
    add("--normalize", choices=CHOICES["normalize"], default="none", help="each pattern")
    flag("--features", default=None, help="save features where stimuli outnumber them")
    add("--channel-axis", type=int, choices=(1, -1), help="where it cannot be told, for pooling")
    add("--no-check", dest="check", action="store_false", help="do not run any stimulus again")
    add("-o", "--output", type=Path, default="kernels.npz", help="default: %(default)s")
    add("--batch-size", type=int, default=16, help="default: %(default)s")
    add("--device", default="cpu", help="such as cuda or mps; default: %(default)s")
    add("--scratch", type=Path, help="folder for the temporary file; default: the output's")
    arguments = parser.parse_args(argv)
    if not arguments.list_layers and not (arguments.stimuli and arguments.layers):
        parser.error("give a folder of images or a file of texts and --layers, or --list-layers")
    if arguments.batch_size < 1:
        parser.error("--batch-size must be at least 1")
    return arguments


def _with_progress(batches: Iterable[Any], total: int, kind: str) -> Iterator[Any]:
    done = 0
    for batch in batches:
        yield batch
        done += len(first_tensor(batch, "A batch"))
        if sys.stderr.isatty():
            print(f"{done} of {total} {kind}", end="\r", file=sys.stderr)
    print(f"Ran {total} {kind}; computing the kernels.", file=sys.stderr)


def _export_stimuli(arguments: argparse.Namespace) -> None:
    texts = arguments.stimuli.is_file()
    kind, needed = ("texts", "input_ids") if texts else ("images", "pixel_values")
    items: list[Any] = (read_texts if texts else list_images)(arguments.stimuli)
    model, preprocess = load_pretrained(arguments.model)
    if main_input(model) != needed:
        raise ExportError(f"The model {arguments.model} takes {main_input(model)}, not {kind}.")
    batches = (text_batches if texts else image_batches)(items, preprocess, arguments.batch_size)
    options = {field.name: getattr(arguments, field.name) for field in fields(Options)}
    options["tokens"] = arguments.tokens or ("mean" if texts else "all")
    if not (texts and arguments.tokens == "each"):  # A text is too long a name for its tokens.
        options["stimuli"] = items if texts else [file.stem for file in items]
    kernels = export_kernels(
        model.to(arguments.device),
        arguments.layers,
        _with_progress(batches, len(items), kind),
        arguments.output,
        scratch=arguments.scratch,
        **options,
    )
    print(f"Wrote {arguments.output}: {', '.join(kernels)}", file=sys.stderr)


def main(argv: Sequence[str] | None = None) -> None:
    """Run the command line."""
    arguments = _parse_arguments(argv)
    try:
        if arguments.list_layers:
            for name, module in islice(
                load_pretrained(arguments.model).model.named_modules(), 1, None
            ):
                print(f"{name:<50} {type(module).__name__}")
        else:
            _export_stimuli(arguments)
    except (ValueError, ImportError, OSError) as error:
        sys.exit(f"error: {error}")
