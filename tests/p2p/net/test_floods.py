"""Strangers in numbers. Through each flood a friend gets in and is answered, under a cap on memory."""

import asyncio
import os
import random
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest

from p2p.address import Address
from p2p.net.discovery.datagrams import Beacon, Knock, Query, encode
from p2p.net.links.listener import MAX_HANDSHAKES, MAX_SILENT
from p2p.net.links.pool import MAX_GUESTS
from protocol.wire import MAX_MESSAGE
from tests.p2p.meshes import SUMMARY, Loudhailer, closed, identity, until

MAX_PEAK = 100 * 1024  # KiB, for the whole process.
MAX_SECONDS = 120
CALLERS = 400
AN = identity("An").key


@pytest.fixture(autouse=True)
def _many_files():
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2 * CALLERS), hard))


@pytest.fixture
async def an(net):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, "-m", "tests.p2p.echo", net.table.hex()]
    process = await asyncio.to_thread(subprocess.Popen, command, cwd=Path(__file__).parents[3], **pipes)
    with process:
        try:
            port = int(await asyncio.to_thread(process.stdout.readline))
            yield SimpleNamespace(address=Address("127.0.0.1", port))
            peak, errors = await asyncio.to_thread(process.communicate, timeout=MAX_SECONDS)
        finally:
            process.kill()
    assert not errors, errors.decode()
    print(f"Peak memory: {int(peak) / 1024:.0f} MiB")
    assert int(peak) < MAX_PEAK


async def friend(net, an, name="Linh"):
    """Linh is seated. Her link carries a frame each second, as a player's does."""
    node = await net.node(name)
    await node.mesh.reach([an.address])

    async def chatter():
        while True:
            node.mesh.links.send(AN, b"here", urgent=False)
            await asyncio.sleep(1)

    net.start(chatter())
    return node


async def is_answered(node):
    frame = os.urandom(8)
    node.mesh.links.send(AN, frame, urgent=True)
    await until(lambda: frame in node.frames[AN], MAX_SECONDS)
    return node.log == [("linked", AN)]


async def test_idle_callers(net, an):
    linh = await friend(net, an)
    callers = [await net.socket(an) for _ in range(CALLERS)]
    assert await is_answered(await friend(net, an, "Minh"))
    assert await is_answered(linh)
    assert all([await closed(proposer) for proposer in callers[:-MAX_SILENT]])


async def test_callers_that_stall_inside_the_handshake(net, an):
    linh = await friend(net, an)
    callers = [await net.channel(an) for _ in range(CALLERS // 2)]
    assert await is_answered(await friend(net, an, "Minh"))
    assert await is_answered(linh)
    assert all([await closed(proposer) for proposer in callers[:-MAX_HANDSHAKES]])


async def test_callers_that_send_junk_without_end(net, an):
    linh, junk, calls = await friend(net, an), random.Random(1).randbytes(1 << 16), []

    async def pester():
        while True:
            with suppress(OSError):
                proposer = await net.socket(an)
                proposer._writer.write(junk)
                calls.append(await closed(proposer))
                proposer.abort()
            await asyncio.sleep(0.01)

    for _ in range(20):
        net.start(pester())
    await until(lambda: len(calls) > CALLERS, MAX_SECONDS)
    assert await is_answered(await friend(net, an, "Minh"))
    assert await is_answered(linh)


async def test_throwaway_identities(net, an):
    for number in range(4 * MAX_GUESTS):
        await net.link(an, f"Stranger {number}")
    assert await is_answered(await friend(net, an, "Minh"))
    assert await is_answered(await friend(net, an))


async def test_guests_that_send_the_largest_frames_and_never_read(net, an):
    linh = await friend(net, an)

    async def gorge(guest):
        with pytest.raises(ConnectionError):  # noqa: PT012
            while True:
                await guest.write_slowly([bytes(MAX_MESSAGE)])
                await asyncio.sleep(0)

    guests = [await net.link(an, f"Stranger {number}") for number in range(MAX_GUESTS)]
    async with asyncio.timeout(MAX_SECONDS):
        answered, *_ = await asyncio.gather(is_answered(linh), *map(gorge, guests))
    assert answered
    assert await is_answered(linh)


async def test_guests_that_never_finish_their_frames(net, an):
    linh, guests = await friend(net, an), []
    for number in range(MAX_GUESTS):
        guests.append(guest := await net.link(an, f"Stranger {number}"))
        guest._tls.write(MAX_MESSAGE.to_bytes(4, "big") + bytes(MAX_MESSAGE - 1))
        guest._flush()
    assert await is_answered(await friend(net, an, "Minh"))
    assert await is_answered(linh)


async def test_a_guest_that_sends_tiny_frames_without_end(net, an):
    linh, guest = await friend(net, an), await net.link(an, "Sam")
    guest.write([b""] * 200_000)
    for _ in range(20):
        assert await is_answered(linh)


async def test_forged_beacons_knocks_and_queries(net, an):
    draw, sent = random.Random(2), []
    nowhere = (await net.impostor("Sam", closed)).port

    async def broadcast():
        with Loudhailer() as raw:
            while True:
                for message in (
                    Beacon(net.table, nowhere, draw.randbytes(32), False, SUMMARY),
                    Knock(net.table, nowhere, draw.randbytes(32), None),
                    Query(),
                ):
                    raw.broadcast(encode(message))
                raw.broadcast(draw.randbytes(1200))
                sent.append(4)
                await asyncio.sleep(0.002)

    net.start(broadcast())
    await until(lambda: sum(sent) > 2000, MAX_SECONDS)
    minh = await net.node("Minh", local=False)
    await minh.mesh.reach([an.address])
    assert await is_answered(minh)
