from types import SimpleNamespace

from cli.past.replay import Cursor
from p2p.archive import PastHand


def views(own):
    """One's own seat sees a step that the table does not."""
    return [SimpleNamespace(history="abcd"[:told], own=own) for told in ((0, 1, 2, 4) if own else (0, 2, 4))]


def test_the_cursor_crosses_hands_and_stops_at_either_end():
    at = Cursor([PastHand(1, (False,), views), PastHand(2, (True, False), views)])
    assert (at.go(-1), at.jump(2), at.switch()) == (False, False, False)
    seen = []
    while at.go(1):
        seen.append((at.record, at.view.own, at.news))
    assert seen == [(1, False, "ab"), (1, False, "cd"), *((2, True, news) for news in ("", "a", "b", "cd"))]
    at.jump(1)
    assert at.go(-1)
    assert (at.record, at.at_end) == (1, True)


def test_the_other_angle_shows_the_same_moment():
    at = Cursor([PastHand(1, (True, False), views)])
    at.go_to(2)
    assert at.switch()
    assert (at.view.own, at.view.history) == (False, "ab")
