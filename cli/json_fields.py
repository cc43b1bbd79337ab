"""A record is JSON as it stands: see `console.as_line`. This is for one of which scripts get only a part."""

from typing import Any


def fields_of(record: object, *names: str, if_set: tuple[str, ...] = ()) -> dict[str, Any]:
    names += tuple(name for name in if_set if getattr(record, name))
    return {name: getattr(record, name) for name in names}
