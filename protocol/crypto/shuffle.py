"""The verifier's side of a shuffle: Bayer–Groth with a single row.

Letters are those of docs/spec/protocol.md. A response bears the name of the secret that it hides.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from protocol.crypto.equations import Binding, Challenges, Equation, FalseProof, Proof
from protocol.crypto.group import (
    Cipher,
    G,
    Point,
    Q,
    Term,
    decode_points,
    decode_scalars,
    halves,
    hashed_point,
)


class ShuffleClaim(NamedTuple):
    """`outputs` are `inputs` in some order, each masked again under `key`. There are two or more."""

    key: Point
    inputs: Sequence[Cipher]
    outputs: Sequence[Cipher]

    def equations(self, proof: Proof, binding: Binding) -> Iterator[Equation]:
        n = len(self.inputs)
        c_a, c_b, *rest = decode_points(proof.points, 8)
        c_m, c_k, c_1, c_2, e_a, e_b = rest
        *vectors, t, s, r, u = decode_scalars(proof.scalars, 3 * n + 4)
        d, p, b = vectors[:n], vectors[n : 2 * n], vectors[2 * n :]

        challenges = self.challenges(binding)
        x = first_challenge(challenges, c_a)
        y, z = second_challenges(challenges, c_b)
        e = last_challenge(challenges, rest)
        x_to = powers(x, n)

        # The product argument: the pairs (π(i), b_i) are the pairs (i, x^i) in some order.
        if p[0] != d[0]:
            raise FalseProof
        if p[-1] != e * products([y * i + x_to[i] - z for i in range(1, n + 1)])[-1] % Q:
            raise FalseProof
        yield [(-e * y, c_a), (-e, c_b), (-1, c_m), *commitment([d_i + e * z for d_i in d], t)]
        yield [(-e, c_2), (-1, c_1), *commitment([e * p[i + 1] - p[i] * d[i + 1] for i in range(n - 1)], s)]

        # The multi-exponentiation argument. The halves stay apart: under one weight, errors could cancel.
        yield [(-e, c_b), (-1, c_k), *commitment(b, r)]
        before = [(-e * power, cipher) for power, cipher in zip(x_to[1:], self.inputs, strict=True)]
        ciphers = [*before, *zip(b, self.outputs, strict=True)]
        yield [(-1, e_a), (u, G), *((scalar, cipher.a) for scalar, cipher in ciphers)]
        yield [(-1, e_b), (u, self.key), *((scalar, cipher.b) for scalar, cipher in ciphers)]

    def challenges(self, binding: Binding) -> Challenges:
        challenges = Challenges("proof/shuffle", binding)
        challenges.absorb([self.key])
        challenges.absorb(halves(self.inputs))
        challenges.absorb(halves(self.outputs))
        return challenges


def first_challenge(challenges: Challenges, c_a: Point) -> int:
    challenges.absorb([c_a])
    return challenges.draw("x")


def second_challenges(challenges: Challenges, c_b: Point) -> tuple[int, int]:
    challenges.absorb([c_b])
    return challenges.draw("y"), challenges.draw("z")


def last_challenge(challenges: Challenges, rest: Sequence[Point]) -> int:
    challenges.absorb(rest)
    return challenges.draw("e")


def commitment(values: Sequence[int], blinding: int) -> list[Term]:
    """The terms of com(v; r) = r·H + Σ v_i·H_i."""
    return [(scalar, hashed_point("point/generator", i)) for i, scalar in enumerate([blinding, *values])]


def powers(x: int, n: int) -> list[int]:
    """x^0 to x^n."""
    return products([1] + [x] * n)


def products(factors: Sequence[int]) -> list[int]:
    """The product of the first factor, of the first two, and so on."""
    running, product = [], 1
    for factor in factors:
        product = product * factor % Q
        running.append(product)
    return running
