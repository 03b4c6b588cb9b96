op: linear_jsd
doc: The output projections of a student and a teacher, and the Jensen-Shannon divergence of the two.
types:
  T: [bfloat16, float32]
inputs:
  student: T[..., K]
  student_weight: T[V, K]
  teacher: T[..., J]
  teacher_weight: T[V, J]
attrs:
  beta: {type: float, default: 0.5, doc: The teacher's share of the mixture.}
outputs:
  loss: float32[]
compute: |
  student_logits = dot(student, student_weight, K)
  teacher_logits = detach(dot(teacher, teacher_weight, J))
  loss = ops.jsd(student_logits, teacher_logits, beta)
examples:
  - {...: [4096], K: 2048, J: 4096, V: 128256}
