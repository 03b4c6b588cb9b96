"""Runs an op's generated reference: tensors to values, the formula, and values back to tensors."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from opspec.runtime.arguments import Tensors, records_gradient
from opspec.runtime.call import BATCH, Call, Declared
from opspec.runtime.dtypes import COMPUTE_DTYPE, DTYPES, Kind
from opspec.runtime.layouts import memory_order
from opspec.runtime.reference_words import Scope, saturated, stored
from opspec.runtime.signature import Signature
from opspec.runtime.torch_private import transformed


class Reference(NamedTuple):
    """A formula in plain PyTorch, for one choice of kind for each of its type variables."""

    kinds: Mapping[str, Kind]
    # From the scope, the inputs and the attrs to the value of each of `Signature.results`.
    forward: Callable[..., Sequence[Tensor | None]]
    # From the scope, the inputs, the outputs, their gradients and the attrs, to the gradient of
    # each input.
    backward: Callable[..., Sequence[Tensor | None]] | None = None
    differentiable: tuple[str, ...] = ()  # the outputs whose gradients it reads
    # Like `forward`, but to the tensors that `op.prepare` works out once; and the attrs it reads.
    fold: Callable[..., Sequence[Tensor | None]] | None = None
    fold_attrs: tuple[str, ...] = ()


class Evaluation:
    """The reference for one call. If `unrounded`, float outputs stay in the compute dtype."""

    def __init__(
        self,
        signature: Signature,
        references: Sequence[Reference],
        call: Call,
        device: torch.device,
        unrounded: bool = False,
    ) -> None:
        self.signature, self.call, self.unrounded = signature, call, unrounded
        self.reference = next(each for each in references if call.has_kinds(each.kinds))
        self.scope = Scope(call, device)

    def run(self, tensors: Tensors) -> Sequence[Tensor]:
        """The outputs. PyTorch can differentiate them, and in-place inputs are overwritten."""
        signature = self.signature
        own_gradient = signature.has_own_gradient and self.reference.backward is not None
        if own_gradient and (records_gradient(tensors) or transformed()):
            # Dynamo refuses a function with a rule for forward mode.
            function = _OwnGradient if torch.compiler.is_dynamo_compiling() else _OwnTangent
            results = function.apply(self, *tensors)
        else:
            results = self.results(tensors)
        written = [t for d, t in zip(signature.inputs, tensors, strict=True) if d.inplace]
        for tensor, value in zip(written, results[len(signature.outputs) :], strict=True):
            if tensor is not None:
                tensor.copy_(value.reshape(tensor.shape))
        return results[: len(signature.outputs)]

    def results(self, tensors: Tensors) -> tuple[Any, ...]:
        return self._apply(self.reference.forward, tensors, self.signature.results)

    def fold(self, tensors: Tensors, folded: Sequence[Declared]) -> tuple[Any, ...]:
        assert self.reference.fold
        pairs = zip(self.signature.inputs, tensors, strict=True)
        constants = [
            t if declared.name in self.signature.constants else None for declared, t in pairs
        ]
        return self._apply(self.reference.fold, constants, folded)

    def _apply(
        self, function: Callable[..., Sequence[Any]], tensors: Tensors, results: Sequence[Declared]
    ) -> tuple[Any, ...]:
        inputs = self._load(self.signature.inputs, tensors)
        values = function(self.scope, *inputs, *self.call.attrs.values())
        return tuple(
            None if value is None else self._store(declared, value)
            for declared, value in zip(results, values, strict=True)
        )

    def gradients(self, tensors: Tensors, outputs: Tensors, incoming: Tensors) -> list[Any]:
        """The gradient of each input, by the derived rule and in differentiable operations."""
        signature, call = self.signature, self.call
        if self.reference.backward is None or all(gradient is None for gradient in incoming):
            return [None] * len(tensors)
        pairs = zip(signature.outputs, incoming, strict=True)
        given = [f"d_{declared.name}" for declared, gradient in pairs if gradient is not None]
        values = self.reference.backward(
            Scope(call, self.scope.device, given),
            *self._load(signature.inputs, tensors),
            *self._load(signature.outputs, outputs),
            *self._load(signature.outputs, incoming),
            *call.attrs.values(),
        )
        return [
            None
            if value is None
            else unbroadcast(declared, call, value.reshape(call.shape_of(declared)))
            for declared, value in zip(signature.inputs, values, strict=True)
        ]

    def _load(self, declarations: Sequence[Declared], tensors: Tensors) -> list[Tensor | None]:
        pairs = zip(declarations, tensors, strict=True)
        return [
            None if tensor is None else self._value(declared, tensor) for declared, tensor in pairs
        ]

    def _value(self, declared: Declared, tensor: Tensor) -> Tensor:
        compute = COMPUTE_DTYPE[DTYPES[self.call.dtype_of(declared)].kind]
        value = tensor.to(getattr(torch, self.call.dtypes.get(compute, compute)))
        if BATCH in declared.shape:
            value = value.reshape(_padded_shape(declared, self.call, tensor.shape))
            value = value.expand(self.call.shape_of(declared))
        return value.reshape([self.call.sizes[axis] for axis in declared.axes])

    def _store(self, declared: Declared, value: Tensor) -> Tensor:
        """A tensor of its own, laid out as the kernels would lay it out."""
        dtype = self.call.dtype_of(declared)
        keep = self.unrounded and DTYPES[dtype].kind == "float"
        value = saturated(value, dtype) if keep else stored(value, dtype)
        value = value.reshape(self.call.shape_of(declared))
        order = memory_order(declared, self.call, self.signature.inputs)
        if order == sorted(order):
            return value.clone(memory_format=torch.contiguous_format)
        ordered = value.permute(order).contiguous()
        return ordered.permute([order.index(dim) for dim in range(len(order))]).clone()


def _padded_shape(declared: Declared, call: Call, shape: Sequence[int]) -> tuple[int, ...]:
    """The shape with ones in front of its `...`, up to the rank of the call's."""
    batch = declared.batch_dims(len(shape))
    missing = len(call.batch) - (batch.stop - batch.start)
    return (*shape[: batch.start], *[1] * missing, *shape[batch.start :])


