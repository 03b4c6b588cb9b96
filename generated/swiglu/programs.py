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
                                "366347ccbb70",
                                (Axis(("...", "N"), "grid"),),
                                (
                                    Operand("gate", (("...", "N"),), ("...", "N")),
                                    Operand("up", (("...", "N"),), ("...", "N")),
                                    Operand("y", (("...", "N"),), ("...", "N"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                operations=4,
                            ),
                        ),
                        "transposed": (
                            Kernel(
                                "swiglu_forward_transposed",
                                "04a940b9ccdd",
                                (Axis(("...",), "grid"), Axis(("N",), "grid")),
                                (
                                    Operand("gate", (("...",), ("N",)), ("...", "N")),
                                    Operand("up", (("...",), ("N",)), ("...", "N")),
                                    Operand("y", (("...",), ("N",)), ("...", "N"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                operations=4,
                            ),
                        ),
                        "peeled": (
                            Kernel(
                                "swiglu_forward_peeled",
                                "27aa5b6e2b30",
                                (Axis(("...", "N"), "grid"),),
                                (
                                    Operand("gate", (("...", "N"),), ("...", "N")),
                                    Operand("up", (("...", "N"),), ("...", "N")),
                                    Operand("y", (("...", "N"),), ("...", "N"), written=True),
                                ),
                                dtypes=("_index", "_float"),
                                operations=4,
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
            swiglu_backward_scalars,
            (
                Stage(
                    "swiglu_backward",
                    {
                        "pointwise": (
                            Kernel(
                                "swiglu_backward_pointwise",
                                "30f8c0fedc0d",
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
                                operations=12,
                            ),
                        ),
                        "transposed": (
                            Kernel(
                                "swiglu_backward_transposed",
                                "8e26116b6130",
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
                                operations=12,
                            ),
                        ),
                        "peeled": (
                            Kernel(
                                "swiglu_backward_peeled",
                                "643cc9476b8a",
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
                                operations=12,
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
