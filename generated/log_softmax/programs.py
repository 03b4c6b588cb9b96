"""What the planner knows of the kernels of log_softmax. Written by opspec: change the spec."""

from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Stage


def log_softmax_forward_scalars(call, attrs, given):
    has_saved_peak = "saved_peak" in given
    has_saved_denominator = "saved_denominator" in given
    return {
        "has_saved_peak": has_saved_peak,
        "has_saved_denominator": has_saved_denominator,
    }


def log_softmax_backward_scalars(call, attrs, given):
    has_d_x = "d_x" in given
    return {
        "has_d_x": has_d_x,
    }


PROGRAMS = (
    Programs(
        {"T": "float"},
        Program(
            (Declared("x", "T", ("...", "N")),),
            (
                Declared("y", "T", ("...", "N")),
                Declared("saved_peak", "_float", ("...",), optional=True),
                Declared("saved_denominator", "_float", ("...",), optional=True),
            ),
            (
                Declared("peak_parts", "_float", ("n_piece", "...")),
                Declared("denominator_parts", "_float", ("n_piece", "...")),
            ),
            log_softmax_forward_scalars,
            (
                Stage(
                    "log_softmax_forward",
                    {
                        "resident": (
                            Kernel(
                                "log_softmax_forward_resident",
                                "599916c1fd5f",
                                (Axis(("...",), "grid"), Axis(("N",), "resident")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("y", (("...",), ("N",)), ("...", "N"), written=True),
                                    Operand("saved_peak", (("...",),), ("...",), written=True),
                                    Operand(
                                        "saved_denominator",
                                        (("...",),),
                                        ("...",),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("has_saved_peak", "bool", "plan"),
                                    Scalar("has_saved_denominator", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=7,
                                reductions=2,
                            ),
                        ),
                        "looped": (
                            Kernel(
                                "log_softmax_forward_looped",
                                "81b62fa857d0",
                                (Axis(("...",), "grid"), Axis(("N",), "looped")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("y", (("...",), ("N",)), ("...", "N"), written=True),
                                    Operand("saved_peak", (("...",),), ("...",), written=True),
                                    Operand(
                                        "saved_denominator",
                                        (("...",),),
                                        ("...",),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("has_saved_peak", "bool", "plan"),
                                    Scalar("has_saved_denominator", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=2,
                                operations=6,
                                reductions=2,
                                folds=(1,),
                            ),
                        ),
                        "peeled": (
                            Kernel(
                                "log_softmax_forward_peeled",
                                "e53c70526796",
                                (Axis(("...",), "single"), Axis(("N",), "looped")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("y", (("N",), ("...",)), ("...", "N"), written=True),
                                    Operand("saved_peak", (("...",),), ("...",), written=True),
                                    Operand(
                                        "saved_denominator",
                                        (("...",),),
                                        ("...",),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("has_saved_peak", "bool", "plan"),
                                    Scalar("has_saved_denominator", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=2,
                                operations=6,
                                reductions=2,
                                peeled=("x", "y"),
                                folds=(1,),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "log_softmax_forward_split",
                                "cf11ba612d1e",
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
                                "log_softmax_forward_split_finish",
                                "09d0a5689954",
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
                                    Operand("saved_peak", (("...",),), ("...",), written=True),
                                    Operand(
                                        "saved_denominator",
                                        (("...",),),
                                        ("...",),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("has_saved_peak", "bool", "plan"),
                                    Scalar("has_saved_denominator", "bool", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                passes=3,
                                operations=11,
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
                Declared("saved_peak", "_float", ("...",)),
                Declared("saved_denominator", "_float", ("...",)),
                Declared("d_y", "T", ("...", "N")),
            ),
            (Declared("d_x", "T", ("...", "N"), optional=True),),
            (Declared("sum_d_y_parts", "_float", ("n_piece", "...")),),
            log_softmax_backward_scalars,
            (
                Stage(
                    "log_softmax_backward",
                    {
                        "resident": (
                            Kernel(
                                "log_softmax_backward_resident",
                                "e258e316c30a",
                                (Axis(("...",), "grid"), Axis(("N",), "resident")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                    Operand("saved_peak", (("...",),), ("...",)),
                                    Operand("saved_denominator", (("...",),), ("...",)),
                                    Operand("d_x", (("...",), ("N",)), ("...", "N"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                operations=11,
                                reductions=1,
                            ),
                        ),
                        "looped": (
                            Kernel(
                                "log_softmax_backward_looped",
                                "76b9ded5f8e6",
                                (Axis(("...",), "grid"), Axis(("N",), "looped")),
                                (
                                    Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("saved_peak", (("...",),), ("...",)),
                                    Operand("saved_denominator", (("...",),), ("...",)),
                                    Operand("d_x", (("...",), ("N",)), ("...", "N"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=2,
                                operations=11,
                                reductions=1,
                                accumulators=1,
                                folds=(1,),
                            ),
                        ),
                        "peeled": (
                            Kernel(
                                "log_softmax_backward_peeled",
                                "910871e0acc6",
                                (Axis(("...",), "single"), Axis(("N",), "looped")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("d_y", (("N",), ("...",)), ("...", "N")),
                                    Operand("saved_peak", (("...",),), ("...",)),
                                    Operand("saved_denominator", (("...",),), ("...",)),
                                    Operand("d_x", (("N",), ("...",)), ("...", "N"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=2,
                                operations=11,
                                reductions=1,
                                accumulators=1,
                                peeled=("d_y", "x", "d_x"),
                                folds=(1,),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "log_softmax_backward_split",
                                "a720dad6e48a",
                                (Axis(("...",), "grid"), Axis(("N",), "split", part="n_piece")),
                                (
                                    Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                    Operand(
                                        "sum_d_y_parts",
                                        (("...",), ("n_piece",)),
                                        ("...",),
                                        written=True,
                                    ),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=2,
                                reductions=1,
                                accumulators=1,
                                folds=(1,),
                            ),
                            Kernel(
                                "log_softmax_backward_split_finish",
                                "2bbe3db57202",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("N",), "split", part="n_piece_2"),
                                    Axis(("n_piece",), "looped"),
                                ),
                                (
                                    Operand(
                                        "sum_d_y_parts",
                                        (("...",), ("n_piece",)),
                                        ("n_piece", "..."),
                                    ),
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                    Operand("saved_peak", (("...",),), ("...",)),
                                    Operand("saved_denominator", (("...",),), ("...",)),
                                    Operand("d_x", (("...",), ("N",)), ("...", "N"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=2,
                                operations=12,
                                reductions=1,
                                accumulators=1,
                                folds=(2,),
                            ),
                        ),
                    },
                    "looped",
                ),
            ),
            conditions={"sum_d_y_parts": "has_d_x"},
        ),
        {"x": "d_x"},
    ),
)
