"""Each primitive has all its rows, and the verifier finds a broken graph."""

import re
from dataclasses import replace

import pytest

from opspec.compiler import shared_sources
from opspec.ir import graph as graph_module
from opspec.ir.primitives import ELEMENTWISE, REDUCTIONS
from opspec.ir.printer import print_values
from opspec.ir.verifier import SCHEDULED, InvalidGraph, verify
from opspec.passes.autodiff import STRUCTURAL
from opspec.runtime import host
from tests.passes.evaluator import Case

SHARED = dict(shared_sources())


@pytest.mark.parametrize("name", ELEMENTWISE)
def test_an_elementwise_row_is_whole(name):
    row = ELEMENTWISE[name]
    for spelling in (row.triton, row.torch, row.host):
        assert all(f"{{{position}}}" in spelling for position in range(row.arity))
    assert all(hasattr(host, function) for function in re.findall(r"host\.(\w+)", row.host))
    for module, function in re.findall(r"(words|conversions)\.(\w+)", row.triton):
        assert f"def {function}(" in SHARED[f"_{module}.py"]
    if row.rule in ("float", "number", "select") and not row.steps:
        assert row.gradient or name in ("detach", "to_float")


def test_each_float_reduction_has_a_gradient():
    floats = [name for name, row in REDUCTIONS.items() if row.rule in ("float", "number")]
    assert [name for name in floats if not REDUCTIONS[name].gradient] == ["sum_exp"]


def test_each_other_op_has_a_gradient_and_a_way_to_the_scheduler():
    rows = re.findall(r"(?m)^    ([a-z_, ]+?)  +(\S.*)", graph_module.__doc__)[1:]
    names = {name for row, _ in rows for name in row.split(", ")}
    leaves = {*graph_module.HOST_LEAVES, "input", "index", "position"}
    assert names - leaves == {*STRUCTURAL, "dot", "softmax"}
    assert names - SCHEDULED == {"softmax", "log_softmax", "port"}


@pytest.mark.parametrize(
    ("broken", "message"),
    [
        (lambda y: y.reduce("sum", ["N"]), "but the outputs"),
        (lambda y: y.graph.softmax("softmax", y, ["N"]), "does not take this op"),
        (lambda y: y + y.graph.make("input", (), ("z",), (), "float"), "no such input"),
        (lambda y: y + y.graph.dot(y, y, ["N"]), "an operand has no dtype"),
    ],
)
def test_the_verifier_names_the_fault(broken, message):
    forward = Case("y = 2 * x", "T[N]", x="T[N]").forward
    with pytest.raises(InvalidGraph, match=message):
        verify(replace(forward, values={"y": broken(forward.values["y"])}))


def test_names_and_lines_last_through_the_passes():
    forward = Case("square = x ** 2\ny = sum(square, N)", "T[]", x="T[N]").forward
    assert print_values(forward.values).splitlines() == [
        "%square: float[N] = mul(x, x)",
        "%y: float[] = sum(%square, N)",
        "y <- %y",
    ]
    assert forward.values["y"].args[0].line == "square = x ** 2"
