"""What the planner knows of the kernels of linear_jsd. Written by opspec: change the spec."""

from opspec.runtime import host
from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Slices, Stage


def linear_jsd_forward_scalars(call, attrs, given):
    sub_beta = 1.0 - attrs["beta"]
    beta = attrs["beta"]
    has_saved_peak = "saved_peak" in given
    has_saved_log_denominator = "saved_log_denominator" in given
    has_saved_normaliser = "saved_normaliser" in given
    has_saved_peak_2 = "saved_peak_2" in given
    has_saved_normaliser_2 = "saved_normaliser_2" in given
    has_saved_sum = "saved_sum" in given
    rows_count = float(call.sizes["..."])
    return {
        "sub_beta": sub_beta,
        "beta": beta,
        "has_saved_peak": has_saved_peak,
        "has_saved_log_denominator": has_saved_log_denominator,
        "has_saved_normaliser": has_saved_normaliser,
        "has_saved_peak_2": has_saved_peak_2,
        "has_saved_normaliser_2": has_saved_normaliser_2,
        "has_saved_sum": has_saved_sum,
        "rows_count": rows_count,
    }


def linear_jsd_backward_scalars(call, attrs, given):
    div_rows_count = host.div(1.0, float(call.sizes["..."]))
    or_has_d_student = "d_student" in given or "d_student_weight" in given
    sub_beta = 1.0 - (attrs["beta"] if or_has_d_student else 0)
    beta = attrs["beta"] if or_has_d_student else 0
    gt_v_count = call.sizes["V"] > 0
    eq_v_start_count = call.sizes["V_start"] == 0
    has_d_student = "d_student" in given
    has_d_student_weight = "d_student_weight" in given
    return {
        "div_rows_count": div_rows_count,
        "sub_beta": sub_beta,
        "beta": beta,
        "gt_v_count": gt_v_count,
        "eq_v_start_count": eq_v_start_count,
        "has_d_student": has_d_student,
        "has_d_student_weight": has_d_student_weight,
        "or_has_d_student": or_has_d_student,
    }


