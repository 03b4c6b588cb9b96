"""What the planner knows of the kernels of swiglu. Written by opspec: change the spec."""

from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Stage


def swiglu_forward_scalars(call, attrs, given):
    return {
    }


def swiglu_backward_scalars(call, attrs, given):
    has_d_gate = "d_gate" in given
    has_d_up = "d_up" in given
    return {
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
            swiglu_forward_scalars,
            (
                Stage(
                    "swiglu_forward",
                    {
                        "pointwise": (
                            Kernel(
                                "swiglu_forward_pointwise",
                                "088ecc202002",
                                (Axis(("...", "N"), "grid"),),
                                (
                                    Operand("gate", (("...", "N"),), ("...", "N")),
                                    Operand("up", (("...", "N"),), ("...", "N")),
                                    Operand("y", (("...", "N"),), ("...", "N"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                            ),
                        ),
                        "peeled": (
                            Kernel(
                                "swiglu_forward_peeled",
                                "004896c1d2d2",
                                (Axis(("...", "N"), "grid"),),
                                (
                                    Operand("gate", (("...", "N"),), ("...", "N")),
                                    Operand("up", (("...", "N"),), ("...", "N")),
                                    Operand("y", (("...", "N"),), ("...", "N"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                peeled=("gate", "up", "y"),
                            ),
                        ),
                        "transposed": (
                            Kernel(
                                "swiglu_forward_transposed",
                                "7dd8c4af54e9",
                                (Axis(("...",), "grid"), Axis(("N",), "grid")),
                                (
                                    Operand("gate", (("...",), ("N",)), ("...", "N")),
                                    Operand("up", (("...",), ("N",)), ("...", "N")),
                                    Operand("y", (("...",), ("N",)), ("...", "N"), written=True),
                                ),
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
            swiglu_backward_scalars,
            (
                Stage(
                    "swiglu_backward",
                    {
                        "pointwise": (
                            Kernel(
                                "swiglu_backward_pointwise",
                                "f063abe43364",
                                (Axis(("...", "N"), "grid"),),
                                (
                                    Operand("gate", (("...", "N"),), ("...", "N")),
                                    Operand("up", (("...", "N"),), ("...", "N")),
                                    Operand("d_y", (("...", "N"),), ("...", "N")),
                                    Operand("d_gate", (("...", "N"),), ("...", "N"), written=True),
                                    Operand("d_up", (("...", "N"),), ("...", "N"), written=True),
                                ),
                                scalars=(
                                    Scalar("has_d_gate", "bool", "variant"),
                                    Scalar("has_d_up", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                            ),
                        ),
                        "peeled": (
                            Kernel(
                                "swiglu_backward_peeled",
                                "cb97df29138b",
                                (Axis(("...", "N"), "grid"),),
                                (
                                    Operand("gate", (("...", "N"),), ("...", "N")),
                                    Operand("up", (("...", "N"),), ("...", "N")),
                                    Operand("d_y", (("...", "N"),), ("...", "N")),
                                    Operand("d_gate", (("...", "N"),), ("...", "N"), written=True),
                                    Operand("d_up", (("...", "N"),), ("...", "N"), written=True),
                                ),
                                scalars=(
                                    Scalar("has_d_gate", "bool", "variant"),
                                    Scalar("has_d_up", "bool", "variant"),
                                ),
                                dtypes=("_index", "_float"),
                                peeled=("gate", "up", "d_y", "d_gate", "d_up"),
                            ),
                        ),
                        "transposed": (
                            Kernel(
                                "swiglu_backward_transposed",
                                "be06467ee1a4",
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
