"""What the planner knows of the kernels of causal_conv1d. Written by opspec: change the spec."""

from opspec.runtime import host
from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Stage


def causal_conv1d_forward_scalars(call, attrs, given):
    sub_w_count = call.sizes["W"] - 1
    l_count = call.sizes["L"]
    has_bias = "bias" in given
    activation_is_silu = attrs["activation"] == "silu"
    reach = l_count + call.sizes["W"] + host.abs(sub_w_count)
    return {
        "sub_w_count": sub_w_count,
        "l_count": l_count,
        "has_bias": has_bias,
        "activation_is_silu": activation_is_silu,
        "reach": reach,
    }


def causal_conv1d_backward_scalars(call, attrs, given):
    sub_w_count = call.sizes["W"] - 1
    l_count = call.sizes["L"]
    has_bias = "bias" in given
    activation_is_silu = attrs["activation"] == "silu"
    has_d_x = "d_x" in given
    and_has_bias = has_bias and "d_bias" in given
    has_d_weight = "d_weight" in given
    reach = l_count + call.sizes["W"] + host.abs(sub_w_count)
    or_has_bias = (has_bias and activation_is_silu) and "d_bias" in given or (activation_is_silu and has_d_x)
    or_has_bias_2 = or_has_bias or (activation_is_silu and has_d_weight)
    sub_w_count_2 = 1 - call.sizes["W"]
    abs_w_count = host.abs(sub_w_count_2)
    reach_2 = l_count + (call.sizes["W"] + abs_w_count) + (l_count + abs_w_count + l_count + 1)
    return {
        "sub_w_count": sub_w_count,
        "l_count": l_count,
        "has_bias": has_bias,
        "activation_is_silu": activation_is_silu,
        "has_d_x": has_d_x,
        "and_has_bias": and_has_bias,
        "has_d_weight": has_d_weight,
        "reach": reach,
        "or_has_bias_2": or_has_bias_2,
        "sub_w_count_2": sub_w_count_2,
        "reach_2": reach_2,
    }


