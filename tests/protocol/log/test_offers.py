"""Going on without a seat, as a peer sees it: what is offered, leaves, and a call at any step."""

from functools import cache
from itertools import combinations
from random import Random

import pytest

from engine import make_terms
from engine.old_retiring import LOCKED, NOT_DEALT
from protocol.deal.player import Player
from protocol.log.calls import BadCall
from protocol.log.entries import read_entry
from protocol.log.leaves import read_leave
from protocol.log.offers import TOO_FEW, offer, sign_leave
from protocol.log.replay import answers_of, retell
from protocol.log.replica import Fault
from protocol.records import Retirement
from protocol.wire import Malformed
from tests.protocol.deal.dealing import MemoryVault, seeded
from tests.protocol.log.cases import dealt
from tests.protocol.log.cases_2 import RATATAT, THREE, false_leave, under_way
from tests.protocol.log.scribe import identity, verify
from tests.protocol.log.vectors import summary
from tests.protocol.second_verifier import log as second_verifier

FOUR = (*THREE, "Di")
RULES = [(game, rules) for game in ("catte", "cockroach", "ratatat") for rules in ("house", "classic")]


def keys(*names):
    return [identity(name).key for name in names]


def offered(scribe, names, then="play", leaves=()):
    return offer(scribe.replica, keys(*names), then, leaves)


def holds(scribe, names, **choices):
    try:
        scribe.replica.check_call(scribe.draft(*names, **choices), {})
    except BadCall:
        return False
    return True


def finishes(scribe):
    """Plays on, and checks that a verifier, a fork and the journal's answers all agree."""
    standing, deal = scribe.replica.standing, scribe.until().replica.deal
    report = verify(scribe.file())
    assert (report.verdict, report.tally) == ("fair", scribe.replica.standing.tally)
    assert scribe.replica.fork().deal.result == deal.result
    if standing.playing:
        *_, hand = retell(standing, deal.first, answers_of(deal))
        assert hand.view(None, {}) == deal.view(None, {})
    return report


@cache
def four_under_way(game="catte"):
    return under_way(*FOUR, terms=make_terms(game))


def test_half_of_a_table_or_fewer_can_not_retire_anyone_who_did_not_ask():
    scribe = four_under_way()
    for going_on in (some for size in (1, 2, 3) for some in combinations(FOUR, size)):
        gone = [name for name in FOUR if name not in going_on]
        for asking in (some for size in range(len(gone) + 1) for some in combinations(gone, size)):
            leaves, allowed = [*map(scribe.leave, asking)], len(going_on) == 3 or len(asking) == len(gone)
            assert offered(scribe, going_on, leaves=leaves).why_not == (None if allowed else TOO_FEW)
            assert holds(scribe, going_on, then="play", leaves=leaves) == allowed


def test_they_can_not_do_it_in_stages_either():
    scribe = under_way(*FOUR).play_on("Di")
    assert not holds(scribe, ["An", "Bo"], then="play")
    assert offered(scribe, ["An", "Bo"], None).changes == dict(
        zip(keys("An", "Bo", "Di"), [20, 20, -40], strict=True)
    )


def test_an_offer_is_open_exactly_when_its_call_holds():
    early, scribe = dealt(*THREE), four_under_way("ratatat")
    assert (offered(early, THREE[:2]).why_not, holds(early, THREE[:2], then="play")) == (NOT_DEALT, False)
    assert (offered(scribe, THREE).why_not, holds(scribe, THREE, then="play")) == (LOCKED, False)
    sound = scribe.leave("Di")
    open_now = offered(scribe, THREE, leaves=[scribe.leave("An"), sound, false_leave(scribe, "Di")])
    assert (open_now.why_not, open_now.leaves) == (None, (sound,))
    assert holds(scribe, THREE, then="play", leaves=open_now.leaves)


@pytest.mark.parametrize("then", ["play", "redeal", None])
def test_the_price_that_is_offered_is_paid(then):
    scribe = under_way(*THREE).steps(5)
    changes = offered(scribe, ["An", "Cy"], then).changes
    (record,) = verify(
        (scribe.play_on("Bo").until() if then == "play" else scribe.call("An", "Cy", then=then)).file()
    ).records
    assert (
        record.tally["Bo"]
        == changes.get(*keys("Bo"), 0)
        == {"redeal": 0, None: -40}.get(then, record.tally["Bo"])
    )
    assert record.retirements == ((Retirement(("Bo",), ("An", "Cy"), (), ()),) if then == "play" else ())
    assert (record.players, getattr(record, "redealt", False)) == (THREE, then == "redeal")


