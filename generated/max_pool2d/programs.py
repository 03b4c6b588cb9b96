"""What the planner knows of the kernels of max_pool2d. Written by opspec: change the spec."""

from opspec.runtime import host
from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Slide, Stage


def max_pool2d_forward_scalars(call, attrs, given):
    w_count = call.sizes["W"]
    stride = attrs["stride"]
    padding = attrs["padding"]
    h_count = call.sizes["H"]
    abs_stride = host.abs(stride)
    abs_padding = host.abs(padding)
    add_h_count = h_count + w_count + (call.sizes["P"] * abs_stride + call.sizes["R"] + abs_padding)
    reach = add_h_count + (call.sizes["Q"] * abs_stride + call.sizes["S"] + abs_padding)
    clamp_padding = host.clamp(padding, -288230376151711744, 288230376151711744)
    and_padding = clamp_padding > -1099511627776 and clamp_padding < 1099511627776
    add_h_count_2 = h_count + clamp_padding
    and_h_count = add_h_count_2 > -1099511627776 and add_h_count_2 < 1099511627776
    add_w_count = w_count + clamp_padding
    and_w_count = add_w_count > -1099511627776 and add_w_count < 1099511627776
    reach_2 = reach + host.abs(clamp_padding) + host.abs(add_h_count_2) + host.abs(add_w_count)
    return {
        "w_count": w_count,
        "stride": stride,
        "padding": padding,
        "h_count": h_count,
        "reach": reach,
        "clamp_padding": clamp_padding,
        "and_padding": and_padding,
        "add_h_count_2": add_h_count_2,
        "and_h_count": and_h_count,
        "add_w_count": add_w_count,
        "and_w_count": and_w_count,
        "reach_2": reach_2,
    }


def max_pool2d_backward_scalars(call, attrs, given):
    q_count = call.sizes["Q"]
    w_count = call.sizes["W"]
    has_d_x = "d_x" in given
    stride = attrs["stride"] if has_d_x else 0
    padding = attrs["padding"] if has_d_x else 0
    h_count = call.sizes["H"]
    abs_stride = host.abs(stride)
    abs_padding = host.abs(padding)
    add_h_count = h_count + w_count + (call.sizes["P"] * abs_stride + call.sizes["R"] + abs_padding)
    reach = add_h_count + (q_count * abs_stride + call.sizes["S"] + abs_padding)
    gt_h_count = h_count > 0
    eq_stride = stride == 0
    p_count = call.sizes["P"]
    r_count = call.sizes["R"]
    s_count = call.sizes["S"]
    floordiv_kernel_size = ((attrs["kernel_size"] if has_d_x else 0) - 1) // max(stride, 1) if has_d_x else 0
    maximum_kernel_size = max(floordiv_kernel_size + 1, 0)
    p_back_count = maximum_kernel_size
    q_back_count = maximum_kernel_size
    add_h_count_2 = h_count + abs_padding + abs_stride
    add_w_count = w_count + abs_padding + abs_stride
    add_p_count = p_count + q_count + r_count + s_count + (add_h_count_2 + p_back_count)
    add_p_count_2 = add_p_count + (abs_stride * p_back_count + add_h_count_2) + (add_w_count + q_back_count)
    reach_2 = add_p_count_2 + (abs_stride * q_back_count + add_w_count)
    gt_w_count = w_count > 0
    return {
        "q_count": q_count,
        "w_count": w_count,
        "stride": stride,
        "padding": padding,
        "h_count": h_count,
        "reach": reach,
        "gt_h_count": gt_h_count,
        "eq_stride": eq_stride,
        "p_count": p_count,
        "r_count": r_count,
        "s_count": s_count,
        "reach_2": reach_2,
        "gt_w_count": gt_w_count,
        "has_d_x": has_d_x,
        "maximum_kernel_size": maximum_kernel_size,
    }


