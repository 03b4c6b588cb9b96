"""What an op accepts, and the check that turns layouts and attrs into a `Call`. Needs no torch."""

import math
from collections.abc import Callable, Mapping, Sequence
from numbers import Integral, Real
from typing import Any, NamedTuple

from opspec.runtime.call import BATCH, UNIT, Call, Declared, Layout, surely
from opspec.runtime.dtypes import COMPUTE_FLOAT, DTYPES


class Attr(NamedTuple):
    name: str
    type: str
    default: Any = None
    optional: bool = False
    choices: tuple[Any, ...] = ()
    items: int = 0  # how many the formula reads, of a list
    planned: bool = False  # a plan is made for each of its values


class Computed(NamedTuple):
    """A dimension whose size follows from other sizes and attrs."""

    name: str
    text: str
    size: Callable[[Call], int]


class Required(NamedTuple):
    text: str
    reads: tuple[str, ...]  # dimensions and attrs, for the message
    holds: Callable[[Call], bool]


class Signature(NamedTuple):
    name: str
    types: Mapping[str, tuple[str, ...]]
    inputs: tuple[Declared, ...]
    attrs: tuple[Attr, ...] = ()
    outputs: tuple[Declared, ...] = ()
    rules: tuple[Computed | Required, ...] = ()  # each after the dimensions that it reads
    # Dimensions that the formula treats one position at a time, so that a call can be cut along
    # them; and for those that it only sums over, the outputs whose parts then add up.
    separable: Mapping[str, tuple[str, ...]] = {}
    constants: tuple[str, ...] = ()
    # Inputs that a second derivative reads but no backward kernel does, and in which calls.
    also_saved: Mapping[str, Callable[[Call], bool]] = {}
    has_dot: bool = False
    has_formula: bool = True
    has_own_gradient: bool = False
    impl: str | None = None

    @property
    def results(self) -> tuple[Declared, ...]:
        """All that a call writes: the outputs, then the in-place inputs."""
        return (*self.outputs, *(tensor for tensor in self.inputs if tensor.inplace))


_EXPECTED = {
    "float": "a float",
    "int": "an int",
    "bool": "a bool",
    "str": "a str",
    "dtype": "a torch.dtype",
    "ints": "a list of ints",
    "floats": "a list of floats",
}


def dtype_name(dtype: object) -> str:
    return str(dtype).removeprefix("torch.")


def read_attrs(signature: Signature, values: Sequence[Any]) -> dict[str, Any]:
    """A call's attrs by name, checked, as plain immutable values; a dtype becomes its name."""
    return {
        attr.name: _read_attr(f"{signature.name}: {attr.name}", attr, value)
        for attr, value in zip(signature.attrs, values, strict=True)
    }


def _read_attr(label: str, attr: Attr, given: Any) -> Any:
    if given is None and attr.optional:
        return None
    if given is ...:
        raise TypeError(f"{label} is required")
    value = _convert(attr.type, given)
    if value is None:
        raise TypeError(f"{label} must be {_EXPECTED[attr.type]}, but got {given!r}")
    if attr.choices and value not in attr.choices:
        choices = _either([repr(choice) for choice in attr.choices])
        raise ValueError(f"{label} must be {choices}, but got {given!r}")
    if attr.items and len(value) < attr.items:
        raise ValueError(f"{label} must have {attr.items} items, but got {given!r}")
    integers = {"int": (value,), "ints": value}.get(attr.type, ())
    if any(isinstance(item, int) and not -(2**63) <= item < 2**63 for item in integers):
        raise ValueError(f"{label} must fit in int64, but got {given!r}")
    return value


