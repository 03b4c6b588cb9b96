"""Runs derived passes node by node in float64, with no scheduler and no kernel."""

import ast
import functools
import math
import operator
import tempfile
from pathlib import Path

import torch
import yaml

import opspec
from opspec.ir.computation import Computation
from opspec.ir.graph import ancestors
from opspec.ir.primitives import ELEMENTWISE
from opspec.passes.derive import derive
from opspec.passes.lower import formulas
from opspec.runtime import dtypes
from opspec.runtime.philox import philox
from tests.fuzz import oracle
from tests.fuzz.oracle import WORDS, Dimension, Named, named

OPERATORS = {"div": "truediv", "exact_div": "truediv", "shift_left": "lshift"}
OPERATORS |= {"shift_right": "rshift"}
EXTRA = {
    "to_float": oracle.elementwise(torch.clone, oracle.real),
    "to_int": oracle.elementwise(torch.Tensor.long),
    "normal_cdf": oracle.elementwise(torch.special.ndtr),
    "philox": oracle.elementwise(lambda seed, position: philox(seed, position).double()),
}


class OutOfRange(Exception):
    pass


class Evaluator:
    def __init__(self, computation, sizes, tensors, attrs, bound=None):
        self.sizes, self.attrs, self.bound = dict(sizes), attrs, bound or {}
        self.computation, self.given = computation, tensors
        self.value = functools.cache(self.value)
        for axis, size in computation.dims.items():
            self.sizes[axis] = int(self.value(size).data)
            assert self.sizes[axis] >= 0

    def parts(self, tensor):
        factors = self.computation.factors
        return [part for axis in tensor.axes for part in factors.get(axis, [axis])]

    def outputs(self):
        results = {}
        for tensor in self.computation.outputs:
            data = self.value(self.computation.values[tensor.name]).arranged(self.parts(tensor))
            shape = [self.sizes[axis] for axis in tensor.axes]
            results[tensor.name] = Named(data.reshape(shape), tensor.axes)
        return results

    def value(self, node):
        if node.op == "choose":
            found = self.value(node.args[1 if self.value(node.args[0]).data else 2])
        else:
            found = named(self.compute(node, *map(self.value, node.args)))
        assert set(found.dims) <= set(node.axes), node
        assert dtypes.DTYPES[str(found.data.dtype)[len("torch.") :]].kind == node.kind, node
        return self.spread(found, node.axes)

    def spread(self, value, axes):
        return Named(value.arranged(axes).expand([self.sizes[axis] for axis in axes]), axes)

    def compute(self, node, *args):
        op, params = node.op, node.params
        if hasattr(self, f"_{op}"):
            return getattr(self, f"_{op}")(node, *args)
        if op in ELEMENTWISE:
            word = EXTRA.get(op) or WORDS.get(op)
            return (word or getattr(operator, f"__{OPERATORS.get(op, op)}__"))(*args)
        return WORDS[op](*args, *(Dimension(axis, 0) for axis in params))

    def _input(self, node):
        tensor = next(t for t in self.computation.inputs if t.name == node.params[0])
        data, parts = self.given[tensor.name].arranged(tensor.axes), self.parts(tensor)
        return Named(data.reshape([self.sizes[axis] for axis in parts]), parts)

    def _const(self, node):
        return node.params[0]

    def _attr(self, node):
        value = self.attrs[node.params[0]]
        value = value if node.params[1] is None else value[node.params[1]]
        return float(value) if node.kind == "float" else value

    def _given(self, node):
        return (self.attrs | self.given).get(node.params[0]) is not None

    def _is_choice(self, node):
        return self.attrs[node.params[0]] == node.params[1]

    def _size(self, node):
        return self.sizes[node.params[0]]

    def _position(self, node):
        shape = [self.sizes[axis] for axis in node.params]
        return Named(torch.arange(math.prod(shape)).reshape(shape), node.params)

    _index = _position

    def _repeat(self, node, x):
        return x

    def _cast(self, node, x):
        name = dtypes.resolve(node.params[0], self.bound | {dtypes.COMPUTE_FLOAT: "float64"})
        return oracle.cast(x, getattr(torch, name))

    def _max(self, node, x):
        data, rest = oracle.merged(x, node.params)
        return Named(data.amax(-1), rest) if data.shape[-1] else -math.inf

    def _sum_exp(self, node, x):
        data, rest = oracle.merged(x - self._max(node, x), node.params)
        return Named(data.exp().sum(-1), rest)

    def _sum_squares(self, node, x):
        data, rest = oracle.merged(x, node.params)
        return Named((data - data.mean(-1, True)).square().sum(-1), rest)

    def _cumsum(self, node, x):
        dim = x.dims.index(node.params[0])
        flipped = [dim] if node.params[1] else []
        return Named(x.data.flip(flipped).cumsum(dim).flip(flipped), x.dims)

    def places(self, axes, indices, frame):
        """Row-major places in `axes` for each element of `frame`, and which are in range."""
        place, inside = named(0), named(True)
        for axis in axes:
            size = self.sizes[axis]
            index = indices[axis] if axis in indices else Named(torch.arange(size), [axis])
            place, inside = place * size + index, inside & (index >= 0) & (index < size)
        return self.spread(place, frame).data, self.spread(inside, frame).data

    def _at(self, node, x, *indices):
        place, inside = self.places(
            x.dims, dict(zip(node.params[0], indices, strict=True)), node.axes
        )
        assert node.params[1] is not None or inside.all(), f"{node} was proven to be in range"
        if node.params[1] and not inside.all():
            raise OutOfRange
        padded = torch.cat([x.data.flatten(), x.data.new_zeros(1)])
        return Named(padded[torch.where(inside, place, -1)], node.axes)

    def _scatter_add(self, node, x, into, mask, *indices):
        over, written = node.params
        frame = [*over, *(axis for axis in node.axes if axis not in written)]
        place, inside = self.places(node.axes, dict(zip(written, indices, strict=True)), frame)
        x, mask = (self.spread(value, frame).data for value in (x, mask))
        if (mask & ~inside).any():
            raise OutOfRange
        base = self.spread(into, node.axes).data
        result = base.flatten().index_put((place[mask],), x[mask], accumulate=node.op != "put")
        return Named(result.reshape(base.shape), node.axes)

    _put = _scatter_add


