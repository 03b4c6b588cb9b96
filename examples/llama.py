"""Generated ops inside Hugging Face transformers' Llama.

    ops = load_ops()
    model = LlamaForCausalLM(config)
    optimizer = AdamW(ops, model.parameters(), lr=1e-4)
    with patched(ops):
        language_model_loss(ops, model, input_ids, labels=input_ids).backward()
    optimizer.step()

The model keeps its modules and parameters, so checkpoints load and save as before.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest import mock

import torch
import torch.nn.functional as F
from torch import Tensor
from torch.utils.checkpoint import checkpoint
from transformers.models.llama import modeling_llama as llama

import opspec

SPECS = Path(__file__).parents[1] / "specs"
OPS = (
    "rms_norm",
    "add_rms_norm",
    "rope",
    "swiglu",
    "cross_entropy",
    "linear_cross_entropy",
    "adamw",
)
IGNORED = -100


def load_ops() -> ModuleType:
    return opspec.load([SPECS / f"{name}.yaml" for name in OPS])


@contextmanager
def patched(ops: ModuleType) -> Iterator[None]:
    """Inside it, every Llama runs the generated norms, rope and gated activation."""

    def norm(self: llama.LlamaRMSNorm, x: Tensor) -> Tensor:
        return ops.rms_norm(x, self.weight, self.variance_epsilon)

    def mlp(self: llama.LlamaMLP, x: Tensor) -> Tensor:
        def project_down(gate: Tensor, up: Tensor) -> Tensor:
            return self.down_proj(ops.swiglu(gate, up))

        gate, up = self.gate_proj(x), self.up_proj(x)
        if not gate.requires_grad:
            return project_down(gate, up)
        # The activation is large and quick to make again. The matmul is not repeated, because
        # recomputation stops once it has all that backward reads.
        return checkpoint(project_down, gate, up, use_reentrant=False, preserve_rng_state=False)

    def layer(self: llama.LlamaDecoderLayer, hidden_states: Tensor, **kwargs: Any) -> Tensor:
        attended, _ = self.self_attn(hidden_states=self.input_layernorm(hidden_states), **kwargs)
        second = self.post_attention_layernorm
        normed, residual = ops.add_rms_norm(
            attended, hidden_states, second.weight, second.variance_epsilon
        )
        return residual + self.mlp(normed)

    with (
        mock.patch.object(llama, "apply_rotary_pos_emb", ops.rope),
        mock.patch.object(llama.LlamaRMSNorm, "forward", norm),
        mock.patch.object(llama.LlamaMLP, "forward", mlp),
        mock.patch.object(llama.LlamaDecoderLayer, "forward", layer),
    ):
        yield


def language_model_loss(
    ops: ModuleType, model: llama.LlamaForCausalLM, input_ids: Tensor, labels: Tensor, **kwargs: Any
) -> Tensor:
    """The same as `model(input_ids, labels=labels).loss`, without holding all the logits."""
    hidden = model.model(input_ids, use_cache=False, **kwargs).last_hidden_state
    next_labels = F.pad(labels[..., 1:], (0, 1), value=IGNORED)
    return ops.linear_cross_entropy(hidden, model.lm_head.weight, next_labels, IGNORED)


class AdamW(torch.optim.Optimizer):
    """`torch.optim.AdamW`, with each step as one call of the `adamw` op."""

    def __init__(
        self,
        ops: ModuleType,
        params: Iterable[Any],
        lr: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0.01,
    ) -> None:
        super().__init__(
            params, {"lr": lr, "betas": betas, "eps": eps, "weight_decay": weight_decay}
        )
        self.adamw = ops.adamw

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            alike = defaultdict(list)  # one call takes one step number, dtype and device
            for param in group["params"]:
                if param.grad is not None:
                    alike[self._advance(param), param.dtype, param.device].append(param)
            for (step, _, _), params in alike.items():
                self.adamw(
                    params,
                    [param.grad for param in params],
                    [self.state[param]["exp_avg"] for param in params],
                    [self.state[param]["exp_avg_sq"] for param in params],
                    step,
                    group["lr"],
                    *group["betas"],
                    group["eps"],
                    group["weight_decay"],
                )

    def _advance(self, param: Tensor) -> int:
        state = self.state[param]
        if not state:
            state.update(
                step=0, exp_avg=torch.zeros_like(param), exp_avg_sq=torch.zeros_like(param)
            )
        state["step"] += 1
        return state["step"]
