"""Mal tries to gain by another's leaving, or by their own: in the call, in the re-making, or at a reveal."""

from functools import partial

import pytest
from msgspec.structs import replace

from engine import Choice, make_terms
from p2p.storage.journal import Signed, open_journal
from protocol.crypto.group import POINT_SIZE
from protocol.deal.phases import Proved
from protocol.log.entries import recall_entry
from protocol.log.transcript import STEP
from protocol.wire import pack, unpack
from tests.dishonest.evening import Evening
from tests.engine.small_games import Stud, registered
from tests.protocol.log.scribe import record, verify
from tests.sim.crook import _bend
from tests.sim.game import KNOCKOUT


def swapped(points):
    """The last two change places, so one card would open as another."""
    return points[: -2 * POINT_SIZE] + points[-POINT_SIZE:] + points[-2 * POINT_SIZE : -POINT_SIZE]


def falsify(world, laptop, kind, edit):
    """Edits the points of each entry of that kind, once the cards are dealt."""

    def bend(peer):
        honest = peer.hand._payload

        def payload(player, context):
            data = honest(player, context)
            if not (player.deal.kind == kind and player.deal.dealt):
                return data
            entry = unpack(data, Proved)
            return pack(replace(entry, points=edit(entry.points)))

        peer.hand._payload = payload

    _bend(world, laptop, bend)


def signed_after(laptop, step):
    kept = (each for _, each in open_journal(laptop.disk.backup()).scan() if isinstance(each, Signed))
    return [entry.kind for entry in (recall_entry(each.entry) for each in kept) if entry.previous == step]


@pytest.mark.parametrize(
    ("edit", "reason"),
    [(swapped, "whose proof is false"), (lambda points: points[:-POINT_SIZE], "that is of the wrong length")],
    ids=["swapped", "short"],
)
@pytest.mark.parametrize(
    "terms",
    [KNOCKOUT, pytest.param(make_terms("ratatat", "classic"), marks=pytest.mark.soak)],
    ids=lambda t: t.game,
)
def test_a_false_blind_names_its_author_and_the_rest_finish_the_hand(terms, edit, reason):
    evening = Evening(terms, partial(falsify, kind="blind", edit=edit))
    cy = evening.world.join(evening.world.add("Cy"))
    evening.hold(cy)
    words = evening.an.table.words
    cy.exit(leave=True)
    (hand,) = evening.only_mal_is_named(f"a blinding {reason}").records
    assert (hand.words, hand.retired, hand.retirements[0].asked) == (words, ("Cy", "Mal"), ("Cy",))
    assert evening.mal_was_retired(hand)


class Folded(Stud):
    """Seat 2 has to fold before the pile is turned."""

    async def speak(self):
        await self.choose(2, Choice("fold"))

    def cannot_win(self, seat):
        return seat == 2


@pytest.mark.parametrize("edit", [swapped, bytes], ids=["false", "true"])
def test_a_folded_seat_gets_the_others_shares_only_for_a_true_one_of_its_own(edit):
    with registered(Folded) as terms:
        evening = Evening(terms, partial(falsify, kind="reveal", edit=edit))
        world, mal = evening.world, evening.mal
        evening.hold(mal)
        write, number = mal.peer.hand.write, evening.line.tip.number + 1
        mal.peer.hand.write = lambda: mal.peer.store.head.number < number and write()
        mal.do("move", "fold")
        world.run(3)
        fold = evening.line.tip
        assert (fold.number, evening.line.replica.deal.kind) == (number, "reveal")
        assert [signed_after(laptop, fold) for laptop in evening.friends] == [[], []]

        mal.peer.hand.write = write
        if edit is swapped:
            (hand,) = evening.only_mal_is_named("a reveal whose proof is false").records
            assert evening.mal_was_retired(hand)
        else:
            evening.nobody_is_named()
        sent = ["reveal" in signed_after(laptop, fold) for laptop in evening.friends]
        assert sent == [edit is bytes] * 2


def bo_has_left():
    """At a step of Catte where it costs less than at an earlier one. Mal's own peer signs no call."""
    for seed in range(20):
        evening = Evening(make_terms("catte"), seed=seed)
        bo, world = evening.bo, evening.world
        evening.hold(bo)
        early, most = evening.line.tip, evening.line.replica.prices([bo.key])[bo.key]
        bo.habits.moves = True
        while not evening.line.records:
            turn = bo.table.turn
            world.until(lambda: bo.table.records or (bo.table.view.legal and bo.table.turn != turn))  # noqa: B023
            if not bo.table.records and (shown := bo.peer.price(["Bo"], "play").changes.get("Bo", 0)) > most:
                evening.mal.peer.proposer.act = lambda *_: False
                bo.exit(leave=True)
                world.run(1)
                return evening, early, shown
    raise AssertionError("The price never fell.")


def carrying(evening, going_on, after, more=0):
    """A call that says that Bo asked to leave, at the price that the rules give there, and so much more."""
    line, bo = evening.line, evening.bo
    leave = evening.an.peer.gossip.presence.status(bo.key).wishes.leave
    outcome = line.replica_at(after.number).outcome([laptop.key for laptop in going_on], True, {})
    stops = (
        replace(stop, price=stop.price - more, leave=leave) if stop.key == bo.key else stop
        for stop in outcome.stops
    )
    return evening.call(*going_on, after=after, outcome=replace(outcome, stops=tuple(stops)))


@pytest.mark.parametrize("lie", [None, "a higher price", "an earlier step"])
def test_a_leave_cannot_be_carried_for_more_than_was_shown(lie):
    evening, early, shown = bo_has_left()
    an, mal = evening.an, evening.mal
    after = early if lie == "an earlier step" else evening.line.tip
    before = b"".join(an.store().transcript(after))
    if lie:  # Nor in a file, where Mal needs nobody else's signature.
        alone = carrying(evening, [mal], after, lie == "a higher price")
        assert verify(before + record(STEP, alone)).verdict == "damaged"
    (entry,) = carrying(evening, [an, mal], after, lie == "a higher price")
    evening.push(entry)
    evening.world.run(1)
    assert (entry.payload in an.disk.read("journal")) == (lie is None)

    mal.kill()
    mal.start()
    evening.world.until(lambda: an.table.records)
    (retirement,) = an.verdict().records[0].retirements
    assert (retirement.asked, retirement.prices, an.verdict().unagreed) == (("Bo",), (shown,), ())
