"""Calls of an op whose lists are taken item by item, at about a microsecond for each tensor."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import reduce
from itertools import accumulate, pairwise
from operator import attrgetter, or_
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from torch import Tensor

from opspec.runtime import lists, torch_private
from opspec.runtime.arguments import PLAIN, Tensors, Values, allocate, layout_of, packed
from opspec.runtime.batching import Item, ListedVariants, batch, item_axis, scalar_class
from opspec.runtime.call import ALIGNMENT, Declared, Layout
from opspec.runtime.inplace import extent
from opspec.runtime.layouts import forward_layouts
from opspec.runtime.plan import Launch, Plan
from opspec.runtime.planner import make_plan
from opspec.runtime.signature import Required, Signature
from opspec.runtime.site import KernelSite, remember, returned
from opspec.runtime.store import StoreError

if TYPE_CHECKING:
    from opspec.runtime.op import Op

_MOST_ALIKE = 16  # lists of one length and first item, but otherwise different
_is_nested = attrgetter("is_nested")


class ListCalls:
    """What cannot be batched, or is at fault, goes the plain way, one item at a time."""

    def __init__(self, op: Op) -> None:
        self._op = op
        self._known: dict[Hashable, list[tuple[Any, _ListSite | None]]] = {}
        inputs, axis = op.signature.inputs, item_axis(op.signature)
        shares_a_written = any(tensor.inplace and axis not in tensor.shape for tensor in inputs)
        self._may_batch = bool(axis) and not shares_a_written

    def __call__(self, tensors: Tensors, values: Values) -> Any:
        try:
            key, flat, addresses = self._key(tensors, values)
            known = self._known.get(key, [])
        except (TypeError, IndexError, AttributeError, RuntimeError):
            key = None
        if key is not None:
            for fits, site in known:  # noqa: B007
                if fits(*flat):
                    break
            else:
                site = self._learn(key, tensors, values, flat)
            if site and (outputs := site.run(flat, addresses, values)) is not None:
                return packed(outputs)
        return self._op.over_lists(self._op.call, tensors, values)

    def _key(self, tensors: Tensors, values: Values) -> tuple[Hashable, list[Tensor], list[int]]:
        """What a plan depends on besides its site's guard; every tensor; every address."""
        flat: list[Tensor] = []
        firsts, lengths = [], []
        for declared, given in zip(self._op.signature.inputs, tensors, strict=True):
            items = _items(declared, given)
            flat += items
            firsts.append(None if given is None else items[0])
            lengths.append(len(items))
        if any(map(_is_nested, flat)):  # a guard would abort the process
            return None, flat, []
        addresses = list(map(Tensor.data_ptr, flat))
        all_aligned = reduce(or_, addresses) % ALIGNMENT == 0
        aligned = all_aligned or tuple(address % ALIGNMENT for address in addresses)
        first = self._op.key(firsts, values) if self._may_batch else None
        return first and (first, aligned, *lengths), flat, addresses

    def _learn(
        self, key: Hashable, tensors: Tensors, values: Values, flat: list[Tensor]
    ) -> _ListSite | None:
        is_plain = all(tensor.__class__ in PLAIN for tensor in flat)
        if not is_plain or len(set(map(id, flat))) < len(flat):  # a guard refuses repeats
            return None
        site = _make_site(self._op, tensors, values)
        earlier = self._known.get(key, [])[: _MOST_ALIKE - 1]
        remember(self._known, key, [(torch_private.tensor_guard(flat), site), *earlier])
        return site


