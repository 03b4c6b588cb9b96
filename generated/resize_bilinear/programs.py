"""What the planner knows of the kernels of resize_bilinear. Written by opspec: change the spec."""

from opspec.runtime import host
from opspec.runtime.call import Declared
from opspec.runtime.dtypes import resolve
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Stage


def resize_bilinear_forward_scalars(call, attrs, given):
    mul_h_count = 2 * call.sizes["H"]
    sub_h_count = call.sizes["H"] - attrs["height"]
    mul_w_count = 2 * call.sizes["W"]
    sub_w_count = call.sizes["W"] - attrs["width"]
    mul_p_count = 2 * call.sizes["P"]
    gt_p_count = call.sizes["P"] > 0
    eq_p_count = mul_p_count == 0
    mul_q_count = 2 * call.sizes["Q"]
    gt_q_count = call.sizes["Q"] > 0
    eq_q_count = mul_q_count == 0
    p_count = float(mul_p_count)
    q_count = float(mul_q_count)
    sub_h_count_2 = call.sizes["H"] - 1
    sub_w_count_2 = call.sizes["W"] - 1
    h_count = call.sizes["H"]
    w_count = call.sizes["W"]
    mul_h_count_2 = mul_h_count * 0
    mul_h_count_3 = mul_h_count * (call.sizes["P"] - 1)
    where_p_count = 1 if eq_p_count else mul_p_count
    floordiv_h_count = max(min(mul_h_count_2, mul_h_count_3) + sub_h_count, 0) // where_p_count
    floordiv_h_count_2 = max(max(mul_h_count_2, mul_h_count_3) + sub_h_count, 0) // where_p_count
    or_h_count = min(floordiv_h_count, floordiv_h_count_2) < 0 or max(floordiv_h_count, floordiv_h_count_2) >= h_count
    mul_w_count_2 = mul_w_count * 0
    mul_w_count_3 = mul_w_count * (call.sizes["Q"] - 1)
    where_q_count = 1 if eq_q_count else mul_q_count
    floordiv_w_count = max(min(mul_w_count_2, mul_w_count_3) + sub_w_count, 0) // where_q_count
    floordiv_w_count_2 = max(max(mul_w_count_2, mul_w_count_3) + sub_w_count, 0) // where_q_count
    or_w_count = min(floordiv_w_count, floordiv_w_count_2) < 0 or max(floordiv_w_count, floordiv_w_count_2) >= w_count
    may_be_out_of_range = or_h_count or or_w_count
    minimum_h_count = min(min(floordiv_h_count, floordiv_h_count_2) + 1, sub_h_count_2)
    minimum_h_count_2 = min(max(floordiv_h_count, floordiv_h_count_2) + 1, sub_h_count_2)
    may_be_out_of_range_2 = (minimum_h_count < 0 or minimum_h_count_2 >= h_count) or or_w_count
    minimum_w_count = min(min(floordiv_w_count, floordiv_w_count_2) + 1, sub_w_count_2)
    minimum_w_count_2 = min(max(floordiv_w_count, floordiv_w_count_2) + 1, sub_w_count_2)
    may_be_out_of_range_3 = or_h_count or (minimum_w_count < 0 or minimum_w_count_2 >= w_count)
    may_be_out_of_range_4 = (minimum_h_count < 0 or minimum_h_count_2 >= h_count) or (minimum_w_count < 0 or minimum_w_count_2 >= w_count)
    add_h_count = host.abs(mul_h_count) * call.sizes["P"] + host.abs(sub_h_count)
    add_w_count = host.abs(mul_w_count) * call.sizes["Q"] + host.abs(sub_w_count)
    add_h_count_2 = add_h_count + 0 + host.abs(mul_p_count)
    add_w_count_2 = add_w_count + 0 + host.abs(mul_q_count)
    add_h_count_3 = add_h_count_2 + add_w_count_2 + (add_h_count_2 + 1 + host.abs(sub_h_count_2))
    reach = add_h_count_3 + (add_w_count_2 + 1 + host.abs(sub_w_count_2))
    return {
        "mul_h_count": mul_h_count,
        "sub_h_count": sub_h_count,
        "mul_w_count": mul_w_count,
        "sub_w_count": sub_w_count,
        "mul_p_count": mul_p_count,
        "gt_p_count": gt_p_count,
        "eq_p_count": eq_p_count,
        "mul_q_count": mul_q_count,
        "gt_q_count": gt_q_count,
        "eq_q_count": eq_q_count,
        "p_count": p_count,
        "q_count": q_count,
        "sub_h_count_2": sub_h_count_2,
        "sub_w_count_2": sub_w_count_2,
        "h_count": h_count,
        "w_count": w_count,
        "may_be_out_of_range": may_be_out_of_range,
        "may_be_out_of_range_2": may_be_out_of_range_2,
        "may_be_out_of_range_3": may_be_out_of_range_3,
        "may_be_out_of_range_4": may_be_out_of_range_4,
        "reach": reach,
    }


