"""What the planner knows of the kernels of cross_entropy_per_token. Written by opspec: change the spec."""

from opspec.runtime import host
from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Stage


def cross_entropy_per_token_forward_scalars(call, attrs, given):
    has_softcap = "softcap" in given
    softcap = attrs["softcap"] if has_softcap else 0
    ignore_index = attrs["ignore_index"]
    v_count = float(call.sizes["V"])
    has_z_loss = "z_loss" in given
    z_loss = attrs["z_loss"] if has_z_loss else 0
    v_count_2 = call.sizes["V"]
    has_label_smoothing = "label_smoothing" in given
    label_smoothing = attrs["label_smoothing"] if has_label_smoothing else 0
    gt_label_smoothing = label_smoothing > 0.0
    has_saved_peak = "saved_peak" in given
    has_saved_denominator = "saved_denominator" in given
    return {
        "softcap": softcap,
        "has_softcap": has_softcap,
        "ignore_index": ignore_index,
        "v_count": v_count,
        "z_loss": z_loss,
        "has_z_loss": has_z_loss,
        "v_count_2": v_count_2,
        "label_smoothing": label_smoothing,
        "gt_label_smoothing": gt_label_smoothing,
        "has_label_smoothing": has_label_smoothing,
        "has_saved_peak": has_saved_peak,
        "has_saved_denominator": has_saved_denominator,
    }


def cross_entropy_per_token_backward_scalars(call, attrs, given):
    has_d_logits = "d_logits" in given
    ignore_index = attrs["ignore_index"] if has_d_logits else 0
    and_has_softcap = "softcap" in given and has_d_logits
    softcap = attrs["softcap"] if and_has_softcap else 0
    has_softcap = "softcap" in given
    and_has_label_smoothing = "label_smoothing" in given and has_d_logits
    label_smoothing = attrs["label_smoothing"] if and_has_label_smoothing else 0
    gt_label_smoothing = label_smoothing > 0.0
    has_label_smoothing = "label_smoothing" in given
    div_v_count = host.div(1.0, float(call.sizes["V"]))
    and_has_z_loss = "z_loss" in given and has_d_logits
    z_loss = attrs["z_loss"] if and_has_z_loss else 0
    has_z_loss = "z_loss" in given
    return {
        "ignore_index": ignore_index,
        "softcap": softcap,
        "has_softcap": has_softcap,
        "label_smoothing": label_smoothing,
        "gt_label_smoothing": gt_label_smoothing,
        "has_label_smoothing": has_label_smoothing,
        "div_v_count": div_v_count,
        "z_loss": z_loss,
        "has_z_loss": has_z_loss,
    }


