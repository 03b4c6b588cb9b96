"""What the planner knows of the kernels of conv2d. Written by opspec: change the spec."""

from opspec.runtime import host
from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Stage


def conv2d_forward_scalars(call, attrs, given):
    stride = attrs["stride"]
    padding = attrs["padding"]
    h_count = call.sizes["H"]
    w_count = call.sizes["W"]
    has_bias = "bias" in given
    activation_is_silu = attrs["activation"] == "silu"
    activation_is_relu = attrs["activation"] == "relu"
    or_activation_is_relu = activation_is_relu or (activation_is_silu and (not activation_is_relu))
    has_saved_z = "saved_z" in given
    abs_stride = host.abs(stride)
    abs_padding = host.abs(padding)
    reach = call.sizes["P"] * abs_stride + call.sizes["R"] + abs_padding + (call.sizes["Q"] * abs_stride + call.sizes["S"] + abs_padding)
    const = 1
    mul_stride = stride * const
    neg_padding = -padding
    return {
        "stride": stride,
        "padding": padding,
        "h_count": h_count,
        "w_count": w_count,
        "has_bias": has_bias,
        "activation_is_silu": activation_is_silu,
        "activation_is_relu": activation_is_relu,
        "or_activation_is_relu": or_activation_is_relu,
        "has_saved_z": has_saved_z,
        "reach": reach,
        "const": const,
        "mul_stride": mul_stride,
        "neg_padding": neg_padding,
    }


def conv2d_backward_scalars(call, attrs, given):
    activation_is_silu = attrs["activation"] == "silu"
    activation_is_relu = attrs["activation"] == "relu"
    or_has_d_x = "d_x" in given or "d_weight" in given
    has_d_bias = "d_bias" in given
    stride = attrs["stride"] if or_has_d_x else 0
    padding = attrs["padding"] if or_has_d_x else 0
    h_count = call.sizes["H"]
    w_count = call.sizes["W"]
    abs_stride = host.abs(stride)
    abs_padding = host.abs(padding)
    reach = call.sizes["P"] * abs_stride + call.sizes["R"] + abs_padding + (call.sizes["Q"] * abs_stride + call.sizes["S"] + abs_padding)
    gt_h_count = h_count * call.sizes["R"] > 0
    eq_stride = stride == 0
    p_count = call.sizes["P"]
    gt_s_count = call.sizes["S"] * w_count > 0
    q_count = call.sizes["Q"]
    add_h_count = h_count + (call.sizes["R"] + abs_padding) + abs_stride
    add_w_count = w_count + (call.sizes["S"] + abs_padding) + abs_stride
    reach_2 = p_count + q_count + add_h_count + add_h_count + add_w_count + add_w_count
    has_d_weight = "d_weight" in given
    has_d_x = "d_x" in given
    const = 1
    mul_stride = stride * const
    neg_padding = -padding
    const_2 = -1
    neg_padding_2 = -neg_padding
    return {
        "activation_is_silu": activation_is_silu,
        "activation_is_relu": activation_is_relu,
        "or_has_d_x": or_has_d_x,
        "has_d_bias": has_d_bias,
        "stride": stride,
        "padding": padding,
        "h_count": h_count,
        "w_count": w_count,
        "reach": reach,
        "gt_h_count": gt_h_count,
        "eq_stride": eq_stride,
        "p_count": p_count,
        "gt_s_count": gt_s_count,
        "q_count": q_count,
        "reach_2": reach_2,
        "has_d_weight": has_d_weight,
        "has_d_x": has_d_x,
        "const": const,
        "mul_stride": mul_stride,
        "neg_padding": neg_padding,
        "const_2": const_2,
        "neg_padding_2": neg_padding_2,
    }


