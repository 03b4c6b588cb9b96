op: grpo_loss
doc: GRPO's clipped objective for each token, with its penalty for leaving the reference model.
types:
  T: [bfloat16]
inputs:
  logits: T[B, S, V]
  tokens: {dtype: int64, shape: [B, S], test_range: [0, V]}
  old: {dtype: float32, shape: [B, S], test_range: [-13, -11]}
  reference: {dtype: float32, shape: [B, S], test_range: [-13, -11]}
  advantage: float32[B]
outputs:
  loss: float32[B, S]
compute: |
  log_p = at(logits, V=tokens) - logsumexp(logits, V)
  ratio = exp(log_p - detach(old))
  gain = minimum(ratio * detach(advantage), clamp(ratio, 0.8, 1.2) * detach(advantage))
  gap = detach(reference) - log_p
  loss = 0.04 * (exp(gap) - gap - 1) - gain
examples:
  - {B: 4, S: 768, V: 100352}
