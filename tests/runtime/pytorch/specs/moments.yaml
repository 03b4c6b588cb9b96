op: moments
doc: A sum over the batch, beside an output that does not depend on it.
inputs:
  x: float32[..., N]
  scale: float32[N]
outputs:
  total: float32[N]
  squared: float32[N]
compute: |
  total = sum(x * x, ...) * scale
  squared = scale * scale
