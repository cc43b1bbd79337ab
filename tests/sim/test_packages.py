"""Laptops whose packages of one game differ, or change between two sittings."""

from dataclasses import replace

import pytest

from engine import Choice
from engine.rules import terms
from p2p.core.table import seating
from p2p.errors import ProfileError
from p2p.snapshot import Caught, Notice, Stopped
from tests.sim.game import LOW_CARD, RULE_SET, LowCard
from tests.sim.scenes import play_on, stop_in_mid_hand
from tests.sim.world import World, finished


class Backwards(LowCard):
    def around(self, seat):
        return super().around(seat)[::-1]


class Dearer(LowCard):
    def result(self, ending, winners, gains):
        return super().result(ending, winners, {seat: 2 * gain for seat, gain in gains.items()})


class Shorter(LowCard):
    async def play(self):
        await self.show({1: (await self.shuffle("123456"))[:0]})
        return self.result("at once", [], {})


class Longer(LowCard):
    async def play(self):
        result = await super().play()
        await self.choose(1, Choice("more"))
        return result


FIRST = replace(RULE_SET, checksum="00000001")
RENAMED = replace(RULE_SET, checksum="00000002")
TERMS = replace(LOW_CARD, checksum=FIRST.checksum)
each_other_game = pytest.mark.parametrize(
    "other",
    [replace(RENAMED, play=play) for play in (Backwards, Dearer, Shorter, Longer)],
    ids=lambda other: other.play.__name__,
)


@pytest.fixture
def world(monkeypatch):
    """Each laptop runs `FIRST`, unless it has a `package` of its own."""
    world, versions_of = World(seed=1), terms.versions_of

    def installed(game):
        return [getattr(world.acting, "package", FIRST)] if game == "lowcard" else versions_of(game)

    monkeypatch.setattr(terms, "versions_of", installed)
    monkeypatch.setattr(seating, "_why_not", seating._why_not.__wrapped__)
    yield world
    assert not [laptop for laptop in world.laptops if laptop.told(Caught) or laptop.dropped]


def start_with(world, package, laptop, door=None):
    if laptop.peer:
        laptop.kill()
    laptop.package, world.acting = package, laptop
    laptop.start(door=door)
    world.network.dial()
    return laptop


def verdict(world, laptop):
    world.acting = laptop
    return laptop.verdict()


def test_a_night_goes_on_after_everyone_has_upgraded_and_a_newcomer_catches_up(world):
    an, bo = world.gather("An", "Bo", terms=TERMS)
    world.play(hands=2)
    for laptop in (an, bo):
        start_with(world, RENAMED, laptop)
    world.run(2)
    cy = start_with(world, RENAMED, world.add("Cy"), an)
    world.until(lambda: finished(cy) == 2 and cy.table.me.chair)
    world.play(hands=1)
    assert [record.terms.checksum for record in cy.table.records] == ["00000001", "00000001", "00000002"]
    assert cy.table.records[-1].players == ("An", "Bo", "Cy")
    assert {(verdict(world, each).verdict, verdict(world, each).hands) for each in (an, cy)} == {("fair", 3)}


def test_a_hand_that_everyone_reopens_under_other_code_is_given_up_for_nothing(world):
    laptops = world.gather("An", "Bo", terms=TERMS)
    stop_in_mid_hand(world, laptops)
    for laptop in laptops:
        laptop.kill()
        laptop.habits.moves = True
    an, bo = (start_with(world, RENAMED, laptop) for laptop in laptops)
    world.play(hands=1)
    void, hand = an.table.records
    assert (void.forfeits, void.changes, hand.terms.checksum) == ((), (0, 0), "00000002")
    assert verdict(world, bo).verdict == "fair"


def test_one_who_reopens_under_other_code_signs_nothing_until_the_first_is_back(world):
    laptops = world.gather("An", "Bo", "Cy", terms=TERMS)
    mover = stop_in_mid_hand(world, laptops)
    head = mover.store().head
    start_with(world, RENAMED, mover).habits.moves = True
    world.run(10)
    assert mover.store().head == head
    assert "another package of its game (checksum 00000001)" in mover.told(Notice)[-1].text
    start_with(world, FIRST, mover)
    play_on(world, laptops)
    assert [record.retired for record in mover.table.records] == [()]


@each_other_game
def test_one_whose_rules_differ_accuses_nobody_and_gets_in_with_the_right_package(world, other):
    an, bo = world.gather("An", "Bo", terms=TERMS)
    world.play(hands=1)
    cy = start_with(world, other, world.add("Cy"), an)
    world.until(lambda: cy.told(Stopped))
    assert "a different package is installed here" in cy.told(Stopped)[0].reason
    start_with(world, FIRST, cy, an)
    world.until(lambda: finished(cy) == 1 and cy.table.me.chair)
    world.play(hands=1)
    assert cy.table.records == an.table.records == bo.table.records


@each_other_game
def test_past_hands_that_do_not_replay_keep_a_newcomer_out_with_the_cause(world, other):
    an, _ = world.gather("An", "Bo", terms=TERMS)
    world.play(hands=2)
    an.do("deal", terms.make_terms("catte"))
    world.until(lambda: an.table.terms.game == "catte")
    cy = start_with(world, other, world.add("Cy"), an)
    world.until(lambda: cy.told(Stopped))
    assert cy.told(Stopped)[0].reason.startswith("The play does not fit the rules installed here. This needs")


@each_other_game
def test_a_stored_night_is_replayed_and_if_that_fails_nobody_is_blamed(world, other):
    an, _ = world.gather("An", "Bo", terms=TERMS)
    world.play(hands=2)
    world.acting = an
    records, transcript = an.store().line.records, an.transcript()
    an.transcript = lambda: transcript
    an.package = RENAMED
    assert an.store().line.records == an.verdict().records == records
    an.package = other
    report = an.verdict()
    assert (report.verdict, report.charges, report.hands) == ("unchecked", (), 0)
    assert "checksum 00000001" in report.reason
    if other.play is not Backwards:  # A journal keeps the moves, and not who made them.
        with pytest.raises(ProfileError, match=r"does not fit the rules.*checksum 00000002"):
            an.store()


def test_a_watcher_under_other_code_takes_no_honest_move_for_a_false_one(world):
    an, bo, cy = laptops = world.gather("An", "Bo", "Cy", terms=TERMS)
    mover = stop_in_mid_hand(world, laptops)
    last = next(each for each in (cy, bo, an) if each is not mover)
    start_with(world, replace(RENAMED, play=Backwards), last)
    world.run(2)
    mover.do("move", "stay")
    world.run(10)
    assert not any(each.peer.store.evidence.hashes for each in world.running)
