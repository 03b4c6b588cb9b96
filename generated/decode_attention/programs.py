"""What the planner knows of the kernels of decode_attention. Written by opspec: change the spec."""

from opspec.runtime import host
from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Slices, Stage


def decode_attention_forward_scalars(call, attrs, given):
    rsqrt_d_count = host.rsqrt(float(call.sizes["D"]))
    gt_s_count = call.sizes["S"] > 0
    floordiv_h_count = call.sizes["H"] // call.sizes["G"]
    return {
        "rsqrt_d_count": rsqrt_d_count,
        "gt_s_count": gt_s_count,
        "floordiv_h_count": floordiv_h_count,
    }


PROGRAMS = (
    Programs(
        {"T": "float"},
        Program(
            (
                Declared("q", "T", ("B", "H", "D")),
                Declared("k", "T", ("B", "G", "S", "D")),
                Declared("v", "T", ("B", "G", "S", "D")),
                Declared("lengths", "int32", ("B",)),
            ),
            (Declared("out", "T", ("B", "H", "D")),),
            (
                Declared("peak_parts", "_float", ("s_piece", "B", "G", "H_part")),
                Declared("denominator_parts", "_float", ("s_piece", "B", "G", "H_part")),
                Declared("accumulator_parts", "_float", ("s_piece", "B", "G", "H_part", "D")),
                Declared("cast_numerator", "T", ("B", "G", "H_part", "S")),
                Declared("normaliser", "_float", ("B", "G", "H_part")),
                Declared("score", "_float", ("B", "G", "H_part", "S")),
                Declared("dot_q_parts", "_float", ("d_piece", "B", "G", "H_part", "S")),
                Declared("dot_q", "_float", ("B", "G", "H_part", "S")),
                Declared("peak_parts_2", "_float", ("s_piece_2", "B", "G", "H_part")),
                Declared("denominator_parts_2", "_float", ("s_piece_2", "B", "G", "H_part")),
                Declared("accumulator_parts_2", "_float", ("s_piece_4", "B", "G", "H_part", "D")),
            ),
            decode_attention_forward_scalars,
            (
                Stage(
                    "decode_attention_forward",
                    {
                        "streamed": (
                            Stage(
                                "decode_attention_forward_tiles",
                                {
                                    "streamed": (
                                        Kernel(
                                            "decode_attention_forward_tiles_streamed",
                                            "e910e7004814",
                                            (
                                                Axis(("B",), "single"),
                                                Axis(("G",), "single"),
                                                Axis(("H_part",), "grid"),
                                                Axis(("S",), "looped"),
                                                Axis(("D",), "resident"),
                                            ),
                                            (
                                                Operand("lengths", (("B",),), ("B",)),
                                                Operand(
                                                    "q",
                                                    (("B",), ("G",), ("H_part",), ("D",)),
                                                    ("B", "G", "H_part", "D"),
                                                ),
                                                Operand(
                                                    "k",
                                                    (("B",), ("G",), ("S",), ("D",)),
                                                    ("B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "v",
                                                    (("B",), ("G",), ("S",), ("D",)),
                                                    ("B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "out",
                                                    (("B",), ("G",), ("H_part",), ("D",)),
                                                    ("B", "G", "H_part", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("rsqrt_d_count", "float", "plan"),
                                                Scalar("gt_s_count", "bool", "plan"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            operations=16,
                                            reductions=3,
                                            accumulators=1,
                                            dots=((2, 3, 4), (2, 4, 3)),
                                            multiplied=("T",),
                                            pairs=True,
                                            copied=("k",),
                                            phased=True,
                                        ),
                                    ),
                                    "streamed_split": (
                                        Kernel(
                                            "decode_attention_forward_tiles_streamed_split",
                                            "04229cd61247",
                                            (
                                                Axis(("B",), "single"),
                                                Axis(("G",), "single"),
                                                Axis(("H_part",), "grid"),
                                                Axis(("S",), "split", part="s_piece"),
                                                Axis(("D",), "resident"),
                                            ),
                                            (
                                                Operand("lengths", (("B",),), ("B",)),
                                                Operand(
                                                    "q",
                                                    (("B",), ("G",), ("H_part",), ("D",)),
                                                    ("B", "G", "H_part", "D"),
                                                ),
                                                Operand(
                                                    "k",
                                                    (("B",), ("G",), ("S",), ("D",)),
                                                    ("B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "v",
                                                    (("B",), ("G",), ("S",), ("D",)),
                                                    ("B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "peak_parts",
                                                    (("B",), ("G",), ("H_part",), ("s_piece",)),
                                                    ("B", "G", "H_part"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "denominator_parts",
                                                    (("B",), ("G",), ("H_part",), ("s_piece",)),
                                                    ("B", "G", "H_part"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "accumulator_parts",
                                                    (
                                                        ("B",),
                                                        ("G",),
                                                        ("H_part",),
                                                        ("D",),
                                                        ("s_piece",),
                                                    ),
                                                    ("B", "G", "H_part", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(Scalar("rsqrt_d_count", "float", "plan"),),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            operations=14,
                                            reductions=4,
                                            accumulators=1,
                                            dots=((2, 3, 4), (2, 4, 3)),
                                            multiplied=("T",),
                                            pairs=True,
                                            copied=("k",),
                                            phased=True,
                                        ),
                                        Kernel(
                                            "decode_attention_forward_tiles_streamed_split_finish",
                                            "f1f29495b2b1",
                                            (
                                                Axis(("s_piece",), "looped"),
                                                Axis(("B", "G", "H_part"), "grid"),
                                                Axis(("D",), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "peak_parts",
                                                    (("s_piece",), ("B", "G", "H_part")),
                                                    ("s_piece", "B", "G", "H_part"),
                                                ),
                                                Operand(
                                                    "accumulator_parts",
                                                    (("s_piece",), ("B", "G", "H_part"), ("D",)),
                                                    ("s_piece", "B", "G", "H_part", "D"),
                                                ),
                                                Operand(
                                                    "denominator_parts",
                                                    (("s_piece",), ("B", "G", "H_part")),
                                                    ("s_piece", "B", "G", "H_part"),
                                                ),
                                                Operand(
                                                    "out",
                                                    (("B", "G", "H_part"), ("D",)),
                                                    ("B", "G", "H_part", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(Scalar("gt_s_count", "bool", "plan"),),
                                            dtypes=("_index", "_float"),
                                            passes=2,
                                            operations=13,
                                            reductions=3,
                                            accumulators=2,
                                            folds=(0,),
                                        ),
                                    ),
                                },
                                "streamed",
                            ),
                        ),
                        "staged": (
                            Stage(
                                "decode_attention_forward_staged1_slices",
                                {
                                    "sliced": (
                                        Stage(
                                            "decode_attention_forward_staged1",
                                            {
                                                "tiled": (
                                                    Kernel(
                                                        "decode_attention_forward_staged1_tiled",
                                                        "7bcbfff76d54",
                                                        (
                                                            Axis(("B",), "single"),
                                                            Axis(("G",), "single"),
                                                            Axis(("H_part",), "grid"),
                                                            Axis(("S",), "grid"),
                                                            Axis(("D",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "q",
                                                                (
                                                                    ("B",),
                                                                    ("G",),
                                                                    ("H_part",),
                                                                    ("D",),
                                                                ),
                                                                ("B", "G", "H_part", "D"),
                                                            ),
                                                            Operand(
                                                                "k",
                                                                (("B",), ("G",), ("S",), ("D",)),
                                                                ("B", "G", "S", "D"),
                                                            ),
                                                            Operand("lengths", (("B",),), ("B",)),
                                                            Operand(
                                                                "score",
                                                                (
                                                                    ("B",),
                                                                    ("G",),
                                                                    ("H_part",),
                                                                    ("S",),
                                                                ),
                                                                ("B", "G", "H_part", "S"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar(
                                                                "rsqrt_d_count",
                                                                "float",
                                                                "plan",
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        operations=8,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((2, 3, 4),),
                                                        multiplied=("T",),
                                                    ),
                                                ),
                                                "split": (
                                                    Kernel(
                                                        "decode_attention_forward_staged1_split",
                                                        "413fe270293b",
                                                        (
                                                            Axis(("B", "G"), "single"),
                                                            Axis(("H_part",), "grid"),
                                                            Axis(("S",), "grid"),
                                                            Axis(("D",), "split", part="d_piece"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "q",
                                                                (("B", "G"), ("H_part",), ("D",)),
                                                                ("B", "G", "H_part", "D"),
                                                            ),
                                                            Operand(
                                                                "k",
                                                                (("B", "G"), ("S",), ("D",)),
                                                                ("B", "G", "S", "D"),
                                                            ),
                                                            Operand(
                                                                "dot_q_parts",
                                                                (
                                                                    ("B", "G"),
                                                                    ("H_part",),
                                                                    ("S",),
                                                                    ("d_piece",),
                                                                ),
                                                                ("B", "G", "H_part", "S"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        operations=3,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((1, 2, 3),),
                                                        multiplied=("T",),
                                                    ),
                                                    Kernel(
                                                        "decode_attention_forward_staged1_split_finish",
                                                        "5c6a85a85790",
                                                        (
                                                            Axis(("d_piece",), "looped"),
                                                            Axis(("B",), "grid"),
                                                            Axis(("G", "H_part"), "grid"),
                                                            Axis(("S",), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "dot_q_parts",
                                                                (
                                                                    ("d_piece",),
                                                                    ("B",),
                                                                    ("G", "H_part"),
                                                                    ("S",),
                                                                ),
                                                                (
                                                                    "d_piece",
                                                                    "B",
                                                                    "G",
                                                                    "H_part",
                                                                    "S",
                                                                ),
                                                            ),
                                                            Operand("lengths", (("B",),), ("B",)),
                                                            Operand(
                                                                "score",
                                                                (("B",), ("G", "H_part"), ("S",)),
                                                                ("B", "G", "H_part", "S"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar(
                                                                "rsqrt_d_count",
                                                                "float",
                                                                "plan",
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        operations=7,
                                                        reductions=1,
                                                        accumulators=1,
                                                        folds=(0,),
                                                    ),
                                                ),
                                                "unfused": (
                                                    Kernel(
                                                        "decode_attention_forward_staged1_unfused1",
                                                        "matmul",
                                                        (
                                                            Axis(("B", "G"), "grid"),
                                                            Axis(("H_part",), "grid"),
                                                            Axis(("S",), "grid"),
                                                            Axis(("D",), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "k",
                                                                (("B", "G"), ("S",), ("D",)),
                                                                ("B", "G", "S", "D"),
                                                            ),
                                                            Operand(
                                                                "q",
                                                                (("B", "G"), ("H_part",), ("D",)),
                                                                ("B", "G", "H_part", "D"),
                                                            ),
                                                            Operand(
                                                                "dot_q",
                                                                (("B", "G"), ("H_part",), ("S",)),
                                                                ("B", "G", "H_part", "S"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        routine="matmul",
                                                    ),
                                                    Kernel(
                                                        "decode_attention_forward_staged1_unfused_finish",
                                                        "160aa369d05b",
                                                        (
                                                            Axis(("B",), "grid"),
                                                            Axis(("G", "H_part"), "grid"),
                                                            Axis(("S",), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "dot_q",
                                                                (("B",), ("G", "H_part"), ("S",)),
                                                                ("B", "G", "H_part", "S"),
                                                            ),
                                                            Operand("lengths", (("B",),), ("B",)),
                                                            Operand(
                                                                "score",
                                                                (("B",), ("G", "H_part"), ("S",)),
                                                                ("B", "G", "H_part", "S"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar(
                                                                "rsqrt_d_count",
                                                                "float",
                                                                "plan",
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        operations=6,
                                                    ),
                                                ),
                                            },
                                            "tiled",
                                        ),
                                        Stage(
                                            "decode_attention_forward_staged2",
                                            {
                                                "resident": (
                                                    Kernel(
                                                        "decode_attention_forward_staged2_resident",
                                                        "aa5b355b22de",
                                                        (
                                                            Axis(("B", "G", "H_part"), "grid"),
                                                            Axis(("S",), "resident"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "score",
                                                                (("B", "G", "H_part"), ("S",)),
                                                                ("B", "G", "H_part", "S"),
                                                            ),
                                                            Operand(
                                                                "cast_numerator",
                                                                (("B", "G", "H_part"), ("S",)),
                                                                ("B", "G", "H_part", "S"),
                                                                written=True,
                                                            ),
                                                            Operand(
                                                                "normaliser",
                                                                (("B", "G", "H_part"),),
                                                                ("B", "G", "H_part"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float", "T"),
                                                        operations=7,
                                                        reductions=2,
                                                    ),
                                                ),
                                                "looped": (
                                                    Kernel(
                                                        "decode_attention_forward_staged2_looped",
                                                        "66e33cffbfcb",
                                                        (
                                                            Axis(("B", "G", "H_part"), "grid"),
                                                            Axis(("S",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "score",
                                                                (("B", "G", "H_part"), ("S",)),
                                                                ("B", "G", "H_part", "S"),
                                                            ),
                                                            Operand(
                                                                "cast_numerator",
                                                                (("B", "G", "H_part"), ("S",)),
                                                                ("B", "G", "H_part", "S"),
                                                                written=True,
                                                            ),
                                                            Operand(
                                                                "normaliser",
                                                                (("B", "G", "H_part"),),
                                                                ("B", "G", "H_part"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float", "T"),
                                                        passes=2,
                                                        operations=7,
                                                        reductions=2,
                                                        folds=(1,),
                                                    ),
                                                ),
                                                "peeled": (
                                                    Kernel(
                                                        "decode_attention_forward_staged2_peeled",
                                                        "b330b7fdf605",
                                                        (
                                                            Axis(("B", "G", "H_part"), "single"),
                                                            Axis(("S",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "score",
                                                                (("B", "G", "H_part"), ("S",)),
                                                                ("B", "G", "H_part", "S"),
                                                            ),
                                                            Operand(
                                                                "cast_numerator",
                                                                (("S",), ("B", "G", "H_part")),
                                                                ("B", "G", "H_part", "S"),
                                                                written=True,
                                                            ),
                                                            Operand(
                                                                "normaliser",
                                                                (("B", "G", "H_part"),),
                                                                ("B", "G", "H_part"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float", "T"),
                                                        passes=2,
                                                        operations=7,
                                                        reductions=2,
                                                        peeled=("score", "cast_numerator"),
                                                        folds=(1,),
                                                    ),
                                                ),
                                                "split": (
                                                    Kernel(
                                                        "decode_attention_forward_staged2_split",
                                                        "6ec6521fafea",
                                                        (
                                                            Axis(("B", "G", "H_part"), "grid"),
                                                            Axis(("S",), "split", part="s_piece_2"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "score",
                                                                (("B", "G", "H_part"), ("S",)),
                                                                ("B", "G", "H_part", "S"),
                                                            ),
                                                            Operand(
                                                                "peak_parts_2",
                                                                (
                                                                    ("B", "G", "H_part"),
                                                                    ("s_piece_2",),
                                                                ),
                                                                ("B", "G", "H_part"),
                                                                written=True,
                                                            ),
                                                            Operand(
                                                                "denominator_parts_2",
                                                                (
                                                                    ("B", "G", "H_part"),
                                                                    ("s_piece_2",),
                                                                ),
                                                                ("B", "G", "H_part"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        operations=3,
                                                        reductions=2,
                                                        folds=(1,),
                                                    ),
                                                    Kernel(
                                                        "decode_attention_forward_staged2_split_finish",
                                                        "7932053bdca7",
                                                        (
                                                            Axis(("B", "G", "H_part"), "grid"),
                                                            Axis(("S",), "split", part="s_piece_3"),
                                                            Axis(("s_piece_2",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "peak_parts_2",
                                                                (
                                                                    ("B", "G", "H_part"),
                                                                    ("s_piece_2",),
                                                                ),
                                                                ("s_piece_2", "B", "G", "H_part"),
                                                            ),
                                                            Operand(
                                                                "score",
                                                                (("B", "G", "H_part"), ("S",)),
                                                                ("B", "G", "H_part", "S"),
                                                            ),
                                                            Operand(
                                                                "cast_numerator",
                                                                (("B", "G", "H_part"), ("S",)),
                                                                ("B", "G", "H_part", "S"),
                                                                written=True,
                                                            ),
                                                            Operand(
                                                                "denominator_parts_2",
                                                                (
                                                                    ("B", "G", "H_part"),
                                                                    ("s_piece_2",),
                                                                ),
                                                                ("s_piece_2", "B", "G", "H_part"),
                                                            ),
                                                            Operand(
                                                                "normaliser",
                                                                (("B", "G", "H_part"),),
                                                                ("B", "G", "H_part"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float", "T"),
                                                        passes=3,
                                                        operations=12,
                                                        reductions=2,
                                                        accumulators=1,
                                                        folds=(2,),
                                                    ),
                                                ),
                                            },
                                            "looped",
                                        ),
                                        Stage(
                                            "decode_attention_forward_staged3",
                                            {
                                                "tiled": (
                                                    Kernel(
                                                        "decode_attention_forward_staged3_tiled",
                                                        "49dd84956e1c",
                                                        (
                                                            Axis(("B",), "single"),
                                                            Axis(("G",), "single"),
                                                            Axis(("H_part",), "grid"),
                                                            Axis(("D",), "grid"),
                                                            Axis(("S",), "looped"),
                                                        ),
                                                        (
                                                            Operand("lengths", (("B",),), ("B",)),
                                                            Operand(
                                                                "cast_numerator",
                                                                (
                                                                    ("B",),
                                                                    ("G",),
                                                                    ("H_part",),
                                                                    ("S",),
                                                                ),
                                                                ("B", "G", "H_part", "S"),
                                                            ),
                                                            Operand(
                                                                "v",
                                                                (("B",), ("G",), ("D",), ("S",)),
                                                                ("B", "G", "S", "D"),
                                                            ),
                                                            Operand(
                                                                "normaliser",
                                                                (("B",), ("G",), ("H_part",)),
                                                                ("B", "G", "H_part"),
                                                            ),
                                                            Operand(
                                                                "out",
                                                                (
                                                                    ("B",),
                                                                    ("G",),
                                                                    ("H_part",),
                                                                    ("D",),
                                                                ),
                                                                ("B", "G", "H_part", "D"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar("gt_s_count", "bool", "plan"),
                                                        ),
                                                        dtypes=("_index", "_float", "T"),
                                                        passes=1,
                                                        operations=11,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((2, 3, 4),),
                                                        multiplied=("T",),
                                                    ),
                                                ),
                                                "split": (
                                                    Kernel(
                                                        "decode_attention_forward_staged3_split",
                                                        "5ef060e7fb06",
                                                        (
                                                            Axis(("B",), "single"),
                                                            Axis(("G",), "single"),
                                                            Axis(("H_part",), "grid"),
                                                            Axis(("D",), "grid"),
                                                            Axis(("S",), "split", part="s_piece_4"),
                                                        ),
                                                        (
                                                            Operand("lengths", (("B",),), ("B",)),
                                                            Operand(
                                                                "cast_numerator",
                                                                (
                                                                    ("B",),
                                                                    ("G",),
                                                                    ("H_part",),
                                                                    ("S",),
                                                                ),
                                                                ("B", "G", "H_part", "S"),
                                                            ),
                                                            Operand(
                                                                "v",
                                                                (("B",), ("G",), ("D",), ("S",)),
                                                                ("B", "G", "S", "D"),
                                                            ),
                                                            Operand(
                                                                "accumulator_parts_2",
                                                                (
                                                                    ("B",),
                                                                    ("G",),
                                                                    ("H_part",),
                                                                    ("D",),
                                                                    ("s_piece_4",),
                                                                ),
                                                                ("B", "G", "H_part", "D"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float", "T"),
                                                        passes=1,
                                                        operations=8,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((2, 3, 4),),
                                                        multiplied=("T",),
                                                    ),
                                                    Kernel(
                                                        "decode_attention_forward_staged3_split_finish",
                                                        "bdedec198153",
                                                        (
                                                            Axis(("s_piece_4",), "looped"),
                                                            Axis(("B", "G", "H_part"), "grid"),
                                                            Axis(("D",), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "accumulator_parts_2",
                                                                (
                                                                    ("s_piece_4",),
                                                                    ("B", "G", "H_part"),
                                                                    ("D",),
                                                                ),
                                                                (
                                                                    "s_piece_4",
                                                                    "B",
                                                                    "G",
                                                                    "H_part",
                                                                    "D",
                                                                ),
                                                            ),
                                                            Operand(
                                                                "normaliser",
                                                                (("B", "G", "H_part"),),
                                                                ("B", "G", "H_part"),
                                                            ),
                                                            Operand(
                                                                "out",
                                                                (("B", "G", "H_part"), ("D",)),
                                                                ("B", "G", "H_part", "D"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar("gt_s_count", "bool", "plan"),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        operations=5,
                                                        reductions=1,
                                                        accumulators=1,
                                                        folds=(0,),
                                                    ),
                                                ),
                                            },
                                            "tiled",
                                        ),
                                    ),
                                },
                                "sliced",
                                slices=Slices(
                                    {"B": "B_start", "G": "G_start", "H_part": "H_part_start"},
                                    (
                                        "cast_numerator",
                                        "normaliser",
                                        "score",
                                        "dot_q_parts",
                                        "dot_q",
                                        "peak_parts_2",
                                        "denominator_parts_2",
                                        "accumulator_parts_2",
                                    ),
                                ),
                            ),
                        ),
                    },
                    "staged",
                ),
            ),
            dims={"H_part": "floordiv_h_count"},
            factors={"H": ("G", "H_part")},
        ),
        None,
        {},
    ),
)
