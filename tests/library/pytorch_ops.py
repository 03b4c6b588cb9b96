"""Each op of specs/ in terms of PyTorch's own functions, under the same name and signature."""

import math

import torch
import torch.nn.functional as F
from torch.optim.adamw import adamw as functional_adamw

from opspec.runtime.philox import philox


def rms_norm(x, weight, eps):
    return F.rms_norm(x, weight.shape, weight, eps)


def add_rms_norm(x, residual, weight, eps):
    return rms_norm(x + residual, weight, eps), x + residual


def layer_norm(x, weight, bias, eps):
    return F.layer_norm(x, weight.shape, weight, bias, eps)


def dropout_add_layer_norm(x, residual, weight, bias, seed, p, eps):
    positions = torch.arange(x.numel(), device=x.device).view(x.shape)
    total = x * (philox(seed, positions) >= p) / (1 - p) + residual
    return layer_norm(total, weight, bias, eps), total


def group_norm(x, weight, bias, groups, eps):
    return torch.group_norm(x.contiguous(), groups, weight, bias, eps)


def batch_norm(x, running_mean, running_var, weight, bias, training, momentum, eps):
    mean, var = running_mean.detach().clone(), running_var.detach().clone()
    return torch.batch_norm(x, weight, bias, mean, var, training, momentum, eps, False), mean, var


def softmax(x):
    return x.softmax(-1)


def log_softmax(x):
    return x.log_softmax(-1)


def logsumexp(x):
    return x.logsumexp(-1)


def swiglu(gate, up):
    return F.silu(gate) * up


def geglu(gate, up, approximate):
    return F.gelu(gate, approximate=approximate) * up


def bias_gelu(x, bias, approximate):
    return F.gelu(x + bias, approximate=approximate)


def _scaled(x, largest):
    scale = x.detach().abs().amax(-1).clamp(min=1e-12) / largest
    return x.detach() / scale[..., None], scale


def quantize_int8(x):
    values, scale = _scaled(x, 127)
    return values.round().to(torch.int8), scale


def quantize_fp8(x):
    return _scaled(x, torch.finfo(torch.float8_e4m3fn).max)


def quantize_fp8_groups(x, group_size):
    values, scale = quantize_fp8(x.unflatten(-1, (-1, group_size)))
    return values.flatten(-2), scale


def cross_entropy_per_token(logits, target, ignore_index, label_smoothing, z_loss, softcap):
    if softcap is not None:
        logits = softcap * torch.tanh(logits / softcap)
    loss = F.cross_entropy(
        logits.reshape(-1, logits.shape[-1]),
        target.flatten(),
        ignore_index=ignore_index,
        reduction="none",
        label_smoothing=label_smoothing or 0.0,
    )
    penalty = (z_loss or 0.0) * logits.logsumexp(-1) ** 2 * (target != ignore_index)
    return loss.view(target.shape) + penalty


def cross_entropy(logits, target, ignore_index, **options):
    losses = cross_entropy_per_token(logits, target, ignore_index, **options)
    return losses.sum() / (target != ignore_index).sum()


def _divergence(log_p, log_q):
    return F.kl_div(log_q, log_p, reduction="none", log_target=True).sum(-1).mean()


def kl_div(student, teacher):
    return _divergence(teacher.log_softmax(-1), student.log_softmax(-1))


def jsd(student, teacher, beta):
    log_p, log_q = teacher.log_softmax(-1), student.log_softmax(-1)
    mixture = torch.logaddexp(log_p + math.log(beta), log_q + math.log(1 - beta))
    return beta * _divergence(log_p, mixture) + (1 - beta) * _divergence(log_q, mixture)


def rope(q, k, cos, sin):
    def rotate(x):
        first, second = x.chunk(2, -1)
        return x * cos.unsqueeze(-3) + torch.cat([-second, first], -1) * sin.unsqueeze(-3)

    return rotate(q), rotate(k)


def rope_interleaved(q, k, cos, sin):
    def rotate(x):
        even, odd = x[..., 0::2], x[..., 1::2]
        return torch.stack([even * cos - odd * sin, odd * cos + even * sin], -1).flatten(-2)

    return rotate(q), rotate(k)


def rope_positions(q, k, cos, sin, positions):
    return rope(q, k, cos.detach()[positions], sin.detach()[positions])


