"""What the planner knows of the kernels of group_norm. Written by opspec: change the spec."""

from opspec.runtime import host
from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Stage


def group_norm_forward_scalars(call, attrs, given):
    rows_count = float(call.sizes["..."] * call.sizes["K"])
    eps = attrs["eps"]
    has_saved_centre = "saved_centre" in given
    has_saved_rstd = "saved_rstd" in given
    return {
        "rows_count": rows_count,
        "eps": eps,
        "has_saved_centre": has_saved_centre,
        "has_saved_rstd": has_saved_rstd,
    }


def group_norm_backward_scalars(call, attrs, given):
    div_rows_count = host.div(1.0, float(call.sizes["..."] * call.sizes["K"]))
    has_d_x = "d_x" in given
    has_d_bias = "d_bias" in given
    has_d_weight = "d_weight" in given
    return {
        "div_rows_count": div_rows_count,
        "has_d_x": has_d_x,
        "has_d_bias": has_d_bias,
        "has_d_weight": has_d_weight,
    }


PROGRAMS = (
    Programs(
        {"T": "float"},
        Program(
            (
                Declared("x", "T", ("B", "C", "...")),
                Declared("weight", "T", ("C",)),
                Declared("bias", "T", ("C",)),
            ),
            (
                Declared("y", "T", ("B", "C", "...")),
                Declared("saved_centre", "_float", ("B", "G"), optional=True),
                Declared("saved_rstd", "_float", ("B", "G"), optional=True),
            ),
            (
                Declared("sum_x_parts", "_float", ("rows_piece", "k_piece", "B", "G")),
                Declared("sum_const_parts", "_float", ("rows_piece", "k_piece")),
                Declared("sum_squares_x_parts", "_float", ("rows_piece", "k_piece", "B", "G")),
            ),
            group_norm_forward_scalars,
            (
                Stage(
                    "group_norm_forward",
                    {
                        "resident": (
                            Kernel(
                                "group_norm_forward_resident",
                                "ca09335134c4",
                                (
                                    Axis(("B",), "grid"),
                                    Axis(("G",), "grid"),
                                    Axis(("K",), "resident"),
                                    Axis(("...",), "resident"),
                                ),
                                (
                                    Operand(
                                        "x",
                                        (("B",), ("G",), ("K",), ("...",)),
                                        ("B", "G", "K", "..."),
                                    ),
                                    Operand("weight", (("G",), ("K",)), ("G", "K")),
                                    Operand("bias", (("G",), ("K",)), ("G", "K")),
                                    Operand(
                                        "y",
                                        (("B",), ("G",), ("K",), ("...",)),
                                        ("B", "G", "K", "..."),
                                        written=True,
                                    ),
                                    Operand(
                                        "saved_centre",
                                        (("B",), ("G",)),
                                        ("B", "G"),
                                        written=True,
                                    ),
                                    Operand(
                                        "saved_rstd",
                                        (("B",), ("G",)),
                                        ("B", "G"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("rows_count", "float", "plan"),
                                    Scalar("eps", "float", "call"),
                                    Scalar("has_saved_centre", "bool", "plan"),
                                    Scalar("has_saved_rstd", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=14,
                                reductions=2,
                            ),
                        ),
                        "looped": (
                            Kernel(
                                "group_norm_forward_looped",
                                "f70a1a95bb6a",
                                (
                                    Axis(("B",), "grid"),
                                    Axis(("G",), "grid"),
                                    Axis(("K",), "looped"),
                                    Axis(("...",), "looped"),
                                ),
                                (
                                    Operand(
                                        "x",
                                        (("B",), ("G",), ("K",), ("...",)),
                                        ("B", "G", "K", "..."),
                                    ),
                                    Operand("weight", (("G",), ("K",)), ("G", "K")),
                                    Operand("bias", (("G",), ("K",)), ("G", "K")),
                                    Operand(
                                        "y",
                                        (("B",), ("G",), ("K",), ("...",)),
                                        ("B", "G", "K", "..."),
                                        written=True,
                                    ),
                                    Operand(
                                        "saved_centre",
                                        (("B",), ("G",)),
                                        ("B", "G"),
                                        written=True,
                                    ),
                                    Operand(
                                        "saved_rstd",
                                        (("B",), ("G",)),
                                        ("B", "G"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("rows_count", "float", "plan"),
                                    Scalar("eps", "float", "call"),
                                    Scalar("has_saved_centre", "bool", "plan"),
                                    Scalar("has_saved_rstd", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=2,
                                operations=13,
                                reductions=2,
                                folds=(3,),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "group_norm_forward_split",
                                "cc73a39f7b32",
                                (
                                    Axis(("B", "G"), "grid"),
                                    Axis(("K",), "split", part="k_piece"),
                                    Axis(("...",), "split", part="rows_piece"),
                                ),
                                (
                                    Operand(
                                        "x",
                                        (("B", "G"), ("K",), ("...",)),
                                        ("B", "G", "K", "..."),
                                    ),
                                    Operand(
                                        "sum_x_parts",
                                        (("B", "G"), ("rows_piece",), ("k_piece",)),
                                        ("B", "G"),
                                        written=True,
                                    ),
                                    Operand(
                                        "sum_const_parts",
                                        (("rows_piece",), ("k_piece",)),
                                        (),
                                        written=True,
                                    ),
                                    Operand(
                                        "sum_squares_x_parts",
                                        (("B", "G"), ("rows_piece",), ("k_piece",)),
                                        ("B", "G"),
                                        written=True,
                                    ),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=5,
                                reductions=3,
                                accumulators=1,
                                folds=(2,),
                            ),
                            Kernel(
                                "group_norm_forward_split_finish",
                                "47313a206252",
                                (
                                    Axis(("B",), "grid"),
                                    Axis(("G",), "grid"),
                                    Axis(("K",), "split", part="k_piece_2"),
                                    Axis(("...",), "split", part="rows_piece_2"),
                                    Axis(("rows_piece", "k_piece"), "looped"),
                                ),
                                (
                                    Operand(
                                        "sum_x_parts",
                                        (("B",), ("G",), ("rows_piece", "k_piece")),
                                        ("rows_piece", "k_piece", "B", "G"),
                                    ),
                                    Operand(
                                        "sum_squares_x_parts",
                                        (("B",), ("G",), ("rows_piece", "k_piece")),
                                        ("rows_piece", "k_piece", "B", "G"),
                                    ),
                                    Operand(
                                        "sum_const_parts",
                                        (("rows_piece", "k_piece"),),
                                        ("rows_piece", "k_piece"),
                                    ),
                                    Operand(
                                        "x",
                                        (("B",), ("G",), ("K",), ("...",)),
                                        ("B", "G", "K", "..."),
                                    ),
                                    Operand("weight", (("G",), ("K",)), ("G", "K")),
                                    Operand("bias", (("G",), ("K",)), ("G", "K")),
                                    Operand(
                                        "y",
                                        (("B",), ("G",), ("K",), ("...",)),
                                        ("B", "G", "K", "..."),
                                        written=True,
                                    ),
                                    Operand(
                                        "saved_centre",
                                        (("B",), ("G",)),
                                        ("B", "G"),
                                        written=True,
                                    ),
                                    Operand(
                                        "saved_rstd",
                                        (("B",), ("G",)),
                                        ("B", "G"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("rows_count", "float", "plan"),
                                    Scalar("eps", "float", "call"),
                                    Scalar("has_saved_centre", "bool", "plan"),
                                    Scalar("has_saved_rstd", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=3,
                                operations=23,
                                reductions=2,
                                accumulators=1,
                                folds=(4,),
                            ),
                        ),
                    },
                    "split",
                ),
            ),
            factors={"C": ("G", "K")},
        ),
        Program(
            (
                Declared("x", "T", ("B", "C", "...")),
                Declared("weight", "T", ("C",)),
                Declared("saved_centre", "_float", ("B", "G")),
                Declared("saved_rstd", "_float", ("B", "G")),
                Declared("d_y", "T", ("B", "C", "...")),
            ),
            (
                Declared("d_x", "T", ("B", "C", "..."), optional=True),
                Declared("d_weight", "T", ("C",), optional=True),
                Declared("d_bias", "T", ("C",), optional=True),
            ),
            (
                Declared("d_bias_parts", "_float", ("b_piece", "G", "K")),
                Declared("d_weight_parts", "_float", ("b_piece", "G", "K")),
                Declared("d_bias_parts_2", "_float", ("rows_piece", "b_piece_2", "G", "K")),
                Declared("d_weight_parts_2", "_float", ("rows_piece", "b_piece_2", "G", "K")),
                Declared("d_rstd_parts", "_float", ("rows_piece_2", "k_piece", "B", "G")),
                Declared("d_centre_parts", "_float", ("rows_piece_2", "k_piece", "B", "G")),
            ),
            group_norm_backward_scalars,
            (
                Stage(
                    "group_norm_backward",
                    {
                        "walk": (
                            Kernel(
                                "group_norm_backward_walk",
                                "df6e08a79c51",
                                (
                                    Axis(("B",), "split", part="b_piece"),
                                    Axis(("G",), "grid"),
                                    Axis(("K",), "resident"),
                                    Axis(("...",), "resident"),
                                ),
                                (
                                    Operand(
                                        "x",
                                        (("B",), ("G",), ("K",), ("...",)),
                                        ("B", "G", "K", "..."),
                                    ),
                                    Operand(
                                        "d_y",
                                        (("B",), ("G",), ("K",), ("...",)),
                                        ("B", "G", "K", "..."),
                                    ),
                                    Operand("weight", (("G",), ("K",)), ("G", "K")),
                                    Operand("saved_centre", (("B",), ("G",)), ("B", "G")),
                                    Operand("saved_rstd", (("B",), ("G",)), ("B", "G")),
                                    Operand(
                                        "d_x",
                                        (("B",), ("G",), ("K",), ("...",)),
                                        ("B", "G", "K", "..."),
                                        written=True,
                                    ),
                                    Operand(
                                        "d_bias_parts",
                                        (("G",), ("K",), ("b_piece",)),
                                        ("G", "K"),
                                        written=True,
                                    ),
                                    Operand(
                                        "d_weight_parts",
                                        (("G",), ("K",), ("b_piece",)),
                                        ("G", "K"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("div_rows_count", "float", "plan"),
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
                                "group_norm_backward_walk_finish",
                                "48744554c970",
                                (Axis(("b_piece",), "looped"), Axis(("G", "K"), "grid")),
                                (
                                    Operand(
                                        "d_bias_parts",
                                        (("b_piece",), ("G", "K")),
                                        ("b_piece", "G", "K"),
                                    ),
                                    Operand(
                                        "d_weight_parts",
                                        (("b_piece",), ("G", "K")),
                                        ("b_piece", "G", "K"),
                                    ),
                                    Operand("d_weight", (("G", "K"),), ("G", "K"), written=True),
                                    Operand("d_bias", (("G", "K"),), ("G", "K"), written=True),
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
                                "group_norm_backward_wide",
                                "b35f247ec4d9",
                                (
                                    Axis(("B",), "split", part="b_piece"),
                                    Axis(("G",), "grid"),
                                    Axis(("K",), "resident"),
                                    Axis(("...",), "resident"),
                                ),
                                (
                                    Operand(
                                        "x",
                                        (("B",), ("G",), ("K",), ("...",)),
                                        ("B", "G", "K", "..."),
                                    ),
                                    Operand(
                                        "d_y",
                                        (("B",), ("G",), ("K",), ("...",)),
                                        ("B", "G", "K", "..."),
                                    ),
                                    Operand("weight", (("G",), ("K",)), ("G", "K")),
                                    Operand("saved_centre", (("B",), ("G",)), ("B", "G")),
                                    Operand("saved_rstd", (("B",), ("G",)), ("B", "G")),
                                    Operand(
                                        "d_x",
                                        (("B",), ("G",), ("K",), ("...",)),
                                        ("B", "G", "K", "..."),
                                        written=True,
                                    ),
                                    Operand(
                                        "d_bias_parts",
                                        (("G",), ("K",), ("b_piece",)),
                                        ("G", "K"),
                                        written=True,
                                    ),
                                    Operand(
                                        "d_weight_parts",
                                        (("G",), ("K",), ("b_piece",)),
                                        ("G", "K"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("div_rows_count", "float", "plan"),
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
                                "group_norm_backward_walk_finish",
                                "48744554c970",
                                (Axis(("b_piece",), "looped"), Axis(("G", "K"), "grid")),
                                (
                                    Operand(
                                        "d_bias_parts",
                                        (("b_piece",), ("G", "K")),
                                        ("b_piece", "G", "K"),
                                    ),
                                    Operand(
                                        "d_weight_parts",
                                        (("b_piece",), ("G", "K")),
                                        ("b_piece", "G", "K"),
                                    ),
                                    Operand("d_weight", (("G", "K"),), ("G", "K"), written=True),
                                    Operand("d_bias", (("G", "K"),), ("G", "K"), written=True),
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
                        "held": (
                            Kernel(
                                "group_norm_backward_held",
                                "da3a93e641ad",
                                (
                                    Axis(("B",), "resident"),
                                    Axis(("G",), "grid"),
                                    Axis(("K",), "looped"),
                                    Axis(("...",), "looped"),
                                ),
                                (
                                    Operand(
                                        "x",
                                        (("B",), ("G",), ("K",), ("...",)),
                                        ("B", "G", "K", "..."),
                                    ),
                                    Operand(
                                        "d_y",
                                        (("B",), ("G",), ("K",), ("...",)),
                                        ("B", "G", "K", "..."),
                                    ),
                                    Operand("weight", (("G",), ("K",)), ("G", "K")),
                                    Operand("saved_centre", (("B",), ("G",)), ("B", "G")),
                                    Operand("saved_rstd", (("B",), ("G",)), ("B", "G")),
                                    Operand("d_weight", (("G",), ("K",)), ("G", "K"), written=True),
                                    Operand("d_bias", (("G",), ("K",)), ("G", "K"), written=True),
                                    Operand(
                                        "d_x",
                                        (("B",), ("G",), ("K",), ("...",)),
                                        ("B", "G", "K", "..."),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("has_d_weight", "bool", "variant"),
                                    Scalar("has_d_bias", "bool", "variant"),
                                    Scalar("div_rows_count", "float", "plan"),
                                    Scalar("has_d_x", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=3,
                                operations=26,
                                reductions=4,
                                accumulators=2,
                                folds=(3,),
                            ),
                        ),
                        "apart": (
                            Stage(
                                "group_norm_backward_apart1",
                                {
                                    "looped": (
                                        Kernel(
                                            "group_norm_backward_apart1_looped",
                                            "5772c01d3c26",
                                            (
                                                Axis(("B",), "looped"),
                                                Axis(("G",), "grid"),
                                                Axis(("K",), "grid"),
                                                Axis(("...",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "x",
                                                    (("B",), ("G",), ("K",), ("...",)),
                                                    ("B", "G", "K", "..."),
                                                ),
                                                Operand(
                                                    "d_y",
                                                    (("B",), ("G",), ("K",), ("...",)),
                                                    ("B", "G", "K", "..."),
                                                ),
                                                Operand(
                                                    "saved_centre",
                                                    (("B",), ("G",)),
                                                    ("B", "G"),
                                                ),
                                                Operand("saved_rstd", (("B",), ("G",)), ("B", "G")),
                                                Operand(
                                                    "d_weight",
                                                    (("G",), ("K",)),
                                                    ("G", "K"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "d_bias",
                                                    (("G",), ("K",)),
                                                    ("G", "K"),
                                                    written=True,
                                                ),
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
                                            folds=(3,),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "group_norm_backward_apart1_split",
                                            "1737cd8c81b1",
                                            (
                                                Axis(("B",), "split", part="b_piece_2"),
                                                Axis(("G",), "grid"),
                                                Axis(("K",), "grid"),
                                                Axis(("...",), "split", part="rows_piece"),
                                            ),
                                            (
                                                Operand(
                                                    "x",
                                                    (("B",), ("G",), ("K",), ("...",)),
                                                    ("B", "G", "K", "..."),
                                                ),
                                                Operand(
                                                    "d_y",
                                                    (("B",), ("G",), ("K",), ("...",)),
                                                    ("B", "G", "K", "..."),
                                                ),
                                                Operand(
                                                    "saved_centre",
                                                    (("B",), ("G",)),
                                                    ("B", "G"),
                                                ),
                                                Operand("saved_rstd", (("B",), ("G",)), ("B", "G")),
                                                Operand(
                                                    "d_bias_parts_2",
                                                    (
                                                        ("G",),
                                                        ("K",),
                                                        ("rows_piece",),
                                                        ("b_piece_2",),
                                                    ),
                                                    ("G", "K"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "d_weight_parts_2",
                                                    (
                                                        ("G",),
                                                        ("K",),
                                                        ("rows_piece",),
                                                        ("b_piece_2",),
                                                    ),
                                                    ("G", "K"),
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
                                            folds=(3,),
                                        ),
                                        Kernel(
                                            "group_norm_backward_apart1_split_finish",
                                            "37a04f661750",
                                            (
                                                Axis(("rows_piece", "b_piece_2"), "looped"),
                                                Axis(("G", "K"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "d_bias_parts_2",
                                                    (("rows_piece", "b_piece_2"), ("G", "K")),
                                                    ("rows_piece", "b_piece_2", "G", "K"),
                                                ),
                                                Operand(
                                                    "d_weight_parts_2",
                                                    (("rows_piece", "b_piece_2"), ("G", "K")),
                                                    ("rows_piece", "b_piece_2", "G", "K"),
                                                ),
                                                Operand(
                                                    "d_weight",
                                                    (("G", "K"),),
                                                    ("G", "K"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "d_bias",
                                                    (("G", "K"),),
                                                    ("G", "K"),
                                                    written=True,
                                                ),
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
                                "group_norm_backward_apart2",
                                {
                                    "resident": (
                                        Kernel(
                                            "group_norm_backward_apart2_resident",
                                            "e227d1ce9ce3",
                                            (
                                                Axis(("B",), "grid"),
                                                Axis(("G",), "grid"),
                                                Axis(("K",), "resident"),
                                                Axis(("...",), "resident"),
                                            ),
                                            (
                                                Operand(
                                                    "x",
                                                    (("B",), ("G",), ("K",), ("...",)),
                                                    ("B", "G", "K", "..."),
                                                ),
                                                Operand(
                                                    "d_y",
                                                    (("B",), ("G",), ("K",), ("...",)),
                                                    ("B", "G", "K", "..."),
                                                ),
                                                Operand("weight", (("G",), ("K",)), ("G", "K")),
                                                Operand(
                                                    "saved_centre",
                                                    (("B",), ("G",)),
                                                    ("B", "G"),
                                                ),
                                                Operand("saved_rstd", (("B",), ("G",)), ("B", "G")),
                                                Operand(
                                                    "d_x",
                                                    (("B",), ("G",), ("K",), ("...",)),
                                                    ("B", "G", "K", "..."),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(Scalar("div_rows_count", "float", "plan"),),
                                            dtypes=("_index", "_float"),
                                            operations=22,
                                            reductions=2,
                                        ),
                                    ),
                                    "looped": (
                                        Kernel(
                                            "group_norm_backward_apart2_looped",
                                            "21d0f1b96985",
                                            (
                                                Axis(("B",), "grid"),
                                                Axis(("G",), "grid"),
                                                Axis(("K",), "looped"),
                                                Axis(("...",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "x",
                                                    (("B",), ("G",), ("K",), ("...",)),
                                                    ("B", "G", "K", "..."),
                                                ),
                                                Operand(
                                                    "d_y",
                                                    (("B",), ("G",), ("K",), ("...",)),
                                                    ("B", "G", "K", "..."),
                                                ),
                                                Operand("weight", (("G",), ("K",)), ("G", "K")),
                                                Operand(
                                                    "saved_centre",
                                                    (("B",), ("G",)),
                                                    ("B", "G"),
                                                ),
                                                Operand("saved_rstd", (("B",), ("G",)), ("B", "G")),
                                                Operand(
                                                    "d_x",
                                                    (("B",), ("G",), ("K",), ("...",)),
                                                    ("B", "G", "K", "..."),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(Scalar("div_rows_count", "float", "plan"),),
                                            dtypes=("_index", "_float"),
                                            passes=2,
                                            operations=22,
                                            reductions=2,
                                            accumulators=2,
                                            folds=(3,),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "group_norm_backward_apart2_split",
                                            "00ef0721de39",
                                            (
                                                Axis(("B",), "grid"),
                                                Axis(("G",), "grid"),
                                                Axis(("K",), "split", part="k_piece"),
                                                Axis(("...",), "split", part="rows_piece_2"),
                                            ),
                                            (
                                                Operand(
                                                    "x",
                                                    (("B",), ("G",), ("K",), ("...",)),
                                                    ("B", "G", "K", "..."),
                                                ),
                                                Operand(
                                                    "d_y",
                                                    (("B",), ("G",), ("K",), ("...",)),
                                                    ("B", "G", "K", "..."),
                                                ),
                                                Operand("weight", (("G",), ("K",)), ("G", "K")),
                                                Operand(
                                                    "saved_centre",
                                                    (("B",), ("G",)),
                                                    ("B", "G"),
                                                ),
                                                Operand("saved_rstd", (("B",), ("G",)), ("B", "G")),
                                                Operand(
                                                    "d_rstd_parts",
                                                    (
                                                        ("B",),
                                                        ("G",),
                                                        ("rows_piece_2",),
                                                        ("k_piece",),
                                                    ),
                                                    ("B", "G"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "d_centre_parts",
                                                    (
                                                        ("B",),
                                                        ("G",),
                                                        ("rows_piece_2",),
                                                        ("k_piece",),
                                                    ),
                                                    ("B", "G"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=12,
                                            reductions=2,
                                            accumulators=2,
                                            folds=(3,),
                                        ),
                                        Kernel(
                                            "group_norm_backward_apart2_split_finish",
                                            "a85743686bca",
                                            (
                                                Axis(("B",), "grid"),
                                                Axis(("G",), "grid"),
                                                Axis(("K",), "split", part="k_piece_2"),
                                                Axis(("...",), "split", part="rows_piece_3"),
                                                Axis(("rows_piece_2", "k_piece"), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "d_rstd_parts",
                                                    (("B",), ("G",), ("rows_piece_2", "k_piece")),
                                                    ("rows_piece_2", "k_piece", "B", "G"),
                                                ),
                                                Operand(
                                                    "d_centre_parts",
                                                    (("B",), ("G",), ("rows_piece_2", "k_piece")),
                                                    ("rows_piece_2", "k_piece", "B", "G"),
                                                ),
                                                Operand(
                                                    "x",
                                                    (("B",), ("G",), ("K",), ("...",)),
                                                    ("B", "G", "K", "..."),
                                                ),
                                                Operand(
                                                    "d_y",
                                                    (("B",), ("G",), ("K",), ("...",)),
                                                    ("B", "G", "K", "..."),
                                                ),
                                                Operand("weight", (("G",), ("K",)), ("G", "K")),
                                                Operand(
                                                    "saved_centre",
                                                    (("B",), ("G",)),
                                                    ("B", "G"),
                                                ),
                                                Operand("saved_rstd", (("B",), ("G",)), ("B", "G")),
                                                Operand(
                                                    "d_x",
                                                    (("B",), ("G",), ("K",), ("...",)),
                                                    ("B", "G", "K", "..."),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(Scalar("div_rows_count", "float", "plan"),),
                                            dtypes=("_index", "_float"),
                                            passes=2,
                                            operations=22,
                                            reductions=2,
                                            accumulators=2,
                                            folds=(4,),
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
                "d_bias_parts": "has_d_bias",
                "d_weight_parts": "has_d_weight",
                "d_bias_parts_2": "has_d_bias",
                "d_weight_parts_2": "has_d_weight",
                "d_rstd_parts": "has_d_x",
                "d_centre_parts": "has_d_x",
            },
            factors={"C": ("G", "K")},
        ),
        {"x": "d_x", "weight": "d_weight", "bias": "d_bias"},
    ),
)
