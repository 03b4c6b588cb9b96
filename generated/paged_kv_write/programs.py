"""What the planner knows of the kernels of paged_kv_write. Written by opspec: change the spec."""

from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Stage


def paged_kv_write_forward_scalars(call, attrs, given):
    s_count = call.sizes["S"]
    gt_m_count = call.sizes["M"] > 0
    eq_s_count = s_count == 0
    p_count = call.sizes["P"]
    return {
        "s_count": s_count,
        "gt_m_count": gt_m_count,
        "eq_s_count": eq_s_count,
        "p_count": p_count,
    }


PROGRAMS = (
    Programs(
        {"T": "float"},
        Program(
            (
                Declared("key", "T", ("M", "H", "D")),
                Declared("value", "T", ("M", "H", "D")),
                Declared("key_cache", "T", ("P", "S", "H", "D"), inplace=True),
                Declared("value_cache", "T", ("P", "S", "H", "D"), inplace=True),
                Declared("slots", "int64", ("M",)),
            ),
            (
                Declared("key_cache", "T", ("P", "S", "H", "D"), inplace=True),
                Declared("value_cache", "T", ("P", "S", "H", "D"), inplace=True),
            ),
            (),
            paged_kv_write_forward_scalars,
            (
                Stage(
                    "paged_kv_write_forward",
                    {
                        "pointwise": (
                            Kernel(
                                "paged_kv_write_forward_pointwise",
                                "c36f960a2087",
                                (Axis(("M",), "grid"), Axis(("H", "D"), "grid")),
                                (
                                    Operand("key", (("M",), ("H", "D")), ("M", "H", "D")),
                                    Operand("value", (("M",), ("H", "D")), ("M", "H", "D")),
                                    Operand("slots", (("M",),), ("M",)),
                                    Operand(
                                        "key_cache",
                                        (("H", "D"), ("P",), ("S",)),
                                        ("H", "D", "M"),
                                        written=True,
                                    ),
                                    Operand(
                                        "value_cache",
                                        (("H", "D"), ("P",), ("S",)),
                                        ("H", "D", "M"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("s_count", "int", "plan"),
                                    Scalar("gt_m_count", "bool", "plan"),
                                    Scalar("eq_s_count", "bool", "variant"),
                                    Scalar("p_count", "int", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=6,
                                reach="s_count",
                                divides=True,
                                asserts=True,
                                races=True,
                            ),
                        ),
                        "transposed": (
                            Kernel(
                                "paged_kv_write_forward_transposed",
                                "7ddbea62805c",
                                (Axis(("M",), "grid"), Axis(("H",), "grid"), Axis(("D",), "grid")),
                                (
                                    Operand("key", (("M",), ("H",), ("D",)), ("M", "H", "D")),
                                    Operand("value", (("M",), ("H",), ("D",)), ("M", "H", "D")),
                                    Operand("slots", (("M",),), ("M",)),
                                    Operand(
                                        "key_cache",
                                        (("H",), ("D",), ("P",), ("S",)),
                                        ("H", "D", "M"),
                                        written=True,
                                    ),
                                    Operand(
                                        "value_cache",
                                        (("H",), ("D",), ("P",), ("S",)),
                                        ("H", "D", "M"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("s_count", "int", "plan"),
                                    Scalar("gt_m_count", "bool", "plan"),
                                    Scalar("eq_s_count", "bool", "variant"),
                                    Scalar("p_count", "int", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=6,
                                reach="s_count",
                                divides=True,
                                asserts=True,
                                races=True,
                            ),
                        ),
                    },
                    "pointwise",
                ),
            ),
        ),
        None,
        {},
    ),
)
