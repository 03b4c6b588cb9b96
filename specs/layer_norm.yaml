op: layer_norm
doc: Layer normalisation over the last dimension.
types:
  T: [bfloat16, float16, float32]
inputs:
  x: T[..., N]
  weight: T[N]
  bias: {dtype: T, shape: [N], optional: true}
attrs:
  eps: {type: float, default: 1e-5}
outputs:
  y: T[..., N]
compute: |
  rstd = rsqrt(var(x, N) + eps)
  scaled = (x - mean(x, N)) * rstd * weight
  y = scaled if bias is None else scaled + bias
examples:
  - {...: [8192], N: 4096}
  - {...: [65536], N: 768}
