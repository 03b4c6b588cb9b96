op: swiglu
doc: The SiLU-gated activation of Llama's MLP.
types:
  T: [bfloat16, float16, float32]
inputs:
  gate: T[..., N]
  up: T[..., N]
outputs:
  y: T[..., N]
compute: |
  y = silu(gate) * up
examples:
  - {...: [8192], N: 14336}
  - {...: [8], N: 14336}
