"""What the planner knows of the kernels of resize_nearest. Written by opspec: change the spec."""

from opspec.runtime import host
from opspec.runtime.call import Declared
from opspec.runtime.dtypes import resolve
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Stage


def resize_nearest_forward_scalars(call, attrs, given):
    h_count = call.sizes["H"]
    p_count = call.sizes["P"]
    w_count = call.sizes["W"]
    q_count = call.sizes["Q"]
    reach = p_count * h_count + p_count + (q_count * w_count + q_count)
    return {
        "h_count": h_count,
        "p_count": p_count,
        "w_count": w_count,
        "q_count": q_count,
        "reach": reach,
    }


def resize_nearest_backward_scalars(call, attrs, given):
    h_count = float(call.sizes["H"])
    p_count = float(call.sizes["P"])
    mul_h_count = 0.0 * h_count
    div_p_count = host.div(1.0, p_count)
    mul_h_count_2 = host.minimum(mul_h_count, mul_h_count) * div_p_count
    mul_h_count_3 = host.maximum(mul_h_count, mul_h_count) * div_p_count
    sub_h_count = host.minimum(mul_h_count_2, mul_h_count_3) - (1.0 - host.div(1.0, host.abs(p_count)))
    where_h_count = host.maximum(mul_h_count_2, mul_h_count_3) if h_count * div_p_count > 0.0 else sub_h_count
    div_h_count = host.div(1.0, h_count * div_p_count)
    add_h_count = host.abs(sub_h_count) + host.abs(host.maximum(mul_h_count_2, mul_h_count_3))
    add_p_count = p_count + host.div(add_h_count, host.abs(h_count * div_p_count))
    mul_p_count = add_p_count * 9.5367431640625e-07
    div_h_count_2 = host.div(host.maximum(mul_h_count_2, mul_h_count_3) - sub_h_count, host.abs(h_count * div_p_count))
    lt_h_count = div_h_count_2 + 2.0 * mul_p_count < p_count
    p_count_2 = call.sizes["P"]
    w_count = float(call.sizes["W"])
    q_count = float(call.sizes["Q"])
    mul_w_count = 0.0 * w_count
    div_q_count = host.div(1.0, q_count)
    mul_w_count_2 = host.minimum(mul_w_count, mul_w_count) * div_q_count
    mul_w_count_3 = host.maximum(mul_w_count, mul_w_count) * div_q_count
    sub_w_count = host.minimum(mul_w_count_2, mul_w_count_3) - (1.0 - host.div(1.0, host.abs(q_count)))
    where_w_count = host.maximum(mul_w_count_2, mul_w_count_3) if w_count * div_q_count > 0.0 else sub_w_count
    div_w_count = host.div(1.0, w_count * div_q_count)
    add_w_count = host.abs(sub_w_count) + host.abs(host.maximum(mul_w_count_2, mul_w_count_3))
    add_q_count = q_count + host.div(add_w_count, host.abs(w_count * div_q_count))
    mul_q_count = add_q_count * 9.5367431640625e-07
    div_w_count_2 = host.div(host.maximum(mul_w_count_2, mul_w_count_3) - sub_w_count, host.abs(w_count * div_q_count))
    lt_w_count = div_w_count_2 + 2.0 * mul_q_count < q_count
    q_count_2 = call.sizes["Q"]
    h_count_2 = call.sizes["H"]
    cast_h_count = host.round_to(div_h_count_2 + 2.0 * mul_p_count, resolve("int64", call.dtypes))
    where_h_count_2 = cast_h_count + 1 if lt_h_count else p_count_2
    gt_h_count = h_count_2 * where_h_count_2 > 0
    w_count_2 = call.sizes["W"]
    cast_w_count = host.round_to(div_w_count_2 + 2.0 * mul_q_count, resolve("int64", call.dtypes))
    where_w_count_2 = cast_w_count + 1 if lt_w_count else q_count_2
    gt_q_near_count = where_w_count_2 * w_count_2 > 0
    reach = h_count_2 + p_count_2 + w_count_2 + q_count_2
    has_d_x = "d_x" in given
    return {
        "where_h_count": where_h_count,
        "div_h_count": div_h_count,
        "mul_p_count": mul_p_count,
        "lt_h_count": lt_h_count,
        "p_count_2": p_count_2,
        "where_w_count": where_w_count,
        "div_w_count": div_w_count,
        "mul_q_count": mul_q_count,
        "lt_w_count": lt_w_count,
        "q_count_2": q_count_2,
        "h_count_2": h_count_2,
        "gt_h_count": gt_h_count,
        "w_count_2": w_count_2,
        "gt_q_near_count": gt_q_near_count,
        "reach": reach,
        "has_d_x": has_d_x,
        "where_h_count_2": where_h_count_2,
        "where_w_count_2": where_w_count_2,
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
                        "pointwise": (
                            Kernel(
                                "resize_nearest_forward_pointwise",
                                "682e896420be",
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
                                ),
                                dtypes=("_index", "_float"),
                                reach="reach",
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
                    ("p_near_piece", "q_near_piece", "B", "C", "H", "W"),
                ),
            ),
            resize_nearest_backward_scalars,
            (
                Stage(
                    "resize_nearest_backward",
                    {
                        "looped": (
                            Kernel(
                                "resize_nearest_backward_looped",
                                "4bdb40ed9a4f",
                                (
                                    Axis(("B", "C"), "grid"),
                                    Axis(("H",), "grid"),
                                    Axis(("W",), "grid"),
                                    Axis(("P_near",), "looped"),
                                    Axis(("Q_near",), "looped"),
                                ),
                                (
                                    Operand(
                                        "d_y",
                                        (("B", "C"), ("P",), ("Q",)),
                                        ("B", "C", "H", "P_near", "W", "Q_near"),
                                    ),
                                    Operand(
                                        "d_x",
                                        (("B", "C"), ("H",), ("W",)),
                                        ("B", "C", "H", "W"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("where_h_count", "float", "plan"),
                                    Scalar("div_h_count", "float", "plan"),
                                    Scalar("mul_p_count", "float", "plan"),
                                    Scalar("lt_h_count", "bool", "plan"),
                                    Scalar("p_count_2", "int", "plan"),
                                    Scalar("where_w_count", "float", "plan"),
                                    Scalar("div_w_count", "float", "plan"),
                                    Scalar("mul_q_count", "float", "plan"),
                                    Scalar("lt_w_count", "bool", "plan"),
                                    Scalar("q_count_2", "int", "plan"),
                                    Scalar("h_count_2", "int", "plan"),
                                    Scalar("gt_h_count", "bool", "plan"),
                                    Scalar("w_count_2", "int", "plan"),
                                    Scalar("gt_q_near_count", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float", "int64"),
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
                                "resize_nearest_backward_split",
                                "305dc29e971e",
                                (
                                    Axis(("B", "C"), "grid"),
                                    Axis(("H",), "grid"),
                                    Axis(("W",), "grid"),
                                    Axis(("P_near",), "split", part="p_near_piece"),
                                    Axis(("Q_near",), "split", part="q_near_piece"),
                                ),
                                (
                                    Operand(
                                        "d_y",
                                        (("B", "C"), ("P",), ("Q",)),
                                        ("B", "C", "H", "P_near", "W", "Q_near"),
                                    ),
                                    Operand(
                                        "d_x_parts",
                                        (
                                            ("B", "C"),
                                            ("H",),
                                            ("W",),
                                            ("p_near_piece",),
                                            ("q_near_piece",),
                                        ),
                                        ("B", "C", "H", "W"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("where_h_count", "float", "plan"),
                                    Scalar("div_h_count", "float", "plan"),
                                    Scalar("mul_p_count", "float", "plan"),
                                    Scalar("lt_h_count", "bool", "plan"),
                                    Scalar("p_count_2", "int", "plan"),
                                    Scalar("where_w_count", "float", "plan"),
                                    Scalar("div_w_count", "float", "plan"),
                                    Scalar("mul_q_count", "float", "plan"),
                                    Scalar("lt_w_count", "bool", "plan"),
                                    Scalar("q_count_2", "int", "plan"),
                                    Scalar("h_count_2", "int", "plan"),
                                    Scalar("gt_h_count", "bool", "plan"),
                                    Scalar("w_count_2", "int", "plan"),
                                    Scalar("gt_q_near_count", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float", "int64"),
                                passes=1,
                                reductions=1,
                                accumulators=1,
                                reach="reach",
                                folds=(4,),
                                asserts=True,
                            ),
                            Kernel(
                                "resize_nearest_backward_split_finish",
                                "74ca4be3f7d4",
                                (
                                    Axis(("p_near_piece", "q_near_piece"), "looped"),
                                    Axis(("B", "C", "H", "W"), "grid"),
                                ),
                                (
                                    Operand(
                                        "d_x_parts",
                                        (("p_near_piece", "q_near_piece"), ("B", "C", "H", "W")),
                                        ("p_near_piece", "q_near_piece", "B", "C", "H", "W"),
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
            dims={"P_near": "where_h_count_2", "Q_near": "where_w_count_2"},
        ),
        {"x": "d_x"},
    ),
)
