"""What the package raises."""


class RepcompareError(ValueError):
    """Input that cannot be used. `kind` is the end of R's class `repcompare_error_<kind>`."""

    def __init__(self, message: str, kind: str = "argument") -> None:
        super().__init__(message)
        self.kind = kind


class ExportError(RepcompareError):
    """The model, layers or inputs cannot give the kernels that were asked for."""


class RepcompareWarning(UserWarning):
    """A result that may not mean what it seems to. `kind` is the end of R's class."""

    def __init__(self, message: str, kind: str = "argument") -> None:
        super().__init__(message)
        self.kind = kind
