"""What the planner knows of the kernels of linear_cross_entropy. Written by opspec: change the spec."""

from opspec.runtime import host
from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Slices, Stage


def linear_cross_entropy_forward_scalars(call, attrs, given):
    has_softcap = "softcap" in given
    div_softcap = host.div(1.0, attrs["softcap"] if has_softcap else 0)
    softcap = attrs["softcap"] if has_softcap else 0
    v_count = float(call.sizes["V"])
    has_z_loss = "z_loss" in given
    z_loss = attrs["z_loss"] if has_z_loss else 0
    has_saved_peak = "saved_peak" in given
    has_saved_denominator = "saved_denominator" in given
    has_label_smoothing = "label_smoothing" in given
    ignore_index = attrs["ignore_index"]
    v_count_2 = call.sizes["V"]
    label_smoothing = attrs["label_smoothing"] if has_label_smoothing else 0
    gt_label_smoothing = label_smoothing > 0.0
    has_saved_sum = "saved_sum" in given
    return {
        "div_softcap": div_softcap,
        "softcap": softcap,
        "has_softcap": has_softcap,
        "v_count": v_count,
        "z_loss": z_loss,
        "has_z_loss": has_z_loss,
        "has_saved_peak": has_saved_peak,
        "has_saved_denominator": has_saved_denominator,
        "has_label_smoothing": has_label_smoothing,
        "ignore_index": ignore_index,
        "v_count_2": v_count_2,
        "label_smoothing": label_smoothing,
        "gt_label_smoothing": gt_label_smoothing,
        "has_saved_sum": has_saved_sum,
    }


def linear_cross_entropy_backward_scalars(call, attrs, given):
    or_has_d_x = "d_x" in given or "d_weight" in given
    ignore_index = attrs["ignore_index"] if or_has_d_x else 0
    has_softcap = "softcap" in given
    or_has_softcap = has_softcap and "d_x" in given or (has_softcap and "d_weight" in given)
    div_softcap = host.div(1.0, attrs["softcap"] if or_has_softcap else 0)
    softcap = attrs["softcap"] if or_has_softcap else 0
    has_label_smoothing = "label_smoothing" in given
    or_has_label_smoothing = has_label_smoothing and "d_x" in given or (has_label_smoothing and "d_weight" in given)
    label_smoothing = attrs["label_smoothing"] if or_has_label_smoothing else 0
    gt_label_smoothing = label_smoothing > 0.0
    div_v_count = host.div(1.0, float(call.sizes["V"]))
    has_z_loss = "z_loss" in given
    or_has_z_loss = has_z_loss and "d_x" in given or (has_z_loss and "d_weight" in given)
    z_loss = attrs["z_loss"] if or_has_z_loss else 0
    v_start_count = call.sizes["V_start"]
    reach = call.sizes["V"] + v_start_count
    eq_v_start_count = v_start_count == 0
    has_d_x = "d_x" in given
    has_d_weight = "d_weight" in given
    return {
        "ignore_index": ignore_index,
        "div_softcap": div_softcap,
        "softcap": softcap,
        "has_softcap": has_softcap,
        "label_smoothing": label_smoothing,
        "gt_label_smoothing": gt_label_smoothing,
        "has_label_smoothing": has_label_smoothing,
        "div_v_count": div_v_count,
        "z_loss": z_loss,
        "has_z_loss": has_z_loss,
        "v_start_count": v_start_count,
        "reach": reach,
        "eq_v_start_count": eq_v_start_count,
        "has_d_x": has_d_x,
        "has_d_weight": has_d_weight,
        "or_has_d_x": or_has_d_x,
    }


