"""What mail, a chat program or an editor did to a transcript that no longer holds."""

import base64
import io
import re
from contextlib import suppress
from itertools import islice

from engine.words.text import Text
from protocol.log import transcript
from protocol.log.entries import read_step
from protocol.wire import Malformed

_WORDS = transcript.MAGIC.strip()
_SAMPLE = 4096
_MAX_REPAIRS = 512
# How zip, gzip, bzip2, xz, 7z, RAR and Zstandard files begin, and where tar has its mark.
_PACKED = re.compile(rb"PK\x03\x04|\x1f\x8b|BZh|\xfd7zXZ|7z\xbc\xaf|Rar!|\x28\xb5\x2f\xfd|.{257}ustar", re.S)
_WEB_PAGE = re.compile(rb"(\xef\xbb\xbf)?\s*<(!doctype html|html)", re.I)

_EMPTY = Text("This file is empty, and so not a Dealerless transcript. A download may not have finished.")
_ZIPPED = Text(
    "This file is a zip or another compressed archive. Unpack it, and check the transcript inside."
)
_PAGE = Text("This file is a web page, not a Dealerless transcript. Open it, and download the transcript.")
_LINE_ENDS = Text(
    "This transcript's line ends were changed, as happens when a file is sent or saved as text. "
    "It must be sent as a file, byte for byte; zipping it first protects it."
)
_AS_TEXT = Text(
    "This transcript was saved as text, in another encoding, as an editor or a shell's `>` does. "
    "It must be copied as a file, byte for byte."
)
_WRAPPED = Text(
    "This transcript is inside other text, such as a mail message, or is encoded as base64. "
    "Save the attachment as a file of its own, and check that."
)
_PADDED = Text(
    "A line end or spaces were added after the end of this transcript, as an editor does. "
    "It must be copied as a file, byte for byte."
)


def likely_cause(data: bytes) -> Text | None:
    """`data` is a damaged file from its start, to some way past the damage. None if no cause shows."""
    start = data[:_SAMPLE]
    if not start:
        return _EMPTY
    if start.startswith(transcript.MAGIC):
        return _changed_inside(data)
    if _PACKED.match(start):
        return _ZIPPED
    if start.startswith(_WORDS + b"\r"):
        return _LINE_ENDS
    if start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff").startswith(_WORDS):
        # After a byte-order mark, or in UTF-16. One changed byte of the header is neither.
        return None if start.startswith(_WORDS) else _AS_TEXT
    if _WORDS in data or base64.b64encode(_WORDS) in data:
        return _WRAPPED
    return _PAGE if _WEB_PAGE.match(start) else None


def _changed_inside(data: bytes) -> Text | None:
    """Keys and signatures are random bytes, so a real transcript has every value, and is never UTF-8."""
    start = data[:_SAMPLE]
    if b"=00=0" in start[: len(transcript.HEADER) + 4]:
        return _WRAPPED  # Mail's quoted-printable.
    is_utf8 = len(start.decode(errors="ignore").encode()) >= len(start) - 3
    if len(set(start)) > 64 and (is_utf8 or 0 not in start):
        return _AS_TEXT
    if data.count(b"\n") > 24 and b"\r" not in data:
        return _LINE_ENDS
    last, end = _last_record(data)
    if data[end:].isspace():
        return _PADDED
    # Where each CR LF became LF, the record that lost a byte holds again once it is put back.
    breaks = re.compile(b"\n").finditer(data, last, end + 8)
    repairs = (data[last : at.start()] + b"\r" + data[at.start() : end + 8] for at in breaks)
    if not _is_signed(data[last:end]) and any(map(_is_signed, islice(repairs, _MAX_REPAIRS))):
        return _LINE_ENDS
    return None


def _last_record(data: bytes) -> tuple[int, int]:
    """Where the last record that can be found begins, and where its length says that it ends."""
    last = end = len(transcript.HEADER)
    while data[end : end + 4] in (transcript.STEP, transcript.SIDE, transcript.EVIDENCE):
        size = int.from_bytes(data[end + 4 : end + 8], "big")
        last, end = end, end + 8 + min(size, transcript.MAX_RECORD)
    return last, end


def _is_signed(record: bytes) -> bool:
    with suppress(Malformed):
        for _tag, entries in transcript.records(io.BytesIO(record).read):
            return bool(read_step(entries))
    return False
