op: column_moments
doc: The mean and variance of each column.
types:
  T: [bfloat16]
inputs:
  x: T[M, N]
outputs:
  centre: T[N]
  variance: T[N]
compute: |
  centre = mean(x, M)
  variance = var(x, M)
examples:
  - {M: 32768, N: 4096}
  - {M: 1048576, N: 96}