def read(*texts):
    """The first spec's record and formula."""
    with tempfile.TemporaryDirectory() as folder:
        for number, text in enumerate(texts):
            Path(folder, f"{number}.yaml").write_text(text)
        registry = opspec.read(folder)
    op = registry[yaml.safe_load(texts[0])["op"]]
    return op, formulas(op, registry)[0]


class Case:
    """A spec, with `x="T[N]"` or a tensor's long form for each input, and its passes."""

    def __init__(self, compute, outputs, *, others=(), attrs=None, T=("float64",), **keys):
        sections = {key: keys.pop(key) for key in ("dims", "require", "backward") if key in keys}
        outputs = {"y": outputs} if isinstance(outputs, str) else outputs
        spec = {"op": "case", "types": {"T": list(T)}, "inputs": keys, "outputs": outputs}
        spec |= sections | {"compute": compute} | ({"attrs": attrs} if attrs else {})
        self.op, self.formula = read(yaml.safe_dump(spec, sort_keys=False), *others)
        self.passes = derive(self.formula)
        self.forward, self.backward = self.passes.forward, self.passes.backward

    def run(self, tensors, incoming=None, attrs=None, sizes=None):
        """Outputs and gradients, from tensors as they are declared. Incoming ones default to 1."""
        declared = {tensor.name: tensor for tensor in self.formula.inputs}
        tensors = {
            name: Named(torch.as_tensor(data, dtype=kind_of(declared[name])), declared[name].axes)
            for name, data in tensors.items()
        }
        sizes = dict(sizes or {})
        for tensor in tensors.values():
            sizes |= zip(tensor.dims, tensor.data.shape, strict=True)
        sizes = all_sizes(self.formula, sizes, attrs or {})
        if incoming is None:
            incoming = {
                t.name: torch.ones([sizes[a] for a in t.axes]) for t in self.formula.outputs
            }
        incoming = {
            t.name: Named(torch.as_tensor(incoming[t.name]).double(), t.axes)
            for t in self.formula.outputs
            if t.name in incoming
        }
        results = run(self.formula, self.passes, sizes, tensors, attrs or {}, incoming)
        return {name: value.data for name, value in results.items()}

    def check(self, sizes, attrs=None, absent=()):
        check(self.op, self.formula, self.passes, sizes, attrs, absent)


