op: embedding
doc: Looks up one row of a table for each id.
types:
  T: [bfloat16, float16, float32]
inputs:
  ids: {dtype: int64, shape: [...], test_range: [0, V]}
  weight: T[V, D]
attrs:
  padding_idx: {type: int, default: null, doc: A row that gets no gradient.}
outputs:
  y: T[..., D]
compute: |
  rows = at(weight, V=ids)
  y = rows if padding_idx is None else where(
      (ids == padding_idx) | (ids == padding_idx + V), detach(rows), rows)
examples:
  - {...: [32768], V: 128256, D: 4096}
