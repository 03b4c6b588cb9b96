"""What formulas mean. Values are checked by running the compiled ops."""

import json
import random

import pytest
import torch
import torch.nn.functional as F

import opspec
from opspec.ir.graph import ancestors
from opspec.passes.lower import formulas
from opspec.passes.lower_words import WORDS


def spec(compute, inputs="x: T[..., N]", outputs="y: T[..., N]", op="f", **more):
    def tensors(text):
        pairs = (entry.split(": ") for entry in text.split("; ") if entry)
        return {name.rstrip("?!"): tensor(name[-1], declared) for name, declared in pairs}

    def tensor(mark, declared):
        dtype, shape = declared.rstrip("]").split("[")
        fields = {"optional": mark == "?", "inplace": mark == "!"}
        return {"dtype": dtype, "shape": shape.split(", ") if shape else [], **fields}

    parts = {"types": {"T": ["float32"]}, "inputs": tensors(inputs), "outputs": tensors(outputs)}
    return json.dumps({"op": op, **parts, "compute": compute, **more})


@pytest.fixture
def lower(tmp_path):
    def lower(*texts):
        for number, text in enumerate(texts):
            (tmp_path / f"{number}.json").write_text(text)
        registry = opspec.read([tmp_path / f"{number}.json" for number in range(len(texts))])
        return formulas(registry["f"], registry)

    return lower


def ops_of(formula):
    return [node.op for node in ancestors(formula.values.values())]


def test_one_formula_for_each_mix_of_kinds(lower):
    types = {"T": ["int8", "float16", "int32"], "W": ["T", "float32"]}
    found = lower(spec("y = x * w", "x: T[..., N]; w: W[N]", types=types))
    assert [formula.choices for formula in found] == [
        {"T": ("int8", "int32"), "W": ("int8", "int32")},
        {"T": ("int8", "int32"), "W": ("float32",)},
        {"T": ("float16",), "W": ("float16", "float32")},
    ]
    assert [formula.values["y"].kind for formula in found] == ["int", "int", "float"]


def test_nodes_carry_the_first_name_and_their_statement(lower):
    (formula,) = lower(spec("a = exp(x)  # grows\nb = a\ny = (b +  # one\n     1)"))
    y = formula.values["y"]
    assert (y.name, y.line) == ("y", "y = (b + 1)")
    assert (y.args[0].name, y.args[0].line) == ("a", "a = exp(x)")


def test_a_spec_s_own_names_hide_constants_but_not_words(lower):
    (formula,) = lower(spec("y = cos(cos) * pi", "cos: T[..., N]; pi: T[N]"))
    assert sorted(ops_of(formula)) == ["cos", "input", "input", "mul"]


def test_one_name_may_be_a_dimension_and_a_type(lower):
    (formula,) = lower(spec("y = cast(sum(x, T) / T, T)", "x: T[B, T]", "y: T[B]"))
    assert {"cast", "size", "sum"} <= set(ops_of(formula))


def test_a_negative_power_of_an_int_is_a_float(lower):
    (formula,) = lower(spec("y = x ** -1\nz = x ** 2", "x: int8[N]", "y: T[N]; z: T[N]"))
    assert formula.values["y"].op == "pow"
    assert formula.values["z"].args[0].kind == "int"


def test_a_choice_stays_open_and_has_the_axes_of_both_branches(lower):
    (formula,) = lower(
        spec("y = w if x is None else x", "w: T[N]; x?: T[M]", "y: T[N, M]", dims={"M": "N"})
    )
    assert formula.values["y"].op == "choose"
    assert set(formula.values["y"].axes) == {"M", "N"}


@pytest.mark.parametrize(
    ("formula", "require"),
    [
        ("y = x if a is None or b is None else a + b", []),
        ("y = a if not (a is None) and cap is not None and b is None else x", []),
        ("has = a is not None\ny = a if has else x", []),
        ("a = x if a is None else a\ny = a", []),
        ("y = where(cap is not None and cap > 0, x, 0)", []),
        ("y = x if a is None else a + b", ["(a is None) == (b is None)"]),
        ("y = b if a is None else a", ["a is not None or b is not None"]),
        ("y = a if mode == 'a' else x", ["mode in ('b', 'c') or a is not None"]),
        ("c = a if b is None else b\ny = x if c is None else c", []),
    ],
)
def test_optional_arguments_known_to_be_given(lower, formula, require):
    attrs = {
        "cap": {"type": "float", "default": None},
        "mode": {"type": "str", "choices": list("abc")},
    }
    inputs = "x: T[N]; a?: T[N]; b?: T[N]"
    (found,) = lower(spec(formula, inputs, "y: T[N]", attrs=attrs, require=require))
    assert found.values["y"].axes == ("N",)


