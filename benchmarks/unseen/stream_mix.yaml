op: stream_mix
doc: Hyper-connections, which mix several residual streams and add a layer's output to each.
types:
  T: [bfloat16]
inputs:
  streams: T[..., J, N]
  branch: T[..., N]
  mixing: float32[..., I, J]
  gain: float32[..., I]
outputs:
  y: T[..., I, N]
compute: |
  y = sum(mixing * streams, J) + gain * branch
examples:
  - {...: [8192], J: 4, N: 2560, I: 4}
