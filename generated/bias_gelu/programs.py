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
                                "e59ca1027697",
                                (Axis(("...",), "grid"), Axis(("N",), "grid")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("bias", (("N",),), ("N",)),
                                    Operand("y", (("...",), ("N",)), ("...", "N"), written=True),
                                ),
                                scalars=(Scalar("approximate_is_tanh", "bool", "variant"),),
                                dtypes=("_index", "_float"),
                                operations=6,
                            ),
                        ),
                        "peeled": (
                            Kernel(
                                "bias_gelu_forward_peeled",
                                "d0e3ffb1d76c",
                                (Axis(("...",), "single"), Axis(("N",), "grid")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("bias", (("N",),), ("N",)),
                                    Operand("y", (("N",), ("...",)), ("...", "N"), written=True),
                                ),
                                scalars=(Scalar("approximate_is_tanh", "bool", "variant"),),
                                dtypes=("_index", "_float"),
                                operations=6,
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
                                "9cf3013ea756",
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
                                operations=26,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                        ),
                        "pointwise": (
                            Kernel(
                                "bias_gelu_backward_pointwise",
                                "865f90a07885",
                                (Axis(("...",), "grid"), Axis(("N",), "grid")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                    Operand("bias", (("N",),), ("N",)),
                                    Operand("d_x", (("...",), ("N",)), ("...", "N"), written=True),
                                ),
                                scalars=(Scalar("approximate_is_tanh", "bool", "variant"),),
                                dtypes=("_index", "_float"),
                                operations=25,
                            ),
                        ),
                        "split": (
                            Kernel(
                                "bias_gelu_backward_split",
                                "27b84ac331c7",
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
                                operations=26,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                            Kernel(
                                "bias_gelu_backward_split_finish",
                                "c65e41c3a78d",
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
                                operations=2,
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
