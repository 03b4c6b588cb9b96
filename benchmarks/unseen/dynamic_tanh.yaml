op: dynamic_tanh
doc: Dynamic Tanh, which stands in for a normalisation layer.
types:
  T: [bfloat16]
inputs:
  x: T[..., N]
  alpha: float32[]
  weight: T[N]
  bias: T[N]
outputs:
  y: T[..., N]
compute: |
  y = tanh(alpha * x) * weight + bias
examples:
  - {...: [24576], N: 2560}
