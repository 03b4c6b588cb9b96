"""What the planner knows of the kernels of linear. Written by opspec: change the spec."""

from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Stage


def linear_forward_scalars(call, attrs, given):
    has_bias = "bias" in given
    activation_is_silu = attrs["activation"] == "silu"
    activation_is_gelu = attrs["activation"] == "gelu"
    activation_is_relu = attrs["activation"] == "relu"
    or_activation_is_gelu = activation_is_gelu or (activation_is_silu and (not activation_is_gelu))
    or_activation_is_relu = activation_is_relu or (not activation_is_relu and or_activation_is_gelu)
    has_saved_z = "saved_z" in given
    return {
        "has_bias": has_bias,
        "activation_is_silu": activation_is_silu,
        "activation_is_gelu": activation_is_gelu,
        "activation_is_relu": activation_is_relu,
        "or_activation_is_relu": or_activation_is_relu,
        "has_saved_z": has_saved_z,
    }


def linear_backward_scalars(call, attrs, given):
    activation_is_silu = attrs["activation"] == "silu"
    activation_is_gelu = attrs["activation"] == "gelu"
    activation_is_relu = attrs["activation"] == "relu"
    or_has_d_x = "d_x" in given or "d_weight" in given
    has_d_bias = "d_bias" in given
    has_d_x = "d_x" in given
    has_d_weight = "d_weight" in given
    return {
        "activation_is_silu": activation_is_silu,
        "activation_is_gelu": activation_is_gelu,
        "activation_is_relu": activation_is_relu,
        "or_has_d_x": or_has_d_x,
        "has_d_bias": has_d_bias,
        "has_d_x": has_d_x,
        "has_d_weight": has_d_weight,
    }


