"""What the planner knows of the kernels of avg_pool2d. Written by opspec: change the spec."""

from opspec.runtime import host
from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Slide, Stage


def avg_pool2d_forward_scalars(call, attrs, given):
    w_count = call.sizes["W"]
    stride = attrs["stride"]
    padding = attrs["padding"]
    h_count = call.sizes["H"]
    r_count = float(call.sizes["R"] * call.sizes["S"])
    abs_stride = host.abs(stride)
    abs_padding = host.abs(padding)
    reach = call.sizes["P"] * abs_stride + call.sizes["R"] + abs_padding + (call.sizes["Q"] * abs_stride + call.sizes["S"] + abs_padding)
    return {
        "w_count": w_count,
        "stride": stride,
        "padding": padding,
        "h_count": h_count,
        "r_count": r_count,
        "reach": reach,
    }


def avg_pool2d_backward_scalars(call, attrs, given):
    q_count = call.sizes["Q"]
    has_d_x = "d_x" in given
    padding = attrs["padding"] if has_d_x else 0
    stride = attrs["stride"] if has_d_x else 0
    gt_h_count = call.sizes["H"] > 0
    eq_stride = stride == 0
    p_count = call.sizes["P"]
    r_count = call.sizes["R"]
    s_count = call.sizes["S"]
    div_r_count = host.div(1.0, float(r_count * s_count))
    floordiv_kernel_size = ((attrs["kernel_size"] if has_d_x else 0) - 1) // max(stride, 1) if has_d_x else 0
    maximum_kernel_size = max(floordiv_kernel_size + 1, 0)
    p_back_count = maximum_kernel_size
    q_back_count = maximum_kernel_size
    abs_stride = host.abs(stride)
    abs_padding = host.abs(padding)
    add_h_count = call.sizes["H"] + abs_padding + abs_stride
    add_w_count = call.sizes["W"] + abs_padding + abs_stride
    add_p_count = p_count + q_count + r_count + s_count + (add_h_count + p_back_count)
    add_p_count_2 = add_p_count + (abs_stride * p_back_count + add_h_count) + (add_w_count + q_back_count)
    reach = add_p_count_2 + (abs_stride * q_back_count + add_w_count)
    gt_w_count = call.sizes["W"] > 0
    return {
        "q_count": q_count,
        "padding": padding,
        "stride": stride,
        "gt_h_count": gt_h_count,
        "eq_stride": eq_stride,
        "p_count": p_count,
        "r_count": r_count,
        "s_count": s_count,
        "div_r_count": div_r_count,
        "reach": reach,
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
            (Declared("sum_x_parts", "_float", ("r_piece", "s_piece", "B", "C", "P", "Q")),),
            avg_pool2d_forward_scalars,
            (
                Stage(
                    "avg_pool2d_forward",
                    {
                        "sliding": (
                            Kernel(
                                "avg_pool2d_forward_sliding",
                                "19c9bf0a1a6e",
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
                                    Scalar("r_count", "float", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=13,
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
                                "avg_pool2d_forward_looped",
                                "699405489629",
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
                                operations=13,
                                reductions=1,
                                accumulators=1,
                                reach="reach",
                                folds=(4,),
                                gathers=True,
                            ),
                        ),
                        "split": (
                            Kernel(
                                "avg_pool2d_forward_split",
                                "ad2f1f6ba33b",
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
                                operations=12,
                                reductions=1,
                                accumulators=1,
                                reach="reach",
                                folds=(4,),
                                gathers=True,
                            ),
                            Kernel(
                                "avg_pool2d_forward_split_finish",
                                "fa9f263f8c23",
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
                                operations=3,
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
                        "sliding": (
                            Kernel(
                                "avg_pool2d_backward_sliding",
                                "94eb12623371",
                                (
                                    Axis(("B", "C"), "grid"),
                                    Axis(("H",), "folded"),
                                    Axis(("W",), "grid"),
                                    Axis(("P_back",), "stepped"),
                                    Axis(("Q_back",), "resident"),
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
                                    Scalar("q_count", "int", "plan"),
                                    Scalar("padding", "int", "plan"),
                                    Scalar("stride", "int", "variant"),
                                    Scalar("gt_h_count", "bool", "plan"),
                                    Scalar("eq_stride", "bool", "variant"),
                                    Scalar("p_count", "int", "plan"),
                                    Scalar("r_count", "int", "plan"),
                                    Scalar("s_count", "int", "variant"),
                                    Scalar("div_r_count", "float", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=31,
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
                                    (("d_y", "Q", 0), ("d_x", "W", 2)),
                                ),
                                divides=True,
                                asserts=True,
                            ),
                        ),
                        "looped": (
                            Kernel(
                                "avg_pool2d_backward_looped",
                                "88b5b67f78de",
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
                                    Scalar("eq_stride", "bool", "variant"),
                                    Scalar("p_count", "int", "plan"),
                                    Scalar("gt_w_count", "bool", "plan"),
                                    Scalar("q_count", "int", "plan"),
                                    Scalar("r_count", "int", "plan"),
                                    Scalar("s_count", "int", "plan"),
                                    Scalar("div_r_count", "float", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=31,
                                reductions=1,
                                accumulators=1,
                                reach="reach",
                                folds=(4,),
                                gathers=True,
                                divides=True,
                                asserts=True,
                            ),
                        ),
                        "split": (
                            Kernel(
                                "avg_pool2d_backward_split",
                                "0cc5d30f9b85",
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
                                    Scalar("eq_stride", "bool", "variant"),
                                    Scalar("p_count", "int", "plan"),
                                    Scalar("gt_w_count", "bool", "plan"),
                                    Scalar("q_count", "int", "plan"),
                                    Scalar("r_count", "int", "plan"),
                                    Scalar("s_count", "int", "plan"),
                                    Scalar("div_r_count", "float", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=31,
                                reductions=1,
                                accumulators=1,
                                reach="reach",
                                folds=(4,),
                                gathers=True,
                                divides=True,
                                asserts=True,
                            ),
                            Kernel(
                                "avg_pool2d_backward_split_finish",
                                "dfe2cd2d516f",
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
            conditions={"d_x_parts": "has_d_x"},
            dims={"P_back": "maximum_kernel_size", "Q_back": "maximum_kernel_size"},
        ),
        {"x": "d_x"},
    ),
)
