op: descend
doc: Lists whose items are treated alone, and a counter that they share.
inputs:
  params: {dtype: float32, shape: [L, ...], list: true, inplace: true}
  grads: {dtype: float32, shape: [L, ...], list: true}
  rates: float32[L]
  step: {dtype: float32, shape: [], inplace: true}
compute: |
  params = params - rates * grads / step
  step = step + 1
