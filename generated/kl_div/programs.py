"""What the planner knows of the kernels of kl_div. Written by opspec: change the spec."""

from opspec.runtime import host
from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Stage


def kl_div_forward_scalars(call, attrs, given):
    gt_v_count = call.sizes["V"] > 0
    has_saved_peak = "saved_peak" in given
    has_saved_log_denominator = "saved_log_denominator" in given
    has_saved_peak_2 = "saved_peak_2" in given
    has_saved_denominator = "saved_denominator" in given
    has_saved_normaliser = "saved_normaliser" in given
    has_saved_sum = "saved_sum" in given
    has_saved_sum_2 = "saved_sum_2" in given
    has_saved_where = "saved_where" in given
    rows_count = float(call.sizes["..."])
    return {
        "gt_v_count": gt_v_count,
        "has_saved_peak": has_saved_peak,
        "has_saved_log_denominator": has_saved_log_denominator,
        "has_saved_peak_2": has_saved_peak_2,
        "has_saved_denominator": has_saved_denominator,
        "has_saved_normaliser": has_saved_normaliser,
        "has_saved_sum": has_saved_sum,
        "has_saved_sum_2": has_saved_sum_2,
        "has_saved_where": has_saved_where,
        "rows_count": rows_count,
    }


def kl_div_backward_scalars(call, attrs, given):
    div_rows_count = host.div(1.0, float(call.sizes["..."]))
    gt_v_count = call.sizes["V"] > 0
    has_d_student = "d_student" in given
    has_d_teacher = "d_teacher" in given
    return {
        "div_rows_count": div_rows_count,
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
                Declared("saved_denominator", "_float", ("...",), optional=True),
                Declared("saved_normaliser", "_float", ("...",), optional=True),
                Declared("saved_sum", "_float", ("...",), optional=True),
                Declared("saved_sum_2", "_float", ("...",), optional=True),
                Declared("saved_where", "_float", ("...",), optional=True),
            ),
            (
                Declared("where_teacher", "_float", ("...",)),
                Declared("peak_parts", "_float", ("v_piece", "...")),
                Declared("denominator_parts", "_float", ("v_piece", "...")),
                Declared("peak_parts_2", "_float", ("v_piece", "...")),
                Declared("denominator_parts_2", "_float", ("v_piece", "...")),
                Declared("sum_exp_teacher_parts", "_float", ("v_piece", "...")),
                Declared("sum_exp_teacher_parts_2", "_float", ("v_piece", "...")),
                Declared("sum_where_teacher_parts", "_float", ("rows_piece",)),
            ),
            kl_div_forward_scalars,
            (
                Stage(
                    "kl_div_forward1",
                    {
                        "looped": (
                            Kernel(
                                "kl_div_forward1_looped",
                                "68a4ec6594b4",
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
                                        "saved_denominator",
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
                                    Operand("saved_sum", (("...",),), ("...",), written=True),
                                    Operand("saved_sum_2", (("...",),), ("...",), written=True),
                                    Operand("saved_where", (("...",),), ("...",), written=True),
                                    Operand("where_teacher", (("...",),), ("...",), written=True),
                                ),
                                scalars=(
                                    Scalar("gt_v_count", "bool", "plan"),
                                    Scalar("has_saved_peak", "bool", "plan"),
                                    Scalar("has_saved_log_denominator", "bool", "plan"),
                                    Scalar("has_saved_peak_2", "bool", "plan"),
                                    Scalar("has_saved_denominator", "bool", "plan"),
                                    Scalar("has_saved_normaliser", "bool", "plan"),
                                    Scalar("has_saved_sum", "bool", "variant"),
                                    Scalar("has_saved_sum_2", "bool", "variant"),
                                    Scalar("has_saved_where", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=22,
                                reductions=6,
                                folds=(1,),
                            ),
                        ),
                        "peeled": (
                            Kernel(
                                "kl_div_forward1_peeled",
                                "10a50faf7c80",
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
                                        "saved_denominator",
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
                                    Operand("saved_sum", (("...",),), ("...",), written=True),
                                    Operand("saved_sum_2", (("...",),), ("...",), written=True),
                                    Operand("saved_where", (("...",),), ("...",), written=True),
                                    Operand("where_teacher", (("...",),), ("...",), written=True),
                                ),
                                scalars=(
                                    Scalar("gt_v_count", "bool", "plan"),
                                    Scalar("has_saved_peak", "bool", "plan"),
                                    Scalar("has_saved_log_denominator", "bool", "plan"),
                                    Scalar("has_saved_peak_2", "bool", "plan"),
                                    Scalar("has_saved_denominator", "bool", "plan"),
                                    Scalar("has_saved_normaliser", "bool", "plan"),
                                    Scalar("has_saved_sum", "bool", "variant"),
                                    Scalar("has_saved_sum_2", "bool", "variant"),
                                    Scalar("has_saved_where", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=22,
                                reductions=6,
                                peeled=("student", "teacher"),
                                folds=(1,),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "kl_div_forward1_split",
                                "15937c40be14",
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
                                    Operand(
                                        "sum_exp_teacher_parts",
                                        (("...",), ("v_piece",)),
                                        ("...",),
                                        written=True,
                                    ),
                                    Operand(
                                        "sum_exp_teacher_parts_2",
                                        (("...",), ("v_piece",)),
                                        ("...",),
                                        written=True,
                                    ),
                                ),
                                scalars=(Scalar("has_saved_sum_2", "bool", "variant"),),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=10,
                                reductions=6,
                                folds=(1,),
                            ),
                            Kernel(
                                "kl_div_forward1_split_finish",
                                "e9f79da9803b",
                                (Axis(("v_piece",), "looped"), Axis(("...",), "grid")),
                                (
                                    Operand(
                                        "peak_parts",
                                        (("v_piece",), ("...",)),
                                        ("v_piece", "..."),
                                    ),
                                    Operand(
                                        "peak_parts_2",
                                        (("v_piece",), ("...",)),
                                        ("v_piece", "..."),
                                    ),
                                    Operand(
                                        "denominator_parts",
                                        (("v_piece",), ("...",)),
                                        ("v_piece", "..."),
                                    ),
                                    Operand(
                                        "denominator_parts_2",
                                        (("v_piece",), ("...",)),
                                        ("v_piece", "..."),
                                    ),
                                    Operand(
                                        "sum_exp_teacher_parts",
                                        (("v_piece",), ("...",)),
                                        ("v_piece", "..."),
                                    ),
                                    Operand(
                                        "sum_exp_teacher_parts_2",
                                        (("v_piece",), ("...",)),
                                        ("v_piece", "..."),
                                    ),
                                    Operand("saved_peak", (("...",),), ("...",), written=True),
                                    Operand(
                                        "saved_log_denominator",
                                        (("...",),),
                                        ("...",),
                                        written=True,
                                    ),
                                    Operand("saved_peak_2", (("...",),), ("...",), written=True),
                                    Operand(
                                        "saved_denominator",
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
                                    Operand("saved_sum", (("...",),), ("...",), written=True),
                                    Operand("saved_sum_2", (("...",),), ("...",), written=True),
                                    Operand("saved_where", (("...",),), ("...",), written=True),
                                    Operand("where_teacher", (("...",),), ("...",), written=True),
                                ),
                                scalars=(
                                    Scalar("has_saved_sum_2", "bool", "variant"),
                                    Scalar("gt_v_count", "bool", "plan"),
                                    Scalar("has_saved_peak", "bool", "plan"),
                                    Scalar("has_saved_log_denominator", "bool", "plan"),
                                    Scalar("has_saved_peak_2", "bool", "plan"),
                                    Scalar("has_saved_denominator", "bool", "plan"),
                                    Scalar("has_saved_normaliser", "bool", "plan"),
                                    Scalar("has_saved_sum", "bool", "variant"),
                                    Scalar("has_saved_where", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=2,
                                operations=32,
                                reductions=6,
                                accumulators=4,
                                folds=(0,),
                            ),
                        ),
                    },
                    "looped",
                ),
                Stage(
                    "kl_div_forward2",
                    {
                        "looped": (
                            Kernel(
                                "kl_div_forward2_looped",
                                "575262f73670",
                                (Axis(("...",), "looped"),),
                                (
                                    Operand("where_teacher", (("...",),), ("...",)),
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
                                "kl_div_forward2_split",
                                "df6df2ccef06",
                                (Axis(("...",), "split", part="rows_piece"),),
                                (
                                    Operand("where_teacher", (("...",),), ("...",)),
                                    Operand(
                                        "sum_where_teacher_parts",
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
                                "kl_div_forward2_split_finish",
                                "853a5ba688d2",
                                (Axis(("rows_piece",), "looped"),),
                                (
                                    Operand(
                                        "sum_where_teacher_parts",
                                        (("rows_piece",),),
                                        ("rows_piece",),
                                    ),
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
            conditions={"sum_exp_teacher_parts_2": "has_saved_sum_2"},
        ),
        Program(
            (
                Declared("student", "T", ("...", "V")),
                Declared("teacher", "T", ("...", "V")),
                Declared("saved_peak", "_float", ("...",)),
                Declared("saved_log_denominator", "_float", ("...",)),
                Declared("saved_peak_2", "_float", ("...",)),
                Declared("saved_denominator", "_float", ("...",)),
                Declared("saved_normaliser", "_float", ("...",)),
                Declared("saved_sum", "_float", ("...",)),
                Declared("saved_sum_2", "_float", ("...",)),
                Declared("saved_where", "_float", ("...",)),
                Declared("d_loss", "float32", ()),
            ),
            (
                Declared("d_student", "T", ("...", "V"), optional=True),
                Declared("d_teacher", "T", ("...", "V"), optional=True),
            ),
            (),
            kl_div_backward_scalars,
            (
                Stage(
                    "kl_div_backward",
                    {
                        "pointwise": (
                            Kernel(
                                "kl_div_backward_pointwise",
                                "f5baedc065c8",
                                (Axis(("...",), "grid"), Axis(("V",), "grid")),
                                (
                                    Operand("student", (("...",), ("V",)), ("...", "V")),
                                    Operand("teacher", (("...",), ("V",)), ("...", "V")),
                                    Operand("d_loss", (), ()),
                                    Operand("saved_peak", (("...",),), ("...",)),
                                    Operand("saved_denominator", (("...",),), ("...",)),
                                    Operand("saved_normaliser", (("...",),), ("...",)),
                                    Operand("saved_sum", (("...",),), ("...",)),
                                    Operand("saved_peak_2", (("...",),), ("...",)),
                                    Operand("saved_log_denominator", (("...",),), ("...",)),
                                    Operand("saved_sum_2", (("...",),), ("...",)),
                                    Operand("saved_where", (("...",),), ("...",)),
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
                                    Scalar("gt_v_count", "bool", "plan"),
                                    Scalar("has_d_student", "bool", "variant"),
                                    Scalar("has_d_teacher", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=41,
                            ),
                        ),
                        "peeled": (
                            Kernel(
                                "kl_div_backward_peeled",
                                "25842616f34e",
                                (Axis(("...",), "single"), Axis(("V",), "grid")),
                                (
                                    Operand("student", (("...",), ("V",)), ("...", "V")),
                                    Operand("teacher", (("V",), ("...",)), ("...", "V")),
                                    Operand("d_loss", (), ()),
                                    Operand("saved_peak", (("...",),), ("...",)),
                                    Operand("saved_log_denominator", (("...",),), ("...",)),
                                    Operand("saved_peak_2", (("...",),), ("...",)),
                                    Operand("saved_denominator", (("...",),), ("...",)),
                                    Operand("saved_normaliser", (("...",),), ("...",)),
                                    Operand("saved_sum", (("...",),), ("...",)),
                                    Operand("saved_sum_2", (("...",),), ("...",)),
                                    Operand("saved_where", (("...",),), ("...",)),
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
                                    Scalar("gt_v_count", "bool", "plan"),
                                    Scalar("has_d_student", "bool", "variant"),
                                    Scalar("has_d_teacher", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=41,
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
