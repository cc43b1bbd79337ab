"""What the table asks of a player when it is not a move. A question that can cost anything says how much."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from cli.session.session import Session
from cli.table.missing_players import MissingPlayers
from cli.table.night import Night
from cli.table.people import NO_PLACE, chairs, count_keen
from cli.table.question import Answer, Guard, LessonIn, Outcome, Question, ScoreSheet, Work
from cli.table.retiring import cost
from cli.table.sentences import ask_line, paragraph, too_few_line
from cli.table.terms_form import Setup, TermsForm, game_question
from cli.table.typed_terms import renewed
from engine import Terms, games, rule_set_of
from engine.rules.terms import describe, entry_of
from engine.words.text import Text, _, ngettext, shown
from engine.words.wording import company, joined
from p2p.errors import Refused
from p2p.snapshot import Ask, Snapshot


class Prompts:
    """Each question is about the snapshot that the ui is showing, which may be behind the client's."""

    def __init__(self, session: Session, now: Callable[[], float] = time.monotonic) -> None:
        self.missing = MissingPlayers(session.client)
        self.menu: Callable[[], Outcome] = lambda: None  # What More opens. Each ui has its own.
        self._session, self._client, self._now = session, session.client, now
        self.guard = Guard(now=now)
        self._in_sight = _hand_of(table := self._client.snapshot)
        self._shown = (table.ask or table).terms

    def show(self, table: Snapshot) -> None:
        """A yes holds only for the terms that were shown."""
        if (terms := (table.ask or table).terms) != self._shown:
            self.guard.forget()
        self._shown, self._in_sight = terms, _hand_of(table)

    def due(self, table: Snapshot, choices: Sequence[str]) -> Question | None:
        """The most pressing question. None while there is only a move to make, or a hand to follow."""
        question = self.missing.due(table, choices)
        self.show(table)
        if not (question or choices or table.in_hand or table.phase == "joining"):
            question = self._rebuy(table) or self._standing(table) or self._between(table)
        answers = self.guard.over(question.answers if question else ())
        if question and not self._session.autoplay.habits.hurry:
            return replace(question, answers=answers)
        return question

    def deal(self) -> None:
        """Asks for a deal, or says yes to the one that is asked for."""
        table = self._client.snapshot
        ask, terms = table.ask, (table.ask or table).terms
        unread = ask and ask.change and not table.me.ready and not self.guard.has_shown("yes")
        if terms != self._shown or (unread and not self._session.autoplay.habits.hurry):
            raise Refused(
                Text(
                    "The terms have just changed to {terms}, so you have agreed to nothing. Answer again.",
                    terms=describe(terms),
                )
            )
        self._client.deal()

    def ask_for(self, terms: Terms) -> str | None:
        self._session.autoplay.change_game(terms)
        if self._client.snapshot.phase == "between":
            return None
        return _("When this hand ends, you will ask for {terms}.", terms=describe(terms))

    def add_bot(self) -> Work:
        return Work(_("Calling a bot"), self._session.add_bot)

    def change_game(self) -> Question:
        def form(terms: Terms) -> Question:
            now = self._client.snapshot.terms
            setup = Setup(renewed(now) if now.game == terms.game and not now.unchecked else terms)
            return TermsForm(_("Ask the table"), setup, lambda it: self.ask_for(it.terms), profile).question()

        profile = self._session.profile
        question, game = game_question(_("Change the game"), form, profile), self._client.snapshot.terms.game
        return replace(question, default=game) if game in games() else question

    def choose_partner(self) -> Question:
        table, me = self._client.snapshot, self._client.snapshot.me.name
        answers = [
            Answer(name, name, partial(self._client.partner, name), _("your partner now") * (me in team))
            for team in table.teams
            for name in team
            if name != me
        ]
        lines = [_("A change of partners may start a new match.")] * bool(table.records or table.in_hand)
        return Question("partner", lines, answers, title=_("Choose your partner"))

    def leave(self, confirm: bool = True) -> Question | None:
        """Never gives a hand up unasked, and never one that has begun since the player last looked."""
        session, table = self._session, self._client.snapshot
        if not (confirm and table.has_live_hand):
            session.finish(leave=table.in_hand and self._in_sight == _hand_of(table))
            return None
        price = session.price_of_leaving()
        paid = cost(price, table.terms, table.me.name) if price else _("for free")

        def now() -> Question | None:
            if session.price_of_leaving() not in (price, {}):
                return self.leave()
            session.finish(leave=True)
            return None

        away = _("your cards are kept")
        if price:
            away = _("if the others play on, {cost}", cost=paid)
        elif session.has_company:
            away = _("the others may play on")
        answers = [
            Answer("after", _("After this hand"), self._after_this_hand, _("for free")),
            Answer("now", _("Leave now"), now, paid),
            Answer("quit", _("Step away"), session.finish, away),
        ]
        more = [_("If you step away, the lobby takes you back to the same cards.")]
        return Question("leave", (), answers, title=_("Leave the table?"), more=more, default="after")

    def go(self, with_a_bot: bool = False) -> None:
        """Leaves at its price. Or a bot on this laptop finishes the hand first."""
        if with_a_bot and self._client.snapshot.has_live_hand:
            self._session.autoplay.finish_with_a_bot()
        else:
            self._session.finish(leave=True)

    def _after_this_hand(self) -> Question | str:
        def stand() -> str:
            self._client.stand()
            return _("You will stand up after this hand.")

        if self._session.autoplay.habits.auto:
            return stand()
        by_bot = partial(self.go, with_a_bot=True)
        answers = [
            Answer("stand", _("Play this hand out"), stand, _("for free")),
            Answer("bot", _("Let a bot finish it"), by_bot, _("this laptop must stay on")),
        ]
        return Question("after", (), answers, title=_("After this hand"), default="stand")

    def _rebuy(self, table: Snapshot) -> Question | None:
        """It has no default, since a stray Enter must not spend money."""
        if not ((amount := table.me.rebuy) and table.me.wish == "play"):
            return None
        answers = [
            Answer("rebuy", _("Buy in again"), self._client.rebuy, _("for {amount:,}", amount=amount)),
            Answer("rest", _("Sit out"), self._client.rest),
            Answer("game", _("Change game"), self.change_game),
            Answer("more", _("More"), self.menu),
        ]
        if table.entrants:
            playing = {each.name for each in table.people if each.chair and each.wish == "play"}
            away = joined(name for name in table.entrants if name not in playing)
            lines = [
                _("The tournament is waiting for {names}.", names=away),
                _("If you buy in to a new one, this one is shared by chips."),
            ]
            answers[:2] = Answer("wait", _("Keep waiting"), lambda: None), answers[0]
        elif entry_of(table.terms):
            lines = [_("Play another tournament?")]
            answers[1:3] = answers[2], Answer("scores", _("Scores"), self.score_sheet)  # As after any hand.
        else:
            lines = [_("You have no chips left. The others play on until you buy in again.")]
        return Question(("rebuy", amount, *lines), lines, answers, needed=table.phase == "between")

    def _standing(self, table: Snapshot) -> Question | None:
        """For a player who is not dealt in: why not, and what to do. The cursor leads only to a chair."""
        me, client, more = table.me, self._client, [*filter(None, [shown(table.lacking or "")])]
        first = Answer("teach", _("Teach me"), partial(LessonIn, terms := (table.ask or table).terms))
        if me.left_out:
            line = _("The others have chosen to play without you, so you can only watch.")
        elif me.wish == "rest":
            line = _("You are on a break, and your chair is kept.")
            first = Answer("sit", _("Play again"), client.sit)
        elif me.wish == "watch":
            line = _("You are watching.")
            label = _("Sit down") if None in chairs(table).values() else _("Wait for a chair")
            first = Answer("sit", label, client.sit)
        elif me.chair is None or (me.spare and terms == table.terms):  # A chair has a say in a change.
            line = shown(NO_PLACE)
        elif table.lacking and me.name in table.entrants:
            line = _("You lack this game, and a change would end the tournament.")
            first = Answer("refuse", _("No, keep this game"), client.refuse_deal)
        elif table.lacking:
            line = _("You lack this game, so you sit it out.")
            first = Answer("game", _("Change game"), self.change_game)
        elif table.phase != "between":
            line = _("You play from the next hand.")
        else:
            return None
        if table.phase != "between":
            if me.out:
                line = _("You are out of this match, and play again in the next.")
            if me.name in table.retired:
                line = paragraph(_("This hand goes on without you."), line)
        scores = Answer("scores", _("Scores"), self.score_sheet)
        answers = [first, Answer("leave", _("Leave the table"), self.leave), scores]
        key, default = ("standing", first.key, len(table.records)), "sit" if me.wish == "watch" else None
        return Question(key, [line], answers, more=more, default=default, needed=table.phase == "between")

    def _between(self, table: Snapshot) -> Question:
        """Answer 1 always leads to playing, and 2 to not playing yet."""
        question = self._asked(table, table.ask) if table.ask else self._unasked(table)
        habits = self._session.autoplay.habits
        opening = self._client.local and habits.players is not None and not table.records
        eager = habits.hands is not None and bool(table.ask or table.records)
        key = (question.key, len(table.records), *(answer.key for answer in question.answers))
        return replace(question, key=key, needed=not (table.me.ready or opening or eager))

    def _unasked(self, table: Snapshot) -> Question:
        autoplay, seats, line = self._session.autoplay, rule_set_of(table.terms).seats, ""
        keen = count_keen(table)
        answers = [
            Answer("deal", _("Deal again") if table.records else _("Deal"), self.deal),
            Answer("game", _("Change game"), self.change_game),
            Answer("scores", _("Scores"), self.score_sheet),
            Answer("more", _("More"), self.menu),
        ]
        if table.teams and not table.records:
            answers[2] = Answer("partner", _("Partners"), self.choose_partner)
        if None in chairs(table).values() and (keen < seats[0] or not table.records):
            answers[0 if table.records else 2] = Answer("bot", _("Add a bot"), self.add_bot)
        if keen < seats[0]:
            line = too_few_line(table, seats[0])
        elif not table.records:
            line = _("Deal when everyone is here.")
        elif table.me.out:
            line = _("You are out of this match, and play again in the next.")
        elif table.me.name not in table.records[-1].players:
            line = _("This table plays {terms}.", terms=describe(table.terms))  # To deal is a yes.
        elif autoplay.keeps_dealing:
            line = _("The next hand is dealt in a moment.")
            answers[1] = Answer("stop", _("Stop dealing"), partial(autoplay.keep_dealing, False))
        return Question("deal", [line], answers, default="deal" if keen >= seats[0] else None)

    def _asked(self, table: Snapshot, ask: Ask) -> Question:
        me, client, changes_game = table.me, self._client, ask.terms != table.terms
        lines = [] if me.ready else [ask_line(table)]
        if ask.starts_at is not None:
            left = max(math.ceil(ask.starts_at - self._now()), 0)
            lines.append(ngettext("It starts in {count} second.", "It starts in {count} seconds.", left))
        elif me.ready and ask.missing:
            lines.append(_("Still to answer: {names}.", names=company(ask.missing, me.name)))
        elif me.ready and (lacking := [each.name for each in table.people if each.chair and each.lacks]):
            lines.append(_("{name} lacks this game's package, and sits it out.", name=lacking[0]))
        elif len(ask.roster) < (least := rule_set_of(ask.terms).seats[0]):
            lines.append(too_few_line(table, least))
        key = "yes" if ask.change else "deal"  # So that an Enter for Deal again is no yes to a change.
        label = _("Yes, change the game") if changes_game else _("Deal me in")
        yes = Answer(key, label, self.deal, _("you would wait for a place") * me.spare)
        answers = [
            Answer("wait", _("Keep waiting"), lambda: None) if me.ready else yes,
            Answer("refuse", _("No, keep this game") if changes_game else _("Not yet"), client.refuse_deal),
            Answer("rest", _("Sit it out"), client.rest),
        ]
        more = [_("The hand is for {players}.", players=company(ask.roster, me.name))]
        if ask.change:
            more += [f"{shown(describe(ask.terms))}.", shown(rule_set_of(ask.terms).summary)]
        default = None if me.ready or ask.change else "deal"
        return Question(("asked", ask.terms), lines or [ask_line(table)], answers, more=more, default=default)

    def score_sheet(self) -> ScoreSheet:
        return ScoreSheet(partial(Night.in_session, self._session))


def _hand_of(table: Snapshot) -> int | None:
    """Differs for each hand that is dealt, void ones too."""
    return len(table.records) if table.phase in ("dealing", "playing") else None
