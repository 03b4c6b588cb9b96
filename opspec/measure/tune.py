"""The search for launch settings: plan each candidate, compile them together, check and time each.

One stage varies at a time, and the whole pass is timed, since a stage's settings also decide what
the later ones must read.
"""

import itertools
import math
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import torch

from opspec.build.workers import Job
from opspec.codegen.examples import Planned, planned_passes
from opspec.measure import timing
from opspec.measure.bench import Workload, describe, difference
from opspec.runtime.arguments import Tensors, Values, allocate, checked_call
from opspec.runtime.binaries import Binaries
from opspec.runtime.execute import Executor, Runner
from opspec.runtime.op import Op
from opspec.runtime.plan import Launch, Plan, Variant
from opspec.runtime.planner import make_plan
from opspec.runtime.source import Source
from opspec.runtime.store import Binary
from opspec.runtime.tuning import Choice, Settings, Tuning

FINALISTS = 4  # the quickest in one round of timing get a full one
WORTHWHILE = 1.02  # a smaller gain may be noise, and is not worth another variant


class Candidate(NamedTuple):
    settings: Settings
    variants: list[Variant]


@dataclass
class Finding:
    """How one stage's candidates did. Times are those of the whole pass."""

    config_id: str
    stage: str
    backward: bool
    default: Settings
    default_us: float
    times: dict[Settings, float] = field(default_factory=dict)  # of the others, quickest first
    rejected: dict[Settings, str] = field(default_factory=dict)  # wrong, or it raised

    @property
    def winner(self) -> Settings | None:
        best = next(iter(self.times), None)
        return best if best and self.times[best] * WORTHWHILE < self.default_us else None

    @property
    def best_us(self) -> float:
        return self.times[self.winner] if self.winner else self.default_us


class _Stage(NamedTuple):
    planned: Planned
    choice: Choice
    candidates: list[Candidate]  # the default, then the likeliest first


class AnyVariant:
    """`Variants` for planning what is not compiled yet."""

    def obtain(self, variant: Variant) -> bool:
        return True

    def occupancy(self, variant: Variant) -> None:
        return None

    def stored(self, kernel: str) -> Sequence[Variant]:
        return ()

    def unavailable(self, kernel: str) -> Exception:
        raise AssertionError("every variant can be obtained")


