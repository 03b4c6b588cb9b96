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
                                "dd0170b4c2dd",
                                (Axis(("...",), "grid"), Axis(("N",), "resident")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("q", (("...",), ("N",)), ("...", "N"), written=True),
                                    Operand("scale", (("...",),), ("...",), written=True),
                                ),
                                dtypes=("_index", "_float", "int8"),
                            ),
                        ),
                        "looped": (
                            Kernel(
                                "quantize_int8_forward_looped",
                                "3bff1545abf5",
                                (Axis(("...",), "grid"), Axis(("N",), "looped")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("q", (("...",), ("N",)), ("...", "N"), written=True),
                                    Operand("scale", (("...",),), ("...",), written=True),
                                ),
                                dtypes=("_index", "_float", "int8"),
                                passes=2,
                                accumulators=1,
                                folds=(1,),
                            ),
                        ),
                        "peeled": (
                            Kernel(
                                "quantize_int8_forward_peeled",
                                "e587d9867523",
                                (Axis(("...",), "single"), Axis(("N",), "looped")),
                                (
                                    Operand("x", (("...",), ("N",)), ("...", "N")),
                                    Operand("q", (("N",), ("...",)), ("...", "N"), written=True),
                                    Operand("scale", (("...",),), ("...",), written=True),
                                ),
                                dtypes=("_index", "_float", "int8"),
                                passes=2,
                                accumulators=1,
                                peeled=("x", "q"),
                                folds=(1,),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "quantize_int8_forward_split",
                                "f75d3ec12daf",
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
                                "quantize_int8_forward_split_finish",
                                "747d1452dc6e",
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
