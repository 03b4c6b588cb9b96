"""Specs on one line, and their plans for a GPU that need not be there."""

import re
import textwrap
from dataclasses import replace

import opspec
from opspec.build.targets import TARGETS
from opspec.explain.ops import explain
from opspec.spec.records import Example

H100 = TARGETS["sm_90"]


def spec_text(name, signature, compute, more="", types="bfloat16, float32"):
    """`signature` is `inputs -> outputs`. A semicolon and a space stand for a new line."""

    def section(key, text):
        return text and f"{key}\n" + textwrap.indent(text.replace("; ", "\n"), "  ") + "\n"

    inputs, outputs = (side.strip() for side in signature.split("->"))
    head = f"op: {name}\n" + f"types: {{T: [{types}]}}\n" * bool(re.search(r"\bT\b", signature))
    tensors = section("inputs:", inputs) + section("outputs:", outputs)
    return head + tensors + section("compute: |", compute) + more.replace("; ", "\n") + "\n"


def in_place(name, dims, dtype="T"):
    return f"{name}: {{dtype: {dtype}, shape: [{dims}], inplace: true}}"


def example(*batch, absent=(), attrs=None, **sizes):
    """A type variable among `sizes` gives its dtype."""
    dtypes = {name: value for name, value in sizes.items() if isinstance(value, str)}
    sizes = {name: value for name, value in sizes.items() if name not in dtypes}
    return Example(batch, sizes, attrs or {}, dtypes, absent)


def read_op(folder, *parts, **options):
    """The op of `spec_text`, and its registry."""
    path = folder / "op.yaml"
    path.write_text(spec_text("op", *parts, **options))
    registry = opspec.read(path)
    return registry["op"], registry


def explained(op, registry, call, device=H100):
    """The report of each pass of one call, by its name."""
    report = explain(replace(op, examples=(call,)), registry, device, compiles=False)
    return {each.name: each for each in report.examples[0].passes}
