"""Liger-Kernel's functions with their default settings, each under the name of our op."""

from typing import Any

from liger_kernel.transformers import functional as liger
from torch import Tensor

rms_norm = liger.liger_rms_norm
add_rms_norm = liger.liger_fused_add_rms_norm
layer_norm = liger.liger_layer_norm
swiglu = liger.liger_swiglu
geglu = liger.liger_geglu
softmax = liger.liger_softmax
rope = liger.liger_rope
cross_entropy = liger.liger_cross_entropy
linear_cross_entropy = liger.liger_fused_linear_cross_entropy
linear_jsd = liger.liger_fused_linear_jsd


def cross_entropy_per_token(logits: Tensor, target: Tensor) -> Any:
    return liger.liger_cross_entropy(logits, target, reduction="none")


def group_norm(x: Tensor, weight: Tensor, bias: Tensor) -> Any:
    return liger.liger_group_norm(x, weight, bias, len(weight), 32, 1e-5)
