"""What PyTorch's dispatcher runs for an op's three torch ops (see `registration`)."""

from __future__ import annotations

import sys
from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import torch
from torch import Tensor

from opspec.runtime import autocast
from opspec.runtime.arguments import (
    PLAIN,
    Tensors,
    Values,
    allocate,
    checked_call,
    device_of,
    frozen,
    packed,
    records_gradient,
    unpacked,
    values_of,
)
from opspec.runtime.autograd import Recording
from opspec.runtime.call import Call, Layout
from opspec.runtime.inplace import check_writable
from opspec.runtime.layouts import backward_layouts, forward_layouts, output_layout
from opspec.runtime.signature import check, read_attrs
from opspec.runtime.site import Attrs, BackwardRunner, CheckedAttrs, Site, remember, returned
from opspec.runtime.torch_private import (
    below_autograd,
    intercepted,
    observed,
    set_shortcut,
    transformed,
)

if TYPE_CHECKING:
    from opspec.runtime.op import Op


class Kernels:
    def __init__(self, op: Op) -> None:
        self.op, self.signature = op, op.signature
        signature = op.signature
        self._count = len(signature.inputs)
        self._inplace = any(tensor.inplace for tensor in signature.inputs)
        self._has_list_attrs = any(attr.type in ("ints", "floats") for attr in signature.attrs)
        self._defaults = values_of(signature, {attr.name: attr.default for attr in signature.attrs})
        self._planned = list(enumerate(attr.planned for attr in signature.attrs))
        self._omitted = (None,) * self._count + self._defaults
        self._backward_sites: dict[Hashable, _BackwardSite] = {}
        op.registration.register_fakes()
        set_shortcut(op.forward, self._forward_shortcut)
        set_shortcut(op.backward, self._backward_shortcut)

    def composite(self, *args: Any) -> Any:
        """The public op."""
        args += self._omitted[len(args) :]  # the dispatcher drops trailing defaults
        tensors, values = args[: self._count], args[self._count :]
        if self._has_list_attrs or None in values:  # None stands for a default that is not simple
            pairs = zip(values, self._defaults, strict=True)
            values = tuple([default if each is None else frozen(each) for each, default in pairs])
        if not self.op.has_lists:
            return self._call(tensors, values)
        if not observed():
            return self.op.list_calls(tensors, values)
        flat = [item for each in tensors for item in (each if isinstance(each, list) else [each])]
        if self.op.lists is None or transformed() or _has_dtensor(flat) or records_gradient(flat):
            return self.op.over_lists(self._call, tensors, values)
        return self.op.lists(*tensors, *values)

    def lists(self, *args: Any) -> Any:
        """The op that overwrites whole lists, so that a compiled graph has one step for them."""
        return self.op.list_calls(args[: self._count], tuple(map(frozen, args[self._count :])))

    def fake_lists(self, *args: Any) -> Any:
        def one(tensors: Tensors, values: Values) -> Any:
            return self.fake_forward(*tensors, *values, False)

        return self.op.over_lists(one, args[: self._count], args[self._count :])

    def _call(self, tensors: Tensors, values: Values) -> Any:
        site = self._direct_site(tensors, values, casting=True)
        return site.run(tensors, values) if site else self.traced(tensors, values)

    def _direct_site(self, tensors: Tensors, values: Values, casting: bool = False) -> Site | None:
        """The site of a call that need go no further through the dispatcher."""
        if observed():
            return None
        try:
            return self.op.sites[self.op.key(tensors, values)]
        except (KeyError, TypeError, RuntimeError):
            pass
        return self.op.site(tensors, values, casting)

    def traced(self, tensors: Tensors, values: Values) -> Any:
        """The op in terms of other torch ops, for tensors that may have no memory of their own."""
        op, signature = self.op, self.signature
        tensors = autocast.cast(signature, tensors, device_of(signature, tensors))
        call, device = checked_call(signature, tensors, values)
        check_writable(signature, call, tensors)
        if _has_dtensor(tensors):
            from opspec.runtime.sharding import call_sharded

            return call_sharded(signature, call, tensors, lambda local: self._call(local, values))
        if transformed() or op.runs_reference(call, device):
            return packed(op.evaluation(call, device).run(tensors))
        if records_gradient(tensors):
            recording = Recording(op, call, device, _Dispatched(op))
            if recording.differentiable:
                return recording.apply((recording, call.attrs), *tensors)
        with torch.no_grad():
            return packed(_Dispatched(op).forward(tensors, call.attrs, False))

    def _returned(self, results: Sequence[Any]) -> Any:
        return packed(results) if self._inplace else list(results)

    def forward(self, args: tuple[Any, ...], above_autograd: bool) -> Any:
        """The forward op, as a compiled or exported graph calls it."""
        tensors, values, statistics = args[: self._count], args[self._count : -1], args[-1]
        if self._has_list_attrs:
            values = tuple(map(frozen, values))
        site = self._direct_site(tensors, values)
        if site and not site.records:
            results = site.forward(tensors, site.attrs(values), statistics)
            return packed(results) if self._inplace else results
        if above_autograd:
            return self._redispatch(tensors, values, statistics)
        with torch.no_grad():
            plain = _plain(tensors)
            site = self.op.site(plain, values)
            if site is None:  # the op's first call, on fake tensors, came before its fakes
                return self.fake_forward(*args)
            return self._returned(site.forward(plain, site.attrs(values), statistics))

    def _forward_shortcut(self, dispatched: Callable[..., Any], /, *args: Any, **named: Any) -> Any:
        """A compiled graph's call of a known site skips the dispatcher, which would only box it."""
        if named or intercepted():
            return dispatched(*args, **named)
        op, tensors, values = self.op, args[: self._count], args[self._count : -1]
        if self._has_list_attrs:
            values = tuple(map(frozen, values))
        try:
            site = op.sites[op.key(tensors, values)]
        except (KeyError, TypeError, ValueError, RuntimeError):
            site = None
        if site is None or site.records:
            return dispatched(*args)
        known, attrs = site.attrs.last
        if values != known:
            attrs = site.attrs(values)
        if self._inplace:
            return packed(site.forward(tensors, attrs, args[-1]))
        return [*(site.saving if args[-1] else site.plain)(tensors, attrs)]

    def _redispatch(self, tensors: Tensors, values: Values, statistics: bool) -> Any:
        outputs: Sequence[Any] = ()
        if records_gradient(tensors):
            outputs = unpacked(self._call(tensors, values))
            if not statistics:
                return self._returned(outputs)
        with below_autograd():
            results = self.op.forward(*tensors, *values, statistics)
        return [*outputs, *results[len(outputs) :]] if outputs else results

    def fake_forward(self, *args: Any) -> Any:
        tensors, values, statistics = args[: self._count], args[self._count : -1], args[-1]
        call, device = checked_call(self.signature, tensors, values)
        signature = self.signature
        layouts: Any = [
            output_layout(tensor, call, signature.inputs) for tensor in signature.outputs
        ]
        if statistics and (programs := self.op.programs(call)):
            every = forward_layouts(signature, programs.forward, call, statistics)
            layouts = [
                every[number] for number in returned(signature, programs.forward, statistics)
            ]
        return self._returned([allocate(layout, device) for layout in layouts])

    def trace_backward(
        self, call: Call, tensors: Tensors, attrs: Attrs, wanted: Sequence[bool]
    ) -> list[Tensor | None]:
        """Call the backward op. Inputs that were not saved reach it as sizes, strides and text."""
        layouts = call.inputs.values()
        geometry = [n for layout in layouts if layout for n in (*layout.shape, *layout.strides)]
        inputs = ",".join(
            f"{layout.dtype} {len(layout.shape)} {int(want)}" if layout else ""
            for layout, want in zip(layouts, wanted, strict=True)
        )
        values = values_of(self.signature, attrs)
        made = iter(self.op.backward(list(tensors), geometry, inputs, *values))
        return [layout and next(made) for layout in self._gradient_layouts(call, wanted)]

    def _read_backward(
        self, geometry: Sequence[int], inputs: str, attrs: Attrs
    ) -> tuple[Call, tuple[bool, ...]]:
        numbers, wanted = iter(geometry), []
        layouts: list[Layout | None] = []
        for text in inputs.split(","):
            dtype, rank, want = text.split() or ("", "0", "0")
            shape, strides = (tuple(next(numbers) for _ in range(int(rank))) for _ in range(2))
            layouts.append(Layout(shape, strides, dtype) if dtype else None)
            wanted.append(want == "1")
        return check(self.signature, layouts, attrs), tuple(wanted)

    def _gradient_layouts(self, call: Call, wanted: Sequence[bool]) -> list[Layout | None]:
        programs = self.op.programs(call)
        assert programs
        return backward_layouts(self.signature, programs, call, wanted)

    def _backward_key(
        self, tensors: Tensors, geometry: list[int], inputs: str, values: Values
    ) -> tuple[Any, ...]:
        """It starts with the device."""
        for first in tensors:
            if first is not None:
                break
        key = [first.device, inputs, *geometry]
        for number, is_planned in self._planned:
            key.append(values[number] if is_planned else values[number] is None)
        return tuple(key)

    def _backward_shortcut(
        self, dispatched: Callable[..., Any], /, *args: Any, **named: Any
    ) -> Any:
        """Like `_forward_shortcut`."""
        if named or intercepted() or torch.is_grad_enabled():
            return dispatched(*args, **named)
        tensors, values = args[0], args[3:]
        if self._has_list_attrs:
            values = tuple(map(frozen, values))
        if site := self._backward_sites.get(self._backward_key(tensors, args[1], args[2], values)):
            made = site.runner.run(tensors, site.attrs(values), site.wanted)
            if made is not None:
                return [gradient for gradient in made if gradient is not None]
        return dispatched(*args)

    def backward(self, tensors: Tensors, geometry: list[int], inputs: str, *values: Any) -> Any:
        values = tuple(map(frozen, values)) if self._has_list_attrs else values
        key = self._backward_key(tensors, geometry, inputs, values)
        if (site := self._backward_sites.get(key)) is None:
            call, wanted = self._read_backward(geometry, inputs, read_attrs(self.signature, values))
            runner = BackwardRunner(self.op, call, key[0])
            site = _BackwardSite(runner, CheckedAttrs(self.signature, call), wanted)
            remember(self._backward_sites, key, site)
        made = site.runner.run(_plain(tensors), site.attrs(values), site.wanted)
        assert made is not None
        return [gradient for gradient in made if gradient is not None]

    def fake_backward(
        self, tensors: Tensors, geometry: list[int], inputs: str, *values: Any
    ) -> Any:
        call, wanted = self._read_backward(geometry, inputs, read_attrs(self.signature, values))
        device = next(tensor.device for tensor in tensors if tensor is not None)
        return [allocate(each, device) for each in self._gradient_layouts(call, wanted) if each]


