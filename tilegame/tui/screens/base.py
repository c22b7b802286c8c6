"""What every full screen has: a title bar, a footer of keys, and a least size."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import ClassVar

from textual.app import ComposeResult
from textual.screen import Screen
from textual.widgets import Static

from tilegame.storage.write_queue import Answer, Question
from tilegame.tui.context import Context
from tilegame.tui.dialogs.help import help_dialog
from tilegame.tui.keymap import ACTIONS
from tilegame.tui.messages import MenuRequested
from tilegame.tui.widgets.key_footer import KeyFooter
from tilegame.tui.widgets.title_bar import TitleBar
from tilegame.tui.workers.latest import LatestOnlyWorker

# The style sheet lays each screen out by these classes.
_WIDTHS = [(0, "-narrow"), (80, "-usual"), (110, "-wide")]
_HEIGHTS = [(0, "-short"), (34, "-tall"), (48, "-very-tall")]


class GameScreen(Screen[None], inherit_bindings=False):
    KEY_CONTEXT: ClassVar[str]
    """Its list of actions in `keymap`, among which no two share a key."""
    PALETTE_ACTIONS: ClassVar[tuple[str, ...]] = ()
    LEAST_SIZE: ClassVar[tuple[int, int]] = 60, 17
    HORIZONTAL_BREAKPOINTS = _WIDTHS
    VERTICAL_BREAKPOINTS = _HEIGHTS

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.title_bar = TitleBar(context)
        self._too_small = Static(id="too-small", markup=False)
        self._too_small.display = False
        self._workers: list[LatestOnlyWorker] = []

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def about(self) -> str:
        """What the help says of this screen."""
        raise NotImplementedError

    def least_size(self) -> tuple[int, int]:
        return self.LEAST_SIZE

    def settings_changed(self) -> None:
        """Its widgets are painted again in any case."""

    def compose(self) -> ComposeResult:
        self._take_size_classes()
        yield self.title_bar
        yield from self.body()
        yield KeyFooter()
        yield self._too_small

    def _take_size_classes(self) -> None:
        """Textual sets them only once it has drawn the screen without them."""
        width, height = self.app.size
        across = [name for least, name in _WIDTHS if width >= least]
        down = [name for least, name in _HEIGHTS if height >= least]
        self.add_class(across[-1], down[-1], update=False)

    @property
    def is_too_small(self) -> bool:
        width, height = self.app.size
        least_width, least_height = self.least_size()
        return width < least_width or height < least_height

    def is_in_view(self) -> bool:
        """Neither under another screen nor hidden for lack of room."""
        return self.is_active and not self.is_too_small

    def on_resize(self) -> None:
        self._too_small.display = self.is_too_small
        if self.is_too_small:
            sizes = "It is {}×{}, and needs {}×{}.".format(*self.app.size, *self.least_size())
            self._too_small.update(f"Terminal too small\n{sizes}")

    def worker(self) -> LatestOnlyWorker:
        self._workers.append(LatestOnlyWorker(self, self.context.show_error))
        return self._workers[-1]

    def on_unmount(self) -> None:
        for worker in self._workers:
            worker.cancel()

    def look_up(self, question: Question[Answer], then: Callable[[Answer], object]) -> None:
        """Ask the saved games without waiting. `then` gets the answer, if there is one."""

        def deliver(future: Future[Answer | None]) -> None:
            answer = future.result()
            if answer is not None:
                then(answer)

        asked = self.context.storage.ask_later(question)
        asked.add_done_callback(lambda future: self.call_later(deliver, future))

    @property
    def can_go_back(self) -> bool:
        screens = [screen for screen in self.app.screen_stack if isinstance(screen, GameScreen)]
        return self in screens[1:]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.can_go_back if action == "back" else True

    def action_back(self) -> None:
        self.dismiss()

    def action_menu(self) -> None:
        self.context.post(MenuRequested())

    def action_help(self) -> None:
        bound = {active.binding.id for active in self.active_bindings.values()}
        actions = [name for name in ACTIONS if name in bound]
        self.context.open(help_dialog(self.context, actions, self.about()))
