op: rope_positions
doc: As rope, with each token's cos and sin looked up in a table by its position.
types:
  T: [bfloat16, float16, float32]
inputs:
  q: T[..., H, S, D]
  k: T[..., G, S, D]
  cos: T[M, D]
  sin: T[M, D]
  positions: {dtype: int64, shape: [..., S], test_range: [0, M]}
require: [D % 2 == 0]
outputs:
  q_out: T[..., H, S, D]
  k_out: T[..., G, S, D]
compute: |
  i = index(D)
  partner = (i + D // 2) % D
  token_cos = at(detach(cos), M=positions)
  signed_sin = where(i < D // 2, -1, 1) * at(detach(sin), M=positions)
  q_out = q * token_cos + at(q, D=partner) * signed_sin
  k_out = k * token_cos + at(k, D=partner) * signed_sin
examples:
  - {...: [4], H: 32, G: 8, S: 4096, D: 128, M: 8192}
