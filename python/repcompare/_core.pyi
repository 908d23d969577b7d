import enum
from collections.abc import Callable, Sequence

import numpy as np

_Progress = Callable[[float], None]

class Method(enum.Enum):
    monte_carlo = ...
    exact = ...
    paper = ...

class Normalize(enum.Enum):
    none = ...
    cosine = ...
    correlation = ...

class Metric:
    name: str
    parameter_name: str
    parameter: float
    sampled: bool

class Features:
    def normalised(
        self, standardize: bool, how: Normalize, labels: Sequence[str], progress: _Progress, /
    ) -> Features: ...
    def add_kernel(self, zeros: np.ndarray, threads: int, progress: _Progress, /) -> None: ...

class Member:
    def describe(self, max_stimuli: int, threads: int, progress: _Progress, /) -> Description: ...

class Comparison:
    def run(
        self,
        noise: float,
        seed: int,
        estimate: np.ndarray,
        se: np.ndarray,
        threads: int,
        progress: _Progress,
        /,
    ) -> tuple[bool, list[str]]: ...

class Description:
    mean_share: float
    top_share: float
    effective_rank: float
    negative_share: float
    dominant_share: float
    dominant: list[int]
    cautions: list[str]

def metrics() -> list[Metric]: ...
def view_features(values: np.ndarray, /) -> Features: ...
def of_features(name: str, features: Features, rows: Sequence[int], /) -> Member: ...
def of_kernel(name: str, kernel: np.ndarray, /) -> Member: ...
def new_comparison(
    members: Sequence[Member],
    pairs: Sequence[tuple[int, int]],
    metrics: Sequence[tuple[str, str, float]],
    readouts: int,
    method: Method,
    draws: int,
    center: bool | None,
    max_stimuli: int,
    max_bytes: float,
    /,
) -> Comparison: ...
def check_kernel_size(stimuli: int, limit: int, way_out: str, /) -> None: ...
def of_contrasts(
    metric: str, contrasts: Sequence[float], readouts: int, /
) -> tuple[float, list[float]]: ...
