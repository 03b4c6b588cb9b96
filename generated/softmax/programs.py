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
                                "82afd9f24251",
                                (Axis(("...",), "grid"), Axis(("N",), "resident")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("y", (("...",), ("N",)), ("...", "N"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                reductions=2,
                            ),
                        ),
                        "looped": (
                            Kernel(
                                "softmax_forward_looped",
                                "43b00f773061",
                                (Axis(("...",), "grid"), Axis(("N",), "looped")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("y", (("...",), ("N",)), ("...", "N"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=2,
                                reductions=2,
                                folds=(1,),
                            ),
                        ),
                        "peeled": (
                            Kernel(
                                "softmax_forward_peeled",
                                "3afe2eb587f2",
                                (Axis(("...",), "single"), Axis(("N",), "looped")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("y", (("N",), ("...",)), ("...", "N"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=2,
                                reductions=2,
                                peeled=("x", "y"),
                                folds=(1,),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "softmax_forward_split",
                                "f7205c31e715",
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
                                reductions=2,
                                folds=(1,),
                            ),
                            Kernel(
                                "softmax_forward_split_finish",
                                "35806a5bacc9",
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
                                "69acc3ac010a",
                                (Axis(("...",), "grid"), Axis(("N",), "resident")),
                                (
                                    Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                    Operand("y", (("...",), ("N",)), ("...", "N")),
                                    Operand("d_x", (("...",), ("N",)), ("...", "N"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                reductions=1,
                            ),
                        ),
                        "looped": (
                            Kernel(
                                "softmax_backward_looped",
                                "615013c4d86f",
                                (Axis(("...",), "grid"), Axis(("N",), "looped")),
                                (
                                    Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                    Operand("y", (("...",), ("N",)), ("...", "N")),
                                    Operand("d_x", (("...",), ("N",)), ("...", "N"), written=True),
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
                                "softmax_backward_peeled",
                                "53b43c88eb8b",
                                (Axis(("...",), "single"), Axis(("N",), "looped")),
                                (
                                    Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                    Operand("y", (("N",), ("...",)), ("...", "N")),
                                    Operand("d_x", (("N",), ("...",)), ("...", "N"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=2,
                                reductions=1,
                                accumulators=1,
                                peeled=("d_y", "y", "d_x"),
                                folds=(1,),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "softmax_backward_split",
                                "a8a7a46f5f52",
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
                                reductions=1,
                                accumulators=1,
                                folds=(1,),
                            ),
                            Kernel(
                                "softmax_backward_split_finish",
                                "7d61e4ddf5f8",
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
