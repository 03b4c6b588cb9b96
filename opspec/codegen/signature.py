"""Writes an op's signature.py: what the runtime checks a call against."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from opspec.codegen.kernel_text import tidy
from opspec.codegen.python import host_operation, literal, render
from opspec.ir.graph import Formula, Node, ancestors, union
from opspec.ir.primitives import REDUCTIONS
from opspec.passes.separable import separable
from opspec.passes.uses import evaluated_when
from opspec.runtime.signature import Attr, Signature
from opspec.spec.records import OpInfo


class Rule(NamedTuple):
    """The source of a `Computed` or a `Required`."""

    record: str
    fields: tuple[Any, ...]
    expression: str


def write_signature(
    op: OpInfo,
    formulas: Sequence[Formula],
    also_saved: Mapping[str, Sequence[Node]] | None = None,
) -> str:
    nodes = all_nodes(formulas)
    options = {
        "separable": separable(formulas),
        "constants": tuple(tensor.name for tensor in op.inputs if tensor.constant),
        "has_dot": any(node.op == "dot" for node in nodes),
        "has_formula": bool(op.compute),
        "has_own_gradient": any(each.gradients or each.custom_gradients for each in formulas),
        "impl": op.impl,
    }
    rules = _rules(op, formulas[0])
    tensors = [tensor.name for tensor in op.inputs]
    saved = {
        name: " or ".join(union(f"({on_call(each, tensors)})" for each in conditions))
        for name, conditions in (also_saved or {}).items()
    }
    records = {"Signature", *(["Attr"] if op.attrs else []), *(rule.record for rule in rules)}
    return render(
        "signature.py.jinja",
        op=op,
        types={variable.name: variable.choices for variable in op.types},
        attrs=attrs_of(op, formulas),
        rules=rules,
        records=sorted(records),
        source=" ".join([*(rule.expression for rule in rules), *saved.values()]),
        also_saved={name: tidy(condition) for name, condition in saved.items()},
        options={k: v for k, v in options.items() if v != Signature._field_defaults[k]},
    )


def signature_of(op: OpInfo, formulas: Sequence[Formula]) -> Signature:
    """The record that the generated file holds."""
    names: dict[str, Any] = {}
    exec(write_signature(op, formulas), names)
    return names["SIGNATURE"]


def all_nodes(formulas: Sequence[Formula]) -> list[Node]:
    return [node for formula in formulas for node in ancestors(_roots(formula))]


def _roots(formula: Formula) -> list[Node]:
    return [
        *formula.values.values(),
        *formula.gradients.values(),
        *(value for custom in formula.custom_gradients for value in custom.gradients.values()),
        *formula.dims.values(),
        *(requirement.condition for requirement in formula.requirements),
    ]


def attrs_of(op: OpInfo, formulas: Sequence[Formula]) -> list[Attr]:
    nodes = all_nodes(formulas)
    sizes = [size for formula in formulas for size in formula.dims.values()]
    indices = [
        index
        for node in nodes
        if node.op in ("at", "scatter_add", "put")
        for index in node.args[1 if node.op == "at" else 3 :]
    ]
    planned = {node.params[0] for node in ancestors(sizes) if node.op == "attr"}
    planned |= {n.params[0] for n in ancestors(indices) if n.op == "attr" and n.kind == "int"}
    reads = [node.params for node in nodes if node.op == "attr" and node.params[1] is not None]
    return [
        Attr(
            attr.name,
            attr.type,
            tuple(attr.default) if isinstance(attr.default, list) else attr.default,
            attr.optional,
            attr.choices,
            max(
                [
                    0,
                    *(
                        item + 1 if item >= 0 else -item
                        for name, item in reads
                        if name == attr.name
                    ),
                ]
            ),
            attr.name in planned or attr.type in ("bool", "str", "dtype"),
        )
        for attr in op.attrs
    ]


def _rules(op: OpInfo, formula: Formula) -> list[Rule]:
    """Each requirement comes as early as it can, since it may be what makes a size computable."""
    dims = formula.dims
    pending = [(each.text, each.condition) for each in formula.requirements]
    pending += _nonempty_reductions(formula)
    tensors = [tensor.name for tensor in op.inputs]
    rules, unknown = [], set(dims)
    for name in [*dims, None]:
        for text, condition in [each for each in pending if not unknown & set(_reads(each[1]))]:
            pending.remove((text, condition))
            rules.append(Rule("Required", (text, _reads(condition)), on_call(condition, tensors)))
        if name is not None:
            unknown.remove(name)
            text = op.dims.get(name, "a size that the formula needs")
            rules.append(Rule("Computed", (name, str(text)), on_call(dims[name], tensors)))
    return rules


def _nonempty_reductions(formula: Formula) -> Iterable[tuple[str, Node]]:
    found = {}
    for node, when in evaluated_when(formula.values.values()).items():
        if node.op in REDUCTIONS and REDUCTIONS[node.op].needs_elements:
            condition = node.graph.size(*node.params) > 0
            if when is not None:
                condition = node.graph.apply("choose", when, condition, True)
            found[condition] = f"at least one element for {node.op} over {', '.join(node.params)}"
    return [(text, condition) for condition, text in found.items()]


def _reads(node: Node) -> tuple[str, ...]:
    leaves = [each for each in ancestors([node]) if each.op in ("size", "attr", "is_choice")]
    return union(leaf.params[0] for leaf in leaves)


def on_call(root: Node, tensors: Sequence[str]) -> str:
    """A value on the host, as an expression of `call`."""
    texts: dict[Node, str] = {}
    for node in ancestors([root]):
        if node.args:
            operands = [texts[arg] for arg in node.args]
            texts[node] = host_operation(node, operands, lambda t: f'resolve("{t}", call.dtypes)')
            continue
        first, *rest = map(literal, node.params)
        table = "inputs" if node.op == "given" and node.params[0] in tensors else "attrs"
        texts[node] = {
            "const": first,
            "size": f"call.sizes[{first}]",
            "given": f"call.{table}[{first}] is not None",
            "is_choice": f"call.attrs[{first}] == {''.join(rest)}",
            "attr": f"call.attrs[{first}]" + "".join(f"[{i}]" for i in rest if i != "None"),
        }[node.op]
    return texts[root]
