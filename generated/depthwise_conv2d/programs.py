"""What the planner knows of the kernels of depthwise_conv2d. Written by opspec: change the spec."""

from opspec.runtime import host
from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Slide, Stage


def depthwise_conv2d_forward_scalars(call, attrs, given):
    s_count = call.sizes["S"]
    w_count = call.sizes["W"]
    stride = attrs["stride"]
    padding = attrs["padding"]
    h_count = call.sizes["H"]
    has_bias = "bias" in given
    activation_is_gelu = attrs["activation"] == "gelu"
    activation_is_relu = attrs["activation"] == "relu"
    or_activation_is_relu = activation_is_relu or (activation_is_gelu and (not activation_is_relu))
    has_saved_z = "saved_z" in given
    abs_stride = host.abs(stride)
    abs_padding = host.abs(padding)
    reach = call.sizes["P"] * abs_stride + call.sizes["R"] + abs_padding + (call.sizes["Q"] * abs_stride + s_count + abs_padding)
    return {
        "s_count": s_count,
        "w_count": w_count,
        "stride": stride,
        "padding": padding,
        "h_count": h_count,
        "has_bias": has_bias,
        "activation_is_gelu": activation_is_gelu,
        "activation_is_relu": activation_is_relu,
        "or_activation_is_relu": or_activation_is_relu,
        "has_saved_z": has_saved_z,
        "reach": reach,
    }


