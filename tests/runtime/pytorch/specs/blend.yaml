op: blend
doc: An input that is overwritten.
inputs:
  state: {dtype: float32, shape: [..., N], inplace: true}
  update: float32[..., N]
attrs:
  rate: {type: float, default: 0.25}
outputs:
  before: float32[...]
compute: |
  before = sum(state, N)
  state = state + rate * update
