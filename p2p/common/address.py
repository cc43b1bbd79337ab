"""Where a peer listens, and its one written form."""

import re
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Any, NamedTuple

from engine.words.spelling import tidy

MAX_HOST = 253
ANY_PORT = 0  # In an address to join: whichever of the usual ports has a table.

_TYPED = re.compile(r"(?:\[(?P<bracketed>[^\]]+)\]|(?P<plain>[^:\[\]]+)):(?P<port>[0-9]{1,5})")
_LABEL = re.compile(r"[a-z0-9_]([a-z0-9_-]{0,61}[a-z0-9])?", re.ASCII | re.IGNORECASE)
_ZONE = re.compile(r"[\w.-]{1,32}", re.ASCII)


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        if self.port == ANY_PORT:
            return self.host
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def parse_address(text: str) -> Address | None:
    """Reads `192.168.1.7:47811`, `[fe80::1%en0]:47811` or `laptop.local:47811`, with digits in any script."""
    if len(text) > 2 * MAX_HOST:
        return None
    typed = _TYPED.fullmatch(tidy(text))
    if not typed or not 0 < int(typed["port"]) < 65536:
        return None
    host = typed["bracketed"] or typed["plain"]
    if typed["bracketed"]:
        sound = isinstance(ip_of(host), IPv6Address)
    else:
        sound = ip_of(host) is not None or _is_name(host)
    return Address(host, int(typed["port"])) if sound else None


@lru_cache(maxsize=256)
def ip_of(host: str) -> IPv4Address | IPv6Address | None:
    """The address that `host` spells, without its zone. None for a name."""
    digits, percent, zone = host.partition("%")
    if percent and not (":" in digits and _ZONE.fullmatch(zone)):
        return None
    try:
        ip = ip_address(digits)
    except ValueError:
        return None
    return (ip.ipv4_mapped or ip) if isinstance(ip, IPv6Address) else ip


def from_socket(name: tuple[Any, ...]) -> Address:
    """A socket's name. A link-local host keeps its zone, as a number, since every system reads those."""
    host = bare(name[0])
    return Address(f"{host}%{name[3]}" if len(name) == 4 and name[3] else host, name[1])


def bare(host: str) -> str:
    """`host` without its zone, which means nothing on another laptop."""
    return host.partition("%")[0]


def is_loopback(host: str) -> bool:
    ip = ip_of(host)
    return ip.is_loopback if ip else host.lower() == "localhost"


def _is_name(host: str) -> bool:
    labels = host.removesuffix(".").split(".")
    # A name that ends in a number is a mistyped address, or a time of day in a table's title.
    return len(host) <= MAX_HOST and all(map(_LABEL.fullmatch, labels)) and not labels[-1].isdigit()
