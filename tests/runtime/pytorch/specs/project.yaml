op: project
doc: A contraction, with constants to fold.
types:
  T: [float32, float64, bfloat16]
inputs:
  x: T[..., K]
  weight: {dtype: T, shape: [N, K], constant: true}
  variance: {dtype: T, shape: [N], constant: true, optional: true}
attrs:
  eps: {type: float, default: 0.5}
outputs:
  y: T[..., N]
compute: |
  folded = weight if variance is None else weight * rsqrt(variance + eps)
  y = dot(x, folded, K)