def _convert(attr_type: str, value: Any) -> Any:
    """The value as that type of attr, or None if it is not one."""
    if attr_type in ("ints", "floats"):
        if not isinstance(value, list | tuple):
            return None
        items = tuple(_convert(attr_type[:-1], item) for item in value)
        return None if any(item is None for item in items) else items
    if isinstance(value, bool):
        return value if attr_type == "bool" else None
    if isinstance(value, str):
        return value if attr_type == "str" else None
    if attr_type == "int" and isinstance(value, Integral):
        return value if isinstance(value, int) else int(value)
    if attr_type == "float" and isinstance(value, Real):
        return float(value)
    known_by_name = {"int": ("SymInt",), "float": ("SymInt", "SymFloat"), "dtype": ("dtype",)}
    if type(value).__name__ not in known_by_name.get(attr_type, ()):
        return None
    return dtype_name(value) if attr_type == "dtype" else value


def check(
    signature: Signature,
    layouts: Sequence[Layout | None],
    attrs: Mapping[str, Any],
    also_float64: bool = False,
) -> Call:
    """Bind sizes and dtypes, or raise. With `also_float64`, that may stand for any float dtype."""
    pairs = list(zip(signature.inputs, layouts, strict=True))
    given = [(tensor, layout) for tensor, layout in pairs if layout is not None]
    dtypes = _bind_dtypes(signature, given, attrs, also_float64)
    sizes, sources = _bind_sizes(signature, given)
    batch = _broadcast(signature, given)
    sizes[BATCH] = math.prod(batch)
    call = Call(sizes, batch, dtypes, attrs, {tensor.name: layout for tensor, layout in pairs})
    for rule in signature.rules:
        if isinstance(rule, Required):
            _require(signature, rule, call)
            continue
        size = _compute(signature, rule, call)
        if rule.name in sources and surely(size != sizes[rule.name]):
            raise ValueError(
                f"{signature.name}: {rule.name} must be {rule.text}, which is {size}, "
                f"but is {sizes[rule.name]} in {_shown(*sources[rule.name])}"
            )
        if rule.name not in sources:
            sizes[rule.name] = size
    return call


def check_requirements(signature: Signature, call: Call) -> None:
    """Enough of `check` for a call that differs from a checked one only in values of attrs."""
    for rule in signature.rules:
        if isinstance(rule, Required):
            _require(signature, rule, call)


Given = Sequence[tuple[Declared, Layout]]


def _bind_dtypes(
    signature: Signature, given: Given, attrs: Mapping[str, Any], also_float64: bool
) -> dict[str, str]:
    dtypes = {
        attr.name: attrs[attr.name] or attr.choices[0]
        for attr in signature.attrs
        if attr.type == "dtype"
    }
    origins = {name: name for name in dtypes}

    def admit(tensor: Declared, found: str, choices: Sequence[str]) -> None:
        allowed = [dtypes.get(choice, choice) for choice in choices]
        widened = also_float64 and found == "float64"
        if found in allowed or (widened and any(DTYPES[d].kind == "float" for d in allowed)):
            return
        expected = {
            dtype: f"{dtype} (as {origins[choice]})" if choice in origins else dtype
            for choice, dtype in zip(choices, allowed, strict=True)
        }
        raise TypeError(
            f"{signature.name}: {tensor.name} must be {_either(list(expected.values()))}, "
            f"but got {found}"
        )

    for variable, choices in signature.types.items():
        users = [(tensor, layout) for tensor, layout in given if tensor.dtype == variable]
        if users:
            tensor, layout = users[0]
            admit(tensor, layout.dtype, choices)
            dtypes[variable], origins[variable] = layout.dtype, tensor.name
        else:
            dtypes[variable] = dtypes.get(choices[0], choices[0])
    for tensor, layout in given:
        admit(tensor, layout.dtype, [tensor.dtype])
    present = [layout.dtype for _, layout in given]
    present += [dtypes.get(tensor.dtype, tensor.dtype) for tensor in signature.outputs]
    dtypes[COMPUTE_FLOAT] = "float64" if "float64" in present else "float32"
    return dtypes


