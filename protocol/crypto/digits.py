"""Cuts public scalars into the digits by which group.py makes a long sum.

Gallant, Lambert and Vanstone: for a cube root λ of 1, λ·(x, y) is (β·x, y), which costs next to nothing.
So a scalar s is first made into k and m, each of half its length, with s·P = k·P + m·(λ·P).
"""

from collections.abc import Iterable
from math import ceil

FIELD = 2**256 - 2**32 - 977
BETA = 0x7AE96A2B657C07106E64479EAC3434E99CF0497512F58995C1396C28719501EE

# A = B·λ, modulo the group's order. Neither k nor m is further from 0 than about 2·A + B.
_A, _B = 0x3086D221A7D46BCDE86C90E49284EB15, 0xE4437ED6010E88286F547FA90ABFE4C3
_BITS = 130  # Enough for that, with its sign.
_SCALE = 270
_A_SHARE, _B_SHARE = ((each << _SCALE) // (_A**2 + _A * _B + _B**2) for each in (_A, _B))  # Of that order.
_WIDTH = 32  # Bytes for the digits of one number.


def signed_digits(scalars: Iterable[int], bits: int) -> list[bytes]:
    """For each place, the highest first: each scalar's digit of k, and then of m, plus half the base."""
    places = ceil(_BITS / bits)
    bias, numbers = sum(1 << (place + 1) * bits - 1 for place in range(places)), []
    for scalar in scalars:
        first, second = scalar * _A_SHARE >> _SCALE, scalar * _B_SHARE >> _SCALE
        k, m = scalar - (first + second) * _A - second * _B, first * _B - second * _A
        numbers += [(k + bias).to_bytes(_WIDTH), (m + bias).to_bytes(_WIDTH)]
    digits = _spread(b"".join(numbers), bits)
    return [digits[place::_WIDTH] for place in range(_WIDTH - places, _WIDTH)]


def _spread(numbers: bytes, bits: int) -> bytes:
    """One digit to a byte. To shift them out one by one is much slower.

    So all are spread at once: each round moves the upper half of every run of digits to its own bytes.
    """
    digits, half = int.from_bytes(numbers), _WIDTH
    while half := half // 2:
        mask = ((1 << half * bits) - 1).to_bytes(2 * half) * (len(numbers) // (2 * half))
        lower = digits & int.from_bytes(mask)
        digits = lower | (digits ^ lower) << half * (8 - bits)
    return digits.to_bytes(len(numbers))
