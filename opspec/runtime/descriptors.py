"""Which matrices the GPU's copy engine can bring, tile by tile."""

from __future__ import annotations

from collections.abc import Iterable

from opspec.runtime.call import ALIGNMENT
from opspec.runtime.plan import Device
from opspec.runtime.program import WITH_LANES
from opspec.runtime.views import View

_WITH_COPY_ENGINE = ("sm_90", "sm_100", "interpreter")


def can_describe(view: View, names: Iterable[str], device: Device) -> bool:
    if device.target not in _WITH_COPY_ENGINE or view.is_wide or not all(view.size.values()):
        return False
    return all(_is_aligned_matrix(view, name) for name in names)


def _is_aligned_matrix(view: View, name: str) -> bool:
    tensor = view.tensors[name]
    own = {a: view.strides[name, a.dims] for a in view.size if (name, a.dims) in view.strides}
    sides = [axis for axis in own if axis.role in WITH_LANES]
    columns = next((axis for axis in sides if axis in view.inner and own[axis] == (1,)), None)
    if not (columns and tensor.aligned and tensor.exists):
        return False
    others = (stride for axis in own if axis != columns for stride in own[axis])
    covered = own if view.kernel.described else sides
    is_flat = all(len(own[axis]) == 1 and own[axis][0] for axis in covered)
    return is_flat and all(stride * tensor.itemsize % ALIGNMENT == 0 for stride in others)
