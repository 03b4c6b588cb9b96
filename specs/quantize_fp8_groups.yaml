op: quantize_fp8_groups
doc: Float8 quantisation with one scale for each group of neighbours in a row.
types:
  T: [bfloat16, float16, float32]
inputs:
  x: T[..., N]
attrs:
  group_size: {type: int, default: 128}
dims:
  G: N // group_size
  K: group_size
require: [group_size > 0, N % group_size == 0]
outputs:
  q: float8_e4m3fn[..., N]
  scale: float32[..., G]
compute: |
  values = detach(x)
  groups = at(values, N=index(G) * K + index(K))
  scale = maximum(max(abs(groups), K), 1e-12) / 448  # the largest float8_e4m3fn
  q = values / at(scale, G=index(N) // K)
examples:
  - {...: [8192], N: 7168}
