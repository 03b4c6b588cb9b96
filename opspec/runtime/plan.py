"""A plan: what to allocate and launch for every call with the same sizes, layouts and flags."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from opspec.runtime.call import Layout

Number = int | float | bool
Argument = Number | str | tuple[int, ...]
Cuts = Mapping[str, Sequence[range]]  # the slices of each dimension, a longest one first


class Slot(NamedTuple):
    """One kernel parameter, with what the binary assumes of it."""

    type: str  # as Triton spells it: "*bf16", "i32", "i64", "u1", "fp32", "fp64" or "constexpr"
    value: Number | str | None = None  # of a constexpr; a string names a dtype of the language
    divisor: int = 1  # bytes for a pointer, else a factor of the value


class Variant(NamedTuple):
    """One way to compile a kernel. Equal variants of equal source give equal binaries."""

    kernel: str  # a function in the op's kernels.py
    slots: tuple[Slot | tuple[Slot, ...], ...]  # one for each parameter, in order
    num_warps: int
    max_registers: int | None = None
    asserts: bool = False  # it has device-side assertions
    general: bool = False  # right for every call with these dtypes
    item: "Variant | None" = None  # if set, it runs that variant once for each row of a table


class Launch(NamedTuple):
    """A kernel's parameters are its pointers, then its per-call scalars, then `fixed`."""

    variant: Variant
    programs: int  # the grid has one dimension
    buffers: tuple[int | None, ...]  # positions in the plan's buffers; None is never touched
    scalars: tuple[int, ...]  # positions in what `Plan.scalars` returns
    fixed: tuple[Argument, ...]  # constexprs too
    rows: int = 1  # the grid's second dimension, for a variant with an `item`
    offsets: tuple[int, ...] = ()  # in a sliced stage, the bytes to add to each buffer's address
    time: float = 0.0  # an estimate, in nanoseconds
    stands_in: bool = False  # for a fast variant that could not be had


def fixed_arguments(launch: Launch) -> Iterator[tuple[Slot, Any]]:
    """Each of `launch.fixed` that its binary takes as a parameter, with tuples spread out."""
    slots: Sequence[Any] = launch.variant.slots[len(launch.buffers) + len(launch.scalars) :]
    fixed: Sequence[Any] = launch.fixed
    for slot, value in zip(slots, fixed, strict=True):
        pairs = [(slot, value)] if isinstance(slot, Slot) else zip(slot, value, strict=True)
        yield from (pair for pair in pairs if pair[0].type != "constexpr")


class TorchStep(NamedTuple):
    """A step that PyTorch runs: it gets the buffers, and writes its results into some of them."""

    function: Callable[..., object]
    buffers: tuple[int | None, ...]
    kernel: str = ""  # the name of its record
    time: float = 0.0


def has_stand_ins(steps: Iterable[Launch | TorchStep]) -> bool:
    return any(isinstance(step, Launch) and step.stands_in for step in steps)


def total_time(steps: Iterable[Launch | TorchStep]) -> float:
    return sum(step.time for step in steps)


class Sliced(NamedTuple):
    """How a stage was cut."""

    cuts: Cuts
    repeats: range  # the positions of the steps that serve slices after the first


class Plan(NamedTuple):
    """Its buffers are the program's inputs, in order, and then `allocations`."""

    allocations: tuple[Layout, ...]
    steps: tuple[Launch | TorchStep, ...]
    results: tuple[int | None, ...]  # the buffer of each of the program's outputs, if wanted
    scalars: Callable[[Mapping[str, Any]], Sequence[Number]]  # from a call's attrs, by name
    races: bool = False  # it writes at indices that may repeat, in no fixed order
    sliced: Mapping[str, Sliced] = {}  # by the name of the stage


class Device(NamedTuple):
    """What the planner needs to know of a GPU."""

    target: str  # "sm_90", "gfx942" or "interpreter"
    multiprocessors: int
    shared_memory: int  # the most bytes that one program may have


class Variants(Protocol):
    """Where the planner gets one op's binaries for one device."""

    def obtain(self, variant: Variant) -> bool:
        """Find it in the store or the user's cache, or compile it if that is allowed."""

    def stored(self, kernel: str) -> Sequence[Variant]:
        """The variants of a kernel that run without compiling."""

    def occupancy(self, variant: Variant) -> int | None:
        """How many programs of an obtained variant fit on one multiprocessor, if that is known."""

    def unavailable(self, kernel: str) -> Exception:
        """The error to raise when no variant of a kernel can run; it says why."""
