op: gaussian_density
doc: A Gaussian kernel density estimate at each query, from a set of points.
inputs:
  queries: float32[M, D]
  points: float32[N, D]
attrs:
  bandwidth: {type: float, default: 1.0}
require: [bandwidth > 0]
outputs:
  density: float32[M]
compute: |
  offset = queries - points
  kernel = exp(sum(offset * offset, D) * (-0.5 / bandwidth ** 2))
  density = mean(kernel, N) / (2 * pi * bandwidth ** 2) ** (D / 2)
examples:
  - {M: 16384, N: 16384, D: 3}
