"""Running the plans of a list's items in a few launches, with no change to their kernels.

A listed variant wraps a variant. Each row of its grid runs one item, whose arguments it reads from
a row of an int64 table: the item's number of programs, then each argument that is neither constant
nor a per-call scalar. A float is there as the bits of a float64.
"""

import itertools
import math
import struct
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cache
from types import ModuleType
from typing import Any, NamedTuple

from opspec.runtime.call import Call
from opspec.runtime.dtypes import DTYPES
from opspec.runtime.layouts import dense
from opspec.runtime.plan import Launch, Number, Plan, Slot, Variant, Variants, fixed_arguments
from opspec.runtime.program import Kernel, Program, Scalar, steps_of
from opspec.runtime.signature import Signature
from opspec.runtime.source import import_text
from opspec.runtime.store import variant_name

_SUFFIX = "_listed"
_SMALL_ITEM = 1 << 15  # elements
_MOST_ROWS = 65535  # of a grid
_PROGRAMS_FOR_A_LAUNCH = 4096  # so many that end at once cost about as much as one more launch


def item_axis(signature: Signature) -> str:
    """The dimension that an op's lists stand for, or "" unless each item is treated alone."""
    axes = {tensor.shape[0] for tensor in signature.inputs if tensor.is_list}
    axis = axes.pop() if len(axes) == 1 else ""
    return axis if signature.separable.get(axis) == () else ""


def listed(variant: Variant, scalars: int) -> Variant:
    """Its parameters are the table, the variant's per-call scalars, and where its rows start."""
    pointers = _pointer_count(variant)
    slots = (Slot("*i64"), *variant.slots[pointers : pointers + scalars], Slot("i64"))
    return variant._replace(kernel=variant.kernel + _SUFFIX, slots=slots, item=variant)


class ListedVariants:
    """`Variants` for planning an item: it has a variant if `variants` has its listed form.

    Given the item's `call`, it offers a small item only general variants, so that all small items
    share their launches whatever their sizes.
    """

    def __init__(self, variants: Variants, program: Program, call: Call | None = None) -> None:
        self._variants = variants
        self._scalars = {name: len(scalars) for name, scalars in _per_call(program).items()}
        self._only_general = bool(call and _is_small(call))

    def obtain(self, variant: Variant) -> bool:
        is_offered = variant.general or not self._only_general
        return is_offered and self._variants.obtain(self._listed(variant))

    def occupancy(self, variant: Variant) -> int | None:
        return self._variants.occupancy(self._listed(variant))

    def stored(self, kernel: str) -> Sequence[Variant]:
        items = (each.item for each in self._variants.stored(kernel + _SUFFIX))
        return [item for item in items if item and (item.general or not self._only_general)]

    def unavailable(self, kernel: str) -> Exception:
        return self._variants.unavailable(kernel + _SUFFIX)

    def _listed(self, variant: Variant) -> Variant:
        return listed(variant, self._scalars[variant.kernel])


def _is_small(call: Call) -> bool:
    """And dense, so that a general variant is sure to take it."""
    return all(
        math.prod(shape) <= _SMALL_ITEM and strides == dense(shape, dtype).strides
        for shape, strides, dtype, _ in filter(None, call.inputs.values())
    )


class Item(NamedTuple):
    plan: Plan  # of launches only
    places: Sequence[tuple[int, int]]  # of its buffers: which of a call's addresses, and an offset
    scalars: Hashable  # see `scalar_class`


def scalar_class(program: Program, call: Call) -> Hashable:
    """Equal for the items of a list whose per-call scalars are equal."""
    sized = any(scalar.sized for scalars in _per_call(program).values() for scalar in scalars)
    return *call.dtypes.values(), *(call.sizes.values() if sized else ())


def _per_call(program: Program) -> dict[str, list[Scalar]]:
    steps = (step for stage in program.stages for step in steps_of(stage))
    kernels = (step for step in steps if isinstance(step, Kernel))
    return {k.name: [x for x in k.scalars if x.changes == "call"] for k in kernels}


class Batch(NamedTuple):
    """The plan's one input is the table, once `table[places] += addresses[numbers]`."""

    plan: Plan
    table: list[int]
    places: list[int]
    numbers: list[int]


