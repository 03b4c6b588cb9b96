op: gated_mlp
doc: The gate and up projections of Llama's MLP, with the SiLU gating between them.
types:
  T: [bfloat16, float32]
inputs:
  x: T[..., K]
  gate_weight: T[N, K]
  up_weight: T[N, K]
outputs:
  y: T[..., N]
compute: |
  y = silu(dot(x, gate_weight, K)) * dot(x, up_weight, K)
examples:
  - {...: [8192], K: 4096, N: 14336}
  - {...: [16], K: 4096, N: 14336}
