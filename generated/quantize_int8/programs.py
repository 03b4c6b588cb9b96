"""What the planner knows of the kernels of quantize_int8. Written by opspec: change the spec."""

from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Stage


def quantize_int8_forward_scalars(call, attrs, given):
    return {
    }


PROGRAMS = (
    Programs(
        {"T": "float"},
        Program(
            (Declared("x", "T", ("...", "N")),),
            (Declared("q", "int8", ("...", "N")), Declared("scale", "float32", ("...",))),
            (Declared("max_x_parts", "_float", ("n_piece", "...")),),
            quantize_int8_forward_scalars,
            (
                Stage(
                    "quantize_int8_forward",
                    {
                        "resident": (
                            Kernel(
                                "quantize_int8_forward_resident",
                                "7abd4031e38f",
                                (Axis(("...",), "grid"), Axis(("N",), "resident")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("q", (("...",), ("N",)), ("...", "N"), written=True),
                                    Operand("scale", (("...",),), ("...",), written=True),
                                ),
                                dtypes=("_index", "_float", "int8"),
                                operations=8,
                                reductions=1,
                            ),
                        ),
                        "looped": (
                            Kernel(
                                "quantize_int8_forward_looped",
                                "bf4c87d14a1a",
                                (Axis(("...",), "grid"), Axis(("N",), "looped")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("q", (("...",), ("N",)), ("...", "N"), written=True),
                                    Operand("scale", (("...",),), ("...",), written=True),
                                ),
                                dtypes=("_index", "_float", "int8"),
                                passes=2,
                                operations=8,
                                reductions=1,
                                accumulators=1,
                                folds=(1,),
                            ),
                        ),
                        "peeled": (
                            Kernel(
                                "quantize_int8_forward_peeled",
                                "192f4ca1efd6",
                                (Axis(("...",), "single"), Axis(("N",), "looped")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("q", (("N",), ("...",)), ("...", "N"), written=True),
                                    Operand("scale", (("...",),), ("...",), written=True),
                                ),
                                dtypes=("_index", "_float", "int8"),
                                passes=2,
                                operations=8,
                                reductions=1,
                                accumulators=1,
                                peeled=("x", "q"),
                                folds=(1,),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "quantize_int8_forward_split",
                                "b241d58a809f",
                                (Axis(("...",), "grid"), Axis(("N",), "split", part="n_piece")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand(
                                        "max_x_parts",
                                        (("...",), ("n_piece",)),
                                        ("...",),
                                        written=True,
                                    ),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=3,
                                reductions=1,
                                accumulators=1,
                                folds=(1,),
                            ),
                            Kernel(
                                "quantize_int8_forward_split_finish",
                                "af45cae0e735",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("N",), "split", part="n_piece_2"),
                                    Axis(("n_piece",), "looped"),
                                ),
                                (
                                    Operand(
                                        "max_x_parts",
                                        (("...",), ("n_piece",)),
                                        ("n_piece", "..."),
                                    ),
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("q", (("...",), ("N",)), ("...", "N"), written=True),
                                    Operand("scale", (("...",),), ("...",), written=True),
                                ),
                                dtypes=("_index", "_float", "int8"),
                                passes=2,
                                operations=8,
                                reductions=1,
                                accumulators=1,
                                folds=(2,),
                            ),
                        ),
                    },
                    "looped",
                ),
            ),
        ),
        None,
        {},
    ),
)
