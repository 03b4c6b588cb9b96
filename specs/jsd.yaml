op: jsd
doc: Jensen-Shannon divergence between the softmaxes of two sets of logits, averaged over the rows.
types:
  T: [bfloat16, float16, float32]
inputs:
  student: T[..., V]
  teacher: T[..., V]
attrs:
  beta: {type: float, default: 0.5, doc: The teacher's share of the mixture.}
require: [beta > 0, beta < 1]
outputs:
  loss: float32[]
compute: |
  log_p = log_softmax(teacher, V)
  log_q = log_softmax(student, V)
  p = beta * exp(log_p)
  q = (1 - beta) * exp(log_q)
  log_mixture = log(maximum(p + q, 1e-30))  # finite where both underflow
  loss = mean(sum(p * (log_p - log_mixture) + q * (log_q - log_mixture), V), ...)
examples:
  - {...: [4096], V: 128256}