class _ListSite:
    """Runs the calls whose tensors have the layouts of this one's."""

    def __init__(
        self, op: Op, tensors: Tensors, items: Sequence[tuple[Tensors, KernelSite, Plan]]
    ) -> None:
        signature, sites = op.signature, list(dict.fromkeys(site for _, site, _ in items))
        self._signature, self._device = signature, sites[0].device
        self._checking = sites if _requires_of_both(signature) else sites[:1]
        self._allocations: list[Layout] = []
        self._results: list[list[int]] = [[] for _ in signature.outputs]

        columns = [_items(*pair) for pair in zip(signature.inputs, tensors, strict=True)]
        starts = [0, *accumulate(map(len, columns))]
        self._written = [
            number
            for declared, bounds in zip(signature.inputs, pairwise(starts), strict=True)
            if declared.inplace
            for number in range(*bounds)
        ]
        self._extents = np.array([_bytes_spanned(tensor) for each in columns for tensor in each])

        batched = []
        for number, (arguments, site, plan) in enumerate(items):
            places = []  # of its buffers, each a number among all addresses and an offset from it
            for start, column, argument in zip(starts, columns, arguments, strict=False):
                row = number if len(column) > 1 else 0
                offset = argument.data_ptr() - column[row].data_ptr() if column else 0
                places.append((start + row, offset))
            first = len(self._allocations)
            places += [(starts[-1] + first + n, 0) for n in range(len(plan.allocations))]
            self._allocations += plan.allocations
            kept = returned(signature, site.programs.forward, statistics=False)
            for results, position in zip(self._results, kept, strict=True):
                results.append(places[plan.results[position] or 0][0] - starts[-1])
            batched.append(Item(plan, places, scalar_class(site.programs.forward, site.call)))

        plan, *arrays = batch(batched)
        self._template, self._places, self._numbers = (np.array(x, np.int64) for x in arrays)
        self._run = op.executor(self._device).runner(plan)
        self._last: tuple[Any, Tensor | None] = None, None

    def run(self, flat: list[Tensor], addresses: list[int], values: Values) -> list[Any] | None:
        """The outputs, or None if this call must go the plain way after all."""
        if self._device.type == "cpu":
            return self._run_on(None, flat, addresses, values)
        with torch.cuda.device(self._device):
            # A graph would go on reading a table that later calls replace.
            if torch.cuda.is_current_stream_capturing():
                return None
            stream = torch_private.cuda_stream_getter()(self._device.index)
            return self._run_on(stream, flat, addresses, values)

    def _run_on(
        self, stream: int | None, flat: list[Tensor], addresses: list[int], values: Values
    ) -> list[Any] | None:
        for site in self._checking:
            attrs = site.attrs(values)
        made = [allocate(layout, self._device) for layout in self._allocations]
        wanted = stream, addresses + list(map(Tensor.data_ptr, made))
        known, table = self._last
        if wanted != known:
            numbers = np.array(wanted[1], np.int64)
            if self._written and _may_overlap(numbers[: len(flat)], self._extents):
                return None
            table = self._table(numbers)
            self._last = wanted, table
        self._run((table,), attrs)
        torch_private.increment_versions([flat[number] for number in self._written])
        return [
            lists.joined(self._signature, declared, [made[number] for number in results])
            for declared, results in zip(self._signature.outputs, self._results, strict=True)
        ]

    def _table(self, addresses: np.ndarray) -> Tensor:
        """A new one each time, since launches that read the last may not have run yet."""
        values = self._template.copy()
        values[self._places] += addresses[self._numbers]
        table = torch.from_numpy(values)
        if self._device.type == "cpu":
            return table
        return table.pin_memory().to(self._device, non_blocking=True)


def _make_site(op: Op, tensors: Tensors, values: Values) -> _ListSite | None:
    calls = lists.item_calls(op.signature, tensors, values)
    if not calls:
        return None
    sites: list[Any] = [op.site(arguments, values, casting=True) for arguments in calls]
    if not all(isinstance(site, KernelSite) and not site.records for site in sites):
        return None
    if len({site.device for site in sites}) > 1:
        return None
    try:
        plans = {site: _item_plan(site) for site in dict.fromkeys(sites)}
    except StoreError:  # one by one, an item can run on copies
        return None
    if any(
        plan.races or plan.sliced or not all(isinstance(x, Launch) for x in plan.steps)
        for plan in plans.values()
    ):
        return None
    return _ListSite(
        op, tensors, [(x, site, plans[site]) for x, site in zip(calls, sites, strict=True)]
    )


def _item_plan(site: KernelSite) -> Plan:
    program, call, executor = site.programs.forward, site.call, site.op.executor(site.device)
    outputs = forward_layouts(site.signature, program, call, statistics=False)
    inputs, variants = list(call.inputs.values()), ListedVariants(executor.variants, program, call)
    return make_plan(program, call, inputs, outputs, executor.device, variants, executor.tuning)


def _items(declared: Declared, given: Any) -> Sequence[Tensor]:
    if given is None:
        return ()
    if declared.is_list and not isinstance(given, list | tuple):
        raise TypeError(f"{declared.name} must be a list")
    return given if declared.is_list else (given,)


def _requires_of_both(signature: Signature) -> bool:
    """Whether a requirement reads an attr and a size, and so may hold for only some items."""
    attrs = {attr.name for attr in signature.attrs}
    reads = (set(rule.reads) for rule in signature.rules if isinstance(rule, Required))
    return any(names & attrs and names - attrs for names in reads)


def _bytes_spanned(tensor: Tensor) -> int:
    layout = layout_of(tensor)
    return extent(layout) if layout and tensor.numel() else 0


def _may_overlap(starts: np.ndarray, extents: np.ndarray) -> bool:
    starts, extents = starts[extents > 0], extents[extents > 0]
    order = starts.argsort()
    return bool((np.diff(starts[order]) < extents[order][:-1]).any())