def test_a_leave_is_never_a_fault_among_the_entries_of_a_step():
    scribe = dealt()
    leave = read_leave(scribe.leave("Bo").data)
    with pytest.raises(Malformed):
        read_entry(leave.data)
    with pytest.raises((Malformed, Fault)) as caught:
        scribe.replica.admit(leave)
    assert caught.type is Malformed


def test_a_leave_counts_only_in_its_own_hand_and_from_a_player():
    scribe = dealt()
    leave, watchers = scribe.leave("Bo"), sign_leave(identity("Cy"), scribe.replica, None)
    assert scribe.steps(2).call("An", "Bo").replica.check_leave(leave) is None
    with pytest.raises(Malformed):
        scribe.replica.check_leave(watchers)
    late = sign_leave(identity("An"), scribe.call("An").replica, None)
    for stale in (leave, late):
        with pytest.raises(Malformed):
            scribe.replica.check_leave(stale)


def test_a_false_hand_over_names_its_author():
    scribe = four_under_way("ratatat")
    with pytest.raises(Fault, match="a false hand-over") as caught:
        scribe.replica.check_leave(false_leave(scribe, "Cy"))
    assert [caught.value.entry.author] == keys("Cy")


def test_a_player_who_has_lost_the_secret_can_still_ask_to_leave():
    scribe = four_under_way("ratatat")
    leave = sign_leave(
        identity("Di"), scribe.replica, Player(scribe.replica.deal, 4, MemoryVault(), seeded(0))
    )
    assert scribe.replica.check_leave(leave) is None
    assert offered(scribe, THREE, leaves=[leave]).why_not == LOCKED


def without_calling(scribe, kind):
    """Rat-a-Tat Cat, drawing and never calling, until a step of that kind is awaited."""
    deal = scribe.replica.deal
    while deal.kind != kind:
        if deal.kind != "move":
            scribe.steps(1)
            continue
        name = THREE[deal.awaited[0] - 1]
        move = next(m.name for m in deal.step.hand.request.moves if m.verb in ("draw", "discard", "end"))
        scribe.take([scribe.entry(name, "move", scribe.players[name].move(move, scribe.replica.context))])
    return scribe


def test_a_hand_over_holds_as_the_head_moves_until_a_reshuffle_closes_and_a_call_restarts_one():
    scribe = under_way(*THREE, terms=RATATAT)
    leaves = {name: scribe.leave(name) for name in THREE}
    deal = without_calling(scribe, "proof").replica.deal
    gone = THREE[deal.view(None, {}).history[-1].seat % 3]  # Not the player who is drawing.
    leave, rest = leaves[gone], [name for name in THREE if name != gone]
    assert scribe.replica.covers(leave)
    twin = scribe.replica.fork()
    assert not scribe.steps(1).replica.covers(leave)
    assert offered(scribe, rest, leaves=[leave]).why_not == LOCKED
    assert offered(scribe, rest, leaves=[leave, scribe.leave(gone)]).why_not is None

    scribe.replica, scribe.records = twin, scribe.records[:-1]
    scribe.call(*rest, then="play", leaves=[leave])
    for kind, awaited in (("shuffle", rest[:1]), ("shuffle", rest[1:]), ("proof", rest)):
        assert (twin.deal.kind, [*twin.awaited]) == (kind, keys(*awaited))
        scribe.steps(1)
    finishes(scribe)


@pytest.mark.parametrize("seeds", [[0], pytest.param(range(1, 25), marks=pytest.mark.soak)])
@pytest.mark.parametrize(("game", "rules"), RULES)
def test_two_players_leave_at_random_steps_and_the_rest_finish_the_deal(game, rules, seeds):
    for seed in seeds:
        scribe, rng = under_way(*FOUR, terms=make_terms(game, rules), seed=seed), Random(f"{game}{seed}")
        for name in rng.sample(FOUR, 2):
            for _ in range(rng.randrange(12)):
                scribe.steps(1 if scribe.replica.awaited else 0)
            if scribe.replica.awaited:
                silent = game != "ratatat" and len(scribe.roster) == 4 and rng.random() < 0.5
                scribe.play_on(name, asking=not silent)
        report = finishes(scribe)
        assert set(report.records[0].retired) == set(FOUR) - set(scribe.roster)
        if seed == 1:
            assert second_verifier.verify(scribe.file()) == summary(report)


@pytest.mark.parametrize("line", [b"", b"\tx", b"\t", b"\t7", b"\t1\t2"])
def test_a_retirement_in_a_journal_that_does_not_fit_is_malformed(line):
    standing = dealt().replica.standing
    assert list(retell(standing, 1, b" retire\t3\t1\n"))[-1].result.winners == (2,)
    with pytest.raises(Malformed):
        list(retell(standing, 1, b" retire\t3" + line + b"\n"))
