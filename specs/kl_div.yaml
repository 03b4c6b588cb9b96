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
  # The probabilities sum to one, so both normalisers come out of the sum.
  gap = sum(softmax(teacher, V) * (teacher - student), V)
  loss = mean(gap - logsumexp(teacher, V) + logsumexp(student, V), ...)
examples:
  - {...: [4096], V: 128256}
