"""A table that was heard on the network, in a line."""

import re
from contextlib import suppress

from cli.table.people import CHAIRS
from cli.table.title import table_title
from engine import BadTerms, RuleSet, find_rule_set, make_terms
from engine.rules.terms import describe
from engine.words.text import _, isolated, ngettext, shown
from engine.words.wording import joined
from p2p.discovery import Listing
from p2p.net.discovery.datagrams import Summary


def table_line(listing: Listing) -> str:
    summary, address = listing.summary, str(listing.addresses[0])
    if listing.why_not:
        place = _("{title}, at {address}.", title=table_title(summary.title), address=address)
        return f"{place} {shown(listing.why_not)}"
    if summary.playing:
        now = _("Playing hand {hand}, at {address}.", hand=summary.hand, address=address)
    else:
        now = _("Waiting for a deal, at {address}.", address=address)
    who = _("Seated: {names}.", names=joined(summary.seated[: places(summary)]) or _("nobody"))
    about = f"{table_title(summary.title)}: {outlook(summary)}"
    return " ".join([about, _("It needs a code.") if listing.private else who, now])


def outlook(summary: Summary) -> str:
    """What a newcomer would find there."""
    clock = ngettext("{count} second a turn.", "{count} seconds a turn.", summary.clock)
    sentences = [f"{terms_line(summary)}.", *[clock] * bool(summary.clock)]
    if waiting := summary.seated[places(summary) :]:
        sentences.append(_("Waiting for a place: {names}.", names=joined(waiting)))
    if summary.kept_for:
        sentences.append(_("Kept for {names}.", names=joined(summary.kept_for)))
    elif summary.kept:
        sentences.append(ngettext("{count} chair is kept.", "{count} chairs are kept.", summary.kept))
    if summary.watchers:
        sentences.append(ngettext("{count} watcher.", "{count} watchers.", summary.watchers))
    return " ".join(sentences)


def installed(summary: Summary) -> RuleSet | None:
    with suppress(BadTerms):
        return find_rule_set(summary.game, summary.rules)
    return None


def places(summary: Summary) -> int:
    """How many can play there at once."""
    return rule_set.seats[-1] if (rule_set := installed(summary)) else CHAIRS


def terms_line(summary: Summary) -> str:
    """A table announces its terms in English. Those of a game that is installed are read back from that."""
    options = dict(re.findall(r", (\S+) (-?[0-9]+|true|false)(?=,|$)", summary.about))
    with suppress(BadTerms):
        terms = make_terms(summary.game, summary.rules, options)
        if describe(terms, options=bool(options), typed=True) == summary.about:
            return shown(describe(terms, options=bool(options)))
    return isolated(summary.about)
