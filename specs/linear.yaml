op: linear
doc: A linear layer with its bias and activation.
types:
  T: [bfloat16, float32]
inputs:
  x: T[..., K]
  weight: T[N, K]
  bias: {dtype: T, shape: [N], optional: true}
attrs:
  activation: {type: str, choices: [none, relu, gelu, silu], default: none}
outputs:
  y: T[..., N]
compute: |
  product = dot(x, weight, K)
  z = product if bias is None else product + bias
  y = (relu(z) if activation == "relu"
       else gelu(z) if activation == "gelu"
       else silu(z) if activation == "silu"
       else z)
examples:
  - {...: [8192], K: 4096, N: 14336, activation: silu}
  - {...: [16], K: 4096, N: 14336, activation: silu}
