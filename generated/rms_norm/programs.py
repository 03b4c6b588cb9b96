"""What the planner knows of the kernels of rms_norm. Written by opspec: change the spec."""

from opspec.runtime import host
from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Stage


def rms_norm_forward_scalars(call, attrs, given):
    n_count = float(call.sizes["N"])
    eps = attrs["eps"]
    has_saved_rstd = "saved_rstd" in given
    return {
        "n_count": n_count,
        "eps": eps,
        "has_saved_rstd": has_saved_rstd,
    }


def rms_norm_backward_scalars(call, attrs, given):
    div_n_count = host.div(1.0, float(call.sizes["N"]))
    has_d_x = "d_x" in given
    has_d_weight = "d_weight" in given
    return {
        "div_n_count": div_n_count,
        "has_d_x": has_d_x,
        "has_d_weight": has_d_weight,
    }


PROGRAMS = (
    Programs(
        {"T": "float"},
        Program(
            (Declared("x", "T", ("...", "N")), Declared("weight", "T", ("N",))),
            (
                Declared("y", "T", ("...", "N")),
                Declared("saved_rstd", "_float", ("...",), optional=True),
            ),
            (Declared("sum_x_parts", "_float", ("n_piece", "...")),),
            rms_norm_forward_scalars,
            (
                Stage(
                    "rms_norm_forward",
                    {
                        "resident": (
                            Kernel(
                                "rms_norm_forward_resident",
                                "aa0f85ff4109",
                                (Axis(("...",), "grid"), Axis(("N",), "resident")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("weight", (("N",),), ("N",)),
                                    Operand("y", (("...",), ("N",)), ("...", "N"), written=True),
                                    Operand("saved_rstd", (("...",),), ("...",), written=True),
                                ),
                                scalars=(
                                    Scalar("n_count", "float", "plan"),
                                    Scalar("eps", "float", "call"),
                                    Scalar("has_saved_rstd", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                reductions=1,
                            ),
                        ),
                        "looped": (
                            Kernel(
                                "rms_norm_forward_looped",
                                "f66af577a5d6",
                                (Axis(("...",), "grid"), Axis(("N",), "looped")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("weight", (("N",),), ("N",)),
                                    Operand("y", (("...",), ("N",)), ("...", "N"), written=True),
                                    Operand("saved_rstd", (("...",),), ("...",), written=True),
                                ),
                                scalars=(
                                    Scalar("n_count", "float", "plan"),
                                    Scalar("eps", "float", "call"),
                                    Scalar("has_saved_rstd", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=2,
                                reductions=1,
                                accumulators=1,
                                folds=(1,),
                            ),
                        ),
                        "peeled": (
                            Kernel(
                                "rms_norm_forward_peeled",
                                "3170edd50609",
                                (Axis(("...",), "single"), Axis(("N",), "looped")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("weight", (("N",),), ("N",)),
                                    Operand("y", (("N",), ("...",)), ("...", "N"), written=True),
                                    Operand("saved_rstd", (("...",),), ("...",), written=True),
                                ),
                                scalars=(
                                    Scalar("n_count", "float", "plan"),
                                    Scalar("eps", "float", "call"),
                                    Scalar("has_saved_rstd", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=2,
                                reductions=1,
                                accumulators=1,
                                peeled=("x", "y"),
                                folds=(1,),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "rms_norm_forward_split",
                                "3ffe25e7d98c",
                                (Axis(("...",), "grid"), Axis(("N",), "split", part="n_piece")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand(
                                        "sum_x_parts",
                                        (("...",), ("n_piece",)),
                                        ("...",),
                                        written=True,
                                    ),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                reductions=1,
                                accumulators=1,
                                folds=(1,),
                            ),
                            Kernel(
                                "rms_norm_forward_split_finish",
                                "d0a22593cda1",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("N",), "split", part="n_piece_2"),
                                    Axis(("n_piece",), "looped"),
                                ),
                                (
                                    Operand(
                                        "sum_x_parts",
                                        (("...",), ("n_piece",)),
                                        ("n_piece", "..."),
                                    ),
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("weight", (("N",),), ("N",)),
                                    Operand("y", (("...",), ("N",)), ("...", "N"), written=True),
                                    Operand("saved_rstd", (("...",),), ("...",), written=True),
                                ),
                                scalars=(
                                    Scalar("n_count", "float", "plan"),
                                    Scalar("eps", "float", "call"),
                                    Scalar("has_saved_rstd", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=2,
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
                Declared("x", "T", ("...", "N")),
                Declared("weight", "T", ("N",)),
                Declared("saved_rstd", "_float", ("...",)),
                Declared("d_y", "T", ("...", "N")),
            ),
            (
                Declared("d_x", "T", ("...", "N"), optional=True),
                Declared("d_weight", "T", ("N",), optional=True),
            ),
            (
                Declared("d_weight_parts", "_float", ("rows_piece", "N")),
                Declared("d_rstd_parts", "_float", ("n_piece", "...")),
                Declared("d_weight_parts_2", "_float", ("rows_piece_2", "N")),
            ),
            rms_norm_backward_scalars,
            (
                Stage(
                    "rms_norm_backward",
                    {
                        "walk": (
                            Kernel(
                                "rms_norm_backward_walk",
                                "9feeab3f02ae",
                                (
                                    Axis(("...",), "split", part="rows_piece"),
                                    Axis(("N",), "resident"),
                                ),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("d_y", (("...",), ("N",)), ("...", "N")),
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
                                    Scalar("div_n_count", "float", "plan"),
                                    Scalar("has_d_x", "bool", "variant"),
                                    Scalar("has_d_weight", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                reductions=2,
                                accumulators=1,
                                folds=(0,),
                            ),
                            Kernel(
                                "rms_norm_backward_walk_finish",
                                "7611f84de4eb",
                                (Axis(("rows_piece",), "looped"), Axis(("N",), "grid")),
                                (
                                    Operand(
                                        "d_weight_parts",
                                        (("rows_piece",), ("N",)),
                                        ("rows_piece", "N"),
                                    ),
                                    Operand("d_weight", (("N",),), ("N",), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                        ),
                        "wide": (
                            Kernel(
                                "rms_norm_backward_wide",
                                "ee1e5d827c11",
                                (
                                    Axis(("...",), "split", part="rows_piece"),
                                    Axis(("N",), "resident"),
                                ),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("d_y", (("...",), ("N",)), ("...", "N")),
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
                                    Scalar("div_n_count", "float", "plan"),
                                    Scalar("has_d_x", "bool", "variant"),
                                    Scalar("has_d_weight", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                reductions=2,
                                accumulators=1,
                                folds=(0,),
                            ),
                            Kernel(
                                "rms_norm_backward_walk_finish",
                                "7611f84de4eb",
                                (Axis(("rows_piece",), "looped"), Axis(("N",), "grid")),
                                (
                                    Operand(
                                        "d_weight_parts",
                                        (("rows_piece",), ("N",)),
                                        ("rows_piece", "N"),
                                    ),
                                    Operand("d_weight", (("N",),), ("N",), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                        ),
                        "apart": (
                            Stage(
                                "rms_norm_backward_apart1",
                                {
                                    "resident": (
                                        Kernel(
                                            "rms_norm_backward_apart1_resident",
                                            "b22f6ec8014b",
                                            (Axis(("...",), "grid"), Axis(("N",), "resident")),
                                            (
                                                Operand("x", (("...",), ("N",)), ("...", "N")),
                                                Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                                Operand("weight", (("N",),), ("N",)),
                                                Operand("saved_rstd", (("...",),), ("...",)),
                                                Operand(
                                                    "d_x",
                                                    (("...",), ("N",)),
                                                    ("...", "N"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(Scalar("div_n_count", "float", "plan"),),
                                            dtypes=("_index", "_float"),
                                            reductions=1,
                                        ),
                                    ),
                                    "looped": (
                                        Kernel(
                                            "rms_norm_backward_apart1_looped",
                                            "d5725e39c3cb",
                                            (Axis(("...",), "grid"), Axis(("N",), "looped")),
                                            (
                                                Operand("x", (("...",), ("N",)), ("...", "N")),
                                                Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                                Operand("weight", (("N",),), ("N",)),
                                                Operand("saved_rstd", (("...",),), ("...",)),
                                                Operand(
                                                    "d_x",
                                                    (("...",), ("N",)),
                                                    ("...", "N"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(Scalar("div_n_count", "float", "plan"),),
                                            dtypes=("_index", "_float"),
                                            passes=2,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(1,),
                                        ),
                                    ),
                                    "peeled": (
                                        Kernel(
                                            "rms_norm_backward_apart1_peeled",
                                            "fa5435d134c7",
                                            (Axis(("...",), "single"), Axis(("N",), "looped")),
                                            (
                                                Operand("x", (("...",), ("N",)), ("...", "N")),
                                                Operand("d_y", (("N",), ("...",)), ("...", "N")),
                                                Operand("weight", (("N",),), ("N",)),
                                                Operand("saved_rstd", (("...",),), ("...",)),
                                                Operand(
                                                    "d_x",
                                                    (("N",), ("...",)),
                                                    ("...", "N"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(Scalar("div_n_count", "float", "plan"),),
                                            dtypes=("_index", "_float"),
                                            passes=2,
                                            reductions=1,
                                            accumulators=1,
                                            peeled=("x", "d_y", "d_x"),
                                            folds=(1,),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "rms_norm_backward_apart1_split",
                                            "b2ad9f29d7b3",
                                            (
                                                Axis(("...",), "grid"),
                                                Axis(("N",), "split", part="n_piece"),
                                            ),
                                            (
                                                Operand("x", (("...",), ("N",)), ("...", "N")),
                                                Operand("d_y", (("...",), ("N",)), ("...", "N")),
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
                                            reductions=1,
                                            accumulators=1,
                                            folds=(1,),
                                        ),
                                        Kernel(
                                            "rms_norm_backward_apart1_split_finish",
                                            "db23f2ffc607",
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
                                                Operand("x", (("...",), ("N",)), ("...", "N")),
                                                Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                                Operand("weight", (("N",),), ("N",)),
                                                Operand("saved_rstd", (("...",),), ("...",)),
                                                Operand(
                                                    "d_x",
                                                    (("...",), ("N",)),
                                                    ("...", "N"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(Scalar("div_n_count", "float", "plan"),),
                                            dtypes=("_index", "_float"),
                                            passes=2,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(2,),
                                        ),
                                    ),
                                },
                                "looped",
                            ),
                            Stage(
                                "rms_norm_backward_apart2",
                                {
                                    "looped": (
                                        Kernel(
                                            "rms_norm_backward_apart2_looped",
                                            "56802b7deab2",
                                            (Axis(("...",), "looped"), Axis(("N",), "grid")),
                                            (
                                                Operand("x", (("...",), ("N",)), ("...", "N")),
                                                Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                                Operand("saved_rstd", (("...",),), ("...",)),
                                                Operand(
                                                    "d_weight",
                                                    (("N",),),
                                                    ("N",),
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
                                    "split": (
                                        Kernel(
                                            "rms_norm_backward_apart2_split",
                                            "5dae1253f5b8",
                                            (
                                                Axis(("...",), "split", part="rows_piece_2"),
                                                Axis(("N",), "grid"),
                                            ),
                                            (
                                                Operand("x", (("...",), ("N",)), ("...", "N")),
                                                Operand("d_y", (("...",), ("N",)), ("...", "N")),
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
                                            reductions=1,
                                            accumulators=1,
                                            folds=(0,),
                                        ),
                                        Kernel(
                                            "rms_norm_backward_apart2_split_finish",
                                            "a78d682830fd",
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
                                            dtypes=("_index", "_float"),
                                            passes=1,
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
                "d_weight_parts": "has_d_weight",
                "d_rstd_parts": "has_d_x",
                "d_weight_parts_2": "has_d_weight",
            },
        ),
        {"x": "d_x", "weight": "d_weight"},
    ),
)
