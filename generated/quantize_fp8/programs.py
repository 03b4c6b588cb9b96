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
                                "166c77c0601d",
                                (Axis(("...",), "grid"), Axis(("N",), "resident")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("q", (("...",), ("N",)), ("...", "N"), written=True),
                                    Operand("scale", (("...",),), ("...",), written=True),
                                ),
                                dtypes=("_index", "_float"),
                            ),
                        ),
                        "looped": (
                            Kernel(
                                "quantize_fp8_forward_looped",
                                "e3d3bbac7457",
                                (Axis(("...",), "grid"), Axis(("N",), "looped")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("q", (("...",), ("N",)), ("...", "N"), written=True),
                                    Operand("scale", (("...",),), ("...",), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=2,
                                accumulators=1,
                                folds=(1,),
                            ),
                        ),
                        "peeled": (
                            Kernel(
                                "quantize_fp8_forward_peeled",
                                "67b77fe6f5a7",
                                (Axis(("...",), "single"), Axis(("N",), "looped")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("q", (("N",), ("...",)), ("...", "N"), written=True),
                                    Operand("scale", (("...",),), ("...",), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=2,
                                accumulators=1,
                                peeled=("x", "q"),
                                folds=(1,),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "quantize_fp8_forward_split",
                                "052e02f60e8d",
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
                                accumulators=1,
                                folds=(1,),
                            ),
                            Kernel(
                                "quantize_fp8_forward_split_finish",
                                "58acfe41460d",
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
