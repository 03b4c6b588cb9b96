"""How a compiled package describes an op's kernels to the planner."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from opspec.runtime.call import Call, Declared
from opspec.runtime.dtypes import Kind
from opspec.runtime.plan import Number

# grid: each program takes one block. resident: one block holds it all. looped: each program walks
# all of it. split: each program walks a part of it.
Role = Literal["grid", "resident", "looped", "split"]


class Axis(NamedTuple):
    """One side of a kernel's tile: axes of the formula that its values have all or none of."""

    dims: tuple[str, ...]
    role: Role


class Kernel(NamedTuple):
    name: str


class Stage(NamedTuple):
    name: str


class Program(NamedTuple):
    """The kernels from some tensors to some others."""

    inputs: tuple[Declared, ...]
    outputs: tuple[Declared, ...]
    temporaries: tuple[Declared, ...]
    scalars: Callable[[Call, Mapping[str, Any]], Sequence[Number]]
    stages: tuple[Stage, ...]


class Programs(NamedTuple):
    """An op's kernels, for one choice of kind for each of its type variables.

    `forward` takes the op's inputs. It gives the op's outputs, then the statistics that `backward`
    reads. `backward` takes, by name, inputs, outputs and statistics of `forward`, and an optional
    `d_NAME` for each output with a gradient.
    """

    kinds: Mapping[str, Kind]
    forward: Program
    backward: Program | None
    # For each input that has a gradient, the tensor that holds it: an output of `backward`, which
    # two inputs may share, or one of its `d_NAME` inputs. It has the call's full `...`.
    gradients: Mapping[str, str]
