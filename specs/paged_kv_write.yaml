op: paged_kv_write
doc: Writes each token's key and value into its slot of a paged cache, in place.
types:
  T: [bfloat16, float16, float32]
inputs:
  key: T[M, H, D]
  value: T[M, H, D]
  key_cache: {dtype: T, shape: [P, S, H, D], inplace: true, doc: P pages of S slots.}
  value_cache: {dtype: T, shape: [P, S, H, D], inplace: true}
  slots:
    dtype: int64
    shape: [M]
    test_range: [-1, Slots]
    doc: A slot for each token, counted over all pages. A negative one marks padding.
dims:
  Slots: P * S
compute: |
  page = slots // S
  offset = slots % S
  key_cache = put(key, M, P=page, S=offset, into=key_cache, mask=slots >= 0)
  value_cache = put(value, M, P=page, S=offset, into=value_cache, mask=slots >= 0)
examples:
  - {M: 16384, H: 8, D: 128, P: 4096, S: 16}
  - {M: 8, H: 8, D: 128, P: 4096, S: 16}
