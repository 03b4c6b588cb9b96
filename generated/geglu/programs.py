"""What the planner knows of the kernels of geglu. Written by opspec: change the spec."""

from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Stage


def geglu_forward_scalars(call, attrs, given):
    approximate_is_tanh = attrs["approximate"] == "tanh"
    return {
        "approximate_is_tanh": approximate_is_tanh,
    }


def geglu_backward_scalars(call, attrs, given):
    approximate_is_tanh = attrs["approximate"] == "tanh"
    has_d_gate = "d_gate" in given
    has_d_up = "d_up" in given
    return {
        "approximate_is_tanh": approximate_is_tanh,
        "has_d_gate": has_d_gate,
        "has_d_up": has_d_up,
    }


PROGRAMS = (
    Programs(
        {"T": "float"},
        Program(
            (Declared("gate", "T", ("...", "N")), Declared("up", "T", ("...", "N"))),
            (Declared("y", "T", ("...", "N")),),
            (),
            geglu_forward_scalars,
            (
                Stage(
                    "geglu_forward",
                    {
                        "pointwise": (
                            Kernel(
                                "geglu_forward_pointwise",
                                "ec8ec0535b7c",
                                (Axis(("...", "N"), "grid"),),
                                (
                                    Operand("gate", (("...", "N"),), ("...", "N")),
                                    Operand("up", (("...", "N"),), ("...", "N")),
                                    Operand("y", (("...", "N"),), ("...", "N"), written=True),
                                ),
                                scalars=(Scalar("approximate_is_tanh", "bool", "variant"),),
                                dtypes=("_index", "_float"),
                                operations=6,
                            ),
                        ),
                        "transposed": (
                            Kernel(
                                "geglu_forward_transposed",
                                "44986ef9be5e",
                                (Axis(("...",), "grid"), Axis(("N",), "grid")),
                                (
                                    Operand("gate", (("...",), ("N",)), ("...", "N")),
                                    Operand("up", (("...",), ("N",)), ("...", "N")),
                                    Operand("y", (("...",), ("N",)), ("...", "N"), written=True),
                                ),
                                scalars=(Scalar("approximate_is_tanh", "bool", "variant"),),
                                dtypes=("_index", "_float"),
                                operations=6,
                            ),
                        ),
                        "peeled": (
                            Kernel(
                                "geglu_forward_peeled",
                                "3d6a6277a58f",
                                (Axis(("...", "N"), "grid"),),
                                (
                                    Operand("gate", (("...", "N"),), ("...", "N")),
                                    Operand("up", (("...", "N"),), ("...", "N")),
                                    Operand("y", (("...", "N"),), ("...", "N"), written=True),
                                ),
                                scalars=(Scalar("approximate_is_tanh", "bool", "variant"),),
                                dtypes=("_index", "_float"),
                                operations=6,
                                peeled=("gate", "up", "y"),
                            ),
                        ),
                    },
                    "pointwise",
                ),
            ),
        ),
        Program(
            (
                Declared("gate", "T", ("...", "N")),
                Declared("up", "T", ("...", "N")),
                Declared("d_y", "T", ("...", "N")),
            ),
            (
                Declared("d_gate", "T", ("...", "N"), optional=True),
                Declared("d_up", "T", ("...", "N"), optional=True),
            ),
            (),
            geglu_backward_scalars,
            (
                Stage(
                    "geglu_backward",
                    {
                        "pointwise": (
                            Kernel(
                                "geglu_backward_pointwise",
                                "000475cd7f43",
                                (Axis(("...", "N"), "grid"),),
                                (
                                    Operand("gate", (("...", "N"),), ("...", "N")),
                                    Operand("up", (("...", "N"),), ("...", "N")),
                                    Operand("d_y", (("...", "N"),), ("...", "N")),
                                    Operand("d_gate", (("...", "N"),), ("...", "N"), written=True),
                                    Operand("d_up", (("...", "N"),), ("...", "N"), written=True),
                                ),
                                scalars=(
                                    Scalar("approximate_is_tanh", "bool", "variant"),
                                    Scalar("has_d_gate", "bool", "variant"),
                                    Scalar("has_d_up", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=29,
                            ),
                        ),
                        "transposed": (
                            Kernel(
                                "geglu_backward_transposed",
                                "4b6407900be2",
                                (Axis(("...",), "grid"), Axis(("N",), "grid")),
                                (
                                    Operand("gate", (("...",), ("N",)), ("...", "N")),
                                    Operand("up", (("...",), ("N",)), ("...", "N")),
                                    Operand("d_y", (("...",), ("N",)), ("...", "N")),
                                    Operand(
                                        "d_gate",
                                        (("...",), ("N",)),
                                        ("...", "N"),
                                        written=True,
                                    ),
                                    Operand("d_up", (("...",), ("N",)), ("...", "N"), written=True),
                                ),
                                scalars=(
                                    Scalar("approximate_is_tanh", "bool", "variant"),
                                    Scalar("has_d_gate", "bool", "variant"),
                                    Scalar("has_d_up", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=29,
                            ),
                        ),
                        "peeled": (
                            Kernel(
                                "geglu_backward_peeled",
                                "8f307380c338",
                                (Axis(("...", "N"), "grid"),),
                                (
                                    Operand("gate", (("...", "N"),), ("...", "N")),
                                    Operand("up", (("...", "N"),), ("...", "N")),
                                    Operand("d_y", (("...", "N"),), ("...", "N")),
                                    Operand("d_gate", (("...", "N"),), ("...", "N"), written=True),
                                    Operand("d_up", (("...", "N"),), ("...", "N"), written=True),
                                ),
                                scalars=(
                                    Scalar("approximate_is_tanh", "bool", "variant"),
                                    Scalar("has_d_gate", "bool", "variant"),
                                    Scalar("has_d_up", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=29,
                                peeled=("gate", "up", "d_y", "d_gate", "d_up"),
                            ),
                        ),
                    },
                    "pointwise",
                ),
            ),
        ),
        {"gate": "d_gate", "up": "d_up"},
    ),
)
