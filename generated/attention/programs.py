"""What the planner knows of the kernels of attention. Written by opspec: change the spec."""

from opspec.runtime import host
from opspec.runtime.call import Declared
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Stage


def attention_forward_scalars(call, attrs, given):
    sub_s_count = call.sizes["S"] - call.sizes["L"]
    has_window = "window" in given
    clamp_window = host.clamp(attrs["window"] if has_window else 0, -288230376151711744, 288230376151711744)
    clamp_window_2 = host.clamp(-(attrs["window"] if has_window else 0), -288230376151711744, 288230376151711744)
    causal = bool(attrs["causal"])
    window = attrs["window"] if has_window else 0
    neg_window = -window
    has_scale = "scale" in given
    choose_has_scale = (attrs["scale"] if has_scale else 0) if has_scale else host.rsqrt(float(call.sizes["D"]))
    has_softcap = "softcap" in given
    div_has_scale = host.div(choose_has_scale, attrs["softcap"] if has_softcap else 0)
    softcap = attrs["softcap"] if has_softcap else 0
    gt_s_count = call.sizes["S"] > 0
    has_saved_peak = "saved_peak" in given
    has_saved_normaliser = "saved_normaliser" in given
    add_l_count = call.sizes["L"] + host.abs(sub_s_count)
    reach = add_l_count + call.sizes["S"] + (add_l_count + 1)
    reach_2 = add_l_count + call.sizes["S"]
    floordiv_h_count = call.sizes["H"] // call.sizes["G"]
    return {
        "sub_s_count": sub_s_count,
        "clamp_window": clamp_window,
        "has_window": has_window,
        "clamp_window_2": clamp_window_2,
        "causal": causal,
        "window": window,
        "neg_window": neg_window,
        "choose_has_scale": choose_has_scale,
        "div_has_scale": div_has_scale,
        "softcap": softcap,
        "has_softcap": has_softcap,
        "gt_s_count": gt_s_count,
        "has_saved_peak": has_saved_peak,
        "has_saved_normaliser": has_saved_normaliser,
        "reach": reach,
        "reach_2": reach_2,
        "floordiv_h_count": floordiv_h_count,
    }


def attention_backward_scalars(call, attrs, given):
    sub_s_count = call.sizes["S"] - call.sizes["L"]
    has_window = "window" in given
    or_has_window = has_window and "d_q" in given or (has_window and "d_k" in given)
    or_has_window_2 = or_has_window or (has_window and "d_v" in given)
    clamp_window = host.clamp(attrs["window"] if or_has_window_2 else 0, -288230376151711744, 288230376151711744)
    clamp_window_2 = host.clamp(-(attrs["window"] if or_has_window_2 else 0), -288230376151711744, 288230376151711744)
    causal = bool(attrs["causal"])
    window = attrs["window"] if or_has_window_2 else 0
    neg_window = -window
    has_scale = "scale" in given
    or_has_scale = has_scale and "d_q" in given or (has_scale and "d_k" in given)
    or_has_scale_2 = or_has_scale or (has_scale and "d_v" in given)
    choose_has_scale = (attrs["scale"] if or_has_scale_2 else 0) if has_scale else host.rsqrt(float(call.sizes["D"]))
    has_softcap = "softcap" in given
    or_has_softcap = has_softcap and "d_q" in given or (has_softcap and "d_k" in given)
    or_has_softcap_2 = or_has_softcap or (has_softcap and "d_v" in given)
    div_has_scale = host.div(choose_has_scale, attrs["softcap"] if or_has_softcap_2 else 0)
    softcap = attrs["softcap"] if or_has_softcap_2 else 0
    add_l_count = call.sizes["L"] + host.abs(sub_s_count)
    reach = add_l_count + call.sizes["S"] + (add_l_count + 1)
    or_has_d_q = "d_q" in given or "d_k" in given
    has_d_k = "d_k" in given
    has_d_v = "d_v" in given
    s_count = call.sizes["S"]
    reach_2 = add_l_count + s_count + (0 + (host.abs(sub_s_count) + s_count))
    reach_3 = add_l_count + s_count
    has_d_q = "d_q" in given
    or_has_d_q_2 = or_has_d_q or has_d_v
    floordiv_h_count = call.sizes["H"] // call.sizes["G"]
    return {
        "sub_s_count": sub_s_count,
        "clamp_window": clamp_window,
        "has_window": has_window,
        "clamp_window_2": clamp_window_2,
        "causal": causal,
        "window": window,
        "neg_window": neg_window,
        "choose_has_scale": choose_has_scale,
        "div_has_scale": div_has_scale,
        "softcap": softcap,
        "has_softcap": has_softcap,
        "reach": reach,
        "or_has_d_q": or_has_d_q,
        "has_d_k": has_d_k,
        "has_d_v": has_d_v,
        "reach_2": reach_2,
        "or_has_softcap": or_has_softcap,
        "reach_3": reach_3,
        "has_d_q": has_d_q,
        "or_has_d_q_2": or_has_d_q_2,
        "floordiv_h_count": floordiv_h_count,
    }


