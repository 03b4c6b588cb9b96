op: group_norm
doc: Normalises each sample over groups of channels and all their positions.
types:
  T: [bfloat16, float16, float32]
inputs:
  x: T[B, C, ...]
  weight: T[C]
  bias: T[C]
attrs:
  groups: {type: int, default: 32}
  eps: {type: float, default: 1e-5}
dims:
  G: groups
  K: C // groups
require: [groups > 0, C % groups == 0]
outputs:
  y: T[B, C, ...]
compute: |
  grouped = at(x, C=index(G) * K + index(K))
  centre = mean(grouped, K, ...)
  rstd = rsqrt(var(grouped, K, ...) + eps)
  group = index(C) // K
  y = (x - at(centre, G=group)) * at(rstd, G=group) * weight + bias
examples:
  - {B: 32, C: 512, ...: [64, 64]}
