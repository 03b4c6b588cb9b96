op: batch_norm
doc: |
  Normalises each channel: by the batch's statistics in training, and else by the running ones.
  Returns the result and the new running mean and variance, which the caller keeps.
types:
  T: [bfloat16, float16, float32]
inputs:
  x: T[B, C, ...]
  running_mean: float32[C]
  running_var: {dtype: float32, shape: [C], test_range: [0.5, 2]}
  weight: float32[C]
  bias: float32[C]
attrs:
  training: {type: bool, default: true}
  momentum: {type: float, default: 0.1}
  eps: {type: float, default: 1e-5}
outputs:
  y: T[B, C, ...]
  new_mean: float32[C]
  new_var: float32[C]
compute: |
  centre = mean(x, B, ...) if training else detach(running_mean)
  variance = var(x, B, ...) if training else detach(running_var)
  y = (x - centre) * rsqrt(variance + eps) * weight + bias
  count = B * size(...)
  unbiased = variance * count / (count - 1) if training else variance
  new_mean = detach(running_mean + momentum * (centre - running_mean))
  new_var = detach(running_var + momentum * (unbiased - running_var))
examples:
  - {B: 128, C: 256, ...: [56, 56]}
