"""What the planner knows of the kernels of embedding. Written by opspec: change the spec."""

from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Stage


def embedding_forward_scalars(call, attrs, given):
    v_count = call.sizes["V"]
    return {
        "v_count": v_count,
    }


def embedding_backward_scalars(call, attrs, given):
    and_has_padding_idx = "padding_idx" in given and "d_weight" in given
    padding_idx = attrs["padding_idx"] if and_has_padding_idx else 0
    add_padding_idx = padding_idx + call.sizes["V"]
    v_count = call.sizes["V"]
    has_padding_idx = "padding_idx" in given
    rows_count = call.sizes["..."]
    reach = rows_count + v_count + 1
    has_d_weight = "d_weight" in given
    return {
        "padding_idx": padding_idx,
        "add_padding_idx": add_padding_idx,
        "v_count": v_count,
        "has_padding_idx": has_padding_idx,
        "rows_count": rows_count,
        "reach": reach,
        "has_d_weight": has_d_weight,
    }


PROGRAMS = (
    Programs(
        {"T": "float"},
        Program(
            (Declared("ids", "int64", ("...",)), Declared("weight", "T", ("V", "D"))),
            (Declared("y", "T", ("...", "D")),),
            (),
            embedding_forward_scalars,
            (
                Stage(
                    "embedding_forward",
                    {
                        "pointwise": (
                            Kernel(
                                "embedding_forward_pointwise",
                                "c94e5c5dfd2a",
                                (Axis(("...",), "grid"), Axis(("D",), "grid")),
                                (
                                    Operand("ids", (("...",),), ("...",)),
                                    Operand("weight", (("D",), ("V",)), ("D", "...")),
                                    Operand("y", (("...",), ("D",)), ("...", "D"), written=True),
                                ),
                                scalars=(Scalar("v_count", "int", "plan"),),
                                dtypes=("_index", "_float"),
                                operations=2,
                                asserts=True,
                            ),
                        ),
                    },
                    "pointwise",
                ),
            ),
        ),
        Program(
            (Declared("ids", "int64", ("...",)), Declared("d_y", "T", ("...", "D"))),
            (Declared("d_weight", "T", ("V", "D"), optional=True),),
            (
                Declared("keys", "int64", ("...",)),
                Declared("runs", "int64", ("Entry",)),
                Declared("d_weight_parts", "_float", ("rank_piece", "V", "D")),
                Declared("d_weight_2", "_float", ("V", "D")),
            ),
            embedding_backward_scalars,
            (
                Stage(
                    "embedding_backward",
                    {
                        "atomic": (
                            Stage(
                                "embedding_backward_atomic1",
                                {
                                    "pointwise": (
                                        Kernel(
                                            "embedding_backward_atomic1_pointwise",
                                            "cde866a84eb8",
                                            (Axis(("V", "D"), "grid"),),
                                            (
                                                Operand(
                                                    "d_weight_2",
                                                    (("V", "D"),),
                                                    ("V", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                        ),
                                    ),
                                    "transposed": (
                                        Kernel(
                                            "embedding_backward_atomic1_transposed",
                                            "84c8c33538af",
                                            (Axis(("V",), "grid"), Axis(("D",), "grid")),
                                            (
                                                Operand(
                                                    "d_weight_2",
                                                    (("V",), ("D",)),
                                                    ("V", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                        ),
                                    ),
                                },
                                "pointwise",
                            ),
                            Stage(
                                "embedding_backward_atomic2",
                                {
                                    "pointwise": (
                                        Kernel(
                                            "embedding_backward_atomic2_pointwise",
                                            "63c27ead5f54",
                                            (Axis(("...",), "grid"), Axis(("D",), "grid")),
                                            (
                                                Operand("d_y", (("...",), ("D",)), ("...", "D")),
                                                Operand("ids", (("...",),), ("...",)),
                                                Operand(
                                                    "d_weight_2",
                                                    (("D",), ("V",)),
                                                    ("D", "..."),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("padding_idx", "int", "call"),
                                                Scalar(
                                                    "add_padding_idx",
                                                    "int",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar("v_count", "int", "plan"),
                                                Scalar("has_padding_idx", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            operations=10,
                                            reach="v_count",
                                            asserts=True,
                                            races=True,
                                        ),
                                    ),
                                },
                                "pointwise",
                            ),
                            Stage(
                                "embedding_backward_atomic3",
                                {
                                    "pointwise": (
                                        Kernel(
                                            "embedding_backward_atomic3_pointwise",
                                            "4e01a1ed80fb",
                                            (Axis(("V", "D"), "grid"),),
                                            (
                                                Operand("d_weight_2", (("V", "D"),), ("V", "D")),
                                                Operand(
                                                    "d_weight",
                                                    (("V", "D"),),
                                                    ("V", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            operations=1,
                                        ),
                                    ),
                                    "transposed": (
                                        Kernel(
                                            "embedding_backward_atomic3_transposed",
                                            "d6f73d8018e1",
                                            (Axis(("V",), "grid"), Axis(("D",), "grid")),
                                            (
                                                Operand("d_weight_2", (("V",), ("D",)), ("V", "D")),
                                                Operand(
                                                    "d_weight",
                                                    (("V",), ("D",)),
                                                    ("V", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            operations=1,
                                        ),
                                    ),
                                    "peeled": (
                                        Kernel(
                                            "embedding_backward_atomic3_peeled",
                                            "ec63f0795eb6",
                                            (Axis(("V", "D"), "grid"),),
                                            (
                                                Operand("d_weight_2", (("V", "D"),), ("V", "D")),
                                                Operand(
                                                    "d_weight",
                                                    (("V", "D"),),
                                                    ("V", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            operations=1,
                                            peeled=("d_weight_2", "d_weight"),
                                        ),
                                    ),
                                },
                                "pointwise",
                            ),
                        ),
                        "sorted": (
                            Stage(
                                "embedding_backward1",
                                {
                                    "pointwise": (
                                        Kernel(
                                            "embedding_backward1_pointwise",
                                            "84ebbbd8d8c0",
                                            (Axis(("...",), "grid"),),
                                            (
                                                Operand("ids", (("...",),), ("...",)),
                                                Operand(
                                                    "keys",
                                                    (("...",),),
                                                    ("...",),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(Scalar("v_count", "int", "plan"),),
                                            dtypes=("_index",),
                                            operations=5,
                                            reach="v_count",
                                            asserts=True,
                                        ),
                                    ),
                                    "peeled": (
                                        Kernel(
                                            "embedding_backward1_peeled",
                                            "a3f0d910ee92",
                                            (Axis(("...",), "grid"),),
                                            (
                                                Operand("ids", (("...",),), ("...",)),
                                                Operand(
                                                    "keys",
                                                    (("...",),),
                                                    ("...",),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(Scalar("v_count", "int", "plan"),),
                                            dtypes=("_index",),
                                            operations=5,
                                            peeled=("ids", "keys"),
                                            reach="v_count",
                                            asserts=True,
                                        ),
                                    ),
                                },
                                "pointwise",
                            ),
                            Stage(
                                "embedding_backward2",
                                {
                                    "sort_into_runs": (
                                        Kernel(
                                            "embedding_backward2",
                                            "sort_into_runs",
                                            (),
                                            (
                                                Operand("keys", (), ("...",)),
                                                Operand("runs", (), ("Entry",), written=True),
                                            ),
                                            routine="sort_into_runs",
                                        ),
                                    ),
                                },
                                "sort_into_runs",
                            ),
                            Stage(
                                "embedding_backward3",
                                {
                                    "looped": (
                                        Kernel(
                                            "embedding_backward3_looped",
                                            "c65240c05fe5",
                                            (
                                                Axis(("V",), "grid"),
                                                Axis(("D",), "grid"),
                                                Axis(("Rank",), "looped"),
                                                Axis(("...",), "indexed"),
                                            ),
                                            (
                                                Operand("runs", (("Entry",),), ("V", "Rank")),
                                                Operand("ids", (("...",),), ("Rank", "V")),
                                                Operand(
                                                    "d_y",
                                                    (("D",), ("...",)),
                                                    ("D", "Rank", "V"),
                                                ),
                                                Operand(
                                                    "d_weight",
                                                    (("V",), ("D",)),
                                                    ("V", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("rows_count", "int", "plan"),
                                                Scalar("padding_idx", "int", "call"),
                                                Scalar(
                                                    "add_padding_idx",
                                                    "int",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar("has_padding_idx", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=20,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach",
                                            folds=(2,),
                                            ragged=True,
                                            run_dims=("V",),
                                            gathers=True,
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "embedding_backward3_split",
                                            "c83c0bd70228",
                                            (
                                                Axis(("V",), "grid"),
                                                Axis(("D",), "grid"),
                                                Axis(("Rank",), "split", part="rank_piece"),
                                                Axis(("...",), "indexed"),
                                            ),
                                            (
                                                Operand("runs", (("Entry",),), ("V", "Rank")),
                                                Operand("ids", (("...",),), ("Rank", "V")),
                                                Operand(
                                                    "d_y",
                                                    (("D",), ("...",)),
                                                    ("D", "Rank", "V"),
                                                ),
                                                Operand(
                                                    "d_weight_parts",
                                                    (("V",), ("D",), ("rank_piece",)),
                                                    ("V", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("rows_count", "int", "plan"),
                                                Scalar("padding_idx", "int", "call"),
                                                Scalar(
                                                    "add_padding_idx",
                                                    "int",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar("has_padding_idx", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=20,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach",
                                            folds=(2,),
                                            ragged=True,
                                            run_dims=("V",),
                                            gathers=True,
                                        ),
                                        Kernel(
                                            "embedding_backward3_split_finish",
                                            "825bef974615",
                                            (
                                                Axis(("rank_piece",), "looped"),
                                                Axis(("V", "D"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "d_weight_parts",
                                                    (("rank_piece",), ("V", "D")),
                                                    ("rank_piece", "V", "D"),
                                                ),
                                                Operand(
                                                    "d_weight",
                                                    (("V", "D"),),
                                                    ("V", "D"),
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
                                "looped",
                            ),
                        ),
                    },
                    "sorted",
                ),
            ),
            conditions={
                "keys": "has_d_weight",
                "runs": "has_d_weight",
                "d_weight_parts": "has_d_weight",
                "d_weight_2": "has_d_weight",
            },
            dims={"Entry": "reach", "Rank": "rows_count"},
        ),
        {"weight": "d_weight"},
    ),
)
