"""A second verifier of the deal, which follows docs/protocol.md line by line to show that the page is enough.

It shares no code with `protocol/` and uses no curve library. Only the rules are the engine's.
"""

import hashlib
import re
from functools import cache, reduce
from math import prod
from pathlib import Path

import msgpack

from engine import Choose, Hand, Mix, Reveal, Show, Shuffle

PAGE = (Path(__file__).parents[2] / "docs" / "protocol.md").read_text(encoding="utf-8")
WORDS = " ".join(re.findall(r"^[0-9a-f]{2}  (.+)$", PAGE, re.MULTILINE)).split()


def constant(name):
    return bytes.fromhex(re.search(rf"^{name} = ([0-9A-F ]+)$", PAGE, re.MULTILINE)[1])


P, Q = int.from_bytes(constant("p")), int.from_bytes(constant("q"))


class Unreadable(Exception):
    pass


def need(condition):
    if not condition:
        raise Unreadable


def tag(name):
    return b"dealerless/1/" + name.encode() + b"\0"


def part(data):
    return len(data).to_bytes(4) + data


def plus(one, other):
    """Points are (x, y), and the identity is None."""
    if not one or not other:
        return one or other
    (x_1, y_1), (x_2, y_2) = one, other
    if x_1 == x_2 and y_1 != y_2:
        return None
    slope = (3 * x_1**2 * pow(2 * y_1, -1, P) if one == other else (y_2 - y_1) * pow(x_2 - x_1, -1, P)) % P
    x = (slope**2 - x_1 - x_2) % P
    return x, (slope * (x_1 - x) - y_1) % P


def dot(scalars, points):
    """Σ scalar·point, four bits at a time."""
    terms, total = [(scalar % Q, point) for scalar, point in zip(scalars, points, strict=True)], None
    for shift in range(252, -1, -4):
        buckets = {}
        for scalar, point in terms:
            if digit := scalar >> shift & 15:
                buckets[digit] = plus(buckets.get(digit), point)
        for bit in (8, 4, 2, 1):
            total = reduce(plus, (buckets[digit] for digit in buckets if digit & bit), plus(total, total))
    return total


def less(point, others):
    return reduce(plus, ((x, P - y) for x, y in others), point)


