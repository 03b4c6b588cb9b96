op: rms_norm
doc: Root-mean-square normalisation over the last dimension.
types:
  T: [bfloat16, float16, float32]
inputs:
  x: T[..., N]
  weight: T[N]
attrs:
  eps: {type: float, default: 1e-6}
outputs:
  y: T[..., N]
compute: |
  rstd = rsqrt(mean(x * x, N) + eps)
  y = x * rstd * weight
examples:
  - {...: [8192], N: 4096}
  - {...: [8], N: 4096}
  - {...: [65536], N: 768}
