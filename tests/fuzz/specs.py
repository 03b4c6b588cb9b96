"""A random spec as data that can be written out, called and made smaller."""

import json
import re
from dataclasses import dataclass, field, replace

from opspec.runtime.dtypes import DTYPES

from .oracle import BATCH

# Dimensions computed from another, so that they appear in no input of their own accord.
DERIVED = {"H": "(N + 1) // 2", "Q": "M + 2", "L": "K"}
CHOICES = ("up", "down")  # of every str attr

INLINED = """
op: center
types: {T: [float32, float64, float16, bfloat16]}
inputs: {x: "T[..., N]"}
attrs: {scale: {type: float}}
outputs: {y: "T[..., N]"}
compute: y = (x - mean(x, N)) * scale
"""


def words(text):
    return set(re.findall(r"[A-Za-z_]\w*", text))


@dataclass(frozen=True)
class Value:
    """An input, which has no text; a statement; or an output, which has a text and a dtype."""

    name: str
    dims: tuple[str, ...]
    kind: str
    text: str | None = None
    dtype: str | None = None  # a dtype or T
    optional: bool = False
    is_list: bool = False
    indexes: str | None = None  # its data are positions in this dimension
    distinct: bool = False  # and no two are equal
    full_range: bool = False  # its ints use every bit
    spans: tuple[str, ...] | None = None  # of the largest value that it goes through, where known

    def mentions(self):
        return {*words(self.text or self.indexes or ""), *self.dims}


@dataclass(frozen=True)
class Usual:
    """The sizes and attrs that calls choose from, by name."""

    sizes: dict[str, tuple[int, ...]]
    attrs: dict[str, tuple[int, ...]]


@dataclass(frozen=True)
class Spec:
    inputs: tuple[Value, ...]
    statements: tuple[Value, ...]
    outputs: tuple[Value, ...]  # one with an input's name overwrites that input
    attrs: dict[str, str] = field(default_factory=dict)  # the type of each
    T: str = "float32"
    derived: dict[str, str] = field(default_factory=DERIVED.copy)
    require: tuple[str, ...] = ()
    usual: Usual | None = None

    def mentions(self):
        names = set().union(*(value.mentions() for value in self.values()))
        return names.union(*(words(self.derived[name]) for name in names & self.derived.keys()))

    def requirements(self):
        return [text for text in self.require if words(text) <= self.mentions()]

    def dims(self):
        return sorted(name for name in self.mentions() - {"T"} if re.fullmatch("[A-Z]", name))

    def free_dims(self):
        """Those whose size no input that is always there gives. Each comes from an int attr."""
        given = {dim for value in self.inputs if not value.optional for dim in value.dims}
        return [dim for dim in self.dims() if dim not in given and dim not in self.derived]

    def overwritten(self):
        return {value.name for value in self.inputs} & {value.name for value in self.outputs}

    def dtype_of(self, value):
        return self.T if value.dtype == "T" else value.dtype

    def pruned(self):
        """Without what no output needs."""
        needed = {value.name for value in self.outputs}
        needed = needed.union(*(value.mentions() for value in self.outputs))
        for statement in reversed(self.statements):
            if statement.name in needed:
                needed |= statement.mentions()
        spec = replace(
            self,
            inputs=tuple(value for value in self.inputs if value.name in needed),
            statements=tuple(value for value in self.statements if value.name in needed),
        )
        needed = spec.mentions()
        return replace(
            spec, attrs={name: self.attrs[name] for name in self.attrs if name in needed}
        )

    def text(self):
        inplace = self.overwritten()
        has_variable = any(value.dtype == "T" and not value.optional for value in self.inputs)

        def declared(value):
            dtype = value.dtype if has_variable else self.dtype_of(value)
            fields = {"optional": value.optional, "inplace": value.name in inplace}
            fields = {key: True for key, on in (fields | {"list": value.is_list}).items() if on}
            if fields:
                return {"dtype": dtype, "shape": list(value.dims), **fields}
            return f"{dtype}[{', '.join(value.dims)}]"

        compute = "".join(f"{v.name} = {v.text}\n" for v in self.statements + self.outputs)
        attrs = self.attrs | {f"size_{dim.lower()}": "int" for dim in self.free_dims()}
        document = {
            "op": "fuzzed",
            "types": {"T": [self.T]} if has_variable else None,
            "inputs": {value.name: declared(value) for value in self.inputs},
            "attrs": {
                name: {"type": kind} | ({"choices": CHOICES} if kind == "str" else {})
                for name, kind in attrs.items()
            },
            "dims": {dim: f"size_{dim.lower()}" for dim in self.free_dims()}
            | {dim: self.derived[dim] for dim in self.dims() if dim in self.derived},
            "require": self.requirements(),
            "outputs": {v.name: declared(v) for v in self.outputs if v.name not in inplace},
        }
        head = "".join(f"{key}: {json.dumps(part)}\n" for key, part in document.items() if part)
        body = compute if has_variable else re.sub(r"\bT\b", self.T, compute)
        return head + "compute: |\n" + re.sub("(?m)^(?=.)", "  ", body)

    def is_whole(self):
        """Whether a call can say what `...` is, and on which device to run."""
        always = [value for value in self.inputs if not value.optional]
        has_batch = any(BATCH in value.dims for value in always)
        needs_batch = any(BATCH in v.dims or BATCH in (v.text or "") for v in self.values())
        return bool(always) and (has_batch or not needs_batch)

    def values(self):
        return self.inputs + self.statements + self.outputs

    def float_dtypes(self, absent):
        tensors = [value for value in self.inputs + self.outputs if value.name not in absent]
        return {self.dtype_of(value) for value in tensors if value.kind == "float"}

    def cast_dtypes(self):
        names = {self.T if name == "T" else name for name in self.mentions()}
        return {name for name in names & DTYPES.keys() if DTYPES[name].kind == "float"}
