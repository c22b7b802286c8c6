"""Every speed and memory figure in one run: `python -m benchmarks.speed [WATCH_MINUTES]`."""

import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import api, growth, interface, kernels


def _figures(folder: Path, watch_minutes: float) -> Iterator[kernels.Figure]:
    yield from kernels.figures()
    yield from api.figures()
    yield from interface.figures()
    yield from growth.figures(folder)
    if watch_minutes:
        yield interface.watch_flat_out(watch_minutes)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TILEGAME_HOME"] = folder
        print("| What | Measured | Beside |\n|---|---|---|")
        for figure in _figures(Path(folder), float(sys.argv[1]) if sys.argv[1:] else 10):
            print(f"| {' | '.join(figure)} |", flush=True)


if __name__ == "__main__":
    main()
