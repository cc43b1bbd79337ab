"""A transcript that was mangled on its way to a friend is damaged, and the cause is named."""

import base64
import gzip
import io
import quopri
import tarfile
import zipfile
from email.message import EmailMessage
from pathlib import Path
from random import Random

import pytest

from p2p.archive import verify_file
from p2p.profile import Profile
from p2p.storage.damage import likely_cause

STORED = Path(__file__).parents[1] / "stored/1/transcripts"
FILE = STORED / "catte-house.transcript"


def zipped(data):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("a.transcript", data)
    return packed.getvalue()


def tarred(_):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as archive:
        archive.add(FILE, "a.transcript")
    return packed.getvalue()


def mailed(data):
    message = EmailMessage()
    message.set_content("Here it is.")
    message.add_attachment(data, "application", "octet-stream", filename="a.transcript")
    return bytes(message)


MANGLED = {
    "zip": (zipped, "zip"),
    "gzip": (gzip.compress, "compressed"),
    "tar": (tarred, "archive"),
    "to CR LF": (lambda data: data.replace(b"\n", b"\r\n"), "line ends"),
    "to CR": (lambda data: data.replace(b"\n", b"\r"), "line ends"),
    "to LF": (lambda data: data.replace(b"\r\n", b"\n").replace(b"\r", b"\n"), "line ends"),
    "no CR": (lambda data: data.replace(b"\r", b""), "line ends"),
    "last line": (lambda data: data + b"\r\n", "added after the end"),
    "UTF-8": (lambda data: data.decode("latin-1").encode(), "saved as text"),
    "replaced": (lambda data: data.decode(errors="replace").encode(), "saved as text"),
    "UTF-16": (lambda data: data.decode("cp437").encode("utf-16"), "saved as text"),
    "mark": (lambda data: b"\xef\xbb\xbf" + data, "saved as text"),
    "Notepad": (lambda data: data.replace(b"\0", b" "), "saved as text"),
    "7 bits": (lambda data: bytes(byte & 127 for byte in data), "saved as text"),
    "base64": (base64.encodebytes, "base64"),
    "quoted-printable": (quopri.encodestring, "mail"),
    "mail": (mailed, "mail"),
    "page": (lambda data: b"<!DOCTYPE html><title>Download</title>", "web page"),
    "empty": (lambda data: b"", "empty"),
    "other": (lambda data: b"Dear Bo,", "not a Dealerless transcript"),
    "cut": (lambda data: data[:-7], "cut short"),
}


@pytest.mark.parametrize("file", [FILE, STORED.parents[1] / "3/transcripts/leave.transcript"], ids="13")
@pytest.mark.parametrize("how", MANGLED)
def test_the_cause_is_named(tmp_path, how, file):
    mangle, cause = MANGLED[how]
    (path := tmp_path / "copy").write_bytes(mangle(file.read_bytes()))
    report, _ = verify_file(path, Profile())
    assert (report.verdict, report.charges) == ("damaged", ())
    assert cause in report.reason


def test_one_cr_lf_that_became_lf_is_found():
    files = [data for path in sorted(STORED.glob("*.transcript")) if b"\r\n" in (data := path.read_bytes())]
    assert files
    assert all("line ends" in likely_cause(data.replace(b"\r\n", b"\n")) for data in files)


def test_no_cause_is_made_up_for_a_changed_bit_or_a_cut():
    data, random = FILE.read_bytes(), Random(1)
    for place in [*range(40), *random.sample(range(len(data)), 60)]:
        assert likely_cause(data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :]) is None
        assert likely_cause(data[: place + 1]) is None
