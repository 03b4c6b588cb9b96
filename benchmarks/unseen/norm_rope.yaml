op: norm_rope
doc: Normalises each head of the queries and then rotates it, as Qwen3 does.
types:
  T: [bfloat16]
inputs:
  x: T[B, S, H, D]
  weight: T[D]
  cos: T[S, D]
  sin: T[S, D]
require: [D % 2 == 0]
outputs:
  y: T[B, S, H, D]
compute: |
  normed = x * rsqrt(mean(x * x, D) + 1e-6) * weight
  i = index(D)
  rotated = where(i < D // 2, -1, 1) * at(normed, D=(i + D // 2) % D)
  y = normed * detach(cos) + rotated * detach(sin)
examples:
  - {B: 6, S: 3000, H: 40, D: 128}
