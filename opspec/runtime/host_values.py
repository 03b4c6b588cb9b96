"""The values that the host works out for a program's kernels."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from opspec.runtime.call import Call
from opspec.runtime.plan import Number
from opspec.runtime.program import Program


def host_values(
    program: Program,
    call: Call,
    attrs: Mapping[str, Any],
    given: Collection[str],
    starts: Mapping[str, int],
) -> Mapping[str, Number]:
    """Kernels take the start of a slice as a size. Any that `starts` lacks is 0."""
    sizes = defaultdict(int, {**call.sizes, **starts})
    return program.scalars(call._replace(sizes=sizes), attrs, given)
