"""What the planner knows of the kernels of causal_conv1d. Written by opspec: change the spec."""

from opspec.runtime import host
from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Slide, Stage


def causal_conv1d_forward_scalars(call, attrs, given):
    w_count = call.sizes["W"]
    l_count = call.sizes["L"]
    has_bias = "bias" in given
    activation_is_silu = attrs["activation"] == "silu"
    reach = l_count + w_count + host.abs(w_count - 1)
    sub_w_count = w_count - 1
    return {
        "w_count": w_count,
        "l_count": l_count,
        "has_bias": has_bias,
        "activation_is_silu": activation_is_silu,
        "reach": reach,
        "sub_w_count": sub_w_count,
    }


def causal_conv1d_backward_scalars(call, attrs, given):
    l_count = call.sizes["L"]
    w_count = call.sizes["W"]
    has_bias = "bias" in given
    activation_is_silu = attrs["activation"] == "silu"
    or_has_d_x = "d_x" in given or "d_weight" in given
    and_has_bias = has_bias and "d_bias" in given
    has_d_weight = "d_weight" in given
    reach = l_count + w_count + host.abs(w_count - 1)
    sub_w_count = w_count - 1
    has_d_bias = "d_bias" in given
    or_has_bias = (has_bias and activation_is_silu) and has_d_bias or (activation_is_silu and "d_x" in given)
    or_has_bias_2 = or_has_bias or (activation_is_silu and has_d_weight)
    reach_2 = l_count + (l_count + (w_count + host.abs(1 - w_count)))
    sub_w_count_2 = 1 - w_count
    abs_w_count = host.abs(sub_w_count_2)
    reach_3 = l_count + (w_count + abs_w_count) + (l_count + l_count + 1 + abs_w_count)
    has_d_x = "d_x" in given
    return {
        "l_count": l_count,
        "w_count": w_count,
        "has_bias": has_bias,
        "activation_is_silu": activation_is_silu,
        "or_has_d_x": or_has_d_x,
        "and_has_bias": and_has_bias,
        "has_d_weight": has_d_weight,
        "reach": reach,
        "sub_w_count": sub_w_count,
        "has_d_bias": has_d_bias,
        "or_has_bias_2": or_has_bias_2,
        "reach_2": reach_2,
        "sub_w_count_2": sub_w_count_2,
        "reach_3": reach_3,
        "has_d_x": has_d_x,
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
                        "sliding": (
                            Kernel(
                                "causal_conv1d_forward_sliding",
                                "d86fe0e377e5",
                                (
                                    Axis(("C",), "grid"),
                                    Axis(("B",), "folded"),
                                    Axis(("L",), "grid"),
                                    Axis(("W",), "resident"),
                                ),
                                (
                                    Operand("x", (("C",), ("B",), ("L",)), ("B", "C", "L", "W")),
                                    Operand("weight", (("C",), ("W",)), ("C", "W")),
                                    Operand("bias", (("C",),), ("C",)),
                                    Operand(
                                        "y",
                                        (("C",), ("B",), ("L",)),
                                        ("B", "C", "L"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("w_count", "int", "variant"),
                                    Scalar("l_count", "int", "plan"),
                                    Scalar("has_bias", "bool", "variant"),
                                    Scalar("activation_is_silu", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=13,
                                reductions=1,
                                reach="reach",
                                slide=Slide(
                                    Axis(("L",), "grid"),
                                    Axis(("W",), "resident"),
                                    (
                                        ("sub", ("add", ("place",), ("tap",)), "sub_w_count"),
                                        ("tap",),
                                        ("place",),
                                    ),
                                    (("x", "L", 0), ("weight", "W", 1), ("y", "L", 2)),
                                ),
                            ),
                        ),
                        "looped": (
                            Kernel(
                                "causal_conv1d_forward_looped",
                                "44e5e254ea60",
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
                                operations=13,
                                reductions=1,
                                accumulators=1,
                                reach="reach",
                                folds=(3,),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "causal_conv1d_forward_split",
                                "d5252a8f4ffd",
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
                                operations=8,
                                reductions=1,
                                accumulators=1,
                                reach="reach",
                                folds=(3,),
                            ),
                            Kernel(
                                "causal_conv1d_forward_split_finish",
                                "fe882b91496d",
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
                                operations=7,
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
                Declared("d_bias_parts", "_float", ("l_piece", "C")),
                Declared("d_weight_parts", "_float", ("l_piece", "C", "W")),
                Declared("d_bias_parts_2", "_float", ("b_piece", "l_piece_2", "C")),
                Declared("d_weight_parts_2", "_float", ("b_piece", "l_piece_2", "C", "W")),
                Declared("d_z_2", "_float", ("B", "C", "L")),
                Declared("product_parts", "_float", ("w_piece", "B", "C", "L")),
                Declared("d_bias_parts_3", "_float", ("b_l_piece", "C")),
                Declared("d_weight_parts_3", "_float", ("l_piece_3", "C", "W")),
                Declared("d_weight_parts_4", "_float", ("b_piece_2", "l_piece_4", "C", "W")),
                Declared("d_x_parts", "_float", ("w_piece_2", "B", "C", "L")),
            ),
            causal_conv1d_backward_scalars,
            (
                Stage(
                    "causal_conv1d_backward1",
                    {
                        "sliding": (
                            Kernel(
                                "causal_conv1d_backward1_sliding",
                                "cc3954374d3f",
                                (
                                    Axis(("C",), "grid"),
                                    Axis(("B",), "folded"),
                                    Axis(("L",), "split", part="l_piece"),
                                    Axis(("W",), "resident"),
                                ),
                                (
                                    Operand("x", (("C",), ("B",), ("L",)), ("B", "C", "L", "W")),
                                    Operand("weight", (("C",), ("W",)), ("C", "W")),
                                    Operand("bias", (("C",),), ("C",)),
                                    Operand("d_y", (("C",), ("B",), ("L",)), ("B", "C", "L")),
                                    Operand(
                                        "d_z",
                                        (("C",), ("B",), ("L",)),
                                        ("B", "C", "L"),
                                        written=True,
                                    ),
                                    Operand(
                                        "d_bias_parts",
                                        (("C",), ("l_piece",)),
                                        ("C",),
                                        written=True,
                                    ),
                                    Operand(
                                        "d_weight_parts",
                                        (("C",), ("W",), ("l_piece",)),
                                        ("C", "W"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("l_count", "int", "plan"),
                                    Scalar("w_count", "int", "variant"),
                                    Scalar("has_bias", "bool", "variant"),
                                    Scalar("activation_is_silu", "bool", "variant"),
                                    Scalar("or_has_d_x", "bool", "variant"),
                                    Scalar("and_has_bias", "bool", "variant"),
                                    Scalar("has_d_weight", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float", "T"),
                                passes=1,
                                operations=23,
                                reductions=3,
                                accumulators=2,
                                reach="reach",
                                slide=Slide(
                                    Axis(("L",), "split", part="l_piece"),
                                    Axis(("W",), "resident"),
                                    (
                                        ("sub", ("add", ("place",), ("tap",)), "sub_w_count"),
                                        ("tap",),
                                        ("place",),
                                    ),
                                    (
                                        ("x", "L", 0),
                                        ("weight", "W", 1),
                                        ("d_y", "L", 2),
                                        ("d_z", "L", 2),
                                    ),
                                ),
                            ),
                            Kernel(
                                "causal_conv1d_backward1_sliding_finish",
                                "f5a2e70c9344",
                                (Axis(("l_piece",), "looped"), Axis(("C", "W"), "grid")),
                                (
                                    Operand(
                                        "d_weight_parts",
                                        (("l_piece",), ("C", "W")),
                                        ("l_piece", "C", "W"),
                                    ),
                                    Operand("d_weight", (("C", "W"),), ("C", "W"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=2,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                            Kernel(
                                "causal_conv1d_backward1_sliding_finish2",
                                "7d18da6c6c21",
                                (Axis(("l_piece",), "looped"), Axis(("C",), "grid")),
                                (
                                    Operand(
                                        "d_bias_parts",
                                        (("l_piece",), ("C",)),
                                        ("l_piece", "C"),
                                    ),
                                    Operand("d_bias", (("C",),), ("C",), written=True),
                                ),
                                scalars=(
                                    Scalar("and_has_bias", "bool", "variant"),
                                    Scalar("has_bias", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=3,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                        ),
                        "walk": (
                            Kernel(
                                "causal_conv1d_backward1_walk",
                                "69dcf9eb8bc0",
                                (
                                    Axis(("B",), "split", part="b_piece"),
                                    Axis(("C",), "grid"),
                                    Axis(("L",), "split", part="l_piece_2"),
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
                                        "d_bias_parts_2",
                                        (("C",), ("b_piece",), ("l_piece_2",)),
                                        ("C",),
                                        written=True,
                                    ),
                                    Operand(
                                        "d_weight_parts_2",
                                        (("C",), ("W",), ("b_piece",), ("l_piece_2",)),
                                        ("C", "W"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("sub_w_count", "int", "plan"),
                                    Scalar("l_count", "int", "plan"),
                                    Scalar("has_bias", "bool", "variant"),
                                    Scalar("activation_is_silu", "bool", "variant"),
                                    Scalar("or_has_d_x", "bool", "variant"),
                                    Scalar("and_has_bias", "bool", "variant"),
                                    Scalar("has_d_weight", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float", "T"),
                                passes=1,
                                operations=23,
                                reductions=3,
                                accumulators=2,
                                reach="reach",
                                folds=(2,),
                            ),
                            Kernel(
                                "causal_conv1d_backward1_walk_finish",
                                "28c392faf121",
                                (
                                    Axis(("b_piece", "l_piece_2"), "looped"),
                                    Axis(("C", "W"), "grid"),
                                ),
                                (
                                    Operand(
                                        "d_weight_parts_2",
                                        (("b_piece", "l_piece_2"), ("C", "W")),
                                        ("b_piece", "l_piece_2", "C", "W"),
                                    ),
                                    Operand("d_weight", (("C", "W"),), ("C", "W"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=2,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                            Kernel(
                                "causal_conv1d_backward1_walk_finish2",
                                "f760352a4ced",
                                (Axis(("b_piece", "l_piece_2"), "looped"), Axis(("C",), "grid")),
                                (
                                    Operand(
                                        "d_bias_parts_2",
                                        (("b_piece", "l_piece_2"), ("C",)),
                                        ("b_piece", "l_piece_2", "C"),
                                    ),
                                    Operand("d_bias", (("C",),), ("C",), written=True),
                                ),
                                scalars=(
                                    Scalar("and_has_bias", "bool", "variant"),
                                    Scalar("has_bias", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=3,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                        ),
                        "wide": (
                            Kernel(
                                "causal_conv1d_backward1_wide",
                                "0dc5facac0b5",
                                (
                                    Axis(("B",), "split", part="b_piece"),
                                    Axis(("C",), "grid"),
                                    Axis(("L",), "split", part="l_piece_2"),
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
                                        "d_bias_parts_2",
                                        (("C",), ("b_piece",), ("l_piece_2",)),
                                        ("C",),
                                        written=True,
                                    ),
                                    Operand(
                                        "d_weight_parts_2",
                                        (("C",), ("W",), ("b_piece",), ("l_piece_2",)),
                                        ("C", "W"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("sub_w_count", "int", "plan"),
                                    Scalar("l_count", "int", "plan"),
                                    Scalar("has_bias", "bool", "variant"),
                                    Scalar("activation_is_silu", "bool", "variant"),
                                    Scalar("or_has_d_x", "bool", "variant"),
                                    Scalar("and_has_bias", "bool", "variant"),
                                    Scalar("has_d_weight", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float", "T"),
                                passes=1,
                                operations=23,
                                reductions=3,
                                accumulators=2,
                                reach="reach",
                                folds=(2,),
                            ),
                            Kernel(
                                "causal_conv1d_backward1_walk_finish",
                                "28c392faf121",
                                (
                                    Axis(("b_piece", "l_piece_2"), "looped"),
                                    Axis(("C", "W"), "grid"),
                                ),
                                (
                                    Operand(
                                        "d_weight_parts_2",
                                        (("b_piece", "l_piece_2"), ("C", "W")),
                                        ("b_piece", "l_piece_2", "C", "W"),
                                    ),
                                    Operand("d_weight", (("C", "W"),), ("C", "W"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=2,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                            Kernel(
                                "causal_conv1d_backward1_walk_finish2",
                                "f760352a4ced",
                                (Axis(("b_piece", "l_piece_2"), "looped"), Axis(("C",), "grid")),
                                (
                                    Operand(
                                        "d_bias_parts_2",
                                        (("b_piece", "l_piece_2"), ("C",)),
                                        ("b_piece", "l_piece_2", "C"),
                                    ),
                                    Operand("d_bias", (("C",),), ("C",), written=True),
                                ),
                                scalars=(
                                    Scalar("and_has_bias", "bool", "variant"),
                                    Scalar("has_bias", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=3,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                        ),
                        "held": (
                            Kernel(
                                "causal_conv1d_backward1_held",
                                "879b8d06a5ae",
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
                                    Operand("d_bias", (("C",),), ("C",), written=True),
                                ),
                                scalars=(
                                    Scalar("sub_w_count", "int", "plan"),
                                    Scalar("l_count", "int", "plan"),
                                    Scalar("has_bias", "bool", "variant"),
                                    Scalar("activation_is_silu", "bool", "variant"),
                                    Scalar("has_d_weight", "bool", "variant"),
                                    Scalar("or_has_d_x", "bool", "variant"),
                                    Scalar("has_d_bias", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float", "T"),
                                passes=2,
                                operations=24,
                                reductions=3,
                                accumulators=1,
                                reach="reach",
                                folds=(3,),
                            ),
                        ),
                        "apart": (
                            Stage(
                                "causal_conv1d_backward1_apart1",
                                {
                                    "sliding": (
                                        Kernel(
                                            "causal_conv1d_backward1_apart1_sliding",
                                            "052e967c3eee",
                                            (
                                                Axis(("C",), "grid"),
                                                Axis(("B",), "folded"),
                                                Axis(("L",), "grid"),
                                                Axis(("W",), "resident"),
                                            ),
                                            (
                                                Operand(
                                                    "x",
                                                    (("C",), ("B",), ("L",)),
                                                    ("B", "C", "L", "W"),
                                                ),
                                                Operand("weight", (("C",), ("W",)), ("C", "W")),
                                                Operand("bias", (("C",),), ("C",)),
                                                Operand(
                                                    "d_y",
                                                    (("C",), ("B",), ("L",)),
                                                    ("B", "C", "L"),
                                                ),
                                                Operand(
                                                    "d_z",
                                                    (("C",), ("B",), ("L",)),
                                                    ("B", "C", "L"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "d_z_2",
                                                    (("C",), ("B",), ("L",)),
                                                    ("B", "C", "L"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("l_count", "int", "plan"),
                                                Scalar("w_count", "int", "variant"),
                                                Scalar("has_bias", "bool", "variant"),
                                                Scalar("activation_is_silu", "bool", "variant"),
                                                Scalar("or_has_d_x", "bool", "variant"),
                                                Scalar("and_has_bias", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            operations=20,
                                            reductions=1,
                                            reach="reach",
                                            slide=Slide(
                                                Axis(("L",), "grid"),
                                                Axis(("W",), "resident"),
                                                (
                                                    (
                                                        "sub",
                                                        ("add", ("place",), ("tap",)),
                                                        "sub_w_count",
                                                    ),
                                                    ("tap",),
                                                    ("place",),
                                                ),
                                                (
                                                    ("x", "L", 0),
                                                    ("weight", "W", 1),
                                                    ("d_y", "L", 2),
                                                    ("d_z", "L", 2),
                                                    ("d_z_2", "L", 2),
                                                ),
                                            ),
                                        ),
                                    ),
                                    "looped": (
                                        Kernel(
                                            "causal_conv1d_backward1_apart1_looped",
                                            "61220a82df44",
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
                                            ),
                                            scalars=(
                                                Scalar("sub_w_count", "int", "plan"),
                                                Scalar("l_count", "int", "plan"),
                                                Scalar("has_bias", "bool", "variant"),
                                                Scalar("activation_is_silu", "bool", "variant"),
                                                Scalar("or_has_d_x", "bool", "variant"),
                                                Scalar("and_has_bias", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            operations=20,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach",
                                            folds=(3,),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "causal_conv1d_backward1_apart1_split",
                                            "d5252a8f4ffd",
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
                                            operations=8,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach",
                                            folds=(3,),
                                        ),
                                        Kernel(
                                            "causal_conv1d_backward1_apart1_split_finish",
                                            "668ee359ae9a",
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
                                            ),
                                            scalars=(
                                                Scalar("or_has_bias_2", "bool", "variant"),
                                                Scalar("has_bias", "bool", "variant"),
                                                Scalar("activation_is_silu", "bool", "variant"),
                                                Scalar("or_has_d_x", "bool", "variant"),
                                                Scalar("and_has_bias", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            operations=14,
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
                                            "e922a6109914",
                                            (Axis(("B", "L"), "looped"), Axis(("C",), "grid")),
                                            (
                                                Operand(
                                                    "d_z_2",
                                                    (("B", "L"), ("C",)),
                                                    ("B", "C", "L"),
                                                ),
                                                Operand("d_bias", (("C",),), ("C",), written=True),
                                            ),
                                            scalars=(
                                                Scalar("and_has_bias", "bool", "variant"),
                                                Scalar("has_bias", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=3,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(0,),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "causal_conv1d_backward1_apart2_split",
                                            "92719cfff30b",
                                            (
                                                Axis(("B", "L"), "split", part="b_l_piece"),
                                                Axis(("C",), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "d_z_2",
                                                    (("B", "L"), ("C",)),
                                                    ("B", "C", "L"),
                                                ),
                                                Operand(
                                                    "d_bias_parts_3",
                                                    (("C",), ("b_l_piece",)),
                                                    ("C",),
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
                                        Kernel(
                                            "causal_conv1d_backward1_apart2_split_finish",
                                            "56a6385abb10",
                                            (Axis(("b_l_piece",), "looped"), Axis(("C",), "grid")),
                                            (
                                                Operand(
                                                    "d_bias_parts_3",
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
                                            operations=3,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(0,),
                                        ),
                                    ),
                                },
                                "looped",
                            ),
                            Stage(
                                "causal_conv1d_backward1_apart3",
                                {
                                    "sliding": (
                                        Kernel(
                                            "causal_conv1d_backward1_apart3_sliding",
                                            "a25e156b6998",
                                            (
                                                Axis(("C",), "grid"),
                                                Axis(("B",), "folded"),
                                                Axis(("L",), "split", part="l_piece_3"),
                                                Axis(("W",), "resident"),
                                            ),
                                            (
                                                Operand(
                                                    "x",
                                                    (("C",), ("B",), ("L",)),
                                                    ("B", "C", "L", "W"),
                                                ),
                                                Operand(
                                                    "d_z",
                                                    (("C",), ("B",), ("L",)),
                                                    ("B", "C", "L"),
                                                ),
                                                Operand(
                                                    "d_weight_parts_3",
                                                    (("C",), ("W",), ("l_piece_3",)),
                                                    ("C", "W"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(Scalar("l_count", "int", "plan"),),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=8,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach",
                                            slide=Slide(
                                                Axis(("L",), "split", part="l_piece_3"),
                                                Axis(("W",), "resident"),
                                                (
                                                    (
                                                        "sub",
                                                        ("add", ("place",), ("tap",)),
                                                        "sub_w_count",
                                                    ),
                                                    ("place",),
                                                ),
                                                (("x", "L", 0), ("d_z", "L", 1)),
                                            ),
                                        ),
                                        Kernel(
                                            "causal_conv1d_backward1_apart3_sliding_finish",
                                            "d9e70ab484ca",
                                            (
                                                Axis(("l_piece_3",), "looped"),
                                                Axis(("C", "W"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "d_weight_parts_3",
                                                    (("l_piece_3",), ("C", "W")),
                                                    ("l_piece_3", "C", "W"),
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
                                            operations=2,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(0,),
                                        ),
                                    ),
                                    "looped": (
                                        Kernel(
                                            "causal_conv1d_backward1_apart3_looped",
                                            "0b572e1bd84f",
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
                                                    "d_z",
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
                                            operations=8,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach",
                                            folds=(2,),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "causal_conv1d_backward1_apart3_split",
                                            "bfe1e9fc1afe",
                                            (
                                                Axis(("B",), "split", part="b_piece_2"),
                                                Axis(("C",), "grid"),
                                                Axis(("L",), "split", part="l_piece_4"),
                                                Axis(("W",), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "x",
                                                    (("B",), ("C",), ("L",)),
                                                    ("B", "C", "L", "W"),
                                                ),
                                                Operand(
                                                    "d_z",
                                                    (("B",), ("C",), ("L",)),
                                                    ("B", "C", "L"),
                                                ),
                                                Operand(
                                                    "d_weight_parts_4",
                                                    (
                                                        ("C",),
                                                        ("W",),
                                                        ("b_piece_2",),
                                                        ("l_piece_4",),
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
                                            operations=8,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach",
                                            folds=(2,),
                                        ),
                                        Kernel(
                                            "causal_conv1d_backward1_apart3_split_finish",
                                            "3717b3644e05",
                                            (
                                                Axis(("b_piece_2", "l_piece_4"), "looped"),
                                                Axis(("C", "W"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "d_weight_parts_4",
                                                    (("b_piece_2", "l_piece_4"), ("C", "W")),
                                                    ("b_piece_2", "l_piece_4", "C", "W"),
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
                    },
                    "apart",
                ),
                Stage(
                    "causal_conv1d_backward2",
                    {
                        "sliding": (
                            Kernel(
                                "causal_conv1d_backward2_sliding",
                                "30f2e07b24f9",
                                (
                                    Axis(("C",), "grid"),
                                    Axis(("B",), "folded"),
                                    Axis(("L",), "grid"),
                                    Axis(("W",), "resident"),
                                ),
                                (
                                    Operand("d_z", (("C",), ("B",), ("L",)), ("B", "C", "L", "W")),
                                    Operand("weight", (("C",), ("W",)), ("C", "W")),
                                    Operand(
                                        "d_x",
                                        (("C",), ("B",), ("L",)),
                                        ("B", "C", "L"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("w_count", "int", "variant"),
                                    Scalar("l_count", "int", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=10,
                                reductions=1,
                                reach="reach_2",
                                slide=Slide(
                                    Axis(("L",), "grid"),
                                    Axis(("W",), "resident"),
                                    (
                                        ("sub", ("place",), ("add", ("tap",), "sub_w_count_2")),
                                        ("tap",),
                                        ("place",),
                                    ),
                                    (("d_z", "L", 0), ("weight", "W", 1), ("d_x", "L", 2)),
                                ),
                            ),
                        ),
                        "looped": (
                            Kernel(
                                "causal_conv1d_backward2_looped",
                                "9dfe53335fdd",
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
                                    Scalar("l_count", "int", "plan"),
                                    Scalar("sub_w_count_2", "int", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=10,
                                reductions=1,
                                accumulators=1,
                                reach="reach_3",
                                folds=(3,),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "causal_conv1d_backward2_split",
                                "f03a9e658b2c",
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
                                    Scalar("l_count", "int", "plan"),
                                    Scalar("sub_w_count_2", "int", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=10,
                                reductions=1,
                                accumulators=1,
                                reach="reach_3",
                                folds=(3,),
                            ),
                            Kernel(
                                "causal_conv1d_backward2_split_finish",
                                "137571b5a39f",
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
                "d_bias_parts": "and_has_bias",
                "d_weight_parts": "has_d_weight",
                "d_bias_parts_2": "and_has_bias",
                "d_weight_parts_2": "has_d_weight",
                "d_z_2": "and_has_bias",
                "product_parts": "or_has_bias_2",
                "d_bias_parts_3": "and_has_bias",
                "d_weight_parts_3": "has_d_weight",
                "d_weight_parts_4": "has_d_weight",
                "d_x_parts": "has_d_x",
            },
        ),
        {"x": "d_x", "weight": "d_weight", "bias": "d_bias"},
    ),
)
