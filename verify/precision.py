"""FLINT has one precision for the whole process, so threads take turns with it."""

from threading import RLock

from flint import ctx

_TURN = RLock()


class precision:
    def __init__(self, bits: int) -> None:
        self.bits = bits

    def __enter__(self) -> None:
        _TURN.acquire()
        self._earlier, ctx.prec = ctx.prec, self.bits

    def __exit__(self, *_: object) -> None:
        ctx.prec = self._earlier
        _TURN.release()
