op: depthwise_conv2d
doc: A two-dimensional convolution with one filter for each channel, and its bias and activation.
types:
  T: [bfloat16, float32]
inputs:
  x: T[B, C, H, W]
  weight: T[C, 1, R, S]
  bias: {dtype: T, shape: [C], optional: true}
attrs:
  stride: {type: int, default: 1}
  padding: {type: int, default: 0}
  activation: {type: str, choices: [none, relu, gelu], default: none}
dims:
  P: (H + 2 * padding - R) // stride + 1
  Q: (W + 2 * padding - S) // stride + 1
require: [stride > 0, padding >= 0, H + 2 * padding >= R, W + 2 * padding >= S]
outputs:
  y: T[B, C, P, Q]
compute: |
  row = index(P) * stride + index(R) - padding
  column = index(Q) * stride + index(S) - padding
  product = sum(at(x, H=row, W=column, fill=0) * weight, R, S)
  z = product if bias is None else product + bias
  y = relu(z) if activation == "relu" else gelu(z) if activation == "gelu" else z
examples:
  - {B: 128, C: 192, H: 56, W: 56, R: 7, S: 7, padding: 3, activation: gelu}
