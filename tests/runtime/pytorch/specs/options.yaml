op: options
doc: Every type of attr, and a required one after one with a default.
inputs:
  x: float32[N]
attrs:
  flip: {type: bool, default: false}
  step: {type: int}
  out: {type: dtype, choices: [float32, float64], default: float64}
  mode: {type: str, choices: [add, "a, b"], default: "a, b"}
  shift: {type: floats, default: [0.5, 2.0]}
  cap: {type: float, default: .inf}
dims:
  M: N // step
require: [step > 0]
outputs:
  y: out[M]
compute: |
  picked = at(-x if flip else x, N=index(M) * step)
  y = minimum(picked + shift[0] if mode == "add" else picked * shift[1], cap)
