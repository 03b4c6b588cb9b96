"""What the planner knows of the kernels of rope. Written by opspec: change the spec."""

from opspec.runtime import host
from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Slide, Stage


def rope_forward_scalars(call, attrs, given):
    d_count = call.sizes["D"]
    floordiv_d_count = d_count // 2
    reach = d_count + host.abs(floordiv_d_count) + d_count
    return {
        "d_count": d_count,
        "floordiv_d_count": floordiv_d_count,
        "reach": reach,
    }


def rope_backward_scalars(call, attrs, given):
    d_count = call.sizes["D"]
    has_d_q_out = "d_q_out" in given
    floordiv_d_count = d_count // 2
    has_d_q = "d_q" in given
    has_d_sin = "d_sin" in given
    has_d_cos = "d_cos" in given
    reach = d_count + host.abs(floordiv_d_count) + d_count
    and_has_d_q_out = has_d_q_out and has_d_sin
    and_has_d_q_out_2 = has_d_q_out and has_d_cos
    has_d_k_out = "d_k_out" in given
    has_d_k = "d_k" in given
    and_has_d_k_out = has_d_k_out and has_d_sin
    and_has_d_k_out_2 = has_d_k_out and has_d_cos
    reach_2 = host.abs(floordiv_d_count)
    return {
        "d_count": d_count,
        "has_d_q_out": has_d_q_out,
        "floordiv_d_count": floordiv_d_count,
        "has_d_q": has_d_q,
        "has_d_sin": has_d_sin,
        "has_d_cos": has_d_cos,
        "reach": reach,
        "and_has_d_q_out": and_has_d_q_out,
        "and_has_d_q_out_2": and_has_d_q_out_2,
        "has_d_k_out": has_d_k_out,
        "has_d_k": has_d_k,
        "and_has_d_k_out": and_has_d_k_out,
        "and_has_d_k_out_2": and_has_d_k_out_2,
        "reach_2": reach_2,
    }


