"""secp256k1 as a plain group of prime order, and pairs of its points. Nothing else touches the curve library.

The library refuses the identity and zero. Here both are ordinary values, except on the wire.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from hashlib import sha512
from itertools import repeat
from typing import NamedTuple, NewType

from btclib_secp256k1 import CData, context, ecdh, ellswift, ffi, keys, lib

from protocol.crypto.digits import BETA, FIELD, signed_digits
from protocol.identity import Entropy
from protocol.wire import Malformed

Q = 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEBAAEDCE6AF48A03BBFD25E8CD0364141
POINT_SIZE = 33
SCALAR_SIZE = 32

_BUCKETS_FROM = 135  # Points in a sum. Below about this many, one multiplication each is faster.
_WIDE_FROM = 520  # From here on, digits of six bits are faster than those of five.
_PARSED = ffi.typeof("secp256k1_pubkey *")
_UNCOMPRESSED = 2  # libsecp256k1's flag for that form.
_TAGS = (b"\x02", b"\x03")  # For an even y, and an odd one.

Point = NewType("Point", bytes)
"""Uncompressed, so that using one costs no square root. Equal points are equal bytes."""

Term = tuple[int, Point]
"""A scalar, which may be any integer, and the point that it multiplies."""

IDENTITY = Point(b"")
G = Point(keys.pubkey_from_prvkey(1, compressed=False))


def add(*points: Point) -> Point:
    return _total(_parsed(points))


def subtract(point: Point, *others: Point) -> Point:
    return _total(_parsed([point]) + _negated(_parsed(others)))


def times(scalar: int, point: Point) -> Point:
    """In constant time, but for a zero scalar, which no secret is except by a 2^-256 chance."""
    scalar %= Q
    if not scalar or not point:
        return IDENTITY
    if point == G:
        return Point(keys.pubkey_from_prvkey(scalar, compressed=False))
    return Point(ecdh.shared_point(point, scalar, compressed=False))


def secret_sum(terms: Iterable[Term]) -> Point:
    return add(*(times(scalar, point) for scalar, point in terms))


def ranked_sum(points: Sequence[Point]) -> Point:
    """The first point, plus twice the second, and so on. It makes the same additions in whatever order."""
    total = IDENTITY
    for bit in reversed(range(len(points).bit_length())):
        total = add(total, total, *(point for rank, point in enumerate(points, 1) if rank >> bit & 1))
    return total


def public_sum(terms: Iterable[Term]) -> Point:
    """In variable time, so never for a secret. A point that comes twice is multiplied once."""
    merged: dict[Point, int] = {}
    for scalar, point in terms:
        merged[point] = merged.get(point, 0) + scalar
    live = {point: reduced for point, scalar in merged.items() if point and (reduced := scalar % Q)}
    if not live:
        return IDENTITY
    if len(live) >= _BUCKETS_FROM:
        return _bucket_sum(live)
    return Point(keys.pubkey_tweak_mul_sum(list(live), list(live.values()), compressed=False) or IDENTITY)


def _bucket_sum(scalars: Mapping[Point, int]) -> Point:
    """Pippenger's method, which the library lacks: points that share a digit are added up first.

    Digits have signs, and a negative one adds the point's negation, so half as many buckets do.
    """
    bits = 6 if len(scalars) >= _WIDE_FROM else 5
    half, bases = 1 << bits - 1, []
    for point in scalars:  # Each, and then λ times it, as digits.py tells.
        bases += [point, point[:1] + (int.from_bytes(point[1:33]) * BETA % FIELD).to_bytes(32) + point[33:]]
    memory = ffi.new("secp256k1_pubkey[]", 2 * len(bases))  # In one piece, it is filled and read faster.
    slots = [memory + index for index in range(len(memory))]
    points, negations = slots[: len(bases)], slots[len(bases) :]
    if not all(map(lib.secp256k1_ec_pubkey_parse, repeat(context.ctx), points, bases, repeat(len(G)))):
        raise ValueError("A sum has a term that is no point of the curve.")
    ffi.memmove(negations[0], memory, ffi.sizeof(memory) // 2)
    by_sign = [*zip(_negated(negations), points, strict=True)]
    signs = bytes([digit >= half for digit in range(256)])
    sizes_by_bit = [[size for size in range(half + 1) if size >> bit & 1] for bit in range(bits)]
    total: list[CData] = []
    for digits in signed_digits(scalars.values(), bits):
        buckets: list[list[CData]] = [[] for _ in range(half + 1)]
        by_digit = buckets[:0:-1] + buckets
        for digit, sign, both in zip(digits, digits.translate(signs), by_sign, strict=True):
            by_digit[digit].append(both[sign])
        # Each sum costs an inversion, so a bucket that only one bit uses is not summed by itself.
        sums = [_collapse(bucket) if size.bit_count() > 1 else bucket for size, bucket in enumerate(buckets)]
        for sizes in reversed(sizes_by_bit):
            total += total
            for size in sizes:
                total += sums[size]
            total = _collapse(total)
    return _total(total)


def _parsed(points: Iterable[Point]) -> list[CData]:
    """Without the identity."""
    return [keys.parse(point) for point in points if point]


def _negated(parsed: list[CData]) -> list[CData]:
    """In place."""
    for point in parsed:
        lib.secp256k1_ec_pubkey_negate(context.ctx, point)
    return parsed


def _total(parsed: list[CData]) -> Point:
    total = _collapse(parsed)
    return Point(keys.serialize(total[0], compressed=False)) if total else IDENTITY


def _collapse(parsed: list[CData]) -> list[CData]:
    """The sum of parsed points, as a list of one, or of none for the identity."""
    if len(parsed) < 2:
        return parsed
    total = ffi.new(_PARSED)
    return [total] if lib.secp256k1_ec_pubkey_combine(context.ctx, total, parsed, len(parsed)) else []


def random_scalar(entropy: Entropy) -> int:
    """From 1 to Q - 1. With twice the bytes needed, the bias is below 2^-256."""
    return int.from_bytes(entropy(2 * SCALAR_SIZE)) % (Q - 1) + 1


@lru_cache(maxsize=1024)
def hashed_point(label: str, number: int) -> Point:
    """A point whose logarithm nobody knows, to the base of any other."""
    hashed = sha512(f"dealerless/1/{label}\0".encode() + number.to_bytes(4)).digest()
    return Point(ellswift.decode(hashed, compressed=False))


def encode_points(points: Iterable[Point]) -> bytes:
    """Compressed, end to end. The identity is all zeros: it can be hashed, but never decoded."""
    return b"".join([_TAGS[point[64] & 1] + point[1:33] if point else bytes(33) for point in points])


def decode_points(data: bytes, count: int) -> list[Point]:
    points = _decompress(tuple(_split(data, count, POINT_SIZE)))
    if len(points) < count:
        raise Malformed("not made of points on the curve")
    return list(points)


def _decompress(pieces: tuple[bytes, ...]) -> tuple[Point, ...]:
    """Without those that are no point. One set of buffers does for all, which saves a quarter of the time."""
    parsed, size = ffi.new(_PARSED), ffi.new("size_t *", len(G))
    output, points, ctx = ffi.new("unsigned char[]", len(G)), [], context.ctx
    written = ffi.buffer(output)
    parse, serialize = lib.secp256k1_ec_pubkey_parse, lib.secp256k1_ec_pubkey_serialize
    for piece in pieces:
        # At 33 bytes the library reads only the tags 2 and 3, with an x below the field's prime.
        if parse(ctx, parsed, piece, POINT_SIZE):
            serialize(ctx, output, size, parsed, _UNCOMPRESSED)
            points.append(written[:])
    return tuple(points)


def encode_scalars(scalars: Iterable[int]) -> bytes:
    return b"".join((scalar % Q).to_bytes(SCALAR_SIZE) for scalar in scalars)


def decode_scalars(data: bytes, count: int) -> list[int]:
    scalars = [int.from_bytes(piece) for piece in _split(data, count, SCALAR_SIZE)]
    if any(scalar >= Q for scalar in scalars):
        raise Malformed("not made of scalars below the group's order")
    return scalars


def _split(data: bytes, count: int, size: int) -> list[bytes]:
    if len(data) != count * size:
        raise Malformed("of the wrong length")
    return [data[start : start + size] for start in range(0, len(data), size)]


class Cipher(NamedTuple):
    """(r·G, M + r·X), for the card M and the sum X of the keys of the seats whose layers are on it."""

    a: Point
    b: Point


def halves(ciphers: Iterable[Cipher]) -> list[Point]:
    return [half for cipher in ciphers for half in cipher]


def encode_ciphers(ciphers: Iterable[Cipher]) -> bytes:
    return encode_points(halves(ciphers))


def decode_ciphers(data: bytes, count: int) -> list[Cipher]:
    points = decode_points(data, 2 * count)
    return [Cipher(a, b) for a, b in zip(points[::2], points[1::2], strict=True)]
