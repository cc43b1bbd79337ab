"""Reads a table's journal back into a line and its evidence, and writes them out as a transcript."""

from collections import defaultdict
from collections.abc import Iterator

from engine import IllegalMove
from p2p.docket import Docket, Exhibit
from p2p.folder import Folder
from p2p.journal import Aside, Proved, Stood, Taken, open_journal
from p2p.line import Line
from p2p.signer import Signer
from protocol import transcript
from protocol.calls import BadCall
from protocol.entries import pack_entries
from protocol.identity import Entropy
from protocol.wire import Malformed


class Books:
    def __init__(self, folder: Folder, entropy: Entropy) -> None:
        self.journal = open_journal(folder)
        self.line = Line(self.journal, entropy)
        self.docket = Docket(self.journal, self.line)
        self.stood: Stood | None = None

    def load(self, signer: Signer | None = None) -> None:
        """Changes nothing on disk."""
        try:
            for offset, kept in self.journal.scan():
                if isinstance(kept, Taken | Aside):
                    self.line.recall(offset, kept)
                    if signer and isinstance(kept, Taken):
                        signer.closed(kept.point)
                elif isinstance(kept, Proved):
                    self.docket.recall(kept)
                elif isinstance(kept, Stood):
                    self.stood = kept
                elif signer:
                    signer.recall(kept)
        except (Malformed, BadCall, IllegalMove, UnicodeError) as error:
            raise self.journal.damaged() from error
        self.docket.review()

    def transcript(self) -> Iterator[bytes]:
        head = self.docket.head
        exhibits: dict[int, list[Exhibit]] = defaultdict(list)
        for exhibit in self.docket.exhibits(head):
            exhibits[exhibit.root].append(exhibit)
        yield transcript.HEADER
        for number in range(1, head.number + 1):
            yield transcript.record(transcript.STEP, self.line.packed(number))
            for evidence, _, path in exhibits.get(number, ()):
                yield from (transcript.record(transcript.SIDE, pack_entries(step.entries)) for step in path)
                yield transcript.record(transcript.EVIDENCE, pack_entries(evidence.entries))
