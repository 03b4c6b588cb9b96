op: geglu
doc: The GELU-gated activation of Gemma's MLP.
types:
  T: [bfloat16, float16, float32]
inputs:
  gate: T[..., N]
  up: T[..., N]
attrs:
  approximate: {type: str, choices: [none, tanh], default: tanh, doc: As in torch.nn.GELU.}
outputs:
  y: T[..., N]
compute: |
  activation = gelu_tanh(gate) if approximate == "tanh" else gelu(gate)
  y = activation * up
examples:
  - {...: [8192], N: 9216}