PROGRAMS = (
    Programs(
        {"T": "float"},
        Program(
            (
                Declared("x", "T", ("B", "C", "H", "W")),
                Declared("weight", "T", ("F", "C", "R", "S")),
                Declared("bias", "T", ("F",), optional=True),
            ),
            (
                Declared("y", "T", ("B", "F", "P", "Q")),
                Declared("saved_z", "T", ("B", "F", "P", "Q"), optional=True),
            ),
            (
                Declared("weight_repacked", "T", ("F", "R", "S", "C")),
                Declared("x_repacked", "T", ("B", "H", "W", "C")),
                Declared("product_parts", "_float", ("c_piece", "B", "F", "P", "Q")),
                Declared("product", "T", ("B", "P", "Q", "F")),
            ),
            conv2d_forward_scalars,
            (
                Stage(
                    "conv2d_forward_all",
                    {
                        "repacked": (
                            Stage(
                                "conv2d_forward_weight_repacked",
                                {
                                    "in_place": (
                                        Kernel(
                                            "conv2d_forward_weight_repacked",
                                            "alias",
                                            (Axis(("F", "R", "S"), "grid"), Axis(("C",), "grid")),
                                            (
                                                Operand(
                                                    "weight",
                                                    (("F", "R", "S"), ("C",)),
                                                    ("F", "C", "R", "S"),
                                                ),
                                                Operand(
                                                    "weight_repacked",
                                                    (("F", "R", "S"), ("C",)),
                                                    ("F", "R", "S", "C"),
                                                    written=True,
                                                ),
                                            ),
                                            routine="alias",
                                        ),
                                    ),
                                    "pointwise": (
                                        Kernel(
                                            "conv2d_forward_weight_repacked",
                                            "2d0b02bda533",
                                            (Axis(("F", "R", "S"), "grid"), Axis(("C",), "grid")),
                                            (
                                                Operand(
                                                    "weight",
                                                    (("F", "R", "S"), ("C",)),
                                                    ("F", "C", "R", "S"),
                                                ),
                                                Operand(
                                                    "weight_repacked",
                                                    (("F", "R", "S"), ("C",)),
                                                    ("F", "R", "S", "C"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            operations=1,
                                        ),
                                    ),
                                },
                                "pointwise",
                            ),
                            Stage(
                                "conv2d_forward_x_repacked",
                                {
                                    "in_place": (
                                        Kernel(
                                            "conv2d_forward_x_repacked",
                                            "alias",
                                            (Axis(("B", "H", "W"), "grid"), Axis(("C",), "grid")),
                                            (
                                                Operand(
                                                    "x",
                                                    (("B", "H", "W"), ("C",)),
                                                    ("B", "C", "H", "W"),
                                                ),
                                                Operand(
                                                    "x_repacked",
                                                    (("B", "H", "W"), ("C",)),
                                                    ("B", "H", "W", "C"),
                                                    written=True,
                                                ),
                                            ),
                                            routine="alias",
                                        ),
                                    ),
                                    "pointwise": (
                                        Kernel(
                                            "conv2d_forward_x_repacked",
                                            "c29a0c7c9b56",
                                            (Axis(("B", "H", "W"), "grid"), Axis(("C",), "grid")),
                                            (
                                                Operand(
                                                    "x",
                                                    (("B", "H", "W"), ("C",)),
                                                    ("B", "C", "H", "W"),
                                                ),
                                                Operand(
                                                    "x_repacked",
                                                    (("B", "H", "W"), ("C",)),
                                                    ("B", "H", "W", "C"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            operations=1,
                                        ),
                                    ),
                                },
                                "pointwise",
                            ),
                            Stage(
                                "conv2d_forward",
                                {
                                    "tiled": (
                                        Kernel(
                                            "conv2d_forward_tiled",
                                            "d6b050a2a358",
                                            (
                                                Axis(("F",), "grid"),
                                                Axis(("B",), "folded"),
                                                Axis(("P",), "folded"),
                                                Axis(("Q",), "grid"),
                                                Axis(("R",), "folded"),
                                                Axis(("S",), "folded"),
                                                Axis(("C",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "x_repacked",
                                                    (("B",), ("C",), ("H",), ("W",)),
                                                    ("B", "C", "P", "R", "Q", "S"),
                                                ),
                                                Operand(
                                                    "weight_repacked",
                                                    (("F",), ("R",), ("S",), ("C",)),
                                                    ("F", "R", "S", "C"),
                                                ),
                                                Operand("bias", (("F",),), ("F",)),
                                                Operand(
                                                    "y",
                                                    (("F",), ("B",), ("P",), ("Q",)),
                                                    ("B", "F", "P", "Q"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "saved_z",
                                                    (("F",), ("B",), ("P",), ("Q",)),
                                                    ("B", "F", "P", "Q"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("stride", "int", "plan"),
                                                Scalar("padding", "int", "plan"),
                                                Scalar("h_count", "int", "plan"),
                                                Scalar("w_count", "int", "plan"),
                                                Scalar("has_bias", "bool", "variant"),
                                                Scalar("activation_is_silu", "bool", "variant"),
                                                Scalar("activation_is_relu", "bool", "variant"),
                                                Scalar("or_activation_is_relu", "bool", "variant"),
                                                Scalar("has_saved_z", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            operations=22,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach",
                                            dots=((0, 3, 6),),
                                            multiplied=("T",),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "conv2d_forward_split",
                                            "dae1ef70ea48",
                                            (
                                                Axis(("F",), "grid"),
                                                Axis(("B",), "folded"),
                                                Axis(("P",), "folded"),
                                                Axis(("Q",), "grid"),
                                                Axis(("R",), "folded"),
                                                Axis(("S",), "folded"),
                                                Axis(("C",), "split", part="c_piece"),
                                            ),
                                            (
                                                Operand(
                                                    "x_repacked",
                                                    (("B",), ("C",), ("H",), ("W",)),
                                                    ("B", "C", "P", "R", "Q", "S"),
                                                ),
                                                Operand(
                                                    "weight_repacked",
                                                    (("F",), ("R",), ("S",), ("C",)),
                                                    ("F", "R", "S", "C"),
                                                ),
                                                Operand(
                                                    "product_parts",
                                                    (("F",), ("B",), ("P",), ("Q",), ("c_piece",)),
                                                    ("B", "F", "P", "Q"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("stride", "int", "plan"),
                                                Scalar("padding", "int", "plan"),
                                                Scalar("h_count", "int", "plan"),
                                                Scalar("w_count", "int", "plan"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            operations=14,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach",
                                            dots=((0, 3, 6),),
                                            multiplied=("T",),
                                        ),
                                        Kernel(
                                            "conv2d_forward_split_finish",
                                            "9244d0d8b653",
                                            (
                                                Axis(("c_piece",), "looped"),
                                                Axis(("B", "P", "Q"), "grid"),
                                                Axis(("F",), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "product_parts",
                                                    (("c_piece",), ("B", "P", "Q"), ("F",)),
                                                    ("c_piece", "B", "F", "P", "Q"),
                                                ),
                                                Operand("bias", (("F",),), ("F",)),
                                                Operand(
                                                    "y",
                                                    (("B", "P", "Q"), ("F",)),
                                                    ("B", "F", "P", "Q"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "saved_z",
                                                    (("B", "P", "Q"), ("F",)),
                                                    ("B", "F", "P", "Q"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("has_bias", "bool", "variant"),
                                                Scalar("activation_is_silu", "bool", "variant"),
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
                                    "unfused": (
                                        Kernel(
                                            "conv2d_forward_unfused1",
                                            "inner_convolution",
                                            (
                                                Axis(("B",), "grid"),
                                                Axis(("C",), "grid"),
                                                Axis(("F",), "grid"),
                                                Axis(("H",), "indexed"),
                                                Axis(("P",), "grid"),
                                                Axis(("R",), "grid"),
                                                Axis(("H_stride",), "indexed"),
                                                Axis(("One",), "indexed"),
                                                Axis(("H_offset",), "indexed"),
                                                Axis(("One",), "indexed"),
                                                Axis(("W",), "indexed"),
                                                Axis(("Q",), "grid"),
                                                Axis(("S",), "grid"),
                                                Axis(("H_stride",), "indexed"),
                                                Axis(("One",), "indexed"),
                                                Axis(("H_offset",), "indexed"),
                                                Axis(("One",), "indexed"),
                                            ),
                                            (
                                                Operand(
                                                    "weight_repacked",
                                                    (("C",), ("F",), ("R",), ("S",)),
                                                    ("F", "R", "S", "C"),
                                                ),
                                                Operand(
                                                    "x_repacked",
                                                    (("B",), ("C",), ("H",), ("W",)),
                                                    ("B", "H", "W", "C"),
                                                ),
                                                Operand(
                                                    "product",
                                                    (("B",), ("F",), ("P",), ("Q",)),
                                                    ("B", "P", "Q", "F"),
                                                    written=True,
                                                ),
                                            ),
                                            routine="inner_convolution",
                                        ),
                                        Kernel(
                                            "conv2d_forward_unfused_finish",
                                            "bc338306c403",
                                            (Axis(("B", "P", "Q"), "grid"), Axis(("F",), "grid")),
                                            (
                                                Operand(
                                                    "product",
                                                    (("B", "P", "Q"), ("F",)),
                                                    ("B", "P", "Q", "F"),
                                                ),
                                                Operand("bias", (("F",),), ("F",)),
                                                Operand(
                                                    "y",
                                                    (("B", "P", "Q"), ("F",)),
                                                    ("B", "F", "P", "Q"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "saved_z",
                                                    (("B", "P", "Q"), ("F",)),
                                                    ("B", "F", "P", "Q"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("has_bias", "bool", "variant"),
                                                Scalar("activation_is_silu", "bool", "variant"),
                                                Scalar("activation_is_relu", "bool", "variant"),
                                                Scalar("or_activation_is_relu", "bool", "variant"),
                                                Scalar("has_saved_z", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            operations=9,
                                        ),
                                    ),
                                },
                                "tiled",
                            ),
                        ),
                    },
                    "repacked",
                ),
            ),
            dims={"One": "const", "H_stride": "mul_stride", "H_offset": "neg_padding"},
            saved_if={
                "saved_z": lambda call: call.attrs["activation"] == "relu" or (call.attrs["activation"] == "silu" and call.attrs["activation"] != "relu"),
            },
        ),
        Program(
            (
                Declared("x", "T", ("B", "C", "H", "W")),
                Declared("weight", "T", ("F", "C", "R", "S")),
                Declared("saved_z", "T", ("B", "F", "P", "Q")),
                Declared("d_y", "T", ("B", "F", "P", "Q")),
            ),
            (
                Declared("d_x", "T", ("B", "C", "H", "W"), optional=True),
                Declared("d_weight", "T", ("F", "C", "R", "S"), optional=True),
                Declared("d_bias", "T", ("F",), optional=True),
            ),
            (
                Declared("cast_d_z", "T", ("B", "P", "Q", "F")),
                Declared("d_bias_parts", "_float", ("b_p_q_piece", "F")),
                Declared("x_repacked", "T", ("B", "H", "W", "C")),
                Declared("d_weight_parts", "_float", ("q_piece", "F", "C", "R", "S")),
                Declared("d_weight_2", "T", ("F", "R", "S", "C")),
                Declared("weight_repacked", "T", ("F", "R", "S", "C")),
                Declared("d_x_parts", "_float", ("f_piece", "B", "C", "H", "W")),
                Declared("d_x_2", "T", ("B", "H", "W", "C")),
            ),
            conv2d_backward_scalars,
            (
                Stage(
                    "conv2d_backward1",
                    {
                        "looped": (
                            Kernel(
                                "conv2d_backward1_looped",
                                "67e9fbcd5b8c",
                                (Axis(("B", "P", "Q"), "looped"), Axis(("F",), "grid")),
                                (
                                    Operand("d_y", (("B", "P", "Q"), ("F",)), ("B", "F", "P", "Q")),
                                    Operand(
                                        "saved_z",
                                        (("B", "P", "Q"), ("F",)),
                                        ("B", "F", "P", "Q"),
                                    ),
                                    Operand(
                                        "cast_d_z",
                                        (("B", "P", "Q"), ("F",)),
                                        ("B", "P", "Q", "F"),
                                        written=True,
                                    ),
                                    Operand("d_bias", (("F",),), ("F",), written=True),
                                ),
                                scalars=(
                                    Scalar("activation_is_silu", "bool", "variant"),
                                    Scalar("activation_is_relu", "bool", "variant"),
                                    Scalar("or_has_d_x", "bool", "variant"),
                                    Scalar("has_d_bias", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float", "T"),
                                passes=1,
                                operations=15,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                        ),
                        "pointwise": (
                            Kernel(
                                "conv2d_backward1_pointwise",
                                "b03f737906e9",
                                (Axis(("B", "P", "Q", "F"), "grid"),),
                                (
                                    Operand("d_y", (("B", "P", "Q", "F"),), ("B", "F", "P", "Q")),
                                    Operand(
                                        "saved_z",
                                        (("B", "P", "Q", "F"),),
                                        ("B", "F", "P", "Q"),
                                    ),
                                    Operand(
                                        "cast_d_z",
                                        (("B", "P", "Q", "F"),),
                                        ("B", "P", "Q", "F"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("activation_is_silu", "bool", "variant"),
                                    Scalar("activation_is_relu", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float", "T"),
                                operations=14,
                            ),
                        ),
                        "split": (
                            Kernel(
                                "conv2d_backward1_split",
                                "fd55d26c5ed1",
                                (
                                    Axis(("B", "P", "Q"), "split", part="b_p_q_piece"),
                                    Axis(("F",), "grid"),
                                ),
                                (
                                    Operand("d_y", (("B", "P", "Q"), ("F",)), ("B", "F", "P", "Q")),
                                    Operand(
                                        "saved_z",
                                        (("B", "P", "Q"), ("F",)),
                                        ("B", "F", "P", "Q"),
                                    ),
                                    Operand(
                                        "cast_d_z",
                                        (("B", "P", "Q"), ("F",)),
                                        ("B", "P", "Q", "F"),
                                        written=True,
                                    ),
                                    Operand(
                                        "d_bias_parts",
                                        (("F",), ("b_p_q_piece",)),
                                        ("F",),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("activation_is_silu", "bool", "variant"),
                                    Scalar("activation_is_relu", "bool", "variant"),
                                    Scalar("or_has_d_x", "bool", "variant"),
                                    Scalar("has_d_bias", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float", "T"),
                                passes=1,
                                operations=15,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                            Kernel(
                                "conv2d_backward1_split_finish",
                                "ffe676fd4559",
                                (Axis(("b_p_q_piece",), "looped"), Axis(("F",), "grid")),
                                (
                                    Operand(
                                        "d_bias_parts",
                                        (("b_p_q_piece",), ("F",)),
                                        ("b_p_q_piece", "F"),
                                    ),
                                    Operand("d_bias", (("F",),), ("F",), written=True),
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
                    "conv2d_backward2_all",
                    {
                        "repacked": (
                            Stage(
                                "conv2d_backward2_x_repacked",
                                {
                                    "in_place": (
                                        Kernel(
                                            "conv2d_backward2_x_repacked",
                                            "alias",
                                            (Axis(("B", "H", "W"), "grid"), Axis(("C",), "grid")),
                                            (
                                                Operand(
                                                    "x",
                                                    (("B", "H", "W"), ("C",)),
                                                    ("B", "C", "H", "W"),
                                                ),
                                                Operand(
                                                    "x_repacked",
                                                    (("B", "H", "W"), ("C",)),
                                                    ("B", "H", "W", "C"),
                                                    written=True,
                                                ),
                                            ),
                                            routine="alias",
                                        ),
                                    ),
                                    "pointwise": (
                                        Kernel(
                                            "conv2d_backward2_x_repacked",
                                            "c29a0c7c9b56",
                                            (Axis(("B", "H", "W"), "grid"), Axis(("C",), "grid")),
                                            (
                                                Operand(
                                                    "x",
                                                    (("B", "H", "W"), ("C",)),
                                                    ("B", "C", "H", "W"),
                                                ),
                                                Operand(
                                                    "x_repacked",
                                                    (("B", "H", "W"), ("C",)),
                                                    ("B", "H", "W", "C"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            operations=1,
                                        ),
                                    ),
                                },
                                "pointwise",
                            ),
                            Stage(
                                "conv2d_backward2",
                                {
                                    "tiled": (
                                        Kernel(
                                            "conv2d_backward2_tiled",
                                            "bc1dc2b9c912",
                                            (
                                                Axis(("F",), "grid"),
                                                Axis(("R",), "folded"),
                                                Axis(("S",), "folded"),
                                                Axis(("C",), "grid"),
                                                Axis(("B",), "folded"),
                                                Axis(("P",), "folded"),
                                                Axis(("Q",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "cast_d_z",
                                                    (("F",), ("B",), ("P",), ("Q",)),
                                                    ("B", "P", "Q", "F"),
                                                ),
                                                Operand(
                                                    "x_repacked",
                                                    (("C",), ("B",), ("H",), ("W",)),
                                                    ("B", "C", "P", "R", "Q", "S"),
                                                ),
                                                Operand(
                                                    "d_weight",
                                                    (("F",), ("R",), ("S",), ("C",)),
                                                    ("F", "C", "R", "S"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("stride", "int", "variant"),
                                                Scalar("padding", "int", "plan"),
                                                Scalar("h_count", "int", "plan"),
                                                Scalar("w_count", "int", "plan"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            operations=14,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach",
                                            dots=((0, 3, 6),),
                                            multiplied=("T",),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "conv2d_backward2_split",
                                            "09a01aa05041",
                                            (
                                                Axis(("F",), "grid"),
                                                Axis(("R",), "folded"),
                                                Axis(("S",), "folded"),
                                                Axis(("C",), "grid"),
                                                Axis(("B",), "folded"),
                                                Axis(("P",), "folded"),
                                                Axis(("Q",), "split", part="q_piece"),
                                            ),
                                            (
                                                Operand(
                                                    "cast_d_z",
                                                    (("F",), ("B",), ("P",), ("Q",)),
                                                    ("B", "P", "Q", "F"),
                                                ),
                                                Operand(
                                                    "x_repacked",
                                                    (("C",), ("B",), ("H",), ("W",)),
                                                    ("B", "C", "P", "R", "Q", "S"),
                                                ),
                                                Operand(
                                                    "d_weight_parts",
                                                    (("F",), ("R",), ("S",), ("C",), ("q_piece",)),
                                                    ("F", "C", "R", "S"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("stride", "int", "variant"),
                                                Scalar("padding", "int", "plan"),
                                                Scalar("h_count", "int", "plan"),
                                                Scalar("w_count", "int", "plan"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            operations=14,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach",
                                            dots=((0, 3, 6),),
                                            multiplied=("T",),
                                        ),
                                        Kernel(
                                            "conv2d_backward2_split_finish",
                                            "bde9158cef97",
                                            (
                                                Axis(("q_piece",), "looped"),
                                                Axis(("F", "C", "R", "S"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "d_weight_parts",
                                                    (("q_piece",), ("F", "C", "R", "S")),
                                                    ("q_piece", "F", "C", "R", "S"),
                                                ),
                                                Operand(
                                                    "d_weight",
                                                    (("F", "C", "R", "S"),),
                                                    ("F", "C", "R", "S"),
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
                                    "library": (
                                        Kernel(
                                            "conv2d_backward2_library",
                                            "convolution",
                                            (
                                                Axis(("B",), "grid"),
                                                Axis(("C",), "grid"),
                                                Axis(("F",), "grid"),
                                                Axis(("H",), "indexed"),
                                                Axis(("P",), "grid"),
                                                Axis(("R",), "grid"),
                                                Axis(("H_stride",), "indexed"),
                                                Axis(("One",), "indexed"),
                                                Axis(("H_offset",), "indexed"),
                                                Axis(("One",), "indexed"),
                                                Axis(("W",), "indexed"),
                                                Axis(("Q",), "grid"),
                                                Axis(("S",), "grid"),
                                                Axis(("H_stride",), "indexed"),
                                                Axis(("One",), "indexed"),
                                                Axis(("H_offset",), "indexed"),
                                                Axis(("One",), "indexed"),
                                            ),
                                            (
                                                Operand(
                                                    "x_repacked",
                                                    (("B",), ("C",), ("H",), ("W",)),
                                                    ("B", "H", "W", "C"),
                                                ),
                                                Operand(
                                                    "cast_d_z",
                                                    (("B",), ("F",), ("P",), ("Q",)),
                                                    ("B", "P", "Q", "F"),
                                                ),
                                                Operand(
                                                    "d_weight",
                                                    (("C",), ("F",), ("R",), ("S",)),
                                                    ("F", "C", "R", "S"),
                                                    written=True,
                                                ),
                                            ),
                                            routine="convolution",
                                        ),
                                    ),
                                    "unfused": (
                                        Kernel(
                                            "conv2d_backward2_unfused1",
                                            "convolution",
                                            (
                                                Axis(("B",), "grid"),
                                                Axis(("C",), "grid"),
                                                Axis(("F",), "grid"),
                                                Axis(("H",), "indexed"),
                                                Axis(("P",), "grid"),
                                                Axis(("R",), "grid"),
                                                Axis(("H_stride",), "indexed"),
                                                Axis(("One",), "indexed"),
                                                Axis(("H_offset",), "indexed"),
                                                Axis(("One",), "indexed"),
                                                Axis(("W",), "indexed"),
                                                Axis(("Q",), "grid"),
                                                Axis(("S",), "grid"),
                                                Axis(("H_stride",), "indexed"),
                                                Axis(("One",), "indexed"),
                                                Axis(("H_offset",), "indexed"),
                                                Axis(("One",), "indexed"),
                                            ),
                                            (
                                                Operand(
                                                    "x_repacked",
                                                    (("B",), ("C",), ("H",), ("W",)),
                                                    ("B", "H", "W", "C"),
                                                ),
                                                Operand(
                                                    "cast_d_z",
                                                    (("B",), ("F",), ("P",), ("Q",)),
                                                    ("B", "P", "Q", "F"),
                                                ),
                                                Operand(
                                                    "d_weight_2",
                                                    (("C",), ("F",), ("R",), ("S",)),
                                                    ("F", "R", "S", "C"),
                                                    written=True,
                                                ),
                                            ),
                                            routine="convolution",
                                        ),
                                        Kernel(
                                            "conv2d_backward2_unfused_finish",
                                            "79ea9cf55bb7",
                                            (Axis(("F", "R", "S"), "grid"), Axis(("C",), "grid")),
                                            (
                                                Operand(
                                                    "d_weight_2",
                                                    (("F", "R", "S"), ("C",)),
                                                    ("F", "R", "S", "C"),
                                                ),
                                                Operand(
                                                    "d_weight",
                                                    (("F", "R", "S"), ("C",)),
                                                    ("F", "C", "R", "S"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            operations=1,
                                        ),
                                    ),
                                },
                                "tiled",
                            ),
                        ),
                    },
                    "repacked",
                ),
                Stage(
                    "conv2d_backward3_all",
                    {
                        "repacked": (
                            Stage(
                                "conv2d_backward3_weight_repacked",
                                {
                                    "in_place": (
                                        Kernel(
                                            "conv2d_backward3_weight_repacked",
                                            "alias",
                                            (Axis(("F", "R", "S"), "grid"), Axis(("C",), "grid")),
                                            (
                                                Operand(
                                                    "weight",
                                                    (("F", "R", "S"), ("C",)),
                                                    ("F", "C", "R", "S"),
                                                ),
                                                Operand(
                                                    "weight_repacked",
                                                    (("F", "R", "S"), ("C",)),
                                                    ("F", "R", "S", "C"),
                                                    written=True,
                                                ),
                                            ),
                                            routine="alias",
                                        ),
                                    ),
                                    "pointwise": (
                                        Kernel(
                                            "conv2d_backward3_weight_repacked",
                                            "2d0b02bda533",
                                            (Axis(("F", "R", "S"), "grid"), Axis(("C",), "grid")),
                                            (
                                                Operand(
                                                    "weight",
                                                    (("F", "R", "S"), ("C",)),
                                                    ("F", "C", "R", "S"),
                                                ),
                                                Operand(
                                                    "weight_repacked",
                                                    (("F", "R", "S"), ("C",)),
                                                    ("F", "R", "S", "C"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            operations=1,
                                        ),
                                    ),
                                },
                                "pointwise",
                            ),
                            Stage(
                                "conv2d_backward3",
                                {
                                    "tiled": (
                                        Kernel(
                                            "conv2d_backward3_tiled",
                                            "b1a3b5b36b45",
                                            (
                                                Axis(("C",), "grid"),
                                                Axis(("B",), "folded"),
                                                Axis(("H",), "folded"),
                                                Axis(("W",), "grid"),
                                                Axis(("R",), "folded"),
                                                Axis(("S",), "folded"),
                                                Axis(("F",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "cast_d_z",
                                                    (("B",), ("F",), ("P",), ("Q",)),
                                                    ("B", "F", "H", "R", "W", "S"),
                                                ),
                                                Operand(
                                                    "weight_repacked",
                                                    (("C",), ("R",), ("S",), ("F",)),
                                                    ("F", "R", "S", "C"),
                                                ),
                                                Operand(
                                                    "d_x",
                                                    (("C",), ("B",), ("H",), ("W",)),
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
                                                Scalar("gt_s_count", "bool", "plan"),
                                                Scalar("q_count", "int", "plan"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            operations=28,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach_2",
                                            dots=((0, 3, 6),),
                                            multiplied=("T",),
                                            divides=True,
                                            phased=True,
                                            asserts=True,
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "conv2d_backward3_split",
                                            "777a53d0290b",
                                            (
                                                Axis(("C",), "grid"),
                                                Axis(("B",), "folded"),
                                                Axis(("H",), "folded"),
                                                Axis(("W",), "grid"),
                                                Axis(("R",), "folded"),
                                                Axis(("S",), "folded"),
                                                Axis(("F",), "split", part="f_piece"),
                                            ),
                                            (
                                                Operand(
                                                    "cast_d_z",
                                                    (("B",), ("F",), ("P",), ("Q",)),
                                                    ("B", "F", "H", "R", "W", "S"),
                                                ),
                                                Operand(
                                                    "weight_repacked",
                                                    (("C",), ("R",), ("S",), ("F",)),
                                                    ("F", "R", "S", "C"),
                                                ),
                                                Operand(
                                                    "d_x_parts",
                                                    (("C",), ("B",), ("H",), ("W",), ("f_piece",)),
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
                                                Scalar("gt_s_count", "bool", "plan"),
                                                Scalar("q_count", "int", "plan"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            operations=28,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach_2",
                                            dots=((0, 3, 6),),
                                            multiplied=("T",),
                                            divides=True,
                                            phased=True,
                                            asserts=True,
                                        ),
                                        Kernel(
                                            "conv2d_backward3_split_finish",
                                            "9191e0cb9229",
                                            (
                                                Axis(("f_piece",), "looped"),
                                                Axis(("B", "C", "H", "W"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "d_x_parts",
                                                    (("f_piece",), ("B", "C", "H", "W")),
                                                    ("f_piece", "B", "C", "H", "W"),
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
                                    "library": (
                                        Kernel(
                                            "conv2d_backward3_library",
                                            "convolution",
                                            (
                                                Axis(("B",), "grid"),
                                                Axis(("F",), "grid"),
                                                Axis(("C",), "grid"),
                                                Axis(("P",), "indexed"),
                                                Axis(("H",), "grid"),
                                                Axis(("R",), "grid"),
                                                Axis(("One",), "indexed"),
                                                Axis(("P_dilation",), "indexed"),
                                                Axis(("P_offset",), "indexed"),
                                                Axis(("P_divisor",), "indexed"),
                                                Axis(("Q",), "indexed"),
                                                Axis(("W",), "grid"),
                                                Axis(("S",), "grid"),
                                                Axis(("One",), "indexed"),
                                                Axis(("P_dilation",), "indexed"),
                                                Axis(("P_offset",), "indexed"),
                                                Axis(("P_divisor",), "indexed"),
                                            ),
                                            (
                                                Operand(
                                                    "weight_repacked",
                                                    (("F",), ("C",), ("R",), ("S",)),
                                                    ("F", "R", "S", "C"),
                                                ),
                                                Operand(
                                                    "cast_d_z",
                                                    (("B",), ("F",), ("P",), ("Q",)),
                                                    ("B", "P", "Q", "F"),
                                                ),
                                                Operand(
                                                    "d_x",
                                                    (("B",), ("C",), ("H",), ("W",)),
                                                    ("B", "C", "H", "W"),
                                                    written=True,
                                                ),
                                            ),
                                            routine="convolution",
                                        ),
                                    ),
                                    "unfused": (
                                        Kernel(
                                            "conv2d_backward3_unfused1",
                                            "convolution",
                                            (
                                                Axis(("B",), "grid"),
                                                Axis(("F",), "grid"),
                                                Axis(("C",), "grid"),
                                                Axis(("P",), "indexed"),
                                                Axis(("H",), "grid"),
                                                Axis(("R",), "grid"),
                                                Axis(("One",), "indexed"),
                                                Axis(("P_dilation",), "indexed"),
                                                Axis(("P_offset",), "indexed"),
                                                Axis(("P_divisor",), "indexed"),
                                                Axis(("Q",), "indexed"),
                                                Axis(("W",), "grid"),
                                                Axis(("S",), "grid"),
                                                Axis(("One",), "indexed"),
                                                Axis(("P_dilation",), "indexed"),
                                                Axis(("P_offset",), "indexed"),
                                                Axis(("P_divisor",), "indexed"),
                                            ),
                                            (
                                                Operand(
                                                    "weight_repacked",
                                                    (("F",), ("C",), ("R",), ("S",)),
                                                    ("F", "R", "S", "C"),
                                                ),
                                                Operand(
                                                    "cast_d_z",
                                                    (("B",), ("F",), ("P",), ("Q",)),
                                                    ("B", "P", "Q", "F"),
                                                ),
                                                Operand(
                                                    "d_x_2",
                                                    (("B",), ("C",), ("H",), ("W",)),
                                                    ("B", "H", "W", "C"),
                                                    written=True,
                                                ),
                                            ),
                                            routine="convolution",
                                        ),
                                        Kernel(
                                            "conv2d_backward3_unfused_finish",
                                            "6c6bef786a76",
                                            (Axis(("B", "H", "W"), "grid"), Axis(("C",), "grid")),
                                            (
                                                Operand(
                                                    "d_x_2",
                                                    (("B", "H", "W"), ("C",)),
                                                    ("B", "H", "W", "C"),
                                                ),
                                                Operand(
                                                    "d_x",
                                                    (("B", "H", "W"), ("C",)),
                                                    ("B", "C", "H", "W"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            operations=1,
                                        ),
                                    ),
                                },
                                "tiled",
                            ),
                        ),
                    },
                    "repacked",
                ),
            ),
            conditions={
                "cast_d_z": "or_has_d_x",
                "d_bias_parts": "has_d_bias",
                "x_repacked": "has_d_weight",
                "d_weight_parts": "has_d_weight",
                "d_weight_2": "has_d_weight",
                "weight_repacked": "has_d_x",
                "d_x_parts": "has_d_x",
                "d_x_2": "has_d_x",
            },
            dims={
                "One": "const",
                "H_stride": "mul_stride",
                "H_offset": "neg_padding",
                "P_dilation": "const_2",
                "P_offset": "neg_padding_2",
                "P_divisor": "stride",
            },
        ),
        {"x": "d_x", "weight": "d_weight", "bias": "d_bias"},
    ),
)
