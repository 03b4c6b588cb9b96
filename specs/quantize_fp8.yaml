op: quantize_fp8
doc: Float8 quantisation with one scale for each row, so that x is about q * scale.
types:
  T: [bfloat16, float16, float32]
inputs:
  x: T[..., N]
outputs:
  q: float8_e4m3fn[..., N]
  scale: float32[...]
compute: |
  values = detach(x)
  scale = maximum(max(abs(values), N), 1e-12) / 448  # the largest float8_e4m3fn
  q = values / scale
examples:
  - {...: [8192], N: 4096}
