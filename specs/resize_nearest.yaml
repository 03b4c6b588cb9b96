op: resize_nearest
doc: Resizes images to a height and a width by taking the nearest pixel above and to the left.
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
  y = at(x, H=index(P) * H // P, W=index(Q) * W // Q)
examples:
  - {B: 32, C: 128, H: 64, W: 64, height: 128, width: 128}
