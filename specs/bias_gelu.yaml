op: bias_gelu
doc: Adds a bias along the last dimension and applies GELU.
types:
  T: [bfloat16, float16, float32]
inputs:
  x: T[..., N]
  bias: T[N]
attrs:
  approximate: {type: str, choices: [none, tanh], default: none, doc: As in torch.nn.GELU.}
outputs:
  y: T[..., N]
compute: |
  biased = x + bias
  y = gelu_tanh(biased) if approximate == "tanh" else gelu(biased)
examples:
  - {...: [32768], N: 3072}
  - {...: [32768], N: 3072, approximate: tanh}
