"""Leaves: a player's signed consent to retire from one hand, at a price of up to so much."""

from typing import Annotated

import msgspec

from protocol.identity import SIGNATURE_SIZE, Identity, is_signed
from protocol.wire import Count, Hash, Message, pack


class Leave(Message, frozen=True):
    hand: Hash  # Of the call that dealt it.
    most: Count
    signature: Annotated[bytes, msgspec.Meta(min_length=SIGNATURE_SIZE, max_length=SIGNATURE_SIZE)]

    def is_by(self, key: bytes) -> bool:
        return is_signed(key, "leave", pack((self.hand, self.most)), self.signature)

    def covers(self, hand: bytes, price: int) -> bool:
        """A price is below zero where the highest tally wins, and above it where the lowest does."""
        return hand == self.hand and abs(price) <= self.most


def sign_leave(identity: Identity, hand: bytes, most: int) -> Leave:
    return Leave(hand, most, identity.sign("leave", pack((hand, most))))
