"""The hand-over of version 2: a leaver lifted its layer from hidden cards. Only stored logs need it."""

from collections.abc import Mapping
from typing import NamedTuple

from protocol.crypto.challenge import Binding
from protocol.crypto.equations import FalseProof, Proof, hold
from protocol.crypto.group import POINT_SIZE, Point, decode_points
from protocol.crypto.proofs import RevealClaim
from protocol.identity import Entropy
from protocol.wire import Message


class PackedHandOver(Message, frozen=True):
    """It holds all that its proof is about, so it is true or false alike at every step of every line."""

    key: bytes
    a: bytes  # The first half of each card's table copy.
    shares: bytes
    proof: Proof


class HandOver(NamedTuple):
    """Shares that are proved. They lift a layer only from copies that do bear this key and one of these A."""

    key: Point
    shares: Mapping[Point, Point]  # x·A, by A.


def read_hand_over(packed: PackedHandOver, binding: Binding, entropy: Entropy) -> HandOver:
    """Raises `Malformed` or `FalseProof`."""
    (key,) = decode_points(packed.key, 1)
    count = max(1, len(packed.a) // POINT_SIZE)
    a, shares = decode_points(packed.a, count), decode_points(packed.shares, count)
    if not hold(RevealClaim(key, a, shares).equations(packed.proof, binding), entropy):
        raise FalseProof
    return HandOver(key, dict(zip(a, shares, strict=True)))
