"""What PyTorch's dispatcher runs for an op's three torch ops (see `registration`)."""

from __future__ import annotations

import sys
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any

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
from opspec.runtime.site import Attrs, BackwardRunner, Site, remember, returned
from opspec.runtime.torch_private import below_autograd, in_dispatch_mode, transformed

if TYPE_CHECKING:
    from opspec.runtime.op import Op


class Kernels:
    def __init__(self, op: Op) -> None:
        self.op, self.signature = op, op.signature
        self._count = len(op.signature.inputs)
        self._inplace = any(tensor.inplace for tensor in op.signature.inputs)
        self._has_list_attrs = any(attr.type in ("ints", "floats") for attr in op.signature.attrs)
        self._defaults = values_of(op.signature, {a.name: a.default for a in op.signature.attrs})
        self._backward_sites: dict[Hashable, tuple[BackwardRunner, tuple[bool, ...]]] = {}

    def composite(self, *args: Any) -> Any:
        """The public op."""
        # The dispatcher leaves out the last arguments if they are at their defaults. A default that
        # a schema cannot spell is None there.
        args += (None,) * (self._count + len(self._defaults) - len(args))
        tensors = args[: self._count]
        pairs = zip(args[self._count :], self._defaults, strict=True)
        values = tuple([default if value is None else frozen(value) for value, default in pairs])
        if self.op.has_lists and (in_dispatch_mode() or transformed()):
            return self.op.over_lists(self._call, tensors, values)
        if self.op.has_lists:
            return self.op.list_calls(tensors, values)
        return self._call(tensors, values)

    def _call(self, tensors: Tensors, values: Values) -> Any:
        site = self._direct_site(tensors, values, casting=True)
        return site.run(tensors, values) if site else self.traced(tensors, values)

    def _direct_site(self, tensors: Tensors, values: Values, casting: bool = False) -> Site | None:
        """The site of a call that need go no further through the dispatcher."""
        if in_dispatch_mode() or transformed():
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
        # Importing DTensor is slow, and no call can have one until somebody has.
        module = sys.modules.get("torch.distributed.tensor")
        if module and any(isinstance(tensor, module.DTensor) for tensor in tensors):
            from opspec.runtime.sharding import call_sharded

            return call_sharded(signature, call, tensors, lambda local: self._call(local, values))
        if transformed() or op.runs_reference(call, device):
            return packed(op.evaluation(call, device).run(tensors))
        if records_gradient(tensors):
            recording = Recording(op, call, device, _Dispatched(op))
            if recording.differentiable:
                return recording.apply(call.attrs, *tensors)
        with torch.no_grad():
            return packed(_Dispatched(op).forward(tensors, call.attrs, False))

    def _split(self, args: Sequence[Any]) -> tuple[Tensors, Values, bool]:
        values = args[self._count : -1]
        values = tuple(map(frozen, values) if self._has_list_attrs else values)
        return args[: self._count], values, args[-1]

    def _returned(self, results: Sequence[Any]) -> Any:
        return packed(results) if self._inplace else list(results)

    def above_autograd(self, *args: Any) -> Any:
        """The forward op, as a compiled or exported graph calls it."""
        tensors, values, statistics = self._split(args)
        site = self._direct_site(tensors, values)
        if site and not site.records:
            return self._returned(site.forward(tensors, site.attrs(values), statistics))
        outputs: Sequence[Any] = ()
        if records_gradient(tensors):
            outputs = unpacked(self._call(tensors, values))
            if not statistics:
                return self._returned(outputs)
        with below_autograd():
            results = self.op.forward(*args)
        return [*outputs, *results[len(outputs) :]] if outputs else results

    def forward(self, *args: Any) -> Any:
        tensors, values, statistics = self._split(args)
        with torch.no_grad():
            tensors = _plain(tensors)
            site = self.op.site(tensors, values)
            assert site
            return self._returned(site.forward(tensors, site.attrs(values), statistics))

    def fake_forward(self, *args: Any) -> Any:
        tensors, values, statistics = self._split(args)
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

    def backward(self, tensors: Tensors, geometry: list[int], inputs: str, *values: Any) -> Any:
        attrs = read_attrs(self.signature, values)
        device = next(tensor.device for tensor in tensors if tensor is not None)
        fixed = [attrs[attr.name] for attr in self.signature.attrs if attr.planned]
        key = (device, inputs, *geometry, *fixed, *[value is None for value in values])
        if (found := self._backward_sites.get(key)) is None:
            call, wanted = self._read_backward(geometry, inputs, attrs)
            found = BackwardRunner(self.op, call, device), wanted
            remember(self._backward_sites, key, found)
        made = found[0].run(_plain(tensors), attrs, found[1])
        assert made is not None
        return [gradient for gradient in made if gradient is not None]

    def fake_backward(
        self, tensors: Tensors, geometry: list[int], inputs: str, *values: Any
    ) -> Any:
        call, wanted = self._read_backward(geometry, inputs, read_attrs(self.signature, values))
        device = next(tensor.device for tensor in tensors if tensor is not None)
        return [allocate(each, device) for each in self._gradient_layouts(call, wanted) if each]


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

    def __init__(self, op: Op) -> None:
        self.op = op

    def forward(self, tensors: Tensors, attrs: Attrs, statistics: bool) -> Sequence[Any]:
        results = self.op.forward(*tensors, *values_of(self.op.signature, attrs), statistics)
        return results if isinstance(results, list) else unpacked(results)

    def backward(self, tensors: Tensors, attrs: Attrs, wanted: Sequence[bool]) -> None:
        return None
