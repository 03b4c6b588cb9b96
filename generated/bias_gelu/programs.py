"""What the planner knows of the kernels of bias_gelu. Written by opspec: change the spec."""

from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Stage


def bias_gelu_forward_scalars(call, attrs, given):
    approximate_is_tanh = attrs["approximate"] == "tanh"
    return {
        "approximate_is_tanh": approximate_is_tanh,
    }


def bias_gelu_backward_scalars(call, attrs, given):
    approximate_is_tanh = attrs["approximate"] == "tanh"
    has_d_x = "d_x" in given
    has_d_bias = "d_bias" in given
    return {
        "approximate_is_tanh": approximate_is_tanh,
        "has_d_x": has_d_x,
        "has_d_bias": has_d_bias,
    }


PROGRAMS = (
    Programs(
        {"T": "float"},
        Program(
            (Declared("x", "T", ("...", "N")), Declared("bias", "T", ("N",))),
            (Declared("y", "T", ("...", "N")),),
            (),
            bias_gelu_forward_scalars,
            (
                Stage(
                    "bias_gelu_forward",
                    {
                        "pointwise": (
                            Kernel(
                                "bias_gelu_forward_pointwise",
                                "73f5be1e4d44",
                                (Axis(("...",), "grid"), Axis(("N",), "grid")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("bias", (("N",),), ("N",)),
                                    Operand("y", (("...",), ("N",)), ("...", "N"), written=True),
                                ),
                                scalars=(Scalar("approximate_is_tanh", "bool", "variant"),),
                                dtypes=("_index", "_float"),
                            ),
                        ),
                        "peeled": (
                            Kernel(
                                "bias_gelu_forward_peeled",
                                "824c49f1eaa6",
                                (Axis(("...",), "single"), Axis(("N",), "grid")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("bias", (("N",),), ("N",)),
                                    Operand("y", (("N",), ("...",)), ("...", "N"), written=True),
                                ),
                                scalars=(Scalar("approximate_is_tanh", "bool", "variant"),),
                                dtypes=("_index", "_float"),
                                peeled=("x", "y"),
                            ),
                        ),
                    },
                    "pointwise",
                ),
            ),
        ),
        Program(
            (
                Declared("x", "T", ("...", "N")),
                Declared("bias", "T", ("N",)),
                Declared("d_y", "T", ("...", "N")),
            ),
            (
                Declared("d_x", "T", ("...", "N"), optional=True),
                Declared("d_bias", "T", ("N",), optional=True),
            ),
            (Declared("d_bias_parts", "_float", ("rows_piece", "N")),),
            bias_gelu_backward_scalars,
            (
                Stage(
                    "bias_gelu_backward",
                    {
                        "looped": (
                            Kernel(
                                "bias_gelu_backward_looped",
                                "46d52f2d2b09",
                                (Axis(("...",), "looped"), Axis(("N",), "grid")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                    Operand("bias", (("N",),), ("N",)),
                                    Operand("d_x", (("...",), ("N",)), ("...", "N"), written=True),
                                    Operand("d_bias", (("N",),), ("N",), written=True),
                                ),
                                scalars=(
                                    Scalar("approximate_is_tanh", "bool", "variant"),
                                    Scalar("has_d_x", "bool", "variant"),
                                    Scalar("has_d_bias", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                        ),
                        "pointwise": (
                            Kernel(
                                "bias_gelu_backward_pointwise",
                                "a390ddaca2a5",
                                (Axis(("...",), "grid"), Axis(("N",), "grid")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                    Operand("bias", (("N",),), ("N",)),
                                    Operand("d_x", (("...",), ("N",)), ("...", "N"), written=True),
                                ),
                                scalars=(Scalar("approximate_is_tanh", "bool", "variant"),),
                                dtypes=("_index", "_float"),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "bias_gelu_backward_split",
                                "4ab2347af15a",
                                (Axis(("...",), "split", part="rows_piece"), Axis(("N",), "grid")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                    Operand("bias", (("N",),), ("N",)),
                                    Operand("d_x", (("...",), ("N",)), ("...", "N"), written=True),
                                    Operand(
                                        "d_bias_parts",
                                        (("N",), ("rows_piece",)),
                                        ("N",),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("approximate_is_tanh", "bool", "variant"),
                                    Scalar("has_d_x", "bool", "variant"),
                                    Scalar("has_d_bias", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                            Kernel(
                                "bias_gelu_backward_split_finish",
                                "17b0b31ea72e",
                                (Axis(("rows_piece",), "looped"), Axis(("N",), "grid")),
                                (
                                    Operand(
                                        "d_bias_parts",
                                        (("rows_piece",), ("N",)),
                                        ("rows_piece", "N"),
                                    ),
                                    Operand("d_bias", (("N",),), ("N",), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                        ),
                    },
                    "split",
                ),
            ),
            conditions={"d_bias_parts": "has_d_bias"},
        ),
        {"x": "d_x", "bias": "d_bias"},
    ),
)
