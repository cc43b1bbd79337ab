"""The hand-over of version 2: a leaver lifted its layer from hidden cards. Only stored logs need it."""

from collections.abc import Mapping
from typing import NamedTuple

from engine import IllegalMove
from engine.rules.cards import Card, Seat
from protocol.crypto.equations import Binding, FalseProof, Proof, hold
from protocol.crypto.group import POINT_SIZE, Cipher, Point, decode_points, subtract
from protocol.crypto.proofs import RevealClaim
from protocol.deal.deal import Deal
from protocol.deal.deck import Copy, Deck
from protocol.identity import Entropy
from protocol.wire import Message

RETIRE = " retire"  # As `STOP`, with "seat card card ..." for each seat and the cards that it handed over.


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


def retire(deal: Deal, leavers: Mapping[Seat, HandOver | None]) -> None:
    """Goes on without these seats, or raises `IllegalMove` and changes nothing."""
    if deal.hand is None:
        raise IllegalMove("No cards are dealt.")
    deck, asked = deal.deck, deal.hand.asked
    shares = {seat: lifted(deck, seat, leavers[seat]) for seat in sorted(leavers)}
    deal.hand.retire(shares)
    for seat in shares:
        for card, share in shares[seat].items():
            (a, b), layers = deck.table[card]
            deck.table[card] = Copy(Cipher(a, subtract(b, share)), tuple(s for s in layers if s != seat))
    handed = (" ".join(map(str, [seat, *shares[seat]])) for seat in shares)
    deal.go_on_without(shares, (RETIRE, (str(asked), *handed)))


def lifted(deck: Deck, seat: Seat, hand_over: HandOver | None) -> dict[Card, Point]:
    """The share that a hand-over gives for each hidden card whose table copy bears that seat's layer."""
    shares = hand_over.shares if hand_over and hand_over.key == deck.keys[seat] else {}
    return {
        card: shares[a]
        for card, ((a, _), layers) in deck.table.items()
        if a in shares and seat in layers and card not in deck.public
    }
