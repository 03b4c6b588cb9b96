"""What the planner knows of the kernels of scaled_mm. Written by opspec: change the spec."""

from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Stage


def scaled_mm_forward_scalars(call, attrs, given):
    return {
    }


PROGRAMS = (
    Programs(
        {"out_dtype": "float"},
        Program(
            (
                Declared("x", "float8_e4m3fn", ("...", "K")),
                Declared("weight", "float8_e4m3fn", ("N", "K")),
                Declared("x_scale", "float32", ("...",)),
                Declared("weight_scale", "float32", ("N",)),
            ),
            (Declared("y", "out_dtype", ("...", "N")),),
            (Declared("dot_x_parts", "_float", ("k_piece", "...", "N")),),
            scaled_mm_forward_scalars,
            (
                Stage(
                    "scaled_mm_forward",
                    {
                        "tiled": (
                            Kernel(
                                "scaled_mm_forward_tiled",
                                "727e33ca5f3c",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("N",), "grid"),
                                    Axis(("K",), "looped"),
                                ),
                                (
                                    Operand("x", (("...",), ("K",)), ("...", "K")),
                                    Operand("weight", (("N",), ("K",)), ("N", "K")),
                                    Operand("x_scale", (("...",),), ("...",)),
                                    Operand("weight_scale", (("N",),), ("N",)),
                                    Operand("y", (("...",), ("N",)), ("...", "N"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=7,
                                reductions=1,
                                accumulators=1,
                                dots=((0, 1, 2),),
                                multiplied=("float8_e4m3fn",),
                            ),
                        ),
                        "split": (
                            Kernel(
                                "scaled_mm_forward_split",
                                "a5a3c0d70c82",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("N",), "grid"),
                                    Axis(("K",), "split", part="k_piece"),
                                ),
                                (
                                    Operand("x", (("...",), ("K",)), ("...", "K")),
                                    Operand("weight", (("N",), ("K",)), ("N", "K")),
                                    Operand(
                                        "dot_x_parts",
                                        (("...",), ("N",), ("k_piece",)),
                                        ("...", "N"),
                                        written=True,
                                    ),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=3,
                                reductions=1,
                                accumulators=1,
                                dots=((0, 1, 2),),
                                multiplied=("float8_e4m3fn",),
                            ),
                            Kernel(
                                "scaled_mm_forward_split_finish",
                                "f320fd5fa434",
                                (
                                    Axis(("k_piece",), "looped"),
                                    Axis(("...",), "grid"),
                                    Axis(("N",), "grid"),
                                ),
                                (
                                    Operand(
                                        "dot_x_parts",
                                        (("k_piece",), ("...",), ("N",)),
                                        ("k_piece", "...", "N"),
                                    ),
                                    Operand("x_scale", (("...",),), ("...",)),
                                    Operand("weight_scale", (("N",),), ("N",)),
                                    Operand("y", (("...",), ("N",)), ("...", "N"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=6,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                        ),
                        "persistent": (
                            Kernel(
                                "scaled_mm_forward_persistent",
                                "6f9941ca5a5c",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("N",), "grid"),
                                    Axis(("K",), "looped"),
                                ),
                                (
                                    Operand("x", (("...",), ("K",)), ("...", "K")),
                                    Operand("weight", (("N",), ("K",)), ("N", "K")),
                                    Operand("x_scale", (("...",),), ("...",)),
                                    Operand("weight_scale", (("N",),), ("N",)),
                                    Operand("y", (("...",), ("N",)), ("...", "N"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=7,
                                reductions=1,
                                accumulators=1,
                                dots=((0, 1, 2),),
                                multiplied=("float8_e4m3fn",),
                                described=("x", "weight"),
                            ),
                        ),
                        "library": (
                            Kernel(
                                "scaled_mm_forward_library",
                                "scaled_matmul",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("N",), "grid"),
                                    Axis(("K",), "grid"),
                                ),
                                (
                                    Operand("x", (("...",), ("K",)), ("...", "K")),
                                    Operand("weight", (("N",), ("K",)), ("N", "K")),
                                    Operand("x_scale", (("...",),), ("...",)),
                                    Operand("weight_scale", (("N",),), ("N",)),
                                    Operand("y", (("...",), ("N",)), ("...", "N"), written=True),
                                ),
                                routine="scaled_matmul",
                            ),
                        ),
                    },
                    "tiled",
                ),
            ),
        ),
        None,
        {},
    ),
)