def test_sizes_come_after_those_that_they_use(lower):
    dims = {"C": "max(B, A, 2)", "B": "A + 1 if 0 < A < 5 else 1", "A": "N // 2"}
    (formula,) = lower(spec("y = x", dims=dims))
    assert list(formula.dims) == ["A", "B", "C"]


def test_fixed_dimensions_are_named_by_their_digits(lower):
    (formula,) = lower(spec("y = sum(x, 2) + sum(index(4), 4)", "x: T[1, 3, 2]", "y: T[3]"))
    assert formula.values["y"].axes == ("3",)
    assert formula.dims["4"].is_const(4)


def test_an_implementation_alone_has_sizes_but_no_values(lower):
    (formula,) = lower(spec("", impl="not_installed.module:f", require=["N > 1"]))
    assert (formula.values, [each.text for each in formula.requirements]) == ({}, ["N > 1"])


NORM = spec(
    "y = x * rsqrt(mean(x * x, N) + eps) * (1 if w is None else w)",
    "x: T[..., N]; w?: T[N]",
    op="norm",
    attrs={"eps": {"type": "float", "default": 1e-6}},
    require=["N > 1"],
)
HALVE = spec(
    "y = at(x, N=2 * index(H)) + at(x, N=2 * index(H) + 1)",
    outputs="y: T[..., H]",
    op="halve",
    dims={"H": "N // 2"},
)
ATTEND = spec(
    "y = dot(softmax(dot(q, k, D), S), k, S)",
    "q: T[..., L, D]; k: T[..., S, D]",
    "y: T[..., L, D]",
    op="attend",
)
TOTAL = spec("y = sum(x, ...) / size(...)", outputs="y: T[N]", op="total")
ROUNDED = spec("y = round(x)", op="rounded", backward="d_x = 3 * d_y")
QUANTISE = spec(
    "s = max(abs(x), N) / 127\nq = x / s", outputs="q: int8[..., N]; s: T[...]", op="quantise"
)
DECAY = spec("m = m * 0.5 + x", "m!: T[..., N]; x: T[..., N]", "", op="decay")
CALLEES = (NORM, HALVE, ATTEND, TOTAL, ROUNDED, QUANTISE, DECAY)


def quantised(x):
    scale = x.abs().amax(-1, keepdim=True) / 127
    return (x / scale).trunc() * scale


INLINED = {
    "by_name": ("y = ops.norm(x)", "B, M, N", lambda x: F.rms_norm(x, [8], eps=1e-6)),
    "renamed": (
        "y = ops.norm(x, None, eps=0.5, N=M)",
        "B, M, N",
        lambda x: F.rms_norm(x.mT, [4], eps=0.5).mT,
    ),
    "learnt_size": (
        "y = sum(ops.halve(ops.halve(x), N=H, H=Q) * index(Q), Q)",
        "B, M",
        lambda x: x[..., 4:].sum(-1),
    ),
    "one_axis_twice": (
        "y = ops.attend(x, x, L=M, S=M, D=N)",
        "B, M, N",
        lambda x: (x @ x.mT).softmax(-1) @ x,
    ),
    "batch_of_two": ("y = ops.total(x)", "N", lambda x: x.mean((0, 1))),
    "empty_batch": ("y = ops.total(sum(x, B, M))", "N", lambda x: x.sum((0, 1))),
    "narrow_output": ("q, s = ops.quantise(x)\ny = q * s", "B, M, N", quantised),
}


@pytest.fixture(scope="module")
def package(load_spec):
    callers = [
        spec(formula, "x: T[B, M, N]", f"y: T[{shape}]", op=name)
        for name, (formula, shape, _) in INLINED.items()
    ]
    callers.append(spec("y = ops.rounded(x * x) + x", op="custom"))
    callers.append(spec("ops.decay(a, x)\ny = a + 1", "a!: T[N]; x: T[N]", "y: T[N]", op="twice"))
    return load_spec(*CALLEES, *callers)


@pytest.mark.parametrize("name", INLINED)
def test_inlined_values(package, device, name):
    x = torch.randn(2, 4, 8, generator=torch.Generator().manual_seed(1))
    found = getattr(package, name)(x.to(device))
    torch.testing.assert_close(found.cpu(), INLINED[name][2](x), atol=1e-4, rtol=1e-4)


def test_an_inlined_op_brings_its_conditions(package, device):
    with pytest.raises(ValueError, match=r"N > 1 \(in ops.norm\)"):
        package.by_name(torch.ones(2, 2, 1, device=device))


