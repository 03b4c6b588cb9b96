"""Sums that make descriptors are respelt, and nothing else is."""

import pytest

import opspec
from opspec.measure import samples, verify
from opspec.passes.lower import formulas
from opspec.runtime.ptx import with_narrow_descriptor_sums
from tests.planning import example, read_op

WIDE, NARROW = 0x4000004000010002, 0x8000002000010040 - 2**64


def kernel(*constants):
    """The last sum is no descriptor."""
    sums = [f"\tadd.s64 \t%rd{n}, %rd9, {constant};" for n, constant in enumerate(constants)]
    return "\n".join([*sums, "\twgmma.mma_async.sync {%r1}, %rd0, %rd1, 1;"])


def test_descriptors_of_two_layouts_are_summed_in_32_bits():
    first, second, *rest = with_narrow_descriptor_sums(kernel(WIDE, NARROW, WIDE)).splitlines()
    assert f"low, {0x10002}; mov.b64 %rd0, {{low, {0x40000040}}};" in first
    assert f"low, {0x10040}; mov.b64 %rd1, {{low, {0x80000020}}};" in second
    assert rest == kernel(WIDE, NARROW, WIDE).splitlines()[2:]


def test_one_layout_is_left_as_it_is():
    text = kernel(WIDE, WIDE + 2, NARROW)
    assert with_narrow_descriptor_sums(text) == text


@pytest.mark.gpu
@pytest.mark.parametrize(
    "dtype, d, e",
    [("float32", 64, 24), ("float32", 16, 64), ("float32", 128, 32), ("bfloat16", 100, 30)],
)
def test_heads_of_two_widths(tmp_path, device, dtype, d, e):
    signature = "q: T[L, D]; k: T[S, D]; v: T[S, E] -> y: T[L, E]"
    op, registry = read_op(tmp_path, signature, "y = dot(softmax(dot(q, k, D) / 8, S), v, S)")
    lowered, call = formulas(op, registry), example(L=150, S=200, D=d, E=e, T=dtype)
    trial = verify.Trial("heads", samples.arguments(op, lowered, call, device), "contiguous")
    findings = verify.verify(op, lowered, opspec.load(tmp_path).op, [trial])
    assert [finding for finding in findings if not finding.passed] == []
