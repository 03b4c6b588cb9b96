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
    has_d_x = "d_x" in given
    has_d_up_weight = "d_up_weight" in given
    has_d_gate_weight = "d_gate_weight" in given
    return {
        "or_has_d_x": or_has_d_x,
        "or_has_d_x_2": or_has_d_x_2,
        "has_d_x": has_d_x,
        "has_d_up_weight": has_d_up_weight,
        "has_d_gate_weight": has_d_gate_weight,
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
                Declared("dot_x", "_float", ("...", "N")),
                Declared("dot_x_2", "_float", ("...", "N")),
            ),
            gated_mlp_forward_scalars,
            (
                Stage(
                    "gated_mlp_forward",
                    {
                        "tiled": (
                            Kernel(
                                "gated_mlp_forward_tiled",
                                "c09ad95548e3",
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
                                operations=7,
                                reductions=2,
                                accumulators=2,
                                dots=((0, 1, 2),),
                                multiplied=("T",),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "gated_mlp_forward_split",
                                "e1227d00723b",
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
                                operations=5,
                                reductions=2,
                                accumulators=2,
                                dots=((0, 1, 2),),
                                multiplied=("T",),
                            ),
                            Kernel(
                                "gated_mlp_forward_split_finish",
                                "0c5f77d96d33",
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
                                operations=6,
                                reductions=2,
                                accumulators=2,
                                folds=(0,),
                            ),
                        ),
                        "persistent": (
                            Kernel(
                                "gated_mlp_forward_persistent",
                                "2834c8db4671",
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
                                operations=7,
                                reductions=2,
                                accumulators=2,
                                dots=((0, 1, 2),),
                                multiplied=("T",),
                                described=("x", "gate_weight", "up_weight"),
                            ),
                        ),
                        "unfused": (
                            Kernel(
                                "gated_mlp_forward_unfused1",
                                "matmul",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("N",), "grid"),
                                    Axis(("K",), "grid"),
                                ),
                                (
                                    Operand("x", (("...",), ("K",)), ("...", "K")),
                                    Operand("gate_weight", (("N",), ("K",)), ("N", "K")),
                                    Operand(
                                        "dot_x",
                                        (("...",), ("N",)),
                                        ("...", "N"),
                                        written=True,
                                    ),
                                ),
                                routine="matmul",
                            ),
                            Kernel(
                                "gated_mlp_forward_unfused2",
                                "matmul",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("N",), "grid"),
                                    Axis(("K",), "grid"),
                                ),
                                (
                                    Operand("x", (("...",), ("K",)), ("...", "K")),
                                    Operand("up_weight", (("N",), ("K",)), ("N", "K")),
                                    Operand(
                                        "dot_x_2",
                                        (("...",), ("N",)),
                                        ("...", "N"),
                                        written=True,
                                    ),
                                ),
                                routine="matmul",
                            ),
                            Kernel(
                                "gated_mlp_forward_unfused_finish",
                                "dea838997db5",
                                (Axis(("...", "N"), "grid"),),
                                (
                                    Operand("dot_x", (("...", "N"),), ("...", "N")),
                                    Operand("dot_x_2", (("...", "N"),), ("...", "N")),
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
                                operations=4,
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
                Declared("dot_cast_d_y", "_float", ("...", "K")),
                Declared("dot_cast_d_y_parts", "_float", ("n_piece", "...", "K")),
                Declared("d_up_weight_parts", "_float", ("rows_piece", "N", "K")),
                Declared("dot_cast_d_y_2_parts", "_float", ("n_piece_2", "...", "K")),
                Declared("dot_cast_d_y_2", "_float", ("...", "K")),
                Declared("d_gate_weight_parts", "_float", ("rows_piece_2", "N", "K")),
            ),
            gated_mlp_backward_scalars,
            (
                Stage(
                    "gated_mlp_backward1",
                    {
                        "pointwise": (
                            Kernel(
                                "gated_mlp_backward1_pointwise",
                                "57d6f5315c00",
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
                                operations=14,
                            ),
                        ),
                        "transposed": (
                            Kernel(
                                "gated_mlp_backward1_transposed",
                                "1134f1acd20d",
                                (Axis(("...",), "grid"), Axis(("N",), "grid")),
                                (
                                    Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                    Operand("saved_dot", (("...",), ("N",)), ("...", "N")),
                                    Operand("saved_dot_2", (("...",), ("N",)), ("...", "N")),
                                    Operand(
                                        "cast_d_y",
                                        (("...",), ("N",)),
                                        ("...", "N"),
                                        written=True,
                                    ),
                                    Operand(
                                        "cast_d_y_2",
                                        (("...",), ("N",)),
                                        ("...", "N"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("or_has_d_x", "bool", "variant"),
                                    Scalar("or_has_d_x_2", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float", "T"),
                                operations=14,
                            ),
                        ),
                        "peeled": (
                            Kernel(
                                "gated_mlp_backward1_peeled",
                                "7a14261b63c5",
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
                                operations=14,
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
                                "1b08c46139b4",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("K",), "grid"),
                                    Axis(("N",), "looped"),
                                ),
                                (
                                    Operand("cast_d_y", (("...",), ("N",)), ("...", "N")),
                                    Operand("up_weight", (("K",), ("N",)), ("N", "K")),
                                    Operand(
                                        "dot_cast_d_y",
                                        (("...",), ("K",)),
                                        ("...", "K"),
                                        written=True,
                                    ),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=3,
                                reductions=1,
                                accumulators=1,
                                dots=((0, 1, 2),),
                                multiplied=("T",),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "gated_mlp_backward2_split",
                                "c0f4a843364e",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("K",), "grid"),
                                    Axis(("N",), "split", part="n_piece"),
                                ),
                                (
                                    Operand("cast_d_y", (("...",), ("N",)), ("...", "N")),
                                    Operand("up_weight", (("K",), ("N",)), ("N", "K")),
                                    Operand(
                                        "dot_cast_d_y_parts",
                                        (("...",), ("K",), ("n_piece",)),
                                        ("...", "K"),
                                        written=True,
                                    ),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=3,
                                reductions=1,
                                accumulators=1,
                                dots=((0, 1, 2),),
                                multiplied=("T",),
                            ),
                            Kernel(
                                "gated_mlp_backward2_split_finish",
                                "589cca06db64",
                                (Axis(("n_piece",), "looped"), Axis(("...", "K"), "grid")),
                                (
                                    Operand(
                                        "dot_cast_d_y_parts",
                                        (("n_piece",), ("...", "K")),
                                        ("n_piece", "...", "K"),
                                    ),
                                    Operand(
                                        "dot_cast_d_y",
                                        (("...", "K"),),
                                        ("...", "K"),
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
                        "persistent": (
                            Kernel(
                                "gated_mlp_backward2_persistent",
                                "e93a9ea260e3",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("K",), "grid"),
                                    Axis(("N",), "looped"),
                                ),
                                (
                                    Operand("cast_d_y", (("...",), ("N",)), ("...", "N")),
                                    Operand("up_weight", (("K",), ("N",)), ("N", "K")),
                                    Operand(
                                        "dot_cast_d_y",
                                        (("...",), ("K",)),
                                        ("...", "K"),
                                        written=True,
                                    ),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=3,
                                reductions=1,
                                accumulators=1,
                                dots=((0, 1, 2),),
                                multiplied=("T",),
                                described=("cast_d_y", "up_weight"),
                            ),
                        ),
                        "library": (
                            Kernel(
                                "gated_mlp_backward2_library",
                                "matmul",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("K",), "grid"),
                                    Axis(("N",), "grid"),
                                ),
                                (
                                    Operand("up_weight", (("K",), ("N",)), ("N", "K")),
                                    Operand("cast_d_y", (("...",), ("N",)), ("...", "N")),
                                    Operand(
                                        "dot_cast_d_y",
                                        (("...",), ("K",)),
                                        ("...", "K"),
                                        written=True,
                                    ),
                                ),
                                routine="matmul",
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
                                "9124a90d35f2",
                                (
                                    Axis(("N",), "grid"),
                                    Axis(("K",), "grid"),
                                    Axis(("...",), "looped"),
                                ),
                                (
                                    Operand("cast_d_y", (("N",), ("...",)), ("...", "N")),
                                    Operand("x", (("K",), ("...",)), ("...", "K")),
                                    Operand(
                                        "d_up_weight",
                                        (("N",), ("K",)),
                                        ("N", "K"),
                                        written=True,
                                    ),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=3,
                                reductions=1,
                                accumulators=1,
                                dots=((0, 1, 2),),
                                multiplied=("T",),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "gated_mlp_backward3_split",
                                "2ed9780beaf5",
                                (
                                    Axis(("N",), "grid"),
                                    Axis(("K",), "grid"),
                                    Axis(("...",), "split", part="rows_piece"),
                                ),
                                (
                                    Operand("cast_d_y", (("N",), ("...",)), ("...", "N")),
                                    Operand("x", (("K",), ("...",)), ("...", "K")),
                                    Operand(
                                        "d_up_weight_parts",
                                        (("N",), ("K",), ("rows_piece",)),
                                        ("N", "K"),
                                        written=True,
                                    ),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=3,
                                reductions=1,
                                accumulators=1,
                                dots=((0, 1, 2),),
                                multiplied=("T",),
                            ),
                            Kernel(
                                "gated_mlp_backward3_split_finish",
                                "81a82bef640d",
                                (Axis(("rows_piece",), "looped"), Axis(("N", "K"), "grid")),
                                (
                                    Operand(
                                        "d_up_weight_parts",
                                        (("rows_piece",), ("N", "K")),
                                        ("rows_piece", "N", "K"),
                                    ),
                                    Operand("d_up_weight", (("N", "K"),), ("N", "K"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=2,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                        ),
                        "persistent": (
                            Kernel(
                                "gated_mlp_backward3_persistent",
                                "984a7f2ef77d",
                                (
                                    Axis(("N",), "grid"),
                                    Axis(("K",), "grid"),
                                    Axis(("...",), "looped"),
                                ),
                                (
                                    Operand("cast_d_y", (("N",), ("...",)), ("...", "N")),
                                    Operand("x", (("K",), ("...",)), ("...", "K")),
                                    Operand(
                                        "d_up_weight",
                                        (("N",), ("K",)),
                                        ("N", "K"),
                                        written=True,
                                    ),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=3,
                                reductions=1,
                                accumulators=1,
                                dots=((0, 1, 2),),
                                multiplied=("T",),
                                described=("cast_d_y", "x"),
                            ),
                        ),
                        "library": (
                            Kernel(
                                "gated_mlp_backward3_library",
                                "matmul",
                                (
                                    Axis(("N",), "grid"),
                                    Axis(("K",), "grid"),
                                    Axis(("...",), "grid"),
                                ),
                                (
                                    Operand("x", (("K",), ("...",)), ("...", "K")),
                                    Operand("cast_d_y", (("N",), ("...",)), ("...", "N")),
                                    Operand(
                                        "d_up_weight",
                                        (("N",), ("K",)),
                                        ("N", "K"),
                                        written=True,
                                    ),
                                ),
                                routine="matmul",
                            ),
                        ),
                    },
                    "tiled",
                ),
                Stage(
                    "gated_mlp_backward4",
                    {
                        "tiled": (
                            Kernel(
                                "gated_mlp_backward4_tiled",
                                "96ef0873a908",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("K",), "grid"),
                                    Axis(("N",), "looped"),
                                ),
                                (
                                    Operand("cast_d_y_2", (("...",), ("N",)), ("...", "N")),
                                    Operand("gate_weight", (("K",), ("N",)), ("N", "K")),
                                    Operand("dot_cast_d_y", (("...",), ("K",)), ("...", "K")),
                                    Operand("d_x", (("...",), ("K",)), ("...", "K"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=5,
                                reductions=1,
                                accumulators=1,
                                dots=((0, 1, 2),),
                                multiplied=("T",),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "gated_mlp_backward4_split",
                                "e82514f74f01",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("K",), "grid"),
                                    Axis(("N",), "split", part="n_piece_2"),
                                ),
                                (
                                    Operand("cast_d_y_2", (("...",), ("N",)), ("...", "N")),
                                    Operand("gate_weight", (("K",), ("N",)), ("N", "K")),
                                    Operand(
                                        "dot_cast_d_y_2_parts",
                                        (("...",), ("K",), ("n_piece_2",)),
                                        ("...", "K"),
                                        written=True,
                                    ),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=3,
                                reductions=1,
                                accumulators=1,
                                dots=((0, 1, 2),),
                                multiplied=("T",),
                            ),
                            Kernel(
                                "gated_mlp_backward4_split_finish",
                                "94d021067934",
                                (Axis(("n_piece_2",), "looped"), Axis(("...", "K"), "grid")),
                                (
                                    Operand(
                                        "dot_cast_d_y_2_parts",
                                        (("n_piece_2",), ("...", "K")),
                                        ("n_piece_2", "...", "K"),
                                    ),
                                    Operand("dot_cast_d_y", (("...", "K"),), ("...", "K")),
                                    Operand("d_x", (("...", "K"),), ("...", "K"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=4,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                        ),
                        "persistent": (
                            Kernel(
                                "gated_mlp_backward4_persistent",
                                "60a2d2860d34",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("K",), "grid"),
                                    Axis(("N",), "looped"),
                                ),
                                (
                                    Operand("cast_d_y_2", (("...",), ("N",)), ("...", "N")),
                                    Operand("gate_weight", (("K",), ("N",)), ("N", "K")),
                                    Operand("dot_cast_d_y", (("...",), ("K",)), ("...", "K")),
                                    Operand("d_x", (("...",), ("K",)), ("...", "K"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=5,
                                reductions=1,
                                accumulators=1,
                                dots=((0, 1, 2),),
                                multiplied=("T",),
                                described=("cast_d_y_2", "gate_weight"),
                            ),
                        ),
                        "unfused": (
                            Kernel(
                                "gated_mlp_backward4_unfused1",
                                "matmul",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("K",), "grid"),
                                    Axis(("N",), "grid"),
                                ),
                                (
                                    Operand("gate_weight", (("K",), ("N",)), ("N", "K")),
                                    Operand("cast_d_y_2", (("...",), ("N",)), ("...", "N")),
                                    Operand(
                                        "dot_cast_d_y_2",
                                        (("...",), ("K",)),
                                        ("...", "K"),
                                        written=True,
                                    ),
                                ),
                                routine="matmul",
                            ),
                            Kernel(
                                "gated_mlp_backward4_unfused_finish",
                                "372212280c0f",
                                (Axis(("...", "K"), "grid"),),
                                (
                                    Operand("dot_cast_d_y", (("...", "K"),), ("...", "K")),
                                    Operand("dot_cast_d_y_2", (("...", "K"),), ("...", "K")),
                                    Operand("d_x", (("...", "K"),), ("...", "K"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                operations=3,
                            ),
                        ),
                    },
                    "tiled",
                ),
                Stage(
                    "gated_mlp_backward5",
                    {
                        "tiled": (
                            Kernel(
                                "gated_mlp_backward5_tiled",
                                "3479320e36c8",
                                (
                                    Axis(("N",), "grid"),
                                    Axis(("K",), "grid"),
                                    Axis(("...",), "looped"),
                                ),
                                (
                                    Operand("cast_d_y_2", (("N",), ("...",)), ("...", "N")),
                                    Operand("x", (("K",), ("...",)), ("...", "K")),
                                    Operand(
                                        "d_gate_weight",
                                        (("N",), ("K",)),
                                        ("N", "K"),
                                        written=True,
                                    ),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=3,
                                reductions=1,
                                accumulators=1,
                                dots=((0, 1, 2),),
                                multiplied=("T",),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "gated_mlp_backward5_split",
                                "334761c9ac67",
                                (
                                    Axis(("N",), "grid"),
                                    Axis(("K",), "grid"),
                                    Axis(("...",), "split", part="rows_piece_2"),
                                ),
                                (
                                    Operand("cast_d_y_2", (("N",), ("...",)), ("...", "N")),
                                    Operand("x", (("K",), ("...",)), ("...", "K")),
                                    Operand(
                                        "d_gate_weight_parts",
                                        (("N",), ("K",), ("rows_piece_2",)),
                                        ("N", "K"),
                                        written=True,
                                    ),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=3,
                                reductions=1,
                                accumulators=1,
                                dots=((0, 1, 2),),
                                multiplied=("T",),
                            ),
                            Kernel(
                                "gated_mlp_backward5_split_finish",
                                "9dbba49f3215",
                                (Axis(("rows_piece_2",), "looped"), Axis(("N", "K"), "grid")),
                                (
                                    Operand(
                                        "d_gate_weight_parts",
                                        (("rows_piece_2",), ("N", "K")),
                                        ("rows_piece_2", "N", "K"),
                                    ),
                                    Operand(
                                        "d_gate_weight",
                                        (("N", "K"),),
                                        ("N", "K"),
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
                        "persistent": (
                            Kernel(
                                "gated_mlp_backward5_persistent",
                                "576b90c4a566",
                                (
                                    Axis(("N",), "grid"),
                                    Axis(("K",), "grid"),
                                    Axis(("...",), "looped"),
                                ),
                                (
                                    Operand("cast_d_y_2", (("N",), ("...",)), ("...", "N")),
                                    Operand("x", (("K",), ("...",)), ("...", "K")),
                                    Operand(
                                        "d_gate_weight",
                                        (("N",), ("K",)),
                                        ("N", "K"),
                                        written=True,
                                    ),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=3,
                                reductions=1,
                                accumulators=1,
                                dots=((0, 1, 2),),
                                multiplied=("T",),
                                described=("cast_d_y_2", "x"),
                            ),
                        ),
                        "library": (
                            Kernel(
                                "gated_mlp_backward5_library",
                                "matmul",
                                (
                                    Axis(("N",), "grid"),
                                    Axis(("K",), "grid"),
                                    Axis(("...",), "grid"),
                                ),
                                (
                                    Operand("x", (("K",), ("...",)), ("...", "K")),
                                    Operand("cast_d_y_2", (("N",), ("...",)), ("...", "N")),
                                    Operand(
                                        "d_gate_weight",
                                        (("N",), ("K",)),
                                        ("N", "K"),
                                        written=True,
                                    ),
                                ),
                                routine="matmul",
                            ),
                        ),
                    },
                    "tiled",
                ),
            ),
            conditions={
                "cast_d_y": "or_has_d_x",
                "cast_d_y_2": "or_has_d_x_2",
                "dot_cast_d_y": "has_d_x",
                "dot_cast_d_y_parts": "has_d_x",
                "d_up_weight_parts": "has_d_up_weight",
                "dot_cast_d_y_2_parts": "has_d_x",
                "dot_cast_d_y_2": "has_d_x",
                "d_gate_weight_parts": "has_d_gate_weight",
            },
        ),
        {"x": "d_x", "gate_weight": "d_gate_weight", "up_weight": "d_up_weight"},
    ),
)
