"""A formula's value in float64, by running its text as Python, apart from the compiler."""

import functools
import math
import operator
from types import SimpleNamespace

import torch
import torch.nn.functional as F

from opspec.runtime.philox import philox
from opspec.runtime.reference_words import clamp  # PyTorch's gradient depends on its release

BATCH = "..."


class Undefined(Exception):
    """The formula is an error for these sizes or data, or is too ill-conditioned to compare."""


class Dimension(int):
    """A size that knows its name."""

    def __new__(cls, name, size):
        self = super().__new__(cls, size)
        self.name = name
        return self


class Named:
    """A float64, int64 or bool tensor whose dimensions line up by name."""

    def __init__(self, data, dims=()):
        self.data, self.dims = data, tuple(dims)

    def arranged(self, dims):
        """The data in the order of `dims`, with a size of one for those that it lacks."""
        data = self.data.permute([self.dims.index(dim) for dim in dims if dim in self.dims])
        return data[tuple(slice(None) if dim in self.dims else None for dim in dims)]

    def __neg__(self):
        return elementwise(operator.neg, number)(self)

    def __invert__(self):
        return elementwise(operator.invert)(self)


def named(value):
    if isinstance(value, Named):
        return value
    if isinstance(value, float):
        return Named(torch.tensor(value, dtype=torch.float64))
    return Named(torch.tensor(value if isinstance(value, bool) else int(value)))


def aligned(*values):
    values = [named(value) for value in values]
    dims = tuple(dict.fromkeys(dim for value in values for dim in value.dims))
    return dims, torch.broadcast_tensors(*(value.arranged(dims) for value in values))


def widest(*tensors):
    dtype = functools.reduce(torch.promote_types, (tensor.dtype for tensor in tensors))
    return [tensor.to(dtype) for tensor in tensors]


def number(*tensors):
    return widest(*tensors, torch.tensor(0))[:-1]


def real(*tensors):
    return [tensor.double() for tensor in tensors]


def truth(*tensors):
    return [tensor != 0 for tensor in tensors]


def elementwise(function, convert=widest):
    def word(*operands):
        dims, tensors = aligned(*operands)
        return Named(function(*convert(*tensors)), dims)

    return word


def inexact(function):
    """The products with one let a run with noise put errors into the operand and the result."""
    return lambda first, *others: function(first * 1, *others) * 1


def nonzero(divisor):
    if not divisor.is_floating_point() and not divisor.all():
        raise ZeroDivisionError
    return divisor


DIVISIONS = {
    "floordiv": lambda a, b: a.detach() // nonzero(b).detach(),
    "mod": lambda a, b: a % nonzero(b),
}


def _add_operators():
    conversions = {
        number: "add sub mul floordiv mod pow lshift rshift lt le gt ge eq ne",
        real: "truediv",
        widest: "and or xor",
    }
    for convert, names in conversions.items():
        for name in names.split():
            function = DIVISIONS.get(name) or getattr(operator, f"__{name}__")
            word = elementwise(function, convert)
            setattr(Named, f"__{name}__", word)
            setattr(Named, f"__r{name}__", lambda a, b, word=word: word(b, a))


_add_operators()


def names_of(dims):
    return [BATCH if dim is ... else dim.name for dim in dims]


def merged(value, dims):
    """The data with `dims` as one last dimension, and the names of the others."""
    rest = [dim for dim in value.dims if dim not in dims]
    return value.arranged([*rest, *dims]).flatten(len(rest)), rest


def reduction(function, convert):
    def word(value, *dims):
        data, rest = merged(value, names_of(dims))
        return Named(function(*convert(data), -1), rest)

    return word


def along(function, convert):
    def word(value, dim):
        return Named(function(*convert(value.data), value.dims.index(dim.name)), value.dims)

    return word


def gelu(x, **options):
    """Its left tail cancels in float32. With noise, so does the term that is otherwise zero.

    It is a factor of `x`, as the tail is, so that the gradient gets that error too.
    """
    part = torch.full_like(x, 1 / math.pi)
    return F.gelu(x, **options) + x.nan_to_num(0, 0, 0) * (part - part)


def variance(data, dim):
    """The mean's gradient is zero, and would cancel the error of a mean that noise has moved."""
    return (data - data.mean(dim, True).detach()).square().mean(dim)


def dot(a, b, *dims):
    """Always a matrix product, whose operands a run with noise disturbs as narrow dtypes would."""
    summed, sizes = (
        names_of(dims),
        dict(zip(a.dims + b.dims, a.data.shape + b.data.shape, strict=True)),
    )
    shared = [dim for dim in a.dims if dim in b.dims and dim not in summed]
    rows, columns = ([dim for dim in x.dims if dim not in shared + summed] for x in (a, b))

    def matrices(value, *groups):
        data = value.arranged([dim for group in groups for dim in group])
        return data.reshape([math.prod(sizes[dim] for dim in group) for group in groups])

    left, right = number(matrices(a, shared, rows, summed), matrices(b, shared, summed, columns))
    kept = shared + rows + columns
    return Named(left.bmm(right).reshape([sizes[dim] for dim in kept]), kept)


