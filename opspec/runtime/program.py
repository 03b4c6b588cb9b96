"""How a compiled package describes an op's kernels to the planner."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from opspec.runtime.call import BATCH, Call, Declared
from opspec.runtime.dtypes import Kind
from opspec.runtime.plan import Number

# grid: each program takes one block. single: each program takes one position. resident: one block
# holds it all. looped: each program walks all of it. split: each program walks a part of it.
# folded: it shares the lanes of the next axis, as the slower part of their index. indexed: it has
# no lanes, and is only read at computed positions. stepped: a loop takes one position at a time.
Role = Literal["grid", "single", "resident", "looped", "split", "folded", "indexed", "stepped"]
WITH_LANES = ("grid", "resident", "looped", "split")
Dims = tuple[str, ...]
_COUNTS = ("size", "blocks", "parts", "tiles", "runs")
_TUPLES = ("shape", "strides", "offsets")  # of which Triton is told item by item
INDEX = "_index"  # among a kernel's dtypes: int32, or int64 where an offset needs it


def is_compound(dims: Dims) -> bool:
    """Whether these may need more than one stride."""
    return len(dims) > 1 or BATCH in dims


class Axis(NamedTuple):
    """One side of a kernel's tile: dimensions that its values have all or none of."""

    dims: Dims
    role: Role
    part: str = ""  # if split, the dimension that numbers the parts


def spread_of(axes: Sequence[Axis]) -> list[Axis]:
    """The axes that programs share out, the slowest first."""
    return [axis for axis in axes if axis.role in ("grid", "single", "split")]


def folded_into(axes: Sequence[Axis], axis: Axis) -> list[Axis]:
    """The axes that share the lanes of `axis`, with itself last."""
    first = last = axes.index(axis)
    while first and axes[first - 1].role == "folded":
        first -= 1
    return list(axes[first : last + 1])


class Operand(NamedTuple):
    """A tensor that a kernel touches, and the groups of its dimensions that get strides."""

    tensor: str
    strides: tuple[Dims, ...]
    varies: Dims  # the kernel's dimensions along which its address changes
    written: bool = False
    counts: Dims = ()  # if set there is no tensor: offsets count these dimensions in row order


class Scalar(NamedTuple):
    """A value that the host works out."""

    name: str
    kind: Kind
    # How often it may change: with each call, with each plan, or with each fast variant.
    changes: Literal["call", "plan", "variant"]
    sized: bool = False  # it changes with each call, and depends on a size too


class Parameter(NamedTuple):
    what: Literal[
        "pointer", "scalar", "size", "shape", "blocks", "parts", "tiles", "strides",
        "block", "limit", "stages", "unroll", "vector", "ends_aligned", "lanes", "width",
        "run", "tf32", "dtype", "runs", "run_length", "run_block", "whole_runs", "step", "offsets",
        "run_vector", "phases", "copy_engine", "scattered", "strip",
    ]  # fmt: skip
    of: Any = None  # an Operand, Scalar or Axis, an Operand with Dims, or the name of a dtype

    @property
    def is_constant(self) -> bool:
        return self.what not in ("pointer", "scalar", *_COUNTS, *_TUPLES)


# A literal, the name of a host value, ("place",) in a run, ("tap",), or an op with its operands.
Position = int | str | tuple[Any, ...]


class Slide(NamedTuple):
    """Each thread takes a run of positions `along` one axis, and all of the window's `taps`."""

    along: Axis
    taps: Axis | None
    positions: tuple[Position, ...]  # those whose offsets the kernel takes as constants
    accesses: tuple[tuple[str, str, int], ...]  # a tensor, its dimension, and which position

    def parameters(self) -> Iterator[Parameter]:
        yield Parameter("runs", self.along)
        yield from (Parameter("run_length"), Parameter("run_block"), Parameter("whole_runs"))
        for number in range(len(self.positions)):
            yield from (Parameter("step", number), Parameter("offsets", number))
        for slid in dict.fromkeys(access[:2] for access in self.accesses):
            yield Parameter("run_vector", slid)


