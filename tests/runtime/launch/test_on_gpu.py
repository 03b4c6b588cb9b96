"""What only a real driver can show. test_execute.py runs on the GPU too."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from opspec.runtime.call import Layout
from opspec.runtime.execute import Executor
from opspec.runtime.plan import Launch, Plan

pytestmark = pytest.mark.gpu

SIZE = 1000

FAIL_AN_ASSERTION = """
import pickle, sys, torch
from pathlib import Path
from opspec.runtime.execute import Executor
from opspec.runtime.plan import Launch, Plan

launch = Launch(pickle.loads(bytes.fromhex(sys.argv[2])), 1, (0,), (), ())
x = torch.ones(1, device="cuda")
run = Executor("op", Path(sys.argv[1]), x.device).runner(Plan((), (launch,), (), lambda _: ()))
run([x], {})
torch.cuda.synchronize()
print("the first call passed", flush=True)
run([-x], {})
torch.cuda.synchronize()
"""


@pytest.fixture
def executor(op_folder, device):
    return Executor("hand_written.op", op_folder, device)


@pytest.fixture
def x(device):
    return torch.arange(float(SIZE), device=device)


def expected(x):
    return x * 0.5 + 3.25


def one_launch(launch, shape):
    return Plan((Layout(shape, (shape[1], 1), "float32"),), (launch,), (1,), lambda _: ())


def test_the_device_is_described_as_torch_does(executor, device):
    properties = torch.cuda.get_device_properties(device)
    assert executor.device == (
        f"sm_{properties.major}{properties.minor}",
        properties.multi_processor_count,
        properties.shared_memory_per_block_optin,
    )


def test_a_launch_goes_on_the_current_stream_and_does_not_wait(executor, by_hand, x):
    run = executor.runner(by_hand.affine_plan(SIZE))
    run([x, None], by_hand.attrs)
    side, late = torch.cuda.Stream(), torch.zeros_like(x)
    with torch.cuda.stream(side):
        run([x, None], by_hand.attrs)  # so that the stream's memory pool is warm
        torch.cuda.synchronize()
        torch.cuda._sleep(500_000_000)
        late.copy_(x)
        y, _ = run([late, None], by_hand.attrs)
        assert not side.query()
    side.synchronize()
    assert torch.equal(y, expected(x))


@pytest.mark.parametrize("warm", [True, False])
def test_a_graph_replays_with_new_data_and_the_captured_scalars(op_folder, by_hand, x, warm):
    def make_runner():
        return Executor("hand_written.op", op_folder, x.device).runner(by_hand.affine_plan(SIZE))

    run = make_runner() if warm else None
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        run = run or make_runner()
        y, _ = run([x, None], by_hand.attrs)
    run([torch.ones_like(x), None], by_hand.attrs | {"scale": 9.0})
    x.neg_()
    graph.replay()
    assert torch.equal(y, expected(x))


def test_a_launch_may_be_a_threads_first_cuda_call(executor, by_hand, x):
    run = executor.runner(by_hand.affine_plan(SIZE))
    run([x, None], by_hand.attrs)  # its freed output lets the thread allocate without CUDA
    with ThreadPoolExecutor(1) as pool:
        y, _ = pool.submit(run, [x, None], by_hand.attrs).result()
    assert torch.equal(y, expected(x))


def test_threads_share_a_cold_op(executor, by_hand, x):
    def work(count):
        attrs, mine = by_hand.attrs | {"count": count}, x + count
        run = runners.setdefault("shared", executor.runner(by_hand.affine_plan(SIZE)))
        outputs = [run([mine, None], attrs)[0] for _ in range(500)]
        return torch.equal(torch.stack(outputs), (mine * 0.5 + 0.25 + count).expand(500, -1))

    runners = {}
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(work, range(4)))


def test_a_device_that_is_not_current(op_folder, by_hand):
    if torch.cuda.device_count() < 2:
        pytest.skip("needs two GPUs")
    x = torch.arange(float(SIZE), device="cuda:1")
    run = Executor("hand_written.op", op_folder, x.device).runner(by_hand.affine_plan(SIZE))
    y, _ = run([x, None], by_hand.attrs)
    assert torch.equal(y, expected(x))
    assert torch.cuda.current_device() == 0


def test_shared_memory_past_48_kib(executor, by_hand, device):
    run = executor.runner(one_launch(Launch(by_hand.square, 1, (0, 1), (), (128,)), (128, 128)))
    assert executor.variants[by_hand.square].shared_memory > 48 * 1024
    pair = torch.randint(-4, 5, (2, 128, 128), device=device).half()
    [product] = run([pair], {})
    assert torch.equal(product.double(), pair[0].double() @ pair[1].double())


def test_tensor_descriptors(executor, by_hand, device):
    launch = Launch(by_hand.tiled_copy, 300, (0, 1), (), (4800,))
    x = torch.randn(4800, 64, device=device)
    assert torch.equal(executor.runner(one_launch(launch, (4800, 64)))([x], {})[0], x)


def test_a_failed_assertion_reaches_the_host(op_folder, by_hand, start_python):
    process = start_python(FAIL_AN_ASSERTION, op_folder, pickle.dumps(by_hand.positive).hex())
    output, _ = process.communicate(timeout=300)
    assert "the first call passed" in output
    assert "x must be positive" in output and "device-side assert" in output
