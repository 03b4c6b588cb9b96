"""Makes Triton's interpreter compute what a GPU would, and quickly.

Left alone, it truncates to bfloat16, multiplies bfloat16 bits as integers, has no libdevice, skips
assertions, keeps floats and loop counters as Python numbers, and reduces one element at a time.
"""

from __future__ import annotations

import ast
import functools
import inspect
import math
import operator
from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any

import numpy as np
import triton
import triton.language as tl
from triton.language.extra import libdevice
from triton.runtime import interpreter
from triton.runtime.interpreter import TensorHandle

_cached_numpy_dtype = functools.cache(interpreter._get_np_dtype)
_plain_launch = interpreter.InterpretedFunction.run
_Builder = interpreter.InterpreterBuilder
_OPERATORS = "add sub mul truediv floordiv mod and or xor lshift rshift lt le gt ge eq ne"


class DeviceAssertionError(IndexError, RuntimeError):
    """A kernel's assertion failed. PyTorch's CPU ops raise one base or the other."""


@functools.cache
def adapt() -> None:
    """Patch the interpreter for the rest of the process. Without TRITON_INTERPRET, do nothing."""
    if not triton.knobs.runtime.interpret:
        return
    _adapt_numbers()
    _adapt_libdevice()
    _adapt_language()
    _remember_types()
    interpreter.ReduceOps.generic_reduce = _reduce_by_halves
    interpreter.ASTTransformer.visit_For = _visit_for
    interpreter._run_time_range = _run_time_range  # kernels see the interpreter's globals
    interpreter.InterpretedFunction.__call__ = _call_device_function
    interpreter.InterpretedFunction.run = _launch


# Numbers. NumPy holds bfloat16 and float8 values as their bits.


def _numpy_dtype(dtype: tl.dtype) -> np.dtype:
    return np.dtype(np.uint64) if dtype.scalar.is_ptr() else _cached_numpy_dtype(dtype.scalar)


@functools.cache
def _float8_values(dtype: tl.dtype) -> np.ndarray:
    """The value of each of the 256 codes."""
    codes = np.arange(256, dtype=np.uint16)
    if dtype == tl.float8e5:
        return (codes << 8).view(np.float16).astype(np.float32)
    values = ((codes & 0x80) << 8 | (codes & 0x7F) << 7).view(np.float16).astype(np.float32) * 256
    return np.where(codes & 0x7F == 0x7F, np.float32("nan"), values)


def _decode(value: TensorHandle) -> np.ndarray:
    dtype = value.dtype.scalar
    if dtype.is_bf16():
        return (value.data.astype(np.uint32) << 16).view(np.float32)
    return _float8_values(dtype)[value.data] if dtype.is_fp8() else value.data


def _encode(values: np.ndarray, dtype: tl.dtype) -> TensorHandle:
    if dtype.is_bf16():
        bits = values.astype(np.float32).view(np.uint32)
        values = np.where(np.isnan(values), 0x7FFF, (bits + 0x7FFF + (bits >> 16 & 1)) >> 16)
    elif dtype.is_fp8():
        finite = _float8_values(dtype)[:128]
        finite = finite[np.isfinite(finite)]
        midpoints, sizes = (finite[1:] + finite[:-1]) / 2, np.abs(values)
        below, above = midpoints.searchsorted(sizes), midpoints.searchsorted(sizes, "right")
        codes = np.where(np.isnan(values), 0x7F, np.where(below & 1, above, below))
        values = codes | np.signbit(values) * 0x80
    return TensorHandle(values.astype(_numpy_dtype(dtype), copy=False), dtype)


def _cast(_: Any, value: TensorHandle, dtype: tl.dtype, rounding: Any = None) -> TensorHandle:
    return _encode(_decode(value), dtype.scalar)


def _binary_op(_: Any, left: TensorHandle, right: TensorHandle, op: Any) -> TensorHandle:
    # Triton would give a comparison the dtype of its operands, and broadcast it as that.
    result = op(_decode(left), _decode(right))
    return _encode(result, tl.int1 if result.dtype == bool else left.dtype.scalar)


