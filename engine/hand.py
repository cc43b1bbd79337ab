"""One running game, stepped by whichever dealer answers its requests."""

from collections.abc import Mapping, Sequence

from engine.cards import Card, Face, Seat
from engine.history import History
from engine.menu import NO_MENU, menu_of
from engine.moves import IllegalMove, Move, Pick
from engine.options import Terms
from engine.requests import Choose, Mix, Request, Reveal, Show, Shuffle
from engine.rule_set import SEATS
from engine.spelling import MAX_MOVE, normal_move, quoted
from engine.terms import rule_set_of
from engine.view import Result, View


class Hand:
    """It holds public knowledge only, so players, watchers and verifiers all run the same one."""

    def __init__(self, terms: Terms, seats: int, first: Seat, tally: Sequence[int]) -> None:
        if seats not in SEATS or not 1 <= first <= seats or len(tally) != seats:
            raise ValueError("A hand needs 2 to 6 seats, a starter among them and a tally for each.")
        self.terms = terms
        self.seats = seats
        self.first = first
        self.tally = tuple(tally)
        self.request: Request | None = None  # None once the hand is over.
        self.result: Result | None = None
        numbers = tuple(range(1, seats + 1))
        self._history = History(numbers)
        self._game = rule_set_of(terms).play(dict(terms.options), numbers, first, self.tally, self._history)
        self._rules = self._game.play()
        self._answer(None)

    def done(self) -> None:
        """Answers a Shuffle, a Mix or a Show."""
        if not isinstance(self.request, (Show, Shuffle, Mix)):
            raise ValueError("No shuffle, mix or show is awaited.")
        self._answer(None)

    def revealed(self, faces: Sequence[Face]) -> None:
        """Answers a Reveal."""
        if not isinstance(self.request, Reveal) or len(faces) != len(self.request.cards):
            raise ValueError("These are not the faces that are awaited.")
        self._answer(faces)

    def resolve(self, text: str, faces: Mapping[Card, Face], pick: Pick) -> Move:
        """The legal move that the seat to move has typed. `pick` chooses among equal faces."""
        request = self._choose()
        sight = self._history.sight(request.seat, faces)
        spelled = normal_move(text)
        for choice in request.choices:
            move = choice.read(spelled.split(" "), sight, pick)
            if move is not None and choice.holds([sight(card) for card in move.shows]):
                return move
        raise IllegalMove(menu_of(request.choices, sight).why_not(spelled))

    def find(self, name: str) -> Move:
        """The move on offer with exactly this `Move.name`. `play` judges its condition."""
        words = name[:MAX_MOVE].split(" ")
        for choice in self._choose().choices:
            move = choice.read(words, "#{}".format, lambda _: 0)
            if move is not None and move.name == name:
                return move
        raise IllegalMove(f"{quoted(name)} is not one of the moves on offer.")

    def allows(self, move: Move, faces: Sequence[Face]) -> bool:
        try:
            self._judge(move, faces)
        except IllegalMove:
            return False
        return True

    def play(self, move: Move, faces: Sequence[Face]) -> None:
        """Makes a move, given the faces of `move.shows`. An illegal one changes nothing."""
        # Judged out here, since an exception inside the rules would end their coroutine.
        seat = self._judge(move, faces)
        if faces:
            self._history.public.update(zip(move.shows, faces, strict=True))
        self._history.note_move(seat, move)
        self._answer(move)

    def view(self, seat: Seat | None, faces: Mapping[Card, Face]) -> View:
        """What `seat`, or a watcher, sees now. Of `faces`, only those shown to it so far are used."""
        sight = self._history.sight(seat, faces)
        turn, menu, early = None, NO_MENU, NO_MENU
        if isinstance(self.request, Choose):
            turn = self.request.seat
            if turn == seat:
                menu = menu_of(self.request.choices, sight)
            elif seat is not None:
                early = menu_of(self._game.early(seat), sight)
        return View(
            terms=self.terms,
            seat=seat,
            seats=self.seats,
            first=self.first,
            turn=turn,
            tally=self.tally,
            legal=menu.legal,
            history=self._history.seen_by(seat, sight),
            table=self._game.table(seat, sight),
            result=self.result,
            early=early.legal,
            menu=menu,
        )

    def _choose(self) -> Choose:
        if not isinstance(self.request, Choose):
            raise IllegalMove("The hand is over." if self.request is None else "No move is awaited yet.")
        return self.request

    def _judge(self, move: Move, faces: Sequence[Face]) -> Seat:
        """The mover, if the move is legal."""
        request = self._choose()
        for choice in request.choices:
            if move in choice:
                break
        else:
            raise IllegalMove(f"{quoted(move.name)} is not one of the moves on offer.")
        if [*map(self._history.public.get, move.shows, faces)] != [*faces] or len(faces) != len(move.shows):
            raise IllegalMove("Those are not the cards that the move opens.")
        if not choice.holds(faces):
            raise IllegalMove(choice.otherwise)
        return request.seat

    def _answer(self, answer: object) -> None:
        try:
            self.request = self._rules.send(answer)
        except StopIteration as end:
            self.request, self.result = None, end.value
