op: resize_bilinear
doc: Resizes images to a height and a width by bilinear interpolation between pixel centres.
types:
  T: [bfloat16, float32]
inputs:
  x: T[B, C, H, W]
attrs:
  height: {type: int}
  width: {type: int}
dims:
  P: height
  Q: width
outputs:
  y: T[B, C, P, Q]
compute: |
  # Source coordinates, in exact steps of 1 / (2 * P) and 1 / (2 * Q) of a pixel.
  row = maximum((2 * index(P) + 1) * H - P, 0)
  column = maximum((2 * index(Q) + 1) * W - Q, 0)
  top = row // (2 * P)
  left = column // (2 * Q)
  down = row % (2 * P) / (2 * P)
  across = column % (2 * Q) / (2 * Q)
  rows = (1 - down) * at(x, H=top) + down * at(x, H=minimum(top + 1, H - 1))
  y = (1 - across) * at(rows, W=left) + across * at(rows, W=minimum(left + 1, W - 1))
examples:
  - {B: 32, C: 128, H: 64, W: 64, height: 128, width: 128}
