"""A second verifier of the deal, which follows its specification line by line to show that it is enough.

It shares no code with `protocol/` and uses no curve library. Only the rules are the engine's.
"""

import hashlib
import re
from contextlib import suppress
from functools import cache, reduce
from math import prod
from pathlib import Path

import msgpack

from engine import IllegalMove
from engine.rules.hand import Hand
from engine.rules.requests import Choose, Mix, Remake, Reveal, Show, Shuffle

PAGE = (Path(__file__).parents[3] / "docs/spec/protocol.md").read_text(encoding="utf-8")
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


def projective_plus(one, other):
    """(x, y, z) stands for (x/z, y/z), so nothing is divided. Renes, Costello and Batina's complete sum."""
    (x_1, y_1, z_1), (x_2, y_2, z_2) = one, other
    xx, yy, zz = 3 * x_1 * x_2 % P, y_1 * y_2 % P, 21 * z_1 * z_2 % P
    xy, yz, xz = (x_1 * y_2 + x_2 * y_1) % P, (y_1 * z_2 + y_2 * z_1) % P, 21 * (x_1 * z_2 + x_2 * z_1) % P
    low, high = yy - zz, yy + zz
    return (xy * low - yz * xz) % P, (high * low + xx * xz) % P, (yz * high + xx * xy) % P


def dot(scalars, points):
    """Σ scalar·point."""
    return summed(
        tuple((scalar % Q, (*each, 1)) for scalar, each in zip(scalars, points, strict=True) if each)
    )


@cache  # Many vectors begin with the same steps.
def summed(terms):
    """Four bits at a time."""
    total = (0, 1, 0)
    for shift in range(252, -1, -4):
        buckets = {}
        for scalar, point in terms:
            if digit := scalar >> shift & 15:
                buckets[digit] = projective_plus(buckets[digit], point) if digit in buckets else point
        for bit in (8, 4, 2, 1):
            total = reduce(
                projective_plus, [total, total, *(buckets[each] for each in buckets if each & bit)]
            )
    x, y, z = total
    return (x * pow(z, -1, P) % P, y * pow(z, -1, P) % P) if z else None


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


