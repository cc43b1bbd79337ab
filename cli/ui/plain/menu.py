"""What 0 opens at a table: everything that can be typed, by numbers."""

from functools import partial

from cli.model.prompts import Prompts
from cli.model.question import Answer, Question
from cli.model.settings import language_label
from cli.ui.plain.commands import Commands
from engine.text import _, pgettext
from p2p.snapshot import Snapshot


def menu(table: Snapshot, prompts: Prompts, commands: Commands) -> Question:
    def typing(**labels: str) -> list[Answer]:
        return [Answer(word, label, partial(commands.obey, word)) for word, label in labels.items()]

    def group(key: str, title: str, answers: list[Answer]) -> Answer:
        return Answer(key, title, partial(Question, key, (), answers, title=title))

    look = typing(
        table=_("The table"),
        cards=_("Your cards"),
        last=_("The last moves"),
        who=_("Who is here"),
        scores=_("The score sheet"),
        rules=_("The rules"),
        fair=_("Why this deal is fair"),
        learn=_("Teach me"),
    )
    company = typing(
        say=_("Say something"),
        mute=_("Mute someone"),
        unmute=_("Unmute someone"),
        invite=_("Invite a friend"),
        bot=_("Add a bot"),
        drop=_("Go on without someone"),
        keep=_("Keep someone after all"),
    )
    play = typing(
        deal=_("Deal"),
        game=_("Change the game"),
        refuse=_("Call off the deal"),
        undo=_("Take back an early move"),
        **({"unpause": _("Restart the clock")} if table.paused_by else {"pause": _("Pause the clock")}),
        clock=_("Set the clock"),
    )
    answers = [
        group("look", pgettext("menu of things to see", "Look"), look),
        group("company", _("Chat and company"), company),
        group("play", _("Deal and clock"), play),
        group("chair", _("Sit or leave"), [*prompts.chair(table), prompts.leave_answer()]),
        *typing(hint=_("A hint"), help=_("Help"), settings=_("Your settings"), language=language_label()),
    ]
    return Question("menu", (), answers, title=_("Menu"))
