"""The CUDA launcher, with real binaries, against a stand-in for the driver and with CPU memory."""

import math
import re
import struct
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import torch
import triton

from opspec.runtime import cuda_driver, torch_private
from opspec.runtime.call import Layout
from opspec.runtime.execute import Executor
from opspec.runtime.plan import Launch, Plan, TorchStep
from opspec.runtime.store import StoreError
from opspec.runtime.triton_private import inspect_cubin
from tests.runtime.launch.driver import HANDLE, Driver

AFFINE = "<QQQfdq?iqiQQ"  # the general variant's parameters, without padding


@pytest.fixture(scope="module")
def parameter_sizes(sm_90_store):
    """As each binary itself declares them."""
    pattern = r"Ordinal\s*: (0x\w+)\s+Offset\s*: 0x\w+\s+Size\s*: (0x\w+)"
    found = {x.variant: re.findall(pattern, inspect_cubin(x.code, "-elf")) for x in sm_90_store}
    return {
        variant: [size for _, size in sorted((int(a, 16), int(b, 16)) for a, b in pairs)]
        for variant, pairs in found.items()
    }


@pytest.fixture
def driver(sm_90_store, parameter_sizes, op_folder, monkeypatch):
    driver = Driver(sm_90_store, parameter_sizes)
    (op_folder / "sm_90.store").write_bytes(sm_90_store.build())
    monkeypatch.setenv("OPSPEC_JIT", "0")
    monkeypatch.setattr(cuda_driver, "_driver", lambda: driver)
    monkeypatch.setattr(cuda_driver, "_primary_context", cuda_driver._primary_context.__wrapped__)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch.cuda, "device", driver.on_device)
    driver.allocated = []

    def empty(shape, strides, dtype):
        driver.allocated.append(torch.empty_strided(shape, strides, dtype=dtype))
        return driver.allocated[-1]

    monkeypatch.setattr(torch_private, "cuda_allocator", lambda: empty)
    monkeypatch.setattr(torch_private, "cuda_stream_getter", lambda: lambda _: driver.thread.stream)
    monkeypatch.setattr(torch_private, "cuda_device_getter", lambda: lambda: driver.thread.device)
    driver.executor = lambda index=0: Executor("unused", op_folder, torch.device("cuda", index))
    return driver


def test_names_and_numbers_are_those_of_the_drivers_header():
    header = (Path(triton.__file__).parent / "backends/nvidia/include/cuda.h").read_text()
    ours = {name: value for name, value in vars(cuda_driver).items() if name.startswith("CU_")}
    theirs = {name: int(re.search(rf"\b{name} *= *(\w+)", header)[1], 0) for name in ours}
    assert ours and ours == theirs
    symbols = {name: name for name in re.findall(r"CUDAAPI (cu\w+)\(", header)}
    symbols |= re.findall(r"#define (cu\w+) +(cu\w+_v\d)\n", header)
    called = set(re.findall(r"\bcu[A-Z]\w+", Path(cuda_driver.__file__).read_text()))
    assert called and called <= set(symbols.values())


def test_the_driver_gets_each_argument_as_the_binary_declares_it(driver, by_hand):
    run = driver.executor().runner(by_hand.affine_plan(300, stride=2**33))
    x = torch.ones(300)
    driver.thread.stream = 2**45
    y, unwanted = run([x, None], {"scale": 0.5, "shift": 0.1, "count": -(2**40), "doubled": True})
    [launch] = driver.launches
    assert (launch.shape, launch.shared, launch.stream) == ([3, 1, 1, 64, 1, 1], 0, 2**45)
    expected = (x.data_ptr(), 0, y.data_ptr(), 0.5, 0.1, -(2**40), True, 300, 2**33, 1, 0, 0)
    assert struct.unpack(AFFINE, launch.arguments) == expected
    assert (y.shape, unwanted) == ((300,), None)


def test_a_constant_in_a_tuple_takes_no_parameter(driver, by_hand):
    driver.executor().runner(by_hand.affine_plan(7, general=False))(
        [torch.ones(7), None], by_hand.attrs
    )
    assert struct.unpack("<QQQfdq?iiQQ", driver.launches[0].arguments)[-4:] == (7, 1, 0, 0)


def test_scalars_follow_the_attrs_and_are_not_worked_out_twice(driver, by_hand):
    plan, asked = by_hand.affine_plan(4), []
    counting = plan._replace(scalars=lambda attrs: asked.append(attrs) or plan.scalars(attrs))
    run, huge = driver.executor().runner(counting), by_hand.attrs | {"scale": -1e300}
    for attrs in (by_hand.attrs, by_hand.attrs, huge, by_hand.attrs):
        run([torch.ones(4), None], attrs)
    scales = [struct.unpack(AFFINE, launch.arguments)[3] for launch in driver.launches]
    assert scales == [0.5, 0.5, -math.inf, 0.5]
    assert len(asked) == 3


