"""What the planner knows of the kernels of quantize_fp8_groups. Written by opspec: change the spec."""

from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Stage


def quantize_fp8_groups_forward_scalars(call, attrs, given):
    return {
    }


PROGRAMS = (
    Programs(
        {"T": "float"},
        Program(
            (Declared("x", "T", ("...", "N")),),
            (
                Declared("q", "float8_e4m3fn", ("...", "N")),
                Declared("scale", "float32", ("...", "G")),
            ),
            (Declared("max_x_parts", "_float", ("k_piece", "...", "G")),),
            quantize_fp8_groups_forward_scalars,
            (
                Stage(
                    "quantize_fp8_groups_forward",
                    {
                        "resident": (
                            Kernel(
                                "quantize_fp8_groups_forward_resident",
                                "2cff9d6c9ec2",
                                (Axis(("...", "G"), "grid"), Axis(("K",), "resident")),
                                (
                                    Operand("x", (("...", "G"), ("K",)), ("...", "G", "K")),
                                    Operand(
                                        "q",
                                        (("...", "G"), ("K",)),
                                        ("...", "G", "K"),
                                        written=True,
                                    ),
                                    Operand("scale", (("...", "G"),), ("...", "G"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                operations=6,
                                reductions=1,
                            ),
                        ),
                        "looped": (
                            Kernel(
                                "quantize_fp8_groups_forward_looped",
                                "786d86a762e4",
                                (Axis(("...", "G"), "grid"), Axis(("K",), "looped")),
                                (
                                    Operand("x", (("...", "G"), ("K",)), ("...", "G", "K")),
                                    Operand(
                                        "q",
                                        (("...", "G"), ("K",)),
                                        ("...", "G", "K"),
                                        written=True,
                                    ),
                                    Operand("scale", (("...", "G"),), ("...", "G"), written=True),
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
                                "quantize_fp8_groups_forward_peeled",
                                "9eefeaf13ee1",
                                (Axis(("...", "G"), "single"), Axis(("K",), "looped")),
                                (
                                    Operand("x", (("...", "G"), ("K",)), ("...", "G", "K")),
                                    Operand(
                                        "q",
                                        (("K",), ("...", "G")),
                                        ("...", "G", "K"),
                                        written=True,
                                    ),
                                    Operand("scale", (("...", "G"),), ("...", "G"), written=True),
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
                                "quantize_fp8_groups_forward_split",
                                "020cb1f4e67b",
                                (Axis(("...", "G"), "grid"), Axis(("K",), "split", part="k_piece")),
                                (
                                    Operand("x", (("...", "G"), ("K",)), ("...", "G", "K")),
                                    Operand(
                                        "max_x_parts",
                                        (("...", "G"), ("k_piece",)),
                                        ("...", "G"),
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
                                "quantize_fp8_groups_forward_split_finish",
                                "be5b18da3d58",
                                (
                                    Axis(("...", "G"), "grid"),
                                    Axis(("K",), "split", part="k_piece_2"),
                                    Axis(("k_piece",), "looped"),
                                ),
                                (
                                    Operand(
                                        "max_x_parts",
                                        (("...", "G"), ("k_piece",)),
                                        ("k_piece", "...", "G"),
                                    ),
                                    Operand("x", (("...", "G"), ("K",)), ("...", "G", "K")),
                                    Operand(
                                        "q",
                                        (("...", "G"), ("K",)),
                                        ("...", "G", "K"),
                                        written=True,
                                    ),
                                    Operand("scale", (("...", "G"),), ("...", "G"), written=True),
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
            factors={"N": ("G", "K")},
        ),
        None,
        {},
    ),
)
