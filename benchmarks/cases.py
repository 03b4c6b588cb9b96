"""The calls that the benchmark times. Tensors are bfloat16 unless a case says otherwise."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch

import opspec
from opspec.measure.results import COMPILED, EAGER, OURS
from opspec.measure.subject import describe_example
from opspec.spec.records import Example

HERE = Path(__file__).parent
LIBRARY = HERE.parent / "specs"
Inputs = dict[str, Any]

LIGER, FUSED, CUBLAS = "Liger", "fused=True", "bfloat16 cuBLAS"
FLEX, FLASH, CUDNN = "FlexAttention", "FlashAttention", "cuDNN"
THROUGH_OPS, INSIDE_COMPILED, NO_JIT = f"{OURS} torch.ops", f"{OURS} compiled", f"{OURS} no JIT"


@dataclass(frozen=True)
class Case:
    op: str
    size: str
    example: Example
    group: str = "rows"
    folder: Path = LIBRARY
    frozen: tuple[str, ...] = ()  # inputs that a model would not train
    arrange: Callable[[Inputs], Inputs] | None = None  # lays the data out as a model has it
    calls: int = 1  # each on the result of the last; times are for one of them
    ambiguous: bool = (
        False  # the peers draw other numbers or break ties otherwise, and go unchecked
    )
    skips: tuple[str, ...] = ()  # peers
    adds: tuple[str, ...] = ()  # peers that only some cases have
    reference: str = EAGER  # the contender whose results the others must match
    uses: tuple[str, ...] = ()  # the ops that its spec calls
    temporaries_gib: int = 0  # what a compiled peer holds beyond the op's own tensors

    @property
    def title(self) -> str:
        return f"{self.op} {self.size}"

    @property
    def small(self) -> bool:
        return self.group in ("small", "chained")

    @property
    def specs(self) -> tuple[Path, ...]:
        return tuple(self.folder / f"{op}.yaml" for op in (self.op, *self.uses))

    def shrunk(self) -> "Case":
        """The same case at a size that a CPU runs at once."""
        batch = tuple(min(size, 4) for size in self.example.batch)
        most = 8 if self.op.endswith("2d") or self.group == "windows" else 128
        sizes = {name: min(size, most) for name, size in self.example.sizes.items()}
        example = replace(self.example, batch=batch, sizes=sizes)
        return replace(self, example=example, reference=EAGER)


def call(
    op: str,
    *batch: int,
    attrs: Mapping[str, Any] | None = None,
    dtype: str = "bfloat16",
    size: str = "",
    **named: Any,
) -> Case:
    """Capitalised keywords are sizes, and the others are fields of the case."""
    sizes = {name: named.pop(name) for name in list(named) if name[0].isupper()}
    size = size or " x ".join(map(str, [*batch, *sizes.values()]))
    size += "" if dtype == "bfloat16" else f" {dtype}"
    return Case(op, size, Example(batch, sizes, attrs or {}, {"T": dtype}), **named)


def heads_inside_tokens(inputs: Inputs) -> Inputs:
    """Queries and keys as a projection leaves them, and one table of angles for the whole batch."""
    for name in ("q", "k"):
        inputs[name] = inputs[name].transpose(1, 2).contiguous().transpose(1, 2)
    if inputs["cos"].ndim == 3:
        for name in ("cos", "sin"):
            half = inputs[name][:1].chunk(2, -1)[0]
            inputs[name] = torch.cat([half, half], -1)
    return inputs


def channels_last(inputs: Inputs) -> Inputs:
    """For images and their filters, or for a sequence."""
    if inputs["x"].ndim == 3:
        return {**inputs, "x": inputs["x"].mT.contiguous().mT}
    layout = torch.channels_last
    return {name: x.to(memory_format=layout) if x.ndim == 4 else x for name, x in inputs.items()}


def full_caches(inputs: Inputs) -> Inputs:
    return {**inputs, "lengths": inputs["lengths"].fill_(inputs["k"].shape[2])}


def unit_logits(inputs: Inputs) -> Inputs:
    """Weights as a model starts with them. The peers round their logits, so those must be small."""
    return {
        name: x.mul_(x.shape[-1] ** -0.5) if name.endswith("weight") else x
        for name, x in inputs.items()
    }


def unit_weight(inputs: Inputs) -> Inputs:
    """Keeps a chain of calls well conditioned."""
    return {**inputs, "weight": 1 + inputs["weight"] / 100}


def transformer_parameters(inputs: Inputs) -> Inputs:
    """The 148 tensors of GPT-2, at the width of the sample's items."""
    width = inputs["params"][0].numel()
    layer: list[tuple[int, ...]] = [(width,)] * 6 + [(3 * width,), (4 * width,)]
    layer += [(width, width), (3 * width, width), (4 * width, width), (width, 4 * width)]
    shapes = [(50257, width), (1024, width), *layer * 12, (width,), (width,)]
    made = {
        name: [items[0].new_empty(shape).normal_() for shape in shapes]
        for name, items in inputs.items()
    }
    return {**made, "exp_avg_sqs": [item.abs() for item in made["exp_avg_sqs"]]}


