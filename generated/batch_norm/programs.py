"""What the planner knows of the kernels of batch_norm. Written by opspec: change the spec."""

from opspec.runtime import host
from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Stage


def batch_norm_forward_scalars(call, attrs, given):
    rows_count = float(call.sizes["..."] * call.sizes["B"])
    training = bool(attrs["training"])
    momentum = attrs["momentum"]
    eps = attrs["eps"]
    count = call.sizes["B"] * call.sizes["..."]
    count_2 = float(count)
    count_3 = float(count - 1)
    has_saved_mean = "saved_mean" in given
    has_saved_centre = "saved_centre" in given
    has_saved_rsqrt = "saved_rsqrt" in given
    return {
        "rows_count": rows_count,
        "training": training,
        "momentum": momentum,
        "eps": eps,
        "count_2": count_2,
        "count_3": count_3,
        "has_saved_mean": has_saved_mean,
        "has_saved_centre": has_saved_centre,
        "has_saved_rsqrt": has_saved_rsqrt,
    }


def batch_norm_backward_scalars(call, attrs, given):
    div_rows_count = host.div(1.0, float(call.sizes["..."] * call.sizes["B"]))
    training = bool(attrs["training"])
    has_d_x = "d_x" in given
    has_d_weight = "d_weight" in given
    has_d_bias = "d_bias" in given
    and_training = training and has_d_x
    return {
        "div_rows_count": div_rows_count,
        "training": training,
        "has_d_x": has_d_x,
        "has_d_weight": has_d_weight,
        "has_d_bias": has_d_bias,
        "and_training": and_training,
    }


