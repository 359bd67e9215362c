"""The errors that reach a user."""

from .kernel.errors import KernelError


class InputError(ValueError):
    """Bad input, contradictory hypotheses, or input past a limit. The exit code is 2."""


class Drift(Exception):
    """A stored file is missing, invalid, edited, or made for another claim."""

    def __init__(self, cause: str, link: str | None = None) -> None:
        super().__init__(cause)
        self.link = link  # of a chain: the first that has changed


def cause_of(error: Exception) -> str:
    """One line. A fault of ours says where it arose, for a report."""
    if isinstance(error, InputError | KernelError | OSError):
        return str(error)
    if isinstance(error, MemoryError):
        return "out of memory"
    from pathlib import Path
    from traceback import extract_tb

    [frame] = extract_tb(error.__traceback__, limit=-1)
    return (
        f"internal error in jao-verify, which says nothing about the claim: {error!r:.300} "
        f"({Path(frame.filename).name}, line {frame.lineno})"
    )
