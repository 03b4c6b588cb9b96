op: causal_conv1d
doc: A convolution of each channel over the present and the past, as in Mamba.
types:
  T: [bfloat16, float32]
inputs:
  x: T[B, C, L]
  weight: T[C, W]
  bias: {dtype: T, shape: [C], optional: true}
attrs:
  activation: {type: str, choices: [none, silu], default: none}
outputs:
  y: T[B, C, L]
compute: |
  window = at(x, L=index(L) + index(W) - (W - 1), fill=0)
  product = sum(window * weight, W)
  z = product if bias is None else product + bias
  y = silu(z) if activation == "silu" else z
examples:
  - {B: 8, C: 4096, L: 4096, W: 4, activation: silu}
