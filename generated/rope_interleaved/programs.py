"""What the planner knows of the kernels of rope_interleaved. Written by opspec: change the spec."""

from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Slide, Stage


def rope_interleaved_forward_scalars(call, attrs, given):
    const = 2
    d_count = call.sizes["D"]
    add_d_count = d_count + const
    reach = add_d_count + (const * add_d_count + 1) + (d_count + 1) * const
    return {
        "const": const,
        "reach": reach,
    }


def rope_interleaved_backward_scalars(call, attrs, given):
    has_d_q_out = "d_q_out" in given
    const = 2
    has_d_q = "d_q" in given
    has_d_sin = "d_sin" in given
    has_d_cos = "d_cos" in given
    d_count = call.sizes["D"]
    add_d_count = d_count + const
    reach = add_d_count + (d_count + 1) * const + (1 + const * add_d_count)
    and_has_d_q_out = has_d_q_out and has_d_cos
    and_has_d_q_out_2 = has_d_q_out and has_d_sin
    has_d_k_out = "d_k_out" in given
    has_d_k = "d_k" in given
    and_has_d_k_out = has_d_k_out and has_d_cos
    and_has_d_k_out_2 = has_d_k_out and has_d_sin
    reach_2 = call.sizes["P"] * const + 1
    return {
        "has_d_q_out": has_d_q_out,
        "const": const,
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
        "d_count": d_count,
        "reach_2": reach_2,
    }