class Search:
    """For one call of an op. It runs on copies, and leaves the workload's tensors as they are.

    The stages whose config ids are in `done` are not searched, and run with `tuning`.
    """

    def __init__(
        self,
        op: Op,
        workload: Workload,
        breadth: int,
        done: Collection[str] = (),
        tuning: Tuning | None = None,
        passes: Collection[bool] = (False, True),
    ) -> None:
        # An executor of its own, so that no losing variant is left for the op to fall back on.
        self._executor = Executor(op.module, op.folder, workload.device)
        self._source, self._device = Source.read(op.folder), workload.device
        self._tuning = dict(tuning or {})
        self._tensors = _first_call(op, workload)
        self._call, _ = checked_call(op.signature, self._tensors, _values(op, workload), real=True)
        programs = op.programs(self._call)
        assert programs
        wanted = [tensor.name in workload.trained for tensor in op.signature.inputs]
        planned = list(planned_passes(op.signature, programs, self._call, wanted))
        self._passes = planned if workload.trained else planned[:1]
        self._unavailable: set[Variant] = set()
        self.config_ids: set[str] = set()
        self._stages: list[_Stage] = []
        for each in self._passes:
            choices: list[Choice] = []
            self._plan(each, {}, choices)
            for choice in choices:
                is_new = choice.config_id not in {*done, *self.config_ids}
                if is_new and self._is_backward(each) in passes:
                    self._stages.append(
                        _Stage(each, choice, self._shortlist(each, choice, breadth))
                    )
                self.config_ids.add(choice.config_id)

    def jobs(self) -> list[Job]:
        """What to compile. The stages take turns, so that a search cut short is even-handed."""
        if not isinstance(self._executor.variants, Binaries):
            return []  # Triton's own launcher compiles as it goes
        ranks = itertools.zip_longest(*(stage.candidates for stage in self._stages))
        variants = (v for rank in ranks for each in rank if each for v in each.variants)
        target = self._executor.device.target
        return [Job(self._source, variant, target) for variant in dict.fromkeys(variants)]

    def findings(
        self, binaries: Mapping[Job, Binary | str], deadline: float = math.inf
    ) -> Iterator[Finding]:
        """One for each stage that there is time for. `deadline` is by `time.monotonic`."""
        for job in self.jobs():
            binary = binaries.get(job, "")
            if isinstance(binary, Binary):
                self._executor.variants.add(binary)  # type: ignore[attr-defined]
            else:
                self._unavailable.add(job.variant)
        for number, stage in enumerate(self._stages):
            share = (deadline - time.monotonic()) / (len(self._stages) - number)
            if share > 0:
                finding = self._search(stage, time.monotonic() + share)
                if finding.times or finding.rejected or len(stage.candidates) == 1:
                    yield finding

    def _is_backward(self, planned: Planned) -> bool:
        return planned[0] is not self._passes[0][0]

    def _plan(self, planned: Planned, tuning: Tuning, choices: list[Choice] | None = None) -> Plan:
        device = self._executor.device
        return make_plan(*planned, device, AnyVariant(), {**self._tuning, **tuning}, choices)

    def _runner(self, planned: Planned, tuning: Tuning) -> Runner:
        """Planned anew, since the number of programs may depend on the compiled binary."""
        executor, tuning = self._executor, {**self._tuning, **tuning}
        return executor.runner(make_plan(*planned, executor.device, executor.variants, tuning))

    def _shortlist(self, planned: Planned, choice: Choice, breadth: int) -> list[Candidate]:
        """Six turns for the default schedule for each turn of another, leaving out equal plans."""
        queues: dict[str, list[Settings]] = {}
        for settings in choice.candidates:
            queues.setdefault(settings.schedule, []).append(settings)
        default, *others = queues.values()
        ranks = itertools.zip_longest(default[::6], *others, *(default[k::6] for k in range(1, 6)))
        found: dict[object, Candidate] = {}
        for settings in filter(None, itertools.chain.from_iterable(ranks)):
            plan = self._plan(planned, {choice.config_id: settings})
            variants = [step.variant for step in plan.steps if isinstance(step, Launch)]
            found.setdefault(plan.steps, Candidate(settings, variants))
            if len(found) == breadth:
                break
        return list(found.values())

    def _can_run(self, candidate: Candidate) -> bool:
        obtain = self._executor.variants.obtain
        return all(v not in self._unavailable and obtain(v) for v in candidate.variants)

    def _inputs(self, planned: Planned) -> Tensors:
        """Forward takes the call's own. Backward takes what forward gave, and random gradients."""
        if not self._is_backward(planned):
            return self._tensors
        training = self._passes[1]
        results = self._runner(training, {})(self._tensors, self._call.attrs)
        names = (tensor.name for tensor in (*training[0].inputs, *training[0].outputs))
        known = dict(zip(names, (*self._tensors, *results), strict=True))
        return tuple(
            known[t.name] if t.name in known else layout and _random(layout, self._device)
            for t, layout in zip(planned[0].inputs, planned[2], strict=True)
        )

    def _search(self, stage: _Stage, deadline: float) -> Finding:
        inputs, attrs, device = self._inputs(stage.planned), self._call.attrs, self._device
        written = [declared.inplace for declared in stage.planned[0].inputs]

        def copied(which: Sequence[bool]) -> Tensors:
            pairs = zip(inputs, which, strict=True)
            return tuple(x.clone() if copy and x is not None else x for x, copy in pairs)

        default, *others = stage.candidates
        runners = {
            default.settings: self._runner(
                stage.planned, {stage.choice.config_id: default.settings}
            )
        }
        expected = runners[default.settings](copied(written), attrs)
        moved = sum(x.nbytes for x in (*inputs, *expected) if x is not None)
        copies = [copied([True] * len(inputs)) for _ in range(timing.copies_needed(moved, device))]

        def timed(settings: Settings, quick: bool) -> float:
            steps = [partial(runners[settings], copy, attrs) for copy in copies]
            if quick:
                return timing.quick_time(steps, device)
            return timing.time_steps(steps, device).kernel_us

        choice, backward = stage.choice, self._is_backward(stage.planned)
        default_us = timed(default.settings, quick=False)
        finding = Finding(choice.config_id, choice.stage, backward, default.settings, default_us)
        times = {}
        for settings, _ in filter(self._can_run, others):
            if time.monotonic() > deadline:
                break
            try:
                runners[settings] = self._runner(stage.planned, {choice.config_id: settings})
                _check(runners[settings](copied(written), attrs), expected)
                times[settings] = timed(settings, quick=True)
            except (RuntimeError, ValueError) as error:
                finding.rejected[settings] = describe(error)
                _require_working(device, settings)
        ranked = sorted(times, key=times.__getitem__)
        times |= {settings: timed(settings, quick=False) for settings in ranked[:FINALISTS]}
        ranked[:FINALISTS] = sorted(ranked[:FINALISTS], key=times.__getitem__)
        finding.times = {settings: times[settings] for settings in ranked}
        finding.default_us = min(default_us, timed(default.settings, quick=False))
        return finding


def describe_settings(settings: Settings) -> str:
    if settings.tiling is None:
        return settings.schedule
    blocks, warps, stages, per_sm = settings.tiling[:4]
    return f"{settings.schedule} {'x'.join(map(str, blocks))} w{warps} s{stages} p{per_sm}"


def _check(found: Sequence[Any], expected: Sequence[Any]) -> None:
    """Another order of summing may move a last bit, and no more."""
    for number, (result, wanted) in enumerate(zip(found, expected, strict=True)):
        if wanted is not None:
            step = torch.finfo(wanted.dtype).eps if wanted.is_floating_point() else 0
            if (off := difference(result, wanted)) > min(max(step, 1e-3), 1e-2):
                raise ValueError(f"result {number} is off the default's by {off:.2g} of its norm")


def _require_working(device: torch.device, tried: Settings) -> None:
    try:
        timing.synchronize(device)
    except RuntimeError as error:
        raise RuntimeError(f"{describe_settings(tried)} broke the GPU's context: {error}") from None


def _random(layout: Any, device: torch.device) -> torch.Tensor:
    return allocate(layout, device).copy_(torch.randn(layout.shape, device=device))


def _values(op: Op, workload: Workload) -> Values:
    return tuple(workload.attrs[attr.name] for attr in op.signature.attrs)


def _first_call(op: Op, workload: Workload) -> Tensors:
    """The tensors that the kernels get. Lists come to them stacked, or item by item."""

    class Found(Exception):
        pass

    def stop(tensors: Tensors, values: Values) -> None:
        calls.append(tensors)
        raise Found

    calls: list[Tensors] = []
    with suppress(Found):
        op.over_lists(stop, tuple(workload.inputs.values()), _values(op, workload))
    return calls[0]
