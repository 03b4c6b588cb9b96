"""What the planner knows of the kernels of rope_positions. Written by opspec: change the spec."""

from opspec.runtime import host
from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Slide, Stage


def rope_positions_forward_scalars(call, attrs, given):
    d_count = call.sizes["D"]
    floordiv_d_count = d_count // 2
    m_count = call.sizes["M"]
    reach = d_count + host.abs(floordiv_d_count) + d_count + 2
    return {
        "d_count": d_count,
        "floordiv_d_count": floordiv_d_count,
        "m_count": m_count,
        "reach": reach,
    }


def rope_positions_backward_scalars(call, attrs, given):
    d_count = call.sizes["D"]
    has_d_q_out = "d_q_out" in given
    m_count = call.sizes["M"]
    and_has_d_q_out = has_d_q_out and "d_q" in given
    floordiv_d_count = d_count // 2
    reach = d_count + host.abs(floordiv_d_count) + d_count + 2
    has_d_k_out = "d_k_out" in given
    and_has_d_k_out = has_d_k_out and "d_k" in given
    return {
        "d_count": d_count,
        "has_d_q_out": has_d_q_out,
        "m_count": m_count,
        "and_has_d_q_out": and_has_d_q_out,
        "floordiv_d_count": floordiv_d_count,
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
                        "sliding": (
                            Kernel(
                                "rope_positions_forward1_sliding",
                                "9a9da18d1c05",
                                (
                                    Axis(("H",), "grid"),
                                    Axis(("...", "S"), "folded"),
                                    Axis(("D",), "grid"),
                                ),
                                (
                                    Operand(
                                        "q",
                                        (("H",), ("...", "S"), ("D",)),
                                        ("...", "H", "S", "D"),
                                    ),
                                    Operand("positions", (("...", "S"),), ("...", "S")),
                                    Operand("cos", (("M",), ("D",)), ("D", "...", "S")),
                                    Operand("sin", (("M",), ("D",)), ("D", "...", "S")),
                                    Operand(
                                        "q_out",
                                        (("H",), ("...", "S"), ("D",)),
                                        ("...", "H", "S", "D"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("d_count", "int", "variant"),
                                    Scalar("floordiv_d_count", "int", "plan"),
                                    Scalar("m_count", "int", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=15,
                                reach="reach",
                                slide=Slide(
                                    Axis(("D",), "grid"),
                                    None,
                                    (
                                        ("place",),
                                        ("mod", ("add", ("place",), "floordiv_d_count"), "d_count"),
                                    ),
                                    (
                                        ("q", "D", 0),
                                        ("q", "D", 1),
                                        ("cos", "D", 0),
                                        ("sin", "D", 0),
                                        ("q_out", "D", 0),
                                    ),
                                ),
                                divides=True,
                                asserts=True,
                            ),
                        ),
                        "pointwise": (
                            Kernel(
                                "rope_positions_forward1_pointwise",
                                "dadb361fcab4",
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
                                operations=15,
                                reach="reach",
                                divides=True,
                                asserts=True,
                            ),
                        ),
                        "transposed": (
                            Kernel(
                                "rope_positions_forward1_transposed",
                                "d8b20e87caba",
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
                                operations=15,
                                reach="reach",
                                divides=True,
                                asserts=True,
                            ),
                        ),
                    },
                    "pointwise",
                ),
                Stage(
                    "rope_positions_forward2",
                    {
                        "sliding": (
                            Kernel(
                                "rope_positions_forward2_sliding",
                                "b50f32f036b2",
                                (
                                    Axis(("G",), "grid"),
                                    Axis(("...", "S"), "folded"),
                                    Axis(("D",), "grid"),
                                ),
                                (
                                    Operand(
                                        "k",
                                        (("G",), ("...", "S"), ("D",)),
                                        ("...", "G", "S", "D"),
                                    ),
                                    Operand("positions", (("...", "S"),), ("...", "S")),
                                    Operand("cos", (("M",), ("D",)), ("D", "...", "S")),
                                    Operand("sin", (("M",), ("D",)), ("D", "...", "S")),
                                    Operand(
                                        "k_out",
                                        (("G",), ("...", "S"), ("D",)),
                                        ("...", "G", "S", "D"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("d_count", "int", "variant"),
                                    Scalar("floordiv_d_count", "int", "plan"),
                                    Scalar("m_count", "int", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=15,
                                reach="reach",
                                slide=Slide(
                                    Axis(("D",), "grid"),
                                    None,
                                    (
                                        ("place",),
                                        ("mod", ("add", ("place",), "floordiv_d_count"), "d_count"),
                                    ),
                                    (
                                        ("k", "D", 0),
                                        ("k", "D", 1),
                                        ("cos", "D", 0),
                                        ("sin", "D", 0),
                                        ("k_out", "D", 0),
                                    ),
                                ),
                                divides=True,
                                asserts=True,
                            ),
                        ),
                        "pointwise": (
                            Kernel(
                                "rope_positions_forward2_pointwise",
                                "b90df86edba1",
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
                                operations=15,
                                reach="reach",
                                divides=True,
                                asserts=True,
                            ),
                        ),
                        "transposed": (
                            Kernel(
                                "rope_positions_forward2_transposed",
                                "24d5ad2a9381",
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
                                operations=15,
                                reach="reach",
                                divides=True,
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
                        "sliding": (
                            Kernel(
                                "rope_positions_backward1_sliding",
                                "0850ee6ed2b3",
                                (
                                    Axis(("H",), "grid"),
                                    Axis(("...", "S"), "folded"),
                                    Axis(("D",), "grid"),
                                ),
                                (
                                    Operand(
                                        "d_q_out",
                                        (("H",), ("...", "S"), ("D",)),
                                        ("...", "H", "S", "D"),
                                    ),
                                    Operand("positions", (("...", "S"),), ("...", "S")),
                                    Operand("cos", (("M",), ("D",)), ("D", "...", "S")),
                                    Operand("sin", (("M",), ("D",)), ("...", "S", "D")),
                                    Operand(
                                        "d_q",
                                        (("H",), ("...", "S"), ("D",)),
                                        ("...", "H", "S", "D"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("d_count", "int", "variant"),
                                    Scalar("has_d_q_out", "bool", "variant"),
                                    Scalar("m_count", "int", "plan"),
                                    Scalar("and_has_d_q_out", "bool", "variant"),
                                    Scalar("floordiv_d_count", "int", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=16,
                                reach="reach",
                                slide=Slide(
                                    Axis(("D",), "grid"),
                                    None,
                                    (
                                        ("place",),
                                        ("mod", ("add", ("place",), "floordiv_d_count"), "d_count"),
                                    ),
                                    (
                                        ("d_q_out", "D", 0),
                                        ("cos", "D", 0),
                                        ("d_q_out", "D", 1),
                                        ("sin", "D", 1),
                                        ("d_q", "D", 0),
                                    ),
                                ),
                                divides=True,
                                asserts=True,
                            ),
                        ),
                        "pointwise": (
                            Kernel(
                                "rope_positions_backward1_pointwise",
                                "fec6f49ffe02",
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
                                operations=16,
                                reach="reach",
                                divides=True,
                                asserts=True,
                            ),
                        ),
                        "transposed": (
                            Kernel(
                                "rope_positions_backward1_transposed",
                                "ec2f66545fb6",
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
                                operations=16,
                                reach="reach",
                                divides=True,
                                asserts=True,
                            ),
                        ),
                    },
                    "pointwise",
                ),
                Stage(
                    "rope_positions_backward2",
                    {
                        "sliding": (
                            Kernel(
                                "rope_positions_backward2_sliding",
                                "11331d460c04",
                                (
                                    Axis(("G",), "grid"),
                                    Axis(("...", "S"), "folded"),
                                    Axis(("D",), "grid"),
                                ),
                                (
                                    Operand(
                                        "d_k_out",
                                        (("G",), ("...", "S"), ("D",)),
                                        ("...", "G", "S", "D"),
                                    ),
                                    Operand("positions", (("...", "S"),), ("...", "S")),
                                    Operand("cos", (("M",), ("D",)), ("D", "...", "S")),
                                    Operand("sin", (("M",), ("D",)), ("...", "S", "D")),
                                    Operand(
                                        "d_k",
                                        (("G",), ("...", "S"), ("D",)),
                                        ("...", "G", "S", "D"),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("d_count", "int", "variant"),
                                    Scalar("has_d_k_out", "bool", "variant"),
                                    Scalar("m_count", "int", "plan"),
                                    Scalar("and_has_d_k_out", "bool", "variant"),
                                    Scalar("floordiv_d_count", "int", "plan"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=16,
                                reach="reach",
                                slide=Slide(
                                    Axis(("D",), "grid"),
                                    None,
                                    (
                                        ("place",),
                                        ("mod", ("add", ("place",), "floordiv_d_count"), "d_count"),
                                    ),
                                    (
                                        ("d_k_out", "D", 0),
                                        ("cos", "D", 0),
                                        ("sin", "D", 1),
                                        ("d_k_out", "D", 1),
                                        ("d_k", "D", 0),
                                    ),
                                ),
                                divides=True,
                                asserts=True,
                            ),
                        ),
                        "pointwise": (
                            Kernel(
                                "rope_positions_backward2_pointwise",
                                "eecad3be4ed7",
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
                                operations=16,
                                reach="reach",
                                divides=True,
                                asserts=True,
                            ),
                        ),
                        "transposed": (
                            Kernel(
                                "rope_positions_backward2_transposed",
                                "d0a94ff32d80",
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
                                operations=16,
                                reach="reach",
                                divides=True,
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
