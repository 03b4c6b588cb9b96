op: qk_norm_rope
doc: Normalises each head of the queries and keys, then applies rope, as Qwen3 does.
types:
  T: [bfloat16, float32]
inputs:
  q: T[..., H, S, D]
  k: T[..., G, S, D]
  q_weight: T[D]
  k_weight: T[D]
  cos: T[..., S, D]
  sin: T[..., S, D]
attrs:
  eps: {type: float, default: 1e-6}
outputs:
  q_out: T[..., H, S, D]
  k_out: T[..., G, S, D]
compute: |
  q_normed = ops.rms_norm(q, q_weight, eps, N=D)
  k_normed = ops.rms_norm(k, k_weight, eps, N=D)
  q_out, k_out = ops.rope(q_normed, k_normed, detach(cos), detach(sin))
examples:
  - {...: [4], H: 32, G: 8, S: 4096, D: 128}