PROGRAMS = (
    Programs(
        {"T": "float"},
        Program(
            (Declared("logits", "T", ("...", "V")), Declared("target", "int64", ("...",))),
            (
                Declared("loss", "float32", ("...",)),
                Declared("saved_peak", "_float", ("...",), optional=True),
                Declared("saved_denominator", "_float", ("...",), optional=True),
            ),
            (
                Declared("sum_z_parts", "_float", ("v_piece", "...")),
                Declared("peak_parts", "_float", ("v_piece", "...")),
                Declared("denominator_parts", "_float", ("v_piece", "...")),
            ),
            cross_entropy_per_token_forward_scalars,
            (
                Stage(
                    "cross_entropy_per_token_forward",
                    {
                        "looped": (
                            Kernel(
                                "cross_entropy_per_token_forward_looped",
                                "cdd6de82acf3",
                                (Axis(("...",), "grid"), Axis(("V",), "looped")),
                                (
                                    Operand("logits", (("...",), ("V",)), ("...", "V")),
                                    Operand("target", (("...",),), ("...",)),
                                    Operand("loss", (("...",),), ("...",), written=True),
                                    Operand("saved_peak", (("...",),), ("...",), written=True),
                                    Operand(
                                        "saved_denominator",
                                        (("...",),),
                                        ("...",),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("softcap", "float", "call"),
                                    Scalar("has_softcap", "bool", "variant"),
                                    Scalar("ignore_index", "int", "call"),
                                    Scalar("v_count", "float", "plan"),
                                    Scalar("z_loss", "float", "call"),
                                    Scalar("has_z_loss", "bool", "variant"),
                                    Scalar("v_count_2", "int", "plan"),
                                    Scalar("label_smoothing", "float", "call"),
                                    Scalar("gt_label_smoothing", "bool", "call"),
                                    Scalar("has_label_smoothing", "bool", "variant"),
                                    Scalar("has_saved_peak", "bool", "plan"),
                                    Scalar("has_saved_denominator", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=32,
                                reductions=3,
                                accumulators=1,
                                folds=(1,),
                                asserts=True,
                            ),
                        ),
                        "peeled": (
                            Kernel(
                                "cross_entropy_per_token_forward_peeled",
                                "db3e9148327e",
                                (Axis(("...",), "single"), Axis(("V",), "looped")),
                                (
                                    Operand("logits", (("...",), ("V",)), ("...", "V")),
                                    Operand("target", (("...",),), ("...",)),
                                    Operand("loss", (("...",),), ("...",), written=True),
                                    Operand("saved_peak", (("...",),), ("...",), written=True),
                                    Operand(
                                        "saved_denominator",
                                        (("...",),),
                                        ("...",),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("softcap", "float", "call"),
                                    Scalar("has_softcap", "bool", "variant"),
                                    Scalar("ignore_index", "int", "call"),
                                    Scalar("v_count", "float", "plan"),
                                    Scalar("z_loss", "float", "call"),
                                    Scalar("has_z_loss", "bool", "variant"),
                                    Scalar("v_count_2", "int", "plan"),
                                    Scalar("label_smoothing", "float", "call"),
                                    Scalar("gt_label_smoothing", "bool", "call"),
                                    Scalar("has_label_smoothing", "bool", "variant"),
                                    Scalar("has_saved_peak", "bool", "plan"),
                                    Scalar("has_saved_denominator", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=32,
                                reductions=3,
                                accumulators=1,
                                peeled=("logits",),
                                folds=(1,),
                                asserts=True,
                            ),
                        ),
                        "split": (
                            Kernel(
                                "cross_entropy_per_token_forward_split",
                                "6f03faa27926",
                                (Axis(("...",), "grid"), Axis(("V",), "split", part="v_piece")),
                                (
                                    Operand("logits", (("...",), ("V",)), ("...", "V")),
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
                                    Scalar("softcap", "float", "call"),
                                    Scalar("has_softcap", "bool", "variant"),
                                    Scalar("has_label_smoothing", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=8,
                                reductions=3,
                                accumulators=1,
                                folds=(1,),
                            ),
                            Kernel(
                                "cross_entropy_per_token_forward_split_finish",
                                "6373ebf0f643",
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
                                    Operand("target", (("...",),), ("...",)),
                                    Operand("logits", (("...",), ("V",)), ("...",)),
                                    Operand("loss", (("...",),), ("...",), written=True),
                                    Operand("saved_peak", (("...",),), ("...",), written=True),
                                    Operand(
                                        "saved_denominator",
                                        (("...",),),
                                        ("...",),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("has_label_smoothing", "bool", "variant"),
                                    Scalar("ignore_index", "int", "call"),
                                    Scalar("v_count_2", "int", "plan"),
                                    Scalar("softcap", "float", "call"),
                                    Scalar("has_softcap", "bool", "variant"),
                                    Scalar("v_count", "float", "plan"),
                                    Scalar("z_loss", "float", "call"),
                                    Scalar("has_z_loss", "bool", "variant"),
                                    Scalar("label_smoothing", "float", "call"),
                                    Scalar("gt_label_smoothing", "bool", "call"),
                                    Scalar("has_saved_peak", "bool", "plan"),
                                    Scalar("has_saved_denominator", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=2,
                                operations=33,
                                reductions=3,
                                accumulators=2,
                                folds=(0,),
                                asserts=True,
                            ),
                        ),
                    },
                    "looped",
                ),
            ),
            conditions={"sum_z_parts": "has_label_smoothing"},
        ),
        Program(
            (
                Declared("logits", "T", ("...", "V")),
                Declared("target", "int64", ("...",)),
                Declared("saved_peak", "_float", ("...",)),
                Declared("saved_denominator", "_float", ("...",)),
                Declared("d_loss", "float32", ("...",)),
            ),
            (Declared("d_logits", "T", ("...", "V"), optional=True),),
            (),
            cross_entropy_per_token_backward_scalars,
            (
                Stage(
                    "cross_entropy_per_token_backward",
                    {
                        "pointwise": (
                            Kernel(
                                "cross_entropy_per_token_backward_pointwise",
                                "8be158057db6",
                                (Axis(("...",), "grid"), Axis(("V",), "grid")),
                                (
                                    Operand("logits", (("...",), ("V",)), ("...", "V")),
                                    Operand("target", (("...",),), ("...",)),
                                    Operand("d_loss", (("...",),), ("...",)),
                                    Operand("saved_peak", (("...",),), ("...",)),
                                    Operand("saved_denominator", (("...",),), ("...",)),
                                    Operand(
                                        "d_logits",
                                        (("...",), ("V",)),
                                        ("...", "V"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("ignore_index", "int", "call"),
                                    Scalar("softcap", "float", "call"),
                                    Scalar("has_softcap", "bool", "variant"),
                                    Scalar("label_smoothing", "float", "call"),
                                    Scalar("gt_label_smoothing", "bool", "call"),
                                    Scalar("has_label_smoothing", "bool", "variant"),
                                    Scalar("div_v_count", "float", "plan"),
                                    Scalar("z_loss", "float", "call"),
                                    Scalar("has_z_loss", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=47,
                            ),
                        ),
                        "peeled": (
                            Kernel(
                                "cross_entropy_per_token_backward_peeled",
                                "4c796ad83e6e",
                                (Axis(("...",), "single"), Axis(("V",), "grid")),
                                (
                                    Operand("logits", (("...",), ("V",)), ("...", "V")),
                                    Operand("target", (("...",),), ("...",)),
                                    Operand("d_loss", (("...",),), ("...",)),
                                    Operand("saved_peak", (("...",),), ("...",)),
                                    Operand("saved_denominator", (("...",),), ("...",)),
                                    Operand(
                                        "d_logits",
                                        (("V",), ("...",)),
                                        ("...", "V"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("ignore_index", "int", "call"),
                                    Scalar("softcap", "float", "call"),
                                    Scalar("has_softcap", "bool", "variant"),
                                    Scalar("label_smoothing", "float", "call"),
                                    Scalar("gt_label_smoothing", "bool", "call"),
                                    Scalar("has_label_smoothing", "bool", "variant"),
                                    Scalar("div_v_count", "float", "plan"),
                                    Scalar("z_loss", "float", "call"),
                                    Scalar("has_z_loss", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=47,
                                peeled=("logits", "d_logits"),
                            ),
                        ),
                    },
                    "pointwise",
                ),
            ),
        ),
        {"logits": "d_logits"},
    ),
)
