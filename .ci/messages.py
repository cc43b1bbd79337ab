"""Brings the catalogues up to date with the source, and lists what each still needs.

python3 run.py messages                 every language
python3 run.py messages de              one language, which it starts if it is new
python3 run.py messages --check         changes nothing, and fails if anything is needed
python3 run.py messages de --package P  the catalogue of an installed game's package
"""

import argparse
import ast
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from importlib import import_module
from itertools import chain
from pathlib import Path
from pkgutil import resolve_name
from random import Random

import polib

from cli.table.requests import COMMANDS
from cli.table.typed_words import PLAYING_CARDS, REPLAY, VERB, game_words
from engine import PlainDealer, RuleSet, games, make_terms, package_problems
from engine.games import BUILT_IN
from engine.rules.moves import Spelling
from engine.rules.requests import Choose
from engine.tools.lesson import parse_lesson
from engine.words.languages import DEAL_WORD, ENGLISH, FOLDER, blanks
from engine.words.matching import letters_of
from engine.words.spelling import decoded
from engine.words.text import ABOUT, OPTION, RULE_SET, TYPED, spellings
from protocol.words import WORDS

ROOT = Path(__file__).resolve().parent.parent
# The fields that each function's first arguments fill.
CALLS = {
    "_": ["msgid"],
    "Text": ["msgid"],
    "pgettext": ["msgctxt", "msgid"],
    "ngettext": ["msgid", "msgid_plural"],
}
LANGUAGE = {
    "English": "Not the word for English: the name of YOUR language, in its own script.",
    "ltr": "ltr if your language is written from left to right, else rtl.",
    "0123456789": "The ten digits that your language uses in prose.",
    "1,000": "A thousand in these digits, with your language's mark between thousands.",
}
BUILT_IN_PACKAGES = [target.partition(":")[0] for target in BUILT_IN.values()]
SAMPLE_HANDS = 10  # At each number of seats.
Key = tuple[str | None, str]


def in_source(folder: Path, but: Path | None = None) -> Iterator[polib.POEntry]:
    for path in sorted((each for each in folder.rglob("*.py") if but not in each.parents), key=Path.as_posix):
        source = path.read_text(encoding="utf-8")
        place, lines = [(path.relative_to(folder.parent).as_posix(), "")], source.splitlines()
        calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
        taken: set[int] = set()
        for call in sorted(calls, key=lambda node: (node.lineno, node.col_offset)):
            fields, texts = CALLS.get(getattr(call.func, "id", ""), []), call.args
            if fields and any(isinstance(each, ast.JoinedStr) for each in texts):
                sys.exit(f"{place[0][0]}:{call.lineno}: a message must be a literal, and not an f-string.")
            if fields and all(isinstance(each, ast.Constant) for each in texts[: len(fields)]):
                given = {field: each.value for field, each in zip(fields, texts, strict=False)}
                yield polib.POEntry(**given, occurrences=place, comment=note(lines, call, taken))


def in_lessons(folder: Path) -> Iterator[polib.POEntry]:
    for path in sorted(folder.rglob("*.lesson.toml"), key=Path.as_posix):
        place, about = [(path.relative_to(folder.parent).as_posix(), "")], "A blank is a card or a player."
        for text in parse_lesson(path.read_bytes(), Spelling()).sentences():
            yield polib.POEntry(msgid=text, occurrences=place, comment=about * ("{" in text))


def note(lines: list[str], call: ast.Call, taken: set[int]) -> str:
    """The nearest `# Translators:` comment, up to four lines above the text, that no other message has."""
    at = call.args[0].lineno - 1
    for start in range(at, max(at - 5, -1), -1):
        if "# Translators:" in lines[start] and start not in taken:
            taken.add(start)
            parts = [lines[start].partition("# Translators:")[2].strip()]
            for line in lines[start + 1 : at]:
                if not line.lstrip().startswith("#"):
                    break
                parts.append(line.lstrip("# "))
            return " ".join(parts)
    return ""


