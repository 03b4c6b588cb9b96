"""What the planner knows of the kernels of layer_norm. Written by opspec: change the spec."""

from opspec.runtime import host
from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Stage


def layer_norm_forward_scalars(call, attrs, given):
    n_count = float(call.sizes["N"])
    eps = attrs["eps"]
    has_bias = "bias" in given
    has_saved_mean = "saved_mean" in given
    has_saved_rstd = "saved_rstd" in given
    return {
        "n_count": n_count,
        "eps": eps,
        "has_bias": has_bias,
        "has_saved_mean": has_saved_mean,
        "has_saved_rstd": has_saved_rstd,
    }


def layer_norm_backward_scalars(call, attrs, given):
    div_n_count = host.div(1.0, float(call.sizes["N"]))
    has_d_x = "d_x" in given
    has_d_bias = "d_bias" in given
    has_d_weight = "d_weight" in given
    return {
        "div_n_count": div_n_count,
        "has_d_x": has_d_x,
        "has_d_bias": has_d_bias,
        "has_d_weight": has_d_weight,
    }


PROGRAMS = (
    Programs(
        {"T": "float"},
        Program(
            (
                Declared("x", "T", ("...", "N")),
                Declared("weight", "T", ("N",)),
                Declared("bias", "T", ("N",), optional=True),
            ),
            (
                Declared("y", "T", ("...", "N")),
                Declared("saved_mean", "_float", ("...",), optional=True),
                Declared("saved_rstd", "_float", ("...",), optional=True),
            ),
            (
                Declared("sum_x_parts", "_float", ("n_piece", "...")),
                Declared("sum_const_parts", "_float", ("n_piece",)),
                Declared("sum_squares_x_parts", "_float", ("n_piece", "...")),
            ),
            layer_norm_forward_scalars,
            (
                Stage(
                    "layer_norm_forward",
                    {
                        "resident": (
                            Kernel(
                                "layer_norm_forward_resident",
                                "e1b5d12c64fe",
                                (Axis(("...",), "grid"), Axis(("N",), "resident")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("weight", (("N",),), ("N",)),
                                    Operand("bias", (("N",),), ("N",)),
                                    Operand("y", (("...",), ("N",)), ("...", "N"), written=True),
                                    Operand("saved_mean", (("...",),), ("...",), written=True),
                                    Operand("saved_rstd", (("...",),), ("...",), written=True),
                                ),
                                scalars=(
                                    Scalar("n_count", "float", "plan"),
                                    Scalar("eps", "float", "call"),
                                    Scalar("has_bias", "bool", "variant"),
                                    Scalar("has_saved_mean", "bool", "plan"),
                                    Scalar("has_saved_rstd", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=15,
                                reductions=2,
                            ),
                        ),
                        "looped": (
                            Kernel(
                                "layer_norm_forward_looped",
                                "fe345d81ecde",
                                (Axis(("...",), "grid"), Axis(("N",), "looped")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("weight", (("N",),), ("N",)),
                                    Operand("bias", (("N",),), ("N",)),
                                    Operand("y", (("...",), ("N",)), ("...", "N"), written=True),
                                    Operand("saved_mean", (("...",),), ("...",), written=True),
                                    Operand("saved_rstd", (("...",),), ("...",), written=True),
                                ),
                                scalars=(
                                    Scalar("n_count", "float", "plan"),
                                    Scalar("eps", "float", "call"),
                                    Scalar("has_bias", "bool", "variant"),
                                    Scalar("has_saved_mean", "bool", "plan"),
                                    Scalar("has_saved_rstd", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=2,
                                operations=14,
                                reductions=2,
                                folds=(1,),
                            ),
                        ),
                        "peeled": (
                            Kernel(
                                "layer_norm_forward_peeled",
                                "e0eacf2f2676",
                                (Axis(("...",), "single"), Axis(("N",), "looped")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("weight", (("N",),), ("N",)),
                                    Operand("bias", (("N",),), ("N",)),
                                    Operand("y", (("N",), ("...",)), ("...", "N"), written=True),
                                    Operand("saved_mean", (("...",),), ("...",), written=True),
                                    Operand("saved_rstd", (("...",),), ("...",), written=True),
                                ),
                                scalars=(
                                    Scalar("n_count", "float", "plan"),
                                    Scalar("eps", "float", "call"),
                                    Scalar("has_bias", "bool", "variant"),
                                    Scalar("has_saved_mean", "bool", "plan"),
                                    Scalar("has_saved_rstd", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=2,
                                operations=14,
                                reductions=2,
                                peeled=("x", "y"),
                                folds=(1,),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "layer_norm_forward_split",
                                "e1e0da079ff1",
                                (Axis(("...",), "grid"), Axis(("N",), "split", part="n_piece")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand(
                                        "sum_x_parts",
                                        (("...",), ("n_piece",)),
                                        ("...",),
                                        written=True,
                                    ),
                                    Operand("sum_const_parts", (("n_piece",),), (), written=True),
                                    Operand(
                                        "sum_squares_x_parts",
                                        (("...",), ("n_piece",)),
                                        ("...",),
                                        written=True,
                                    ),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=5,
                                reductions=3,
                                accumulators=1,
                                folds=(1,),
                            ),
                            Kernel(
                                "layer_norm_forward_split_finish",
                                "e8b93a965376",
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
                                    Operand(
                                        "sum_squares_x_parts",
                                        (("...",), ("n_piece",)),
                                        ("n_piece", "..."),
                                    ),
                                    Operand("sum_const_parts", (("n_piece",),), ("n_piece",)),
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("weight", (("N",),), ("N",)),
                                    Operand("bias", (("N",),), ("N",)),
                                    Operand("y", (("...",), ("N",)), ("...", "N"), written=True),
                                    Operand("saved_mean", (("...",),), ("...",), written=True),
                                    Operand("saved_rstd", (("...",),), ("...",), written=True),
                                ),
                                scalars=(
                                    Scalar("n_count", "float", "plan"),
                                    Scalar("eps", "float", "call"),
                                    Scalar("has_bias", "bool", "variant"),
                                    Scalar("has_saved_mean", "bool", "plan"),
                                    Scalar("has_saved_rstd", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=3,
                                operations=24,
                                reductions=2,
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
                Declared("saved_mean", "_float", ("...",)),
                Declared("saved_rstd", "_float", ("...",)),
                Declared("d_y", "T", ("...", "N")),
            ),
            (
                Declared("d_x", "T", ("...", "N"), optional=True),
                Declared("d_weight", "T", ("N",), optional=True),
                Declared("d_bias", "T", ("N",), optional=True),
            ),
            (
                Declared("d_bias_parts", "_float", ("rows_piece", "N")),
                Declared("d_weight_parts", "_float", ("rows_piece", "N")),
                Declared("d_bias_parts_2", "_float", ("rows_piece_2", "N")),
                Declared("d_weight_parts_2", "_float", ("rows_piece_2", "N")),
                Declared("d_rstd_parts", "_float", ("n_piece", "...")),
                Declared("sum_d_y_parts", "_float", ("n_piece", "...")),
            ),
            layer_norm_backward_scalars,
            (
                Stage(
                    "layer_norm_backward",
                    {
                        "walk": (
                            Kernel(
                                "layer_norm_backward_walk",
                                "77e5aa5c07ff",
                                (
                                    Axis(("...",), "split", part="rows_piece"),
                                    Axis(("N",), "resident"),
                                ),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                    Operand("weight", (("N",),), ("N",)),
                                    Operand("saved_mean", (("...",),), ("...",)),
                                    Operand("saved_rstd", (("...",),), ("...",)),
                                    Operand("d_x", (("...",), ("N",)), ("...", "N"), written=True),
                                    Operand(
                                        "d_bias_parts",
                                        (("N",), ("rows_piece",)),
                                        ("N",),
                                        written=True,
                                    ),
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
                                    Scalar("has_d_bias", "bool", "variant"),
                                    Scalar("has_d_weight", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=26,
                                reductions=4,
                                accumulators=2,
                                folds=(0,),
                            ),
                            Kernel(
                                "layer_norm_backward_walk_finish",
                                "ec6128005325",
                                (Axis(("rows_piece",), "looped"), Axis(("N",), "grid")),
                                (
                                    Operand(
                                        "d_bias_parts",
                                        (("rows_piece",), ("N",)),
                                        ("rows_piece", "N"),
                                    ),
                                    Operand(
                                        "d_weight_parts",
                                        (("rows_piece",), ("N",)),
                                        ("rows_piece", "N"),
                                    ),
                                    Operand("d_weight", (("N",),), ("N",), written=True),
                                    Operand("d_bias", (("N",),), ("N",), written=True),
                                ),
                                scalars=(
                                    Scalar("has_d_bias", "bool", "variant"),
                                    Scalar("has_d_weight", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=4,
                                reductions=2,
                                accumulators=2,
                                folds=(0,),
                            ),
                        ),
                        "wide": (
                            Kernel(
                                "layer_norm_backward_wide",
                                "1bfb1d33b1c2",
                                (
                                    Axis(("...",), "split", part="rows_piece"),
                                    Axis(("N",), "resident"),
                                ),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                    Operand("weight", (("N",),), ("N",)),
                                    Operand("saved_mean", (("...",),), ("...",)),
                                    Operand("saved_rstd", (("...",),), ("...",)),
                                    Operand("d_x", (("...",), ("N",)), ("...", "N"), written=True),
                                    Operand(
                                        "d_bias_parts",
                                        (("N",), ("rows_piece",)),
                                        ("N",),
                                        written=True,
                                    ),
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
                                    Scalar("has_d_bias", "bool", "variant"),
                                    Scalar("has_d_weight", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=26,
                                reductions=4,
                                accumulators=2,
                                folds=(0,),
                            ),
                            Kernel(
                                "layer_norm_backward_walk_finish",
                                "ec6128005325",
                                (Axis(("rows_piece",), "looped"), Axis(("N",), "grid")),
                                (
                                    Operand(
                                        "d_bias_parts",
                                        (("rows_piece",), ("N",)),
                                        ("rows_piece", "N"),
                                    ),
                                    Operand(
                                        "d_weight_parts",
                                        (("rows_piece",), ("N",)),
                                        ("rows_piece", "N"),
                                    ),
                                    Operand("d_weight", (("N",),), ("N",), written=True),
                                    Operand("d_bias", (("N",),), ("N",), written=True),
                                ),
                                scalars=(
                                    Scalar("has_d_bias", "bool", "variant"),
                                    Scalar("has_d_weight", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=4,
                                reductions=2,
                                accumulators=2,
                                folds=(0,),
                            ),
                        ),
                        "apart": (
                            Stage(
                                "layer_norm_backward_apart1",
                                {
                                    "looped": (
                                        Kernel(
                                            "layer_norm_backward_apart1_looped",
                                            "6a3717dc2b79",
                                            (Axis(("...",), "looped"), Axis(("N",), "grid")),
                                            (
                                                Operand("x", (("...",), ("N",)), ("...", "N")),
                                                Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                                Operand("saved_mean", (("...",),), ("...",)),
                                                Operand("saved_rstd", (("...",),), ("...",)),
                                                Operand(
                                                    "d_weight",
                                                    (("N",),),
                                                    ("N",),
                                                    written=True,
                                                ),
                                                Operand("d_bias", (("N",),), ("N",), written=True),
                                            ),
                                            scalars=(
                                                Scalar("has_d_weight", "bool", "variant"),
                                                Scalar("has_d_bias", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=9,
                                            reductions=2,
                                            accumulators=2,
                                            folds=(0,),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "layer_norm_backward_apart1_split",
                                            "869d1aaddcf7",
                                            (
                                                Axis(("...",), "split", part="rows_piece_2"),
                                                Axis(("N",), "grid"),
                                            ),
                                            (
                                                Operand("x", (("...",), ("N",)), ("...", "N")),
                                                Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                                Operand("saved_mean", (("...",),), ("...",)),
                                                Operand("saved_rstd", (("...",),), ("...",)),
                                                Operand(
                                                    "d_bias_parts_2",
                                                    (("N",), ("rows_piece_2",)),
                                                    ("N",),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "d_weight_parts_2",
                                                    (("N",), ("rows_piece_2",)),
                                                    ("N",),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("has_d_bias", "bool", "variant"),
                                                Scalar("has_d_weight", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=9,
                                            reductions=2,
                                            accumulators=2,
                                            folds=(0,),
                                        ),
                                        Kernel(
                                            "layer_norm_backward_apart1_split_finish",
                                            "b8b2267fdf8d",
                                            (
                                                Axis(("rows_piece_2",), "looped"),
                                                Axis(("N",), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "d_bias_parts_2",
                                                    (("rows_piece_2",), ("N",)),
                                                    ("rows_piece_2", "N"),
                                                ),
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
                                                Operand("d_bias", (("N",),), ("N",), written=True),
                                            ),
                                            scalars=(
                                                Scalar("has_d_bias", "bool", "variant"),
                                                Scalar("has_d_weight", "bool", "variant"),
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
                                "split",
                            ),
                            Stage(
                                "layer_norm_backward_apart2",
                                {
                                    "resident": (
                                        Kernel(
                                            "layer_norm_backward_apart2_resident",
                                            "2f098400e351",
                                            (Axis(("...",), "grid"), Axis(("N",), "resident")),
                                            (
                                                Operand("x", (("...",), ("N",)), ("...", "N")),
                                                Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                                Operand("weight", (("N",),), ("N",)),
                                                Operand("saved_mean", (("...",),), ("...",)),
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
                                            operations=22,
                                            reductions=2,
                                        ),
                                    ),
                                    "looped": (
                                        Kernel(
                                            "layer_norm_backward_apart2_looped",
                                            "c60c2ba1e805",
                                            (Axis(("...",), "grid"), Axis(("N",), "looped")),
                                            (
                                                Operand("x", (("...",), ("N",)), ("...", "N")),
                                                Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                                Operand("weight", (("N",),), ("N",)),
                                                Operand("saved_mean", (("...",),), ("...",)),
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
                                            operations=22,
                                            reductions=2,
                                            accumulators=2,
                                            folds=(1,),
                                        ),
                                    ),
                                    "peeled": (
                                        Kernel(
                                            "layer_norm_backward_apart2_peeled",
                                            "0e2ffce10105",
                                            (Axis(("...",), "single"), Axis(("N",), "looped")),
                                            (
                                                Operand("x", (("...",), ("N",)), ("...", "N")),
                                                Operand("d_y", (("N",), ("...",)), ("...", "N")),
                                                Operand("saved_mean", (("...",),), ("...",)),
                                                Operand("saved_rstd", (("...",),), ("...",)),
                                                Operand("weight", (("N",),), ("N",)),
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
                                            operations=22,
                                            reductions=2,
                                            accumulators=2,
                                            peeled=("x", "d_y", "d_x"),
                                            folds=(1,),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "layer_norm_backward_apart2_split",
                                            "245683f96ff5",
                                            (
                                                Axis(("...",), "grid"),
                                                Axis(("N",), "split", part="n_piece"),
                                            ),
                                            (
                                                Operand("x", (("...",), ("N",)), ("...", "N")),
                                                Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                                Operand("weight", (("N",),), ("N",)),
                                                Operand("saved_mean", (("...",),), ("...",)),
                                                Operand("saved_rstd", (("...",),), ("...",)),
                                                Operand(
                                                    "d_rstd_parts",
                                                    (("...",), ("n_piece",)),
                                                    ("...",),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "sum_d_y_parts",
                                                    (("...",), ("n_piece",)),
                                                    ("...",),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=12,
                                            reductions=2,
                                            accumulators=2,
                                            folds=(1,),
                                        ),
                                        Kernel(
                                            "layer_norm_backward_apart2_split_finish",
                                            "2ca2a392dafd",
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
                                                Operand(
                                                    "sum_d_y_parts",
                                                    (("...",), ("n_piece",)),
                                                    ("n_piece", "..."),
                                                ),
                                                Operand("x", (("...",), ("N",)), ("...", "N")),
                                                Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                                Operand("weight", (("N",),), ("N",)),
                                                Operand("saved_mean", (("...",),), ("...",)),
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
                                            operations=22,
                                            reductions=2,
                                            accumulators=2,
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
                "d_bias_parts": "has_d_bias",
                "d_weight_parts": "has_d_weight",
                "d_bias_parts_2": "has_d_bias",
                "d_weight_parts_2": "has_d_weight",
                "d_rstd_parts": "has_d_x",
                "sum_d_y_parts": "has_d_x",
            },
        ),
        {"x": "d_x", "weight": "d_weight", "bias": "d_bias"},
    ),
)
