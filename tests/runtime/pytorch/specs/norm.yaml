op: norm
doc: An optional input, a float attr and a saved statistic.
types:
  T: [float32, float64, bfloat16]
inputs:
  x: T[..., N]
  weight: T[N]
  bias: {dtype: T, shape: [N], optional: true}
attrs:
  eps: {type: float, default: 1e-6}
require: [eps >= 0]
outputs:
  y: T[..., N]
compute: |
  scaled = x * rsqrt(mean(x * x, N) + eps) * weight
  y = scaled if bias is None else scaled + bias
