"""What the planner knows of the kernels of softmax. Written by opspec: change the spec."""

from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Stage


def softmax_forward_scalars(call, attrs, given):
    return {
    }


def softmax_backward_scalars(call, attrs, given):
    has_d_x = "d_x" in given
    return {
        "has_d_x": has_d_x,
    }


PROGRAMS = (
    Programs(
        {"T": "float"},
        Program(
            (Declared("x", "T", ("...", "N")),),
            (Declared("y", "T", ("...", "N")),),
            (
                Declared("peak_parts", "_float", ("n_piece", "...")),
                Declared("denominator_parts", "_float", ("n_piece", "...")),
            ),
            softmax_forward_scalars,
            (
                Stage(
                    "softmax_forward",
                    {
                        "resident": (
                            Kernel(
                                "softmax_forward_resident",
                                "0745dde7ce62",
                                (Axis(("...",), "grid"), Axis(("N",), "resident")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("y", (("...",), ("N",)), ("...", "N"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                operations=7,
                                reductions=2,
                            ),
                        ),
                        "looped": (
                            Kernel(
                                "softmax_forward_looped",
                                "f8027c9aef65",
                                (Axis(("...",), "grid"), Axis(("N",), "looped")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("y", (("...",), ("N",)), ("...", "N"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=2,
                                operations=7,
                                reductions=2,
                                folds=(1,),
                            ),
                        ),
                        "peeled": (
                            Kernel(
                                "softmax_forward_peeled",
                                "032321fc668e",
                                (Axis(("...",), "single"), Axis(("N",), "looped")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("y", (("N",), ("...",)), ("...", "N"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=2,
                                operations=7,
                                reductions=2,
                                peeled=("x", "y"),
                                folds=(1,),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "softmax_forward_split",
                                "536bb141161c",
                                (Axis(("...",), "grid"), Axis(("N",), "split", part="n_piece")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand(
                                        "peak_parts",
                                        (("...",), ("n_piece",)),
                                        ("...",),
                                        written=True,
                                    ),
                                    Operand(
                                        "denominator_parts",
                                        (("...",), ("n_piece",)),
                                        ("...",),
                                        written=True,
                                    ),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=3,
                                reductions=2,
                                folds=(1,),
                            ),
                            Kernel(
                                "softmax_forward_split_finish",
                                "a74e2502d501",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("N",), "split", part="n_piece_2"),
                                    Axis(("n_piece",), "looped"),
                                ),
                                (
                                    Operand(
                                        "peak_parts",
                                        (("...",), ("n_piece",)),
                                        ("n_piece", "..."),
                                    ),
                                    Operand(
                                        "denominator_parts",
                                        (("...",), ("n_piece",)),
                                        ("n_piece", "..."),
                                    ),
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("y", (("...",), ("N",)), ("...", "N"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=3,
                                operations=12,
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
            (Declared("y", "T", ("...", "N")), Declared("d_y", "T", ("...", "N"))),
            (Declared("d_x", "T", ("...", "N"), optional=True),),
            (Declared("delta_parts", "_float", ("n_piece", "...")),),
            softmax_backward_scalars,
            (
                Stage(
                    "softmax_backward",
                    {
                        "resident": (
                            Kernel(
                                "softmax_backward_resident",
                                "7d5b35342e73",
                                (Axis(("...",), "grid"), Axis(("N",), "resident")),
                                (
                                    Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                    Operand("y", (("...",), ("N",)), ("...", "N")),
                                    Operand("d_x", (("...",), ("N",)), ("...", "N"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                operations=6,
                                reductions=1,
                            ),
                        ),
                        "looped": (
                            Kernel(
                                "softmax_backward_looped",
                                "134cae51e2a2",
                                (Axis(("...",), "grid"), Axis(("N",), "looped")),
                                (
                                    Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                    Operand("y", (("...",), ("N",)), ("...", "N")),
                                    Operand("d_x", (("...",), ("N",)), ("...", "N"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=2,
                                operations=6,
                                reductions=1,
                                accumulators=1,
                                folds=(1,),
                            ),
                        ),
                        "peeled": (
                            Kernel(
                                "softmax_backward_peeled",
                                "950fce5d2db9",
                                (Axis(("...",), "single"), Axis(("N",), "looped")),
                                (
                                    Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                    Operand("y", (("N",), ("...",)), ("...", "N")),
                                    Operand("d_x", (("N",), ("...",)), ("...", "N"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=2,
                                operations=6,
                                reductions=1,
                                accumulators=1,
                                peeled=("d_y", "y", "d_x"),
                                folds=(1,),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "softmax_backward_split",
                                "f8f7d63306a0",
                                (Axis(("...",), "grid"), Axis(("N",), "split", part="n_piece")),
                                (
                                    Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                    Operand("y", (("...",), ("N",)), ("...", "N")),
                                    Operand(
                                        "delta_parts",
                                        (("...",), ("n_piece",)),
                                        ("...",),
                                        written=True,
                                    ),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=4,
                                reductions=1,
                                accumulators=1,
                                folds=(1,),
                            ),
                            Kernel(
                                "softmax_backward_split_finish",
                                "94372da7ff4f",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("N",), "split", part="n_piece_2"),
                                    Axis(("n_piece",), "looped"),
                                ),
                                (
                                    Operand(
                                        "delta_parts",
                                        (("...",), ("n_piece",)),
                                        ("n_piece", "..."),
                                    ),
                                    Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                    Operand("y", (("...",), ("N",)), ("...", "N")),
                                    Operand("d_x", (("...",), ("N",)), ("...", "N"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=2,
                                operations=6,
                                reductions=1,
                                accumulators=1,
                                folds=(2,),
                            ),
                        ),
                    },
                    "looped",
                ),
            ),
            conditions={"delta_parts": "has_d_x"},
        ),
        {"x": "d_x"},
    ),
)