def _has_dtensor(tensors: Tensors) -> bool:
    # Importing DTensor is slow, and no call can have one until somebody has.
    module = sys.modules.get("torch.distributed.tensor")
    return module is not None and any(isinstance(tensor, module.DTensor) for tensor in tensors)


class _BackwardSite(NamedTuple):
    runner: BackwardRunner
    attrs: CheckedAttrs
    wanted: tuple[bool, ...]


def _plain(tensors: Tensors) -> Tensors:
    """Below the dispatcher a subclass has had its say, and a tensor is just its memory."""
    return [
        t
        if t is None or (t.__class__ in PLAIN and not t.is_neg())
        else t.as_subclass(Tensor).resolve_neg()
        for t in tensors
    ]


class _Dispatched:
    """Stands in for a site, and calls the op's private torch ops."""

    backward: BackwardRunner | None = None

    def __init__(self, op: Op) -> None:
        self.op = op

    def forward(self, tensors: Tensors, attrs: Attrs, statistics: bool) -> Sequence[Any]:
        results = self.op.forward(*tensors, *values_of(self.op.signature, attrs), statistics)
        return results if isinstance(results, list) else unpacked(results)

    def saving(self, tensors: Tensors, attrs: Attrs) -> Sequence[Any]:
        return self.forward(tensors, attrs, True)