PROGRAMS = (
    Programs(
        {"T": "float"},
        Program(
            (Declared("x", "T", ("B", "C", "H", "W")),),
            (Declared("y", "T", ("B", "C", "P", "Q")),),
            (Declared("y_parts", "_float", ("r_piece", "s_piece", "B", "C", "P", "Q")),),
            max_pool2d_forward_scalars,
            (
                Stage(
                    "max_pool2d_forward",
                    {
                        "sliding": (
                            Kernel(
                                "max_pool2d_forward_sliding",
                                "824e28e0c33c",
                                (
                                    Axis(("B", "C"), "grid"),
                                    Axis(("P",), "folded"),
                                    Axis(("Q",), "grid"),
                                    Axis(("R",), "stepped"),
                                    Axis(("S",), "resident"),
                                ),
                                (
                                    Operand(
                                        "x",
                                        (("B", "C"), ("H",), ("W",)),
                                        ("B", "C", "P", "R", "Q", "S"),
                                    ),
                                    Operand(
                                        "y",
                                        (("B", "C"), ("P",), ("Q",)),
                                        ("B", "C", "P", "Q"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("w_count", "int", "plan"),
                                    Scalar("stride", "int", "plan"),
                                    Scalar("padding", "int", "plan"),
                                    Scalar("h_count", "int", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=20,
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
                                        ("place",),
                                    ),
                                    (("x", "W", 0), ("y", "Q", 1)),
                                ),
                            ),
                        ),
                        "looped": (
                            Kernel(
                                "max_pool2d_forward_looped",
                                "56cf437ad5b4",
                                (
                                    Axis(("B", "C"), "grid"),
                                    Axis(("P",), "grid"),
                                    Axis(("Q",), "grid"),
                                    Axis(("R",), "looped"),
                                    Axis(("S",), "looped"),
                                ),
                                (
                                    Operand(
                                        "x",
                                        (("B", "C"), ("H",), ("W",)),
                                        ("B", "C", "P", "R", "Q", "S"),
                                    ),
                                    Operand(
                                        "y",
                                        (("B", "C"), ("P",), ("Q",)),
                                        ("B", "C", "P", "Q"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("stride", "int", "plan"),
                                    Scalar("clamp_padding", "int", "plan"),
                                    Scalar("and_padding", "bool", "plan"),
                                    Scalar("add_h_count_2", "int", "plan"),
                                    Scalar("and_h_count", "bool", "plan"),
                                    Scalar("add_w_count", "int", "plan"),
                                    Scalar("and_w_count", "bool", "plan"),
                                    Scalar("padding", "int", "plan"),
                                    Scalar("h_count", "int", "plan"),
                                    Scalar("w_count", "int", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=20,
                                reductions=1,
                                accumulators=1,
                                reach="reach_2",
                                folds=(4,),
                                gathers=True,
                            ),
                        ),
                        "split": (
                            Kernel(
                                "max_pool2d_forward_split",
                                "b93bcdc374cd",
                                (
                                    Axis(("B", "C"), "grid"),
                                    Axis(("P",), "grid"),
                                    Axis(("Q",), "grid"),
                                    Axis(("R",), "split", part="r_piece"),
                                    Axis(("S",), "split", part="s_piece"),
                                ),
                                (
                                    Operand(
                                        "x",
                                        (("B", "C"), ("H",), ("W",)),
                                        ("B", "C", "P", "R", "Q", "S"),
                                    ),
                                    Operand(
                                        "y_parts",
                                        (("B", "C"), ("P",), ("Q",), ("r_piece",), ("s_piece",)),
                                        ("B", "C", "P", "Q"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("stride", "int", "plan"),
                                    Scalar("clamp_padding", "int", "plan"),
                                    Scalar("and_padding", "bool", "plan"),
                                    Scalar("add_h_count_2", "int", "plan"),
                                    Scalar("and_h_count", "bool", "plan"),
                                    Scalar("add_w_count", "int", "plan"),
                                    Scalar("and_w_count", "bool", "plan"),
                                    Scalar("padding", "int", "plan"),
                                    Scalar("h_count", "int", "plan"),
                                    Scalar("w_count", "int", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=20,
                                reductions=1,
                                accumulators=1,
                                reach="reach_2",
                                folds=(4,),
                                gathers=True,
                            ),
                            Kernel(
                                "max_pool2d_forward_split_finish",
                                "f3e15d7e3bd3",
                                (
                                    Axis(("r_piece", "s_piece"), "looped"),
                                    Axis(("B", "C", "P", "Q"), "grid"),
                                ),
                                (
                                    Operand(
                                        "y_parts",
                                        (("r_piece", "s_piece"), ("B", "C", "P", "Q")),
                                        ("r_piece", "s_piece", "B", "C", "P", "Q"),
                                    ),
                                    Operand(
                                        "y",
                                        (("B", "C", "P", "Q"),),
                                        ("B", "C", "P", "Q"),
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
        ),
        Program(
            (
                Declared("x", "T", ("B", "C", "H", "W")),
                Declared("y", "T", ("B", "C", "P", "Q")),
                Declared("d_y", "T", ("B", "C", "P", "Q")),
            ),
            (Declared("d_x", "T", ("B", "C", "H", "W"), optional=True),),
            (
                Declared("cast_d_y", "T", ("B", "C", "P", "Q")),
                Declared("sum_row_parts", "_float", ("r_piece", "s_piece", "B", "C", "P", "Q")),
                Declared(
                    "d_x_parts",
                    "_float",
                    ("p_back_piece", "q_back_piece", "B", "C", "H", "W"),
                ),
            ),
            max_pool2d_backward_scalars,
            (
                Stage(
                    "max_pool2d_backward1",
                    {
                        "sliding": (
                            Kernel(
                                "max_pool2d_backward1_sliding",
                                "c8f2d21a4643",
                                (
                                    Axis(("B", "C"), "grid"),
                                    Axis(("P",), "folded"),
                                    Axis(("Q",), "grid"),
                                    Axis(("R",), "stepped"),
                                    Axis(("S",), "resident"),
                                ),
                                (
                                    Operand(
                                        "x",
                                        (("B", "C"), ("H",), ("W",)),
                                        ("B", "C", "P", "R", "Q", "S"),
                                    ),
                                    Operand(
                                        "y",
                                        (("B", "C"), ("P",), ("Q",)),
                                        ("B", "C", "P", "Q"),
                                    ),
                                    Operand(
                                        "d_y",
                                        (("B", "C"), ("P",), ("Q",)),
                                        ("B", "C", "P", "Q"),
                                    ),
                                    Operand(
                                        "cast_d_y",
                                        (("B", "C"), ("P",), ("Q",)),
                                        ("B", "C", "P", "Q"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("q_count", "int", "plan"),
                                    Scalar("w_count", "int", "plan"),
                                    Scalar("stride", "int", "variant"),
                                    Scalar("padding", "int", "plan"),
                                    Scalar("h_count", "int", "plan"),
                                ),
                                dtypes=("_index", "_float", "T"),
                                passes=1,
                                operations=26,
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
                                        ("place",),
                                    ),
                                    (
                                        ("x", "W", 0),
                                        ("y", "Q", 1),
                                        ("d_y", "Q", 1),
                                        ("cast_d_y", "Q", 1),
                                    ),
                                ),
                            ),
                        ),
                        "looped": (
                            Kernel(
                                "max_pool2d_backward1_looped",
                                "264135f62b0a",
                                (
                                    Axis(("B", "C"), "grid"),
                                    Axis(("P",), "grid"),
                                    Axis(("Q",), "grid"),
                                    Axis(("R",), "looped"),
                                    Axis(("S",), "looped"),
                                ),
                                (
                                    Operand(
                                        "x",
                                        (("B", "C"), ("H",), ("W",)),
                                        ("B", "C", "P", "R", "Q", "S"),
                                    ),
                                    Operand(
                                        "y",
                                        (("B", "C"), ("P",), ("Q",)),
                                        ("B", "C", "P", "Q"),
                                    ),
                                    Operand(
                                        "d_y",
                                        (("B", "C"), ("P",), ("Q",)),
                                        ("B", "C", "P", "Q"),
                                    ),
                                    Operand(
                                        "cast_d_y",
                                        (("B", "C"), ("P",), ("Q",)),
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
                                dtypes=("_index", "_float", "T"),
                                passes=1,
                                operations=26,
                                reductions=1,
                                accumulators=1,
                                reach="reach",
                                folds=(4,),
                                gathers=True,
                            ),
                        ),
                        "split": (
                            Kernel(
                                "max_pool2d_backward1_split",
                                "ec5f898f9471",
                                (
                                    Axis(("B", "C"), "grid"),
                                    Axis(("P",), "grid"),
                                    Axis(("Q",), "grid"),
                                    Axis(("R",), "split", part="r_piece"),
                                    Axis(("S",), "split", part="s_piece"),
                                ),
                                (
                                    Operand(
                                        "x",
                                        (("B", "C"), ("H",), ("W",)),
                                        ("B", "C", "P", "R", "Q", "S"),
                                    ),
                                    Operand(
                                        "y",
                                        (("B", "C"), ("P",), ("Q",)),
                                        ("B", "C", "P", "Q"),
                                    ),
                                    Operand(
                                        "sum_row_parts",
                                        (("B", "C"), ("P",), ("Q",), ("r_piece",), ("s_piece",)),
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
                                operations=23,
                                reductions=1,
                                accumulators=1,
                                reach="reach",
                                folds=(4,),
                                gathers=True,
                            ),
                            Kernel(
                                "max_pool2d_backward1_split_finish",
                                "7524757c6ffb",
                                (
                                    Axis(("r_piece", "s_piece"), "looped"),
                                    Axis(("B", "C", "P", "Q"), "grid"),
                                ),
                                (
                                    Operand(
                                        "sum_row_parts",
                                        (("r_piece", "s_piece"), ("B", "C", "P", "Q")),
                                        ("r_piece", "s_piece", "B", "C", "P", "Q"),
                                    ),
                                    Operand("d_y", (("B", "C", "P", "Q"),), ("B", "C", "P", "Q")),
                                    Operand(
                                        "cast_d_y",
                                        (("B", "C", "P", "Q"),),
                                        ("B", "C", "P", "Q"),
                                        written=True,
                                    ),
                                ),
                                dtypes=("_index", "_float", "T"),
                                passes=1,
                                operations=5,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                        ),
                    },
                    "looped",
                ),
                Stage(
                    "max_pool2d_backward2",
                    {
                        "sliding": (
                            Kernel(
                                "max_pool2d_backward2_sliding",
                                "85b278d42988",
                                (
                                    Axis(("B", "C"), "grid"),
                                    Axis(("H",), "folded"),
                                    Axis(("W",), "grid"),
                                    Axis(("P_back",), "stepped"),
                                    Axis(("Q_back",), "resident"),
                                ),
                                (
                                    Operand(
                                        "y",
                                        (("B", "C"), ("P",), ("Q",)),
                                        ("B", "C", "H", "P_back", "W", "Q_back"),
                                    ),
                                    Operand(
                                        "x",
                                        (("B", "C"), ("H",), ("W",)),
                                        ("B", "C", "H", "W"),
                                    ),
                                    Operand(
                                        "cast_d_y",
                                        (("B", "C"), ("P",), ("Q",)),
                                        ("B", "C", "H", "P_back", "W", "Q_back"),
                                    ),
                                    Operand(
                                        "d_x",
                                        (("B", "C"), ("H",), ("W",)),
                                        ("B", "C", "H", "W"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("q_count", "int", "plan"),
                                    Scalar("w_count", "int", "plan"),
                                    Scalar("padding", "int", "plan"),
                                    Scalar("stride", "int", "variant"),
                                    Scalar("gt_h_count", "bool", "plan"),
                                    Scalar("eq_stride", "bool", "variant"),
                                    Scalar("p_count", "int", "plan"),
                                    Scalar("r_count", "int", "plan"),
                                    Scalar("s_count", "int", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=35,
                                reductions=1,
                                accumulators=1,
                                reach="reach_2",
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
                                    (
                                        ("y", "Q", 0),
                                        ("x", "W", 2),
                                        ("cast_d_y", "Q", 0),
                                        ("d_x", "W", 2),
                                    ),
                                ),
                                divides=True,
                                asserts=True,
                            ),
                        ),
                        "looped": (
                            Kernel(
                                "max_pool2d_backward2_looped",
                                "c77127ebd132",
                                (
                                    Axis(("B", "C"), "grid"),
                                    Axis(("H",), "grid"),
                                    Axis(("W",), "grid"),
                                    Axis(("P_back",), "looped"),
                                    Axis(("Q_back",), "looped"),
                                ),
                                (
                                    Operand(
                                        "y",
                                        (("B", "C"), ("P",), ("Q",)),
                                        ("B", "C", "H", "P_back", "W", "Q_back"),
                                    ),
                                    Operand(
                                        "x",
                                        (("B", "C"), ("H",), ("W",)),
                                        ("B", "C", "H", "W"),
                                    ),
                                    Operand(
                                        "cast_d_y",
                                        (("B", "C"), ("P",), ("Q",)),
                                        ("B", "C", "H", "P_back", "W", "Q_back"),
                                    ),
                                    Operand(
                                        "d_x",
                                        (("B", "C"), ("H",), ("W",)),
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
                                operations=35,
                                reductions=1,
                                accumulators=1,
                                reach="reach_2",
                                folds=(4,),
                                gathers=True,
                                divides=True,
                                asserts=True,
                            ),
                        ),
                        "split": (
                            Kernel(
                                "max_pool2d_backward2_split",
                                "ef081944b6e0",
                                (
                                    Axis(("B", "C"), "grid"),
                                    Axis(("H",), "grid"),
                                    Axis(("W",), "grid"),
                                    Axis(("P_back",), "split", part="p_back_piece"),
                                    Axis(("Q_back",), "split", part="q_back_piece"),
                                ),
                                (
                                    Operand(
                                        "y",
                                        (("B", "C"), ("P",), ("Q",)),
                                        ("B", "C", "H", "P_back", "W", "Q_back"),
                                    ),
                                    Operand(
                                        "x",
                                        (("B", "C"), ("H",), ("W",)),
                                        ("B", "C", "H", "W"),
                                    ),
                                    Operand(
                                        "cast_d_y",
                                        (("B", "C"), ("P",), ("Q",)),
                                        ("B", "C", "H", "P_back", "W", "Q_back"),
                                    ),
                                    Operand(
                                        "d_x_parts",
                                        (
                                            ("B", "C"),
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
                                operations=35,
                                reductions=1,
                                accumulators=1,
                                reach="reach_2",
                                folds=(4,),
                                gathers=True,
                                divides=True,
                                asserts=True,
                            ),
                            Kernel(
                                "max_pool2d_backward2_split_finish",
                                "6eadef15ba4d",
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
            ),
            conditions={"cast_d_y": "has_d_x", "sum_row_parts": "has_d_x", "d_x_parts": "has_d_x"},
            dims={"P_back": "maximum_kernel_size", "Q_back": "maximum_kernel_size"},
        ),
        {"x": "d_x"},
    ),
)
