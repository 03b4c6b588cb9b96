"""A repair of Triton 3.6's PTX for Hopper, which its assembler would get wrong.

A tensor core's operand in shared memory has a 64-bit descriptor: an address plus a constant for
the layout. Given 64-bit sums of one address with two layouts, ptxas 12.8 reads a register that it
never wrote. Later Tritons add in 32 bits, and so does this.
"""

from __future__ import annotations

import re

_SUM = re.compile(r"^\tadd\.s64 \t(%rd\d+), (%rd\d+), (-?\d{10,});$", re.MULTILINE)
_PRODUCT = re.compile(r"wgmma\.mma_async[^;]*;")


def with_narrow_descriptor_sums(ptx: str) -> str:
    """The same text, unless descriptors have more than one layout."""
    used = {name for product in _PRODUCT.findall(ptx) for name in re.findall(r"%rd\d+", product)}
    layouts = {int(constant) >> 32 for result, _, constant in _SUM.findall(ptx) if result in used}

    def narrowed(found: re.Match[str]) -> str:
        result, base, constant = found.groups()
        if result not in used:
            return found[0]
        high, low = divmod(int(constant) % 2**64, 2**32)  # 14 bits of address cannot carry
        return (
            f"\t{{ .reg .b32 low; cvt.u32.u64 low, {base}; add.u32 low, low, {low}; "
            f"mov.b64 {result}, {{low, {high}}}; }}"
        )

    return _SUM.sub(narrowed, ptx) if len(layouts) > 1 else ptx
