"""What the planner knows of the kernels of dropout_add_layer_norm. Written by opspec: change the spec."""

from opspec.runtime import host
from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Stage


def dropout_add_layer_norm_forward_scalars(call, attrs, given):
    p = attrs["p"]
    div_p = host.div(1.0, 1.0 - p)
    n_count = float(call.sizes["N"])
    eps = attrs["eps"]
    has_saved_mean = "saved_mean" in given
    has_saved_rstd = "saved_rstd" in given
    return {
        "p": p,
        "div_p": div_p,
        "n_count": n_count,
        "eps": eps,
        "has_saved_mean": has_saved_mean,
        "has_saved_rstd": has_saved_rstd,
    }


def dropout_add_layer_norm_backward_scalars(call, attrs, given):
    has_d_y = "d_y" in given
    has_d_total = "d_total" in given
    has_d_x = "d_x" in given
    p = attrs["p"] if has_d_x else 0
    div_n_count = host.div(1.0, float(call.sizes["N"]))
    div_p = host.div(1.0, 1.0 - p)
    has_d_residual = "d_residual" in given
    and_has_d_y = has_d_y and "d_bias" in given
    and_has_d_y_2 = has_d_y and "d_weight" in given
    has_d_weight = "d_weight" in given
    has_d_bias = "d_bias" in given
    or_has_d_y = has_d_y and has_d_x or (has_d_y and has_d_residual)
    return {
        "has_d_y": has_d_y,
        "has_d_total": has_d_total,
        "p": p,
        "div_n_count": div_n_count,
        "div_p": div_p,
        "has_d_x": has_d_x,
        "has_d_residual": has_d_residual,
        "and_has_d_y": and_has_d_y,
        "and_has_d_y_2": and_has_d_y_2,
        "has_d_weight": has_d_weight,
        "has_d_bias": has_d_bias,
        "or_has_d_y": or_has_d_y,
    }


