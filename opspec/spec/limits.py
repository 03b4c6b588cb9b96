"""How large a spec may be. Each limit is far above what a real op needs.

Those on the number of entries in a section are in schema.json.
"""

FILE_BYTES = 1 << 20
RECORDS_FILE_BYTES = 64 << 20  # of MindSpore records
VALUES = 20_000  # keys and values in a file, with its aliases expanded
NESTING = 20  # of lists and mappings
NAME_LENGTH = 100
RANK = 16
DTYPE_ROWS = 4096  # assignments of dtypes to the type variables
FORMULA_LENGTH = 50_000  # characters of compute, backward, dims and require together
CHAIN_LENGTH = 1000  # operators in a row, as in a + b + c
EXPRESSION_DEPTH = 100  # any other nesting, counted through inlined ops
LOWERING_STEPS = 60_000  # terms of a formula, with ops inlined, over all kinds of its dtypes
FLAGS = 16  # that one `is None` test may depend on
ERRORS_IN_A_FILE = 100
