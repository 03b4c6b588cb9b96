"""The ops of specs/ and formulas/ as a user would write them in PyTorch, each under its op's name.

These run as they are, and under torch.compile. Their results are what the others must match.
"""

import math
from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor
from torch.optim.adamw import adamw as adamw_step
from torch.utils.weak import WeakTensorKeyDictionary

Pair = tuple[Tensor, Tensor]
ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "relu": F.relu,
    "gelu": F.gelu,
    "silu": F.silu,
}


def rms_norm(x: Tensor, weight: Tensor, eps: float) -> Tensor:
    return torch.rms_norm(x, weight.shape, weight, eps)


def add_rms_norm(x: Tensor, residual: Tensor, weight: Tensor, eps: float) -> Pair:
    total = x + residual
    return rms_norm(total, weight, eps), total


def layer_norm(x: Tensor, weight: Tensor, bias: Tensor, eps: float = 1e-5) -> Tensor:
    return torch.layer_norm(x, weight.shape, weight, bias, eps)


def dropout_add_layer_norm(
    x: Tensor, residual: Tensor, weight: Tensor, bias: Tensor, seed: Tensor, p: float = 0.1
) -> Pair:
    total = F.dropout(x, p) + residual
    return layer_norm(total, weight, bias), total


def group_norm(x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    return F.group_norm(x, 32, weight, bias)


def batch_norm(
    x: Tensor, mean: Tensor, variance: Tensor, weight: Tensor, bias: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    mean, variance = mean.clone(), variance.clone()
    return F.batch_norm(x, mean, variance, weight, bias, training=True), mean, variance


def swiglu(gate: Tensor, up: Tensor) -> Tensor:
    return F.silu(gate) * up


def geglu(gate: Tensor, up: Tensor) -> Tensor:
    return F.gelu(gate, approximate="tanh") * up


def bias_gelu(x: Tensor, bias: Tensor) -> Tensor:
    return F.gelu(x + bias)


def softmax(x: Tensor) -> Tensor:
    return x.softmax(-1)


def log_softmax(x: Tensor) -> Tensor:
    return x.log_softmax(-1)


def logsumexp(x: Tensor) -> Tensor:
    return x.float().logsumexp(-1).to(x.dtype)


def cross_entropy(logits: Tensor, target: Tensor) -> Tensor:
    return F.cross_entropy(logits.float(), target)


def cross_entropy_per_token(logits: Tensor, target: Tensor) -> Tensor:
    return F.cross_entropy(logits.float(), target, reduction="none")


def kl_div(student: Tensor, teacher: Tensor) -> Tensor:
    log_q, log_p = student.float().log_softmax(-1), teacher.float().log_softmax(-1)
    return F.kl_div(log_q, log_p, reduction="batchmean", log_target=True)


def jsd(student: Tensor, teacher: Tensor) -> Tensor:
    log_q, log_p = student.float().log_softmax(-1), teacher.float().log_softmax(-1)
    p, q = log_p.exp(), log_q.exp()
    log_mixture = ((p + q) / 2).log()
    return (p * (log_p - log_mixture) + q * (log_q - log_mixture)).sum(-1).mean() / 2


def rope(q: Tensor, k: Tensor, cos: Tensor, sin: Tensor) -> Pair:
    def rotate(x: Tensor) -> Tensor:
        first, second = x.chunk(2, -1)
        return x * cos[:, None] + torch.cat([-second, first], -1) * sin[:, None]

    return rotate(q), rotate(k)


def rope_positions(q: Tensor, k: Tensor, cos: Tensor, sin: Tensor, positions: Tensor) -> Pair:
    return rope(q, k, cos[positions], sin[positions])


def rope_interleaved(q: Tensor, k: Tensor, cos: Tensor, sin: Tensor) -> Pair:
    def rotate(x: Tensor) -> Tensor:
        even, odd = x.unflatten(-1, (-1, 2)).unbind(-1)
        return torch.stack([even * cos - odd * sin, odd * cos + even * sin], -1).flatten(-2)

    return rotate(q), rotate(k)


def embedding(ids: Tensor, weight: Tensor) -> Tensor:
    return F.embedding(ids, weight)


def _scaled(x: Tensor, largest: int) -> Pair:
    scale = x.abs().amax(-1).float().clamp(min=1e-12) / largest
    return x / scale[..., None], scale


def quantize_int8(x: Tensor) -> Pair:
    values, scale = _scaled(x, 127)
    return values.round().to(torch.int8), scale


def quantize_fp8(x: Tensor) -> Pair:
    values, scale = _scaled(x, 448)
    return values.to(torch.float8_e4m3fn), scale


def quantize_fp8_groups(x: Tensor) -> Pair:
    values, scale = quantize_fp8(x.unflatten(-1, (-1, 128)))
    return values.flatten(-2), scale


def paged_kv_write(
    key: Tensor, value: Tensor, key_cache: Tensor, value_cache: Tensor, slots: Tensor
) -> None:
    """Unlike the op, it cannot skip padding: a slot of -1 is the last one."""
    key_cache.flatten(0, 1)[slots] = key
    value_cache.flatten(0, 1)[slots] = value


def adamw(*lists: list[Tensor], step: int, lr: float, fused: bool = False) -> None:
    """What `torch.optim.AdamW.step` calls."""
    params, grads, exp_avgs, exp_avg_sqs = lists
    steps = torch.full([len(params)], step - 1.0, device=params[0].device if fused else "cpu")
    adamw_step(
        *(params, grads, exp_avgs, exp_avg_sqs, [], list(steps)),
        foreach=not fused,
        fused=fused,
        amsgrad=False,
        beta1=0.9,
        beta2=0.999,
        lr=lr,
        weight_decay=0.01,
        eps=1e-8,
        maximize=False,
    )


def linear(x: Tensor, weight: Tensor, bias: Tensor, activation: str) -> Tensor:
    return ACTIVATIONS[activation](F.linear(x, weight, bias))


def gated_mlp(x: Tensor, gate_weight: Tensor, up_weight: Tensor) -> Tensor:
    return swiglu(F.linear(x, gate_weight), F.linear(x, up_weight))


def scaled_mm(x: Tensor, weight: Tensor, x_scale: Tensor, weight_scale: Tensor) -> Tensor:
    scales = x_scale[:, None], weight_scale[None]
    if not x.is_cuda:  # where PyTorch 2.11 takes only one scale for each tensor
        return (F.linear(x.float(), weight.float()) * scales[0] * scales[1]).bfloat16()
    return torch._scaled_mm(x, weight.T, *scales, out_dtype=torch.bfloat16)


def _dequantised(packed: Tensor, scales: Tensor) -> Tensor:
    levels = torch.stack([packed & 15, packed >> 4], -1).view(*scales.shape, -1)
    return ((levels.to(scales.dtype) - 8) * scales[..., None]).flatten(1)


def int4_linear(x: Tensor, packed: Tensor, scales: Tensor) -> Tensor:
    return F.linear(x, _dequantised(packed, scales))


_WEIGHTS = WeakTensorKeyDictionary()


def unquantised_linear(x: Tensor, packed: Tensor, scales: Tensor) -> Tensor:
    """The layer that `int4_linear` replaces: its weight is dequantised once, and kept."""
    if packed not in _WEIGHTS:
        _WEIGHTS[packed] = _dequantised(packed, scales)
    return F.linear(x, _WEIGHTS[packed])


def conv2d(
    x: Tensor, weight: Tensor, bias: Tensor, padding: int, activation: str, stride: int = 1
) -> Tensor:
    groups = x.shape[1] // weight.shape[1]
    return ACTIVATIONS[activation](F.conv2d(x, weight, bias, stride, padding, groups=groups))


depthwise_conv2d = conv2d
max_pool2d = F.max_pool2d


def causal_conv1d(x: Tensor, weight: Tensor, bias: Tensor, activation: str) -> Tensor:
    channels, width = weight.shape
    whole = F.conv1d(x, weight[:, None], bias, padding=width - 1, groups=channels)
    return ACTIVATIONS[activation](whole[..., : x.shape[-1]])


def avg_pool2d(x: Tensor) -> Tensor:
    return F.avg_pool2d(x, 2)


def resize_nearest(x: Tensor, height: int, width: int) -> Tensor:
    return F.interpolate(x, (height, width))


def resize_bilinear(x: Tensor, height: int, width: int) -> Tensor:
    return F.interpolate(x, (height, width), mode="bilinear")


def attention(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    slopes: Tensor | None = None,
    causal: bool = True,
    window: int | None = None,
    softcap: float | None = None,
) -> Tensor:
    """It holds every score, so it only runs at small sizes, as a check on the fused peers."""
    k, v = (x.repeat_interleave(q.shape[1] // x.shape[1], 1) for x in (k, v))
    scores = q.float() @ k.float().mT / q.shape[-1] ** 0.5
    positions = torch.arange(q.shape[2], device=q.device)
    distance = positions[:, None] - positions
    scores = scores if softcap is None else softcap * (scores / softcap).tanh()
    scores = scores if slopes is None else scores - slopes[:, None, None] * distance
    hidden = (distance < 0) | (distance >= (window or len(positions)))
    return scores.masked_fill(hidden, -torch.inf).softmax(-1).to(v.dtype) @ v


alibi_attention = attention


def decode_attention(q: Tensor, k: Tensor, v: Tensor, lengths: Tensor) -> Tensor:
    scores = q.unflatten(1, (k.shape[1], -1)) @ k.mT / q.shape[-1] ** 0.5
    unused = torch.arange(k.shape[2], device=q.device) >= lengths[:, None, None, None]
    return (scores.masked_fill(unused, -torch.inf).softmax(-1) @ v).flatten(1, 2)


def linear_cross_entropy(x: Tensor, weight: Tensor, target: Tensor) -> Tensor:
    return cross_entropy(F.linear(x, weight), target)


def linear_jsd(
    student: Tensor, student_weight: Tensor, teacher: Tensor, teacher_weight: Tensor
) -> Tensor:
    return jsd(F.linear(student, student_weight), F.linear(teacher, teacher_weight))


def gaussian_density(queries: Tensor, points: Tensor) -> Tensor:
    squares = (queries[:, None] - points).square().sum(-1)
    return (squares * -0.5).exp().mean(-1) * math.pow(2 * math.pi, -points.shape[1] / 2)


def channel_norm(x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    variance, mean = torch.var_mean(x.float(), 1, correction=0, keepdim=True)
    normed = (x - mean) * (variance + 1e-6).rsqrt()
    return (normed * weight[:, None, None] + bias[:, None, None]).to(x.dtype)


def sample_scale(x: Tensor, residual: Tensor, scale: Tensor) -> Tensor:
    return residual + x * scale[:, None, None]


def gated_norm(x: Tensor, gate: Tensor, weight: Tensor) -> Tensor:
    return rms_norm(x * F.silu(gate), weight, 1e-6)


def column_moments(x: Tensor) -> Pair:
    variance, mean = torch.var_mean(x, 0, correction=0)
    return mean, variance


def squared_error(x: Tensor, target: Tensor) -> Tensor:
    return F.mse_loss(x.float(), target.float())
