op: expert_combine
doc: Gathers each token's rows from its experts' outputs and adds them up by weight.
types:
  T: [bfloat16]
inputs:
  rows: T[R, N]
  places: {dtype: int64, shape: [M, K], test_range: [0, R]}
  weights: float32[M, K]
outputs:
  y: T[M, N]
compute: |
  y = sum(at(rows, R=places) * weights, K)
examples:
  - {R: 49152, N: 2048, M: 8192, K: 6}