def in_games(rule_sets: Iterable[RuleSet]) -> Iterator[polib.POEntry]:
    """What is declared and not written as a `Text`, and the words of moves."""
    for each in rule_sets:
        abouts = [option.about for option in each.options]
        for text in (each.title, each.short, each.summary, each.unit, each.warning, *abouts):
            yield from [polib.POEntry(msgid=getattr(text, "code", text))] if text else []
        yield polib.POEntry(msgctxt=RULE_SET, msgid=each.rules, comment="As in: {rules} rules.")
        for option in each.options:
            yield polib.POEntry(msgctxt=OPTION, msgid=option.name, comment=f"An option of {each.game}.")
        teller = resolve_name(each.narrator) if isinstance(each.narrator, str) else each.narrator
        words = game_words(each, getattr(teller, "verbs", ()))
        yield from typed(each.game, words if each.game in BUILT_IN else words_in_play(each) | words)
        for key, forms in getattr(teller, "sentences", {}).items():
            for form in filter(None, [forms] if isinstance(forms, str) else forms):
                yield polib.POEntry(msgctxt=each.game, msgid=form, comment=f"The sentence for: {key}")


def words_in_play(rule_set: RuleSet) -> dict[str, str]:
    """A package need not list the words of its moves, so these are gathered from hands played at random."""
    found: dict[str, str] = {}
    for seed, seats in enumerate([*rule_set.seats] * SAMPLE_HANDS):
        rng = Random(seed)
        dealer = PlainDealer(make_terms(rule_set.game, rule_set.rules), seats, rng=rng)
        while isinstance(request := dealer.hand.request, Choose):
            for choice in (each for each in request.choices if not each.forced):
                args = {arg for ending in choice.endings() for arg in ending if isinstance(arg, str)}
                found = dict.fromkeys(args - {*rule_set.deck}, "A later word of a move.") | found
                found[choice.verb] = VERB
            dealer.play(dealer.view(request.seat).menu.random_move(rng))
    return dict(sorted(found.items()))


def typed(group: str, words: dict[str, str]) -> Iterator[polib.POEntry]:
    for word, about in words.items():
        comment = (
            f"{about.removesuffix('.')}. What a player may type in its place; put commas between several."
        )
        yield polib.POEntry(msgctxt=TYPED.format(group), msgid=word, comment=comment)


def of_dealerless() -> Iterator[polib.POEntry]:
    yield from (polib.POEntry(msgctxt=ABOUT, msgid=key, comment=about) for key, about in LANGUAGE.items())
    for package in ("engine", "cli", "p2p", "protocol"):
        yield from in_source(ROOT / package, but=ROOT / "engine" / "games")
    yield from typed("command", COMMANDS)
    yield from typed("replay", REPLAY)
    about = "Read aloud. No other word of the list may be the same, or start with this one and a space."
    yield from (polib.POEntry(msgctxt=DEAL_WORD, msgid=word, comment=about) for word in WORDS)


def of_package(name: str) -> Iterator[polib.POEntry]:
    """A game's, built in or installed."""
    own = [each for sets in games().values() for each in sets]
    own = [each for each in own if f"{each.play.__module__}.".startswith(f"{name}.")]
    if not own:
        sys.exit("\n".join([f"The package {name} offers no game.", *package_problems()]))
    yield from (*in_source(folder_of(name)), *in_lessons(folder_of(name)), *in_games(own))


def folder_of(package: str) -> Path:
    return Path(import_module(package).__path__[0])


def template(entries: Iterable[polib.POEntry]) -> dict[Key, polib.POEntry]:
    """One entry for each message, with all of its places and notes."""
    found: dict[Key, polib.POEntry] = {}
    for entry in (each for each in entries if each.msgid):  # "" names a catalogue's header.
        first = found.setdefault((entry.msgctxt, entry.msgid), entry)
        first.msgid_plural = first.msgid_plural or entry.msgid_plural
        first.occurrences = [*dict.fromkeys([*first.occurrences, *entry.occurrences])]
        first.comment = "\n".join(dict.fromkeys(filter(None, [*first.comment.split("\n"), entry.comment])))
    return found


