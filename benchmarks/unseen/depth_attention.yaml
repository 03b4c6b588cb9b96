op: depth_attention
doc: Attention residuals, which weigh the outputs of earlier blocks by a softmax over depth.
types:
  T: [bfloat16]
inputs:
  blocks: T[L, ..., N]
  query: {dtype: T, shape: [N], test_range: [-0.05, 0.05]}
outputs:
  y: T[..., N]
compute: |
  score = sum(blocks * query, N) * rsqrt(mean(blocks * blocks, N) + 1e-6)
  y = sum(softmax(score, L) * blocks, L)
examples:
  - {L: 6, ...: [10240], N: 2048}
