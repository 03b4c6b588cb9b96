op: logsumexp
doc: The logarithm of the sum of exponentials over the last dimension, without overflow.
types:
  T: [bfloat16, float16, float32]
inputs:
  x: T[..., N]
outputs:
  y: T[...]
compute: |
  y = logsumexp(x, N)
examples:
  - {...: [32768], N: 4096}
  - {...: [8192], N: 128256}