def resize_bilinear_backward_scalars(call, attrs, given):
    has_d_x = "d_x" in given
    w_count = call.sizes["W"]
    q_count = call.sizes["Q"]
    q_count_2 = float(2 * q_count)
    w_count_2 = float(2 * w_count)
    mul_w_count = 0.0 * w_count_2
    w_count_3 = float(w_count - (attrs["width"] if has_d_x else 0))
    q_count_3 = float(q_count - 1)
    div_q_count = host.div(1.0, q_count_2)
    mul_w_count_2 = (host.minimum(mul_w_count, mul_w_count) + w_count_3) * div_q_count
    maximum_w_count = host.maximum(host.maximum(mul_w_count, mul_w_count) + w_count_3, 0.0 - host.minimum(w_count_2 * q_count_3, 0.0))
    mul_w_count_3 = maximum_w_count * div_q_count
    mul_w_count_4 = w_count_2 * div_q_count
    sub_w_count = host.minimum(mul_w_count_2, mul_w_count_3) - (1.0 - host.div(1.0, host.abs(q_count_2)))
    sub_w_count_2 = float(w_count - 1) - host.maximum(mul_w_count_4 * q_count_3, 0.0)
    where_w_count = host.maximum(mul_w_count_2, mul_w_count_3) + 1.0 if mul_w_count_4 > 0.0 else host.minimum(sub_w_count + 1.0, sub_w_count_2)
    div_w_count = host.div(1.0, mul_w_count_4)
    add_w_count = host.abs(host.minimum(sub_w_count + 1.0, sub_w_count_2)) + host.abs(host.maximum(mul_w_count_2, mul_w_count_3) + 1.0)
    add_q_count = float(q_count) + host.div(add_w_count, host.abs(mul_w_count_4))
    mul_q_count = add_q_count * 9.5367431640625e-07
    sub_w_count_3 = host.maximum(mul_w_count_2, mul_w_count_3) + 1.0 - host.minimum(sub_w_count + 1.0, sub_w_count_2)
    add_w_count_2 = host.div(sub_w_count_3, host.abs(mul_w_count_4)) + 2.0 * mul_q_count
    lt_w_count = add_w_count_2 < float(q_count)
    where_w_count_2 = host.maximum(mul_w_count_2, mul_w_count_3) if mul_w_count_4 > 0.0 else sub_w_count
    add_w_count_3 = host.abs(sub_w_count) + host.abs(host.maximum(mul_w_count_2, mul_w_count_3))
    add_q_count_2 = float(q_count) + host.div(add_w_count_3, host.abs(mul_w_count_4))
    mul_q_count_2 = add_q_count_2 * 9.5367431640625e-07
    div_w_count_2 = host.div(host.maximum(mul_w_count_2, mul_w_count_3) - sub_w_count, host.abs(mul_w_count_4))
    lt_w_count_2 = div_w_count_2 + 2.0 * mul_q_count_2 < float(q_count)
    mul_w_count_5 = 2 * w_count
    sub_w_count_4 = w_count - (attrs["width"] if has_d_x else 0)
    mul_q_count_3 = 2 * q_count
    q_count_4 = float(q_count)
    add_w_count_4 = w_count_2 + 0.0
    maximum_w_count_2 = host.maximum(host.maximum(mul_w_count, mul_w_count) + w_count_3, 0.0 - host.minimum(add_w_count_4 * q_count_3, 0.0))
    mul_w_count_6 = maximum_w_count_2 * div_q_count
    mul_w_count_7 = add_w_count_4 * div_q_count
    maximum_w_count_3 = host.maximum(mul_w_count_2, mul_w_count_6)
    sub_w_count_5 = host.minimum(mul_w_count_2, mul_w_count_6) - (1.0 - host.div(1.0, host.abs(q_count_2)))
    add_w_count_5 = mul_w_count_7 + 0.0
    add_w_count_6 = maximum_w_count_3 + 1.0
    sub_w_count_6 = float(w_count - 1) - host.maximum(add_w_count_5 * q_count_3, 0.0)
    minimum_w_count = host.minimum(sub_w_count_5 + 1.0, sub_w_count_6)
    abs_w_count = host.abs(add_w_count_5)
    div_w_count_3 = host.div(host.abs(minimum_w_count) + host.abs(add_w_count_6), abs_w_count)
    add_w_count_7 = host.div(add_w_count_6 - minimum_w_count, abs_w_count) + 2.0 * ((q_count_4 + div_w_count_3) * 9.5367431640625e-07)
    abs_w_count_2 = host.abs(mul_w_count_7)
    div_w_count_4 = host.div(host.abs(sub_w_count_5) + host.abs(maximum_w_count_3), abs_w_count_2)
    add_w_count_8 = host.div(maximum_w_count_3 - sub_w_count_5, abs_w_count_2) + 2.0 * ((q_count_4 + div_w_count_4) * 9.5367431640625e-07)
    add_w_count_9 = host.round_to(add_w_count_7, resolve("int64", call.dtypes)) + 1
    add_w_count_10 = host.round_to(add_w_count_8, resolve("int64", call.dtypes)) + 1
    maximum_w_count_4 = max(add_w_count_9 if add_w_count_7 < q_count_4 else q_count, add_w_count_10 if add_w_count_8 < q_count_4 else q_count)
    gt_q_near_3_count = maximum_w_count_4 * w_count > 0
    eq_q_count = mul_q_count_3 == 0
    sub_w_count_7 = w_count - 1
    add_w_count_11 = host.round_to(add_w_count_2, resolve("int64", call.dtypes)) + 1
    where_w_count_3 = add_w_count_11 if lt_w_count else q_count
    cast_w_count = host.round_to(div_w_count_2 + 2.0 * mul_q_count_2, resolve("int64", call.dtypes))
    where_w_count_4 = cast_w_count + 1 if lt_w_count_2 else q_count
    add_q_count_3 = q_count + host.abs(mul_q_count_3) + host.abs(sub_w_count_7) + host.abs(mul_w_count_5)
    add_q_count_4 = add_q_count_3 + host.abs(sub_w_count_4) + host.abs(where_w_count_3)
    reach = add_q_count_4 + host.abs(where_w_count_4)
    h_count = call.sizes["H"]
    p_count = call.sizes["P"]
    p_count_2 = float(2 * p_count)
    h_count_2 = float(2 * h_count)
    mul_h_count = 0.0 * h_count_2
    h_count_3 = float(h_count - (attrs["height"] if has_d_x else 0))
    p_count_3 = float(p_count - 1)
    div_p_count = host.div(1.0, p_count_2)
    mul_h_count_2 = (host.minimum(mul_h_count, mul_h_count) + h_count_3) * div_p_count
    maximum_h_count = host.maximum(host.maximum(mul_h_count, mul_h_count) + h_count_3, 0.0 - host.minimum(h_count_2 * p_count_3, 0.0))
    mul_h_count_3 = maximum_h_count * div_p_count
    mul_h_count_4 = h_count_2 * div_p_count
    sub_h_count = host.minimum(mul_h_count_2, mul_h_count_3) - (1.0 - host.div(1.0, host.abs(p_count_2)))
    sub_h_count_2 = float(h_count - 1) - host.maximum(mul_h_count_4 * p_count_3, 0.0)
    where_h_count = host.maximum(mul_h_count_2, mul_h_count_3) + 1.0 if mul_h_count_4 > 0.0 else host.minimum(sub_h_count + 1.0, sub_h_count_2)
    div_h_count = host.div(1.0, mul_h_count_4)
    add_h_count = host.abs(host.minimum(sub_h_count + 1.0, sub_h_count_2)) + host.abs(host.maximum(mul_h_count_2, mul_h_count_3) + 1.0)
    add_p_count = float(p_count) + host.div(add_h_count, host.abs(mul_h_count_4))
    mul_p_count = add_p_count * 9.5367431640625e-07
    sub_h_count_3 = host.maximum(mul_h_count_2, mul_h_count_3) + 1.0 - host.minimum(sub_h_count + 1.0, sub_h_count_2)
    add_h_count_2 = host.div(sub_h_count_3, host.abs(mul_h_count_4)) + 2.0 * mul_p_count
    lt_h_count = add_h_count_2 < float(p_count)
    where_h_count_2 = host.maximum(mul_h_count_2, mul_h_count_3) if mul_h_count_4 > 0.0 else sub_h_count
    add_h_count_3 = host.abs(sub_h_count) + host.abs(host.maximum(mul_h_count_2, mul_h_count_3))
    add_p_count_2 = float(p_count) + host.div(add_h_count_3, host.abs(mul_h_count_4))
    mul_p_count_2 = add_p_count_2 * 9.5367431640625e-07
    div_h_count_2 = host.div(host.maximum(mul_h_count_2, mul_h_count_3) - sub_h_count, host.abs(mul_h_count_4))
    lt_h_count_2 = div_h_count_2 + 2.0 * mul_p_count_2 < float(p_count)
    mul_h_count_5 = 2 * h_count
    sub_h_count_4 = h_count - (attrs["height"] if has_d_x else 0)
    mul_p_count_3 = 2 * p_count
    p_count_4 = float(p_count)
    add_h_count_4 = h_count_2 + 0.0
    maximum_h_count_2 = host.maximum(host.maximum(mul_h_count, mul_h_count) + h_count_3, 0.0 - host.minimum(add_h_count_4 * p_count_3, 0.0))
    mul_h_count_6 = maximum_h_count_2 * div_p_count
    mul_h_count_7 = add_h_count_4 * div_p_count
    maximum_h_count_3 = host.maximum(mul_h_count_2, mul_h_count_6)
    sub_h_count_5 = host.minimum(mul_h_count_2, mul_h_count_6) - (1.0 - host.div(1.0, host.abs(p_count_2)))
    add_h_count_5 = mul_h_count_7 + 0.0
    add_h_count_6 = maximum_h_count_3 + 1.0
    sub_h_count_6 = float(h_count - 1) - host.maximum(add_h_count_5 * p_count_3, 0.0)
    minimum_h_count = host.minimum(sub_h_count_5 + 1.0, sub_h_count_6)
    abs_h_count = host.abs(add_h_count_5)
    div_h_count_3 = host.div(host.abs(minimum_h_count) + host.abs(add_h_count_6), abs_h_count)
    add_h_count_7 = host.div(add_h_count_6 - minimum_h_count, abs_h_count) + 2.0 * ((p_count_4 + div_h_count_3) * 9.5367431640625e-07)
    abs_h_count_2 = host.abs(mul_h_count_7)
    div_h_count_4 = host.div(host.abs(sub_h_count_5) + host.abs(maximum_h_count_3), abs_h_count_2)
    add_h_count_8 = host.div(maximum_h_count_3 - sub_h_count_5, abs_h_count_2) + 2.0 * ((p_count_4 + div_h_count_4) * 9.5367431640625e-07)
    add_h_count_9 = host.round_to(add_h_count_7, resolve("int64", call.dtypes)) + 1
    add_h_count_10 = host.round_to(add_h_count_8, resolve("int64", call.dtypes)) + 1
    maximum_h_count_4 = max(add_h_count_9 if add_h_count_7 < p_count_4 else p_count, add_h_count_10 if add_h_count_8 < p_count_4 else p_count)
    gt_h_count = h_count * maximum_h_count_4 > 0
    eq_p_count = mul_p_count_3 == 0
    sub_h_count_7 = h_count - 1
    add_h_count_11 = host.round_to(add_h_count_2, resolve("int64", call.dtypes)) + 1
    where_h_count_3 = add_h_count_11 if lt_h_count else p_count
    cast_h_count = host.round_to(div_h_count_2 + 2.0 * mul_p_count_2, resolve("int64", call.dtypes))
    where_h_count_4 = cast_h_count + 1 if lt_h_count_2 else p_count
    add_p_count_3 = p_count + host.abs(mul_p_count_3) + host.abs(sub_h_count_7) + host.abs(mul_h_count_5)
    add_p_count_4 = add_p_count_3 + host.abs(sub_h_count_4) + host.abs(where_h_count_3)
    reach_2 = add_p_count_4 + host.abs(where_h_count_4)
    return {
        "where_w_count": where_w_count,
        "div_w_count": div_w_count,
        "mul_q_count": mul_q_count,
        "lt_w_count": lt_w_count,
        "where_w_count_2": where_w_count_2,
        "mul_q_count_2": mul_q_count_2,
        "lt_w_count_2": lt_w_count_2,
        "mul_w_count_5": mul_w_count_5,
        "sub_w_count_4": sub_w_count_4,
        "mul_q_count_3": mul_q_count_3,
        "gt_q_near_3_count": gt_q_near_3_count,
        "eq_q_count": eq_q_count,
        "sub_w_count_7": sub_w_count_7,
        "q_count": q_count,
        "q_count_2": q_count_2,
        "where_w_count_3": where_w_count_3,
        "where_w_count_4": where_w_count_4,
        "reach": reach,
        "where_h_count": where_h_count,
        "div_h_count": div_h_count,
        "mul_p_count": mul_p_count,
        "lt_h_count": lt_h_count,
        "where_h_count_2": where_h_count_2,
        "mul_p_count_2": mul_p_count_2,
        "lt_h_count_2": lt_h_count_2,
        "mul_h_count_5": mul_h_count_5,
        "sub_h_count_4": sub_h_count_4,
        "mul_p_count_3": mul_p_count_3,
        "gt_h_count": gt_h_count,
        "eq_p_count": eq_p_count,
        "sub_h_count_7": sub_h_count_7,
        "p_count": p_count,
        "p_count_2": p_count_2,
        "where_h_count_3": where_h_count_3,
        "where_h_count_4": where_h_count_4,
        "reach_2": reach_2,
        "has_d_x": has_d_x,
        "maximum_w_count_4": maximum_w_count_4,
        "maximum_h_count_4": maximum_h_count_4,
    }


