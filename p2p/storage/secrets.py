"""A seat's private files: the secrets of a hand, and the faces that it has seen in all of them."""

from collections.abc import Container, Mapping

from engine.rules.cards import Card, Face
from p2p.storage.disk import Folder
from p2p.storage.record_file import RecordFile
from protocol.wire import Count, Hash, Message

SECRETS = ("secrets", "secrets-2")


class _Secret(Message, frozen=True):
    hand: Hash  # The call that began it.
    name: bytes
    secret: bytes


class _Seen(Message, frozen=True):
    hand: Hash
    faces: tuple[tuple[Count, str], ...]


class _SecretsFile:
    def __init__(self, folder: Folder, name: str) -> None:
        self.hand: bytes | None = None
        self.secrets: dict[bytes, bytes] = {}
        self.records: RecordFile[_Secret] = RecordFile(folder, name, _Secret)
        for _, kept in self.records.scan():
            self.hand = kept.hand
            self.secrets[kept.name] = kept.secret
        if self.hand is None and folder.size(name):
            self.erase()  # Part of a secret may be there.
        self.records.repair()
        folder.sync(name)  # This also makes the file, which would cost a deal one more sync.

    def erase(self) -> None:
        self.records.erase()
        self.secrets.clear()
        self.hand = None


class DiskVault:
    """Each file holds one hand. There are two, so that a deal need not wait while the last hand is erased."""

    def __init__(self, folder: Folder) -> None:
        self._files = [_SecretsFile(folder, name) for name in SECRETS]
        self._selected = self._files[0]

    @property
    def hands(self) -> set[bytes]:
        return {file.hand for file in self._files if file.hand}

    @property
    def secrets(self) -> dict[bytes, bytes]:
        return {name: secret for file in self._files for name, secret in file.secrets.items()}

    @property
    def is_full(self) -> bool:
        return all(file.hand for file in self._files)

    def begin(self, hand: bytes) -> None:
        next(file for file in self._files if file.hand is None).hand = hand

    def select(self, hand: bytes) -> bool:
        """Says which hand `put` is for. False if it has no file."""
        self._selected = next((file for file in self._files if file.hand == hand), self._selected)
        return self._selected.hand == hand

    def get(self, name: bytes) -> bytes | None:
        return self.secrets.get(name)

    def put(self, name: bytes, secret: bytes) -> None:
        file = self._selected
        assert file.hand
        file.records.append(_Secret(file.hand, name, secret))
        file.secrets[name] = secret

    def sync(self) -> None:
        self._selected.records.sync()

    def erase(self, hands: Container[bytes]) -> None:
        for file in self._files:
            if file.hand and file.hand in hands:
                file.erase()


class Faces:
    """For the player's own replays. A hand's last record is the one that counts."""

    def __init__(self, folder: Folder) -> None:
        self._file: RecordFile[_Seen] = RecordFile(folder, "faces", _Seen)
        self._offsets = {kept.hand: offset for offset, kept in self._file.scan()}
        self._last: _Seen | None = None

    def of(self, hand: bytes) -> dict[Card, Face] | None:
        return dict(self._file.read(self._offsets[hand]).faces) if hand in self._offsets else None

    def keep(self, hand: bytes, faces: Mapping[Card, Face]) -> None:
        seen = _Seen(hand, tuple(sorted(faces.items())))
        if seen != self._last:
            if self._last is None:
                self._file.repair()
            self._offsets[hand] = self._file.append(seen)
            self._last = seen

    def sync(self) -> None:
        self._file.sync()
