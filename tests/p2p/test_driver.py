import asyncio

from p2p.core.peer import Peer
from p2p.driver import SLICE, EventQueue, HostAndBots
from p2p.snapshot import Changed, Notice
from tests.p2p.clients import chairs, play, until


async def test_a_slice_of_work_is_followed_by_a_break_that_only_the_loop_ends():
    group, breaks = HostAndBots(), []
    group.drivers = {b"host": None, b"bot": None}
    for _ in range(2):
        group.count_work(0.6 * SLICE)
        breaks.append(group.on_break)
    assert breaks == [False, True]
    await until(lambda: not group.on_break)


async def test_a_queue_tells_a_run_of_changes_once_and_all_that_came_before_its_end():
    queue = EventQueue()
    for event in (Changed(), Changed(), Notice("One."), Changed()):
        queue.put(event)
    queue.end()
    assert [event async for event in queue] == [Changed(), Notice("One."), Changed()]


async def test_bots_open_no_socket_and_reach_a_friend_through_their_host(friends):
    an, bo = await friends.seat("An", "Bo")
    table = [an, bo, *[friends.keep(await an.add_bot(name)) for name in ("Ada", "Bao")]]
    await until(lambda: all(chairs(client) == 4 for client in table))
    await play(table)
    assert all(client.snapshot.records == an.snapshot.records for client in table)
    assert [len(client._mesh.links.by_key) for client in (an, bo)] == [1, 1]


async def test_a_bot_that_was_cut_off_for_junk_is_linked_again(friends, monkeypatch):
    monkeypatch.setattr("p2p.driver.PAUSE", 0)
    an = await friends.open("An", local=True)
    bot = friends.keep(await an.add_bot("Ada"))
    await until(lambda: chairs(an) == chairs(bot) == 2)
    an._call(Peer.receive, bot.snapshot.me.key, b"junk")
    await asyncio.sleep(0)
    await play([an, bot])
    assert an.snapshot.records == bot.snapshot.records
