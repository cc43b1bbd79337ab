"""Watches every honest laptop of a world, and fails at the first broken promise."""

from collections import defaultdict
from dataclasses import dataclass, field

from p2p.core.events import LOST
from p2p.core.peer import TICK
from p2p.core.table.own_wishes import next_seating
from p2p.snapshot import Caught, Notice, Stopped
from p2p.storage.secrets import SECRETS, DiskVault
from protocol.identity import SIGNATURE_SIZE
from protocol.log.entries import CALL, START, Position, recall_entry
from protocol.log.read_calls import read_call
from tests.sim.books import Books
from tests.sim.fairness import Fairness
from tests.sim.foul import require


@dataclass
class _Notes:
    """On one laptop."""

    peer: object = None
    seating: object = None
    tip: Position = START
    shown: Position = START
    seated: bool = False  # In the hand on show.
    unsent: list = field(default_factory=list)  # Signatures not yet seen to be durable.
    secrets: bytes = b""
    hands: frozenset = frozenset()  # Whose secrets it holds.
    dealt_at: float = 0.0  # When its own hand last waited for anything but a move.


class Referee:
    def __init__(self, world):
        self.twinned = set()  # Keys whose profile has been restored or copied.
        self.damaged = set()  # Keys whose journal has been.
        self.fairness = Fairness(world)
        self.books = world.books = Books()
        self._world = world
        self._notes = defaultdict(_Notes)
        self._signed = {}
        self._held_when_damaged = {}
        self._states = {}
        self._next = {}
        self._secrets = set()
        self._pens = set()
        self._droppers = set()
        self._movers = set()  # Who has changed lines.
        world.watchers.append(self._watch)

    def excuse(self, laptop):
        """Its disk has gone back to a backup, or has been damaged."""
        self._notes[laptop] = _Notes(unsent=self._notes[laptop].unsent)
        self.books.forget(laptop)

    def note_damage(self, laptop):
        self.damaged.add(laptop.key)
        self._held_when_damaged[laptop.key] = laptop.disk.read("secrets")
        self.excuse(laptop)

    def check_exit(self, laptop):
        """After it has left the table in good order."""
        require(laptop.kept or not laptop.disk.secrets, "secrets erased", f"{laptop} kept them on leaving")

    def check_transcripts(self):
        reports = {}
        for laptop in self._world.laptops:
            if not laptop.honest or (store := laptop.store()).line.tip == START:
                continue
            data = laptop.transcript()
            report = reports[data] = reports.get(data) or laptop.verdict()
            end = store.end_for(laptop.key)
            standing = store.line.standing_at(end.number)
            due = (
                "cheated" if store.evidence.culprits_by(end) else "unfinished" if standing.playing else "fair"
            )
            found = (report.verdict, report.end, report.hands, report.tally)
            require(found == (due, end, standing.hands, standing.tally), "transcript", f"{laptop}: {report}")
            for charge in report.charges:
                self._check_charge(laptop, charge)
            self.books.check_disk(laptop)
            self._check_secrecy(laptop, data + laptop.disk.read("journal"))

    def _watch(self, laptop, parcels, events):
        if laptop.peer.store.line.tip != START:
            self.fairness.note_wishes(laptop)
        if not laptop.honest:
            return
        peer, notes = laptop.peer, self._notes[laptop]
        self._borrow_pen(laptop.identity)
        is_idle = peer.failure or peer.store.line.tip == START
        if not is_idle and self.books.watch(laptop):
            self._movers.add(laptop.key)
            notes.seated = False
        self._check_events(laptop, events)
        if is_idle:
            return
        self.fairness.watch(laptop)
        self._check_parcels(laptop, notes, parcels)
        require(not self._any_honest(laptop.dropped), "no false blame", f"{laptop} dropped a friend's link")
        self._check_secrets(laptop, notes)
        self._check_splits(laptop)
        if notes.seating is not peer.seating:
            notes.seating = peer.seating
            require(next_seating(notes.seating) is notes.seating, "the seating settles", f"not for {laptop}")
        if notes.peer is not peer:
            notes.peer, notes.tip, notes.seated = peer, START, False
        if notes.tip != peer.store.line.tip:
            self._check_line(laptop, notes)
        self._check_shown(laptop, notes)

    def _borrow_pen(self, identity):
        """Sees each signature as it is made, even one that a crash then loses."""
        if identity.key in self._pens:
            return
        self._pens.add(identity.key)
        sign = identity.sign

        def sign_and_note(label, body):
            signature = sign(label, body)
            if label == "entry":
                self._note_signature(recall_entry(body + signature))
            elif label == "leave":
                self.fairness.leaves(self._world.acting)
                self._notes[self._world.acting].unsent.append(signature)
                self._notes[self._world.acting].seated = False  # It follows the others from this very turn.
            return signature

        identity.sign = sign_and_note

    def _note_signature(self, entry):
        laptop = self._world.acting
        self._notes[laptop].unsent.append(entry.data[-SIGNATURE_SIZE:])
        if entry.kind == CALL:
            call = read_call(entry.payload, entry.previous)
            if not laptop.peer.store.standing.playing:
                self.books.deals(laptop, call)
            self.fairness.signs(laptop, call, call.point(entry.table, entry.previous))
        else:
            first = self._signed.setdefault((entry.author, entry.previous), entry.body)
            require(first == entry.body, "signs once", f"{laptop} signed twice after {entry.previous.number}")

    def _check_splits(self, laptop):
        """Two lines need a drop. Without one, nobody may lose a call that they signed."""
        peer = laptop.peer
        if peer.choices.wishes.drops:
            self._droppers.add(peer.key)
        side, voter = peer.gossip.sides.side, (laptop.host or laptop).key
        if side and not {laptop.key, voter} & (self._droppers | self._movers | self.twinned | self.damaged):
            lost = laptop.key in side.split.signers and side.split.shared.call == peer.store.standing.call
            require(not lost, "no needless split", f"{laptop} refuses its call")

    def _check_events(self, laptop, events):
        for event in events:
            if isinstance(event, Caught):
                self._check_charge(laptop, event.charge)
            elif isinstance(event, Stopped):
                require(laptop.disk.full_at is not None, "keeps running", f"{laptop}: {event.reason}")
            elif isinstance(event, Notice) and event.text == LOST:
                self._check_loss(laptop)

    def _check_loss(self, laptop):
        """If everyone's memory is damaged, they can bring back a hand whose secrets were rightly erased."""
        began, held = laptop.peer.store.standing.began.hash, self._held_when_damaged.get(laptop.key)
        was_over = held is not None and began not in held
        require(
            was_over or laptop.key in self.twinned or laptop.key in self._movers,
            "secrets kept",
            f"{laptop} lost one",
        )

    def _check_charge(self, laptop, charge):
        require(not self._any_honest([charge.key]), "no false blame", f"{laptop} blames {charge}")

    def _check_parcels(self, laptop, notes, parcels):
        disk = laptop.disk
        for frame in dict.fromkeys(parcel.frame for parcel in parcels):
            self._check_secrecy(laptop, frame)
            for signature in [each for each in notes.unsent if each in frame]:
                notes.unsent.remove(signature)
                is_durable = signature in disk.durable.get("journal", b"")
                is_durable &= all(disk.read(name) == disk.durable.get(name, b"") for name in SECRETS)
                require(is_durable, "durable first", f"{laptop} sent what a power cut could lose")

    def _check_secrecy(self, laptop, data):
        require(not any(secret in data for secret in self._secrets), "secrecy", f"{laptop} let one out")

    def _check_secrets(self, laptop, notes):
        peer, data = laptop.peer, laptop.disk.secrets
        if data != notes.secrets:
            notes.secrets = data
            vault = DiskVault(laptop.disk.backup())
            notes.hands = vault.hands
            self._secrets.update(vault.secrets.values())
        line, now = peer.store.line, self._world.now
        if peer.hand.is_playing and line.replica.deal and line.replica.deal.kind != "move":
            notes.dealt_at = now
        is_needed = notes.hands == {line.standing.began.hash} or peer.signer.opens
        is_needed = is_needed or laptop.key in self.damaged or now <= notes.dealt_at + 3 * TICK
        require(not data or is_needed, "secrets erased", f"{laptop} holds those of an earlier hand")

    def _check_line(self, laptop, notes):
        line = laptop.peer.store.line
        standing, deal = line.standing, line.replica.deal
        state = (standing, line.records, line.replica.awaited, deal and deal.view(None, {}))
        require(self._states.setdefault(line.tip, state) == state, "agreement", f"{laptop} at {line.tip}")
        calls = {mark.standing.call.number for mark in line.marks}
        for number in range(notes.tip.number if line.holds(notes.tip) else 0, line.tip.number):
            if number + 1 not in calls and self._are_honest(line.standing_at(number).roster):
                step = self._next.setdefault(line.point(number), line.point(number + 1))
                require(line.holds(step), "agreement", f"{laptop} has another step {number + 1}")
        notes.tip = line.tip

    def _check_shown(self, laptop, notes):
        peer = laptop.peer
        line, shown = peer.store.line, peer.reporter
        if laptop.key not in self.twinned | self.damaged:  # A profile in two places has two memories.
            kept = not notes.seated or line.holds(notes.shown)
            require(kept, "nothing taken back", f"{laptop} was shown step {notes.shown.number}")
        notes.shown = shown.tip
        notes.seated = bool(shown.view and shown.view.seat) and laptop.key in line.standing.roster
        notes.seated &= not peer.store.leave

    def _any_honest(self, keys):
        return keys and any(laptop.honest and laptop.key in keys for laptop in self._world.laptops)

    def _are_honest(self, roster):
        return all(laptop.honest for laptop in self._world.laptops if laptop.key in roster)
