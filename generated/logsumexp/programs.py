"""What the planner knows of the kernels of logsumexp. Written by opspec: change the spec."""

from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Stage


def logsumexp_forward_scalars(call, attrs, given):
    has_saved_peak = "saved_peak" in given
    has_saved_denominator = "saved_denominator" in given
    return {
        "has_saved_peak": has_saved_peak,
        "has_saved_denominator": has_saved_denominator,
    }


def logsumexp_backward_scalars(call, attrs, given):
    return {
    }


PROGRAMS = (
    Programs(
        {"T": "float"},
        Program(
            (Declared("x", "T", ("...", "N")),),
            (
                Declared("y", "T", ("...",)),
                Declared("saved_peak", "_float", ("...",), optional=True),
                Declared("saved_denominator", "_float", ("...",), optional=True),
            ),
            (
                Declared("peak_parts", "_float", ("n_piece", "...")),
                Declared("denominator_parts", "_float", ("n_piece", "...")),
            ),
            logsumexp_forward_scalars,
            (
                Stage(
                    "logsumexp_forward",
                    {
                        "looped": (
                            Kernel(
                                "logsumexp_forward_looped",
                                "28e28e7898bf",
                                (Axis(("...",), "grid"), Axis(("N",), "looped")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("y", (("...",),), ("...",), written=True),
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
                                passes=1,
                                operations=7,
                                reductions=2,
                                folds=(1,),
                            ),
                        ),
                        "peeled": (
                            Kernel(
                                "logsumexp_forward_peeled",
                                "6df125887d5a",
                                (Axis(("...",), "single"), Axis(("N",), "looped")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("y", (("...",),), ("...",), written=True),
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
                                passes=1,
                                operations=7,
                                reductions=2,
                                peeled=("x",),
                                folds=(1,),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "logsumexp_forward_split",
                                "2b531e9215e1",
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
                                "logsumexp_forward_split_finish",
                                "836d1ce76740",
                                (Axis(("n_piece",), "looped"), Axis(("...",), "grid")),
                                (
                                    Operand(
                                        "peak_parts",
                                        (("n_piece",), ("...",)),
                                        ("n_piece", "..."),
                                    ),
                                    Operand(
                                        "denominator_parts",
                                        (("n_piece",), ("...",)),
                                        ("n_piece", "..."),
                                    ),
                                    Operand("y", (("...",),), ("...",), written=True),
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
                                operations=11,
                                reductions=2,
                                accumulators=1,
                                folds=(0,),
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
                Declared("d_y", "T", ("...",)),
            ),
            (Declared("d_x", "T", ("...", "N"), optional=True),),
            (),
            logsumexp_backward_scalars,
            (
                Stage(
                    "logsumexp_backward",
                    {
                        "pointwise": (
                            Kernel(
                                "logsumexp_backward_pointwise",
                                "54ee6e1317d2",
                                (Axis(("...",), "grid"), Axis(("N",), "grid")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("saved_peak", (("...",),), ("...",)),
                                    Operand("saved_denominator", (("...",),), ("...",)),
                                    Operand("d_y", (("...",),), ("...",)),
                                    Operand("d_x", (("...",), ("N",)), ("...", "N"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                operations=11,
                            ),
                        ),
                        "peeled": (
                            Kernel(
                                "logsumexp_backward_peeled",
                                "f45c27ffcef4",
                                (Axis(("...",), "single"), Axis(("N",), "grid")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("d_y", (("...",),), ("...",)),
                                    Operand("saved_peak", (("...",),), ("...",)),
                                    Operand("saved_denominator", (("...",),), ("...",)),
                                    Operand("d_x", (("N",), ("...",)), ("...", "N"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                operations=11,
                                peeled=("x", "d_x"),
                            ),
                        ),
                    },
                    "pointwise",
                ),
            ),
        ),
        {"x": "d_x"},
    ),
)