def rounded(data, dtype):
    """As a tensor of this dtype holds it, with the gradient passing through."""
    if dtype == torch.bool:
        return data != 0
    if not dtype.is_floating_point:
        if data.is_floating_point():
            data = data.nan_to_num(0).clamp(torch.iinfo(dtype).min, torch.iinfo(dtype).max)
        return data.to(dtype).long()
    data = data.double()
    result = data.clone()
    with torch.no_grad():
        info = torch.finfo(dtype)
        limit = info.max if dtype.itemsize == 1 else math.inf
        # PyTorch would round twice, by way of float32.
        step = data.abs().clamp(min=info.tiny).frexp()[1].double().exp2() * (info.eps / 2)
        result.copy_((data / step).round().mul_(step).clamp(-limit, limit).to(dtype))
    return result


def cast(value, dtype):
    value = named(value)
    return Named(rounded(value.data, dtype), value.dims)


def where(condition, a, b):
    dims, (condition, a, b) = aligned(condition, a, b)
    return Named(torch.where(condition != 0, *widest(a, b)), dims)


def index(dim):
    return Named(torch.arange(dim), [dim.name])


def repeat(value, dim):
    return where(index(dim) >= 0, value, value)


def at(value, fill=None, **indices):
    rest = [dim for dim in value.dims if dim not in indices]
    sizes = dict(zip(value.dims, value.data.shape, strict=True))
    kept = [index(Dimension(dim, sizes[dim])) for dim in rest]
    dims, positions = aligned(*kept, *indices.values())
    inside = torch.ones_like(positions[0], dtype=torch.bool)
    for dim, position in zip([*rest, *indices], positions, strict=True):
        inside = inside & (position >= 0) & (position < sizes[dim])
    if any(sizes[dim] == 0 for dim in indices) or (fill is None and not inside.all()):
        raise Undefined("an index is out of range")
    safe = tuple(position * inside for position in positions)
    found = Named(value.arranged([*rest, *indices])[safe], dims)
    return found if fill is None else where(Named(inside, dims), found, fill)


def scatter(sizes, overwrite, value, over, into=0, mask=True, **indices):
    ((name, position),) = indices.items()
    if (mask & ((position < 0) | (position >= sizes[name]))).data.any():
        raise Undefined("an index is out of range")
    written = index(Dimension("*", sizes[name]))
    hits = (position == written) & mask
    total = WORDS["sum"](where(hits, value, 0), over)
    count = WORDS["sum"](hits, over)
    if overwrite and (count.data > 1).any():
        raise Undefined("two writes race")
    total, count = (
        Named(v.data, [name if d == "*" else d for d in v.dims]) for v in (total, count)
    )
    return where(count > 0, total, into) if overwrite else total + into


def uniform(sizes, seed, *dims):
    shape = [sizes[dim] for dim in names_of(dims)]
    positions = torch.arange(math.prod(shape)).reshape(shape)
    return Named(philox(seed.data, positions).double(), names_of(dims))


def center(x, scale, N):
    """The op that the random specs inline."""
    return (x - WORDS["mean"](x, N)) * scale


def _words():
    exact = [
        "abs",
        "sign",
        "floor",
        "ceil",
        "round",
        "trunc",
        "relu",
        "minimum",
        "maximum",
    ]
    words = {name: elementwise(getattr(torch, name), number) for name in exact}
    words["clamp"] = elementwise(
        lambda x, *bounds: (clamp if x.is_floating_point() else torch.clamp)(x, *bounds), number
    )
    in_torch = "sqrt rsqrt exp exp2 expm1 log log2 log1p sin cos tan atan2 tanh erf sigmoid xlogy"
    smooth = {name: getattr(torch, name) for name in in_torch.split()}
    smooth |= {name: getattr(F, name) for name in ("logsigmoid", "softplus", "silu")}
    smooth |= {"gelu": gelu, "gelu_tanh": functools.partial(gelu, approximate="tanh")}
    words |= {name: elementwise(inexact(function), real) for name, function in smooth.items()}
    return words | {
        "isnan": elementwise(torch.isnan),
        "isinf": elementwise(torch.isinf),
        "detach": elementwise(torch.detach),
        "sum": reduction(torch.sum, number),
        "prod": reduction(inexact(torch.prod), number),
        "max": reduction(torch.amax, number),
        "min": reduction(torch.amin, number),
        "argmax": reduction(torch.argmax, number),
        "argmin": reduction(torch.argmin, number),
        "any": reduction(torch.any, truth),
        "all": reduction(torch.all, truth),
        "mean": reduction(torch.mean, real),
        "var": reduction(variance, real),
        "logsumexp": reduction(inexact(torch.logsumexp), real),
        "softmax": along(inexact(torch.softmax), real),
        "log_softmax": along(inexact(torch.log_softmax), real),
        "cumsum": along(torch.cumsum, number),
        **{word.__name__: word for word in (dot, cast, where, index, repeat, at)},
        "ops": SimpleNamespace(center=center),
        "inf": math.inf,
        "pi": math.pi,
    }


WORDS = _words()


def evaluate(statements, sizes, names, check=lambda value: None):
    """Every name after the statements, given the dimensions' sizes and the spec's own names."""
    scope = WORDS | {name: Dimension(name, size) for name, size in sizes.items()} | names
    scope |= {
        "size": lambda _: sizes[BATCH],
        "uniform": functools.partial(uniform, sizes),
        "scatter_add": functools.partial(scatter, sizes, False),
        "put": functools.partial(scatter, sizes, True),
    }
    for name, text in statements:
        try:
            scope[name] = named(eval(text, scope))
        except (IndexError, ZeroDivisionError) as error:  # a maximum of nothing, or `% 0`
            raise Undefined(text) from error
        check(scope[name].data)
    return scope
