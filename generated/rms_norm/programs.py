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
                                "5c4dd130b841",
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
                                operations=9,
                                reductions=1,
                            ),
                        ),
                        "looped": (
                            Kernel(
                                "rms_norm_forward_looped",
                                "63277c5cfabd",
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
                                operations=9,
                                reductions=1,
                                accumulators=1,
                                folds=(1,),
                            ),
                        ),
                        "peeled": (
                            Kernel(
                                "rms_norm_forward_peeled",
                                "6ee1274501a3",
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
                                operations=9,
                                reductions=1,
                                accumulators=1,
                                peeled=("x", "y"),
                                folds=(1,),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "rms_norm_forward_split",
                                "d37b66094ce0",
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
                                operations=3,
                                reductions=1,
                                accumulators=1,
                                folds=(1,),
                            ),
                            Kernel(
                                "rms_norm_forward_split_finish",
                                "115dfb25cce7",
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
                                operations=9,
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
                                "8d8346dc9047",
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
                                operations=19,
                                reductions=2,
                                accumulators=1,
                                folds=(0,),
                            ),
                            Kernel(
                                "rms_norm_backward_walk_finish",
                                "95ffe91b8bef",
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
                                operations=2,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                        ),
                        "wide": (
                            Kernel(
                                "rms_norm_backward_wide",
                                "dec500458150",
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
                                operations=19,
                                reductions=2,
                                accumulators=1,
                                folds=(0,),
                            ),
                            Kernel(
                                "rms_norm_backward_walk_finish",
                                "95ffe91b8bef",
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
                                operations=2,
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
                                            "584a37384ac8",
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
                                            operations=16,
                                            reductions=1,
                                        ),
                                    ),
                                    "looped": (
                                        Kernel(
                                            "rms_norm_backward_apart1_looped",
                                            "cb3e2208aa16",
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
                                            operations=16,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(1,),
                                        ),
                                    ),
                                    "peeled": (
                                        Kernel(
                                            "rms_norm_backward_apart1_peeled",
                                            "fd09a08b61e8",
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
                                            operations=16,
                                            reductions=1,
                                            accumulators=1,
                                            peeled=("x", "d_y", "d_x"),
                                            folds=(1,),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "rms_norm_backward_apart1_split",
                                            "e2ed7250687a",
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
                                            operations=6,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(1,),
                                        ),
                                        Kernel(
                                            "rms_norm_backward_apart1_split_finish",
                                            "943ce94c5e8b",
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
                                            operations=16,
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
                                            "9b3e33fbe05b",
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
                                            operations=6,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(0,),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "rms_norm_backward_apart2_split",
                                            "25df29e0782c",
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
                                            operations=6,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(0,),
                                        ),
                                        Kernel(
                                            "rms_norm_backward_apart2_split_finish",
                                            "40ed7c0d6814",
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
                                            operations=2,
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
