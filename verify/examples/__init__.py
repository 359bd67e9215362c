"""The claims files that `init` writes."""

from pathlib import Path

from ..keys import at, choice

_STARTER = Path(__file__).with_name("starter.toml")


def examples() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_STARTER.parent.glob("*.toml")) if path != _STARTER}


def example_file(name: str | None) -> Path:
    with at("--example"):
        return _STARTER if name is None else examples()[choice(*examples())(name)]
