op: channel_norm
doc: Layer normalisation over the channels of an image, a middle dimension.
types:
  T: [bfloat16]
inputs:
  x: T[B, C, ...]
  weight: T[C]
  bias: T[C]
outputs:
  y: T[B, C, ...]
compute: |
  y = (x - mean(x, C)) * rsqrt(var(x, C) + 1e-6) * weight + bias
examples:
  - {B: 128, C: 192, ...: [56, 56]}
