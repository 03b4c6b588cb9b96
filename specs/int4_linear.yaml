op: int4_linear
doc: |
  A linear layer whose weights are four bits each, with a scale for each group along K.
  A byte holds two neighbours, the first in its low bits, and a stored 8 stands for zero.
types:
  T: [bfloat16, float16]
inputs:
  x: T[..., K]
  packed: {dtype: uint8, shape: [N, P], test_range: [0, 256]}
  scales: {dtype: T, shape: [N, G], test_range: [0.01, 0.1]}
attrs:
  group_size: {type: int, default: 128}
dims:
  P: K // 2
  G: K // group_size
require: [group_size > 0, K % group_size == 0, K % 2 == 0]
outputs:
  y: T[..., N]
compute: |
  k = index(K)
  level = (at(packed, P=k // 2) >> (k % 2 * 4)) & 15
  weight = (level - 8) * at(detach(scales), G=k // group_size)
  y = dot(x, weight, K)
examples:
  - {...: [1], K: 4096, N: 14336}
  - {...: [16], K: 4096, N: 14336}
