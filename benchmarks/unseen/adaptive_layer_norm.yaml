op: adaptive_layer_norm
doc: The layer norm of diffusion transformers, scaled and shifted for each sample.
types:
  T: [bfloat16]
inputs:
  x: T[B, S, N]
  scale: T[B, N]
  shift: T[B, N]
outputs:
  y: T[B, S, N]
compute: |
  y = (x - mean(x, N)) * rsqrt(var(x, N) + 1e-6) * (1 + scale) + shift
examples:
  - {B: 12, S: 4250, N: 1536}
