op: alibi_attention
doc: Causal attention in which each head's scores fall with distance, at a slope of its own.
types:
  T: [bfloat16, float16]
inputs:
  q: T[B, H, L, D]
  k: T[B, H, S, D]
  v: T[B, H, S, D]
  slopes: {dtype: float32, shape: [H], test_range: [0.002, 0.5]}
outputs:
  out: T[B, H, L, D]
compute: |
  distance = index(L) + (S - L) - index(S)
  score = dot(q, k, D) * rsqrt(D) - detach(slopes) * distance
  weights = softmax(where(distance >= 0, score, -inf), S)
  out = dot(cast(weights, T), v, S)  # the slopes would make it a float32 product
examples:
  - {B: 4, H: 32, L: 4096, S: 4096, D: 128}
