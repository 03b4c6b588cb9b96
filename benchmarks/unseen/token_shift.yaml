op: token_shift
doc: RWKV's blend of each token with the one before it.
types:
  T: [bfloat16]
inputs:
  x: T[B, S, N]
  mix: T[N]
outputs:
  y: T[B, S, N]
compute: |
  y = x + (at(x, S=index(S) - 1, fill=0) - x) * mix
examples:
  - {B: 10, S: 3072, N: 2560}
