"""What the planner knows of the kernels of resize_nearest. Written by opspec: change the spec."""

from opspec.runtime import host
from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Slide, Stage


def resize_nearest_forward_scalars(call, attrs, given):
    w_count = call.sizes["W"]
    h_count = call.sizes["H"]
    p_count = call.sizes["P"]
    q_count = call.sizes["Q"]
    mul_h_count = 0 * h_count
    mul_p_count = (p_count - 1) * h_count
    where_p_count = 1 if p_count == 0 else p_count
    floordiv_h_count = min(mul_h_count, mul_p_count) // where_p_count
    floordiv_h_count_2 = max(mul_h_count, mul_p_count) // where_p_count
    or_h_count = min(floordiv_h_count, floordiv_h_count_2) < 0 or max(floordiv_h_count, floordiv_h_count_2) >= h_count
    mul_w_count = 0 * w_count
    mul_q_count = (q_count - 1) * w_count
    where_q_count = 1 if q_count == 0 else q_count
    floordiv_w_count = min(mul_w_count, mul_q_count) // where_q_count
    floordiv_w_count_2 = max(mul_w_count, mul_q_count) // where_q_count
    or_w_count = min(floordiv_w_count, floordiv_w_count_2) < 0 or max(floordiv_w_count, floordiv_w_count_2) >= w_count
    may_be_out_of_range = or_h_count or or_w_count
    reach = p_count * h_count + p_count + (q_count * w_count + q_count)
    return {
        "w_count": w_count,
        "h_count": h_count,
        "p_count": p_count,
        "may_be_out_of_range": may_be_out_of_range,
        "reach": reach,
        "q_count": q_count,
    }


def resize_nearest_backward_scalars(call, attrs, given):
    q_count = call.sizes["Q"]
    maximum_h_count = max(call.sizes["H"], 1)
    p_count = call.sizes["P"]
    gt_h_count = call.sizes["H"] > 0
    eq_h_count = maximum_h_count == 0
    w_count = call.sizes["W"]
    has_d_x = "d_x" in given
    floordiv_p_count = (p_count + maximum_h_count - 1) // maximum_h_count if has_d_x else 0
    p_step_count = floordiv_p_count
    maximum_w_count = max(w_count, 1)
    floordiv_q_count = (q_count + maximum_w_count - 1) // maximum_w_count if has_d_x else 0
    q_step_count = floordiv_q_count
    abs_h_count = host.abs(maximum_h_count)
    abs_w_count = host.abs(max(w_count, 1))
    add_h_count = 0 + call.sizes["H"] * p_count + abs_h_count
    add_w_count = 0 + w_count * q_count + abs_w_count
    add_h_count_2 = add_h_count + p_step_count * abs_h_count + (p_step_count + add_h_count)
    reach = add_h_count_2 + (add_w_count + q_step_count * abs_w_count) + (q_step_count + add_w_count)
    gt_w_count = w_count > 0
    eq_w_count = maximum_w_count == 0
    return {
        "q_count": q_count,
        "maximum_h_count": maximum_h_count,
        "p_count": p_count,
        "gt_h_count": gt_h_count,
        "eq_h_count": eq_h_count,
        "reach": reach,
        "maximum_w_count": maximum_w_count,
        "gt_w_count": gt_w_count,
        "eq_w_count": eq_w_count,
        "has_d_x": has_d_x,
        "floordiv_p_count": floordiv_p_count,
        "floordiv_q_count": floordiv_q_count,
    }


