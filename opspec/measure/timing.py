"""How long a call takes on the GPU and on the host, and how much memory it needs.

A step is a call with its arguments bound. All times are in microseconds.
"""

import gc
import itertools
import math
import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import torch

from opspec.runtime.torch_private import spin

Step = Callable[[], object]

ROUNDS = 3
ROUND_US = 3000  # long enough that the cost of two events is lost in it
MOST_CALLS = 48  # in a round, so that their kernels fit the GPU's launch queue
MOST_COPIES = 24
SLOW_US = 5000  # a call this long is a round by itself
CYCLES_PER_US = 2000  # a slower clock only spins for longer


class Timing(NamedTuple):
    kernel_us: float  # the GPU's work alone
    wall_us: float  # calls made one after another, as a program makes them


def copies_needed(moved_bytes: int, device: torch.device) -> int:
    """How many sets of data to take turns on, so that no call finds its own in the L2 cache."""
    if device.type != "cuda":
        return 2
    cache = torch.cuda.get_device_properties(device).L2_cache_size
    if moved_bytes > 16 * cache:
        return 1
    return min(MOST_COPIES, max(2, math.ceil(4 * cache / max(moved_bytes, 1))))


def time_steps(steps: Sequence[Step], device: torch.device) -> Timing:
    """The time of one call. `steps` are the same call on different copies of its data."""
    step = _in_turn(steps)
    with _no_collection():
        _clock(step, len(steps), device)
        first = _clock(step, 1, device)
        if first.wall_us > SLOW_US:
            return _time_slow(step, first, device)
        calls = min(MOST_CALLS, max(2, round(ROUND_US / _clock(step, 2, device).wall_us)))
        host_us, wall_us = map(
            min, zip(*(_clock(step, calls, device) for _ in range(2)), strict=True)
        )
        if device.type != "cuda":
            return Timing(wall_us, wall_us)
        rounds = [_queued_time(step, calls, host_us) for _ in range(ROUNDS)]
    if gapless := [found for found in rounds if found is not None]:
        return Timing(statistics.median(gapless), wall_us)
    # The call waits for the GPU, so the host cannot run ahead of it.
    return Timing(sum(kernel_breakdown(step, device).values()), wall_us)


def quick_time(steps: Sequence[Step], device: torch.device) -> float:
    """Kernel time from one short round, which is enough to rank candidates."""
    step = _in_turn(steps)
    host_us, wall_us = _clock(step, len(steps), device)
    if device.type != "cuda":
        return wall_us
    calls = min(MOST_CALLS, math.ceil(ROUND_US / 3 / wall_us) + 1)
    return _queued_time(step, calls, host_us) or time_steps(steps, device).kernel_us


def wall_times(
    steps: Mapping[str, Step], device: torch.device, rounds: int = 24, round_us: float = 2000
) -> dict[str, float]:
    """The wall time of small calls, which the host bounds.

    The contenders take turns in short rounds, so a busy moment falls on all alike. Noise only adds
    time, so each gets the lower quartile of its rounds.
    """
    calls: dict[str, int] = {}
    times: dict[str, list[float]] = {name: [] for name in steps}
    with _no_collection():
        for name, step in steps.items():
            _clock(step, 5, device)
            calls[name] = max(5, round(round_us / _clock(step, 5, device).wall_us))
        for _ in range(rounds):
            for name, step in steps.items():
                times[name].append(_clock(step, calls[name], device).wall_us)
    return {name: sorted(found)[rounds // 4] for name, found in times.items()}


def one_call(step: Step, device: torch.device) -> tuple[float, int]:
    """Its wall time, and the most bytes that it holds at once, its arguments left out."""
    with _no_collection():
        if device.type != "cuda":
            return _clock(step, 1, device).wall_us, 0
        torch.cuda.reset_peak_memory_stats(device)
        before = torch.cuda.memory_allocated(device)
        wall_us = _clock(step, 1, device).wall_us
        return wall_us, torch.cuda.max_memory_allocated(device) - before


def peak_memory(step: Step, device: torch.device) -> int:
    return one_call(step, device)[1]


def kernel_breakdown(step: Step, device: torch.device, calls: int = 4) -> dict[str, float]:
    """The time in each kernel of one call, in the order of their first launch."""
    kind = device.type.upper()
    synchronize(device)
    activity = getattr(torch.profiler.ProfilerActivity, kind)
    with torch.profiler.profile(activities=[activity], acc_events=True) as profile:
        _clock(step, calls, device)
    times: dict[str, float] = defaultdict(float)
    for event in profile.events() or ():
        if event.device_type.name == kind and not event.is_user_annotation:
            times[event.name] += event.time_range.elapsed_us() / calls
    if not times:
        raise RuntimeError("the profiler saw no kernel")
    return dict(times)


class _Clocked(NamedTuple):
    host_us: float  # until the call returned
    wall_us: float  # until the GPU was done too


def _clock(step: Step, calls: int, device: torch.device) -> _Clocked:
    synchronize(device)
    start = time.perf_counter()
    for _ in range(calls):
        step()
    returned = time.perf_counter()
    synchronize(device)
    done = time.perf_counter()
    return _Clocked((returned - start) * 1e6 / calls, (done - start) * 1e6 / calls)


def _time_slow(step: Step, first: _Clocked, device: torch.device) -> Timing:
    """Two calls in a row show the sustained clock rate. Gaps are small beside such a call."""
    on_gpu = device.type == "cuda"
    queued = _queued_time(step, 2, first.host_us) if on_gpu else None
    return Timing(queued or min(first.wall_us, _clock(step, 2, device).wall_us), first.wall_us)


def _queued_time(step: Step, calls: int, host_us: float) -> float | None:
    """Queue the calls behind a spinning kernel, so that they run with no gap. None if too slow."""
    start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    spin(int(CYCLES_PER_US * (1000 + 2 * host_us * (calls + 1))))
    step()  # leaves the cache as full of unwritten results as the last call will
    start.record()
    for _ in range(calls):
        step()
    end.record()
    host_was_ahead = not start.query()
    end.synchronize()
    return start.elapsed_time(end) * 1000 / calls if host_was_ahead else None


def _in_turn(steps: Sequence[Step]) -> Step:
    """Each result is kept until its step comes round again, so results take turns in memory too."""
    results: list[object] = [None] * len(steps)
    turns = itertools.cycle(range(len(steps)))

    def step() -> None:
        turn = next(turns)
        results[turn] = None
        results[turn] = steps[turn]()

    return step


def synchronize(device: torch.device) -> None:
    if device.type == "cuda":
        torch.cuda.synchronize(device)


@contextmanager
def _no_collection() -> Iterator[None]:
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
