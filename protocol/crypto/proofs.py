"""The three small proofs: of a key (Schnorr), of a reveal (Chaum–Pedersen) and of a show.

Each is a statement that the key's owner can `prove`, and whose `equations` anyone can check. Letters are
those of docs/spec/protocol.md.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from protocol.crypto.equations import Binding, Challenges, Equation, Proof
from protocol.crypto.group import (
    G,
    Point,
    Term,
    decode_points,
    decode_scalars,
    encode_points,
    encode_scalars,
    random_scalar,
    secret_sum,
    times,
)
from protocol.identity import Entropy


class KeyClaim(NamedTuple):
    """The prover knows x with X = x·G, so it can't have built its key from the others' keys."""

    key: Point

    def prove(self, x: int, binding: Binding, entropy: Entropy) -> Proof:
        k = random_scalar(entropy)
        commitments = [times(k, G)]
        e = _challenge(self.challenges(binding), commitments)
        return Proof(encode_points(commitments), encode_scalars([k + e * x]))

    def equations(self, proof: Proof, binding: Binding) -> Iterator[Equation]:
        (r,) = commitments = decode_points(proof.points, 1)
        (x,) = decode_scalars(proof.scalars, 1)
        e = _challenge(self.challenges(binding), commitments)
        yield [(1, r), (e, self.key), (-x, G)]

    def challenges(self, binding: Binding) -> Challenges:
        challenges = Challenges("proof/key", binding)
        challenges.absorb([self.key])
        return challenges


class RevealClaim(NamedTuple):
    """X = x·G, and S = x·A for each card."""

    key: Point
    a: Sequence[Point]
    s: Sequence[Point]

    def prove(self, x: int, binding: Binding, entropy: Entropy) -> Proof:
        challenges, w = self.challenges(binding)
        k = random_scalar(entropy)
        commitments = [times(k, G), secret_sum(_weigh(k, w, self.a))]
        e = _challenge(challenges, commitments)
        return Proof(encode_points(commitments), encode_scalars([k + e * x]))

    def equations(self, proof: Proof, binding: Binding) -> Iterator[Equation]:
        r_x, r_s = commitments = decode_points(proof.points, 2)
        (x,) = decode_scalars(proof.scalars, 1)
        challenges, w = self.challenges(binding)
        e = _challenge(challenges, commitments)
        yield [(1, r_x), (e, self.key), (-x, G)]
        yield [(1, r_s), *_weigh(e, w, self.s), *_weigh(-x, w, self.a)]

    def challenges(self, binding: Binding) -> tuple[Challenges, list[int]]:
        challenges = Challenges("proof/reveal", binding)
        challenges.absorb([self.key])
        challenges.absorb(self.a)
        challenges.absorb(self.s)
        return challenges, [challenges.draw("w") for _ in self.a]


class ShowClaim(NamedTuple):
    """X = x·G, and for each card some t with T = t·G and S = x·A − t·X_r."""

    key: Point
    recipient: Point
    a: Sequence[Point]
    t: Sequence[Point]
    s: Sequence[Point]

    def prove(self, x: int, masks: Sequence[int], binding: Binding, entropy: Entropy) -> Proof:
        challenges, w = self.challenges(binding)
        t = sum(weight * mask for weight, mask in zip(w, masks, strict=True))
        k_x, k_t = random_scalar(entropy), random_scalar(entropy)
        r_s = secret_sum([*_weigh(k_x, w, self.a), (-k_t, self.recipient)])
        commitments = [times(k_x, G), times(k_t, G), r_s]
        e = _challenge(challenges, commitments)
        return Proof(encode_points(commitments), encode_scalars([k_x + e * x, k_t + e * t]))

    def equations(self, proof: Proof, binding: Binding) -> Iterator[Equation]:
        r_x, r_t, r_s = commitments = decode_points(proof.points, 3)
        x, t = decode_scalars(proof.scalars, 2)
        challenges, w = self.challenges(binding)
        e = _challenge(challenges, commitments)
        yield [(1, r_x), (e, self.key), (-x, G)]
        yield [(1, r_t), *_weigh(e, w, self.t), (-t, G)]
        yield [(1, r_s), *_weigh(e, w, self.s), *_weigh(-x, w, self.a), (t, self.recipient)]

    def challenges(self, binding: Binding) -> tuple[Challenges, list[int]]:
        challenges = Challenges("proof/show", binding)
        challenges.absorb([self.key])
        challenges.absorb([self.recipient])
        challenges.absorb(self.a)
        challenges.absorb(self.t)
        challenges.absorb(self.s)
        return challenges, [challenges.draw("w") for _ in self.a]


def _challenge(challenges: Challenges, commitments: Sequence[Point]) -> int:
    challenges.absorb(commitments)
    return challenges.draw("e")


def _weigh(factor: int, weights: Sequence[int], points: Sequence[Point]) -> list[Term]:
    """factor·Σ w·P. The weights are hashed over all the cards, so errors in two of them can't cancel."""
    return [(factor * weight, point) for weight, point in zip(weights, points, strict=True)]
