"""Every op in specs/ against PyTorch's own functions, and through PyTorch's own checks."""

import re
import textwrap
from functools import cache
from pathlib import Path

import pytest
import torch

import opspec
from opspec.measure import samples, verify
from opspec.measure.cases import cases
from opspec.measure.sizing import formula_for, free_axes, resize
from opspec.measure.subject import Subject
from opspec.passes.lower import formulas
from tests.library import pytorch_ops

SPECS = Path(__file__).parents[2] / "specs"
every_op = pytest.mark.parametrize("name", sorted(path.stem for path in SPECS.glob("*.yaml")))


@cache
def registry(name):
    """An op with those that it calls, so that a parallel worker builds only what it runs."""
    called = re.findall(r"\bops\.(\w+)", (SPECS / f"{name}.yaml").read_text())
    return opspec.read([SPECS / f"{each}.yaml" for each in {name, *called}])


@cache
def lowered(name):
    return tuple(formulas(registry(name)[name], registry(name)))


def package(name):
    return opspec.load([op.path for op in registry(name)])


def compiled(name):
    return getattr(package(name), name)


def cases_for(name, purpose, on_gpu=False):
    every_case = cases(registry(name)[name], lowered(name), on_gpu)
    return [case for case in every_case if case.purpose == purpose]


def check_against_pytorch(name, chosen, device):
    op = registry(name)[name]
    trials = verify.generated_trials(op, lowered(name), chosen, device)
    findings = verify.verify(op, lowered(name), compiled(name), trials, getattr(pytorch_ops, name))
    assert [finding for finding in findings if not finding.passed] == []


@every_op
def test_values_and_gradients_at_odd_sizes_with_every_option(name, device):
    first_row, *other_rows = cases_for(name, "odd")
    chosen = [first_row, *other_rows[-1:], *cases_for(name, "option")]
    check_against_pytorch(name, chosen, device)


@pytest.mark.gpu
@every_op
def test_values_and_gradients_at_the_examples_widths(name, device):
    examples = cases_for(name, "example", on_gpu=True)
    first_row = [case for case in examples if case.example.dtypes == examples[0].example.dtypes]
    check_against_pytorch(name, first_row, device)


def tiny_call(name, device, convert=lambda tensor: tensor):
    """Arguments, and the names of those that require a gradient."""
    op, example = registry(name)[name], cases_for(name, "odd")[-1].example
    formula = formula_for(lowered(name), example)
    example = resize(op, formula, example, dict.fromkeys(free_axes(op, formula), 3))
    made = samples.map_tensors(convert, samples.arguments(op, lowered(name), example, device))
    trained = Subject(op, lowered(name), example).trainable
    for each in trained:
        made[each].requires_grad_()
    return made, trained


@every_op
def test_opcheck(name, device):
    made, _ = tiny_call(name, device)
    checks = ["test_autograd_registration", "test_faketensor", "test_aot_dispatch_dynamic"]
    if not any(tensor.dtype.startswith("float8") for tensor in registry(name)[name].inputs):
        checks.append("test_schema")  # it compares inputs with allclose, which has no float8
    registered = getattr(getattr(torch.ops, package(name).__name__), name).default
    results = torch.library.opcheck(registered, (), made, test_utils=checks)
    assert results == dict.fromkeys(checks, "SUCCESS")


@every_op
def test_gradcheck(load_spec, name, device):
    made, trained = tiny_call(name, device, lambda x: x.double() if x.is_floating_point() else x)
    if not trained:
        pytest.skip("it has no gradient")
    floats = r"\b(bfloat16|float16|float32)(, (bfloat16|float16|float32))*\b"
    texts = [re.sub(floats, "float64", op.text.partition("examples:")[0]) for op in registry(name)]
    widened = getattr(load_spec(*texts), name)

    def call(*leaves):
        return widened(**made | dict(zip(trained, leaves, strict=True)))

    leaves = [made[each] for each in trained]
    assert torch.autograd.gradcheck(call, leaves, fast_mode=True, nondet_tol=1e-12)


def test_masked_classes_add_no_loss(device):
    logits = torch.tensor([[1.0, -torch.inf, 2.0]], device=device, requires_grad=True)
    target = torch.tensor([0], device=device)
    found = compiled("cross_entropy")(logits, target, label_smoothing=0.0)
    expected = torch.nn.functional.cross_entropy(logits, target)
    torch.testing.assert_close(found, expected)
    torch.testing.assert_close(*(torch.autograd.grad(loss, logits) for loss in (found, expected)))


def test_jsd_is_finite_where_both_probabilities_underflow(device):
    student = torch.tensor([[0.0, 1.0, -200.0]], device=device, requires_grad=True)
    teacher = torch.tensor([[1.0, 0.0, -300.0]], device=device)
    found, expected = compiled("jsd")(student, teacher), pytorch_ops.jsd(student, teacher, 0.5)
    torch.testing.assert_close(found, expected)
    torch.testing.assert_close(*(torch.autograd.grad(loss, student) for loss in (found, expected)))


@pytest.mark.parametrize("name", ["quantize_int8", "quantize_fp8", "quantize_fp8_groups"])
def test_a_row_of_zeros_quantises_to_zeros(name, device):
    q, scale = compiled(name)(torch.zeros(2, 128, device=device))
    assert not (q.float() * scale.view(2, 1)).any()


def test_dropout_drops_its_share_and_follows_its_seed(device):
    x = torch.ones(16, 1024, device=device)

    def dropped(seed):
        seed = torch.tensor(seed, device=device)
        return compiled("dropout_add_layer_norm")(x, 0 * x, x[0], x[0], seed, p=0.25)[1] == 0

    assert dropped(1).float().mean().item() == pytest.approx(0.25, abs=0.015)
    assert torch.equal(dropped(1), dropped(1))
    assert (dropped(1) & dropped(2)).float().mean().item() == pytest.approx(0.25**2, abs=0.015)


def test_a_fully_masked_row_gives_zeros_as_the_docs_say(load_spec, device):
    page = (SPECS.parent / "docs" / "library.md").read_text()
    (lines,) = re.findall(r"```text\n(weights = .*?)```", page, re.DOTALL)
    tensors = "q: 'float32[L, D]', k: 'float32[S, D]', v: 'float32[S, D]', seen: 'bool[L, S]'"
    compute = textwrap.indent(f"score = dot(q, k, D)\n{lines}", "  ")
    head = f"op: masked\ninputs: {{{tensors}}}\noutputs: {{out: 'float32[L, D]'}}"
    op = load_spec(f"{head}\ncompute: |\n{compute}").masked
    torch.manual_seed(0)
    qkv = torch.randn(3, 5, 16, device=device, requires_grad=True)
    seen = torch.ones(5, 5, dtype=torch.bool, device=device).tril(-1)
    found = op(*qkv, seen)
    expected = torch.nn.functional.scaled_dot_product_attention(
        *qkv.double(), seen, scale=1
    ).float()
    assert not found[0].any()
    torch.testing.assert_close(found, expected)
    torch.testing.assert_close(*(torch.autograd.grad(y.sum(), qkv) for y in (found, expected)))
