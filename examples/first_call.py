"""Runs rms_norm's kernels, forward and backward, and compares them with PyTorch's own function."""

import os

import torch
import torch.nn.functional as F

device = "cuda" if torch.cuda.is_available() else "cpu"
if device == "cpu":
    os.environ["TRITON_INTERPRET"] = "1"  # the same kernels, in Triton's interpreter


def main() -> None:
    from generated import rms_norm

    x = torch.randn(8, 4096, device=device, requires_grad=True)
    weight = torch.randn(4096, device=device, requires_grad=True)
    d_y = torch.randn(8, 4096, device=device)

    results = []
    for y in (rms_norm(x, weight, eps=1e-5), F.rms_norm(x, [4096], weight, eps=1e-5)):
        results.append((y, *torch.autograd.grad(y, (x, weight), d_y)))
    torch.testing.assert_close(*results)
    print(f"rms_norm on {device}: its result and both gradients match PyTorch's")


if __name__ == "__main__":
    main()
