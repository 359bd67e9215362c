"""An exact verifier for the regret lower bound of Jaksch, Ortner and Auer."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .api import check, inequality, instance, recursion, run, sweep, theorem
    from .errors import InputError
    from .render.style import Style
    from .result import Result

__all__ = [
    "InputError",
    "Result",
    "Style",
    "check",
    "inequality",
    "instance",
    "recursion",
    "run",
    "sweep",
    "theorem",
]
_HOMES = {"InputError": ".errors", "Result": ".result", "Style": ".render.style"}


def __getattr__(name: str) -> object:
    """Each name is loaded when it is first used, so that a command loads only what it needs."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(_HOMES.get(name, ".api"), __name__), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
