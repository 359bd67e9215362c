"""Textbook proofs from plain `uses`, each as a whole file with the default timeout.

The proofs in `textbook/` were written from memory, and their verdicts are model-labelled.
"""

from collections import Counter
from pathlib import Path
from time import process_time

import verify

from .commands import header, row

_OUTCOMES = ("proved", "refuted, as expected", "open", "waits for an open one", "wrong")


def outcome(result: verify.Result) -> str:
    if result.standing == "proved":
        return "proved" if result else "refuted, as expected"
    if result.verdict == "undecided":
        return "waits for an open one" if "it waits for" in result.message else "open"
    return "wrong"


def main() -> None:
    header("proof", *_OUTCOMES, "seconds")
    total, begin = Counter[str](), process_time()
    for path in sorted(Path(__file__).with_name("textbook").glob("*.toml")):
        start = process_time()
        total += (counts := Counter(map(outcome, verify.run(path))))
        row(path.stem, *[counts[each] for each in _OUTCOMES], process_time() - start)
    row("all", *[total[each] for each in _OUTCOMES], process_time() - begin)


if __name__ == "__main__":
    main()