def kind_of(tensor):
    kind = dtypes.DTYPES[tensor.dtype].kind if tensor.dtype in dtypes.DTYPES else "float"
    return {"float": torch.float64, "int": torch.int64, "bool": torch.bool}[kind]


def all_sizes(formula, sizes, attrs):
    host = Evaluator(Computation(formula.graph, (), (), {}, dims=formula.dims), sizes, {}, attrs)
    fixed = {a for t in (*formula.inputs, *formula.outputs) for a in t.axes if a[0].isdigit()}
    return host.sizes | {axis: int(axis.rstrip("'")) for axis in fixed}


def run(formula, passes, sizes, tensors, attrs, incoming, bound=None):
    bound = bound or dict.fromkeys(formula.kinds, "float64")
    results = Evaluator(passes.forward, sizes, tensors, attrs, bound).outputs()
    found = {tensor.name: results[tensor.name] for tensor in formula.outputs}
    seeds = {f"d_{name}": value for name, value in incoming.items()}
    if passes.backward and any(tensor.name in seeds for tensor in passes.backward.inputs):
        known = tensors | results | seeds
        given = {t.name: known[t.name] for t in passes.backward.inputs if t.name in known}
        stored = given | Evaluator(passes.backward, sizes, given, attrs, bound).outputs()
        found |= {
            f"d_{name}": stored[holder]
            for name, holder in passes.gradients.items()
            if name in tensors and holder in stored
        }
    return found


def check(op, formula, passes, sizes, attrs=None, absent=()):
    """Compare values and gradients with the formula's text, run by PyTorch and its autograd."""
    attrs = {attr.name: attr.default for attr in op.attrs} | (attrs or {})
    sizes, generator = all_sizes(formula, sizes, attrs), torch.Generator().manual_seed(0)

    def sample(info):
        tensor, shape = info.declared, [sizes[axis] for axis in info.declared.axes]
        low, high = (sizes.get(end, end) for end in info.test_range or (-2, 2))
        data = torch.rand(shape, generator=generator, dtype=torch.float64) * (high - low) + low
        is_float = kind_of(tensor).is_floating_point
        return Named(
            data.requires_grad_() if is_float else data.floor().to(kind_of(tensor)), tensor.axes
        )

    tensors = {info.name: sample(info) for info in op.inputs if info.name not in absent}
    incoming = {info.name: sample(info) for info in op.outputs}
    statements = [(s.targets[0].id, ast.unparse(s.value)) for s in ast.parse(op.compute).body]
    numbers = {k: named(v) for k, v in attrs.items() if type(v) is float}
    types = dict.fromkeys(formula.kinds, torch.float64) | {
        n: getattr(torch, n) for n in dtypes.DTYPES
    }
    scope = oracle.evaluate(
        statements, sizes, types | dict.fromkeys(absent) | attrs | numbers | tensors
    )
    expected = {t.name: scope[t.name].arranged(t.axes) for t in formula.outputs}
    wanted = {name: value.data for name, value in tensors.items() if value.data.requires_grad}
    ends = [name for name, data in expected.items() if data.requires_grad]
    if ends:
        seeds = [incoming[name].data for name in ends]
        gradients = torch.autograd.grad(
            [expected[name] for name in ends], list(wanted.values()), seeds, materialize_grads=True
        )
        expected |= {f"d_{name}": data for name, data in zip(wanted, gradients, strict=True)}
    with torch.no_grad():
        found = run(formula, passes, sizes, tensors, attrs, incoming)
        for name, data in expected.items():
            result = found[name].data if name in found else torch.zeros_like(data)
            torch.testing.assert_close(
                result.double(),
                data.double(),
                rtol=1e-9,
                atol=1e-11,
                equal_nan=True,
                msg=lambda text, name=name: f"{name}: {text}",
            )


def ops(computation, *kinds):
    """The nodes with any of these ops."""
    return [node for node in ancestors(computation.values.values()) if node.op in kinds]
