"""The time of import and first call, in a fresh process where torch and the GPU are already up.

Run as `python -m benchmarks.startup CONTENDER DEVICE`, it gets ready, waits for a line on its
input, and prints milliseconds.
"""

import sys
import time
from typing import Any

import torch


def first_call(contender: str, x: torch.Tensor, weight: torch.Tensor) -> Any:
    if contender == "opspec":
        from generated import rms_norm

        return rms_norm(x, weight, eps=1e-6)
    if contender == "Liger":
        from liger_kernel.transformers.functional import liger_rms_norm

        return liger_rms_norm(x, weight, 1e-6)
    backend = "inductor" if x.is_cuda else "aot_eager"
    compiled = torch.compile(lambda x, w: torch.rms_norm(x, w.shape, w, 1e-6), backend=backend)
    return compiled(x, weight)


def main(contender: str, device: str) -> None:
    x, weight = torch.randn(9, 4096, dtype=torch.bfloat16, device=device).split(8)
    weight = weight[0]
    expected = torch.rms_norm(x, weight.shape, weight, 1e-6).cpu()
    sys.stdin.readline()
    start = time.perf_counter()
    found = first_call(contender, x, weight).cpu()
    elapsed = time.perf_counter() - start
    torch.testing.assert_close(found, expected, rtol=0.03, atol=0.03)
    print(elapsed * 1000)


if __name__ == "__main__":
    main(*sys.argv[1:])