def _in(group: str, *cases: Case, **fields: Any) -> list[Case]:
    return [replace(case, group=group, **fields) for case in cases]


def _layouts(op: str, *shape: int, note: str = "", **named: Any) -> list[Case]:
    """A case on contiguous images or sequences, and the same with the channels innermost."""
    size = " x ".join(map(str, shape)) + (note and f" {note}")
    sizes = dict(zip("BCHW" if len(shape) == 4 else "BCL", shape, strict=True))
    plain = call(op, size=size, **(sizes | named))
    return [plain, replace(plain, size=f"{size} channels last", arrange=channels_last)]


def _attention(length: int, width: int, note: str = "", groups: int = 32, **attrs: Any) -> Case:
    """Causal attention over 16,384 tokens with 32 heads of queries."""
    shape = {"B": 16384 // length, "H": 32, "L": length, "D": width}
    size = " x ".join(map(str, shape.values())) + (note and f" {note}")
    example = Example((), {**shape, "G": groups, "S": length}, {"causal": True, **attrs}, {})
    mask_gib = 12 * length**2 // 2**30  # a block mask is made from the whole one
    return Case("attention", size, example, temporaries_gib=mask_gib)


def _alibi(length: int, width: int) -> Case:
    plain = _attention(length, width)
    sizes = {name: size for name, size in plain.example.sizes.items() if name != "G"}
    return replace(
        plain,
        op="alibi_attention",
        folder=HERE,
        example=Example((), sizes, {}, {}),
        frozen=("slopes",),
    )


def _examples(group: str) -> Iterator[Case]:
    """A case for each example of each spec in one of the folders here."""
    for op in opspec.read(HERE / group):
        for example in op.examples:
            yield Case(op.name, describe_example(op, example), example, group, HERE / group)


EPS = {"eps": 1e-6}
NORMS = [(32768, 4096), (65536, 768), (8192, 16384)]
ROPE: dict[str, Any] = {"H": 32, "G": 8, "D": 128, "arrange": heads_inside_tokens}
ANGLES = ("cos", "sin")
MLP: dict[str, Any] = {"K": 4096, "N": 14336}
SILU = {"activation": "silu"}
CONV: dict[str, Any] = {"F": 128, "R": 3, "S": 3, "attrs": {"padding": 1, "activation": "relu"}}
STRIDED: dict[str, Any] = {**CONV, "F": 256, "attrs": {**CONV["attrs"], "stride": 2}}
DEPTHWISE: dict[str, Any] = {"R": 7, "S": 7, "attrs": {"padding": 3, "activation": "gelu"}}
DEPTHWISE_3: dict[str, Any] = {"R": 3, "S": 3, "attrs": {"padding": 1, "activation": "gelu"}}
STUDENT: dict[str, Any] = {"K": 2048, "J": 4096, "frozen": ("teacher", "teacher_weight")}
LOSS: dict[str, Any] = {"V": 128256, "arrange": unit_logits, "temporaries_gib": 6}
POOL = {"kernel_size": 3, "stride": 2, "padding": 1}
DOUBLED = {"height": 128, "width": 128}
ADAMW: dict[str, Any] = {
    "attrs": {"step": 10, "lr": 0.1},
    "size": "GPT-2",
    "arrange": transformer_parameters,
    "skips": (COMPILED,),
    "adds": (FUSED,),
}


def all_cases() -> list[Case]:
    return [
        *_in(
            "small",
            call("rms_norm", 8, N=4096, attrs=EPS),
            call("layer_norm", 8, N=4096, attrs=EPS),
            call("add_rms_norm", 8, N=4096, attrs=EPS),
            call("swiglu", 8, N=14336),
            call("softmax", 8, N=4096),
            call("rope", 8, S=1, **ROPE, frozen=ANGLES, size="8 x 1"),
            call("cross_entropy", 8, V=32000),
        ),
        *_in("chained", call("rms_norm", 8, N=4096, attrs=EPS, calls=16, arrange=unit_weight)),
        *_in(
            "rows",
            *(call("rms_norm", rows, N=width, attrs=EPS) for rows, width in NORMS),
            *(call("layer_norm", rows, N=width, attrs=EPS) for rows, width in NORMS),
            call("add_rms_norm", 32768, N=4096, attrs=EPS),
            call("swiglu", 8192, N=14336),
            call("bias_gelu", 32768, N=3072),
            call("softmax", 32768, N=4096),
            call("softmax", 262144, N=200),
            call("softmax", 4096, N=50257),
            call("softmax", 2048, N=131072),
            call("rope", 4, S=4096, **ROPE, frozen=ANGLES, size="4 x 4096"),
            call("cross_entropy", 8192, V=128256),
            call("cross_entropy", 8192, V=50257),
            call("kl_div", 4096, V=128256, frozen=("teacher",)),
        ),
        *_in(
            "widths",
            call("rms_norm", 65536, N=896, attrs=EPS),
            call("rms_norm", 32768, N=2304, attrs=EPS),
            call("rms_norm", 16384, N=5376, attrs=EPS),
            call("rms_norm", 524288, N=128, attrs=EPS),
            call("layer_norm", 65536, N=1152, attrs=EPS),
            call("layer_norm", 16384, N=7168, attrs=EPS),
            call("layer_norm", 16384, N=4096, attrs=EPS, dtype="float32"),
            call("add_rms_norm", 16384, N=3584, attrs=EPS),
            call("geglu", 8192, N=9216),
            call("log_softmax", 2048, N=151936),
            call("logsumexp", 8192, N=32000),
            call("softmax", 64, N=1048576),
            call("logsumexp", 8, N=16777216),
            call("quantize_int8", 32768, N=4096),
            call("quantize_fp8", 16384, N=7168),
        ),
        *_in(
            "model",
            call("cross_entropy_per_token", 8192, V=32000),
            call("jsd", 2048, V=128256, frozen=("teacher",)),
            call("rope_interleaved", 4, S=4096, **ROPE, frozen=ANGLES, size="4 x 4096"),
            call("rope_positions", 4, S=4096, M=8192, **ROPE, frozen=ANGLES, size="4 x 4096"),
            call("embedding", 32768, V=32000, D=4096),
            call("group_norm", 64, 64, B=32, C=512, size="32 x 512 x 64 x 64"),
            call("batch_norm", 56, 56, B=128, C=256, size="128 x 256 x 56 x 56"),
            call("dropout_add_layer_norm", 16384, N=4096, ambiguous=True),
            call("quantize_fp8_groups", 16384, N=7168),
            call("paged_kv_write", M=32768, H=8, D=128, P=4096, S=16, size="32768 x 8 x 128"),
            call("adamw", 768, L=1, **ADAMW),
            call("adamw", 768, L=1, **ADAMW, dtype="float32"),
        ),
        *_examples("formulas"),
        *_examples("unseen"),
        *_in(
            "products",
            *(call("linear", rows, **MLP, attrs=SILU) for rows in (1, 16, 256, 1024, 8192, 16384)),
            call("linear", 16384, K=768, N=3072, attrs={"activation": "gelu"}),
            *(call("gated_mlp", rows, **MLP) for rows in (1, 16, 1024, 8192, 16384)),
            call("scaled_mm", 8192, **MLP, frozen=("x", "weight", "x_scale", "weight_scale")),
            *(call("int4_linear", rows, **MLP, frozen=("x",), adds=(CUBLAS,)) for rows in (1, 16)),
            *_layouts("conv2d", 128, 128, 56, 56, **CONV),
            _layouts("conv2d", 128, 128, 56, 56, **STRIDED, note="stride 2")[1],
        ),
        *_in(
            "windows",
            *_layouts("depthwise_conv2d", 128, 192, 56, 56, **DEPTHWISE, note="7x7"),
            _layouts("depthwise_conv2d", 128, 192, 56, 56, **DEPTHWISE_3, note="3x3")[1],
            *_layouts("causal_conv1d", 8, 4096, 4096, W=4, attrs=SILU),
            *_layouts("max_pool2d", 128, 64, 112, 112, attrs=POOL, ambiguous=True),
            *_layouts("avg_pool2d", 128, 64, 112, 112),
            *_layouts("resize_nearest", 32, 128, 64, 64, attrs=DOUBLED),
            *_layouts("resize_bilinear", 32, 128, 64, 64, attrs=DOUBLED),
        ),
        *_in(
            "attention",
            *(_attention(length, width) for width in (64, 128) for length in (1024, 4096, 16384)),
            _attention(4096, 128, "8 key heads", groups=8),
            skips=(EAGER, COMPILED, NO_JIT),
            adds=(FLEX, FLASH, CUDNN),
            reference=FLASH,
        ),
        *_in(
            "scores",
            _attention(4096, 128, "soft cap", softcap=50.0),
            _attention(4096, 128, "window 1024", window=1024),
            _alibi(4096, 128),
            skips=(EAGER, COMPILED, NO_JIT),
            adds=(FLEX,),
            reference=FLEX,
        ),
        *_in(
            "streamed",
            call(
                "decode_attention",
                B=8,
                H=32,
                G=8,
                S=16384,
                D=128,
                arrange=full_caches,
                frozen=("q", "k", "v"),
                adds=(FLASH, CUDNN),
            ),
            call("linear_cross_entropy", 8192, K=4096, **LOSS, uses=("cross_entropy",)),
            call("linear_jsd", 4096, **STUDENT, **LOSS, uses=("jsd",)),
            call("gaussian_density", M=16384, N=16384, D=3, dtype="float32", temporaries_gib=4),
            skips=(NO_JIT,),
        ),
    ]
