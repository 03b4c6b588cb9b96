op: attention
doc: |
  Scaled dot-product attention. Each of the G heads of keys and values serves H / G query heads.
  The last query lines up with the last key.
types:
  T: [bfloat16, float16]
inputs:
  q: T[B, H, L, D]
  k: T[B, G, S, D]
  v: T[B, G, S, D]
attrs:
  causal: {type: bool, default: false}
  window: {type: int, default: null, doc: A query sees only keys fewer than this many places away.}
  softcap: {type: float, default: null, doc: Squashes the scores into this range with tanh.}
  scale: {type: float, default: null, doc: The default is 1 / sqrt(D).}
require: [H % G == 0]
outputs:
  out: T[B, H, L, D]
compute: |
  group = index(H) // (H // G)
  score = dot(q, at(k, G=group), D) * (rsqrt(D) if scale is None else scale)
  score = score if softcap is None else softcap * tanh(score / softcap)
  distance = index(L) + (S - L) - index(S)
  score = where(distance >= 0, score, -inf) if causal else score
  score = score if window is None else where((distance < window) & (distance > -window), score, -inf)
  out = dot(softmax(score, S), at(v, G=group), S)
examples:
  - {B: 4, H: 32, G: 8, L: 4096, S: 4096, D: 128, causal: true}
  - {B: 4, H: 32, G: 32, L: 4096, S: 4096, D: 64, causal: true}