def read(path: Path) -> polib.POFile:
    if path.exists():
        try:
            return polib.pofile(decoded(path.read_bytes()), encoding="utf-8")
        except OSError as error:
            sys.exit(f"{path.name}: {error}")
    new = polib.POFile()
    new.metadata = {
        "Project-Id-Version": "Dealerless",
        "Language": path.stem,
        "MIME-Version": "1.0",
        "Content-Type": "text/plain; charset=UTF-8",
        "Content-Transfer-Encoding": "8bit",
        "Plural-Forms": "nplurals=2; plural=(n != 1);",
    }
    return new


def translations(catalogues: Iterable[polib.POFile]) -> dict[Key, polib.POEntry]:
    """Each message's translation in the first of these that has one."""
    found: dict[Key, polib.POEntry] = {}
    for entry in chain(*catalogues):
        if any(texts_of(entry)):
            found.setdefault((entry.msgctxt, entry.msgid), entry)
    return found


def texts_of(entry: polib.POEntry) -> list[str]:
    return [*entry.msgstr_plural.values()] or [entry.msgstr]


def updated(
    old: polib.POFile, wanted: dict[Key, polib.POEntry], others: Iterable[polib.POFile] = ()
) -> polib.POFile:
    """The source's messages, with their old translations or else those in `others`.

    So a message that moves into a game or out of one stays translated. One that is no longer needed is kept
    as obsolete.
    """
    new = polib.POFile(wrapwidth=0)
    new.header, new.metadata = old.header, old.metadata | {"Content-Type": "text/plain; charset=UTF-8"}
    known, named_games = translations([old, *others]), games()
    for key, source in wanted.items():
        # A narrator's sentence has its game as its context. It may have had none.
        was = known.get(key) or known.get((None, source.msgid) if source.msgctxt in named_games else key)
        if not was and source.msgid in PLAYING_CARDS and source.msgctxt:  # Typed alike in every game.
            was = known.get((TYPED.format("catte"), source.msgid))
        was = was or polib.POEntry()
        fields = ("msgctxt", "msgid", "msgid_plural", "comment", "occurrences")
        entry = polib.POEntry(**{name: getattr(source, name) for name in fields}, tcomment=was.tcomment)
        entry.flags = ["fuzzy"] * was.fuzzy + ["python-brace-format"] * ("{" in entry.msgid)
        if entry.msgid_plural:
            entry.msgstr_plural = {n: was.msgstr_plural.get(n, was.msgstr) for n in range(forms(old))}
        else:
            entry.msgstr = was.msgstr or was.msgstr_plural.get(0, "")
        new.append(entry)
    for key, entry in translations([old]).items():
        if key not in wanted:
            entry.obsolete = True
            new.append(entry)
    return new


def forms(catalogue: polib.POFile) -> int:
    return int(catalogue.metadata.get("Plural-Forms", "nplurals=2").split(";")[0].partition("=")[2])


def faults(catalogue: polib.POFile, wanted: dict[Key, polib.POEntry]) -> Iterator[tuple[str, str]]:
    have = {(entry.msgctxt, entry.msgid): entry for entry in catalogue if not entry.obsolete}
    yield from (("stale", named(key)) for key in have if key not in wanted)
    places = [(key, entry.occurrences) for key, entry in have.items()]
    if have.keys() == wanted.keys() and places != [(key, each.occurrences) for key, each in wanted.items()]:
        yield "messages have moved", "run `python3 run.py messages`"
    for key, source in wanted.items():
        entry = have.get(key, polib.POEntry())
        texts = [entry.msgstr_plural.get(n) for n in range(forms(catalogue))]
        texts = texts if source.msgid_plural else [entry.msgstr]
        allowed = blanks(source.msgid) | blanks(source.msgid_plural)
        needed = {blank for blank in allowed if not (source.msgid_plural and blank[0] == "count")}
        if not all(texts):
            yield "missing", named(key)
        elif entry.fuzzy:
            yield "fuzzy", named(key)
        elif not all(needed <= blanks(text) <= allowed for text in texts):
            yield "wrong placeholder, or a % sign", named(key)
    meanings: dict[tuple[str, str], set[str]] = defaultdict(set)
    for (context, word), entry in have.items():
        if context and context.startswith(TYPED.format("")):
            for spelling in (word, *spellings(entry.msgstr)):
                meanings[context, letters_of(spelling)].add(word)
    for (context, _), words in meanings.items():
        # Two verbs may share a word, which then means the one that is on offer.
        if len(words) > 1 and not all(have[context, word].comment.startswith(VERB) for word in words):
            yield "typed alike", f"[{context}] {', '.join(sorted(words))}"


