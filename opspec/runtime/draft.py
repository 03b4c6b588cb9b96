"""A plan in the making: each kernel that is added gets its blocks, its variant and its buffers."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from opspec.runtime.binding import Bound, Found, as_passed, bind
from opspec.runtime.blocks import Tiling, counts
from opspec.runtime.call import Call
from opspec.runtime.estimates import launch_time, routine_time
from opspec.runtime.host_values import host_values
from opspec.runtime.offers import can_run
from opspec.runtime.plan import Device, Launch, Number, Plan, Sliced, TorchStep, Variant, Variants
from opspec.runtime.program import Kernel, Program, Scalar
from opspec.runtime.tiling import default_tiling
from opspec.runtime.variants import fast_variant
from opspec.runtime.views import View
from opspec.runtime.workspace import Workspace

_WORK_ON_SLICES = ("matmul", "alias")  # other routines go by their tensors' own shapes
_Starts = tuple[tuple[str, int], ...]


class Draft:
    def __init__(
        self, program: Program, call: Call, space: Workspace, device: Device, variants: Variants
    ) -> None:
        self._program, self._call, self._space = program, call, space
        self._device, self._variants = device, variants
        self.steps: list[Launch | TorchStep] = []
        self.kernels: list[Kernel] = []  # also those that turned out to need no step
        self.sliced: dict[str, Sliced] = {}
        self._per_call: dict[tuple[Scalar, _Starts], int] = {}  # each with its position

    def finished(self) -> Plan:
        program, call, given = self._program, self._call, self._space.given
        per_call, slices = list(self._per_call), {starts for _, starts in self._per_call}

        def scalars(attrs: Mapping[str, Any]) -> list[Number]:
            hosts = {at: host_values(program, call, attrs, given, dict(at)) for at in slices}
            return [as_passed(scalar, hosts[at][scalar.name], call) for scalar, at in per_call]

        return Plan(
            tuple(self._space.allocations),
            tuple(self.steps),
            tuple(self._space.buffer(tensor.name) for tensor in program.outputs),
            scalars,
            any(kernel.races for kernel in self.kernels),
            self.sliced,
        )

    def checkpoint(self) -> Callable[[], None]:
        """A function that takes back all that is added from now on."""
        steps, kernels, restore_space = len(self.steps), len(self.kernels), self._space.checkpoint()
        sliced, scalars = self.sliced.copy(), len(self._per_call)

        def restore() -> None:
            restore_space()
            del self.steps[steps:], self.kernels[kernels:]
            self.sliced = sliced.copy()
            while len(self._per_call) > scalars:
                self._per_call.popitem()

        return restore

    def add(self, kernel: Kernel, tiling: Tiling | None) -> bool:
        """False if it cannot work on this call's tensors, or has no variant to run."""
        view = self._space.view(kernel)
        if not can_run(view, self._device):
            return False
        is_added = self._add_routine(view) if kernel.routine else self._add_kernel(view, tiling)
        self.kernels += [kernel] * is_added
        return is_added

    def _add_routine(self, view: View) -> bool:
        from opspec.runtime.routines import ROUTINES, nothing

        kernel, function = view.kernel, ROUTINES[view.kernel.routine](view)
        if not function or (self._space.cuts and kernel.routine not in _WORK_ON_SLICES):
            return False
        if function is nothing:
            self._space.aliases[kernel.operands[1].tensor] = kernel.operands[0].tensor
            return True
        if any(offsets := self._space.offsets(kernel)):
            function = partial(_at_offsets, function, offsets)
        time = routine_time(view, self._device)
        self.steps.append(TorchStep(function, self._space.buffers(kernel), kernel.name, time))
        return True

    def _add_kernel(self, view: View, tiling: Tiling | None) -> bool:
        if not tiling or not _covers(tiling, view):
            tiling = default_tiling(view, self._device)
        # Fewer steps in flight need less shared memory.
        shallower = (tiling._replace(stages=stages) for stages in range(tiling.stages, 0, -1))
        fast = next(filter(None, (self._fast(view, each) for each in shallower)), None)
        if found := fast or self._stand_in(view, tiling):
            self._launch(found, stands_in=not fast)
        return bool(found)

    def _fast(self, view: View, tiling: Tiling) -> Found | None:
        bound = self._bind(view, tiling)
        variant = fast_variant(bound.view, tiling, bound.arguments, self._call.dtypes)
        return self._obtain(view, variant, tiling)

    def _stand_in(self, view: View, wanted: Tiling) -> Found | None:
        from opspec.runtime.general import general_kernels, general_variant
        from opspec.runtime.stand_ins import stand_in

        options = list(self._variants.stored(view.kernel.name))
        if view.kernel in general_kernels(self._program):  # it may yet have to be compiled
            tensors = {name: tensor.dtype for name, tensor in view.tensors.items()}
            options.append(general_variant(view.kernel, tensors, self._call.dtypes))
        return stand_in(view, wanted, options, self._bind, self._obtain, self._device)

    def _obtain(self, view: View, variant: Variant, tiling: Tiling) -> Found | None:
        """With no more programs than one wave holds, so that none waits for a place."""
        if not self._variants.obtain(variant):
            return None
        room = self._variants.occupancy(variant) or tiling.programs_per_sm
        tiling = tiling._replace(programs_per_sm=min(room, tiling.programs_per_sm))
        return Found(variant, self._bind(view, tiling), tiling)

    def _bind(self, view: View, tiling: Tiling) -> Bound:
        """The strides of partial results are known only once the parts are counted."""
        _, programs = counts(view, tiling, self._device)
        if parts := {axis.part: programs[axis] for axis in view.kernel.axes if axis.part}:
            self._space.sizes |= parts
            length = view.runs.length if view.runs else 0
            view = self._space.view(view.kernel).with_run_length(length)
        return bind(view, tiling, self._device, self._call, self._space.host)

    def _launch(self, found: Found, stands_in: bool) -> None:
        variant, (view, arguments, programs), tiling = found
        kernel, space = view.kernel, self._space
        buffers = space.buffers(kernel)
        written = (space.layouts.get(each.tensor) for each in kernel.operands if each.written)
        if not kernel.asserts and not any(layout and 0 not in layout.shape for layout in written):
            return
        starts = tuple(space.slice_sizes.items())
        per_call = [(s, starts if s.sized else ()) for s in kernel.scalars if s.changes == "call"]
        launch = Launch(
            variant,
            programs,
            buffers,
            tuple(self._per_call.setdefault(key, len(self._per_call)) for key in per_call),
            tuple(arguments[len(buffers) + len(per_call) :]),
            offsets=space.offsets(kernel),
            time=launch_time(view, variant, tiling, self._device),
            stands_in=stands_in,
        )
        self.steps.append(launch)


def _at_offsets(function: Callable[..., object], offsets: Sequence[int], *tensors: Any) -> None:
    """Call a routine on views that start at a slice. It gives them their shapes itself."""
    firsts = (t.storage_offset() + n // t.itemsize for t, n in zip(tensors, offsets, strict=True))
    function(*(t.detach().as_strided((), (), n) for t, n in zip(tensors, firsts, strict=True)))


def _covers(tiling: Tiling, view: View) -> bool:
    """Whether tuned blocks hold the resident axes of this call."""
    pairs = zip(view.kernel.axes, tiling.blocks, strict=False)
    return len(tiling.blocks) == len(view.kernel.axes) and all(
        view.size[axis] <= block for axis, block in pairs if axis.role == "resident"
    )
