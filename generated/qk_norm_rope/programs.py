"""What the planner knows of the kernels of qk_norm_rope. Written by opspec: change the spec."""

from opspec.runtime import host
from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Slide, Stage


def qk_norm_rope_forward_scalars(call, attrs, given):
    d_count = float(call.sizes["D"])
    eps = attrs["eps"]
    floordiv_d_count = call.sizes["D"] // 2
    d_count_2 = call.sizes["D"]
    has_saved_rstd = "saved_rstd" in given
    reach = d_count_2 + host.abs(floordiv_d_count) + d_count_2
    has_saved_rstd_2 = "saved_rstd_2" in given
    const = False
    return {
        "d_count": d_count,
        "eps": eps,
        "floordiv_d_count": floordiv_d_count,
        "d_count_2": d_count_2,
        "has_saved_rstd": has_saved_rstd,
        "reach": reach,
        "has_saved_rstd_2": has_saved_rstd_2,
        "const": const,
    }


def qk_norm_rope_backward_scalars(call, attrs, given):
    has_d_q_out = "d_q_out" in given
    floordiv_d_count = call.sizes["D"] // 2
    d_count = call.sizes["D"]
    div_d_count = host.div(1.0, float(d_count))
    has_d_q = "d_q" in given
    and_has_d_q_out = has_d_q_out and "d_q_weight" in given
    reach = d_count + host.abs(floordiv_d_count) + d_count
    and_has_d_q_out_2 = has_d_q_out and has_d_q
    has_d_k_out = "d_k_out" in given
    has_d_k = "d_k" in given
    and_has_d_k_out = has_d_k_out and "d_k_weight" in given
    and_has_d_k_out_2 = has_d_k_out and has_d_k
    const = False
    return {
        "has_d_q_out": has_d_q_out,
        "floordiv_d_count": floordiv_d_count,
        "d_count": d_count,
        "div_d_count": div_d_count,
        "has_d_q": has_d_q,
        "and_has_d_q_out": and_has_d_q_out,
        "reach": reach,
        "and_has_d_q_out_2": and_has_d_q_out_2,
        "has_d_k_out": has_d_k_out,
        "has_d_k": has_d_k,
        "and_has_d_k_out": and_has_d_k_out,
        "and_has_d_k_out_2": and_has_d_k_out_2,
        "const": const,
    }


