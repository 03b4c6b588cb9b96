op: squared_error
doc: The mean squared error over every element.
types:
  T: [bfloat16]
inputs:
  x: T[...]
  target: T[...]
outputs:
  loss: float32[]
compute: |
  loss = mean((x - target) * (x - target), ...)
examples:
  - {...: [16384, 4096]}
