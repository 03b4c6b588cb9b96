"""The default blocks for the sizes and layouts of a call.

Blocks follow the resident and innermost axes, so a new batch length seldom needs a new variant.
"""

from __future__ import annotations

import math

from opspec.runtime.blocks import (
    STRIP_THREADS,
    WARP,
    Tiling,
    ceil_div,
    inputs_held,
    is_stack,
    lanes_used,
    most_per_thread,
    power_of_two,
    resident_elements,
    run_owners,
    takes_strips,
    with_role,
)
from opspec.runtime.call import BATCH
from opspec.runtime.plan import Device
from opspec.runtime.program import Axis, Kernel
from opspec.runtime.views import View

_CACHE_PER_SM = 300 * 1024  # bytes of the L2 cache that hold what a first pass has read
_SHORT_LOOP = 64  # steps


def default_tiling(view: View, device: Device) -> Tiling:
    kernel = view.kernel
    if kernel.slide:
        from opspec.runtime.tiling_slides import for_slides

        return for_slides(view, device)
    if kernel.pairs:
        from opspec.runtime.tiling_pairs import for_pairs

        return for_pairs(view, device)
    if kernel.dots:
        from opspec.runtime.tiling_products import for_matrices

        return for_matrices(view, device)
    if kernel.ragged:
        return _runs(view)
    if with_role(view, "resident") and with_role(view, "looped"):
        few = math.prod(power_of_two(view.size[a]) for a in view.order if _shares_loads(view, a))
        return Tiling(shared_out(view, 512 * resident_elements(view) * few, device), num_warps=2)
    if takes_strips(view):
        return _in_strips(view, device)
    if with_role(view, "resident"):
        return _walk(view, device) if with_role(view, "split") else _resident(view, device)
    loops = with_role(view, "looped", "split")
    if not loops and kernel.divides and any(map(view.is_gathered, view.order)):
        return _stepwise(view, device)
    if not loops:
        elements = 4096 if len(view.inner) > 1 else 256 * max(view.widest_vector, 4)
        return Tiling(shared_out(view, elements, device), _warps(elements, 16))
    return _rows(view, device) if view.order[0] in loops else _columns(view, device)


