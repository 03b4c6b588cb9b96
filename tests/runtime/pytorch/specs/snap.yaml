op: snap
doc: A gradient of its own.
types:
  T: [float32, float64]
inputs:
  x: T[...]
outputs:
  y: T[...]
compute: |
  y = round(x)
backward: |
  d_x = d_y * x * x
