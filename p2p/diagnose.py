"""Why friends can't see or reach this laptop. cli/lobby/doctor.py puts the findings into words."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from p2p.common.address import Address, bare
from p2p.common.errors import Unreachable
from p2p.discovery import Browser, Listing
from p2p.net.discovery.datagrams import Datagram, Query
from p2p.net.discovery.udp import PORTS, Sockets
from p2p.net.interfaces import Interface, confined, interfaces, is_own
from p2p.net.links.listener import USUAL_PORTS, bind
from p2p.net.links.tls import connect, dialling_context
from protocol.wire import Malformed

LISTEN_FOR = 3.0
PROBE_TIMEOUT = 2.0
MAX_SHOWN = 8

FindingCode = Literal[
    "confined", "no network",
    "vpn adapter", "virtual adapter", "cannot send", "no router", "sends", "sends by ipv6",
    "no udp port", "own firewall", "spare udp port", "usual udp port",
    "no tcp port", "usual tcp port", "other tcp port",
    "older table", "newer table", "table answers", "table does not answer",
    "others heard", "calls untested", "nobody heard",
]  # fmt: skip
_LEVELS = ("good", "note", "problem")


@dataclass(frozen=True, slots=True)
class Finding:
    level: Literal["good", "note", "problem"]
    code: FindingCode
    values: Mapping[str, object] = field(default_factory=dict)


class _QueryBrowser(Browser):
    """Also notes who is looking for tables, so that two friends can test their network with no table open."""

    def __init__(self) -> None:
        super().__init__()
        self.askers: set[str] = set()

    def heard(self, message: Datagram, source: Address) -> None:
        super().heard(message, source)
        if isinstance(message, Query) and len(self.askers) < 256:
            self.askers.add(bare(source.host))


async def examine() -> list[Finding]:
    """Problems come last, where they stay in sight."""
    own = interfaces()
    async with _QueryBrowser() as browser:
        await asyncio.sleep(LISTEN_FOR)
        listings = browser.listings[:MAX_SHOWN]
        heard = browser.askers | {bare(each.host) for listing in listings for each in listing.addresses}
        others = sorted(host for host in heard if not is_own(host, own))
        findings = _adapters(own, browser.udp, alone=not others)
        findings += [_discovery_port(own, browser), _table_port()]
    if others:
        hosts = [host for host in others if ":" not in host] or others
        findings.append(Finding("good", "others heard", {"hosts": ", ".join(hosts[:MAX_SHOWN])}))
        findings.append(Finding("note", "calls untested"))
    elif all(finding.level != "problem" for finding in findings):  # Guesses would bury a known cause.
        findings.append(Finding("problem", "nobody heard", {"vpn": any(each.vpn for each in own)}))
    findings += await asyncio.gather(*map(_table, listings))
    return sorted(findings, key=lambda finding: _LEVELS.index(finding.level))


def _adapters(own: Sequence[Interface], udp: Sockets, *, alone: bool) -> list[Finding]:
    if confined():
        return [Finding("problem", "confined")]
    adapters: dict[str, list[Interface]] = {}
    for interface in own:
        if not interface.loopback:
            adapters.setdefault(interface.name, []).append(interface)
    findings = [_adapter(name, addresses, udp) for name, addresses in adapters.items()]
    real = [each for each in own if not (each.virtual or each.loopback)]
    if alone and not any(map(udp.sends, real)):
        values = {"vpn": any(each.vpn for each in own), "connected": bool(real)}
        findings.append(Finding("problem", "no network", values))
    return findings


def _adapter(name: str, addresses: Sequence[Interface], udp: Sockets) -> Finding:
    working = [each for each in addresses if udp.sends(each)]
    best = (working or addresses)[0]
    values = {"adapter": f"{name} ({best.host}/{best.network.prefixlen})"}
    if best.virtual:
        return Finding("note", "vpn adapter" if best.vpn else "virtual adapter", values)
    if not working:
        return Finding("note", "cannot send", values)
    if best.network.is_link_local and not best.ipv6:
        return Finding("note", "no router", values)
    return Finding("good", "sends by ipv6" if best.ipv6 else "sends", values)


def _discovery_port(own: Sequence[Interface], browser: _QueryBrowser) -> Finding:
    udp, ports = browser.udp, {"usual": PORTS[0], "spare": PORTS[1]}
    if udp.port is None:
        return Finding("problem", "no udp port", ports)
    # The system hands a laptop its own multicast as if from outside, and so through the firewall.
    sending = {each.host for each in own if udp.sends(each) and not (each.virtual or each.loopback)}
    if sending and not sending & browser.askers:
        return Finding("problem", "own firewall")
    if udp.port != PORTS[0]:
        return Finding("note", "spare udp port", ports)
    return Finding("good", "usual udp port", ports)


def _table_port() -> Finding:
    try:
        sockets = bind(None, loopback=confined())
    except Unreachable:
        return Finding("problem", "no tcp port")
    port = sockets[0].getsockname()[1]
    for each in sockets:
        each.close()
    if port == USUAL_PORTS[0]:
        return Finding("good", "usual tcp port", {"port": port})
    return Finding("note", "other tcp port", {"usual": USUAL_PORTS[0], "port": port})


async def _table(listing: Listing) -> Finding:
    values = {"title": listing.summary.title, "address": str(listing.addresses[0])}
    if not listing.compatible:
        return Finding("problem", "newer table" if listing.newer else "older table", values)
    addresses = listing.addresses[:4]
    for address, answers in zip(addresses, await asyncio.gather(*map(_answers, addresses)), strict=True):
        if answers:
            return Finding("good", "table answers", values | {"address": str(address)})
    return Finding("problem", "table does not answer", values)


async def _answers(address: Address) -> bool:
    """TLS alone, so that the table learns no identity and counts no try."""
    try:
        async with asyncio.timeout(PROBE_TIMEOUT):
            channel = await connect(address)
            try:
                await channel.secure(dialling_context())
                channel.listener_key()
            finally:
                channel.abort()
    except (OSError, Malformed):
        return False
    return True
