"""Puzzles: the player's own blunders first, and then the numbered ones."""

from textual.app import ComposeResult
from textual.geometry import Size

from ai.analysis.reasons import why_good
from tilegame.engine.notation import counted, describe
from tilegame.engine.position import Move, Position
from tilegame.modes.puzzle import LAST_NUMBER, Puzzle, solution
from tilegame.render.board import BoardPicture
from tilegame.render.lines import Line, Lines, styled, wrapped
from tilegame.render.plan import draw_thumbnails, plan_in_words
from tilegame.storage import progress
from tilegame.storage.write_queue import Write
from tilegame.tui.context import Context
from tilegame.tui.keymap import bindings
from tilegame.tui.screens.base import KeyHint, hint
from tilegame.tui.screens.placing import PLACING_HELP, PlacingScreen


class PuzzleScreen(PlacingScreen):
    KEY_CONTEXT = "puzzle"
    BINDINGS = bindings("puzzle")
    ABOUT = f"""Place all three pieces. There are only a few ways, and most puzzles need a line \
cleared on the way. A hand that you lost in a game but could have placed comes back here until you \
solve it. A puzzle whose answer you look at stays unsolved for now.\n{PLACING_HELP}"""
    PALETTE_ACTIONS = ("hint", "undo", "restart", "answer", "next_puzzle")

    def __init__(self, context: Context, number: int | None = None) -> None:
        super().__init__(context)
        self.puzzle: Puzzle | None = None
        self._maker, self._number, self._plan = self.worker(), number, list[Move]()
        self._saw_answer, self._start = False, Position()
        self._solved = context.storage.ask(progress.solved_count, 0)
        self._blunders = (
            [] if number else context.storage.ask(progress.unsolved_blunders, list[Position]())
        )

    def side_parts(self) -> ComposeResult:
        yield from (self.hand, self.canvas(self._paint_status, "status"))

    def on_mount(self) -> None:
        self._load(self._number)

    @property
    def position(self) -> Position:
        return self.puzzle.position() if self.puzzle else Position()

    @property
    def may_place(self) -> bool:
        return self.puzzle is not None and self.puzzle.may_move(0)

    def _load(self, number: int | None) -> None:
        self.puzzle, self._saw_answer, self._plan = None, False, []
        self.cursor.set(None)
        if number is None and self._blunders:
            self._begin(self._blunders.pop(0), None)
            return
        after = self._number or 0
        self._number = number = number or self.context.storage.ask(
            lambda games: progress.next_number(games, after), after + 1
        )

        def make() -> Position:
            from ai.analysis.puzzles import puzzle

            return puzzle(min(number, LAST_NUMBER))

        self._maker.start(make, lambda start: self._begin(start, number))

    def _begin(self, start: Position, number: int | None) -> None:
        self.puzzle, self._start, self.message, self._plan = Puzzle(start, number), start, "", []
        self.take_next_piece()
        self.redraw()

    def heading(self) -> tuple[str, Line]:
        title = self.puzzle.title if self.puzzle else "Puzzles"
        return title, [styled(f"{counted(self._solved, 'puzzle')} solved", self.style.muted)]

    def stage(self) -> str:
        outcome = self.puzzle and self.puzzle.outcome
        return {"win": "Solved", "loss": "Stuck"}.get(outcome or "", "")

    def key_hints(self) -> list[KeyHint]:
        offers = [
            hint("hint"),
            hint("retry", "restart"),
            hint("answer"),
            hint("next", "next_puzzle"),
        ]
        return [*self.placing_hints(), *offers] if self.may_place else offers

    def lay_over(self, picture: BoardPicture) -> None:
        picture.plan(self._plan, self._steps_played)
        if self._plan[:1] != [self.cursor.move]:
            super().lay_over(picture)

    @property
    def _steps_played(self) -> int:
        return self.position.pieces.count(None) - self._start.pieces.count(None)

    def _paint_status(self, size: Size) -> Lines:
        (width, height), style, label = size, self.style, self.context.keymap.label
        if not self.puzzle:
            return [
                [],
                *wrapped(
                    "Setting the puzzle… The first time takes a few seconds.", width, style.muted
                ),
            ]
        if self.puzzle.outcome == "win":
            praise = "That is how it goes." if self._saw_answer else "★ Solved! ★"
            onward = f"Press {label('next_puzzle')} for the next puzzle."
            return [[], *wrapped(praise, width, style.warning, True), *wrapped(onward, width)]
        if self.puzzle.outcome:
            keys = map(label, ("restart", "hint", "answer"))
            offer = "Press {} to try again, {} for a hint, or {} for the answer.".format(*keys)
            return [
                [],
                *wrapped("The rest can no longer be placed.", width, style.bad, True),
                *wrapped(offer, width),
            ]
        if self._plan:
            steps = "\n".join(plan_in_words(self.position, self._plan, self._steps_played))
            pictures = draw_thumbnails(self.position, self._plan, style, self._steps_played)
            return [*pictures * (height > 11), *wrapped(steps, width, style.accent, True)]
        task = "Place every piece in the hand."
        task += "" if self.puzzle.number else " You once went wrong here."
        return [[], *wrapped(task, width), [], *wrapped(self.message, width, style.warning, True)]

    def place(self, move: Move) -> None:
        assert self.puzzle
        self.show_clear(self.puzzle.play(move))
        self._plan = self._plan[1:] if self._plan[:1] == [move] else []
        self.take_next_piece()
        if self._plan:
            self.cursor.set(self._plan[0])
        start, number = self._start, self.puzzle.number
        if self.puzzle.outcome == "win" and not self._saw_answer:
            solved = Write("a solved puzzle", lambda g: progress.note_solved(g, start, number))
            self.context.storage.write(("solved", start), solved)
            self._solved = self.context.storage.ask(progress.solved_count, self._solved)

    def action_restart(self) -> None:
        if self.puzzle:
            self._begin(self._start, self.puzzle.number)

    def action_undo(self) -> None:
        if self.puzzle and self.puzzle.game.actions:
            self._plan, self.message = [], ""
            self.cursor.set(self.puzzle.undo())

    def action_hint(self) -> None:
        while self.puzzle and self.puzzle.outcome == "loss" and self.puzzle.game.actions:
            self.action_undo()
        if moves := solution(self.position):
            reason = why_good(self.position, moves).text
            self.message = f"Hint: {describe(self.position, moves[0])}. It {reason}."
            self.cursor.set(moves[0])

    def action_answer(self) -> None:
        self.action_restart()
        self._plan, self._saw_answer = solution(self.position), self.puzzle is not None
        self.cursor.set(self._plan[0] if self._plan else None)

    def action_next_puzzle(self) -> None:
        self._load(None)

    def action_back(self) -> None:
        if self.cursor.move or not self.can_go_back:
            super().action_back()
        else:
            self.dismiss()
