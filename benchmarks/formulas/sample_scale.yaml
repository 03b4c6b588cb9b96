op: sample_scale
doc: Adds a branch to the residual stream, with a learnt scale for each sample.
types:
  T: [bfloat16]
inputs:
  x: T[B, S, N]
  residual: T[B, S, N]
  scale: T[B]
outputs:
  y: T[B, S, N]
compute: |
  y = residual + x * scale
examples:
  - {B: 64, S: 1024, N: 1152}
