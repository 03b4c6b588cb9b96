op: rope_interleaved
doc: |
  Rotary position embedding of queries and keys, pairing neighbours, as GPT-J does.
  cos and sin have one value for each pair.
types:
  T: [bfloat16, float16, float32]
inputs:
  q: T[..., H, S, D]
  k: T[..., G, S, D]
  cos: T[S, P]
  sin: T[S, P]
dims:
  P: D // 2
require: [D % 2 == 0]
outputs:
  q_out: T[..., H, S, D]
  k_out: T[..., G, S, D]
compute: |
  pair = index(D) // 2
  odd = index(D) % 2
  partner = 2 * pair + 1 - odd
  pair_cos = at(cos, P=pair)
  signed_sin = (2 * odd - 1) * at(sin, P=pair)
  q_out = q * pair_cos + at(q, D=partner) * signed_sin
  k_out = k * pair_cos + at(k, D=partner) * signed_sin
examples:
  - {...: [4], H: 32, G: 8, S: 4096, D: 128}
