"""What the planner knows of the kernels of add_rms_norm. Written by opspec: change the spec."""

from opspec.runtime import host
from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Stage


def add_rms_norm_forward_scalars(call, attrs, given):
    n_count = float(call.sizes["N"])
    eps = attrs["eps"]
    has_saved_rstd = "saved_rstd" in given
    return {
        "n_count": n_count,
        "eps": eps,
        "has_saved_rstd": has_saved_rstd,
    }


def add_rms_norm_backward_scalars(call, attrs, given):
    has_d_y = "d_y" in given
    has_d_total = "d_total" in given
    div_n_count = host.div(1.0, float(call.sizes["N"]))
    has_d_x = "d_x" in given
    and_has_d_y = has_d_y and "d_weight" in given
    and_has_d_y_2 = has_d_y and has_d_x
    return {
        "has_d_y": has_d_y,
        "has_d_total": has_d_total,
        "div_n_count": div_n_count,
        "has_d_x": has_d_x,
        "and_has_d_y": and_has_d_y,
        "and_has_d_y_2": and_has_d_y_2,
    }


PROGRAMS = (
    Programs(
        {"T": "float"},
        Program(
            (
                Declared("x", "T", ("...", "N")),
                Declared("residual", "T", ("...", "N")),
                Declared("weight", "T", ("N",)),
            ),
            (
                Declared("y", "T", ("...", "N")),
                Declared("total", "T", ("...", "N")),
                Declared("saved_rstd", "_float", ("...",), optional=True),
            ),
            (Declared("sum_total_parts", "_float", ("n_piece", "...")),),
            add_rms_norm_forward_scalars,
            (
                Stage(
                    "add_rms_norm_forward",
                    {
                        "resident": (
                            Kernel(
                                "add_rms_norm_forward_resident",
                                "61ed94fac892",
                                (Axis(("...",), "grid"), Axis(("N",), "resident")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("residual", (("...",), ("N",)), ("...", "N")),
                                    Operand("weight", (("N",),), ("N",)),
                                    Operand("y", (("...",), ("N",)), ("...", "N"), written=True),
                                    Operand(
                                        "total",
                                        (("...",), ("N",)),
                                        ("...", "N"),
                                        written=True,
                                    ),
                                    Operand("saved_rstd", (("...",),), ("...",), written=True),
                                ),
                                scalars=(
                                    Scalar("n_count", "float", "plan"),
                                    Scalar("eps", "float", "call"),
                                    Scalar("has_saved_rstd", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float", "T"),
                                operations=12,
                                reductions=1,
                            ),
                        ),
                        "looped": (
                            Kernel(
                                "add_rms_norm_forward_looped",
                                "bc073e4534fe",
                                (Axis(("...",), "grid"), Axis(("N",), "looped")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("residual", (("...",), ("N",)), ("...", "N")),
                                    Operand(
                                        "total",
                                        (("...",), ("N",)),
                                        ("...", "N"),
                                        written=True,
                                    ),
                                    Operand("weight", (("N",),), ("N",)),
                                    Operand("y", (("...",), ("N",)), ("...", "N"), written=True),
                                    Operand("saved_rstd", (("...",),), ("...",), written=True),
                                ),
                                scalars=(
                                    Scalar("n_count", "float", "plan"),
                                    Scalar("eps", "float", "call"),
                                    Scalar("has_saved_rstd", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float", "T"),
                                passes=2,
                                operations=12,
                                reductions=1,
                                accumulators=1,
                                folds=(1,),
                            ),
                        ),
                        "peeled": (
                            Kernel(
                                "add_rms_norm_forward_peeled",
                                "c609ad8ab73b",
                                (Axis(("...",), "single"), Axis(("N",), "looped")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("residual", (("N",), ("...",)), ("...", "N")),
                                    Operand(
                                        "total",
                                        (("N",), ("...",)),
                                        ("...", "N"),
                                        written=True,
                                    ),
                                    Operand("weight", (("N",),), ("N",)),
                                    Operand("y", (("N",), ("...",)), ("...", "N"), written=True),
                                    Operand("saved_rstd", (("...",),), ("...",), written=True),
                                ),
                                scalars=(
                                    Scalar("n_count", "float", "plan"),
                                    Scalar("eps", "float", "call"),
                                    Scalar("has_saved_rstd", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float", "T"),
                                passes=2,
                                operations=12,
                                reductions=1,
                                accumulators=1,
                                peeled=("x", "residual", "total", "y"),
                                folds=(1,),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "add_rms_norm_forward_split",
                                "c3efc527ee83",
                                (Axis(("...",), "grid"), Axis(("N",), "split", part="n_piece")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("residual", (("...",), ("N",)), ("...", "N")),
                                    Operand(
                                        "total",
                                        (("...",), ("N",)),
                                        ("...", "N"),
                                        written=True,
                                    ),
                                    Operand(
                                        "sum_total_parts",
                                        (("...",), ("n_piece",)),
                                        ("...",),
                                        written=True,
                                    ),
                                ),
                                dtypes=("_index", "_float", "T"),
                                passes=1,
                                operations=6,
                                reductions=1,
                                accumulators=1,
                                folds=(1,),
                            ),
                            Kernel(
                                "add_rms_norm_forward_split_finish",
                                "d450a64470ce",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("N",), "split", part="n_piece_2"),
                                    Axis(("n_piece",), "looped"),
                                ),
                                (
                                    Operand(
                                        "sum_total_parts",
                                        (("...",), ("n_piece",)),
                                        ("n_piece", "..."),
                                    ),
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("residual", (("...",), ("N",)), ("...", "N")),
                                    Operand("weight", (("N",),), ("N",)),
                                    Operand("y", (("...",), ("N",)), ("...", "N"), written=True),
                                    Operand("saved_rstd", (("...",),), ("...",), written=True),
                                ),
                                scalars=(
                                    Scalar("n_count", "float", "plan"),
                                    Scalar("eps", "float", "call"),
                                    Scalar("has_saved_rstd", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float", "T"),
                                passes=2,
                                operations=12,
                                reductions=1,
                                accumulators=1,
                                folds=(2,),
                            ),
                        ),
                    },
                    "looped",
                ),
            ),
        ),
        Program(
            (
                Declared("weight", "T", ("N",)),
                Declared("total", "T", ("...", "N")),
                Declared("saved_rstd", "_float", ("...",)),
                Declared("d_y", "T", ("...", "N"), optional=True),
                Declared("d_total", "T", ("...", "N"), optional=True),
            ),
            (
                Declared("d_x", "T", ("...", "N"), optional=True),
                Declared("d_weight", "T", ("N",), optional=True),
            ),
            (
                Declared("d_weight_parts", "_float", ("rows_piece", "N")),
                Declared("d_weight_parts_2", "_float", ("rows_piece_2", "N")),
                Declared("d_rstd_parts", "_float", ("n_piece", "...")),
            ),
            add_rms_norm_backward_scalars,
            (
                Stage(
                    "add_rms_norm_backward",
                    {
                        "walk": (
                            Kernel(
                                "add_rms_norm_backward_walk",
                                "09e8992473e2",
                                (
                                    Axis(("...",), "split", part="rows_piece"),
                                    Axis(("N",), "resident"),
                                ),
                                (
                                    Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                    Operand("d_total", (("...",), ("N",)), ("...", "N")),
                                    Operand("total", (("...",), ("N",)), ("...", "N")),
                                    Operand("weight", (("N",),), ("N",)),
                                    Operand("saved_rstd", (("...",),), ("...",)),
                                    Operand("d_x", (("...",), ("N",)), ("...", "N"), written=True),
                                    Operand(
                                        "d_weight_parts",
                                        (("N",), ("rows_piece",)),
                                        ("N",),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("has_d_y", "bool", "variant"),
                                    Scalar("has_d_total", "bool", "variant"),
                                    Scalar("div_n_count", "float", "plan"),
                                    Scalar("has_d_x", "bool", "variant"),
                                    Scalar("and_has_d_y", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=23,
                                reductions=2,
                                accumulators=1,
                                folds=(0,),
                            ),
                            Kernel(
                                "add_rms_norm_backward_walk_finish",
                                "ab62a261e7e6",
                                (Axis(("rows_piece",), "looped"), Axis(("N",), "grid")),
                                (
                                    Operand(
                                        "d_weight_parts",
                                        (("rows_piece",), ("N",)),
                                        ("rows_piece", "N"),
                                    ),
                                    Operand("d_weight", (("N",),), ("N",), written=True),
                                ),
                                scalars=(
                                    Scalar("and_has_d_y", "bool", "variant"),
                                    Scalar("has_d_y", "bool", "variant"),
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
                                "add_rms_norm_backward_wide",
                                "ef652af41af4",
                                (
                                    Axis(("...",), "split", part="rows_piece"),
                                    Axis(("N",), "resident"),
                                ),
                                (
                                    Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                    Operand("total", (("...",), ("N",)), ("...", "N")),
                                    Operand("weight", (("N",),), ("N",)),
                                    Operand("d_total", (("...",), ("N",)), ("...", "N")),
                                    Operand("saved_rstd", (("...",),), ("...",)),
                                    Operand("d_x", (("...",), ("N",)), ("...", "N"), written=True),
                                    Operand(
                                        "d_weight_parts",
                                        (("N",), ("rows_piece",)),
                                        ("N",),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("has_d_y", "bool", "variant"),
                                    Scalar("has_d_total", "bool", "variant"),
                                    Scalar("div_n_count", "float", "plan"),
                                    Scalar("has_d_x", "bool", "variant"),
                                    Scalar("and_has_d_y", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=23,
                                reductions=2,
                                accumulators=1,
                                folds=(0,),
                            ),
                            Kernel(
                                "add_rms_norm_backward_walk_finish",
                                "ab62a261e7e6",
                                (Axis(("rows_piece",), "looped"), Axis(("N",), "grid")),
                                (
                                    Operand(
                                        "d_weight_parts",
                                        (("rows_piece",), ("N",)),
                                        ("rows_piece", "N"),
                                    ),
                                    Operand("d_weight", (("N",),), ("N",), written=True),
                                ),
                                scalars=(
                                    Scalar("and_has_d_y", "bool", "variant"),
                                    Scalar("has_d_y", "bool", "variant"),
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
                                "add_rms_norm_backward_apart1",
                                {
                                    "looped": (
                                        Kernel(
                                            "add_rms_norm_backward_apart1_looped",
                                            "fea14fea9ac8",
                                            (Axis(("...",), "looped"), Axis(("N",), "grid")),
                                            (
                                                Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                                Operand("total", (("...",), ("N",)), ("...", "N")),
                                                Operand("saved_rstd", (("...",),), ("...",)),
                                                Operand(
                                                    "d_weight",
                                                    (("N",),),
                                                    ("N",),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(Scalar("has_d_y", "bool", "variant"),),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=7,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(0,),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "add_rms_norm_backward_apart1_split",
                                            "e0fd2b165d16",
                                            (
                                                Axis(("...",), "split", part="rows_piece_2"),
                                                Axis(("N",), "grid"),
                                            ),
                                            (
                                                Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                                Operand("total", (("...",), ("N",)), ("...", "N")),
                                                Operand("saved_rstd", (("...",),), ("...",)),
                                                Operand(
                                                    "d_weight_parts_2",
                                                    (("N",), ("rows_piece_2",)),
                                                    ("N",),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=6,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(0,),
                                        ),
                                        Kernel(
                                            "add_rms_norm_backward_apart1_split_finish",
                                            "14c870139aaa",
                                            (
                                                Axis(("rows_piece_2",), "looped"),
                                                Axis(("N",), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "d_weight_parts_2",
                                                    (("rows_piece_2",), ("N",)),
                                                    ("rows_piece_2", "N"),
                                                ),
                                                Operand(
                                                    "d_weight",
                                                    (("N",),),
                                                    ("N",),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("and_has_d_y", "bool", "variant"),
                                                Scalar("has_d_y", "bool", "variant"),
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
                            Stage(
                                "add_rms_norm_backward_apart2",
                                {
                                    "resident": (
                                        Kernel(
                                            "add_rms_norm_backward_apart2_resident",
                                            "c82496054cff",
                                            (Axis(("...",), "grid"), Axis(("N",), "resident")),
                                            (
                                                Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                                Operand(
                                                    "d_total",
                                                    (("...",), ("N",)),
                                                    ("...", "N"),
                                                ),
                                                Operand("total", (("...",), ("N",)), ("...", "N")),
                                                Operand("weight", (("N",),), ("N",)),
                                                Operand("saved_rstd", (("...",),), ("...",)),
                                                Operand(
                                                    "d_x",
                                                    (("...",), ("N",)),
                                                    ("...", "N"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("has_d_y", "bool", "variant"),
                                                Scalar("has_d_total", "bool", "variant"),
                                                Scalar("div_n_count", "float", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            operations=20,
                                            reductions=1,
                                        ),
                                    ),
                                    "looped": (
                                        Kernel(
                                            "add_rms_norm_backward_apart2_looped",
                                            "c0cd1844e78a",
                                            (Axis(("...",), "grid"), Axis(("N",), "looped")),
                                            (
                                                Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                                Operand("total", (("...",), ("N",)), ("...", "N")),
                                                Operand("weight", (("N",),), ("N",)),
                                                Operand(
                                                    "d_total",
                                                    (("...",), ("N",)),
                                                    ("...", "N"),
                                                ),
                                                Operand("saved_rstd", (("...",),), ("...",)),
                                                Operand(
                                                    "d_x",
                                                    (("...",), ("N",)),
                                                    ("...", "N"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("has_d_y", "bool", "variant"),
                                                Scalar("has_d_total", "bool", "variant"),
                                                Scalar("div_n_count", "float", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=2,
                                            operations=20,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(1,),
                                        ),
                                    ),
                                    "peeled": (
                                        Kernel(
                                            "add_rms_norm_backward_apart2_peeled",
                                            "83dd43fa634f",
                                            (Axis(("...",), "single"), Axis(("N",), "looped")),
                                            (
                                                Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                                Operand("total", (("N",), ("...",)), ("...", "N")),
                                                Operand("weight", (("N",),), ("N",)),
                                                Operand(
                                                    "d_total",
                                                    (("N",), ("...",)),
                                                    ("...", "N"),
                                                ),
                                                Operand("saved_rstd", (("...",),), ("...",)),
                                                Operand(
                                                    "d_x",
                                                    (("N",), ("...",)),
                                                    ("...", "N"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("has_d_y", "bool", "variant"),
                                                Scalar("has_d_total", "bool", "variant"),
                                                Scalar("div_n_count", "float", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=2,
                                            operations=20,
                                            reductions=1,
                                            accumulators=1,
                                            peeled=("d_y", "total", "d_total", "d_x"),
                                            folds=(1,),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "add_rms_norm_backward_apart2_split",
                                            "0968cfe5f59f",
                                            (
                                                Axis(("...",), "grid"),
                                                Axis(("N",), "split", part="n_piece"),
                                            ),
                                            (
                                                Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                                Operand("total", (("...",), ("N",)), ("...", "N")),
                                                Operand("weight", (("N",),), ("N",)),
                                                Operand(
                                                    "d_rstd_parts",
                                                    (("...",), ("n_piece",)),
                                                    ("...",),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=6,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(1,),
                                        ),
                                        Kernel(
                                            "add_rms_norm_backward_apart2_split_finish",
                                            "e085a15eb613",
                                            (
                                                Axis(("...",), "grid"),
                                                Axis(("N",), "split", part="n_piece_2"),
                                                Axis(("n_piece",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "d_rstd_parts",
                                                    (("...",), ("n_piece",)),
                                                    ("n_piece", "..."),
                                                ),
                                                Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                                Operand(
                                                    "d_total",
                                                    (("...",), ("N",)),
                                                    ("...", "N"),
                                                ),
                                                Operand("total", (("...",), ("N",)), ("...", "N")),
                                                Operand("weight", (("N",),), ("N",)),
                                                Operand("saved_rstd", (("...",),), ("...",)),
                                                Operand(
                                                    "d_x",
                                                    (("...",), ("N",)),
                                                    ("...", "N"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("and_has_d_y_2", "bool", "variant"),
                                                Scalar("has_d_y", "bool", "variant"),
                                                Scalar("has_d_total", "bool", "variant"),
                                                Scalar("div_n_count", "float", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=2,
                                            operations=20,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(2,),
                                        ),
                                    ),
                                },
                                "looped",
                            ),
                        ),
                    },
                    "apart",
                ),
            ),
            conditions={
                "d_weight_parts": "and_has_d_y",
                "d_weight_parts_2": "and_has_d_y",
                "d_rstd_parts": "and_has_d_y_2",
            },
        ),
        {"x": "d_x", "residual": "d_x", "weight": "d_weight"},
    ),
)