PROGRAMS = (
    Programs(
        {"T": "float"},
        Program(
            (
                Declared("q", "T", ("B", "H", "L", "D")),
                Declared("k", "T", ("B", "G", "S", "D")),
                Declared("v", "T", ("B", "G", "S", "D")),
            ),
            (
                Declared("out", "T", ("B", "H", "L", "D")),
                Declared("saved_peak", "_float", ("B", "H", "L"), optional=True),
                Declared("saved_normaliser", "_float", ("B", "H", "L"), optional=True),
            ),
            (
                Declared("peak_parts", "_float", ("s_piece", "B", "G", "H_part", "L")),
                Declared("denominator_parts", "_float", ("s_piece", "B", "G", "H_part", "L")),
                Declared("accumulator_parts", "_float", ("s_piece", "B", "G", "H_part", "L", "D")),
                Declared("score", "_float", ("B", "G", "S", "H_part", "L")),
                Declared("peak", "_float", ("B", "G", "H_part", "L")),
                Declared("normaliser", "_float", ("B", "G", "H_part", "L")),
                Declared("dot_q_parts", "_float", ("d_piece", "B", "G", "H_part", "S", "L")),
                Declared("peak_parts_2", "_float", ("s_piece_2", "B", "G", "H_part", "L")),
                Declared("denominator_parts_2", "_float", ("s_piece_2", "B", "G", "H_part", "L")),
                Declared(
                    "accumulator_parts_2",
                    "_float",
                    ("s_piece_3", "B", "G", "H_part", "L", "D"),
                ),
            ),
            attention_forward_scalars,
            (
                Stage(
                    "attention_forward",
                    {
                        "streamed": (
                            Stage(
                                "attention_forward_tiles",
                                {
                                    "streamed": (
                                        Kernel(
                                            "attention_forward_tiles_streamed",
                                            "c602e1ef2084",
                                            (
                                                Axis(("B", "G"), "single"),
                                                Axis(("L",), "folded"),
                                                Axis(("H_part",), "grid"),
                                                Axis(("S",), "looped"),
                                                Axis(("D",), "resident"),
                                            ),
                                            (
                                                Operand(
                                                    "q",
                                                    (("B", "G"), ("L",), ("H_part",), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "k",
                                                    (("B", "G"), ("S",), ("D",)),
                                                    ("B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "v",
                                                    (("B", "G"), ("S",), ("D",)),
                                                    ("B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "out",
                                                    (("B", "G"), ("L",), ("H_part",), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "saved_peak",
                                                    (("B", "G"), ("L",), ("H_part",)),
                                                    ("B", "G", "H_part", "L"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "saved_normaliser",
                                                    (("B", "G"), ("L",), ("H_part",)),
                                                    ("B", "G", "H_part", "L"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("sub_s_count", "int", "plan"),
                                                Scalar("clamp_window", "int", "call"),
                                                Scalar("has_window", "bool", "variant"),
                                                Scalar("clamp_window_2", "int", "call"),
                                                Scalar("causal", "bool", "variant"),
                                                Scalar("window", "int", "call"),
                                                Scalar("neg_window", "int", "call"),
                                                Scalar(
                                                    "choose_has_scale",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar(
                                                    "div_has_scale",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar("softcap", "float", "call"),
                                                Scalar("has_softcap", "bool", "variant"),
                                                Scalar("gt_s_count", "bool", "plan"),
                                                Scalar("has_saved_peak", "bool", "plan"),
                                                Scalar("has_saved_normaliser", "bool", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=4,
                                            accumulators=1,
                                            reach="reach",
                                            dots=((2, 3, 4), (2, 4, 3)),
                                            multiplied=("T",),
                                            pairs=True,
                                        ),
                                    ),
                                    "streamed_split": (
                                        Kernel(
                                            "attention_forward_tiles_streamed_split",
                                            "aaac804a6095",
                                            (
                                                Axis(("B", "G"), "single"),
                                                Axis(("L",), "folded"),
                                                Axis(("H_part",), "grid"),
                                                Axis(("S",), "split", part="s_piece"),
                                                Axis(("D",), "resident"),
                                            ),
                                            (
                                                Operand(
                                                    "q",
                                                    (("B", "G"), ("L",), ("H_part",), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "k",
                                                    (("B", "G"), ("S",), ("D",)),
                                                    ("B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "v",
                                                    (("B", "G"), ("S",), ("D",)),
                                                    ("B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "peak_parts",
                                                    (("B", "G"), ("L",), ("H_part",), ("s_piece",)),
                                                    ("B", "G", "H_part", "L"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "denominator_parts",
                                                    (("B", "G"), ("L",), ("H_part",), ("s_piece",)),
                                                    ("B", "G", "H_part", "L"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "accumulator_parts",
                                                    (
                                                        ("B", "G"),
                                                        ("L",),
                                                        ("H_part",),
                                                        ("D",),
                                                        ("s_piece",),
                                                    ),
                                                    ("B", "G", "H_part", "L", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("sub_s_count", "int", "plan"),
                                                Scalar("clamp_window", "int", "call"),
                                                Scalar("has_window", "bool", "variant"),
                                                Scalar("clamp_window_2", "int", "call"),
                                                Scalar("causal", "bool", "variant"),
                                                Scalar("window", "int", "call"),
                                                Scalar("neg_window", "int", "call"),
                                                Scalar(
                                                    "choose_has_scale",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar(
                                                    "div_has_scale",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar("softcap", "float", "call"),
                                                Scalar("has_softcap", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=4,
                                            accumulators=1,
                                            reach="reach",
                                            dots=((2, 3, 4), (2, 4, 3)),
                                            multiplied=("T",),
                                            pairs=True,
                                        ),
                                        Kernel(
                                            "attention_forward_tiles_streamed_split_finish",
                                            "3b34e6174b21",
                                            (
                                                Axis(("s_piece",), "looped"),
                                                Axis(("B", "G", "H_part", "L"), "grid"),
                                                Axis(("D",), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "peak_parts",
                                                    (("s_piece",), ("B", "G", "H_part", "L")),
                                                    ("s_piece", "B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "accumulator_parts",
                                                    (
                                                        ("s_piece",),
                                                        ("B", "G", "H_part", "L"),
                                                        ("D",),
                                                    ),
                                                    ("s_piece", "B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "denominator_parts",
                                                    (("s_piece",), ("B", "G", "H_part", "L")),
                                                    ("s_piece", "B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "out",
                                                    (("B", "G", "H_part", "L"), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(Scalar("gt_s_count", "bool", "plan"),),
                                            dtypes=("_index", "_float"),
                                            passes=2,
                                            reductions=3,
                                            accumulators=2,
                                            folds=(0,),
                                        ),
                                        Kernel(
                                            "attention_forward_tiles_streamed_split_finish2",
                                            "10ab0c6579d7",
                                            (
                                                Axis(("s_piece",), "looped"),
                                                Axis(("B", "G", "H_part", "L"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "peak_parts",
                                                    (("s_piece",), ("B", "G", "H_part", "L")),
                                                    ("s_piece", "B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "denominator_parts",
                                                    (("s_piece",), ("B", "G", "H_part", "L")),
                                                    ("s_piece", "B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "saved_peak",
                                                    (("B", "G", "H_part", "L"),),
                                                    ("B", "G", "H_part", "L"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "saved_normaliser",
                                                    (("B", "G", "H_part", "L"),),
                                                    ("B", "G", "H_part", "L"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("has_saved_peak", "bool", "plan"),
                                                Scalar("has_saved_normaliser", "bool", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=2,
                                            reductions=2,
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
                                "attention_forward_staged1",
                                {
                                    "tiled": (
                                        Kernel(
                                            "attention_forward_staged1_tiled",
                                            "bddf329293da",
                                            (
                                                Axis(("B", "G"), "single"),
                                                Axis(("S",), "grid"),
                                                Axis(("L",), "folded"),
                                                Axis(("H_part",), "grid"),
                                                Axis(("D",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "q",
                                                    (("B", "G"), ("L",), ("H_part",), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "k",
                                                    (("B", "G"), ("S",), ("D",)),
                                                    ("B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "score",
                                                    (("B", "G"), ("S",), ("L",), ("H_part",)),
                                                    ("B", "G", "S", "H_part", "L"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("sub_s_count", "int", "plan"),
                                                Scalar("window", "int", "call"),
                                                Scalar("neg_window", "int", "call"),
                                                Scalar(
                                                    "choose_has_scale",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar(
                                                    "div_has_scale",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar("softcap", "float", "call"),
                                                Scalar("has_softcap", "bool", "variant"),
                                                Scalar("causal", "bool", "variant"),
                                                Scalar("has_window", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach_2",
                                            dots=((1, 3, 4),),
                                            multiplied=("T",),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "attention_forward_staged1_split",
                                            "5aacfeb06e06",
                                            (
                                                Axis(("B", "G"), "single"),
                                                Axis(("S",), "grid"),
                                                Axis(("L",), "folded"),
                                                Axis(("H_part",), "grid"),
                                                Axis(("D",), "split", part="d_piece"),
                                            ),
                                            (
                                                Operand(
                                                    "q",
                                                    (("B", "G"), ("L",), ("H_part",), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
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
                                                        ("S",),
                                                        ("L",),
                                                        ("H_part",),
                                                        ("d_piece",),
                                                    ),
                                                    ("B", "G", "H_part", "S", "L"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            dots=((1, 3, 4),),
                                            multiplied=("T",),
                                        ),
                                        Kernel(
                                            "attention_forward_staged1_split_finish",
                                            "e8bab636baeb",
                                            (
                                                Axis(("d_piece",), "looped"),
                                                Axis(("B", "G", "H_part"), "grid"),
                                                Axis(("S",), "grid"),
                                                Axis(("L",), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "dot_q_parts",
                                                    (
                                                        ("d_piece",),
                                                        ("B", "G", "H_part"),
                                                        ("S",),
                                                        ("L",),
                                                    ),
                                                    ("d_piece", "B", "G", "H_part", "S", "L"),
                                                ),
                                                Operand(
                                                    "score",
                                                    (("B", "G", "H_part"), ("S",), ("L",)),
                                                    ("B", "G", "S", "H_part", "L"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("sub_s_count", "int", "plan"),
                                                Scalar("window", "int", "call"),
                                                Scalar("neg_window", "int", "call"),
                                                Scalar(
                                                    "choose_has_scale",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar(
                                                    "div_has_scale",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar("softcap", "float", "call"),
                                                Scalar("has_softcap", "bool", "variant"),
                                                Scalar("causal", "bool", "variant"),
                                                Scalar("has_window", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach_2",
                                            folds=(0,),
                                        ),
                                    ),
                                },
                                "tiled",
                            ),
                            Stage(
                                "attention_forward_staged2",
                                {
                                    "looped": (
                                        Kernel(
                                            "attention_forward_staged2_looped",
                                            "21abaa0e97d6",
                                            (
                                                Axis(("B", "G", "H_part", "L"), "grid"),
                                                Axis(("S",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "score",
                                                    (("B", "G", "H_part", "L"), ("S",)),
                                                    ("B", "G", "S", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "saved_peak",
                                                    (("B", "G", "H_part", "L"),),
                                                    ("B", "G", "H_part", "L"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "saved_normaliser",
                                                    (("B", "G", "H_part", "L"),),
                                                    ("B", "G", "H_part", "L"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "peak",
                                                    (("B", "G", "H_part", "L"),),
                                                    ("B", "G", "H_part", "L"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "normaliser",
                                                    (("B", "G", "H_part", "L"),),
                                                    ("B", "G", "H_part", "L"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("has_saved_peak", "bool", "plan"),
                                                Scalar("has_saved_normaliser", "bool", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=2,
                                            folds=(1,),
                                        ),
                                    ),
                                    "peeled": (
                                        Kernel(
                                            "attention_forward_staged2_peeled",
                                            "b037913f3f05",
                                            (
                                                Axis(("B", "G", "H_part", "L"), "single"),
                                                Axis(("S",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "score",
                                                    (("B", "G", "H_part", "L"), ("S",)),
                                                    ("B", "G", "S", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "saved_peak",
                                                    (("B", "G", "H_part", "L"),),
                                                    ("B", "G", "H_part", "L"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "saved_normaliser",
                                                    (("B", "G", "H_part", "L"),),
                                                    ("B", "G", "H_part", "L"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "peak",
                                                    (("B", "G", "H_part", "L"),),
                                                    ("B", "G", "H_part", "L"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "normaliser",
                                                    (("B", "G", "H_part", "L"),),
                                                    ("B", "G", "H_part", "L"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("has_saved_peak", "bool", "plan"),
                                                Scalar("has_saved_normaliser", "bool", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=2,
                                            peeled=("score",),
                                            folds=(1,),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "attention_forward_staged2_split",
                                            "629367e04253",
                                            (
                                                Axis(("B", "G", "H_part", "L"), "grid"),
                                                Axis(("S",), "split", part="s_piece_2"),
                                            ),
                                            (
                                                Operand(
                                                    "score",
                                                    (("B", "G", "H_part", "L"), ("S",)),
                                                    ("B", "G", "S", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "peak_parts_2",
                                                    (("B", "G", "H_part", "L"), ("s_piece_2",)),
                                                    ("B", "G", "H_part", "L"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "denominator_parts_2",
                                                    (("B", "G", "H_part", "L"), ("s_piece_2",)),
                                                    ("B", "G", "H_part", "L"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=2,
                                            folds=(1,),
                                        ),
                                        Kernel(
                                            "attention_forward_staged2_split_finish",
                                            "784833ed57fb",
                                            (
                                                Axis(("s_piece_2",), "looped"),
                                                Axis(("B", "G", "H_part", "L"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "peak_parts_2",
                                                    (("s_piece_2",), ("B", "G", "H_part", "L")),
                                                    ("s_piece_2", "B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "denominator_parts_2",
                                                    (("s_piece_2",), ("B", "G", "H_part", "L")),
                                                    ("s_piece_2", "B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "saved_peak",
                                                    (("B", "G", "H_part", "L"),),
                                                    ("B", "G", "H_part", "L"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "saved_normaliser",
                                                    (("B", "G", "H_part", "L"),),
                                                    ("B", "G", "H_part", "L"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "peak",
                                                    (("B", "G", "H_part", "L"),),
                                                    ("B", "G", "H_part", "L"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "normaliser",
                                                    (("B", "G", "H_part", "L"),),
                                                    ("B", "G", "H_part", "L"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("has_saved_peak", "bool", "plan"),
                                                Scalar("has_saved_normaliser", "bool", "plan"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=2,
                                            reductions=2,
                                            accumulators=1,
                                            folds=(0,),
                                        ),
                                    ),
                                },
                                "looped",
                            ),
                            Stage(
                                "attention_forward_staged3",
                                {
                                    "tiled": (
                                        Kernel(
                                            "attention_forward_staged3_tiled",
                                            "02dd9fbf75a6",
                                            (
                                                Axis(("B", "G"), "single"),
                                                Axis(("H_part", "L"), "grid"),
                                                Axis(("D",), "grid"),
                                                Axis(("S",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "score",
                                                    (("B", "G"), ("H_part", "L"), ("S",)),
                                                    ("B", "G", "S", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "peak",
                                                    (("B", "G"), ("H_part", "L")),
                                                    ("B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "v",
                                                    (("B", "G"), ("D",), ("S",)),
                                                    ("B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "normaliser",
                                                    (("B", "G"), ("H_part", "L")),
                                                    ("B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "out",
                                                    (("B", "G"), ("H_part", "L"), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(Scalar("gt_s_count", "bool", "plan"),),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            dots=((1, 2, 3),),
                                            multiplied=("T",),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "attention_forward_staged3_split",
                                            "7e0efe1b9907",
                                            (
                                                Axis(("B", "G"), "single"),
                                                Axis(("H_part", "L"), "grid"),
                                                Axis(("D",), "grid"),
                                                Axis(("S",), "split", part="s_piece_3"),
                                            ),
                                            (
                                                Operand(
                                                    "score",
                                                    (("B", "G"), ("H_part", "L"), ("S",)),
                                                    ("B", "G", "S", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "peak",
                                                    (("B", "G"), ("H_part", "L")),
                                                    ("B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "v",
                                                    (("B", "G"), ("D",), ("S",)),
                                                    ("B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "accumulator_parts_2",
                                                    (
                                                        ("B", "G"),
                                                        ("H_part", "L"),
                                                        ("D",),
                                                        ("s_piece_3",),
                                                    ),
                                                    ("B", "G", "H_part", "L", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            dots=((1, 2, 3),),
                                            multiplied=("T",),
                                        ),
                                        Kernel(
                                            "attention_forward_staged3_split_finish",
                                            "07bac40071cb",
                                            (
                                                Axis(("s_piece_3",), "looped"),
                                                Axis(("B", "G", "H_part", "L"), "grid"),
                                                Axis(("D",), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "accumulator_parts_2",
                                                    (
                                                        ("s_piece_3",),
                                                        ("B", "G", "H_part", "L"),
                                                        ("D",),
                                                    ),
                                                    ("s_piece_3", "B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "normaliser",
                                                    (("B", "G", "H_part", "L"),),
                                                    ("B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "out",
                                                    (("B", "G", "H_part", "L"), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(Scalar("gt_s_count", "bool", "plan"),),
                                            dtypes=("_index", "_float"),
                                            passes=1,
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
                    "staged",
                ),
            ),
            dims={"H_part": "floordiv_h_count"},
            factors={"H": ("G", "H_part")},
        ),
        Program(
            (
                Declared("q", "T", ("B", "H", "L", "D")),
                Declared("k", "T", ("B", "G", "S", "D")),
                Declared("v", "T", ("B", "G", "S", "D")),
                Declared("out", "T", ("B", "H", "L", "D")),
                Declared("saved_peak", "_float", ("B", "H", "L")),
                Declared("saved_normaliser", "_float", ("B", "H", "L")),
                Declared("d_out", "T", ("B", "H", "L", "D")),
            ),
            (
                Declared("d_q", "T", ("B", "H", "L", "D"), optional=True),
                Declared("d_k", "T", ("B", "G", "S", "D"), optional=True),
                Declared("d_v", "T", ("B", "G", "S", "D"), optional=True),
            ),
            (
                Declared("delta", "_float", ("B", "G", "H_part", "L")),
                Declared("delta_parts", "_float", ("d_piece", "B", "G", "H_part", "L")),
                Declared("d_q_parts", "_float", ("s_piece", "B", "G", "H_part", "L", "D")),
                Declared("d_v_parts", "_float", ("h_part_piece", "B", "G", "S", "D")),
                Declared("d_k_parts", "_float", ("h_part_piece", "B", "G", "S", "D")),
                Declared("cast_numerator", "T", ("B", "G", "S", "H_part", "L")),
                Declared("dot_d_out", "_float", ("B", "G", "H_part", "S", "L")),
                Declared("sub_q", "_float", ("B", "G", "H_part", "S", "L")),
                Declared("delta_2", "_float", ("B", "G", "H_part", "L")),
                Declared("mul_numerator", "_float", ("B", "G", "S", "H_part", "L")),
                Declared("dot_q_parts", "_float", ("d_piece_2", "B", "G", "H_part", "S", "L")),
                Declared("dot_d_out_parts", "_float", ("d_piece_3", "B", "G", "H_part", "S", "L")),
                Declared("delta_parts_2", "_float", ("d_piece_4", "B", "G", "H_part", "L")),
                Declared("d_q_parts_2", "_float", ("s_piece_2", "B", "G", "H_part", "L", "D")),
                Declared("d_k_parts_2", "_float", ("h_part_piece_2", "B", "G", "S", "D")),
                Declared("d_v_parts_2", "_float", ("h_part_l_piece", "B", "G", "S", "D")),
            ),
            attention_backward_scalars,
            (
                Stage(
                    "attention_backward",
                    {
                        "streamed": (
                            Stage(
                                "attention_backward_tiles1",
                                {
                                    "looped": (
                                        Kernel(
                                            "attention_backward_tiles1_looped",
                                            "c82af4018c0f",
                                            (
                                                Axis(("B", "G", "H_part", "L"), "grid"),
                                                Axis(("D",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "d_out",
                                                    (("B", "G", "H_part", "L"), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "out",
                                                    (("B", "G", "H_part", "L"), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "delta",
                                                    (("B", "G", "H_part", "L"),),
                                                    ("B", "G", "H_part", "L"),
                                                    written=True,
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
                                            "attention_backward_tiles1_peeled",
                                            "5b9567064455",
                                            (
                                                Axis(("B", "G", "H_part", "L"), "single"),
                                                Axis(("D",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "d_out",
                                                    (("B", "G", "H_part", "L"), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "out",
                                                    (("D",), ("B", "G", "H_part", "L")),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "delta",
                                                    (("B", "G", "H_part", "L"),),
                                                    ("B", "G", "H_part", "L"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            peeled=("d_out", "out"),
                                            folds=(1,),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "attention_backward_tiles1_split",
                                            "c110e57789a1",
                                            (
                                                Axis(("B", "G", "H_part", "L"), "grid"),
                                                Axis(("D",), "split", part="d_piece"),
                                            ),
                                            (
                                                Operand(
                                                    "d_out",
                                                    (("B", "G", "H_part", "L"), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "out",
                                                    (("B", "G", "H_part", "L"), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "delta_parts",
                                                    (("B", "G", "H_part", "L"), ("d_piece",)),
                                                    ("B", "G", "H_part", "L"),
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
                                            "attention_backward_tiles1_split_finish",
                                            "62f4a6459df2",
                                            (
                                                Axis(("d_piece",), "looped"),
                                                Axis(("B", "G", "H_part", "L"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "delta_parts",
                                                    (("d_piece",), ("B", "G", "H_part", "L")),
                                                    ("d_piece", "B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "delta",
                                                    (("B", "G", "H_part", "L"),),
                                                    ("B", "G", "H_part", "L"),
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
                                "attention_backward_tiles2",
                                {
                                    "streamed": (
                                        Kernel(
                                            "attention_backward_tiles2_streamed",
                                            "e4f2d1aded51",
                                            (
                                                Axis(("B", "G"), "single"),
                                                Axis(("L",), "folded"),
                                                Axis(("H_part",), "grid"),
                                                Axis(("S",), "looped"),
                                                Axis(("D",), "resident"),
                                            ),
                                            (
                                                Operand(
                                                    "q",
                                                    (("B", "G"), ("L",), ("H_part",), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "k",
                                                    (("B", "G"), ("S",), ("D",)),
                                                    ("B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "d_out",
                                                    (("B", "G"), ("L",), ("H_part",), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "v",
                                                    (("B", "G"), ("S",), ("D",)),
                                                    ("B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "saved_peak",
                                                    (("B", "G"), ("L",), ("H_part",)),
                                                    ("B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "saved_normaliser",
                                                    (("B", "G"), ("L",), ("H_part",)),
                                                    ("B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "delta",
                                                    (("B", "G"), ("L",), ("H_part",)),
                                                    ("B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "d_q",
                                                    (("B", "G"), ("L",), ("H_part",), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("sub_s_count", "int", "plan"),
                                                Scalar("clamp_window", "int", "call"),
                                                Scalar("has_window", "bool", "variant"),
                                                Scalar("clamp_window_2", "int", "call"),
                                                Scalar("causal", "bool", "variant"),
                                                Scalar("window", "int", "call"),
                                                Scalar("neg_window", "int", "call"),
                                                Scalar(
                                                    "choose_has_scale",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar(
                                                    "div_has_scale",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar("softcap", "float", "call"),
                                                Scalar("has_softcap", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            reductions=3,
                                            accumulators=1,
                                            reach="reach",
                                            dots=((2, 3, 4), (2, 4, 3)),
                                            multiplied=("T",),
                                            pairs=True,
                                        ),
                                    ),
                                    "streamed_split": (
                                        Kernel(
                                            "attention_backward_tiles2_streamed_split",
                                            "46c3f381110e",
                                            (
                                                Axis(("B", "G"), "single"),
                                                Axis(("L",), "folded"),
                                                Axis(("H_part",), "grid"),
                                                Axis(("S",), "split", part="s_piece"),
                                                Axis(("D",), "resident"),
                                            ),
                                            (
                                                Operand(
                                                    "q",
                                                    (("B", "G"), ("L",), ("H_part",), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "k",
                                                    (("B", "G"), ("S",), ("D",)),
                                                    ("B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "d_out",
                                                    (("B", "G"), ("L",), ("H_part",), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "v",
                                                    (("B", "G"), ("S",), ("D",)),
                                                    ("B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "saved_peak",
                                                    (("B", "G"), ("L",), ("H_part",)),
                                                    ("B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "saved_normaliser",
                                                    (("B", "G"), ("L",), ("H_part",)),
                                                    ("B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "delta",
                                                    (("B", "G"), ("L",), ("H_part",)),
                                                    ("B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "d_q_parts",
                                                    (
                                                        ("B", "G"),
                                                        ("L",),
                                                        ("H_part",),
                                                        ("D",),
                                                        ("s_piece",),
                                                    ),
                                                    ("B", "G", "H_part", "L", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("sub_s_count", "int", "plan"),
                                                Scalar("clamp_window", "int", "call"),
                                                Scalar("has_window", "bool", "variant"),
                                                Scalar("clamp_window_2", "int", "call"),
                                                Scalar("causal", "bool", "variant"),
                                                Scalar("window", "int", "call"),
                                                Scalar("neg_window", "int", "call"),
                                                Scalar(
                                                    "choose_has_scale",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar(
                                                    "div_has_scale",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar("softcap", "float", "call"),
                                                Scalar("has_softcap", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            reductions=3,
                                            accumulators=1,
                                            reach="reach",
                                            dots=((2, 3, 4), (2, 4, 3)),
                                            multiplied=("T",),
                                            pairs=True,
                                        ),
                                        Kernel(
                                            "attention_backward_tiles2_streamed_split_finish",
                                            "5418ab9efa32",
                                            (
                                                Axis(("s_piece",), "looped"),
                                                Axis(("B", "G", "H_part", "L", "D"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "d_q_parts",
                                                    (("s_piece",), ("B", "G", "H_part", "L", "D")),
                                                    ("s_piece", "B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "d_q",
                                                    (("B", "G", "H_part", "L", "D"),),
                                                    ("B", "G", "H_part", "L", "D"),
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
                            Stage(
                                "attention_backward_tiles3",
                                {
                                    "streamed": (
                                        Kernel(
                                            "attention_backward_tiles3_streamed",
                                            "485b64df415b",
                                            (
                                                Axis(("B", "G"), "single"),
                                                Axis(("S",), "grid"),
                                                Axis(("L",), "folded"),
                                                Axis(("H_part",), "looped"),
                                                Axis(("D",), "resident"),
                                            ),
                                            (
                                                Operand(
                                                    "d_out",
                                                    (("B", "G"), ("L",), ("H_part",), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "q",
                                                    (("B", "G"), ("L",), ("H_part",), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "k",
                                                    (("B", "G"), ("S",), ("D",)),
                                                    ("B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "saved_peak",
                                                    (("B", "G"), ("L",), ("H_part",)),
                                                    ("B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "saved_normaliser",
                                                    (("B", "G"), ("L",), ("H_part",)),
                                                    ("B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "v",
                                                    (("B", "G"), ("S",), ("D",)),
                                                    ("B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "delta",
                                                    (("B", "G"), ("L",), ("H_part",)),
                                                    ("B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "d_k",
                                                    (("B", "G"), ("S",), ("D",)),
                                                    ("B", "G", "S", "D"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "d_v",
                                                    (("B", "G"), ("S",), ("D",)),
                                                    ("B", "G", "S", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("sub_s_count", "int", "plan"),
                                                Scalar("clamp_window_2", "int", "call"),
                                                Scalar("causal", "bool", "variant"),
                                                Scalar("has_window", "bool", "variant"),
                                                Scalar("clamp_window", "int", "call"),
                                                Scalar("window", "int", "call"),
                                                Scalar("neg_window", "int", "call"),
                                                Scalar(
                                                    "choose_has_scale",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar(
                                                    "div_has_scale",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar("softcap", "float", "call"),
                                                Scalar("has_softcap", "bool", "variant"),
                                                Scalar("or_has_d_q", "bool", "variant"),
                                                Scalar("has_d_k", "bool", "variant"),
                                                Scalar("has_d_v", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            reductions=4,
                                            accumulators=2,
                                            reach="reach_2",
                                            dots=((1, 3, 4), (1, 4, 3)),
                                            multiplied=("T",),
                                            pairs=True,
                                        ),
                                    ),
                                    "streamed_split": (
                                        Kernel(
                                            "attention_backward_tiles3_streamed_split",
                                            "f8019d39b077",
                                            (
                                                Axis(("B", "G"), "single"),
                                                Axis(("S",), "grid"),
                                                Axis(("L",), "folded"),
                                                Axis(("H_part",), "split", part="h_part_piece"),
                                                Axis(("D",), "resident"),
                                            ),
                                            (
                                                Operand(
                                                    "d_out",
                                                    (("B", "G"), ("L",), ("H_part",), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "q",
                                                    (("B", "G"), ("L",), ("H_part",), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "k",
                                                    (("B", "G"), ("S",), ("D",)),
                                                    ("B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "saved_peak",
                                                    (("B", "G"), ("L",), ("H_part",)),
                                                    ("B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "saved_normaliser",
                                                    (("B", "G"), ("L",), ("H_part",)),
                                                    ("B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "v",
                                                    (("B", "G"), ("S",), ("D",)),
                                                    ("B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "delta",
                                                    (("B", "G"), ("L",), ("H_part",)),
                                                    ("B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "d_v_parts",
                                                    (("B", "G"), ("S",), ("D",), ("h_part_piece",)),
                                                    ("B", "G", "S", "D"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "d_k_parts",
                                                    (("B", "G"), ("S",), ("D",), ("h_part_piece",)),
                                                    ("B", "G", "S", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("sub_s_count", "int", "plan"),
                                                Scalar("clamp_window_2", "int", "call"),
                                                Scalar("causal", "bool", "variant"),
                                                Scalar("has_window", "bool", "variant"),
                                                Scalar("clamp_window", "int", "call"),
                                                Scalar("window", "int", "call"),
                                                Scalar("neg_window", "int", "call"),
                                                Scalar(
                                                    "choose_has_scale",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar(
                                                    "div_has_scale",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar("softcap", "float", "call"),
                                                Scalar("has_softcap", "bool", "variant"),
                                                Scalar("or_has_d_q", "bool", "variant"),
                                                Scalar("has_d_v", "bool", "variant"),
                                                Scalar("has_d_k", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            reductions=4,
                                            accumulators=2,
                                            reach="reach_2",
                                            dots=((1, 3, 4), (1, 4, 3)),
                                            multiplied=("T",),
                                            pairs=True,
                                        ),
                                        Kernel(
                                            "attention_backward_tiles3_streamed_split_finish",
                                            "72a958ae2838",
                                            (
                                                Axis(("h_part_piece",), "looped"),
                                                Axis(("B", "G", "S", "D"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "d_v_parts",
                                                    (("h_part_piece",), ("B", "G", "S", "D")),
                                                    ("h_part_piece", "B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "d_k_parts",
                                                    (("h_part_piece",), ("B", "G", "S", "D")),
                                                    ("h_part_piece", "B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "d_k",
                                                    (("B", "G", "S", "D"),),
                                                    ("B", "G", "S", "D"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "d_v",
                                                    (("B", "G", "S", "D"),),
                                                    ("B", "G", "S", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("has_d_v", "bool", "variant"),
                                                Scalar("has_d_k", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=2,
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
                                "attention_backward_staged1",
                                {
                                    "tiled": (
                                        Kernel(
                                            "attention_backward_staged1_tiled",
                                            "658824b0b8ae",
                                            (
                                                Axis(("B", "G"), "single"),
                                                Axis(("S",), "grid"),
                                                Axis(("L",), "folded"),
                                                Axis(("H_part",), "grid"),
                                                Axis(("D",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "q",
                                                    (("B", "G"), ("L",), ("H_part",), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "k",
                                                    (("B", "G"), ("S",), ("D",)),
                                                    ("B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "saved_peak",
                                                    (("B", "G"), ("L",), ("H_part",)),
                                                    ("B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "saved_normaliser",
                                                    (("B", "G"), ("L",), ("H_part",)),
                                                    ("B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "cast_numerator",
                                                    (("B", "G"), ("S",), ("L",), ("H_part",)),
                                                    ("B", "G", "S", "H_part", "L"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "sub_q",
                                                    (("B", "G"), ("S",), ("L",), ("H_part",)),
                                                    ("B", "G", "H_part", "S", "L"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "mul_numerator",
                                                    (("B", "G"), ("S",), ("L",), ("H_part",)),
                                                    ("B", "G", "S", "H_part", "L"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("sub_s_count", "int", "plan"),
                                                Scalar("window", "int", "call"),
                                                Scalar("neg_window", "int", "call"),
                                                Scalar(
                                                    "choose_has_scale",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar(
                                                    "div_has_scale",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar("softcap", "float", "call"),
                                                Scalar("has_softcap", "bool", "variant"),
                                                Scalar("causal", "bool", "variant"),
                                                Scalar("has_window", "bool", "variant"),
                                                Scalar("has_d_v", "bool", "variant"),
                                                Scalar("or_has_softcap", "bool", "variant"),
                                                Scalar("or_has_d_q", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach_3",
                                            dots=((1, 3, 4),),
                                            multiplied=("T",),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "attention_backward_staged1_split",
                                            "46e7f3b472d8",
                                            (
                                                Axis(("B", "G"), "single"),
                                                Axis(("S",), "grid"),
                                                Axis(("L",), "folded"),
                                                Axis(("H_part",), "grid"),
                                                Axis(("D",), "split", part="d_piece_2"),
                                            ),
                                            (
                                                Operand(
                                                    "q",
                                                    (("B", "G"), ("L",), ("H_part",), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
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
                                                        ("S",),
                                                        ("L",),
                                                        ("H_part",),
                                                        ("d_piece_2",),
                                                    ),
                                                    ("B", "G", "H_part", "S", "L"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            dots=((1, 3, 4),),
                                            multiplied=("T",),
                                        ),
                                        Kernel(
                                            "attention_backward_staged1_split_finish",
                                            "adbcf5d99598",
                                            (
                                                Axis(("d_piece_2",), "looped"),
                                                Axis(("B", "G", "H_part"), "grid"),
                                                Axis(("S",), "grid"),
                                                Axis(("L",), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "dot_q_parts",
                                                    (
                                                        ("d_piece_2",),
                                                        ("B", "G", "H_part"),
                                                        ("S",),
                                                        ("L",),
                                                    ),
                                                    ("d_piece_2", "B", "G", "H_part", "S", "L"),
                                                ),
                                                Operand(
                                                    "saved_peak",
                                                    (("B", "G", "H_part"), ("L",)),
                                                    ("B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "saved_normaliser",
                                                    (("B", "G", "H_part"), ("L",)),
                                                    ("B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "cast_numerator",
                                                    (("B", "G", "H_part"), ("S",), ("L",)),
                                                    ("B", "G", "S", "H_part", "L"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "sub_q",
                                                    (("B", "G", "H_part"), ("S",), ("L",)),
                                                    ("B", "G", "H_part", "S", "L"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "mul_numerator",
                                                    (("B", "G", "H_part"), ("S",), ("L",)),
                                                    ("B", "G", "S", "H_part", "L"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("sub_s_count", "int", "plan"),
                                                Scalar("window", "int", "call"),
                                                Scalar("neg_window", "int", "call"),
                                                Scalar(
                                                    "choose_has_scale",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar(
                                                    "div_has_scale",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar("softcap", "float", "call"),
                                                Scalar("has_softcap", "bool", "variant"),
                                                Scalar("causal", "bool", "variant"),
                                                Scalar("has_window", "bool", "variant"),
                                                Scalar("has_d_v", "bool", "variant"),
                                                Scalar("or_has_softcap", "bool", "variant"),
                                                Scalar("or_has_d_q", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach_3",
                                            folds=(0,),
                                        ),
                                    ),
                                },
                                "tiled",
                            ),
                            Stage(
                                "attention_backward_staged2",
                                {
                                    "tiled": (
                                        Kernel(
                                            "attention_backward_staged2_tiled",
                                            "990e5c869dc3",
                                            (
                                                Axis(("B", "G"), "single"),
                                                Axis(("S",), "grid"),
                                                Axis(("H_part", "L"), "grid"),
                                                Axis(("D",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "d_out",
                                                    (("B", "G"), ("H_part", "L"), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "v",
                                                    (("B", "G"), ("S",), ("D",)),
                                                    ("B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "dot_d_out",
                                                    (("B", "G"), ("S",), ("H_part", "L")),
                                                    ("B", "G", "H_part", "S", "L"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            dots=((1, 2, 3),),
                                            multiplied=("T",),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "attention_backward_staged2_split",
                                            "0dd60af633f4",
                                            (
                                                Axis(("B", "G"), "single"),
                                                Axis(("S",), "grid"),
                                                Axis(("H_part", "L"), "grid"),
                                                Axis(("D",), "split", part="d_piece_3"),
                                            ),
                                            (
                                                Operand(
                                                    "d_out",
                                                    (("B", "G"), ("H_part", "L"), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "v",
                                                    (("B", "G"), ("S",), ("D",)),
                                                    ("B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "dot_d_out_parts",
                                                    (
                                                        ("B", "G"),
                                                        ("S",),
                                                        ("H_part", "L"),
                                                        ("d_piece_3",),
                                                    ),
                                                    ("B", "G", "H_part", "S", "L"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            dots=((1, 2, 3),),
                                            multiplied=("T",),
                                        ),
                                        Kernel(
                                            "attention_backward_staged2_split_finish",
                                            "8126c973f7f6",
                                            (
                                                Axis(("d_piece_3",), "looped"),
                                                Axis(("B", "G", "H_part", "S", "L"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "dot_d_out_parts",
                                                    (
                                                        ("d_piece_3",),
                                                        ("B", "G", "H_part", "S", "L"),
                                                    ),
                                                    ("d_piece_3", "B", "G", "H_part", "S", "L"),
                                                ),
                                                Operand(
                                                    "dot_d_out",
                                                    (("B", "G", "H_part", "S", "L"),),
                                                    ("B", "G", "H_part", "S", "L"),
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
                                    "library": (
                                        Kernel(
                                            "attention_backward_staged2_library",
                                            "matmul",
                                            (
                                                Axis(("B", "G"), "single"),
                                                Axis(("S",), "grid"),
                                                Axis(("H_part", "L"), "grid"),
                                                Axis(("D",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "v",
                                                    (("B", "G"), ("S",), ("D",)),
                                                    ("B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "d_out",
                                                    (("B", "G"), ("H_part", "L"), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "dot_d_out",
                                                    (("B", "G"), ("S",), ("H_part", "L")),
                                                    ("B", "G", "H_part", "S", "L"),
                                                    written=True,
                                                ),
                                            ),
                                            routine="matmul",
                                        ),
                                    ),
                                },
                                "tiled",
                            ),
                            Stage(
                                "attention_backward_staged3",
                                {
                                    "looped": (
                                        Kernel(
                                            "attention_backward_staged3_looped",
                                            "dbcf6d7f39cb",
                                            (
                                                Axis(("B", "G", "H_part", "L"), "grid"),
                                                Axis(("D",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "d_out",
                                                    (("B", "G", "H_part", "L"), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "out",
                                                    (("B", "G", "H_part", "L"), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "delta_2",
                                                    (("B", "G", "H_part", "L"),),
                                                    ("B", "G", "H_part", "L"),
                                                    written=True,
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
                                            "attention_backward_staged3_peeled",
                                            "6adac281e0f8",
                                            (
                                                Axis(("B", "G", "H_part", "L"), "single"),
                                                Axis(("D",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "d_out",
                                                    (("B", "G", "H_part", "L"), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "out",
                                                    (("D",), ("B", "G", "H_part", "L")),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "delta_2",
                                                    (("B", "G", "H_part", "L"),),
                                                    ("B", "G", "H_part", "L"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            peeled=("d_out", "out"),
                                            folds=(1,),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "attention_backward_staged3_split",
                                            "38f27b8d6b5f",
                                            (
                                                Axis(("B", "G", "H_part", "L"), "grid"),
                                                Axis(("D",), "split", part="d_piece_4"),
                                            ),
                                            (
                                                Operand(
                                                    "d_out",
                                                    (("B", "G", "H_part", "L"), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "out",
                                                    (("B", "G", "H_part", "L"), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "delta_parts_2",
                                                    (("B", "G", "H_part", "L"), ("d_piece_4",)),
                                                    ("B", "G", "H_part", "L"),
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
                                            "attention_backward_staged3_split_finish",
                                            "37c38357854d",
                                            (
                                                Axis(("d_piece_4",), "looped"),
                                                Axis(("B", "G", "H_part", "L"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "delta_parts_2",
                                                    (("d_piece_4",), ("B", "G", "H_part", "L")),
                                                    ("d_piece_4", "B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "delta_2",
                                                    (("B", "G", "H_part", "L"),),
                                                    ("B", "G", "H_part", "L"),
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
                                "attention_backward_staged4",
                                {
                                    "tiled": (
                                        Kernel(
                                            "attention_backward_staged4_tiled",
                                            "9dd3de94e602",
                                            (
                                                Axis(("B", "G"), "single"),
                                                Axis(("L",), "folded"),
                                                Axis(("H_part",), "grid"),
                                                Axis(("D",), "grid"),
                                                Axis(("S",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "dot_d_out",
                                                    (("B", "G"), ("L",), ("H_part",), ("S",)),
                                                    ("B", "G", "H_part", "S", "L"),
                                                ),
                                                Operand(
                                                    "sub_q",
                                                    (("B", "G"), ("L",), ("H_part",), ("S",)),
                                                    ("B", "G", "H_part", "S", "L"),
                                                ),
                                                Operand(
                                                    "mul_numerator",
                                                    (("B", "G"), ("L",), ("H_part",), ("S",)),
                                                    ("B", "G", "S", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "delta_2",
                                                    (("B", "G"), ("L",), ("H_part",)),
                                                    ("B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "k",
                                                    (("B", "G"), ("D",), ("S",)),
                                                    ("B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "d_q",
                                                    (("B", "G"), ("L",), ("H_part",), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("sub_s_count", "int", "plan"),
                                                Scalar("clamp_window", "int", "call"),
                                                Scalar("has_window", "bool", "variant"),
                                                Scalar("clamp_window_2", "int", "call"),
                                                Scalar("causal", "bool", "variant"),
                                                Scalar("or_has_softcap", "bool", "variant"),
                                                Scalar("window", "int", "call"),
                                                Scalar("neg_window", "int", "call"),
                                                Scalar("has_softcap", "bool", "variant"),
                                                Scalar(
                                                    "choose_has_scale",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach",
                                            dots=((2, 3, 4),),
                                            multiplied=("T",),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "attention_backward_staged4_split",
                                            "9d966e8b73f8",
                                            (
                                                Axis(("B", "G"), "single"),
                                                Axis(("L",), "folded"),
                                                Axis(("H_part",), "grid"),
                                                Axis(("D",), "grid"),
                                                Axis(("S",), "split", part="s_piece_2"),
                                            ),
                                            (
                                                Operand(
                                                    "dot_d_out",
                                                    (("B", "G"), ("L",), ("H_part",), ("S",)),
                                                    ("B", "G", "H_part", "S", "L"),
                                                ),
                                                Operand(
                                                    "sub_q",
                                                    (("B", "G"), ("L",), ("H_part",), ("S",)),
                                                    ("B", "G", "H_part", "S", "L"),
                                                ),
                                                Operand(
                                                    "mul_numerator",
                                                    (("B", "G"), ("L",), ("H_part",), ("S",)),
                                                    ("B", "G", "S", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "delta_2",
                                                    (("B", "G"), ("L",), ("H_part",)),
                                                    ("B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "k",
                                                    (("B", "G"), ("D",), ("S",)),
                                                    ("B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "d_q_parts_2",
                                                    (
                                                        ("B", "G"),
                                                        ("L",),
                                                        ("H_part",),
                                                        ("D",),
                                                        ("s_piece_2",),
                                                    ),
                                                    ("B", "G", "H_part", "L", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("sub_s_count", "int", "plan"),
                                                Scalar("clamp_window", "int", "call"),
                                                Scalar("has_window", "bool", "variant"),
                                                Scalar("clamp_window_2", "int", "call"),
                                                Scalar("causal", "bool", "variant"),
                                                Scalar("or_has_softcap", "bool", "variant"),
                                                Scalar("window", "int", "call"),
                                                Scalar("neg_window", "int", "call"),
                                                Scalar("has_softcap", "bool", "variant"),
                                                Scalar(
                                                    "choose_has_scale",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach",
                                            dots=((2, 3, 4),),
                                            multiplied=("T",),
                                        ),
                                        Kernel(
                                            "attention_backward_staged4_split_finish",
                                            "3f323eaf15b9",
                                            (
                                                Axis(("s_piece_2",), "looped"),
                                                Axis(("B", "G", "H_part", "L", "D"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "d_q_parts_2",
                                                    (
                                                        ("s_piece_2",),
                                                        ("B", "G", "H_part", "L", "D"),
                                                    ),
                                                    ("s_piece_2", "B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "d_q",
                                                    (("B", "G", "H_part", "L", "D"),),
                                                    ("B", "G", "H_part", "L", "D"),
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
                                "tiled",
                            ),
                            Stage(
                                "attention_backward_staged5",
                                {
                                    "tiled": (
                                        Kernel(
                                            "attention_backward_staged5_tiled",
                                            "147d3ab994a2",
                                            (
                                                Axis(("B", "G"), "single"),
                                                Axis(("S",), "grid"),
                                                Axis(("D",), "grid"),
                                                Axis(("L",), "folded"),
                                                Axis(("H_part",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "dot_d_out",
                                                    (("B", "G"), ("S",), ("L",), ("H_part",)),
                                                    ("B", "G", "H_part", "S", "L"),
                                                ),
                                                Operand(
                                                    "sub_q",
                                                    (("B", "G"), ("S",), ("L",), ("H_part",)),
                                                    ("B", "G", "H_part", "S", "L"),
                                                ),
                                                Operand(
                                                    "mul_numerator",
                                                    (("B", "G"), ("S",), ("L",), ("H_part",)),
                                                    ("B", "G", "S", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "delta_2",
                                                    (("B", "G"), ("L",), ("H_part",)),
                                                    ("B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "q",
                                                    (("B", "G"), ("D",), ("L",), ("H_part",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "d_k",
                                                    (("B", "G"), ("S",), ("D",)),
                                                    ("B", "G", "S", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("sub_s_count", "int", "plan"),
                                                Scalar("clamp_window_2", "int", "call"),
                                                Scalar("has_window", "bool", "variant"),
                                                Scalar("causal", "bool", "variant"),
                                                Scalar("clamp_window", "int", "call"),
                                                Scalar("or_has_softcap", "bool", "variant"),
                                                Scalar("window", "int", "call"),
                                                Scalar("neg_window", "int", "call"),
                                                Scalar("has_softcap", "bool", "variant"),
                                                Scalar(
                                                    "choose_has_scale",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach_2",
                                            dots=((1, 2, 4),),
                                            multiplied=("T",),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "attention_backward_staged5_split",
                                            "42755b2ad8e6",
                                            (
                                                Axis(("B", "G"), "single"),
                                                Axis(("S",), "grid"),
                                                Axis(("D",), "grid"),
                                                Axis(("L",), "folded"),
                                                Axis(("H_part",), "split", part="h_part_piece_2"),
                                            ),
                                            (
                                                Operand(
                                                    "dot_d_out",
                                                    (("B", "G"), ("S",), ("L",), ("H_part",)),
                                                    ("B", "G", "H_part", "S", "L"),
                                                ),
                                                Operand(
                                                    "sub_q",
                                                    (("B", "G"), ("S",), ("L",), ("H_part",)),
                                                    ("B", "G", "H_part", "S", "L"),
                                                ),
                                                Operand(
                                                    "mul_numerator",
                                                    (("B", "G"), ("S",), ("L",), ("H_part",)),
                                                    ("B", "G", "S", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "delta_2",
                                                    (("B", "G"), ("L",), ("H_part",)),
                                                    ("B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "q",
                                                    (("B", "G"), ("D",), ("L",), ("H_part",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "d_k_parts_2",
                                                    (
                                                        ("B", "G"),
                                                        ("S",),
                                                        ("D",),
                                                        ("h_part_piece_2",),
                                                    ),
                                                    ("B", "G", "S", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("sub_s_count", "int", "plan"),
                                                Scalar("clamp_window_2", "int", "call"),
                                                Scalar("has_window", "bool", "variant"),
                                                Scalar("causal", "bool", "variant"),
                                                Scalar("clamp_window", "int", "call"),
                                                Scalar("or_has_softcap", "bool", "variant"),
                                                Scalar("window", "int", "call"),
                                                Scalar("neg_window", "int", "call"),
                                                Scalar("has_softcap", "bool", "variant"),
                                                Scalar(
                                                    "choose_has_scale",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            reach="reach_2",
                                            dots=((1, 2, 4),),
                                            multiplied=("T",),
                                        ),
                                        Kernel(
                                            "attention_backward_staged5_split_finish",
                                            "7911d4ca92a8",
                                            (
                                                Axis(("h_part_piece_2",), "looped"),
                                                Axis(("B", "G", "S", "D"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "d_k_parts_2",
                                                    (("h_part_piece_2",), ("B", "G", "S", "D")),
                                                    ("h_part_piece_2", "B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "d_k",
                                                    (("B", "G", "S", "D"),),
                                                    ("B", "G", "S", "D"),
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
                                "tiled",
                            ),
                            Stage(
                                "attention_backward_staged6",
                                {
                                    "tiled": (
                                        Kernel(
                                            "attention_backward_staged6_tiled",
                                            "352f1d226d08",
                                            (
                                                Axis(("B", "G"), "single"),
                                                Axis(("S",), "grid"),
                                                Axis(("D",), "grid"),
                                                Axis(("H_part", "L"), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "d_out",
                                                    (("B", "G"), ("D",), ("H_part", "L")),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "cast_numerator",
                                                    (("B", "G"), ("S",), ("H_part", "L")),
                                                    ("B", "G", "S", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "d_v",
                                                    (("B", "G"), ("S",), ("D",)),
                                                    ("B", "G", "S", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            dots=((1, 2, 3),),
                                            multiplied=("T",),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "attention_backward_staged6_split",
                                            "64947eed2922",
                                            (
                                                Axis(("B", "G"), "single"),
                                                Axis(("S",), "grid"),
                                                Axis(("D",), "grid"),
                                                Axis(
                                                    ("H_part", "L"),
                                                    "split",
                                                    part="h_part_l_piece",
                                                ),
                                            ),
                                            (
                                                Operand(
                                                    "d_out",
                                                    (("B", "G"), ("D",), ("H_part", "L")),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "cast_numerator",
                                                    (("B", "G"), ("S",), ("H_part", "L")),
                                                    ("B", "G", "S", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "d_v_parts_2",
                                                    (
                                                        ("B", "G"),
                                                        ("S",),
                                                        ("D",),
                                                        ("h_part_l_piece",),
                                                    ),
                                                    ("B", "G", "S", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            reductions=1,
                                            accumulators=1,
                                            dots=((1, 2, 3),),
                                            multiplied=("T",),
                                        ),
                                        Kernel(
                                            "attention_backward_staged6_split_finish",
                                            "288d1fa0d7c4",
                                            (
                                                Axis(("h_part_l_piece",), "looped"),
                                                Axis(("B", "G", "S", "D"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "d_v_parts_2",
                                                    (("h_part_l_piece",), ("B", "G", "S", "D")),
                                                    ("h_part_l_piece", "B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "d_v",
                                                    (("B", "G", "S", "D"),),
                                                    ("B", "G", "S", "D"),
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
                                    "library": (
                                        Kernel(
                                            "attention_backward_staged6_library",
                                            "matmul",
                                            (
                                                Axis(("B", "G"), "single"),
                                                Axis(("S",), "grid"),
                                                Axis(("D",), "grid"),
                                                Axis(("H_part", "L"), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "d_out",
                                                    (("B", "G"), ("D",), ("H_part", "L")),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "cast_numerator",
                                                    (("B", "G"), ("S",), ("H_part", "L")),
                                                    ("B", "G", "S", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "d_v",
                                                    (("B", "G"), ("S",), ("D",)),
                                                    ("B", "G", "S", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            routine="matmul",
                                        ),
                                    ),
                                },
                                "tiled",
                            ),
                        ),
                    },
                    "staged",
                ),
            ),
            conditions={
                "delta": "or_has_d_q",
                "delta_parts": "or_has_d_q",
                "d_q_parts": "has_d_q",
                "d_v_parts": "has_d_v",
                "d_k_parts": "has_d_k",
                "cast_numerator": "has_d_v",
                "dot_d_out": "or_has_d_q",
                "sub_q": "or_has_softcap",
                "delta_2": "or_has_d_q",
                "mul_numerator": "or_has_d_q",
                "dot_q_parts": "or_has_d_q_2",
                "dot_d_out_parts": "or_has_d_q",
                "delta_parts_2": "or_has_d_q",
                "d_q_parts_2": "has_d_q",
                "d_k_parts_2": "has_d_k",
                "d_v_parts_2": "has_d_v",
            },
            dims={"H_part": "floordiv_h_count"},
            factors={"H": ("G", "H_part")},
        ),
        {"q": "d_q", "k": "d_k", "v": "d_v"},
    ),
)
