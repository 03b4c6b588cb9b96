op: merge_attention
doc: Joins attention over two parts of the keys, given the logsumexp of each.
types:
  T: [bfloat16]
inputs:
  first: T[M, H, D]
  first_lse: float32[H, M]
  second: T[M, H, D]
  second_lse: float32[H, M]
outputs:
  y: T[M, H, D]
  lse: float32[H, M]
compute: |
  share = sigmoid(first_lse - second_lse)
  y = share * first + (1 - share) * second
  lse = second_lse + softplus(first_lse - second_lse)
examples:
  - {M: 12000, H: 48, D: 96}
