"""What the planner knows of the kernels of attention. Written by opspec: change the spec."""

from opspec.runtime import host
from opspec.runtime.call import Declared
from opspec.runtime.dtypes import resolve
from opspec.runtime.program import Axis, Kernel, Operand, Program, Programs, Scalar, Slices, Stage


def attention_forward_scalars(call, attrs, given):
    sub_s_count = call.sizes["S"] - call.sizes["L"]
    has_window = "window" in given
    clamp_window = host.clamp(attrs["window"] if has_window else 0, -288230376151711744, 288230376151711744)
    clamp_window_2 = host.clamp(-(attrs["window"] if has_window else 0), -288230376151711744, 288230376151711744)
    add_window = clamp_window_2 + 1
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
    l_start_count = call.sizes["L_start"]
    reach_2 = call.sizes["L"] + l_start_count + host.abs(sub_s_count) + call.sizes["S"]
    floordiv_h_count = call.sizes["H"] // call.sizes["G"]
    return {
        "sub_s_count": sub_s_count,
        "clamp_window": clamp_window,
        "has_window": has_window,
        "add_window": add_window,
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
        "l_start_count": l_start_count,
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
    add_window = clamp_window_2 + 1
    causal = bool(attrs["causal"])
    and_has_window = has_window and "d_q" in given
    and_causal = causal and "d_q" in given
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
    isinf_const = host.isinf(host.round_to(1048576.0, resolve("T", call.dtypes)))
    add_l_count = call.sizes["L"] + host.abs(sub_s_count)
    reach = add_l_count + call.sizes["S"] + (add_l_count + 1)
    or_causal = causal and "d_k" in given or (causal and "d_v" in given)
    or_has_window_3 = has_window and "d_k" in given or (has_window and "d_v" in given)
    or_has_d_q = "d_q" in given or "d_k" in given
    has_d_k = "d_k" in given
    has_d_v = "d_v" in given
    s_count = call.sizes["S"]
    reach_2 = add_l_count + s_count + (s_count + host.abs(sub_s_count))
    s_start_count = call.sizes["S_start"]
    reach_3 = add_l_count + (s_count + s_start_count)
    eq_s_start_count = s_start_count == 0
    reach_4 = add_l_count + s_count
    has_d_q = "d_q" in given
    or_has_d_q_2 = or_has_d_q or has_d_v
    floordiv_h_count = call.sizes["H"] // call.sizes["G"] if or_has_d_q_2 else 0
    return {
        "sub_s_count": sub_s_count,
        "clamp_window": clamp_window,
        "has_window": has_window,
        "add_window": add_window,
        "causal": causal,
        "and_has_window": and_has_window,
        "and_causal": and_causal,
        "window": window,
        "neg_window": neg_window,
        "choose_has_scale": choose_has_scale,
        "div_has_scale": div_has_scale,
        "softcap": softcap,
        "has_softcap": has_softcap,
        "isinf_const": isinf_const,
        "reach": reach,
        "or_causal": or_causal,
        "or_has_window_3": or_has_window_3,
        "or_has_d_q": or_has_d_q,
        "has_d_k": has_d_k,
        "has_d_v": has_d_v,
        "reach_2": reach_2,
        "s_start_count": s_start_count,
        "reach_3": reach_3,
        "eq_s_start_count": eq_s_start_count,
        "reach_4": reach_4,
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
                Declared("cast_numerator", "T", ("B", "G", "H_part", "L", "S")),
                Declared("normaliser", "_float", ("B", "G", "H_part", "L")),
                Declared("score", "_float", ("B", "G", "H_part", "L", "S")),
                Declared("dot_q_parts", "_float", ("d_piece", "B", "G", "H_part", "L", "S")),
                Declared("dot_q", "_float", ("B", "G", "H_part", "L", "S")),
                Declared("peak_parts_2", "_float", ("s_piece_2", "B", "G", "H_part", "L")),
                Declared("denominator_parts_2", "_float", ("s_piece_2", "B", "G", "H_part", "L")),
                Declared(
                    "accumulator_parts_2",
                    "_float",
                    ("s_piece_4", "B", "G", "H_part", "L", "D"),
                ),
                Declared("accumulator", "_float", ("B", "G", "H_part", "L", "D")),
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
                                            "5a8d38f5a257",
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
                                                Scalar("add_window", "int", "call"),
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
                                            operations=27,
                                            reductions=4,
                                            accumulators=1,
                                            reach="reach",
                                            dots=((2, 3, 4), (2, 4, 3)),
                                            multiplied=("T",),
                                            pairs=True,
                                            copied=("k", "v"),
                                            phased=True,
                                        ),
                                    ),
                                    "streamed_split": (
                                        Kernel(
                                            "attention_forward_tiles_streamed_split",
                                            "7538ee7f9024",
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
                                                Scalar("add_window", "int", "call"),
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
                                            operations=24,
                                            reductions=4,
                                            accumulators=1,
                                            reach="reach",
                                            dots=((2, 3, 4), (2, 4, 3)),
                                            multiplied=("T",),
                                            pairs=True,
                                            copied=("k", "v"),
                                            phased=True,
                                        ),
                                        Kernel(
                                            "attention_forward_tiles_streamed_split_finish",
                                            "a71bc71f3d46",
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
                                            operations=13,
                                            reductions=3,
                                            accumulators=2,
                                            folds=(0,),
                                        ),
                                        Kernel(
                                            "attention_forward_tiles_streamed_split_finish2",
                                            "ba09b1e50c1c",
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
                                            operations=8,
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
                                "attention_forward_staged1_slices",
                                {
                                    "sliced": (
                                        Stage(
                                            "attention_forward_staged1",
                                            {
                                                "tiled": (
                                                    Kernel(
                                                        "attention_forward_staged1_tiled",
                                                        "3f3c3a87fd25",
                                                        (
                                                            Axis(("B", "G"), "single"),
                                                            Axis(("L",), "folded"),
                                                            Axis(("H_part",), "grid"),
                                                            Axis(("S",), "grid"),
                                                            Axis(("D",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "q",
                                                                (
                                                                    ("B", "G"),
                                                                    ("L",),
                                                                    ("H_part",),
                                                                    ("D",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "D"),
                                                            ),
                                                            Operand(
                                                                "k",
                                                                (("B", "G"), ("S",), ("D",)),
                                                                ("B", "G", "S", "D"),
                                                            ),
                                                            Operand(
                                                                "score",
                                                                (
                                                                    ("B", "G"),
                                                                    ("L",),
                                                                    ("H_part",),
                                                                    ("S",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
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
                                                            Scalar(
                                                                "has_softcap",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                            Scalar("l_start_count", "int", "plan"),
                                                            Scalar("sub_s_count", "int", "plan"),
                                                            Scalar("window", "int", "call"),
                                                            Scalar("neg_window", "int", "call"),
                                                            Scalar("causal", "bool", "variant"),
                                                            Scalar("has_window", "bool", "variant"),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        operations=21,
                                                        reductions=1,
                                                        accumulators=1,
                                                        reach="reach_2",
                                                        dots=((2, 3, 4),),
                                                        multiplied=("T",),
                                                    ),
                                                ),
                                                "split": (
                                                    Kernel(
                                                        "attention_forward_staged1_split",
                                                        "79569472e038",
                                                        (
                                                            Axis(("B", "G"), "single"),
                                                            Axis(("L",), "folded"),
                                                            Axis(("H_part",), "grid"),
                                                            Axis(("S",), "grid"),
                                                            Axis(("D",), "split", part="d_piece"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "q",
                                                                (
                                                                    ("B", "G"),
                                                                    ("L",),
                                                                    ("H_part",),
                                                                    ("D",),
                                                                ),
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
                                                                    ("L",),
                                                                    ("H_part",),
                                                                    ("S",),
                                                                    ("d_piece",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        operations=3,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((2, 3, 4),),
                                                        multiplied=("T",),
                                                    ),
                                                    Kernel(
                                                        "attention_forward_staged1_split_finish",
                                                        "ba09f874d0ab",
                                                        (
                                                            Axis(("d_piece",), "looped"),
                                                            Axis(("B", "G", "H_part"), "grid"),
                                                            Axis(("L",), "grid"),
                                                            Axis(("S",), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "dot_q_parts",
                                                                (
                                                                    ("d_piece",),
                                                                    ("B", "G", "H_part"),
                                                                    ("L",),
                                                                    ("S",),
                                                                ),
                                                                (
                                                                    "d_piece",
                                                                    "B",
                                                                    "G",
                                                                    "H_part",
                                                                    "L",
                                                                    "S",
                                                                ),
                                                            ),
                                                            Operand(
                                                                "score",
                                                                (
                                                                    ("B", "G", "H_part"),
                                                                    ("L",),
                                                                    ("S",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar("l_start_count", "int", "plan"),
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
                                                            Scalar(
                                                                "has_softcap",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                            Scalar("causal", "bool", "variant"),
                                                            Scalar("has_window", "bool", "variant"),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        operations=20,
                                                        reductions=1,
                                                        accumulators=1,
                                                        reach="reach_2",
                                                        folds=(0,),
                                                    ),
                                                ),
                                                "unfused": (
                                                    Kernel(
                                                        "attention_forward_staged1_unfused1",
                                                        "matmul",
                                                        (
                                                            Axis(("B", "G"), "grid"),
                                                            Axis(("H_part", "L"), "grid"),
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
                                                                (
                                                                    ("B", "G"),
                                                                    ("H_part", "L"),
                                                                    ("D",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "D"),
                                                            ),
                                                            Operand(
                                                                "dot_q",
                                                                (
                                                                    ("B", "G"),
                                                                    ("H_part", "L"),
                                                                    ("S",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        routine="matmul",
                                                    ),
                                                    Kernel(
                                                        "attention_forward_staged1_unfused_finish",
                                                        "0bd814d2e3dc",
                                                        (
                                                            Axis(("B", "G", "H_part"), "grid"),
                                                            Axis(("L",), "grid"),
                                                            Axis(("S",), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "dot_q",
                                                                (
                                                                    ("B", "G", "H_part"),
                                                                    ("L",),
                                                                    ("S",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
                                                            ),
                                                            Operand(
                                                                "score",
                                                                (
                                                                    ("B", "G", "H_part"),
                                                                    ("L",),
                                                                    ("S",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar("l_start_count", "int", "plan"),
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
                                                            Scalar(
                                                                "has_softcap",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                            Scalar("causal", "bool", "variant"),
                                                            Scalar("has_window", "bool", "variant"),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        operations=19,
                                                        reach="reach_2",
                                                    ),
                                                ),
                                            },
                                            "tiled",
                                        ),
                                        Stage(
                                            "attention_forward_staged2",
                                            {
                                                "resident": (
                                                    Kernel(
                                                        "attention_forward_staged2_resident",
                                                        "11b381a4dd64",
                                                        (
                                                            Axis(("B", "G", "H_part", "L"), "grid"),
                                                            Axis(("S",), "resident"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "score",
                                                                (("B", "G", "H_part", "L"), ("S",)),
                                                                ("B", "G", "H_part", "L", "S"),
                                                            ),
                                                            Operand(
                                                                "cast_numerator",
                                                                (("B", "G", "H_part", "L"), ("S",)),
                                                                ("B", "G", "H_part", "L", "S"),
                                                                written=True,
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
                                                                "normaliser",
                                                                (("B", "G", "H_part", "L"),),
                                                                ("B", "G", "H_part", "L"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar(
                                                                "has_saved_peak",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                            Scalar(
                                                                "has_saved_normaliser",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float", "T"),
                                                        operations=7,
                                                        reductions=2,
                                                    ),
                                                ),
                                                "looped": (
                                                    Kernel(
                                                        "attention_forward_staged2_looped",
                                                        "dca3b704abd8",
                                                        (
                                                            Axis(("B", "G", "H_part", "L"), "grid"),
                                                            Axis(("S",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "score",
                                                                (("B", "G", "H_part", "L"), ("S",)),
                                                                ("B", "G", "H_part", "L", "S"),
                                                            ),
                                                            Operand(
                                                                "cast_numerator",
                                                                (("B", "G", "H_part", "L"), ("S",)),
                                                                ("B", "G", "H_part", "L", "S"),
                                                                written=True,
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
                                                                "normaliser",
                                                                (("B", "G", "H_part", "L"),),
                                                                ("B", "G", "H_part", "L"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar(
                                                                "has_saved_peak",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                            Scalar(
                                                                "has_saved_normaliser",
                                                                "bool",
                                                                "plan",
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
                                                        "attention_forward_staged2_peeled",
                                                        "0e61a81f1e2a",
                                                        (
                                                            Axis(
                                                                ("B", "G", "H_part", "L"),
                                                                "single",
                                                            ),
                                                            Axis(("S",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "score",
                                                                (("B", "G", "H_part", "L"), ("S",)),
                                                                ("B", "G", "H_part", "L", "S"),
                                                            ),
                                                            Operand(
                                                                "cast_numerator",
                                                                (("S",), ("B", "G", "H_part", "L")),
                                                                ("B", "G", "H_part", "L", "S"),
                                                                written=True,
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
                                                                "normaliser",
                                                                (("B", "G", "H_part", "L"),),
                                                                ("B", "G", "H_part", "L"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar(
                                                                "has_saved_peak",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                            Scalar(
                                                                "has_saved_normaliser",
                                                                "bool",
                                                                "plan",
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
                                                        "attention_forward_staged2_split",
                                                        "c4aebd415888",
                                                        (
                                                            Axis(("B", "G", "H_part", "L"), "grid"),
                                                            Axis(("S",), "split", part="s_piece_2"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "score",
                                                                (("B", "G", "H_part", "L"), ("S",)),
                                                                ("B", "G", "H_part", "L", "S"),
                                                            ),
                                                            Operand(
                                                                "peak_parts_2",
                                                                (
                                                                    ("B", "G", "H_part", "L"),
                                                                    ("s_piece_2",),
                                                                ),
                                                                ("B", "G", "H_part", "L"),
                                                                written=True,
                                                            ),
                                                            Operand(
                                                                "denominator_parts_2",
                                                                (
                                                                    ("B", "G", "H_part", "L"),
                                                                    ("s_piece_2",),
                                                                ),
                                                                ("B", "G", "H_part", "L"),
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
                                                        "attention_forward_staged2_split_finish",
                                                        "4a0f1898bc0b",
                                                        (
                                                            Axis(("B", "G", "H_part", "L"), "grid"),
                                                            Axis(("S",), "split", part="s_piece_3"),
                                                            Axis(("s_piece_2",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "peak_parts_2",
                                                                (
                                                                    ("B", "G", "H_part", "L"),
                                                                    ("s_piece_2",),
                                                                ),
                                                                (
                                                                    "s_piece_2",
                                                                    "B",
                                                                    "G",
                                                                    "H_part",
                                                                    "L",
                                                                ),
                                                            ),
                                                            Operand(
                                                                "score",
                                                                (("B", "G", "H_part", "L"), ("S",)),
                                                                ("B", "G", "H_part", "L", "S"),
                                                            ),
                                                            Operand(
                                                                "cast_numerator",
                                                                (("B", "G", "H_part", "L"), ("S",)),
                                                                ("B", "G", "H_part", "L", "S"),
                                                                written=True,
                                                            ),
                                                            Operand(
                                                                "denominator_parts_2",
                                                                (
                                                                    ("B", "G", "H_part", "L"),
                                                                    ("s_piece_2",),
                                                                ),
                                                                (
                                                                    "s_piece_2",
                                                                    "B",
                                                                    "G",
                                                                    "H_part",
                                                                    "L",
                                                                ),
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
                                                                "normaliser",
                                                                (("B", "G", "H_part", "L"),),
                                                                ("B", "G", "H_part", "L"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar(
                                                                "has_saved_peak",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                            Scalar(
                                                                "has_saved_normaliser",
                                                                "bool",
                                                                "plan",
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
                                            "attention_forward_staged3",
                                            {
                                                "tiled": (
                                                    Kernel(
                                                        "attention_forward_staged3_tiled",
                                                        "ae6a793c13a8",
                                                        (
                                                            Axis(("B", "G"), "single"),
                                                            Axis(("H_part", "L"), "grid"),
                                                            Axis(("D",), "grid"),
                                                            Axis(("S",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "cast_numerator",
                                                                (
                                                                    ("B", "G"),
                                                                    ("H_part", "L"),
                                                                    ("S",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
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
                                                                (
                                                                    ("B", "G"),
                                                                    ("H_part", "L"),
                                                                    ("D",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "D"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar("gt_s_count", "bool", "plan"),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        operations=6,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((1, 2, 3),),
                                                        multiplied=("T",),
                                                    ),
                                                ),
                                                "split": (
                                                    Kernel(
                                                        "attention_forward_staged3_split",
                                                        "aca4a8f68551",
                                                        (
                                                            Axis(("B", "G"), "single"),
                                                            Axis(("H_part", "L"), "grid"),
                                                            Axis(("D",), "grid"),
                                                            Axis(("S",), "split", part="s_piece_4"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "cast_numerator",
                                                                (
                                                                    ("B", "G"),
                                                                    ("H_part", "L"),
                                                                    ("S",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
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
                                                                    ("s_piece_4",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "D"),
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
                                                        "attention_forward_staged3_split_finish",
                                                        "ec3c7e82165c",
                                                        (
                                                            Axis(("s_piece_4",), "looped"),
                                                            Axis(("B", "G", "H_part", "L"), "grid"),
                                                            Axis(("D",), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "accumulator_parts_2",
                                                                (
                                                                    ("s_piece_4",),
                                                                    ("B", "G", "H_part", "L"),
                                                                    ("D",),
                                                                ),
                                                                (
                                                                    "s_piece_4",
                                                                    "B",
                                                                    "G",
                                                                    "H_part",
                                                                    "L",
                                                                    "D",
                                                                ),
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
                                                "persistent": (
                                                    Kernel(
                                                        "attention_forward_staged3_persistent",
                                                        "625cf8e733c6",
                                                        (
                                                            Axis(("B", "G"), "single"),
                                                            Axis(("H_part", "L"), "grid"),
                                                            Axis(("D",), "grid"),
                                                            Axis(("S",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "cast_numerator",
                                                                (
                                                                    ("B", "G"),
                                                                    ("H_part", "L"),
                                                                    ("S",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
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
                                                                (
                                                                    ("B", "G"),
                                                                    ("H_part", "L"),
                                                                    ("D",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "D"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar("gt_s_count", "bool", "plan"),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        operations=6,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((1, 2, 3),),
                                                        multiplied=("T",),
                                                        described=("cast_numerator", "v"),
                                                    ),
                                                ),
                                                "unfused": (
                                                    Kernel(
                                                        "attention_forward_staged3_unfused1",
                                                        "matmul",
                                                        (
                                                            Axis(("B", "G"), "grid"),
                                                            Axis(("H_part", "L"), "grid"),
                                                            Axis(("D",), "grid"),
                                                            Axis(("S",), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "v",
                                                                (("B", "G"), ("D",), ("S",)),
                                                                ("B", "G", "S", "D"),
                                                            ),
                                                            Operand(
                                                                "cast_numerator",
                                                                (
                                                                    ("B", "G"),
                                                                    ("H_part", "L"),
                                                                    ("S",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
                                                            ),
                                                            Operand(
                                                                "accumulator",
                                                                (
                                                                    ("B", "G"),
                                                                    ("H_part", "L"),
                                                                    ("D",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "D"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        routine="matmul",
                                                    ),
                                                    Kernel(
                                                        "attention_forward_staged3_unfused_finish",
                                                        "2fd0e84ae00d",
                                                        (
                                                            Axis(("B", "G", "H_part", "L"), "grid"),
                                                            Axis(("D",), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "accumulator",
                                                                (("B", "G", "H_part", "L"), ("D",)),
                                                                ("B", "G", "H_part", "L", "D"),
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
                                                        scalars=(
                                                            Scalar("gt_s_count", "bool", "plan"),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        operations=4,
                                                    ),
                                                ),
                                            },
                                            "tiled",
                                        ),
                                    ),
                                },
                                "sliced",
                                slices=Slices(
                                    {
                                        "B": "B_start",
                                        "G": "G_start",
                                        "H_part": "H_part_start",
                                        "L": "L_start",
                                    },
                                    (
                                        "cast_numerator",
                                        "normaliser",
                                        "score",
                                        "dot_q_parts",
                                        "dot_q",
                                        "peak_parts_2",
                                        "denominator_parts_2",
                                        "accumulator_parts_2",
                                        "accumulator",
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
                Declared("dot_distance_parts", "_float", ("s_piece", "B", "G", "H_part", "L", "D")),
                Declared("d_v_parts", "_float", ("l_piece", "B", "G", "S", "D")),
                Declared("dot_distance_parts_2", "_float", ("l_piece", "B", "G", "S", "D")),
                Declared("delta_parts", "_float", ("d_piece", "B", "G", "H_part", "L")),
                Declared("delta_2", "_float", ("B", "G", "H_part", "L")),
                Declared("dot_distance", "_float", ("B", "G", "H_part", "L", "D")),
                Declared("dot_distance_total", "_float", ("B", "G", "H_part", "L", "D")),
                Declared("delta_parts_2", "_float", ("d_piece_2", "B", "G", "H_part", "L")),
                Declared("dot_q", "_float", ("B", "G", "H_part", "L", "S")),
                Declared("dot_d_out", "_float", ("B", "G", "H_part", "L", "S")),
                Declared("cast_distance", "T", ("B", "G", "H_part", "L", "S")),
                Declared("cast_numerator", "T", ("B", "G", "H_part", "L", "S")),
                Declared("dot_q_parts", "_float", ("d_piece_3", "B", "G", "H_part", "L", "S")),
                Declared("dot_d_out_parts", "_float", ("d_piece_4", "B", "G", "H_part", "L", "S")),
                Declared(
                    "dot_cast_distance_parts",
                    "_float",
                    ("s_piece_2", "B", "G", "H_part", "L", "D"),
                ),
                Declared(
                    "dot_cast_distance_parts_2",
                    "_float",
                    ("h_part_l_piece", "B", "G", "S", "D"),
                ),
                Declared("dot_cast_distance", "_float", ("B", "G", "S", "D")),
                Declared("d_v_parts_2", "_float", ("h_part_l_piece_2", "B", "G", "S", "D")),
                Declared("dot_q_2", "_float", ("B", "G", "H_part", "L", "S")),
                Declared("dot_d_out_2", "_float", ("B", "G", "H_part", "L", "S")),
                Declared("cast_distance_2", "T", ("B", "G", "H_part", "L", "S")),
                Declared("cast_numerator_2", "T", ("B", "G", "H_part", "L", "S")),
                Declared("delta_3", "_float", ("B", "G", "H_part", "L")),
                Declared("dot_q_parts_2", "_float", ("d_piece_5", "B", "G", "H_part", "L", "S")),
                Declared(
                    "dot_d_out_parts_2",
                    "_float",
                    ("d_piece_6", "B", "G", "H_part", "L", "S"),
                ),
                Declared("delta_parts_3", "_float", ("d_piece_7", "B", "G", "H_part", "L")),
                Declared(
                    "dot_cast_distance_2_parts",
                    "_float",
                    ("s_piece_3", "B", "G", "H_part", "L", "D"),
                ),
                Declared("dot_cast_distance_2", "_float", ("B", "G", "H_part", "L", "D")),
                Declared(
                    "dot_cast_distance_2_parts_2",
                    "_float",
                    ("h_part_l_piece_3", "B", "G", "S", "D"),
                ),
                Declared("dot_cast_distance_2_2", "_float", ("B", "G", "S", "D")),
                Declared("d_v_parts_3", "_float", ("h_part_l_piece_4", "B", "G", "S", "D")),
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
                                            "dbdf46752b12",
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
                                            operations=4,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(1,),
                                        ),
                                    ),
                                    "peeled": (
                                        Kernel(
                                            "attention_backward_tiles1_peeled",
                                            "ecf4c4b453b8",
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
                                            operations=4,
                                            reductions=1,
                                            accumulators=1,
                                            peeled=("d_out", "out"),
                                            folds=(1,),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "attention_backward_tiles1_split",
                                            "cbc29746c4ca",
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
                                            operations=4,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(1,),
                                        ),
                                        Kernel(
                                            "attention_backward_tiles1_split_finish",
                                            "c03091ff2aec",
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
                                "attention_backward_tiles2",
                                {
                                    "streamed": (
                                        Kernel(
                                            "attention_backward_tiles2_streamed",
                                            "1d3a1b2e4fef",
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
                                                Scalar("add_window", "int", "call"),
                                                Scalar("causal", "bool", "variant"),
                                                Scalar("and_has_window", "bool", "variant"),
                                                Scalar("and_causal", "bool", "variant"),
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
                                                Scalar("isinf_const", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            operations=45,
                                            reductions=3,
                                            accumulators=1,
                                            reach="reach",
                                            dots=((2, 3, 4), (2, 4, 3)),
                                            multiplied=("T",),
                                            pairs=True,
                                            copied=("k", "v"),
                                            phased=True,
                                        ),
                                    ),
                                    "streamed_split": (
                                        Kernel(
                                            "attention_backward_tiles2_streamed_split",
                                            "c19398732c96",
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
                                                    "dot_distance_parts",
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
                                                Scalar("add_window", "int", "call"),
                                                Scalar("causal", "bool", "variant"),
                                                Scalar("and_has_window", "bool", "variant"),
                                                Scalar("and_causal", "bool", "variant"),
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
                                                Scalar("isinf_const", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            operations=43,
                                            reductions=3,
                                            accumulators=1,
                                            reach="reach",
                                            dots=((2, 3, 4), (2, 4, 3)),
                                            multiplied=("T",),
                                            pairs=True,
                                            copied=("k", "v"),
                                            phased=True,
                                        ),
                                        Kernel(
                                            "attention_backward_tiles2_streamed_split_finish",
                                            "9d2041e82548",
                                            (
                                                Axis(("s_piece",), "looped"),
                                                Axis(("B", "G", "H_part", "L", "D"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "dot_distance_parts",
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
                                            scalars=(
                                                Scalar(
                                                    "choose_has_scale",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar("isinf_const", "bool", "variant"),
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
                            Stage(
                                "attention_backward_tiles3",
                                {
                                    "streamed": (
                                        Kernel(
                                            "attention_backward_tiles3_streamed",
                                            "00b2321f6f1f",
                                            (
                                                Axis(("B", "G"), "single"),
                                                Axis(("S",), "grid"),
                                                Axis(("H_part",), "stepped"),
                                                Axis(("L",), "looped"),
                                                Axis(("D",), "resident"),
                                            ),
                                            (
                                                Operand(
                                                    "d_out",
                                                    (("B", "G"), ("H_part",), ("L",), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "q",
                                                    (("B", "G"), ("H_part",), ("L",), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "k",
                                                    (("B", "G"), ("S",), ("D",)),
                                                    ("B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "saved_peak",
                                                    (("B", "G"), ("H_part",), ("L",)),
                                                    ("B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "saved_normaliser",
                                                    (("B", "G"), ("H_part",), ("L",)),
                                                    ("B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "v",
                                                    (("B", "G"), ("S",), ("D",)),
                                                    ("B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "delta",
                                                    (("B", "G"), ("H_part",), ("L",)),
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
                                                Scalar("add_window", "int", "call"),
                                                Scalar("causal", "bool", "variant"),
                                                Scalar("has_window", "bool", "variant"),
                                                Scalar("clamp_window", "int", "call"),
                                                Scalar("or_causal", "bool", "variant"),
                                                Scalar("or_has_window_3", "bool", "variant"),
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
                                                Scalar("isinf_const", "bool", "variant"),
                                                Scalar("has_d_k", "bool", "variant"),
                                                Scalar("has_d_v", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            operations=47,
                                            reductions=4,
                                            accumulators=2,
                                            reach="reach_2",
                                            dots=((1, 3, 4), (1, 4, 3)),
                                            multiplied=("T",),
                                            pairs=True,
                                            copied=("d_out", "q"),
                                            phased=True,
                                        ),
                                    ),
                                    "streamed_split": (
                                        Kernel(
                                            "attention_backward_tiles3_streamed_split",
                                            "ad4d4c6a5d3e",
                                            (
                                                Axis(("B", "G"), "single"),
                                                Axis(("S",), "grid"),
                                                Axis(("H_part",), "stepped"),
                                                Axis(("L",), "split", part="l_piece"),
                                                Axis(("D",), "resident"),
                                            ),
                                            (
                                                Operand(
                                                    "d_out",
                                                    (("B", "G"), ("H_part",), ("L",), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "q",
                                                    (("B", "G"), ("H_part",), ("L",), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "k",
                                                    (("B", "G"), ("S",), ("D",)),
                                                    ("B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "saved_peak",
                                                    (("B", "G"), ("H_part",), ("L",)),
                                                    ("B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "saved_normaliser",
                                                    (("B", "G"), ("H_part",), ("L",)),
                                                    ("B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "v",
                                                    (("B", "G"), ("S",), ("D",)),
                                                    ("B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "delta",
                                                    (("B", "G"), ("H_part",), ("L",)),
                                                    ("B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "d_v_parts",
                                                    (("B", "G"), ("S",), ("D",), ("l_piece",)),
                                                    ("B", "G", "S", "D"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "dot_distance_parts_2",
                                                    (("B", "G"), ("S",), ("D",), ("l_piece",)),
                                                    ("B", "G", "S", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("sub_s_count", "int", "plan"),
                                                Scalar("add_window", "int", "call"),
                                                Scalar("causal", "bool", "variant"),
                                                Scalar("has_window", "bool", "variant"),
                                                Scalar("clamp_window", "int", "call"),
                                                Scalar("or_causal", "bool", "variant"),
                                                Scalar("or_has_window_3", "bool", "variant"),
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
                                                Scalar("isinf_const", "bool", "variant"),
                                                Scalar("has_d_v", "bool", "variant"),
                                                Scalar("has_d_k", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            passes=1,
                                            operations=45,
                                            reductions=4,
                                            accumulators=2,
                                            reach="reach_2",
                                            dots=((1, 3, 4), (1, 4, 3)),
                                            multiplied=("T",),
                                            pairs=True,
                                            copied=("d_out", "q"),
                                            phased=True,
                                        ),
                                        Kernel(
                                            "attention_backward_tiles3_streamed_split_finish",
                                            "4b4c52507635",
                                            (
                                                Axis(("l_piece",), "looped"),
                                                Axis(("B", "G", "S", "D"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "d_v_parts",
                                                    (("l_piece",), ("B", "G", "S", "D")),
                                                    ("l_piece", "B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "dot_distance_parts_2",
                                                    (("l_piece",), ("B", "G", "S", "D")),
                                                    ("l_piece", "B", "G", "S", "D"),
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
                                                Scalar(
                                                    "choose_has_scale",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar("isinf_const", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=6,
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
                                    "looped": (
                                        Kernel(
                                            "attention_backward_staged1_looped",
                                            "71e9019b5973",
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
                                            operations=4,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(1,),
                                        ),
                                    ),
                                    "peeled": (
                                        Kernel(
                                            "attention_backward_staged1_peeled",
                                            "1721d3e14acc",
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
                                            operations=4,
                                            reductions=1,
                                            accumulators=1,
                                            peeled=("d_out", "out"),
                                            folds=(1,),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "attention_backward_staged1_split",
                                            "5f7b0e769e83",
                                            (
                                                Axis(("B", "G", "H_part", "L"), "grid"),
                                                Axis(("D",), "split", part="d_piece_2"),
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
                                                    (("B", "G", "H_part", "L"), ("d_piece_2",)),
                                                    ("B", "G", "H_part", "L"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=4,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(1,),
                                        ),
                                        Kernel(
                                            "attention_backward_staged1_split_finish",
                                            "2824c16fad7d",
                                            (
                                                Axis(("d_piece_2",), "looped"),
                                                Axis(("B", "G", "H_part", "L"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "delta_parts_2",
                                                    (("d_piece_2",), ("B", "G", "H_part", "L")),
                                                    ("d_piece_2", "B", "G", "H_part", "L"),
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
                                "attention_backward_staged2_slices",
                                {
                                    "sliced": (
                                        Stage(
                                            "attention_backward_staged2",
                                            {
                                                "tiled": (
                                                    Kernel(
                                                        "attention_backward_staged2_tiled",
                                                        "32d354138016",
                                                        (
                                                            Axis(("B", "G"), "single"),
                                                            Axis(("H_part", "L"), "grid"),
                                                            Axis(("S",), "grid"),
                                                            Axis(("D",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "q",
                                                                (
                                                                    ("B", "G"),
                                                                    ("H_part", "L"),
                                                                    ("D",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "D"),
                                                            ),
                                                            Operand(
                                                                "k",
                                                                (("B", "G"), ("S",), ("D",)),
                                                                ("B", "G", "S", "D"),
                                                            ),
                                                            Operand(
                                                                "dot_q",
                                                                (
                                                                    ("B", "G"),
                                                                    ("H_part", "L"),
                                                                    ("S",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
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
                                                ),
                                                "split": (
                                                    Kernel(
                                                        "attention_backward_staged2_split",
                                                        "884280fdfa82",
                                                        (
                                                            Axis(("B", "G"), "single"),
                                                            Axis(("H_part", "L"), "grid"),
                                                            Axis(("S",), "grid"),
                                                            Axis(("D",), "split", part="d_piece_3"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "q",
                                                                (
                                                                    ("B", "G"),
                                                                    ("H_part", "L"),
                                                                    ("D",),
                                                                ),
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
                                                                    ("H_part", "L"),
                                                                    ("S",),
                                                                    ("d_piece_3",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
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
                                                        "attention_backward_staged2_split_finish",
                                                        "8fd339d42cb1",
                                                        (
                                                            Axis(("d_piece_3",), "looped"),
                                                            Axis(
                                                                ("B", "G", "H_part", "L", "S"),
                                                                "grid",
                                                            ),
                                                        ),
                                                        (
                                                            Operand(
                                                                "dot_q_parts",
                                                                (
                                                                    ("d_piece_3",),
                                                                    ("B", "G", "H_part", "L", "S"),
                                                                ),
                                                                (
                                                                    "d_piece_3",
                                                                    "B",
                                                                    "G",
                                                                    "H_part",
                                                                    "L",
                                                                    "S",
                                                                ),
                                                            ),
                                                            Operand(
                                                                "dot_q",
                                                                (("B", "G", "H_part", "L", "S"),),
                                                                ("B", "G", "H_part", "L", "S"),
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
                                                "persistent": (
                                                    Kernel(
                                                        "attention_backward_staged2_persistent",
                                                        "5fb1a6b58369",
                                                        (
                                                            Axis(("B", "G"), "single"),
                                                            Axis(("H_part", "L"), "grid"),
                                                            Axis(("S",), "grid"),
                                                            Axis(("D",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "q",
                                                                (
                                                                    ("B", "G"),
                                                                    ("H_part", "L"),
                                                                    ("D",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "D"),
                                                            ),
                                                            Operand(
                                                                "k",
                                                                (("B", "G"), ("S",), ("D",)),
                                                                ("B", "G", "S", "D"),
                                                            ),
                                                            Operand(
                                                                "dot_q",
                                                                (
                                                                    ("B", "G"),
                                                                    ("H_part", "L"),
                                                                    ("S",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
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
                                                        described=("q", "k"),
                                                    ),
                                                ),
                                                "library": (
                                                    Kernel(
                                                        "attention_backward_staged2_library",
                                                        "matmul",
                                                        (
                                                            Axis(("B", "G"), "grid"),
                                                            Axis(("H_part", "L"), "grid"),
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
                                                                (
                                                                    ("B", "G"),
                                                                    ("H_part", "L"),
                                                                    ("D",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "D"),
                                                            ),
                                                            Operand(
                                                                "dot_q",
                                                                (
                                                                    ("B", "G"),
                                                                    ("H_part", "L"),
                                                                    ("S",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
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
                                                "tiled": (
                                                    Kernel(
                                                        "attention_backward_staged3_tiled",
                                                        "c292c131558b",
                                                        (
                                                            Axis(("B", "G"), "single"),
                                                            Axis(("H_part", "L"), "grid"),
                                                            Axis(("S",), "grid"),
                                                            Axis(("D",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "d_out",
                                                                (
                                                                    ("B", "G"),
                                                                    ("H_part", "L"),
                                                                    ("D",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "D"),
                                                            ),
                                                            Operand(
                                                                "v",
                                                                (("B", "G"), ("S",), ("D",)),
                                                                ("B", "G", "S", "D"),
                                                            ),
                                                            Operand(
                                                                "dot_d_out",
                                                                (
                                                                    ("B", "G"),
                                                                    ("H_part", "L"),
                                                                    ("S",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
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
                                                ),
                                                "split": (
                                                    Kernel(
                                                        "attention_backward_staged3_split",
                                                        "8027fe58cf59",
                                                        (
                                                            Axis(("B", "G"), "single"),
                                                            Axis(("H_part", "L"), "grid"),
                                                            Axis(("S",), "grid"),
                                                            Axis(("D",), "split", part="d_piece_4"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "d_out",
                                                                (
                                                                    ("B", "G"),
                                                                    ("H_part", "L"),
                                                                    ("D",),
                                                                ),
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
                                                                    ("H_part", "L"),
                                                                    ("S",),
                                                                    ("d_piece_4",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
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
                                                        "attention_backward_staged3_split_finish",
                                                        "f9389b6d0bba",
                                                        (
                                                            Axis(("d_piece_4",), "looped"),
                                                            Axis(
                                                                ("B", "G", "H_part", "L", "S"),
                                                                "grid",
                                                            ),
                                                        ),
                                                        (
                                                            Operand(
                                                                "dot_d_out_parts",
                                                                (
                                                                    ("d_piece_4",),
                                                                    ("B", "G", "H_part", "L", "S"),
                                                                ),
                                                                (
                                                                    "d_piece_4",
                                                                    "B",
                                                                    "G",
                                                                    "H_part",
                                                                    "L",
                                                                    "S",
                                                                ),
                                                            ),
                                                            Operand(
                                                                "dot_d_out",
                                                                (("B", "G", "H_part", "L", "S"),),
                                                                ("B", "G", "H_part", "L", "S"),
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
                                                "persistent": (
                                                    Kernel(
                                                        "attention_backward_staged3_persistent",
                                                        "569bc408592d",
                                                        (
                                                            Axis(("B", "G"), "single"),
                                                            Axis(("H_part", "L"), "grid"),
                                                            Axis(("S",), "grid"),
                                                            Axis(("D",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "d_out",
                                                                (
                                                                    ("B", "G"),
                                                                    ("H_part", "L"),
                                                                    ("D",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "D"),
                                                            ),
                                                            Operand(
                                                                "v",
                                                                (("B", "G"), ("S",), ("D",)),
                                                                ("B", "G", "S", "D"),
                                                            ),
                                                            Operand(
                                                                "dot_d_out",
                                                                (
                                                                    ("B", "G"),
                                                                    ("H_part", "L"),
                                                                    ("S",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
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
                                                        described=("d_out", "v"),
                                                    ),
                                                ),
                                                "library": (
                                                    Kernel(
                                                        "attention_backward_staged3_library",
                                                        "matmul",
                                                        (
                                                            Axis(("B", "G"), "grid"),
                                                            Axis(("H_part", "L"), "grid"),
                                                            Axis(("S",), "grid"),
                                                            Axis(("D",), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "v",
                                                                (("B", "G"), ("S",), ("D",)),
                                                                ("B", "G", "S", "D"),
                                                            ),
                                                            Operand(
                                                                "d_out",
                                                                (
                                                                    ("B", "G"),
                                                                    ("H_part", "L"),
                                                                    ("D",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "D"),
                                                            ),
                                                            Operand(
                                                                "dot_d_out",
                                                                (
                                                                    ("B", "G"),
                                                                    ("H_part", "L"),
                                                                    ("S",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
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
                                            "attention_backward_staged4",
                                            {
                                                "pointwise": (
                                                    Kernel(
                                                        "attention_backward_staged4_pointwise",
                                                        "3d98b17d363e",
                                                        (
                                                            Axis(("B", "G", "H_part"), "grid"),
                                                            Axis(("L",), "grid"),
                                                            Axis(("S",), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "dot_q",
                                                                (
                                                                    ("B", "G", "H_part"),
                                                                    ("L",),
                                                                    ("S",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
                                                            ),
                                                            Operand(
                                                                "dot_d_out",
                                                                (
                                                                    ("B", "G", "H_part"),
                                                                    ("L",),
                                                                    ("S",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
                                                            ),
                                                            Operand(
                                                                "saved_peak",
                                                                (("B", "G", "H_part"), ("L",)),
                                                                ("B", "G", "H_part", "L"),
                                                            ),
                                                            Operand(
                                                                "delta_2",
                                                                (("B", "G", "H_part"), ("L",)),
                                                                ("B", "G", "H_part", "L"),
                                                            ),
                                                            Operand(
                                                                "saved_normaliser",
                                                                (("B", "G", "H_part"), ("L",)),
                                                                ("B", "G", "H_part", "L"),
                                                            ),
                                                            Operand(
                                                                "cast_distance",
                                                                (
                                                                    ("B", "G", "H_part"),
                                                                    ("L",),
                                                                    ("S",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
                                                                written=True,
                                                            ),
                                                            Operand(
                                                                "cast_numerator",
                                                                (
                                                                    ("B", "G", "H_part"),
                                                                    ("L",),
                                                                    ("S",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar("or_has_d_q", "bool", "variant"),
                                                            Scalar("sub_s_count", "int", "plan"),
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
                                                            Scalar(
                                                                "has_softcap",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                            Scalar("s_start_count", "int", "plan"),
                                                            Scalar("window", "int", "call"),
                                                            Scalar("neg_window", "int", "call"),
                                                            Scalar("causal", "bool", "variant"),
                                                            Scalar("has_window", "bool", "variant"),
                                                            Scalar(
                                                                "isinf_const",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                            Scalar("has_d_v", "bool", "variant"),
                                                        ),
                                                        dtypes=("_index", "_float", "T"),
                                                        operations=40,
                                                        reach="reach_3",
                                                    ),
                                                ),
                                                "peeled": (
                                                    Kernel(
                                                        "attention_backward_staged4_peeled",
                                                        "c36198f04ccc",
                                                        (
                                                            Axis(("B", "G", "H_part"), "single"),
                                                            Axis(("L",), "single"),
                                                            Axis(("S",), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "dot_q",
                                                                (
                                                                    ("B", "G", "H_part"),
                                                                    ("L",),
                                                                    ("S",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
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
                                                                "delta_2",
                                                                (("B", "G", "H_part"), ("L",)),
                                                                ("B", "G", "H_part", "L"),
                                                            ),
                                                            Operand(
                                                                "dot_d_out",
                                                                (
                                                                    ("S",),
                                                                    ("B", "G", "H_part"),
                                                                    ("L",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
                                                            ),
                                                            Operand(
                                                                "cast_distance",
                                                                (
                                                                    ("S",),
                                                                    ("B", "G", "H_part"),
                                                                    ("L",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
                                                                written=True,
                                                            ),
                                                            Operand(
                                                                "cast_numerator",
                                                                (
                                                                    ("S",),
                                                                    ("B", "G", "H_part"),
                                                                    ("L",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar("or_has_d_q", "bool", "variant"),
                                                            Scalar("sub_s_count", "int", "plan"),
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
                                                            Scalar(
                                                                "has_softcap",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                            Scalar("s_start_count", "int", "plan"),
                                                            Scalar("window", "int", "call"),
                                                            Scalar("neg_window", "int", "call"),
                                                            Scalar("causal", "bool", "variant"),
                                                            Scalar("has_window", "bool", "variant"),
                                                            Scalar(
                                                                "isinf_const",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                            Scalar("has_d_v", "bool", "variant"),
                                                        ),
                                                        dtypes=("_index", "_float", "T"),
                                                        operations=40,
                                                        peeled=(
                                                            "dot_q",
                                                            "dot_d_out",
                                                            "cast_distance",
                                                            "cast_numerator",
                                                        ),
                                                        reach="reach_3",
                                                    ),
                                                ),
                                            },
                                            "pointwise",
                                        ),
                                        Stage(
                                            "attention_backward_staged5",
                                            {
                                                "tiled": (
                                                    Kernel(
                                                        "attention_backward_staged5_tiled",
                                                        "eb014b1d9965",
                                                        (
                                                            Axis(("B", "G"), "single"),
                                                            Axis(("H_part", "L"), "grid"),
                                                            Axis(("D",), "grid"),
                                                            Axis(("S",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "cast_distance",
                                                                (
                                                                    ("B", "G"),
                                                                    ("H_part", "L"),
                                                                    ("S",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
                                                            ),
                                                            Operand(
                                                                "k",
                                                                (("B", "G"), ("D",), ("S",)),
                                                                ("B", "G", "S", "D"),
                                                            ),
                                                            Operand(
                                                                "dot_distance",
                                                                (
                                                                    ("B", "G"),
                                                                    ("H_part", "L"),
                                                                    ("D",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "D"),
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
                                                ),
                                                "split": (
                                                    Kernel(
                                                        "attention_backward_staged5_split",
                                                        "ee2d307980f8",
                                                        (
                                                            Axis(("B", "G"), "single"),
                                                            Axis(("H_part", "L"), "grid"),
                                                            Axis(("D",), "grid"),
                                                            Axis(("S",), "split", part="s_piece_2"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "cast_distance",
                                                                (
                                                                    ("B", "G"),
                                                                    ("H_part", "L"),
                                                                    ("S",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
                                                            ),
                                                            Operand(
                                                                "k",
                                                                (("B", "G"), ("D",), ("S",)),
                                                                ("B", "G", "S", "D"),
                                                            ),
                                                            Operand(
                                                                "dot_cast_distance_parts",
                                                                (
                                                                    ("B", "G"),
                                                                    ("H_part", "L"),
                                                                    ("D",),
                                                                    ("s_piece_2",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "D"),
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
                                                        "attention_backward_staged5_split_finish",
                                                        "9d8af98f6144",
                                                        (
                                                            Axis(("s_piece_2",), "looped"),
                                                            Axis(
                                                                ("B", "G", "H_part", "L", "D"),
                                                                "grid",
                                                            ),
                                                        ),
                                                        (
                                                            Operand(
                                                                "dot_cast_distance_parts",
                                                                (
                                                                    ("s_piece_2",),
                                                                    ("B", "G", "H_part", "L", "D"),
                                                                ),
                                                                (
                                                                    "s_piece_2",
                                                                    "B",
                                                                    "G",
                                                                    "H_part",
                                                                    "L",
                                                                    "D",
                                                                ),
                                                            ),
                                                            Operand(
                                                                "dot_distance",
                                                                (("B", "G", "H_part", "L", "D"),),
                                                                ("B", "G", "H_part", "L", "D"),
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
                                                "persistent": (
                                                    Kernel(
                                                        "attention_backward_staged5_persistent",
                                                        "256080f681d8",
                                                        (
                                                            Axis(("B", "G"), "single"),
                                                            Axis(("H_part", "L"), "grid"),
                                                            Axis(("D",), "grid"),
                                                            Axis(("S",), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "cast_distance",
                                                                (
                                                                    ("B", "G"),
                                                                    ("H_part", "L"),
                                                                    ("S",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
                                                            ),
                                                            Operand(
                                                                "k",
                                                                (("B", "G"), ("D",), ("S",)),
                                                                ("B", "G", "S", "D"),
                                                            ),
                                                            Operand(
                                                                "dot_distance",
                                                                (
                                                                    ("B", "G"),
                                                                    ("H_part", "L"),
                                                                    ("D",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "D"),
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
                                                        described=("cast_distance", "k"),
                                                    ),
                                                ),
                                                "library": (
                                                    Kernel(
                                                        "attention_backward_staged5_library",
                                                        "matmul",
                                                        (
                                                            Axis(("B", "G"), "grid"),
                                                            Axis(("H_part", "L"), "grid"),
                                                            Axis(("D",), "grid"),
                                                            Axis(("S",), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "k",
                                                                (("B", "G"), ("D",), ("S",)),
                                                                ("B", "G", "S", "D"),
                                                            ),
                                                            Operand(
                                                                "cast_distance",
                                                                (
                                                                    ("B", "G"),
                                                                    ("H_part", "L"),
                                                                    ("S",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
                                                            ),
                                                            Operand(
                                                                "dot_distance",
                                                                (
                                                                    ("B", "G"),
                                                                    ("H_part", "L"),
                                                                    ("D",),
                                                                ),
                                                                ("B", "G", "H_part", "L", "D"),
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
                                            "attention_backward_staged6",
                                            {
                                                "tiled": (
                                                    Kernel(
                                                        "attention_backward_staged6_tiled",
                                                        "9d487d2123c1",
                                                        (
                                                            Axis(("B", "G"), "single"),
                                                            Axis(("S",), "grid"),
                                                            Axis(("D",), "grid"),
                                                            Axis(("H_part", "L"), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "cast_distance",
                                                                (
                                                                    ("B", "G"),
                                                                    ("S",),
                                                                    ("H_part", "L"),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
                                                            ),
                                                            Operand(
                                                                "q",
                                                                (
                                                                    ("B", "G"),
                                                                    ("D",),
                                                                    ("H_part", "L"),
                                                                ),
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
                                                            Scalar(
                                                                "choose_has_scale",
                                                                "float",
                                                                "call",
                                                                sized=True,
                                                            ),
                                                            Scalar(
                                                                "isinf_const",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        operations=5,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((1, 2, 3),),
                                                        multiplied=("T",),
                                                    ),
                                                ),
                                                "split": (
                                                    Kernel(
                                                        "attention_backward_staged6_split",
                                                        "d688cf721b98",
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
                                                                "cast_distance",
                                                                (
                                                                    ("B", "G"),
                                                                    ("S",),
                                                                    ("H_part", "L"),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
                                                            ),
                                                            Operand(
                                                                "q",
                                                                (
                                                                    ("B", "G"),
                                                                    ("D",),
                                                                    ("H_part", "L"),
                                                                ),
                                                                ("B", "G", "H_part", "L", "D"),
                                                            ),
                                                            Operand(
                                                                "dot_cast_distance_parts_2",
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
                                                        operations=3,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((1, 2, 3),),
                                                        multiplied=("T",),
                                                    ),
                                                    Kernel(
                                                        "attention_backward_staged6_split_finish",
                                                        "864d08a6364a",
                                                        (
                                                            Axis(("h_part_l_piece",), "looped"),
                                                            Axis(("B", "G", "S", "D"), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "dot_cast_distance_parts_2",
                                                                (
                                                                    ("h_part_l_piece",),
                                                                    ("B", "G", "S", "D"),
                                                                ),
                                                                (
                                                                    "h_part_l_piece",
                                                                    "B",
                                                                    "G",
                                                                    "S",
                                                                    "D",
                                                                ),
                                                            ),
                                                            Operand(
                                                                "d_k",
                                                                (("B", "G", "S", "D"),),
                                                                ("B", "G", "S", "D"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar(
                                                                "choose_has_scale",
                                                                "float",
                                                                "call",
                                                                sized=True,
                                                            ),
                                                            Scalar(
                                                                "isinf_const",
                                                                "bool",
                                                                "variant",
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
                                                "persistent": (
                                                    Kernel(
                                                        "attention_backward_staged6_persistent",
                                                        "20a51d541b61",
                                                        (
                                                            Axis(("B", "G"), "single"),
                                                            Axis(("S",), "grid"),
                                                            Axis(("D",), "grid"),
                                                            Axis(("H_part", "L"), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "cast_distance",
                                                                (
                                                                    ("B", "G"),
                                                                    ("S",),
                                                                    ("H_part", "L"),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
                                                            ),
                                                            Operand(
                                                                "q",
                                                                (
                                                                    ("B", "G"),
                                                                    ("D",),
                                                                    ("H_part", "L"),
                                                                ),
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
                                                            Scalar(
                                                                "choose_has_scale",
                                                                "float",
                                                                "call",
                                                                sized=True,
                                                            ),
                                                            Scalar(
                                                                "isinf_const",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        passes=1,
                                                        operations=5,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((1, 2, 3),),
                                                        multiplied=("T",),
                                                        described=("cast_distance", "q"),
                                                    ),
                                                ),
                                                "unfused": (
                                                    Kernel(
                                                        "attention_backward_staged6_unfused1",
                                                        "matmul",
                                                        (
                                                            Axis(("B", "G"), "grid"),
                                                            Axis(("S",), "grid"),
                                                            Axis(("D",), "grid"),
                                                            Axis(("H_part", "L"), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "q",
                                                                (
                                                                    ("B", "G"),
                                                                    ("D",),
                                                                    ("H_part", "L"),
                                                                ),
                                                                ("B", "G", "H_part", "L", "D"),
                                                            ),
                                                            Operand(
                                                                "cast_distance",
                                                                (
                                                                    ("B", "G"),
                                                                    ("S",),
                                                                    ("H_part", "L"),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
                                                            ),
                                                            Operand(
                                                                "dot_cast_distance",
                                                                (("B", "G"), ("S",), ("D",)),
                                                                ("B", "G", "S", "D"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        routine="matmul",
                                                    ),
                                                    Kernel(
                                                        "attention_backward_staged6_unfused_finish",
                                                        "fd7dde96172e",
                                                        (Axis(("B", "G", "S", "D"), "grid"),),
                                                        (
                                                            Operand(
                                                                "dot_cast_distance",
                                                                (("B", "G", "S", "D"),),
                                                                ("B", "G", "S", "D"),
                                                            ),
                                                            Operand(
                                                                "d_k",
                                                                (("B", "G", "S", "D"),),
                                                                ("B", "G", "S", "D"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar(
                                                                "choose_has_scale",
                                                                "float",
                                                                "call",
                                                                sized=True,
                                                            ),
                                                            Scalar(
                                                                "isinf_const",
                                                                "bool",
                                                                "variant",
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        operations=3,
                                                    ),
                                                ),
                                            },
                                            "tiled",
                                        ),
                                        Stage(
                                            "attention_backward_staged7",
                                            {
                                                "tiled": (
                                                    Kernel(
                                                        "attention_backward_staged7_tiled",
                                                        "22ffc2acb887",
                                                        (
                                                            Axis(("B", "G"), "single"),
                                                            Axis(("S",), "grid"),
                                                            Axis(("D",), "grid"),
                                                            Axis(("H_part", "L"), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "d_out",
                                                                (
                                                                    ("B", "G"),
                                                                    ("D",),
                                                                    ("H_part", "L"),
                                                                ),
                                                                ("B", "G", "H_part", "L", "D"),
                                                            ),
                                                            Operand(
                                                                "cast_numerator",
                                                                (
                                                                    ("B", "G"),
                                                                    ("S",),
                                                                    ("H_part", "L"),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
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
                                                        operations=3,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((1, 2, 3),),
                                                        multiplied=("T",),
                                                    ),
                                                ),
                                                "split": (
                                                    Kernel(
                                                        "attention_backward_staged7_split",
                                                        "a66c296d49de",
                                                        (
                                                            Axis(("B", "G"), "single"),
                                                            Axis(("S",), "grid"),
                                                            Axis(("D",), "grid"),
                                                            Axis(
                                                                ("H_part", "L"),
                                                                "split",
                                                                part="h_part_l_piece_2",
                                                            ),
                                                        ),
                                                        (
                                                            Operand(
                                                                "d_out",
                                                                (
                                                                    ("B", "G"),
                                                                    ("D",),
                                                                    ("H_part", "L"),
                                                                ),
                                                                ("B", "G", "H_part", "L", "D"),
                                                            ),
                                                            Operand(
                                                                "cast_numerator",
                                                                (
                                                                    ("B", "G"),
                                                                    ("S",),
                                                                    ("H_part", "L"),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
                                                            ),
                                                            Operand(
                                                                "d_v_parts_2",
                                                                (
                                                                    ("B", "G"),
                                                                    ("S",),
                                                                    ("D",),
                                                                    ("h_part_l_piece_2",),
                                                                ),
                                                                ("B", "G", "S", "D"),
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
                                                        "attention_backward_staged7_split_finish",
                                                        "7b250529ceb9",
                                                        (
                                                            Axis(("h_part_l_piece_2",), "looped"),
                                                            Axis(("B", "G", "S", "D"), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "d_v_parts_2",
                                                                (
                                                                    ("h_part_l_piece_2",),
                                                                    ("B", "G", "S", "D"),
                                                                ),
                                                                (
                                                                    "h_part_l_piece_2",
                                                                    "B",
                                                                    "G",
                                                                    "S",
                                                                    "D",
                                                                ),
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
                                                        operations=2,
                                                        reductions=1,
                                                        accumulators=1,
                                                        folds=(0,),
                                                    ),
                                                ),
                                                "persistent": (
                                                    Kernel(
                                                        "attention_backward_staged7_persistent",
                                                        "f22f68d18256",
                                                        (
                                                            Axis(("B", "G"), "single"),
                                                            Axis(("S",), "grid"),
                                                            Axis(("D",), "grid"),
                                                            Axis(("H_part", "L"), "looped"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "d_out",
                                                                (
                                                                    ("B", "G"),
                                                                    ("D",),
                                                                    ("H_part", "L"),
                                                                ),
                                                                ("B", "G", "H_part", "L", "D"),
                                                            ),
                                                            Operand(
                                                                "cast_numerator",
                                                                (
                                                                    ("B", "G"),
                                                                    ("S",),
                                                                    ("H_part", "L"),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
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
                                                        operations=3,
                                                        reductions=1,
                                                        accumulators=1,
                                                        dots=((1, 2, 3),),
                                                        multiplied=("T",),
                                                        described=("d_out", "cast_numerator"),
                                                    ),
                                                ),
                                                "library": (
                                                    Kernel(
                                                        "attention_backward_staged7_library",
                                                        "matmul",
                                                        (
                                                            Axis(("B", "G"), "grid"),
                                                            Axis(("D",), "grid"),
                                                            Axis(("S",), "grid"),
                                                            Axis(("H_part", "L"), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "d_out",
                                                                (
                                                                    ("B", "G"),
                                                                    ("D",),
                                                                    ("H_part", "L"),
                                                                ),
                                                                ("B", "G", "H_part", "L", "D"),
                                                            ),
                                                            Operand(
                                                                "cast_numerator",
                                                                (
                                                                    ("B", "G"),
                                                                    ("S",),
                                                                    ("H_part", "L"),
                                                                ),
                                                                ("B", "G", "H_part", "L", "S"),
                                                            ),
                                                            Operand(
                                                                "d_v",
                                                                (("B", "G"), ("D",), ("S",)),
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
                                        Stage(
                                            "attention_backward_staged8",
                                            {
                                                "pointwise": (
                                                    Kernel(
                                                        "attention_backward_staged8_pointwise",
                                                        "50a56572dac2",
                                                        (
                                                            Axis(
                                                                ("B", "G", "H_part", "L", "D"),
                                                                "grid",
                                                            ),
                                                        ),
                                                        (
                                                            Operand(
                                                                "dot_distance",
                                                                (("B", "G", "H_part", "L", "D"),),
                                                                ("B", "G", "H_part", "L", "D"),
                                                            ),
                                                            Operand(
                                                                "dot_distance_total",
                                                                (("B", "G", "H_part", "L", "D"),),
                                                                ("B", "G", "H_part", "L", "D"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar(
                                                                "eq_s_start_count",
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
                                                        "attention_backward_staged8_transposed",
                                                        "8301e1e0c7d3",
                                                        (
                                                            Axis(("B", "G", "H_part", "L"), "grid"),
                                                            Axis(("D",), "grid"),
                                                        ),
                                                        (
                                                            Operand(
                                                                "dot_distance",
                                                                (("B", "G", "H_part", "L"), ("D",)),
                                                                ("B", "G", "H_part", "L", "D"),
                                                            ),
                                                            Operand(
                                                                "dot_distance_total",
                                                                (("B", "G", "H_part", "L"), ("D",)),
                                                                ("B", "G", "H_part", "L", "D"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar(
                                                                "eq_s_start_count",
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
                                                        "attention_backward_staged8_peeled",
                                                        "660f5874834d",
                                                        (
                                                            Axis(
                                                                ("B", "G", "H_part", "L", "D"),
                                                                "grid",
                                                            ),
                                                        ),
                                                        (
                                                            Operand(
                                                                "dot_distance",
                                                                (("B", "G", "H_part", "L", "D"),),
                                                                ("B", "G", "H_part", "L", "D"),
                                                            ),
                                                            Operand(
                                                                "dot_distance_total",
                                                                (("B", "G", "H_part", "L", "D"),),
                                                                ("B", "G", "H_part", "L", "D"),
                                                                written=True,
                                                            ),
                                                        ),
                                                        scalars=(
                                                            Scalar(
                                                                "eq_s_start_count",
                                                                "bool",
                                                                "plan",
                                                            ),
                                                        ),
                                                        dtypes=("_index", "_float"),
                                                        operations=4,
                                                        peeled=(
                                                            "dot_distance",
                                                            "dot_distance_total",
                                                        ),
                                                    ),
                                                ),
                                            },
                                            "pointwise",
                                        ),
                                    ),
                                },
                                "sliced",
                                slices=Slices(
                                    {"B": "B_start", "G": "G_start", "S": "S_start"},
                                    (
                                        "dot_q",
                                        "dot_d_out",
                                        "cast_distance",
                                        "cast_numerator",
                                        "dot_q_parts",
                                        "dot_d_out_parts",
                                        "dot_cast_distance_parts",
                                        "dot_cast_distance_parts_2",
                                        "dot_cast_distance",
                                        "d_v_parts_2",
                                        "dot_distance",
                                    ),
                                ),
                            ),
                            Stage(
                                "attention_backward_staged9",
                                {
                                    "pointwise": (
                                        Kernel(
                                            "attention_backward_staged9_pointwise",
                                            "1d3a804c61bf",
                                            (Axis(("B", "G", "H_part", "L", "D"), "grid"),),
                                            (
                                                Operand(
                                                    "dot_distance_total",
                                                    (("B", "G", "H_part", "L", "D"),),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "d_q",
                                                    (("B", "G", "H_part", "L", "D"),),
                                                    ("B", "G", "H_part", "L", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar(
                                                    "choose_has_scale",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar("isinf_const", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            operations=3,
                                        ),
                                    ),
                                    "transposed": (
                                        Kernel(
                                            "attention_backward_staged9_transposed",
                                            "746cc7ad003d",
                                            (
                                                Axis(("B", "G", "H_part", "L"), "grid"),
                                                Axis(("D",), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "dot_distance_total",
                                                    (("B", "G", "H_part", "L"), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "d_q",
                                                    (("B", "G", "H_part", "L"), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar(
                                                    "choose_has_scale",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar("isinf_const", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            operations=3,
                                        ),
                                    ),
                                    "peeled": (
                                        Kernel(
                                            "attention_backward_staged9_peeled",
                                            "4260be366774",
                                            (Axis(("B", "G", "H_part", "L", "D"), "grid"),),
                                            (
                                                Operand(
                                                    "dot_distance_total",
                                                    (("B", "G", "H_part", "L", "D"),),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "d_q",
                                                    (("B", "G", "H_part", "L", "D"),),
                                                    ("B", "G", "H_part", "L", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar(
                                                    "choose_has_scale",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar("isinf_const", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            operations=3,
                                            peeled=("dot_distance_total", "d_q"),
                                        ),
                                    ),
                                },
                                "pointwise",
                            ),
                        ),
                        "whole": (
                            Stage(
                                "attention_backward_whole1",
                                {
                                    "tiled": (
                                        Kernel(
                                            "attention_backward_whole1_tiled",
                                            "b7c1faac0201",
                                            (
                                                Axis(("B", "G"), "single"),
                                                Axis(("H_part", "L"), "grid"),
                                                Axis(("S",), "grid"),
                                                Axis(("D",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "q",
                                                    (("B", "G"), ("H_part", "L"), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "k",
                                                    (("B", "G"), ("S",), ("D",)),
                                                    ("B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "dot_q_2",
                                                    (("B", "G"), ("H_part", "L"), ("S",)),
                                                    ("B", "G", "H_part", "L", "S"),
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
                                    ),
                                    "split": (
                                        Kernel(
                                            "attention_backward_whole1_split",
                                            "2fdae3d2c9e1",
                                            (
                                                Axis(("B", "G"), "single"),
                                                Axis(("H_part", "L"), "grid"),
                                                Axis(("S",), "grid"),
                                                Axis(("D",), "split", part="d_piece_5"),
                                            ),
                                            (
                                                Operand(
                                                    "q",
                                                    (("B", "G"), ("H_part", "L"), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "k",
                                                    (("B", "G"), ("S",), ("D",)),
                                                    ("B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "dot_q_parts_2",
                                                    (
                                                        ("B", "G"),
                                                        ("H_part", "L"),
                                                        ("S",),
                                                        ("d_piece_5",),
                                                    ),
                                                    ("B", "G", "H_part", "L", "S"),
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
                                            "attention_backward_whole1_split_finish",
                                            "6915de6c5b02",
                                            (
                                                Axis(("d_piece_5",), "looped"),
                                                Axis(("B", "G", "H_part", "L", "S"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "dot_q_parts_2",
                                                    (
                                                        ("d_piece_5",),
                                                        ("B", "G", "H_part", "L", "S"),
                                                    ),
                                                    ("d_piece_5", "B", "G", "H_part", "L", "S"),
                                                ),
                                                Operand(
                                                    "dot_q_2",
                                                    (("B", "G", "H_part", "L", "S"),),
                                                    ("B", "G", "H_part", "L", "S"),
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
                                    "persistent": (
                                        Kernel(
                                            "attention_backward_whole1_persistent",
                                            "0e014b92eeb8",
                                            (
                                                Axis(("B", "G"), "single"),
                                                Axis(("H_part", "L"), "grid"),
                                                Axis(("S",), "grid"),
                                                Axis(("D",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "q",
                                                    (("B", "G"), ("H_part", "L"), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "k",
                                                    (("B", "G"), ("S",), ("D",)),
                                                    ("B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "dot_q_2",
                                                    (("B", "G"), ("H_part", "L"), ("S",)),
                                                    ("B", "G", "H_part", "L", "S"),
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
                                            described=("q", "k"),
                                        ),
                                    ),
                                    "library": (
                                        Kernel(
                                            "attention_backward_whole1_library",
                                            "matmul",
                                            (
                                                Axis(("B", "G"), "grid"),
                                                Axis(("H_part", "L"), "grid"),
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
                                                    (("B", "G"), ("H_part", "L"), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "dot_q_2",
                                                    (("B", "G"), ("H_part", "L"), ("S",)),
                                                    ("B", "G", "H_part", "L", "S"),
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
                                "attention_backward_whole2",
                                {
                                    "tiled": (
                                        Kernel(
                                            "attention_backward_whole2_tiled",
                                            "2ce4ce60d72c",
                                            (
                                                Axis(("B", "G"), "single"),
                                                Axis(("H_part", "L"), "grid"),
                                                Axis(("S",), "grid"),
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
                                                    "dot_d_out_2",
                                                    (("B", "G"), ("H_part", "L"), ("S",)),
                                                    ("B", "G", "H_part", "L", "S"),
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
                                    ),
                                    "split": (
                                        Kernel(
                                            "attention_backward_whole2_split",
                                            "804d1976bdbb",
                                            (
                                                Axis(("B", "G"), "single"),
                                                Axis(("H_part", "L"), "grid"),
                                                Axis(("S",), "grid"),
                                                Axis(("D",), "split", part="d_piece_6"),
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
                                                    "dot_d_out_parts_2",
                                                    (
                                                        ("B", "G"),
                                                        ("H_part", "L"),
                                                        ("S",),
                                                        ("d_piece_6",),
                                                    ),
                                                    ("B", "G", "H_part", "L", "S"),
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
                                            "attention_backward_whole2_split_finish",
                                            "ad40658daa5e",
                                            (
                                                Axis(("d_piece_6",), "looped"),
                                                Axis(("B", "G", "H_part", "L", "S"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "dot_d_out_parts_2",
                                                    (
                                                        ("d_piece_6",),
                                                        ("B", "G", "H_part", "L", "S"),
                                                    ),
                                                    ("d_piece_6", "B", "G", "H_part", "L", "S"),
                                                ),
                                                Operand(
                                                    "dot_d_out_2",
                                                    (("B", "G", "H_part", "L", "S"),),
                                                    ("B", "G", "H_part", "L", "S"),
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
                                    "persistent": (
                                        Kernel(
                                            "attention_backward_whole2_persistent",
                                            "e2c6adcd0b82",
                                            (
                                                Axis(("B", "G"), "single"),
                                                Axis(("H_part", "L"), "grid"),
                                                Axis(("S",), "grid"),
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
                                                    "dot_d_out_2",
                                                    (("B", "G"), ("H_part", "L"), ("S",)),
                                                    ("B", "G", "H_part", "L", "S"),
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
                                            described=("d_out", "v"),
                                        ),
                                    ),
                                    "library": (
                                        Kernel(
                                            "attention_backward_whole2_library",
                                            "matmul",
                                            (
                                                Axis(("B", "G"), "grid"),
                                                Axis(("H_part", "L"), "grid"),
                                                Axis(("S",), "grid"),
                                                Axis(("D",), "grid"),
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
                                                    "dot_d_out_2",
                                                    (("B", "G"), ("H_part", "L"), ("S",)),
                                                    ("B", "G", "H_part", "L", "S"),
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
                                "attention_backward_whole3",
                                {
                                    "looped": (
                                        Kernel(
                                            "attention_backward_whole3_looped",
                                            "2ec7397bc79d",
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
                                                    "delta_3",
                                                    (("B", "G", "H_part", "L"),),
                                                    ("B", "G", "H_part", "L"),
                                                    written=True,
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
                                            "attention_backward_whole3_peeled",
                                            "41738a64667b",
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
                                                    "delta_3",
                                                    (("B", "G", "H_part", "L"),),
                                                    ("B", "G", "H_part", "L"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=4,
                                            reductions=1,
                                            accumulators=1,
                                            peeled=("d_out", "out"),
                                            folds=(1,),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "attention_backward_whole3_split",
                                            "25943a2450cc",
                                            (
                                                Axis(("B", "G", "H_part", "L"), "grid"),
                                                Axis(("D",), "split", part="d_piece_7"),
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
                                                    "delta_parts_3",
                                                    (("B", "G", "H_part", "L"), ("d_piece_7",)),
                                                    ("B", "G", "H_part", "L"),
                                                    written=True,
                                                ),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=4,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(1,),
                                        ),
                                        Kernel(
                                            "attention_backward_whole3_split_finish",
                                            "a6cee2950e4e",
                                            (
                                                Axis(("d_piece_7",), "looped"),
                                                Axis(("B", "G", "H_part", "L"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "delta_parts_3",
                                                    (("d_piece_7",), ("B", "G", "H_part", "L")),
                                                    ("d_piece_7", "B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "delta_3",
                                                    (("B", "G", "H_part", "L"),),
                                                    ("B", "G", "H_part", "L"),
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
                                "attention_backward_whole4",
                                {
                                    "pointwise": (
                                        Kernel(
                                            "attention_backward_whole4_pointwise",
                                            "de57d206b17e",
                                            (
                                                Axis(("B", "G", "H_part"), "grid"),
                                                Axis(("L",), "grid"),
                                                Axis(("S",), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "dot_q_2",
                                                    (("B", "G", "H_part"), ("L",), ("S",)),
                                                    ("B", "G", "H_part", "L", "S"),
                                                ),
                                                Operand(
                                                    "dot_d_out_2",
                                                    (("B", "G", "H_part"), ("L",), ("S",)),
                                                    ("B", "G", "H_part", "L", "S"),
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
                                                    "delta_3",
                                                    (("B", "G", "H_part"), ("L",)),
                                                    ("B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "cast_distance_2",
                                                    (("B", "G", "H_part"), ("L",), ("S",)),
                                                    ("B", "G", "H_part", "L", "S"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "cast_numerator_2",
                                                    (("B", "G", "H_part"), ("L",), ("S",)),
                                                    ("B", "G", "H_part", "L", "S"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("or_has_d_q", "bool", "variant"),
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
                                                Scalar("isinf_const", "bool", "variant"),
                                                Scalar("has_d_v", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            operations=39,
                                            reach="reach_4",
                                        ),
                                    ),
                                    "peeled": (
                                        Kernel(
                                            "attention_backward_whole4_peeled",
                                            "5b7616b0543c",
                                            (
                                                Axis(("B", "G", "H_part"), "single"),
                                                Axis(("L",), "single"),
                                                Axis(("S",), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "dot_q_2",
                                                    (("B", "G", "H_part"), ("L",), ("S",)),
                                                    ("B", "G", "H_part", "L", "S"),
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
                                                    "dot_d_out_2",
                                                    (("S",), ("B", "G", "H_part"), ("L",)),
                                                    ("B", "G", "H_part", "L", "S"),
                                                ),
                                                Operand(
                                                    "delta_3",
                                                    (("B", "G", "H_part"), ("L",)),
                                                    ("B", "G", "H_part", "L"),
                                                ),
                                                Operand(
                                                    "cast_distance_2",
                                                    (("S",), ("B", "G", "H_part"), ("L",)),
                                                    ("B", "G", "H_part", "L", "S"),
                                                    written=True,
                                                ),
                                                Operand(
                                                    "cast_numerator_2",
                                                    (("S",), ("B", "G", "H_part"), ("L",)),
                                                    ("B", "G", "H_part", "L", "S"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar("or_has_d_q", "bool", "variant"),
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
                                                Scalar("isinf_const", "bool", "variant"),
                                                Scalar("has_d_v", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float", "T"),
                                            operations=39,
                                            peeled=(
                                                "dot_q_2",
                                                "dot_d_out_2",
                                                "cast_distance_2",
                                                "cast_numerator_2",
                                            ),
                                            reach="reach_4",
                                        ),
                                    ),
                                },
                                "pointwise",
                            ),
                            Stage(
                                "attention_backward_whole5",
                                {
                                    "tiled": (
                                        Kernel(
                                            "attention_backward_whole5_tiled",
                                            "b32e9212153d",
                                            (
                                                Axis(("B", "G"), "single"),
                                                Axis(("H_part", "L"), "grid"),
                                                Axis(("D",), "grid"),
                                                Axis(("S",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "cast_distance_2",
                                                    (("B", "G"), ("H_part", "L"), ("S",)),
                                                    ("B", "G", "H_part", "L", "S"),
                                                ),
                                                Operand(
                                                    "k",
                                                    (("B", "G"), ("D",), ("S",)),
                                                    ("B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "d_q",
                                                    (("B", "G"), ("H_part", "L"), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar(
                                                    "choose_has_scale",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar("isinf_const", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=5,
                                            reductions=1,
                                            accumulators=1,
                                            dots=((1, 2, 3),),
                                            multiplied=("T",),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "attention_backward_whole5_split",
                                            "4833ac78004d",
                                            (
                                                Axis(("B", "G"), "single"),
                                                Axis(("H_part", "L"), "grid"),
                                                Axis(("D",), "grid"),
                                                Axis(("S",), "split", part="s_piece_3"),
                                            ),
                                            (
                                                Operand(
                                                    "cast_distance_2",
                                                    (("B", "G"), ("H_part", "L"), ("S",)),
                                                    ("B", "G", "H_part", "L", "S"),
                                                ),
                                                Operand(
                                                    "k",
                                                    (("B", "G"), ("D",), ("S",)),
                                                    ("B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "dot_cast_distance_2_parts",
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
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=3,
                                            reductions=1,
                                            accumulators=1,
                                            dots=((1, 2, 3),),
                                            multiplied=("T",),
                                        ),
                                        Kernel(
                                            "attention_backward_whole5_split_finish",
                                            "198a233592f1",
                                            (
                                                Axis(("s_piece_3",), "looped"),
                                                Axis(("B", "G", "H_part", "L", "D"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "dot_cast_distance_2_parts",
                                                    (
                                                        ("s_piece_3",),
                                                        ("B", "G", "H_part", "L", "D"),
                                                    ),
                                                    ("s_piece_3", "B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "d_q",
                                                    (("B", "G", "H_part", "L", "D"),),
                                                    ("B", "G", "H_part", "L", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar(
                                                    "choose_has_scale",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar("isinf_const", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=4,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(0,),
                                        ),
                                    ),
                                    "persistent": (
                                        Kernel(
                                            "attention_backward_whole5_persistent",
                                            "dc0c4bb389a5",
                                            (
                                                Axis(("B", "G"), "single"),
                                                Axis(("H_part", "L"), "grid"),
                                                Axis(("D",), "grid"),
                                                Axis(("S",), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "cast_distance_2",
                                                    (("B", "G"), ("H_part", "L"), ("S",)),
                                                    ("B", "G", "H_part", "L", "S"),
                                                ),
                                                Operand(
                                                    "k",
                                                    (("B", "G"), ("D",), ("S",)),
                                                    ("B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "d_q",
                                                    (("B", "G"), ("H_part", "L"), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar(
                                                    "choose_has_scale",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar("isinf_const", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=5,
                                            reductions=1,
                                            accumulators=1,
                                            dots=((1, 2, 3),),
                                            multiplied=("T",),
                                            described=("cast_distance_2", "k"),
                                        ),
                                    ),
                                    "unfused": (
                                        Kernel(
                                            "attention_backward_whole5_unfused1",
                                            "matmul",
                                            (
                                                Axis(("B", "G"), "grid"),
                                                Axis(("H_part", "L"), "grid"),
                                                Axis(("D",), "grid"),
                                                Axis(("S",), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "k",
                                                    (("B", "G"), ("D",), ("S",)),
                                                    ("B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "cast_distance_2",
                                                    (("B", "G"), ("H_part", "L"), ("S",)),
                                                    ("B", "G", "H_part", "L", "S"),
                                                ),
                                                Operand(
                                                    "dot_cast_distance_2",
                                                    (("B", "G"), ("H_part", "L"), ("D",)),
                                                    ("B", "G", "H_part", "L", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            routine="matmul",
                                        ),
                                        Kernel(
                                            "attention_backward_whole5_unfused_finish",
                                            "ec17fe06c731",
                                            (Axis(("B", "G", "H_part", "L", "D"), "grid"),),
                                            (
                                                Operand(
                                                    "dot_cast_distance_2",
                                                    (("B", "G", "H_part", "L", "D"),),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "d_q",
                                                    (("B", "G", "H_part", "L", "D"),),
                                                    ("B", "G", "H_part", "L", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar(
                                                    "choose_has_scale",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar("isinf_const", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            operations=3,
                                        ),
                                    ),
                                },
                                "tiled",
                            ),
                            Stage(
                                "attention_backward_whole6",
                                {
                                    "tiled": (
                                        Kernel(
                                            "attention_backward_whole6_tiled",
                                            "68fe9b88ef0a",
                                            (
                                                Axis(("B", "G"), "single"),
                                                Axis(("S",), "grid"),
                                                Axis(("D",), "grid"),
                                                Axis(("H_part", "L"), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "cast_distance_2",
                                                    (("B", "G"), ("S",), ("H_part", "L")),
                                                    ("B", "G", "H_part", "L", "S"),
                                                ),
                                                Operand(
                                                    "q",
                                                    (("B", "G"), ("D",), ("H_part", "L")),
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
                                                Scalar(
                                                    "choose_has_scale",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar("isinf_const", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=5,
                                            reductions=1,
                                            accumulators=1,
                                            dots=((1, 2, 3),),
                                            multiplied=("T",),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "attention_backward_whole6_split",
                                            "cb2f5aac7cb6",
                                            (
                                                Axis(("B", "G"), "single"),
                                                Axis(("S",), "grid"),
                                                Axis(("D",), "grid"),
                                                Axis(
                                                    ("H_part", "L"),
                                                    "split",
                                                    part="h_part_l_piece_3",
                                                ),
                                            ),
                                            (
                                                Operand(
                                                    "cast_distance_2",
                                                    (("B", "G"), ("S",), ("H_part", "L")),
                                                    ("B", "G", "H_part", "L", "S"),
                                                ),
                                                Operand(
                                                    "q",
                                                    (("B", "G"), ("D",), ("H_part", "L")),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "dot_cast_distance_2_parts_2",
                                                    (
                                                        ("B", "G"),
                                                        ("S",),
                                                        ("D",),
                                                        ("h_part_l_piece_3",),
                                                    ),
                                                    ("B", "G", "S", "D"),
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
                                            "attention_backward_whole6_split_finish",
                                            "e1b26a17a26d",
                                            (
                                                Axis(("h_part_l_piece_3",), "looped"),
                                                Axis(("B", "G", "S", "D"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "dot_cast_distance_2_parts_2",
                                                    (("h_part_l_piece_3",), ("B", "G", "S", "D")),
                                                    ("h_part_l_piece_3", "B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "d_k",
                                                    (("B", "G", "S", "D"),),
                                                    ("B", "G", "S", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar(
                                                    "choose_has_scale",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar("isinf_const", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=4,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(0,),
                                        ),
                                    ),
                                    "persistent": (
                                        Kernel(
                                            "attention_backward_whole6_persistent",
                                            "80efa35044be",
                                            (
                                                Axis(("B", "G"), "single"),
                                                Axis(("S",), "grid"),
                                                Axis(("D",), "grid"),
                                                Axis(("H_part", "L"), "looped"),
                                            ),
                                            (
                                                Operand(
                                                    "cast_distance_2",
                                                    (("B", "G"), ("S",), ("H_part", "L")),
                                                    ("B", "G", "H_part", "L", "S"),
                                                ),
                                                Operand(
                                                    "q",
                                                    (("B", "G"), ("D",), ("H_part", "L")),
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
                                                Scalar(
                                                    "choose_has_scale",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar("isinf_const", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            passes=1,
                                            operations=5,
                                            reductions=1,
                                            accumulators=1,
                                            dots=((1, 2, 3),),
                                            multiplied=("T",),
                                            described=("cast_distance_2", "q"),
                                        ),
                                    ),
                                    "unfused": (
                                        Kernel(
                                            "attention_backward_whole6_unfused1",
                                            "matmul",
                                            (
                                                Axis(("B", "G"), "grid"),
                                                Axis(("S",), "grid"),
                                                Axis(("D",), "grid"),
                                                Axis(("H_part", "L"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "q",
                                                    (("B", "G"), ("D",), ("H_part", "L")),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "cast_distance_2",
                                                    (("B", "G"), ("S",), ("H_part", "L")),
                                                    ("B", "G", "H_part", "L", "S"),
                                                ),
                                                Operand(
                                                    "dot_cast_distance_2_2",
                                                    (("B", "G"), ("S",), ("D",)),
                                                    ("B", "G", "S", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            routine="matmul",
                                        ),
                                        Kernel(
                                            "attention_backward_whole6_unfused_finish",
                                            "81cdcd9ff4ff",
                                            (Axis(("B", "G", "S", "D"), "grid"),),
                                            (
                                                Operand(
                                                    "dot_cast_distance_2_2",
                                                    (("B", "G", "S", "D"),),
                                                    ("B", "G", "S", "D"),
                                                ),
                                                Operand(
                                                    "d_k",
                                                    (("B", "G", "S", "D"),),
                                                    ("B", "G", "S", "D"),
                                                    written=True,
                                                ),
                                            ),
                                            scalars=(
                                                Scalar(
                                                    "choose_has_scale",
                                                    "float",
                                                    "call",
                                                    sized=True,
                                                ),
                                                Scalar("isinf_const", "bool", "variant"),
                                            ),
                                            dtypes=("_index", "_float"),
                                            operations=3,
                                        ),
                                    ),
                                },
                                "tiled",
                            ),
                            Stage(
                                "attention_backward_whole7",
                                {
                                    "tiled": (
                                        Kernel(
                                            "attention_backward_whole7_tiled",
                                            "81f734929f33",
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
                                                    "cast_numerator_2",
                                                    (("B", "G"), ("S",), ("H_part", "L")),
                                                    ("B", "G", "H_part", "L", "S"),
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
                                            operations=3,
                                            reductions=1,
                                            accumulators=1,
                                            dots=((1, 2, 3),),
                                            multiplied=("T",),
                                        ),
                                    ),
                                    "split": (
                                        Kernel(
                                            "attention_backward_whole7_split",
                                            "5ed08a281d26",
                                            (
                                                Axis(("B", "G"), "single"),
                                                Axis(("S",), "grid"),
                                                Axis(("D",), "grid"),
                                                Axis(
                                                    ("H_part", "L"),
                                                    "split",
                                                    part="h_part_l_piece_4",
                                                ),
                                            ),
                                            (
                                                Operand(
                                                    "d_out",
                                                    (("B", "G"), ("D",), ("H_part", "L")),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "cast_numerator_2",
                                                    (("B", "G"), ("S",), ("H_part", "L")),
                                                    ("B", "G", "H_part", "L", "S"),
                                                ),
                                                Operand(
                                                    "d_v_parts_3",
                                                    (
                                                        ("B", "G"),
                                                        ("S",),
                                                        ("D",),
                                                        ("h_part_l_piece_4",),
                                                    ),
                                                    ("B", "G", "S", "D"),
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
                                            "attention_backward_whole7_split_finish",
                                            "8632260b281c",
                                            (
                                                Axis(("h_part_l_piece_4",), "looped"),
                                                Axis(("B", "G", "S", "D"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "d_v_parts_3",
                                                    (("h_part_l_piece_4",), ("B", "G", "S", "D")),
                                                    ("h_part_l_piece_4", "B", "G", "S", "D"),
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
                                            operations=2,
                                            reductions=1,
                                            accumulators=1,
                                            folds=(0,),
                                        ),
                                    ),
                                    "persistent": (
                                        Kernel(
                                            "attention_backward_whole7_persistent",
                                            "67142653b096",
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
                                                    "cast_numerator_2",
                                                    (("B", "G"), ("S",), ("H_part", "L")),
                                                    ("B", "G", "H_part", "L", "S"),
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
                                            operations=3,
                                            reductions=1,
                                            accumulators=1,
                                            dots=((1, 2, 3),),
                                            multiplied=("T",),
                                            described=("d_out", "cast_numerator_2"),
                                        ),
                                    ),
                                    "library": (
                                        Kernel(
                                            "attention_backward_whole7_library",
                                            "matmul",
                                            (
                                                Axis(("B", "G"), "grid"),
                                                Axis(("D",), "grid"),
                                                Axis(("S",), "grid"),
                                                Axis(("H_part", "L"), "grid"),
                                            ),
                                            (
                                                Operand(
                                                    "d_out",
                                                    (("B", "G"), ("D",), ("H_part", "L")),
                                                    ("B", "G", "H_part", "L", "D"),
                                                ),
                                                Operand(
                                                    "cast_numerator_2",
                                                    (("B", "G"), ("S",), ("H_part", "L")),
                                                    ("B", "G", "H_part", "L", "S"),
                                                ),
                                                Operand(
                                                    "d_v",
                                                    (("B", "G"), ("D",), ("S",)),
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
                "dot_distance_parts": "has_d_q",
                "d_v_parts": "has_d_v",
                "dot_distance_parts_2": "has_d_k",
                "delta_parts": "or_has_d_q",
                "delta_2": "or_has_d_q",
                "dot_distance": "has_d_q",
                "dot_distance_total": "has_d_q",
                "delta_parts_2": "or_has_d_q",
                "dot_q": "or_has_d_q_2",
                "dot_d_out": "or_has_d_q",
                "cast_distance": "or_has_d_q",
                "cast_numerator": "has_d_v",
                "dot_q_parts": "or_has_d_q_2",
                "dot_d_out_parts": "or_has_d_q",
                "dot_cast_distance_parts": "has_d_q",
                "dot_cast_distance_parts_2": "has_d_k",
                "dot_cast_distance": "has_d_k",
                "d_v_parts_2": "has_d_v",
                "dot_q_2": "or_has_d_q_2",
                "dot_d_out_2": "or_has_d_q",
                "cast_distance_2": "or_has_d_q",
                "cast_numerator_2": "has_d_v",
                "delta_3": "or_has_d_q",
                "dot_q_parts_2": "or_has_d_q_2",
                "dot_d_out_parts_2": "or_has_d_q",
                "delta_parts_3": "or_has_d_q",
                "dot_cast_distance_2_parts": "has_d_q",
                "dot_cast_distance_2": "has_d_q",
                "dot_cast_distance_2_parts_2": "has_d_k",
                "dot_cast_distance_2_2": "has_d_k",
                "d_v_parts_3": "has_d_v",
            },
            dims={"H_part": "floordiv_h_count"},
            factors={"H": ("G", "H_part")},
        ),
        {"q": "d_q", "k": "d_k", "v": "d_v"},
    ),
)
