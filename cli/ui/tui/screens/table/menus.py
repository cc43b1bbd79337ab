"""The menus of a table, and what they open."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from cli.model.deal_words import with_english
from cli.model.people import activity, marks
from cli.model.scores import Night
from cli.model.terms_form import clock_question
from cli.text.table import clock_line, dealt_line, no_network_line
from cli.text.title import table_title
from cli.ui.tui.screens.dialogs import Menu, notice
from cli.ui.tui.screens.help import help_menu
from cli.ui.tui.screens.lesson import lesson_page
from cli.ui.tui.screens.reader import Reader, prose_rows, rules_of
from cli.ui.tui.screens.replay import ReplayPage
from cli.ui.tui.screens.scores import score_sheet
from cli.ui.tui.screens.table.state import ScreenState
from cli.ui.tui.widgets import story
from cli.ui.tui.widgets.canvas_view import DrawRow
from cli.ui.tui.widgets.choices import Button
from cli.ui.tui.widgets.text import fit
from engine import Terms, rule_set_of
from engine.spelling import series
from engine.text import _, rules_name, shown
from engine.wording import joined
from p2p.archive import Replay
from p2p.snapshot import Dealt, Person

_AT_ONCE = 14  # People in one menu.


def show_menu(state: ScreenState) -> None:
    def opening(label: str, show: Callable[[ScreenState], None], note: str) -> Button:
        return Button(label, partial(show, state), note)

    def offer(menu: Menu) -> list[Button]:
        table, client = state.table, state.client
        offered = []
        if table.me.chair and table.clock:
            label = _("Start the clocks again") if table.paused_by else _("Pause the clocks")
            offered.append(Button(label, partial(client.pause, not table.paused_by), _("for everyone")))
        offered += [
            opening(_("Score sheet"), show_scores, _("the whole night, and who pays whom")),
            opening(_("Story of this hand"), _show_story, _("every move so far")),
            opening(_("People"), show_people, _("mute somebody, or go on without them")),
            opening(_("Everything said"), _show_chat, _("the chat from the start")),
        ]
        if table.apart and not table.apart.why_not:
            ask = partial(state.navigator.take, state.prompts.missing.rejoin, table)
            offered.append(Button(_("Rejoin them"), ask, joined(table.apart.players)))
        if not client.local:
            offered.append(opening(_("Invite a friend"), _invite, _("the address, and any code")))
        if table.me.chair:
            offered.append(
                opening(_("Set the turn clock"), _ask_clock, _("a shorter one waits for the next hand"))
            )
        offered += state.navigator.choices([*state.prompts.chair(table), state.prompts.leave_answer()])
        closing = [replace(choice, act=menu.then(choice.act)) for choice in offered]
        return [Button(_("Back to the table"), menu.action_back), *closing]

    state.app.open(Menu(table_title(state.table.title), offer, *filter(None, [clock_line(state.table)])))


def show_help(state: ScreenState) -> None:
    def hint() -> None:
        state.app.close(menu)
        move, scene = state.autoplay.hint(), state.scene()
        state.announce(_("Hint: {advice}", advice=scene.narrator.hint(move) if scene else move))

    table = state.table
    terms, label = (table.ask or table).terms, _("How to play this game")
    if terms != table.terms:
        label = _(
            "How to play {game}, {rules} rules", game=rule_set_of(terms).title, rules=rules_name(terms.rules)
        )
    first = [Button(label, lambda: state.app.open(rules_of(terms)))]
    first += (
        [Button(_("Give me a hint"), hint, _("what a bot would do in your place"))] if state.moves else []
    )
    if not table.has_live_hand:
        first.append(Button(_("Teach me"), partial(show_lesson, state, terms)))
    deal = []
    if table.words:
        dealt = dealt_line(Dealt(table.hand, table.terms, table.roster, table.words))
        checked = _("This laptop checked each proof itself.")
        deal = [f"{dealt} {checked}", _("Shuffled by {names}.", names=joined(table.roster)), ""]
    state.app.open(menu := help_menu(state.app, first, *deal))


def show_lesson(state: ScreenState, terms: Terms) -> None:
    state.app.open(lesson_page(state.app, state.navigator, None, terms))


def show_scores(state: ScreenState) -> None:
    state.app.open(score_sheet(lambda: Night.in_session(state.session)))


def show_last_hand(state: ScreenState) -> None:
    if state.last_hand:
        state.app.open(ReplayPage(Replay(state.table.title, [state.last_hand], state.table.records)))


def show_people(state: ScreenState, start: int = 0) -> None:
    def offer(menu: Menu) -> list[Button]:
        table = state.table
        others = [person for person in table.people if person.name != table.me.name][start:]
        offered = [
            Button(
                fit(person.name, 24),
                partial(_show_person, state, person),
                shown(series([activity(table, person).label, *marks(table, person)])),
                person.fingerprint,
            )
            for person in others[:_AT_ONCE]
        ]
        if others[_AT_ONCE:]:
            return [*offered, Button(_("More people"), partial(show_people, state, start + _AT_ONCE))]
        return [*offered, menu.way_back()]

    state.app.open(Menu(_("People"), offer))


def _show_person(state: ScreenState, chosen: Person) -> None:
    def offer(menu: Menu) -> list[Button]:
        found = [person for person in state.table.people if person.fingerprint == chosen.fingerprint]
        answers = [answer for person in found for answer in state.prompts.person(state.table, person)]
        return [menu.way_back(), *state.navigator.choices(answers)]

    state.app.open(Menu(chosen.name, offer, _("Their key is {key}.", key=chosen.fingerprint)))


def _ask_clock(state: ScreenState) -> None:
    state.navigator.follow(
        clock_question(state.table.next_clock or state.table.clock, state.client.set_clock)
    )


def _show_story(state: ScreenState) -> None:
    def rows(room: int) -> list[DrawRow]:
        scene = state.scene()
        told = story.of_hand(scene, state.drawing.history(scene)) if scene else []
        if scene and scene.view.result:
            told += [(line, "gold") for line in scene.narrator.ending(scene.view.result)]
        return prose_rows(told or [(_("Nothing has happened yet."), "text")], room)

    state.app.open(Reader(_("the story of this hand"), rows, from_end=True))


def _show_chat(state: ScreenState) -> None:
    nothing = [(_("Nobody has said anything. At the table, Tab opens the chat."), "text")]
    state.app.open(
        Reader(_("everything said"), lambda room: prose_rows(state.chat() or nothing, room), from_end=True)
    )


def _invite(state: ScreenState) -> None:
    code = [_("The code is {code}", code=with_english(state.client.code)), ""] if state.client.code else []
    lines = [
        _("Friends on this network see the table in their lobby."),
        _("One who does not can choose Join by address there, and type this:"),
        "",
        *state.session.invitation()[:4],
    ]
    lines = [no_network_line()] if state.session.is_on_no_network else [*code, *lines]
    state.app.open(notice(_("Invite a friend"), *lines))
