op: kl_div
doc: KL(teacher || student) between the softmaxes of two sets of logits, averaged over the rows.
types:
  T: [bfloat16, float16, float32]
inputs:
  student: T[..., V]
  teacher: T[..., V]
outputs:
  loss: float32[]
compute: |
  log_p = log_softmax(teacher, V)
  log_q = log_softmax(student, V)
  loss = mean(sum(exp(log_p) * (log_p - log_q), V), ...)
examples:
  - {...: [4096], V: 128256}
