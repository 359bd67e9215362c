"""Spreads work over processes. They only compute; the process that started them stores."""

import os
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from signal import SIG_IGN, SIGINT, signal
from typing import TYPE_CHECKING, TypeVar, cast

from ..keys import at, integer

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
    return in_turn(work, lambda position, _: items[position], len(items), jobs, failed)


def in_turn(
    work: Callable[[Item], Answer],
    item_at: Callable[[int, Mapping[int, Answer]], Item | None],
    count: int,
    jobs: int,
    failed: Callable[[Item, str], Answer],
) -> Generator[Answer, None, None]:
    """Likewise, where an item is made from earlier answers. Until they are there, it is None."""
    answers: dict[int, Answer] = {}
    done = 0
    if min(jobs, count) <= 1:
        for position in range(count):
            answers[position] = work(cast(Item, item_at(position, answers)))
            yield answers[position]
        return
    from concurrent.futures import BrokenExecutor

    while done < count:
        try:
            with closing(_pooled(work, item_at, range(done, count), jobs, answers)) as arriving:
                for answer in arriving:
                    done += 1
                    yield answer
        except BrokenExecutor:
            # One death ends the whole pool. Only a try on its own shows whether this item did it.
            try:
                [answer] = _pooled(work, item_at, [done], 1, answers)
            except BrokenExecutor:
                answer = answers[done] = failed(cast(Item, item_at(done, answers)), _KILLED)
            done += 1
            yield answer


def _pooled(
    work: Callable[[Item], Answer],
    item_at: Callable[[int, Mapping[int, Answer]], Item | None],
    positions: Sequence[int],
    jobs: int,
    answers: dict[int, Answer],
) -> Generator[Answer, None, None]:
    import pickle
    from concurrent.futures import FIRST_COMPLETED, wait
    from multiprocessing import Pipe
    from tempfile import TemporaryDirectory

    from loky import ProcessPoolExecutor

    with ExitStack() as stack:
        spool = Path(stack.enter_context(TemporaryDirectory(prefix="jao-verify-")))
        lifeline, _ = map(stack.enter_context, Pipe(duplex=False))
        pool = ProcessPoolExecutor(
            min(jobs, len(positions)), initializer=_start_worker, initargs=(lifeline,)
        )
        finished = False
        stack.callback(lambda: pool.shutdown(kill_workers=not finished))
        waiting, running = [each for each in positions if each not in answers], {}
        for position in positions:
            while position not in answers:
                for each in list(waiting):
                    if (item := item_at(each, answers)) is not None:
                        running[pool.submit(_answer, work, item, spool / str(each))] = each
                        waiting.remove(each)
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    answers[running.pop(future)] = pickle.loads(future.result().read_bytes())
            yield answers[position]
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