PROGRAMS = (
    Programs(
        {"T": "float"},
        Program(
            (Declared("x", "T", ("B", "C", "H", "W")),),
            (Declared("y", "T", ("B", "C", "P", "Q")),),
            (),
            resize_nearest_forward_scalars,
            (
                Stage(
                    "resize_nearest_forward",
                    {
                        "sliding": (
                            Kernel(
                                "resize_nearest_forward_sliding",
                                "c5758796b44a",
                                (
                                    Axis(("B", "C"), "grid"),
                                    Axis(("P",), "folded"),
                                    Axis(("Q",), "grid"),
                                ),
                                (
                                    Operand(
                                        "x",
                                        (("B", "C"), ("H",), ("W",)),
                                        ("B", "C", "P", "Q"),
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
                                    Scalar("h_count", "int", "plan"),
                                    Scalar("p_count", "int", "plan"),
                                    Scalar("may_be_out_of_range", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=7,
                                reach="reach",
                                slide=Slide(
                                    Axis(("Q",), "grid"),
                                    None,
                                    (
                                        ("floordiv", ("mul", ("place",), "w_count"), "q_count"),
                                        ("place",),
                                    ),
                                    (("x", "W", 0), ("y", "Q", 1)),
                                ),
                                divides=True,
                                asserts=True,
                            ),
                        ),
                        "pointwise": (
                            Kernel(
                                "resize_nearest_forward_pointwise",
                                "d72311402a46",
                                (
                                    Axis(("B", "C"), "grid"),
                                    Axis(("P",), "grid"),
                                    Axis(("Q",), "grid"),
                                ),
                                (
                                    Operand(
                                        "x",
                                        (("B", "C"), ("H",), ("W",)),
                                        ("B", "C", "P", "Q"),
                                    ),
                                    Operand(
                                        "y",
                                        (("B", "C"), ("P",), ("Q",)),
                                        ("B", "C", "P", "Q"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("h_count", "int", "plan"),
                                    Scalar("p_count", "int", "plan"),
                                    Scalar("w_count", "int", "plan"),
                                    Scalar("q_count", "int", "plan"),
                                    Scalar("may_be_out_of_range", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=7,
                                reach="reach",
                                gathers=True,
                                divides=True,
                                asserts=True,
                            ),
                        ),
                    },
                    "pointwise",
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
                    ("p_step_piece", "q_step_piece", "B", "C", "H", "W"),
                ),
            ),
            resize_nearest_backward_scalars,
            (
                Stage(
                    "resize_nearest_backward",
                    {
                        "sliding": (
                            Kernel(
                                "resize_nearest_backward_sliding",
                                "043a0a665e4e",
                                (
                                    Axis(("B", "C"), "grid"),
                                    Axis(("H",), "folded"),
                                    Axis(("W",), "grid"),
                                    Axis(("P_step",), "stepped"),
                                    Axis(("Q_step",), "resident"),
                                ),
                                (
                                    Operand(
                                        "d_y",
                                        (("B", "C"), ("P",), ("Q",)),
                                        ("B", "C", "P_step", "H", "Q_step", "W"),
                                    ),
                                    Operand(
                                        "d_x",
                                        (("B", "C"), ("H",), ("W",)),
                                        ("B", "C", "H", "W"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("q_count", "int", "variant"),
                                    Scalar("maximum_h_count", "int", "plan"),
                                    Scalar("p_count", "int", "plan"),
                                    Scalar("gt_h_count", "bool", "plan"),
                                    Scalar("eq_h_count", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=32,
                                reductions=1,
                                accumulators=1,
                                reach="reach",
                                slide=Slide(
                                    Axis(("W",), "grid"),
                                    Axis(("Q_step",), "resident"),
                                    (
                                        (
                                            "add",
                                            (
                                                "mod",
                                                ("sub", 0, ("mul", ("place",), "q_count")),
                                                "maximum_w_count",
                                            ),
                                            ("mul", ("tap",), "maximum_w_count"),
                                        ),
                                        (
                                            "sub",
                                            ("tap",),
                                            (
                                                "floordiv",
                                                ("sub", 0, ("mul", ("place",), "q_count")),
                                                "maximum_w_count",
                                            ),
                                        ),
                                        ("place",),
                                    ),
                                    (("d_y", "Q", 1), ("d_x", "W", 2)),
                                ),
                                divides=True,
                                asserts=True,
                            ),
                        ),
                        "looped": (
                            Kernel(
                                "resize_nearest_backward_looped",
                                "18e70fca835b",
                                (
                                    Axis(("B", "C"), "grid"),
                                    Axis(("H",), "grid"),
                                    Axis(("W",), "grid"),
                                    Axis(("P_step",), "looped"),
                                    Axis(("Q_step",), "looped"),
                                ),
                                (
                                    Operand(
                                        "d_y",
                                        (("B", "C"), ("P",), ("Q",)),
                                        ("B", "C", "P_step", "H", "Q_step", "W"),
                                    ),
                                    Operand(
                                        "d_x",
                                        (("B", "C"), ("H",), ("W",)),
                                        ("B", "C", "H", "W"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("p_count", "int", "plan"),
                                    Scalar("maximum_h_count", "int", "plan"),
                                    Scalar("gt_h_count", "bool", "plan"),
                                    Scalar("eq_h_count", "bool", "variant"),
                                    Scalar("q_count", "int", "plan"),
                                    Scalar("maximum_w_count", "int", "plan"),
                                    Scalar("gt_w_count", "bool", "plan"),
                                    Scalar("eq_w_count", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=32,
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
                                "resize_nearest_backward_split",
                                "c2bcc1d76754",
                                (
                                    Axis(("B", "C"), "grid"),
                                    Axis(("H",), "grid"),
                                    Axis(("W",), "grid"),
                                    Axis(("P_step",), "split", part="p_step_piece"),
                                    Axis(("Q_step",), "split", part="q_step_piece"),
                                ),
                                (
                                    Operand(
                                        "d_y",
                                        (("B", "C"), ("P",), ("Q",)),
                                        ("B", "C", "P_step", "H", "Q_step", "W"),
                                    ),
                                    Operand(
                                        "d_x_parts",
                                        (
                                            ("B", "C"),
                                            ("H",),
                                            ("W",),
                                            ("p_step_piece",),
                                            ("q_step_piece",),
                                        ),
                                        ("B", "C", "H", "W"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("p_count", "int", "plan"),
                                    Scalar("maximum_h_count", "int", "plan"),
                                    Scalar("gt_h_count", "bool", "plan"),
                                    Scalar("eq_h_count", "bool", "variant"),
                                    Scalar("q_count", "int", "plan"),
                                    Scalar("maximum_w_count", "int", "plan"),
                                    Scalar("gt_w_count", "bool", "plan"),
                                    Scalar("eq_w_count", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=32,
                                reductions=1,
                                accumulators=1,
                                reach="reach",
                                folds=(4,),
                                gathers=True,
                                divides=True,
                                asserts=True,
                            ),
                            Kernel(
                                "resize_nearest_backward_split_finish",
                                "bcf11a59262c",
                                (
                                    Axis(("p_step_piece", "q_step_piece"), "looped"),
                                    Axis(("B", "C", "H", "W"), "grid"),
                                ),
                                (
                                    Operand(
                                        "d_x_parts",
                                        (("p_step_piece", "q_step_piece"), ("B", "C", "H", "W")),
                                        ("p_step_piece", "q_step_piece", "B", "C", "H", "W"),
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
            dims={"P_step": "floordiv_p_count", "Q_step": "floordiv_q_count"},
        ),
        {"x": "d_x"},
    ),
)
