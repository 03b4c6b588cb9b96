op: pair
doc: Inputs that broadcast, a saved output, and an output without a gradient.
types:
  T: [float32, float64]
inputs:
  a: T[..., N]
  b: T[..., N]
outputs:
  total: T[..., N]
  wave: T[..., N]
  top: int64[...]
compute: |
  total = cast(a + b, T)
  wave = sin(total)
  top = argmax(total, N)
