op: global_response_norm
doc: The normalisation of ConvNeXt V2, on channels-last images.
types:
  T: [bfloat16]
inputs:
  x: T[B, ..., C]
  gamma: T[C]
  beta: T[C]
outputs:
  y: T[B, ..., C]
compute: |
  energy = sqrt(sum(x * x, ...))
  y = gamma * x * (energy / (mean(energy, C) + 1e-6)) + beta + x
examples:
  - {B: 96, ...: [28, 28], C: 1024}
