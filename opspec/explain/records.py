"""What `opspec explain` reports. Its JSON is these records, field by field."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Component:
    """A piece of the formula: elementwise work, a reduction or the like, a call, or a store."""

    id: int
    type: Literal["simple", "complex", "unfusable", "output"]
    stage: Literal["prepare", "run"]
    text: str
    line: str | None  # the statement that it comes from


@dataclass(frozen=True)
class WindowAxis:
    dims: tuple[str, ...]
    role: str
    size: int
    block: int | None
    parts: int | None  # the programs that share it, if it is split


@dataclass(frozen=True)
class SlicedDim:
    dim: str
    count: int
    longest: int


@dataclass(frozen=True)
class Tensor:
    name: str
    role: Literal["input", "output", "statistic", "gradient", "temporary"]
    dtype: str
    shape: tuple[int, ...]
    bytes: int


@dataclass(frozen=True)
class Argument:
    tensor: Tensor
    bytes_read: int
    bytes_written: int


@dataclass(frozen=True)
class Launched:
    """How a Triton kernel is run. Its resources are known only if it was compiled."""

    variant: str
    general: bool
    window: list[WindowAxis]
    programs: int
    warps: int
    scalars: list[str]
    registers: int | None  # for each thread
    spills: int | None  # bytes for each thread
    shared_memory: int | None  # bytes for each program


@dataclass(frozen=True)
class KernelReport:
    name: str
    schedule: str
    other_schedules: list[str]
    config_id: str
    tuned: bool
    why_split: list[str]  # from the kernels before it
    slices: list[SlicedDim]  # it runs once for each; the window is the first's, the bytes are all's
    components: list[Component]
    arguments: list[Argument]
    library: str | None  # what PyTorch runs in place of a kernel of ours
    launch: Launched | None


@dataclass(frozen=True)
class PassReport:
    name: str
    prepared: list[Component]  # what `op.prepare` worked out beforehand
    kernels: list[KernelReport]
    bytes_moved: int
    bytes_floor: int
    temporaries: list[Tensor]
    saved: list[Tensor]  # by forward, for this pass


@dataclass(frozen=True)
class ExampleReport:
    example: str
    passes: list[PassReport]


@dataclass(frozen=True)
class OpReport:
    op: str
    target: str
    impl: str | None  # an op that is written by hand has no kernels to explain
    examples: list[ExampleReport]