def _dot(_: Any, a: TensorHandle, b: TensorHandle, total: TensorHandle, *options: Any) -> Any:
    product = np.matmul(_decode(a), _decode(b), dtype=total.data.dtype)
    return TensorHandle(product + total.data, total.dtype.scalar)


def _fma(_: Any, a: TensorHandle, b: TensorHandle, c: TensorHandle) -> TensorHandle:
    product, addend = _decode(a).astype(np.float64) * _decode(b), _decode(c).astype(np.float64)
    total = product + addend
    if not c.dtype.scalar.is_fp64():  # round the sum to odd, so that rounding it again is exact
        kept = total - product
        lost = (product - (total - kept)) + (addend - kept)
        inexact = (np.abs(lost) > 0) & (total.view(np.int64) & 1 == 0)
        total = np.where(inexact, np.nextafter(total, lost * np.inf), total)
    return _encode(total, c.dtype.scalar)


def _clamp(builder: Any, x: TensorHandle, low: TensorHandle, high: TensorHandle, nans: Any) -> Any:
    above, below = (np.maximum, np.minimum) if nans == tl.PropagateNan.ALL else (np.fmax, np.fmin)
    return builder.binary_op(builder.binary_op(x, low, above), high, below)


def _assert(_: Any, condition: TensorHandle, message: str) -> None:
    if not condition.data.all():
        raise DeviceAssertionError(message)


def _adapt_numbers() -> None:
    interpreter._get_np_dtype = _numpy_dtype
    interpreter.interpreter_builder.options = interpreter.InterpreterOptions(
        debug=True, sanitize_overflow=False
    )
    _Builder.cast_impl = _Builder.create_fp_to_fp = _cast
    _Builder.binary_op = _binary_op
    _Builder.create_dot = _dot
    _Builder.create_fma = _fma
    _Builder.create_clampf = _clamp
    _Builder.create_assert = _assert
    _Builder.create_minnumf = lambda builder, a, b: builder.binary_op(a, b, np.fmin)
    _Builder.create_maxnumf = lambda builder, a, b: builder.binary_op(a, b, np.fmax)
    _Builder.get_bf16 = lambda _, value: _encode(np.array([value]), tl.bfloat16)


def _adapt_libdevice() -> None:
    def as_device_function(function: Callable[..., np.ndarray]) -> Callable[..., tl.tensor]:
        def call(*operands: tl.tensor) -> tl.tensor:
            result = function(*(operand.handle.data.astype(np.float64) for operand in operands))
            return tl.tensor(_encode(result, operands[0].dtype), operands[0].type)

        return call

    functions: dict[str, Callable[..., np.ndarray]] = {
        "atan2": np.arctan2,
        "erfc": np.vectorize(math.erfc),
        "nearbyint": np.rint,
        "pow": np.power,
        "rsqrt": lambda x: 1 / np.sqrt(x),
    }
    same_name = ("copysign", "exp", "expm1", "fmod", "log1p", "tan", "tanh", "trunc")
    functions |= {name: getattr(np, name) for name in same_name}
    for name, function in functions.items():
        setattr(libdevice, name, as_device_function(function))


# The language


def _adapt_language() -> None:
    # Once, where Triton would do it for each launch and each call of a device function.
    interpreter._patch_lang(SimpleNamespace(__globals__={"tl": tl, "core": tl.core}))
    interpreter._patch_lang = lambda _: interpreter._LangPatchScope()
    tl.tensor.__index__ = lambda self: self.handle.data.item()
    tl.map_elementwise = _map_elementwise
    for name in _OPERATORS.split():
        method = getattr(tl.constexpr, f"__{name}__")
        setattr(tl.constexpr, f"__{name}__", _deferring_to_tensors(method))


