op: entropy
doc: The entropy of each token's distribution, from its logits.
types:
  T: [bfloat16]
inputs:
  logits: T[..., V]
outputs:
  y: float32[...]
compute: |
  y = logsumexp(logits, V) - sum(softmax(logits, V) * logits, V)
examples:
  - {...: [1536], V: 201088}
