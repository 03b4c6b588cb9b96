op: chunk_decay
doc: The log of the forget gates of gated linear attention, summed along each chunk.
types:
  T: [bfloat16]
inputs:
  gates: T[..., C, D]
outputs:
  decay: float32[..., C, D]
compute: |
  decay = cumsum(logsigmoid(gates) / 16, C)
examples:
  - {...: [8, 96], C: 64, D: 1280}
