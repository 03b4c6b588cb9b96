op: log_softmax
doc: The logarithm of the softmax over the last dimension.
types:
  T: [bfloat16, float16, float32]
inputs:
  x: T[..., N]
outputs:
  y: T[..., N]
compute: |
  y = log_softmax(x, N)
examples:
  - {...: [32768], N: 4096}
  - {...: [2048], N: 128256}
