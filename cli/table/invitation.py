"""What people type or paste to join: an address, a table's name, a code, or a friend's whole message."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cli.table.deal_words import with_english_code
from cli.table.title import ways_to_name
from engine.words.matching import matching
from engine.words.spelling import quoted, tidy
from engine.words.text import Text
from p2p.address import ANY_PORT, Address, bare, ip_of, parse_address
from p2p.discovery import Listing
from p2p.errors import Refused
from p2p.net.links.table_code import CODE_WORDS, find_code, normal_code
from protocol.words import WORDS

MAX_INVITATION = 1000
SHORTEST_ID = 4

_SIGNS = str.maketrans("。٫۔꞉∶؛", "...::;")  # Other keyboards have other full stops.
_AROUND = " \"'‘’`*_~<>(){}.,;!?؟"
_COMMAND = re.compile(r"(?:dealerless(?:\.exe)?|run\.py)\W+join\b", re.I)
_CODE_FLAG = re.compile(r"(?<!\S)--?code\b[\s=:]*", re.I)
_WATCH_FLAG = re.compile(r"(?<!\S)--?watch\b", re.I)
_OTHER_FLAG = re.compile(r"(?<!\S)--[a-z].*")
# A number pad gives commas in many countries, a phone puts a space after a stop, and Shift is missed.
_IPV4 = re.compile(
    r"(?<![\w.])(?<!\w-)(?P<host>[0-9]+(?P<dot>[.,]) ?[0-9]+(?:(?P=dot) ?[0-9]+)+)"
    r"(?: ?[:;] ?(?P<port>-?\w+)| (?P<spaced>[0-9]{4,5})\b)?(?![\w-]|\.\w)",
    re.ASCII,
)
_IPV6 = re.compile(
    r"(?<![\w:])(?P<host>[0-9a-f]*:[0-9a-f]*:[0-9a-f:]*?(?:(?<=:)[0-9.]{7,15})?(?:%\w+)?)"
    r"(?:\] ?: ?(?P<port>-?\w+)|[:. ](?P<spaced>[0-9]{5}))?(?![\w:%]|\.\w)",
    re.I,
)
_HOST_NAME = re.compile(
    r"(?<![\w.-])(?P<scheme>[a-z]+://)?(?P<host>[a-z0-9][\w-]*(?:\.[\w-]+)*)\.?"
    r"(?: ?: ?(?P<port>[0-9]+)\b)?/?",
    re.I,
)


class Destination(NamedTuple):
    target: Listing | Address
    code: str | None


@dataclass(frozen=True, slots=True)
class Invitation:
    """A title may look like anything, so one that is listed comes before every other reading."""

    name: str = ""  # What may be a table's title or id.
    address: Address | None = None
    mistake: Text | None = None  # Why what looks like an address is none.
    code: str | None = None
    name_without_code: str | None = None  # If the code had no flag, and so is a part of `name`.
    watch: bool = False

    @property
    def is_exact(self) -> bool:
        """Whether the list of tables is not needed."""
        return self.address is not None and self.address.port != ANY_PORT

    def destinations(self, listings: Sequence[Listing]) -> list[Destination]:
        """Raises Refused for a mistyped address."""
        if self.address and self.is_exact:
            return [Destination(self.address, self.code)]
        found = _called(listings, self.name)
        if self.name_without_code is not None:
            if found:
                return [Destination(each, None) for each in found]
            found = _called(listings, self.name_without_code)
        if not found and self.mistake:
            raise Refused(self.mistake)
        if not found and self.address:
            host = bare(self.address.host)
            found = [each for each in listings if any(bare(at.host) == host for at in each.addresses)]
            if not found:
                return [Destination(self.address, self.code)]
        private = [each for each in found if each.private and self.code]
        return [Destination(each, self.code) for each in private or found]

    def not_found(self) -> Text:
        if name := self.name if self.name_without_code is None else self.name_without_code:
            return Text("No table called {name} was found on this network.", name=quoted(name))
        return Text("No table was found on this network.")


def read_invitation(typed: str) -> Invitation:
    if len(typed) > MAX_INVITATION:
        raise Refused(
            Text(
                "That is over {limit:,} characters. Give just the address or the code.", limit=MAX_INVITATION
            )
        )
    if address := parse_address(typed):
        return Invitation(address=address)
    text = _tidy(with_english_code(typed))
    *before, text = _COMMAND.split(text, maxsplit=1)
    text, watch = _WATCH_FLAG.subn("", text)
    text, *flagged = _CODE_FLAG.split(text, maxsplit=1)
    name = _OTHER_FLAG.sub("", text).strip()
    if before and (listed_id := re.match(r"[0-9a-f]{8}\b(?!\.\w)", name)):
        name = listed_id[0]  # As `dealerless tables` prints it, with a greeting after it.
    if flagged:
        code, after = _leading_code(_OTHER_FLAG.sub("", flagged[0]))
        # TABLE may follow the code. In a pasted message, what follows is more likely a greeting.
        name = name or (after if not before or _address_in(after) else "")
        rest = name
    else:
        code, rest = _code_in(name)
    place = _address_in(rest)
    return Invitation(
        name if name.strip(_AROUND) or not before else "",
        place if isinstance(place, Address) else None,
        place if isinstance(place, Text) else None,
        code and normal_code(code),
        rest if code and not flagged else None,
        bool(watch),
    )


def has_id(listing: Listing, typed: str, least: int = SHORTEST_ID) -> bool:
    return len(typed) >= least and listing.table.hex().startswith(typed.lower())


def _tidy(typed: str) -> str:
    return tidy(typed).translate(_SIGNS)


def _leading_code(text: str) -> tuple[str | None, str]:
    """The code that `text` begins with, right or wrong, and what follows it."""
    words = text.split()
    for count in range(1, len(words) + 1):
        code = " ".join(words[:count])
        complete = find_code(code) or len(re.findall(r"[^\W_]+", code)) >= CODE_WORDS
        if complete or count == len(words) or _address_in(words[count]):
            return code, " ".join(words[count:]).strip(_AROUND)
    return None, ""


def _code_in(text: str) -> tuple[str | None, str]:
    """A code that has no flag before it, and the rest of `text`."""
    words = text.split()
    for count in range(1, 2 * CODE_WORDS):
        for start in range(len(words) - count, -1, -1):
            if code := find_code(" ".join(words[start : start + count])):
                rest = " ".join([*words[:start], *words[start + count :]])
                return code, re.sub(r"(?i)\b(the )?code( is)?:?$", "", rest).strip(_AROUND)
    # With one word wrong it is still a code, and the table will say that it is not the right one.
    parts = normal_code(text).split("-")
    if len(parts) == CODE_WORDS and sum(part in WORDS for part in parts) == CODE_WORDS - 1:
        return text, ""
    return None, text


def _address_in(text: str) -> Address | Text | None:
    """The first address in `text`, or why what looks like one is none."""
    for found in _IPV6.finditer(text):
        if ip_of(found["host"]):
            return _with_port(found["host"], found["port"] or found["spaced"], found[0])
    mistake = None
    for found in _IPV4.finditer(text):
        numbers, port = re.findall("[0-9]+", found["host"]), found["port"] or found["spaced"]
        if len(numbers) == 5 and len(numbers[-1]) > 3 and not port:
            port = numbers.pop()
        if ip_of(host := ".".join(str(int(number)) for number in numbers)):
            return _with_port(host, port, found[0])
        mistake = Text(
            "{typed} is not an address. One has four numbers from 0 to 255, as in 192.168.1.23.",
            typed=quoted(found[0]),
        )
    for found in _HOST_NAME.finditer(text):
        host, port, alone = found["host"], found["port"], found[0].strip(_AROUND) == text.strip(_AROUND)
        certain = found["scheme"] or host.lower().endswith((".local", "localhost")) or len(port or "") == 5
        if (certain or (alone and (port or "." in host))) and parse_address(f"{host}:1"):
            return _with_port(host, port, found[0])
    return mistake


def _with_port(host: str, port: str | None, typed: str) -> Address | Text:
    if port is None:
        return Address(host, ANY_PORT)
    if port.isdecimal() and 0 < int(port) < 65536:
        return Address(host, int(port))
    return Text(
        "{typed} lacks a port from 1 to 65535. Type HOST:PORT as the opener sees it.", typed=quoted(typed)
    )


def _called(listings: Sequence[Listing], name: str) -> list[Listing]:
    if not name:
        return list(listings)
    titles = [(_tidy(title), each) for each in listings for title in ways_to_name(each.summary.title)]
    core = name.strip(_AROUND) or name
    return (
        matching(name, titles)
        or matching(core, titles)
        or [each for each in listings if has_id(each, core)]
        or matching(core, titles, part=True)
    )
