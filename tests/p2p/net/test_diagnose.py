"""`doctor` on loopback. tests/lan/ has it on networks that are broken."""

import re
from types import SimpleNamespace
from typing import get_args

import pytest

from cli.lobby.doctor import finding_lines
from p2p import diagnose as doctor
from p2p.diagnose import Finding
from p2p.discovery import Listing
from p2p.net.discovery.udp import Sockets
from p2p.net.interfaces import LOOPBACK, _interface
from tests.p2p.meshes import SUMMARY


def listed_at(*addresses):
    return Listing(bytes(32), SUMMARY, False, addresses, True)


async def test_it_says_when_dealerless_is_kept_to_loopback(monkeypatch):
    monkeypatch.setattr(doctor, "LISTEN_FOR", 0.1)
    monkeypatch.setattr(doctor, "MAX_SHOWN", 0)  # Other tests' tables are not this one's to call.
    assert (await doctor.examine())[-1] == Finding("problem", "confined")


async def test_a_table_is_tried_without_joining_it(net, monkeypatch):
    monkeypatch.setattr(doctor, "PROBE_TIMEOUT", 30)
    an = await net.node("An", code="acorn-actor-almond-amber")
    finding = await doctor._table(listed_at(an.address))
    assert (finding.code, finding.values["address"], an.log) == ("table answers", str(an.address), [])
    await an.mesh.close()
    finding = await doctor._table(listed_at(an.address))
    assert (finding.level, finding.code) == ("problem", "table does not answer")


def advice(finding):
    return " ".join(finding_lines(finding)[1:])


@pytest.mark.parametrize(
    ("platform", "word"),
    [("win32", "Windows Security"), ("darwin", "Firewall > Options"), ("linux", "ufw"), ("freebsd14", "ufw")],
)
def test_the_advice_is_for_this_system(monkeypatch, platform, word):
    monkeypatch.setattr("cli.lobby.doctor.sys", SimpleNamespace(platform=platform))
    assert word in advice(Finding("problem", "nobody heard"))


@pytest.mark.parametrize("code", ["nobody heard", "no network"])
@pytest.mark.parametrize(("terminal", "asked"), [("Apple_Terminal", False), ("iTerm.app", True)])
def test_only_terminals_other_than_apples_need_permission(monkeypatch, code, terminal, asked):
    monkeypatch.setattr("cli.lobby.doctor.sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setenv("TERM_PROGRAM", terminal)
    assert ("Local Network" in advice(Finding("problem", code, {"connected": True}))) == asked


def test_a_vpn_is_blamed_only_if_there_is_one(monkeypatch):
    monkeypatch.setattr(doctor, "confined", lambda: False)
    for host, blamed in (("10.8.0.2", True), ("fe80::2", False)):
        own = [*filter(None, [_interface("utun3", 9, host, 24)]), LOOPBACK]
        assert ("VPN" in advice(doctor._adapters(own, Sockets(None), alone=True)[-1])) == blamed


@pytest.mark.parametrize("code", get_args(doctor.FindingCode))
def test_every_finding_is_put_into_words(code):
    values = dict.fromkeys(
        ("adapter", "usual", "spare", "port", "address", "title", "hosts", "connected"), "x"
    )
    assert re.fullmatch(r"Note: .+\.", finding_lines(Finding("note", code, values))[0])
