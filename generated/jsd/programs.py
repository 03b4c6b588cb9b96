"""What the planner knows of the kernels of jsd. Written by opspec: change the spec."""

from opspec.runtime import host
from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Stage


def jsd_forward_scalars(call, attrs, given):
    beta = attrs["beta"]
    sub_beta = 1.0 - beta
    has_saved_peak = "saved_peak" in given
    has_saved_log_denominator = "saved_log_denominator" in given
    has_saved_peak_2 = "saved_peak_2" in given
    has_saved_log_denominator_2 = "saved_log_denominator_2" in given
    has_saved_normaliser = "saved_normaliser" in given
    has_saved_normaliser_2 = "saved_normaliser_2" in given
    has_saved_sum = "saved_sum" in given
    has_saved_sum_2 = "saved_sum_2" in given
    rows_count = float(call.sizes["..."])
    return {
        "beta": beta,
        "sub_beta": sub_beta,
        "has_saved_peak": has_saved_peak,
        "has_saved_log_denominator": has_saved_log_denominator,
        "has_saved_peak_2": has_saved_peak_2,
        "has_saved_log_denominator_2": has_saved_log_denominator_2,
        "has_saved_normaliser": has_saved_normaliser,
        "has_saved_normaliser_2": has_saved_normaliser_2,
        "has_saved_sum": has_saved_sum,
        "has_saved_sum_2": has_saved_sum_2,
        "rows_count": rows_count,
    }


def jsd_backward_scalars(call, attrs, given):
    div_rows_count = host.div(1.0, float(call.sizes["..."]))
    or_has_d_student = "d_student" in given or "d_teacher" in given
    beta = attrs["beta"] if or_has_d_student else 0
    sub_beta = 1.0 - beta
    gt_v_count = call.sizes["V"] > 0
    has_d_student = "d_student" in given
    has_d_teacher = "d_teacher" in given
    return {
        "div_rows_count": div_rows_count,
        "beta": beta,
        "sub_beta": sub_beta,
        "gt_v_count": gt_v_count,
        "has_d_student": has_d_student,
        "has_d_teacher": has_d_teacher,
    }