def denial_holds(place, proof, key, move, forbidden, copies, tags):
    """`copies` is the flat list A_1, B_1, A_2, B_2 and so on."""
    n = len(forbidden)
    (r_z, r_y, r_t), (z, y) = read_points(proof[0], 3), read_scalars(proof[1], 2)
    h = Hash("proof/denial", place)
    h.h += part(move.encode())
    h.absorb([key]).absorb(forbidden).absorb(copies).absorb(tags)
    w = [h.draw("w") for _ in tags[1:]]
    e = h.absorb([r_z, r_y, r_t]).draw("e")
    plain, layers = dot(w, [*forbidden, *copies[1::2]]), dot(w[n:], copies[::2])
    return (
        not set(tags[1 : 1 + n]) & set(tags[1 + n :])
        and dot([1, e], [r_z, tags[0]]) == dot([z], [G])
        and dot([1, z], [r_y, key]) == dot([y], [G])
        and dot([1, e], [r_t, dot(w, tags[1:])]) == dot([z, -y], [plain, layers])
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


def parsed(data, shape):
    """A shape is a type, a list of shapes, `[shape, ...]` for any number of one, or a tuple of choices."""
    try:
        value = msgpack.unpackb(data, max_array_len=1024, max_map_len=0, max_ext_len=0)
    except ValueError:
        raise Unreadable from None
    need(fits(value, shape) and msgpack.packb(value) == data)
    return value


def fits(value, shape):
    if isinstance(shape, tuple):
        return any(fits(value, choice) for choice in shape)
    if not isinstance(shape, list):
        return type(value) is shape
    if type(value) is not list:
        return False
    shapes = shape[:1] * len(value) if shape[-1] is ... else shape
    return len(value) == len(shapes) and all(map(fits, value, shapes))


PROOF = [bytes, bytes]
PROVED = [bytes, PROOF]


class HandVerifier:
    """One hand. Each step is its kind, the seats awaited, and a function that judges one seat's payload."""

    def __init__(self, terms, players, first, tally, match=None):
        self.match = match
        self.players, self.first, self.seats = players, first, range(1, len(players) + 1)
        self.keys, self.faces, self.public, self.table, self.personal = {}, {}, {}, {}, {}
        self.mover = self.words = self.hand = None
        self.shuffled_as = {}
        self.script = self.run(terms, tally)
        self.advance(None)

    def read(self, seat, payload, table, previous):
        """What the payload adds to the hand. It raises `Unreadable`, and changes nothing."""
        return self.reader(seat, (table, previous, self.players[seat - 1]), payload)

    def advance(self, values):
        self.kind, self.awaited, self.reader = None, [], None
        with suppress(StopIteration):
            self.kind, self.awaited, self.reader = self.script.send(values)

    def run(self, terms, tally):
        self.keys = yield "key", list(self.seats), self.key
        if self.first is None:
            yield from self.shuffle("point/cut", self.seats, self.seats)
            (self.first,) = yield from self.reveal([1])
            self.public, self.table = {}, {}
        self.hand = Hand(terms, len(self.players), self.first, tally, self.match)
        yield from self.play(self.hand)

    def prices(self, seats):
        """What each of these seats pays if they retire together now."""
        return self.hand.prices(seats) if self.hand else dict.fromkeys(seats, 0)

    def unplayed(self, seats):
        """By seat, the changes to the tally if the hand is given up, and these and the retired pay."""
        return self.hand.unplayed(seats) if self.hand else (0,) * len(self.players)

    def dealt(self):
        return bool(self.words and self.awaited)

    def can_go_on(self, seats):
        return self.dealt() and self.hand.can_go_on(seats)

    def stop(self, seats):
        """Retires these seats under version 3."""
        need(self.can_go_on(seats))
        self.hand.stop(seats)
        self.go_on_without(seats)

    def retire(self, leavers):
        """Under version 2. `leavers` has each seat's hand-over: its key, and its share for each A."""
        need(self.hand)
        handed = {}
        for seat, (key, shares) in leavers.items():
            cards = self.table if key == self.keys[seat] else ()
            handed[seat] = [
                card for card in cards if card not in self.public and self.table[card][0] in shares
            ]
            for card in handed[seat]:
                a, b, layers = self.table[card]
                self.table[card] = a, less(b, [shares[a]]), [each for each in layers if each != seat]
        try:
            self.hand.retire(handed)
        except IllegalMove:
            raise Unreadable from None
        self.go_on_without(leavers)

    def go_on_without(self, leavers):
        self.seats = [seat for seat in self.seats if seat not in leavers]
        self.script = self.play(self.hand)
        self.advance(None)

    def play(self, hand):
        while request := hand.request:
            match request:
                case Choose():
                    move, faces, points = (yield "move", [request.seat], self.move)[request.seat]
                    self.mover = request.seat
                    self.public |= points
                    hand.play(move, faces)
                    continue
                case Reveal():
                    hand.revealed((yield from self.reveal(request.cards)))
                    continue
                case Shuffle():
                    deck = yield from self.shuffle("point/card", request.faces, request.cards)
                    self.words = self.words or deal_words(deck)
                    self.shuffled_as.update(zip(request.cards, request.faces, strict=True))
                case Mix():
                    yield from self.mix(request.seat, request.old, request.cards)
                case Show():
                    yield from self.show(request.cards)
                case Remake():
                    yield from self.remake(request.cards)
            hand.done()

    def key(self, seat, place, payload):
        points, proof = parsed(payload, PROVED)
        (key,) = read_points(points, 1)
        need(key_holds(place, proof, key))
        return key

    def source(self, card, mover):
        """A, B and the seats with a layer."""
        if copies := {seat: copy for seat, copy in self.personal.get(card, {}).items() if seat in self.seats}:
            seat = mover if mover in copies else list(copies)[-1]
            return *copies[seat], [seat]
        return self.table[card]

    def sources(self, cards, mover):
        return {card: self.source(card, mover) for card in cards if card not in self.public}

    def shuffle(self, name, faces, cards):
        points = [point(name, card) for card in cards]
        self.faces.update(zip(points, faces, strict=True))
        if len(cards) < 2:
            self.public.update(zip(cards, points, strict=True))
            return []
        deck = yield from self.shuffled(points)
        self.table.update((card, (*deck[2 * j : 2 * j + 2], self.seats)) for j, card in enumerate(cards))
        return deck

    def shuffled(self, points):
        joint = reduce(plus, map(self.keys.get, self.seats))
        decks = [[half for m in points for half in (G, plus(m, joint))]]

        def deck(seat, place, payload):
            return read_points(parsed(payload, bytes), 2 * len(points))

        def proof(seat, place, payload):
            turn = self.seats.index(seat)
            need(shuffle_holds(place, parsed(payload, PROOF), joint, decks[turn], decks[turn + 1]))

        if len(points) >= 2:
            for seat in self.seats:
                decks.append((yield "shuffle", [seat], deck)[seat])
            yield "proof", list(self.seats), proof
        return decks[-1]

    def remake(self, cards):
        hidden = [card for card in cards if card not in self.public]
        seen = [card for card in hidden if set(self.personal.get(card, ())) & set(self.seats)]
        points = [m for card in cards if (m := point("point/card", card)) not in self.public.values()]
        deck = yield from self.shuffled(points)
        fresh = [(a, b, self.seats) for a, b in zip(deck[::2], deck[1::2], strict=True)]
        if seen:
            tags = yield from self.tags([*fresh, *self.sources(seen, self.mover).values()])
            fresh = [copy for j, copy in enumerate(fresh) if tags[j] not in tags[len(fresh) :]]
        self.table.update(zip([card for card in hidden if card not in seen], fresh, strict=True))

    def tags(self, copies):
        halves = [half for a, b, _ in copies for half in (a, b)]

        def read(seat, place, payload):
            points, proof = parsed(payload, PROVED)
            z, *products = read_points(points, 1 + len(halves))
            need(reveal_holds(place, proof, z, halves, products))
            return products

        products = yield "blind", list(self.seats), read
        sums = [reduce(plus, column) for column in zip(*products.values(), strict=True)]
        blinded = {j: (*sums[2 * j : 2 * j + 2], layers) for j, (_, _, layers) in enumerate(copies)}
        return list((yield from self.opened(blinded)).values())

    def held(self, seat, cards):
        copies = (
            (G, plus(self.public[card], self.keys[seat]))
            if card in self.public
            else self.personal[card][seat]
            for card in cards
        )
        return [half for copy in copies for half in copy]

    def mix(self, seat, old, cards):
        key, inputs = self.keys[seat], self.held(seat, old)

        def read(seat, place, payload):
            points, proof = parsed(payload, PROVED)
            outputs = read_points(points, len(inputs))
            need(shuffle_holds(place, proof, key, inputs, outputs))
            return outputs

        outputs = (yield "mix", [seat], read)[seat]
        self.personal.update((card, {seat: outputs[2 * j : 2 * j + 2]}) for j, card in enumerate(cards))

    def show(self, cards):
        sources, owed = {r: self.sources(cards[r], self.mover) for r in sorted(cards)}, {}
        for r in sources:
            for card, (a, _, layers) in sources[r].items():
                for seat in set(layers) - {r}:
                    owed.setdefault(seat, {}).setdefault(r, {})[card] = a

        def read(seat, place, payload):
            parts, pairs = parsed(payload, [PROVED, ...]), {}
            need(len(parts) == len(owed[seat]))
            for (r, a), (points, proof) in zip(owed[seat].items(), parts, strict=True):
                both = read_points(points, 2 * len(a))
                t, s = both[::2], both[1::2]
                need(show_holds(place, proof, self.keys[seat], self.keys[r], list(a.values()), t, s))
                pairs |= {(r, card): pair for card, *pair in zip(a, t, s, strict=True)}
            return pairs

        pairs = (yield "show", sorted(owed), read) if owed else {}
        for r in sources:
            for card, (a, b, layers) in sources[r].items():
                t, s = zip(*(pairs[seat][r, card] for seat in set(layers) - {r}), strict=True)
                copy = reduce(plus, t, a if r in layers else None), less(b, s)
                self.personal.setdefault(card, {})[r] = copy

    def reveal(self, cards):
        self.public |= yield from self.opened(self.sources(cards, self.mover))
        return [self.faces[self.public[card]] for card in cards]

    def opened(self, sources):
        def read(seat, place, payload):
            return self.shares(sources, seat, place, *parsed(payload, PROVED))

        awaited = sorted({seat for _, _, layers in sources.values() for seat in layers})
        shares = (yield "reveal", awaited, read) if awaited else {}
        return {card: less(b, [shares[seat][card] for seat in on]) for card, (_, b, on) in sources.items()}

    def shares(self, sources, seat, place, points, proof):
        owed = {card: a for card, (a, _, layers) in sources.items() if seat in layers}
        shares = read_points(points, len(owed))
        need(reveal_holds(place, proof, self.keys[seat], list(owed.values()), shares))
        return dict(zip(owed, shares, strict=True))

    def move(self, seat, place, payload):
        start = [str, (PROVED, type(None))]
        name, proved, *rest = parsed(payload, (start, [*start, [PROVED, ...]]))
        need(rest != [[]])
        try:
            move = self.hand.find(name)
        except IllegalMove:
            raise Unreadable from None
        sources = self.sources(move.shows, seat)
        need(
            all(list(layers) == [seat] for _, _, layers in sources.values()) and bool(sources) == bool(proved)
        )
        shares = self.shares(sources, seat, place, *proved) if proved else {}
        points = {card: less(sources[card][1], [share]) for card, share in shares.items()}
        faces = [self.faces[(self.public | points)[card]] for card in move.shows]
        try:
            denials, proofs = self.hand.denials(move, faces), rest[0] if rest else []
        except IllegalMove:
            raise Unreadable from None
        need(len(proofs) == len(denials))
        for (cards, forbidden), (tags, proof) in zip(denials, proofs, strict=True):
            f = [
                point("point/card", card)
                for card in sorted(self.shuffled_as)
                if self.shuffled_as[card] in forbidden
            ]
            copies = self.held(seat, sorted(cards))
            tags = read_points(tags, 1 + len(f) + len(cards))
            need(denial_holds(place, proof, self.keys[seat], name, f, copies, tags))
        return move, faces, points
