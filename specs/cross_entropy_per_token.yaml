op: cross_entropy_per_token
doc: Cross entropy of logits against class labels, with one loss for each label.
types:
  T: [bfloat16, float16, float32]
inputs:
  logits: T[..., V]
  target: {dtype: int64, shape: [...], test_range: [0, V]}
attrs:
  ignore_index: {type: int, default: -100, doc: A label whose loss and gradient are zero.}
  label_smoothing: {type: float, default: null, doc: The share of the label spread over all classes.}
  z_loss: {type: float, default: null, doc: The weight of a penalty on the squared logsumexp.}
  softcap: {type: float, default: null, doc: Squashes the logits into this range with tanh.}
outputs:
  loss: float32[...]
compute: |
  valid = target != ignore_index
  z = logits if softcap is None else softcap * tanh(logits / softcap)
  lse = logsumexp(z, V)
  label = at(z, V=where(valid, target, 0))
  # With no smoothing, a logit of -inf at another class must not reach the loss.
  shift = 0 if label_smoothing is None else where(
      label_smoothing > 0, label_smoothing * (label - mean(z, V)), 0)
  penalty = 0 if z_loss is None else z_loss * lse * lse
  loss = where(valid, lse - label + shift + penalty, 0)
examples:
  - {...: [8192], V: 128256}