def clashes(catalogue: polib.POFile, earlier: Iterable[polib.POFile]) -> Iterator[tuple[str, str]]:
    """Players get a message from the first catalogue that has it."""
    first = translations([entry for entry in each if not entry.obsolete] for each in earlier)
    for key, entry in translations([catalogue]).items():
        if not entry.obsolete and texts_of(first.get(key, entry)) != texts_of(entry):
            yield "translated otherwise in an earlier catalogue", named(key)


def word_faults(code: str, catalogues: dict[str, polib.POFile]) -> Iterator[tuple[str, str]]:
    """A code must mean one thing, in whichever language it is typed and with no signs between its words."""
    lists = {ENGLISH: {word: word for word in WORDS}} | {
        each: {entry.msgid: entry.msgstr for entry in entries if entry.msgctxt == DEAL_WORD and entry.msgstr}
        for each, entries in catalogues.items()
    }
    meanings = defaultdict(list)
    for each, words in lists.items():
        for word, own in words.items():
            meanings[letters_of(own)].append((each, word))
    for word, own in lists[code].items():
        parts = own.split()
        if not all(part.replace("\u200c", "").isalpha() for part in parts) or len(parts) > 3:
            yield "deal word is not one to three words of letters", word
        for count in range(1, len(parts) + 1):
            for each, other in meanings[letters_of(" ".join(parts[:count]))]:
                if other != word and (count == len(parts) or each == code):
                    yield "deal word is or starts with another", f"{word} ({own}), and {other} in {each}"


def named(key: Key) -> str:
    return f"[{key[0]}] {key[1]!r}" if key[0] else repr(key[1])


def work_on(
    code: str, folders: list[Path], wanted: dict[Path, dict[Key, polib.POEntry]], write: bool
) -> bool:
    """One language's catalogues in the folders that `wanted` has. Returns whether anything needs mending."""
    catalogues, failed = [read(folder / f"{code}.po") for folder in folders], False
    for index, folder in enumerate(folders):
        if folder not in wanted:
            continue
        if write:
            catalogues[index].metadata["Plural-Forms"] = catalogues[0].metadata["Plural-Forms"]
            catalogues[index] = updated(catalogues[index], wanted[folder], catalogues)
            folder.mkdir(exist_ok=True)
            catalogues[index].save(str(folder / f"{code}.po"), newline="\n")
        found = [*faults(catalogues[index], wanted[folder]), *clashes(catalogues[index], catalogues[:index])]
        if index == 0:
            every = {path.stem: read(path) for path in folder.glob("*.po") if path.stem != code}
            found += word_faults(code, every | {code: catalogues[0]})
        name = f"{folder.parent.name}/locale/{code}.po"
        for fault, message in found:
            print(f"{name}: {fault}: {message}")
        print(f"{name}: {len(wanted[folder])} messages, {len(found)} to mend.")
        failed = failed or bool(found)
    return failed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("languages", nargs="*")
    parser.add_argument("--check", action="store_true")
    parser.add_argument("--package")
    arguments = parser.parse_args()
    sys.stdout.reconfigure(encoding="utf-8")
    sources = {Path(FOLDER): of_dealerless()}  # In the order in which a message is looked up.
    for name in filter(None, [*BUILT_IN_PACKAGES, arguments.package]):
        sources[folder_of(name) / "locale"] = of_package(name)
    chosen = [folder_of(arguments.package) / "locale"] if arguments.package else [*sources]
    wanted = {folder: template(sources[folder]) for folder in chosen}
    codes = arguments.languages or sorted(path.stem for path in chosen[0].glob("*.po"))
    failed = [work_on(code, [*sources], wanted, write=not arguments.check) for code in codes]
    return int(any(failed) and arguments.check)


if __name__ == "__main__":
    sys.exit(main())
