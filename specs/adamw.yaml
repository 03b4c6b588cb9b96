op: adamw
doc: One step of AdamW over lists of tensors, in place. The tensors of a list may differ in shape.
types:
  T: [bfloat16, float32]
  M: [T, float32]
inputs:
  params: {dtype: T, shape: [L, ...], list: true, inplace: true}
  grads: {dtype: T, shape: [L, ...], list: true}
  exp_avgs: {dtype: M, shape: [L, ...], list: true, inplace: true}
  exp_avg_sqs: {dtype: M, shape: [L, ...], list: true, inplace: true, test_range: [0, 1]}
attrs:
  step: {type: int, doc: The number of this step. The first is 1.}
  lr: {type: float, default: 1e-3}
  beta1: {type: float, default: 0.9}
  beta2: {type: float, default: 0.999}
  eps: {type: float, default: 1e-8}
  weight_decay: {type: float, default: 0.01}
require: [step >= 1]
compute: |
  first = beta1 * exp_avgs + (1 - beta1) * grads
  second = beta2 * exp_avg_sqs + (1 - beta2) * grads * grads
  step_size = lr / (1 - beta1 ** step)
  denominator = sqrt(second) * rsqrt(1 - beta2 ** step) + eps
  params = params * (1 - lr * weight_decay) - step_size * first / denominator
  exp_avgs = first
  exp_avg_sqs = second
examples:
  - {L: 16, ...: [2048, 2048], step: 10}
  - {L: 16, ...: [2048, 2048], step: 10, T: float32}