def test_steps_run_in_order_on_their_own_buffers(driver, by_hand):
    plan, seen = by_hand.affine_plan(4), []
    between = TorchStep(lambda *buffers: seen.append((len(driver.launches), *buffers)), (3, None))
    [launch] = plan.steps
    steps = launch._replace(buffers=(0, None, 3)), between, launch._replace(buffers=(3, None, 2))
    plan = plan._replace(allocations=plan.allocations * 2, steps=steps, results=(2,))
    x = torch.ones(4)
    [y] = driver.executor().runner(plan)([x, None], by_hand.attrs)
    [(launches_before, temporary, absent)] = seen
    assert (launches_before, absent) == (1, None)
    assert [struct.unpack(AFFINE, each.arguments)[:3] for each in driver.launches] == [
        (x.data_ptr(), 0, temporary.data_ptr()),
        (temporary.data_ptr(), 0, y.data_ptr()),
    ]
    assert len(driver.functions) == 1


def test_a_slice_is_passed_at_its_offset(driver, by_hand):
    plan = by_hand.affine_plan(4)
    steps = tuple(plan.steps[0]._replace(offsets=(n, 0, 2 * n)) for n in (0, 4, 8))
    run = driver.executor().runner(plan._replace(steps=steps))
    for x in (torch.ones(4), torch.ones(4)):
        y, _ = run([x, None], by_hand.attrs)
        assert [struct.unpack(AFFINE, each.arguments)[:3] for each in driver.launches[-3:]] == [
            (x.data_ptr() + n, 0, y.data_ptr() + 2 * n) for n in (0, 4, 8)
        ]


@pytest.mark.parametrize("results", [(), (None,), (0,), (None, 0)])
def test_results_may_be_none_or_inputs(driver, by_hand, results):
    x = torch.ones(0)
    plan = by_hand.affine_plan(0)._replace(results=results)
    got = driver.executor().runner(plan)([x, None], by_hand.attrs)
    assert list(map(id, got)) == [id(None if position is None else x) for position in results]
    assert not driver.launches


def test_shared_memory_past_48_kib_is_allowed_for(driver, by_hand):
    launch = Launch(by_hand.square, 1, (0, 1), (), (128,))
    plan = Plan((Layout((128, 128), (128, 1), "float32"),), (launch,), (1,), lambda _: ())
    driver.executor().runner(plan)([torch.ones(2, 128, 128).half()], {})
    assert driver.launches[0].shared > 48 * 1024


def test_tensor_descriptors_get_scratch_memory(driver, by_hand):
    launch = Launch(by_hand.tiled_copy, 5, (0, 1), (), (80,))
    plan = Plan((Layout((80, 64), (64, 1), "float32"),), (launch,), (1,), lambda _: ())
    driver.executor().runner(plan)([torch.ones(80, 64)], {})
    scratch = driver.allocated[-1]
    assert scratch.nbytes == 5 * 2 * 128
    assert struct.unpack("<QQiQQ", driver.launches[0].arguments)[2:] == (80, scratch.data_ptr(), 0)


def test_a_device_that_is_not_current_is_entered_and_left(driver, by_hand):
    driver.thread.contexts = [HANDLE]
    driver.executor(1).runner(by_hand.affine_plan(4))([torch.ones(4), None], by_hand.attrs)
    assert [function.context for function in driver.functions] == [HANDLE + 1]
    assert len(driver.launches) == 1
    thread = driver.thread
    assert (thread.device, thread.contexts, thread.capture_mode) == (0, [HANDLE], 0)


def test_threads_without_a_context_share_a_plan_but_not_its_arguments(driver, by_hand):
    run = driver.executor().runner(by_hand.affine_plan(4))
    driver.before_reading = threading.Barrier(3, timeout=30).wait
    inputs = [torch.ones(4) for _ in range(3)]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda i: run([inputs[i], None], by_hand.attrs | {"count": i}), range(3)))
    got = [struct.unpack(AFFINE, launch.arguments) for launch in driver.launches]
    assert sorted((x[5], x[0]) for x in got) == [(i, x.data_ptr()) for i, x in enumerate(inputs)]


def test_a_failed_launch_raises(driver, by_hand):
    run = driver.executor().runner(by_hand.affine_plan(4))
    driver.status = 710
    with pytest.raises(RuntimeError, match="CUDA error 710 in a kernel's launch: it went wrong"):
        run([torch.ones(4), None], by_hand.attrs)


def test_a_variant_that_cannot_be_had_raises_before_any_launch(driver, by_hand):
    with pytest.raises(StoreError, match="has no variant for this call"):
        driver.executor().runner(by_hand.affine_plan(4, stride=5, general=False))
