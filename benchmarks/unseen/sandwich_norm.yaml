op: sandwich_norm
doc: Gemma's two norms around a residual sum.
types:
  T: [bfloat16]
inputs:
  x: T[..., N]
  residual: T[..., N]
  after: T[N]
  before: T[N]
outputs:
  y: T[..., N]
  total: T[..., N]
compute: |
  total = cast(residual + x * rsqrt(mean(x * x, N) + 1e-6) * (1 + after), T)
  y = total * rsqrt(mean(total * total, N) + 1e-6) * (1 + before)
examples:
  - {...: [20480], N: 3840}