PROGRAMS = (
    Programs(
        {"T": "float"},
        Program(
            (Declared("x", "T", ("B", "C", "H", "W")),),
            (Declared("y", "T", ("B", "C", "P", "Q")),),
            (),
            resize_bilinear_forward_scalars,
            (
                Stage(
                    "resize_bilinear_forward",
                    {
                        "pointwise": (
                            Kernel(
                                "resize_bilinear_forward_pointwise",
                                "6e649ccd2f0a",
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
                                    Scalar("mul_h_count", "int", "plan"),
                                    Scalar("sub_h_count", "int", "plan"),
                                    Scalar("mul_w_count", "int", "plan"),
                                    Scalar("sub_w_count", "int", "plan"),
                                    Scalar("mul_p_count", "int", "plan"),
                                    Scalar("gt_p_count", "bool", "plan"),
                                    Scalar("eq_p_count", "bool", "variant"),
                                    Scalar("mul_q_count", "int", "plan"),
                                    Scalar("gt_q_count", "bool", "plan"),
                                    Scalar("eq_q_count", "bool", "variant"),
                                    Scalar("p_count", "float", "plan"),
                                    Scalar("q_count", "float", "plan"),
                                    Scalar("sub_h_count_2", "int", "plan"),
                                    Scalar("sub_w_count_2", "int", "plan"),
                                    Scalar("h_count", "int", "plan"),
                                    Scalar("w_count", "int", "plan"),
                                    Scalar("may_be_out_of_range", "bool", "variant"),
                                    Scalar("may_be_out_of_range_2", "bool", "variant"),
                                    Scalar("may_be_out_of_range_3", "bool", "variant"),
                                    Scalar("may_be_out_of_range_4", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=35,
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
                Declared("d_rows", "T", ("B", "C", "P", "W")),
                Declared("d_rows_parts", "_float", ("q_near_3_piece", "B", "C", "P", "W")),
                Declared("d_x_parts", "_float", ("p_near_3_piece", "B", "C", "H", "W")),
            ),
            resize_bilinear_backward_scalars,
            (
                Stage(
                    "resize_bilinear_backward_staged1",
                    {
                        "looped": (
                            Kernel(
                                "resize_bilinear_backward_staged1_looped",
                                "47a294604370",
                                (
                                    Axis(("B", "C", "P"), "grid"),
                                    Axis(("W",), "grid"),
                                    Axis(("Q_near_3",), "looped"),
                                ),
                                (
                                    Operand(
                                        "d_y",
                                        (("B", "C", "P"), ("Q",)),
                                        ("B", "C", "P", "W", "Q_near_3"),
                                    ),
                                    Operand(
                                        "d_rows",
                                        (("B", "C", "P"), ("W",)),
                                        ("B", "C", "P", "W"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("where_w_count", "float", "plan"),
                                    Scalar("div_w_count", "float", "plan"),
                                    Scalar("mul_q_count", "float", "plan"),
                                    Scalar("lt_w_count", "bool", "plan"),
                                    Scalar("where_w_count_2", "float", "plan"),
                                    Scalar("mul_q_count_2", "float", "plan"),
                                    Scalar("lt_w_count_2", "bool", "plan"),
                                    Scalar("mul_w_count_5", "int", "plan"),
                                    Scalar("sub_w_count_4", "int", "plan"),
                                    Scalar("mul_q_count_3", "int", "plan"),
                                    Scalar("gt_q_near_3_count", "bool", "plan"),
                                    Scalar("eq_q_count", "bool", "variant"),
                                    Scalar("sub_w_count_7", "int", "plan"),
                                    Scalar("q_count", "int", "plan"),
                                    Scalar("q_count_2", "float", "plan"),
                                    Scalar("where_w_count_3", "int", "plan"),
                                    Scalar("where_w_count_4", "int", "plan"),
                                ),
                                dtypes=("_index", "_float", "int64", "T"),
                                passes=1,
                                operations=57,
                                reductions=1,
                                accumulators=1,
                                reach="reach",
                                folds=(2,),
                                gathers=True,
                                divides=True,
                                asserts=True,
                            ),
                        ),
                        "split": (
                            Kernel(
                                "resize_bilinear_backward_staged1_split",
                                "edbd2725a1cd",
                                (
                                    Axis(("B", "C", "P"), "grid"),
                                    Axis(("W",), "grid"),
                                    Axis(("Q_near_3",), "split", part="q_near_3_piece"),
                                ),
                                (
                                    Operand(
                                        "d_y",
                                        (("B", "C", "P"), ("Q",)),
                                        ("B", "C", "P", "W", "Q_near_3"),
                                    ),
                                    Operand(
                                        "d_rows_parts",
                                        (("B", "C", "P"), ("W",), ("q_near_3_piece",)),
                                        ("B", "C", "P", "W"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("where_w_count", "float", "plan"),
                                    Scalar("div_w_count", "float", "plan"),
                                    Scalar("mul_q_count", "float", "plan"),
                                    Scalar("lt_w_count", "bool", "plan"),
                                    Scalar("where_w_count_2", "float", "plan"),
                                    Scalar("mul_q_count_2", "float", "plan"),
                                    Scalar("lt_w_count_2", "bool", "plan"),
                                    Scalar("mul_w_count_5", "int", "plan"),
                                    Scalar("sub_w_count_4", "int", "plan"),
                                    Scalar("mul_q_count_3", "int", "plan"),
                                    Scalar("gt_q_near_3_count", "bool", "plan"),
                                    Scalar("eq_q_count", "bool", "variant"),
                                    Scalar("sub_w_count_7", "int", "plan"),
                                    Scalar("q_count", "int", "plan"),
                                    Scalar("q_count_2", "float", "plan"),
                                    Scalar("where_w_count_3", "int", "plan"),
                                    Scalar("where_w_count_4", "int", "plan"),
                                ),
                                dtypes=("_index", "_float", "int64"),
                                passes=1,
                                operations=56,
                                reductions=1,
                                accumulators=1,
                                reach="reach",
                                folds=(2,),
                                gathers=True,
                                divides=True,
                                asserts=True,
                            ),
                            Kernel(
                                "resize_bilinear_backward_staged1_split_finish",
                                "45c2a857c9a5",
                                (
                                    Axis(("q_near_3_piece",), "looped"),
                                    Axis(("B", "C", "P", "W"), "grid"),
                                ),
                                (
                                    Operand(
                                        "d_rows_parts",
                                        (("q_near_3_piece",), ("B", "C", "P", "W")),
                                        ("q_near_3_piece", "B", "C", "P", "W"),
                                    ),
                                    Operand(
                                        "d_rows",
                                        (("B", "C", "P", "W"),),
                                        ("B", "C", "P", "W"),
                                        written=True,
                                    ),
                                ),
                                dtypes=("_index", "_float", "T"),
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
                    "resize_bilinear_backward_staged2",
                    {
                        "looped": (
                            Kernel(
                                "resize_bilinear_backward_staged2_looped",
                                "f3fb347a162c",
                                (
                                    Axis(("B", "C", "W"), "grid"),
                                    Axis(("H",), "grid"),
                                    Axis(("P_near_3",), "looped"),
                                ),
                                (
                                    Operand(
                                        "d_rows",
                                        (("B", "C", "W"), ("P",)),
                                        ("B", "C", "W", "H", "P_near_3"),
                                    ),
                                    Operand(
                                        "d_x",
                                        (("B", "C", "W"), ("H",)),
                                        ("B", "C", "H", "W"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("where_h_count", "float", "plan"),
                                    Scalar("div_h_count", "float", "plan"),
                                    Scalar("mul_p_count", "float", "plan"),
                                    Scalar("lt_h_count", "bool", "plan"),
                                    Scalar("where_h_count_2", "float", "plan"),
                                    Scalar("mul_p_count_2", "float", "plan"),
                                    Scalar("lt_h_count_2", "bool", "plan"),
                                    Scalar("mul_h_count_5", "int", "plan"),
                                    Scalar("sub_h_count_4", "int", "plan"),
                                    Scalar("mul_p_count_3", "int", "plan"),
                                    Scalar("gt_h_count", "bool", "plan"),
                                    Scalar("eq_p_count", "bool", "variant"),
                                    Scalar("sub_h_count_7", "int", "plan"),
                                    Scalar("p_count", "int", "plan"),
                                    Scalar("p_count_2", "float", "plan"),
                                    Scalar("where_h_count_3", "int", "plan"),
                                    Scalar("where_h_count_4", "int", "plan"),
                                ),
                                dtypes=("_index", "_float", "int64"),
                                passes=1,
                                operations=56,
                                reductions=1,
                                accumulators=1,
                                reach="reach_2",
                                folds=(2,),
                                divides=True,
                                asserts=True,
                            ),
                        ),
                        "split": (
                            Kernel(
                                "resize_bilinear_backward_staged2_split",
                                "ce281ddc19b6",
                                (
                                    Axis(("B", "C", "W"), "grid"),
                                    Axis(("H",), "grid"),
                                    Axis(("P_near_3",), "split", part="p_near_3_piece"),
                                ),
                                (
                                    Operand(
                                        "d_rows",
                                        (("B", "C", "W"), ("P",)),
                                        ("B", "C", "W", "H", "P_near_3"),
                                    ),
                                    Operand(
                                        "d_x_parts",
                                        (("B", "C", "W"), ("H",), ("p_near_3_piece",)),
                                        ("B", "C", "H", "W"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("where_h_count", "float", "plan"),
                                    Scalar("div_h_count", "float", "plan"),
                                    Scalar("mul_p_count", "float", "plan"),
                                    Scalar("lt_h_count", "bool", "plan"),
                                    Scalar("where_h_count_2", "float", "plan"),
                                    Scalar("mul_p_count_2", "float", "plan"),
                                    Scalar("lt_h_count_2", "bool", "plan"),
                                    Scalar("mul_h_count_5", "int", "plan"),
                                    Scalar("sub_h_count_4", "int", "plan"),
                                    Scalar("mul_p_count_3", "int", "plan"),
                                    Scalar("gt_h_count", "bool", "plan"),
                                    Scalar("eq_p_count", "bool", "variant"),
                                    Scalar("sub_h_count_7", "int", "plan"),
                                    Scalar("p_count", "int", "plan"),
                                    Scalar("p_count_2", "float", "plan"),
                                    Scalar("where_h_count_3", "int", "plan"),
                                    Scalar("where_h_count_4", "int", "plan"),
                                ),
                                dtypes=("_index", "_float", "int64"),
                                passes=1,
                                operations=56,
                                reductions=1,
                                accumulators=1,
                                reach="reach_2",
                                folds=(2,),
                                divides=True,
                                asserts=True,
                            ),
                            Kernel(
                                "resize_bilinear_backward_staged2_split_finish",
                                "391bddbf4977",
                                (
                                    Axis(("p_near_3_piece",), "looped"),
                                    Axis(("B", "C", "H", "W"), "grid"),
                                ),
                                (
                                    Operand(
                                        "d_x_parts",
                                        (("p_near_3_piece",), ("B", "C", "H", "W")),
                                        ("p_near_3_piece", "B", "C", "H", "W"),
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
            conditions={"d_rows": "has_d_x", "d_rows_parts": "has_d_x", "d_x_parts": "has_d_x"},
            dims={"Q_near_3": "maximum_w_count_4", "P_near_3": "maximum_h_count_4"},
        ),
        {"x": "d_x"},
    ),
)
