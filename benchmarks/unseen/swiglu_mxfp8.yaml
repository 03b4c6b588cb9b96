op: swiglu_mxfp8
doc: SwiGLU over the halves of x, as float8 with a power-of-two scale for each 32 values.
types:
  T: [bfloat16]
inputs:
  x: T[..., N]
dims:
  G: N // 64
  K: 32
require: [N % 64 == 0]
outputs:
  q: float8_e4m3fn[..., G, K]
  scale: float32[..., G]
compute: |
  column = index(G) * K + index(K)
  value = detach(silu(at(x, N=column)) * at(x, N=column + N // 2))
  scale = exp2(ceil(log2(maximum(max(abs(value), K), 1e-12) / 448)))
  q = value / scale
examples:
  - {...: [6144], N: 22016}
