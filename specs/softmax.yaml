op: softmax
doc: Softmax over the last dimension.
types:
  T: [bfloat16, float16, float32]
inputs:
  x: T[..., N]
outputs:
  y: T[..., N]
compute: |
  y = softmax(x, N)
examples:
  - {...: [32768], N: 4096}
  - {...: [4096], N: 50257}
