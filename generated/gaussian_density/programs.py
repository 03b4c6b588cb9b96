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
                                            "ffdd1fa0e5e9",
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
                                            operations=10,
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
                                            "703a266cdd98",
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
                                            operations=8,
                                            reductions=2,
                                            accumulators=1,
                                            pairs=True,
                                            folds=(2,),
                                            gathers=True,
                                            phased=True,
                                        ),
                                        Kernel(
                                            "gaussian_density_forward_tiles_streamed_split_finish",
                                            "87125744be85",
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
                                            operations=4,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(0,),
                                        ),
                                    ),
                                    "nested": (
                                        Kernel(
                                            "gaussian_density_forward_tiles_nested",
                                            "270b112a7b3d",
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
                                            operations=10,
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
                                            "3c9171e5e85b",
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
                                            operations=8,
                                            reductions=2,
                                            accumulators=2,
                                            pairs=True,
                                            folds=(1, 2),
                                            gathers=True,
                                            phased=True,
                                        ),
                                        Kernel(
                                            "gaussian_density_forward_tiles_nested_split_finish",
                                            "359e45b36a52",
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
                                            operations=4,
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
                                                        "7d2823558f8b",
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
                                                        operations=7,
                                                        reductions=1,
                                                        accumulators=1,
                                                        folds=(2,),
                                                    ),
                                                ),
                                                "split": (
                                                    Kernel(
                                                        "gaussian_density_forward_staged1_split",
                                                        "230dbfbb1709",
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
                                                        operations=5,
                                                        reductions=1,
                                                        accumulators=1,
                                                        folds=(2,),
                                                    ),
                                                    Kernel(
                                                        "gaussian_density_forward_staged1_split_finish",
                                                        "ad5eda22be6c",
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
                                                        operations=4,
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
                                                        "6b2e93c3dd71",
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
                                                        operations=4,
                                                        reductions=1,
                                                        accumulators=1,
                                                        folds=(1,),
                                                    ),
                                                ),
                                                "peeled": (
                                                    Kernel(
                                                        "gaussian_density_forward_staged2_peeled",
                                                        "8c3192c7d817",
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
                                                        operations=4,
                                                        reductions=1,
                                                        accumulators=1,
                                                        peeled=("kernel",),
                                                        folds=(1,),
                                                    ),
                                                ),
                                                "split": (
                                                    Kernel(
                                                        "gaussian_density_forward_staged2_split",
                                                        "d6ac16d0d7fe",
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
                                                        operations=2,
                                                        reductions=1,
                                                        accumulators=1,
                                                        folds=(1,),
                                                    ),
                                                    Kernel(
                                                        "gaussian_density_forward_staged2_split_finish",
                                                        "b099b4c681cd",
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
                                                        operations=4,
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
                                            "4ded8ac24e65",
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
                                            operations=16,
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
                                            "becfe1854ee2",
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
                                            operations=11,
                                            reductions=2,
                                            accumulators=1,
                                            pairs=True,
                                            folds=(2,),
                                            gathers=True,
                                            phased=True,
                                        ),
                                        Kernel(
                                            "gaussian_density_backward_tiles1_streamed_split_finish",
                                            "dcee98221671",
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
                                            operations=7,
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
                                            "c19b74e8ab4f",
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
                                            operations=16,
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
                                            "13741db0d5d1",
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
                                            operations=16,
                                            reductions=2,
                                            accumulators=1,
                                            pairs=True,
                                            folds=(2,),
                                            gathers=True,
                                            phased=True,
                                        ),
                                        Kernel(
                                            "gaussian_density_backward_tiles2_streamed_split_finish",
                                            "f44106db0f0c",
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
                                            operations=2,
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
                                                        "a69e7ee151f8",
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
                                                        operations=17,
                                                        reductions=2,
                                                        accumulators=1,
                                                        folds=(1,),
                                                    ),
                                                    Kernel(
                                                        "gaussian_density_backward_staged1_walk_finish",
                                                        "84cb1353a9db",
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
                                                        operations=2,
                                                        reductions=1,
                                                        accumulators=1,
                                                        folds=(0,),
                                                    ),
                                                ),
                                                "wide": (
                                                    Kernel(
                                                        "gaussian_density_backward_staged1_wide",
                                                        "dd50d1dbb858",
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
                                                        operations=17,
                                                        reductions=2,
                                                        accumulators=1,
                                                        folds=(1,),
                                                    ),
                                                    Kernel(
                                                        "gaussian_density_backward_staged1_walk_finish",
                                                        "84cb1353a9db",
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
                                                        operations=2,
                                                        reductions=1,
                                                        accumulators=1,
                                                        folds=(0,),
                                                    ),
                                                ),
                                                "held": (
                                                    Kernel(
                                                        "gaussian_density_backward_staged1_held",
                                                        "f415074547c0",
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
                                                        operations=17,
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
                                                                    "30b070620190",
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
                                                                    operations=15,
                                                                    reductions=1,
                                                                    accumulators=1,
                                                                    folds=(2,),
                                                                ),
                                                            ),
                                                            "split": (
                                                                Kernel(
                                                                    "gaussian_density_backward_staged1_apart1_split",
                                                                    "230dbfbb1709",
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
                                                                    operations=5,
                                                                    reductions=1,
                                                                    accumulators=1,
                                                                    folds=(2,),
                                                                ),
                                                                Kernel(
                                                                    "gaussian_density_backward_staged1_apart1_split_finish",
                                                                    "2110524520f2",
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
                                                                    operations=12,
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
                                                                    "0a44b1509845",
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
                                                                    operations=6,
                                                                    reductions=1,
                                                                    accumulators=1,
                                                                    folds=(2,),
                                                                ),
                                                            ),
                                                            "split": (
                                                                Kernel(
                                                                    "gaussian_density_backward_staged1_apart2_split",
                                                                    "92a96bbd584e",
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
                                                                    operations=6,
                                                                    reductions=1,
                                                                    accumulators=1,
                                                                    folds=(2,),
                                                                ),
                                                                Kernel(
                                                                    "gaussian_density_backward_staged1_apart2_split_finish",
                                                                    "db3f57ed5247",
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
                                                                    operations=2,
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
                                                        "78262c941acd",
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
                                                        operations=7,
                                                        reductions=1,
                                                        accumulators=1,
                                                        folds=(2,),
                                                    ),
                                                ),
                                                "split": (
                                                    Kernel(
                                                        "gaussian_density_backward_staged2_split",
                                                        "23537bfd29e9",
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
                                                        operations=7,
                                                        reductions=1,
                                                        accumulators=1,
                                                        folds=(2,),
                                                    ),
                                                    Kernel(
                                                        "gaussian_density_backward_staged2_split_finish",
                                                        "e09deb6b83b9",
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
                                                        operations=2,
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
                                                        "29378d76e5f5",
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
                                                        operations=4,
                                                    ),
                                                ),
                                                "transposed": (
                                                    Kernel(
                                                        "gaussian_density_backward_staged3_transposed",
                                                        "5377e0ee54a6",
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
                                                        operations=4,
                                                    ),
                                                ),
                                                "peeled": (
                                                    Kernel(
                                                        "gaussian_density_backward_staged3_peeled",
                                                        "742a1d8c171f",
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
                                                        operations=4,
                                                        peeled=("sum_kernel", "sum_kernel_total"),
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
                                            "a19db43a2cee",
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
                                            operations=6,
                                        ),
                                    ),
                                    "peeled": (
                                        Kernel(
                                            "gaussian_density_backward_staged4_peeled",
                                            "2fe2d3751510",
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
                                            operations=6,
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
                                            "e2e21565b996",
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
                                            operations=17,
                                            reductions=2,
                                            accumulators=1,
                                            folds=(1,),
                                        ),
                                        Kernel(
                                            "gaussian_density_backward_whole1_walk_finish",
                                            "40045d535e4e",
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
                                            operations=7,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(0,),
                                        ),
                                    ),
                                    "wide": (
                                        Kernel(
                                            "gaussian_density_backward_whole1_wide",
                                            "5a1a55705520",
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
                                            operations=17,
                                            reductions=2,
                                            accumulators=1,
                                            folds=(1,),
                                        ),
                                        Kernel(
                                            "gaussian_density_backward_whole1_walk_finish",
                                            "40045d535e4e",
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
                                            operations=7,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(0,),
                                        ),
                                    ),
                                    "held": (
                                        Kernel(
                                            "gaussian_density_backward_whole1_held",
                                            "965e4c05eeae",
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
                                            operations=19,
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
                                                        "d6b1a42c5ce4",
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
                                                        operations=15,
                                                        reductions=1,
                                                        accumulators=1,
                                                        folds=(2,),
                                                    ),
                                                ),
                                                "split": (
                                                    Kernel(
                                                        "gaussian_density_backward_whole1_apart1_split",
                                                        "74d7e73e1d19",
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
                                                        operations=5,
                                                        reductions=1,
                                                        accumulators=1,
                                                        folds=(2,),
                                                    ),
                                                    Kernel(
                                                        "gaussian_density_backward_whole1_apart1_split_finish",
                                                        "2e54735b90f8",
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
                                                        operations=12,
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
                                                        "a2e7775fb7d4",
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
                                                        operations=11,
                                                        reductions=1,
                                                        accumulators=1,
                                                        folds=(2,),
                                                    ),
                                                ),
                                                "split": (
                                                    Kernel(
                                                        "gaussian_density_backward_whole1_apart2_split",
                                                        "26d669eaa97b",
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
                                                        operations=6,
                                                        reductions=1,
                                                        accumulators=1,
                                                        folds=(2,),
                                                    ),
                                                    Kernel(
                                                        "gaussian_density_backward_whole1_apart2_split_finish",
                                                        "48eaaed04543",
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
                                                        operations=7,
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
                                            "ef6bd79355ad",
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
                                            operations=7,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(2,),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "gaussian_density_backward_whole2_split",
                                            "ee46ed191598",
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
                                            operations=7,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(2,),
                                        ),
                                        Kernel(
                                            "gaussian_density_backward_whole2_split_finish",
                                            "ddc2266b7af0",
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
                                            operations=2,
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
