"""What the planner knows of the kernels of adamw. Written by opspec: change the spec."""

from opspec.runtime import host
from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Stage


def adamw_forward_scalars(call, attrs, given):
    sub_beta1 = 1.0 - attrs["beta1"]
    beta1 = attrs["beta1"]
    sub_beta2 = 1.0 - attrs["beta2"]
    beta2 = attrs["beta2"]
    rsqrt_beta2 = host.rsqrt(1.0 - host.pow(beta2, float(attrs["step"])))
    eps = attrs["eps"]
    step_size = host.div(attrs["lr"], 1.0 - host.pow(beta1, float(attrs["step"])))
    sub_lr = 1.0 - attrs["lr"] * attrs["weight_decay"]
    return {
        "sub_beta1": sub_beta1,
        "beta1": beta1,
        "sub_beta2": sub_beta2,
        "beta2": beta2,
        "rsqrt_beta2": rsqrt_beta2,
        "eps": eps,
        "step_size": step_size,
        "sub_lr": sub_lr,
    }


PROGRAMS = (
    Programs(
        {"T": "float", "M": "float"},
        Program(
            (
                Declared("params", "T", ("L", "..."), inplace=True, is_list=True),
                Declared("grads", "T", ("L", "..."), is_list=True),
                Declared("exp_avgs", "M", ("L", "..."), inplace=True, is_list=True),
                Declared("exp_avg_sqs", "M", ("L", "..."), inplace=True, is_list=True),
            ),
            (
                Declared("params", "T", ("L", "..."), inplace=True, is_list=True),
                Declared("exp_avgs", "M", ("L", "..."), inplace=True, is_list=True),
                Declared("exp_avg_sqs", "M", ("L", "..."), inplace=True, is_list=True),
            ),
            (),
            adamw_forward_scalars,
            (
                Stage(
                    "adamw_forward",
                    {
                        "pointwise": (
                            Kernel(
                                "adamw_forward_pointwise",
                                "899859efed77",
                                (Axis(("L", "..."), "grid"),),
                                (
                                    Operand("params", (("L", "..."),), ("L", "..."), written=True),
                                    Operand("grads", (("L", "..."),), ("L", "...")),
                                    Operand(
                                        "exp_avgs",
                                        (("L", "..."),),
                                        ("L", "..."),
                                        written=True,
                                    ),
                                    Operand(
                                        "exp_avg_sqs",
                                        (("L", "..."),),
                                        ("L", "..."),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("sub_beta1", "float", "call"),
                                    Scalar("beta1", "float", "call"),
                                    Scalar("sub_beta2", "float", "call"),
                                    Scalar("beta2", "float", "call"),
                                    Scalar("rsqrt_beta2", "float", "call"),
                                    Scalar("eps", "float", "call"),
                                    Scalar("step_size", "float", "call"),
                                    Scalar("sub_lr", "float", "call"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=18,
                            ),
                        ),
                        "transposed": (
                            Kernel(
                                "adamw_forward_transposed",
                                "a1d4863affcc",
                                (Axis(("L",), "grid"), Axis(("...",), "grid")),
                                (
                                    Operand(
                                        "params",
                                        (("L",), ("...",)),
                                        ("L", "..."),
                                        written=True,
                                    ),
                                    Operand("grads", (("L",), ("...",)), ("L", "...")),
                                    Operand(
                                        "exp_avgs",
                                        (("L",), ("...",)),
                                        ("L", "..."),
                                        written=True,
                                    ),
                                    Operand(
                                        "exp_avg_sqs",
                                        (("L",), ("...",)),
                                        ("L", "..."),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("sub_beta1", "float", "call"),
                                    Scalar("beta1", "float", "call"),
                                    Scalar("sub_beta2", "float", "call"),
                                    Scalar("beta2", "float", "call"),
                                    Scalar("rsqrt_beta2", "float", "call"),
                                    Scalar("eps", "float", "call"),
                                    Scalar("step_size", "float", "call"),
                                    Scalar("sub_lr", "float", "call"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=18,
                            ),
                        ),
                        "peeled": (
                            Kernel(
                                "adamw_forward_peeled",
                                "23148da424fb",
                                (Axis(("L", "..."), "grid"),),
                                (
                                    Operand("params", (("L", "..."),), ("L", "..."), written=True),
                                    Operand("grads", (("L", "..."),), ("L", "...")),
                                    Operand(
                                        "exp_avgs",
                                        (("L", "..."),),
                                        ("L", "..."),
                                        written=True,
                                    ),
                                    Operand(
                                        "exp_avg_sqs",
                                        (("L", "..."),),
                                        ("L", "..."),
                                        written=True,
                                    ),
                                ),
                                scalars=(
                                    Scalar("sub_beta1", "float", "call"),
                                    Scalar("beta1", "float", "call"),
                                    Scalar("sub_beta2", "float", "call"),
                                    Scalar("beta2", "float", "call"),
                                    Scalar("rsqrt_beta2", "float", "call"),
                                    Scalar("eps", "float", "call"),
                                    Scalar("step_size", "float", "call"),
                                    Scalar("sub_lr", "float", "call"),
                                ),
                                dtypes=("_index", "_float"),
                                operations=18,
                                peeled=("params", "grads", "exp_avgs", "exp_avg_sqs"),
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
