"""jao-verify beside Z3 and cvc5 on files of labelled inequalities.

Each attempt runs in a fresh fork of a process that has already imported the tool, and is timed
inside it, from the claim's text to the verdict. An answer after the limit counts as undecided.
The polynomial claims that both jao-verify and Z3 decide are then timed again, in this one process.
"""

import argparse
import multiprocessing
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from importlib import import_module
from importlib.metadata import version
from itertools import compress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from statistics import median
from time import perf_counter, process_time
from typing import Any, NamedTuple

import verify
from tests.inequalities.oracle import (
    ask_cvc5,
    ask_z3,
    read_cases,
    smt_lib,
    statement_of,
    z3_verdict,
)
from verify.prover.nonlinear.radicals import is_algebraic

CORPUS = Path(__file__).parent.parent / "tests" / "inequalities"
FILES = [CORPUS / f"{name}.toml" for name in ("published", "literature", "held_out", "steps")]
FILES += [Path(__file__).with_name(f"{name}.toml") for name in ("papers", "unseen_papers")]
DISTRIBUTIONS = {"jao-verify": "jao-verify", "z3": "z3-solver", "cvc5": "cvc5"}
DECIDED = ("proved", "refuted")
# The solvers can overrun their own limit, so an attempt is killed this many seconds after it.
GRACE = 0.25

Case = dict[str, Any]
Decider = Callable[[str, Case, float], str]  # from the tool, the case and the limit, the verdict


class Attempt(NamedTuple):
    file: Path
    case: Case
    verdict: str
    seconds: float

    @property
    def is_right(self) -> bool:
        return bool(self.verdict == self.case["expect"])

    @property
    def is_wrong(self) -> bool:
        return self.verdict in DECIDED and not self.is_right


def _decide(tool: str, case: Case, limit: float) -> str:
    if tool == "jao-verify":
        keys = {key: case[key] for key in ("claim", "assume", "integers") if key in case}
        return verify.inequality(**keys, timeout=limit).verdict
    return str({"z3": ask_z3, "cvc5": ask_cvc5}[tool](statement_of(case), limit))


def _answer(decide: Decider, tool: str, case: Case, limit: float, pipe: Connection) -> None:
    start = perf_counter()
    verdict = decide(tool, case, limit)
    pipe.send((verdict, perf_counter() - start))


def attempts(
    tool: str, cases: list[tuple[Path, Case]], limit: float, jobs: int, decide: Decider = _decide
) -> Iterator[Attempt]:
    if tool == "jao-verify":
        # Its imports are lazy, so only a claim loads the prover, and only a hard one the solvers.
        verify.inequality("log(1 + x) <= x", assume=["x > -1"])
        import_module("highspy")
        import_module("verify.prover.nonlinear.gram")
    else:
        import_module(tool)
    context = multiprocessing.get_context("fork")
    waiting, running = cases[::-1], {}
    while waiting or running:
        while waiting and len(running) < jobs:
            file, case = waiting.pop()
            reader, writer = context.Pipe(duplex=False)
            process = context.Process(target=_answer, args=(decide, tool, case, limit, writer))
            process.start()
            writer.close()
            running[reader] = (perf_counter() + limit + GRACE, process, file, case)
        ready = wait(list(running), min(each[0] for each in running.values()) - perf_counter())
        for reader, (deadline, process, file, case) in list(running.items()):
            if reader not in ready and perf_counter() < deadline:
                continue
            try:
                verdict, seconds = reader.recv() if reader.poll() else ("undecided", limit)
            except EOFError:
                verdict, seconds = "crashed", limit
            process.kill()
            process.join()
            reader.close()
            del running[reader]
            yield Attempt(file, case, verdict if seconds <= limit else "undecided", seconds)


