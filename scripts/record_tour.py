"""Records the real program in tmux for the docs: `python -m scripts.record_tour`."""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image

from scripts.terminal_picture import picture

IMAGES = Path(__file__).parents[1] / "docs" / "images"
_TMUX = ("tmux", "-L", "tilegame-tour", "-u", "-f", os.devnull)


def _tmux(*arguments: str) -> str:
    return subprocess.check_output([*_TMUX, *arguments], encoding="utf-8")


class Tour:
    def __init__(self, home: str) -> None:
        self._home = home
        self._scene = 0
        self.frames: list[tuple[Image.Image, int]] = []

    def start(self, arguments: str, ready: str, size: tuple[int, int] = (80, 24)) -> None:
        self._scene += 1
        program = f"{shlex.quote(sys.executable)} -m tilegame {arguments}"
        settings = "-e", f"TILEGAME_HOME={self._home}", "-e", "COLORTERM=truecolor"
        room = f"-x{size[0]}", f"-y{size[1]}"
        _tmux("new-session", "-d", "-s", f"scene{self._scene}", *room, *settings, program)
        _tmux("set", "-g", "status", "off")
        self.wait_for(ready)

    def wait_for(self, text: str) -> None:
        for _ in range(1_200):
            if text in self._screen():
                return
            time.sleep(0.05)
        raise TimeoutError(f"{text!r} never appeared on:\n{self._screen()}")

    def press(self, *keys: str, film: int = 0) -> None:
        for key in keys:
            _tmux("send-keys", "-t", f"scene{self._scene}", key)
            time.sleep(0.06)
            if film:
                self.film(film)

    def film(self, milliseconds: int) -> None:
        self.frames.append((picture(self._screen("-e", "-N")), milliseconds))

    def photograph(self, name: str) -> None:
        time.sleep(1.2)  # for the points of a clear to fade
        self.film(2_200)
        self.frames[-1][0].save(IMAGES / f"{name}.png")

    def _screen(self, *options: str) -> str:
        return _tmux("capture-pane", "-p", "-t", f"scene{self._scene}", *options)


def _follow_hint(tour: Tour, film: int = 0) -> None:
    tour.press("i", "i")
    tour.wait_for("c) ")
    if film:
        tour.film(2 * film)
    for _ in range(3):
        tour.press("Enter")
        if film:
            tour.film(120)
            time.sleep(0.3)
            tour.film(film)


def _solo_game(tour: Tour) -> None:
    tour.start("play --seed 11", "safe")
    for _ in range(4):
        _follow_hint(tour)
    tour.press("f")
    tour.photograph("play")
    for _ in range(2):
        _follow_hint(tour, film=500)
    tour.press(*["Enter"] * 60)
    tour.wait_for("Game over")
    tour.wait_for("Played like")
    tour.press("r")
    tour.wait_for("What cost most")
    tour.film(2_200)
    tour.press("w")
    tour.wait_for("Better: ")
    tour.photograph("review")


def _duel(tour: Tour) -> None:
    tour.start("duel --vs level4 --seed 5", "your move")
    for move in range(12):
        tour.wait_for("your move")
        is_filmed = move > 6
        tour.press("f", film=400 if is_filmed else 0)
        if move == 11:
            tour.photograph("duel")
        tour.press("Enter")
        if is_filmed:
            for _ in range(3):
                tour.film(400)
                time.sleep(0.3)


def _watching(tour: Tour) -> None:
    tour.start("watch --agent dqn --seed 3", "round 2")
    tour.press(*["+"] * 6)
    tour.wait_for("games")
    tour.press(*["-"] * 6, "Space")
    tour.press(*["Right"] * 8, film=500)
    tour.press("q")

    tour.start("watch --agent dqn --seed 3", "round 2", (120, 40))
    tour.press(*["+"] * 6)
    tour.wait_for("games")
    time.sleep(4)
    tour.press("-", "-", "-")
    time.sleep(6)
    tour.press("Space")
    tour.photograph("watch")
    tour.frames.pop()  # the recording is all of one size


def _perform(tour: Tour) -> None:
    _solo_game(tour)
    _duel(tour)
    _watching(tour)


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        tour = Tour(home)
        try:
            _perform(tour)
        finally:
            _tmux("kill-server")
    first, *rest = (frame for frame, _ in tour.frames)
    durations = [milliseconds for _, milliseconds in tour.frames]
    first.save(IMAGES / "tour.gif", save_all=True, append_images=rest, duration=durations, loop=0)


if __name__ == "__main__":
    main()