PROGRAMS = (
    Programs(
        {"T": "float"},
        Program(
            (
                Declared("q", "T", ("...", "H", "S", "D")),
                Declared("k", "T", ("...", "G", "S", "D")),
                Declared("cos", "T", ("...", "S", "D")),
                Declared("sin", "T", ("...", "S", "D")),
            ),
            (
                Declared("q_out", "T", ("...", "H", "S", "D")),
                Declared("k_out", "T", ("...", "G", "S", "D")),
            ),
            (),
            rope_forward_scalars,
            (
                Stage(
                    "rope_forward1",
                    {
                        "sliding": (
                            Kernel(
                                "rope_forward1_sliding",
                                "ac33c9a6eb4e",
                                (
                                    Axis(("H",), "grid"),
                                    Axis(("...", "S"), "folded"),
                                    Axis(("D",), "grid"),
                                ),
                                (
                                    Operand(
                                        "q",
                                        (("H",), ("...", "S"), ("D",)),
                                        ("...", "H", "S", "D"),
                                    ),
                                    Operand("sin", (("...", "S"), ("D",)), ("...", "S", "D")),
                                    Operand("cos", (("...", "S"), ("D",)), ("...", "S", "D")),
                                    Operand(
                                        "q_out",
                                        (("H",), ("...", "S"), ("D",)),
                                        ("...", "H", "S", "D"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("d_count", "int", "variant"),
                                    Scalar("floordiv_d_count", "int", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=13,
                                reach="reach",
                                slide=Slide(
                                    Axis(("D",), "grid"),
                                    None,
                                    (
                                        ("place",),
                                        ("mod", ("add", ("place",), "floordiv_d_count"), "d_count"),
                                    ),
                                    (
                                        ("q", "D", 0),
                                        ("sin", "D", 0),
                                        ("cos", "D", 0),
                                        ("q", "D", 1),
                                        ("q_out", "D", 0),
                                    ),
                                ),
                                divides=True,
                            ),
                        ),
                        "pointwise": (
                            Kernel(
                                "rope_forward1_pointwise",
                                "bee1e7a15695",
                                (
                                    Axis(("...", "S"), "grid"),
                                    Axis(("H",), "grid"),
                                    Axis(("D",), "grid"),
                                ),
                                (
                                    Operand(
                                        "q",
                                        (("...", "S"), ("H",), ("D",)),
                                        ("...", "H", "S", "D"),
                                    ),
                                    Operand("sin", (("...", "S"), ("D",)), ("...", "S", "D")),
                                    Operand("cos", (("...", "S"), ("D",)), ("...", "S", "D")),
                                    Operand(
                                        "q_out",
                                        (("...", "S"), ("H",), ("D",)),
                                        ("...", "H", "S", "D"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("floordiv_d_count", "int", "plan"),
                                    Scalar("d_count", "int", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=13,
                                reach="reach",
                                divides=True,
                            ),
                        ),
                    },
                    "pointwise",
                ),
                Stage(
                    "rope_forward2",
                    {
                        "sliding": (
                            Kernel(
                                "rope_forward2_sliding",
                                "f2a5ba0770bf",
                                (
                                    Axis(("G",), "grid"),
                                    Axis(("...", "S"), "folded"),
                                    Axis(("D",), "grid"),
                                ),
                                (
                                    Operand(
                                        "k",
                                        (("G",), ("...", "S"), ("D",)),
                                        ("...", "G", "S", "D"),
                                    ),
                                    Operand("sin", (("...", "S"), ("D",)), ("...", "S", "D")),
                                    Operand("cos", (("...", "S"), ("D",)), ("...", "S", "D")),
                                    Operand(
                                        "k_out",
                                        (("G",), ("...", "S"), ("D",)),
                                        ("...", "G", "S", "D"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("d_count", "int", "variant"),
                                    Scalar("floordiv_d_count", "int", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=13,
                                reach="reach",
                                slide=Slide(
                                    Axis(("D",), "grid"),
                                    None,
                                    (
                                        ("place",),
                                        ("mod", ("add", ("place",), "floordiv_d_count"), "d_count"),
                                    ),
                                    (
                                        ("k", "D", 0),
                                        ("sin", "D", 0),
                                        ("cos", "D", 0),
                                        ("k", "D", 1),
                                        ("k_out", "D", 0),
                                    ),
                                ),
                                divides=True,
                            ),
                        ),
                        "pointwise": (
                            Kernel(
                                "rope_forward2_pointwise",
                                "bd208987cca9",
                                (
                                    Axis(("...", "S"), "grid"),
                                    Axis(("G",), "grid"),
                                    Axis(("D",), "grid"),
                                ),
                                (
                                    Operand(
                                        "k",
                                        (("...", "S"), ("G",), ("D",)),
                                        ("...", "G", "S", "D"),
                                    ),
                                    Operand("sin", (("...", "S"), ("D",)), ("...", "S", "D")),
                                    Operand("cos", (("...", "S"), ("D",)), ("...", "S", "D")),
                                    Operand(
                                        "k_out",
                                        (("...", "S"), ("G",), ("D",)),
                                        ("...", "G", "S", "D"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("floordiv_d_count", "int", "plan"),
                                    Scalar("d_count", "int", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=13,
                                reach="reach",
                                divides=True,
                            ),
                        ),
                    },
                    "pointwise",
                ),
            ),
        ),
        Program(
            (
                Declared("q", "T", ("...", "H", "S", "D")),
                Declared("k", "T", ("...", "G", "S", "D")),
                Declared("cos", "T", ("...", "S", "D")),
                Declared("sin", "T", ("...", "S", "D")),
                Declared("d_q_out", "T", ("...", "H", "S", "D"), optional=True),
                Declared("d_k_out", "T", ("...", "G", "S", "D"), optional=True),
            ),
            (
                Declared("d_q", "T", ("...", "H", "S", "D"), optional=True),
                Declared("d_k", "T", ("...", "G", "S", "D"), optional=True),
                Declared("d_cos", "T", ("...", "S", "D"), optional=True),
                Declared("d_sin", "T", ("...", "S", "D"), optional=True),
            ),
            (
                Declared("choose_d_q_out", "_float", ("...", "S", "D")),
                Declared("choose_d_q_out_2", "_float", ("...", "S", "D")),
                Declared("sum_d_q_out_parts", "_float", ("h_piece", "...", "S", "D")),
                Declared("sum_d_q_out_parts_2", "_float", ("h_piece", "...", "S", "D")),
                Declared("sum_d_k_out_parts", "_float", ("g_piece", "...", "S", "D")),
                Declared("sum_d_k_out_parts_2", "_float", ("g_piece", "...", "S", "D")),
            ),
            rope_backward_scalars,
            (
                Stage(
                    "rope_backward1",
                    {
                        "sliding": (
                            Kernel(
                                "rope_backward1_sliding",
                                "468a2d7cf13d",
                                (
                                    Axis(("...", "S"), "grid"),
                                    Axis(("D",), "grid"),
                                    Axis(("H",), "stepped"),
                                ),
                                (
                                    Operand(
                                        "q",
                                        (("...", "S"), ("H",), ("D",)),
                                        ("...", "H", "S", "D"),
                                    ),
                                    Operand(
                                        "d_q_out",
                                        (("...", "S"), ("H",), ("D",)),
                                        ("...", "H", "S", "D"),
                                    ),
                                    Operand("cos", (("...", "S"), ("D",)), ("...", "S", "D")),
                                    Operand("sin", (("...", "S"), ("D",)), ("...", "S", "D")),
                                    Operand(
                                        "d_q",
                                        (("...", "S"), ("H",), ("D",)),
                                        ("...", "H", "S", "D"),
                                        written=True,
                                    ),
                                    Operand(
                                        "choose_d_q_out",
                                        (("...", "S"), ("D",)),
                                        ("...", "S", "D"),
                                        written=True,
                                    ),
                                    Operand(
                                        "choose_d_q_out_2",
                                        (("...", "S"), ("D",)),
                                        ("...", "S", "D"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("d_count", "int", "variant"),
                                    Scalar("has_d_q_out", "bool", "variant"),
                                    Scalar("floordiv_d_count", "int", "plan"),
                                    Scalar("has_d_q", "bool", "variant"),
                                    Scalar("has_d_sin", "bool", "variant"),
                                    Scalar("has_d_cos", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=22,
                                reductions=2,
                                accumulators=2,
                                reach="reach",
                                slide=Slide(
                                    Axis(("D",), "grid"),
                                    None,
                                    (
                                        ("place",),
                                        ("mod", ("add", ("place",), "floordiv_d_count"), "d_count"),
                                    ),
                                    (
                                        ("q", "D", 0),
                                        ("d_q_out", "D", 0),
                                        ("q", "D", 1),
                                        ("cos", "D", 0),
                                        ("sin", "D", 1),
                                        ("d_q_out", "D", 1),
                                        ("d_q", "D", 0),
                                        ("choose_d_q_out", "D", 0),
                                        ("choose_d_q_out_2", "D", 0),
                                    ),
                                ),
                                divides=True,
                            ),
                        ),
                        "looped": (
                            Kernel(
                                "rope_backward1_looped",
                                "4417feb3487d",
                                (
                                    Axis(("...", "S"), "grid"),
                                    Axis(("H",), "looped"),
                                    Axis(("D",), "grid"),
                                ),
                                (
                                    Operand(
                                        "q",
                                        (("...", "S"), ("H",), ("D",)),
                                        ("...", "H", "S", "D"),
                                    ),
                                    Operand(
                                        "d_q_out",
                                        (("...", "S"), ("H",), ("D",)),
                                        ("...", "H", "S", "D"),
                                    ),
                                    Operand("cos", (("...", "S"), ("D",)), ("...", "S", "D")),
                                    Operand("sin", (("...", "S"), ("D",)), ("...", "S", "D")),
                                    Operand(
                                        "d_q",
                                        (("...", "S"), ("H",), ("D",)),
                                        ("...", "H", "S", "D"),
                                        written=True,
                                    ),
                                    Operand(
                                        "choose_d_q_out",
                                        (("...", "S"), ("D",)),
                                        ("...", "S", "D"),
                                        written=True,
                                    ),
                                    Operand(
                                        "choose_d_q_out_2",
                                        (("...", "S"), ("D",)),
                                        ("...", "S", "D"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("has_d_q_out", "bool", "variant"),
                                    Scalar("floordiv_d_count", "int", "plan"),
                                    Scalar("d_count", "int", "plan"),
                                    Scalar("has_d_q", "bool", "variant"),
                                    Scalar("has_d_sin", "bool", "variant"),
                                    Scalar("has_d_cos", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=22,
                                reductions=2,
                                accumulators=2,
                                reach="reach",
                                folds=(1,),
                                divides=True,
                            ),
                        ),
                        "pointwise": (
                            Kernel(
                                "rope_backward1_pointwise",
                                "a61d31e956b5",
                                (
                                    Axis(("...", "S"), "grid"),
                                    Axis(("H",), "grid"),
                                    Axis(("D",), "grid"),
                                ),
                                (
                                    Operand(
                                        "d_q_out",
                                        (("...", "S"), ("H",), ("D",)),
                                        ("...", "H", "S", "D"),
                                    ),
                                    Operand("cos", (("...", "S"), ("D",)), ("...", "S", "D")),
                                    Operand("sin", (("...", "S"), ("D",)), ("...", "S", "D")),
                                    Operand(
                                        "d_q",
                                        (("...", "S"), ("H",), ("D",)),
                                        ("...", "H", "S", "D"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("has_d_q_out", "bool", "variant"),
                                    Scalar("floordiv_d_count", "int", "plan"),
                                    Scalar("d_count", "int", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=14,
                                reach="reach",
                                divides=True,
                            ),
                        ),
                        "split": (
                            Kernel(
                                "rope_backward1_split",
                                "51a3f7f84184",
                                (
                                    Axis(("...", "S"), "grid"),
                                    Axis(("H",), "split", part="h_piece"),
                                    Axis(("D",), "grid"),
                                ),
                                (
                                    Operand(
                                        "q",
                                        (("...", "S"), ("H",), ("D",)),
                                        ("...", "H", "S", "D"),
                                    ),
                                    Operand(
                                        "d_q_out",
                                        (("...", "S"), ("H",), ("D",)),
                                        ("...", "H", "S", "D"),
                                    ),
                                    Operand("cos", (("...", "S"), ("D",)), ("...", "S", "D")),
                                    Operand("sin", (("...", "S"), ("D",)), ("...", "S", "D")),
                                    Operand(
                                        "d_q",
                                        (("...", "S"), ("H",), ("D",)),
                                        ("...", "H", "S", "D"),
                                        written=True,
                                    ),
                                    Operand(
                                        "sum_d_q_out_parts",
                                        (("...", "S"), ("D",), ("h_piece",)),
                                        ("...", "S", "D"),
                                        written=True,
                                    ),
                                    Operand(
                                        "sum_d_q_out_parts_2",
                                        (("...", "S"), ("D",), ("h_piece",)),
                                        ("...", "S", "D"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("has_d_q_out", "bool", "variant"),
                                    Scalar("floordiv_d_count", "int", "plan"),
                                    Scalar("d_count", "int", "plan"),
                                    Scalar("has_d_q", "bool", "variant"),
                                    Scalar("and_has_d_q_out", "bool", "variant"),
                                    Scalar("and_has_d_q_out_2", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=20,
                                reductions=2,
                                accumulators=2,
                                reach="reach",
                                folds=(1,),
                                divides=True,
                            ),
                            Kernel(
                                "rope_backward1_split_finish",
                                "f4bc4780518a",
                                (Axis(("h_piece",), "looped"), Axis(("...", "S", "D"), "grid")),
                                (
                                    Operand(
                                        "sum_d_q_out_parts",
                                        (("h_piece",), ("...", "S", "D")),
                                        ("h_piece", "...", "S", "D"),
                                    ),
                                    Operand(
                                        "sum_d_q_out_parts_2",
                                        (("h_piece",), ("...", "S", "D")),
                                        ("h_piece", "...", "S", "D"),
                                    ),
                                    Operand(
                                        "choose_d_q_out",
                                        (("...", "S", "D"),),
                                        ("...", "S", "D"),
                                        written=True,
                                    ),
                                    Operand(
                                        "choose_d_q_out_2",
                                        (("...", "S", "D"),),
                                        ("...", "S", "D"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("and_has_d_q_out", "bool", "variant"),
                                    Scalar("and_has_d_q_out_2", "bool", "variant"),
                                    Scalar("has_d_q_out", "bool", "variant"),
                                    Scalar("has_d_sin", "bool", "variant"),
                                    Scalar("has_d_cos", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=6,
                                reductions=2,
                                accumulators=2,
                                folds=(0,),
                            ),
                        ),
                    },
                    "looped",
                ),
                Stage(
                    "rope_backward2",
                    {
                        "sliding": (
                            Kernel(
                                "rope_backward2_sliding",
                                "57fdab068813",
                                (
                                    Axis(("...", "S"), "grid"),
                                    Axis(("D",), "grid"),
                                    Axis(("G",), "stepped"),
                                ),
                                (
                                    Operand(
                                        "k",
                                        (("...", "S"), ("G",), ("D",)),
                                        ("...", "G", "S", "D"),
                                    ),
                                    Operand(
                                        "d_k_out",
                                        (("...", "S"), ("G",), ("D",)),
                                        ("...", "G", "S", "D"),
                                    ),
                                    Operand("cos", (("...", "S"), ("D",)), ("...", "S", "D")),
                                    Operand("sin", (("...", "S"), ("D",)), ("...", "S", "D")),
                                    Operand(
                                        "d_k",
                                        (("...", "S"), ("G",), ("D",)),
                                        ("...", "G", "S", "D"),
                                        written=True,
                                    ),
                                    Operand(
                                        "choose_d_q_out",
                                        (("...", "S"), ("D",)),
                                        ("...", "S", "D"),
                                    ),
                                    Operand(
                                        "choose_d_q_out_2",
                                        (("...", "S"), ("D",)),
                                        ("...", "S", "D"),
                                    ),
                                    Operand(
                                        "d_cos",
                                        (("...", "S"), ("D",)),
                                        ("...", "S", "D"),
                                        written=True,
                                    ),
                                    Operand(
                                        "d_sin",
                                        (("...", "S"), ("D",)),
                                        ("...", "S", "D"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("d_count", "int", "variant"),
                                    Scalar("has_d_k_out", "bool", "variant"),
                                    Scalar("floordiv_d_count", "int", "plan"),
                                    Scalar("has_d_k", "bool", "variant"),
                                    Scalar("has_d_sin", "bool", "variant"),
                                    Scalar("has_d_cos", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=29,
                                reductions=2,
                                accumulators=2,
                                reach="reach",
                                slide=Slide(
                                    Axis(("D",), "grid"),
                                    None,
                                    (
                                        ("place",),
                                        ("mod", ("add", ("place",), "floordiv_d_count"), "d_count"),
                                    ),
                                    (
                                        ("k", "D", 0),
                                        ("d_k_out", "D", 0),
                                        ("k", "D", 1),
                                        ("cos", "D", 0),
                                        ("sin", "D", 1),
                                        ("d_k_out", "D", 1),
                                        ("d_k", "D", 0),
                                        ("choose_d_q_out", "D", 0),
                                        ("choose_d_q_out_2", "D", 0),
                                        ("d_cos", "D", 0),
                                        ("d_sin", "D", 0),
                                    ),
                                ),
                                divides=True,
                            ),
                        ),
                        "looped": (
                            Kernel(
                                "rope_backward2_looped",
                                "40e9d3dcb0d2",
                                (
                                    Axis(("...", "S"), "grid"),
                                    Axis(("G",), "looped"),
                                    Axis(("D",), "grid"),
                                ),
                                (
                                    Operand(
                                        "k",
                                        (("...", "S"), ("G",), ("D",)),
                                        ("...", "G", "S", "D"),
                                    ),
                                    Operand(
                                        "d_k_out",
                                        (("...", "S"), ("G",), ("D",)),
                                        ("...", "G", "S", "D"),
                                    ),
                                    Operand("cos", (("...", "S"), ("D",)), ("...", "S", "D")),
                                    Operand("sin", (("...", "S"), ("D",)), ("...", "S", "D")),
                                    Operand(
                                        "d_k",
                                        (("...", "S"), ("G",), ("D",)),
                                        ("...", "G", "S", "D"),
                                        written=True,
                                    ),
                                    Operand(
                                        "choose_d_q_out",
                                        (("...", "S"), ("D",)),
                                        ("...", "S", "D"),
                                    ),
                                    Operand(
                                        "choose_d_q_out_2",
                                        (("...", "S"), ("D",)),
                                        ("...", "S", "D"),
                                    ),
                                    Operand(
                                        "d_cos",
                                        (("...", "S"), ("D",)),
                                        ("...", "S", "D"),
                                        written=True,
                                    ),
                                    Operand(
                                        "d_sin",
                                        (("...", "S"), ("D",)),
                                        ("...", "S", "D"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("has_d_k_out", "bool", "variant"),
                                    Scalar("floordiv_d_count", "int", "plan"),
                                    Scalar("d_count", "int", "plan"),
                                    Scalar("has_d_k", "bool", "variant"),
                                    Scalar("has_d_sin", "bool", "variant"),
                                    Scalar("has_d_cos", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=29,
                                reductions=2,
                                accumulators=2,
                                reach="reach",
                                folds=(1,),
                                divides=True,
                            ),
                        ),
                        "pointwise": (
                            Kernel(
                                "rope_backward2_pointwise",
                                "41fbe58b5d1f",
                                (
                                    Axis(("...", "S"), "grid"),
                                    Axis(("G",), "grid"),
                                    Axis(("D",), "grid"),
                                ),
                                (
                                    Operand(
                                        "d_k_out",
                                        (("...", "S"), ("G",), ("D",)),
                                        ("...", "G", "S", "D"),
                                    ),
                                    Operand("cos", (("...", "S"), ("D",)), ("...", "S", "D")),
                                    Operand("sin", (("...", "S"), ("D",)), ("...", "S", "D")),
                                    Operand(
                                        "d_k",
                                        (("...", "S"), ("G",), ("D",)),
                                        ("...", "G", "S", "D"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("has_d_k_out", "bool", "variant"),
                                    Scalar("floordiv_d_count", "int", "plan"),
                                    Scalar("d_count", "int", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=14,
                                reach="reach",
                                divides=True,
                            ),
                        ),
                        "split": (
                            Kernel(
                                "rope_backward2_split",
                                "0fd1f8ce4664",
                                (
                                    Axis(("...", "S"), "grid"),
                                    Axis(("G",), "split", part="g_piece"),
                                    Axis(("D",), "grid"),
                                ),
                                (
                                    Operand(
                                        "k",
                                        (("...", "S"), ("G",), ("D",)),
                                        ("...", "G", "S", "D"),
                                    ),
                                    Operand(
                                        "d_k_out",
                                        (("...", "S"), ("G",), ("D",)),
                                        ("...", "G", "S", "D"),
                                    ),
                                    Operand("cos", (("...", "S"), ("D",)), ("...", "S", "D")),
                                    Operand("sin", (("...", "S"), ("D",)), ("...", "S", "D")),
                                    Operand(
                                        "d_k",
                                        (("...", "S"), ("G",), ("D",)),
                                        ("...", "G", "S", "D"),
                                        written=True,
                                    ),
                                    Operand(
                                        "sum_d_k_out_parts",
                                        (("...", "S"), ("D",), ("g_piece",)),
                                        ("...", "S", "D"),
                                        written=True,
                                    ),
                                    Operand(
                                        "sum_d_k_out_parts_2",
                                        (("...", "S"), ("D",), ("g_piece",)),
                                        ("...", "S", "D"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("has_d_k_out", "bool", "variant"),
                                    Scalar("floordiv_d_count", "int", "plan"),
                                    Scalar("d_count", "int", "plan"),
                                    Scalar("has_d_k", "bool", "variant"),
                                    Scalar("and_has_d_k_out", "bool", "variant"),
                                    Scalar("and_has_d_k_out_2", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=20,
                                reductions=2,
                                accumulators=2,
                                reach="reach",
                                folds=(1,),
                                divides=True,
                            ),
                            Kernel(
                                "rope_backward2_split_finish",
                                "839abf16ff64",
                                (
                                    Axis(("g_piece",), "looped"),
                                    Axis(("...", "S"), "grid"),
                                    Axis(("D",), "grid"),
                                ),
                                (
                                    Operand(
                                        "sum_d_k_out_parts",
                                        (("g_piece",), ("...", "S"), ("D",)),
                                        ("g_piece", "...", "S", "D"),
                                    ),
                                    Operand(
                                        "sum_d_k_out_parts_2",
                                        (("g_piece",), ("...", "S"), ("D",)),
                                        ("g_piece", "...", "S", "D"),
                                    ),
                                    Operand(
                                        "choose_d_q_out",
                                        (("...", "S"), ("D",)),
                                        ("...", "S", "D"),
                                    ),
                                    Operand(
                                        "choose_d_q_out_2",
                                        (("...", "S"), ("D",)),
                                        ("...", "S", "D"),
                                    ),
                                    Operand(
                                        "d_cos",
                                        (("...", "S"), ("D",)),
                                        ("...", "S", "D"),
                                        written=True,
                                    ),
                                    Operand(
                                        "d_sin",
                                        (("...", "S"), ("D",)),
                                        ("...", "S", "D"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("and_has_d_k_out", "bool", "variant"),
                                    Scalar("and_has_d_k_out_2", "bool", "variant"),
                                    Scalar("has_d_sin", "bool", "variant"),
                                    Scalar("has_d_cos", "bool", "variant"),
                                    Scalar("floordiv_d_count", "int", "plan"),
                                    Scalar("has_d_k_out", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=14,
                                reductions=2,
                                accumulators=2,
                                reach="reach_2",
                                folds=(0,),
                            ),
                        ),
                    },
                    "looped",
                ),
            ),
            conditions={
                "choose_d_q_out": "has_d_sin",
                "choose_d_q_out_2": "has_d_cos",
                "sum_d_q_out_parts": "and_has_d_q_out",
                "sum_d_q_out_parts_2": "and_has_d_q_out_2",
                "sum_d_k_out_parts": "and_has_d_k_out",
                "sum_d_k_out_parts_2": "and_has_d_k_out_2",
            },
        ),
        {"q": "d_q", "k": "d_k", "cos": "d_cos", "sin": "d_sin"},
    ),
)
