op: quantize_int8
doc: Symmetric int8 quantisation with one scale for each row, so that x is about q * scale.
types:
  T: [bfloat16, float16, float32]
inputs:
  x: T[..., N]
outputs:
  q: int8[..., N]
  scale: float32[...]
compute: |
  values = detach(x)
  scale = maximum(max(abs(values), N), 1e-12) / 127
  q = round(values / scale)
examples:
  - {...: [8192], N: 4096}