PROGRAMS = (
    Programs(
        {"T": "float"},
        Program(
            (
                Declared("q", "T", ("...", "H", "S", "D")),
                Declared("k", "T", ("...", "G", "S", "D")),
                Declared("cos", "T", ("S", "P")),
                Declared("sin", "T", ("S", "P")),
            ),
            (
                Declared("q_out", "T", ("...", "H", "S", "D")),
                Declared("k_out", "T", ("...", "G", "S", "D")),
            ),
            (),
            rope_interleaved_forward_scalars,
            (
                Stage(
                    "rope_interleaved_forward1",
                    {
                        "pointwise": (
                            Kernel(
                                "rope_interleaved_forward1_pointwise",
                                "52386a0bf7f7",
                                (
                                    Axis(("...", "H"), "grid"),
                                    Axis(("S",), "grid"),
                                    Axis(("D",), "grid"),
                                ),
                                (
                                    Operand(
                                        "q",
                                        (("...", "H"), ("S",), ("D",)),
                                        ("...", "H", "S", "D"),
                                    ),
                                    Operand("cos", (("S",), ("P",)), ("S", "D")),
                                    Operand("sin", (("S",), ("P",)), ("S", "D")),
                                    Operand(
                                        "q_out",
                                        (("...", "H"), ("S",), ("D",)),
                                        ("...", "H", "S", "D"),
                                        written=True,
                                    ),
                                ),
                                dtypes=("_index", "_float"),
                                operations=15,
                                reach="reach",
                                paired=("D",),
                                stretched=((2, "const"),),
                                gathers=True,
                                divides=True,
                            ),
                        ),
                    },
                    "pointwise",
                ),
                Stage(
                    "rope_interleaved_forward2",
                    {
                        "pointwise": (
                            Kernel(
                                "rope_interleaved_forward2_pointwise",
                                "250630a1188a",
                                (
                                    Axis(("...", "G"), "grid"),
                                    Axis(("S",), "grid"),
                                    Axis(("D",), "grid"),
                                ),
                                (
                                    Operand(
                                        "k",
                                        (("...", "G"), ("S",), ("D",)),
                                        ("...", "G", "S", "D"),
                                    ),
                                    Operand("cos", (("S",), ("P",)), ("S", "D")),
                                    Operand("sin", (("S",), ("P",)), ("S", "D")),
                                    Operand(
                                        "k_out",
                                        (("...", "G"), ("S",), ("D",)),
                                        ("...", "G", "S", "D"),
                                        written=True,
                                    ),
                                ),
                                dtypes=("_index", "_float"),
                                operations=15,
                                reach="reach",
                                paired=("D",),
                                stretched=((2, "const"),),
                                gathers=True,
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
                Declared("cos", "T", ("S", "P")),
                Declared("sin", "T", ("S", "P")),
                Declared("d_q_out", "T", ("...", "H", "S", "D"), optional=True),
                Declared("d_k_out", "T", ("...", "G", "S", "D"), optional=True),
            ),
            (
                Declared("d_q", "T", ("...", "H", "S", "D"), optional=True),
                Declared("d_k", "T", ("...", "G", "S", "D"), optional=True),
                Declared("d_cos", "T", ("S", "P"), optional=True),
                Declared("d_sin", "T", ("S", "P"), optional=True),
            ),
            (
                Declared("d_pair_cos", "_float", ("S", "D")),
                Declared("d_signed_sin", "_float", ("S", "D")),
                Declared("choose_d_q_out", "_float", ("S", "D")),
                Declared("choose_d_q_out_2", "_float", ("S", "D")),
                Declared("sum_d_q_out_parts", "_float", ("rows_h_piece", "S", "D")),
                Declared("sum_d_q_out_parts_2", "_float", ("rows_h_piece", "S", "D")),
                Declared("sum_d_k_out_parts", "_float", ("rows_g_piece", "S", "D")),
                Declared("sum_d_k_out_parts_2", "_float", ("rows_g_piece", "S", "D")),
            ),
            rope_interleaved_backward_scalars,
            (
                Stage(
                    "rope_interleaved_backward1",
                    {
                        "looped": (
                            Kernel(
                                "rope_interleaved_backward1_looped",
                                "d37275bdad75",
                                (
                                    Axis(("...", "H"), "looped"),
                                    Axis(("S",), "grid"),
                                    Axis(("D",), "grid"),
                                ),
                                (
                                    Operand(
                                        "q",
                                        (("...", "H"), ("S",), ("D",)),
                                        ("...", "H", "S", "D"),
                                    ),
                                    Operand(
                                        "d_q_out",
                                        (("...", "H"), ("S",), ("D",)),
                                        ("...", "H", "S", "D"),
                                    ),
                                    Operand("cos", (("S",), ("P",)), ("S", "D")),
                                    Operand("sin", (("S",), ("P",)), ("S", "D")),
                                    Operand(
                                        "d_q",
                                        (("...", "H"), ("S",), ("D",)),
                                        ("...", "H", "S", "D"),
                                        written=True,
                                    ),
                                    Operand(
                                        "choose_d_q_out",
                                        (("S",), ("D",)),
                                        ("S", "D"),
                                        written=True,
                                    ),
                                    Operand(
                                        "choose_d_q_out_2",
                                        (("S",), ("D",)),
                                        ("S", "D"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("has_d_q_out", "bool", "variant"),
                                    Scalar("has_d_q", "bool", "variant"),
                                    Scalar("has_d_sin", "bool", "variant"),
                                    Scalar("has_d_cos", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=24,
                                reductions=2,
                                accumulators=2,
                                reach="reach",
                                paired=("D",),
                                stretched=((2, "const"),),
                                folds=(0,),
                                gathers=True,
                                divides=True,
                            ),
                        ),
                        "pointwise": (
                            Kernel(
                                "rope_interleaved_backward1_pointwise",
                                "0f6117752ef1",
                                (
                                    Axis(("...", "H"), "grid"),
                                    Axis(("S",), "grid"),
                                    Axis(("D",), "grid"),
                                ),
                                (
                                    Operand(
                                        "d_q_out",
                                        (("...", "H"), ("S",), ("D",)),
                                        ("...", "H", "S", "D"),
                                    ),
                                    Operand("cos", (("S",), ("P",)), ("S", "D")),
                                    Operand("sin", (("S",), ("P",)), ("S", "D")),
                                    Operand(
                                        "d_q",
                                        (("...", "H"), ("S",), ("D",)),
                                        ("...", "H", "S", "D"),
                                        written=True,
                                    ),
                                ),
                                scalars=(Scalar("has_d_q_out", "bool", "variant"),),
                                dtypes=("_index", "_float"),
                                operations=16,
                                reach="reach",
                                paired=("D",),
                                stretched=((2, "const"),),
                                gathers=True,
                                divides=True,
                            ),
                        ),
                        "split": (
                            Kernel(
                                "rope_interleaved_backward1_split",
                                "0b9fc5ba9c57",
                                (
                                    Axis(("...", "H"), "split", part="rows_h_piece"),
                                    Axis(("S",), "grid"),
                                    Axis(("D",), "grid"),
                                ),
                                (
                                    Operand(
                                        "q",
                                        (("...", "H"), ("S",), ("D",)),
                                        ("...", "H", "S", "D"),
                                    ),
                                    Operand(
                                        "d_q_out",
                                        (("...", "H"), ("S",), ("D",)),
                                        ("...", "H", "S", "D"),
                                    ),
                                    Operand("cos", (("S",), ("P",)), ("S", "D")),
                                    Operand("sin", (("S",), ("P",)), ("S", "D")),
                                    Operand(
                                        "d_q",
                                        (("...", "H"), ("S",), ("D",)),
                                        ("...", "H", "S", "D"),
                                        written=True,
                                    ),
                                    Operand(
                                        "sum_d_q_out_parts",
                                        (("S",), ("D",), ("rows_h_piece",)),
                                        ("S", "D"),
                                        written=True,
                                    ),
                                    Operand(
                                        "sum_d_q_out_parts_2",
                                        (("S",), ("D",), ("rows_h_piece",)),
                                        ("S", "D"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("has_d_q_out", "bool", "variant"),
                                    Scalar("has_d_q", "bool", "variant"),
                                    Scalar("and_has_d_q_out", "bool", "variant"),
                                    Scalar("and_has_d_q_out_2", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=22,
                                reductions=2,
                                accumulators=2,
                                reach="reach",
                                paired=("D",),
                                stretched=((2, "const"),),
                                folds=(0,),
                                gathers=True,
                                divides=True,
                            ),
                            Kernel(
                                "rope_interleaved_backward1_split_finish",
                                "1d49394de048",
                                (Axis(("rows_h_piece",), "looped"), Axis(("S", "D"), "grid")),
                                (
                                    Operand(
                                        "sum_d_q_out_parts",
                                        (("rows_h_piece",), ("S", "D")),
                                        ("rows_h_piece", "S", "D"),
                                    ),
                                    Operand(
                                        "sum_d_q_out_parts_2",
                                        (("rows_h_piece",), ("S", "D")),
                                        ("rows_h_piece", "S", "D"),
                                    ),
                                    Operand(
                                        "choose_d_q_out",
                                        (("S", "D"),),
                                        ("S", "D"),
                                        written=True,
                                    ),
                                    Operand(
                                        "choose_d_q_out_2",
                                        (("S", "D"),),
                                        ("S", "D"),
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
                    "split",
                ),
                Stage(
                    "rope_interleaved_backward2",
                    {
                        "looped": (
                            Kernel(
                                "rope_interleaved_backward2_looped",
                                "3cd99dc3be50",
                                (
                                    Axis(("...", "G"), "looped"),
                                    Axis(("S",), "grid"),
                                    Axis(("D",), "grid"),
                                ),
                                (
                                    Operand(
                                        "k",
                                        (("...", "G"), ("S",), ("D",)),
                                        ("...", "G", "S", "D"),
                                    ),
                                    Operand(
                                        "d_k_out",
                                        (("...", "G"), ("S",), ("D",)),
                                        ("...", "G", "S", "D"),
                                    ),
                                    Operand("cos", (("S",), ("P",)), ("S", "D")),
                                    Operand("sin", (("S",), ("P",)), ("S", "D")),
                                    Operand(
                                        "d_k",
                                        (("...", "G"), ("S",), ("D",)),
                                        ("...", "G", "S", "D"),
                                        written=True,
                                    ),
                                    Operand("choose_d_q_out", (("S",), ("D",)), ("S", "D")),
                                    Operand("choose_d_q_out_2", (("S",), ("D",)), ("S", "D")),
                                    Operand(
                                        "d_pair_cos",
                                        (("S",), ("D",)),
                                        ("S", "D"),
                                        written=True,
                                    ),
                                    Operand(
                                        "d_signed_sin",
                                        (("S",), ("D",)),
                                        ("S", "D"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("has_d_k_out", "bool", "variant"),
                                    Scalar("has_d_k", "bool", "variant"),
                                    Scalar("has_d_sin", "bool", "variant"),
                                    Scalar("has_d_cos", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=28,
                                reductions=2,
                                accumulators=2,
                                reach="reach",
                                paired=("D",),
                                stretched=((2, "const"),),
                                folds=(0,),
                                gathers=True,
                                divides=True,
                            ),
                        ),
                        "pointwise": (
                            Kernel(
                                "rope_interleaved_backward2_pointwise",
                                "4e8727514096",
                                (
                                    Axis(("...", "G"), "grid"),
                                    Axis(("S",), "grid"),
                                    Axis(("D",), "grid"),
                                ),
                                (
                                    Operand(
                                        "d_k_out",
                                        (("...", "G"), ("S",), ("D",)),
                                        ("...", "G", "S", "D"),
                                    ),
                                    Operand("cos", (("S",), ("P",)), ("S", "D")),
                                    Operand("sin", (("S",), ("P",)), ("S", "D")),
                                    Operand(
                                        "d_k",
                                        (("...", "G"), ("S",), ("D",)),
                                        ("...", "G", "S", "D"),
                                        written=True,
                                    ),
                                ),
                                scalars=(Scalar("has_d_k_out", "bool", "variant"),),
                                dtypes=("_index", "_float"),
                                operations=16,
                                reach="reach",
                                paired=("D",),
                                stretched=((2, "const"),),
                                gathers=True,
                                divides=True,
                            ),
                        ),
                        "split": (
                            Kernel(
                                "rope_interleaved_backward2_split",
                                "507709faf945",
                                (
                                    Axis(("...", "G"), "split", part="rows_g_piece"),
                                    Axis(("S",), "grid"),
                                    Axis(("D",), "grid"),
                                ),
                                (
                                    Operand(
                                        "k",
                                        (("...", "G"), ("S",), ("D",)),
                                        ("...", "G", "S", "D"),
                                    ),
                                    Operand(
                                        "d_k_out",
                                        (("...", "G"), ("S",), ("D",)),
                                        ("...", "G", "S", "D"),
                                    ),
                                    Operand("cos", (("S",), ("P",)), ("S", "D")),
                                    Operand("sin", (("S",), ("P",)), ("S", "D")),
                                    Operand(
                                        "d_k",
                                        (("...", "G"), ("S",), ("D",)),
                                        ("...", "G", "S", "D"),
                                        written=True,
                                    ),
                                    Operand(
                                        "sum_d_k_out_parts",
                                        (("S",), ("D",), ("rows_g_piece",)),
                                        ("S", "D"),
                                        written=True,
                                    ),
                                    Operand(
                                        "sum_d_k_out_parts_2",
                                        (("S",), ("D",), ("rows_g_piece",)),
                                        ("S", "D"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("has_d_k_out", "bool", "variant"),
                                    Scalar("has_d_k", "bool", "variant"),
                                    Scalar("and_has_d_k_out", "bool", "variant"),
                                    Scalar("and_has_d_k_out_2", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=22,
                                reductions=2,
                                accumulators=2,
                                reach="reach",
                                paired=("D",),
                                stretched=((2, "const"),),
                                folds=(0,),
                                gathers=True,
                                divides=True,
                            ),
                            Kernel(
                                "rope_interleaved_backward2_split_finish",
                                "c53e85d62238",
                                (Axis(("rows_g_piece",), "looped"), Axis(("S", "D"), "grid")),
                                (
                                    Operand(
                                        "sum_d_k_out_parts",
                                        (("rows_g_piece",), ("S", "D")),
                                        ("rows_g_piece", "S", "D"),
                                    ),
                                    Operand(
                                        "sum_d_k_out_parts_2",
                                        (("rows_g_piece",), ("S", "D")),
                                        ("rows_g_piece", "S", "D"),
                                    ),
                                    Operand("choose_d_q_out", (("S", "D"),), ("S", "D")),
                                    Operand("choose_d_q_out_2", (("S", "D"),), ("S", "D")),
                                    Operand("d_pair_cos", (("S", "D"),), ("S", "D"), written=True),
                                    Operand(
                                        "d_signed_sin",
                                        (("S", "D"),),
                                        ("S", "D"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("and_has_d_k_out", "bool", "variant"),
                                    Scalar("and_has_d_k_out_2", "bool", "variant"),
                                    Scalar("has_d_sin", "bool", "variant"),
                                    Scalar("has_d_cos", "bool", "variant"),
                                    Scalar("has_d_k_out", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=10,
                                reductions=2,
                                accumulators=2,
                                folds=(0,),
                            ),
                        ),
                    },
                    "split",
                ),
                Stage(
                    "rope_interleaved_backward3",
                    {
                        "sliding": (
                            Kernel(
                                "rope_interleaved_backward3_sliding",
                                "010c500a81bd",
                                (Axis(("S",), "grid"), Axis(("P",), "grid")),
                                (
                                    Operand("d_pair_cos", (("S",), ("D",)), ("S", "P")),
                                    Operand("d_signed_sin", (("S",), ("D",)), ("S", "P")),
                                    Operand("d_cos", (("S",), ("P",)), ("S", "P"), written=True),
                                    Operand("d_sin", (("S",), ("P",)), ("S", "P"), written=True),
                                ),
                                scalars=(
                                    Scalar("d_count", "int", "plan"),
                                    Scalar("has_d_cos", "bool", "variant"),
                                    Scalar("has_d_sin", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=9,
                                reach="reach_2",
                                slide=Slide(
                                    Axis(("P",), "grid"),
                                    None,
                                    (
                                        ("add", ("mul", ("place",), 2), 1),
                                        ("mul", ("place",), 2),
                                        ("place",),
                                    ),
                                    (
                                        ("d_pair_cos", "D", 0),
                                        ("d_pair_cos", "D", 1),
                                        ("d_signed_sin", "D", 0),
                                        ("d_signed_sin", "D", 1),
                                        ("d_cos", "P", 2),
                                        ("d_sin", "P", 2),
                                    ),
                                ),
                            ),
                        ),
                        "pointwise": (
                            Kernel(
                                "rope_interleaved_backward3_pointwise",
                                "5a65ffd4a70c",
                                (Axis(("S",), "grid"), Axis(("P",), "grid")),
                                (
                                    Operand("d_pair_cos", (("S",), ("D",)), ("S", "P")),
                                    Operand("d_signed_sin", (("S",), ("D",)), ("S", "P")),
                                    Operand("d_cos", (("S",), ("P",)), ("S", "P"), written=True),
                                    Operand("d_sin", (("S",), ("P",)), ("S", "P"), written=True),
                                ),
                                scalars=(
                                    Scalar("has_d_cos", "bool", "variant"),
                                    Scalar("has_d_sin", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=9,
                                reach="reach_2",
                                gathers=True,
                            ),
                        ),
                    },
                    "pointwise",
                ),
            ),
            conditions={
                "d_pair_cos": "has_d_cos",
                "d_signed_sin": "has_d_sin",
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
