"""What the planner knows of the kernels of depthwise_conv2d. Written by opspec: change the spec."""

from opspec.runtime import host
from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Stage


def depthwise_conv2d_forward_scalars(call, attrs, given):
    stride = attrs["stride"]
    padding = attrs["padding"]
    h_count = call.sizes["H"]
    w_count = call.sizes["W"]
    has_bias = "bias" in given
    activation_is_gelu = attrs["activation"] == "gelu"
    activation_is_relu = attrs["activation"] == "relu"
    abs_stride = host.abs(stride)
    abs_padding = host.abs(padding)
    reach = call.sizes["P"] * abs_stride + call.sizes["R"] + abs_padding + (call.sizes["Q"] * abs_stride + call.sizes["S"] + abs_padding)
    return {
        "stride": stride,
        "padding": padding,
        "h_count": h_count,
        "w_count": w_count,
        "has_bias": has_bias,
        "activation_is_gelu": activation_is_gelu,
        "activation_is_relu": activation_is_relu,
        "reach": reach,
    }


def depthwise_conv2d_backward_scalars(call, attrs, given):
    has_bias = "bias" in given
    activation_is_relu = attrs["activation"] == "relu"
    has_d_bias = "d_bias" in given
    and_has_bias = (has_bias and (not activation_is_relu)) and attrs["activation"] == "gelu"
    or_has_bias = and_has_bias and has_d_bias or ((has_bias and activation_is_relu) and has_d_bias)
    or_has_bias_2 = (or_has_bias or "d_x" in given) or "d_weight" in given
    stride = attrs["stride"] if or_has_bias_2 else 0
    padding = attrs["padding"] if or_has_bias_2 else 0
    h_count = call.sizes["H"]
    w_count = call.sizes["W"]
    activation_is_gelu = attrs["activation"] == "gelu"
    has_d_x = "d_x" in given
    and_has_bias_2 = has_bias and has_d_bias
    has_d_weight = "d_weight" in given
    abs_stride = host.abs(stride)
    abs_padding = host.abs(padding)
    reach = call.sizes["P"] * abs_stride + call.sizes["R"] + abs_padding + (call.sizes["Q"] * abs_stride + call.sizes["S"] + abs_padding)
    and_activation_is_relu = not activation_is_relu and activation_is_gelu
    or_has_bias_3 = (or_has_bias or (and_activation_is_relu and has_d_x)) or (and_activation_is_relu and has_d_weight)
    or_has_bias_4 = (or_has_bias_3 or (activation_is_relu and has_d_x)) or (activation_is_relu and has_d_weight)
    gt_h_count = h_count > 0
    p_count = call.sizes["P"]
    gt_w_count = w_count > 0
    q_count = call.sizes["Q"]
    r_count = call.sizes["R"]
    s_count = call.sizes["S"]
    maximum_r_count = max((r_count - 1) // max(stride, 1) + 1, 0)
    p_back_count = maximum_r_count
    maximum_s_count = max((s_count - 1) // max(stride, 1) + 1, 0)
    q_back_count = maximum_s_count
    add_h_count = h_count + abs_padding + abs_stride
    add_w_count = w_count + abs_padding + abs_stride
    add_r_count = r_count + s_count + p_count + q_count + (add_h_count + p_back_count)
    add_r_count_2 = add_r_count + (abs_stride * p_back_count + add_h_count) + (add_w_count + q_back_count)
    reach_2 = add_r_count_2 + (abs_stride * q_back_count + add_w_count)
    return {
        "stride": stride,
        "padding": padding,
        "h_count": h_count,
        "w_count": w_count,
        "has_bias": has_bias,
        "activation_is_gelu": activation_is_gelu,
        "activation_is_relu": activation_is_relu,
        "has_d_x": has_d_x,
        "and_has_bias_2": and_has_bias_2,
        "has_d_weight": has_d_weight,
        "reach": reach,
        "or_has_bias_4": or_has_bias_4,
        "gt_h_count": gt_h_count,
        "p_count": p_count,
        "gt_w_count": gt_w_count,
        "q_count": q_count,
        "r_count": r_count,
        "s_count": s_count,
        "reach_2": reach_2,
        "maximum_r_count": maximum_r_count,
        "maximum_s_count": maximum_s_count,
    }


PROGRAMS = (
    Programs(
        {"T": "float"},
        Program(
            (
                Declared("x", "T", ("B", "C", "H", "W")),
                Declared("weight", "T", ("C", "1", "R", "S")),
                Declared("bias", "T", ("C",), optional=True),
            ),
            (Declared("y", "T", ("B", "C", "P", "Q")),),
            (
                Declared("weight_repacked", "T", ("R", "S", "C")),
                Declared("product_parts", "_float", ("r_piece", "s_piece", "B", "C", "P", "Q")),
            ),
            depthwise_conv2d_forward_scalars,
            (
                Stage(
                    "depthwise_conv2d_forward_all",
                    {
                        "repacked": (
                            Stage(
                                "depthwise_conv2d_forward_weight_repacked",
                                {
                                    "in_place": (
                                        Kernel(
                                            "depthwise_conv2d_forward_weight_repacked",
                                            "alias",
                                            (Axis(("R", "S"), "grid"), Axis(("C",), "grid")),
                                            (
                                                Operand(
                                                    "weight",
                                                    (("R", "S"), ("C",)),
                                                    ("C", "R", "S"),
                                                ),
                                                Operand(
                                                    "weight_repacked",
                                                    (("R", "S"), ("C",)),
                                                    ("R", "S", "C"),
                                                    written=True,
                                                ),
                                            ),
                                            routine="alias",
                                        ),
                                    ),
                                    "pointwise": (
                                        Kernel(
                                            "depthwise_conv2d_forward_weight_repacked",
                                            "7df6405aa977",
                                            (Axis(("R", "S"), "grid"), Axis(("C",), "grid")),
                                            (
                                                Operand(
                                                    "weight",
                                                    (("R", "S"), ("C",)),
                                                    ("C", "R", "S"),
                                                ),
                                                Operand(
                                                    "weight_repacked",
                                                    (("R", "S"), ("C",)),
                                                    ("R", "S", "C"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                        ),
                                    ),
                                },
                                "pointwise",
                            ),
                            Stage(
                                "depthwise_conv2d_forward",
                                {
                                    "looped": (
                                        Kernel(
                                            "depthwise_conv2d_forward_looped",
                                            "f9297dcfce0b",
                                            (
                                                Axis(("B",), "grid"),
                                                Axis(("C",), "grid"),
                                                Axis(("P",), "grid"),
                                                Axis(("Q",), "grid"),
                                                Axis(("R",), "looped"),
                                                Axis(("S",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "x",
                                                    (("B",), ("C",), ("H",), ("W",)),
                                                    ("B", "C", "P", "R", "Q", "S"),
                                                ),
                                                Operand(
                                                    "weight_repacked",
                                                    (("C",), ("R",), ("S",)),
                                                    ("R", "S", "C"),
                                                ),
                                                Operand("bias", (("C",),), ("C",)),
                                                Operand(
                                                    "y",
                                                    (("B",), ("C",), ("P",), ("Q",)),
                                                    ("B", "C", "P", "Q"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("stride", "int", "plan"),
                                                Scalar("padding", "int", "plan"),
                                                Scalar("h_count", "int", "plan"),
                                                Scalar("w_count", "int", "plan"),
                                                Scalar("has_bias", "bool", "variant"),
                                                Scalar("activation_is_gelu", "bool", "variant"),
                                                Scalar("activation_is_relu", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach",
                                            folds=(5,),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "depthwise_conv2d_forward_split",
                                            "7558ec0fe0de",
                                            (
                                                Axis(("B",), "grid"),
                                                Axis(("C",), "grid"),
                                                Axis(("P",), "grid"),
                                                Axis(("Q",), "grid"),
                                                Axis(("R",), "split", part="r_piece"),
                                                Axis(("S",), "split", part="s_piece"),
                                            ),
                                            (
                                                Operand(
                                                    "x",
                                                    (("B",), ("C",), ("H",), ("W",)),
                                                    ("B", "C", "P", "R", "Q", "S"),
                                                ),
                                                Operand(
                                                    "weight_repacked",
                                                    (("C",), ("R",), ("S",)),
                                                    ("R", "S", "C"),
                                                ),
                                                Operand(
                                                    "product_parts",
                                                    (
                                                        ("B",),
                                                        ("C",),
                                                        ("P",),
                                                        ("Q",),
                                                        ("r_piece",),
                                                        ("s_piece",),
                                                    ),
                                                    ("B", "C", "P", "Q"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("stride", "int", "plan"),
                                                Scalar("padding", "int", "plan"),
                                                Scalar("h_count", "int", "plan"),
                                                Scalar("w_count", "int", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach",
                                            folds=(5,),
                                        ),
                                        Kernel(
                                            "depthwise_conv2d_forward_split_finish",
                                            "d8753c21f56b",
                                            (
                                                Axis(("r_piece", "s_piece"), "looped"),
                                                Axis(("B", "P", "Q"), "grid"),
                                                Axis(("C",), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "product_parts",
                                                    (
                                                        ("r_piece", "s_piece"),
                                                        ("B", "P", "Q"),
                                                        ("C",),
                                                    ),
                                                    ("r_piece", "s_piece", "B", "C", "P", "Q"),
                                                ),
                                                Operand("bias", (("C",),), ("C",)),
                                                Operand(
                                                    "y",
                                                    (("B", "P", "Q"), ("C",)),
                                                    ("B", "C", "P", "Q"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("has_bias", "bool", "variant"),
                                                Scalar("activation_is_gelu", "bool", "variant"),
                                                Scalar("activation_is_relu", "bool", "variant"),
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
                    "repacked",
                ),
            ),
        ),
        Program(
            (
                Declared("x", "T", ("B", "C", "H", "W")),
                Declared("weight", "T", ("C", "1", "R", "S")),
                Declared("bias", "T", ("C",), optional=True),
                Declared("d_y", "T", ("B", "C", "P", "Q")),
            ),
            (
                Declared("d_x", "T", ("B", "C", "H", "W"), optional=True),
                Declared("d_weight", "T", ("C", "1", "R", "S"), optional=True),
                Declared("d_bias", "T", ("C",), optional=True),
            ),
            (
                Declared("d_z", "T", ("B", "C", "P", "Q")),
                Declared("d_z_2", "T", ("B", "C", "P", "Q")),
                Declared(
                    "d_weight_parts",
                    "_float",
                    ("b_piece", "p_piece", "q_piece", "C", "R", "S"),
                ),
                Declared("d_z_3", "T", ("B", "C", "P", "Q")),
                Declared("weight_repacked", "T", ("R", "S", "C")),
                Declared("product_parts", "_float", ("r_piece", "s_piece", "B", "C", "P", "Q")),
                Declared(
                    "d_weight_parts_2",
                    "_float",
                    ("b_piece_2", "p_piece_2", "q_piece_2", "C", "R", "S"),
                ),
                Declared("d_bias_parts", "_float", ("b_p_q_piece", "C")),
                Declared("weight_repacked_2", "T", ("R", "S", "C")),
                Declared(
                    "d_x_parts",
                    "_float",
                    ("p_back_piece", "q_back_piece", "B", "C", "H", "W"),
                ),
            ),
            depthwise_conv2d_backward_scalars,
            (
                Stage(
                    "depthwise_conv2d_backward1",
                    {
                        "walk": (
                            Kernel(
                                "depthwise_conv2d_backward1_walk",
                                "80d4bb3ae40b",
                                (
                                    Axis(("B",), "split", part="b_piece"),
                                    Axis(("C",), "grid"),
                                    Axis(("P",), "split", part="p_piece"),
                                    Axis(("Q",), "split", part="q_piece"),
                                    Axis(("R",), "resident"),
                                    Axis(("S",), "resident"),
                                ),
                                (
                                    Operand(
                                        "x",
                                        (("B",), ("C",), ("H",), ("W",)),
                                        ("B", "C", "P", "R", "Q", "S"),
                                    ),
                                    Operand("weight", (("C",), ("R",), ("S",)), ("C", "R", "S")),
                                    Operand("bias", (("C",),), ("C",)),
                                    Operand(
                                        "d_y",
                                        (("B",), ("C",), ("P",), ("Q",)),
                                        ("B", "C", "P", "Q"),
                                    ),
                                    Operand(
                                        "d_z",
                                        (("B",), ("C",), ("P",), ("Q",)),
                                        ("B", "C", "P", "Q"),
                                        written=True,
                                    ),
                                    Operand(
                                        "d_z_2",
                                        (("B",), ("C",), ("P",), ("Q",)),
                                        ("B", "C", "P", "Q"),
                                        written=True,
                                    ),
                                    Operand(
                                        "d_weight_parts",
                                        (
                                            ("C",),
                                            ("R",),
                                            ("S",),
                                            ("b_piece",),
                                            ("p_piece",),
                                            ("q_piece",),
                                        ),
                                        ("C", "R", "S"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("stride", "int", "variant"),
                                    Scalar("padding", "int", "plan"),
                                    Scalar("h_count", "int", "plan"),
                                    Scalar("w_count", "int", "plan"),
                                    Scalar("has_bias", "bool", "variant"),
                                    Scalar("activation_is_gelu", "bool", "variant"),
                                    Scalar("activation_is_relu", "bool", "variant"),
                                    Scalar("has_d_x", "bool", "variant"),
                                    Scalar("and_has_bias_2", "bool", "variant"),
                                    Scalar("has_d_weight", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float", "T"),
                                passes=1,
                                reductions=2,
                                accumulators=1,
                                reach="reach",
                                folds=(3,),
                            ),
                            Kernel(
                                "depthwise_conv2d_backward1_walk_finish",
                                "6788c8e5e461",
                                (
                                    Axis(("b_piece", "p_piece", "q_piece"), "looped"),
                                    Axis(("C", "R", "S"), "grid"),
                                ),
                                (
                                    Operand(
                                        "d_weight_parts",
                                        (("b_piece", "p_piece", "q_piece"), ("C", "R", "S")),
                                        ("b_piece", "p_piece", "q_piece", "C", "R", "S"),
                                    ),
                                    Operand(
                                        "d_weight",
                                        (("C", "R", "S"),),
                                        ("C", "R", "S"),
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
                        "wide": (
                            Kernel(
                                "depthwise_conv2d_backward1_wide",
                                "d1093daaf988",
                                (
                                    Axis(("B",), "split", part="b_piece"),
                                    Axis(("C",), "grid"),
                                    Axis(("P",), "split", part="p_piece"),
                                    Axis(("Q",), "split", part="q_piece"),
                                    Axis(("R",), "resident"),
                                    Axis(("S",), "resident"),
                                ),
                                (
                                    Operand(
                                        "x",
                                        (("B",), ("C",), ("H",), ("W",)),
                                        ("B", "C", "P", "R", "Q", "S"),
                                    ),
                                    Operand("weight", (("C",), ("R",), ("S",)), ("C", "R", "S")),
                                    Operand("bias", (("C",),), ("C",)),
                                    Operand(
                                        "d_y",
                                        (("B",), ("C",), ("P",), ("Q",)),
                                        ("B", "C", "P", "Q"),
                                    ),
                                    Operand(
                                        "d_z",
                                        (("B",), ("C",), ("P",), ("Q",)),
                                        ("B", "C", "P", "Q"),
                                        written=True,
                                    ),
                                    Operand(
                                        "d_z_2",
                                        (("B",), ("C",), ("P",), ("Q",)),
                                        ("B", "C", "P", "Q"),
                                        written=True,
                                    ),
                                    Operand(
                                        "d_weight_parts",
                                        (
                                            ("C",),
                                            ("R",),
                                            ("S",),
                                            ("b_piece",),
                                            ("p_piece",),
                                            ("q_piece",),
                                        ),
                                        ("C", "R", "S"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("stride", "int", "variant"),
                                    Scalar("padding", "int", "plan"),
                                    Scalar("h_count", "int", "plan"),
                                    Scalar("w_count", "int", "plan"),
                                    Scalar("has_bias", "bool", "variant"),
                                    Scalar("activation_is_gelu", "bool", "variant"),
                                    Scalar("activation_is_relu", "bool", "variant"),
                                    Scalar("has_d_x", "bool", "variant"),
                                    Scalar("and_has_bias_2", "bool", "variant"),
                                    Scalar("has_d_weight", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float", "T"),
                                passes=1,
                                reductions=2,
                                accumulators=1,
                                reach="reach",
                                folds=(3,),
                            ),
                            Kernel(
                                "depthwise_conv2d_backward1_walk_finish",
                                "6788c8e5e461",
                                (
                                    Axis(("b_piece", "p_piece", "q_piece"), "looped"),
                                    Axis(("C", "R", "S"), "grid"),
                                ),
                                (
                                    Operand(
                                        "d_weight_parts",
                                        (("b_piece", "p_piece", "q_piece"), ("C", "R", "S")),
                                        ("b_piece", "p_piece", "q_piece", "C", "R", "S"),
                                    ),
                                    Operand(
                                        "d_weight",
                                        (("C", "R", "S"),),
                                        ("C", "R", "S"),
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
                        "held": (
                            Kernel(
                                "depthwise_conv2d_backward1_held",
                                "2703eb60c0c5",
                                (
                                    Axis(("B",), "resident"),
                                    Axis(("C",), "grid"),
                                    Axis(("P",), "resident"),
                                    Axis(("Q",), "resident"),
                                    Axis(("R",), "looped"),
                                    Axis(("S",), "looped"),
                                ),
                                (
                                    Operand(
                                        "x",
                                        (("B",), ("C",), ("H",), ("W",)),
                                        ("B", "C", "P", "R", "Q", "S"),
                                    ),
                                    Operand("weight", (("C",), ("R",), ("S",)), ("C", "R", "S")),
                                    Operand("bias", (("C",),), ("C",)),
                                    Operand(
                                        "d_y",
                                        (("B",), ("C",), ("P",), ("Q",)),
                                        ("B", "C", "P", "Q"),
                                    ),
                                    Operand(
                                        "d_weight",
                                        (("C",), ("R",), ("S",)),
                                        ("C", "R", "S"),
                                        written=True,
                                    ),
                                    Operand(
                                        "d_z",
                                        (("B",), ("C",), ("P",), ("Q",)),
                                        ("B", "C", "P", "Q"),
                                        written=True,
                                    ),
                                    Operand(
                                        "d_z_2",
                                        (("B",), ("C",), ("P",), ("Q",)),
                                        ("B", "C", "P", "Q"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("stride", "int", "variant"),
                                    Scalar("padding", "int", "plan"),
                                    Scalar("h_count", "int", "plan"),
                                    Scalar("w_count", "int", "plan"),
                                    Scalar("has_bias", "bool", "variant"),
                                    Scalar("activation_is_gelu", "bool", "variant"),
                                    Scalar("activation_is_relu", "bool", "variant"),
                                    Scalar("has_d_weight", "bool", "variant"),
                                    Scalar("has_d_x", "bool", "variant"),
                                    Scalar("and_has_bias_2", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float", "T"),
                                passes=2,
                                reductions=2,
                                accumulators=1,
                                reach="reach",
                                folds=(5,),
                            ),
                        ),
                        "apart": (
                            Stage(
                                "depthwise_conv2d_backward1_apart1_all",
                                {
                                    "repacked": (
                                        Stage(
                                            "depthwise_conv2d_backward1_apart1_weight_repacked",
                                            {
                                                "in_place": (
                                                    Kernel(
                                                        "depthwise_conv2d_backward1_apart1_weight_repacked",
                                                        "alias",
                                                        (
                                                            Axis(("R", "S"), "grid"),
                                                            Axis(("C",), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "weight",
                                                                (("R", "S"), ("C",)),
                                                                ("C", "R", "S"),
                                                            ),
                                                            Operand(
                                                                "weight_repacked",
                                                                (("R", "S"), ("C",)),
                                                                ("R", "S", "C"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        routine="alias",
                                                    ),
                                                ),
                                                "pointwise": (
                                                    Kernel(
                                                        "depthwise_conv2d_backward1_apart1_weight_repacked",
                                                        "7df6405aa977",
                                                        (
                                                            Axis(("R", "S"), "grid"),
                                                            Axis(("C",), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "weight",
                                                                (("R", "S"), ("C",)),
                                                                ("C", "R", "S"),
                                                            ),
                                                            Operand(
                                                                "weight_repacked",
                                                                (("R", "S"), ("C",)),
                                                                ("R", "S", "C"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                    ),
                                                ),
                                            },
                                            "pointwise",
                                        ),
                                        Stage(
                                            "depthwise_conv2d_backward1_apart1",
                                            {
                                                "looped": (
                                                    Kernel(
                                                        "depthwise_conv2d_backward1_apart1_looped",
                                                        "884c1955d513",
                                                        (
                                                            Axis(("B",), "grid"),
                                                            Axis(("C",), "grid"),
                                                            Axis(("P",), "grid"),
                                                            Axis(("Q",), "grid"),
                                                            Axis(("R",), "looped"),
                                                            Axis(("S",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "x",
                                                                (("B",), ("C",), ("H",), ("W",)),
                                                                ("B", "C", "P", "R", "Q", "S"),
                                                            ),
                                                            Operand(
                                                                "weight_repacked",
                                                                (("C",), ("R",), ("S",)),
                                                                ("R", "S", "C"),
                                                            ),
                                                            Operand(
                                                                "d_y",
                                                                (("B",), ("C",), ("P",), ("Q",)),
                                                                ("B", "C", "P", "Q"),
                                                            ),
                                                            Operand("bias", (("C",),), ("C",)),
                                                            Operand(
                                                                "d_z",
                                                                (("B",), ("C",), ("P",), ("Q",)),
                                                                ("B", "C", "P", "Q"),
                                                                written=True,
                                                            ),
                                                            Operand(
                                                                "d_z_2",
                                                                (("B",), ("C",), ("P",), ("Q",)),
                                                                ("B", "C", "P", "Q"),
                                                                written=True,
                                                            ),
                                                            Operand(
                                                                "d_z_3",
                                                                (("B",), ("C",), ("P",), ("Q",)),
                                                                ("B", "C", "P", "Q"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar("stride", "int", "variant"),
                                                            Scalar("padding", "int", "plan"),
                                                            Scalar("h_count", "int", "plan"),
                                                            Scalar("w_count", "int", "plan"),
                                                            Scalar(
                                                                "or_has_bias_4",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                            Scalar("has_bias", "bool", "variant"),
                                                            Scalar(
                                                                "activation_is_gelu",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                            Scalar(
                                                                "activation_is_relu",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                            Scalar("has_d_x", "bool", "variant"),
                                                            Scalar(
                                                                "and_has_bias_2",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                            Scalar(
                                                                "has_d_weight",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float", "T"),
                                                        passes=1,
                                                        reductions=1,
                                                        accumulators=1,
                                                        reach="reach",
                                                        folds=(5,),
                                                    ),
                                                ),
                                                "split": (
                                                    Kernel(
                                                        "depthwise_conv2d_backward1_apart1_split",
                                                        "7558ec0fe0de",
                                                        (
                                                            Axis(("B",), "grid"),
                                                            Axis(("C",), "grid"),
                                                            Axis(("P",), "grid"),
                                                            Axis(("Q",), "grid"),
                                                            Axis(("R",), "split", part="r_piece"),
                                                            Axis(("S",), "split", part="s_piece"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "x",
                                                                (("B",), ("C",), ("H",), ("W",)),
                                                                ("B", "C", "P", "R", "Q", "S"),
                                                            ),
                                                            Operand(
                                                                "weight_repacked",
                                                                (("C",), ("R",), ("S",)),
                                                                ("R", "S", "C"),
                                                            ),
                                                            Operand(
                                                                "product_parts",
                                                                (
                                                                    ("B",),
                                                                    ("C",),
                                                                    ("P",),
                                                                    ("Q",),
                                                                    ("r_piece",),
                                                                    ("s_piece",),
                                                                ),
                                                                ("B", "C", "P", "Q"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar("stride", "int", "variant"),
                                                            Scalar("padding", "int", "plan"),
                                                            Scalar("h_count", "int", "plan"),
                                                            Scalar("w_count", "int", "plan"),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        reductions=1,
                                                        accumulators=1,
                                                        reach="reach",
                                                        folds=(5,),
                                                    ),
                                                    Kernel(
                                                        "depthwise_conv2d_backward1_apart1_split_finish",
                                                        "815f294415f8",
                                                        (
                                                            Axis(("r_piece", "s_piece"), "looped"),
                                                            Axis(("B", "P", "Q"), "grid"),
                                                            Axis(("C",), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "product_parts",
                                                                (
                                                                    ("r_piece", "s_piece"),
                                                                    ("B", "P", "Q"),
                                                                    ("C",),
                                                                ),
                                                                (
                                                                    "r_piece",
                                                                    "s_piece",
                                                                    "B",
                                                                    "C",
                                                                    "P",
                                                                    "Q",
                                                                ),
                                                            ),
                                                            Operand(
                                                                "d_y",
                                                                (("B", "P", "Q"), ("C",)),
                                                                ("B", "C", "P", "Q"),
                                                            ),
                                                            Operand("bias", (("C",),), ("C",)),
                                                            Operand(
                                                                "d_z",
                                                                (("B", "P", "Q"), ("C",)),
                                                                ("B", "C", "P", "Q"),
                                                                written=True,
                                                            ),
                                                            Operand(
                                                                "d_z_2",
                                                                (("B", "P", "Q"), ("C",)),
                                                                ("B", "C", "P", "Q"),
                                                                written=True,
                                                            ),
                                                            Operand(
                                                                "d_z_3",
                                                                (("B", "P", "Q"), ("C",)),
                                                                ("B", "C", "P", "Q"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar(
                                                                "or_has_bias_4",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                            Scalar("has_bias", "bool", "variant"),
                                                            Scalar(
                                                                "activation_is_gelu",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                            Scalar(
                                                                "activation_is_relu",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                            Scalar("has_d_x", "bool", "variant"),
                                                            Scalar(
                                                                "and_has_bias_2",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                            Scalar(
                                                                "has_d_weight",
                                                                "bool",
                                                                "variant",
                                                            ),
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
                                    ),
                                },
                                "repacked",
                            ),
                            Stage(
                                "depthwise_conv2d_backward1_apart2",
                                {
                                    "looped": (
                                        Kernel(
                                            "depthwise_conv2d_backward1_apart2_looped",
                                            "16a9db149314",
                                            (
                                                Axis(("B",), "looped"),
                                                Axis(("C",), "grid"),
                                                Axis(("P",), "looped"),
                                                Axis(("Q",), "looped"),
                                                Axis(("R",), "grid"),
                                                Axis(("S",), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "x",
                                                    (("B",), ("C",), ("H",), ("W",)),
                                                    ("B", "C", "P", "R", "Q", "S"),
                                                ),
                                                Operand(
                                                    "d_z_3",
                                                    (("B",), ("C",), ("P",), ("Q",)),
                                                    ("B", "C", "P", "Q"),
                                                ),
                                                Operand(
                                                    "d_weight",
                                                    (("C",), ("R",), ("S",)),
                                                    ("C", "R", "S"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("stride", "int", "variant"),
                                                Scalar("padding", "int", "plan"),
                                                Scalar("h_count", "int", "plan"),
                                                Scalar("w_count", "int", "plan"),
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
                                            "depthwise_conv2d_backward1_apart2_split",
                                            "a0e3eb1cf95a",
                                            (
                                                Axis(("B",), "split", part="b_piece_2"),
                                                Axis(("C",), "grid"),
                                                Axis(("P",), "split", part="p_piece_2"),
                                                Axis(("Q",), "split", part="q_piece_2"),
                                                Axis(("R",), "grid"),
                                                Axis(("S",), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "x",
                                                    (("B",), ("C",), ("H",), ("W",)),
                                                    ("B", "C", "P", "R", "Q", "S"),
                                                ),
                                                Operand(
                                                    "d_z_3",
                                                    (("B",), ("C",), ("P",), ("Q",)),
                                                    ("B", "C", "P", "Q"),
                                                ),
                                                Operand(
                                                    "d_weight_parts_2",
                                                    (
                                                        ("C",),
                                                        ("R",),
                                                        ("S",),
                                                        ("b_piece_2",),
                                                        ("p_piece_2",),
                                                        ("q_piece_2",),
                                                    ),
                                                    ("C", "R", "S"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("stride", "int", "variant"),
                                                Scalar("padding", "int", "plan"),
                                                Scalar("h_count", "int", "plan"),
                                                Scalar("w_count", "int", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach",
                                            folds=(3,),
                                        ),
                                        Kernel(
                                            "depthwise_conv2d_backward1_apart2_split_finish",
                                            "d09e80f41b60",
                                            (
                                                Axis(
                                                    ("b_piece_2", "p_piece_2", "q_piece_2"),
                                                    "looped",
                                                ),
                                                Axis(("C", "R", "S"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "d_weight_parts_2",
                                                    (
                                                        ("b_piece_2", "p_piece_2", "q_piece_2"),
                                                        ("C", "R", "S"),
                                                    ),
                                                    (
                                                        "b_piece_2",
                                                        "p_piece_2",
                                                        "q_piece_2",
                                                        "C",
                                                        "R",
                                                        "S",
                                                    ),
                                                ),
                                                Operand(
                                                    "d_weight",
                                                    (("C", "R", "S"),),
                                                    ("C", "R", "S"),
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
                    "depthwise_conv2d_backward2",
                    {
                        "looped": (
                            Kernel(
                                "depthwise_conv2d_backward2_looped",
                                "1b7c1b026f8d",
                                (Axis(("B", "P", "Q"), "looped"), Axis(("C",), "grid")),
                                (
                                    Operand(
                                        "d_z_2",
                                        (("B", "P", "Q"), ("C",)),
                                        ("B", "C", "P", "Q"),
                                    ),
                                    Operand("d_bias", (("C",),), ("C",), written=True),
                                ),
                                scalars=(
                                    Scalar("and_has_bias_2", "bool", "variant"),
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
                                "depthwise_conv2d_backward2_split",
                                "0ddf3c5e89ef",
                                (
                                    Axis(("B", "P", "Q"), "split", part="b_p_q_piece"),
                                    Axis(("C",), "grid"),
                                ),
                                (
                                    Operand(
                                        "d_z_2",
                                        (("B", "P", "Q"), ("C",)),
                                        ("B", "C", "P", "Q"),
                                    ),
                                    Operand(
                                        "d_bias_parts",
                                        (("C",), ("b_p_q_piece",)),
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
                                "depthwise_conv2d_backward2_split_finish",
                                "c97b3e0a7523",
                                (Axis(("b_p_q_piece",), "looped"), Axis(("C",), "grid")),
                                (
                                    Operand(
                                        "d_bias_parts",
                                        (("b_p_q_piece",), ("C",)),
                                        ("b_p_q_piece", "C"),
                                    ),
                                    Operand("d_bias", (("C",),), ("C",), written=True),
                                ),
                                scalars=(
                                    Scalar("and_has_bias_2", "bool", "variant"),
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
                    "depthwise_conv2d_backward3_all",
                    {
                        "repacked": (
                            Stage(
                                "depthwise_conv2d_backward3_weight_repacked_2",
                                {
                                    "in_place": (
                                        Kernel(
                                            "depthwise_conv2d_backward3_weight_repacked_2",
                                            "alias",
                                            (Axis(("R", "S"), "grid"), Axis(("C",), "grid")),
                                            (
                                                Operand(
                                                    "weight",
                                                    (("R", "S"), ("C",)),
                                                    ("C", "R", "S"),
                                                ),
                                                Operand(
                                                    "weight_repacked_2",
                                                    (("R", "S"), ("C",)),
                                                    ("R", "S", "C"),
                                                    written=True,
                                                ),
                                            ),
                                            routine="alias",
                                        ),
                                    ),
                                    "pointwise": (
                                        Kernel(
                                            "depthwise_conv2d_backward3_weight_repacked_2",
                                            "aaea7d3a3aaa",
                                            (Axis(("R", "S"), "grid"), Axis(("C",), "grid")),
                                            (
                                                Operand(
                                                    "weight",
                                                    (("R", "S"), ("C",)),
                                                    ("C", "R", "S"),
                                                ),
                                                Operand(
                                                    "weight_repacked_2",
                                                    (("R", "S"), ("C",)),
                                                    ("R", "S", "C"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                        ),
                                    ),
                                },
                                "pointwise",
                            ),
                            Stage(
                                "depthwise_conv2d_backward3",
                                {
                                    "looped": (
                                        Kernel(
                                            "depthwise_conv2d_backward3_looped",
                                            "cd9d6f99bcd3",
                                            (
                                                Axis(("B",), "grid"),
                                                Axis(("C",), "grid"),
                                                Axis(("H",), "grid"),
                                                Axis(("W",), "grid"),
                                                Axis(("P_back",), "looped"),
                                                Axis(("Q_back",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "d_z",
                                                    (("B",), ("C",), ("P",), ("Q",)),
                                                    ("B", "C", "H", "P_back", "W", "Q_back"),
                                                ),
                                                Operand(
                                                    "weight_repacked_2",
                                                    (("C",), ("R",), ("S",)),
                                                    ("C", "P_back", "H", "Q_back", "W"),
                                                ),
                                                Operand(
                                                    "d_x",
                                                    (("B",), ("C",), ("H",), ("W",)),
                                                    ("B", "C", "H", "W"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("padding", "int", "plan"),
                                                Scalar("stride", "int", "variant"),
                                                Scalar("gt_h_count", "bool", "plan"),
                                                Scalar("p_count", "int", "plan"),
                                                Scalar("gt_w_count", "bool", "plan"),
                                                Scalar("q_count", "int", "plan"),
                                                Scalar("r_count", "int", "plan"),
                                                Scalar("s_count", "int", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach_2",
                                            folds=(5,),
                                            asserts=True,
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "depthwise_conv2d_backward3_split",
                                            "88f8b27d4383",
                                            (
                                                Axis(("B",), "grid"),
                                                Axis(("C",), "grid"),
                                                Axis(("H",), "grid"),
                                                Axis(("W",), "grid"),
                                                Axis(("P_back",), "split", part="p_back_piece"),
                                                Axis(("Q_back",), "split", part="q_back_piece"),
                                            ),
                                            (
                                                Operand(
                                                    "d_z",
                                                    (("B",), ("C",), ("P",), ("Q",)),
                                                    ("B", "C", "H", "P_back", "W", "Q_back"),
                                                ),
                                                Operand(
                                                    "weight_repacked_2",
                                                    (("C",), ("R",), ("S",)),
                                                    ("C", "P_back", "H", "Q_back", "W"),
                                                ),
                                                Operand(
                                                    "d_x_parts",
                                                    (
                                                        ("B",),
                                                        ("C",),
                                                        ("H",),
                                                        ("W",),
                                                        ("p_back_piece",),
                                                        ("q_back_piece",),
                                                    ),
                                                    ("B", "C", "H", "W"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("padding", "int", "plan"),
                                                Scalar("stride", "int", "variant"),
                                                Scalar("gt_h_count", "bool", "plan"),
                                                Scalar("p_count", "int", "plan"),
                                                Scalar("gt_w_count", "bool", "plan"),
                                                Scalar("q_count", "int", "plan"),
                                                Scalar("r_count", "int", "plan"),
                                                Scalar("s_count", "int", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach_2",
                                            folds=(5,),
                                            asserts=True,
                                        ),
                                        Kernel(
                                            "depthwise_conv2d_backward3_split_finish",
                                            "8c6f564d26fa",
                                            (
                                                Axis(("p_back_piece", "q_back_piece"), "looped"),
                                                Axis(("B", "C", "H", "W"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "d_x_parts",
                                                    (
                                                        ("p_back_piece", "q_back_piece"),
                                                        ("B", "C", "H", "W"),
                                                    ),
                                                    (
                                                        "p_back_piece",
                                                        "q_back_piece",
                                                        "B",
                                                        "C",
                                                        "H",
                                                        "W",
                                                    ),
                                                ),
                                                Operand(
                                                    "d_x",
                                                    (("B", "C", "H", "W"),),
                                                    ("B", "C", "H", "W"),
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
                    "repacked",
                ),
            ),
            conditions={
                "d_z": "has_d_x",
                "d_z_2": "and_has_bias_2",
                "d_weight_parts": "has_d_weight",
                "d_z_3": "has_d_weight",
                "weight_repacked": "or_has_bias_4",
                "product_parts": "or_has_bias_4",
                "d_weight_parts_2": "has_d_weight",
                "d_bias_parts": "and_has_bias_2",
                "weight_repacked_2": "has_d_x",
                "d_x_parts": "has_d_x",
            },
            dims={"P_back": "maximum_r_count", "Q_back": "maximum_s_count"},
        ),
        {"x": "d_x", "weight": "d_weight", "bias": "d_bias"},
    ),
)
