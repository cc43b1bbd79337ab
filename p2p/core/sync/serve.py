"""Answers neighbours that lack part of the log. All who have no seat share one allowance."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from p2p.common.rate_limit import Rate, Rates
from p2p.core.log.evidence import Exhibit
from p2p.core.log.pending import Pool, short
from p2p.core.log.signer import Signer
from p2p.core.log.store import Store
from p2p.core.sync.frames import MAX_LOOSE, MAX_PROOFS, MAX_STEPS, EvidenceFrame, Reply, Want
from p2p.core.sync.presence import Outbox
from protocol.log.entries import START, pack_entries
from protocol.wire import MAX_ITEMS

STEP_BYTES = 96 << 10  # About one hand, which is as long as the asker's screen should wait.
LOOSE_BYTES = 96 << 10
PROOF_BYTES = 512 << 10
REPLIES = Rate(16, 40.0)


class Server:
    def __init__(self, store: Store, signer: Signer, pool: Pool, outbox: Outbox) -> None:
        self._store, self._signer, self._pool, self._outbox = store, signer, pool, outbox
        self._wants: dict[bytes, Want] = {}  # The newest of each link, in the order in which they came.
        self._rates = Rates()

    def note(self, want: Want, source: bytes) -> None:
        self._wants[source] = want

    def serve(self, now: float) -> None:
        for key in list(self._wants):
            if self._rates.allows(key if key in self._store.players else None, REPLIES, now):
                self._outbox.send(self._reply(self._wants.pop(key)), [key])

    def unlinked(self, key: bytes) -> None:
        self._wants.pop(key, None)

    def evidence(self, wanted: Callable[[bytes], bool]) -> Iterator[EvidenceFrame]:
        """Of the evidence whose hash is `wanted`, the earliest first."""
        left = PROOF_BYTES
        for exhibit in self._store.evidence.exhibits(self._store.head):
            if wanted(exhibit.evidence.hash) and len(exhibit.path) <= MAX_ITEMS:
                proof = _proof(exhibit)
                if (size := len(proof.evidence) + sum(map(len, proof.path))) <= left:
                    left -= size
                    yield proof

    def _reply(self, want: Want) -> Reply:
        line, head = self._store.line, self._store.head
        start = max((point.number for point in want.locator if line.holds(point)), default=0)
        numbers = range(start + 1, min(head.number, start + MAX_STEPS) + 1)
        steps = _up_to(map(line.packed, numbers), STEP_BYTES)
        loose = self._pool.loose() if start + len(steps) >= head.number else ()
        return Reply(
            steps=steps,
            loose=_up_to((entry.data for entry in islice(loose, MAX_LOOSE)), LOOSE_BYTES),
            proofs=tuple(islice(self.evidence(lambda piece: short(piece) not in want.evidence), MAX_PROOFS)),
            call=line.standing.call if head != START else START,
            head=head,
            opens=tuple(self._signer.opens),
        )


def _proof(exhibit: Exhibit) -> EvidenceFrame:
    path = tuple(pack_entries(step.entries) for step in exhibit.path)
    return EvidenceFrame(path, pack_entries(exhibit.evidence.entries))


def _up_to(items: Iterable[bytes], size: int) -> tuple[bytes, ...]:
    """Stops with the item that passes `size`."""
    taken = []
    for item in items:
        taken.append(item)
        if (size := size - len(item)) <= 0:
            break
    return tuple(taken)
