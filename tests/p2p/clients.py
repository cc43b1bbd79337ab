"""Real clients on loopback, for tests of the client API and the archive."""

import asyncio
from random import Random

from engine import make_terms
from engine.rules.bots import modest_move
from p2p.address import Address
from p2p.client import join_table, open_table
from p2p.profile import Profile

PATIENCE = 60


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not condition():
            await asyncio.sleep(0.005)


class Friends:
    def __init__(self, home):
        self.home = home
        self.clients = []

    def profile(self, name):
        return Profile(self.home / name)

    def keep(self, client):
        self.clients.append(client)
        return client

    async def open(self, name, game="catte", **more):
        return self.keep(await open_table(self.profile(name), make_terms(game), name=name, port=0, **more))

    async def join(self, name, host, **more):
        address = Address("127.0.0.1", host.port)
        return self.keep(await join_table(self.profile(name), address, name=name, **more))

    async def seat(self, *names, game="catte"):
        host = await self.open(names[0], game)
        table = [host, *[await self.join(name, host) for name in names[1:]]]
        await until(lambda: all(chairs(client) == len(names) for client in table))
        return table

    async def close(self):
        await asyncio.gather(*(client.close() for client in self.clients))


def chairs(client):
    return sum(person.chair is not None for person in client.snapshot.people)


async def deal(table):
    for client in table:
        client.deal()
    await until(
        lambda: all(client.snapshot.phase == "playing" and client.snapshot.view.turn for client in table)
    )


async def finish_hand(table):
    hands = len(table[0].snapshot.records)

    def is_over():
        for client in table:
            if (view := client.snapshot.view) and view.legal:
                client.move("call" if "call" in view.legal else modest_move(view, Random(len(view.history))))
        return all(len(client.snapshot.records) > hands for client in table)

    await until(is_over)


async def play(table, hands=1):
    for _ in range(hands):
        await deal(table)
        await finish_hand(table)
