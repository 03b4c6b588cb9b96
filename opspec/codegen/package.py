"""Writes the Python around an op's kernels: its function, and the package that registers it."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from opspec.codegen.python import literal, render
from opspec.codegen.reference import write_reference
from opspec.codegen.signature import all_nodes, attrs_of, write_signature
from opspec.ir.computation import Passes
from opspec.ir.graph import Formula, Node
from opspec.runtime.dtypes import DTYPES
from opspec.runtime.signature import Attr
from opspec.spec.records import OpAttr, OpInfo, OpIOInfo

FORMAT = 1  # see `runtime.registration.FORMAT`
_ANNOTATIONS = {"dtype": "torch.dtype", "ints": "Sequence[int]", "floats": "Sequence[float]"}
_SCHEMA_TYPES = {"int": "SymInt", "dtype": "ScalarType", "ints": "SymInt[]", "floats": "float[]"}
_READ_MODES = ("dot", "at", "scatter_add", "put")  # forward, or in their gradient


class Parameter(NamedTuple):
    name: str
    annotation: str
    default: str | None
    doc: str


def write_op(op: OpInfo, formulas: Sequence[Formula], passes: Sequence[Passes]) -> dict[str, str]:
    """An op's files, but for its kernels. An op with `impl` has no passes."""
    files: dict[str, str] = {}
    also_saved: dict[str, list[Node]] = {}
    if op.compute:
        files["reference.py"], also_saved = write_reference(op, formulas, passes)
    files["signature.py"] = write_signature(op, formulas, also_saved)
    attrs, parameters = attrs_of(op, formulas), _parameters(op)
    returned = [_annotation(tensor) for tensor in op.outputs]
    listed = [attr.name for attr in attrs if attr.type in ("ints", "floats")]
    files["__init__.py"] = render(
        "op.py.jinja",
        op=op,
        parameters=parameters,
        returns=f"tuple[{', '.join(returned)}]"
        if len(returned) > 1
        else "".join(returned) or "None",
        results=[(tensor.name, _described(tensor)) for tensor in op.outputs],
        tensors=_tuple([tensor.name for tensor in op.inputs]),
        attrs=_tuple([attr.name for attr in attrs]),
        values=_tuple([f"_frozen({a.name})" if a.name in listed else a.name for a in attrs]),
        has_list_attrs=bool(listed),
        has_lists=any(tensor.is_list for tensor in op.tensors),
        floats=[
            t.name
            for t in op.inputs
            if any(DTYPES[d].kind == "float" for d in op.dtypes_of(t.dtype))
        ],
        attr_keys=[_key(attr) for attr in attrs],
        reads_modes=any(node.op in _READ_MODES for node in all_nodes(formulas)),
    )
    return files


def _key(attr: Attr) -> str:
    """A value's class is in the key so that what is refused once is always refused."""
    return f"{attr.name}.__class__" + f", {attr.name}" * attr.planned


def _tuple(items: Sequence[str]) -> str:
    return "(" + ", ".join(items) + "," * (len(items) == 1) + ")"


def _parameters(op: OpInfo) -> list[Parameter]:
    parameters = [
        Parameter(t.name, _annotation(t), "None" if t.optional else None, _described(t))
        for t in op.inputs
    ]
    for attr in op.attrs:
        annotation = _ANNOTATIONS.get(attr.type, attr.type) + " | None" * attr.optional
        default = (
            f"torch.{attr.default}"
            if attr.type == "dtype" and attr.default
            else literal(attr.default)
        )
        choices = f"One of {', '.join(map(str, attr.choices))}." if attr.choices else ""
        doc = " ".join([*attr.doc.split(), choices]).strip()
        parameters.append(Parameter(attr.name, annotation, None if attr.required else default, doc))
    # Python wants a default for every parameter after the first that has one. The runtime refuses
    # this one, so arguments keep the spec's order, and can all be given by position.
    first = next((n for n, each in enumerate(parameters) if each.default), len(parameters))
    return parameters[:first] + [p._replace(default=p.default or "...") for p in parameters[first:]]


def _annotation(tensor: OpIOInfo) -> str:
    return (
        "list[torch.Tensor]" if tensor.is_list else "torch.Tensor"
    ) + " | None" * tensor.optional


def _described(tensor: OpIOInfo) -> str:
    shape = ", ".join(axis.rstrip("'") for axis in tensor.shape)
    notes = [
        f"{tensor.dtype}[{shape}]",
        *["its first dimension as a list"] * tensor.is_list,
        *["overwritten"] * tensor.inplace,
    ]
    return " ".join([", ".join(notes) + ".", *tensor.doc.split()])


def write_index(ops: Sequence[OpInfo], namespace: str, digests: Mapping[str, str]) -> str:
    """The package's `__init__.py`. `digests` identifies each op's generated files, by its name."""
    entries = {op.name: (digests[op.name], *_schema(op)) for op in ops}
    return render("index.py.jinja", entries=entries, namespace=namespace, version=FORMAT)


def _schema(op: OpInfo) -> tuple[str, str, str]:
    """The inputs, the attrs and the results, as torch's schemas spell them."""
    required = [not tensor.optional for tensor in op.inputs] + [attr.required for attr in op.attrs]
    has_default = [not any(required[number:]) for number in range(len(required))]
    inputs = [
        f"{_schema_type(tensor)} {tensor.name}" + "=None" * default
        for tensor, default in zip(op.inputs, has_default, strict=False)
    ]
    attrs = map(_schema_attr, op.attrs, has_default[len(inputs) :])
    results = [_schema_type(tensor) for tensor in op.outputs]
    returns = results[0] if len(results) == 1 else f"({', '.join(results)})"
    return ", ".join(inputs), ", ".join(attrs), returns


def _schema_type(tensor: OpIOInfo) -> str:
    written = f"(a{tensor.index}!)" * tensor.inplace
    return f"Tensor{written}" + "[]" * tensor.is_list + "?" * tensor.optional


def _schema_attr(attr: OpAttr, has_default: bool) -> str:
    """A default that the schema's syntax lacks is None there, and the runtime puts it in."""
    name = _SCHEMA_TYPES.get(attr.type, attr.type)
    if has_default and attr.type != "dtype" and _fits_schema(attr.default):
        return f"{name} {attr.name}={literal(attr.default)}"
    return name + "?" * (has_default or attr.optional) + f" {attr.name}" + "=None" * has_default


def _fits_schema(value: Any) -> bool:
    if isinstance(value, str):
        return bool(re.fullmatch(r"\w+", value, re.ASCII))
    return isinstance(value, int | float) and (value == 0 or 1e-300 < abs(value) < 1e18)
