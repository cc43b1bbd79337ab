"""Garbled frames, signed nonsense and damaged files: a peer refuses them, or stops with a sentence."""

from contextlib import suppress
from random import Random

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from p2p.core.peer import Peer
from p2p.core.sync.frames import StatusFrame, read_frame
from p2p.core.sync.status import Wishes
from p2p.core.table.inputs import Choices
from p2p.errors import ProfileError
from p2p.storage.journal import JOURNAL, JournalRecord
from p2p.storage.record_file import RecordFile
from p2p.storage.secrets import SECRETS
from protocol.identity import SIGNATURE_SIZE
from protocol.wire import pack
from tests.sim import crook
from tests.sim.disk import Disk
from tests.sim.game import LOW_CARD, low_card
from tests.sim.world import World

seeds = st.integers(0, 2**32)
leaves = st.sampled_from([0, 1, 2, 7, -1, 2**48, 2**63 - 1, True, None, "", "An", "gone", b"", bytes(32), []])


class Evening:
    """A hand, a cheat, and a hand without them, with each frame that An was sent and her disk then."""

    def __init__(self):
        world = self.world = World(seed=2)
        self.an, self.bo = world.gather("An", "Bo", terms=LOW_CARD)
        self.frames = []
        world.network.taps.append(self._note)
        world.play()
        cy = world.add("Cy", honest=False)
        crook.break_the_deal(world, cy, "false reveal")
        world.join(cy)
        self.bo.do("say", "hello")
        while not self.an.table.charges:
            world.play(among=[self.an, self.bo])
        self.an.kill()
        self.an.start()
        world.play(among=[self.an, self.bo])

    def peer_on(self, disk):
        wishes, now = Choices(Wishes("An", "play")), self.world.now
        peer = Peer(
            self.an.identity, self.world.table, disk, wishes, entropy=Random(0).randbytes, counter=0, now=now
        )
        peer.linked(self.bo.key, now)
        return peer

    def _note(self, sender, receiver, frame):
        if receiver is self.an:
            self.frames.append((frame, self.an.disk.backup()))


@pytest.fixture(scope="module")
def evening():
    with low_card():
        yield Evening()


def garbled(data, random, leaf):
    """With one value changed, however deep inside nested messages it lies."""
    try:
        return msgpack.packb(_changed(msgpack.unpackb(data), random, leaf))
    except ValueError:
        at = random.randrange(len(data) + 1)
        return data[:at] + random.randbytes(random.randrange(3)) + data[at + random.randrange(3) :]


def _changed(value, random, leaf):
    if isinstance(value, list) and value and random.random() < 0.9:
        at = random.randrange(len(value))
        new = random.choices([[_changed(value[at], random, leaf)], [], [value[at]] * 2], (8, 1, 1))[0]
        return value[:at] + new + value[at + 1 :]
    if isinstance(value, bytes) and random.random() < 0.8:
        return garbled(value, random, leaf)
    return value + random.choice((-1, 1)) if type(value) is int and random.random() < 0.5 else leaf


def bear(evening, peer, *frames):
    for second, frame in enumerate(frames):
        peer.receive(evening.bo.key, frame, evening.world.now + second)
        peer.tick(evening.world.now + second + 0.3)
        peer.tick(evening.world.now + second + 0.6)


@settings(max_examples=120)
@given(seeds, leaves)
def test_a_garbled_frame_stops_nobody_and_blames_no_friend(evening, seed, leaf):
    random = Random(seed)
    kind = random.choice(sorted({frame[1] for frame, _ in evening.frames}))
    frame, disk = random.choice([each for each in evening.frames if each[0][1] == kind])
    peer = evening.peer_on(disk.backup())
    newest_status = next(each for each, _ in reversed(evening.frames) if _is_bos_status(evening, each))
    bear(evening, peer, newest_status, garbled(frame, random, leaf))  # The status makes it ask for a reply.
    assert peer.failure is None
    assert {charge.culprit for charge in peer.snapshot.charges} <= {"Cy"}


@settings(max_examples=120)
@given(seeds, leaves)
def test_a_player_may_sign_any_status(evening, seed, leaf):
    random = Random(seed)
    frame, disk = random.choice([each for each in evening.frames if _is_bos_status(evening, each[0])])
    body = garbled(read_frame(frame).status[:-SIGNATURE_SIZE], random, leaf)
    peer = evening.peer_on(disk.backup())
    bear(evening, peer, pack(StatusFrame(body + evening.bo.identity.sign("status", body), 0)))
    assert peer.failure is None
    assert peer.snapshot.me.name == "An"


def _is_bos_status(evening, data):
    return isinstance(frame := read_frame(data), StatusFrame) and evening.bo.key in frame.status[:80]


@settings(max_examples=100)
@given(seeds, st.sampled_from(["journal", "secrets", "faces"]))
def test_a_file_with_damaged_bytes_keeps_what_lies_before_them(evening, seed, name):
    random, disk = Random(seed), evening.an.disk.backup()
    name = max(SECRETS, key=disk.size) if name == "secrets" else name
    data = disk.files[name]
    at = random.randrange(len(f"dealerless {name}\n") + 2, len(data))
    disk.files[name] = data[:at] + random.choice((b"", bytes([data[at] ^ 0xFF]) + data[at + 1 :]))
    peer = evening.peer_on(disk)
    assert peer.failure is None
    assert evening.an.peer.store.line.holds(peer.store.line.tip)
    if name == "journal":
        whole = RecordFile(evening.an.disk, JOURNAL, JournalRecord).scan()
        assert peer.store.journal.size >= max(offset for offset, _ in whole if offset <= at)


@settings(max_examples=200)
@given(seeds, leaves)
def test_a_journal_with_a_false_record_and_a_true_checksum_ends_in_a_sentence_at_worst(evening, seed, leaf):
    random, disk = Random(seed), Disk(None)
    records = [record for _, record in RecordFile(evening.an.disk, JOURNAL, JournalRecord).scan()]
    records = msgpack.unpackb(pack(records[: random.randint(1, len(records))]))
    file = RecordFile(disk, JOURNAL, JournalRecord)
    at = random.randrange(len(records))
    for record in (*records[:at], _changed(records[at], random, leaf), *records[at + random.randrange(2) :]):
        file.append(record)
    with suppress(ProfileError):
        evening.peer_on(disk)
