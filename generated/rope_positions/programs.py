"""What the planner knows of the kernels of rope_positions. Written by opspec: change the spec."""

from opspec.runtime import host
from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Stage


def rope_positions_forward_scalars(call, attrs, given):
    floordiv_d_count = call.sizes["D"] // 2
    d_count = call.sizes["D"]
    m_count = call.sizes["M"]
    reach = d_count + host.abs(floordiv_d_count) + d_count + 2
    return {
        "floordiv_d_count": floordiv_d_count,
        "d_count": d_count,
        "m_count": m_count,
        "reach": reach,
    }


def rope_positions_backward_scalars(call, attrs, given):
    has_d_q_out = "d_q_out" in given
    floordiv_d_count = call.sizes["D"] // 2
    d_count = call.sizes["D"]
    m_count = call.sizes["M"]
    and_has_d_q_out = has_d_q_out and "d_q" in given
    reach = d_count + host.abs(floordiv_d_count) + d_count + 2
    has_d_k_out = "d_k_out" in given
    and_has_d_k_out = has_d_k_out and "d_k" in given
    return {
        "has_d_q_out": has_d_q_out,
        "floordiv_d_count": floordiv_d_count,
        "d_count": d_count,
        "m_count": m_count,
        "and_has_d_q_out": and_has_d_q_out,
        "reach": reach,
        "has_d_k_out": has_d_k_out,
        "and_has_d_k_out": and_has_d_k_out,
    }


