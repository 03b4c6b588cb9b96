op: scaled_mm
doc: A linear layer on float8 operands, each with one scale for each row.
inputs:
  x: float8_e4m3fn[..., K]
  weight: float8_e4m3fn[N, K]
  x_scale: {dtype: float32, shape: [...], test_range: [0.5, 2]}
  weight_scale: {dtype: float32, shape: [N], test_range: [0.5, 2]}
attrs:
  out_dtype: {type: dtype, choices: [bfloat16, float16], default: bfloat16}
outputs:
  y: out_dtype[..., N]
compute: |
  y = detach(dot(x, weight, K) * x_scale * weight_scale)
examples:
  - {...: [8192], K: 4096, N: 14336}
