"""Train and decode with a Llama of 1.2 billion parameters: stock, with opspec, and with Liger.

    python -m examples.llama_benchmark

It needs a GPU with 80 GB at the default batch size, and liger-kernel for the last row.
"""

import argparse
import importlib.util
import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor
from transformers import AutoModelForCausalLM, DynamicCache, LlamaConfig, LlamaForCausalLM

from examples import llama

# The shape of Llama 3.2 1B.
CONFIG = LlamaConfig(
    vocab_size=128256,
    hidden_size=2048,
    intermediate_size=8192,
    num_hidden_layers=16,
    num_attention_heads=32,
    num_key_value_heads=8,
    tie_word_embeddings=True,
)
LEARNING_RATE = 1e-4
PROMPT_LENGTH = 512
HEADINGS = ["training tokens/s", "peak GiB", "decoding step ms", "first loss", "last loss"]


def seconds(step: Callable[[], Any]) -> float:
    torch.cuda.synchronize()
    start = time.perf_counter()
    step()
    torch.cuda.synchronize()
    return time.perf_counter() - start


def stock_loss(model: LlamaForCausalLM, input_ids: Tensor, labels: Tensor) -> Tensor:
    return model(input_ids, labels=labels, use_cache=False).loss


@torch.inference_mode()
def decoding_seconds(model: LlamaForCausalLM, prompt: Tensor, steps: int = 12) -> float:
    """The quickest of five runs; the first also warms up attention at each length."""
    medians = []
    for _ in range(5):
        decode = partial(model, past_key_values=DynamicCache(config=model.config), use_cache=True)
        decode(prompt, logits_to_keep=1)
        step = partial(decode, prompt[:, -1:])
        medians.append(statistics.median(seconds(step) for _ in range(steps)))
    return min(medians)


def measure(
    model: LlamaForCausalLM,
    start: dict[str, Tensor],
    tokens: Tensor,
    loss_of: Callable[..., Tensor] = stock_loss,
    make_optimizer: Callable[..., Any] = partial(torch.optim.AdamW, fused=True),  # noqa: B008
) -> list[str]:
    model.load_state_dict(start)
    optimizer = make_optimizer(model.parameters(), lr=LEARNING_RATE)
    losses = []

    def train() -> None:
        loss = loss_of(model, tokens, tokens)
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.detach())

    model.train()
    for _ in range(2):
        train()
    torch.cuda.reset_peak_memory_stats()
    step_seconds = statistics.median(seconds(train) for _ in range(5))
    peak = torch.cuda.max_memory_allocated()
    optimizer.state.clear()
    model.eval()
    return [
        f"{tokens.numel() / step_seconds:,.0f}",
        f"{peak / 2**30:.2f}",
        f"{decoding_seconds(model, tokens[:1, :PROMPT_LENGTH]) * 1000:.2f}",
        f"{losses[0].item():.3f}",
        f"{losses[-1].item():.3f}",
    ]


def print_row(name: str, cells: list[str]) -> None:
    print(name.ljust(6), *map(str.rjust, cells, map(len, HEADINGS)), sep="  ", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--batch", type=int, default=4)
    parser.add_argument("--length", type=int, default=2048)
    args = parser.parse_args()
    if not torch.cuda.is_available():
        parser.exit(1, "this benchmark needs a GPU\n")

    torch.manual_seed(0)
    with torch.device("cuda"):
        model = AutoModelForCausalLM.from_config(CONFIG, dtype=torch.bfloat16)
        tokens = torch.randint(CONFIG.vocab_size, (args.batch, args.length))
    run = partial(measure, model, {k: v.cpu() for k, v in model.state_dict().items()}, tokens)

    print(f"{torch.cuda.get_device_name()}, bfloat16, {args.batch} x {args.length} tokens a step")
    print_row("", HEADINGS)
    print_row("stock", run())
    ops = llama.load_ops()
    with llama.patched(ops):
        ours = run(partial(llama.language_model_loss, ops), partial(llama.AdamW, ops))
    print_row("opspec", ours)
    if importlib.util.find_spec("liger_kernel"):
        from liger_kernel.transformers import apply_liger_kernel_to_llama

        apply_liger_kernel_to_llama(model=model)  # last, since it cannot be undone
        print_row("Liger", run())


if __name__ == "__main__":
    main()
