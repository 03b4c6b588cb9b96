op: max_pool2d
doc: The largest value in each square window. Equal largest values share the gradient.
types:
  T: [bfloat16, float32]
inputs:
  x: T[B, C, H, W]
attrs:
  kernel_size: {type: int, default: 2}
  stride: {type: int, default: 2}
  padding: {type: int, default: 0}
dims:
  R: kernel_size
  S: kernel_size
  P: (H + 2 * padding - kernel_size) // stride + 1
  Q: (W + 2 * padding - kernel_size) // stride + 1
require: [stride > 0, padding >= 0, 2 * padding <= kernel_size, P > 0, Q > 0]
outputs:
  y: T[B, C, P, Q]
compute: |
  row = index(P) * stride + index(R) - padding
  column = index(Q) * stride + index(S) - padding
  y = max(at(x, H=row, W=column, fill=-inf), R, S)
examples:
  - {B: 128, C: 64, H: 112, W: 112, kernel_size: 3, stride: 2, padding: 1}
