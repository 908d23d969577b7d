"""What the package raises."""

from __future__ import annotations

import re
import traceback
import warnings
from itertools import takewhile
from pathlib import Path


class RepcompareError(ValueError):
    """Input that cannot be used. `kind` is the end of R's class `repcompare_error_<kind>`."""

    def __init__(self, message: str, kind: str = "argument") -> None:
        super().__init__(message)
        self.kind = kind

    @classmethod
    def from_core(cls, text: str) -> RepcompareError:
        return cls(*parse_core_text(text))


class ExportError(RepcompareError):
    """The model, layers or inputs cannot give the kernels that were asked for."""


class RepcompareWarning(UserWarning):
    """A result that may not mean what it seems to. `kind` is the end of R's class."""

    def __init__(self, message: str, kind: str = "argument") -> None:
        super().__init__(message)
        self.kind = kind


def caution(message: str, kind: str) -> None:
    """Warn at the user's own line."""
    files = (Path(frame.filename) for frame in reversed(traceback.extract_stack()))
    own = list(takewhile(lambda file: file.parent == Path(__file__).parent, files))
    warnings.warn(RepcompareWarning(message, kind), stacklevel=len(own) + 1)


def parse_core_text(text: str) -> tuple[str, str]:
    """Return the message and its kind, which is the first line. Hints come in R's spelling."""
    kind, _, message = text.strip().partition("\n")
    message = re.sub(r"option(?=s? `)", "argument", message).replace("`repcompare.", "`")
    return re.sub(r"(`\w+) = (TRUE|FALSE)", lambda m: f"{m[1]}={m[2].title()}", message), kind
