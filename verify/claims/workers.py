"""Spreads work over processes. They only compute; the process that started them stores."""

import os
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from signal import SIG_IGN, SIGINT, signal
from typing import TYPE_CHECKING, TypeVar

from .keys import at, integer

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Item = TypeVar("Item")
Answer = TypeVar("Answer")
_KILLED = "the process that worked on it was killed, perhaps for lack of memory"


def read_jobs(written: object) -> int:
    with at("jobs"):
        return integer(1)(written)


def in_parallel(
    work: Callable[[Item], Answer],
    items: Sequence[Item],
    jobs: int,
    failed: Callable[[Item, str], Answer],
) -> Generator[Answer, None, None]:
    """The answers in order. `failed` gives that of an item whose process dies, from the cause."""
    if min(jobs, len(items)) <= 1:
        yield from map(work, items)
        return
    from concurrent.futures import BrokenExecutor

    done = 0
    while done < len(items):
        try:
            with closing(_pooled(work, items[done:], jobs)) as answers:
                for answer in answers:
                    done += 1
                    yield answer
        except BrokenExecutor:
            # One death ends the whole pool. Only a try on its own shows whether this item did it.
            try:
                [answer] = _pooled(work, [items[done]], 1)
            except BrokenExecutor:
                answer = failed(items[done], _KILLED)
            done += 1
            yield answer


def _pooled(
    work: Callable[[Item], Answer], items: Sequence[Item], jobs: int
) -> Generator[Answer, None, None]:
    import pickle
    from multiprocessing import Pipe
    from tempfile import TemporaryDirectory

    from loky import ProcessPoolExecutor

    with ExitStack() as stack:
        spool = Path(stack.enter_context(TemporaryDirectory(prefix="jao-verify-")))
        lifeline, _ = map(stack.enter_context, Pipe(duplex=False))
        pool = ProcessPoolExecutor(
            min(jobs, len(items)), initializer=_start_worker, initargs=(lifeline,)
        )
        finished = False
        stack.callback(lambda: pool.shutdown(kill_workers=not finished))
        futures = [pool.submit(_answer, work, item, spool / str(k)) for k, item in enumerate(items)]
        for future in futures:
            yield pickle.loads(future.result().read_bytes())
        finished = True


def _answer(work: Callable[[Item], object], item: Item, path: Path) -> Path:
    """In a file: the pool would wait for ever for the rest of a long answer from a dead worker."""
    import pickle

    path.write_bytes(pickle.dumps(work(item)))
    return path


def _start_worker(lifeline: "Connection") -> None:
    """A worker leaves Ctrl-C to its parent, and ends with it, however the parent ends."""
    from threading import Thread

    def end_with_parent() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    signal(SIGINT, SIG_IGN)
    Thread(target=end_with_parent, daemon=True).start()
