op: xielu
doc: The xIELU activation, with a learnt curvature on each side of zero.
types:
  T: [bfloat16]
inputs:
  x: T[...]
  alpha_p: float32[]
  alpha_n: float32[]
outputs:
  y: T[...]
compute: |
  positive = softplus(alpha_p) * x * x
  negative = (0.5 + softplus(alpha_n)) * (expm1(minimum(x, -1e-6)) - x)
  y = where(x > 0, positive, negative) + 0.5 * x
examples:
  - {...: [4096, 21504]}
