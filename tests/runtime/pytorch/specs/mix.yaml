op: mix
doc: A list that is summed over.
inputs:
  items: {dtype: float32, shape: [L, N], list: true}
  shares: float32[L]
outputs:
  y: float32[N]
compute: |
  y = sum(items * shares, L)