def embedding(ids, weight, padding_idx):
    return F.embedding(ids, weight, padding_idx)


def paged_kv_write(key, value, key_cache, value_cache, slots):
    used = slots >= 0
    places = torch.unravel_index(slots[used], key_cache.shape[:2])
    key_cache[places], value_cache[places] = key[used], value[used]


def adamw(params, grads, exp_avgs, exp_avg_sqs, step, **options):
    steps_before = [torch.tensor(step - 1.0) for _ in params]
    state = exp_avgs, exp_avg_sqs, [], steps_before
    functional_adamw(params, grads, *state, foreach=False, amsgrad=False, maximize=False, **options)


def _activated(x, activation):
    return x if activation == "none" else getattr(F, activation)(x)


def linear(x, weight, bias, activation):
    return _activated(F.linear(x, weight, bias), activation)


def gated_mlp(x, gate_weight, up_weight):
    return swiglu(F.linear(x, gate_weight), F.linear(x, up_weight))


def scaled_mm(x, weight, x_scale, weight_scale, out_dtype):
    return F.linear(x * x_scale[..., None], weight * weight_scale[:, None]).detach()


def int4_linear(x, packed, scales, group_size):
    levels = torch.stack([packed & 15, packed >> 4], -1).flatten(-2).to(x.dtype)
    return F.linear(x, (levels - 8) * scales.detach().repeat_interleave(group_size, -1))


def conv2d(x, weight, bias, stride, padding, activation):
    return _activated(F.conv2d(x, weight, bias, stride, padding), activation)


def depthwise_conv2d(x, weight, bias, stride, padding, activation):
    return _activated(F.conv2d(x, weight, bias, stride, padding, groups=len(weight)), activation)


def causal_conv1d(x, weight, bias, activation):
    padded = F.pad(x, (weight.shape[1] - 1, 0))
    return _activated(F.conv1d(padded, weight[:, None], bias, groups=len(weight)), activation)


def max_pool2d(x, kernel_size, stride, padding):
    # F.max_pool2d gives a tie's whole gradient to one element.
    padded = F.pad(x, [padding] * 4, value=-math.inf)
    return padded.unfold(2, kernel_size, stride).unfold(3, kernel_size, stride).amax((-2, -1))


def avg_pool2d(x, kernel_size, stride, padding):
    return F.avg_pool2d(x, kernel_size, stride, padding)


def resize_nearest(x, height, width):
    return F.interpolate(x, (height, width), mode="nearest")


def resize_bilinear(x, height, width):
    return F.interpolate(x, (height, width), mode="bilinear")


def qk_norm_rope(q, k, q_weight, k_weight, cos, sin, eps):
    return rope(rms_norm(q, q_weight, eps), rms_norm(k, k_weight, eps), cos.detach(), sin.detach())


def attention(q, k, v, causal, window, softcap, scale):
    queries, keys = q.shape[-2], k.shape[-2]
    seen = torch.ones(queries, keys, dtype=torch.bool, device=q.device)
    if causal:
        seen = seen.tril(keys - queries)
    if window is not None:
        seen = seen.tril(keys - queries + window - 1).triu(keys - queries - window + 1)
    if softcap is None:
        return F.scaled_dot_product_attention(q, k, v, seen, scale=scale, enable_gqa=True)
    k, v = (each.repeat_interleave(q.shape[1] // k.shape[1], 1) for each in (k, v))
    scores = softcap * torch.tanh(q @ k.mT * (scale or q.shape[-1] ** -0.5) / softcap)
    return scores.masked_fill(~seen, -math.inf).softmax(-1) @ v


def decode_attention(q, k, v, lengths):
    filled = torch.arange(k.shape[-2], device=k.device) < lengths[:, None, None, None]
    return F.scaled_dot_product_attention(q[:, :, None], k, v, filled, enable_gqa=True)[
        :, :, 0
    ].detach()


def linear_cross_entropy(x, weight, target, **options):
    return cross_entropy(F.linear(x, weight), target, **options)


def linear_jsd(student, student_weight, teacher, teacher_weight, beta):
    return jsd(F.linear(student, student_weight), F.linear(teacher, teacher_weight).detach(), beta)


def gaussian_density(queries, points, bandwidth):
    normal = torch.distributions.Normal(points, bandwidth)
    return normal.log_prob(queries[:, None]).sum(-1).exp().mean(-1)