PROGRAMS = (
    Programs(
        {"T": "float"},
        Program(
            (
                Declared("q", "T", ("...", "H", "S", "D")),
                Declared("k", "T", ("...", "G", "S", "D")),
                Declared("cos", "T", ("M", "D")),
                Declared("sin", "T", ("M", "D")),
                Declared("positions", "int64", ("...", "S")),
            ),
            (
                Declared("q_out", "T", ("...", "H", "S", "D")),
                Declared("k_out", "T", ("...", "G", "S", "D")),
            ),
            (),
            rope_positions_forward_scalars,
            (
                Stage(
                    "rope_positions_forward1",
                    {
                        "pointwise": (
                            Kernel(
                                "rope_positions_forward1_pointwise",
                                "be89f2c71a50",
                                (
                                    Axis(("...", "S"), "grid"),
                                    Axis(("H",), "grid"),
                                    Axis(("D",), "grid"),
                                ),
                                (
                                    Operand(
                                        "q",
                                        (("...", "S"), ("H",), ("D",)),
                                        ("...", "H", "S", "D"),
                                    ),
                                    Operand("positions", (("...", "S"),), ("...", "S")),
                                    Operand("cos", (("D",), ("M",)), ("D", "...", "S")),
                                    Operand("sin", (("D",), ("M",)), ("D", "...", "S")),
                                    Operand(
                                        "q_out",
                                        (("...", "S"), ("H",), ("D",)),
                                        ("...", "H", "S", "D"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("floordiv_d_count", "int", "plan"),
                                    Scalar("d_count", "int", "plan"),
                                    Scalar("m_count", "int", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                reach="reach",
                                asserts=True,
                            ),
                        ),
                        "transposed": (
                            Kernel(
                                "rope_positions_forward1_transposed",
                                "20d0cbd782b2",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("H",), "grid"),
                                    Axis(("S",), "grid"),
                                    Axis(("D",), "grid"),
                                ),
                                (
                                    Operand(
                                        "q",
                                        (("...",), ("H",), ("S",), ("D",)),
                                        ("...", "H", "S", "D"),
                                    ),
                                    Operand("positions", (("...",), ("S",)), ("...", "S")),
                                    Operand("cos", (("D",), ("M",)), ("D", "...", "S")),
                                    Operand("sin", (("D",), ("M",)), ("D", "...", "S")),
                                    Operand(
                                        "q_out",
                                        (("...",), ("H",), ("S",), ("D",)),
                                        ("...", "H", "S", "D"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("floordiv_d_count", "int", "plan"),
                                    Scalar("d_count", "int", "plan"),
                                    Scalar("m_count", "int", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                reach="reach",
                                asserts=True,
                            ),
                        ),
                    },
                    "pointwise",
                ),
                Stage(
                    "rope_positions_forward2",
                    {
                        "pointwise": (
                            Kernel(
                                "rope_positions_forward2_pointwise",
                                "e8cf583eddde",
                                (
                                    Axis(("...", "S"), "grid"),
                                    Axis(("G",), "grid"),
                                    Axis(("D",), "grid"),
                                ),
                                (
                                    Operand(
                                        "k",
                                        (("...", "S"), ("G",), ("D",)),
                                        ("...", "G", "S", "D"),
                                    ),
                                    Operand("positions", (("...", "S"),), ("...", "S")),
                                    Operand("cos", (("D",), ("M",)), ("D", "...", "S")),
                                    Operand("sin", (("D",), ("M",)), ("D", "...", "S")),
                                    Operand(
                                        "k_out",
                                        (("...", "S"), ("G",), ("D",)),
                                        ("...", "G", "S", "D"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("floordiv_d_count", "int", "plan"),
                                    Scalar("d_count", "int", "plan"),
                                    Scalar("m_count", "int", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                reach="reach",
                                asserts=True,
                            ),
                        ),
                        "transposed": (
                            Kernel(
                                "rope_positions_forward2_transposed",
                                "5c26c977fb4e",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("G",), "grid"),
                                    Axis(("S",), "grid"),
                                    Axis(("D",), "grid"),
                                ),
                                (
                                    Operand(
                                        "k",
                                        (("...",), ("G",), ("S",), ("D",)),
                                        ("...", "G", "S", "D"),
                                    ),
                                    Operand("positions", (("...",), ("S",)), ("...", "S")),
                                    Operand("cos", (("D",), ("M",)), ("D", "...", "S")),
                                    Operand("sin", (("D",), ("M",)), ("D", "...", "S")),
                                    Operand(
                                        "k_out",
                                        (("...",), ("G",), ("S",), ("D",)),
                                        ("...", "G", "S", "D"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("floordiv_d_count", "int", "plan"),
                                    Scalar("d_count", "int", "plan"),
                                    Scalar("m_count", "int", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                reach="reach",
                                asserts=True,
                            ),
                        ),
                    },
                    "pointwise",
                ),
            ),
        ),
        Program(
            (
                Declared("cos", "T", ("M", "D")),
                Declared("sin", "T", ("M", "D")),
                Declared("positions", "int64", ("...", "S")),
                Declared("d_q_out", "T", ("...", "H", "S", "D"), optional=True),
                Declared("d_k_out", "T", ("...", "G", "S", "D"), optional=True),
            ),
            (
                Declared("d_q", "T", ("...", "H", "S", "D"), optional=True),
                Declared("d_k", "T", ("...", "G", "S", "D"), optional=True),
            ),
            (),
            rope_positions_backward_scalars,
            (
                Stage(
                    "rope_positions_backward1",
                    {
                        "pointwise": (
                            Kernel(
                                "rope_positions_backward1_pointwise",
                                "cde04f5b02af",
                                (
                                    Axis(("...", "S"), "grid"),
                                    Axis(("H",), "grid"),
                                    Axis(("D",), "grid"),
                                ),
                                (
                                    Operand(
                                        "d_q_out",
                                        (("...", "S"), ("H",), ("D",)),
                                        ("...", "H", "S", "D"),
                                    ),
                                    Operand("positions", (("...", "S"),), ("...", "S")),
                                    Operand("cos", (("D",), ("M",)), ("D", "...", "S")),
                                    Operand("sin", (("M",), ("D",)), ("...", "S", "D")),
                                    Operand(
                                        "d_q",
                                        (("...", "S"), ("H",), ("D",)),
                                        ("...", "H", "S", "D"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("has_d_q_out", "bool", "variant"),
                                    Scalar("floordiv_d_count", "int", "plan"),
                                    Scalar("d_count", "int", "plan"),
                                    Scalar("m_count", "int", "plan"),
                                    Scalar("and_has_d_q_out", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                reach="reach",
                                asserts=True,
                            ),
                        ),
                        "transposed": (
                            Kernel(
                                "rope_positions_backward1_transposed",
                                "2c44aaaac3a5",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("H",), "grid"),
                                    Axis(("S",), "grid"),
                                    Axis(("D",), "grid"),
                                ),
                                (
                                    Operand(
                                        "d_q_out",
                                        (("...",), ("H",), ("S",), ("D",)),
                                        ("...", "H", "S", "D"),
                                    ),
                                    Operand("positions", (("...",), ("S",)), ("...", "S")),
                                    Operand("cos", (("D",), ("M",)), ("D", "...", "S")),
                                    Operand("sin", (("M",), ("D",)), ("...", "S", "D")),
                                    Operand(
                                        "d_q",
                                        (("...",), ("H",), ("S",), ("D",)),
                                        ("...", "H", "S", "D"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("has_d_q_out", "bool", "variant"),
                                    Scalar("floordiv_d_count", "int", "plan"),
                                    Scalar("d_count", "int", "plan"),
                                    Scalar("m_count", "int", "plan"),
                                    Scalar("and_has_d_q_out", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                reach="reach",
                                asserts=True,
                            ),
                        ),
                    },
                    "pointwise",
                ),
                Stage(
                    "rope_positions_backward2",
                    {
                        "pointwise": (
                            Kernel(
                                "rope_positions_backward2_pointwise",
                                "0fb9d62a0ac5",
                                (
                                    Axis(("...", "S"), "grid"),
                                    Axis(("G",), "grid"),
                                    Axis(("D",), "grid"),
                                ),
                                (
                                    Operand(
                                        "d_k_out",
                                        (("...", "S"), ("G",), ("D",)),
                                        ("...", "G", "S", "D"),
                                    ),
                                    Operand("positions", (("...", "S"),), ("...", "S")),
                                    Operand("cos", (("D",), ("M",)), ("D", "...", "S")),
                                    Operand("sin", (("M",), ("D",)), ("...", "S", "D")),
                                    Operand(
                                        "d_k",
                                        (("...", "S"), ("G",), ("D",)),
                                        ("...", "G", "S", "D"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("has_d_k_out", "bool", "variant"),
                                    Scalar("floordiv_d_count", "int", "plan"),
                                    Scalar("d_count", "int", "plan"),
                                    Scalar("m_count", "int", "plan"),
                                    Scalar("and_has_d_k_out", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                reach="reach",
                                asserts=True,
                            ),
                        ),
                        "transposed": (
                            Kernel(
                                "rope_positions_backward2_transposed",
                                "a69d8de7e6ee",
                                (
                                    Axis(("...",), "grid"),
                                    Axis(("G",), "grid"),
                                    Axis(("S",), "grid"),
                                    Axis(("D",), "grid"),
                                ),
                                (
                                    Operand(
                                        "d_k_out",
                                        (("...",), ("G",), ("S",), ("D",)),
                                        ("...", "G", "S", "D"),
                                    ),
                                    Operand("positions", (("...",), ("S",)), ("...", "S")),
                                    Operand("cos", (("D",), ("M",)), ("D", "...", "S")),
                                    Operand("sin", (("M",), ("D",)), ("...", "S", "D")),
                                    Operand(
                                        "d_k",
                                        (("...",), ("G",), ("S",), ("D",)),
                                        ("...", "G", "S", "D"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("has_d_k_out", "bool", "variant"),
                                    Scalar("floordiv_d_count", "int", "plan"),
                                    Scalar("d_count", "int", "plan"),
                                    Scalar("m_count", "int", "plan"),
                                    Scalar("and_has_d_k_out", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                reach="reach",
                                asserts=True,
                            ),
                        ),
                    },
                    "pointwise",
                ),
            ),
        ),
        {"q": "d_q", "k": "d_k"},
    ),
)
