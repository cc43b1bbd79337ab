"""A mesh in a process of its own, so that its memory can be measured. It sends back every frame.

It prints its port, runs until its input ends, and then prints its peak memory in KiB, or 0 if unknown.
"""

import asyncio
import re
import sys
from pathlib import Path

from p2p.mesh import Mesh
from p2p.net.links import listener
from tests.p2p.meshes import SUMMARY, identity

MACOS_FILES = 256


class Echo:
    def __init__(self, table):
        self.mesh = Mesh(identity("An"), self, table=table, code=None, local=False, port=0)

    def linked(self, key):
        pass

    def unlinked(self, key):
        pass

    def other_version(self, key, mismatch):
        pass

    def received(self, key, frame):
        self.mesh.links.send(key, frame, urgent=True)


async def serve(table):
    mesh = Echo(table).mesh
    await mesh.start()
    mesh.announce(SUMMARY)
    mesh.know({}, {identity("Linh").key})
    print(mesh.port, flush=True)
    await asyncio.to_thread(sys.stdin.read)
    await mesh.close()


if __name__ == "__main__":
    listener.HANDSHAKE_TIMEOUT = 3600  # So that only the limits on numbers can end a call.
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_NOFILE, (MACOS_FILES, MACOS_FILES))
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(serve(bytes.fromhex(sys.argv[1])))
    status = Path("/proc/self/status")
    print(re.search(r"VmHWM:\s*(\d+)", status.read_text())[1] if status.exists() else 0)
