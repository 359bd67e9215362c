"""The three ways in which the kernel says no."""

_LONGEST_REASON = 2_000


class KernelError(Exception):
    """A reason, and the step and line of the certificate that it applies to."""

    def __init__(self, reason: str) -> None:
        if len(reason) > _LONGEST_REASON:
            reason = f"{reason[: _LONGEST_REASON // 2]} ... {reason[-_LONGEST_REASON // 4 :]}"
        super().__init__(reason)
        self.reason = reason
        self.step: str | None = None
        self.line: str | None = None

    def __str__(self) -> str:
        places = {"step": self.step, "line": self.line}
        place = ", ".join(f"{kind} {label}" for kind, label in places.items() if label)
        return f"{place}: {self.reason}" if place else self.reason


class Malformed(KernelError):
    """The text is not an expression, a claim or a certificate."""


class TooLarge(KernelError):
    """The input is past one of the limits in `limits`."""


class Rejected(KernelError):
    """A step does not follow, or a point does not do what it is offered for."""


class located:
    """Gives errors raised inside a place, unless they have a more exact one."""

    def __init__(self, step: str | None = None, line: str | None = None) -> None:
        self.step, self.line = step, line

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: object, __: object) -> None:
        if isinstance(error, KernelError):
            error.step, error.line = error.step or self.step, error.line or self.line
