"""Hands each frame that arrives to its part, and passes on what this peer has learnt."""

from itertools import islice

from p2p.core.log.acceptor import Acceptor
from p2p.core.log.checks import SharedChecks
from p2p.core.log.pending import short
from p2p.core.log.signer import Signer
from p2p.core.log.store import Store
from p2p.core.sync.chat import ChatExchange
from p2p.core.sync.fetch import Fetcher
from p2p.core.sync.frames import ChatFrame, EvidenceFrame, Frame, Push, Reply, StatusFrame, Want
from p2p.core.sync.heartbeat import Heartbeat
from p2p.core.sync.outbox import Outbox
from p2p.core.sync.serve import Server
from p2p.core.sync.status import MAX_HOLDS, Chat, Status
from protocol.log.entries import START


class Router:
    def __init__(
        self,
        store: Store,
        signer: Signer,
        acceptor: Acceptor,
        fetcher: Fetcher,
        heartbeat: Heartbeat,
        chat: ChatExchange,
        outbox: Outbox,
        checks: SharedChecks,
    ) -> None:
        self._me, self._store, self._acceptor, self._outbox = signer.key, store, acceptor, outbox
        self._fetcher, self._heartbeat, self._chat = fetcher, heartbeat, chat
        self._server, self._checks = Server(store, signer, acceptor.pool, outbox), checks

    def receive(self, frame: Frame, source: bytes, now: float) -> Chat | None:
        """Raises `Malformed` for junk."""
        match frame:
            case Push(entry) if self._store.line.tip != START and not self._acceptor.pool.has_seen(entry):
                self._acceptor.offer(self._checks.read_entry(entry), source)
            case StatusFrame():
                self._heartbeat.hear(frame, source, self._store.players, now)
            case ChatFrame():
                return self._chat.hear(frame, source, now)
            case EvidenceFrame():
                self._fetcher.take_evidence(frame, source, now)
            case Want():
                self._server.note(frame, source)
            case Reply():
                self._fetcher.take(frame, source, now)
        return None

    def unlinked(self, key: bytes) -> None:
        for part in (self._outbox, self._fetcher, self._server, self._acceptor.pool):
            part.unlinked(key)

    def spread(self) -> bool:
        """Sends on new entries and evidence. Returns whether there was evidence."""
        outbox = self._outbox
        for entry, source in self._acceptor.drain_entries():
            if source == self._me:
                outbox.send(Push(entry.data), outbox.links)
            else:
                outbox.relay(Push(entry.data), entry.author, source)
        if found := self._acceptor.finder.drain():
            for frame in self._server.evidence(found.__contains__):
                outbox.send(frame, outbox.links)
        return bool(found)

    def review(self, status: Status, now: float) -> None:
        """Asks, answers, and sends the statuses that are due."""
        self._fetcher.review(now)
        self._server.serve(now)
        self._heartbeat.send(status, self._store.players, now)

    def holds(self) -> tuple[bytes, ...]:
        """For a status: what a neighbour may have missed that is in no step."""
        loose = (entry.data for entry in self._acceptor.pool.loose())
        return tuple(islice(map(short, (*self._store.evidence.culprits, *loose)), MAX_HOLDS))
