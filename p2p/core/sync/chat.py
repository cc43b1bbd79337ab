"""Chat: signing this peer's lines, and checking and passing on the others'."""

from engine.text import Text
from p2p.common.errors import Refused
from p2p.common.rate_limit import Rate, Rates
from p2p.core.sync.frames import ChatFrame
from p2p.core.sync.outbox import Outbox
from p2p.core.sync.presence import Presence
from p2p.core.sync.status import Chat, read_statement, sign_statement
from protocol.identity import Identity
from protocol.text import MAX_CHAT, clean

AUTHORS_CHAT = Rate(8, 1.0)
LINKS_CHAT = Rate(40, 6.0)
OWN_CHAT = Rate(6, 0.8)  # Less than the others allow, so that no line is lost unnoticed.


class ChatExchange:
    def __init__(self, identity: Identity, table: bytes, presence: Presence, outbox: Outbox) -> None:
        self._identity, self._table, self._presence, self._outbox = identity, table, presence, outbox
        self._rates = Rates()

    def say(self, text: str, counter: int, now: float) -> str:
        line = clean(text, len(text) + MAX_CHAT)
        if not line:
            raise Refused(Text("There is nothing to say in that. Type some words."))
        if len(line) > MAX_CHAT:
            raise Refused(Text("A chat line may have {limit} characters. Say it in two.", limit=MAX_CHAT))
        if not self._rates.allows(None, OWN_CHAT, now):
            raise Refused(Text("That is a lot of chat at once. Wait a moment, then say it again."))
        chat = Chat(self._table, self._identity.key, counter, line)
        self._outbox.send(ChatFrame(sign_statement(self._identity, chat)), self._outbox.links)
        return line

    def hear(self, frame: ChatFrame, source: bytes, now: float) -> Chat | None:
        def is_news(chat: Chat) -> bool:
            return (
                self._presence.is_new_chat(chat)
                and self._rates.allows(chat.author, AUTHORS_CHAT, now)
                and self._rates.allows(source, LINKS_CHAT, now)
            )

        if chat := read_statement(frame.chat, Chat, self._table, is_news):
            self._presence.hear_chat(chat)
            self._outbox.relay(frame, chat.author, source)
        return chat
