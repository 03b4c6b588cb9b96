op: decode_attention
doc: Attention of one new token in each sequence over the filled part of its cache.
types:
  T: [bfloat16, float16]
inputs:
  q: T[B, H, D]
  k: T[B, G, S, D]
  v: T[B, G, S, D]
  lengths: {dtype: int32, shape: [B], test_range: [1, S], doc: The number of keys in use.}
require: [H % G == 0]
outputs:
  out: T[B, H, D]
compute: |
  group = index(H) // (H // G)
  filled = index(S) < lengths
  score = where(filled, dot(q, at(k, G=group), D) * rsqrt(D), -inf)
  values = where(filled, at(v, G=group), 0)  # the unused part may hold NaN
  out = detach(dot(softmax(score, S), values, S))
examples:
  - {B: 8, H: 32, G: 8, S: 16384, D: 128}