def _warps(elements: int, per_thread: int, least: int = 4, most: int = 32) -> int:
    return max(least, min(most, power_of_two(elements // (WARP * per_thread))))


def _per_thread(view: View) -> int:
    """Elements: enough loads in flight, in few enough registers."""
    if view.bytes_read >= 8:
        return 8
    return 32 if inputs_held(view) == 1 and view.kernel.accumulators < 3 else 16


def register_cap(view: View, tiling: Tiling) -> int | None:
    if view.kernel.pairs:
        from opspec.runtime.tiling_pairs import registers_for_pairs

        return registers_for_pairs(view, tiling)
    # Told no limit, the assembler spills a looping gather's addresses to reach a round number.
    is_gather = view.kernel.gathers and view.is_gathered(view.order[0])
    return 255 if is_gather and tiling.num_warps <= 4 and with_role(view, "looped") else None


def _rows(view: View, device: Device) -> Tiling:
    """A looped axis is innermost."""
    row = math.prod(view.size[axis] for axis in with_role(view, "looped", "split"))
    per_thread, warps, stages = 8 if view.is_gathered(view.order[0]) else _per_thread(view), 4, 1
    if view.kernel.passes > 1 and not with_role(view, "split"):
        # Large programs keep few rows in flight, so that the next pass finds its row in the cache.
        cached = _CACHE_PER_SM / max(1, row * view.bytes_read)
        warps = 32 if cached < 2 else 16 if cached < 4 else 8 if cached < 8 else 4
        is_light = view.kernel.accumulators < 2 and not view.kernel.peeled
        per_thread = 32 if warps == 32 and is_light else 16
        if warps == 4 and view.kernel.accumulators > 2 and inputs_held(view) == 1:
            warps, per_thread = 8, 8
        warps = min(warps, 16 if view.kernel.reductions > 4 else 32)  # 32 get 64 registers each
        if cached < 0.5:  # no use
            per_thread, warps, stages = _per_thread(view), 8, 3
    elif not view.kernel.spread:
        per_thread, warps = 8, 16  # the only program
    elif inputs_held(view) > 1 and row >= 32768 and not with_role(view, "split"):
        stages = 3
    elif _has_much_work_per_row(view):
        strip = STRIP_THREADS * view.widest_vector
        blocks = dict(
            zip(view.kernel.axes, shared_out(view, 64, device, roles=("grid",)), strict=True)
        )
        return Tiling(completed(view.kernel, blocks | {view.order[0]: strip}), warps)
    else:
        stages = _stages(view)
    elements = min(
        WARP * warps * per_thread, max(2048 if view.kernel.spread else 4096, power_of_two(row))
    )
    return Tiling(shared_out(view, elements, device), warps, stages, programs_per_sm=32 // warps)


def _has_much_work_per_row(view: View) -> bool:
    """Whether short rows would leave lanes empty, and are only reduced, in several ways."""
    row, *others = view.order
    is_plain = row.role == "looped" and all(axis.role == "grid" for axis in others)
    size = view.size[row]
    is_short = WARP < size <= min(256, power_of_two(size)) * 3 // 4
    is_wide = view.vector(row) == view.widest_vector
    only_reads = not any(each.written for each in view.whole)
    return is_plain and is_short and is_wide and only_reads and view.kernel.reductions > 1


def _stages(view: View) -> int:
    """Of a split loop. Several sums leave room for too few threads to hide the wait for loads."""
    is_heavy = with_role(view, "split") and inputs_held(view) > 1 and view.kernel.accumulators > 1
    return 3 if is_heavy and view.vector(view.order[0]) == view.widest_vector else 1


def _filled(view: View, elements: int) -> int:
    """Half of a tile whose last quarter is empty: with half the warps, all of them have work."""
    is_sparse = 4 * math.prod(view.size[a] for a in with_role(view, "resident")) <= 3 * elements
    return elements // 2 if is_sparse and elements == resident_elements(view) else elements


def _resident(view: View, device: Device) -> Tiling:
    """Reductions across many warps are slow, so threads take many elements."""
    row = resident_elements(view)
    if view.order[0].role != "resident":
        elements = max(row * 16, min(row * 64, 8192), 2048)
        return Tiling(shared_out(view, elements, device), _warps(elements, 64 // inputs_held(view)))
    outer = with_role(view, "resident")[1:]
    if is_stack(view) and any(t.written and outer[0].dims not in t.strides for t in view.large):
        return _summed_stack(view, device)
    beside = [
        t for t in view.kernel.operands if view.order[0].dims in t.strides and t not in view.whole
    ]
    if row <= 256 and len(beside) > 2:  # they would pass from warp to warp through shared memory
        return Tiling(shared_out(view, 512, device), num_warps=1)
    if row < 2048:
        return Tiling(shared_out(view, 2048, device), num_warps=4)
    size = math.prod(view.size[axis] for axis in with_role(view, "resident"))
    warps = power_of_two(ceil_div(size, WARP * (32 if inputs_held(view) == 1 else 24)))
    return Tiling(shared_out(view, row, device), min(warps, 32))


def _summed_stack(view: View, device: Device) -> Tiling:
    """The warps all lie along the rows, so that each thread adds up its own pieces of them."""
    sizes = [view.size[axis] for axis in with_role(view, "resident")]
    held = inputs_held(view) * math.prod(lanes_used(n, power_of_two(n), 0) for n in sizes)
    along = power_of_two(sizes[0]) // (WARP * view.widest_vector)
    warps = min(along, power_of_two(ceil_div(held, WARP * 96)))
    return Tiling(shared_out(view, resident_elements(view), device), warps)


def _in_strips(view: View, device: Device) -> Tiling:
    """All the threads of a row repeat its own work, so they are as few as can hold it."""
    held = view.size[view.order[0]] * inputs_held(view)
    threads = min(WARP, max(STRIP_THREADS, power_of_two(ceil_div(held, 48))))
    warps, stages = (2, 3) if with_role(view, "split") else (4, 1)
    elements = WARP * warps // threads * resident_elements(view)
    return Tiling(shared_out(view, elements, device), warps, stages, programs_per_sm=8)


def _walk(view: View, device: Device) -> Tiling:
    """A few programs for each multiprocessor, each with the next rows on their way."""
    row, is_inner = resident_elements(view), view.order[0].role == "resident"
    if row > 8192 and is_inner:
        return Tiling(shared_out(view, row, device), 32, min(2, view.kernel.accumulators), 1)
    per_thread = 32 if not is_inner or (inputs_held(view) <= 2 and 256 <= row <= 1024) else 16
    elements = max(row * (1 if is_inner else 16), 128 * per_thread)
    if is_inner and _filled(view, row) == 4096 == row and inputs_held(view) <= 2:
        elements *= 2  # half as many programs, and so half as many partial sums
    warps = _warps(_filled(view, elements), per_thread, least=2, most=16)
    per_sm = max(1, 16 // warps)
    room = device.shared_memory * 7 // 8 // per_sm
    stages = min(3, 1 + room // (elements * max(view.bytes_read, 1)))
    return Tiling(shared_out(view, elements, device), warps, stages, per_sm)


def _stepwise(view: View, device: Device) -> Tiling:
    """Each thread takes all the steps for its own elements.

    The warps all lie along the inner axis, so that tensors with fewer axes need no exchange.
    """
    inner, vector = view.order[0], max(view.widest_vector, 4)
    if view.kernel.gathers and view.is_gathered(inner):  # a position each, for many rows
        strip = max(WARP, _well_filled(view.size[inner], 4 * WARP, least=2 * WARP))
        return Tiling(shared_out(view, 16 * strip, device, strip, roles=("grid",)), strip // WARP)
    has_reuse = any(_shares_loads(view, axis) for axis in view.order[1:])
    each = 1 if view.is_gathered(inner) else 4 if has_reuse or view.kernel.divides else 2
    if not has_reuse and _makes_pairs(view):
        has_reuse, each = True, 8
    along = 1 if has_reuse else each  # the vectors that a thread has along the inner axis
    strip = _well_filled(view.size[inner], 4 * WARP * vector * along)
    warps = ceil_div(strip, WARP * vector * along)
    elements = warps * WARP * vector * each
    return Tiling(shared_out(view, elements, device, strip, roles=("grid",)), warps)


def _makes_pairs(view: View) -> bool:
    """Whether it reads only rows and columns of what it writes, which a tall tile shares."""
    kept = {axis.dims[0] for axis in with_role(view, "grid")}
    read = (each for each in view.kernel.operands if not each.written)
    return not view.kernel.divides and not any(kept <= set(each.varies) for each in read)


def _columns(view: View, device: Device) -> Tiling:
    """A kept axis is innermost. Narrow strips of it make for many programs."""
    steps = math.prod(view.size[axis] for axis in with_role(view, "looped", "split"))
    kept = math.prod(view.size[axis] for axis in with_role(view, "grid"))
    if steps <= _SHORT_LOOP and kept >= 256 * device.multiprocessors:
        return _stepwise(view, device)
    if view.kernel.scans:
        # One warp, so that a step of the scan never has to cross warps.
        widest = WARP * view.widest_vector
        filling = power_of_two(kept // (8 * device.multiprocessors))
        strip = max(2 * view.widest_vector, min(widest, filling))
        return Tiling(shared_out(view, 8 * widest, device, strip), num_warps=1)
    few = [axis for axis in view.order[1:] if _shares_loads(view, axis)]
    if few and not view.whole:  # in one tile, their products would pass through shared memory
        narrow = dict.fromkeys(view.kernel.axes, 1) | {view.order[0]: 64}
        narrow[with_role(view, "looped", "split")[0]] = 32
        return Tiling(completed(view.kernel, narrow), num_warps=4, programs_per_sm=8)
    is_small = not any(view.tensors[operand.tensor].is_bulk for operand in view.whole)
    strip = (4 if is_small else 16 if with_role(view, "split") else 8) * view.widest_vector
    is_costly = view.kernel.divides and any(map(view.is_gathered, view.order))  # in addresses
    elements = 128 * (8 if is_costly else min(_per_thread(view), most_per_thread(view)))
    blocks = shared_out(view, elements * (2 if is_small else 1), device, strip)
    return Tiling(blocks, 8 if is_small else 4, 1 if is_small else _stages(view), programs_per_sm=8)


def _runs(view: View) -> Tiling:
    """A program walks the runs of all its rows, so it takes several only if most are empty."""
    blocks, room = dict.fromkeys(view.kernel.axes, 1), 2048
    owners, loops = run_owners(view), with_role(view, "looped", "split")
    for axis in with_role(view, "grid"):
        if axis not in owners:
            blocks[axis] = min(room, power_of_two(view.size[axis]))
            room //= blocks[axis]
    walked, runs = (math.prod(max(1, view.size[a]) for a in axes) for axes in (loops, owners))
    axes, wanted = (loops, walked // runs // 2) if walked >= runs else (owners, runs // walked)
    for axis in axes[:1]:
        most = room if axis in owners else min(8, room // 2 or 1)
        blocks[axis] = min(most, power_of_two(min(wanted, view.size[axis])))
    # Warps lie only along a row, so that they need not meet to add up their steps.
    warps = max(1, min(4, 2048 // room // 256))
    return Tiling(completed(view.kernel, blocks), warps, programs_per_sm=16)


def shared_out(
    view: View,
    elements: int,
    device: Device,
    strip: int = 0,
    roles: tuple[str, ...] = ("grid", "looped", "split"),
) -> tuple[int, ...]:
    """Blocks for a tile of so many elements. `strip` limits the innermost, if that is kept."""
    blocks = dict.fromkeys(view.kernel.axes, 1)
    for axis in with_role(view, "resident"):
        blocks[axis] = power_of_two(view.size[axis])
    free = with_role(view, *roles)
    for axis in free[1:]:
        if _shares_loads(view, axis) and math.prod(blocks.values()) * 512 <= elements:
            blocks[axis] = power_of_two(view.size[axis])
            free.remove(axis)
    first = [axis for axis in free if axis in view.inner or axis == view.order[0]]
    first.sort(key=lambda axis: min(view.size[axis], 64))  # a short side leaves more to the other
    # Where each element has its own address, the other axes should share that arithmetic.
    is_costly = {
        a: bool(first) and view.is_gathered(first[0]) and view.is_gathered(a) for a in free
    }
    rest = (axis for axis in free if axis not in first)
    free = first + sorted(rest, key=lambda axis: (axis.role == "grid", is_costly[axis]))
    for axis in free:
        left = max(1, elements // math.prod(blocks.values()))
        if axis in first[:-1]:
            left = min(left, 64)
        elif first == [axis] and axis.role == "grid" and strip:
            left = min(left, strip)
        if axis == free[-1]:
            blocks[axis] = left
        elif axis in view.inner:
            blocks[axis] = _well_filled(view.size[axis], left)
        else:
            others = math.prod(ceil_div(view.size[a], blocks[a]) for a in free if a != axis)
            wastes_the_gpu = 2 * view.size[axis] <= left and others > 16 * device.multiprocessors
            blocks[axis] = power_of_two(view.size[axis]) if wastes_the_gpu else left
    return completed(view.kernel, blocks)


def _shares_loads(view: View, axis: Axis) -> bool:
    """Whether it is a few positions that all read the same elements of a large tensor."""
    is_few = axis.role == "grid" and BATCH not in axis.dims and 1 < view.size[axis] <= 4
    return is_few and any(
        not each.written and axis.dims[0] not in each.varies for each in view.large
    )


def completed(kernel: Kernel, blocks: dict[Axis, int]) -> tuple[int, ...]:
    """With room for pairs, and with blocks for the axes that only combine earlier parts."""
    blocks |= {axis: max(2, blocks[axis]) for axis in blocks if axis.dims[0] in kernel.paired}
    kept = math.prod(blocks[axis] for axis in kernel.axes if axis.role == "grid")
    return tuple(
        blocks[a] if a in kernel.tile or a.role != "looped" else max(8, 256 // kept)
        for a in kernel.axes
    )


def _well_filled(size: int, most: int, least: int = 128) -> int:
    """The largest block that leaves few lanes empty at the end of a row."""
    block = min(most, power_of_two(size))
    while block > max(least, most // 16) and ceil_div(size, block) * block > size * 1.15:
        block //= 2
    return block
