"""Builds the snapshot: the table, as a ui is shown it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from p2p.common.snapshot import Apart, Ask, Person, Phase, Snapshot, Wish
from p2p.core.events import Reporter
from p2p.core.log.store import Store
from p2p.core.table.seating import Seating
from protocol.identity import fingerprint
from protocol.records import retired_by


def snapshot(
    seating: Seating,
    shown: Reporter,
    store: Store,
    progress: tuple[int, int] | None,
    awaited: tuple[bytes, ...],
    starts_at: float | None,
    may_move: bool,
    countdowns: Mapping[bytes, float],
) -> Snapshot:
    standing, names, people = shown.standing or seating.standing, seating.names, _people(seating)
    view, clock, latest = shown.view, seating.choices.clock, seating.choices.wishes.clock.seconds
    phase: Phase = "between" if not standing.playing else "playing" if view else "dealing"
    return Snapshot(
        table=standing.table.hex(),
        title=standing.title,
        terms=standing.terms,
        phase="joining" if progress else phase,
        me=people[seating.me],
        people=tuple(people.values()),
        roster=standing.named(standing.seats),
        hand=standing.hands + standing.playing,
        view=replace(view, legal=()) if view and view.legal and not may_move else view,
        turn=shown.turn,
        shuffled=shown.shuffled,
        words=shown.words,
        awaited=tuple(names[key] for key in awaited),
        waiting=tuple(names[key] for key in _waiting(seating, awaited)),
        ask=None if standing.playing else _ask(seating, starts_at),
        apart=None if progress else _apart(seating),
        tally=standing.tally,
        records=shown.records if shown.standing else store.line.records,
        charges=store.evidence.charges,
        clock=clock,
        paused_by=seating.paused_by,
        progress=progress,
        next_clock=None if latest == clock or progress else latest,
        retired=retired_by(standing.retirements),
        leaving=tuple(sorted(names[key] for key in seating.leaving)),
        countdowns={names[key]: at for key, at in countdowns.items()},
        called_off=seating.refused,
        remaking=bool(standing.playing and (deal := store.replica.deal) and deal.remaking),
        unagreed=tuple(sorted(standing.named(standing.unagreed))),
        split_off=tuple(night.id.hex() for night in store.left_lines.nights()),
        lacking=seating.lacking and seating.lacking.advice,
        unchecked=standing.unchecked,
        may_show=tuple(shown.left_with.values()),
        kept={
            chair: names[key]
            for key, chair in seating.chairs.items()
            if people[key].wish != "play" or key in seating.facts.silent
        },
        teams=tuple(tuple(names[key] for key in team) for team in seating.teams),
        teams_restart=seating.teams_restart,
        entrants=standing.named(standing.match.still_in),
    )


def _waiting(seating: Seating, awaited: tuple[bytes, ...]) -> tuple[bytes, ...]:
    """Once anyone holds the table up, all the silent are named: no call could close without each."""
    absent = seating.facts.absent
    needed = dict.fromkeys((*awaited, *(seating.plan.roster if seating.plan else ())))
    if not any(key in absent for key in needed):
        return ()
    if seating.standing.playing and not seating.plan:
        needed |= dict.fromkeys(seating.standing.roster)
    return tuple(key for key in needed if key in absent)


@lru_cache(maxsize=16)  # One seating lasts through many snapshots.
def _people(seating: Seating) -> dict[bytes, Person]:
    standing, members, absent = seating.standing, seating.members, seating.facts.absent
    playing = standing.roster if standing.playing else ()
    here = sorted((key for key in members if key not in absent), key=seating.names.__getitem__)
    keys = dict.fromkeys((*seating.chairs, *seating.queue, *playing, *here, seating.me))
    droppers = dict.fromkeys((*(key for key in keys if key in seating.chairs or key in playing), seating.me))
    drops = {seating.names[by]: dropped for by in droppers if (dropped := seating.drops(by))}
    return {
        key: Person(
            name=seating.names[key],
            fingerprint=fingerprint(key),
            key=key,
            wish=_wish(seating, key),
            chair=None if key in seating.left_out else seating.chairs.get(key),
            seat=standing.seats.index(key) + 1 if key in standing.seats else None,
            silent_since=absent.get(key),
            bot=(host := seating.host_of(key)) is not None,
            ready=seating.said_yes(key),
            out=not standing.match.admits(key),
            rebuy=seating.rebuy(key),
            cheat=key in seating.facts.blamed,
            muted=key in seating.choices.muted,
            dropped_by=tuple([by for by in drops if key in drops[by]]),
            then=seating.then_of(key),
            host=seating.names.get(host) if host else None,
            left_out=key in seating.left_out,
            catching_up=key not in seating.queue and seating.wish(key) in ("play", "rest"),
            lacks=key in members and members[key].wishes.lacks is not None,
            has_quit=key in absent and key in members and members[key].wishes.exiting,
            spare=key in seating.willing and key not in seating.next_roster,
        )
        for key in keys
    }


def _apart(seating: Seating) -> Apart | None:
    side, standing = seating.facts.side, seating.standing
    if side is None:
        return None
    split, signers = side.split, side.split.signers
    played = side.players.intersection((*standing.names, *signers))
    players = {seating.names[key] for key in played or side.players}
    players.update(name for key, name in signers.items() if key in seating.facts.apart)
    rest = set(standing.named(standing.roster)) - players - {seating.names[seating.me]}
    return Apart(
        players=tuple(sorted(players)),
        preferred=side.preferred,
        majority=len(players) > len(rest),
        unasked=side.unasked,
        why_not=split.why_not,
        changes={} if split.why_not else split.changes,
        then=split.then,
        terms=split.terms,
        price=split.price,
        replaces=None if split.why_not else split.replaces,
        split_off=split.split_off,
        gives_up=split.gives_up,
        left_behind=seating.is_left_behind,
    )


def _ask(seating: Seating, starts_at: float | None) -> Ask | None:
    request, names = seating.request, seating.names
    if request is None:
        return None
    return Ask(
        by=names[request.by[0]],
        terms=request.terms,
        change=not seating.accepts(seating.me, request.terms),
        roster=tuple(names[key] for key in seating.next_roster),
        missing=tuple(names[key] for key in seating.next_roster if not seating.said_yes(key)),
        starts_at=starts_at,
    )


def _wish(seating: Seating, key: bytes) -> Wish:
    """One who could not be dealt in yet, as while catching up, is a watcher to the others."""
    wish = seating.wish(key) if key in seating.queue or key == seating.me else "watch"
    if key in seating.left_out:
        return "watch"
    return "play" if wish == "play" else "rest" if wish == "rest" else "watch"
