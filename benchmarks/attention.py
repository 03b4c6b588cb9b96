"""PyTorch's fused attention kernels, as functions of the arguments of our attention ops."""

from functools import cache

import torch
import torch.nn.functional as F
from torch import Tensor
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.attention.flex_attention import BlockMask, create_block_mask, flex_attention

from opspec.measure import bench
from opspec.measure.bench import Function


def fused(backend: SDPBackend) -> Function:
    """It takes no lengths: the decoding cases fill their caches."""

    def attend(q: Tensor, k: Tensor, v: Tensor, *_: Tensor, causal: bool = False) -> Tensor:
        queries = q if q.ndim == 4 else q[:, :, None]
        with sdpa_kernel(backend):
            out = F.scaled_dot_product_attention(
                queries, k, v, is_causal=causal, enable_gqa=q.shape[1] != k.shape[1]
            )
        return out if q.ndim == 4 else out[:, :, 0]

    return attend


def flex() -> Function:
    """Causal FlexAttention, compiled, with a block mask that is made once."""
    compiled = bench.compiled(_flex)

    def attend(
        q: Tensor,
        k: Tensor,
        v: Tensor,
        slopes: Tensor | None = None,
        causal: bool = True,
        window: int | None = None,
        softcap: float | None = None,
    ) -> Tensor:
        out: Tensor = compiled(q, k, v, slopes, softcap, _mask(q.shape[2], window, q.device))
        return out

    return attend


def _flex(
    q: Tensor, k: Tensor, v: Tensor, slopes: Tensor | None, softcap: float | None, mask: BlockMask
) -> object:
    def change(score: Tensor, batch: Tensor, head: Tensor, query: Tensor, key: Tensor) -> Tensor:
        if softcap is not None:
            score = softcap * torch.tanh(score / softcap)
        return score if slopes is None else score - slopes[head] * (query - key)

    return flex_attention(q, k, v, change, mask, enable_gqa=q.shape[1] != k.shape[1])


@cache
def _mask(length: int, window: int | None, device: torch.device) -> BlockMask:
    def visible(batch: Tensor, head: Tensor, query: Tensor, key: Tensor) -> Tensor:
        return query >= key if window is None else (query >= key) & (query - key < window)

    return create_block_mask(visible, None, None, length, length, device)
