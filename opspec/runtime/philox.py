"""The values of `uniform`, for PyTorch's int64 tensors and Python's ints alike.

Position p takes word p % 4 of the Philox4x32-10 block whose key is the seed and whose counter is
p // 4. The kernels' version is `philox` in a package's `_words.py`.
"""

from typing import Any

_WORD = 0xFFFFFFFF
_MULTIPLIERS = 0xD2511F53, 0xCD9E8D57
_KEY_STEPS = 0x9E3779B9, 0xBB67AE85


def _halves(value: Any) -> tuple[Any, Any]:
    return value & _WORD, (value >> 32) & _WORD


def _product(word: Any, multiplier: int) -> tuple[Any, Any]:
    """Its low and high words. With the multiplier made negative, int64 never overflows."""
    low, high = _halves(word * (multiplier - 2**32))
    return low, (high + word) & _WORD


def philox(seed: Any, position: Any) -> Any:
    """A multiple of 2^-24 in [0, 1): a float32 tensor, or a float if both operands are ints."""
    key0, key1 = _halves(seed)
    word0, word1 = _halves(position >> 2)
    word2 = word3 = 0
    for _ in range(10):
        low0, high0 = _product(word0, _MULTIPLIERS[0])
        low2, high2 = _product(word2, _MULTIPLIERS[1])
        word0, word1, word2, word3 = high2 ^ word1 ^ key0, low2, high0 ^ word3 ^ key1, low0
        key0, key1 = (key0 + _KEY_STEPS[0]) & _WORD, (key1 + _KEY_STEPS[1]) & _WORD
    words = (word0, word1, word2, word3)
    bits = sum(word * ((position & 3) == lane) for lane, word in enumerate(words)) >> 8
    return (bits if isinstance(bits, int) else bits.float()) * 2.0**-24
