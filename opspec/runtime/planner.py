"""Planning: from a program and the layouts of one call to what to allocate and launch."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cache

from opspec.runtime.blocks import Tiling
from opspec.runtime.call import Call, Layout
from opspec.runtime.draft import Draft
from opspec.runtime.offers import can_run
from opspec.runtime.plan import Device, Launch, Plan, Sliced, TorchStep, Variants, has_stand_ins
from opspec.runtime.program import Kernel, Program, Slices, Stage, first_kernel, steps_of
from opspec.runtime.schedules import complete_schedules, default_schedule, repeatable_schedules
from opspec.runtime.slices import each_slice
from opspec.runtime.tuning import Choice, Settings, Tuning, config_id, tilings
from opspec.runtime.views import View
from opspec.runtime.workspace import Workspace

Steps = Sequence[Kernel | Stage[Kernel]]


def make_plan(
    program: Program,
    call: Call,
    inputs: Sequence[Layout | None],
    outputs: Sequence[Layout | None],
    device: Device,
    variants: Variants,
    tuning: Tuning | None = None,
    choices: list[Choice] | None = None,
    sketch: bool = False,
) -> Plan:
    """A layout of None is an input left out or an output not wanted. It adds to `choices`.

    A sketch is to be compared, not run: it has one slice of each stage, with the time of all.
    """
    space = Workspace(program, call, inputs, outputs)
    draft = Draft(program, call, space, device, variants)
    planner = _Planner(space, draft, device, tuning or {}, choices, sketch)
    stages = [*map(repeatable_schedules, program.stages)] if call.deterministic else program.stages
    if missing := planner.add(stages):
        raise variants.unavailable(missing.name)
    return draft.finished()


class _Planner:
    """It picks schedules. Each `add` returns a kernel that could not run, if that stopped it."""

    def __init__(
        self,
        space: Workspace,
        draft: Draft,
        device: Device,
        tuning: Tuning,
        choices: list[Choice] | None,
        sketch: bool,
    ) -> None:
        self._space, self._draft, self._device = space, draft, device
        self._tuning, self._choices, self._sketch = tuning, choices, sketch
        self._quickest: dict[tuple[int, ...], str] = {}  # by stage and the lengths of its slice

    def add(self, steps: Steps, tiling: Tiling | None = None) -> Kernel | None:
        for step in steps:
            if isinstance(step, Stage):
                if missing := self._add_stage(step):
                    return missing
            elif self._space.is_needed(step):
                is_like_first = isinstance(steps[0], Kernel) and _same_axes(step, steps[0])
                if not self._draft.add(step, tiling if is_like_first else None):
                    return step
        return None

    def _add_stage(self, stage: Stage[Kernel]) -> Kernel | None:
        if not any(map(self._space.is_needed, steps_of(stage, only_general=True))):
            return None
        key = (id(stage), *self._space.lengths.values())
        stage, view_of = complete_schedules(stage, self._space.exists), cache(self._space.view)
        default = default_schedule(stage, view_of, self._device)
        tried = [*self._tuned(stage, default, view_of), Settings(default)]
        first, restore = len(self._draft.steps), self._checkpoint()
        for settings in dict.fromkeys(tried):
            missing = self._add_schedule(stage, settings)
            is_fast = not missing and not has_stand_ins(self._draft.steps[first:])
            if is_fast or (len(stage.schedules) == 1 and not settings.tiling):
                return missing
            restore()

        def try_out(schedule: str) -> Sequence[Launch | TorchStep] | None:
            was_sketch, self._sketch = self._sketch, True
            missing = self._add_schedule(stage, Settings(schedule))
            steps, self._sketch = self._draft.steps[first:], was_sketch
            restore()
            return None if missing else steps

        # With stand-ins, the default rules say nothing of which schedule is quickest.
        if key not in self._quickest:
            from opspec.runtime.schedules_pairs import within_memory
            from opspec.runtime.stand_ins import quickest

            # Estimates know neither what a sort costs nor how atomics contend.
            rivals = [default] if stage.general == "sorted" else within_memory(stage, view_of)
            self._quickest[key] = quickest(rivals, try_out) or stage.general
        for schedule in dict.fromkeys([self._quickest[key], stage.general]):
            restore()
            if not (missing := self._add_schedule(stage, Settings(schedule))):
                break
        return missing

    def _checkpoint(self) -> Callable[[], None]:
        choices = [] if self._choices is None else self._choices
        count, restore_draft = len(choices), self._draft.checkpoint()

        def restore() -> None:
            restore_draft()
            del choices[count:]

        return restore

    def _tuned(
        self, stage: Stage[Kernel], default: str, view_of: Callable[[Kernel], View]
    ) -> list[Settings]:
        """The settings on record, if they can run."""
        if not self._tuning and self._choices is None:
            return []
        names = sorted(stage.schedules, key=lambda name: name != default)
        views = {name: view_of(first_kernel(stage, name)) for name in names}
        key = config_id([kernel.digest for kernel in steps_of(stage)], views[default])
        tuned = self._tuning.get(key)
        if self._choices is not None and self._space.is_first_slice:
            others = [
                c for name, view in views.items() for c in self._candidates(stage, name, view)
            ]
            self._choices.append(Choice(stage.name, key, tuned or others[0], tuple(others)))
        fits = tuned and tuned.schedule in views and can_run(views[tuned.schedule], self._device)
        return [tuned] if tuned and fits else []

    def _candidates(self, stage: Stage[Kernel], schedule: str, view: View) -> list[Settings]:
        from opspec.runtime.schedules_pairs import within_memory

        if schedule not in within_memory(stage, self._space.view):
            return []
        if isinstance(stage.schedules[schedule][0], Stage):
            return [Settings(schedule)]
        if not can_run(view, self._device):
            return []
        found = [None] if view.kernel.routine else tilings(view, self._device)
        return [Settings(schedule, tiling) for tiling in found]

    def _add_schedule(self, stage: Stage[Kernel], settings: Settings) -> Kernel | None:
        steps = stage.schedules[settings.schedule]
        assert steps, f"{stage.name} would write nothing"
        if stage.slices:
            return self._add_loop(stage, stage.slices, steps)
        return self.add(steps, settings.tiling)

    def _add_loop(self, stage: Stage[Kernel], slices: Slices, steps: Steps) -> Kernel | None:
        space, draft = self._space, self._draft
        # Schedules differ in what they store, so first see which ones a slice would run.
        kernels, known = list(steps_of(stage, only_general=True)), len(draft.kernels)
        cuts, restore = space.cuts_for(slices, kernels), self._checkpoint()
        with space.in_slice(slices, cuts, next(each_slice(cuts))):
            self.add(steps)
        kernels += draft.kernels[known:]
        restore()
        cuts, first, ends = space.cuts_for(slices, kernels), len(draft.steps), []
        for spans in each_slice(cuts):
            with space.in_slice(slices, cuts, spans):
                if missing := self.add(steps):
                    return missing
            ends.append(len(draft.steps))
            if self._sketch:
                times = math.prod(cut[-1].stop / len(cut[0]) for cut in cuts.values())
                draft.steps[first:] = [s._replace(time=s.time * times) for s in draft.steps[first:]]
                break
        if cuts:
            draft.sliced[stage.name] = Sliced(cuts, range(ends[0], ends[-1]))
        return None


def _same_axes(first: Kernel, second: Kernel) -> bool:
    return [axis[:2] for axis in first.axes] == [axis[:2] for axis in second.axes]