def test_an_inlined_op_brings_its_backward(package, device):
    x = torch.tensor([1.5, -2.0], device=device, requires_grad=True)
    package.custom(x).sum().backward()
    assert x.grad.tolist() == [10.0, -11.0]


def test_an_inlined_op_overwrites_the_caller_s_input(package, device):
    a, x = torch.tensor([[2.0, 4.0], [1.0, 1.0]], device=device).unbind()
    assert package.twice(a.clone(), x).tolist() == [3.0, 4.0]


def test_a_condition_of_an_op_in_one_branch_binds_only_there(lower):
    flag = {"on": {"type": "bool"}}
    (formula,) = lower(NORM, spec("y = ops.norm(x) if on else x", attrs=flag))
    (requirement,) = formula.requirements
    assert requirement.condition.op == "choose"


@pytest.mark.parametrize(
    ("formula", "code", "hint"),
    [
        ("y = ops.norm(sum(x, N))", "wrong-dimensions", "N=M"),
        ("y = ops.norm(x, x)", "wrong-dimensions", "no `...`"),
        ("y = ops.norm(x, eps=x)", "wrong-type", "float"),
        ("y = ops.norm(x, esp=1)", "bad-arguments", "`eps`"),
        ("y = ops.attend(x)", "bad-arguments", "ops.attend(q, k)"),
        ("y = ops.nrom(x)", "unknown-op", "`norm`"),
        ("y = norm(x)", "unknown-word", "ops.norm("),
        ("y = ops.halve(ops.halve(x), N=H)", "wrong-dimensions", "H=H2"),
        ("y = ops.quantise(x)", "wrong-type", "a, b ="),
        ("ops.decay(x, x)\ny = x", "bad-arguments", "inplace: true"),
    ],
)
def test_faulty_calls(lower, formula, code, hint):
    with pytest.raises(opspec.SpecError) as caught:
        lower(*CALLEES, spec(formula, "x: T[M, N]", "y: T[M, N]"))
    (fault,) = caught.value.diagnostics
    assert fault.code == code
    assert hint in fault.hint


def test_a_cycle_is_shown_from_each_op_in_it(lower):
    with pytest.raises(opspec.SpecError) as caught:
        lower(spec("y = ops.g(x)"), spec("y = ops.f(x)", op="g"))
    assert [fault.message[-11:] for fault in caught.value.diagnostics] == [
        "g -> f -> g",
        "f -> g -> f",
    ]


def random_expression(rng, depth):
    """Seldom valid, but always Python."""
    if depth == 0 or rng.random() < 0.25:
        leaves = "x x x x i i b N M M ... T on mode cap pair 0 2 -1 0.5 None 'a' inf float16 [1,2]"
        return rng.choice(leaves.split())

    def inner():
        return random_expression(rng, depth - 1)

    if rng.random() < 0.4:
        forms = ["{} + {}", "{} ** {}", "{} & {}", "{} < {}", "{} == {}", "{} and {}", "not {}"]
        forms += [
            "{} if {} else {}",
            "{} if on else {}",
            "{} is None",
            "{} in {}",
            "({})[{}]",
            "{}, {}",
        ]
        return f"({rng.choice(forms).format(f'({inner()})', f'({inner()})', inner())})"
    called = [f"ops.{json.loads(text)['op']}" for text in CALLEES]
    name = rng.choice(rng.choice([list(WORDS), list(WORDS)[-22:], called]))
    keywords = rng.sample(
        ["N", "M", "H", "L", "S", "fill", "into", "mask", "min", "eps"], rng.choice([0, 0, 1, 2])
    )
    arguments = [inner() for _ in range(rng.choice([0, 1, 1, 1, 2, 2, 3]))]
    return f"{name}({', '.join(arguments + [f'{key}={inner()}' for key in keywords])})"


def test_any_expression_gives_diagnostics_at_worst(lower):
    rng, codes = random.Random(0), set()
    attrs = {
        "on": {"type": "bool"},
        "mode": {"type": "str", "choices": ["a", "b"], "default": None},
        "cap": {"type": "float", "default": None},
        "pair": {"type": "ints"},
    }
    inputs = "x!: T[..., M, N]; i: int32[M]; b?: T[N]"
    for _ in range(40):
        statements = [f"v = {random_expression(rng, rng.choice([1, 2, 3]))}" for _ in range(40)]
        with pytest.raises(opspec.SpecError) as caught:
            lower(*CALLEES, spec("\n".join([*statements, "x = x"]), inputs, "", attrs=attrs))
        codes.update(fault.code for fault in caught.value.diagnostics)
    assert {"bad-arguments", "wrong-type", "wrong-dimensions", "maybe-none"} <= codes
