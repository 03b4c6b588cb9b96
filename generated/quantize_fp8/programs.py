"""What the planner knows of the kernels of quantize_fp8. Written by opspec: change the spec."""

from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Stage


def quantize_fp8_forward_scalars(call, attrs, given):
    return {
    }


PROGRAMS = (
    Programs(
        {"T": "float"},
        Program(
            (Declared("x", "T", ("...", "N")),),
            (Declared("q", "float8_e4m3fn", ("...", "N")), Declared("scale", "float32", ("...",))),
            (Declared("max_x_parts", "_float", ("n_piece", "...")),),
            quantize_fp8_forward_scalars,
            (
                Stage(
                    "quantize_fp8_forward",
                    {
                        "resident": (
                            Kernel(
                                "quantize_fp8_forward_resident",
                                "c9d085389026",
                                (Axis(("...",), "grid"), Axis(("N",), "resident")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("q", (("...",), ("N",)), ("...", "N"), written=True),
                                    Operand("scale", (("...",),), ("...",), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                operations=6,
                                reductions=1,
                            ),
                        ),
                        "looped": (
                            Kernel(
                                "quantize_fp8_forward_looped",
                                "1b48fc0b0bb6",
                                (Axis(("...",), "grid"), Axis(("N",), "looped")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("q", (("...",), ("N",)), ("...", "N"), written=True),
                                    Operand("scale", (("...",),), ("...",), written=True),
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
                                "quantize_fp8_forward_peeled",
                                "efa4bfdd30ab",
                                (Axis(("...",), "single"), Axis(("N",), "looped")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("q", (("N",), ("...",)), ("...", "N"), written=True),
                                    Operand("scale", (("...",),), ("...",), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=2,
                                operations=6,
                                reductions=1,
                                accumulators=1,
                                peeled=("x", "q"),
                                folds=(1,),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "quantize_fp8_forward_split",
                                "079c6a24bcf0",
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
                                "quantize_fp8_forward_split_finish",
                                "b9f1a264d32a",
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
        ),
        None,
        {},
    ),
)
