op: linear_cross_entropy
doc: The output projection of a language model and its mean cross entropy, as one op.
types:
  T: [bfloat16, float32]
inputs:
  x: T[..., K]
  weight: T[V, K]
  target: {dtype: int64, shape: [...], test_range: [0, V]}
attrs:
  ignore_index: {type: int, default: -100, doc: A label that adds no loss and no gradient.}
  label_smoothing: {type: float, default: null, doc: The share of the label spread over all classes.}
  z_loss: {type: float, default: null, doc: The weight of a penalty on the squared logsumexp.}
  softcap: {type: float, default: null, doc: Squashes the logits into this range with tanh.}
outputs:
  loss: float32[]
compute: |
  logits = dot(x, weight, K)
  loss = ops.cross_entropy(logits, target, ignore_index, label_smoothing, z_loss, softcap)
examples:
  - {...: [8192], K: 4096, V: 128256}