PROGRAMS = (
    Programs(
        {"T": "float"},
        Program(
            (
                Declared("x", "T", ("...", "K")),
                Declared("weight", "T", ("N", "K")),
                Declared("bias", "T", ("N",), optional=True),
            ),
            (
                Declared("y", "T", ("...", "N")),
                Declared("saved_z", "T", ("...", "N"), optional=True),
            ),
            (
                Declared("product_parts", "_float", ("k_piece", "...", "N")),
                Declared("product", "_float", ("...", "N")),
            ),
            linear_forward_scalars,
            (
                Stage(
                    "linear_forward",
                    {
                        "tiled": (
                            Kernel(
                                "linear_forward_tiled",
                                "adc08a8b797e",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("N",), "grid"),
                                    Axis(("K",), "looped"),
                                ),
                                (
                                    Operand("x", (("...",), ("K",)), ("...", "K")),
                                    Operand("weight", (("N",), ("K",)), ("N", "K")),
                                    Operand("bias", (("N",),), ("N",)),
                                    Operand("y", (("...",), ("N",)), ("...", "N"), written=True),
                                    Operand(
                                        "saved_z",
                                        (("...",), ("N",)),
                                        ("...", "N"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("has_bias", "bool", "variant"),
                                    Scalar("activation_is_silu", "bool", "variant"),
                                    Scalar("activation_is_gelu", "bool", "variant"),
                                    Scalar("activation_is_relu", "bool", "variant"),
                                    Scalar("or_activation_is_relu", "bool", "variant"),
                                    Scalar("has_saved_z", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=13,
                                reductions=1,
                                accumulators=1,
                                dots=((0, 1, 2),),
                                multiplied=("T",),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "linear_forward_split",
                                "742ee3430fee",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("N",), "grid"),
                                    Axis(("K",), "split", part="k_piece"),
                                ),
                                (
                                    Operand("x", (("...",), ("K",)), ("...", "K")),
                                    Operand("weight", (("N",), ("K",)), ("N", "K")),
                                    Operand(
                                        "product_parts",
                                        (("...",), ("N",), ("k_piece",)),
                                        ("...", "N"),
                                        written=True,
                                    ),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=3,
                                reductions=1,
                                accumulators=1,
                                dots=((0, 1, 2),),
                                multiplied=("T",),
                            ),
                            Kernel(
                                "linear_forward_split_finish",
                                "2543ec2fe48f",
                                (
                                    Axis(("k_piece",), "looped"),
                                    Axis(("...",), "grid"),
                                    Axis(("N",), "grid"),
                                ),
                                (
                                    Operand(
                                        "product_parts",
                                        (("k_piece",), ("...",), ("N",)),
                                        ("k_piece", "...", "N"),
                                    ),
                                    Operand("bias", (("N",),), ("N",)),
                                    Operand("y", (("...",), ("N",)), ("...", "N"), written=True),
                                    Operand(
                                        "saved_z",
                                        (("...",), ("N",)),
                                        ("...", "N"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("has_bias", "bool", "variant"),
                                    Scalar("activation_is_silu", "bool", "variant"),
                                    Scalar("activation_is_gelu", "bool", "variant"),
                                    Scalar("activation_is_relu", "bool", "variant"),
                                    Scalar("or_activation_is_relu", "bool", "variant"),
                                    Scalar("has_saved_z", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=12,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                        ),
                        "persistent": (
                            Kernel(
                                "linear_forward_persistent",
                                "8ad7673f28b5",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("N",), "grid"),
                                    Axis(("K",), "looped"),
                                ),
                                (
                                    Operand("x", (("...",), ("K",)), ("...", "K")),
                                    Operand("weight", (("N",), ("K",)), ("N", "K")),
                                    Operand("bias", (("N",),), ("N",)),
                                    Operand("y", (("...",), ("N",)), ("...", "N"), written=True),
                                    Operand(
                                        "saved_z",
                                        (("...",), ("N",)),
                                        ("...", "N"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("has_bias", "bool", "variant"),
                                    Scalar("activation_is_silu", "bool", "variant"),
                                    Scalar("activation_is_gelu", "bool", "variant"),
                                    Scalar("activation_is_relu", "bool", "variant"),
                                    Scalar("or_activation_is_relu", "bool", "variant"),
                                    Scalar("has_saved_z", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=13,
                                reductions=1,
                                accumulators=1,
                                dots=((0, 1, 2),),
                                multiplied=("T",),
                                described=("x", "weight"),
                            ),
                        ),
                        "unfused": (
                            Kernel(
                                "linear_forward_unfused1",
                                "matmul",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("N",), "grid"),
                                    Axis(("K",), "grid"),
                                ),
                                (
                                    Operand("x", (("...",), ("K",)), ("...", "K")),
                                    Operand("weight", (("N",), ("K",)), ("N", "K")),
                                    Operand(
                                        "product",
                                        (("...",), ("N",)),
                                        ("...", "N"),
                                        written=True,
                                    ),
                                ),
                                routine="matmul",
                            ),
                            Kernel(
                                "linear_forward_unfused_finish",
                                "1817aef6459a",
                                (Axis(("...",), "grid"), Axis(("N",), "grid")),
                                (
                                    Operand("product", (("...",), ("N",)), ("...", "N")),
                                    Operand("bias", (("N",),), ("N",)),
                                    Operand("y", (("...",), ("N",)), ("...", "N"), written=True),
                                    Operand(
                                        "saved_z",
                                        (("...",), ("N",)),
                                        ("...", "N"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("has_bias", "bool", "variant"),
                                    Scalar("activation_is_silu", "bool", "variant"),
                                    Scalar("activation_is_gelu", "bool", "variant"),
                                    Scalar("activation_is_relu", "bool", "variant"),
                                    Scalar("or_activation_is_relu", "bool", "variant"),
                                    Scalar("has_saved_z", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=11,
                            ),
                        ),
                    },
                    "tiled",
                ),
            ),
            saved_if={
                "saved_z": lambda call: call.attrs["activation"] == "relu" or (call.attrs["activation"] != "relu" and (call.attrs["activation"] == "gelu" or (call.attrs["activation"] == "silu" and call.attrs["activation"] != "gelu"))),
            },
        ),
        Program(
            (
                Declared("x", "T", ("...", "K")),
                Declared("weight", "T", ("N", "K")),
                Declared("saved_z", "T", ("...", "N")),
                Declared("d_y", "T", ("...", "N")),
            ),
            (
                Declared("d_x", "T", ("...", "K"), optional=True),
                Declared("d_weight", "T", ("N", "K"), optional=True),
                Declared("d_bias", "T", ("N",), optional=True),
            ),
            (
                Declared("cast_d_z", "T", ("...", "N")),
                Declared("d_bias_parts", "_float", ("rows_piece", "N")),
                Declared("d_x_parts", "_float", ("n_piece", "...", "K")),
                Declared("d_weight_parts", "_float", ("rows_piece_2", "N", "K")),
            ),
            linear_backward_scalars,
            (
                Stage(
                    "linear_backward1",
                    {
                        "looped": (
                            Kernel(
                                "linear_backward1_looped",
                                "33b488cc52a2",
                                (Axis(("...",), "looped"), Axis(("N",), "grid")),
                                (
                                    Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                    Operand("saved_z", (("...",), ("N",)), ("...", "N")),
                                    Operand(
                                        "cast_d_z",
                                        (("...",), ("N",)),
                                        ("...", "N"),
                                        written=True,
                                    ),
                                    Operand("d_bias", (("N",),), ("N",), written=True),
                                ),
                                scalars=(
                                    Scalar("activation_is_silu", "bool", "variant"),
                                    Scalar("activation_is_gelu", "bool", "variant"),
                                    Scalar("activation_is_relu", "bool", "variant"),
                                    Scalar("or_has_d_x", "bool", "variant"),
                                    Scalar("has_d_bias", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float", "T"),
                                passes=1,
                                operations=24,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                        ),
                        "pointwise": (
                            Kernel(
                                "linear_backward1_pointwise",
                                "f948ab2dca3d",
                                (Axis(("...", "N"), "grid"),),
                                (
                                    Operand("d_y", (("...", "N"),), ("...", "N")),
                                    Operand("saved_z", (("...", "N"),), ("...", "N")),
                                    Operand(
                                        "cast_d_z",
                                        (("...", "N"),),
                                        ("...", "N"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("activation_is_silu", "bool", "variant"),
                                    Scalar("activation_is_gelu", "bool", "variant"),
                                    Scalar("activation_is_relu", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float", "T"),
                                operations=23,
                            ),
                        ),
                        "split": (
                            Kernel(
                                "linear_backward1_split",
                                "3e414ce375a6",
                                (Axis(("...",), "split", part="rows_piece"), Axis(("N",), "grid")),
                                (
                                    Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                    Operand("saved_z", (("...",), ("N",)), ("...", "N")),
                                    Operand(
                                        "cast_d_z",
                                        (("...",), ("N",)),
                                        ("...", "N"),
                                        written=True,
                                    ),
                                    Operand(
                                        "d_bias_parts",
                                        (("N",), ("rows_piece",)),
                                        ("N",),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("activation_is_silu", "bool", "variant"),
                                    Scalar("activation_is_gelu", "bool", "variant"),
                                    Scalar("activation_is_relu", "bool", "variant"),
                                    Scalar("or_has_d_x", "bool", "variant"),
                                    Scalar("has_d_bias", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float", "T"),
                                passes=1,
                                operations=24,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                            Kernel(
                                "linear_backward1_split_finish",
                                "10120ce7bcb3",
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
                Stage(
                    "linear_backward2",
                    {
                        "tiled": (
                            Kernel(
                                "linear_backward2_tiled",
                                "f0fd9a41841e",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("K",), "grid"),
                                    Axis(("N",), "looped"),
                                ),
                                (
                                    Operand("cast_d_z", (("...",), ("N",)), ("...", "N")),
                                    Operand("weight", (("K",), ("N",)), ("N", "K")),
                                    Operand("d_x", (("...",), ("K",)), ("...", "K"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=3,
                                reductions=1,
                                accumulators=1,
                                dots=((0, 1, 2),),
                                multiplied=("T",),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "linear_backward2_split",
                                "2810955cfd6f",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("K",), "grid"),
                                    Axis(("N",), "split", part="n_piece"),
                                ),
                                (
                                    Operand("cast_d_z", (("...",), ("N",)), ("...", "N")),
                                    Operand("weight", (("K",), ("N",)), ("N", "K")),
                                    Operand(
                                        "d_x_parts",
                                        (("...",), ("K",), ("n_piece",)),
                                        ("...", "K"),
                                        written=True,
                                    ),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=3,
                                reductions=1,
                                accumulators=1,
                                dots=((0, 1, 2),),
                                multiplied=("T",),
                            ),
                            Kernel(
                                "linear_backward2_split_finish",
                                "c981bfd1445f",
                                (Axis(("n_piece",), "looped"), Axis(("...", "K"), "grid")),
                                (
                                    Operand(
                                        "d_x_parts",
                                        (("n_piece",), ("...", "K")),
                                        ("n_piece", "...", "K"),
                                    ),
                                    Operand("d_x", (("...", "K"),), ("...", "K"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=2,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                        ),
                        "persistent": (
                            Kernel(
                                "linear_backward2_persistent",
                                "cf7727d13303",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("K",), "grid"),
                                    Axis(("N",), "looped"),
                                ),
                                (
                                    Operand("cast_d_z", (("...",), ("N",)), ("...", "N")),
                                    Operand("weight", (("K",), ("N",)), ("N", "K")),
                                    Operand("d_x", (("...",), ("K",)), ("...", "K"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=3,
                                reductions=1,
                                accumulators=1,
                                dots=((0, 1, 2),),
                                multiplied=("T",),
                                described=("cast_d_z", "weight"),
                            ),
                        ),
                        "library": (
                            Kernel(
                                "linear_backward2_library",
                                "matmul",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("K",), "grid"),
                                    Axis(("N",), "grid"),
                                ),
                                (
                                    Operand("weight", (("K",), ("N",)), ("N", "K")),
                                    Operand("cast_d_z", (("...",), ("N",)), ("...", "N")),
                                    Operand("d_x", (("...",), ("K",)), ("...", "K"), written=True),
                                ),
                                routine="matmul",
                            ),
                        ),
                    },
                    "tiled",
                ),
                Stage(
                    "linear_backward3",
                    {
                        "tiled": (
                            Kernel(
                                "linear_backward3_tiled",
                                "d394a45f2fb4",
                                (
                                    Axis(("N",), "grid"),
                                    Axis(("K",), "grid"),
                                    Axis(("...",), "looped"),
                                ),
                                (
                                    Operand("cast_d_z", (("N",), ("...",)), ("...", "N")),
                                    Operand("x", (("K",), ("...",)), ("...", "K")),
                                    Operand("d_weight", (("N",), ("K",)), ("N", "K"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=3,
                                reductions=1,
                                accumulators=1,
                                dots=((0, 1, 2),),
                                multiplied=("T",),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "linear_backward3_split",
                                "ddf46294ebad",
                                (
                                    Axis(("N",), "grid"),
                                    Axis(("K",), "grid"),
                                    Axis(("...",), "split", part="rows_piece_2"),
                                ),
                                (
                                    Operand("cast_d_z", (("N",), ("...",)), ("...", "N")),
                                    Operand("x", (("K",), ("...",)), ("...", "K")),
                                    Operand(
                                        "d_weight_parts",
                                        (("N",), ("K",), ("rows_piece_2",)),
                                        ("N", "K"),
                                        written=True,
                                    ),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=3,
                                reductions=1,
                                accumulators=1,
                                dots=((0, 1, 2),),
                                multiplied=("T",),
                            ),
                            Kernel(
                                "linear_backward3_split_finish",
                                "0cb92cb0fe04",
                                (Axis(("rows_piece_2",), "looped"), Axis(("N", "K"), "grid")),
                                (
                                    Operand(
                                        "d_weight_parts",
                                        (("rows_piece_2",), ("N", "K")),
                                        ("rows_piece_2", "N", "K"),
                                    ),
                                    Operand("d_weight", (("N", "K"),), ("N", "K"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=2,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                        ),
                        "persistent": (
                            Kernel(
                                "linear_backward3_persistent",
                                "3d7c77273b2f",
                                (
                                    Axis(("N",), "grid"),
                                    Axis(("K",), "grid"),
                                    Axis(("...",), "looped"),
                                ),
                                (
                                    Operand("cast_d_z", (("N",), ("...",)), ("...", "N")),
                                    Operand("x", (("K",), ("...",)), ("...", "K")),
                                    Operand("d_weight", (("N",), ("K",)), ("N", "K"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=3,
                                reductions=1,
                                accumulators=1,
                                dots=((0, 1, 2),),
                                multiplied=("T",),
                                described=("cast_d_z", "x"),
                            ),
                        ),
                        "library": (
                            Kernel(
                                "linear_backward3_library",
                                "matmul",
                                (
                                    Axis(("N",), "grid"),
                                    Axis(("K",), "grid"),
                                    Axis(("...",), "grid"),
                                ),
                                (
                                    Operand("x", (("K",), ("...",)), ("...", "K")),
                                    Operand("cast_d_z", (("N",), ("...",)), ("...", "N")),
                                    Operand("d_weight", (("N",), ("K",)), ("N", "K"), written=True),
                                ),
                                routine="matmul",
                            ),
                        ),
                    },
                    "tiled",
                ),
            ),
            conditions={
                "cast_d_z": "or_has_d_x",
                "d_bias_parts": "has_d_bias",
                "d_x_parts": "has_d_x",
                "d_weight_parts": "has_d_weight",
            },
        ),
        {"x": "d_x", "weight": "d_weight", "bias": "d_bias"},
    ),
)