def depthwise_conv2d_backward_scalars(call, attrs, given):
    activation_is_gelu = attrs["activation"] == "gelu"
    activation_is_relu = attrs["activation"] == "relu"
    or_has_d_x = "d_x" in given or "d_weight" in given
    has_d_bias = "d_bias" in given
    s_count = call.sizes["S"]
    q_count = call.sizes["Q"]
    padding = attrs["padding"] if or_has_d_x else 0
    stride = attrs["stride"] if or_has_d_x else 0
    gt_h_count = call.sizes["H"] > 0
    eq_stride = stride == 0
    p_count = call.sizes["P"]
    r_count = call.sizes["R"]
    has_d_x = "d_x" in given
    maximum_r_count = max(((r_count - 1) // max(stride, 1) if has_d_x else 0) + 1, 0)
    p_back_count = maximum_r_count
    maximum_s_count = max(((s_count - 1) // max(stride, 1) if has_d_x else 0) + 1, 0)
    q_back_count = maximum_s_count
    abs_stride = host.abs(stride)
    abs_padding = host.abs(padding)
    add_h_count = call.sizes["H"] + abs_padding + abs_stride
    add_w_count = call.sizes["W"] + abs_padding + abs_stride
    add_r_count = r_count + s_count + p_count + q_count + (add_h_count + p_back_count)
    add_r_count_2 = add_r_count + (abs_stride * p_back_count + add_h_count) + (add_w_count + q_back_count)
    reach = add_r_count_2 + (abs_stride * q_back_count + add_w_count)
    gt_w_count = call.sizes["W"] > 0
    w_count = call.sizes["W"]
    h_count = call.sizes["H"]
    reach_2 = p_count * abs_stride + r_count + abs_padding + (q_count * abs_stride + s_count + abs_padding)
    has_d_weight = "d_weight" in given
    return {
        "activation_is_gelu": activation_is_gelu,
        "activation_is_relu": activation_is_relu,
        "or_has_d_x": or_has_d_x,
        "has_d_bias": has_d_bias,
        "s_count": s_count,
        "q_count": q_count,
        "padding": padding,
        "stride": stride,
        "gt_h_count": gt_h_count,
        "eq_stride": eq_stride,
        "p_count": p_count,
        "r_count": r_count,
        "reach": reach,
        "gt_w_count": gt_w_count,
        "w_count": w_count,
        "h_count": h_count,
        "reach_2": reach_2,
        "has_d_x": has_d_x,
        "has_d_weight": has_d_weight,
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
            (
                Declared("y", "T", ("B", "C", "P", "Q")),
                Declared("saved_z", "T", ("B", "C", "P", "Q"), optional=True),
            ),
            (
                Declared("cast_weight_repacked", "_float", ("R", "S", "C")),
                Declared("product_parts", "_float", ("r_piece", "s_piece", "B", "C", "P", "Q")),
            ),
            depthwise_conv2d_forward_scalars,
            (
                Stage(
                    "depthwise_conv2d_forward",
                    {
                        "sliding": (
                            Kernel(
                                "depthwise_conv2d_forward_sliding",
                                "9708738b90cb",
                                (
                                    Axis(("C",), "grid"),
                                    Axis(("B",), "folded"),
                                    Axis(("P",), "folded"),
                                    Axis(("Q",), "grid"),
                                    Axis(("R",), "stepped"),
                                    Axis(("S",), "resident"),
                                ),
                                (
                                    Operand(
                                        "x",
                                        (("C",), ("B",), ("H",), ("W",)),
                                        ("B", "C", "P", "R", "Q", "S"),
                                    ),
                                    Operand("weight", (("C",), ("R",), ("S",)), ("C", "R", "S")),
                                    Operand("bias", (("C",),), ("C",)),
                                    Operand(
                                        "y",
                                        (("C",), ("B",), ("P",), ("Q",)),
                                        ("B", "C", "P", "Q"),
                                        written=True,
                                    ),
                                    Operand(
                                        "saved_z",
                                        (("C",), ("B",), ("P",), ("Q",)),
                                        ("B", "C", "P", "Q"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("s_count", "int", "variant"),
                                    Scalar("w_count", "int", "plan"),
                                    Scalar("stride", "int", "plan"),
                                    Scalar("padding", "int", "plan"),
                                    Scalar("h_count", "int", "plan"),
                                    Scalar("has_bias", "bool", "variant"),
                                    Scalar("activation_is_gelu", "bool", "variant"),
                                    Scalar("activation_is_relu", "bool", "variant"),
                                    Scalar("or_activation_is_relu", "bool", "variant"),
                                    Scalar("has_saved_z", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=22,
                                reductions=1,
                                accumulators=1,
                                reach="reach",
                                slide=Slide(
                                    Axis(("Q",), "grid"),
                                    Axis(("S",), "resident"),
                                    (
                                        (
                                            "sub",
                                            ("add", ("mul", ("place",), "stride"), ("tap",)),
                                            "padding",
                                        ),
                                        ("tap",),
                                        ("place",),
                                    ),
                                    (
                                        ("x", "W", 0),
                                        ("weight", "S", 1),
                                        ("y", "Q", 2),
                                        ("saved_z", "Q", 2),
                                    ),
                                ),
                            ),
                        ),
                        "sliding_repacked": (
                            Stage(
                                "depthwise_conv2d_forward_cast_weight_repacked",
                                {
                                    "pointwise": (
                                        Kernel(
                                            "depthwise_conv2d_forward_cast_weight_repacked",
                                            "b058b6dd1eb0",
                                            (Axis(("R", "S"), "grid"), Axis(("C",), "grid")),
                                            (
                                                Operand(
                                                    "weight",
                                                    (("R", "S"), ("C",)),
                                                    ("C", "R", "S"),
                                                ),
                                                Operand(
                                                    "cast_weight_repacked",
                                                    (("R", "S"), ("C",)),
                                                    ("R", "S", "C"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            operations=2,
                                        ),
                                    ),
                                },
                                "pointwise",
                            ),
                            Stage(
                                "depthwise_conv2d_forward_repacked",
                                {
                                    "sliding": (
                                        Kernel(
                                            "depthwise_conv2d_forward_repacked_sliding",
                                            "99f6144fb726",
                                            (
                                                Axis(("C",), "grid"),
                                                Axis(("B",), "folded"),
                                                Axis(("P",), "folded"),
                                                Axis(("Q",), "grid"),
                                                Axis(("R",), "stepped"),
                                                Axis(("S",), "resident"),
                                            ),
                                            (
                                                Operand(
                                                    "x",
                                                    (("C",), ("B",), ("H",), ("W",)),
                                                    ("B", "C", "P", "R", "Q", "S"),
                                                ),
                                                Operand(
                                                    "cast_weight_repacked",
                                                    (("C",), ("R",), ("S",)),
                                                    ("R", "S", "C"),
                                                ),
                                                Operand("bias", (("C",),), ("C",)),
                                                Operand(
                                                    "y",
                                                    (("C",), ("B",), ("P",), ("Q",)),
                                                    ("B", "C", "P", "Q"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "saved_z",
                                                    (("C",), ("B",), ("P",), ("Q",)),
                                                    ("B", "C", "P", "Q"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("s_count", "int", "variant"),
                                                Scalar("w_count", "int", "plan"),
                                                Scalar("stride", "int", "plan"),
                                                Scalar("padding", "int", "plan"),
                                                Scalar("h_count", "int", "plan"),
                                                Scalar("has_bias", "bool", "variant"),
                                                Scalar("activation_is_gelu", "bool", "variant"),
                                                Scalar("activation_is_relu", "bool", "variant"),
                                                Scalar("or_activation_is_relu", "bool", "variant"),
                                                Scalar("has_saved_z", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=22,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach",
                                            slide=Slide(
                                                Axis(("Q",), "grid"),
                                                Axis(("S",), "resident"),
                                                (
                                                    (
                                                        "sub",
                                                        (
                                                            "add",
                                                            ("mul", ("place",), "stride"),
                                                            ("tap",),
                                                        ),
                                                        "padding",
                                                    ),
                                                    ("tap",),
                                                    ("place",),
                                                ),
                                                (
                                                    ("x", "W", 0),
                                                    ("cast_weight_repacked", "S", 1),
                                                    ("y", "Q", 2),
                                                    ("saved_z", "Q", 2),
                                                ),
                                            ),
                                        ),
                                    ),
                                },
                                "sliding",
                            ),
                        ),
                        "looped": (
                            Kernel(
                                "depthwise_conv2d_forward_looped",
                                "069a03527e59",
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
                                    Operand("weight", (("C",), ("R",), ("S",)), ("C", "R", "S")),
                                    Operand("bias", (("C",),), ("C",)),
                                    Operand(
                                        "y",
                                        (("B",), ("C",), ("P",), ("Q",)),
                                        ("B", "C", "P", "Q"),
                                        written=True,
                                    ),
                                    Operand(
                                        "saved_z",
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
                                    Scalar("or_activation_is_relu", "bool", "variant"),
                                    Scalar("has_saved_z", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=22,
                                reductions=1,
                                accumulators=1,
                                reach="reach",
                                folds=(5,),
                                gathers=True,
                            ),
                        ),
                        "split": (
                            Kernel(
                                "depthwise_conv2d_forward_split",
                                "e22c45f3bba8",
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
                                    Operand("weight", (("C",), ("R",), ("S",)), ("C", "R", "S")),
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
                                operations=14,
                                reductions=1,
                                accumulators=1,
                                reach="reach",
                                folds=(5,),
                                gathers=True,
                            ),
                            Kernel(
                                "depthwise_conv2d_forward_split_finish",
                                "49ded3efb21c",
                                (
                                    Axis(("r_piece", "s_piece"), "looped"),
                                    Axis(("B", "P", "Q"), "grid"),
                                    Axis(("C",), "grid"),
                                ),
                                (
                                    Operand(
                                        "product_parts",
                                        (("r_piece", "s_piece"), ("B", "P", "Q"), ("C",)),
                                        ("r_piece", "s_piece", "B", "C", "P", "Q"),
                                    ),
                                    Operand("bias", (("C",),), ("C",)),
                                    Operand(
                                        "y",
                                        (("B", "P", "Q"), ("C",)),
                                        ("B", "C", "P", "Q"),
                                        written=True,
                                    ),
                                    Operand(
                                        "saved_z",
                                        (("B", "P", "Q"), ("C",)),
                                        ("B", "C", "P", "Q"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("has_bias", "bool", "variant"),
                                    Scalar("activation_is_gelu", "bool", "variant"),
                                    Scalar("activation_is_relu", "bool", "variant"),
                                    Scalar("or_activation_is_relu", "bool", "variant"),
                                    Scalar("has_saved_z", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=10,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                        ),
                    },
                    "looped",
                ),
            ),
            saved_if={
                "saved_z": lambda call: call.attrs["activation"] == "relu" or (call.attrs["activation"] == "gelu" and call.attrs["activation"] != "relu"),
            },
        ),
        Program(
            (
                Declared("x", "T", ("B", "C", "H", "W")),
                Declared("weight", "T", ("C", "1", "R", "S")),
                Declared("saved_z", "T", ("B", "C", "P", "Q")),
                Declared("d_y", "T", ("B", "C", "P", "Q")),
            ),
            (
                Declared("d_x", "T", ("B", "C", "H", "W"), optional=True),
                Declared("d_weight", "T", ("C", "1", "R", "S"), optional=True),
                Declared("d_bias", "T", ("C",), optional=True),
            ),
            (
                Declared("d_z", "T", ("B", "C", "P", "Q")),
                Declared("d_bias_parts", "_float", ("b_p_q_piece", "C")),
                Declared("cast_weight_repacked", "_float", ("R", "S", "C")),
                Declared(
                    "d_x_parts",
                    "_float",
                    ("p_back_piece", "q_back_piece", "B", "C", "H", "W"),
                ),
                Declared("d_weight_parts", "_float", ("q_piece", "C", "R", "S")),
                Declared(
                    "d_weight_parts_2",
                    "_float",
                    ("b_piece", "p_piece", "q_piece_2", "C", "R", "S"),
                ),
            ),
            depthwise_conv2d_backward_scalars,
            (
                Stage(
                    "depthwise_conv2d_backward1",
                    {
                        "looped": (
                            Kernel(
                                "depthwise_conv2d_backward1_looped",
                                "afe4ce4f0bc0",
                                (Axis(("B", "P", "Q"), "looped"), Axis(("C",), "grid")),
                                (
                                    Operand("d_y", (("B", "P", "Q"), ("C",)), ("B", "C", "P", "Q")),
                                    Operand(
                                        "saved_z",
                                        (("B", "P", "Q"), ("C",)),
                                        ("B", "C", "P", "Q"),
                                    ),
                                    Operand(
                                        "d_z",
                                        (("B", "P", "Q"), ("C",)),
                                        ("B", "C", "P", "Q"),
                                        written=True,
                                    ),
                                    Operand("d_bias", (("C",),), ("C",), written=True),
                                ),
                                scalars=(
                                    Scalar("activation_is_gelu", "bool", "variant"),
                                    Scalar("activation_is_relu", "bool", "variant"),
                                    Scalar("or_has_d_x", "bool", "variant"),
                                    Scalar("has_d_bias", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float", "T"),
                                passes=1,
                                operations=17,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                        ),
                        "pointwise": (
                            Kernel(
                                "depthwise_conv2d_backward1_pointwise",
                                "7143f19d0045",
                                (Axis(("B", "C", "P", "Q"), "grid"),),
                                (
                                    Operand("d_y", (("B", "C", "P", "Q"),), ("B", "C", "P", "Q")),
                                    Operand(
                                        "saved_z",
                                        (("B", "C", "P", "Q"),),
                                        ("B", "C", "P", "Q"),
                                    ),
                                    Operand(
                                        "d_z",
                                        (("B", "C", "P", "Q"),),
                                        ("B", "C", "P", "Q"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("activation_is_gelu", "bool", "variant"),
                                    Scalar("activation_is_relu", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float", "T"),
                                operations=16,
                            ),
                        ),
                        "split": (
                            Kernel(
                                "depthwise_conv2d_backward1_split",
                                "283c23d4de3a",
                                (
                                    Axis(("B", "P", "Q"), "split", part="b_p_q_piece"),
                                    Axis(("C",), "grid"),
                                ),
                                (
                                    Operand("d_y", (("B", "P", "Q"), ("C",)), ("B", "C", "P", "Q")),
                                    Operand(
                                        "saved_z",
                                        (("B", "P", "Q"), ("C",)),
                                        ("B", "C", "P", "Q"),
                                    ),
                                    Operand(
                                        "d_z",
                                        (("B", "P", "Q"), ("C",)),
                                        ("B", "C", "P", "Q"),
                                        written=True,
                                    ),
                                    Operand(
                                        "d_bias_parts",
                                        (("C",), ("b_p_q_piece",)),
                                        ("C",),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("activation_is_gelu", "bool", "variant"),
                                    Scalar("activation_is_relu", "bool", "variant"),
                                    Scalar("or_has_d_x", "bool", "variant"),
                                    Scalar("has_d_bias", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float", "T"),
                                passes=1,
                                operations=17,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                            Kernel(
                                "depthwise_conv2d_backward1_split_finish",
                                "28db65d87407",
                                (Axis(("b_p_q_piece",), "looped"), Axis(("C",), "grid")),
                                (
                                    Operand(
                                        "d_bias_parts",
                                        (("b_p_q_piece",), ("C",)),
                                        ("b_p_q_piece", "C"),
                                    ),
                                    Operand("d_bias", (("C",),), ("C",), written=True),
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
                    "looped",
                ),
                Stage(
                    "depthwise_conv2d_backward2",
                    {
                        "sliding": (
                            Kernel(
                                "depthwise_conv2d_backward2_sliding",
                                "70409836ca9c",
                                (
                                    Axis(("C",), "grid"),
                                    Axis(("B",), "folded"),
                                    Axis(("H",), "folded"),
                                    Axis(("W",), "grid"),
                                    Axis(("P_back",), "stepped"),
                                    Axis(("Q_back",), "resident"),
                                ),
                                (
                                    Operand(
                                        "weight",
                                        (("C",), ("R",), ("S",)),
                                        ("C", "P_back", "H", "Q_back", "W"),
                                    ),
                                    Operand(
                                        "d_z",
                                        (("C",), ("B",), ("P",), ("Q",)),
                                        ("B", "C", "H", "P_back", "W", "Q_back"),
                                    ),
                                    Operand(
                                        "d_x",
                                        (("C",), ("B",), ("H",), ("W",)),
                                        ("B", "C", "H", "W"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("s_count", "int", "variant"),
                                    Scalar("q_count", "int", "plan"),
                                    Scalar("padding", "int", "plan"),
                                    Scalar("stride", "int", "variant"),
                                    Scalar("gt_h_count", "bool", "plan"),
                                    Scalar("eq_stride", "bool", "variant"),
                                    Scalar("p_count", "int", "plan"),
                                    Scalar("r_count", "int", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=32,
                                reductions=1,
                                accumulators=1,
                                reach="reach",
                                slide=Slide(
                                    Axis(("W",), "grid"),
                                    Axis(("Q_back",), "resident"),
                                    (
                                        (
                                            "sub",
                                            ("floordiv", ("add", ("place",), "padding"), "stride"),
                                            ("tap",),
                                        ),
                                        (
                                            "add",
                                            ("mul", "stride", ("tap",)),
                                            ("mod", ("add", ("place",), "padding"), "stride"),
                                        ),
                                        ("place",),
                                    ),
                                    (("weight", "S", 1), ("d_z", "Q", 0), ("d_x", "W", 2)),
                                ),
                                divides=True,
                                asserts=True,
                            ),
                        ),
                        "sliding_repacked": (
                            Stage(
                                "depthwise_conv2d_backward2_cast_weight_repacked",
                                {
                                    "pointwise": (
                                        Kernel(
                                            "depthwise_conv2d_backward2_cast_weight_repacked",
                                            "b058b6dd1eb0",
                                            (Axis(("R", "S"), "grid"), Axis(("C",), "grid")),
                                            (
                                                Operand(
                                                    "weight",
                                                    (("R", "S"), ("C",)),
                                                    ("C", "R", "S"),
                                                ),
                                                Operand(
                                                    "cast_weight_repacked",
                                                    (("R", "S"), ("C",)),
                                                    ("R", "S", "C"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            operations=2,
                                        ),
                                    ),
                                },
                                "pointwise",
                            ),
                            Stage(
                                "depthwise_conv2d_backward2_repacked",
                                {
                                    "sliding": (
                                        Kernel(
                                            "depthwise_conv2d_backward2_repacked_sliding",
                                            "b0781719eb25",
                                            (
                                                Axis(("C",), "grid"),
                                                Axis(("B",), "folded"),
                                                Axis(("H",), "folded"),
                                                Axis(("W",), "grid"),
                                                Axis(("P_back",), "stepped"),
                                                Axis(("Q_back",), "resident"),
                                            ),
                                            (
                                                Operand(
                                                    "d_z",
                                                    (("C",), ("B",), ("P",), ("Q",)),
                                                    ("B", "C", "H", "P_back", "W", "Q_back"),
                                                ),
                                                Operand(
                                                    "cast_weight_repacked",
                                                    (("C",), ("R",), ("S",)),
                                                    ("C", "P_back", "H", "Q_back", "W"),
                                                ),
                                                Operand(
                                                    "d_x",
                                                    (("C",), ("B",), ("H",), ("W",)),
                                                    ("B", "C", "H", "W"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("s_count", "int", "variant"),
                                                Scalar("q_count", "int", "plan"),
                                                Scalar("padding", "int", "plan"),
                                                Scalar("stride", "int", "variant"),
                                                Scalar("gt_h_count", "bool", "plan"),
                                                Scalar("eq_stride", "bool", "variant"),
                                                Scalar("p_count", "int", "plan"),
                                                Scalar("r_count", "int", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=32,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach",
                                            slide=Slide(
                                                Axis(("W",), "grid"),
                                                Axis(("Q_back",), "resident"),
                                                (
                                                    (
                                                        "sub",
                                                        (
                                                            "floordiv",
                                                            ("add", ("place",), "padding"),
                                                            "stride",
                                                        ),
                                                        ("tap",),
                                                    ),
                                                    (
                                                        "add",
                                                        ("mul", "stride", ("tap",)),
                                                        (
                                                            "mod",
                                                            ("add", ("place",), "padding"),
                                                            "stride",
                                                        ),
                                                    ),
                                                    ("place",),
                                                ),
                                                (
                                                    ("d_z", "Q", 0),
                                                    ("cast_weight_repacked", "S", 1),
                                                    ("d_x", "W", 2),
                                                ),
                                            ),
                                            divides=True,
                                            asserts=True,
                                        ),
                                    ),
                                },
                                "sliding",
                            ),
                        ),
                        "looped": (
                            Kernel(
                                "depthwise_conv2d_backward2_looped",
                                "4aa54214d224",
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
                                        "weight",
                                        (("C",), ("R",), ("S",)),
                                        ("C", "P_back", "H", "Q_back", "W"),
                                    ),
                                    Operand(
                                        "d_z",
                                        (("B",), ("C",), ("P",), ("Q",)),
                                        ("B", "C", "H", "P_back", "W", "Q_back"),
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
                                    Scalar("eq_stride", "bool", "variant"),
                                    Scalar("p_count", "int", "plan"),
                                    Scalar("gt_w_count", "bool", "plan"),
                                    Scalar("q_count", "int", "plan"),
                                    Scalar("r_count", "int", "plan"),
                                    Scalar("s_count", "int", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=32,
                                reductions=1,
                                accumulators=1,
                                reach="reach",
                                folds=(5,),
                                gathers=True,
                                divides=True,
                                asserts=True,
                            ),
                        ),
                        "split": (
                            Kernel(
                                "depthwise_conv2d_backward2_split",
                                "67d64ecd8960",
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
                                        "weight",
                                        (("C",), ("R",), ("S",)),
                                        ("C", "P_back", "H", "Q_back", "W"),
                                    ),
                                    Operand(
                                        "d_z",
                                        (("B",), ("C",), ("P",), ("Q",)),
                                        ("B", "C", "H", "P_back", "W", "Q_back"),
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
                                    Scalar("eq_stride", "bool", "variant"),
                                    Scalar("p_count", "int", "plan"),
                                    Scalar("gt_w_count", "bool", "plan"),
                                    Scalar("q_count", "int", "plan"),
                                    Scalar("r_count", "int", "plan"),
                                    Scalar("s_count", "int", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=32,
                                reductions=1,
                                accumulators=1,
                                reach="reach",
                                folds=(5,),
                                gathers=True,
                                divides=True,
                                asserts=True,
                            ),
                            Kernel(
                                "depthwise_conv2d_backward2_split_finish",
                                "98eb2e6f67a4",
                                (
                                    Axis(("p_back_piece", "q_back_piece"), "looped"),
                                    Axis(("B", "C", "H", "W"), "grid"),
                                ),
                                (
                                    Operand(
                                        "d_x_parts",
                                        (("p_back_piece", "q_back_piece"), ("B", "C", "H", "W")),
                                        ("p_back_piece", "q_back_piece", "B", "C", "H", "W"),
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
                                operations=2,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                        ),
                    },
                    "looped",
                ),
                Stage(
                    "depthwise_conv2d_backward3",
                    {
                        "sliding": (
                            Kernel(
                                "depthwise_conv2d_backward3_sliding",
                                "e43888b683f3",
                                (
                                    Axis(("R",), "single"),
                                    Axis(("C",), "grid"),
                                    Axis(("B",), "folded"),
                                    Axis(("P",), "folded"),
                                    Axis(("Q",), "split", part="q_piece"),
                                    Axis(("S",), "resident"),
                                ),
                                (
                                    Operand(
                                        "x",
                                        (("C",), ("B",), ("H",), ("W",)),
                                        ("B", "C", "P", "R", "Q", "S"),
                                    ),
                                    Operand(
                                        "d_z",
                                        (("C",), ("B",), ("P",), ("Q",)),
                                        ("B", "C", "P", "Q"),
                                    ),
                                    Operand(
                                        "d_weight_parts",
                                        (("R",), ("C",), ("S",), ("q_piece",)),
                                        ("C", "R", "S"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("w_count", "int", "plan"),
                                    Scalar("q_count", "int", "plan"),
                                    Scalar("stride", "int", "variant"),
                                    Scalar("padding", "int", "plan"),
                                    Scalar("h_count", "int", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=14,
                                reductions=1,
                                accumulators=1,
                                reach="reach_2",
                                slide=Slide(
                                    Axis(("Q",), "split", part="q_piece"),
                                    Axis(("S",), "resident"),
                                    (
                                        (
                                            "sub",
                                            ("add", ("mul", ("place",), "stride"), ("tap",)),
                                            "padding",
                                        ),
                                        ("place",),
                                    ),
                                    (("x", "W", 0), ("d_z", "Q", 1)),
                                ),
                            ),
                            Kernel(
                                "depthwise_conv2d_backward3_sliding_finish",
                                "cf876053e629",
                                (Axis(("q_piece",), "looped"), Axis(("C", "R", "S"), "grid")),
                                (
                                    Operand(
                                        "d_weight_parts",
                                        (("q_piece",), ("C", "R", "S")),
                                        ("q_piece", "C", "R", "S"),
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
                                operations=2,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                        ),
                        "looped": (
                            Kernel(
                                "depthwise_conv2d_backward3_looped",
                                "1d01308a9808",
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
                                        "d_z",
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
                                operations=14,
                                reductions=1,
                                accumulators=1,
                                reach="reach_2",
                                folds=(3,),
                                gathers=True,
                            ),
                        ),
                        "split": (
                            Kernel(
                                "depthwise_conv2d_backward3_split",
                                "0743c463c81d",
                                (
                                    Axis(("B",), "split", part="b_piece"),
                                    Axis(("C",), "grid"),
                                    Axis(("P",), "split", part="p_piece"),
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
                                        "d_z",
                                        (("B",), ("C",), ("P",), ("Q",)),
                                        ("B", "C", "P", "Q"),
                                    ),
                                    Operand(
                                        "d_weight_parts_2",
                                        (
                                            ("C",),
                                            ("R",),
                                            ("S",),
                                            ("b_piece",),
                                            ("p_piece",),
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
                                operations=14,
                                reductions=1,
                                accumulators=1,
                                reach="reach_2",
                                folds=(3,),
                                gathers=True,
                            ),
                            Kernel(
                                "depthwise_conv2d_backward3_split_finish",
                                "f859beadff77",
                                (
                                    Axis(("b_piece", "p_piece", "q_piece_2"), "looped"),
                                    Axis(("C", "R", "S"), "grid"),
                                ),
                                (
                                    Operand(
                                        "d_weight_parts_2",
                                        (("b_piece", "p_piece", "q_piece_2"), ("C", "R", "S")),
                                        ("b_piece", "p_piece", "q_piece_2", "C", "R", "S"),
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
                                operations=2,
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
                "d_z": "or_has_d_x",
                "d_bias_parts": "has_d_bias",
                "cast_weight_repacked": "has_d_x",
                "d_x_parts": "has_d_x",
                "d_weight_parts": "has_d_weight",
                "d_weight_parts_2": "has_d_weight",
            },
            dims={"P_back": "maximum_r_count", "Q_back": "maximum_s_count"},
        ),
        {"x": "d_x", "weight": "d_weight", "bias": "d_bias"},
    ),
)