PROGRAMS = (
    Programs(
        {"T": "float"},
        Program(
            (
                Declared("x", "T", ("B", "C", "L")),
                Declared("weight", "T", ("C", "W")),
                Declared("bias", "T", ("C",), optional=True),
            ),
            (Declared("y", "T", ("B", "C", "L")),),
            (Declared("product_parts", "_float", ("w_piece", "B", "C", "L")),),
            causal_conv1d_forward_scalars,
            (
                Stage(
                    "causal_conv1d_forward",
                    {
                        "looped": (
                            Kernel(
                                "causal_conv1d_forward_looped",
                                "e8ad76a52f98",
                                (
                                    Axis(("B",), "grid"),
                                    Axis(("C",), "grid"),
                                    Axis(("L",), "grid"),
                                    Axis(("W",), "looped"),
                                ),
                                (
                                    Operand("x", (("B",), ("C",), ("L",)), ("B", "C", "L", "W")),
                                    Operand("weight", (("C",), ("W",)), ("C", "W")),
                                    Operand("bias", (("C",),), ("C",)),
                                    Operand(
                                        "y",
                                        (("B",), ("C",), ("L",)),
                                        ("B", "C", "L"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("sub_w_count", "int", "plan"),
                                    Scalar("l_count", "int", "plan"),
                                    Scalar("has_bias", "bool", "variant"),
                                    Scalar("activation_is_silu", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                reductions=1,
                                accumulators=1,
                                reach="reach",
                                folds=(3,),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "causal_conv1d_forward_split",
                                "59b67bcbef31",
                                (
                                    Axis(("B",), "grid"),
                                    Axis(("C",), "grid"),
                                    Axis(("L",), "grid"),
                                    Axis(("W",), "split", part="w_piece"),
                                ),
                                (
                                    Operand("x", (("B",), ("C",), ("L",)), ("B", "C", "L", "W")),
                                    Operand("weight", (("C",), ("W",)), ("C", "W")),
                                    Operand(
                                        "product_parts",
                                        (("B",), ("C",), ("L",), ("w_piece",)),
                                        ("B", "C", "L"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("sub_w_count", "int", "plan"),
                                    Scalar("l_count", "int", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                reductions=1,
                                accumulators=1,
                                reach="reach",
                                folds=(3,),
                            ),
                            Kernel(
                                "causal_conv1d_forward_split_finish",
                                "e555045e7aa0",
                                (
                                    Axis(("w_piece",), "looped"),
                                    Axis(("B", "L"), "grid"),
                                    Axis(("C",), "grid"),
                                ),
                                (
                                    Operand(
                                        "product_parts",
                                        (("w_piece",), ("B", "L"), ("C",)),
                                        ("w_piece", "B", "C", "L"),
                                    ),
                                    Operand("bias", (("C",),), ("C",)),
                                    Operand(
                                        "y",
                                        (("B", "L"), ("C",)),
                                        ("B", "C", "L"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("has_bias", "bool", "variant"),
                                    Scalar("activation_is_silu", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                        ),
                    },
                    "looped",
                ),
            ),
        ),
        Program(
            (
                Declared("x", "T", ("B", "C", "L")),
                Declared("weight", "T", ("C", "W")),
                Declared("bias", "T", ("C",), optional=True),
                Declared("d_y", "T", ("B", "C", "L")),
            ),
            (
                Declared("d_x", "T", ("B", "C", "L"), optional=True),
                Declared("d_weight", "T", ("C", "W"), optional=True),
                Declared("d_bias", "T", ("C",), optional=True),
            ),
            (
                Declared("d_z", "T", ("B", "C", "L")),
                Declared("d_z_2", "T", ("B", "C", "L")),
                Declared("d_weight_parts", "_float", ("b_piece", "l_piece", "C", "W")),
                Declared("d_z_3", "T", ("B", "C", "L")),
                Declared("product_parts", "_float", ("w_piece", "B", "C", "L")),
                Declared("d_weight_parts_2", "_float", ("b_piece_2", "l_piece_2", "C", "W")),
                Declared("d_bias_parts", "_float", ("b_l_piece", "C")),
                Declared("d_x_parts", "_float", ("w_piece_2", "B", "C", "L")),
            ),
            causal_conv1d_backward_scalars,
            (
                Stage(
                    "causal_conv1d_backward1",
                    {
                        "walk": (
                            Kernel(
                                "causal_conv1d_backward1_walk",
                                "0c0e22dcd8cf",
                                (
                                    Axis(("B",), "split", part="b_piece"),
                                    Axis(("C",), "grid"),
                                    Axis(("L",), "split", part="l_piece"),
                                    Axis(("W",), "resident"),
                                ),
                                (
                                    Operand("x", (("B",), ("C",), ("L",)), ("B", "C", "L", "W")),
                                    Operand("weight", (("C",), ("W",)), ("C", "W")),
                                    Operand("bias", (("C",),), ("C",)),
                                    Operand("d_y", (("B",), ("C",), ("L",)), ("B", "C", "L")),
                                    Operand(
                                        "d_z",
                                        (("B",), ("C",), ("L",)),
                                        ("B", "C", "L"),
                                        written=True,
                                    ),
                                    Operand(
                                        "d_z_2",
                                        (("B",), ("C",), ("L",)),
                                        ("B", "C", "L"),
                                        written=True,
                                    ),
                                    Operand(
                                        "d_weight_parts",
                                        (("C",), ("W",), ("b_piece",), ("l_piece",)),
                                        ("C", "W"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("sub_w_count", "int", "plan"),
                                    Scalar("l_count", "int", "plan"),
                                    Scalar("has_bias", "bool", "variant"),
                                    Scalar("activation_is_silu", "bool", "variant"),
                                    Scalar("has_d_x", "bool", "variant"),
                                    Scalar("and_has_bias", "bool", "variant"),
                                    Scalar("has_d_weight", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float", "T"),
                                passes=1,
                                reductions=2,
                                accumulators=1,
                                reach="reach",
                                folds=(2,),
                            ),
                            Kernel(
                                "causal_conv1d_backward1_walk_finish",
                                "a63b6acc0c0a",
                                (Axis(("b_piece", "l_piece"), "looped"), Axis(("C", "W"), "grid")),
                                (
                                    Operand(
                                        "d_weight_parts",
                                        (("b_piece", "l_piece"), ("C", "W")),
                                        ("b_piece", "l_piece", "C", "W"),
                                    ),
                                    Operand("d_weight", (("C", "W"),), ("C", "W"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                        ),
                        "wide": (
                            Kernel(
                                "causal_conv1d_backward1_wide",
                                "b5050c5b6e21",
                                (
                                    Axis(("B",), "split", part="b_piece"),
                                    Axis(("C",), "grid"),
                                    Axis(("L",), "split", part="l_piece"),
                                    Axis(("W",), "resident"),
                                ),
                                (
                                    Operand("x", (("B",), ("C",), ("L",)), ("B", "C", "L", "W")),
                                    Operand("weight", (("C",), ("W",)), ("C", "W")),
                                    Operand("bias", (("C",),), ("C",)),
                                    Operand("d_y", (("B",), ("C",), ("L",)), ("B", "C", "L")),
                                    Operand(
                                        "d_z",
                                        (("B",), ("C",), ("L",)),
                                        ("B", "C", "L"),
                                        written=True,
                                    ),
                                    Operand(
                                        "d_z_2",
                                        (("B",), ("C",), ("L",)),
                                        ("B", "C", "L"),
                                        written=True,
                                    ),
                                    Operand(
                                        "d_weight_parts",
                                        (("C",), ("W",), ("b_piece",), ("l_piece",)),
                                        ("C", "W"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("sub_w_count", "int", "plan"),
                                    Scalar("l_count", "int", "plan"),
                                    Scalar("has_bias", "bool", "variant"),
                                    Scalar("activation_is_silu", "bool", "variant"),
                                    Scalar("has_d_x", "bool", "variant"),
                                    Scalar("and_has_bias", "bool", "variant"),
                                    Scalar("has_d_weight", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float", "T"),
                                passes=1,
                                reductions=2,
                                accumulators=1,
                                reach="reach",
                                folds=(2,),
                            ),
                            Kernel(
                                "causal_conv1d_backward1_walk_finish",
                                "a63b6acc0c0a",
                                (Axis(("b_piece", "l_piece"), "looped"), Axis(("C", "W"), "grid")),
                                (
                                    Operand(
                                        "d_weight_parts",
                                        (("b_piece", "l_piece"), ("C", "W")),
                                        ("b_piece", "l_piece", "C", "W"),
                                    ),
                                    Operand("d_weight", (("C", "W"),), ("C", "W"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                        ),
                        "held": (
                            Kernel(
                                "causal_conv1d_backward1_held",
                                "31acc72cb36d",
                                (
                                    Axis(("B",), "resident"),
                                    Axis(("C",), "grid"),
                                    Axis(("L",), "resident"),
                                    Axis(("W",), "looped"),
                                ),
                                (
                                    Operand("x", (("B",), ("C",), ("L",)), ("B", "C", "L", "W")),
                                    Operand("weight", (("C",), ("W",)), ("C", "W")),
                                    Operand("bias", (("C",),), ("C",)),
                                    Operand("d_y", (("B",), ("C",), ("L",)), ("B", "C", "L")),
                                    Operand("d_weight", (("C",), ("W",)), ("C", "W"), written=True),
                                    Operand(
                                        "d_z",
                                        (("B",), ("C",), ("L",)),
                                        ("B", "C", "L"),
                                        written=True,
                                    ),
                                    Operand(
                                        "d_z_2",
                                        (("B",), ("C",), ("L",)),
                                        ("B", "C", "L"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("sub_w_count", "int", "plan"),
                                    Scalar("l_count", "int", "plan"),
                                    Scalar("has_bias", "bool", "variant"),
                                    Scalar("activation_is_silu", "bool", "variant"),
                                    Scalar("has_d_weight", "bool", "variant"),
                                    Scalar("has_d_x", "bool", "variant"),
                                    Scalar("and_has_bias", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float", "T"),
                                passes=2,
                                reductions=2,
                                accumulators=1,
                                reach="reach",
                                folds=(3,),
                            ),
                        ),
                        "apart": (
                            Stage(
                                "causal_conv1d_backward1_apart1",
                                {
                                    "looped": (
                                        Kernel(
                                            "causal_conv1d_backward1_apart1_looped",
                                            "6a7f967b2d73",
                                            (
                                                Axis(("B",), "grid"),
                                                Axis(("C",), "grid"),
                                                Axis(("L",), "grid"),
                                                Axis(("W",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "x",
                                                    (("B",), ("C",), ("L",)),
                                                    ("B", "C", "L", "W"),
                                                ),
                                                Operand("weight", (("C",), ("W",)), ("C", "W")),
                                                Operand(
                                                    "d_y",
                                                    (("B",), ("C",), ("L",)),
                                                    ("B", "C", "L"),
                                                ),
                                                Operand("bias", (("C",),), ("C",)),
                                                Operand(
                                                    "d_z",
                                                    (("B",), ("C",), ("L",)),
                                                    ("B", "C", "L"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "d_z_2",
                                                    (("B",), ("C",), ("L",)),
                                                    ("B", "C", "L"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "d_z_3",
                                                    (("B",), ("C",), ("L",)),
                                                    ("B", "C", "L"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("sub_w_count", "int", "plan"),
                                                Scalar("l_count", "int", "plan"),
                                                Scalar("has_bias", "bool", "variant"),
                                                Scalar("activation_is_silu", "bool", "variant"),
                                                Scalar("has_d_x", "bool", "variant"),
                                                Scalar("and_has_bias", "bool", "variant"),
                                                Scalar("has_d_weight", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach",
                                            folds=(3,),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "causal_conv1d_backward1_apart1_split",
                                            "59b67bcbef31",
                                            (
                                                Axis(("B",), "grid"),
                                                Axis(("C",), "grid"),
                                                Axis(("L",), "grid"),
                                                Axis(("W",), "split", part="w_piece"),
                                            ),
                                            (
                                                Operand(
                                                    "x",
                                                    (("B",), ("C",), ("L",)),
                                                    ("B", "C", "L", "W"),
                                                ),
                                                Operand("weight", (("C",), ("W",)), ("C", "W")),
                                                Operand(
                                                    "product_parts",
                                                    (("B",), ("C",), ("L",), ("w_piece",)),
                                                    ("B", "C", "L"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("sub_w_count", "int", "plan"),
                                                Scalar("l_count", "int", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach",
                                            folds=(3,),
                                        ),
                                        Kernel(
                                            "causal_conv1d_backward1_apart1_split_finish",
                                            "069e9c4d65cf",
                                            (
                                                Axis(("w_piece",), "looped"),
                                                Axis(("B", "L"), "grid"),
                                                Axis(("C",), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "product_parts",
                                                    (("w_piece",), ("B", "L"), ("C",)),
                                                    ("w_piece", "B", "C", "L"),
                                                ),
                                                Operand(
                                                    "d_y",
                                                    (("B", "L"), ("C",)),
                                                    ("B", "C", "L"),
                                                ),
                                                Operand("bias", (("C",),), ("C",)),
                                                Operand(
                                                    "d_z",
                                                    (("B", "L"), ("C",)),
                                                    ("B", "C", "L"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "d_z_2",
                                                    (("B", "L"), ("C",)),
                                                    ("B", "C", "L"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "d_z_3",
                                                    (("B", "L"), ("C",)),
                                                    ("B", "C", "L"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("or_has_bias_2", "bool", "variant"),
                                                Scalar("has_bias", "bool", "variant"),
                                                Scalar("activation_is_silu", "bool", "variant"),
                                                Scalar("has_d_x", "bool", "variant"),
                                                Scalar("and_has_bias", "bool", "variant"),
                                                Scalar("has_d_weight", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(0,),
                                        ),
                                    ),
                                },
                                "looped",
                            ),
                            Stage(
                                "causal_conv1d_backward1_apart2",
                                {
                                    "looped": (
                                        Kernel(
                                            "causal_conv1d_backward1_apart2_looped",
                                            "5f99b138f355",
                                            (
                                                Axis(("B",), "looped"),
                                                Axis(("C",), "grid"),
                                                Axis(("L",), "looped"),
                                                Axis(("W",), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "x",
                                                    (("B",), ("C",), ("L",)),
                                                    ("B", "C", "L", "W"),
                                                ),
                                                Operand(
                                                    "d_z_3",
                                                    (("B",), ("C",), ("L",)),
                                                    ("B", "C", "L"),
                                                ),
                                                Operand(
                                                    "d_weight",
                                                    (("C",), ("W",)),
                                                    ("C", "W"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("sub_w_count", "int", "plan"),
                                                Scalar("l_count", "int", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach",
                                            folds=(2,),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "causal_conv1d_backward1_apart2_split",
                                            "cd8b5bc5ef44",
                                            (
                                                Axis(("B",), "split", part="b_piece_2"),
                                                Axis(("C",), "grid"),
                                                Axis(("L",), "split", part="l_piece_2"),
                                                Axis(("W",), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "x",
                                                    (("B",), ("C",), ("L",)),
                                                    ("B", "C", "L", "W"),
                                                ),
                                                Operand(
                                                    "d_z_3",
                                                    (("B",), ("C",), ("L",)),
                                                    ("B", "C", "L"),
                                                ),
                                                Operand(
                                                    "d_weight_parts_2",
                                                    (
                                                        ("C",),
                                                        ("W",),
                                                        ("b_piece_2",),
                                                        ("l_piece_2",),
                                                    ),
                                                    ("C", "W"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("sub_w_count", "int", "plan"),
                                                Scalar("l_count", "int", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach",
                                            folds=(2,),
                                        ),
                                        Kernel(
                                            "causal_conv1d_backward1_apart2_split_finish",
                                            "e14cca8585b3",
                                            (
                                                Axis(("b_piece_2", "l_piece_2"), "looped"),
                                                Axis(("C", "W"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "d_weight_parts_2",
                                                    (("b_piece_2", "l_piece_2"), ("C", "W")),
                                                    ("b_piece_2", "l_piece_2", "C", "W"),
                                                ),
                                                Operand(
                                                    "d_weight",
                                                    (("C", "W"),),
                                                    ("C", "W"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(0,),
                                        ),
                                    ),
                                },
                                "looped",
                            ),
                        ),
                    },
                    "apart",
                ),
                Stage(
                    "causal_conv1d_backward2",
                    {
                        "looped": (
                            Kernel(
                                "causal_conv1d_backward2_looped",
                                "0f9a9a4a5075",
                                (Axis(("B", "L"), "looped"), Axis(("C",), "grid")),
                                (
                                    Operand("d_z_2", (("B", "L"), ("C",)), ("B", "C", "L")),
                                    Operand("d_bias", (("C",),), ("C",), written=True),
                                ),
                                scalars=(
                                    Scalar("and_has_bias", "bool", "variant"),
                                    Scalar("has_bias", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "causal_conv1d_backward2_split",
                                "d62aec708666",
                                (Axis(("B", "L"), "split", part="b_l_piece"), Axis(("C",), "grid")),
                                (
                                    Operand("d_z_2", (("B", "L"), ("C",)), ("B", "C", "L")),
                                    Operand(
                                        "d_bias_parts",
                                        (("C",), ("b_l_piece",)),
                                        ("C",),
                                        written=True,
                                    ),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                            Kernel(
                                "causal_conv1d_backward2_split_finish",
                                "b097c0924961",
                                (Axis(("b_l_piece",), "looped"), Axis(("C",), "grid")),
                                (
                                    Operand(
                                        "d_bias_parts",
                                        (("b_l_piece",), ("C",)),
                                        ("b_l_piece", "C"),
                                    ),
                                    Operand("d_bias", (("C",),), ("C",), written=True),
                                ),
                                scalars=(
                                    Scalar("and_has_bias", "bool", "variant"),
                                    Scalar("has_bias", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                        ),
                    },
                    "looped",
                ),
                Stage(
                    "causal_conv1d_backward3",
                    {
                        "looped": (
                            Kernel(
                                "causal_conv1d_backward3_looped",
                                "1516eb2c8cfa",
                                (
                                    Axis(("B",), "grid"),
                                    Axis(("C",), "grid"),
                                    Axis(("L",), "grid"),
                                    Axis(("W",), "looped"),
                                ),
                                (
                                    Operand("d_z", (("B",), ("C",), ("L",)), ("B", "C", "L", "W")),
                                    Operand("weight", (("C",), ("W",)), ("C", "W")),
                                    Operand(
                                        "d_x",
                                        (("B",), ("C",), ("L",)),
                                        ("B", "C", "L"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("sub_w_count_2", "int", "plan"),
                                    Scalar("l_count", "int", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                reductions=1,
                                accumulators=1,
                                reach="reach_2",
                                folds=(3,),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "causal_conv1d_backward3_split",
                                "05ffda6a562f",
                                (
                                    Axis(("B",), "grid"),
                                    Axis(("C",), "grid"),
                                    Axis(("L",), "grid"),
                                    Axis(("W",), "split", part="w_piece_2"),
                                ),
                                (
                                    Operand("d_z", (("B",), ("C",), ("L",)), ("B", "C", "L", "W")),
                                    Operand("weight", (("C",), ("W",)), ("C", "W")),
                                    Operand(
                                        "d_x_parts",
                                        (("B",), ("C",), ("L",), ("w_piece_2",)),
                                        ("B", "C", "L"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("sub_w_count_2", "int", "plan"),
                                    Scalar("l_count", "int", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                reductions=1,
                                accumulators=1,
                                reach="reach_2",
                                folds=(3,),
                            ),
                            Kernel(
                                "causal_conv1d_backward3_split_finish",
                                "587bc8dbf12d",
                                (Axis(("w_piece_2",), "looped"), Axis(("B", "C", "L"), "grid")),
                                (
                                    Operand(
                                        "d_x_parts",
                                        (("w_piece_2",), ("B", "C", "L")),
                                        ("w_piece_2", "B", "C", "L"),
                                    ),
                                    Operand(
                                        "d_x",
                                        (("B", "C", "L"),),
                                        ("B", "C", "L"),
                                        written=True,
                                    ),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                        ),
                    },
                    "looped",
                ),
            ),
            conditions={
                "d_z": "has_d_x",
                "d_z_2": "and_has_bias",
                "d_weight_parts": "has_d_weight",
                "d_z_3": "has_d_weight",
                "product_parts": "or_has_bias_2",
                "d_weight_parts_2": "has_d_weight",
                "d_bias_parts": "and_has_bias",
                "d_x_parts": "has_d_x",
            },
        ),
        {"x": "d_x", "weight": "d_weight", "bias": "d_bias"},
    ),
)
