"""An op at run time: from a call of its function to the code that should run it."""

from __future__ import annotations

import importlib
import os
import sys
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, cast

import torch

from opspec.runtime import autocast
from opspec.runtime.arguments import (
    PLAIN,
    Tensors,
    Values,
    check_tensor,
    checked_call,
    device_of,
    frozen,
    packed,
)
from opspec.runtime.call import Call
from opspec.runtime.dtypes import COMPUTE_FLOAT
from opspec.runtime.layouts import programs_for
from opspec.runtime.program import Programs
from opspec.runtime.registration import registration_of
from opspec.runtime.signature import Signature, read_attrs
from opspec.runtime.site import Site, make_site, must_not_race, remember
from opspec.runtime.torch_private import has_memory, intercepted, settings, transformed

if TYPE_CHECKING:
    from opspec.runtime.dispatch import Kernels
    from opspec.runtime.execute import Executor
    from opspec.runtime.reference import Evaluation, Reference

__all__ = ["PLAIN", "Op", "frozen", "intercepted", "modes"]


class OpFunction[**P, R](Protocol):
    """What a compiled package exports."""

    op: Op

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R: ...

    def reference(self, *args: P.args, **kwargs: P.kwargs) -> R:
        """The formula in plain PyTorch."""

    def exact(self, dtypes: Mapping[str, str], /, *args: P.args, **kwargs: P.kwargs) -> R:
        """The formula in float64, as if the type variables had these dtypes. Nothing is stored."""

    def prepare(self, /, **constants: Any) -> Callable[..., R]:
        """A function of the other arguments, with a snapshot of these bound."""


def modes() -> Hashable:
    """PyTorch's switches that change what a contraction or an indexed write does."""
    return autocast.state(), settings()


