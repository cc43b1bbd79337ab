"""Lets the laptops of one run share the results of pure checks. Whatever is new is checked in full."""

from contextlib import ExitStack, contextmanager
from functools import cache
from unittest.mock import patch

from protocol import identity, wire
from protocol.crypto import equations, group

SYNC = ("p2p.core.sync.frames", "p2p.core.sync.status")


@contextmanager
def shared_checks():
    true = set()

    def hold(batch, entropy):
        new = [equation for equation in map(tuple, batch) if equation not in true]
        if holds := equations.hold(new, entropy):
            true.update(new)
        return holds

    is_signed, unpack = cache(identity.is_signed), cache(wire.unpack)
    with ExitStack() as patches:
        for module in ("protocol.deal.deal", "protocol.deal.phases"):
            patches.enter_context(patch(f"{module}.hold", hold))
        for module in ("protocol.log.entries", "p2p.core.sync.gossip"):
            patches.enter_context(patch(f"{module}.is_signed", is_signed))
        for module in ("protocol.log.entries", "protocol.log.read_calls", "p2p.storage.record_file", *SYNC):
            patches.enter_context(patch(f"{module}.unpack", unpack))
        patches.enter_context(patch.object(group, "_decompress", cache(group._decompress)))
        yield
