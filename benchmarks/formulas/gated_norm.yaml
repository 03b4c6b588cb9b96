op: gated_norm
doc: Root-mean-square normalisation of a gated value.
types:
  T: [bfloat16]
inputs:
  x: T[..., N]
  gate: T[..., N]
  weight: T[N]
outputs:
  y: T[..., N]
compute: |
  gated = x * silu(gate)
  y = gated * rsqrt(mean(gated * gated, N) + 1e-6) * weight
examples:
  - {...: [16384], N: 5120}
