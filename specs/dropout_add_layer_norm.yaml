op: dropout_add_layer_norm
doc: |
  Applies dropout to x, adds it to the residual stream and layer-normalises the sum.
  Returns the normalised sum and the sum itself. No mask is stored: backward draws it again.
types:
  T: [bfloat16, float16, float32]
inputs:
  x: T[..., N]
  residual: T[..., N]
  weight: T[N]
  bias: T[N]
  seed: {dtype: int64, shape: [], doc: The same seed drops the same elements.}
attrs:
  p: {type: float, default: 0.1, doc: The probability of dropping an element.}
  eps: {type: float, default: 1e-5}
require: [p >= 0, p < 1]
outputs:
  y: T[..., N]
  total: T[..., N]
compute: |
  keep = uniform(seed, ..., N) >= p
  total = cast(where(keep, x * (1 / (1 - p)), 0) + residual, T)
  rstd = rsqrt(var(total, N) + eps)
  y = (total - mean(total, N)) * rstd * weight + bias
examples:
  - {...: [32768], N: 4096}
