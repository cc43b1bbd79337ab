"""Those who stay make the locked cards again, and finish the hand."""

import pytest

from protocol.log.replay import answers_of
from tests.protocol.deal.dealing import Dealing

RULES = [(game, rules) for game in ("catte", "cockroach", "ratatat") for rules in ("house", "classic")]


def kinds_of_the_remaking(dealing):
    kinds = []
    while dealing.deal.remaking:
        assert dealing.view(None).turn is None
        kinds.append(dealing.deal.kind)
        dealing.step()
    return kinds


@pytest.mark.parametrize(("game", "rules"), RULES)
def test_a_seat_that_stops_at_the_first_show_leaves_the_others_their_cards(game, rules):
    dealing = Dealing(game, rules).until("proof")
    assert (dealing.deal.dealt, dealing.deal.prices([1])) == (False, {1: 0})
    dealing.step()
    assert dealing.deal.dealt
    price = dealing.deal.prices([1])[1]
    assert kinds_of_the_remaking(dealing.stop(1)) == ["shuffle", "shuffle", "proof"]
    result = dealing.until().deal.result
    assert (result.error, result.changes[0]) == (None, price)
    assert answers_of(dealing.replay()) == answers_of(dealing.deal)


def test_cards_that_were_seen_stay_what_they_were_and_every_card_is_there_once():
    dealing = Dealing("ratatat", "classic", 4).until("move").play("draw")
    seen = {card: face for seat in (1, 3, 4) for card, face in dealing.players[seat].faces.items()}
    assert kinds_of_the_remaking(dealing.stop(2)) == [*["shuffle"] * 3, "proof", "blind", "reveal"]
    assert {card: dealing.peek(card) for card in seen} == seen
    assert sorted(map(dealing.peek, range(54))) == sorted(dealing.deal.deck.faces.values())
    assert dealing.until().deal.result.changes[1] == 36
