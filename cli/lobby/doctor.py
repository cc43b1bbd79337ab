"""What `doctor` found, and what to do about it, in a friend's words."""

import os
import sys
from typing import assert_never

from cli.table.question import Article
from engine.words.text import Verbatim, _
from p2p.diagnose import Finding, examine
from p2p.net.discovery.udp import PORTS
from p2p.net.links.listener import USUAL_PORTS

_INKS = {"good": "good", "note": "text", "problem": "bad"}


async def diagnosis() -> Article:
    paragraphs = [
        (line, "text" if index else _INKS[finding.level])
        for finding in await examine()
        for index, line in enumerate(finding_lines(finding))
    ]
    return Article(_("this laptop's network"), lambda _width: paragraphs)


def finding_lines(finding: Finding) -> list[str]:
    text, *advice = _sentences(finding)
    headed = {
        "good": _("Good: {finding}", finding=text),
        "note": _("Note: {finding}", finding=text),
        "problem": _("Problem: {finding}", finding=text),
    }
    return [headed[finding.level], *(f"  {number}. {step}" for number, step in enumerate(advice, 1))]


def _sentences(finding: Finding) -> list[str]:
    """The finding, and then its advice, step by step."""
    values = finding.values
    by_address = _("Join by address: type the `dealerless join` line that is on the opener's screen.")
    vpn = (
        [_("Turn the VPN off, or turn on its setting that allows the local network.")]
        if values.get("vpn")
        else []
    )
    match finding.code:
        case "confined":
            return [_("Dealerless is kept to this laptop."), _("Unset DEALERLESS_NETWORK.")]
        case "no network":
            return [
                _("No local network seems to work on this laptop."),
                *vpn,
                *(_local_network_permission() if values["connected"] else []),
                _("Join the same Wi-Fi as your friends, or a phone's hotspot. It needs no internet."),
            ]
        case "vpn adapter":
            # Translators: {adapter} is a name and an address, such as "wlan0 (192.168.1.2/24)".
            return [_("{adapter} looks like a VPN, and some block the local network.", **values)]
        case "virtual adapter":
            return [_("{adapter} looks like a virtual adapter, which friends can seldom reach.", **values)]
        case "cannot send":
            return [
                _("{adapter} can't send: it is off or unplugged, or a firewall or VPN blocks it.", **values)
            ]
        case "no router":
            return [
                _(
                    "{adapter} got no address from a router. If there is one, join its network again.",
                    **values,
                )
            ]
        case "sends":
            return [_("{adapter} can send.", **values)]
        case "sends by ipv6":
            return [_("{adapter} can send, by IPv6 only.", **values)]
        case "no udp port":
            return [
                _(
                    "UDP ports {usual} and {spare}, by which tables are found, are taken or forbidden.",
                    **values,
                ),
                _("Close the program that holds them."),
                by_address,
            ]
        case "own firewall":
            return [
                _(
                    "This laptop can't hear even its own search for tables, "
                    "so its firewall is the likely cause."
                ),
                *_firewall(),
                by_address,
            ]
        case "spare udp port":
            return [_("UDP port {usual} is taken or forbidden, so tables are found on {spare}.", **values)]
        case "usual udp port":
            return [_("Tables are found on UDP port {usual}, which is free to use.", **values)]
        case "no tcp port":
            return [
                _("No TCP port can be opened, so this laptop can't sit at a table."),
                _("Allow Python in your security software."),
            ]
        case "usual tcp port":
            return [_("A table opened here would listen on TCP port {port}.", port=Verbatim(values["port"]))]
        case "other tcp port":
            ports = {name: Verbatim(port) for name, port in values.items()}
            return [
                _("TCP port {usual} is in use or forbidden, so another, such as {port}, is used.", **ports)
            ]
        case "older table":
            return [
                _("The table at {address} runs an older version of Dealerless.", **values),
                _("Ask its players to upgrade."),
            ]
        case "newer table":
            return [
                _("The table at {address} runs a newer version of Dealerless.", **values),
                _("Upgrade Dealerless on this laptop."),
            ]
        case "table answers":
            return [_('The table "{title}" is heard, and answers at {address}.', **values)]
        case "table does not answer":
            return [
                _(
                    'The table "{title}" is heard, but does not answer at {address}. '
                    "Its firewall is the likely cause.",
                    **values,
                ),
                _("Join it anyway: it will be asked to call this laptop back."),
                _(
                    "If that fails, let someone else open the table, "
                    "or allow Python through that laptop's firewall."
                ),
            ]
        case "others heard":
            return [_("Dealerless is heard on other laptops: {hosts}.", **values)]
        case "calls untested":
            return [
                _(
                    "Only another laptop can tell whether this one takes calls. If friends can't join you, "
                    "open a table here and have one of them run `dealerless doctor`."
                )
            ]
        case "nobody heard":
            return [
                _("No other laptop can be heard."),
                _("Have a friend open a table, or run `dealerless doctor` at the same time, and try again."),
                *vpn,
                _("Check that you are on the same network: your addresses should begin alike."),
                by_address,
                _(
                    "Guest, hotel and campus Wi-Fi often isolates laptops from each other. "
                    "Try a phone's hotspot."
                ),
                *_firewall(),
            ]
    assert_never(finding.code)


def _firewall() -> list[str]:
    system: str = sys.platform
    if system == "win32":
        return [
            _("In Settings > Network & internet, set this network's profile to Private."),
            _(
                "In Windows Security > Firewall & network protection > Allow an app through firewall, "
                "allow Python."
            ),
        ]
    if system == "darwin":
        return [
            *_local_network_permission(),
            _("In System Settings > Network > Firewall > Options, allow incoming connections for Python."),
        ]
    udp, first, last = PORTS[0], USUAL_PORTS[0], USUAL_PORTS[-1]
    ufw = f"sudo ufw allow {udp}/udp && sudo ufw allow {first}:{last}/tcp"
    firewalld = f"sudo firewall-cmd --add-port={udp}/udp --add-port={first}-{last}/tcp"
    return [
        _("If your firewall is ufw: {command}", command=ufw),
        _("If it is firewalld: {command}", command=firewalld),
    ]


def _local_network_permission() -> list[str]:
    """macOS asks this of every terminal but Apple's own, which is not even in the list (Apple's TN3179)."""
    system: str = sys.platform
    if system != "darwin" or os.environ.get("TERM_PROGRAM") == "Apple_Terminal":
        return []
    return [
        _(
            "In System Settings > Privacy & Security > Local Network, turn on your terminal, then reopen it. "
            "Or use Apple's Terminal, which needs no such permission."
        )
    ]
