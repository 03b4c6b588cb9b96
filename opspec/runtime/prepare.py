"""`op.prepare`: an op with its constant inputs bound, and all that they alone decide done once."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import torch
from torch import Tensor

from opspec.runtime.arguments import Tensors, Values, check_tensor, frozen, layout_of
from opspec.runtime.call import Call
from opspec.runtime.program import Programs
from opspec.runtime.site import Attrs, KernelSite, Site, remember
from opspec.runtime.torch_private import intercepted, only_profiled

if TYPE_CHECKING:
    from opspec.runtime.op import Op


def prepare(
    op: Op, arguments: Callable[..., tuple[Tensors, Values]], given: Mapping[str, Any]
) -> Callable[..., Any]:
    bound = {name: _snapshot(op, name, value) for name, value in given.items()}
    whole = inspect.signature(op.function)
    others = [parameter for name, parameter in whole.parameters.items() if name not in bound]
    names = [parameter.name for parameter in others]
    folding = Folding(op, bound)

    def prepared(*args: Any, **kwargs: Any) -> Any:
        if len(args) > len(names):
            raise TypeError(
                f"{op.signature.name}: the prepared function takes ({', '.join(names)}), "
                f"but got {len(args)} arguments"
            )
        tensors, values = arguments(**bound, **dict(zip(names, args, strict=False)), **kwargs)
        if not intercepted():
            return folding.call(tensors, values)
        if only_profiled():
            with torch.profiler.record_function(op.signature.name):
                return folding.call(tensors, values)
        return op.dispatch(tensors, values)

    prepared.__name__, prepared.__doc__ = op.signature.name, op.function.__doc__
    prepared.__signature__ = whole.replace(parameters=others)  # type: ignore[attr-defined]
    return prepared


def _snapshot(op: Op, name: str, value: Any) -> Any:
    signature = op.signature
    if any(attr.name == name for attr in signature.attrs):
        return frozen(value)
    if name not in signature.constants:
        raise TypeError(
            f"{signature.name}: prepare binds attrs, and inputs marked `constant: true` "
            f"({', '.join(signature.constants) or 'it has none'}), but got {name}"
        )
    declared = next(tensor for tensor in signature.inputs if tensor.name == name)

    def copy(tensor: Any) -> Tensor | None:
        check_tensor(signature.name, declared, tensor)
        if tensor is not None and tensor.requires_grad and torch.is_grad_enabled():
            raise ValueError(
                f"{signature.name}: {name} requires a gradient, which a snapshot cannot pass on; "
                "detach it, or call prepare under torch.no_grad()"
            )
        return tensor if tensor is None else tensor.detach().clone()

    listed = declared.is_list and isinstance(value, list | tuple)
    return [copy(item) for item in value] if listed else copy(value)


class Folding:
    """The calls of one prepared function. Those that record a gradient run the whole formula."""

    def __init__(self, op: Op, bound: Mapping[str, Any]) -> None:
        self.op = op
        inputs, constants = op.signature.inputs, op.signature.constants
        self._bound = [(n, bound.get(t.name)) for n, t in enumerate(inputs) if t.name in constants]
        self._runs: dict[Hashable, Callable[[Tensors, Values], Any]] = {}
        self._last: tuple[Hashable, Sequence[Any]] = None, ()

    def call(self, tensors: Tensors, values: Values) -> Any:
        op = self.op
        if op.has_lists:
            return op.over_lists(op.call, tensors, values)
        try:
            run = self._runs[op.key(tensors, values)]
        except (KeyError, TypeError, RuntimeError):
            site = op.site(tensors, values, casting=True)
            if site is None:
                return op.call(tensors, values)
            run, programs = site.run, None
            if isinstance(site, KernelSite) and not site.records:
                programs = op.programs(site.call, prepared=True)
            if programs and all(tensors[number] is tensor for number, tensor in self._bound):
                run = _PreparedSite(self, programs, site, tensors).run
            remember(self._runs, op.key(tensors, values), run)
        return run(tensors, values)

    def folded(self, programs: Programs, call: Call, tensors: Tensors) -> Sequence[Any]:
        """They are worked out again only if a dtype, or an attr that they depend on, changes."""
        device = next(tensor.device for tensor in tensors if tensor is not None)
        evaluation = self.op.evaluation(call, device)
        attrs = [call.attrs[name] for name in evaluation.reference.fold_attrs]
        key = repr((attrs, call.dtypes, [tensor is None for tensor in tensors]))
        known, folded = self._last
        if key != known:
            if device.type == "cuda" and torch.cuda.is_current_stream_capturing():
                raise RuntimeError(
                    f"{self.op.signature.name}: call the prepared function once, with these attrs, "
                    "before capturing it in a CUDA graph"
                )
            folded = evaluation.fold(tensors, programs.forward.inputs[len(tensors) :])
            self._last = key, folded
        return folded


class _PreparedSite(KernelSite):
    def __init__(self, folding: Folding, programs: Programs, site: Site, tensors: Tensors) -> None:
        super().__init__(site.op, site.call, site.device, tensors)
        self.programs, self._folding, self._given = programs, folding, site.call
        self._folded: tuple[Attrs | None, Sequence[Any]] = None, ()
        self.run = self._run

    def _compute(self, tensors: Tensors, attrs: Attrs, statistics: bool) -> Sequence[Any]:
        known, folded = self._folded
        if attrs is not known:
            folded = self._folding.folded(self.programs, self._given._replace(attrs=attrs), tensors)
            names = [tensor.name for tensor in self.programs.forward.inputs[len(tensors) :]]
            layouts = {name: layout_of(t, real=True) for name, t in zip(names, folded, strict=True)}
            self.call = self.call._replace(inputs={**self._given.inputs, **layouts})
            self._folded = attrs, folded
        return super()._compute((*tensors, *folded), attrs, statistics)