PROGRAMS = (
    Programs(
        {"T": "float"},
        Program(
            (Declared("student", "T", ("...", "V")), Declared("teacher", "T", ("...", "V"))),
            (
                Declared("loss", "float32", ()),
                Declared("saved_peak", "_float", ("...",), optional=True),
                Declared("saved_log_denominator", "_float", ("...",), optional=True),
                Declared("saved_peak_2", "_float", ("...",), optional=True),
                Declared("saved_log_denominator_2", "_float", ("...",), optional=True),
                Declared("saved_normaliser", "_float", ("...",), optional=True),
                Declared("saved_normaliser_2", "_float", ("...",), optional=True),
                Declared("saved_sum", "_float", ("...",), optional=True),
                Declared("saved_sum_2", "_float", ("...",), optional=True),
            ),
            (
                Declared("sum_p", "_float", ("...",)),
                Declared("peak_parts", "_float", ("v_piece", "...")),
                Declared("denominator_parts", "_float", ("v_piece", "...")),
                Declared("peak_parts_2", "_float", ("v_piece", "...")),
                Declared("denominator_parts_2", "_float", ("v_piece", "...")),
                Declared("sum_p_parts", "_float", ("v_piece_2", "...")),
                Declared("sum_q_parts", "_float", ("v_piece_2", "...")),
                Declared("sum_p_parts_2", "_float", ("v_piece_2", "...")),
                Declared("sum_sum_p_parts", "_float", ("rows_piece",)),
            ),
            jsd_forward_scalars,
            (
                Stage(
                    "jsd_forward1",
                    {
                        "resident": (
                            Kernel(
                                "jsd_forward1_resident",
                                "9f0cc99d3682",
                                (Axis(("...",), "grid"), Axis(("V",), "resident")),
                                (
                                    Operand("student", (("...",), ("V",)), ("...", "V")),
                                    Operand("teacher", (("...",), ("V",)), ("...", "V")),
                                    Operand("saved_peak", (("...",),), ("...",), written=True),
                                    Operand(
                                        "saved_log_denominator",
                                        (("...",),),
                                        ("...",),
                                        written=True,
                                    ),
                                    Operand("saved_peak_2", (("...",),), ("...",), written=True),
                                    Operand(
                                        "saved_log_denominator_2",
                                        (("...",),),
                                        ("...",),
                                        written=True,
                                    ),
                                    Operand(
                                        "saved_normaliser",
                                        (("...",),),
                                        ("...",),
                                        written=True,
                                    ),
                                    Operand(
                                        "saved_normaliser_2",
                                        (("...",),),
                                        ("...",),
                                        written=True,
                                    ),
                                    Operand("saved_sum", (("...",),), ("...",), written=True),
                                    Operand("saved_sum_2", (("...",),), ("...",), written=True),
                                    Operand("sum_p", (("...",),), ("...",), written=True),
                                ),
                                scalars=(
                                    Scalar("beta", "float", "call"),
                                    Scalar("sub_beta", "float", "call"),
                                    Scalar("has_saved_peak", "bool", "plan"),
                                    Scalar("has_saved_log_denominator", "bool", "plan"),
                                    Scalar("has_saved_peak_2", "bool", "plan"),
                                    Scalar("has_saved_log_denominator_2", "bool", "plan"),
                                    Scalar("has_saved_normaliser", "bool", "plan"),
                                    Scalar("has_saved_normaliser_2", "bool", "plan"),
                                    Scalar("has_saved_sum", "bool", "variant"),
                                    Scalar("has_saved_sum_2", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=47,
                                reductions=7,
                                strips=True,
                            ),
                        ),
                        "looped": (
                            Kernel(
                                "jsd_forward1_looped",
                                "2f7894f472c4",
                                (Axis(("...",), "grid"), Axis(("V",), "looped")),
                                (
                                    Operand("student", (("...",), ("V",)), ("...", "V")),
                                    Operand("teacher", (("...",), ("V",)), ("...", "V")),
                                    Operand("saved_peak", (("...",),), ("...",), written=True),
                                    Operand(
                                        "saved_log_denominator",
                                        (("...",),),
                                        ("...",),
                                        written=True,
                                    ),
                                    Operand("saved_peak_2", (("...",),), ("...",), written=True),
                                    Operand(
                                        "saved_log_denominator_2",
                                        (("...",),),
                                        ("...",),
                                        written=True,
                                    ),
                                    Operand(
                                        "saved_normaliser",
                                        (("...",),),
                                        ("...",),
                                        written=True,
                                    ),
                                    Operand(
                                        "saved_normaliser_2",
                                        (("...",),),
                                        ("...",),
                                        written=True,
                                    ),
                                    Operand("saved_sum", (("...",),), ("...",), written=True),
                                    Operand("saved_sum_2", (("...",),), ("...",), written=True),
                                    Operand("sum_p", (("...",),), ("...",), written=True),
                                ),
                                scalars=(
                                    Scalar("beta", "float", "call"),
                                    Scalar("sub_beta", "float", "call"),
                                    Scalar("has_saved_peak", "bool", "plan"),
                                    Scalar("has_saved_log_denominator", "bool", "plan"),
                                    Scalar("has_saved_peak_2", "bool", "plan"),
                                    Scalar("has_saved_log_denominator_2", "bool", "plan"),
                                    Scalar("has_saved_normaliser", "bool", "plan"),
                                    Scalar("has_saved_normaliser_2", "bool", "plan"),
                                    Scalar("has_saved_sum", "bool", "variant"),
                                    Scalar("has_saved_sum_2", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=2,
                                operations=47,
                                reductions=7,
                                accumulators=3,
                                folds=(1,),
                            ),
                        ),
                        "peeled": (
                            Kernel(
                                "jsd_forward1_peeled",
                                "b47bc1141cbf",
                                (Axis(("...",), "single"), Axis(("V",), "looped")),
                                (
                                    Operand("student", (("...",), ("V",)), ("...", "V")),
                                    Operand("teacher", (("V",), ("...",)), ("...", "V")),
                                    Operand("saved_peak", (("...",),), ("...",), written=True),
                                    Operand(
                                        "saved_log_denominator",
                                        (("...",),),
                                        ("...",),
                                        written=True,
                                    ),
                                    Operand("saved_peak_2", (("...",),), ("...",), written=True),
                                    Operand(
                                        "saved_log_denominator_2",
                                        (("...",),),
                                        ("...",),
                                        written=True,
                                    ),
                                    Operand(
                                        "saved_normaliser",
                                        (("...",),),
                                        ("...",),
                                        written=True,
                                    ),
                                    Operand(
                                        "saved_normaliser_2",
                                        (("...",),),
                                        ("...",),
                                        written=True,
                                    ),
                                    Operand("saved_sum", (("...",),), ("...",), written=True),
                                    Operand("saved_sum_2", (("...",),), ("...",), written=True),
                                    Operand("sum_p", (("...",),), ("...",), written=True),
                                ),
                                scalars=(
                                    Scalar("beta", "float", "call"),
                                    Scalar("sub_beta", "float", "call"),
                                    Scalar("has_saved_peak", "bool", "plan"),
                                    Scalar("has_saved_log_denominator", "bool", "plan"),
                                    Scalar("has_saved_peak_2", "bool", "plan"),
                                    Scalar("has_saved_log_denominator_2", "bool", "plan"),
                                    Scalar("has_saved_normaliser", "bool", "plan"),
                                    Scalar("has_saved_normaliser_2", "bool", "plan"),
                                    Scalar("has_saved_sum", "bool", "variant"),
                                    Scalar("has_saved_sum_2", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=2,
                                operations=47,
                                reductions=7,
                                accumulators=3,
                                peeled=("student", "teacher"),
                                folds=(1,),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "jsd_forward1_split",
                                "30c1d613e7f5",
                                (Axis(("...",), "grid"), Axis(("V",), "split", part="v_piece")),
                                (
                                    Operand("student", (("...",), ("V",)), ("...", "V")),
                                    Operand("teacher", (("...",), ("V",)), ("...", "V")),
                                    Operand(
                                        "peak_parts",
                                        (("...",), ("v_piece",)),
                                        ("...",),
                                        written=True,
                                    ),
                                    Operand(
                                        "denominator_parts",
                                        (("...",), ("v_piece",)),
                                        ("...",),
                                        written=True,
                                    ),
                                    Operand(
                                        "peak_parts_2",
                                        (("...",), ("v_piece",)),
                                        ("...",),
                                        written=True,
                                    ),
                                    Operand(
                                        "denominator_parts_2",
                                        (("...",), ("v_piece",)),
                                        ("...",),
                                        written=True,
                                    ),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=6,
                                reductions=4,
                                folds=(1,),
                            ),
                            Kernel(
                                "jsd_forward1_split2",
                                "3e8fa957f004",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("V",), "split", part="v_piece_2"),
                                    Axis(("v_piece",), "looped"),
                                ),
                                (
                                    Operand(
                                        "peak_parts",
                                        (("...",), ("v_piece",)),
                                        ("v_piece", "..."),
                                    ),
                                    Operand(
                                        "peak_parts_2",
                                        (("...",), ("v_piece",)),
                                        ("v_piece", "..."),
                                    ),
                                    Operand(
                                        "denominator_parts",
                                        (("...",), ("v_piece",)),
                                        ("v_piece", "..."),
                                    ),
                                    Operand(
                                        "denominator_parts_2",
                                        (("...",), ("v_piece",)),
                                        ("v_piece", "..."),
                                    ),
                                    Operand("student", (("...",), ("V",)), ("...", "V")),
                                    Operand("teacher", (("...",), ("V",)), ("...", "V")),
                                    Operand("saved_peak", (("...",),), ("...",), written=True),
                                    Operand(
                                        "saved_log_denominator",
                                        (("...",),),
                                        ("...",),
                                        written=True,
                                    ),
                                    Operand("saved_peak_2", (("...",),), ("...",), written=True),
                                    Operand(
                                        "saved_log_denominator_2",
                                        (("...",),),
                                        ("...",),
                                        written=True,
                                    ),
                                    Operand(
                                        "saved_normaliser",
                                        (("...",),),
                                        ("...",),
                                        written=True,
                                    ),
                                    Operand(
                                        "saved_normaliser_2",
                                        (("...",),),
                                        ("...",),
                                        written=True,
                                    ),
                                    Operand(
                                        "sum_p_parts",
                                        (("...",), ("v_piece_2",)),
                                        ("...",),
                                        written=True,
                                    ),
                                    Operand(
                                        "sum_q_parts",
                                        (("...",), ("v_piece_2",)),
                                        ("...",),
                                        written=True,
                                    ),
                                    Operand(
                                        "sum_p_parts_2",
                                        (("...",), ("v_piece_2",)),
                                        ("...",),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("beta", "float", "call"),
                                    Scalar("sub_beta", "float", "call"),
                                    Scalar("has_saved_peak", "bool", "plan"),
                                    Scalar("has_saved_log_denominator", "bool", "plan"),
                                    Scalar("has_saved_peak_2", "bool", "plan"),
                                    Scalar("has_saved_log_denominator_2", "bool", "plan"),
                                    Scalar("has_saved_normaliser", "bool", "plan"),
                                    Scalar("has_saved_normaliser_2", "bool", "plan"),
                                    Scalar("has_saved_sum", "bool", "variant"),
                                    Scalar("has_saved_sum_2", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=3,
                                operations=57,
                                reductions=7,
                                accumulators=3,
                                folds=(2, 1),
                            ),
                            Kernel(
                                "jsd_forward1_split_finish",
                                "12f1a9dd476a",
                                (Axis(("v_piece_2",), "looped"), Axis(("...",), "grid")),
                                (
                                    Operand(
                                        "sum_p_parts",
                                        (("v_piece_2",), ("...",)),
                                        ("v_piece_2", "..."),
                                    ),
                                    Operand(
                                        "sum_q_parts",
                                        (("v_piece_2",), ("...",)),
                                        ("v_piece_2", "..."),
                                    ),
                                    Operand(
                                        "sum_p_parts_2",
                                        (("v_piece_2",), ("...",)),
                                        ("v_piece_2", "..."),
                                    ),
                                    Operand("saved_sum", (("...",),), ("...",), written=True),
                                    Operand("saved_sum_2", (("...",),), ("...",), written=True),
                                    Operand("sum_p", (("...",),), ("...",), written=True),
                                ),
                                scalars=(
                                    Scalar("has_saved_sum", "bool", "variant"),
                                    Scalar("has_saved_sum_2", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=6,
                                reductions=3,
                                accumulators=3,
                                folds=(0,),
                            ),
                        ),
                    },
                    "looped",
                ),
                Stage(
                    "jsd_forward2",
                    {
                        "looped": (
                            Kernel(
                                "jsd_forward2_looped",
                                "3fe72984daab",
                                (Axis(("...",), "looped"),),
                                (
                                    Operand("sum_p", (("...",),), ("...",)),
                                    Operand("loss", (), (), written=True),
                                ),
                                scalars=(Scalar("rows_count", "float", "plan"),),
                                dtypes=("_float",),
                                passes=1,
                                operations=3,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "jsd_forward2_split",
                                "da52d851b2dc",
                                (Axis(("...",), "split", part="rows_piece"),),
                                (
                                    Operand("sum_p", (("...",),), ("...",)),
                                    Operand(
                                        "sum_sum_p_parts",
                                        (("rows_piece",),),
                                        (),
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
                                "jsd_forward2_split_finish",
                                "628ada5e1fc4",
                                (Axis(("rows_piece",), "looped"),),
                                (
                                    Operand("sum_sum_p_parts", (("rows_piece",),), ("rows_piece",)),
                                    Operand("loss", (), (), written=True),
                                ),
                                scalars=(Scalar("rows_count", "float", "plan"),),
                                dtypes=("_float",),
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
            conditions={"sum_q_parts": "has_saved_sum", "sum_p_parts_2": "has_saved_sum_2"},
        ),
        Program(
            (
                Declared("student", "T", ("...", "V")),
                Declared("teacher", "T", ("...", "V")),
                Declared("saved_peak", "_float", ("...",)),
                Declared("saved_log_denominator", "_float", ("...",)),
                Declared("saved_peak_2", "_float", ("...",)),
                Declared("saved_log_denominator_2", "_float", ("...",)),
                Declared("saved_normaliser", "_float", ("...",)),
                Declared("saved_normaliser_2", "_float", ("...",)),
                Declared("saved_sum", "_float", ("...",)),
                Declared("saved_sum_2", "_float", ("...",)),
                Declared("d_loss", "float32", ()),
            ),
            (
                Declared("d_student", "T", ("...", "V"), optional=True),
                Declared("d_teacher", "T", ("...", "V"), optional=True),
            ),
            (),
            jsd_backward_scalars,
            (
                Stage(
                    "jsd_backward",
                    {
                        "pointwise": (
                            Kernel(
                                "jsd_backward_pointwise",
                                "cde9035778e7",
                                (Axis(("...",), "grid"), Axis(("V",), "grid")),
                                (
                                    Operand("student", (("...",), ("V",)), ("...", "V")),
                                    Operand("teacher", (("...",), ("V",)), ("...", "V")),
                                    Operand("d_loss", (), ()),
                                    Operand("saved_peak", (("...",),), ("...",)),
                                    Operand("saved_log_denominator", (("...",),), ("...",)),
                                    Operand("saved_peak_2", (("...",),), ("...",)),
                                    Operand("saved_log_denominator_2", (("...",),), ("...",)),
                                    Operand("saved_normaliser", (("...",),), ("...",)),
                                    Operand("saved_normaliser_2", (("...",),), ("...",)),
                                    Operand("saved_sum", (("...",),), ("...",)),
                                    Operand("saved_sum_2", (("...",),), ("...",)),
                                    Operand(
                                        "d_student",
                                        (("...",), ("V",)),
                                        ("...", "V"),
                                        written=True,
                                    ),
                                    Operand(
                                        "d_teacher",
                                        (("...",), ("V",)),
                                        ("...", "V"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("div_rows_count", "float", "plan"),
                                    Scalar("beta", "float", "call"),
                                    Scalar("sub_beta", "float", "call"),
                                    Scalar("gt_v_count", "bool", "plan"),
                                    Scalar("has_d_student", "bool", "variant"),
                                    Scalar("has_d_teacher", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=55,
                            ),
                        ),
                        "peeled": (
                            Kernel(
                                "jsd_backward_peeled",
                                "10ae11f25171",
                                (Axis(("...",), "single"), Axis(("V",), "grid")),
                                (
                                    Operand("student", (("...",), ("V",)), ("...", "V")),
                                    Operand("teacher", (("V",), ("...",)), ("...", "V")),
                                    Operand("d_loss", (), ()),
                                    Operand("saved_peak", (("...",),), ("...",)),
                                    Operand("saved_log_denominator", (("...",),), ("...",)),
                                    Operand("saved_peak_2", (("...",),), ("...",)),
                                    Operand("saved_log_denominator_2", (("...",),), ("...",)),
                                    Operand("saved_normaliser", (("...",),), ("...",)),
                                    Operand("saved_normaliser_2", (("...",),), ("...",)),
                                    Operand("saved_sum", (("...",),), ("...",)),
                                    Operand("saved_sum_2", (("...",),), ("...",)),
                                    Operand(
                                        "d_student",
                                        (("V",), ("...",)),
                                        ("...", "V"),
                                        written=True,
                                    ),
                                    Operand(
                                        "d_teacher",
                                        (("V",), ("...",)),
                                        ("...", "V"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("div_rows_count", "float", "plan"),
                                    Scalar("beta", "float", "call"),
                                    Scalar("sub_beta", "float", "call"),
                                    Scalar("gt_v_count", "bool", "plan"),
                                    Scalar("has_d_student", "bool", "variant"),
                                    Scalar("has_d_teacher", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=55,
                                peeled=("student", "teacher", "d_student", "d_teacher"),
                            ),
                        ),
                    },
                    "pointwise",
                ),
            ),
        ),
        {"student": "d_student", "teacher": "d_teacher"},
    ),
)