def batch(items: Sequence[Item]) -> Batch:
    """Items do not depend on each other, so all first steps may run before any second step."""
    groups: dict[Any, list[tuple[Launch, Item]]] = defaultdict(list)
    for item in items:
        for step, launch in enumerate(item.plan.steps):
            if isinstance(launch, Launch) and launch.programs:
                groups[step, launch.variant, item.scalars].append((launch, item))

    table: list[int] = []
    places, numbers, launches = [], [], []
    sources: list[tuple[Plan, tuple[int, ...]]] = []  # of the per-call scalars
    for _, members in sorted(groups.items(), key=lambda group: group[0][0]):
        first, item = members[0]
        variant, start = listed(first.variant, len(first.scalars)), sum(len(x) for _, x in sources)
        scalars = tuple(range(start, start + len(first.scalars)))
        sources.append((item.plan, first.scalars))
        for bucket in _buckets(members):
            programs = bucket[0][0].programs
            launches.append(Launch(variant, programs, (0,), scalars, (len(table),), len(bucket)))
            for launch, item in bucket:
                row = _row(launch)
                for column, buffer in enumerate(launch.buffers, 1):
                    if buffer is not None:
                        number, row[column] = item.places[buffer]
                        places.append(len(table) + column)
                        numbers.append(number)
                table += row

    def all_scalars(attrs: Mapping[str, Any]) -> list[Number]:
        found: list[Number] = []
        for plan, positions in sources:
            found += map(plan.scalars(attrs).__getitem__, positions)
        return found

    return Batch(Plan((), tuple(launches), (), all_scalars), table, places, numbers)


def _buckets(members: list[tuple[Launch, Item]]) -> Iterator[list[tuple[Launch, Item]]]:
    """Each row of a grid is as long as the first, so items far shorter go in another launch."""
    bucket: list[tuple[Launch, Item]] = []
    useful = 0
    ordered = sorted(members, key=lambda member: -member[0].programs)
    for programs, equals in itertools.groupby(ordered, key=lambda member: member[0].programs):
        alike = list(equals)
        more = useful + programs * len(alike)
        idle = bucket[0][0].programs * (len(bucket) + len(alike)) - more if bucket else 0
        if idle > _PROGRAMS_FOR_A_LAUNCH + more // 8:
            yield from _in_grids(bucket)
            bucket, more = [], more - useful
        bucket += alike
        useful = more
    yield from _in_grids(bucket)


def _in_grids(bucket: list[Any]) -> Iterator[list[Any]]:
    return (bucket[start : start + _MOST_ROWS] for start in range(0, len(bucket), _MOST_ROWS))


def _row(launch: Launch) -> list[int]:
    row = [launch.programs, *[0] * len(launch.buffers)]
    for slot, value in fixed_arguments(launch):
        is_float = slot.type.startswith("fp")
        row.append(struct.unpack("q", struct.pack("d", value))[0] if is_float else int(value))
    return row


@cache
def kernel_function(kernels: ModuleType, variant: Variant) -> Any:
    """The Triton function of any variant of an op, given the module of its kernels."""
    if variant.item is None:
        return getattr(kernels, variant.kernel)
    name = f"_{kernels.__name__.replace('.', '_')}_{variant_name(variant)[-16:]}"
    return getattr(import_text(name, _wrapper(kernels.__name__, variant)), variant.kernel)


def _wrapper(module: str, variant: Variant) -> str:
    assert variant.item
    loads: list[str] = []

    def argument(slot: Any) -> str:
        if not isinstance(slot, Slot):
            return "(" + "".join(f"{argument(item)}, " for item in slot) + ")"
        if slot.type == "constexpr":
            return (
                _dtype(DTYPES[slot.value].triton)
                if isinstance(slot.value, str)
                else repr(slot.value)
            )
        loads.append(f"tl.load(row + {len(loads) + 1})")
        bits = ".to(tl.float64, bitcast=True)" if slot.type.startswith("fp") else ""
        value = f"cell{len(loads)}{bits}.to({_dtype(slot.type)})"
        return f"tl.multiple_of({value}, {slot.divisor})" if slot.divisor > 1 else value

    slots, scalars = variant.item.slots, [f"scalar{n}" for n in range(len(variant.slots) - 2)]
    pointers = _pointer_count(variant.item)
    arguments = [*map(argument, slots[:pointers]), *scalars]
    arguments += map(argument, slots[len(arguments) :])
    lines = [
        "import triton",
        "import triton.language as tl",
        f"from {module} import {variant.item.kernel} as run_item",
        "@triton.jit",
        f"def {variant.kernel}({', '.join(['table', *scalars, 'start'])}):",
        f"    row = table + start + tl.program_id(1) * {len(loads) + 1}",
        *(f"    cell{number} = {load}" for number, load in enumerate(loads, 1)),
        "    if tl.program_id(0) < tl.load(row):",
        f"        run_item({', '.join(arguments)})",
    ]
    return "\n".join([*lines, ""])


def _pointer_count(variant: Variant) -> int:
    return sum(isinstance(slot, Slot) and slot.type.startswith("*") for slot in variant.slots)


def _dtype(spelling: str) -> str:
    """From a signature's spelling of a type to Python's."""
    if spelling.startswith("*"):
        return f"tl.pointer_type({_dtype(spelling[1:])})"
    name = next(name for name, dtype in DTYPES.items() if dtype.triton == spelling)
    return "tl." + {"bool": "int1", "float8_e4m3fn": "float8e4nv", "float8_e5m2": "float8e5"}.get(
        name, name
    )
