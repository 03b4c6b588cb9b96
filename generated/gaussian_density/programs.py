"""What the planner knows of the kernels of gaussian_density. Written by opspec: change the spec."""

from opspec.runtime import host
from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Slices, Stage


def gaussian_density_forward_scalars(call, attrs, given):
    div_bandwidth = host.div(-0.5, host.pow(attrs["bandwidth"], 2.0))
    n_count = float(call.sizes["N"])
    pow_bandwidth = host.pow(6.283185307179586 * host.pow(attrs["bandwidth"], 2.0), host.div(float(call.sizes["D"]), 2.0))
    return {
        "div_bandwidth": div_bandwidth,
        "n_count": n_count,
        "pow_bandwidth": pow_bandwidth,
    }


def gaussian_density_backward_scalars(call, attrs, given):
    or_has_d_queries = "d_queries" in given or "d_points" in given
    div_bandwidth = host.div(-0.5, host.pow(attrs["bandwidth"] if or_has_d_queries else 0, 2.0))
    mul_bandwidth = 6.283185307179586 * host.pow(attrs["bandwidth"] if or_has_d_queries else 0, 2.0)
    pow_bandwidth = host.pow(mul_bandwidth, host.div(float(call.sizes["D"]), 2.0))
    div_bandwidth_2 = host.div(1.0, pow_bandwidth)
    div_n_count = host.div(1.0, float(call.sizes["N"]))
    gt_n_count = call.sizes["N"] > 0
    has_d_points = "d_points" in given
    has_d_queries = "d_queries" in given
    eq_n_start_count = call.sizes["N_start"] == 0
    return {
        "div_bandwidth": div_bandwidth,
        "div_bandwidth_2": div_bandwidth_2,
        "div_n_count": div_n_count,
        "gt_n_count": gt_n_count,
        "has_d_points": has_d_points,
        "has_d_queries": has_d_queries,
        "eq_n_start_count": eq_n_start_count,
        "or_has_d_queries": or_has_d_queries,
    }


