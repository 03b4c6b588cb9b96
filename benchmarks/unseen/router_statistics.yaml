op: router_statistics
doc: What the auxiliary losses of a mixture of experts need from the router's logits.
types:
  T: [bfloat16]
inputs:
  logits: T[..., E]
outputs:
  load: float32[E]
  z_loss: float32[]
compute: |
  lse = logsumexp(logits, E)
  load = mean(softmax(logits, E), ...)
  z_loss = mean(lse * lse, ...)
examples:
  - {...: [655360], E: 160}
