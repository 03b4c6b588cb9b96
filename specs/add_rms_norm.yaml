op: add_rms_norm
doc: |
  Adds x to the residual stream and normalises the sum by its root mean square.
  Returns the normalised sum and the sum itself, which is the next residual.
types:
  T: [bfloat16, float16, float32]
inputs:
  x: T[..., N]
  residual: T[..., N]
  weight: T[N]
attrs:
  eps: {type: float, default: 1e-6}
outputs:
  y: T[..., N]
  total: T[..., N]
compute: |
  # Normalising the rounded sum lets backward read it in place of both addends.
  total = cast(x + residual, T)
  rstd = rsqrt(mean(total * total, N) + eps)
  y = total * rstd * weight
examples:
  - {...: [8192], N: 4096}
  - {...: [8], N: 4096}