def _row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def table(results: dict[str, list[Attempt]], limit: float) -> str:
    columns = ["tool", "decided", "true, proved", "false, refuted", "wrong", "unsupported"]
    columns += ["crashed", "median, all (s)", "median, decided (s)"]
    lines = [_row(*columns), _row(*["---"] * len(columns))]
    for tool, tried in results.items():
        right = [each for each in tried if each.is_right]
        expected = Counter(each.case["expect"] for each in tried)
        found = Counter(each.verdict for each in right)
        overall = median(each.seconds if each.is_right else float("inf") for each in tried)
        lines.append(
            _row(
                f"{tool} {version(DISTRIBUTIONS.get(tool, tool))}",
                f"{len(right)} of {len(tried)}",
                *[f"{found[verdict]} of {expected[verdict]}" for verdict in DECIDED],
                sum(each.is_wrong for each in tried),
                sum(each.verdict == "unsupported" for each in tried),
                sum(each.verdict == "crashed" for each in tried),
                f"{overall:.3f}" if overall <= limit else f"> {limit:g}",
                f"{median(each.seconds for each in right):.3f}" if right else "-",
            )
        )
    return "\n".join(lines)


def _timed(work: Callable[[Any], object], inputs: list[Any]) -> list[float]:
    times = []
    for each in inputs:
        start = process_time()
        work(each)
        times.append(process_time() - start)
    return times


def _is_polynomial(case: Case) -> bool:
    statement = statement_of(case)
    return all(map(is_algebraic, statement.hypotheses + statement.claims))


def race(results: dict[str, list[Attempt]], limit: float) -> str:
    """Processor time on the claims made of arithmetic, roots, abs, min and max that both decide.

    jao-verify starts from the text, and ends with the kernel's check. Z3 is handed its SMT-LIB
    ready made, and proves nothing to a checker. A new context costs it more than an easy claim.
    Each row is one pass over the claims, so that no tool has just seen the one that is timed.
    """
    import z3

    by_z3 = [each.case for each in results["z3"] if each.is_right]
    cases = [each.case for each in results["jao-verify"] if each.is_right and each.case in by_z3]
    with multiprocessing.get_context("fork").Pool(1) as pool:  # or this would fill our caches
        cases = list(compress(cases, pool.map(_is_polynomial, cases)))
    shared = z3.Context()
    z3_verdict("(declare-const x Real) (assert (< (* x x) 0.0))", limit, shared)
    rows = {"jao-verify": _timed(lambda case: _decide("jao-verify", case, limit), cases)}
    texts = [smt_lib(statement_of(case), "pi") for case in cases]
    rows["z3, one context for all"] = _timed(lambda text: z3_verdict(text, limit, shared), texts)
    rows["z3, a new context for each"] = _timed(
        lambda text: z3_verdict(text, limit, z3.Context()), texts
    )
    lines = [_row(f"{len(cases)} claims", "median (ms)", "total (s)"), _row(*["---"] * 3)]
    for tool, times in rows.items() if cases else ():
        lines.append(_row(tool, f"{1000 * median(times):.2f}", f"{sum(times):.2f}"))
    return "\n".join(lines)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=FILES)
    parser.add_argument("--tool", action="append", choices=DISTRIBUTIONS, help="default: all")
    parser.add_argument("--timeout", type=float, default=10, help="seconds for each attempt")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--verbose", action="store_true", help="list every attempt on stderr")
    options = parser.parse_args(arguments)
    if options.jobs < 1 or not options.timeout > 0:
        parser.error("--jobs and --timeout must be positive")
    if missing := [file for file in options.files if not file.is_file()]:
        parser.error(f"no such file: {missing[0]}")
    cases = [
        (file, case)
        for file in options.files
        for case in read_cases(file)
        if case.get("expect") in DECIDED and case.keys().isdisjoint(["maximize", "minimize"])
    ]
    results: dict[str, list[Attempt]] = {tool: [] for tool in options.tool or DISTRIBUTIONS}
    for tool, tried in results.items():
        for each in attempts(tool, cases, options.timeout, options.jobs):
            tried.append(each)
            if options.verbose or each.is_wrong or each.verdict == "crashed":
                verdict = each.verdict + " (wrong)" * each.is_wrong
                print(tool, each.case["name"], verdict, f"{each.seconds:.3f} s", file=sys.stderr)
    files = dict.fromkeys(file for file, _ in cases)
    for file in files:
        part = {tool: [each for each in results[tool] if each.file == file] for tool in results}
        print(f"### {file.name}\n\n{table(part, options.timeout)}\n")
    if len(files) > 1:
        print(f"### All files\n\n{table(results, options.timeout)}\n")
    if {"jao-verify", "z3"} <= results.keys():
        print(f"### Polynomial claims that both decide\n\n{race(results, options.timeout)}")


if __name__ == "__main__":
    main()
