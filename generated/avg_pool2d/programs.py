"""What the planner knows of the kernels of avg_pool2d. Written by opspec: change the spec."""

from opspec.runtime import host
from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Stage


def avg_pool2d_forward_scalars(call, attrs, given):
    stride = attrs["stride"]
    padding = attrs["padding"]
    h_count = call.sizes["H"]
    w_count = call.sizes["W"]
    r_count = float(call.sizes["R"] * call.sizes["S"])
    abs_stride = host.abs(stride)
    abs_padding = host.abs(padding)
    reach = call.sizes["P"] * abs_stride + call.sizes["R"] + abs_padding + (call.sizes["Q"] * abs_stride + call.sizes["S"] + abs_padding)
    return {
        "stride": stride,
        "padding": padding,
        "h_count": h_count,
        "w_count": w_count,
        "r_count": r_count,
        "reach": reach,
    }


def avg_pool2d_backward_scalars(call, attrs, given):
    has_d_x = "d_x" in given
    padding = attrs["padding"] if has_d_x else 0
    stride = attrs["stride"] if has_d_x else 0
    gt_h_count = call.sizes["H"] > 0
    p_count = call.sizes["P"]
    gt_w_count = call.sizes["W"] > 0
    q_count = call.sizes["Q"]
    r_count = call.sizes["R"]
    s_count = call.sizes["S"]
    div_r_count = host.div(1.0, float(r_count * s_count))
    maximum_kernel_size = max((attrs["kernel_size"] - 1) // max(stride, 1) + 1, 0)
    p_back_count = maximum_kernel_size
    q_back_count = maximum_kernel_size
    abs_stride = host.abs(stride)
    abs_padding = host.abs(padding)
    add_h_count = call.sizes["H"] + abs_padding + abs_stride
    add_w_count = call.sizes["W"] + abs_padding + abs_stride
    add_p_count = p_count + q_count + r_count + s_count + (add_h_count + p_back_count)
    add_p_count_2 = add_p_count + (abs_stride * p_back_count + add_h_count) + (add_w_count + q_back_count)
    reach = add_p_count_2 + (abs_stride * q_back_count + add_w_count)
    return {
        "padding": padding,
        "stride": stride,
        "gt_h_count": gt_h_count,
        "p_count": p_count,
        "gt_w_count": gt_w_count,
        "q_count": q_count,
        "r_count": r_count,
        "s_count": s_count,
        "div_r_count": div_r_count,
        "reach": reach,
        "has_d_x": has_d_x,
        "maximum_kernel_size": maximum_kernel_size,
    }


PROGRAMS = (
    Programs(
        {"T": "float"},
        Program(
            (Declared("x", "T", ("B", "C", "H", "W")),),
            (Declared("y", "T", ("B", "C", "P", "Q")),),
            (Declared("sum_x_parts", "_float", ("r_piece", "s_piece", "B", "C", "P", "Q")),),
            avg_pool2d_forward_scalars,
            (
                Stage(
                    "avg_pool2d_forward",
                    {
                        "looped": (
                            Kernel(
                                "avg_pool2d_forward_looped",
                                "4397f3d80d00",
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
                                    Scalar("padding", "int", "plan"),
                                    Scalar("h_count", "int", "plan"),
                                    Scalar("w_count", "int", "plan"),
                                    Scalar("r_count", "float", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                reductions=1,
                                accumulators=1,
                                reach="reach",
                                folds=(4,),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "avg_pool2d_forward_split",
                                "7e828894b501",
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
                                        "sum_x_parts",
                                        (("B", "C"), ("P",), ("Q",), ("r_piece",), ("s_piece",)),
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
                                folds=(4,),
                            ),
                            Kernel(
                                "avg_pool2d_forward_split_finish",
                                "2e6bbe1a06e6",
                                (
                                    Axis(("r_piece", "s_piece"), "looped"),
                                    Axis(("B", "C", "P", "Q"), "grid"),
                                ),
                                (
                                    Operand(
                                        "sum_x_parts",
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
                                scalars=(Scalar("r_count", "float", "plan"),),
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
            (Declared("d_y", "T", ("B", "C", "P", "Q")),),
            (Declared("d_x", "T", ("B", "C", "H", "W"), optional=True),),
            (
                Declared(
                    "d_x_parts",
                    "_float",
                    ("p_back_piece", "q_back_piece", "B", "C", "H", "W"),
                ),
            ),
            avg_pool2d_backward_scalars,
            (
                Stage(
                    "avg_pool2d_backward",
                    {
                        "looped": (
                            Kernel(
                                "avg_pool2d_backward_looped",
                                "cbdecab09431",
                                (
                                    Axis(("B", "C"), "grid"),
                                    Axis(("H",), "grid"),
                                    Axis(("W",), "grid"),
                                    Axis(("P_back",), "looped"),
                                    Axis(("Q_back",), "looped"),
                                ),
                                (
                                    Operand(
                                        "d_y",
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
                                    Scalar("p_count", "int", "plan"),
                                    Scalar("gt_w_count", "bool", "plan"),
                                    Scalar("q_count", "int", "plan"),
                                    Scalar("r_count", "int", "plan"),
                                    Scalar("s_count", "int", "plan"),
                                    Scalar("div_r_count", "float", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                reductions=1,
                                accumulators=1,
                                reach="reach",
                                folds=(4,),
                                asserts=True,
                            ),
                        ),
                        "split": (
                            Kernel(
                                "avg_pool2d_backward_split",
                                "959a87be6897",
                                (
                                    Axis(("B", "C"), "grid"),
                                    Axis(("H",), "grid"),
                                    Axis(("W",), "grid"),
                                    Axis(("P_back",), "split", part="p_back_piece"),
                                    Axis(("Q_back",), "split", part="q_back_piece"),
                                ),
                                (
                                    Operand(
                                        "d_y",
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
                                    Scalar("p_count", "int", "plan"),
                                    Scalar("gt_w_count", "bool", "plan"),
                                    Scalar("q_count", "int", "plan"),
                                    Scalar("r_count", "int", "plan"),
                                    Scalar("s_count", "int", "plan"),
                                    Scalar("div_r_count", "float", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                reductions=1,
                                accumulators=1,
                                reach="reach",
                                folds=(4,),
                                asserts=True,
                            ),
                            Kernel(
                                "avg_pool2d_backward_split_finish",
                                "cf3a4408da8b",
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
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                        ),
                    },
                    "looped",
                ),
            ),
            conditions={"d_x_parts": "has_d_x"},
            dims={"P_back": "maximum_kernel_size", "Q_back": "maximum_kernel_size"},
        ),
        {"x": "d_x"},
    ),
)
