"""Random calls of a spec: sizes, attrs, data and the places of the elements in memory."""

import math
import random
from dataclasses import dataclass, replace

import torch

from opspec.measure.samples import LAYOUTS
from opspec.runtime.dtypes import DTYPES

from .oracle import BATCH, Undefined
from .specs import CHOICES, Usual, words

SIZES = (1, 1, 2, 3, 4, 5, 7, 8, 16, 16, 17, 32, 33, 48, 64, 100, 128, 200)
LONG_SIZES = (512, 768, 1000, 2304, 4096, 5003, 16384, 20000, 50257, 70000)
ATTR_VALUES = {
    "float": (0.5, -1.5, 2.0, 0.125),
    "int": (0, 1, 2, 3, -1),
    "bool": (False, True),
    "floats": ((1.0, 0.25), (0.0, -2.0)),
    "str": CHOICES,
}


@dataclass(frozen=True)
class Call:
    sizes: dict[str, int]  # of the dimensions that are not derived
    batch: tuple[int, ...]
    attrs: dict[str, object]
    layouts: dict[str, str]  # of the inputs and incoming gradients that are not contiguous
    absent: tuple[str, ...] = ()
    broadcast: tuple[str, ...] = ()  # inputs with only part of `...`
    frozen: tuple[str, ...] = ()  # inputs that get no gradient, and outputs that give none
    data: str = "normal"  # or "ties", or "nonfinite"
    gradients: bool = True
    general: bool = False  # nothing may be compiled but general variants, and those of `example`
    example: "Call | None" = None
    tuning: int = 0  # a seed for schedules and blocks other than the default
    build_for: str | None = None  # a target to compile the interpreter's variants for

    def all_sizes(self, spec):
        known = self.sizes | self.attrs
        derived = {
            dim: eval(text, {}, known)
            for dim, text in spec.derived.items()
            if words(text) <= known.keys()
        }
        return self.sizes | derived | {BATCH: math.prod(self.batch)}

    def suits(self, spec):
        known = self.all_sizes(spec) | self.attrs
        is_met = all(eval(text, {}, known) for text in spec.requirements())
        return is_met and all(known[dim] >= 0 for dim in spec.dims())

    def shape(self, spec, value, full=False):
        batch = self.batch
        if value.name in self.broadcast and not full:
            batch = (*batch[1:-1], 1) if batch else ()
        sizes = self.all_sizes(spec)
        return [n for dim in value.dims for n in (batch if dim == BATCH else [sizes[dim]])]

    def within(self, spec, chance, most_elements):
        def cut(size, dim=BATCH):
            if chance.random() >= 0.4:
                return size
            usual = spec.usual.sizes.get(dim, ()) if spec.usual else ()
            return max((n for n in usual if n < size), default=min(size, size // 3 + 1))

        call = self
        while largest_value(spec, call) > max(most_elements, 64):
            sizes = {dim: cut(size, dim) for dim, size in call.sizes.items()}
            call = replace(call, sizes=sizes, batch=tuple(map(cut, call.batch)))
        return call

    def described(self, spec):
        names = spec.mentions() | {value.name for value in spec.values()}
        parts = []
        for field, value in vars(self).items():
            if isinstance(value, dict):
                value = {name: item for name, item in value.items() if name in names}
            if isinstance(value, Call):
                value = f"({value.described(spec)})"
            if value:
                parts.append(f"{field}={value}")
        return ", ".join(parts)


def random_call(spec, chance, features, most_elements):
    calls = (any_call(spec, chance, features, most_elements) for _ in range(99))
    calls = (call for call in calls if call.suits(spec))
    call = next(calls, None)
    if call and "examples" in features and random.Random(repr(call)).random() < 0.2:
        return replace(call, general=True, example=alike(call, next(calls, call), chance))
    return call


def alike(call, other, chance):
    """`call` with some of the other's settings, so that its variants may or may not fit."""

    def mixed(own, theirs):
        return {name: theirs[name] if chance.random() < 0.3 else own[name] for name in own}

    fields = mixed(
        *(
            {name: getattr(c, name) for name in ("batch", "layouts", "absent", "frozen")}
            for c in (call, other)
        )
    )
    sizes, attrs = mixed(call.sizes, other.sizes), mixed(call.attrs, other.attrs)
    return replace(call, sizes=sizes, attrs=attrs, **fields)


def any_call(spec, chance, features, most_elements):
    usual = spec.usual or Usual({}, {})

    def sample(values, probability):
        return tuple(value.name for value in values if chance.random() < probability)

    def size(dim=BATCH):
        if dim in usual.sizes:
            return chance.choice(usual.sizes[dim])
        draw = chance.random()
        return 0 if draw < 0.02 else chance.choice(LONG_SIZES if draw > 0.88 else SIZES)

    inplace = spec.overwritten()
    with_batch = [v for v in spec.inputs if BATCH in v.dims and not v.optional]
    rank = chance.choice([0, 1, 1, 1, 2, 2, 3]) if with_batch else 0
    strided = "strides" in features and chance.random() < (0.2 if spec.usual else 0.5)
    # On the CPU, PyTorch's float32 gelu of infinity is NaN.
    nonfinite = "nonfinite" in features and "gelu" not in spec.mentions()
    call = Call(
        sizes={dim: size(dim) for dim in spec.dims() if dim not in spec.derived},
        batch=tuple(size() for _ in range(rank)),
        attrs={
            name: chance.choice(usual.attrs.get(name, ATTR_VALUES[kind]))
            for name, kind in spec.attrs.items()
        },
        layouts={
            name: chance.choice(list(LAYOUTS))
            for name in sample(spec.inputs + spec.outputs, 0.6 * strided)
        },
        absent=sample((value for value in spec.inputs if value.optional), 0.4),
        broadcast=sample((value for value in with_batch[1:] if value.name not in inplace), 0.2),
        frozen=sample(spec.inputs + spec.outputs[1:], 0.15),
        data=chance.choice(["normal"] * 5 + ["ties"] * 4 + ["nonfinite"] * nonfinite),
        gradients="gradients" in features and not inplace,
        general="general" in features and chance.random() < 0.2,
        tuning=chance.randrange(1, 1000) if "tuning" in features and chance.random() < 0.5 else 0,
    )
    if spec.usual and not strided and {"B", "C"} <= {*spec.dims()} and chance.random() < 0.5:
        images = [value.name for value in spec.inputs + spec.outputs if len(value.dims) > 2]
        call = replace(call, layouts=dict.fromkeys(images, "channels_last"))
    call = call.within(spec, chance, most_elements)
    return replace(call, gradients=call.gradients and call.data != "nonfinite")


def largest_value(spec, call):
    """A bound on the elements that any statement goes through."""
    sizes, by_name = call.all_sizes(spec), {value.name: value for value in spec.values()}

    def elements(value):
        operands = (by_name[name] for name in value.mentions() if name in by_name)
        dims = value.mentions().union(*(operand.dims for operand in operands))
        dims = dims if value.spans is None else value.spans
        return math.prod(max(sizes[dim], 1) for dim in dims if dim in sizes)

    return max(map(elements, spec.values()))


def tensor_for(spec, call, value):
    """The data of an input, or of an output's incoming gradient, on the CPU."""
    shape, name = call.shape(spec, value), spec.dtype_of(value)
    generator = torch.Generator().manual_seed(random.Random(value.name).getrandbits(32))
    if value.indexes:
        bound = call.all_sizes(spec)[value.indexes]
        if bound < (math.prod(shape) if value.distinct else 1):
            raise Undefined("too few positions")
        if value.distinct:
            data = torch.randperm(bound, generator=generator)[: shape[0]]
        else:
            data = torch.randint(bound, shape, generator=generator)
    elif value.full_range:
        data = torch.randint(-(2**31), 2**31, shape, generator=generator)
    elif DTYPES[name].kind != "float":
        low, high = {"bool": (0, 2), "uint8": (0, 6)}.get(name, (-5, 6))
        data = torch.randint(low, high, shape, generator=generator)
    else:
        data = torch.randn(shape, generator=generator, dtype=torch.float64)
        if call.data == "ties":
            data = (data * 2).round() / 2 + 0.0
        elif call.data == "nonfinite" and data.numel() and may_be_nonfinite(spec, value):
            places = torch.randint(data.numel(), (3,), generator=generator)
            data.view(-1)[places] = data.new_tensor([math.nan, math.inf, -math.inf])
    return data.to(getattr(torch, name))


def may_be_nonfinite(spec, value):
    """Not weights or values: like PyTorch's, a product may skip them at padding or a mask."""
    is_skipped = spec.usual and "dot" in spec.mentions() and value != spec.inputs[0]
    return DTYPES[spec.dtype_of(value)].itemsize > 1 and not is_skipped


def laid_out(spec, call, value, device):
    layout = call.layouts.get(value.name, "contiguous")
    if layout == "expanded" and value.name in spec.overwritten():
        layout = "contiguous"
    if value.is_list and call.shape(spec, value)[0] == 0:
        raise Undefined("an empty list has no shape, dtype or device")
    return LAYOUTS[layout](tensor_for(spec, call, value).to(device))