def unbroadcast(declared: Declared, call: Call, gradient: Tensor) -> Tensor | None:
    """Sum a gradient that has the call's full `...` down to the shape of its input."""
    layout = call.inputs[declared.name]
    if layout is None:
        return None
    if BATCH not in declared.shape:
        return gradient
    return gradient.sum_to_size(_padded_shape(declared, call, layout.shape)).reshape(layout.shape)


class _OwnGradient(torch.autograd.Function):
    """The reference of a spec with `backward`, where PyTorch's own gradient would be wrong."""

    generate_vmap_rule = True

    @staticmethod
    def forward(evaluation: Evaluation, *tensors: Any) -> Any:
        return evaluation.results(tensors)

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, output: Any) -> None:
        ctx.evaluation = inputs[0]
        ctx.set_materialize_grads(False)
        differentiable = ctx.evaluation.reference.differentiable
        pairs = zip(ctx.evaluation.signature.outputs, output, strict=True)
        ctx.mark_non_differentiable(
            *[y for declared, y in pairs if declared.name not in differentiable]
        )
        ctx.save_for_backward(*inputs[1:], *output)

    @staticmethod
    def backward(ctx: Any, *incoming: Any) -> Any:
        saved, count = ctx.saved_tensors, len(ctx.evaluation.signature.inputs)
        return None, *ctx.evaluation.gradients(saved[:count], saved[count:], incoming)


class _OwnTangent(_OwnGradient):
    """Forward mode as the transpose of the spec's gradient."""

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, output: Any) -> None:
        _OwnGradient.setup_context(ctx, inputs, output)
        ctx.save_for_forward(*inputs[1:], *output)

    @staticmethod
    def jvp(ctx: Any, _: None, *tangents: Any) -> Any:
        tensors, outputs = ctx.saved_tensors[: len(tangents)], ctx.saved_tensors[len(tangents) :]
        names = [declared.name for declared in ctx.evaluation.signature.outputs]
        floats = {
            n: torch.zeros_like(outputs[n])
            for n in map(names.index, ctx.evaluation.reference.differentiable)
        }

        def pairing(incoming: dict[int, Tensor]) -> Tensor:
            given = [incoming.get(number) for number in range(len(outputs))]
            pairs = zip(ctx.evaluation.gradients(tensors, outputs, given), tangents, strict=True)
            products = [(g * t).sum() for g, t in pairs if g is not None and t is not None]
            return sum(products, ctx.evaluation.scope.scalar(0, torch.float32))

        found = torch.func.grad(pairing)(floats)
        return tuple(found.get(number) for number in range(len(outputs)))