PROGRAMS = (
    Programs(
        {"T": "float"},
        Program(
            (
                Declared("x", "T", ("B", "C", "...")),
                Declared("running_mean", "float32", ("C",)),
                Declared("running_var", "float32", ("C",)),
                Declared("weight", "float32", ("C",)),
                Declared("bias", "float32", ("C",)),
            ),
            (
                Declared("y", "T", ("B", "C", "...")),
                Declared("new_mean", "float32", ("C",)),
                Declared("new_var", "float32", ("C",)),
                Declared("saved_mean", "_float", ("C",), optional=True),
                Declared("saved_centre", "_float", ("C",), optional=True),
                Declared("saved_rsqrt", "_float", ("C",), optional=True),
            ),
            (
                Declared("sum_x_parts", "_float", ("b_rows_piece", "C")),
                Declared("sum_const_parts", "_float", ("b_rows_piece",)),
                Declared("sum_squares_x_parts", "_float", ("b_rows_piece", "C")),
            ),
            batch_norm_forward_scalars,
            (
                Stage(
                    "batch_norm_forward",
                    {
                        "resident": (
                            Kernel(
                                "batch_norm_forward_resident",
                                "bb9a888ff624",
                                (Axis(("B", "..."), "resident"), Axis(("C",), "grid")),
                                (
                                    Operand("x", (("B", "..."), ("C",)), ("B", "C", "...")),
                                    Operand("running_mean", (("C",),), ("C",)),
                                    Operand("running_var", (("C",),), ("C",)),
                                    Operand("weight", (("C",),), ("C",)),
                                    Operand("bias", (("C",),), ("C",)),
                                    Operand(
                                        "y",
                                        (("B", "..."), ("C",)),
                                        ("B", "C", "..."),
                                        written=True,
                                    ),
                                    Operand("new_mean", (("C",),), ("C",), written=True),
                                    Operand("new_var", (("C",),), ("C",), written=True),
                                    Operand("saved_mean", (("C",),), ("C",), written=True),
                                    Operand("saved_centre", (("C",),), ("C",), written=True),
                                    Operand("saved_rsqrt", (("C",),), ("C",), written=True),
                                ),
                                scalars=(
                                    Scalar("rows_count", "float", "plan"),
                                    Scalar("training", "bool", "variant"),
                                    Scalar("momentum", "float", "call"),
                                    Scalar("eps", "float", "call"),
                                    Scalar("count_2", "float", "plan"),
                                    Scalar("count_3", "float", "plan"),
                                    Scalar("has_saved_mean", "bool", "plan"),
                                    Scalar("has_saved_centre", "bool", "plan"),
                                    Scalar("has_saved_rsqrt", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=29,
                                reductions=2,
                            ),
                        ),
                        "looped": (
                            Kernel(
                                "batch_norm_forward_looped",
                                "4feec42ff154",
                                (Axis(("B", "..."), "looped"), Axis(("C",), "grid")),
                                (
                                    Operand("x", (("B", "..."), ("C",)), ("B", "C", "...")),
                                    Operand("running_mean", (("C",),), ("C",)),
                                    Operand("running_var", (("C",),), ("C",)),
                                    Operand("weight", (("C",),), ("C",)),
                                    Operand("bias", (("C",),), ("C",)),
                                    Operand(
                                        "y",
                                        (("B", "..."), ("C",)),
                                        ("B", "C", "..."),
                                        written=True,
                                    ),
                                    Operand("new_mean", (("C",),), ("C",), written=True),
                                    Operand("new_var", (("C",),), ("C",), written=True),
                                    Operand("saved_mean", (("C",),), ("C",), written=True),
                                    Operand("saved_centre", (("C",),), ("C",), written=True),
                                    Operand("saved_rsqrt", (("C",),), ("C",), written=True),
                                ),
                                scalars=(
                                    Scalar("rows_count", "float", "plan"),
                                    Scalar("training", "bool", "variant"),
                                    Scalar("eps", "float", "call"),
                                    Scalar("momentum", "float", "call"),
                                    Scalar("count_2", "float", "plan"),
                                    Scalar("count_3", "float", "plan"),
                                    Scalar("has_saved_mean", "bool", "plan"),
                                    Scalar("has_saved_centre", "bool", "plan"),
                                    Scalar("has_saved_rsqrt", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=2,
                                operations=27,
                                reductions=2,
                                folds=(0,),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "batch_norm_forward_split",
                                "8b9438275107",
                                (
                                    Axis(("B", "..."), "split", part="b_rows_piece"),
                                    Axis(("C",), "grid"),
                                ),
                                (
                                    Operand("x", (("B", "..."), ("C",)), ("B", "C", "...")),
                                    Operand(
                                        "sum_x_parts",
                                        (("C",), ("b_rows_piece",)),
                                        ("C",),
                                        written=True,
                                    ),
                                    Operand(
                                        "sum_const_parts",
                                        (("b_rows_piece",),),
                                        (),
                                        written=True,
                                    ),
                                    Operand(
                                        "sum_squares_x_parts",
                                        (("C",), ("b_rows_piece",)),
                                        ("C",),
                                        written=True,
                                    ),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=5,
                                reductions=3,
                                accumulators=1,
                                folds=(0,),
                            ),
                            Kernel(
                                "batch_norm_forward_split_finish",
                                "8db71a2bff78",
                                (
                                    Axis(("B", "..."), "split", part="b_rows_piece_2"),
                                    Axis(("C",), "grid"),
                                    Axis(("b_rows_piece",), "looped"),
                                ),
                                (
                                    Operand(
                                        "sum_x_parts",
                                        (("C",), ("b_rows_piece",)),
                                        ("b_rows_piece", "C"),
                                    ),
                                    Operand(
                                        "sum_squares_x_parts",
                                        (("C",), ("b_rows_piece",)),
                                        ("b_rows_piece", "C"),
                                    ),
                                    Operand(
                                        "sum_const_parts",
                                        (("b_rows_piece",),),
                                        ("b_rows_piece",),
                                    ),
                                    Operand("x", (("B", "..."), ("C",)), ("B", "C", "...")),
                                    Operand("running_mean", (("C",),), ("C",)),
                                    Operand("running_var", (("C",),), ("C",)),
                                    Operand("weight", (("C",),), ("C",)),
                                    Operand("bias", (("C",),), ("C",)),
                                    Operand(
                                        "y",
                                        (("B", "..."), ("C",)),
                                        ("B", "C", "..."),
                                        written=True,
                                    ),
                                    Operand("new_mean", (("C",),), ("C",), written=True),
                                    Operand("new_var", (("C",),), ("C",), written=True),
                                    Operand("saved_mean", (("C",),), ("C",), written=True),
                                    Operand("saved_centre", (("C",),), ("C",), written=True),
                                    Operand("saved_rsqrt", (("C",),), ("C",), written=True),
                                ),
                                scalars=(
                                    Scalar("training", "bool", "variant"),
                                    Scalar("rows_count", "float", "plan"),
                                    Scalar("eps", "float", "call"),
                                    Scalar("momentum", "float", "call"),
                                    Scalar("count_2", "float", "plan"),
                                    Scalar("count_3", "float", "plan"),
                                    Scalar("has_saved_mean", "bool", "plan"),
                                    Scalar("has_saved_centre", "bool", "plan"),
                                    Scalar("has_saved_rsqrt", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=3,
                                operations=37,
                                reductions=2,
                                accumulators=1,
                                folds=(2,),
                            ),
                        ),
                    },
                    "split",
                ),
            ),
            conditions={
                "sum_x_parts": "training",
                "sum_const_parts": "training",
                "sum_squares_x_parts": "training",
            },
        ),
        Program(
            (
                Declared("x", "T", ("B", "C", "...")),
                Declared("weight", "float32", ("C",)),
                Declared("saved_mean", "_float", ("C",)),
                Declared("saved_centre", "_float", ("C",)),
                Declared("saved_rsqrt", "_float", ("C",)),
                Declared("d_y", "T", ("B", "C", "...")),
            ),
            (
                Declared("d_x", "T", ("B", "C", "..."), optional=True),
                Declared("d_weight", "float32", ("C",), optional=True),
                Declared("d_bias", "float32", ("C",), optional=True),
            ),
            (
                Declared("d_bias_parts", "_float", ("b_rows_piece", "C")),
                Declared("sum_d_y_parts", "_float", ("b_rows_piece", "C")),
                Declared("d_centre_parts", "_float", ("b_rows_piece", "C")),
                Declared("d_weight_parts", "_float", ("b_rows_piece", "C")),
            ),
            batch_norm_backward_scalars,
            (
                Stage(
                    "batch_norm_backward",
                    {
                        "resident": (
                            Kernel(
                                "batch_norm_backward_resident",
                                "6eda68a7801c",
                                (Axis(("B", "..."), "resident"), Axis(("C",), "grid")),
                                (
                                    Operand("x", (("B", "..."), ("C",)), ("B", "C", "...")),
                                    Operand("d_y", (("B", "..."), ("C",)), ("B", "C", "...")),
                                    Operand("weight", (("C",),), ("C",)),
                                    Operand("saved_mean", (("C",),), ("C",)),
                                    Operand("saved_centre", (("C",),), ("C",)),
                                    Operand("saved_rsqrt", (("C",),), ("C",)),
                                    Operand(
                                        "d_x",
                                        (("B", "..."), ("C",)),
                                        ("B", "C", "..."),
                                        written=True,
                                    ),
                                    Operand("d_weight", (("C",),), ("C",), written=True),
                                    Operand("d_bias", (("C",),), ("C",), written=True),
                                ),
                                scalars=(
                                    Scalar("div_rows_count", "float", "plan"),
                                    Scalar("training", "bool", "variant"),
                                    Scalar("has_d_x", "bool", "variant"),
                                    Scalar("has_d_weight", "bool", "variant"),
                                    Scalar("has_d_bias", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=29,
                                reductions=4,
                            ),
                        ),
                        "looped": (
                            Kernel(
                                "batch_norm_backward_looped",
                                "5c145ed044d7",
                                (Axis(("B", "..."), "looped"), Axis(("C",), "grid")),
                                (
                                    Operand("x", (("B", "..."), ("C",)), ("B", "C", "...")),
                                    Operand("d_y", (("B", "..."), ("C",)), ("B", "C", "...")),
                                    Operand("weight", (("C",),), ("C",)),
                                    Operand("saved_centre", (("C",),), ("C",)),
                                    Operand("saved_rsqrt", (("C",),), ("C",)),
                                    Operand("saved_mean", (("C",),), ("C",)),
                                    Operand(
                                        "d_x",
                                        (("B", "..."), ("C",)),
                                        ("B", "C", "..."),
                                        written=True,
                                    ),
                                    Operand("d_weight", (("C",),), ("C",), written=True),
                                    Operand("d_bias", (("C",),), ("C",), written=True),
                                ),
                                scalars=(
                                    Scalar("div_rows_count", "float", "plan"),
                                    Scalar("training", "bool", "variant"),
                                    Scalar("has_d_x", "bool", "variant"),
                                    Scalar("has_d_weight", "bool", "variant"),
                                    Scalar("has_d_bias", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=2,
                                operations=29,
                                reductions=4,
                                accumulators=4,
                                folds=(0,),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "batch_norm_backward_split",
                                "d4128df7bd44",
                                (
                                    Axis(("B", "..."), "split", part="b_rows_piece"),
                                    Axis(("C",), "grid"),
                                ),
                                (
                                    Operand("x", (("B", "..."), ("C",)), ("B", "C", "...")),
                                    Operand("d_y", (("B", "..."), ("C",)), ("B", "C", "...")),
                                    Operand("weight", (("C",),), ("C",)),
                                    Operand("saved_centre", (("C",),), ("C",)),
                                    Operand("saved_rsqrt", (("C",),), ("C",)),
                                    Operand(
                                        "d_bias_parts",
                                        (("C",), ("b_rows_piece",)),
                                        ("C",),
                                        written=True,
                                    ),
                                    Operand(
                                        "sum_d_y_parts",
                                        (("C",), ("b_rows_piece",)),
                                        ("C",),
                                        written=True,
                                    ),
                                    Operand(
                                        "d_centre_parts",
                                        (("C",), ("b_rows_piece",)),
                                        ("C",),
                                        written=True,
                                    ),
                                    Operand(
                                        "d_weight_parts",
                                        (("C",), ("b_rows_piece",)),
                                        ("C",),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("has_d_bias", "bool", "variant"),
                                    Scalar("and_training", "bool", "variant"),
                                    Scalar("has_d_weight", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=16,
                                reductions=4,
                                accumulators=4,
                                folds=(0,),
                            ),
                            Kernel(
                                "batch_norm_backward_split_finish",
                                "d6ed27191399",
                                (
                                    Axis(("B", "..."), "split", part="b_rows_piece_2"),
                                    Axis(("C",), "grid"),
                                    Axis(("b_rows_piece",), "looped"),
                                ),
                                (
                                    Operand(
                                        "d_bias_parts",
                                        (("C",), ("b_rows_piece",)),
                                        ("b_rows_piece", "C"),
                                    ),
                                    Operand(
                                        "sum_d_y_parts",
                                        (("C",), ("b_rows_piece",)),
                                        ("b_rows_piece", "C"),
                                    ),
                                    Operand(
                                        "d_centre_parts",
                                        (("C",), ("b_rows_piece",)),
                                        ("b_rows_piece", "C"),
                                    ),
                                    Operand(
                                        "d_weight_parts",
                                        (("C",), ("b_rows_piece",)),
                                        ("b_rows_piece", "C"),
                                    ),
                                    Operand("x", (("B", "..."), ("C",)), ("B", "C", "...")),
                                    Operand("d_y", (("B", "..."), ("C",)), ("B", "C", "...")),
                                    Operand("weight", (("C",),), ("C",)),
                                    Operand("saved_mean", (("C",),), ("C",)),
                                    Operand("saved_rsqrt", (("C",),), ("C",)),
                                    Operand(
                                        "d_x",
                                        (("B", "..."), ("C",)),
                                        ("B", "C", "..."),
                                        written=True,
                                    ),
                                    Operand("d_weight", (("C",),), ("C",), written=True),
                                    Operand("d_bias", (("C",),), ("C",), written=True),
                                ),
                                scalars=(
                                    Scalar("has_d_bias", "bool", "variant"),
                                    Scalar("and_training", "bool", "variant"),
                                    Scalar("has_d_weight", "bool", "variant"),
                                    Scalar("div_rows_count", "float", "plan"),
                                    Scalar("training", "bool", "variant"),
                                    Scalar("has_d_x", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=2,
                                operations=27,
                                reductions=4,
                                accumulators=4,
                                folds=(2,),
                            ),
                        ),
                    },
                    "split",
                ),
            ),
            conditions={
                "d_bias_parts": "has_d_bias",
                "sum_d_y_parts": "and_training",
                "d_centre_parts": "and_training",
                "d_weight_parts": "has_d_weight",
            },
        ),
        {"x": "d_x", "weight": "d_weight", "bias": "d_bias"},
    ),
)
