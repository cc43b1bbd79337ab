"""Tells apart two packages under one name and version, by a hash of their files.

It guards against a mix-up, not an attack: a peer can claim any checksum, and every move is judged anyway.
"""

import codecs
import re
import sys
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

# Rulebooks and catalogues, which a friend may translate, and what systems and editors leave behind.
_LEFT_OUT = re.compile(r"\..*|__pycache__|.*(~|\.(md|po|pot|mo|pyc|bak|orig))|Thumbs\.db|desktop\.ini", re.I)


def checksum_of(modules: Iterable[str]) -> str:
    """Of the packages that these modules lie in. It is the same on every system, whatever the line ends."""
    found = dict(file for root in map(_root, modules) for file in _files(root, root.name))
    checksum = 0
    for path in sorted(found):
        lines = found[path].read_bytes().removeprefix(codecs.BOM_UTF8).splitlines()
        checksum = zlib.crc32(b"\0".join([path.encode(), b"\n".join(lines), b""]), checksum)
    return f"{checksum:08x}"


def _root(module: str) -> Traversable:
    """The outermost package, or lone file. A namespace is passed over, since others install into it too."""
    names = (module.rsplit(".", depth)[0] for depth in range(module.count("."), -1, -1))
    root = next(sys.modules[name] for name in names if sys.modules[name].__file__)
    return files(root) if hasattr(root, "__path__") else Path(str(root.__file__))


def _files(item: Traversable, path: str) -> Iterator[tuple[str, Traversable]]:
    if item.is_file():
        yield unicodedata.normalize("NFC", path), item
    for each in item.iterdir() if item.is_dir() else ():
        if not _LEFT_OUT.fullmatch(each.name):
            yield from _files(each, f"{path}/{each.name}")
