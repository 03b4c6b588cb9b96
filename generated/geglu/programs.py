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
                                "5e206bb1e9f1",
                                (Axis(("...", "N"), "grid"),),
                                (
                                    Operand("gate", (("...", "N"),), ("...", "N")),
                                    Operand("up", (("...", "N"),), ("...", "N")),
                                    Operand("y", (("...", "N"),), ("...", "N"), written=True),
                                ),
                                scalars=(Scalar("approximate_is_tanh", "bool", "variant"),),
                                dtypes=("_index", "_float"),
                            ),
                        ),
                        "peeled": (
                            Kernel(
                                "geglu_forward_peeled",
                                "e017eaa25b56",
                                (Axis(("...", "N"), "grid"),),
                                (
                                    Operand("gate", (("...", "N"),), ("...", "N")),
                                    Operand("up", (("...", "N"),), ("...", "N")),
                                    Operand("y", (("...", "N"),), ("...", "N"), written=True),
                                ),
                                scalars=(Scalar("approximate_is_tanh", "bool", "variant"),),
                                dtypes=("_index", "_float"),
                                peeled=("gate", "up", "y"),
                            ),
                        ),
                        "transposed": (
                            Kernel(
                                "geglu_forward_transposed",
                                "189c0b334588",
                                (Axis(("...",), "grid"), Axis(("N",), "grid")),
                                (
                                    Operand("gate", (("...",), ("N",)), ("...", "N")),
                                    Operand("up", (("...",), ("N",)), ("...", "N")),
                                    Operand("y", (("...",), ("N",)), ("...", "N"), written=True),
                                ),
                                scalars=(Scalar("approximate_is_tanh", "bool", "variant"),),
                                dtypes=("_index", "_float"),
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
                                "2b3c773aeb8c",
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
                            ),
                        ),
                        "peeled": (
                            Kernel(
                                "geglu_backward_peeled",
                                "1622689cee38",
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
                                peeled=("gate", "up", "d_y", "d_gate", "d_up"),
                            ),
                        ),
                        "transposed": (
                            Kernel(
                                "geglu_backward_transposed",
                                "51faa6056fb7",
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
