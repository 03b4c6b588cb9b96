"""The specs of this folder in PyTorch, each under its op's name.

They compute in float32, as the ops do. Under torch.compile that costs no memory traffic.
"""

import torch
import torch.nn.functional as F
from torch import Tensor

Pair = tuple[Tensor, Tensor]


def _normed(x: Tensor, eps: float = 1e-6) -> Tensor:
    x = x.float()
    return x * (x.square().mean(-1, keepdim=True) + eps).rsqrt()


def dynamic_tanh(x: Tensor, alpha: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    return (torch.tanh(alpha * x.float()) * weight + bias).to(x.dtype)


def poly_norm(x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    wide = x.float()
    y = weight[0] * _normed(wide**3) + weight[1] * _normed(wide**2) + weight[2] * _normed(wide)
    return (y + bias).to(x.dtype)


def adaptive_layer_norm(x: Tensor, scale: Tensor, shift: Tensor) -> Tensor:
    normed = F.layer_norm(x.float(), x.shape[-1:], eps=1e-6)
    return (normed * (1 + scale.float()[:, None]) + shift[:, None]).to(x.dtype)


def sandwich_norm(x: Tensor, residual: Tensor, after: Tensor, before: Tensor) -> Pair:
    total = (residual + _normed(x) * (1 + after.float())).to(x.dtype)
    return (_normed(total) * (1 + before.float())).to(x.dtype), total


def norm_rope(x: Tensor, weight: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
    normed = _normed(x) * weight
    first, second = normed.chunk(2, -1)
    return (normed * cos[:, None] + torch.cat([-second, first], -1) * sin[:, None]).to(x.dtype)


def clamped_swiglu(x: Tensor) -> Tensor:
    gate, up = x[..., ::2].float().clamp(max=7), x[..., 1::2].float().clamp(-7, 7)
    return ((up + 1) * gate * torch.sigmoid(1.702 * gate)).to(x.dtype)


def swiglu_mxfp8(x: Tensor) -> Pair:
    gate, up = x.float().chunk(2, -1)
    value = (F.silu(gate) * up).unflatten(-1, (-1, 32))
    scale = (value.abs().amax(-1).clamp(min=1e-12) / 448).log2().ceil().exp2()
    return (value / scale[..., None]).to(torch.float8_e4m3fn), scale


def global_response_norm(x: Tensor, gamma: Tensor, beta: Tensor) -> Tensor:
    wide = x.float()
    energy = torch.linalg.vector_norm(wide, dim=(1, 2), keepdim=True)
    response = energy / (energy.mean(-1, keepdim=True) + 1e-6)
    return (gamma * (wide * response) + beta + wide).to(x.dtype)


def xielu(x: Tensor, alpha_p: Tensor, alpha_n: Tensor) -> Tensor:
    wide = x.float()
    positive = F.softplus(alpha_p) * wide * wide
    negative = (0.5 + F.softplus(alpha_n)) * (wide.clamp(max=-1e-6).expm1() - wide)
    return (torch.where(wide > 0, positive, negative) + 0.5 * wide).to(x.dtype)


def snake_beta(x: Tensor, alpha: Tensor, beta: Tensor) -> Tensor:
    wave = torch.sin(x * alpha.exp()[:, None])
    return (x + wave.square() / (beta.exp()[:, None] + 1e-9)).to(x.dtype)


def token_shift(x: Tensor, mix: Tensor) -> Tensor:
    wide = x.float()
    return (wide + (F.pad(wide, (0, 0, 1, -1)) - wide) * mix).to(x.dtype)


def entropy(logits: Tensor) -> Tensor:
    wide = logits.float()
    return wide.logsumexp(-1) - (wide.softmax(-1) * wide).sum(-1)


def grpo_loss(
    logits: Tensor, tokens: Tensor, old: Tensor, reference: Tensor, advantage: Tensor
) -> Tensor:
    log_p = logits.float().log_softmax(-1).gather(-1, tokens[..., None]).squeeze(-1)
    ratio, gap = (log_p - old).exp(), reference - log_p
    gain = torch.minimum(ratio * advantage[:, None], ratio.clamp(0.8, 1.2) * advantage[:, None])
    return 0.04 * (gap.exp() - gap - 1) - gain


def depth_attention(blocks: Tensor, query: Tensor) -> Tensor:
    wide = blocks.float()
    shares = (_normed(wide) * query).sum(-1, keepdim=True).softmax(0)
    return (shares * wide).sum(0).to(blocks.dtype)


def merge_attention(first: Tensor, first_lse: Tensor, second: Tensor, second_lse: Tensor) -> Pair:
    share = torch.sigmoid(first_lse - second_lse).T[..., None]
    y = share * first + (1 - share) * second
    return y.to(first.dtype), torch.logaddexp(first_lse, second_lse)


def expert_combine(rows: Tensor, places: Tensor, weights: Tensor) -> Tensor:
    return (rows[places] * weights[..., None]).sum(1).to(rows.dtype)


def router_statistics(logits: Tensor) -> Pair:
    wide = logits.float()
    return wide.softmax(-1).mean(0), wide.logsumexp(-1).square().mean()


def grouped_gated_norm(x: Tensor, gate: Tensor, weight: Tensor) -> Tensor:
    groups = (x * F.silu(gate.float())).unflatten(-1, (8, -1))
    return (_normed(groups, 1e-5).flatten(-2) * weight).to(x.dtype)


def stream_mix(streams: Tensor, branch: Tensor, mixing: Tensor, gain: Tensor) -> Tensor:
    mixed = (mixing[..., None] * streams[:, None]).sum(-2)
    return (mixed + gain[..., None] * branch[:, None]).to(streams.dtype)


def chunk_decay(gates: Tensor) -> Tensor:
    return (F.logsigmoid(gates.float()) / 16).cumsum(-2)
