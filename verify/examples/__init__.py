"""The claims files that `init` writes."""

from pathlib import Path

from ..jao.routes import ROUTES
from ..keys import at, choice

_STARTER = Path(__file__).with_name("starter.toml")


def _files() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_STARTER.parent.glob("*.toml")) if path != _STARTER}


def examples() -> list[str]:
    return [*ROUTES, *_files()]


def example_file(name: str | None) -> bytes:
    if name is None:
        return _STARTER.read_bytes()
    with at("--example"):
        name = choice(*examples())(name)
    if name in ROUTES:
        from ..jao.example import example_text

        return example_text(ROUTES[name]).encode()
    return _files()[name].read_bytes()
