op: rope
doc: |
  Rotary position embedding of queries and keys, pairing each head's first half with its second,
  as Llama does. The batch dimensions of cos and sin broadcast, and may be left out.
types:
  T: [bfloat16, float16, float32]
inputs:
  q: T[..., H, S, D]
  k: T[..., G, S, D]
  cos: T[..., S, D]
  sin: T[..., S, D]
require: [D % 2 == 0]
outputs:
  q_out: T[..., H, S, D]
  k_out: T[..., G, S, D]
compute: |
  i = index(D)
  partner = (i + D // 2) % D
  signed_sin = where(i < D // 2, -sin, sin)
  q_out = q * cos + at(q, D=partner) * signed_sin
  k_out = k * cos + at(k, D=partner) * signed_sin
examples:
  - {...: [4], H: 32, G: 8, S: 4096, D: 128}