PROGRAMS = (
    Programs(
        {"T": "float"},
        Program(
            (
                Declared("x", "T", ("...", "K")),
                Declared("weight", "T", ("V", "K")),
                Declared("target", "int64", ("...",)),
            ),
            (
                Declared("loss", "float32", ()),
                Declared("saved_sum", "_float", (), optional=True),
                Declared("saved_peak", "_float", ("...",), optional=True),
                Declared("saved_denominator", "_float", ("...",), optional=True),
            ),
            (
                Declared("where_valid", "_float", ("...",)),
                Declared("div_z", "_float", ("...",)),
                Declared("lse", "_float", ("...",)),
                Declared("penalty", "_float", ("...",)),
                Declared("sum_z_parts", "_float", ("v_piece", "...")),
                Declared("peak_parts", "_float", ("v_piece", "...")),
                Declared("denominator_parts", "_float", ("v_piece", "...")),
                Declared("sum_z_parts_2", "_float", ("v_piece_2", "...")),
                Declared("peak_parts_2", "_float", ("v_piece_2", "...")),
                Declared("denominator_parts_2", "_float", ("v_piece_2", "...")),
                Declared("sum_x_parts", "_float", ("k_piece", "...")),
                Declared("sum_valid_parts", "int64", ("rows_piece",)),
                Declared("sum_where_valid_parts", "_float", ("rows_piece",)),
                Declared("sum_z", "_float", ("...",)),
                Declared("peak", "_float", ("...",)),
                Declared("denominator", "_float", ("...",)),
                Declared("z", "_float", ("...", "V")),
                Declared("logits_parts", "_float", ("k_piece_2", "...", "V")),
                Declared("logits", "_float", ("...", "V")),
                Declared("sum_z_parts_3", "_float", ("v_piece_3", "...")),
                Declared("peak_parts_3", "_float", ("v_piece_3", "...")),
                Declared("denominator_parts_3", "_float", ("v_piece_3", "...")),
                Declared("where_valid_2", "_float", ("...",)),
                Declared("sum_x_parts_2", "_float", ("k_piece_3", "...")),
                Declared("sum_valid_parts_2", "int64", ("rows_piece_2",)),
                Declared("sum_where_valid_2_parts", "_float", ("rows_piece_2",)),
            ),
            linear_cross_entropy_forward_scalars,
            (
                Stage(
                    "linear_cross_entropy_forward",
                    {
                        "streamed": (
                            Stage(
                                "linear_cross_entropy_forward_tiles1",
                                {
                                    "streamed": (
                                        Kernel(
                                            "linear_cross_entropy_forward_tiles1_streamed",
                                            "47a5d7ab41e3",
                                            (
                                                Axis(("...",), "grid"),
                                                Axis(("V",), "looped"),
                                                Axis(("K",), "resident"),
                                            ),
                                            (
                                                Operand("x", (("...",), ("K",)), ("...", "K")),
                                                Operand("weight", (("V",), ("K",)), ("V", "K")),
                                                Operand(
                                                    "saved_peak",
                                                    (("...",),),
                                                    ("...",),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "saved_denominator",
                                                    (("...",),),
                                                    ("...",),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "div_z",
                                                    (("...",),),
                                                    ("...",),
                                                    written=True,
                                                ),
                                                Operand("lse", (("...",),), ("...",), written=True),
                                                Operand(
                                                    "penalty",
                                                    (("...",),),
                                                    ("...",),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("div_softcap", "float", "call"),
                                                Scalar("softcap", "float", "call"),
                                                Scalar("has_softcap", "bool", "variant"),
                                                Scalar("v_count", "float", "plan"),
                                                Scalar("z_loss", "float", "call"),
                                                Scalar("has_z_loss", "bool", "variant"),
                                                Scalar("has_saved_peak", "bool", "plan"),
                                                Scalar("has_saved_denominator", "bool", "plan"),
                                                Scalar("has_label_smoothing", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=4,
                                            accumulators=1,
                                            dots=((0, 1, 2),),
                                            multiplied=("T",),
                                            pairs=True,
                                            copied=("weight",),
                                            phased=True,
                                        ),
                                    ),
                                    "streamed_split": (
                                        Kernel(
                                            "linear_cross_entropy_forward_tiles1_streamed_split",
                                            "212f24e2bbd7",
                                            (
                                                Axis(("...",), "grid"),
                                                Axis(("V",), "split", part="v_piece"),
                                                Axis(("K",), "resident"),
                                            ),
                                            (
                                                Operand("x", (("...",), ("K",)), ("...", "K")),
                                                Operand("weight", (("V",), ("K",)), ("V", "K")),
                                                Operand(
                                                    "sum_z_parts",
                                                    (("...",), ("v_piece",)),
                                                    ("...",),
                                                    written=True,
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
                                            ),
                                            scalars=(
                                                Scalar("div_softcap", "float", "call"),
                                                Scalar("softcap", "float", "call"),
                                                Scalar("has_softcap", "bool", "variant"),
                                                Scalar("has_label_smoothing", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=4,
                                            accumulators=1,
                                            dots=((0, 1, 2),),
                                            multiplied=("T",),
                                            pairs=True,
                                            copied=("weight",),
                                            phased=True,
                                        ),
                                        Kernel(
                                            "linear_cross_entropy_forward_tiles1_streamed_split_finish",
                                            "f29d3b5b15ab",
                                            (Axis(("v_piece",), "looped"), Axis(("...",), "grid")),
                                            (
                                                Operand(
                                                    "sum_z_parts",
                                                    (("v_piece",), ("...",)),
                                                    ("v_piece", "..."),
                                                ),
                                                Operand(
                                                    "peak_parts",
                                                    (("v_piece",), ("...",)),
                                                    ("v_piece", "..."),
                                                ),
                                                Operand(
                                                    "denominator_parts",
                                                    (("v_piece",), ("...",)),
                                                    ("v_piece", "..."),
                                                ),
                                                Operand(
                                                    "saved_peak",
                                                    (("...",),),
                                                    ("...",),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "saved_denominator",
                                                    (("...",),),
                                                    ("...",),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "div_z",
                                                    (("...",),),
                                                    ("...",),
                                                    written=True,
                                                ),
                                                Operand("lse", (("...",),), ("...",), written=True),
                                                Operand(
                                                    "penalty",
                                                    (("...",),),
                                                    ("...",),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("has_label_smoothing", "bool", "variant"),
                                                Scalar("v_count", "float", "plan"),
                                                Scalar("z_loss", "float", "call"),
                                                Scalar("has_z_loss", "bool", "variant"),
                                                Scalar("has_saved_peak", "bool", "plan"),
                                                Scalar("has_saved_denominator", "bool", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=2,
                                            reductions=3,
                                            accumulators=2,
                                            folds=(0,),
                                        ),
                                    ),
                                    "nested": (
                                        Kernel(
                                            "linear_cross_entropy_forward_tiles1_nested",
                                            "fc05fe81442d",
                                            (
                                                Axis(("...",), "grid"),
                                                Axis(("V",), "looped"),
                                                Axis(("K",), "looped"),
                                            ),
                                            (
                                                Operand("x", (("...",), ("K",)), ("...", "K")),
                                                Operand("weight", (("V",), ("K",)), ("V", "K")),
                                                Operand(
                                                    "saved_peak",
                                                    (("...",),),
                                                    ("...",),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "saved_denominator",
                                                    (("...",),),
                                                    ("...",),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "div_z",
                                                    (("...",),),
                                                    ("...",),
                                                    written=True,
                                                ),
                                                Operand("lse", (("...",),), ("...",), written=True),
                                                Operand(
                                                    "penalty",
                                                    (("...",),),
                                                    ("...",),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("div_softcap", "float", "call"),
                                                Scalar("softcap", "float", "call"),
                                                Scalar("has_softcap", "bool", "variant"),
                                                Scalar("v_count", "float", "plan"),
                                                Scalar("z_loss", "float", "call"),
                                                Scalar("has_z_loss", "bool", "variant"),
                                                Scalar("has_saved_peak", "bool", "plan"),
                                                Scalar("has_saved_denominator", "bool", "plan"),
                                                Scalar("has_label_smoothing", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=4,
                                            accumulators=2,
                                            dots=((0, 1, 2),),
                                            multiplied=("T",),
                                            pairs=True,
                                            copied=("x", "weight"),
                                            phased=True,
                                        ),
                                    ),
                                    "nested_split": (
                                        Kernel(
                                            "linear_cross_entropy_forward_tiles1_nested_split",
                                            "e0d36123231d",
                                            (
                                                Axis(("...",), "grid"),
                                                Axis(("V",), "split", part="v_piece_2"),
                                                Axis(("K",), "looped"),
                                            ),
                                            (
                                                Operand("x", (("...",), ("K",)), ("...", "K")),
                                                Operand("weight", (("V",), ("K",)), ("V", "K")),
                                                Operand(
                                                    "sum_z_parts_2",
                                                    (("...",), ("v_piece_2",)),
                                                    ("...",),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "peak_parts_2",
                                                    (("...",), ("v_piece_2",)),
                                                    ("...",),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "denominator_parts_2",
                                                    (("...",), ("v_piece_2",)),
                                                    ("...",),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("div_softcap", "float", "call"),
                                                Scalar("softcap", "float", "call"),
                                                Scalar("has_softcap", "bool", "variant"),
                                                Scalar("has_label_smoothing", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=4,
                                            accumulators=2,
                                            dots=((0, 1, 2),),
                                            multiplied=("T",),
                                            pairs=True,
                                            copied=("x", "weight"),
                                            phased=True,
                                        ),
                                        Kernel(
                                            "linear_cross_entropy_forward_tiles1_nested_split_finish",
                                            "b1ae58bfede9",
                                            (
                                                Axis(("v_piece_2",), "looped"),
                                                Axis(("...",), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "sum_z_parts_2",
                                                    (("v_piece_2",), ("...",)),
                                                    ("v_piece_2", "..."),
                                                ),
                                                Operand(
                                                    "peak_parts_2",
                                                    (("v_piece_2",), ("...",)),
                                                    ("v_piece_2", "..."),
                                                ),
                                                Operand(
                                                    "denominator_parts_2",
                                                    (("v_piece_2",), ("...",)),
                                                    ("v_piece_2", "..."),
                                                ),
                                                Operand(
                                                    "saved_peak",
                                                    (("...",),),
                                                    ("...",),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "saved_denominator",
                                                    (("...",),),
                                                    ("...",),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "div_z",
                                                    (("...",),),
                                                    ("...",),
                                                    written=True,
                                                ),
                                                Operand("lse", (("...",),), ("...",), written=True),
                                                Operand(
                                                    "penalty",
                                                    (("...",),),
                                                    ("...",),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("has_label_smoothing", "bool", "variant"),
                                                Scalar("v_count", "float", "plan"),
                                                Scalar("z_loss", "float", "call"),
                                                Scalar("has_z_loss", "bool", "variant"),
                                                Scalar("has_saved_peak", "bool", "plan"),
                                                Scalar("has_saved_denominator", "bool", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=2,
                                            reductions=3,
                                            accumulators=2,
                                            folds=(0,),
                                        ),
                                    ),
                                },
                                "streamed",
                            ),
                            Stage(
                                "linear_cross_entropy_forward_tiles2",
                                {
                                    "looped": (
                                        Kernel(
                                            "linear_cross_entropy_forward_tiles2_looped",
                                            "cbb5819bb481",
                                            (Axis(("...",), "grid"), Axis(("K",), "looped")),
                                            (
                                                Operand("x", (("...",), ("K",)), ("...", "K")),
                                                Operand("target", (("...",),), ("...",)),
                                                Operand("weight", (("K",), ("V",)), ("K", "...")),
                                                Operand("div_z", (("...",),), ("...",)),
                                                Operand("lse", (("...",),), ("...",)),
                                                Operand("penalty", (("...",),), ("...",)),
                                                Operand(
                                                    "where_valid",
                                                    (("...",),),
                                                    ("...",),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("ignore_index", "int", "call"),
                                                Scalar("v_count_2", "int", "plan"),
                                                Scalar("has_label_smoothing", "bool", "variant"),
                                                Scalar("div_softcap", "float", "call"),
                                                Scalar("softcap", "float", "call"),
                                                Scalar("has_softcap", "bool", "variant"),
                                                Scalar("label_smoothing", "float", "call"),
                                                Scalar("gt_label_smoothing", "bool", "call"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(1,),
                                            asserts=True,
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "linear_cross_entropy_forward_tiles2_split",
                                            "e434fcb6489f",
                                            (
                                                Axis(("...",), "grid"),
                                                Axis(("K",), "split", part="k_piece"),
                                            ),
                                            (
                                                Operand("x", (("...",), ("K",)), ("...", "K")),
                                                Operand("target", (("...",),), ("...",)),
                                                Operand("weight", (("K",), ("V",)), ("K", "...")),
                                                Operand(
                                                    "sum_x_parts",
                                                    (("...",), ("k_piece",)),
                                                    ("...",),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("ignore_index", "int", "call"),
                                                Scalar("v_count_2", "int", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(1,),
                                            asserts=True,
                                        ),
                                        Kernel(
                                            "linear_cross_entropy_forward_tiles2_split_finish",
                                            "82e7199ac745",
                                            (Axis(("k_piece",), "looped"), Axis(("...",), "grid")),
                                            (
                                                Operand(
                                                    "sum_x_parts",
                                                    (("k_piece",), ("...",)),
                                                    ("k_piece", "..."),
                                                ),
                                                Operand("target", (("...",),), ("...",)),
                                                Operand("div_z", (("...",),), ("...",)),
                                                Operand("lse", (("...",),), ("...",)),
                                                Operand("penalty", (("...",),), ("...",)),
                                                Operand(
                                                    "where_valid",
                                                    (("...",),),
                                                    ("...",),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("has_label_smoothing", "bool", "variant"),
                                                Scalar("ignore_index", "int", "call"),
                                                Scalar("div_softcap", "float", "call"),
                                                Scalar("softcap", "float", "call"),
                                                Scalar("has_softcap", "bool", "variant"),
                                                Scalar("label_smoothing", "float", "call"),
                                                Scalar("gt_label_smoothing", "bool", "call"),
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
                            Stage(
                                "linear_cross_entropy_forward_tiles3",
                                {
                                    "looped": (
                                        Kernel(
                                            "linear_cross_entropy_forward_tiles3_looped",
                                            "d0d603a192d8",
                                            (Axis(("...",), "looped"),),
                                            (
                                                Operand("target", (("...",),), ("...",)),
                                                Operand("where_valid", (("...",),), ("...",)),
                                                Operand("loss", (), (), written=True),
                                                Operand("saved_sum", (), (), written=True),
                                            ),
                                            scalars=(
                                                Scalar("ignore_index", "int", "call"),
                                                Scalar("has_saved_sum", "bool", "plan"),
                                            ),
                                            dtypes=("_float",),
                                            passes=1,
                                            reductions=2,
                                            accumulators=2,
                                            folds=(0,),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "linear_cross_entropy_forward_tiles3_split",
                                            "932d9882569e",
                                            (Axis(("...",), "split", part="rows_piece"),),
                                            (
                                                Operand("target", (("...",),), ("...",)),
                                                Operand("where_valid", (("...",),), ("...",)),
                                                Operand(
                                                    "sum_valid_parts",
                                                    (("rows_piece",),),
                                                    (),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "sum_where_valid_parts",
                                                    (("rows_piece",),),
                                                    (),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(Scalar("ignore_index", "int", "call"),),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=2,
                                            accumulators=2,
                                            folds=(0,),
                                        ),
                                        Kernel(
                                            "linear_cross_entropy_forward_tiles3_split_finish",
                                            "0106d5a5ae81",
                                            (Axis(("rows_piece",), "looped"),),
                                            (
                                                Operand(
                                                    "sum_valid_parts",
                                                    (("rows_piece",),),
                                                    ("rows_piece",),
                                                ),
                                                Operand(
                                                    "sum_where_valid_parts",
                                                    (("rows_piece",),),
                                                    ("rows_piece",),
                                                ),
                                                Operand("loss", (), (), written=True),
                                                Operand("saved_sum", (), (), written=True),
                                            ),
                                            scalars=(Scalar("has_saved_sum", "bool", "plan"),),
                                            dtypes=("_float",),
                                            passes=1,
                                            reductions=2,
                                            accumulators=2,
                                            folds=(0,),
                                        ),
                                    ),
                                },
                                "looped",
                            ),
                        ),
                        "staged": (
                            Stage(
                                "linear_cross_entropy_forward_staged1_slices",
                                {
                                    "sliced": (
                                        Stage(
                                            "linear_cross_entropy_forward_staged1",
                                            {
                                                "tiled": (
                                                    Kernel(
                                                        "linear_cross_entropy_forward_staged1_tiled",
                                                        "c540cd50a10c",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("V",), "grid"),
                                                            Axis(("K",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "x",
                                                                (("...",), ("K",)),
                                                                ("...", "K"),
                                                            ),
                                                            Operand(
                                                                "weight",
                                                                (("V",), ("K",)),
                                                                ("V", "K"),
                                                            ),
                                                            Operand(
                                                                "z",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar("div_softcap", "float", "call"),
                                                            Scalar("softcap", "float", "call"),
                                                            Scalar(
                                                                "has_softcap",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((0, 1, 2),),
                                                        multiplied=("T",),
                                                    ),
                                                ),
                                                "split": (
                                                    Kernel(
                                                        "linear_cross_entropy_forward_staged1_split",
                                                        "ecd7c5fe89a2",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("V",), "grid"),
                                                            Axis(("K",), "split", part="k_piece_2"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "x",
                                                                (("...",), ("K",)),
                                                                ("...", "K"),
                                                            ),
                                                            Operand(
                                                                "weight",
                                                                (("V",), ("K",)),
                                                                ("V", "K"),
                                                            ),
                                                            Operand(
                                                                "logits_parts",
                                                                (("...",), ("V",), ("k_piece_2",)),
                                                                ("...", "V"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((0, 1, 2),),
                                                        multiplied=("T",),
                                                    ),
                                                    Kernel(
                                                        "linear_cross_entropy_forward_staged1_split_finish",
                                                        "5fce3d0e79da",
                                                        (
                                                            Axis(("k_piece_2",), "looped"),
                                                            Axis(("...", "V"), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "logits_parts",
                                                                (("k_piece_2",), ("...", "V")),
                                                                ("k_piece_2", "...", "V"),
                                                            ),
                                                            Operand(
                                                                "z",
                                                                (("...", "V"),),
                                                                ("...", "V"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar("div_softcap", "float", "call"),
                                                            Scalar("softcap", "float", "call"),
                                                            Scalar(
                                                                "has_softcap",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        reductions=1,
                                                        accumulators=1,
                                                        folds=(0,),
                                                    ),
                                                ),
                                                "persistent": (
                                                    Kernel(
                                                        "linear_cross_entropy_forward_staged1_persistent",
                                                        "40a35688c9f2",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("V",), "grid"),
                                                            Axis(("K",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "x",
                                                                (("...",), ("K",)),
                                                                ("...", "K"),
                                                            ),
                                                            Operand(
                                                                "weight",
                                                                (("V",), ("K",)),
                                                                ("V", "K"),
                                                            ),
                                                            Operand(
                                                                "z",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar("div_softcap", "float", "call"),
                                                            Scalar("softcap", "float", "call"),
                                                            Scalar(
                                                                "has_softcap",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((0, 1, 2),),
                                                        multiplied=("T",),
                                                        described=("x", "weight"),
                                                    ),
                                                ),
                                                "unfused": (
                                                    Kernel(
                                                        "linear_cross_entropy_forward_staged1_unfused1",
                                                        "matmul",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("V",), "grid"),
                                                            Axis(("K",), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "x",
                                                                (("...",), ("K",)),
                                                                ("...", "K"),
                                                            ),
                                                            Operand(
                                                                "weight",
                                                                (("V",), ("K",)),
                                                                ("V", "K"),
                                                            ),
                                                            Operand(
                                                                "logits",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        routine="matmul",
                                                    ),
                                                    Kernel(
                                                        "linear_cross_entropy_forward_staged1_unfused_finish",
                                                        "7d6292210643",
                                                        (Axis(("...", "V"), "grid"),),
                                                        (
                                                            Operand(
                                                                "logits",
                                                                (("...", "V"),),
                                                                ("...", "V"),
                                                            ),
                                                            Operand(
                                                                "z",
                                                                (("...", "V"),),
                                                                ("...", "V"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar("div_softcap", "float", "call"),
                                                            Scalar("softcap", "float", "call"),
                                                            Scalar(
                                                                "has_softcap",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                    ),
                                                ),
                                            },
                                            "tiled",
                                        ),
                                        Stage(
                                            "linear_cross_entropy_forward_staged2",
                                            {
                                                "looped": (
                                                    Kernel(
                                                        "linear_cross_entropy_forward_staged2_looped",
                                                        "c7d095a2b667",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("V",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "z",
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
                                                                "saved_denominator",
                                                                (("...",),),
                                                                ("...",),
                                                                written=True,
                                                            ),
                                                            Operand(
                                                                "sum_z",
                                                                (("...",),),
                                                                ("...",),
                                                                written=True,
                                                            ),
                                                            Operand(
                                                                "peak",
                                                                (("...",),),
                                                                ("...",),
                                                                written=True,
                                                            ),
                                                            Operand(
                                                                "denominator",
                                                                (("...",),),
                                                                ("...",),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar(
                                                                "has_saved_peak",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                            Scalar(
                                                                "has_saved_denominator",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                            Scalar(
                                                                "has_label_smoothing",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        reductions=3,
                                                        accumulators=1,
                                                        folds=(1,),
                                                    ),
                                                ),
                                                "peeled": (
                                                    Kernel(
                                                        "linear_cross_entropy_forward_staged2_peeled",
                                                        "b48cc7617c16",
                                                        (
                                                            Axis(("...",), "single"),
                                                            Axis(("V",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "z",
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
                                                                "saved_denominator",
                                                                (("...",),),
                                                                ("...",),
                                                                written=True,
                                                            ),
                                                            Operand(
                                                                "sum_z",
                                                                (("...",),),
                                                                ("...",),
                                                                written=True,
                                                            ),
                                                            Operand(
                                                                "peak",
                                                                (("...",),),
                                                                ("...",),
                                                                written=True,
                                                            ),
                                                            Operand(
                                                                "denominator",
                                                                (("...",),),
                                                                ("...",),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar(
                                                                "has_saved_peak",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                            Scalar(
                                                                "has_saved_denominator",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                            Scalar(
                                                                "has_label_smoothing",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        reductions=3,
                                                        accumulators=1,
                                                        peeled=("z",),
                                                        folds=(1,),
                                                    ),
                                                ),
                                                "split": (
                                                    Kernel(
                                                        "linear_cross_entropy_forward_staged2_split",
                                                        "1acbc016c2b9",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("V",), "split", part="v_piece_3"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "z",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                            ),
                                                            Operand(
                                                                "sum_z_parts_3",
                                                                (("...",), ("v_piece_3",)),
                                                                ("...",),
                                                                written=True,
                                                            ),
                                                            Operand(
                                                                "peak_parts_3",
                                                                (("...",), ("v_piece_3",)),
                                                                ("...",),
                                                                written=True,
                                                            ),
                                                            Operand(
                                                                "denominator_parts_3",
                                                                (("...",), ("v_piece_3",)),
                                                                ("...",),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar(
                                                                "has_label_smoothing",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        reductions=3,
                                                        accumulators=1,
                                                        folds=(1,),
                                                    ),
                                                    Kernel(
                                                        "linear_cross_entropy_forward_staged2_split_finish",
                                                        "4415892afa0b",
                                                        (
                                                            Axis(("v_piece_3",), "looped"),
                                                            Axis(("...",), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "sum_z_parts_3",
                                                                (("v_piece_3",), ("...",)),
                                                                ("v_piece_3", "..."),
                                                            ),
                                                            Operand(
                                                                "peak_parts_3",
                                                                (("v_piece_3",), ("...",)),
                                                                ("v_piece_3", "..."),
                                                            ),
                                                            Operand(
                                                                "denominator_parts_3",
                                                                (("v_piece_3",), ("...",)),
                                                                ("v_piece_3", "..."),
                                                            ),
                                                            Operand(
                                                                "saved_peak",
                                                                (("...",),),
                                                                ("...",),
                                                                written=True,
                                                            ),
                                                            Operand(
                                                                "saved_denominator",
                                                                (("...",),),
                                                                ("...",),
                                                                written=True,
                                                            ),
                                                            Operand(
                                                                "sum_z",
                                                                (("...",),),
                                                                ("...",),
                                                                written=True,
                                                            ),
                                                            Operand(
                                                                "peak",
                                                                (("...",),),
                                                                ("...",),
                                                                written=True,
                                                            ),
                                                            Operand(
                                                                "denominator",
                                                                (("...",),),
                                                                ("...",),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar(
                                                                "has_label_smoothing",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                            Scalar(
                                                                "has_saved_peak",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                            Scalar(
                                                                "has_saved_denominator",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=2,
                                                        reductions=3,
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
                                        "z",
                                        "logits_parts",
                                        "logits",
                                        "sum_z_parts_3",
                                        "peak_parts_3",
                                        "denominator_parts_3",
                                    ),
                                ),
                            ),
                            Stage(
                                "linear_cross_entropy_forward_staged3",
                                {
                                    "looped": (
                                        Kernel(
                                            "linear_cross_entropy_forward_staged3_looped",
                                            "cb97464a51d4",
                                            (Axis(("...",), "grid"), Axis(("K",), "looped")),
                                            (
                                                Operand("x", (("...",), ("K",)), ("...", "K")),
                                                Operand("target", (("...",),), ("...",)),
                                                Operand("weight", (("K",), ("V",)), ("K", "...")),
                                                Operand("sum_z", (("...",),), ("...",)),
                                                Operand("peak", (("...",),), ("...",)),
                                                Operand("denominator", (("...",),), ("...",)),
                                                Operand(
                                                    "where_valid_2",
                                                    (("...",),),
                                                    ("...",),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("ignore_index", "int", "call"),
                                                Scalar("v_count_2", "int", "plan"),
                                                Scalar("has_label_smoothing", "bool", "variant"),
                                                Scalar("div_softcap", "float", "call"),
                                                Scalar("softcap", "float", "call"),
                                                Scalar("has_softcap", "bool", "variant"),
                                                Scalar("v_count", "float", "plan"),
                                                Scalar("z_loss", "float", "call"),
                                                Scalar("has_z_loss", "bool", "variant"),
                                                Scalar("label_smoothing", "float", "call"),
                                                Scalar("gt_label_smoothing", "bool", "call"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(1,),
                                            asserts=True,
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "linear_cross_entropy_forward_staged3_split",
                                            "319284ab357c",
                                            (
                                                Axis(("...",), "grid"),
                                                Axis(("K",), "split", part="k_piece_3"),
                                            ),
                                            (
                                                Operand("x", (("...",), ("K",)), ("...", "K")),
                                                Operand("target", (("...",),), ("...",)),
                                                Operand("weight", (("K",), ("V",)), ("K", "...")),
                                                Operand(
                                                    "sum_x_parts_2",
                                                    (("...",), ("k_piece_3",)),
                                                    ("...",),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("ignore_index", "int", "call"),
                                                Scalar("v_count_2", "int", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(1,),
                                            asserts=True,
                                        ),
                                        Kernel(
                                            "linear_cross_entropy_forward_staged3_split_finish",
                                            "db2d5a7bb845",
                                            (
                                                Axis(("k_piece_3",), "looped"),
                                                Axis(("...",), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "sum_x_parts_2",
                                                    (("k_piece_3",), ("...",)),
                                                    ("k_piece_3", "..."),
                                                ),
                                                Operand("target", (("...",),), ("...",)),
                                                Operand("sum_z", (("...",),), ("...",)),
                                                Operand("peak", (("...",),), ("...",)),
                                                Operand("denominator", (("...",),), ("...",)),
                                                Operand(
                                                    "where_valid_2",
                                                    (("...",),),
                                                    ("...",),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("has_label_smoothing", "bool", "variant"),
                                                Scalar("ignore_index", "int", "call"),
                                                Scalar("v_count", "float", "plan"),
                                                Scalar("z_loss", "float", "call"),
                                                Scalar("has_z_loss", "bool", "variant"),
                                                Scalar("div_softcap", "float", "call"),
                                                Scalar("softcap", "float", "call"),
                                                Scalar("has_softcap", "bool", "variant"),
                                                Scalar("label_smoothing", "float", "call"),
                                                Scalar("gt_label_smoothing", "bool", "call"),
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
                            Stage(
                                "linear_cross_entropy_forward_staged4",
                                {
                                    "looped": (
                                        Kernel(
                                            "linear_cross_entropy_forward_staged4_looped",
                                            "e39eaad950be",
                                            (Axis(("...",), "looped"),),
                                            (
                                                Operand("target", (("...",),), ("...",)),
                                                Operand("where_valid_2", (("...",),), ("...",)),
                                                Operand("loss", (), (), written=True),
                                                Operand("saved_sum", (), (), written=True),
                                            ),
                                            scalars=(
                                                Scalar("ignore_index", "int", "call"),
                                                Scalar("has_saved_sum", "bool", "plan"),
                                            ),
                                            dtypes=("_float",),
                                            passes=1,
                                            reductions=2,
                                            accumulators=2,
                                            folds=(0,),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "linear_cross_entropy_forward_staged4_split",
                                            "df7e6e5735c9",
                                            (Axis(("...",), "split", part="rows_piece_2"),),
                                            (
                                                Operand("target", (("...",),), ("...",)),
                                                Operand("where_valid_2", (("...",),), ("...",)),
                                                Operand(
                                                    "sum_valid_parts_2",
                                                    (("rows_piece_2",),),
                                                    (),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "sum_where_valid_2_parts",
                                                    (("rows_piece_2",),),
                                                    (),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(Scalar("ignore_index", "int", "call"),),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=2,
                                            accumulators=2,
                                            folds=(0,),
                                        ),
                                        Kernel(
                                            "linear_cross_entropy_forward_staged4_split_finish",
                                            "b94601260246",
                                            (Axis(("rows_piece_2",), "looped"),),
                                            (
                                                Operand(
                                                    "sum_valid_parts_2",
                                                    (("rows_piece_2",),),
                                                    ("rows_piece_2",),
                                                ),
                                                Operand(
                                                    "sum_where_valid_2_parts",
                                                    (("rows_piece_2",),),
                                                    ("rows_piece_2",),
                                                ),
                                                Operand("loss", (), (), written=True),
                                                Operand("saved_sum", (), (), written=True),
                                            ),
                                            scalars=(Scalar("has_saved_sum", "bool", "plan"),),
                                            dtypes=("_float",),
                                            passes=1,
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
                    "staged",
                ),
            ),
            conditions={
                "div_z": "has_label_smoothing",
                "sum_z_parts": "has_label_smoothing",
                "sum_z_parts_2": "has_label_smoothing",
                "sum_z": "has_label_smoothing",
                "sum_z_parts_3": "has_label_smoothing",
            },
        ),
        Program(
            (
                Declared("x", "T", ("...", "K")),
                Declared("weight", "T", ("V", "K")),
                Declared("target", "int64", ("...",)),
                Declared("saved_sum", "_float", ()),
                Declared("saved_peak", "_float", ("...",)),
                Declared("saved_denominator", "_float", ("...",)),
                Declared("d_loss", "float32", ()),
            ),
            (
                Declared("d_x", "T", ("...", "K"), optional=True),
                Declared("d_weight", "T", ("V", "K"), optional=True),
            ),
            (
                Declared("d_x_parts", "_float", ("v_piece", "...", "K")),
                Declared("d_weight_parts", "_float", ("rows_piece", "V", "K")),
                Declared("d_x_2", "_float", ("...", "K")),
                Declared("d_x_total", "_float", ("...", "K")),
                Declared("cast_valid", "T", ("...", "V")),
                Declared("logits_parts", "_float", ("k_piece", "...", "V")),
                Declared("logits", "_float", ("...", "V")),
                Declared("d_x_parts_2", "_float", ("v_piece_2", "...", "K")),
                Declared("d_weight_parts_2", "_float", ("rows_piece_2", "V", "K")),
                Declared("cast_valid_2", "T", ("...", "V")),
                Declared("logits_parts_2", "_float", ("k_piece_2", "...", "V")),
                Declared("logits_2", "_float", ("...", "V")),
                Declared("d_x_parts_3", "_float", ("v_piece_3", "...", "K")),
                Declared("d_weight_parts_3", "_float", ("rows_piece_3", "V", "K")),
            ),
            linear_cross_entropy_backward_scalars,
            (
                Stage(
                    "linear_cross_entropy_backward",
                    {
                        "streamed": (
                            Stage(
                                "linear_cross_entropy_backward_tiles1",
                                {
                                    "streamed": (
                                        Kernel(
                                            "linear_cross_entropy_backward_tiles1_streamed",
                                            "0bf777f126a3",
                                            (
                                                Axis(("...",), "grid"),
                                                Axis(("V",), "looped"),
                                                Axis(("K",), "resident"),
                                            ),
                                            (
                                                Operand("target", (("...",),), ("...",)),
                                                Operand("d_loss", (), ()),
                                                Operand("saved_sum", (), ()),
                                                Operand("x", (("...",), ("K",)), ("...", "K")),
                                                Operand("weight", (("V",), ("K",)), ("V", "K")),
                                                Operand("saved_peak", (("...",),), ("...",)),
                                                Operand("saved_denominator", (("...",),), ("...",)),
                                                Operand(
                                                    "d_x",
                                                    (("...",), ("K",)),
                                                    ("...", "K"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("ignore_index", "int", "call"),
                                                Scalar("div_softcap", "float", "call"),
                                                Scalar("softcap", "float", "call"),
                                                Scalar("has_softcap", "bool", "variant"),
                                                Scalar("label_smoothing", "float", "call"),
                                                Scalar("gt_label_smoothing", "bool", "call"),
                                                Scalar("has_label_smoothing", "bool", "variant"),
                                                Scalar("div_v_count", "float", "plan"),
                                                Scalar("z_loss", "float", "call"),
                                                Scalar("has_z_loss", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            reductions=2,
                                            accumulators=1,
                                            dots=((0, 1, 2), (0, 2, 1)),
                                            multiplied=("T",),
                                            pairs=True,
                                            copied=("weight",),
                                            phased=True,
                                        ),
                                    ),
                                    "streamed_split": (
                                        Kernel(
                                            "linear_cross_entropy_backward_tiles1_streamed_split",
                                            "579bbfac84fc",
                                            (
                                                Axis(("...",), "grid"),
                                                Axis(("V",), "split", part="v_piece"),
                                                Axis(("K",), "resident"),
                                            ),
                                            (
                                                Operand("target", (("...",),), ("...",)),
                                                Operand("d_loss", (), ()),
                                                Operand("saved_sum", (), ()),
                                                Operand("x", (("...",), ("K",)), ("...", "K")),
                                                Operand("weight", (("V",), ("K",)), ("V", "K")),
                                                Operand("saved_peak", (("...",),), ("...",)),
                                                Operand("saved_denominator", (("...",),), ("...",)),
                                                Operand(
                                                    "d_x_parts",
                                                    (("...",), ("K",), ("v_piece",)),
                                                    ("...", "K"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("ignore_index", "int", "call"),
                                                Scalar("div_softcap", "float", "call"),
                                                Scalar("softcap", "float", "call"),
                                                Scalar("has_softcap", "bool", "variant"),
                                                Scalar("label_smoothing", "float", "call"),
                                                Scalar("gt_label_smoothing", "bool", "call"),
                                                Scalar("has_label_smoothing", "bool", "variant"),
                                                Scalar("div_v_count", "float", "plan"),
                                                Scalar("z_loss", "float", "call"),
                                                Scalar("has_z_loss", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            reductions=2,
                                            accumulators=1,
                                            dots=((0, 1, 2), (0, 2, 1)),
                                            multiplied=("T",),
                                            pairs=True,
                                            copied=("weight",),
                                            phased=True,
                                        ),
                                        Kernel(
                                            "linear_cross_entropy_backward_tiles1_streamed_split_finish",
                                            "3a95e1f14b3e",
                                            (
                                                Axis(("v_piece",), "looped"),
                                                Axis(("...", "K"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "d_x_parts",
                                                    (("v_piece",), ("...", "K")),
                                                    ("v_piece", "...", "K"),
                                                ),
                                                Operand(
                                                    "d_x",
                                                    (("...", "K"),),
                                                    ("...", "K"),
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
                                "streamed",
                            ),
                            Stage(
                                "linear_cross_entropy_backward_tiles2",
                                {
                                    "streamed": (
                                        Kernel(
                                            "linear_cross_entropy_backward_tiles2_streamed",
                                            "5b5505aecb1d",
                                            (
                                                Axis(("V",), "grid"),
                                                Axis(("...",), "looped"),
                                                Axis(("K",), "resident"),
                                            ),
                                            (
                                                Operand("d_loss", (), ()),
                                                Operand("saved_sum", (), ()),
                                                Operand("x", (("...",), ("K",)), ("...", "K")),
                                                Operand("weight", (("V",), ("K",)), ("V", "K")),
                                                Operand("target", (("...",),), ("...",)),
                                                Operand("saved_peak", (("...",),), ("...",)),
                                                Operand("saved_denominator", (("...",),), ("...",)),
                                                Operand(
                                                    "d_weight",
                                                    (("V",), ("K",)),
                                                    ("V", "K"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("ignore_index", "int", "call"),
                                                Scalar("div_softcap", "float", "call"),
                                                Scalar("softcap", "float", "call"),
                                                Scalar("has_softcap", "bool", "variant"),
                                                Scalar("label_smoothing", "float", "call"),
                                                Scalar("gt_label_smoothing", "bool", "call"),
                                                Scalar("has_label_smoothing", "bool", "variant"),
                                                Scalar("div_v_count", "float", "plan"),
                                                Scalar("z_loss", "float", "call"),
                                                Scalar("has_z_loss", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            reductions=2,
                                            accumulators=1,
                                            dots=((0, 1, 2), (0, 2, 1)),
                                            multiplied=("T",),
                                            pairs=True,
                                            copied=("x",),
                                            phased=True,
                                        ),
                                    ),
                                    "streamed_split": (
                                        Kernel(
                                            "linear_cross_entropy_backward_tiles2_streamed_split",
                                            "a1d79b9c522a",
                                            (
                                                Axis(("V",), "grid"),
                                                Axis(("...",), "split", part="rows_piece"),
                                                Axis(("K",), "resident"),
                                            ),
                                            (
                                                Operand("d_loss", (), ()),
                                                Operand("saved_sum", (), ()),
                                                Operand("x", (("...",), ("K",)), ("...", "K")),
                                                Operand("weight", (("V",), ("K",)), ("V", "K")),
                                                Operand("target", (("...",),), ("...",)),
                                                Operand("saved_peak", (("...",),), ("...",)),
                                                Operand("saved_denominator", (("...",),), ("...",)),
                                                Operand(
                                                    "d_weight_parts",
                                                    (("V",), ("K",), ("rows_piece",)),
                                                    ("V", "K"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("ignore_index", "int", "call"),
                                                Scalar("div_softcap", "float", "call"),
                                                Scalar("softcap", "float", "call"),
                                                Scalar("has_softcap", "bool", "variant"),
                                                Scalar("label_smoothing", "float", "call"),
                                                Scalar("gt_label_smoothing", "bool", "call"),
                                                Scalar("has_label_smoothing", "bool", "variant"),
                                                Scalar("div_v_count", "float", "plan"),
                                                Scalar("z_loss", "float", "call"),
                                                Scalar("has_z_loss", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            reductions=2,
                                            accumulators=1,
                                            dots=((0, 1, 2), (0, 2, 1)),
                                            multiplied=("T",),
                                            pairs=True,
                                            copied=("x",),
                                            phased=True,
                                        ),
                                        Kernel(
                                            "linear_cross_entropy_backward_tiles2_streamed_split_finish",
                                            "240b5ae09e05",
                                            (
                                                Axis(("rows_piece",), "looped"),
                                                Axis(("V", "K"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "d_weight_parts",
                                                    (("rows_piece",), ("V", "K")),
                                                    ("rows_piece", "V", "K"),
                                                ),
                                                Operand(
                                                    "d_weight",
                                                    (("V", "K"),),
                                                    ("V", "K"),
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
                                "streamed",
                            ),
                        ),
                        "staged": (
                            Stage(
                                "linear_cross_entropy_backward_staged1_slices",
                                {
                                    "sliced": (
                                        Stage(
                                            "linear_cross_entropy_backward_staged1",
                                            {
                                                "tiled": (
                                                    Kernel(
                                                        "linear_cross_entropy_backward_staged1_tiled",
                                                        "f43eb0ae3667",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("V",), "grid"),
                                                            Axis(("K",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "x",
                                                                (("...",), ("K",)),
                                                                ("...", "K"),
                                                            ),
                                                            Operand(
                                                                "weight",
                                                                (("V",), ("K",)),
                                                                ("V", "K"),
                                                            ),
                                                            Operand("d_loss", (), ()),
                                                            Operand("saved_sum", (), ()),
                                                            Operand(
                                                                "target",
                                                                (("...",),),
                                                                ("...",),
                                                            ),
                                                            Operand(
                                                                "saved_peak",
                                                                (("...",),),
                                                                ("...",),
                                                            ),
                                                            Operand(
                                                                "saved_denominator",
                                                                (("...",),),
                                                                ("...",),
                                                            ),
                                                            Operand(
                                                                "cast_valid",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar("ignore_index", "int", "call"),
                                                            Scalar("div_softcap", "float", "call"),
                                                            Scalar("softcap", "float", "call"),
                                                            Scalar(
                                                                "has_softcap",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                            Scalar(
                                                                "label_smoothing",
                                                                "float",
                                                                "call",
                                                            ),
                                                            Scalar(
                                                                "gt_label_smoothing",
                                                                "bool",
                                                                "call",
                                                            ),
                                                            Scalar(
                                                                "has_label_smoothing",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                            Scalar("div_v_count", "float", "plan"),
                                                            Scalar("z_loss", "float", "call"),
                                                            Scalar("has_z_loss", "bool", "variant"),
                                                            Scalar("v_start_count", "int", "plan"),
                                                        ),
                                                        dtypes=("_index", "_float", "T"),
                                                        passes=1,
                                                        reductions=1,
                                                        accumulators=1,
                                                        reach="reach",
                                                        dots=((0, 1, 2),),
                                                        multiplied=("T",),
                                                    ),
                                                ),
                                                "split": (
                                                    Kernel(
                                                        "linear_cross_entropy_backward_staged1_split",
                                                        "bc998746fd45",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("V",), "grid"),
                                                            Axis(("K",), "split", part="k_piece"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "x",
                                                                (("...",), ("K",)),
                                                                ("...", "K"),
                                                            ),
                                                            Operand(
                                                                "weight",
                                                                (("V",), ("K",)),
                                                                ("V", "K"),
                                                            ),
                                                            Operand(
                                                                "logits_parts",
                                                                (("...",), ("V",), ("k_piece",)),
                                                                ("...", "V"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((0, 1, 2),),
                                                        multiplied=("T",),
                                                    ),
                                                    Kernel(
                                                        "linear_cross_entropy_backward_staged1_split_finish",
                                                        "468a55dcd232",
                                                        (
                                                            Axis(("k_piece",), "looped"),
                                                            Axis(("...",), "grid"),
                                                            Axis(("V",), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "logits_parts",
                                                                (("k_piece",), ("...",), ("V",)),
                                                                ("k_piece", "...", "V"),
                                                            ),
                                                            Operand("d_loss", (), ()),
                                                            Operand("saved_sum", (), ()),
                                                            Operand(
                                                                "target",
                                                                (("...",),),
                                                                ("...",),
                                                            ),
                                                            Operand(
                                                                "saved_denominator",
                                                                (("...",),),
                                                                ("...",),
                                                            ),
                                                            Operand(
                                                                "saved_peak",
                                                                (("...",),),
                                                                ("...",),
                                                            ),
                                                            Operand(
                                                                "cast_valid",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar("ignore_index", "int", "call"),
                                                            Scalar(
                                                                "label_smoothing",
                                                                "float",
                                                                "call",
                                                            ),
                                                            Scalar(
                                                                "gt_label_smoothing",
                                                                "bool",
                                                                "call",
                                                            ),
                                                            Scalar(
                                                                "has_label_smoothing",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                            Scalar("div_v_count", "float", "plan"),
                                                            Scalar("z_loss", "float", "call"),
                                                            Scalar("has_z_loss", "bool", "variant"),
                                                            Scalar("v_start_count", "int", "plan"),
                                                            Scalar("div_softcap", "float", "call"),
                                                            Scalar("softcap", "float", "call"),
                                                            Scalar(
                                                                "has_softcap",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float", "T"),
                                                        passes=1,
                                                        reductions=1,
                                                        accumulators=1,
                                                        reach="reach",
                                                        folds=(0,),
                                                    ),
                                                ),
                                                "persistent": (
                                                    Kernel(
                                                        "linear_cross_entropy_backward_staged1_persistent",
                                                        "a6eb62aff2c0",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("V",), "grid"),
                                                            Axis(("K",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "x",
                                                                (("...",), ("K",)),
                                                                ("...", "K"),
                                                            ),
                                                            Operand(
                                                                "weight",
                                                                (("V",), ("K",)),
                                                                ("V", "K"),
                                                            ),
                                                            Operand("d_loss", (), ()),
                                                            Operand("saved_sum", (), ()),
                                                            Operand(
                                                                "target",
                                                                (("...",),),
                                                                ("...",),
                                                            ),
                                                            Operand(
                                                                "saved_peak",
                                                                (("...",),),
                                                                ("...",),
                                                            ),
                                                            Operand(
                                                                "saved_denominator",
                                                                (("...",),),
                                                                ("...",),
                                                            ),
                                                            Operand(
                                                                "cast_valid",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar("ignore_index", "int", "call"),
                                                            Scalar("div_softcap", "float", "call"),
                                                            Scalar("softcap", "float", "call"),
                                                            Scalar(
                                                                "has_softcap",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                            Scalar(
                                                                "label_smoothing",
                                                                "float",
                                                                "call",
                                                            ),
                                                            Scalar(
                                                                "gt_label_smoothing",
                                                                "bool",
                                                                "call",
                                                            ),
                                                            Scalar(
                                                                "has_label_smoothing",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                            Scalar("div_v_count", "float", "plan"),
                                                            Scalar("z_loss", "float", "call"),
                                                            Scalar("has_z_loss", "bool", "variant"),
                                                            Scalar("v_start_count", "int", "plan"),
                                                        ),
                                                        dtypes=("_index", "_float", "T"),
                                                        passes=1,
                                                        reductions=1,
                                                        accumulators=1,
                                                        reach="reach",
                                                        dots=((0, 1, 2),),
                                                        multiplied=("T",),
                                                        described=("x", "weight"),
                                                    ),
                                                ),
                                                "unfused": (
                                                    Kernel(
                                                        "linear_cross_entropy_backward_staged1_unfused1",
                                                        "matmul",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("V",), "grid"),
                                                            Axis(("K",), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "x",
                                                                (("...",), ("K",)),
                                                                ("...", "K"),
                                                            ),
                                                            Operand(
                                                                "weight",
                                                                (("V",), ("K",)),
                                                                ("V", "K"),
                                                            ),
                                                            Operand(
                                                                "logits",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        routine="matmul",
                                                    ),
                                                    Kernel(
                                                        "linear_cross_entropy_backward_staged1_unfused_finish",
                                                        "06ef7cc48f3a",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("V",), "grid"),
                                                        ),
                                                        (
                                                            Operand("d_loss", (), ()),
                                                            Operand("saved_sum", (), ()),
                                                            Operand(
                                                                "logits",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                            ),
                                                            Operand(
                                                                "target",
                                                                (("...",),),
                                                                ("...",),
                                                            ),
                                                            Operand(
                                                                "saved_denominator",
                                                                (("...",),),
                                                                ("...",),
                                                            ),
                                                            Operand(
                                                                "saved_peak",
                                                                (("...",),),
                                                                ("...",),
                                                            ),
                                                            Operand(
                                                                "cast_valid",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar("ignore_index", "int", "call"),
                                                            Scalar(
                                                                "label_smoothing",
                                                                "float",
                                                                "call",
                                                            ),
                                                            Scalar(
                                                                "gt_label_smoothing",
                                                                "bool",
                                                                "call",
                                                            ),
                                                            Scalar(
                                                                "has_label_smoothing",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                            Scalar("div_v_count", "float", "plan"),
                                                            Scalar("z_loss", "float", "call"),
                                                            Scalar("has_z_loss", "bool", "variant"),
                                                            Scalar("div_softcap", "float", "call"),
                                                            Scalar("softcap", "float", "call"),
                                                            Scalar(
                                                                "has_softcap",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                            Scalar("v_start_count", "int", "plan"),
                                                        ),
                                                        dtypes=("_index", "_float", "T"),
                                                        reach="reach",
                                                    ),
                                                ),
                                            },
                                            "tiled",
                                        ),
                                        Stage(
                                            "linear_cross_entropy_backward_staged2",
                                            {
                                                "tiled": (
                                                    Kernel(
                                                        "linear_cross_entropy_backward_staged2_tiled",
                                                        "4d5933253ea7",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("K",), "grid"),
                                                            Axis(("V",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "cast_valid",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                            ),
                                                            Operand(
                                                                "weight",
                                                                (("K",), ("V",)),
                                                                ("V", "K"),
                                                            ),
                                                            Operand(
                                                                "d_x_2",
                                                                (("...",), ("K",)),
                                                                ("...", "K"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((0, 1, 2),),
                                                        multiplied=("T",),
                                                    ),
                                                ),
                                                "split": (
                                                    Kernel(
                                                        "linear_cross_entropy_backward_staged2_split",
                                                        "4e9c936f156b",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("K",), "grid"),
                                                            Axis(("V",), "split", part="v_piece_2"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "cast_valid",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                            ),
                                                            Operand(
                                                                "weight",
                                                                (("K",), ("V",)),
                                                                ("V", "K"),
                                                            ),
                                                            Operand(
                                                                "d_x_parts_2",
                                                                (("...",), ("K",), ("v_piece_2",)),
                                                                ("...", "K"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((0, 1, 2),),
                                                        multiplied=("T",),
                                                    ),
                                                    Kernel(
                                                        "linear_cross_entropy_backward_staged2_split_finish",
                                                        "42af9f6e0cf4",
                                                        (
                                                            Axis(("v_piece_2",), "looped"),
                                                            Axis(("...", "K"), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "d_x_parts_2",
                                                                (("v_piece_2",), ("...", "K")),
                                                                ("v_piece_2", "...", "K"),
                                                            ),
                                                            Operand(
                                                                "d_x_2",
                                                                (("...", "K"),),
                                                                ("...", "K"),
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
                                                "persistent": (
                                                    Kernel(
                                                        "linear_cross_entropy_backward_staged2_persistent",
                                                        "c07b7fbf4997",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("K",), "grid"),
                                                            Axis(("V",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "cast_valid",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                            ),
                                                            Operand(
                                                                "weight",
                                                                (("K",), ("V",)),
                                                                ("V", "K"),
                                                            ),
                                                            Operand(
                                                                "d_x_2",
                                                                (("...",), ("K",)),
                                                                ("...", "K"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((0, 1, 2),),
                                                        multiplied=("T",),
                                                        described=("cast_valid", "weight"),
                                                    ),
                                                ),
                                                "library": (
                                                    Kernel(
                                                        "linear_cross_entropy_backward_staged2_library",
                                                        "matmul",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("K",), "grid"),
                                                            Axis(("V",), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "weight",
                                                                (("K",), ("V",)),
                                                                ("V", "K"),
                                                            ),
                                                            Operand(
                                                                "cast_valid",
                                                                (("...",), ("V",)),
                                                                ("...", "V"),
                                                            ),
                                                            Operand(
                                                                "d_x_2",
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
                                            "linear_cross_entropy_backward_staged3",
                                            {
                                                "tiled": (
                                                    Kernel(
                                                        "linear_cross_entropy_backward_staged3_tiled",
                                                        "dd6e43bf72f1",
                                                        (
                                                            Axis(("V",), "grid"),
                                                            Axis(("K",), "grid"),
                                                            Axis(("...",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "cast_valid",
                                                                (("V",), ("...",)),
                                                                ("...", "V"),
                                                            ),
                                                            Operand(
                                                                "x",
                                                                (("K",), ("...",)),
                                                                ("...", "K"),
                                                            ),
                                                            Operand(
                                                                "d_weight",
                                                                (("V",), ("K",)),
                                                                ("V", "K"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((0, 1, 2),),
                                                        multiplied=("T",),
                                                    ),
                                                ),
                                                "split": (
                                                    Kernel(
                                                        "linear_cross_entropy_backward_staged3_split",
                                                        "24cd8e6e0c9e",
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
                                                                "cast_valid",
                                                                (("V",), ("...",)),
                                                                ("...", "V"),
                                                            ),
                                                            Operand(
                                                                "x",
                                                                (("K",), ("...",)),
                                                                ("...", "K"),
                                                            ),
                                                            Operand(
                                                                "d_weight_parts_2",
                                                                (("V",), ("K",), ("rows_piece_2",)),
                                                                ("V", "K"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((0, 1, 2),),
                                                        multiplied=("T",),
                                                    ),
                                                    Kernel(
                                                        "linear_cross_entropy_backward_staged3_split_finish",
                                                        "97ef54a3dd73",
                                                        (
                                                            Axis(("rows_piece_2",), "looped"),
                                                            Axis(("V", "K"), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "d_weight_parts_2",
                                                                (("rows_piece_2",), ("V", "K")),
                                                                ("rows_piece_2", "V", "K"),
                                                            ),
                                                            Operand(
                                                                "d_weight",
                                                                (("V", "K"),),
                                                                ("V", "K"),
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
                                                "persistent": (
                                                    Kernel(
                                                        "linear_cross_entropy_backward_staged3_persistent",
                                                        "2859c790117c",
                                                        (
                                                            Axis(("V",), "grid"),
                                                            Axis(("K",), "grid"),
                                                            Axis(("...",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "cast_valid",
                                                                (("V",), ("...",)),
                                                                ("...", "V"),
                                                            ),
                                                            Operand(
                                                                "x",
                                                                (("K",), ("...",)),
                                                                ("...", "K"),
                                                            ),
                                                            Operand(
                                                                "d_weight",
                                                                (("V",), ("K",)),
                                                                ("V", "K"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((0, 1, 2),),
                                                        multiplied=("T",),
                                                        described=("cast_valid", "x"),
                                                    ),
                                                ),
                                                "library": (
                                                    Kernel(
                                                        "linear_cross_entropy_backward_staged3_library",
                                                        "matmul",
                                                        (
                                                            Axis(("V",), "grid"),
                                                            Axis(("K",), "grid"),
                                                            Axis(("...",), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "x",
                                                                (("K",), ("...",)),
                                                                ("...", "K"),
                                                            ),
                                                            Operand(
                                                                "cast_valid",
                                                                (("V",), ("...",)),
                                                                ("...", "V"),
                                                            ),
                                                            Operand(
                                                                "d_weight",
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
                                            "linear_cross_entropy_backward_staged4",
                                            {
                                                "pointwise": (
                                                    Kernel(
                                                        "linear_cross_entropy_backward_staged4_pointwise",
                                                        "f74835ce364b",
                                                        (Axis(("...", "K"), "grid"),),
                                                        (
                                                            Operand(
                                                                "d_x_2",
                                                                (("...", "K"),),
                                                                ("...", "K"),
                                                            ),
                                                            Operand(
                                                                "d_x_total",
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
                                                    ),
                                                ),
                                                "peeled": (
                                                    Kernel(
                                                        "linear_cross_entropy_backward_staged4_peeled",
                                                        "c4a6a357c7f1",
                                                        (Axis(("...", "K"), "grid"),),
                                                        (
                                                            Operand(
                                                                "d_x_2",
                                                                (("...", "K"),),
                                                                ("...", "K"),
                                                            ),
                                                            Operand(
                                                                "d_x_total",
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
                                                        peeled=("d_x_2", "d_x_total"),
                                                    ),
                                                ),
                                                "transposed": (
                                                    Kernel(
                                                        "linear_cross_entropy_backward_staged4_transposed",
                                                        "7330d5a162a9",
                                                        (
                                                            Axis(("...",), "grid"),
                                                            Axis(("K",), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "d_x_2",
                                                                (("...",), ("K",)),
                                                                ("...", "K"),
                                                            ),
                                                            Operand(
                                                                "d_x_total",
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
                                        "cast_valid",
                                        "logits_parts",
                                        "logits",
                                        "d_x_parts_2",
                                        "d_weight_parts_2",
                                        "d_x_2",
                                    ),
                                ),
                            ),
                            Stage(
                                "linear_cross_entropy_backward_staged5",
                                {
                                    "pointwise": (
                                        Kernel(
                                            "linear_cross_entropy_backward_staged5_pointwise",
                                            "26697107649f",
                                            (Axis(("...", "K"), "grid"),),
                                            (
                                                Operand("d_x_total", (("...", "K"),), ("...", "K")),
                                                Operand(
                                                    "d_x",
                                                    (("...", "K"),),
                                                    ("...", "K"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                        ),
                                    ),
                                    "peeled": (
                                        Kernel(
                                            "linear_cross_entropy_backward_staged5_peeled",
                                            "333a2d945b96",
                                            (Axis(("...", "K"), "grid"),),
                                            (
                                                Operand("d_x_total", (("...", "K"),), ("...", "K")),
                                                Operand(
                                                    "d_x",
                                                    (("...", "K"),),
                                                    ("...", "K"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            peeled=("d_x_total", "d_x"),
                                        ),
                                    ),
                                    "transposed": (
                                        Kernel(
                                            "linear_cross_entropy_backward_staged5_transposed",
                                            "1024e329507e",
                                            (Axis(("...",), "grid"), Axis(("K",), "grid")),
                                            (
                                                Operand(
                                                    "d_x_total",
                                                    (("...",), ("K",)),
                                                    ("...", "K"),
                                                ),
                                                Operand(
                                                    "d_x",
                                                    (("...",), ("K",)),
                                                    ("...", "K"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                        ),
                                    ),
                                },
                                "pointwise",
                            ),
                        ),
                        "whole": (
                            Stage(
                                "linear_cross_entropy_backward_whole1",
                                {
                                    "tiled": (
                                        Kernel(
                                            "linear_cross_entropy_backward_whole1_tiled",
                                            "3d8d49a31a1f",
                                            (
                                                Axis(("...",), "grid"),
                                                Axis(("V",), "grid"),
                                                Axis(("K",), "looped"),
                                            ),
                                            (
                                                Operand("x", (("...",), ("K",)), ("...", "K")),
                                                Operand("weight", (("V",), ("K",)), ("V", "K")),
                                                Operand("d_loss", (), ()),
                                                Operand("saved_sum", (), ()),
                                                Operand("target", (("...",),), ("...",)),
                                                Operand("saved_peak", (("...",),), ("...",)),
                                                Operand("saved_denominator", (("...",),), ("...",)),
                                                Operand(
                                                    "cast_valid_2",
                                                    (("...",), ("V",)),
                                                    ("...", "V"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("ignore_index", "int", "call"),
                                                Scalar("div_softcap", "float", "call"),
                                                Scalar("softcap", "float", "call"),
                                                Scalar("has_softcap", "bool", "variant"),
                                                Scalar("label_smoothing", "float", "call"),
                                                Scalar("gt_label_smoothing", "bool", "call"),
                                                Scalar("has_label_smoothing", "bool", "variant"),
                                                Scalar("div_v_count", "float", "plan"),
                                                Scalar("z_loss", "float", "call"),
                                                Scalar("has_z_loss", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            dots=((0, 1, 2),),
                                            multiplied=("T",),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "linear_cross_entropy_backward_whole1_split",
                                            "5acec5337d79",
                                            (
                                                Axis(("...",), "grid"),
                                                Axis(("V",), "grid"),
                                                Axis(("K",), "split", part="k_piece_2"),
                                            ),
                                            (
                                                Operand("x", (("...",), ("K",)), ("...", "K")),
                                                Operand("weight", (("V",), ("K",)), ("V", "K")),
                                                Operand(
                                                    "logits_parts_2",
                                                    (("...",), ("V",), ("k_piece_2",)),
                                                    ("...", "V"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            dots=((0, 1, 2),),
                                            multiplied=("T",),
                                        ),
                                        Kernel(
                                            "linear_cross_entropy_backward_whole1_split_finish",
                                            "9d3faf374961",
                                            (
                                                Axis(("k_piece_2",), "looped"),
                                                Axis(("...",), "grid"),
                                                Axis(("V",), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "logits_parts_2",
                                                    (("k_piece_2",), ("...",), ("V",)),
                                                    ("k_piece_2", "...", "V"),
                                                ),
                                                Operand("d_loss", (), ()),
                                                Operand("saved_sum", (), ()),
                                                Operand("target", (("...",),), ("...",)),
                                                Operand("saved_denominator", (("...",),), ("...",)),
                                                Operand("saved_peak", (("...",),), ("...",)),
                                                Operand(
                                                    "cast_valid_2",
                                                    (("...",), ("V",)),
                                                    ("...", "V"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("ignore_index", "int", "call"),
                                                Scalar("label_smoothing", "float", "call"),
                                                Scalar("gt_label_smoothing", "bool", "call"),
                                                Scalar("has_label_smoothing", "bool", "variant"),
                                                Scalar("div_v_count", "float", "plan"),
                                                Scalar("z_loss", "float", "call"),
                                                Scalar("has_z_loss", "bool", "variant"),
                                                Scalar("div_softcap", "float", "call"),
                                                Scalar("softcap", "float", "call"),
                                                Scalar("has_softcap", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(0,),
                                        ),
                                    ),
                                    "persistent": (
                                        Kernel(
                                            "linear_cross_entropy_backward_whole1_persistent",
                                            "4348e2d645a1",
                                            (
                                                Axis(("...",), "grid"),
                                                Axis(("V",), "grid"),
                                                Axis(("K",), "looped"),
                                            ),
                                            (
                                                Operand("x", (("...",), ("K",)), ("...", "K")),
                                                Operand("weight", (("V",), ("K",)), ("V", "K")),
                                                Operand("d_loss", (), ()),
                                                Operand("saved_sum", (), ()),
                                                Operand("target", (("...",),), ("...",)),
                                                Operand("saved_peak", (("...",),), ("...",)),
                                                Operand("saved_denominator", (("...",),), ("...",)),
                                                Operand(
                                                    "cast_valid_2",
                                                    (("...",), ("V",)),
                                                    ("...", "V"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("ignore_index", "int", "call"),
                                                Scalar("div_softcap", "float", "call"),
                                                Scalar("softcap", "float", "call"),
                                                Scalar("has_softcap", "bool", "variant"),
                                                Scalar("label_smoothing", "float", "call"),
                                                Scalar("gt_label_smoothing", "bool", "call"),
                                                Scalar("has_label_smoothing", "bool", "variant"),
                                                Scalar("div_v_count", "float", "plan"),
                                                Scalar("z_loss", "float", "call"),
                                                Scalar("has_z_loss", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            dots=((0, 1, 2),),
                                            multiplied=("T",),
                                            described=("x", "weight"),
                                        ),
                                    ),
                                    "unfused": (
                                        Kernel(
                                            "linear_cross_entropy_backward_whole1_unfused1",
                                            "matmul",
                                            (
                                                Axis(("...",), "grid"),
                                                Axis(("V",), "grid"),
                                                Axis(("K",), "grid"),
                                            ),
                                            (
                                                Operand("x", (("...",), ("K",)), ("...", "K")),
                                                Operand("weight", (("V",), ("K",)), ("V", "K")),
                                                Operand(
                                                    "logits_2",
                                                    (("...",), ("V",)),
                                                    ("...", "V"),
                                                    written=True,
                                                ),
                                            ),
                                            routine="matmul",
                                        ),
                                        Kernel(
                                            "linear_cross_entropy_backward_whole1_unfused_finish",
                                            "e2a23d69edcb",
                                            (Axis(("...",), "grid"), Axis(("V",), "grid")),
                                            (
                                                Operand("d_loss", (), ()),
                                                Operand("saved_sum", (), ()),
                                                Operand(
                                                    "logits_2",
                                                    (("...",), ("V",)),
                                                    ("...", "V"),
                                                ),
                                                Operand("target", (("...",),), ("...",)),
                                                Operand("saved_denominator", (("...",),), ("...",)),
                                                Operand("saved_peak", (("...",),), ("...",)),
                                                Operand(
                                                    "cast_valid_2",
                                                    (("...",), ("V",)),
                                                    ("...", "V"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("ignore_index", "int", "call"),
                                                Scalar("label_smoothing", "float", "call"),
                                                Scalar("gt_label_smoothing", "bool", "call"),
                                                Scalar("has_label_smoothing", "bool", "variant"),
                                                Scalar("div_v_count", "float", "plan"),
                                                Scalar("z_loss", "float", "call"),
                                                Scalar("has_z_loss", "bool", "variant"),
                                                Scalar("div_softcap", "float", "call"),
                                                Scalar("softcap", "float", "call"),
                                                Scalar("has_softcap", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                        ),
                                    ),
                                },
                                "tiled",
                            ),
                            Stage(
                                "linear_cross_entropy_backward_whole2",
                                {
                                    "tiled": (
                                        Kernel(
                                            "linear_cross_entropy_backward_whole2_tiled",
                                            "c6d42ed72934",
                                            (
                                                Axis(("...",), "grid"),
                                                Axis(("K",), "grid"),
                                                Axis(("V",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "cast_valid_2",
                                                    (("...",), ("V",)),
                                                    ("...", "V"),
                                                ),
                                                Operand("weight", (("K",), ("V",)), ("V", "K")),
                                                Operand(
                                                    "d_x",
                                                    (("...",), ("K",)),
                                                    ("...", "K"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            dots=((0, 1, 2),),
                                            multiplied=("T",),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "linear_cross_entropy_backward_whole2_split",
                                            "7434e2e296b1",
                                            (
                                                Axis(("...",), "grid"),
                                                Axis(("K",), "grid"),
                                                Axis(("V",), "split", part="v_piece_3"),
                                            ),
                                            (
                                                Operand(
                                                    "cast_valid_2",
                                                    (("...",), ("V",)),
                                                    ("...", "V"),
                                                ),
                                                Operand("weight", (("K",), ("V",)), ("V", "K")),
                                                Operand(
                                                    "d_x_parts_3",
                                                    (("...",), ("K",), ("v_piece_3",)),
                                                    ("...", "K"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            dots=((0, 1, 2),),
                                            multiplied=("T",),
                                        ),
                                        Kernel(
                                            "linear_cross_entropy_backward_whole2_split_finish",
                                            "7be6b790a331",
                                            (
                                                Axis(("v_piece_3",), "looped"),
                                                Axis(("...", "K"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "d_x_parts_3",
                                                    (("v_piece_3",), ("...", "K")),
                                                    ("v_piece_3", "...", "K"),
                                                ),
                                                Operand(
                                                    "d_x",
                                                    (("...", "K"),),
                                                    ("...", "K"),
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
                                    "persistent": (
                                        Kernel(
                                            "linear_cross_entropy_backward_whole2_persistent",
                                            "c222d02c3177",
                                            (
                                                Axis(("...",), "grid"),
                                                Axis(("K",), "grid"),
                                                Axis(("V",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "cast_valid_2",
                                                    (("...",), ("V",)),
                                                    ("...", "V"),
                                                ),
                                                Operand("weight", (("K",), ("V",)), ("V", "K")),
                                                Operand(
                                                    "d_x",
                                                    (("...",), ("K",)),
                                                    ("...", "K"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            dots=((0, 1, 2),),
                                            multiplied=("T",),
                                            described=("cast_valid_2", "weight"),
                                        ),
                                    ),
                                    "library": (
                                        Kernel(
                                            "linear_cross_entropy_backward_whole2_library",
                                            "matmul",
                                            (
                                                Axis(("...",), "grid"),
                                                Axis(("K",), "grid"),
                                                Axis(("V",), "grid"),
                                            ),
                                            (
                                                Operand("weight", (("K",), ("V",)), ("V", "K")),
                                                Operand(
                                                    "cast_valid_2",
                                                    (("...",), ("V",)),
                                                    ("...", "V"),
                                                ),
                                                Operand(
                                                    "d_x",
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
                                "linear_cross_entropy_backward_whole3",
                                {
                                    "tiled": (
                                        Kernel(
                                            "linear_cross_entropy_backward_whole3_tiled",
                                            "2c7fb0a562fd",
                                            (
                                                Axis(("V",), "grid"),
                                                Axis(("K",), "grid"),
                                                Axis(("...",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "cast_valid_2",
                                                    (("V",), ("...",)),
                                                    ("...", "V"),
                                                ),
                                                Operand("x", (("K",), ("...",)), ("...", "K")),
                                                Operand(
                                                    "d_weight",
                                                    (("V",), ("K",)),
                                                    ("V", "K"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            dots=((0, 1, 2),),
                                            multiplied=("T",),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "linear_cross_entropy_backward_whole3_split",
                                            "9cab1a8ae4f7",
                                            (
                                                Axis(("V",), "grid"),
                                                Axis(("K",), "grid"),
                                                Axis(("...",), "split", part="rows_piece_3"),
                                            ),
                                            (
                                                Operand(
                                                    "cast_valid_2",
                                                    (("V",), ("...",)),
                                                    ("...", "V"),
                                                ),
                                                Operand("x", (("K",), ("...",)), ("...", "K")),
                                                Operand(
                                                    "d_weight_parts_3",
                                                    (("V",), ("K",), ("rows_piece_3",)),
                                                    ("V", "K"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            dots=((0, 1, 2),),
                                            multiplied=("T",),
                                        ),
                                        Kernel(
                                            "linear_cross_entropy_backward_whole3_split_finish",
                                            "d7fee64d5a1d",
                                            (
                                                Axis(("rows_piece_3",), "looped"),
                                                Axis(("V", "K"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "d_weight_parts_3",
                                                    (("rows_piece_3",), ("V", "K")),
                                                    ("rows_piece_3", "V", "K"),
                                                ),
                                                Operand(
                                                    "d_weight",
                                                    (("V", "K"),),
                                                    ("V", "K"),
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
                                    "persistent": (
                                        Kernel(
                                            "linear_cross_entropy_backward_whole3_persistent",
                                            "ab942568bd43",
                                            (
                                                Axis(("V",), "grid"),
                                                Axis(("K",), "grid"),
                                                Axis(("...",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "cast_valid_2",
                                                    (("V",), ("...",)),
                                                    ("...", "V"),
                                                ),
                                                Operand("x", (("K",), ("...",)), ("...", "K")),
                                                Operand(
                                                    "d_weight",
                                                    (("V",), ("K",)),
                                                    ("V", "K"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            dots=((0, 1, 2),),
                                            multiplied=("T",),
                                            described=("cast_valid_2", "x"),
                                        ),
                                    ),
                                    "library": (
                                        Kernel(
                                            "linear_cross_entropy_backward_whole3_library",
                                            "matmul",
                                            (
                                                Axis(("V",), "grid"),
                                                Axis(("K",), "grid"),
                                                Axis(("...",), "grid"),
                                            ),
                                            (
                                                Operand("x", (("K",), ("...",)), ("...", "K")),
                                                Operand(
                                                    "cast_valid_2",
                                                    (("V",), ("...",)),
                                                    ("...", "V"),
                                                ),
                                                Operand(
                                                    "d_weight",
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
                "d_x_parts": "has_d_x",
                "d_weight_parts": "has_d_weight",
                "d_x_2": "has_d_x",
                "d_x_total": "has_d_x",
                "cast_valid": "or_has_d_x",
                "logits_parts": "or_has_d_x",
                "logits": "or_has_d_x",
                "d_x_parts_2": "has_d_x",
                "d_weight_parts_2": "has_d_weight",
                "cast_valid_2": "or_has_d_x",
                "logits_parts_2": "or_has_d_x",
                "logits_2": "or_has_d_x",
                "d_x_parts_3": "has_d_x",
                "d_weight_parts_3": "has_d_weight",
            },
        ),
        {"x": "d_x", "weight": "d_weight"},
    ),
)