class Op:
    """`key` gives all that a plan depends on, or None for tensors that need the dispatcher.

    `references` imports the generated reference. It is a function of the op's own module because
    Dynamo can trace an import statement, but not importlib.
    """

    def __init__(
        self,
        module: str,
        signature: Signature,
        key: Callable[[Tensors, Values], Hashable],
        references: Callable[[], Sequence[Reference]],
    ) -> None:
        self.module, self.signature, self.key, self.references = module, signature, key, references
        self.folder = Path(sys.modules[module].__path__[0]).absolute()
        self.registration = registration_of(module)
        self.public, self.forward, self.backward, self.lists = self.registration.overloads
        self.has_lists = any(tensor.is_list for tensor in signature.inputs + signature.outputs)
        self.sites: dict[Hashable, Site] = {}
        self._executors: dict[torch.device, Executor] = {}

    def export[**P, R](
        self, arguments: Callable[..., tuple[Tensors, Values]]
    ) -> Callable[[Callable[P, R]], OpFunction[P, R]]:
        """Give the op's function its attributes. `arguments` has the function's parameters."""

        def reference(*args: Any, **kwargs: Any) -> Any:
            return self.over_lists(self._reference, *arguments(*args, **kwargs))

        def exact(dtypes: Mapping[str, str], /, *args: Any, **kwargs: Any) -> Any:
            run = partial(self._reference, dtypes=dtypes)
            return self.over_lists(run, *arguments(*args, **kwargs))

        def prepare(**constants: Any) -> Any:
            from opspec.runtime.prepare import prepare

            return prepare(self, arguments, constants)

        def decorate(function: Callable[P, R]) -> OpFunction[P, R]:
            vars(function).update(op=self, reference=reference, exact=exact, prepare=prepare)
            self.function = function
            return cast("OpFunction[P, R]", function)

        return decorate

    def call(self, tensors: Tensors, values: Values) -> Any:
        """A call that nothing in PyTorch has to see, with each list already made one tensor."""
        try:
            run = self.sites[self.key(tensors, values)].run
        except (KeyError, TypeError, RuntimeError):
            pass
        else:
            return run(tensors, values)
        if any(isinstance(tensor, torch.fx.Proxy) for tensor in tensors):
            return self.public(*tensors, *values)
        if (site := self.site(tensors, values, casting=True)) is not None:
            return site.run(tensors, values)
        casted = autocast.cast(self.signature, tensors, device_of(self.signature, tensors))
        if casted is not tensors:
            return self.call(casted, values)
        if self.has_lists:
            return self.kernels.traced(tensors, values)
        return self.dispatch(tensors, values)

    def site(self, tensors: Tensors, values: Values, casting: bool = False) -> Site | None:
        """Check a call, and find or make its site.

        None if its tensors need the dispatcher or, when `casting`, autocast would change them.
        """
        device = device_of(self.signature, tensors)
        read_attrs(self.signature, values)
        if device.type == "meta" or not all(t is None or has_memory(t) for t in tensors):
            return None
        key = self.key(tensors, values)
        if key is None or (
            casting and autocast.cast(self.signature, tensors, device) is not tensors
        ):
            return None
        if (site := self.sites.get(key)) is None:
            call, _ = checked_call(self.signature, tensors, values, real=True)
            site = remember(self.sites, key, make_site(self, call, device, tensors))
        return site

    def dispatch(self, tensors: Tensors, values: Values) -> Any:
        """A call that tracing, a mode, a transform or a tensor subclass has to see."""
        if not torch.compiler.is_dynamo_compiling():
            if transformed():
                return self.over_lists(self.kernels.traced, tensors, values)
            # The dispatcher would refuse these too, but without naming what it expected.
            read_attrs(self.signature, values)
            for declared, tensor in zip(self.signature.inputs, tensors, strict=True):
                if not declared.is_list and not isinstance(tensor, torch.Tensor | torch.fx.Proxy):
                    check_tensor(self.signature.name, declared, tensor)
        return self.public(*tensors, *values)

    def over_lists(
        self, run: Callable[[Tensors, Values], Any], tensors: Tensors, values: Values
    ) -> Any:
        """Call `run`, which takes no lists."""
        if not self.has_lists:
            return run(tensors, values)
        from opspec.runtime import lists

        return lists.apply(self.signature, run, tensors, values)

    def _reference(
        self, tensors: Tensors, values: Values, dtypes: Mapping[str, str] | None = None
    ) -> Any:
        from opspec.runtime.inplace import check_writable

        signature = self.signature
        tensors = autocast.cast(signature, tensors, device_of(signature, tensors))
        call, device = checked_call(signature, tensors, values, also_float64=True)
        check_writable(signature, call, tensors)
        if dtypes is not None:
            call = call._replace(dtypes={**call.dtypes, **dtypes, COMPUTE_FLOAT: "float64"})
        return packed(self.evaluation(call, device, unrounded=dtypes is not None).run(tensors))

    def evaluation(self, call: Call, device: torch.device, unrounded: bool = False) -> Evaluation:
        from opspec.runtime.reference import Evaluation

        if not self.signature.has_formula:
            raise NotImplementedError(
                f"{self.signature.name} has no formula, which its reference, its gradient and "
                "torch.func need; add `compute` to its spec"
            )
        return Evaluation(self.signature, self.references(), call, device, unrounded)

    def runs_reference(self, call: Call, device: torch.device) -> bool:
        interpreted = device.type == "cpu" and os.environ.get("TRITON_INTERPRET") == "1"
        if device.type != "cuda" and not interpreted:
            return self.signature.has_formula
        programs = self.programs(call)
        return programs is not None and must_not_race(programs.forward)

    def programs(self, call: Call, prepared: bool = False) -> Programs | None:
        """None for a hand-written op, and if `prepared` for one with nothing to fold."""
        if self.signature.impl:
            return None
        programs = importlib.import_module(f"{self.module}.programs").PROGRAMS
        return programs_for(self.signature, programs, call, prepared)

    def executor(self, device: torch.device) -> Executor:
        from opspec.runtime.execute import Executor

        if device not in self._executors:
            self._executors[device] = Executor(self.module, self.folder, device)
        return self._executors[device]

    @cached_property
    def list_calls(self) -> Callable[[Tensors, Values], Any]:
        from opspec.runtime.list_site import ListCalls

        return ListCalls(self)

    @cached_property
    def kernels(self) -> Kernels:
        from opspec.runtime.dispatch import Kernels

        return Kernels(self)
