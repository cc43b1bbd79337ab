"""The lines that this peer has moved away from. Their hands stay in its books, as nights of their own."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from p2p.core.log.line import Line, Mark
from protocol.log.entries import Position
from protocol.log.standing import Standing
from protocol.records import Record, counts


class SplitOff(NamedTuple):
    """The hands of a left line that count nowhere else."""

    id: bytes  # The hash of the call that dealt the first of them, so it is the same on every laptop.
    records: tuple[Record, ...]
    standing: Standing  # After the last of them.
    transcript: str  # The file that holds the whole of that line.


class _Left(NamedTuple):
    first: Position  # The first step that the other line lacked.
    head: Position
    shared_hand: bytes  # The last that both lines dealt.
    results: Sequence[Mark]


def transcript_name(head: Position) -> str:
    return f"split-{head.hash[:4].hex()}.transcript"


class LeftLines:
    def __init__(self, line: Line) -> None:
        self._line = line
        self._left: list[_Left] = []

    def add(self, root: int) -> None:
        """Just before the steps after `root` are replaced."""
        line = self._line
        if 0 < root < line.tip.number:
            results = [mark for mark in line.marks if mark.number > root and mark.record]
            self._left.append(
                _Left(line.point(root + 1), line.tip, line.standing_at(root).began.hash, results)
            )

    def began_with(self, step: Position) -> bool:
        return any(left.first == step for left in self._left)

    def nights(self) -> Iterator[SplitOff]:
        """The newest first. A hand counts once: on the line, or else on the last that was left with it."""
        marks = self._line.marks if self._left else []
        ended = {mark.hand for mark in marks if mark.record}
        counted = {mark.hand for mark in marks if mark.record and counts(mark.record)}
        for left in reversed(self._left):
            replaced = counted | (ended & {left.shared_hand})
            kept = [mark for mark in left.results if mark.hand not in replaced]
            records = tuple(mark.record for mark in kept if mark.record)
            ended |= {mark.hand for mark in kept}
            counted |= {mark.hand for mark in kept if mark.record and counts(mark.record)}
            if any(map(counts, records)):
                yield SplitOff(kept[0].hand, records, kept[-1].standing, transcript_name(left.head))