def _deferring_to_tensors(method: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """Else a constant on the left of a tensor gives a "constant" that holds a tensor."""
    return lambda self, other: (
        NotImplemented if isinstance(other, tl.tensor) else method(self, other)
    )


def _remember_types() -> None:
    """Triton works out shapes and types anew for each value, which takes longer than NumPy does."""
    make_type, make_tensor = tl.block_type.__init__, tl.tensor.__init__
    fields: dict[object, dict[str, Any]] = {}

    def init_type(self: Any, element_ty: tl.dtype, shape: Any) -> None:
        key = (element_ty.name, *map(operator.index, shape))
        if key not in fields:
            make_type(self, element_ty, shape)
            fields[key] = vars(self).copy()
        vars(self).update(fields[key])

    def init_tensor(self: Any, handle: TensorHandle, type: tl.dtype) -> None:
        if type.name not in fields:
            make_tensor(self, None, type)
            fields[type.name] = vars(self).copy()
        vars(self).update(fields[type.name], handle=handle)

    tl.block_type.__init__, tl.tensor.__init__ = init_type, init_tensor


def _scalar(value: Any, dtype: tl.dtype) -> tl.tensor:
    return tl.tensor(TensorHandle(np.array([value], _numpy_dtype(dtype)), dtype), dtype)


def _run_time_range(*bounds: Any, step: Any = None, **hints: Any) -> Iterator[tl.tensor]:
    limits = [tl.core.to_tensor(bound) for bound in (*bounds, step) if bound is not None]
    wide = any(limit.dtype.primitive_bitwidth == 64 for limit in limits)
    return (_scalar(count, tl.int64 if wide else tl.int32) for count in range(*limits))


def _visit_for(transformer: ast.NodeTransformer, loop: ast.For) -> ast.AST:
    if isinstance(loop.iter, ast.Call) and ast.unparse(loop.iter.func) in ("range", "tl.range"):
        loop.iter.func = ast.Name("_run_time_range", ast.Load())
    return transformer.generic_visit(loop)


def _reduce_by_halves(reduction: Any, inputs: tuple[tl.tensor, ...]) -> list[tl.tensor]:
    blocks, axis = reduction.unravel(inputs, reduction.axis)
    arrays = [block.handle.data for block in blocks]
    while arrays[0].shape[axis] > 1:
        lows, highs = zip(*(np.split(array, 2, axis) for array in arrays), strict=True)
        halves = map(reduction.to_tensor, lows + highs, [block.dtype for block in blocks] * 2)
        combined = reduction.combine_fn(*halves)
        arrays = [part.handle.data for part in (combined if len(blocks) > 1 else [combined])]
    if not reduction.keep_dims:
        arrays = [array.squeeze(axis) for array in arrays]
    return list(map(reduction.to_tensor, arrays, [block.dtype for block in blocks]))


def _map_elementwise(function: Any, block: tl.tensor) -> list[tl.tensor]:
    """For a function of one element that gives several results."""
    results = [function(_scalar(value, block.dtype)) for value in block.handle.data.flat]
    blocks = []
    for column in zip(*results, strict=True):
        data = np.array([each.handle.data for each in column]).reshape(block.handle.data.shape)
        dtype = column[0].dtype
        blocks.append(tl.tensor(TensorHandle(data, dtype), tl.block_type(dtype, list(data.shape))))
    return blocks


def _call_device_function(function: Any, *args: Any, **kwargs: Any) -> Any:
    return function.rewrite()(*args, **kwargs)


def scalar(value: bool | int | float, type_name: str) -> tl.tensor:
    """A launch argument of a type that a signature spells, such as "i64" or "fp64"."""
    return _scalar(value, tl.str_to_ty(type_name, None))


def _argument(value: Any, annotation: Any) -> Any:
    """A number with the type that a compiled kernel would give it."""
    if annotation is tl.constexpr:
        return value
    if isinstance(value, tuple):
        return tuple(_argument(item, annotation) for item in value)
    if not isinstance(value, int | float):
        return value
    if isinstance(annotation, tl.dtype):
        return _scalar(value, annotation)
    return scalar(value, triton.runtime.jit.mangle_type(value))


def _launch(kernel: Any, *args: Any, **options: Any) -> None:
    annotations = inspect.get_annotations(kernel.fn, eval_str=True)
    given = dict(zip(kernel.arg_names, args, strict=False)) | options
    typed = {
        name: _argument(value, annotations.get(name)) if name in kernel.arg_names else value
        for name, value in given.items()
    }
    try:
        with np.errstate(all="ignore"):
            _plain_launch(kernel, **typed)
    except interpreter.InterpreterError as error:
        if isinstance(error.__cause__, DeviceAssertionError):
            raise error.__cause__ from None
        raise