class Kernel(NamedTuple):
    name: str
    digest: str  # of its code
    axes: tuple[Axis, ...]
    operands: tuple[Operand, ...]
    scalars: tuple[Scalar, ...] = ()
    dtypes: tuple[str, ...] = ()
    passes: int = 0  # loops over its data, one after the other
    operations: int = 0  # for each element, roughly
    reductions: int = 0
    accumulators: int = 0  # the most sums and the like that a loop carries
    peeled: tuple[str, ...] = ()  # tensors whose unaligned rows it moves in aligned vectors
    reach: str = ""  # the host value that bounds its index arithmetic
    paired: Dims = ()  # dimensions along which neighbours swap, so that a block needs two
    # Axes along which it reads one element for each so many positions, which the host value counts.
    stretched: tuple[tuple[int, str], ...] = ()
    unpacks: bool = False  # it turns the fields of an integer into floats two at a time
    dots: tuple[tuple[int, int, int], ...] = ()  # the axes that are M, N and K to each `tl.dot`
    multiplied: tuple[str, ...] = ()  # the dtypes of their operands
    pairs: bool = False  # it works out pairwise reductions inside its loop
    folds: tuple[int, ...] = ()  # axes along which each thread reduces its own elements
    scans: bool = False
    slide: Slide | None = None
    ragged: bool = False  # its loop covers a run that is read from a tensor
    run_dims: Dims = ()  # those along which that run changes
    described: tuple[str, ...] = ()  # if any, each program takes tile after tile of these matrices
    copied: tuple[str, ...] = ()  # matrices that the copy engine brings, in calls where it can
    gathers: bool = False  # it reads single elements at positions computed from its last axes
    strips: bool = False  # it can load resident rows so that each lies in only a few threads
    divides: bool = False  # its positions take divisions
    phased: bool = False  # a loop can take the blocks that need no mask apart from the others
    routine: str = ""  # if set it has no code: PyTorch runs it
    asserts: bool = False
    races: bool = False  # it writes at computed positions

    @property
    def spread(self) -> list[Axis]:
        return spread_of(self.axes)

    @property
    def tile(self) -> list[Axis]:
        """The axes of its data. Beside a split axis, a looped one only combines earlier parts."""
        is_split = any(axis.role == "split" for axis in self.axes) and not self.pairs
        aside = ("indexed", "looped") if is_split else ("indexed",)
        return [axis for axis in self.axes if axis.role not in aside]

    @lru_cache(maxsize=256)  # noqa: B019  # a plan asks many times for each of a few kernels
    def parameters(self) -> tuple[Parameter, ...]:
        """In the order of its signature, for both the writer and the planner."""
        return tuple(self._parameters())

    def _parameters(self) -> Iterator[Parameter]:
        yield from (Parameter("pointer", each) for each in self.operands if not each.counts)
        for scalar in sorted(self.scalars, key=lambda scalar: scalar.changes != "call"):
            yield Parameter("scalar", scalar)
        for axis in self.axes:
            yield Parameter("size", axis)
            if is_compound(axis.dims):
                yield Parameter("shape", axis)
            if axis.role in ("looped", "split") or (
                axis.role == "grid" and (axis != self.spread[0] or self.dots or self.slide)
            ):
                yield Parameter("blocks", axis)
            if axis.role == "split":
                yield Parameter("parts", axis)
        if self.described:
            yield Parameter("tiles")
        for operand in self.operands:
            yield from (Parameter("strides", (operand, dims)) for dims in operand.strides)
        yield from (Parameter("block", axis) for axis in self.axes if axis.role in WITH_LANES)
        yield from (Parameter("limit", axis) for axis in self.axes if axis.role == "resident")
        if self.passes:
            yield Parameter("stages")
        if self.passes and not self.dots:
            yield Parameter("unroll")
        if self.peeled:
            yield from (Parameter("vector"), Parameter("ends_aligned"))
        for side in self.folds:
            yield from (Parameter("lanes", self.axes[side]), Parameter("width", self.axes[side]))
        yield from (Parameter("run", stretch) for stretch in self.stretched)
        if self.gathers:
            yield Parameter("scattered")
        if self.strips:
            yield Parameter("strip")
        if self.phased:
            yield Parameter("phases")
        if self.copied:
            yield Parameter("copy_engine")
        if self.slide:
            yield from self.slide.parameters()
        if self.dots:
            yield Parameter("tf32")
        yield from (Parameter("dtype", dtype) for dtype in self.dtypes)


class Slices(NamedTuple):
    """A stage's steps run once for each slice of some dimensions, so that temporaries are small.

    Stages with the same `starts` are cut alike: a step that they share must give the same bits.
    """

    starts: Mapping[str, str]  # each dimension, first cut first, and the size that is its start
    temporaries: tuple[str, ...]  # those that hold only one slice
    rests: Mapping[str, str] = {}  # by dimension, the size that counts the positions after a slice


class Stage[Step](NamedTuple):
    """Work that was fused, with each way to run it. A plan takes one of them."""

    name: str
    schedules: Mapping[str, tuple[Step | Stage[Step], ...]]
    general: str  # the schedule that is right for every call, and is always in the store
    slices: Slices | None = None


def steps_of[Step](stage: Stage[Step], only_general: bool = False) -> Iterator[Step]:
    """Each kernel that a stage may run."""
    for name in [stage.general] if only_general else stage.schedules:
        for step in stage.schedules[name]:
            yield from steps_of(step, only_general) if isinstance(step, Stage) else [step]


def loops_of(steps: Iterable[Kernel | Stage[Kernel]]) -> Iterator[tuple[Stage[Kernel], Slices]]:
    """The sliced stages among these, and inside them."""
    for step in steps:
        if isinstance(step, Stage) and step.slices:
            yield step, step.slices
        elif isinstance(step, Stage):
            yield from loops_of(inner for each in step.schedules.values() for inner in each)


def first_kernel[Step](stage: Stage[Step], schedule: str) -> Step:
    return next(steps_of(stage._replace(general=schedule), only_general=True))


class Program(NamedTuple):
    """The kernels from some tensors to some others."""

    inputs: tuple[Declared, ...]
    outputs: tuple[Declared, ...]
    temporaries: tuple[Declared, ...]
    # From a call, its attrs and the names of the tensors that are there, to the host's values.
    scalars: Callable[[Call, Mapping[str, Any], Collection[str]], Mapping[str, Number]]
    stages: tuple[Stage[Kernel], ...]
    conditions: Mapping[str, str] = {}  # the host value that says if a temporary is needed
    dims: Mapping[str, str] = {}  # the host value that is the size of a dimension made up
    factors: Mapping[str, Dims] = {}  # dimensions that kernels see as several
    saved_if: Mapping[str, Callable[[Call], bool]] = {}  # large outputs that only some flags need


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
