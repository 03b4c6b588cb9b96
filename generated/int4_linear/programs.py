"""What the planner knows of the kernels of int4_linear. Written by opspec: change the spec."""

from opspec.runtime import host
from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Stage


def int4_linear_forward_scalars(call, attrs, given):
    group_size = attrs["group_size"]
    gt_k_count = call.sizes["K"] > 0
    eq_group_size = group_size == 0
    const = 2
    k_count = call.sizes["K"]
    add_k_count = k_count + const
    reach = add_k_count + add_k_count * 4 + (k_count + host.abs(group_size))
    return {
        "group_size": group_size,
        "gt_k_count": gt_k_count,
        "eq_group_size": eq_group_size,
        "const": const,
        "reach": reach,
    }


def int4_linear_backward_scalars(call, attrs, given):
    has_d_x = "d_x" in given
    group_size = attrs["group_size"] if has_d_x else 0
    gt_k_count = call.sizes["K"] > 0
    eq_group_size = group_size == 0
    const = 2
    k_count = call.sizes["K"]
    add_k_count = k_count + const
    reach = add_k_count + add_k_count * 4 + (k_count + host.abs(group_size))
    return {
        "group_size": group_size,
        "gt_k_count": gt_k_count,
        "eq_group_size": eq_group_size,
        "const": const,
        "reach": reach,
        "has_d_x": has_d_x,
    }


PROGRAMS = (
    Programs(
        {"T": "float"},
        Program(
            (
                Declared("x", "T", ("...", "K")),
                Declared("packed", "uint8", ("N", "P")),
                Declared("scales", "T", ("N", "G")),
            ),
            (Declared("y", "T", ("...", "N")),),
            (Declared("y_parts", "_float", ("k_piece", "...", "N")),),
            int4_linear_forward_scalars,
            (
                Stage(
                    "int4_linear_forward",
                    {
                        "tiled": (
                            Kernel(
                                "int4_linear_forward_tiled",
                                "88f95da3c295",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("N",), "grid"),
                                    Axis(("K",), "looped"),
                                ),
                                (
                                    Operand("x", (("...",), ("K",)), ("...", "K")),
                                    Operand("packed", (("N",), ("P",)), ("N", "K")),
                                    Operand("scales", (("N",), ("G",)), ("N", "K")),
                                    Operand("y", (("...",), ("N",)), ("...", "N"), written=True),
                                ),
                                scalars=(
                                    Scalar("group_size", "int", "variant"),
                                    Scalar("gt_k_count", "bool", "plan"),
                                    Scalar("eq_group_size", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float", "T"),
                                passes=1,
                                operations=15,
                                reductions=1,
                                accumulators=1,
                                reach="reach",
                                stretched=((2, "const"), (2, "group_size")),
                                unpacks=True,
                                dots=((0, 1, 2),),
                                multiplied=("T",),
                                divides=True,
                                phased=True,
                                asserts=True,
                            ),
                        ),
                        "split": (
                            Kernel(
                                "int4_linear_forward_split",
                                "96009971bea0",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("N",), "grid"),
                                    Axis(("K",), "split", part="k_piece"),
                                ),
                                (
                                    Operand("x", (("...",), ("K",)), ("...", "K")),
                                    Operand("packed", (("N",), ("P",)), ("N", "K")),
                                    Operand("scales", (("N",), ("G",)), ("N", "K")),
                                    Operand(
                                        "y_parts",
                                        (("...",), ("N",), ("k_piece",)),
                                        ("...", "N"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("group_size", "int", "variant"),
                                    Scalar("gt_k_count", "bool", "plan"),
                                    Scalar("eq_group_size", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float", "T"),
                                passes=1,
                                operations=15,
                                reductions=1,
                                accumulators=1,
                                reach="reach",
                                stretched=((2, "const"), (2, "group_size")),
                                unpacks=True,
                                dots=((0, 1, 2),),
                                multiplied=("T",),
                                divides=True,
                                phased=True,
                                asserts=True,
                            ),
                            Kernel(
                                "int4_linear_forward_split_finish",
                                "8794e81fa627",
                                (Axis(("k_piece",), "looped"), Axis(("...", "N"), "grid")),
                                (
                                    Operand(
                                        "y_parts",
                                        (("k_piece",), ("...", "N")),
                                        ("k_piece", "...", "N"),
                                    ),
                                    Operand("y", (("...", "N"),), ("...", "N"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=2,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                        ),
                    },
                    "tiled",
                ),
            ),
        ),
        Program(
            (
                Declared("packed", "uint8", ("N", "P")),
                Declared("scales", "T", ("N", "G")),
                Declared("d_y", "T", ("...", "N")),
            ),
            (Declared("d_x", "T", ("...", "K"), optional=True),),
            (Declared("d_x_parts", "_float", ("n_piece", "...", "K")),),
            int4_linear_backward_scalars,
            (
                Stage(
                    "int4_linear_backward",
                    {
                        "tiled": (
                            Kernel(
                                "int4_linear_backward_tiled",
                                "6d50ded2a5a5",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("K",), "grid"),
                                    Axis(("N",), "looped"),
                                ),
                                (
                                    Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                    Operand("packed", (("N",), ("P",)), ("N", "K")),
                                    Operand("scales", (("N",), ("G",)), ("N", "K")),
                                    Operand("d_x", (("...",), ("K",)), ("...", "K"), written=True),
                                ),
                                scalars=(
                                    Scalar("group_size", "int", "variant"),
                                    Scalar("gt_k_count", "bool", "plan"),
                                    Scalar("eq_group_size", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float", "T"),
                                passes=1,
                                operations=15,
                                reductions=1,
                                accumulators=1,
                                reach="reach",
                                stretched=((1, "const"), (1, "group_size")),
                                unpacks=True,
                                dots=((0, 1, 2),),
                                multiplied=("T",),
                                divides=True,
                                phased=True,
                                asserts=True,
                            ),
                        ),
                        "split": (
                            Kernel(
                                "int4_linear_backward_split",
                                "d4a6b54a0006",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("K",), "grid"),
                                    Axis(("N",), "split", part="n_piece"),
                                ),
                                (
                                    Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                    Operand("packed", (("N",), ("P",)), ("N", "K")),
                                    Operand("scales", (("N",), ("G",)), ("N", "K")),
                                    Operand(
                                        "d_x_parts",
                                        (("...",), ("K",), ("n_piece",)),
                                        ("...", "K"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("group_size", "int", "variant"),
                                    Scalar("gt_k_count", "bool", "plan"),
                                    Scalar("eq_group_size", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float", "T"),
                                passes=1,
                                operations=15,
                                reductions=1,
                                accumulators=1,
                                reach="reach",
                                stretched=((1, "const"), (1, "group_size")),
                                unpacks=True,
                                dots=((0, 1, 2),),
                                multiplied=("T",),
                                divides=True,
                                phased=True,
                                asserts=True,
                            ),
                            Kernel(
                                "int4_linear_backward_split_finish",
                                "2c8b14abe001",
                                (Axis(("n_piece",), "looped"), Axis(("...", "K"), "grid")),
                                (
                                    Operand(
                                        "d_x_parts",
                                        (("n_piece",), ("...", "K")),
                                        ("n_piece", "...", "K"),
                                    ),
                                    Operand("d_x", (("...", "K"),), ("...", "K"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                passes=1,
                                operations=2,
                                reductions=1,
                                accumulators=1,
                                folds=(0,),
                            ),
                        ),
                    },
                    "tiled",
                ),
            ),
            conditions={"d_x_parts": "has_d_x"},
        ),
        {"x": "d_x"},
    ),
)
