op: conv2d
doc: A two-dimensional convolution with its bias and activation.
types:
  T: [bfloat16, float32]
inputs:
  x: T[B, C, H, W]
  weight: T[F, C, R, S]
  bias: {dtype: T, shape: [F], optional: true}
attrs:
  stride: {type: int, default: 1}
  padding: {type: int, default: 0}
  activation: {type: str, choices: [none, relu, silu], default: none}
dims:
  P: (H + 2 * padding - R) // stride + 1
  Q: (W + 2 * padding - S) // stride + 1
require: [stride > 0, padding >= 0, H + 2 * padding >= R, W + 2 * padding >= S]
outputs:
  y: T[B, F, P, Q]
compute: |
  row = index(P) * stride + index(R) - padding
  column = index(Q) * stride + index(S) - padding
  product = dot(at(x, H=row, W=column, fill=0), weight, C, R, S)
  z = product if bias is None else product + bias
  y = relu(z) if activation == "relu" else silu(z) if activation == "silu" else z
examples:
  - {B: 128, C: 128, H: 56, W: 56, F: 128, R: 3, S: 3, padding: 1, activation: relu}
