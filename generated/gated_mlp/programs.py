"""What the planner knows of the kernels of gated_mlp. Written by opspec: change the spec."""

from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Stage


def gated_mlp_forward_scalars(call, attrs, given):
    has_saved_dot = "saved_dot" in given
    has_saved_dot_2 = "saved_dot_2" in given
    return {
        "has_saved_dot": has_saved_dot,
        "has_saved_dot_2": has_saved_dot_2,
    }


def gated_mlp_backward_scalars(call, attrs, given):
    or_has_d_x = "d_x" in given or "d_up_weight" in given
    or_has_d_x_2 = "d_x" in given or "d_gate_weight" in given
    has_d_gate_weight = "d_gate_weight" in given
    has_d_up_weight = "d_up_weight" in given
    has_d_x = "d_x" in given
    return {
        "or_has_d_x": or_has_d_x,
        "or_has_d_x_2": or_has_d_x_2,
        "has_d_gate_weight": has_d_gate_weight,
        "has_d_up_weight": has_d_up_weight,
        "has_d_x": has_d_x,
    }


PROGRAMS = (
    Programs(
        {"T": "float"},
        Program(
            (
                Declared("x", "T", ("...", "K")),
                Declared("gate_weight", "T", ("N", "K")),
                Declared("up_weight", "T", ("N", "K")),
            ),
            (
                Declared("y", "T", ("...", "N")),
                Declared("saved_dot", "T", ("...", "N"), optional=True),
                Declared("saved_dot_2", "T", ("...", "N"), optional=True),
            ),
            (
                Declared("dot_x_parts", "_float", ("k_piece", "...", "N")),
                Declared("dot_x_parts_2", "_float", ("k_piece", "...", "N")),
            ),
            gated_mlp_forward_scalars,
            (
                Stage(
                    "gated_mlp_forward",
                    {
                        "tiled": (
                            Kernel(
                                "gated_mlp_forward_tiled",
                                "c1fc72b6681b",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("N",), "grid"),
                                    Axis(("K",), "looped"),
                                ),
                                (
                                    Operand("x", (("...",), ("K",)), ("...", "K")),
                                    Operand("gate_weight", (("N",), ("K",)), ("N", "K")),
                                    Operand("up_weight", (("N",), ("K",)), ("N", "K")),
                                    Operand("y", (("...",), ("N",)), ("...", "N"), written=True),
                                    Operand(
                                        "saved_dot",
                                        (("...",), ("N",)),
                                        ("...", "N"),
                                        written=True,
                                    ),
                                    Operand(
                                        "saved_dot_2",
                                        (("...",), ("N",)),
                                        ("...", "N"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("has_saved_dot", "bool", "variant"),
                                    Scalar("has_saved_dot_2", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                accumulators=2,
                                dots=((0, 1, 2),),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "gated_mlp_forward_split",
                                "63d3d2a2856c",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("N",), "grid"),
                                    Axis(("K",), "split", part="k_piece"),
                                ),
                                (
                                    Operand("x", (("...",), ("K",)), ("...", "K")),
                                    Operand("gate_weight", (("N",), ("K",)), ("N", "K")),
                                    Operand("up_weight", (("N",), ("K",)), ("N", "K")),
                                    Operand(
                                        "dot_x_parts",
                                        (("...",), ("N",), ("k_piece",)),
                                        ("...", "N"),
                                        written=True,
                                    ),
                                    Operand(
                                        "dot_x_parts_2",
                                        (("...",), ("N",), ("k_piece",)),
                                        ("...", "N"),
                                        written=True,
                                    ),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                accumulators=2,
                                dots=((0, 1, 2),),
                            ),
                            Kernel(
                                "gated_mlp_forward_split_finish",
                                "0a841b8d65ac",
                                (Axis(("k_piece",), "looped"), Axis(("...", "N"), "grid")),
                                (
                                    Operand(
                                        "dot_x_parts",
                                        (("k_piece",), ("...", "N")),
                                        ("k_piece", "...", "N"),
                                    ),
                                    Operand(
                                        "dot_x_parts_2",
                                        (("k_piece",), ("...", "N")),
                                        ("k_piece", "...", "N"),
                                    ),
                                    Operand("y", (("...", "N"),), ("...", "N"), written=True),
                                    Operand(
                                        "saved_dot",
                                        (("...", "N"),),
                                        ("...", "N"),
                                        written=True,
                                    ),
                                    Operand(
                                        "saved_dot_2",
                                        (("...", "N"),),
                                        ("...", "N"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("has_saved_dot", "bool", "variant"),
                                    Scalar("has_saved_dot_2", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                accumulators=2,
                                folds=(0,),
                            ),
                        ),
                        "persistent": (
                            Kernel(
                                "gated_mlp_forward_persistent",
                                "d9692f5dab06",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("N",), "grid"),
                                    Axis(("K",), "looped"),
                                ),
                                (
                                    Operand("x", (("...",), ("K",)), ("...", "K")),
                                    Operand("gate_weight", (("N",), ("K",)), ("N", "K")),
                                    Operand("up_weight", (("N",), ("K",)), ("N", "K")),
                                    Operand("y", (("...",), ("N",)), ("...", "N"), written=True),
                                    Operand(
                                        "saved_dot",
                                        (("...",), ("N",)),
                                        ("...", "N"),
                                        written=True,
                                    ),
                                    Operand(
                                        "saved_dot_2",
                                        (("...",), ("N",)),
                                        ("...", "N"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("has_saved_dot", "bool", "variant"),
                                    Scalar("has_saved_dot_2", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                accumulators=2,
                                dots=((0, 1, 2),),
                                described=("x", "gate_weight", "up_weight"),
                            ),
                        ),
                    },
                    "tiled",
                ),
            ),
        ),
        Program(
            (
                Declared("x", "T", ("...", "K")),
                Declared("gate_weight", "T", ("N", "K")),
                Declared("up_weight", "T", ("N", "K")),
                Declared("saved_dot", "T", ("...", "N")),
                Declared("saved_dot_2", "T", ("...", "N")),
                Declared("d_y", "T", ("...", "N")),
            ),
            (
                Declared("d_x", "T", ("...", "K"), optional=True),
                Declared("d_gate_weight", "T", ("N", "K"), optional=True),
                Declared("d_up_weight", "T", ("N", "K"), optional=True),
            ),
            (
                Declared("cast_d_y", "T", ("...", "N")),
                Declared("cast_d_y_2", "T", ("...", "N")),
                Declared("dot_cast_d_y_parts", "_float", ("n_piece", "...", "K")),
                Declared("dot_cast_d_y_2_parts", "_float", ("n_piece", "...", "K")),
                Declared("d_up_weight_parts", "_float", ("rows_piece", "N", "K")),
                Declared("d_gate_weight_parts", "_float", ("rows_piece", "N", "K")),
            ),
            gated_mlp_backward_scalars,
            (
                Stage(
                    "gated_mlp_backward1",
                    {
                        "pointwise": (
                            Kernel(
                                "gated_mlp_backward1_pointwise",
                                "e81fd0446bb6",
                                (Axis(("...", "N"), "grid"),),
                                (
                                    Operand("d_y", (("...", "N"),), ("...", "N")),
                                    Operand("saved_dot", (("...", "N"),), ("...", "N")),
                                    Operand("saved_dot_2", (("...", "N"),), ("...", "N")),
                                    Operand(
                                        "cast_d_y",
                                        (("...", "N"),),
                                        ("...", "N"),
                                        written=True,
                                    ),
                                    Operand(
                                        "cast_d_y_2",
                                        (("...", "N"),),
                                        ("...", "N"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("or_has_d_x", "bool", "variant"),
                                    Scalar("or_has_d_x_2", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float", "T"),
                            ),
                        ),
                        "peeled": (
                            Kernel(
                                "gated_mlp_backward1_peeled",
                                "0898cc7e81a2",
                                (Axis(("...", "N"), "grid"),),
                                (
                                    Operand("d_y", (("...", "N"),), ("...", "N")),
                                    Operand("saved_dot", (("...", "N"),), ("...", "N")),
                                    Operand("saved_dot_2", (("...", "N"),), ("...", "N")),
                                    Operand(
                                        "cast_d_y",
                                        (("...", "N"),),
                                        ("...", "N"),
                                        written=True,
                                    ),
                                    Operand(
                                        "cast_d_y_2",
                                        (("...", "N"),),
                                        ("...", "N"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("or_has_d_x", "bool", "variant"),
                                    Scalar("or_has_d_x_2", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float", "T"),
                                peeled=(
                                    "d_y",
                                    "saved_dot",
                                    "saved_dot_2",
                                    "cast_d_y",
                                    "cast_d_y_2",
                                ),
                            ),
                        ),
                    },
                    "pointwise",
                ),
                Stage(
                    "gated_mlp_backward2",
                    {
                        "tiled": (
                            Kernel(
                                "gated_mlp_backward2_tiled",
                                "10700f769c41",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("K",), "grid"),
                                    Axis(("N",), "looped"),
                                ),
                                (
                                    Operand("cast_d_y", (("...",), ("N",)), ("...", "N")),
                                    Operand("up_weight", (("K",), ("N",)), ("N", "K")),
                                    Operand("cast_d_y_2", (("...",), ("N",)), ("...", "N")),
                                    Operand("gate_weight", (("K",), ("N",)), ("N", "K")),
                                    Operand("d_x", (("...",), ("K",)), ("...", "K"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                accumulators=2,
                                dots=((0, 1, 2),),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "gated_mlp_backward2_split",
                                "95f548a8f05f",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("K",), "grid"),
                                    Axis(("N",), "split", part="n_piece"),
                                ),
                                (
                                    Operand("cast_d_y", (("...",), ("N",)), ("...", "N")),
                                    Operand("up_weight", (("K",), ("N",)), ("N", "K")),
                                    Operand("cast_d_y_2", (("...",), ("N",)), ("...", "N")),
                                    Operand("gate_weight", (("K",), ("N",)), ("N", "K")),
                                    Operand(
                                        "dot_cast_d_y_parts",
                                        (("...",), ("K",), ("n_piece",)),
                                        ("...", "K"),
                                        written=True,
                                    ),
                                    Operand(
                                        "dot_cast_d_y_2_parts",
                                        (("...",), ("K",), ("n_piece",)),
                                        ("...", "K"),
                                        written=True,
                                    ),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                accumulators=2,
                                dots=((0, 1, 2),),
                            ),
                            Kernel(
                                "gated_mlp_backward2_split_finish",
                                "9f5be158c4be",
                                (Axis(("n_piece",), "looped"), Axis(("...", "K"), "grid")),
                                (
                                    Operand(
                                        "dot_cast_d_y_parts",
                                        (("n_piece",), ("...", "K")),
                                        ("n_piece", "...", "K"),
                                    ),
                                    Operand(
                                        "dot_cast_d_y_2_parts",
                                        (("n_piece",), ("...", "K")),
                                        ("n_piece", "...", "K"),
                                    ),
                                    Operand("d_x", (("...", "K"),), ("...", "K"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                accumulators=2,
                                folds=(0,),
                            ),
                        ),
                        "persistent": (
                            Kernel(
                                "gated_mlp_backward2_persistent",
                                "408e6e552454",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("K",), "grid"),
                                    Axis(("N",), "looped"),
                                ),
                                (
                                    Operand("cast_d_y", (("...",), ("N",)), ("...", "N")),
                                    Operand("up_weight", (("K",), ("N",)), ("N", "K")),
                                    Operand("cast_d_y_2", (("...",), ("N",)), ("...", "N")),
                                    Operand("gate_weight", (("K",), ("N",)), ("N", "K")),
                                    Operand("d_x", (("...",), ("K",)), ("...", "K"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                accumulators=2,
                                dots=((0, 1, 2),),
                                described=("cast_d_y", "up_weight", "cast_d_y_2", "gate_weight"),
                            ),
                        ),
                    },
                    "tiled",
                ),
                Stage(
                    "gated_mlp_backward3",
                    {
                        "tiled": (
                            Kernel(
                                "gated_mlp_backward3_tiled",
                                "70af0e928e3b",
                                (
                                    Axis(("N",), "grid"),
                                    Axis(("K",), "grid"),
                                    Axis(("...",), "looped"),
                                ),
                                (
                                    Operand("cast_d_y", (("N",), ("...",)), ("...", "N")),
                                    Operand("x", (("K",), ("...",)), ("...", "K")),
                                    Operand("cast_d_y_2", (("N",), ("...",)), ("...", "N")),
                                    Operand(
                                        "d_gate_weight",
                                        (("N",), ("K",)),
                                        ("N", "K"),
                                        written=True,
                                    ),
                                    Operand(
                                        "d_up_weight",
                                        (("N",), ("K",)),
                                        ("N", "K"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("or_has_d_x", "bool", "variant"),
                                    Scalar("or_has_d_x_2", "bool", "variant"),
                                    Scalar("has_d_gate_weight", "bool", "variant"),
                                    Scalar("has_d_up_weight", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                accumulators=2,
                                dots=((0, 1, 2),),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "gated_mlp_backward3_split",
                                "fdfbfc51b661",
                                (
                                    Axis(("N",), "grid"),
                                    Axis(("K",), "grid"),
                                    Axis(("...",), "split", part="rows_piece"),
                                ),
                                (
                                    Operand("cast_d_y", (("N",), ("...",)), ("...", "N")),
                                    Operand("x", (("K",), ("...",)), ("...", "K")),
                                    Operand("cast_d_y_2", (("N",), ("...",)), ("...", "N")),
                                    Operand(
                                        "d_up_weight_parts",
                                        (("N",), ("K",), ("rows_piece",)),
                                        ("N", "K"),
                                        written=True,
                                    ),
                                    Operand(
                                        "d_gate_weight_parts",
                                        (("N",), ("K",), ("rows_piece",)),
                                        ("N", "K"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("or_has_d_x", "bool", "variant"),
                                    Scalar("or_has_d_x_2", "bool", "variant"),
                                    Scalar("has_d_up_weight", "bool", "variant"),
                                    Scalar("has_d_gate_weight", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                accumulators=2,
                                dots=((0, 1, 2),),
                            ),
                            Kernel(
                                "gated_mlp_backward3_split_finish",
                                "ff33e0c71e49",
                                (Axis(("rows_piece",), "looped"), Axis(("N", "K"), "grid")),
                                (
                                    Operand(
                                        "d_up_weight_parts",
                                        (("rows_piece",), ("N", "K")),
                                        ("rows_piece", "N", "K"),
                                    ),
                                    Operand(
                                        "d_gate_weight_parts",
                                        (("rows_piece",), ("N", "K")),
                                        ("rows_piece", "N", "K"),
                                    ),
                                    Operand(
                                        "d_gate_weight",
                                        (("N", "K"),),
                                        ("N", "K"),
                                        written=True,
                                    ),
                                    Operand("d_up_weight", (("N", "K"),), ("N", "K"), written=True),
                                ),
                                scalars=(
                                    Scalar("has_d_up_weight", "bool", "variant"),
                                    Scalar("has_d_gate_weight", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                accumulators=2,
                                folds=(0,),
                            ),
                        ),
                        "persistent": (
                            Kernel(
                                "gated_mlp_backward3_persistent",
                                "688e38374ee6",
                                (
                                    Axis(("N",), "grid"),
                                    Axis(("K",), "grid"),
                                    Axis(("...",), "looped"),
                                ),
                                (
                                    Operand("cast_d_y", (("N",), ("...",)), ("...", "N")),
                                    Operand("x", (("K",), ("...",)), ("...", "K")),
                                    Operand("cast_d_y_2", (("N",), ("...",)), ("...", "N")),
                                    Operand(
                                        "d_gate_weight",
                                        (("N",), ("K",)),
                                        ("N", "K"),
                                        written=True,
                                    ),
                                    Operand(
                                        "d_up_weight",
                                        (("N",), ("K",)),
                                        ("N", "K"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("has_d_gate_weight", "bool", "variant"),
                                    Scalar("has_d_up_weight", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                accumulators=2,
                                dots=((0, 1, 2),),
                                described=("cast_d_y", "x", "cast_d_y_2"),
                            ),
                        ),
                    },
                    "tiled",
                ),
            ),
            conditions={
                "cast_d_y": "or_has_d_x",
                "cast_d_y_2": "or_has_d_x_2",
                "dot_cast_d_y_parts": "has_d_x",
                "dot_cast_d_y_2_parts": "has_d_x",
                "d_up_weight_parts": "has_d_up_weight",
                "d_gate_weight_parts": "has_d_gate_weight",
            },
        ),
        {"x": "d_x", "gate_weight": "d_gate_weight", "up_weight": "d_up_weight"},
    ),
)