def _bind_sizes(
    signature: Signature, given: Given
) -> tuple[dict[str, int], dict[str, tuple[Declared, Layout]]]:
    """The size of each dimension, and the first tensor that has it."""
    axes = [axis for tensor in signature.inputs + signature.outputs for axis in tensor.shape]
    # A dimension that only absent tensors have is never read.
    sizes = {axis: fixed_size(axis) for axis in [UNIT, *axes]}
    sources: dict[str, tuple[Declared, Layout]] = {}
    for tensor, layout in given:
        named = [axis for axis in tensor.shape if axis != BATCH]
        rank, has_batch = len(layout.shape), BATCH in tensor.shape
        if rank < len(named) or (rank > len(named) and not has_batch):
            raise ValueError(
                f"{signature.name}: {tensor.name} must have {'at least ' * has_batch}{len(named)} "
                f"dimension{'s' * (len(named) != 1)}, {_pattern(tensor)}, "
                f"but has shape {tuple(layout.shape)}"
            )
        batch = tensor.batch_dims(rank)
        found = (*layout.shape[: batch.start], *layout.shape[batch.stop :])
        for axis, size in zip(named, found, strict=True):
            if axis not in sources and not axis[0].isdigit():
                sizes[axis], sources[axis] = size, (tensor, layout)
            elif surely(size != sizes[axis]):
                reason = (
                    f"{axis} is {sizes[axis]} in {_shown(*sources[axis])}, but {size} in"
                    if axis in sources
                    else f"expected a size of {sizes[axis]}, but got {size} in"
                )
                raise ValueError(f"{signature.name}: {reason} {_shown(tensor, layout)}")
    return sizes, sources


def _broadcast(signature: Signature, given: Given) -> tuple[int, ...]:
    parts = [
        (tensor, layout, layout.shape[tensor.batch_dims(len(layout.shape))])
        for tensor, layout in given
        if BATCH in tensor.shape
    ]
    batch = [1] * max([0, *(len(own) for _, _, own in parts)])
    for number, (tensor, layout, own) in enumerate(parts):
        for dim, size in enumerate(own, len(batch) - len(own)):
            if surely(batch[dim] == 1):
                batch[dim] = size
            elif surely(size != batch[dim]) and surely(size != 1):
                others = " and ".join(_shown(other, found) for other, found, _ in parts[:number])
                raise ValueError(
                    f"{signature.name}: the ... of {_shown(tensor, layout)} "
                    f"does not broadcast with that of {others}"
                )
    for tensor, layout, own in parts:
        padded = [1] * (len(batch) - len(own)) + list(own)
        if tensor.inplace and any(surely(a != b) for a, b in zip(padded, batch, strict=True)):
            raise ValueError(
                f"{signature.name}: {_shown(tensor, layout)} is overwritten, so its ... "
                f"cannot broadcast to {tuple(batch)}"
            )
    return tuple(batch)


def _compute(signature: Signature, rule: Computed, call: Call) -> int:
    try:
        size = rule.size(call)
    except ZeroDivisionError:
        raise ValueError(f"{signature.name}: {rule.name} = {rule.text} divides by zero") from None
    if surely(size < 0):
        raise ValueError(
            f"{signature.name}: {rule.name} = {rule.text} must not be negative, but is {size}"
        )
    return size


def _require(signature: Signature, rule: Required, call: Call) -> None:
    try:
        holds: Any = rule.holds(call)
    except ZeroDivisionError:
        holds = False
    if surely(not holds if isinstance(holds, int | None) else holds.__sym_not__()):
        values = {**call.sizes, **call.attrs, BATCH: call.batch}
        found = ", ".join(f"{name} = {values[name]!r}" for name in rule.reads)
        raise ValueError(f"{signature.name}: requires {rule.text}" + f", but {found}" * bool(found))


def fixed_size(axis: str) -> int:
    """The size of a dimension that is a number, and 1 for any other."""
    return int(axis.rstrip("'")) if axis[0].isdigit() else 1


def _pattern(tensor: Declared) -> str:
    return "[" + ", ".join(axis.rstrip("'") for axis in tensor.shape) + "]"


def _shown(tensor: Declared, layout: Layout) -> str:
    return f"{tensor.name}{_pattern(tensor)} of shape {tuple(layout.shape)}"


def _either(words: Sequence[str]) -> str:
    return " or ".join([", ".join(words[:-1]), words[-1]]) if len(words) > 1 else words[0]
