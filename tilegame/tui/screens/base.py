"""What every full screen has: a title bar, a footer of keys, and a least size."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, ClassVar, NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.binding import ActiveBinding, Binding
from textual.containers import Horizontal
from textual.geometry import Offset, Size
from textual.screen import Screen
from textual.widgets import Footer

from tilegame.errors import TilegameError
from tilegame.render.lines import Line, Lines, centred, gap, spread, styled, wrapped
from tilegame.render.style import RenderStyle
from tilegame.storage.write_queue import Answer, Question
from tilegame.tui.context import Context
from tilegame.tui.dialogs.help import help_dialog
from tilegame.tui.keymap import CONTEXTS
from tilegame.tui.messages import ErrorRaised, MenuRequested, ScreenRequested
from tilegame.tui.widgets.canvas import Canvas
from tilegame.tui.workers.latest import LatestOnlyWorker


class KeyHint(NamedTuple):
    meaning: str
    actions: tuple[str, ...]


def hint(meaning: str, *actions: str) -> KeyHint:
    return KeyHint(meaning, actions or (meaning,))


class GameScreen(Screen[None]):
    """To add a screen: list its actions in `keymap`, and fill in the methods that raise."""

    KEY_CONTEXT: ClassVar[str]
    ABOUT: ClassVar[str]
    """What the help says of this screen."""
    PALETTE_ACTIONS: ClassVar[tuple[str, ...]] = ()
    """The actions that the command palette offers."""
    LEAST_SIZE: ClassVar[tuple[int, int]] = 80, 22
    AUTO_FOCUS = ""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self._canvases: list[Canvas] = []
        self._workers: list[LatestOnlyWorker] = []
        self._hints: list[KeyHint] = []
        self._too_small = Canvas(self._paint_too_small, "too-small")

    def parts(self) -> ComposeResult:
        raise NotImplementedError

    def fit(self, room: Size) -> None:
        """Choose the scale of the boards, for the room between the title bar and the footer."""

    def heading(self) -> tuple[str, Line]:
        """The title, and what stands at the right of it."""
        raise NotImplementedError

    def key_hints(self) -> list[KeyHint]:
        raise NotImplementedError

    def least_size(self) -> tuple[int, int]:
        return self.LEAST_SIZE

    def pressed(self, pointer: Offset) -> None:
        """The left button went down."""

    def moved(self, pointer: Offset, dragging: bool) -> bool:
        """Returns whether that changed anything."""
        return False

    def released(self, pointer: Offset) -> None:
        """The left button came up."""

    @property
    def style(self) -> RenderStyle:
        return self.context.style

    @property
    def usable(self) -> bool:
        """In view: neither under a dialog nor hidden for lack of room."""
        return self.is_active and not self._too_small.display

    @property
    def can_go_back(self) -> bool:
        return sum(isinstance(screen, GameScreen) for screen in self.app.screen_stack) > 1

    def canvas(self, paint: Callable[[Size], Lines], id: str | None = None) -> Canvas:
        """A part that `redraw` keeps up to date."""
        self._canvases.append(Canvas(paint, id))
        return self._canvases[-1]

    def worker(self, on_error: Callable[[TilegameError], None] | None = None) -> LatestOnlyWorker:
        self._workers.append(LatestOnlyWorker(self, on_error or self.show_error))
        return self._workers[-1]

    def open(self, screen: Screen[Any]) -> None:
        self.context.post(ScreenRequested(screen))

    def show_error(self, error: TilegameError) -> None:
        self.context.post(ErrorRaised(error))

    def look_up(self, question: Question[Answer], then: Callable[[Answer], object]) -> None:
        """Ask the saved games without waiting, and redraw once `then` has had the answer."""

        def deliver(future: Future[Answer | None]) -> None:
            answer = future.result()
            if answer is not None:
                then(answer)
            self.redraw()

        asked = self.context.storage.later(question)
        asked.add_done_callback(lambda future: self.call_later(deliver, future))

    def compose(self) -> ComposeResult:
        self._fit_to_terminal()
        yield self.canvas(self._paint_title, "title-bar")
        with Horizontal(id="body"):
            yield from self.parts()
        yield Footer(compact=True, show_command_palette=False)
        yield self._too_small

    def on_resize(self) -> None:
        self._fit_to_terminal()
        self.redraw()

    def on_screen_resume(self) -> None:
        self.on_resize()

    def on_unmount(self) -> None:
        for worker in self._workers:
            worker.cancel()

    def _fit_to_terminal(self) -> None:
        (width, height), (least_width, least_height) = self.app.size, self.least_size()
        self._too_small.display = width < least_width or height < least_height
        self.fit(Size(max(width, least_width), max(height, least_height) - 2))

    def _paint_too_small(self, size: Size) -> Lines:
        need = "It is {}×{}, and needs {}×{}.".format(*self.app.size, *self.least_size())
        message = wrapped("Terminal too small", size.width, bold=True) + wrapped(need, size.width)
        return centred(message, size.width, max(size.height, len(message)))

    def _paint_title(self, size: Size) -> Lines:
        title, right = self.heading()
        left = [styled(" 1010! ", self.style.accent, bold=True), styled(f" {title}")]
        return [spread(left, [*right, gap(1)], size.width)]

    def _hints_that_fit(self) -> list[KeyHint]:
        """On a narrow footer the first hints go, since the last ones lead to all the rest."""
        hints, label = (
            [*self.key_hints(), *map(hint, ("menu", "help", "quit"))],
            self.context.keymap.label,
        )
        while (
            sum(len(f" {label(*keys)} {meaning}") for meaning, keys in hints) > self.app.size.width
        ):
            hints.pop(0)
        return hints

    @property
    def active_bindings(self) -> dict[str, ActiveBinding]:
        """What the footer shows: a few keys for this moment, some of them standing for several."""
        keymap, shown = self.context.keymap, {}
        for meaning, actions in self._hints:
            key, label = keymap.key(actions[-1]), keymap.label(*actions)
            shown[key] = ActiveBinding(
                self, Binding(key, actions[-1], meaning, key_display=label), True
            )
        return shown

    def settings_changed(self) -> None:
        self._hints = []
        self.on_resize()

    def redraw(self) -> None:
        if not self.is_attached:
            return
        if (hints := self._hints_that_fit()) != self._hints:
            self._hints = hints
            self.refresh_bindings()
        for canvas in self._canvases:
            canvas.update()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        has_it = hasattr(self, f"action_{action}") and not action.startswith(("focus", "copy_text"))
        return has_it and (action == "quit" or not self._too_small.display)

    def perform(self, action: str) -> None:
        getattr(self, f"action_{action}")()
        self.redraw()

    def resolve_key(self, key: str) -> str:
        return self.context.keymap.resolve(self.KEY_CONTEXT, key)

    def is_foreign_letter(self, key: str) -> bool:
        is_letter = len(key) == 1 and key.isalpha() and ord(key) > ord("ɏ")
        return is_letter and not self.context.keymap.action(self.KEY_CONTEXT, key)

    def take_input(self, event: events.Event) -> bool:
        """Returns whether the event has been dealt with. Widgets see the mouse too."""
        if not self.usable:
            return False
        if isinstance(event, events.MouseMove):
            if self.moved(event.screen_offset, event.button == 1):
                self.redraw()
        elif isinstance(event, events.MouseDown) and event.button == 1:
            self.pressed(event.screen_offset)
            self.redraw()
        elif isinstance(event, events.MouseUp):
            self.released(event.screen_offset)
            self.redraw()
        return False

    def action_back(self) -> None:
        if self.can_go_back:
            self.dismiss()

    def action_menu(self) -> None:
        self.context.post(MenuRequested())

    def action_help(self) -> None:
        actions = [name for name in CONTEXTS[self.KEY_CONTEXT] if hasattr(self, f"action_{name}")]
        self.open(help_dialog(self.context, actions, self.ABOUT))

    def action_quit(self) -> None:
        self.app.exit()
