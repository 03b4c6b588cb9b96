op: clamped_swiglu
doc: The activation of gpt-oss, whose gates and values alternate.
types:
  T: [bfloat16]
inputs:
  x: T[..., N]
dims:
  H: N // 2
require: [N % 2 == 0]
outputs:
  y: T[..., H]
compute: |
  gate = clamp(at(x, N=2 * index(H)), -inf, 7)
  up = clamp(at(x, N=2 * index(H) + 1), -7, 7)
  y = (up + 1) * gate * sigmoid(1.702 * gate)
examples:
  - {...: [24576], N: 5760}
