"""torch.compile, torch.export and the other tracers."""

import io

import pytest
import torch
from torch.autograd import grad
from torch.testing import assert_close


@pytest.fixture(autouse=True)
def fresh_compiler():
    torch.compiler.reset()


def test_opcheck(ops, randn):
    def leaf(*shape):
        return randn(shape, requires_grad=True)

    for function, arguments in [
        (ops.norm, (leaf(3, 2, 4).transpose(0, 1), leaf(4), None, 0.5)),
        (ops.pair, (leaf(2, 4), leaf(4))),
        (ops.blend, (randn(2, 4), randn(4))),
    ]:
        results = torch.library.opcheck(function.op.public, arguments)
        assert set(results.values()) == {"SUCCESS"}


def test_the_fake_forward_describes_the_real_one(ops, device):
    x, weight = torch.randn(4, 3, device=device).T, torch.randn(4, device=device)
    results = torch.library.opcheck(ops.norm.op.forward, (x, weight, None, 0.5, True))
    assert set(results.values()) == {"SUCCESS"}


def test_one_graph_serves_every_size(ops, randn, plain_norm):
    compiled = torch.compile(
        lambda x, w: ops.pair(ops.norm(x.T, w), w)[1],
        backend="aot_eager",
        fullgraph=True,
        dynamic=True,
    )
    for rows, width in (3, 5), (6, 4), (2, 9):
        x, w = randn(width, rows, requires_grad=True), randn(width, requires_grad=True)
        with torch.compiler.set_stance("default" if rows == 3 else "fail_on_recompile"):
            found = compiled(x, w)
        expected = (plain_norm(x.T, w) + w).sin()
        assert_close(found, expected)
        assert_close(grad(found.sum(), (x, w)), grad(expected.sum(), (x, w)))


def test_inductor_forward_and_backward(ops, device):
    def both(x, weight):
        return ops.norm(ops.snap(x), weight)

    shapes = (4, 3), 3
    inputs = [torch.randn(shape, device=device, requires_grad=True) for shape in shapes]
    incoming = torch.randn(shapes[0], device=device)
    found, expected = torch.compile(both, fullgraph=True)(*inputs), both(*inputs)
    assert_close(found, expected)
    assert_close(grad(found, inputs, incoming), grad(expected, inputs, incoming))


def test_compiled_autograd(ops, device, plain_norm):
    inputs = [torch.randn(shape, device=device, requires_grad=True) for shape in [(2, 7), 7]]
    loss = ops.norm(*inputs).sum()
    with torch._dynamo.config.patch(compiled_autograd=True):
        torch.compile(lambda: loss.backward(), backend="aot_eager")()
    assert_close([each.grad for each in inputs], list(grad(plain_norm(*inputs).sum(), inputs)))


def test_sizes_that_depend_on_data(ops, randn, plain_norm):
    def positive_rows(x, weight):
        return ops.norm(x[x[:, 0] > 0], weight)

    x, weight = randn(6, 4, requires_grad=True), randn(4)
    found = torch.compile(positive_rows, backend="aot_eager", fullgraph=True)(x, weight)
    expected = plain_norm(x[x[:, 0] > 0], weight)
    assert_close((found, *grad(found.sum(), x)), (expected, *grad(expected.sum(), x)))


def test_attrs_autocast_and_transforms_inside_a_compiled_function(ops, randn, place):
    def step(x, weight):
        with torch.autocast(place.type, torch.bfloat16):
            narrow = ops.project(x, weight)
        picked = ops.options(x[0], True, 2, shift=[1.0, 3.0])
        return narrow, picked, torch.vmap(ops.norm)(x, weight), ops.norm.reference(x, weight[0])

    inputs = randn(3, 4), randn(3, 4)
    assert_close(torch.compile(step, backend="aot_eager", fullgraph=True)(*inputs), step(*inputs))


@pytest.mark.parametrize("mode", [torch.no_grad, torch.inference_mode])
def test_overwriting_inside_a_compiled_function(ops, randn, mode):
    def step(state, update, count):
        before = ops.blend(state[1:], update)
        ops.descend([state[0]], [update], update[:1], count)
        return before + state.sum()

    inputs = randn(3, 4), randn(4), randn(())
    copies = [tensor.clone() for tensor in inputs]
    with mode():
        found = torch.compile(step, backend="aot_eager", fullgraph=True)(*inputs)
        assert_close((found, inputs), (step(*copies), copies))


def test_export_saves_loads_decomposes_and_trains(ops, randn, plain_norm):
    class Model(torch.nn.Module):
        def forward(self, x, weight):
            return ops.norm(x, weight)

    shapes = {"x": {0: torch.export.Dim("rows")}, "weight": None}
    program = torch.export.export(Model(), (randn(3, 4), randn(4)), dynamic_shapes=shapes)
    assert ops.norm.op.public in [node.target for node in program.graph.nodes]
    inputs = randn(5, 4, requires_grad=True), randn(4, requires_grad=True)
    for each in program, program.run_decompositions():
        torch.export.save(each, file := io.BytesIO())
        found, expected = torch.export.load(file).module()(*inputs), plain_norm(*inputs)
        assert_close((found, grad(found.sum(), inputs)), (expected, grad(expected.sum(), inputs)))


@pytest.mark.filterwarnings("ignore:.*torch.jit")
def test_the_older_tracers_record_the_op(ops, randn, plain_norm):
    def norm(x, weight):
        return ops.norm(x, weight)

    example, inputs = (randn(3, 4), randn(4)), (randn(3, 4), randn(4))
    for traced in [
        *([torch.jit.trace(norm, example)] if hasattr(torch.jit, "trace") else []),
        torch.fx.symbolic_trace(norm),
        torch.fx.experimental.proxy_tensor.make_fx(norm)(*example),
    ]:
        assert_close(traced(*inputs), plain_norm(*inputs))


@pytest.mark.gpu
def test_compiled_cuda_graphs(ops, device, plain_norm):
    compiled = torch.compile(
        lambda x, w: ops.norm(x * 2, w), mode="reduce-overhead", fullgraph=True
    )
    for _ in range(4):
        inputs = [torch.randn(shape, device=device, requires_grad=True) for shape in [(8, 64), 64]]
        found, expected = compiled(*inputs), plain_norm(inputs[0] * 2, inputs[1])
        assert_close(found, expected)
        assert_close(grad(found.sum(), inputs), grad(expected.sum(), inputs))
        del found
