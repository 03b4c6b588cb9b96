op: poly_norm
doc: PolyNorm, a learnt sum of the first three powers of x, each normalised.
types:
  T: [bfloat16]
inputs:
  x: T[..., N]
  weight: float32[K]
  bias: float32[]
require: [K == 3]
outputs:
  y: T[..., N]
compute: |
  square = x * x
  cube = square * x
  first = x * rsqrt(mean(square, N) + 1e-6)
  second = square * rsqrt(mean(square * square, N) + 1e-6)
  third = cube * rsqrt(mean(cube * cube, N) + 1e-6)
  y = at(weight, K=0) * third + at(weight, K=1) * second + at(weight, K=2) * first + bias
examples:
  - {...: [12288], N: 6144, K: 3}