PROGRAMS = (
    Programs(
        {"T": "float"},
        Program(
            (
                Declared("student", "T", ("...", "K")),
                Declared("student_weight", "T", ("V", "K")),
                Declared("teacher", "T", ("...", "J")),
                Declared("teacher_weight", "T", ("V", "J")),
            ),
            (
                Declared("loss", "float32", ()),
                Declared("saved_peak", "_float", ("...",), optional=True),
                Declared("saved_log_denominator", "_float", ("...",), optional=True),
                Declared("saved_normaliser", "_float", ("...",), optional=True),
                Declared("saved_peak_2", "_float", ("...",), optional=True),
                Declared("saved_normaliser_2", "_float", ("...",), optional=True),
                Declared("saved_sum", "_float", ("...",), optional=True),
            ),
            (
                Declared("sum_p", "_float", ("...",)),
                Declared("sum_sum_p_parts", "_float", ("rows_piece",)),
                Declared("sum_p_2", "_float", ("...",)),
                Declared("student_logits", "_float", ("...", "V")),
                Declared("teacher_logits", "_float", ("...", "V")),
                Declared("student_logits_parts", "_float", ("k_piece", "...", "V")),
                Declared("teacher_logits_parts", "_float", ("j_piece", "...", "V")),
                Declared("peak_parts", "_float", ("v_piece", "...")),
                Declared("denominator_parts", "_float", ("v_piece", "...")),
                Declared("peak_parts_2", "_float", ("v_piece", "...")),
                Declared("denominator_parts_2", "_float", ("v_piece", "...")),
                Declared("sum_p_parts", "_float", ("v_piece_2", "...")),
                Declared("sum_q_parts", "_float", ("v_piece_2", "...")),
                Declared("sum_sum_p_2_parts", "_float", ("rows_piece_2",)),
            ),
            linear_jsd_forward_scalars,
            (
                Stage(
                    "linear_jsd_forward",
                    {
                        "streamed": (
                            Stage(
                                "linear_jsd_forward_tiles1",
                                {
                                    "streamed": (
                                        Kernel(
                                            "linear_jsd_forward_tiles1_streamed",
                                            "a084bef357f1",
                                            (
                                                Axis(("...",), "grid"),
                                                Axis(("V",), "looped"),
                                                Axis(("K",), "resident"),
                                                Axis(("J",), "resident"),
                                            ),
                                            (
                                                Operand(
                                                    "student",
                                                    (("...",), ("K",)),
                                                    ("...", "K"),
                                                ),
                                                Operand(
                                                    "student_weight",
                                                    (("V",), ("K",)),
                                                    ("V", "K"),
                                                ),
                                                Operand(
                                                    "teacher",
                                                    (("...",), ("J",)),
                                                    ("...", "J"),
                                                ),
                                                Operand(
                                                    "teacher_weight",
                                                    (("V",), ("J",)),
                                                    ("V", "J"),
                                                ),
                                                Operand(
                                                    "saved_peak",
                                                    (("...",),),
                                                    ("...",),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "saved_log_denominator",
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
                                                    "saved_peak_2",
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
                                                    "saved_sum",
                                                    (("...",),),
                                                    ("...",),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "sum_p",
                                                    (("...",),),
                                                    ("...",),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("sub_beta", "float", "call"),
                                                Scalar("beta", "float", "call"),
                                                Scalar("has_saved_peak", "bool", "plan"),
                                                Scalar("has_saved_log_denominator", "bool", "plan"),
                                                Scalar("has_saved_normaliser", "bool", "plan"),
                                                Scalar("has_saved_peak_2", "bool", "plan"),
                                                Scalar("has_saved_normaliser_2", "bool", "plan"),
                                                Scalar("has_saved_sum", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=2,
                                            operations=46,
                                            reductions=8,
                                            accumulators=2,
                                            dots=((0, 1, 2), (0, 1, 3)),
                                            multiplied=("T",),
                                            pairs=True,
                                            copied=("student_weight", "teacher_weight"),
                                            phased=True,
                                        ),
                                    ),
                                    "nested": (
                                        Kernel(
                                            "linear_jsd_forward_tiles1_nested",
                                            "0bc6dfd7ea12",
                                            (
                                                Axis(("...",), "grid"),
                                                Axis(("V",), "looped"),
                                                Axis(("K",), "looped"),
                                                Axis(("J",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "student",
                                                    (("...",), ("K",)),
                                                    ("...", "K"),
                                                ),
                                                Operand(
                                                    "student_weight",
                                                    (("V",), ("K",)),
                                                    ("V", "K"),
                                                ),
                                                Operand(
                                                    "teacher",
                                                    (("...",), ("J",)),
                                                    ("...", "J"),
                                                ),
                                                Operand(
                                                    "teacher_weight",
                                                    (("V",), ("J",)),
                                                    ("V", "J"),
                                                ),
                                                Operand(
                                                    "saved_peak",
                                                    (("...",),),
                                                    ("...",),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "saved_log_denominator",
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
                                                    "saved_peak_2",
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
                                                    "saved_sum",
                                                    (("...",),),
                                                    ("...",),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "sum_p",
                                                    (("...",),),
                                                    ("...",),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("sub_beta", "float", "call"),
                                                Scalar("beta", "float", "call"),
                                                Scalar("has_saved_peak", "bool", "plan"),
                                                Scalar("has_saved_log_denominator", "bool", "plan"),
                                                Scalar("has_saved_normaliser", "bool", "plan"),
                                                Scalar("has_saved_peak_2", "bool", "plan"),
                                                Scalar("has_saved_normaliser_2", "bool", "plan"),
                                                Scalar("has_saved_sum", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=2,
                                            operations=46,
                                            reductions=8,
                                            accumulators=4,
                                            dots=((0, 1, 2), (0, 1, 3)),
                                            multiplied=("T",),
                                            pairs=True,
                                            copied=(
                                                "student",
                                                "student_weight",
                                                "teacher",
                                                "teacher_weight",
                                            ),
                                            phased=True,
                                        ),
                                    ),
                                },
                                "streamed",
                            ),
                            Stage(
                                "linear_jsd_forward_tiles2",
                                {
                                    "looped": (
                                        Kernel(
                                            "linear_jsd_forward_tiles2_looped",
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
                                            "linear_jsd_forward_tiles2_split",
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
                                            "linear_jsd_forward_tiles2_split_finish",
                                            "628ada5e1fc4",
                                            (Axis(("rows_piece",), "looped"),),
                                            (
                                                Operand(
                                                    "sum_sum_p_parts",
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
                        "staged": (
                            Stage(
                                "linear_jsd_forward_staged1_slices",
                                {
                                    "sliced": (
                                        Stage(
                                            "linear_jsd_forward_staged1",
                                            {
                                                "tiled": (
                                                    Kernel(
                                                        "linear_jsd_forward_staged1_tiled",
                                                        "b07555145f42",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("V",), "grid"),
                                                            Axis(("K",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "student",
                                                                (("...",), ("K",)),
                                                                ("...", "K"),
                                                            ),
                                                            Operand(
                                                                "student_weight",
                                                                (("V",), ("K",)),
                                                                ("V", "K"),
                                                            ),
                                                            Operand(
                                                                "student_logits",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        operations=3,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((0, 1, 2),),
                                                        multiplied=("T",),
                                                    ),
                                                ),
                                                "split": (
                                                    Kernel(
                                                        "linear_jsd_forward_staged1_split",
                                                        "ba49f25749e1",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("V",), "grid"),
                                                            Axis(("K",), "split", part="k_piece"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "student",
                                                                (("...",), ("K",)),
                                                                ("...", "K"),
                                                            ),
                                                            Operand(
                                                                "student_weight",
                                                                (("V",), ("K",)),
                                                                ("V", "K"),
                                                            ),
                                                            Operand(
                                                                "student_logits_parts",
                                                                (("...",), ("V",), ("k_piece",)),
                                                                ("...", "V"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        operations=3,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((0, 1, 2),),
                                                        multiplied=("T",),
                                                    ),
                                                    Kernel(
                                                        "linear_jsd_forward_staged1_split_finish",
                                                        "21f96fb30afc",
                                                        (
                                                            Axis(("k_piece",), "looped"),
                                                            Axis(("...", "V"), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "student_logits_parts",
                                                                (("k_piece",), ("...", "V")),
                                                                ("k_piece", "...", "V"),
                                                            ),
                                                            Operand(
                                                                "student_logits",
                                                                (("...", "V"),),
                                                                ("...", "V"),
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
                                                "persistent": (
                                                    Kernel(
                                                        "linear_jsd_forward_staged1_persistent",
                                                        "6c71dc7078db",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("V",), "grid"),
                                                            Axis(("K",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "student",
                                                                (("...",), ("K",)),
                                                                ("...", "K"),
                                                            ),
                                                            Operand(
                                                                "student_weight",
                                                                (("V",), ("K",)),
                                                                ("V", "K"),
                                                            ),
                                                            Operand(
                                                                "student_logits",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        operations=3,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((0, 1, 2),),
                                                        multiplied=("T",),
                                                        described=("student", "student_weight"),
                                                    ),
                                                ),
                                                "library": (
                                                    Kernel(
                                                        "linear_jsd_forward_staged1_library",
                                                        "matmul",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("V",), "grid"),
                                                            Axis(("K",), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "student",
                                                                (("...",), ("K",)),
                                                                ("...", "K"),
                                                            ),
                                                            Operand(
                                                                "student_weight",
                                                                (("V",), ("K",)),
                                                                ("V", "K"),
                                                            ),
                                                            Operand(
                                                                "student_logits",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        routine="matmul",
                                                    ),
                                                ),
                                            },
                                            "tiled",
                                        ),
                                        Stage(
                                            "linear_jsd_forward_staged2",
                                            {
                                                "tiled": (
                                                    Kernel(
                                                        "linear_jsd_forward_staged2_tiled",
                                                        "294061df7cef",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("V",), "grid"),
                                                            Axis(("J",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "teacher",
                                                                (("...",), ("J",)),
                                                                ("...", "J"),
                                                            ),
                                                            Operand(
                                                                "teacher_weight",
                                                                (("V",), ("J",)),
                                                                ("V", "J"),
                                                            ),
                                                            Operand(
                                                                "teacher_logits",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        operations=3,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((0, 1, 2),),
                                                        multiplied=("T",),
                                                    ),
                                                ),
                                                "split": (
                                                    Kernel(
                                                        "linear_jsd_forward_staged2_split",
                                                        "d8f88dd4076e",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("V",), "grid"),
                                                            Axis(("J",), "split", part="j_piece"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "teacher",
                                                                (("...",), ("J",)),
                                                                ("...", "J"),
                                                            ),
                                                            Operand(
                                                                "teacher_weight",
                                                                (("V",), ("J",)),
                                                                ("V", "J"),
                                                            ),
                                                            Operand(
                                                                "teacher_logits_parts",
                                                                (("...",), ("V",), ("j_piece",)),
                                                                ("...", "V"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        operations=3,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((0, 1, 2),),
                                                        multiplied=("T",),
                                                    ),
                                                    Kernel(
                                                        "linear_jsd_forward_staged2_split_finish",
                                                        "a909625d401d",
                                                        (
                                                            Axis(("j_piece",), "looped"),
                                                            Axis(("...", "V"), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "teacher_logits_parts",
                                                                (("j_piece",), ("...", "V")),
                                                                ("j_piece", "...", "V"),
                                                            ),
                                                            Operand(
                                                                "teacher_logits",
                                                                (("...", "V"),),
                                                                ("...", "V"),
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
                                                "persistent": (
                                                    Kernel(
                                                        "linear_jsd_forward_staged2_persistent",
                                                        "baea25068eea",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("V",), "grid"),
                                                            Axis(("J",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "teacher",
                                                                (("...",), ("J",)),
                                                                ("...", "J"),
                                                            ),
                                                            Operand(
                                                                "teacher_weight",
                                                                (("V",), ("J",)),
                                                                ("V", "J"),
                                                            ),
                                                            Operand(
                                                                "teacher_logits",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        operations=3,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((0, 1, 2),),
                                                        multiplied=("T",),
                                                        described=("teacher", "teacher_weight"),
                                                    ),
                                                ),
                                                "library": (
                                                    Kernel(
                                                        "linear_jsd_forward_staged2_library",
                                                        "matmul",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("V",), "grid"),
                                                            Axis(("J",), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "teacher",
                                                                (("...",), ("J",)),
                                                                ("...", "J"),
                                                            ),
                                                            Operand(
                                                                "teacher_weight",
                                                                (("V",), ("J",)),
                                                                ("V", "J"),
                                                            ),
                                                            Operand(
                                                                "teacher_logits",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        routine="matmul",
                                                    ),
                                                ),
                                            },
                                            "tiled",
                                        ),
                                        Stage(
                                            "linear_jsd_forward_staged3",
                                            {
                                                "resident": (
                                                    Kernel(
                                                        "linear_jsd_forward_staged3_resident",
                                                        "f8559a384c94",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("V",), "resident"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "student_logits",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                            ),
                                                            Operand(
                                                                "teacher_logits",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                            ),
                                                            Operand(
                                                                "saved_peak",
                                                                (("...",),),
                                                                ("...",),
                                                                written=True,
                                                            ),
                                                            Operand(
                                                                "saved_log_denominator",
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
                                                                "saved_peak_2",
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
                                                                "saved_sum",
                                                                (("...",),),
                                                                ("...",),
                                                                written=True,
                                                            ),
                                                            Operand(
                                                                "sum_p_2",
                                                                (("...",),),
                                                                ("...",),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar("sub_beta", "float", "call"),
                                                            Scalar("beta", "float", "call"),
                                                            Scalar(
                                                                "has_saved_peak",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                            Scalar(
                                                                "has_saved_log_denominator",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                            Scalar(
                                                                "has_saved_normaliser",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                            Scalar(
                                                                "has_saved_peak_2",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                            Scalar(
                                                                "has_saved_normaliser_2",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                            Scalar(
                                                                "has_saved_sum",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        operations=42,
                                                        reductions=6,
                                                        strips=True,
                                                    ),
                                                ),
                                                "looped": (
                                                    Kernel(
                                                        "linear_jsd_forward_staged3_looped",
                                                        "6bbd335fe6b1",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("V",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "student_logits",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                            ),
                                                            Operand(
                                                                "teacher_logits",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                            ),
                                                            Operand(
                                                                "saved_peak",
                                                                (("...",),),
                                                                ("...",),
                                                                written=True,
                                                            ),
                                                            Operand(
                                                                "saved_log_denominator",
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
                                                                "saved_peak_2",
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
                                                                "saved_sum",
                                                                (("...",),),
                                                                ("...",),
                                                                written=True,
                                                            ),
                                                            Operand(
                                                                "sum_p_2",
                                                                (("...",),),
                                                                ("...",),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar("sub_beta", "float", "call"),
                                                            Scalar("beta", "float", "call"),
                                                            Scalar(
                                                                "has_saved_peak",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                            Scalar(
                                                                "has_saved_log_denominator",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                            Scalar(
                                                                "has_saved_normaliser",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                            Scalar(
                                                                "has_saved_peak_2",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                            Scalar(
                                                                "has_saved_normaliser_2",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                            Scalar(
                                                                "has_saved_sum",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=2,
                                                        operations=42,
                                                        reductions=6,
                                                        accumulators=2,
                                                        folds=(1,),
                                                    ),
                                                ),
                                                "peeled": (
                                                    Kernel(
                                                        "linear_jsd_forward_staged3_peeled",
                                                        "d5d9789fb6b7",
                                                        (
                                                            Axis(("...",), "single"),
                                                            Axis(("V",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "student_logits",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                            ),
                                                            Operand(
                                                                "teacher_logits",
                                                                (("V",), ("...",)),
                                                                ("...", "V"),
                                                            ),
                                                            Operand(
                                                                "saved_peak",
                                                                (("...",),),
                                                                ("...",),
                                                                written=True,
                                                            ),
                                                            Operand(
                                                                "saved_log_denominator",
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
                                                                "saved_peak_2",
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
                                                                "saved_sum",
                                                                (("...",),),
                                                                ("...",),
                                                                written=True,
                                                            ),
                                                            Operand(
                                                                "sum_p_2",
                                                                (("...",),),
                                                                ("...",),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar("sub_beta", "float", "call"),
                                                            Scalar("beta", "float", "call"),
                                                            Scalar(
                                                                "has_saved_peak",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                            Scalar(
                                                                "has_saved_log_denominator",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                            Scalar(
                                                                "has_saved_normaliser",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                            Scalar(
                                                                "has_saved_peak_2",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                            Scalar(
                                                                "has_saved_normaliser_2",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                            Scalar(
                                                                "has_saved_sum",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=2,
                                                        operations=42,
                                                        reductions=6,
                                                        accumulators=2,
                                                        peeled=("student_logits", "teacher_logits"),
                                                        folds=(1,),
                                                    ),
                                                ),
                                                "split": (
                                                    Kernel(
                                                        "linear_jsd_forward_staged3_split",
                                                        "a851deead6c2",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("V",), "split", part="v_piece"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "student_logits",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                            ),
                                                            Operand(
                                                                "teacher_logits",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                            ),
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
                                                        "linear_jsd_forward_staged3_split2",
                                                        "334d3909be29",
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
                                                            Operand(
                                                                "student_logits",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                            ),
                                                            Operand(
                                                                "teacher_logits",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                            ),
                                                            Operand(
                                                                "saved_peak",
                                                                (("...",),),
                                                                ("...",),
                                                                written=True,
                                                            ),
                                                            Operand(
                                                                "saved_log_denominator",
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
                                                                "saved_peak_2",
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
                                                        ),
                                                        scalars=(
                                                            Scalar("sub_beta", "float", "call"),
                                                            Scalar("beta", "float", "call"),
                                                            Scalar(
                                                                "has_saved_peak",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                            Scalar(
                                                                "has_saved_log_denominator",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                            Scalar(
                                                                "has_saved_normaliser",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                            Scalar(
                                                                "has_saved_peak_2",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                            Scalar(
                                                                "has_saved_normaliser_2",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                            Scalar(
                                                                "has_saved_sum",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=3,
                                                        operations=52,
                                                        reductions=6,
                                                        accumulators=2,
                                                        folds=(2, 1),
                                                    ),
                                                    Kernel(
                                                        "linear_jsd_forward_staged3_split_finish",
                                                        "08fbeef25fb5",
                                                        (
                                                            Axis(("v_piece_2",), "looped"),
                                                            Axis(("...",), "grid"),
                                                        ),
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
                                                                "saved_sum",
                                                                (("...",),),
                                                                ("...",),
                                                                written=True,
                                                            ),
                                                            Operand(
                                                                "sum_p_2",
                                                                (("...",),),
                                                                ("...",),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar(
                                                                "has_saved_sum",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        operations=4,
                                                        reductions=2,
                                                        accumulators=2,
                                                        folds=(0,),
                                                    ),
                                                ),
                                            },
                                            "looped",
                                        ),
                                    ),
                                },
                                "sliced",
                                slices=Slices(
                                    {"...": "Rows_start"},
                                    (
                                        "student_logits",
                                        "teacher_logits",
                                        "student_logits_parts",
                                        "teacher_logits_parts",
                                        "peak_parts",
                                        "denominator_parts",
                                        "peak_parts_2",
                                        "denominator_parts_2",
                                        "sum_p_parts",
                                        "sum_q_parts",
                                    ),
                                ),
                            ),
                            Stage(
                                "linear_jsd_forward_staged4",
                                {
                                    "looped": (
                                        Kernel(
                                            "linear_jsd_forward_staged4_looped",
                                            "7fb47c1232c8",
                                            (Axis(("...",), "looped"),),
                                            (
                                                Operand("sum_p_2", (("...",),), ("...",)),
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
                                            "linear_jsd_forward_staged4_split",
                                            "0ebca4889c8c",
                                            (Axis(("...",), "split", part="rows_piece_2"),),
                                            (
                                                Operand("sum_p_2", (("...",),), ("...",)),
                                                Operand(
                                                    "sum_sum_p_2_parts",
                                                    (("rows_piece_2",),),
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
                                            "linear_jsd_forward_staged4_split_finish",
                                            "7435a8deee73",
                                            (Axis(("rows_piece_2",), "looped"),),
                                            (
                                                Operand(
                                                    "sum_sum_p_2_parts",
                                                    (("rows_piece_2",),),
                                                    ("rows_piece_2",),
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
                    },
                    "staged",
                ),
            ),
            conditions={"sum_q_parts": "has_saved_sum"},
        ),
        Program(
            (
                Declared("student", "T", ("...", "K")),
                Declared("student_weight", "T", ("V", "K")),
                Declared("teacher", "T", ("...", "J")),
                Declared("teacher_weight", "T", ("V", "J")),
                Declared("saved_peak", "_float", ("...",)),
                Declared("saved_log_denominator", "_float", ("...",)),
                Declared("saved_normaliser", "_float", ("...",)),
                Declared("saved_peak_2", "_float", ("...",)),
                Declared("saved_normaliser_2", "_float", ("...",)),
                Declared("saved_sum", "_float", ("...",)),
                Declared("d_loss", "float32", ()),
            ),
            (
                Declared("d_student", "T", ("...", "K"), optional=True),
                Declared("d_student_weight", "T", ("V", "K"), optional=True),
            ),
            (
                Declared("d_student_parts", "_float", ("v_piece", "...", "K")),
                Declared("d_student_weight_parts", "_float", ("rows_piece", "V", "K")),
                Declared("d_student_2", "_float", ("...", "K")),
                Declared("d_student_total", "_float", ("...", "K")),
                Declared("student_logits", "_float", ("...", "V")),
                Declared("teacher_logits", "_float", ("...", "V")),
                Declared("cast_d_student_logits", "T", ("...", "V")),
                Declared("student_logits_parts", "_float", ("k_piece", "...", "V")),
                Declared("teacher_logits_parts", "_float", ("j_piece", "...", "V")),
                Declared("d_student_parts_2", "_float", ("v_piece_2", "...", "K")),
                Declared("d_student_weight_parts_2", "_float", ("rows_piece_2", "V", "K")),
                Declared("student_logits_2", "_float", ("...", "V")),
                Declared("teacher_logits_2", "_float", ("...", "V")),
                Declared("cast_d_student_logits_2", "T", ("...", "V")),
                Declared("student_logits_parts_2", "_float", ("k_piece_2", "...", "V")),
                Declared("teacher_logits_parts_2", "_float", ("j_piece_2", "...", "V")),
                Declared("d_student_parts_3", "_float", ("v_piece_3", "...", "K")),
                Declared("d_student_weight_parts_3", "_float", ("rows_piece_3", "V", "K")),
            ),
            linear_jsd_backward_scalars,
            (
                Stage(
                    "linear_jsd_backward",
                    {
                        "streamed": (
                            Stage(
                                "linear_jsd_backward_tiles1",
                                {
                                    "streamed": (
                                        Kernel(
                                            "linear_jsd_backward_tiles1_streamed",
                                            "5651833cb16a",
                                            (
                                                Axis(("...",), "grid"),
                                                Axis(("V",), "looped"),
                                                Axis(("K",), "resident"),
                                                Axis(("J",), "resident"),
                                            ),
                                            (
                                                Operand("d_loss", (), ()),
                                                Operand(
                                                    "student",
                                                    (("...",), ("K",)),
                                                    ("...", "K"),
                                                ),
                                                Operand(
                                                    "student_weight",
                                                    (("V",), ("K",)),
                                                    ("V", "K"),
                                                ),
                                                Operand(
                                                    "teacher",
                                                    (("...",), ("J",)),
                                                    ("...", "J"),
                                                ),
                                                Operand(
                                                    "teacher_weight",
                                                    (("V",), ("J",)),
                                                    ("V", "J"),
                                                ),
                                                Operand("saved_peak", (("...",),), ("...",)),
                                                Operand(
                                                    "saved_log_denominator",
                                                    (("...",),),
                                                    ("...",),
                                                ),
                                                Operand("saved_normaliser", (("...",),), ("...",)),
                                                Operand("saved_peak_2", (("...",),), ("...",)),
                                                Operand(
                                                    "saved_normaliser_2",
                                                    (("...",),),
                                                    ("...",),
                                                ),
                                                Operand("saved_sum", (("...",),), ("...",)),
                                                Operand(
                                                    "d_student",
                                                    (("...",), ("K",)),
                                                    ("...", "K"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("div_rows_count", "float", "plan"),
                                                Scalar("sub_beta", "float", "call"),
                                                Scalar("beta", "float", "call"),
                                                Scalar("gt_v_count", "bool", "plan"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            operations=48,
                                            reductions=3,
                                            accumulators=1,
                                            dots=((0, 1, 2), (0, 1, 3), (0, 2, 1)),
                                            multiplied=("T",),
                                            pairs=True,
                                            copied=("student_weight", "teacher_weight"),
                                            phased=True,
                                        ),
                                    ),
                                    "streamed_split": (
                                        Kernel(
                                            "linear_jsd_backward_tiles1_streamed_split",
                                            "3a95be691e9d",
                                            (
                                                Axis(("...",), "grid"),
                                                Axis(("V",), "split", part="v_piece"),
                                                Axis(("K",), "resident"),
                                                Axis(("J",), "resident"),
                                            ),
                                            (
                                                Operand("d_loss", (), ()),
                                                Operand(
                                                    "student",
                                                    (("...",), ("K",)),
                                                    ("...", "K"),
                                                ),
                                                Operand(
                                                    "student_weight",
                                                    (("V",), ("K",)),
                                                    ("V", "K"),
                                                ),
                                                Operand(
                                                    "teacher",
                                                    (("...",), ("J",)),
                                                    ("...", "J"),
                                                ),
                                                Operand(
                                                    "teacher_weight",
                                                    (("V",), ("J",)),
                                                    ("V", "J"),
                                                ),
                                                Operand("saved_peak", (("...",),), ("...",)),
                                                Operand(
                                                    "saved_log_denominator",
                                                    (("...",),),
                                                    ("...",),
                                                ),
                                                Operand("saved_normaliser", (("...",),), ("...",)),
                                                Operand("saved_peak_2", (("...",),), ("...",)),
                                                Operand(
                                                    "saved_normaliser_2",
                                                    (("...",),),
                                                    ("...",),
                                                ),
                                                Operand("saved_sum", (("...",),), ("...",)),
                                                Operand(
                                                    "d_student_parts",
                                                    (("...",), ("K",), ("v_piece",)),
                                                    ("...", "K"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("div_rows_count", "float", "plan"),
                                                Scalar("sub_beta", "float", "call"),
                                                Scalar("beta", "float", "call"),
                                                Scalar("gt_v_count", "bool", "plan"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            operations=48,
                                            reductions=3,
                                            accumulators=1,
                                            dots=((0, 1, 2), (0, 1, 3), (0, 2, 1)),
                                            multiplied=("T",),
                                            pairs=True,
                                            copied=("student_weight", "teacher_weight"),
                                            phased=True,
                                        ),
                                        Kernel(
                                            "linear_jsd_backward_tiles1_streamed_split_finish",
                                            "d02f6ef75e5a",
                                            (
                                                Axis(("v_piece",), "looped"),
                                                Axis(("...", "K"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "d_student_parts",
                                                    (("v_piece",), ("...", "K")),
                                                    ("v_piece", "...", "K"),
                                                ),
                                                Operand(
                                                    "d_student",
                                                    (("...", "K"),),
                                                    ("...", "K"),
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
                                "streamed",
                            ),
                            Stage(
                                "linear_jsd_backward_tiles2",
                                {
                                    "streamed": (
                                        Kernel(
                                            "linear_jsd_backward_tiles2_streamed",
                                            "07d520d8e127",
                                            (
                                                Axis(("V",), "grid"),
                                                Axis(("...",), "looped"),
                                                Axis(("K",), "resident"),
                                                Axis(("J",), "resident"),
                                            ),
                                            (
                                                Operand("d_loss", (), ()),
                                                Operand(
                                                    "student",
                                                    (("...",), ("K",)),
                                                    ("...", "K"),
                                                ),
                                                Operand(
                                                    "student_weight",
                                                    (("V",), ("K",)),
                                                    ("V", "K"),
                                                ),
                                                Operand(
                                                    "teacher",
                                                    (("...",), ("J",)),
                                                    ("...", "J"),
                                                ),
                                                Operand(
                                                    "teacher_weight",
                                                    (("V",), ("J",)),
                                                    ("V", "J"),
                                                ),
                                                Operand("saved_peak", (("...",),), ("...",)),
                                                Operand(
                                                    "saved_log_denominator",
                                                    (("...",),),
                                                    ("...",),
                                                ),
                                                Operand("saved_normaliser", (("...",),), ("...",)),
                                                Operand("saved_peak_2", (("...",),), ("...",)),
                                                Operand(
                                                    "saved_normaliser_2",
                                                    (("...",),),
                                                    ("...",),
                                                ),
                                                Operand("saved_sum", (("...",),), ("...",)),
                                                Operand(
                                                    "d_student_weight",
                                                    (("V",), ("K",)),
                                                    ("V", "K"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("div_rows_count", "float", "plan"),
                                                Scalar("sub_beta", "float", "call"),
                                                Scalar("beta", "float", "call"),
                                                Scalar("gt_v_count", "bool", "plan"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            operations=48,
                                            reductions=3,
                                            accumulators=1,
                                            dots=((0, 1, 2), (0, 1, 3), (0, 2, 1)),
                                            multiplied=("T",),
                                            pairs=True,
                                            copied=("student", "teacher"),
                                            phased=True,
                                        ),
                                    ),
                                    "streamed_split": (
                                        Kernel(
                                            "linear_jsd_backward_tiles2_streamed_split",
                                            "a34566ddca26",
                                            (
                                                Axis(("V",), "grid"),
                                                Axis(("...",), "split", part="rows_piece"),
                                                Axis(("K",), "resident"),
                                                Axis(("J",), "resident"),
                                            ),
                                            (
                                                Operand("d_loss", (), ()),
                                                Operand(
                                                    "student",
                                                    (("...",), ("K",)),
                                                    ("...", "K"),
                                                ),
                                                Operand(
                                                    "student_weight",
                                                    (("V",), ("K",)),
                                                    ("V", "K"),
                                                ),
                                                Operand(
                                                    "teacher",
                                                    (("...",), ("J",)),
                                                    ("...", "J"),
                                                ),
                                                Operand(
                                                    "teacher_weight",
                                                    (("V",), ("J",)),
                                                    ("V", "J"),
                                                ),
                                                Operand("saved_peak", (("...",),), ("...",)),
                                                Operand(
                                                    "saved_log_denominator",
                                                    (("...",),),
                                                    ("...",),
                                                ),
                                                Operand("saved_normaliser", (("...",),), ("...",)),
                                                Operand("saved_peak_2", (("...",),), ("...",)),
                                                Operand(
                                                    "saved_normaliser_2",
                                                    (("...",),),
                                                    ("...",),
                                                ),
                                                Operand("saved_sum", (("...",),), ("...",)),
                                                Operand(
                                                    "d_student_weight_parts",
                                                    (("V",), ("K",), ("rows_piece",)),
                                                    ("V", "K"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("div_rows_count", "float", "plan"),
                                                Scalar("sub_beta", "float", "call"),
                                                Scalar("beta", "float", "call"),
                                                Scalar("gt_v_count", "bool", "plan"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            operations=48,
                                            reductions=3,
                                            accumulators=1,
                                            dots=((0, 1, 2), (0, 1, 3), (0, 2, 1)),
                                            multiplied=("T",),
                                            pairs=True,
                                            copied=("student", "teacher"),
                                            phased=True,
                                        ),
                                        Kernel(
                                            "linear_jsd_backward_tiles2_streamed_split_finish",
                                            "b13c3f842f58",
                                            (
                                                Axis(("rows_piece",), "looped"),
                                                Axis(("V", "K"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "d_student_weight_parts",
                                                    (("rows_piece",), ("V", "K")),
                                                    ("rows_piece", "V", "K"),
                                                ),
                                                Operand(
                                                    "d_student_weight",
                                                    (("V", "K"),),
                                                    ("V", "K"),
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
                                "streamed",
                            ),
                        ),
                        "staged": (
                            Stage(
                                "linear_jsd_backward_staged1_slices",
                                {
                                    "sliced": (
                                        Stage(
                                            "linear_jsd_backward_staged1",
                                            {
                                                "tiled": (
                                                    Kernel(
                                                        "linear_jsd_backward_staged1_tiled",
                                                        "b07555145f42",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("V",), "grid"),
                                                            Axis(("K",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "student",
                                                                (("...",), ("K",)),
                                                                ("...", "K"),
                                                            ),
                                                            Operand(
                                                                "student_weight",
                                                                (("V",), ("K",)),
                                                                ("V", "K"),
                                                            ),
                                                            Operand(
                                                                "student_logits",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        operations=3,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((0, 1, 2),),
                                                        multiplied=("T",),
                                                    ),
                                                ),
                                                "split": (
                                                    Kernel(
                                                        "linear_jsd_backward_staged1_split",
                                                        "ba49f25749e1",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("V",), "grid"),
                                                            Axis(("K",), "split", part="k_piece"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "student",
                                                                (("...",), ("K",)),
                                                                ("...", "K"),
                                                            ),
                                                            Operand(
                                                                "student_weight",
                                                                (("V",), ("K",)),
                                                                ("V", "K"),
                                                            ),
                                                            Operand(
                                                                "student_logits_parts",
                                                                (("...",), ("V",), ("k_piece",)),
                                                                ("...", "V"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        operations=3,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((0, 1, 2),),
                                                        multiplied=("T",),
                                                    ),
                                                    Kernel(
                                                        "linear_jsd_backward_staged1_split_finish",
                                                        "21f96fb30afc",
                                                        (
                                                            Axis(("k_piece",), "looped"),
                                                            Axis(("...", "V"), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "student_logits_parts",
                                                                (("k_piece",), ("...", "V")),
                                                                ("k_piece", "...", "V"),
                                                            ),
                                                            Operand(
                                                                "student_logits",
                                                                (("...", "V"),),
                                                                ("...", "V"),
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
                                                "persistent": (
                                                    Kernel(
                                                        "linear_jsd_backward_staged1_persistent",
                                                        "6c71dc7078db",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("V",), "grid"),
                                                            Axis(("K",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "student",
                                                                (("...",), ("K",)),
                                                                ("...", "K"),
                                                            ),
                                                            Operand(
                                                                "student_weight",
                                                                (("V",), ("K",)),
                                                                ("V", "K"),
                                                            ),
                                                            Operand(
                                                                "student_logits",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        operations=3,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((0, 1, 2),),
                                                        multiplied=("T",),
                                                        described=("student", "student_weight"),
                                                    ),
                                                ),
                                                "library": (
                                                    Kernel(
                                                        "linear_jsd_backward_staged1_library",
                                                        "matmul",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("V",), "grid"),
                                                            Axis(("K",), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "student",
                                                                (("...",), ("K",)),
                                                                ("...", "K"),
                                                            ),
                                                            Operand(
                                                                "student_weight",
                                                                (("V",), ("K",)),
                                                                ("V", "K"),
                                                            ),
                                                            Operand(
                                                                "student_logits",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        routine="matmul",
                                                    ),
                                                ),
                                            },
                                            "tiled",
                                        ),
                                        Stage(
                                            "linear_jsd_backward_staged2",
                                            {
                                                "tiled": (
                                                    Kernel(
                                                        "linear_jsd_backward_staged2_tiled",
                                                        "294061df7cef",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("V",), "grid"),
                                                            Axis(("J",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "teacher",
                                                                (("...",), ("J",)),
                                                                ("...", "J"),
                                                            ),
                                                            Operand(
                                                                "teacher_weight",
                                                                (("V",), ("J",)),
                                                                ("V", "J"),
                                                            ),
                                                            Operand(
                                                                "teacher_logits",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        operations=3,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((0, 1, 2),),
                                                        multiplied=("T",),
                                                    ),
                                                ),
                                                "split": (
                                                    Kernel(
                                                        "linear_jsd_backward_staged2_split",
                                                        "d8f88dd4076e",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("V",), "grid"),
                                                            Axis(("J",), "split", part="j_piece"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "teacher",
                                                                (("...",), ("J",)),
                                                                ("...", "J"),
                                                            ),
                                                            Operand(
                                                                "teacher_weight",
                                                                (("V",), ("J",)),
                                                                ("V", "J"),
                                                            ),
                                                            Operand(
                                                                "teacher_logits_parts",
                                                                (("...",), ("V",), ("j_piece",)),
                                                                ("...", "V"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        operations=3,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((0, 1, 2),),
                                                        multiplied=("T",),
                                                    ),
                                                    Kernel(
                                                        "linear_jsd_backward_staged2_split_finish",
                                                        "a909625d401d",
                                                        (
                                                            Axis(("j_piece",), "looped"),
                                                            Axis(("...", "V"), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "teacher_logits_parts",
                                                                (("j_piece",), ("...", "V")),
                                                                ("j_piece", "...", "V"),
                                                            ),
                                                            Operand(
                                                                "teacher_logits",
                                                                (("...", "V"),),
                                                                ("...", "V"),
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
                                                "persistent": (
                                                    Kernel(
                                                        "linear_jsd_backward_staged2_persistent",
                                                        "baea25068eea",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("V",), "grid"),
                                                            Axis(("J",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "teacher",
                                                                (("...",), ("J",)),
                                                                ("...", "J"),
                                                            ),
                                                            Operand(
                                                                "teacher_weight",
                                                                (("V",), ("J",)),
                                                                ("V", "J"),
                                                            ),
                                                            Operand(
                                                                "teacher_logits",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        operations=3,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((0, 1, 2),),
                                                        multiplied=("T",),
                                                        described=("teacher", "teacher_weight"),
                                                    ),
                                                ),
                                                "library": (
                                                    Kernel(
                                                        "linear_jsd_backward_staged2_library",
                                                        "matmul",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("V",), "grid"),
                                                            Axis(("J",), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "teacher",
                                                                (("...",), ("J",)),
                                                                ("...", "J"),
                                                            ),
                                                            Operand(
                                                                "teacher_weight",
                                                                (("V",), ("J",)),
                                                                ("V", "J"),
                                                            ),
                                                            Operand(
                                                                "teacher_logits",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        routine="matmul",
                                                    ),
                                                ),
                                            },
                                            "tiled",
                                        ),
                                        Stage(
                                            "linear_jsd_backward_staged3",
                                            {
                                                "pointwise": (
                                                    Kernel(
                                                        "linear_jsd_backward_staged3_pointwise",
                                                        "573706f141fe",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("V",), "grid"),
                                                        ),
                                                        (
                                                            Operand("d_loss", (), ()),
                                                            Operand(
                                                                "student_logits",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                            ),
                                                            Operand(
                                                                "teacher_logits",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                            ),
                                                            Operand(
                                                                "saved_sum",
                                                                (("...",),),
                                                                ("...",),
                                                            ),
                                                            Operand(
                                                                "saved_peak",
                                                                (("...",),),
                                                                ("...",),
                                                            ),
                                                            Operand(
                                                                "saved_log_denominator",
                                                                (("...",),),
                                                                ("...",),
                                                            ),
                                                            Operand(
                                                                "saved_normaliser",
                                                                (("...",),),
                                                                ("...",),
                                                            ),
                                                            Operand(
                                                                "saved_peak_2",
                                                                (("...",),),
                                                                ("...",),
                                                            ),
                                                            Operand(
                                                                "saved_normaliser_2",
                                                                (("...",),),
                                                                ("...",),
                                                            ),
                                                            Operand(
                                                                "cast_d_student_logits",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar(
                                                                "div_rows_count",
                                                                "float",
                                                                "plan",
                                                            ),
                                                            Scalar("gt_v_count", "bool", "plan"),
                                                            Scalar("sub_beta", "float", "call"),
                                                            Scalar("beta", "float", "call"),
                                                        ),
                                                        dtypes=("_index", "_float", "T"),
                                                        operations=43,
                                                    ),
                                                ),
                                                "peeled": (
                                                    Kernel(
                                                        "linear_jsd_backward_staged3_peeled",
                                                        "a70cb722f699",
                                                        (
                                                            Axis(("...",), "single"),
                                                            Axis(("V",), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "student_logits",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                            ),
                                                            Operand("d_loss", (), ()),
                                                            Operand(
                                                                "saved_peak",
                                                                (("...",),),
                                                                ("...",),
                                                            ),
                                                            Operand(
                                                                "saved_log_denominator",
                                                                (("...",),),
                                                                ("...",),
                                                            ),
                                                            Operand(
                                                                "saved_normaliser",
                                                                (("...",),),
                                                                ("...",),
                                                            ),
                                                            Operand(
                                                                "saved_peak_2",
                                                                (("...",),),
                                                                ("...",),
                                                            ),
                                                            Operand(
                                                                "saved_normaliser_2",
                                                                (("...",),),
                                                                ("...",),
                                                            ),
                                                            Operand(
                                                                "saved_sum",
                                                                (("...",),),
                                                                ("...",),
                                                            ),
                                                            Operand(
                                                                "teacher_logits",
                                                                (("V",), ("...",)),
                                                                ("...", "V"),
                                                            ),
                                                            Operand(
                                                                "cast_d_student_logits",
                                                                (("V",), ("...",)),
                                                                ("...", "V"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar(
                                                                "div_rows_count",
                                                                "float",
                                                                "plan",
                                                            ),
                                                            Scalar("gt_v_count", "bool", "plan"),
                                                            Scalar("sub_beta", "float", "call"),
                                                            Scalar("beta", "float", "call"),
                                                        ),
                                                        dtypes=("_index", "_float", "T"),
                                                        operations=43,
                                                        peeled=(
                                                            "student_logits",
                                                            "teacher_logits",
                                                            "cast_d_student_logits",
                                                        ),
                                                    ),
                                                ),
                                            },
                                            "pointwise",
                                        ),
                                        Stage(
                                            "linear_jsd_backward_staged4",
                                            {
                                                "tiled": (
                                                    Kernel(
                                                        "linear_jsd_backward_staged4_tiled",
                                                        "8cc300d8c142",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("K",), "grid"),
                                                            Axis(("V",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "cast_d_student_logits",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                            ),
                                                            Operand(
                                                                "student_weight",
                                                                (("K",), ("V",)),
                                                                ("V", "K"),
                                                            ),
                                                            Operand(
                                                                "d_student_2",
                                                                (("...",), ("K",)),
                                                                ("...", "K"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        operations=3,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((0, 1, 2),),
                                                        multiplied=("T",),
                                                    ),
                                                ),
                                                "split": (
                                                    Kernel(
                                                        "linear_jsd_backward_staged4_split",
                                                        "210a995a86ce",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("K",), "grid"),
                                                            Axis(("V",), "split", part="v_piece_2"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "cast_d_student_logits",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                            ),
                                                            Operand(
                                                                "student_weight",
                                                                (("K",), ("V",)),
                                                                ("V", "K"),
                                                            ),
                                                            Operand(
                                                                "d_student_parts_2",
                                                                (("...",), ("K",), ("v_piece_2",)),
                                                                ("...", "K"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        operations=3,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((0, 1, 2),),
                                                        multiplied=("T",),
                                                    ),
                                                    Kernel(
                                                        "linear_jsd_backward_staged4_split_finish",
                                                        "775fca38a8e5",
                                                        (
                                                            Axis(("v_piece_2",), "looped"),
                                                            Axis(("...", "K"), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "d_student_parts_2",
                                                                (("v_piece_2",), ("...", "K")),
                                                                ("v_piece_2", "...", "K"),
                                                            ),
                                                            Operand(
                                                                "d_student_2",
                                                                (("...", "K"),),
                                                                ("...", "K"),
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
                                                "persistent": (
                                                    Kernel(
                                                        "linear_jsd_backward_staged4_persistent",
                                                        "4ed921fe8198",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("K",), "grid"),
                                                            Axis(("V",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "cast_d_student_logits",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                            ),
                                                            Operand(
                                                                "student_weight",
                                                                (("K",), ("V",)),
                                                                ("V", "K"),
                                                            ),
                                                            Operand(
                                                                "d_student_2",
                                                                (("...",), ("K",)),
                                                                ("...", "K"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        operations=3,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((0, 1, 2),),
                                                        multiplied=("T",),
                                                        described=(
                                                            "cast_d_student_logits",
                                                            "student_weight",
                                                        ),
                                                    ),
                                                ),
                                                "library": (
                                                    Kernel(
                                                        "linear_jsd_backward_staged4_library",
                                                        "matmul",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("K",), "grid"),
                                                            Axis(("V",), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "student_weight",
                                                                (("K",), ("V",)),
                                                                ("V", "K"),
                                                            ),
                                                            Operand(
                                                                "cast_d_student_logits",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                            ),
                                                            Operand(
                                                                "d_student_2",
                                                                (("...",), ("K",)),
                                                                ("...", "K"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        routine="matmul",
                                                    ),
                                                ),
                                            },
                                            "tiled",
                                        ),
                                        Stage(
                                            "linear_jsd_backward_staged5",
                                            {
                                                "tiled": (
                                                    Kernel(
                                                        "linear_jsd_backward_staged5_tiled",
                                                        "1aeff2670f7b",
                                                        (
                                                            Axis(("V",), "grid"),
                                                            Axis(("K",), "grid"),
                                                            Axis(("...",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "cast_d_student_logits",
                                                                (("V",), ("...",)),
                                                                ("...", "V"),
                                                            ),
                                                            Operand(
                                                                "student",
                                                                (("K",), ("...",)),
                                                                ("...", "K"),
                                                            ),
                                                            Operand(
                                                                "d_student_weight",
                                                                (("V",), ("K",)),
                                                                ("V", "K"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        operations=3,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((0, 1, 2),),
                                                        multiplied=("T",),
                                                    ),
                                                ),
                                                "split": (
                                                    Kernel(
                                                        "linear_jsd_backward_staged5_split",
                                                        "b88bd30e5c80",
                                                        (
                                                            Axis(("V",), "grid"),
                                                            Axis(("K",), "grid"),
                                                            Axis(
                                                                ("...",),
                                                                "split",
                                                                part="rows_piece_2",
                                                            ),
                                                        ),
                                                        (
                                                            Operand(
                                                                "cast_d_student_logits",
                                                                (("V",), ("...",)),
                                                                ("...", "V"),
                                                            ),
                                                            Operand(
                                                                "student",
                                                                (("K",), ("...",)),
                                                                ("...", "K"),
                                                            ),
                                                            Operand(
                                                                "d_student_weight_parts_2",
                                                                (("V",), ("K",), ("rows_piece_2",)),
                                                                ("V", "K"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        operations=3,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((0, 1, 2),),
                                                        multiplied=("T",),
                                                    ),
                                                    Kernel(
                                                        "linear_jsd_backward_staged5_split_finish",
                                                        "d3c5015ee900",
                                                        (
                                                            Axis(("rows_piece_2",), "looped"),
                                                            Axis(("V", "K"), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "d_student_weight_parts_2",
                                                                (("rows_piece_2",), ("V", "K")),
                                                                ("rows_piece_2", "V", "K"),
                                                            ),
                                                            Operand(
                                                                "d_student_weight",
                                                                (("V", "K"),),
                                                                ("V", "K"),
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
                                                "persistent": (
                                                    Kernel(
                                                        "linear_jsd_backward_staged5_persistent",
                                                        "d001cdf8f98c",
                                                        (
                                                            Axis(("V",), "grid"),
                                                            Axis(("K",), "grid"),
                                                            Axis(("...",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "cast_d_student_logits",
                                                                (("V",), ("...",)),
                                                                ("...", "V"),
                                                            ),
                                                            Operand(
                                                                "student",
                                                                (("K",), ("...",)),
                                                                ("...", "K"),
                                                            ),
                                                            Operand(
                                                                "d_student_weight",
                                                                (("V",), ("K",)),
                                                                ("V", "K"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        operations=3,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((0, 1, 2),),
                                                        multiplied=("T",),
                                                        described=(
                                                            "cast_d_student_logits",
                                                            "student",
                                                        ),
                                                    ),
                                                ),
                                                "library": (
                                                    Kernel(
                                                        "linear_jsd_backward_staged5_library",
                                                        "matmul",
                                                        (
                                                            Axis(("V",), "grid"),
                                                            Axis(("K",), "grid"),
                                                            Axis(("...",), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "student",
                                                                (("K",), ("...",)),
                                                                ("...", "K"),
                                                            ),
                                                            Operand(
                                                                "cast_d_student_logits",
                                                                (("V",), ("...",)),
                                                                ("...", "V"),
                                                            ),
                                                            Operand(
                                                                "d_student_weight",
                                                                (("V",), ("K",)),
                                                                ("V", "K"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        routine="matmul",
                                                    ),
                                                ),
                                            },
                                            "tiled",
                                        ),
                                        Stage(
                                            "linear_jsd_backward_staged6",
                                            {
                                                "pointwise": (
                                                    Kernel(
                                                        "linear_jsd_backward_staged6_pointwise",
                                                        "cc97323eff39",
                                                        (Axis(("...", "K"), "grid"),),
                                                        (
                                                            Operand(
                                                                "d_student_2",
                                                                (("...", "K"),),
                                                                ("...", "K"),
                                                            ),
                                                            Operand(
                                                                "d_student_total",
                                                                (("...", "K"),),
                                                                ("...", "K"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar(
                                                                "eq_v_start_count",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        operations=4,
                                                    ),
                                                ),
                                                "transposed": (
                                                    Kernel(
                                                        "linear_jsd_backward_staged6_transposed",
                                                        "ce6323401774",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("K",), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "d_student_2",
                                                                (("...",), ("K",)),
                                                                ("...", "K"),
                                                            ),
                                                            Operand(
                                                                "d_student_total",
                                                                (("...",), ("K",)),
                                                                ("...", "K"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar(
                                                                "eq_v_start_count",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        operations=4,
                                                    ),
                                                ),
                                                "peeled": (
                                                    Kernel(
                                                        "linear_jsd_backward_staged6_peeled",
                                                        "d0ecfd351f72",
                                                        (Axis(("...", "K"), "grid"),),
                                                        (
                                                            Operand(
                                                                "d_student_2",
                                                                (("...", "K"),),
                                                                ("...", "K"),
                                                            ),
                                                            Operand(
                                                                "d_student_total",
                                                                (("...", "K"),),
                                                                ("...", "K"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar(
                                                                "eq_v_start_count",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        operations=4,
                                                        peeled=("d_student_2", "d_student_total"),
                                                    ),
                                                ),
                                            },
                                            "pointwise",
                                        ),
                                    ),
                                },
                                "sliced",
                                slices=Slices(
                                    {"V": "V_start"},
                                    (
                                        "student_logits",
                                        "teacher_logits",
                                        "cast_d_student_logits",
                                        "student_logits_parts",
                                        "teacher_logits_parts",
                                        "d_student_parts_2",
                                        "d_student_weight_parts_2",
                                        "d_student_2",
                                    ),
                                ),
                            ),
                            Stage(
                                "linear_jsd_backward_staged7",
                                {
                                    "pointwise": (
                                        Kernel(
                                            "linear_jsd_backward_staged7_pointwise",
                                            "34afd8d8d61d",
                                            (Axis(("...", "K"), "grid"),),
                                            (
                                                Operand(
                                                    "d_student_total",
                                                    (("...", "K"),),
                                                    ("...", "K"),
                                                ),
                                                Operand(
                                                    "d_student",
                                                    (("...", "K"),),
                                                    ("...", "K"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            operations=1,
                                        ),
                                    ),
                                    "transposed": (
                                        Kernel(
                                            "linear_jsd_backward_staged7_transposed",
                                            "2dcbc9a1b455",
                                            (Axis(("...",), "grid"), Axis(("K",), "grid")),
                                            (
                                                Operand(
                                                    "d_student_total",
                                                    (("...",), ("K",)),
                                                    ("...", "K"),
                                                ),
                                                Operand(
                                                    "d_student",
                                                    (("...",), ("K",)),
                                                    ("...", "K"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            operations=1,
                                        ),
                                    ),
                                    "peeled": (
                                        Kernel(
                                            "linear_jsd_backward_staged7_peeled",
                                            "2786b4e77a9a",
                                            (Axis(("...", "K"), "grid"),),
                                            (
                                                Operand(
                                                    "d_student_total",
                                                    (("...", "K"),),
                                                    ("...", "K"),
                                                ),
                                                Operand(
                                                    "d_student",
                                                    (("...", "K"),),
                                                    ("...", "K"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            operations=1,
                                            peeled=("d_student_total", "d_student"),
                                        ),
                                    ),
                                },
                                "pointwise",
                            ),
                        ),
                        "whole": (
                            Stage(
                                "linear_jsd_backward_whole1",
                                {
                                    "tiled": (
                                        Kernel(
                                            "linear_jsd_backward_whole1_tiled",
                                            "e9fafdacf512",
                                            (
                                                Axis(("...",), "grid"),
                                                Axis(("V",), "grid"),
                                                Axis(("K",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "student",
                                                    (("...",), ("K",)),
                                                    ("...", "K"),
                                                ),
                                                Operand(
                                                    "student_weight",
                                                    (("V",), ("K",)),
                                                    ("V", "K"),
                                                ),
                                                Operand(
                                                    "student_logits_2",
                                                    (("...",), ("V",)),
                                                    ("...", "V"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=3,
                                            reductions=1,
                                            accumulators=1,
                                            dots=((0, 1, 2),),
                                            multiplied=("T",),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "linear_jsd_backward_whole1_split",
                                            "0f1a8f2db5d5",
                                            (
                                                Axis(("...",), "grid"),
                                                Axis(("V",), "grid"),
                                                Axis(("K",), "split", part="k_piece_2"),
                                            ),
                                            (
                                                Operand(
                                                    "student",
                                                    (("...",), ("K",)),
                                                    ("...", "K"),
                                                ),
                                                Operand(
                                                    "student_weight",
                                                    (("V",), ("K",)),
                                                    ("V", "K"),
                                                ),
                                                Operand(
                                                    "student_logits_parts_2",
                                                    (("...",), ("V",), ("k_piece_2",)),
                                                    ("...", "V"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=3,
                                            reductions=1,
                                            accumulators=1,
                                            dots=((0, 1, 2),),
                                            multiplied=("T",),
                                        ),
                                        Kernel(
                                            "linear_jsd_backward_whole1_split_finish",
                                            "4cad0da8ffef",
                                            (
                                                Axis(("k_piece_2",), "looped"),
                                                Axis(("...", "V"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "student_logits_parts_2",
                                                    (("k_piece_2",), ("...", "V")),
                                                    ("k_piece_2", "...", "V"),
                                                ),
                                                Operand(
                                                    "student_logits_2",
                                                    (("...", "V"),),
                                                    ("...", "V"),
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
                                    "persistent": (
                                        Kernel(
                                            "linear_jsd_backward_whole1_persistent",
                                            "64caf6adec0f",
                                            (
                                                Axis(("...",), "grid"),
                                                Axis(("V",), "grid"),
                                                Axis(("K",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "student",
                                                    (("...",), ("K",)),
                                                    ("...", "K"),
                                                ),
                                                Operand(
                                                    "student_weight",
                                                    (("V",), ("K",)),
                                                    ("V", "K"),
                                                ),
                                                Operand(
                                                    "student_logits_2",
                                                    (("...",), ("V",)),
                                                    ("...", "V"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=3,
                                            reductions=1,
                                            accumulators=1,
                                            dots=((0, 1, 2),),
                                            multiplied=("T",),
                                            described=("student", "student_weight"),
                                        ),
                                    ),
                                    "library": (
                                        Kernel(
                                            "linear_jsd_backward_whole1_library",
                                            "matmul",
                                            (
                                                Axis(("...",), "grid"),
                                                Axis(("V",), "grid"),
                                                Axis(("K",), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "student",
                                                    (("...",), ("K",)),
                                                    ("...", "K"),
                                                ),
                                                Operand(
                                                    "student_weight",
                                                    (("V",), ("K",)),
                                                    ("V", "K"),
                                                ),
                                                Operand(
                                                    "student_logits_2",
                                                    (("...",), ("V",)),
                                                    ("...", "V"),
                                                    written=True,
                                                ),
                                            ),
                                            routine="matmul",
                                        ),
                                    ),
                                },
                                "tiled",
                            ),
                            Stage(
                                "linear_jsd_backward_whole2",
                                {
                                    "tiled": (
                                        Kernel(
                                            "linear_jsd_backward_whole2_tiled",
                                            "09d4c4d4d5a7",
                                            (
                                                Axis(("...",), "grid"),
                                                Axis(("V",), "grid"),
                                                Axis(("J",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "teacher",
                                                    (("...",), ("J",)),
                                                    ("...", "J"),
                                                ),
                                                Operand(
                                                    "teacher_weight",
                                                    (("V",), ("J",)),
                                                    ("V", "J"),
                                                ),
                                                Operand(
                                                    "teacher_logits_2",
                                                    (("...",), ("V",)),
                                                    ("...", "V"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=3,
                                            reductions=1,
                                            accumulators=1,
                                            dots=((0, 1, 2),),
                                            multiplied=("T",),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "linear_jsd_backward_whole2_split",
                                            "52cbda62706f",
                                            (
                                                Axis(("...",), "grid"),
                                                Axis(("V",), "grid"),
                                                Axis(("J",), "split", part="j_piece_2"),
                                            ),
                                            (
                                                Operand(
                                                    "teacher",
                                                    (("...",), ("J",)),
                                                    ("...", "J"),
                                                ),
                                                Operand(
                                                    "teacher_weight",
                                                    (("V",), ("J",)),
                                                    ("V", "J"),
                                                ),
                                                Operand(
                                                    "teacher_logits_parts_2",
                                                    (("...",), ("V",), ("j_piece_2",)),
                                                    ("...", "V"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=3,
                                            reductions=1,
                                            accumulators=1,
                                            dots=((0, 1, 2),),
                                            multiplied=("T",),
                                        ),
                                        Kernel(
                                            "linear_jsd_backward_whole2_split_finish",
                                            "6ff4c0e17a7e",
                                            (
                                                Axis(("j_piece_2",), "looped"),
                                                Axis(("...", "V"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "teacher_logits_parts_2",
                                                    (("j_piece_2",), ("...", "V")),
                                                    ("j_piece_2", "...", "V"),
                                                ),
                                                Operand(
                                                    "teacher_logits_2",
                                                    (("...", "V"),),
                                                    ("...", "V"),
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
                                    "persistent": (
                                        Kernel(
                                            "linear_jsd_backward_whole2_persistent",
                                            "df9d7b04be8b",
                                            (
                                                Axis(("...",), "grid"),
                                                Axis(("V",), "grid"),
                                                Axis(("J",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "teacher",
                                                    (("...",), ("J",)),
                                                    ("...", "J"),
                                                ),
                                                Operand(
                                                    "teacher_weight",
                                                    (("V",), ("J",)),
                                                    ("V", "J"),
                                                ),
                                                Operand(
                                                    "teacher_logits_2",
                                                    (("...",), ("V",)),
                                                    ("...", "V"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=3,
                                            reductions=1,
                                            accumulators=1,
                                            dots=((0, 1, 2),),
                                            multiplied=("T",),
                                            described=("teacher", "teacher_weight"),
                                        ),
                                    ),
                                    "library": (
                                        Kernel(
                                            "linear_jsd_backward_whole2_library",
                                            "matmul",
                                            (
                                                Axis(("...",), "grid"),
                                                Axis(("V",), "grid"),
                                                Axis(("J",), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "teacher",
                                                    (("...",), ("J",)),
                                                    ("...", "J"),
                                                ),
                                                Operand(
                                                    "teacher_weight",
                                                    (("V",), ("J",)),
                                                    ("V", "J"),
                                                ),
                                                Operand(
                                                    "teacher_logits_2",
                                                    (("...",), ("V",)),
                                                    ("...", "V"),
                                                    written=True,
                                                ),
                                            ),
                                            routine="matmul",
                                        ),
                                    ),
                                },
                                "tiled",
                            ),
                            Stage(
                                "linear_jsd_backward_whole3",
                                {
                                    "pointwise": (
                                        Kernel(
                                            "linear_jsd_backward_whole3_pointwise",
                                            "446cd5847db9",
                                            (Axis(("...",), "grid"), Axis(("V",), "grid")),
                                            (
                                                Operand("d_loss", (), ()),
                                                Operand(
                                                    "student_logits_2",
                                                    (("...",), ("V",)),
                                                    ("...", "V"),
                                                ),
                                                Operand(
                                                    "teacher_logits_2",
                                                    (("...",), ("V",)),
                                                    ("...", "V"),
                                                ),
                                                Operand("saved_sum", (("...",),), ("...",)),
                                                Operand("saved_peak", (("...",),), ("...",)),
                                                Operand(
                                                    "saved_log_denominator",
                                                    (("...",),),
                                                    ("...",),
                                                ),
                                                Operand("saved_normaliser", (("...",),), ("...",)),
                                                Operand("saved_peak_2", (("...",),), ("...",)),
                                                Operand(
                                                    "saved_normaliser_2",
                                                    (("...",),),
                                                    ("...",),
                                                ),
                                                Operand(
                                                    "cast_d_student_logits_2",
                                                    (("...",), ("V",)),
                                                    ("...", "V"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("div_rows_count", "float", "plan"),
                                                Scalar("gt_v_count", "bool", "plan"),
                                                Scalar("sub_beta", "float", "call"),
                                                Scalar("beta", "float", "call"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            operations=43,
                                        ),
                                    ),
                                    "peeled": (
                                        Kernel(
                                            "linear_jsd_backward_whole3_peeled",
                                            "d160ae135f53",
                                            (Axis(("...",), "single"), Axis(("V",), "grid")),
                                            (
                                                Operand(
                                                    "student_logits_2",
                                                    (("...",), ("V",)),
                                                    ("...", "V"),
                                                ),
                                                Operand("d_loss", (), ()),
                                                Operand("saved_peak", (("...",),), ("...",)),
                                                Operand(
                                                    "saved_log_denominator",
                                                    (("...",),),
                                                    ("...",),
                                                ),
                                                Operand("saved_normaliser", (("...",),), ("...",)),
                                                Operand("saved_peak_2", (("...",),), ("...",)),
                                                Operand(
                                                    "saved_normaliser_2",
                                                    (("...",),),
                                                    ("...",),
                                                ),
                                                Operand("saved_sum", (("...",),), ("...",)),
                                                Operand(
                                                    "teacher_logits_2",
                                                    (("V",), ("...",)),
                                                    ("...", "V"),
                                                ),
                                                Operand(
                                                    "cast_d_student_logits_2",
                                                    (("V",), ("...",)),
                                                    ("...", "V"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("div_rows_count", "float", "plan"),
                                                Scalar("gt_v_count", "bool", "plan"),
                                                Scalar("sub_beta", "float", "call"),
                                                Scalar("beta", "float", "call"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            operations=43,
                                            peeled=(
                                                "student_logits_2",
                                                "teacher_logits_2",
                                                "cast_d_student_logits_2",
                                            ),
                                        ),
                                    ),
                                },
                                "pointwise",
                            ),
                            Stage(
                                "linear_jsd_backward_whole4",
                                {
                                    "tiled": (
                                        Kernel(
                                            "linear_jsd_backward_whole4_tiled",
                                            "e52c20783b66",
                                            (
                                                Axis(("...",), "grid"),
                                                Axis(("K",), "grid"),
                                                Axis(("V",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "cast_d_student_logits_2",
                                                    (("...",), ("V",)),
                                                    ("...", "V"),
                                                ),
                                                Operand(
                                                    "student_weight",
                                                    (("K",), ("V",)),
                                                    ("V", "K"),
                                                ),
                                                Operand(
                                                    "d_student",
                                                    (("...",), ("K",)),
                                                    ("...", "K"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=3,
                                            reductions=1,
                                            accumulators=1,
                                            dots=((0, 1, 2),),
                                            multiplied=("T",),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "linear_jsd_backward_whole4_split",
                                            "7a2b964d1124",
                                            (
                                                Axis(("...",), "grid"),
                                                Axis(("K",), "grid"),
                                                Axis(("V",), "split", part="v_piece_3"),
                                            ),
                                            (
                                                Operand(
                                                    "cast_d_student_logits_2",
                                                    (("...",), ("V",)),
                                                    ("...", "V"),
                                                ),
                                                Operand(
                                                    "student_weight",
                                                    (("K",), ("V",)),
                                                    ("V", "K"),
                                                ),
                                                Operand(
                                                    "d_student_parts_3",
                                                    (("...",), ("K",), ("v_piece_3",)),
                                                    ("...", "K"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=3,
                                            reductions=1,
                                            accumulators=1,
                                            dots=((0, 1, 2),),
                                            multiplied=("T",),
                                        ),
                                        Kernel(
                                            "linear_jsd_backward_whole4_split_finish",
                                            "60c2c22f1b4c",
                                            (
                                                Axis(("v_piece_3",), "looped"),
                                                Axis(("...", "K"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "d_student_parts_3",
                                                    (("v_piece_3",), ("...", "K")),
                                                    ("v_piece_3", "...", "K"),
                                                ),
                                                Operand(
                                                    "d_student",
                                                    (("...", "K"),),
                                                    ("...", "K"),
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
                                    "persistent": (
                                        Kernel(
                                            "linear_jsd_backward_whole4_persistent",
                                            "149ca423b2e7",
                                            (
                                                Axis(("...",), "grid"),
                                                Axis(("K",), "grid"),
                                                Axis(("V",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "cast_d_student_logits_2",
                                                    (("...",), ("V",)),
                                                    ("...", "V"),
                                                ),
                                                Operand(
                                                    "student_weight",
                                                    (("K",), ("V",)),
                                                    ("V", "K"),
                                                ),
                                                Operand(
                                                    "d_student",
                                                    (("...",), ("K",)),
                                                    ("...", "K"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=3,
                                            reductions=1,
                                            accumulators=1,
                                            dots=((0, 1, 2),),
                                            multiplied=("T",),
                                            described=("cast_d_student_logits_2", "student_weight"),
                                        ),
                                    ),
                                    "library": (
                                        Kernel(
                                            "linear_jsd_backward_whole4_library",
                                            "matmul",
                                            (
                                                Axis(("...",), "grid"),
                                                Axis(("K",), "grid"),
                                                Axis(("V",), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "student_weight",
                                                    (("K",), ("V",)),
                                                    ("V", "K"),
                                                ),
                                                Operand(
                                                    "cast_d_student_logits_2",
                                                    (("...",), ("V",)),
                                                    ("...", "V"),
                                                ),
                                                Operand(
                                                    "d_student",
                                                    (("...",), ("K",)),
                                                    ("...", "K"),
                                                    written=True,
                                                ),
                                            ),
                                            routine="matmul",
                                        ),
                                    ),
                                },
                                "tiled",
                            ),
                            Stage(
                                "linear_jsd_backward_whole5",
                                {
                                    "tiled": (
                                        Kernel(
                                            "linear_jsd_backward_whole5_tiled",
                                            "000e9dd8399a",
                                            (
                                                Axis(("V",), "grid"),
                                                Axis(("K",), "grid"),
                                                Axis(("...",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "cast_d_student_logits_2",
                                                    (("V",), ("...",)),
                                                    ("...", "V"),
                                                ),
                                                Operand(
                                                    "student",
                                                    (("K",), ("...",)),
                                                    ("...", "K"),
                                                ),
                                                Operand(
                                                    "d_student_weight",
                                                    (("V",), ("K",)),
                                                    ("V", "K"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=3,
                                            reductions=1,
                                            accumulators=1,
                                            dots=((0, 1, 2),),
                                            multiplied=("T",),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "linear_jsd_backward_whole5_split",
                                            "cb8e9e3163ae",
                                            (
                                                Axis(("V",), "grid"),
                                                Axis(("K",), "grid"),
                                                Axis(("...",), "split", part="rows_piece_3"),
                                            ),
                                            (
                                                Operand(
                                                    "cast_d_student_logits_2",
                                                    (("V",), ("...",)),
                                                    ("...", "V"),
                                                ),
                                                Operand(
                                                    "student",
                                                    (("K",), ("...",)),
                                                    ("...", "K"),
                                                ),
                                                Operand(
                                                    "d_student_weight_parts_3",
                                                    (("V",), ("K",), ("rows_piece_3",)),
                                                    ("V", "K"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=3,
                                            reductions=1,
                                            accumulators=1,
                                            dots=((0, 1, 2),),
                                            multiplied=("T",),
                                        ),
                                        Kernel(
                                            "linear_jsd_backward_whole5_split_finish",
                                            "4de53e1330bf",
                                            (
                                                Axis(("rows_piece_3",), "looped"),
                                                Axis(("V", "K"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "d_student_weight_parts_3",
                                                    (("rows_piece_3",), ("V", "K")),
                                                    ("rows_piece_3", "V", "K"),
                                                ),
                                                Operand(
                                                    "d_student_weight",
                                                    (("V", "K"),),
                                                    ("V", "K"),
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
                                    "persistent": (
                                        Kernel(
                                            "linear_jsd_backward_whole5_persistent",
                                            "06cc6c341dc3",
                                            (
                                                Axis(("V",), "grid"),
                                                Axis(("K",), "grid"),
                                                Axis(("...",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "cast_d_student_logits_2",
                                                    (("V",), ("...",)),
                                                    ("...", "V"),
                                                ),
                                                Operand(
                                                    "student",
                                                    (("K",), ("...",)),
                                                    ("...", "K"),
                                                ),
                                                Operand(
                                                    "d_student_weight",
                                                    (("V",), ("K",)),
                                                    ("V", "K"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=3,
                                            reductions=1,
                                            accumulators=1,
                                            dots=((0, 1, 2),),
                                            multiplied=("T",),
                                            described=("cast_d_student_logits_2", "student"),
                                        ),
                                    ),
                                    "library": (
                                        Kernel(
                                            "linear_jsd_backward_whole5_library",
                                            "matmul",
                                            (
                                                Axis(("V",), "grid"),
                                                Axis(("K",), "grid"),
                                                Axis(("...",), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "student",
                                                    (("K",), ("...",)),
                                                    ("...", "K"),
                                                ),
                                                Operand(
                                                    "cast_d_student_logits_2",
                                                    (("V",), ("...",)),
                                                    ("...", "V"),
                                                ),
                                                Operand(
                                                    "d_student_weight",
                                                    (("V",), ("K",)),
                                                    ("V", "K"),
                                                    written=True,
                                                ),
                                            ),
                                            routine="matmul",
                                        ),
                                    ),
                                },
                                "tiled",
                            ),
                        ),
                    },
                    "staged",
                ),
            ),
            conditions={
                "d_student_parts": "has_d_student",
                "d_student_weight_parts": "has_d_student_weight",
                "d_student_2": "has_d_student",
                "d_student_total": "has_d_student",
                "student_logits": "or_has_d_student",
                "teacher_logits": "or_has_d_student",
                "cast_d_student_logits": "or_has_d_student",
                "student_logits_parts": "or_has_d_student",
                "teacher_logits_parts": "or_has_d_student",
                "d_student_parts_2": "has_d_student",
                "d_student_weight_parts_2": "has_d_student_weight",
                "student_logits_2": "or_has_d_student",
                "teacher_logits_2": "or_has_d_student",
                "cast_d_student_logits_2": "or_has_d_student",
                "student_logits_parts_2": "or_has_d_student",
                "teacher_logits_parts_2": "or_has_d_student",
                "d_student_parts_3": "has_d_student",
                "d_student_weight_parts_3": "has_d_student_weight",
            },
        ),
        {"student": "d_student", "student_weight": "d_student_weight"},
    ),
)
