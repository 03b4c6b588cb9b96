op: snake_beta
doc: The periodic activation of BigVGAN, with a frequency and a size for each channel.
types:
  T: [bfloat16]
inputs:
  x: T[B, C, L]
  alpha: float32[C]
  beta: float32[C]
outputs:
  y: T[B, C, L]
compute: |
  wave = sin(x * exp(alpha))
  y = x + wave * wave / (exp(beta) + 1e-9)
examples:
  - {B: 16, C: 192, L: 22050}
