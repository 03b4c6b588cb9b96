op: conv_batch_norm
doc: |
  A convolution, a batch norm by its running statistics, and ReLU.
  `prepare` folds the norm into the convolution's weights once.
types:
  T: [bfloat16, float32]
inputs:
  x: T[B, C, H, W]
  weight: {dtype: T, shape: [F, C, R, S], constant: true}
  running_mean: {dtype: T, shape: [F], constant: true}
  running_var: {dtype: T, shape: [F], constant: true, test_range: [0.5, 2]}
  gamma: {dtype: T, shape: [F], constant: true}
  beta: {dtype: T, shape: [F], constant: true}
outputs:
  y: T[B, F, H, W]
compute: |
  scale = gamma * rsqrt(running_var + 1e-5)
  folded = weight * scale
  shift = beta - running_mean * scale
  patch = at(x, H=index(H) + index(R) - R // 2, W=index(W) + index(S) - S // 2, fill=0)
  y = relu(dot(patch, folded, C, R, S) + shift)
examples:
  - {B: 32, C: 64, H: 56, W: 56, F: 64, R: 3, S: 3}