PROGRAMS = (
    Programs(
        {"T": "float"},
        Program(
            (
                Declared("x", "T", ("...", "N")),
                Declared("residual", "T", ("...", "N")),
                Declared("weight", "T", ("N",)),
                Declared("bias", "T", ("N",)),
                Declared("seed", "int64", ()),
            ),
            (
                Declared("y", "T", ("...", "N")),
                Declared("total", "T", ("...", "N")),
                Declared("saved_mean", "_float", ("...",), optional=True),
                Declared("saved_rstd", "_float", ("...",), optional=True),
            ),
            (
                Declared("sum_total_parts", "_float", ("n_piece", "...")),
                Declared("sum_const_parts", "_float", ("n_piece",)),
                Declared("sum_squares_total_parts", "_float", ("n_piece", "...")),
            ),
            dropout_add_layer_norm_forward_scalars,
            (
                Stage(
                    "dropout_add_layer_norm_forward",
                    {
                        "resident": (
                            Kernel(
                                "dropout_add_layer_norm_forward_resident",
                                "0a9d4c277d85",
                                (Axis(("...",), "grid"), Axis(("N",), "resident")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("residual", (("...",), ("N",)), ("...", "N")),
                                    Operand("seed", (), ()),
                                    Operand(
                                        "order of ... N",
                                        (("...",), ("N",)),
                                        (),
                                        counts=("...", "N"),
                                    ),
                                    Operand("weight", (("N",),), ("N",)),
                                    Operand("bias", (("N",),), ("N",)),
                                    Operand("y", (("...",), ("N",)), ("...", "N"), written=True),
                                    Operand(
                                        "total",
                                        (("...",), ("N",)),
                                        ("...", "N"),
                                        written=True,
                                    ),
                                    Operand("saved_mean", (("...",),), ("...",), written=True),
                                    Operand("saved_rstd", (("...",),), ("...",), written=True),
                                ),
                                scalars=(
                                    Scalar("p", "float", "call"),
                                    Scalar("div_p", "float", "call"),
                                    Scalar("n_count", "float", "plan"),
                                    Scalar("eps", "float", "call"),
                                    Scalar("has_saved_mean", "bool", "plan"),
                                    Scalar("has_saved_rstd", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float", "T"),
                            ),
                        ),
                        "looped": (
                            Kernel(
                                "dropout_add_layer_norm_forward_looped",
                                "996dd0a2f2e1",
                                (Axis(("...",), "grid"), Axis(("N",), "looped")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("residual", (("...",), ("N",)), ("...", "N")),
                                    Operand("seed", (), ()),
                                    Operand(
                                        "order of ... N",
                                        (("...",), ("N",)),
                                        (),
                                        counts=("...", "N"),
                                    ),
                                    Operand(
                                        "total",
                                        (("...",), ("N",)),
                                        ("...", "N"),
                                        written=True,
                                    ),
                                    Operand("weight", (("N",),), ("N",)),
                                    Operand("bias", (("N",),), ("N",)),
                                    Operand("y", (("...",), ("N",)), ("...", "N"), written=True),
                                    Operand("saved_mean", (("...",),), ("...",), written=True),
                                    Operand("saved_rstd", (("...",),), ("...",), written=True),
                                ),
                                scalars=(
                                    Scalar("p", "float", "call"),
                                    Scalar("div_p", "float", "call"),
                                    Scalar("n_count", "float", "plan"),
                                    Scalar("eps", "float", "call"),
                                    Scalar("has_saved_mean", "bool", "plan"),
                                    Scalar("has_saved_rstd", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float", "T"),
                                passes=2,
                                folds=(1,),
                            ),
                        ),
                        "peeled": (
                            Kernel(
                                "dropout_add_layer_norm_forward_peeled",
                                "341da4d78060",
                                (Axis(("...",), "single"), Axis(("N",), "looped")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("residual", (("N",), ("...",)), ("...", "N")),
                                    Operand("seed", (), ()),
                                    Operand(
                                        "order of ... N",
                                        (("...",), ("N",)),
                                        (),
                                        counts=("...", "N"),
                                    ),
                                    Operand(
                                        "total",
                                        (("N",), ("...",)),
                                        ("...", "N"),
                                        written=True,
                                    ),
                                    Operand("weight", (("N",),), ("N",)),
                                    Operand("bias", (("N",),), ("N",)),
                                    Operand("y", (("N",), ("...",)), ("...", "N"), written=True),
                                    Operand("saved_mean", (("...",),), ("...",), written=True),
                                    Operand("saved_rstd", (("...",),), ("...",), written=True),
                                ),
                                scalars=(
                                    Scalar("p", "float", "call"),
                                    Scalar("div_p", "float", "call"),
                                    Scalar("n_count", "float", "plan"),
                                    Scalar("eps", "float", "call"),
                                    Scalar("has_saved_mean", "bool", "plan"),
                                    Scalar("has_saved_rstd", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float", "T"),
                                passes=2,
                                peeled=("x", "residual", "total", "y"),
                                folds=(1,),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "dropout_add_layer_norm_forward_split",
                                "edd793b0c185",
                                (Axis(("...",), "grid"), Axis(("N",), "split", part="n_piece")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("residual", (("...",), ("N",)), ("...", "N")),
                                    Operand("seed", (), ()),
                                    Operand(
                                        "order of ... N",
                                        (("...",), ("N",)),
                                        (),
                                        counts=("...", "N"),
                                    ),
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
                                    Operand("sum_const_parts", (("n_piece",),), (), written=True),
                                    Operand(
                                        "sum_squares_total_parts",
                                        (("...",), ("n_piece",)),
                                        ("...",),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("p", "float", "call"),
                                    Scalar("div_p", "float", "call"),
                                ),
                                dtypes=("_index", "_float", "T"),
                                passes=1,
                                accumulators=1,
                                folds=(1,),
                            ),
                            Kernel(
                                "dropout_add_layer_norm_forward_split_finish",
                                "35be2a1d995e",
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
                                    Operand(
                                        "sum_squares_total_parts",
                                        (("...",), ("n_piece",)),
                                        ("n_piece", "..."),
                                    ),
                                    Operand("sum_const_parts", (("n_piece",),), ("n_piece",)),
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("residual", (("...",), ("N",)), ("...", "N")),
                                    Operand("seed", (), ()),
                                    Operand(
                                        "order of ... N",
                                        (("...",), ("N",)),
                                        (),
                                        counts=("...", "N"),
                                    ),
                                    Operand("weight", (("N",),), ("N",)),
                                    Operand("bias", (("N",),), ("N",)),
                                    Operand("y", (("...",), ("N",)), ("...", "N"), written=True),
                                    Operand("saved_mean", (("...",),), ("...",), written=True),
                                    Operand("saved_rstd", (("...",),), ("...",), written=True),
                                ),
                                scalars=(
                                    Scalar("n_count", "float", "plan"),
                                    Scalar("p", "float", "call"),
                                    Scalar("div_p", "float", "call"),
                                    Scalar("eps", "float", "call"),
                                    Scalar("has_saved_mean", "bool", "plan"),
                                    Scalar("has_saved_rstd", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float", "T"),
                                passes=3,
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
                Declared("seed", "int64", ()),
                Declared("total", "T", ("...", "N")),
                Declared("saved_mean", "_float", ("...",)),
                Declared("saved_rstd", "_float", ("...",)),
                Declared("d_y", "T", ("...", "N"), optional=True),
                Declared("d_total", "T", ("...", "N"), optional=True),
            ),
            (
                Declared("d_x", "T", ("...", "N"), optional=True),
                Declared("d_residual", "T", ("...", "N"), optional=True),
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
            dropout_add_layer_norm_backward_scalars,
            (
                Stage(
                    "dropout_add_layer_norm_backward",
                    {
                        "walk": (
                            Kernel(
                                "dropout_add_layer_norm_backward_walk",
                                "0e2575e9df3f",
                                (
                                    Axis(("...",), "split", part="rows_piece"),
                                    Axis(("N",), "resident"),
                                ),
                                (
                                    Operand("seed", (), ()),
                                    Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                    Operand("d_total", (("...",), ("N",)), ("...", "N")),
                                    Operand("total", (("...",), ("N",)), ("...", "N")),
                                    Operand(
                                        "order of ... N",
                                        (("...",), ("N",)),
                                        (),
                                        counts=("...", "N"),
                                    ),
                                    Operand("weight", (("N",),), ("N",)),
                                    Operand("saved_mean", (("...",),), ("...",)),
                                    Operand("saved_rstd", (("...",),), ("...",)),
                                    Operand("d_x", (("...",), ("N",)), ("...", "N"), written=True),
                                    Operand(
                                        "d_residual",
                                        (("...",), ("N",)),
                                        ("...", "N"),
                                        written=True,
                                    ),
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
                                    Scalar("has_d_y", "bool", "variant"),
                                    Scalar("has_d_total", "bool", "variant"),
                                    Scalar("p", "float", "call"),
                                    Scalar("div_n_count", "float", "plan"),
                                    Scalar("div_p", "float", "call"),
                                    Scalar("has_d_x", "bool", "variant"),
                                    Scalar("has_d_residual", "bool", "variant"),
                                    Scalar("and_has_d_y", "bool", "variant"),
                                    Scalar("and_has_d_y_2", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                accumulators=2,
                                folds=(0,),
                            ),
                            Kernel(
                                "dropout_add_layer_norm_backward_walk_finish",
                                "453e244d8e90",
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
                                    Scalar("and_has_d_y", "bool", "variant"),
                                    Scalar("and_has_d_y_2", "bool", "variant"),
                                    Scalar("has_d_y", "bool", "variant"),
                                    Scalar("has_d_weight", "bool", "variant"),
                                    Scalar("has_d_bias", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                accumulators=2,
                                folds=(0,),
                            ),
                        ),
                        "wide": (
                            Kernel(
                                "dropout_add_layer_norm_backward_wide",
                                "9bd99cd0fcfc",
                                (
                                    Axis(("...",), "split", part="rows_piece"),
                                    Axis(("N",), "resident"),
                                ),
                                (
                                    Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                    Operand("total", (("...",), ("N",)), ("...", "N")),
                                    Operand("weight", (("N",),), ("N",)),
                                    Operand("saved_mean", (("...",),), ("...",)),
                                    Operand("saved_rstd", (("...",),), ("...",)),
                                    Operand("seed", (), ()),
                                    Operand("d_total", (("...",), ("N",)), ("...", "N")),
                                    Operand(
                                        "order of ... N",
                                        (("...",), ("N",)),
                                        (),
                                        counts=("...", "N"),
                                    ),
                                    Operand("d_x", (("...",), ("N",)), ("...", "N"), written=True),
                                    Operand(
                                        "d_residual",
                                        (("...",), ("N",)),
                                        ("...", "N"),
                                        written=True,
                                    ),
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
                                    Scalar("has_d_y", "bool", "variant"),
                                    Scalar("has_d_total", "bool", "variant"),
                                    Scalar("p", "float", "call"),
                                    Scalar("div_n_count", "float", "plan"),
                                    Scalar("div_p", "float", "call"),
                                    Scalar("has_d_x", "bool", "variant"),
                                    Scalar("has_d_residual", "bool", "variant"),
                                    Scalar("and_has_d_y", "bool", "variant"),
                                    Scalar("and_has_d_y_2", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                accumulators=2,
                                folds=(0,),
                            ),
                            Kernel(
                                "dropout_add_layer_norm_backward_walk_finish",
                                "453e244d8e90",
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
                                    Scalar("and_has_d_y", "bool", "variant"),
                                    Scalar("and_has_d_y_2", "bool", "variant"),
                                    Scalar("has_d_y", "bool", "variant"),
                                    Scalar("has_d_weight", "bool", "variant"),
                                    Scalar("has_d_bias", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                accumulators=2,
                                folds=(0,),
                            ),
                        ),
                        "apart": (
                            Stage(
                                "dropout_add_layer_norm_backward_apart1",
                                {
                                    "looped": (
                                        Kernel(
                                            "dropout_add_layer_norm_backward_apart1_looped",
                                            "b8dceb885a36",
                                            (Axis(("...",), "looped"), Axis(("N",), "grid")),
                                            (
                                                Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                                Operand("total", (("...",), ("N",)), ("...", "N")),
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
                                                Scalar("has_d_y", "bool", "variant"),
                                                Scalar("has_d_weight", "bool", "variant"),
                                                Scalar("has_d_bias", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            accumulators=2,
                                            folds=(0,),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "dropout_add_layer_norm_backward_apart1_split",
                                            "bd8309be61ee",
                                            (
                                                Axis(("...",), "split", part="rows_piece_2"),
                                                Axis(("N",), "grid"),
                                            ),
                                            (
                                                Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                                Operand("total", (("...",), ("N",)), ("...", "N")),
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
                                                Scalar("and_has_d_y", "bool", "variant"),
                                                Scalar("and_has_d_y_2", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            accumulators=2,
                                            folds=(0,),
                                        ),
                                        Kernel(
                                            "dropout_add_layer_norm_backward_apart1_split_finish",
                                            "32f25e718445",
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
                                                Scalar("and_has_d_y", "bool", "variant"),
                                                Scalar("and_has_d_y_2", "bool", "variant"),
                                                Scalar("has_d_y", "bool", "variant"),
                                                Scalar("has_d_weight", "bool", "variant"),
                                                Scalar("has_d_bias", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            accumulators=2,
                                            folds=(0,),
                                        ),
                                    ),
                                },
                                "split",
                            ),
                            Stage(
                                "dropout_add_layer_norm_backward_apart2",
                                {
                                    "resident": (
                                        Kernel(
                                            "dropout_add_layer_norm_backward_apart2_resident",
                                            "56e3dfdc863c",
                                            (Axis(("...",), "grid"), Axis(("N",), "resident")),
                                            (
                                                Operand("seed", (), ()),
                                                Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                                Operand(
                                                    "d_total",
                                                    (("...",), ("N",)),
                                                    ("...", "N"),
                                                ),
                                                Operand("total", (("...",), ("N",)), ("...", "N")),
                                                Operand(
                                                    "order of ... N",
                                                    (("...",), ("N",)),
                                                    (),
                                                    counts=("...", "N"),
                                                ),
                                                Operand("weight", (("N",),), ("N",)),
                                                Operand("saved_mean", (("...",),), ("...",)),
                                                Operand("saved_rstd", (("...",),), ("...",)),
                                                Operand(
                                                    "d_x",
                                                    (("...",), ("N",)),
                                                    ("...", "N"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "d_residual",
                                                    (("...",), ("N",)),
                                                    ("...", "N"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("has_d_y", "bool", "variant"),
                                                Scalar("has_d_total", "bool", "variant"),
                                                Scalar("p", "float", "call"),
                                                Scalar("div_n_count", "float", "plan"),
                                                Scalar("div_p", "float", "call"),
                                                Scalar("has_d_x", "bool", "variant"),
                                                Scalar("has_d_residual", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                        ),
                                    ),
                                    "looped": (
                                        Kernel(
                                            "dropout_add_layer_norm_backward_apart2_looped",
                                            "117655cf0ab8",
                                            (Axis(("...",), "grid"), Axis(("N",), "looped")),
                                            (
                                                Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                                Operand("total", (("...",), ("N",)), ("...", "N")),
                                                Operand("weight", (("N",),), ("N",)),
                                                Operand("saved_mean", (("...",),), ("...",)),
                                                Operand("saved_rstd", (("...",),), ("...",)),
                                                Operand("seed", (), ()),
                                                Operand(
                                                    "d_total",
                                                    (("...",), ("N",)),
                                                    ("...", "N"),
                                                ),
                                                Operand(
                                                    "order of ... N",
                                                    (("...",), ("N",)),
                                                    (),
                                                    counts=("...", "N"),
                                                ),
                                                Operand(
                                                    "d_x",
                                                    (("...",), ("N",)),
                                                    ("...", "N"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "d_residual",
                                                    (("...",), ("N",)),
                                                    ("...", "N"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("has_d_y", "bool", "variant"),
                                                Scalar("has_d_total", "bool", "variant"),
                                                Scalar("p", "float", "call"),
                                                Scalar("div_n_count", "float", "plan"),
                                                Scalar("div_p", "float", "call"),
                                                Scalar("has_d_x", "bool", "variant"),
                                                Scalar("has_d_residual", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=2,
                                            accumulators=2,
                                            folds=(1,),
                                        ),
                                    ),
                                    "peeled": (
                                        Kernel(
                                            "dropout_add_layer_norm_backward_apart2_peeled",
                                            "107154a658e5",
                                            (Axis(("...",), "single"), Axis(("N",), "looped")),
                                            (
                                                Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                                Operand("total", (("N",), ("...",)), ("...", "N")),
                                                Operand("saved_mean", (("...",),), ("...",)),
                                                Operand("saved_rstd", (("...",),), ("...",)),
                                                Operand("weight", (("N",),), ("N",)),
                                                Operand("seed", (), ()),
                                                Operand(
                                                    "d_total",
                                                    (("N",), ("...",)),
                                                    ("...", "N"),
                                                ),
                                                Operand(
                                                    "order of ... N",
                                                    (("...",), ("N",)),
                                                    (),
                                                    counts=("...", "N"),
                                                ),
                                                Operand(
                                                    "d_x",
                                                    (("N",), ("...",)),
                                                    ("...", "N"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "d_residual",
                                                    (("N",), ("...",)),
                                                    ("...", "N"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("has_d_y", "bool", "variant"),
                                                Scalar("has_d_total", "bool", "variant"),
                                                Scalar("p", "float", "call"),
                                                Scalar("div_n_count", "float", "plan"),
                                                Scalar("div_p", "float", "call"),
                                                Scalar("has_d_x", "bool", "variant"),
                                                Scalar("has_d_residual", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=2,
                                            accumulators=2,
                                            peeled=("d_y", "total", "d_total", "d_x", "d_residual"),
                                            folds=(1,),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "dropout_add_layer_norm_backward_apart2_split",
                                            "c9c29fea8d4e",
                                            (
                                                Axis(("...",), "grid"),
                                                Axis(("N",), "split", part="n_piece"),
                                            ),
                                            (
                                                Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                                Operand("total", (("...",), ("N",)), ("...", "N")),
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
                                            accumulators=2,
                                            folds=(1,),
                                        ),
                                        Kernel(
                                            "dropout_add_layer_norm_backward_apart2_split_finish",
                                            "d302a1bc77cb",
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
                                                Operand("seed", (), ()),
                                                Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                                Operand(
                                                    "d_total",
                                                    (("...",), ("N",)),
                                                    ("...", "N"),
                                                ),
                                                Operand("total", (("...",), ("N",)), ("...", "N")),
                                                Operand(
                                                    "order of ... N",
                                                    (("...",), ("N",)),
                                                    (),
                                                    counts=("...", "N"),
                                                ),
                                                Operand("weight", (("N",),), ("N",)),
                                                Operand("saved_mean", (("...",),), ("...",)),
                                                Operand("saved_rstd", (("...",),), ("...",)),
                                                Operand(
                                                    "d_x",
                                                    (("...",), ("N",)),
                                                    ("...", "N"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "d_residual",
                                                    (("...",), ("N",)),
                                                    ("...", "N"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("or_has_d_y", "bool", "variant"),
                                                Scalar("has_d_y", "bool", "variant"),
                                                Scalar("has_d_total", "bool", "variant"),
                                                Scalar("p", "float", "call"),
                                                Scalar("div_n_count", "float", "plan"),
                                                Scalar("div_p", "float", "call"),
                                                Scalar("has_d_x", "bool", "variant"),
                                                Scalar("has_d_residual", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=2,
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
                "d_bias_parts": "and_has_d_y",
                "d_weight_parts": "and_has_d_y_2",
                "d_bias_parts_2": "and_has_d_y",
                "d_weight_parts_2": "and_has_d_y_2",
                "d_rstd_parts": "or_has_d_y",
                "sum_d_y_parts": "or_has_d_y",
            },
        ),
        {"x": "d_x", "residual": "d_residual", "weight": "d_weight", "bias": "d_bias"},
    ),
)