PROGRAMS = (
    Programs(
        {},
        Program(
            (Declared("queries", "float32", ("M", "D")), Declared("points", "float32", ("N", "D"))),
            (Declared("density", "float32", ("M",)),),
            (
                Declared("sum_kernel_parts", "_float", ("n_piece", "M")),
                Declared("sum_kernel_parts_2", "_float", ("n_piece_2", "M")),
                Declared("kernel", "_float", ("M", "N")),
                Declared("sum_offset_parts", "_float", ("d_piece", "M", "N")),
                Declared("sum_kernel_parts_3", "_float", ("n_piece_3", "M")),
            ),
            gaussian_density_forward_scalars,
            (
                Stage(
                    "gaussian_density_forward",
                    {
                        "streamed": (
                            Stage(
                                "gaussian_density_forward_tiles",
                                {
                                    "streamed": (
                                        Kernel(
                                            "gaussian_density_forward_tiles_streamed",
                                            "b801f486c9fe",
                                            (
                                                Axis(("M",), "grid"),
                                                Axis(("D",), "resident"),
                                                Axis(("N",), "looped"),
                                            ),
                                            (
                                                Operand("queries", (("M",), ("D",)), ("M", "D")),
                                                Operand("points", (("D",), ("N",)), ("N", "D")),
                                                Operand("density", (("M",),), ("M",), written=True),
                                            ),
                                            scalars=(
                                                Scalar("div_bandwidth", "float", "call"),
                                                Scalar("n_count", "float", "plan"),
                                                Scalar(
                                                    "pow_bandwidth",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=2,
                                            accumulators=1,
                                            pairs=True,
                                            folds=(2,),
                                            gathers=True,
                                            phased=True,
                                        ),
                                    ),
                                    "streamed_split": (
                                        Kernel(
                                            "gaussian_density_forward_tiles_streamed_split",
                                            "419aab00165a",
                                            (
                                                Axis(("M",), "grid"),
                                                Axis(("D",), "resident"),
                                                Axis(("N",), "split", part="n_piece"),
                                            ),
                                            (
                                                Operand("queries", (("M",), ("D",)), ("M", "D")),
                                                Operand("points", (("D",), ("N",)), ("N", "D")),
                                                Operand(
                                                    "sum_kernel_parts",
                                                    (("M",), ("n_piece",)),
                                                    ("M",),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(Scalar("div_bandwidth", "float", "call"),),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=2,
                                            accumulators=1,
                                            pairs=True,
                                            folds=(2,),
                                            gathers=True,
                                            phased=True,
                                        ),
                                        Kernel(
                                            "gaussian_density_forward_tiles_streamed_split_finish",
                                            "f8a95fac290c",
                                            (Axis(("n_piece",), "looped"), Axis(("M",), "grid")),
                                            (
                                                Operand(
                                                    "sum_kernel_parts",
                                                    (("n_piece",), ("M",)),
                                                    ("n_piece", "M"),
                                                ),
                                                Operand("density", (("M",),), ("M",), written=True),
                                            ),
                                            scalars=(
                                                Scalar("n_count", "float", "plan"),
                                                Scalar(
                                                    "pow_bandwidth",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(0,),
                                        ),
                                    ),
                                    "nested": (
                                        Kernel(
                                            "gaussian_density_forward_tiles_nested",
                                            "401caa10b3aa",
                                            (
                                                Axis(("M",), "grid"),
                                                Axis(("D",), "looped"),
                                                Axis(("N",), "looped"),
                                            ),
                                            (
                                                Operand("queries", (("M",), ("D",)), ("M", "D")),
                                                Operand("points", (("D",), ("N",)), ("N", "D")),
                                                Operand("density", (("M",),), ("M",), written=True),
                                            ),
                                            scalars=(
                                                Scalar("div_bandwidth", "float", "call"),
                                                Scalar("n_count", "float", "plan"),
                                                Scalar(
                                                    "pow_bandwidth",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=2,
                                            accumulators=2,
                                            pairs=True,
                                            folds=(1, 2),
                                            gathers=True,
                                            phased=True,
                                        ),
                                    ),
                                    "nested_split": (
                                        Kernel(
                                            "gaussian_density_forward_tiles_nested_split",
                                            "7d7f7f54de6f",
                                            (
                                                Axis(("M",), "grid"),
                                                Axis(("D",), "looped"),
                                                Axis(("N",), "split", part="n_piece_2"),
                                            ),
                                            (
                                                Operand("queries", (("M",), ("D",)), ("M", "D")),
                                                Operand("points", (("D",), ("N",)), ("N", "D")),
                                                Operand(
                                                    "sum_kernel_parts_2",
                                                    (("M",), ("n_piece_2",)),
                                                    ("M",),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(Scalar("div_bandwidth", "float", "call"),),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=2,
                                            accumulators=2,
                                            pairs=True,
                                            folds=(1, 2),
                                            gathers=True,
                                            phased=True,
                                        ),
                                        Kernel(
                                            "gaussian_density_forward_tiles_nested_split_finish",
                                            "1154fc6be8ee",
                                            (Axis(("n_piece_2",), "looped"), Axis(("M",), "grid")),
                                            (
                                                Operand(
                                                    "sum_kernel_parts_2",
                                                    (("n_piece_2",), ("M",)),
                                                    ("n_piece_2", "M"),
                                                ),
                                                Operand("density", (("M",),), ("M",), written=True),
                                            ),
                                            scalars=(
                                                Scalar("n_count", "float", "plan"),
                                                Scalar(
                                                    "pow_bandwidth",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(0,),
                                        ),
                                    ),
                                },
                                "streamed",
                            ),
                        ),
                        "staged": (
                            Stage(
                                "gaussian_density_forward_staged1_slices",
                                {
                                    "sliced": (
                                        Stage(
                                            "gaussian_density_forward_staged1",
                                            {
                                                "looped": (
                                                    Kernel(
                                                        "gaussian_density_forward_staged1_looped",
                                                        "78794dd336bc",
                                                        (
                                                            Axis(("M",), "grid"),
                                                            Axis(("N",), "grid"),
                                                            Axis(("D",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "queries",
                                                                (("M",), ("D",)),
                                                                ("M", "D"),
                                                            ),
                                                            Operand(
                                                                "points",
                                                                (("N",), ("D",)),
                                                                ("N", "D"),
                                                            ),
                                                            Operand(
                                                                "kernel",
                                                                (("M",), ("N",)),
                                                                ("M", "N"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar(
                                                                "div_bandwidth",
                                                                "float",
                                                                "call",
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        reductions=1,
                                                        accumulators=1,
                                                        folds=(2,),
                                                    ),
                                                ),
                                                "split": (
                                                    Kernel(
                                                        "gaussian_density_forward_staged1_split",
                                                        "4d394b42c537",
                                                        (
                                                            Axis(("M",), "grid"),
                                                            Axis(("N",), "grid"),
                                                            Axis(("D",), "split", part="d_piece"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "queries",
                                                                (("M",), ("D",)),
                                                                ("M", "D"),
                                                            ),
                                                            Operand(
                                                                "points",
                                                                (("N",), ("D",)),
                                                                ("N", "D"),
                                                            ),
                                                            Operand(
                                                                "sum_offset_parts",
                                                                (("M",), ("N",), ("d_piece",)),
                                                                ("M", "N"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        reductions=1,
                                                        accumulators=1,
                                                        folds=(2,),
                                                    ),
                                                    Kernel(
                                                        "gaussian_density_forward_staged1_split_finish",
                                                        "52bc48b26337",
                                                        (
                                                            Axis(("d_piece",), "looped"),
                                                            Axis(("M", "N"), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "sum_offset_parts",
                                                                (("d_piece",), ("M", "N")),
                                                                ("d_piece", "M", "N"),
                                                            ),
                                                            Operand(
                                                                "kernel",
                                                                (("M", "N"),),
                                                                ("M", "N"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar(
                                                                "div_bandwidth",
                                                                "float",
                                                                "call",
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        reductions=1,
                                                        accumulators=1,
                                                        folds=(0,),
                                                    ),
                                                ),
                                            },
                                            "looped",
                                        ),
                                        Stage(
                                            "gaussian_density_forward_staged2",
                                            {
                                                "looped": (
                                                    Kernel(
                                                        "gaussian_density_forward_staged2_looped",
                                                        "6f1f209cf341",
                                                        (
                                                            Axis(("M",), "grid"),
                                                            Axis(("N",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "kernel",
                                                                (("M",), ("N",)),
                                                                ("M", "N"),
                                                            ),
                                                            Operand(
                                                                "density",
                                                                (("M",),),
                                                                ("M",),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar("n_count", "float", "plan"),
                                                            Scalar(
                                                                "pow_bandwidth",
                                                                "float",
                                                                "call",
                                                                sized=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        reductions=1,
                                                        accumulators=1,
                                                        folds=(1,),
                                                    ),
                                                ),
                                                "peeled": (
                                                    Kernel(
                                                        "gaussian_density_forward_staged2_peeled",
                                                        "b478a57e56fc",
                                                        (
                                                            Axis(("M",), "single"),
                                                            Axis(("N",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "kernel",
                                                                (("M",), ("N",)),
                                                                ("M", "N"),
                                                            ),
                                                            Operand(
                                                                "density",
                                                                (("M",),),
                                                                ("M",),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar("n_count", "float", "plan"),
                                                            Scalar(
                                                                "pow_bandwidth",
                                                                "float",
                                                                "call",
                                                                sized=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        reductions=1,
                                                        accumulators=1,
                                                        peeled=("kernel",),
                                                        folds=(1,),
                                                    ),
                                                ),
                                                "split": (
                                                    Kernel(
                                                        "gaussian_density_forward_staged2_split",
                                                        "cf089bf95c06",
                                                        (
                                                            Axis(("M",), "grid"),
                                                            Axis(("N",), "split", part="n_piece_3"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "kernel",
                                                                (("M",), ("N",)),
                                                                ("M", "N"),
                                                            ),
                                                            Operand(
                                                                "sum_kernel_parts_3",
                                                                (("M",), ("n_piece_3",)),
                                                                ("M",),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        reductions=1,
                                                        accumulators=1,
                                                        folds=(1,),
                                                    ),
                                                    Kernel(
                                                        "gaussian_density_forward_staged2_split_finish",
                                                        "22d22e661884",
                                                        (
                                                            Axis(("n_piece_3",), "looped"),
                                                            Axis(("M",), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "sum_kernel_parts_3",
                                                                (("n_piece_3",), ("M",)),
                                                                ("n_piece_3", "M"),
                                                            ),
                                                            Operand(
                                                                "density",
                                                                (("M",),),
                                                                ("M",),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar("n_count", "float", "plan"),
                                                            Scalar(
                                                                "pow_bandwidth",
                                                                "float",
                                                                "call",
                                                                sized=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        reductions=1,
                                                        accumulators=1,
                                                        folds=(0,),
                                                    ),
                                                ),
                                            },
                                            "looped",
                                        ),
                                    ),
                                },
                                "sliced",
                                slices=Slices(
                                    {"M": "M_start"},
                                    ("kernel", "sum_offset_parts", "sum_kernel_parts_3"),
                                ),
                            ),
                        ),
                    },
                    "staged",
                ),
            ),
        ),
        Program(
            (
                Declared("queries", "float32", ("M", "D")),
                Declared("points", "float32", ("N", "D")),
                Declared("d_density", "float32", ("M",)),
            ),
            (
                Declared("d_queries", "float32", ("M", "D"), optional=True),
                Declared("d_points", "float32", ("N", "D"), optional=True),
            ),
            (
                Declared("sum_kernel_parts", "_float", ("n_piece", "M", "D")),
                Declared("d_points_parts", "_float", ("m_piece", "N", "D")),
                Declared("sum_kernel", "_float", ("M", "D")),
                Declared("sum_kernel_total", "_float", ("M", "D")),
                Declared("mul_d_kernel", "_float", ("M", "N")),
                Declared("sum_kernel_parts_2", "_float", ("n_piece_2", "M", "D")),
                Declared("mul_kernel", "_float", ("M", "N")),
                Declared("sum_offset_parts", "_float", ("d_piece", "M", "N")),
                Declared("sum_mul_kernel_parts", "_float", ("n_piece_3", "M", "D")),
                Declared("d_points_parts_2", "_float", ("m_piece_2", "N", "D")),
                Declared("mul_d_kernel_2", "_float", ("M", "N")),
                Declared("sum_kernel_parts_3", "_float", ("n_piece_4", "M", "D")),
                Declared("mul_kernel_2", "_float", ("M", "N")),
                Declared("sum_offset_parts_2", "_float", ("d_piece_2", "M", "N")),
                Declared("sum_mul_kernel_2_parts", "_float", ("n_piece_5", "M", "D")),
                Declared("d_points_parts_3", "_float", ("m_piece_3", "N", "D")),
            ),
            gaussian_density_backward_scalars,
            (
                Stage(
                    "gaussian_density_backward",
                    {
                        "streamed": (
                            Stage(
                                "gaussian_density_backward_tiles1",
                                {
                                    "streamed": (
                                        Kernel(
                                            "gaussian_density_backward_tiles1_streamed",
                                            "d930c0149b4e",
                                            (
                                                Axis(("M",), "grid"),
                                                Axis(("D",), "resident"),
                                                Axis(("N",), "looped"),
                                            ),
                                            (
                                                Operand("queries", (("M",), ("D",)), ("M", "D")),
                                                Operand("points", (("D",), ("N",)), ("N", "D")),
                                                Operand("d_density", (("M",),), ("M",)),
                                                Operand(
                                                    "d_queries",
                                                    (("M",), ("D",)),
                                                    ("M", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("div_bandwidth", "float", "call"),
                                                Scalar(
                                                    "div_bandwidth_2",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar("div_n_count", "float", "plan"),
                                                Scalar("gt_n_count", "bool", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=2,
                                            accumulators=1,
                                            pairs=True,
                                            folds=(2,),
                                            gathers=True,
                                            phased=True,
                                        ),
                                    ),
                                    "streamed_split": (
                                        Kernel(
                                            "gaussian_density_backward_tiles1_streamed_split",
                                            "8f10351bae9d",
                                            (
                                                Axis(("M",), "grid"),
                                                Axis(("D",), "resident"),
                                                Axis(("N",), "split", part="n_piece"),
                                            ),
                                            (
                                                Operand("queries", (("M",), ("D",)), ("M", "D")),
                                                Operand("points", (("D",), ("N",)), ("N", "D")),
                                                Operand(
                                                    "sum_kernel_parts",
                                                    (("M",), ("D",), ("n_piece",)),
                                                    ("M", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(Scalar("div_bandwidth", "float", "call"),),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=2,
                                            accumulators=1,
                                            pairs=True,
                                            folds=(2,),
                                            gathers=True,
                                            phased=True,
                                        ),
                                        Kernel(
                                            "gaussian_density_backward_tiles1_streamed_split_finish",
                                            "a2b3c6f8deab",
                                            (
                                                Axis(("n_piece",), "looped"),
                                                Axis(("M",), "grid"),
                                                Axis(("D",), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "sum_kernel_parts",
                                                    (("n_piece",), ("M",), ("D",)),
                                                    ("n_piece", "M", "D"),
                                                ),
                                                Operand("d_density", (("M",),), ("M",)),
                                                Operand(
                                                    "d_queries",
                                                    (("M",), ("D",)),
                                                    ("M", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar(
                                                    "div_bandwidth_2",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar("div_n_count", "float", "plan"),
                                                Scalar("gt_n_count", "bool", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(0,),
                                        ),
                                    ),
                                },
                                "streamed",
                            ),
                            Stage(
                                "gaussian_density_backward_tiles2",
                                {
                                    "streamed": (
                                        Kernel(
                                            "gaussian_density_backward_tiles2_streamed",
                                            "6ba9bbcba26b",
                                            (
                                                Axis(("N",), "grid"),
                                                Axis(("D",), "resident"),
                                                Axis(("M",), "looped"),
                                            ),
                                            (
                                                Operand("queries", (("D",), ("M",)), ("M", "D")),
                                                Operand("points", (("N",), ("D",)), ("N", "D")),
                                                Operand("d_density", (("M",),), ("M",)),
                                                Operand(
                                                    "d_points",
                                                    (("N",), ("D",)),
                                                    ("N", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("div_bandwidth", "float", "call"),
                                                Scalar(
                                                    "div_bandwidth_2",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar("div_n_count", "float", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=2,
                                            accumulators=1,
                                            pairs=True,
                                            folds=(2,),
                                            gathers=True,
                                            phased=True,
                                        ),
                                    ),
                                    "streamed_split": (
                                        Kernel(
                                            "gaussian_density_backward_tiles2_streamed_split",
                                            "f2de73f9c74c",
                                            (
                                                Axis(("N",), "grid"),
                                                Axis(("D",), "resident"),
                                                Axis(("M",), "split", part="m_piece"),
                                            ),
                                            (
                                                Operand("queries", (("D",), ("M",)), ("M", "D")),
                                                Operand("points", (("N",), ("D",)), ("N", "D")),
                                                Operand("d_density", (("M",),), ("M",)),
                                                Operand(
                                                    "d_points_parts",
                                                    (("N",), ("D",), ("m_piece",)),
                                                    ("N", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("div_bandwidth", "float", "call"),
                                                Scalar(
                                                    "div_bandwidth_2",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar("div_n_count", "float", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=2,
                                            accumulators=1,
                                            pairs=True,
                                            folds=(2,),
                                            gathers=True,
                                            phased=True,
                                        ),
                                        Kernel(
                                            "gaussian_density_backward_tiles2_streamed_split_finish",
                                            "86c2ad28fcf9",
                                            (
                                                Axis(("m_piece",), "looped"),
                                                Axis(("N", "D"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "d_points_parts",
                                                    (("m_piece",), ("N", "D")),
                                                    ("m_piece", "N", "D"),
                                                ),
                                                Operand(
                                                    "d_points",
                                                    (("N", "D"),),
                                                    ("N", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(0,),
                                        ),
                                    ),
                                },
                                "streamed",
                            ),
                        ),
                        "staged": (
                            Stage(
                                "gaussian_density_backward_staged1_slices",
                                {
                                    "sliced": (
                                        Stage(
                                            "gaussian_density_backward_staged1",
                                            {
                                                "walk": (
                                                    Kernel(
                                                        "gaussian_density_backward_staged1_walk",
                                                        "cefb33c0d340",
                                                        (
                                                            Axis(("M",), "grid"),
                                                            Axis(("N",), "split", part="n_piece_2"),
                                                            Axis(("D",), "resident"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "queries",
                                                                (("M",), ("D",)),
                                                                ("M", "D"),
                                                            ),
                                                            Operand(
                                                                "points",
                                                                (("N",), ("D",)),
                                                                ("N", "D"),
                                                            ),
                                                            Operand("d_density", (("M",),), ("M",)),
                                                            Operand(
                                                                "mul_d_kernel",
                                                                (("M",), ("N",)),
                                                                ("M", "N"),
                                                                written=True,
                                                            ),
                                                            Operand(
                                                                "sum_kernel_parts_2",
                                                                (("M",), ("D",), ("n_piece_2",)),
                                                                ("M", "D"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar(
                                                                "div_bandwidth",
                                                                "float",
                                                                "call",
                                                            ),
                                                            Scalar(
                                                                "div_bandwidth_2",
                                                                "float",
                                                                "call",
                                                                sized=True,
                                                            ),
                                                            Scalar("div_n_count", "float", "plan"),
                                                            Scalar(
                                                                "has_d_points",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                            Scalar(
                                                                "has_d_queries",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        reductions=2,
                                                        accumulators=1,
                                                        folds=(1,),
                                                    ),
                                                    Kernel(
                                                        "gaussian_density_backward_staged1_walk_finish",
                                                        "b94096c04ee4",
                                                        (
                                                            Axis(("n_piece_2",), "looped"),
                                                            Axis(("M", "D"), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "sum_kernel_parts_2",
                                                                (("n_piece_2",), ("M", "D")),
                                                                ("n_piece_2", "M", "D"),
                                                            ),
                                                            Operand(
                                                                "sum_kernel",
                                                                (("M", "D"),),
                                                                ("M", "D"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        reductions=1,
                                                        accumulators=1,
                                                        folds=(0,),
                                                    ),
                                                ),
                                                "wide": (
                                                    Kernel(
                                                        "gaussian_density_backward_staged1_wide",
                                                        "5e44044f9f52",
                                                        (
                                                            Axis(("M",), "grid"),
                                                            Axis(("N",), "split", part="n_piece_2"),
                                                            Axis(("D",), "resident"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "queries",
                                                                (("M",), ("D",)),
                                                                ("M", "D"),
                                                            ),
                                                            Operand(
                                                                "points",
                                                                (("N",), ("D",)),
                                                                ("N", "D"),
                                                            ),
                                                            Operand("d_density", (("M",),), ("M",)),
                                                            Operand(
                                                                "mul_d_kernel",
                                                                (("M",), ("N",)),
                                                                ("M", "N"),
                                                                written=True,
                                                            ),
                                                            Operand(
                                                                "sum_kernel_parts_2",
                                                                (("M",), ("D",), ("n_piece_2",)),
                                                                ("M", "D"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar(
                                                                "div_bandwidth",
                                                                "float",
                                                                "call",
                                                            ),
                                                            Scalar(
                                                                "div_bandwidth_2",
                                                                "float",
                                                                "call",
                                                                sized=True,
                                                            ),
                                                            Scalar("div_n_count", "float", "plan"),
                                                            Scalar(
                                                                "has_d_points",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                            Scalar(
                                                                "has_d_queries",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        reductions=2,
                                                        accumulators=1,
                                                        folds=(1,),
                                                    ),
                                                    Kernel(
                                                        "gaussian_density_backward_staged1_walk_finish",
                                                        "b94096c04ee4",
                                                        (
                                                            Axis(("n_piece_2",), "looped"),
                                                            Axis(("M", "D"), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "sum_kernel_parts_2",
                                                                (("n_piece_2",), ("M", "D")),
                                                                ("n_piece_2", "M", "D"),
                                                            ),
                                                            Operand(
                                                                "sum_kernel",
                                                                (("M", "D"),),
                                                                ("M", "D"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        reductions=1,
                                                        accumulators=1,
                                                        folds=(0,),
                                                    ),
                                                ),
                                                "held": (
                                                    Kernel(
                                                        "gaussian_density_backward_staged1_held",
                                                        "a6f7edf64b47",
                                                        (
                                                            Axis(("M",), "grid"),
                                                            Axis(("N",), "resident"),
                                                            Axis(("D",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "queries",
                                                                (("M",), ("D",)),
                                                                ("M", "D"),
                                                            ),
                                                            Operand(
                                                                "points",
                                                                (("N",), ("D",)),
                                                                ("N", "D"),
                                                            ),
                                                            Operand(
                                                                "sum_kernel",
                                                                (("M",), ("D",)),
                                                                ("M", "D"),
                                                                written=True,
                                                            ),
                                                            Operand("d_density", (("M",),), ("M",)),
                                                            Operand(
                                                                "mul_d_kernel",
                                                                (("M",), ("N",)),
                                                                ("M", "N"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar(
                                                                "div_bandwidth",
                                                                "float",
                                                                "call",
                                                            ),
                                                            Scalar(
                                                                "has_d_queries",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                            Scalar(
                                                                "div_bandwidth_2",
                                                                "float",
                                                                "call",
                                                                sized=True,
                                                            ),
                                                            Scalar("div_n_count", "float", "plan"),
                                                            Scalar(
                                                                "has_d_points",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=2,
                                                        reductions=2,
                                                        accumulators=1,
                                                        folds=(2,),
                                                    ),
                                                ),
                                                "apart": (
                                                    Stage(
                                                        "gaussian_density_backward_staged1_apart1",
                                                        {
                                                            "looped": (
                                                                Kernel(
                                                                    "gaussian_density_backward_staged1_apart1_looped",
                                                                    "b50495f07ffd",
                                                                    (
                                                                        Axis(("M",), "grid"),
                                                                        Axis(("N",), "grid"),
                                                                        Axis(("D",), "looped"),
                                                                    ),
                                                                    (
                                                                        Operand(
                                                                            "queries",
                                                                            (("M",), ("D",)),
                                                                            ("M", "D"),
                                                                        ),
                                                                        Operand(
                                                                            "points",
                                                                            (("N",), ("D",)),
                                                                            ("N", "D"),
                                                                        ),
                                                                        Operand(
                                                                            "d_density",
                                                                            (("M",),),
                                                                            ("M",),
                                                                        ),
                                                                        Operand(
                                                                            "mul_d_kernel",
                                                                            (("M",), ("N",)),
                                                                            ("M", "N"),
                                                                            written=True,
                                                                        ),
                                                                        Operand(
                                                                            "mul_kernel",
                                                                            (("M",), ("N",)),
                                                                            ("M", "N"),
                                                                            written=True,
                                                                        ),
                                                                    ),
                                                                    scalars=(
                                                                        Scalar(
                                                                            "div_bandwidth",
                                                                            "float",
                                                                            "call",
                                                                        ),
                                                                        Scalar(
                                                                            "div_bandwidth_2",
                                                                            "float",
                                                                            "call",
                                                                            sized=True,
                                                                        ),
                                                                        Scalar(
                                                                            "div_n_count",
                                                                            "float",
                                                                            "plan",
                                                                        ),
                                                                        Scalar(
                                                                            "has_d_points",
                                                                            "bool",
                                                                            "variant",
                                                                        ),
                                                                        Scalar(
                                                                            "has_d_queries",
                                                                            "bool",
                                                                            "variant",
                                                                        ),
                                                                    ),
                                                                    dtypes=("_index", "_float"),
                                                                    passes=1,
                                                                    reductions=1,
                                                                    accumulators=1,
                                                                    folds=(2,),
                                                                ),
                                                            ),
                                                            "split": (
                                                                Kernel(
                                                                    "gaussian_density_backward_staged1_apart1_split",
                                                                    "4d394b42c537",
                                                                    (
                                                                        Axis(("M",), "grid"),
                                                                        Axis(("N",), "grid"),
                                                                        Axis(
                                                                            ("D",),
                                                                            "split",
                                                                            part="d_piece",
                                                                        ),
                                                                    ),
                                                                    (
                                                                        Operand(
                                                                            "queries",
                                                                            (("M",), ("D",)),
                                                                            ("M", "D"),
                                                                        ),
                                                                        Operand(
                                                                            "points",
                                                                            (("N",), ("D",)),
                                                                            ("N", "D"),
                                                                        ),
                                                                        Operand(
                                                                            "sum_offset_parts",
                                                                            (
                                                                                ("M",),
                                                                                ("N",),
                                                                                ("d_piece",),
                                                                            ),
                                                                            ("M", "N"),
                                                                            written=True,
                                                                        ),
                                                                    ),
                                                                    dtypes=("_index", "_float"),
                                                                    passes=1,
                                                                    reductions=1,
                                                                    accumulators=1,
                                                                    folds=(2,),
                                                                ),
                                                                Kernel(
                                                                    "gaussian_density_backward_staged1_apart1_split_finish",
                                                                    "c06d737fd34d",
                                                                    (
                                                                        Axis(
                                                                            ("d_piece",),
                                                                            "looped",
                                                                        ),
                                                                        Axis(("M",), "grid"),
                                                                        Axis(("N",), "grid"),
                                                                    ),
                                                                    (
                                                                        Operand(
                                                                            "sum_offset_parts",
                                                                            (
                                                                                ("d_piece",),
                                                                                ("M",),
                                                                                ("N",),
                                                                            ),
                                                                            ("d_piece", "M", "N"),
                                                                        ),
                                                                        Operand(
                                                                            "d_density",
                                                                            (("M",),),
                                                                            ("M",),
                                                                        ),
                                                                        Operand(
                                                                            "mul_d_kernel",
                                                                            (("M",), ("N",)),
                                                                            ("M", "N"),
                                                                            written=True,
                                                                        ),
                                                                        Operand(
                                                                            "mul_kernel",
                                                                            (("M",), ("N",)),
                                                                            ("M", "N"),
                                                                            written=True,
                                                                        ),
                                                                    ),
                                                                    scalars=(
                                                                        Scalar(
                                                                            "div_bandwidth_2",
                                                                            "float",
                                                                            "call",
                                                                            sized=True,
                                                                        ),
                                                                        Scalar(
                                                                            "div_n_count",
                                                                            "float",
                                                                            "plan",
                                                                        ),
                                                                        Scalar(
                                                                            "div_bandwidth",
                                                                            "float",
                                                                            "call",
                                                                        ),
                                                                        Scalar(
                                                                            "has_d_points",
                                                                            "bool",
                                                                            "variant",
                                                                        ),
                                                                        Scalar(
                                                                            "has_d_queries",
                                                                            "bool",
                                                                            "variant",
                                                                        ),
                                                                    ),
                                                                    dtypes=("_index", "_float"),
                                                                    passes=1,
                                                                    reductions=1,
                                                                    accumulators=1,
                                                                    folds=(0,),
                                                                ),
                                                            ),
                                                        },
                                                        "looped",
                                                    ),
                                                    Stage(
                                                        "gaussian_density_backward_staged1_apart2",
                                                        {
                                                            "looped": (
                                                                Kernel(
                                                                    "gaussian_density_backward_staged1_apart2_looped",
                                                                    "9c65f1122e44",
                                                                    (
                                                                        Axis(("M",), "grid"),
                                                                        Axis(("D",), "grid"),
                                                                        Axis(("N",), "looped"),
                                                                    ),
                                                                    (
                                                                        Operand(
                                                                            "queries",
                                                                            (("M",), ("D",)),
                                                                            ("M", "D"),
                                                                        ),
                                                                        Operand(
                                                                            "points",
                                                                            (("D",), ("N",)),
                                                                            ("N", "D"),
                                                                        ),
                                                                        Operand(
                                                                            "mul_kernel",
                                                                            (("M",), ("N",)),
                                                                            ("M", "N"),
                                                                        ),
                                                                        Operand(
                                                                            "sum_kernel",
                                                                            (("M",), ("D",)),
                                                                            ("M", "D"),
                                                                            written=True,
                                                                        ),
                                                                    ),
                                                                    dtypes=("_index", "_float"),
                                                                    passes=1,
                                                                    reductions=1,
                                                                    accumulators=1,
                                                                    folds=(2,),
                                                                ),
                                                            ),
                                                            "split": (
                                                                Kernel(
                                                                    "gaussian_density_backward_staged1_apart2_split",
                                                                    "70e1149a40a7",
                                                                    (
                                                                        Axis(("M",), "grid"),
                                                                        Axis(("D",), "grid"),
                                                                        Axis(
                                                                            ("N",),
                                                                            "split",
                                                                            part="n_piece_3",
                                                                        ),
                                                                    ),
                                                                    (
                                                                        Operand(
                                                                            "queries",
                                                                            (("M",), ("D",)),
                                                                            ("M", "D"),
                                                                        ),
                                                                        Operand(
                                                                            "points",
                                                                            (("D",), ("N",)),
                                                                            ("N", "D"),
                                                                        ),
                                                                        Operand(
                                                                            "mul_kernel",
                                                                            (("M",), ("N",)),
                                                                            ("M", "N"),
                                                                        ),
                                                                        Operand(
                                                                            "sum_mul_kernel_parts",
                                                                            (
                                                                                ("M",),
                                                                                ("D",),
                                                                                ("n_piece_3",),
                                                                            ),
                                                                            ("M", "D"),
                                                                            written=True,
                                                                        ),
                                                                    ),
                                                                    dtypes=("_index", "_float"),
                                                                    passes=1,
                                                                    reductions=1,
                                                                    accumulators=1,
                                                                    folds=(2,),
                                                                ),
                                                                Kernel(
                                                                    "gaussian_density_backward_staged1_apart2_split_finish",
                                                                    "8d794cf4a0b8",
                                                                    (
                                                                        Axis(
                                                                            ("n_piece_3",),
                                                                            "looped",
                                                                        ),
                                                                        Axis(("M", "D"), "grid"),
                                                                    ),
                                                                    (
                                                                        Operand(
                                                                            "sum_mul_kernel_parts",
                                                                            (
                                                                                ("n_piece_3",),
                                                                                ("M", "D"),
                                                                            ),
                                                                            ("n_piece_3", "M", "D"),
                                                                        ),
                                                                        Operand(
                                                                            "sum_kernel",
                                                                            (("M", "D"),),
                                                                            ("M", "D"),
                                                                            written=True,
                                                                        ),
                                                                    ),
                                                                    dtypes=("_index", "_float"),
                                                                    passes=1,
                                                                    reductions=1,
                                                                    accumulators=1,
                                                                    folds=(0,),
                                                                ),
                                                            ),
                                                        },
                                                        "looped",
                                                    ),
                                                ),
                                            },
                                            "apart",
                                        ),
                                        Stage(
                                            "gaussian_density_backward_staged2",
                                            {
                                                "looped": (
                                                    Kernel(
                                                        "gaussian_density_backward_staged2_looped",
                                                        "5da2b0dda4b4",
                                                        (
                                                            Axis(("N",), "grid"),
                                                            Axis(("D",), "grid"),
                                                            Axis(("M",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "queries",
                                                                (("D",), ("M",)),
                                                                ("M", "D"),
                                                            ),
                                                            Operand(
                                                                "points",
                                                                (("N",), ("D",)),
                                                                ("N", "D"),
                                                            ),
                                                            Operand(
                                                                "mul_d_kernel",
                                                                (("N",), ("M",)),
                                                                ("M", "N"),
                                                            ),
                                                            Operand(
                                                                "d_points",
                                                                (("N",), ("D",)),
                                                                ("N", "D"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        reductions=1,
                                                        accumulators=1,
                                                        folds=(2,),
                                                    ),
                                                ),
                                                "split": (
                                                    Kernel(
                                                        "gaussian_density_backward_staged2_split",
                                                        "e7864c9d3ea1",
                                                        (
                                                            Axis(("N",), "grid"),
                                                            Axis(("D",), "grid"),
                                                            Axis(("M",), "split", part="m_piece_2"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "queries",
                                                                (("D",), ("M",)),
                                                                ("M", "D"),
                                                            ),
                                                            Operand(
                                                                "points",
                                                                (("N",), ("D",)),
                                                                ("N", "D"),
                                                            ),
                                                            Operand(
                                                                "mul_d_kernel",
                                                                (("N",), ("M",)),
                                                                ("M", "N"),
                                                            ),
                                                            Operand(
                                                                "d_points_parts_2",
                                                                (("N",), ("D",), ("m_piece_2",)),
                                                                ("N", "D"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        reductions=1,
                                                        accumulators=1,
                                                        folds=(2,),
                                                    ),
                                                    Kernel(
                                                        "gaussian_density_backward_staged2_split_finish",
                                                        "ed3a535cdcab",
                                                        (
                                                            Axis(("m_piece_2",), "looped"),
                                                            Axis(("N", "D"), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "d_points_parts_2",
                                                                (("m_piece_2",), ("N", "D")),
                                                                ("m_piece_2", "N", "D"),
                                                            ),
                                                            Operand(
                                                                "d_points",
                                                                (("N", "D"),),
                                                                ("N", "D"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        reductions=1,
                                                        accumulators=1,
                                                        folds=(0,),
                                                    ),
                                                ),
                                            },
                                            "looped",
                                        ),
                                        Stage(
                                            "gaussian_density_backward_staged3",
                                            {
                                                "pointwise": (
                                                    Kernel(
                                                        "gaussian_density_backward_staged3_pointwise",
                                                        "d95a440b4f2e",
                                                        (Axis(("M", "D"), "grid"),),
                                                        (
                                                            Operand(
                                                                "sum_kernel",
                                                                (("M", "D"),),
                                                                ("M", "D"),
                                                            ),
                                                            Operand(
                                                                "sum_kernel_total",
                                                                (("M", "D"),),
                                                                ("M", "D"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar(
                                                                "eq_n_start_count",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                    ),
                                                ),
                                                "peeled": (
                                                    Kernel(
                                                        "gaussian_density_backward_staged3_peeled",
                                                        "7d1b27e4f385",
                                                        (Axis(("M", "D"), "grid"),),
                                                        (
                                                            Operand(
                                                                "sum_kernel",
                                                                (("M", "D"),),
                                                                ("M", "D"),
                                                            ),
                                                            Operand(
                                                                "sum_kernel_total",
                                                                (("M", "D"),),
                                                                ("M", "D"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar(
                                                                "eq_n_start_count",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        peeled=("sum_kernel", "sum_kernel_total"),
                                                    ),
                                                ),
                                                "transposed": (
                                                    Kernel(
                                                        "gaussian_density_backward_staged3_transposed",
                                                        "e254a83d7c37",
                                                        (
                                                            Axis(("M",), "grid"),
                                                            Axis(("D",), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "sum_kernel",
                                                                (("M",), ("D",)),
                                                                ("M", "D"),
                                                            ),
                                                            Operand(
                                                                "sum_kernel_total",
                                                                (("M",), ("D",)),
                                                                ("M", "D"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar(
                                                                "eq_n_start_count",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                    ),
                                                ),
                                            },
                                            "pointwise",
                                        ),
                                    ),
                                },
                                "sliced",
                                slices=Slices(
                                    {"N": "N_start"},
                                    (
                                        "mul_d_kernel",
                                        "sum_kernel_parts_2",
                                        "mul_kernel",
                                        "sum_offset_parts",
                                        "sum_mul_kernel_parts",
                                        "d_points_parts_2",
                                        "sum_kernel",
                                    ),
                                ),
                            ),
                            Stage(
                                "gaussian_density_backward_staged4",
                                {
                                    "pointwise": (
                                        Kernel(
                                            "gaussian_density_backward_staged4_pointwise",
                                            "532bf716d223",
                                            (Axis(("M",), "grid"), Axis(("D",), "grid")),
                                            (
                                                Operand(
                                                    "sum_kernel_total",
                                                    (("M",), ("D",)),
                                                    ("M", "D"),
                                                ),
                                                Operand("d_density", (("M",),), ("M",)),
                                                Operand(
                                                    "d_queries",
                                                    (("M",), ("D",)),
                                                    ("M", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar(
                                                    "div_bandwidth_2",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar("div_n_count", "float", "plan"),
                                                Scalar("gt_n_count", "bool", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                        ),
                                    ),
                                    "peeled": (
                                        Kernel(
                                            "gaussian_density_backward_staged4_peeled",
                                            "ce90a61414d6",
                                            (Axis(("M",), "single"), Axis(("D",), "grid")),
                                            (
                                                Operand(
                                                    "sum_kernel_total",
                                                    (("M",), ("D",)),
                                                    ("M", "D"),
                                                ),
                                                Operand("d_density", (("M",),), ("M",)),
                                                Operand(
                                                    "d_queries",
                                                    (("D",), ("M",)),
                                                    ("M", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar(
                                                    "div_bandwidth_2",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar("div_n_count", "float", "plan"),
                                                Scalar("gt_n_count", "bool", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            peeled=("sum_kernel_total", "d_queries"),
                                        ),
                                    ),
                                },
                                "pointwise",
                            ),
                        ),
                        "whole": (
                            Stage(
                                "gaussian_density_backward_whole1",
                                {
                                    "walk": (
                                        Kernel(
                                            "gaussian_density_backward_whole1_walk",
                                            "bc5f87409eac",
                                            (
                                                Axis(("M",), "grid"),
                                                Axis(("N",), "split", part="n_piece_4"),
                                                Axis(("D",), "resident"),
                                            ),
                                            (
                                                Operand("queries", (("M",), ("D",)), ("M", "D")),
                                                Operand("points", (("N",), ("D",)), ("N", "D")),
                                                Operand("d_density", (("M",),), ("M",)),
                                                Operand(
                                                    "mul_d_kernel_2",
                                                    (("M",), ("N",)),
                                                    ("M", "N"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "sum_kernel_parts_3",
                                                    (("M",), ("D",), ("n_piece_4",)),
                                                    ("M", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("div_bandwidth", "float", "call"),
                                                Scalar(
                                                    "div_bandwidth_2",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar("div_n_count", "float", "plan"),
                                                Scalar("has_d_points", "bool", "variant"),
                                                Scalar("has_d_queries", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=2,
                                            accumulators=1,
                                            folds=(1,),
                                        ),
                                        Kernel(
                                            "gaussian_density_backward_whole1_walk_finish",
                                            "7f38a27f79f7",
                                            (
                                                Axis(("n_piece_4",), "looped"),
                                                Axis(("M",), "grid"),
                                                Axis(("D",), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "sum_kernel_parts_3",
                                                    (("n_piece_4",), ("M",), ("D",)),
                                                    ("n_piece_4", "M", "D"),
                                                ),
                                                Operand("d_density", (("M",),), ("M",)),
                                                Operand(
                                                    "d_queries",
                                                    (("M",), ("D",)),
                                                    ("M", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar(
                                                    "div_bandwidth_2",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar("div_n_count", "float", "plan"),
                                                Scalar("gt_n_count", "bool", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(0,),
                                        ),
                                    ),
                                    "wide": (
                                        Kernel(
                                            "gaussian_density_backward_whole1_wide",
                                            "874d722f960f",
                                            (
                                                Axis(("M",), "grid"),
                                                Axis(("N",), "split", part="n_piece_4"),
                                                Axis(("D",), "resident"),
                                            ),
                                            (
                                                Operand("queries", (("M",), ("D",)), ("M", "D")),
                                                Operand("points", (("N",), ("D",)), ("N", "D")),
                                                Operand("d_density", (("M",),), ("M",)),
                                                Operand(
                                                    "mul_d_kernel_2",
                                                    (("M",), ("N",)),
                                                    ("M", "N"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "sum_kernel_parts_3",
                                                    (("M",), ("D",), ("n_piece_4",)),
                                                    ("M", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("div_bandwidth", "float", "call"),
                                                Scalar(
                                                    "div_bandwidth_2",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar("div_n_count", "float", "plan"),
                                                Scalar("has_d_points", "bool", "variant"),
                                                Scalar("has_d_queries", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=2,
                                            accumulators=1,
                                            folds=(1,),
                                        ),
                                        Kernel(
                                            "gaussian_density_backward_whole1_walk_finish",
                                            "7f38a27f79f7",
                                            (
                                                Axis(("n_piece_4",), "looped"),
                                                Axis(("M",), "grid"),
                                                Axis(("D",), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "sum_kernel_parts_3",
                                                    (("n_piece_4",), ("M",), ("D",)),
                                                    ("n_piece_4", "M", "D"),
                                                ),
                                                Operand("d_density", (("M",),), ("M",)),
                                                Operand(
                                                    "d_queries",
                                                    (("M",), ("D",)),
                                                    ("M", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar(
                                                    "div_bandwidth_2",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar("div_n_count", "float", "plan"),
                                                Scalar("gt_n_count", "bool", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(0,),
                                        ),
                                    ),
                                    "held": (
                                        Kernel(
                                            "gaussian_density_backward_whole1_held",
                                            "6a0d369e31f2",
                                            (
                                                Axis(("M",), "grid"),
                                                Axis(("N",), "resident"),
                                                Axis(("D",), "looped"),
                                            ),
                                            (
                                                Operand("queries", (("M",), ("D",)), ("M", "D")),
                                                Operand("points", (("N",), ("D",)), ("N", "D")),
                                                Operand("d_density", (("M",),), ("M",)),
                                                Operand(
                                                    "d_queries",
                                                    (("M",), ("D",)),
                                                    ("M", "D"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "mul_d_kernel_2",
                                                    (("M",), ("N",)),
                                                    ("M", "N"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("div_bandwidth", "float", "call"),
                                                Scalar(
                                                    "div_bandwidth_2",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar("div_n_count", "float", "plan"),
                                                Scalar("gt_n_count", "bool", "plan"),
                                                Scalar("has_d_queries", "bool", "variant"),
                                                Scalar("has_d_points", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=2,
                                            reductions=2,
                                            accumulators=1,
                                            folds=(2,),
                                        ),
                                    ),
                                    "apart": (
                                        Stage(
                                            "gaussian_density_backward_whole1_apart1",
                                            {
                                                "looped": (
                                                    Kernel(
                                                        "gaussian_density_backward_whole1_apart1_looped",
                                                        "1890be4090eb",
                                                        (
                                                            Axis(("M",), "grid"),
                                                            Axis(("N",), "grid"),
                                                            Axis(("D",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "queries",
                                                                (("M",), ("D",)),
                                                                ("M", "D"),
                                                            ),
                                                            Operand(
                                                                "points",
                                                                (("N",), ("D",)),
                                                                ("N", "D"),
                                                            ),
                                                            Operand("d_density", (("M",),), ("M",)),
                                                            Operand(
                                                                "mul_d_kernel_2",
                                                                (("M",), ("N",)),
                                                                ("M", "N"),
                                                                written=True,
                                                            ),
                                                            Operand(
                                                                "mul_kernel_2",
                                                                (("M",), ("N",)),
                                                                ("M", "N"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar(
                                                                "div_bandwidth",
                                                                "float",
                                                                "call",
                                                            ),
                                                            Scalar(
                                                                "div_bandwidth_2",
                                                                "float",
                                                                "call",
                                                                sized=True,
                                                            ),
                                                            Scalar("div_n_count", "float", "plan"),
                                                            Scalar(
                                                                "has_d_points",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                            Scalar(
                                                                "has_d_queries",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        reductions=1,
                                                        accumulators=1,
                                                        folds=(2,),
                                                    ),
                                                ),
                                                "split": (
                                                    Kernel(
                                                        "gaussian_density_backward_whole1_apart1_split",
                                                        "8ecc9e72d868",
                                                        (
                                                            Axis(("M",), "grid"),
                                                            Axis(("N",), "grid"),
                                                            Axis(("D",), "split", part="d_piece_2"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "queries",
                                                                (("M",), ("D",)),
                                                                ("M", "D"),
                                                            ),
                                                            Operand(
                                                                "points",
                                                                (("N",), ("D",)),
                                                                ("N", "D"),
                                                            ),
                                                            Operand(
                                                                "sum_offset_parts_2",
                                                                (("M",), ("N",), ("d_piece_2",)),
                                                                ("M", "N"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        reductions=1,
                                                        accumulators=1,
                                                        folds=(2,),
                                                    ),
                                                    Kernel(
                                                        "gaussian_density_backward_whole1_apart1_split_finish",
                                                        "7c8c161132fc",
                                                        (
                                                            Axis(("d_piece_2",), "looped"),
                                                            Axis(("M",), "grid"),
                                                            Axis(("N",), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "sum_offset_parts_2",
                                                                (("d_piece_2",), ("M",), ("N",)),
                                                                ("d_piece_2", "M", "N"),
                                                            ),
                                                            Operand("d_density", (("M",),), ("M",)),
                                                            Operand(
                                                                "mul_d_kernel_2",
                                                                (("M",), ("N",)),
                                                                ("M", "N"),
                                                                written=True,
                                                            ),
                                                            Operand(
                                                                "mul_kernel_2",
                                                                (("M",), ("N",)),
                                                                ("M", "N"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar(
                                                                "div_bandwidth_2",
                                                                "float",
                                                                "call",
                                                                sized=True,
                                                            ),
                                                            Scalar("div_n_count", "float", "plan"),
                                                            Scalar(
                                                                "div_bandwidth",
                                                                "float",
                                                                "call",
                                                            ),
                                                            Scalar(
                                                                "has_d_points",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                            Scalar(
                                                                "has_d_queries",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        reductions=1,
                                                        accumulators=1,
                                                        folds=(0,),
                                                    ),
                                                ),
                                            },
                                            "looped",
                                        ),
                                        Stage(
                                            "gaussian_density_backward_whole1_apart2",
                                            {
                                                "looped": (
                                                    Kernel(
                                                        "gaussian_density_backward_whole1_apart2_looped",
                                                        "b5adfc19aca0",
                                                        (
                                                            Axis(("M",), "grid"),
                                                            Axis(("D",), "grid"),
                                                            Axis(("N",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "queries",
                                                                (("M",), ("D",)),
                                                                ("M", "D"),
                                                            ),
                                                            Operand(
                                                                "points",
                                                                (("D",), ("N",)),
                                                                ("N", "D"),
                                                            ),
                                                            Operand(
                                                                "mul_kernel_2",
                                                                (("M",), ("N",)),
                                                                ("M", "N"),
                                                            ),
                                                            Operand("d_density", (("M",),), ("M",)),
                                                            Operand(
                                                                "d_queries",
                                                                (("M",), ("D",)),
                                                                ("M", "D"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar(
                                                                "div_bandwidth_2",
                                                                "float",
                                                                "call",
                                                                sized=True,
                                                            ),
                                                            Scalar("div_n_count", "float", "plan"),
                                                            Scalar("gt_n_count", "bool", "plan"),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        reductions=1,
                                                        accumulators=1,
                                                        folds=(2,),
                                                    ),
                                                ),
                                                "split": (
                                                    Kernel(
                                                        "gaussian_density_backward_whole1_apart2_split",
                                                        "5adc954cc454",
                                                        (
                                                            Axis(("M",), "grid"),
                                                            Axis(("D",), "grid"),
                                                            Axis(("N",), "split", part="n_piece_5"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "queries",
                                                                (("M",), ("D",)),
                                                                ("M", "D"),
                                                            ),
                                                            Operand(
                                                                "points",
                                                                (("D",), ("N",)),
                                                                ("N", "D"),
                                                            ),
                                                            Operand(
                                                                "mul_kernel_2",
                                                                (("M",), ("N",)),
                                                                ("M", "N"),
                                                            ),
                                                            Operand(
                                                                "sum_mul_kernel_2_parts",
                                                                (("M",), ("D",), ("n_piece_5",)),
                                                                ("M", "D"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        reductions=1,
                                                        accumulators=1,
                                                        folds=(2,),
                                                    ),
                                                    Kernel(
                                                        "gaussian_density_backward_whole1_apart2_split_finish",
                                                        "3223470fcca0",
                                                        (
                                                            Axis(("n_piece_5",), "looped"),
                                                            Axis(("M",), "grid"),
                                                            Axis(("D",), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "sum_mul_kernel_2_parts",
                                                                (("n_piece_5",), ("M",), ("D",)),
                                                                ("n_piece_5", "M", "D"),
                                                            ),
                                                            Operand("d_density", (("M",),), ("M",)),
                                                            Operand(
                                                                "d_queries",
                                                                (("M",), ("D",)),
                                                                ("M", "D"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar(
                                                                "div_bandwidth_2",
                                                                "float",
                                                                "call",
                                                                sized=True,
                                                            ),
                                                            Scalar("div_n_count", "float", "plan"),
                                                            Scalar("gt_n_count", "bool", "plan"),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        reductions=1,
                                                        accumulators=1,
                                                        folds=(0,),
                                                    ),
                                                ),
                                            },
                                            "looped",
                                        ),
                                    ),
                                },
                                "apart",
                            ),
                            Stage(
                                "gaussian_density_backward_whole2",
                                {
                                    "looped": (
                                        Kernel(
                                            "gaussian_density_backward_whole2_looped",
                                            "e3bdd9d1c429",
                                            (
                                                Axis(("N",), "grid"),
                                                Axis(("D",), "grid"),
                                                Axis(("M",), "looped"),
                                            ),
                                            (
                                                Operand("queries", (("D",), ("M",)), ("M", "D")),
                                                Operand("points", (("N",), ("D",)), ("N", "D")),
                                                Operand(
                                                    "mul_d_kernel_2",
                                                    (("N",), ("M",)),
                                                    ("M", "N"),
                                                ),
                                                Operand(
                                                    "d_points",
                                                    (("N",), ("D",)),
                                                    ("N", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(2,),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "gaussian_density_backward_whole2_split",
                                            "56ea247eb6f9",
                                            (
                                                Axis(("N",), "grid"),
                                                Axis(("D",), "grid"),
                                                Axis(("M",), "split", part="m_piece_3"),
                                            ),
                                            (
                                                Operand("queries", (("D",), ("M",)), ("M", "D")),
                                                Operand("points", (("N",), ("D",)), ("N", "D")),
                                                Operand(
                                                    "mul_d_kernel_2",
                                                    (("N",), ("M",)),
                                                    ("M", "N"),
                                                ),
                                                Operand(
                                                    "d_points_parts_3",
                                                    (("N",), ("D",), ("m_piece_3",)),
                                                    ("N", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(2,),
                                        ),
                                        Kernel(
                                            "gaussian_density_backward_whole2_split_finish",
                                            "41e9e087ec91",
                                            (
                                                Axis(("m_piece_3",), "looped"),
                                                Axis(("N", "D"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "d_points_parts_3",
                                                    (("m_piece_3",), ("N", "D")),
                                                    ("m_piece_3", "N", "D"),
                                                ),
                                                Operand(
                                                    "d_points",
                                                    (("N", "D"),),
                                                    ("N", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(0,),
                                        ),
                                    ),
                                },
                                "looped",
                            ),
                        ),
                    },
                    "staged",
                ),
            ),
            conditions={
                "sum_kernel_parts": "has_d_queries",
                "d_points_parts": "has_d_points",
                "sum_kernel": "has_d_queries",
                "sum_kernel_total": "has_d_queries",
                "mul_d_kernel": "has_d_points",
                "sum_kernel_parts_2": "has_d_queries",
                "mul_kernel": "has_d_queries",
                "sum_offset_parts": "or_has_d_queries",
                "sum_mul_kernel_parts": "has_d_queries",
                "d_points_parts_2": "has_d_points",
                "mul_d_kernel_2": "has_d_points",
                "sum_kernel_parts_3": "has_d_queries",
                "mul_kernel_2": "has_d_queries",
                "sum_offset_parts_2": "or_has_d_queries",
                "sum_mul_kernel_2_parts": "has_d_queries",
                "d_points_parts_3": "has_d_points",
            },
        ),
        {"queries": "d_queries", "points": "d_points"},
    ),
)