PROGRAMS = (
    Programs(
        {"T": "float"},
        Program(
            (
                Declared("q", "T", ("...", "H", "S", "D")),
                Declared("k", "T", ("...", "G", "S", "D")),
                Declared("q_weight", "T", ("D",)),
                Declared("k_weight", "T", ("D",)),
                Declared("cos", "T", ("...", "S", "D")),
                Declared("sin", "T", ("...", "S", "D")),
            ),
            (
                Declared("q_out", "T", ("...", "H", "S", "D")),
                Declared("k_out", "T", ("...", "G", "S", "D")),
                Declared("saved_rstd", "_float", ("...", "H", "S"), optional=True),
                Declared("saved_rstd_2", "_float", ("...", "G", "S"), optional=True),
            ),
            (
                Declared("sum_q_parts", "_float", ("d_piece", "...", "H", "S")),
                Declared("sum_q_parts_2", "_float", ("d_piece_3", "...", "H", "S")),
                Declared("sum_k_parts", "_float", ("d_piece_5", "...", "G", "S")),
                Declared("sum_k_parts_2", "_float", ("d_piece_7", "...", "G", "S")),
            ),
            qk_norm_rope_forward_scalars,
            (
                Stage(
                    "qk_norm_rope_forward1",
                    {
                        "resident": (
                            Kernel(
                                "qk_norm_rope_forward1_resident",
                                "9a03b9199b60",
                                (
                                    Axis(("...", "S"), "grid"),
                                    Axis(("H",), "grid"),
                                    Axis(("D",), "resident"),
                                ),
                                (
                                    Operand(
                                        "q",
                                        (("...", "S"), ("H",), ("D",)),
                                        ("...", "H", "S", "D"),
                                    ),
                                    Operand("q_weight", (("D",),), ("D",)),
                                    Operand("sin", (("...", "S"), ("D",)), ("...", "S", "D")),
                                    Operand("cos", (("...", "S"), ("D",)), ("...", "S", "D")),
                                    Operand(
                                        "q_out",
                                        (("...", "S"), ("H",), ("D",)),
                                        ("...", "H", "S", "D"),
                                        written=True,
                                    ),
                                    Operand(
                                        "saved_rstd",
                                        (("...", "S"), ("H",)),
                                        ("...", "H", "S"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("d_count", "float", "plan"),
                                    Scalar("eps", "float", "call"),
                                    Scalar("floordiv_d_count", "int", "plan"),
                                    Scalar("d_count_2", "int", "plan"),
                                    Scalar("has_saved_rstd", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=24,
                                reductions=1,
                                reach="reach",
                                divides=True,
                            ),
                        ),
                        "looped": (
                            Kernel(
                                "qk_norm_rope_forward1_looped",
                                "3054ea0a54a1",
                                (
                                    Axis(("...", "S"), "grid"),
                                    Axis(("H",), "grid"),
                                    Axis(("D",), "looped"),
                                ),
                                (
                                    Operand(
                                        "q",
                                        (("...", "S"), ("H",), ("D",)),
                                        ("...", "H", "S", "D"),
                                    ),
                                    Operand("q_weight", (("D",),), ("D",)),
                                    Operand("sin", (("...", "S"), ("D",)), ("...", "S", "D")),
                                    Operand("cos", (("...", "S"), ("D",)), ("...", "S", "D")),
                                    Operand(
                                        "q_out",
                                        (("...", "S"), ("H",), ("D",)),
                                        ("...", "H", "S", "D"),
                                        written=True,
                                    ),
                                    Operand(
                                        "saved_rstd",
                                        (("...", "S"), ("H",)),
                                        ("...", "H", "S"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("d_count", "float", "plan"),
                                    Scalar("eps", "float", "call"),
                                    Scalar("floordiv_d_count", "int", "plan"),
                                    Scalar("d_count_2", "int", "plan"),
                                    Scalar("has_saved_rstd", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=2,
                                operations=24,
                                reductions=1,
                                accumulators=1,
                                reach="reach",
                                folds=(2,),
                                divides=True,
                            ),
                        ),
                        "split": (
                            Kernel(
                                "qk_norm_rope_forward1_split",
                                "275464fe142a",
                                (
                                    Axis(("...", "H", "S"), "grid"),
                                    Axis(("D",), "split", part="d_piece_3"),
                                ),
                                (
                                    Operand(
                                        "q",
                                        (("...", "H", "S"), ("D",)),
                                        ("...", "H", "S", "D"),
                                    ),
                                    Operand(
                                        "sum_q_parts_2",
                                        (("...", "H", "S"), ("d_piece_3",)),
                                        ("...", "H", "S"),
                                        written=True,
                                    ),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=3,
                                reductions=1,
                                accumulators=1,
                                folds=(1,),
                            ),
                            Kernel(
                                "qk_norm_rope_forward1_split_finish",
                                "63eebd292ec7",
                                (
                                    Axis(("...", "S"), "grid"),
                                    Axis(("H",), "grid"),
                                    Axis(("D",), "split", part="d_piece_4"),
                                    Axis(("d_piece_3",), "looped"),
                                ),
                                (
                                    Operand(
                                        "sum_q_parts_2",
                                        (("...", "S"), ("H",), ("d_piece_3",)),
                                        ("d_piece_3", "...", "H", "S"),
                                    ),
                                    Operand(
                                        "q",
                                        (("...", "S"), ("H",), ("D",)),
                                        ("...", "H", "S", "D"),
                                    ),
                                    Operand("sin", (("...", "S"), ("D",)), ("...", "S", "D")),
                                    Operand("q_weight", (("D",),), ("D",)),
                                    Operand("cos", (("...", "S"), ("D",)), ("...", "S", "D")),
                                    Operand(
                                        "q_out",
                                        (("...", "S"), ("H",), ("D",)),
                                        ("...", "H", "S", "D"),
                                        written=True,
                                    ),
                                    Operand(
                                        "saved_rstd",
                                        (("...", "S"), ("H",)),
                                        ("...", "H", "S"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("floordiv_d_count", "int", "plan"),
                                    Scalar("d_count_2", "int", "plan"),
                                    Scalar("d_count", "float", "plan"),
                                    Scalar("eps", "float", "call"),
                                    Scalar("has_saved_rstd", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=2,
                                operations=24,
                                reductions=1,
                                accumulators=1,
                                reach="reach",
                                folds=(3,),
                                divides=True,
                            ),
                        ),
                    },
                    "looped",
                ),
                Stage(
                    "qk_norm_rope_forward2",
                    {
                        "resident": (
                            Kernel(
                                "qk_norm_rope_forward2_resident",
                                "b9c60da243cc",
                                (
                                    Axis(("...", "S"), "grid"),
                                    Axis(("G",), "grid"),
                                    Axis(("D",), "resident"),
                                ),
                                (
                                    Operand(
                                        "k",
                                        (("...", "S"), ("G",), ("D",)),
                                        ("...", "G", "S", "D"),
                                    ),
                                    Operand("k_weight", (("D",),), ("D",)),
                                    Operand("sin", (("...", "S"), ("D",)), ("...", "S", "D")),
                                    Operand("cos", (("...", "S"), ("D",)), ("...", "S", "D")),
                                    Operand(
                                        "k_out",
                                        (("...", "S"), ("G",), ("D",)),
                                        ("...", "G", "S", "D"),
                                        written=True,
                                    ),
                                    Operand(
                                        "saved_rstd_2",
                                        (("...", "S"), ("G",)),
                                        ("...", "G", "S"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("d_count", "float", "plan"),
                                    Scalar("eps", "float", "call"),
                                    Scalar("floordiv_d_count", "int", "plan"),
                                    Scalar("d_count_2", "int", "plan"),
                                    Scalar("has_saved_rstd_2", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=24,
                                reductions=1,
                                reach="reach",
                                divides=True,
                            ),
                        ),
                        "looped": (
                            Kernel(
                                "qk_norm_rope_forward2_looped",
                                "02540ccd5b19",
                                (
                                    Axis(("...", "S"), "grid"),
                                    Axis(("G",), "grid"),
                                    Axis(("D",), "looped"),
                                ),
                                (
                                    Operand(
                                        "k",
                                        (("...", "S"), ("G",), ("D",)),
                                        ("...", "G", "S", "D"),
                                    ),
                                    Operand("k_weight", (("D",),), ("D",)),
                                    Operand("sin", (("...", "S"), ("D",)), ("...", "S", "D")),
                                    Operand("cos", (("...", "S"), ("D",)), ("...", "S", "D")),
                                    Operand(
                                        "k_out",
                                        (("...", "S"), ("G",), ("D",)),
                                        ("...", "G", "S", "D"),
                                        written=True,
                                    ),
                                    Operand(
                                        "saved_rstd_2",
                                        (("...", "S"), ("G",)),
                                        ("...", "G", "S"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("d_count", "float", "plan"),
                                    Scalar("eps", "float", "call"),
                                    Scalar("floordiv_d_count", "int", "plan"),
                                    Scalar("d_count_2", "int", "plan"),
                                    Scalar("has_saved_rstd_2", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=2,
                                operations=24,
                                reductions=1,
                                accumulators=1,
                                reach="reach",
                                folds=(2,),
                                divides=True,
                            ),
                        ),
                        "split": (
                            Kernel(
                                "qk_norm_rope_forward2_split",
                                "d4260affff20",
                                (
                                    Axis(("...", "G", "S"), "grid"),
                                    Axis(("D",), "split", part="d_piece_7"),
                                ),
                                (
                                    Operand(
                                        "k",
                                        (("...", "G", "S"), ("D",)),
                                        ("...", "G", "S", "D"),
                                    ),
                                    Operand(
                                        "sum_k_parts_2",
                                        (("...", "G", "S"), ("d_piece_7",)),
                                        ("...", "G", "S"),
                                        written=True,
                                    ),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=3,
                                reductions=1,
                                accumulators=1,
                                folds=(1,),
                            ),
                            Kernel(
                                "qk_norm_rope_forward2_split_finish",
                                "4a37bf1f49d8",
                                (
                                    Axis(("...", "S"), "grid"),
                                    Axis(("G",), "grid"),
                                    Axis(("D",), "split", part="d_piece_8"),
                                    Axis(("d_piece_7",), "looped"),
                                ),
                                (
                                    Operand(
                                        "sum_k_parts_2",
                                        (("...", "S"), ("G",), ("d_piece_7",)),
                                        ("d_piece_7", "...", "G", "S"),
                                    ),
                                    Operand(
                                        "k",
                                        (("...", "S"), ("G",), ("D",)),
                                        ("...", "G", "S", "D"),
                                    ),
                                    Operand("sin", (("...", "S"), ("D",)), ("...", "S", "D")),
                                    Operand("k_weight", (("D",),), ("D",)),
                                    Operand("cos", (("...", "S"), ("D",)), ("...", "S", "D")),
                                    Operand(
                                        "k_out",
                                        (("...", "S"), ("G",), ("D",)),
                                        ("...", "G", "S", "D"),
                                        written=True,
                                    ),
                                    Operand(
                                        "saved_rstd_2",
                                        (("...", "S"), ("G",)),
                                        ("...", "G", "S"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("floordiv_d_count", "int", "plan"),
                                    Scalar("d_count_2", "int", "plan"),
                                    Scalar("d_count", "float", "plan"),
                                    Scalar("eps", "float", "call"),
                                    Scalar("has_saved_rstd_2", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=2,
                                operations=24,
                                reductions=1,
                                accumulators=1,
                                reach="reach",
                                folds=(3,),
                                divides=True,
                            ),
                        ),
                    },
                    "looped",
                ),
            ),
            conditions={"sum_q_parts": "const", "sum_k_parts": "const"},
        ),
        Program(
            (
                Declared("q", "T", ("...", "H", "S", "D")),
                Declared("k", "T", ("...", "G", "S", "D")),
                Declared("q_weight", "T", ("D",)),
                Declared("k_weight", "T", ("D",)),
                Declared("cos", "T", ("...", "S", "D")),
                Declared("sin", "T", ("...", "S", "D")),
                Declared("saved_rstd", "_float", ("...", "H", "S")),
                Declared("saved_rstd_2", "_float", ("...", "G", "S")),
                Declared("d_q_out", "T", ("...", "H", "S", "D"), optional=True),
                Declared("d_k_out", "T", ("...", "G", "S", "D"), optional=True),
            ),
            (
                Declared("d_q", "T", ("...", "H", "S", "D"), optional=True),
                Declared("d_k", "T", ("...", "G", "S", "D"), optional=True),
                Declared("d_q_weight", "T", ("D",), optional=True),
                Declared("d_k_weight", "T", ("D",), optional=True),
            ),
            (
                Declared("d_q_weight_parts", "_float", ("rows_s_piece", "h_piece", "D")),
                Declared("d_rstd_parts", "_float", ("d_piece", "...", "H", "S")),
                Declared("d_rstd_parts_2", "_float", ("d_piece_3", "...", "H", "S")),
                Declared("d_q_weight_parts_2", "_float", ("rows_s_piece_2", "h_piece_2", "D")),
                Declared("d_k_weight_parts", "_float", ("rows_s_piece_3", "g_piece", "D")),
                Declared("d_rstd_parts_3", "_float", ("d_piece_5", "...", "G", "S")),
                Declared("d_rstd_parts_4", "_float", ("d_piece_7", "...", "G", "S")),
                Declared("d_k_weight_parts_2", "_float", ("rows_s_piece_4", "g_piece_2", "D")),
            ),
            qk_norm_rope_backward_scalars,
            (
                Stage(
                    "qk_norm_rope_backward1",
                    {
                        "walk": (
                            Kernel(
                                "qk_norm_rope_backward1_walk",
                                "6a1b2f7f5d5c",
                                (
                                    Axis(("...", "S"), "split", part="rows_s_piece"),
                                    Axis(("H",), "split", part="h_piece"),
                                    Axis(("D",), "resident"),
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
                                    Operand("q_weight", (("D",),), ("D",)),
                                    Operand(
                                        "saved_rstd",
                                        (("...", "S"), ("H",)),
                                        ("...", "H", "S"),
                                    ),
                                    Operand(
                                        "d_q",
                                        (("...", "S"), ("H",), ("D",)),
                                        ("...", "H", "S", "D"),
                                        written=True,
                                    ),
                                    Operand(
                                        "d_q_weight_parts",
                                        (("D",), ("rows_s_piece",), ("h_piece",)),
                                        ("D",),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("has_d_q_out", "bool", "variant"),
                                    Scalar("floordiv_d_count", "int", "plan"),
                                    Scalar("d_count", "int", "plan"),
                                    Scalar("div_d_count", "float", "plan"),
                                    Scalar("has_d_q", "bool", "variant"),
                                    Scalar("and_has_d_q_out", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=32,
                                reductions=2,
                                accumulators=1,
                                reach="reach",
                                folds=(1,),
                                divides=True,
                            ),
                            Kernel(
                                "qk_norm_rope_backward1_walk_finish",
                                "a0f7bd3e2e0b",
                                (Axis(("rows_s_piece", "h_piece"), "looped"), Axis(("D",), "grid")),
                                (
                                    Operand(
                                        "d_q_weight_parts",
                                        (("rows_s_piece", "h_piece"), ("D",)),
                                        ("rows_s_piece", "h_piece", "D"),
                                    ),
                                    Operand("d_q_weight", (("D",),), ("D",), written=True),
                                ),
                                scalars=(
                                    Scalar("and_has_d_q_out", "bool", "variant"),
                                    Scalar("has_d_q_out", "bool", "variant"),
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
                                "qk_norm_rope_backward1_wide",
                                "2b20ad20e544",
                                (
                                    Axis(("...", "S"), "split", part="rows_s_piece"),
                                    Axis(("H",), "split", part="h_piece"),
                                    Axis(("D",), "resident"),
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
                                    Operand("q_weight", (("D",),), ("D",)),
                                    Operand(
                                        "saved_rstd",
                                        (("...", "S"), ("H",)),
                                        ("...", "H", "S"),
                                    ),
                                    Operand(
                                        "d_q",
                                        (("...", "S"), ("H",), ("D",)),
                                        ("...", "H", "S", "D"),
                                        written=True,
                                    ),
                                    Operand(
                                        "d_q_weight_parts",
                                        (("D",), ("rows_s_piece",), ("h_piece",)),
                                        ("D",),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("has_d_q_out", "bool", "variant"),
                                    Scalar("floordiv_d_count", "int", "plan"),
                                    Scalar("d_count", "int", "plan"),
                                    Scalar("div_d_count", "float", "plan"),
                                    Scalar("has_d_q", "bool", "variant"),
                                    Scalar("and_has_d_q_out", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=32,
                                reductions=2,
                                accumulators=1,
                                reach="reach",
                                folds=(1,),
                                divides=True,
                            ),
                            Kernel(
                                "qk_norm_rope_backward1_walk_finish",
                                "a0f7bd3e2e0b",
                                (Axis(("rows_s_piece", "h_piece"), "looped"), Axis(("D",), "grid")),
                                (
                                    Operand(
                                        "d_q_weight_parts",
                                        (("rows_s_piece", "h_piece"), ("D",)),
                                        ("rows_s_piece", "h_piece", "D"),
                                    ),
                                    Operand("d_q_weight", (("D",),), ("D",), written=True),
                                ),
                                scalars=(
                                    Scalar("and_has_d_q_out", "bool", "variant"),
                                    Scalar("has_d_q_out", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=3,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                        ),
                        "apart": (
                            Stage(
                                "qk_norm_rope_backward1_apart1",
                                {
                                    "resident": (
                                        Kernel(
                                            "qk_norm_rope_backward1_apart1_resident",
                                            "048fd648fbc0",
                                            (
                                                Axis(("...", "S"), "grid"),
                                                Axis(("H",), "grid"),
                                                Axis(("D",), "resident"),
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
                                                Operand(
                                                    "cos",
                                                    (("...", "S"), ("D",)),
                                                    ("...", "S", "D"),
                                                ),
                                                Operand(
                                                    "sin",
                                                    (("...", "S"), ("D",)),
                                                    ("...", "S", "D"),
                                                ),
                                                Operand("q_weight", (("D",),), ("D",)),
                                                Operand(
                                                    "saved_rstd",
                                                    (("...", "S"), ("H",)),
                                                    ("...", "H", "S"),
                                                ),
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
                                                Scalar("div_d_count", "float", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            operations=29,
                                            reductions=1,
                                            reach="reach",
                                            divides=True,
                                        ),
                                    ),
                                    "looped": (
                                        Kernel(
                                            "qk_norm_rope_backward1_apart1_looped",
                                            "79c18dad3a17",
                                            (
                                                Axis(("...", "S"), "grid"),
                                                Axis(("H",), "grid"),
                                                Axis(("D",), "looped"),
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
                                                Operand(
                                                    "cos",
                                                    (("...", "S"), ("D",)),
                                                    ("...", "S", "D"),
                                                ),
                                                Operand(
                                                    "sin",
                                                    (("...", "S"), ("D",)),
                                                    ("...", "S", "D"),
                                                ),
                                                Operand("q_weight", (("D",),), ("D",)),
                                                Operand(
                                                    "saved_rstd",
                                                    (("...", "S"), ("H",)),
                                                    ("...", "H", "S"),
                                                ),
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
                                                Scalar("div_d_count", "float", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=2,
                                            operations=29,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach",
                                            folds=(2,),
                                            divides=True,
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "qk_norm_rope_backward1_apart1_split",
                                            "8bc146dfdcc5",
                                            (
                                                Axis(("...", "S"), "grid"),
                                                Axis(("H",), "grid"),
                                                Axis(("D",), "split", part="d_piece_3"),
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
                                                Operand(
                                                    "cos",
                                                    (("...", "S"), ("D",)),
                                                    ("...", "S", "D"),
                                                ),
                                                Operand(
                                                    "sin",
                                                    (("...", "S"), ("D",)),
                                                    ("...", "S", "D"),
                                                ),
                                                Operand("q_weight", (("D",),), ("D",)),
                                                Operand(
                                                    "d_rstd_parts_2",
                                                    (("...", "S"), ("H",), ("d_piece_3",)),
                                                    ("...", "H", "S"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("floordiv_d_count", "int", "plan"),
                                                Scalar("d_count", "int", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=18,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach",
                                            folds=(2,),
                                            divides=True,
                                        ),
                                        Kernel(
                                            "qk_norm_rope_backward1_apart1_split_finish",
                                            "b23ef5945191",
                                            (
                                                Axis(("...", "S"), "grid"),
                                                Axis(("H",), "grid"),
                                                Axis(("D",), "split", part="d_piece_4"),
                                                Axis(("d_piece_3",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "d_rstd_parts_2",
                                                    (("...", "S"), ("H",), ("d_piece_3",)),
                                                    ("d_piece_3", "...", "H", "S"),
                                                ),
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
                                                Operand(
                                                    "cos",
                                                    (("...", "S"), ("D",)),
                                                    ("...", "S", "D"),
                                                ),
                                                Operand(
                                                    "sin",
                                                    (("...", "S"), ("D",)),
                                                    ("...", "S", "D"),
                                                ),
                                                Operand("q_weight", (("D",),), ("D",)),
                                                Operand(
                                                    "saved_rstd",
                                                    (("...", "S"), ("H",)),
                                                    ("...", "H", "S"),
                                                ),
                                                Operand(
                                                    "d_q",
                                                    (("...", "S"), ("H",), ("D",)),
                                                    ("...", "H", "S", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("and_has_d_q_out_2", "bool", "variant"),
                                                Scalar("has_d_q_out", "bool", "variant"),
                                                Scalar("floordiv_d_count", "int", "plan"),
                                                Scalar("d_count", "int", "plan"),
                                                Scalar("div_d_count", "float", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=2,
                                            operations=29,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach",
                                            folds=(3,),
                                            divides=True,
                                        ),
                                    ),
                                },
                                "looped",
                            ),
                            Stage(
                                "qk_norm_rope_backward1_apart2",
                                {
                                    "sliding": (
                                        Kernel(
                                            "qk_norm_rope_backward1_apart2_sliding",
                                            "738788fe7b6f",
                                            (
                                                Axis(("D",), "grid"),
                                                Axis(("...", "S"), "stepped"),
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
                                                Operand(
                                                    "cos",
                                                    (("...", "S"), ("D",)),
                                                    ("...", "S", "D"),
                                                ),
                                                Operand(
                                                    "sin",
                                                    (("...", "S"), ("D",)),
                                                    ("...", "S", "D"),
                                                ),
                                                Operand(
                                                    "saved_rstd",
                                                    (("...", "S"), ("H",)),
                                                    ("...", "H", "S"),
                                                ),
                                                Operand(
                                                    "d_q_weight",
                                                    (("D",),),
                                                    ("D",),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("d_count", "int", "variant"),
                                                Scalar("has_d_q_out", "bool", "variant"),
                                                Scalar("floordiv_d_count", "int", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=19,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach",
                                            slide=Slide(
                                                Axis(("D",), "grid"),
                                                None,
                                                (
                                                    ("place",),
                                                    (
                                                        "mod",
                                                        ("add", ("place",), "floordiv_d_count"),
                                                        "d_count",
                                                    ),
                                                ),
                                                (
                                                    ("q", "D", 0),
                                                    ("d_q_out", "D", 0),
                                                    ("cos", "D", 0),
                                                    ("sin", "D", 1),
                                                    ("d_q_out", "D", 1),
                                                    ("d_q_weight", "D", 0),
                                                ),
                                            ),
                                            divides=True,
                                        ),
                                    ),
                                    "looped": (
                                        Kernel(
                                            "qk_norm_rope_backward1_apart2_looped",
                                            "587a147b56ef",
                                            (
                                                Axis(("...", "S"), "looped"),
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
                                                Operand(
                                                    "cos",
                                                    (("...", "S"), ("D",)),
                                                    ("...", "S", "D"),
                                                ),
                                                Operand(
                                                    "sin",
                                                    (("...", "S"), ("D",)),
                                                    ("...", "S", "D"),
                                                ),
                                                Operand(
                                                    "saved_rstd",
                                                    (("...", "S"), ("H",)),
                                                    ("...", "H", "S"),
                                                ),
                                                Operand(
                                                    "d_q_weight",
                                                    (("D",),),
                                                    ("D",),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("has_d_q_out", "bool", "variant"),
                                                Scalar("floordiv_d_count", "int", "plan"),
                                                Scalar("d_count", "int", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=19,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach",
                                            folds=(1,),
                                            divides=True,
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "qk_norm_rope_backward1_apart2_split",
                                            "f0c40d7561e3",
                                            (
                                                Axis(("...", "S"), "split", part="rows_s_piece_2"),
                                                Axis(("H",), "split", part="h_piece_2"),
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
                                                Operand(
                                                    "cos",
                                                    (("...", "S"), ("D",)),
                                                    ("...", "S", "D"),
                                                ),
                                                Operand(
                                                    "sin",
                                                    (("...", "S"), ("D",)),
                                                    ("...", "S", "D"),
                                                ),
                                                Operand(
                                                    "saved_rstd",
                                                    (("...", "S"), ("H",)),
                                                    ("...", "H", "S"),
                                                ),
                                                Operand(
                                                    "d_q_weight_parts_2",
                                                    (("D",), ("rows_s_piece_2",), ("h_piece_2",)),
                                                    ("D",),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("floordiv_d_count", "int", "plan"),
                                                Scalar("d_count", "int", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=18,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach",
                                            folds=(1,),
                                            divides=True,
                                        ),
                                        Kernel(
                                            "qk_norm_rope_backward1_apart2_split_finish",
                                            "663cfecf50f4",
                                            (
                                                Axis(("rows_s_piece_2", "h_piece_2"), "looped"),
                                                Axis(("D",), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "d_q_weight_parts_2",
                                                    (("rows_s_piece_2", "h_piece_2"), ("D",)),
                                                    ("rows_s_piece_2", "h_piece_2", "D"),
                                                ),
                                                Operand(
                                                    "d_q_weight",
                                                    (("D",),),
                                                    ("D",),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("and_has_d_q_out", "bool", "variant"),
                                                Scalar("has_d_q_out", "bool", "variant"),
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
                                "split",
                            ),
                        ),
                    },
                    "apart",
                ),
                Stage(
                    "qk_norm_rope_backward2",
                    {
                        "walk": (
                            Kernel(
                                "qk_norm_rope_backward2_walk",
                                "a2480c22d22d",
                                (
                                    Axis(("...", "S"), "split", part="rows_s_piece_3"),
                                    Axis(("G",), "split", part="g_piece"),
                                    Axis(("D",), "resident"),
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
                                    Operand("k_weight", (("D",),), ("D",)),
                                    Operand(
                                        "saved_rstd_2",
                                        (("...", "S"), ("G",)),
                                        ("...", "G", "S"),
                                    ),
                                    Operand(
                                        "d_k",
                                        (("...", "S"), ("G",), ("D",)),
                                        ("...", "G", "S", "D"),
                                        written=True,
                                    ),
                                    Operand(
                                        "d_k_weight_parts",
                                        (("D",), ("rows_s_piece_3",), ("g_piece",)),
                                        ("D",),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("has_d_k_out", "bool", "variant"),
                                    Scalar("floordiv_d_count", "int", "plan"),
                                    Scalar("d_count", "int", "plan"),
                                    Scalar("div_d_count", "float", "plan"),
                                    Scalar("has_d_k", "bool", "variant"),
                                    Scalar("and_has_d_k_out", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=32,
                                reductions=2,
                                accumulators=1,
                                reach="reach",
                                folds=(1,),
                                divides=True,
                            ),
                            Kernel(
                                "qk_norm_rope_backward2_walk_finish",
                                "4d8ab620d8ed",
                                (
                                    Axis(("rows_s_piece_3", "g_piece"), "looped"),
                                    Axis(("D",), "grid"),
                                ),
                                (
                                    Operand(
                                        "d_k_weight_parts",
                                        (("rows_s_piece_3", "g_piece"), ("D",)),
                                        ("rows_s_piece_3", "g_piece", "D"),
                                    ),
                                    Operand("d_k_weight", (("D",),), ("D",), written=True),
                                ),
                                scalars=(
                                    Scalar("and_has_d_k_out", "bool", "variant"),
                                    Scalar("has_d_k_out", "bool", "variant"),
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
                                "qk_norm_rope_backward2_wide",
                                "925e0ae41dd3",
                                (
                                    Axis(("...", "S"), "split", part="rows_s_piece_3"),
                                    Axis(("G",), "split", part="g_piece"),
                                    Axis(("D",), "resident"),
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
                                    Operand("k_weight", (("D",),), ("D",)),
                                    Operand(
                                        "saved_rstd_2",
                                        (("...", "S"), ("G",)),
                                        ("...", "G", "S"),
                                    ),
                                    Operand(
                                        "d_k",
                                        (("...", "S"), ("G",), ("D",)),
                                        ("...", "G", "S", "D"),
                                        written=True,
                                    ),
                                    Operand(
                                        "d_k_weight_parts",
                                        (("D",), ("rows_s_piece_3",), ("g_piece",)),
                                        ("D",),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("has_d_k_out", "bool", "variant"),
                                    Scalar("floordiv_d_count", "int", "plan"),
                                    Scalar("d_count", "int", "plan"),
                                    Scalar("div_d_count", "float", "plan"),
                                    Scalar("has_d_k", "bool", "variant"),
                                    Scalar("and_has_d_k_out", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=32,
                                reductions=2,
                                accumulators=1,
                                reach="reach",
                                folds=(1,),
                                divides=True,
                            ),
                            Kernel(
                                "qk_norm_rope_backward2_walk_finish",
                                "4d8ab620d8ed",
                                (
                                    Axis(("rows_s_piece_3", "g_piece"), "looped"),
                                    Axis(("D",), "grid"),
                                ),
                                (
                                    Operand(
                                        "d_k_weight_parts",
                                        (("rows_s_piece_3", "g_piece"), ("D",)),
                                        ("rows_s_piece_3", "g_piece", "D"),
                                    ),
                                    Operand("d_k_weight", (("D",),), ("D",), written=True),
                                ),
                                scalars=(
                                    Scalar("and_has_d_k_out", "bool", "variant"),
                                    Scalar("has_d_k_out", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=3,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                        ),
                        "apart": (
                            Stage(
                                "qk_norm_rope_backward2_apart1",
                                {
                                    "resident": (
                                        Kernel(
                                            "qk_norm_rope_backward2_apart1_resident",
                                            "ac3936a31475",
                                            (
                                                Axis(("...", "S"), "grid"),
                                                Axis(("G",), "grid"),
                                                Axis(("D",), "resident"),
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
                                                Operand(
                                                    "cos",
                                                    (("...", "S"), ("D",)),
                                                    ("...", "S", "D"),
                                                ),
                                                Operand(
                                                    "sin",
                                                    (("...", "S"), ("D",)),
                                                    ("...", "S", "D"),
                                                ),
                                                Operand("k_weight", (("D",),), ("D",)),
                                                Operand(
                                                    "saved_rstd_2",
                                                    (("...", "S"), ("G",)),
                                                    ("...", "G", "S"),
                                                ),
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
                                                Scalar("div_d_count", "float", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            operations=29,
                                            reductions=1,
                                            reach="reach",
                                            divides=True,
                                        ),
                                    ),
                                    "looped": (
                                        Kernel(
                                            "qk_norm_rope_backward2_apart1_looped",
                                            "810e0f70ba72",
                                            (
                                                Axis(("...", "S"), "grid"),
                                                Axis(("G",), "grid"),
                                                Axis(("D",), "looped"),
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
                                                Operand(
                                                    "cos",
                                                    (("...", "S"), ("D",)),
                                                    ("...", "S", "D"),
                                                ),
                                                Operand(
                                                    "sin",
                                                    (("...", "S"), ("D",)),
                                                    ("...", "S", "D"),
                                                ),
                                                Operand("k_weight", (("D",),), ("D",)),
                                                Operand(
                                                    "saved_rstd_2",
                                                    (("...", "S"), ("G",)),
                                                    ("...", "G", "S"),
                                                ),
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
                                                Scalar("div_d_count", "float", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=2,
                                            operations=29,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach",
                                            folds=(2,),
                                            divides=True,
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "qk_norm_rope_backward2_apart1_split",
                                            "6f935765b666",
                                            (
                                                Axis(("...", "S"), "grid"),
                                                Axis(("G",), "grid"),
                                                Axis(("D",), "split", part="d_piece_7"),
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
                                                Operand(
                                                    "cos",
                                                    (("...", "S"), ("D",)),
                                                    ("...", "S", "D"),
                                                ),
                                                Operand(
                                                    "sin",
                                                    (("...", "S"), ("D",)),
                                                    ("...", "S", "D"),
                                                ),
                                                Operand("k_weight", (("D",),), ("D",)),
                                                Operand(
                                                    "d_rstd_parts_4",
                                                    (("...", "S"), ("G",), ("d_piece_7",)),
                                                    ("...", "G", "S"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("floordiv_d_count", "int", "plan"),
                                                Scalar("d_count", "int", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=18,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach",
                                            folds=(2,),
                                            divides=True,
                                        ),
                                        Kernel(
                                            "qk_norm_rope_backward2_apart1_split_finish",
                                            "ead90c9ce9df",
                                            (
                                                Axis(("...", "S"), "grid"),
                                                Axis(("G",), "grid"),
                                                Axis(("D",), "split", part="d_piece_8"),
                                                Axis(("d_piece_7",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "d_rstd_parts_4",
                                                    (("...", "S"), ("G",), ("d_piece_7",)),
                                                    ("d_piece_7", "...", "G", "S"),
                                                ),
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
                                                Operand(
                                                    "cos",
                                                    (("...", "S"), ("D",)),
                                                    ("...", "S", "D"),
                                                ),
                                                Operand(
                                                    "sin",
                                                    (("...", "S"), ("D",)),
                                                    ("...", "S", "D"),
                                                ),
                                                Operand("k_weight", (("D",),), ("D",)),
                                                Operand(
                                                    "saved_rstd_2",
                                                    (("...", "S"), ("G",)),
                                                    ("...", "G", "S"),
                                                ),
                                                Operand(
                                                    "d_k",
                                                    (("...", "S"), ("G",), ("D",)),
                                                    ("...", "G", "S", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("and_has_d_k_out_2", "bool", "variant"),
                                                Scalar("has_d_k_out", "bool", "variant"),
                                                Scalar("floordiv_d_count", "int", "plan"),
                                                Scalar("d_count", "int", "plan"),
                                                Scalar("div_d_count", "float", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=2,
                                            operations=29,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach",
                                            folds=(3,),
                                            divides=True,
                                        ),
                                    ),
                                },
                                "looped",
                            ),
                            Stage(
                                "qk_norm_rope_backward2_apart2",
                                {
                                    "sliding": (
                                        Kernel(
                                            "qk_norm_rope_backward2_apart2_sliding",
                                            "d8e18f59c8ca",
                                            (
                                                Axis(("D",), "grid"),
                                                Axis(("...", "S"), "stepped"),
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
                                                Operand(
                                                    "cos",
                                                    (("...", "S"), ("D",)),
                                                    ("...", "S", "D"),
                                                ),
                                                Operand(
                                                    "sin",
                                                    (("...", "S"), ("D",)),
                                                    ("...", "S", "D"),
                                                ),
                                                Operand(
                                                    "saved_rstd_2",
                                                    (("...", "S"), ("G",)),
                                                    ("...", "G", "S"),
                                                ),
                                                Operand(
                                                    "d_k_weight",
                                                    (("D",),),
                                                    ("D",),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("d_count", "int", "variant"),
                                                Scalar("has_d_k_out", "bool", "variant"),
                                                Scalar("floordiv_d_count", "int", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=19,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach",
                                            slide=Slide(
                                                Axis(("D",), "grid"),
                                                None,
                                                (
                                                    ("place",),
                                                    (
                                                        "mod",
                                                        ("add", ("place",), "floordiv_d_count"),
                                                        "d_count",
                                                    ),
                                                ),
                                                (
                                                    ("k", "D", 0),
                                                    ("d_k_out", "D", 0),
                                                    ("cos", "D", 0),
                                                    ("sin", "D", 1),
                                                    ("d_k_out", "D", 1),
                                                    ("d_k_weight", "D", 0),
                                                ),
                                            ),
                                            divides=True,
                                        ),
                                    ),
                                    "looped": (
                                        Kernel(
                                            "qk_norm_rope_backward2_apart2_looped",
                                            "7cce295823c1",
                                            (
                                                Axis(("...", "S"), "looped"),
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
                                                Operand(
                                                    "cos",
                                                    (("...", "S"), ("D",)),
                                                    ("...", "S", "D"),
                                                ),
                                                Operand(
                                                    "sin",
                                                    (("...", "S"), ("D",)),
                                                    ("...", "S", "D"),
                                                ),
                                                Operand(
                                                    "saved_rstd_2",
                                                    (("...", "S"), ("G",)),
                                                    ("...", "G", "S"),
                                                ),
                                                Operand(
                                                    "d_k_weight",
                                                    (("D",),),
                                                    ("D",),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("has_d_k_out", "bool", "variant"),
                                                Scalar("floordiv_d_count", "int", "plan"),
                                                Scalar("d_count", "int", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=19,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach",
                                            folds=(1,),
                                            divides=True,
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "qk_norm_rope_backward2_apart2_split",
                                            "ef3300ed4931",
                                            (
                                                Axis(("...", "S"), "split", part="rows_s_piece_4"),
                                                Axis(("G",), "split", part="g_piece_2"),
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
                                                Operand(
                                                    "cos",
                                                    (("...", "S"), ("D",)),
                                                    ("...", "S", "D"),
                                                ),
                                                Operand(
                                                    "sin",
                                                    (("...", "S"), ("D",)),
                                                    ("...", "S", "D"),
                                                ),
                                                Operand(
                                                    "saved_rstd_2",
                                                    (("...", "S"), ("G",)),
                                                    ("...", "G", "S"),
                                                ),
                                                Operand(
                                                    "d_k_weight_parts_2",
                                                    (("D",), ("rows_s_piece_4",), ("g_piece_2",)),
                                                    ("D",),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("floordiv_d_count", "int", "plan"),
                                                Scalar("d_count", "int", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=18,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach",
                                            folds=(1,),
                                            divides=True,
                                        ),
                                        Kernel(
                                            "qk_norm_rope_backward2_apart2_split_finish",
                                            "a167fff3b481",
                                            (
                                                Axis(("rows_s_piece_4", "g_piece_2"), "looped"),
                                                Axis(("D",), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "d_k_weight_parts_2",
                                                    (("rows_s_piece_4", "g_piece_2"), ("D",)),
                                                    ("rows_s_piece_4", "g_piece_2", "D"),
                                                ),
                                                Operand(
                                                    "d_k_weight",
                                                    (("D",),),
                                                    ("D",),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("and_has_d_k_out", "bool", "variant"),
                                                Scalar("has_d_k_out", "bool", "variant"),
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
                                "split",
                            ),
                        ),
                    },
                    "apart",
                ),
            ),
            conditions={
                "d_q_weight_parts": "and_has_d_q_out",
                "d_rstd_parts": "const",
                "d_rstd_parts_2": "and_has_d_q_out_2",
                "d_q_weight_parts_2": "and_has_d_q_out",
                "d_k_weight_parts": "and_has_d_k_out",
                "d_rstd_parts_3": "const",
                "d_rstd_parts_4": "and_has_d_k_out_2",
                "d_k_weight_parts_2": "and_has_d_k_out",
            },
        ),
        {"q": "d_q", "k": "d_k", "q_weight": "d_q_weight", "k_weight": "d_k_weight"},
    ),
)
