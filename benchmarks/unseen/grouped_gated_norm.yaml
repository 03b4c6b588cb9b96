op: grouped_gated_norm
doc: Mamba-2's gated norm, over groups of channels.
types:
  T: [bfloat16]
inputs:
  x: T[..., N]
  gate: T[..., N]
  weight: T[N]
dims:
  G: 8
  K: N // 8
require: [N % 8 == 0]
outputs:
  y: T[..., N]
compute: |
  gated = x * silu(gate)
  groups = at(gated, N=index(G) * K + index(K))
  rstd = rsqrt(mean(groups * groups, K) + 1e-5)
  y = gated * at(rstd, G=index(N) // K) * weight
examples:
  - {...: [7168], N: 10240}
