"""The people at the table and the deal that they ask for, as a face is shown them."""

from collections.abc import Mapping, Set

from p2p.seating import Seating
from p2p.snapshot import Ask, Person, Wish
from protocol.identity import fingerprint


def people_of(seating: Seating, absent: Mapping[bytes, float], muted: Set[bytes]) -> dict[bytes, Person]:
    standing, statuses = seating.standing, seating.statuses
    playing = standing.roster if standing.playing else ()
    here = sorted((key for key in statuses if key not in absent), key=seating.names.__getitem__)
    keys = dict.fromkeys((*seating.chairs, *seating.queue, *playing, *here, seating.me))
    droppers = [key for key in keys if key in seating.chairs or key in playing]
    return {
        key: Person(
            name=seating.names[key],
            fingerprint=fingerprint(key),
            wish=_wish(seating, key),
            chair=seating.chairs.get(key),
            seat=standing.roster.index(key) + 1 if key in standing.roster else None,
            silent_since=absent.get(key),
            bot=key in statuses and statuses[key].wishes.bot,
            ready=seating.said_yes(key),
            out=key in standing.match.out,
            cheat=key in seating.cheats,
            muted=key in muted,
            dropped_by=tuple(
                seating.names[by] for by in dict.fromkeys((*droppers, seating.me)) if key in seating.drops(by)
            ),
        )
        for key in keys
    }


def ask_of(seating: Seating, starts_at: float | None) -> Ask | None:
    request, names = seating.request, seating.names
    if request is None:
        return None
    return Ask(
        by=names[request.by[0]],
        terms=request.terms,
        change=request.terms != seating.standing.terms,
        roster=tuple(names[key] for key in seating.next_roster),
        missing=tuple(names[key] for key in seating.next_roster if not seating.said_yes(key)),
        starts_at=starts_at,
    )


def _wish(seating: Seating, key: bytes) -> Wish:
    """One who could not be dealt in yet, as while catching up, is a watcher to the others."""
    wish = seating.wish(key) if key in seating.queue or key == seating.me else "watch"
    return "play" if wish == "play" else "rest" if wish == "rest" else "watch"
