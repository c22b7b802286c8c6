"""Shares jobs among threads, and keeps the caller's thread free for progress and Ctrl+C."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from typing import TypeVar
from weakref import WeakValueDictionary

from ai.agent import Agent

Job = TypeVar("Job")
Worker = TypeVar("Worker")


def share_out(
    jobs: Iterator[Job],
    workers: Sequence[Worker],
    do: Callable[[Worker, Job], None],
    stopped: threading.Event,
    on_progress: Callable[[], None],
) -> None:
    """Each worker gets a thread. A long job should return soon once `stopped` is set."""
    lock = threading.Lock()

    def work(worker: Worker) -> None:
        while not stopped.is_set():
            with lock:
                job = next(jobs, None)
            if job is None:
                return
            do(worker, job)

    with ThreadPoolExecutor(len(workers)) as pool:
        try:
            running = {pool.submit(work, worker) for worker in workers}
            while running:
                ended, running = wait(running, timeout=0.1, return_when=FIRST_EXCEPTION)
                for future in ended:
                    future.result()
                on_progress()
        finally:
            stopped.set()


_locks: "WeakValueDictionary[int, threading.RLock]" = WeakValueDictionary()
_making_lock = threading.Lock()


@contextmanager
def sole_use(agents: Sequence[Agent]) -> Iterator[None]:
    """Agents that cannot be forked keep state between moves, so evaluations take turns at them."""
    with ExitStack() as held:
        for key in sorted({id(agent.player) for agent in agents if agent.fork() is None}):
            with _making_lock:
                lock = _locks.setdefault(key, threading.RLock())
            held.enter_context(lock)
        yield