def lifted(x, odd):
    y = pow(x**3 + 7, (P + 1) // 4, P)
    return (x, y if y % 2 == odd else P - y) if (y * y - x**3 - 7) % P == 0 else None


def encoded(points):
    return b"".join(bytes([2 + p[1] % 2]) + p[0].to_bytes(32) if p else bytes(33) for p in points)


def read_points(data, count):
    need(len(data) == 33 * count)
    pieces = [(data[at], int.from_bytes(data[at + 1 : at + 33])) for at in range(0, len(data), 33)]
    points = [first in (2, 3) and x < P and lifted(x, first - 2) for first, x in pieces]
    need(all(points))
    return points


def read_scalars(data, count):
    scalars = [int.from_bytes(data[at : at + 32]) for at in range(0, len(data), 32)]
    need(len(data) == 32 * count and all(scalar < Q for scalar in scalars))
    return scalars


(G,) = read_points(constant("G"), 1)


@cache
def point(name, k):
    hashed = hashlib.sha512(tag(name) + k.to_bytes(4)).digest()
    u, t = int.from_bytes(hashed[:32]) % P, int.from_bytes(hashed[32:]) % P
    odd, u, t = t % 2, u or 1, t or 1
    t = t if (u**3 + t**2 + 7) % P else 2 * t
    v = (u**3 + 7 - t**2) * pow(2 * t, -1, P)
    w = (v + t) * pow(pow(-3, (P + 1) // 4, P) * u, -1, P)
    ratio, half = v * pow(w, -1, P), pow(2, -1, P)
    return next(
        filter(None, (lifted(x % P, odd) for x in (u + 4 * w**2, (-ratio - u) * half, (ratio - u) * half)))
    )


def com(values, blinding):
    return dot([blinding, *values], [point("point/generator", k) for k in range(len(values) + 1)])


class Hash:
    def __init__(self, name, place, *lists):
        self.h = tag(name) + b"".join(map(part, place))
        for points in lists:
            self.absorb(points)

    def absorb(self, points):
        self.h += part(encoded(points))
        return self

    def draw(self, name):
        self.h += part(name.encode())
        return int.from_bytes(hashlib.sha512(self.h).digest()) % Q


def key_holds(place, proof, key):
    (r,), (x,) = read_points(proof[0], 1), read_scalars(proof[1], 1)
    e = Hash("proof/key", place, [key], [r]).draw("e")
    return dot([1, e], [r, key]) == dot([x], [G])


def reveal_holds(place, proof, key, a, s):
    (r_x, r_s), (x,) = read_points(proof[0], 2), read_scalars(proof[1], 1)
    h = Hash("proof/reveal", place, [key], a, s)
    w = [h.draw("w") for _ in a]
    e = h.absorb([r_x, r_s]).draw("e")
    return dot([1, e], [r_x, key]) == dot([x], [G]) and dot([1, e], [r_s, dot(w, s)]) == dot([x], [dot(w, a)])


def show_holds(place, proof, key, recipient, a, t, s):
    (r_x, r_t, r_s), (x, mask) = read_points(proof[0], 3), read_scalars(proof[1], 2)
    h = Hash("proof/show", place, [key], [recipient], a, t, s)
    w = [h.draw("w") for _ in a]
    e = h.absorb([r_x, r_t, r_s]).draw("e")
    return (
        dot([1, e], [r_x, key]) == dot([x], [G])
        and dot([1, e], [r_t, dot(w, t)]) == dot([mask], [G])
        and dot([1, e], [r_s, dot(w, s)]) == dot([x, -mask], [dot(w, a), recipient])
    )


def shuffle_holds(place, proof, key, inputs, outputs):
    """A deck is the flat list A_1, B_1, A_2, B_2 and so on."""
    n = len(inputs) // 2
    c_a, c_b, c_m, c_k, c_1, c_2, e_a, e_b = read_points(proof[0], 8)
    *vectors, t, s, r, u = read_scalars(proof[1], 3 * n + 4)
    d, p, b = (vectors[at : at + n] for at in (0, n, 2 * n))
    h = Hash("proof/shuffle", place, [key], inputs, outputs)
    x = h.absorb([c_a]).draw("x")
    y, z = h.absorb([c_b]).draw("y"), h.draw("z")
    e = h.absorb([c_m, c_k, c_1, c_2, e_a, e_b]).draw("e")
    powers = [e * pow(x, i, Q) for i in range(1, n + 1)]
    return (
        p[0] == d[0]
        and p[-1] == e * prod(y * i + pow(x, i, Q) - z for i in range(1, n + 1)) % Q
        and dot([e * y, e, 1], [c_a, c_b, c_m]) == com([d_i + e * z for d_i in d], t)
        and dot([e, 1], [c_2, c_1]) == com([e * p[i + 1] - p[i] * d[i + 1] for i in range(n - 1)], s)
        and dot([e, 1], [c_b, c_k]) == com(b, r)
        and dot([1, *powers], [e_a, *inputs[::2]]) == dot([u, *b], [G, *outputs[::2]])
        and dot([1, *powers], [e_b, *inputs[1::2]]) == dot([u, *b], [key, *outputs[1::2]])
    )


def deal_words(deck):
    return " ".join(
        WORDS[byte] for byte in hashlib.sha256(tag("deal/words") + part(encoded(deck))).digest()[:3]
    )


class Stranger:
    """Follows an honest hand's log to its end, and fails an assertion wherever it would have differed."""

    def __init__(self, terms, players, first, log):
        self.players, self.log, self.seats = players, list(log), range(1, len(players) + 1)
        self.keys, self.faces, self.public, self.table, self.personal = {}, {}, {}, {}, {}
        self.mover = self.words = None
        for seat, place, (points, proof) in self.step("key", self.seats):
            (self.keys[seat],) = read_points(points, 1)
            assert key_holds(place, proof, self.keys[seat])
        if first is None:
            self.shuffle("point/cut", self.seats, self.seats)
            (first,) = self.reveal([1])
            self.public, self.table = {}, {}
        self.hand = Hand(terms, len(players), first, [0] * len(players))
        while self.hand.request:
            self.answer(self.hand.request)
        assert not self.log

    def answer(self, request):
        match request:
            case Choose():
                return self.hand.play(*self.choose(request.seat))
            case Reveal():
                return self.hand.revealed(self.reveal(request.cards))
            case Shuffle():
                deck = self.shuffle("point/card", request.faces, request.cards)
                self.words = self.words or deal_words(deck)
            case Mix():
                self.mix(request.seat, request.old, request.cards)
            case Show():
                self.show(request.cards)
        return self.hand.done()

    def step(self, kind, awaited):
        if not awaited:
            return []
        found, context, payloads = self.log.pop(0)
        assert (found, sorted(payloads)) == (kind, list(awaited))
        return [
            (seat, (*context, self.players[seat - 1]), msgpack.unpackb(payloads[seat])) for seat in awaited
        ]

    def source(self, card):
        """A, B and the seats with a layer."""
        if copies := self.personal.get(card):
            seat = self.mover if self.mover in copies else list(copies)[-1]
            return *copies[seat], [seat]
        return *self.table[card], self.seats

    def shuffle(self, name, faces, cards):
        joint, points = reduce(plus, self.keys.values()), [point(name, card) for card in cards]
        self.faces.update(zip(points, faces, strict=True))
        decks = [[half for m in points for half in (G, plus(m, joint))]]
        for seat in self.seats:
            decks.append(read_points(self.step("shuffle", [seat])[0][2], 2 * len(cards)))
        for seat, place, proof in self.step("proof", self.seats):
            assert shuffle_holds(place, proof, joint, decks[seat - 1], decks[seat])
        self.table.update((card, decks[-1][2 * j : 2 * j + 2]) for j, card in enumerate(cards))
        return decks[-1]

    def mix(self, seat, old, cards):
        key, inputs = self.keys[seat], []
        for card in old:
            inputs += (G, plus(self.public[card], key)) if card in self.public else self.personal[card][seat]
        ((_, place, (points, proof)),) = self.step("mix", [seat])
        outputs = read_points(points, len(inputs))
        assert shuffle_holds(place, proof, key, inputs, outputs)
        self.personal.update((card, {seat: outputs[2 * j : 2 * j + 2]}) for j, card in enumerate(cards))

    def show(self, cards):
        sources = {r: {c: self.source(c) for c in cards[r] if c not in self.public} for r in sorted(cards)}
        owed, pairs = {}, {}
        for r in sources:
            for card, (a, _, layers) in sources[r].items():
                for seat in set(layers) - {r}:
                    owed.setdefault(seat, {}).setdefault(r, {})[card] = a
        for seat, place, parts in self.step("show", sorted(owed)):
            for (r, a), (points, proof) in zip(owed[seat].items(), parts, strict=True):
                both = read_points(points, 2 * len(a))
                t, s = both[::2], both[1::2]
                assert show_holds(place, proof, self.keys[seat], self.keys[r], list(a.values()), t, s)
                for card, *pair in zip(a, t, s, strict=True):
                    pairs.setdefault((r, card), []).append(pair)
        for r in sources:
            for card, (a, b, layers) in sources[r].items():
                t, s = zip(*pairs[r, card], strict=True)
                self.personal.setdefault(card, {})[r] = (
                    reduce(plus, t, a if r in layers else None),
                    less(b, s),
                )

    def reveal(self, cards):
        sources = {card: self.source(card) for card in cards if card not in self.public}
        awaited = sorted({seat for _, _, layers in sources.values() for seat in layers})
        self.open(sources, self.step("reveal", awaited))
        return [self.faces[self.public[card]] for card in cards]

    def open(self, sources, entries):
        self.public.update((card, b) for card, (_, b, _) in sources.items())
        for seat, place, (points, proof) in entries:
            owed = {card: a for card, (a, _, layers) in sources.items() if seat in layers}
            shares = read_points(points, len(owed))
            assert reveal_holds(place, proof, self.keys[seat], list(owed.values()), shares)
            self.public.update((c, less(self.public[c], [s])) for c, s in zip(owed, shares, strict=True))

    def choose(self, seat):
        ((_, place, (name, shares)),) = self.step("move", [seat])
        move, self.mover = self.hand.find(name), seat
        sources = {card: self.source(card) for card in move.shows if card not in self.public}
        assert bool(sources) == bool(shares)
        self.open(sources, [(seat, place, shares)] if shares else [])
        return move, [self.faces[self.public[card]] for card in move.shows]
