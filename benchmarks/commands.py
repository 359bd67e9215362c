"""Every command as a whole process, at a usual size and at ten times that.

A time is the best of three runs, or of one if that takes over five seconds.
"""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from tests.inequalities.oracle import read_cases

ROOT = Path(__file__).parent.parent
PROOF = str(ROOT / "proofs/direct.json")
CLI = [sys.executable, "-m", "verify"]
Keys = dict[str, object]

THEOREMS = [
    "--constant 0.033",
    "--constant 0.0332",
    "--route printed",
    "--kappa best",
    "--route sharp",
    "--route sharp --kappa best",
    "--route sharp --form dsat",
    "--route last-arm",
    "--route two-sided",
    "--route printed --form dsat --constant 0.015",
    "--route sharp --kappa best --min-arms 100 --max-delta 1/10 --min-ratio 100",
]


def measure(command: list[str], before: Callable[[], object] = lambda: None) -> tuple[float, int]:
    """Seconds, and peak megabytes."""
    runs: list[tuple[float, int]] = []
    while not runs or (len(runs) < 3 and runs[0][0] < 5):
        before()
        start = perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=ROOT)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in (0, 1):
            raise SystemExit(f"exit code {process.returncode} from {command}")
        runs.append((perf_counter() - start, usage.ru_maxrss // 1024))
    return min(runs)


def row(*cells: object) -> None:
    print(
        "|",
        " | ".join(f"{c:.2f}" if isinstance(c, float) else str(c) for c in cells),
        "|",
        flush=True,
    )


def header(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def write_claims(path: Path, claims: list[tuple[str, Keys]]) -> str:
    tables = [
        f"[[{kind}]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
        for kind, keys in claims
    ]
    path.write_text("".join(tables))
    return str(path)


def beside_sympy() -> None:
    unit, megabytes = measure([sys.executable, "-c", "import sympy"])
    header("command", "seconds", "times `import sympy`", "peak MB")
    row('`python -c "import sympy"`', unit, 1.0, megabytes)
    commands = {"--help": ["--help"], "check direct.json": ["check", PROOF]}
    commands |= {
        f"render direct.json --to {to}": ["render", PROOF, "--to", to] for to in ("latex", "coq")
    }
    commands |= {f"theorem {flags}": ["theorem", *flags.split()] for flags in THEOREMS}
    for name, words in commands.items():
        seconds, megabytes = measure([*CLI, *words])
        row(f"`{name}`", seconds, seconds / unit, megabytes)


def chain(links: int) -> Keys:
    bounds = " <= ".join(f"{2 + k}*(p - q)^2/(2*q*(1 - q))" for k in range(links))
    return {"claim": f"kl(p, q) <= {bounds}", "assume": ["0 < p < 1", "0 < q < 1"]}


def three_ways(folder: Path) -> None:
    """Recursions and instances have a benchmark of their own."""
    best = {"claim": "log(T) <= c*sqrt(T)", "assume": ["T >= 1"], "minimize": "c"}
    claims: dict[str, tuple[str, Keys]] = {
        "theorem, m0 = 20": ("theorem", {"min_arms": 20}),
        "theorem, m0 = 200, r = 160": ("theorem", {"min_arms": 200, "min_ratio": 160}),
        "inequality, 1 link with kl": ("inequality", chain(1)),
        "inequality, 10 links": ("inequality", chain(10)),
        "inequality, best constant": ("inequality", best),
    }
    header("claim", "command line", "claims file", "API")
    for name, (kind, keys) in claims.items():
        flags = [
            f"--{key.replace('_', '-')}={item}"
            for key, value in keys.items()
            for item in (value if isinstance(value, list) else [value])
        ]
        file = write_claims(folder / "one.toml", [(kind, keys)])
        api = [sys.executable, "-c", f"import verify; verify.{kind}(**{keys!r})"]
        row(name, *(measure(each)[0] for each in ([*CLI, kind, *flags], [*CLI, "run", file], api)))


def mixed_claims(count: int) -> list[tuple[str, Keys]]:
    """Of each ten: five inequalities, two theorems, two instances and a recursion."""
    cases = read_cases(ROOT / "tests/inequalities/literature.toml")
    true = [
        {k: v for k, v in case.items() if k != "expect"}
        for case in cases
        if case["expect"] == "proved"
    ]
    true = [keys for keys in true if keys["name"] != "entropy-root-bound"]  # it stays undecided
    claims: list[tuple[str, Keys]] = []
    for k in range(count):
        numbers = {"delta": "1/10", "eps": f"1/{200 + k}", "horizon": 1000}
        if k % 2:
            claims.append(("inequality", {**true[k // 2 % len(true)], "name": f"step-{k}"}))
        elif k % 10 < 4:
            claims.append(
                ("theorem", {"route": ("direct", "sharp")[k % 10 // 2], "min_arms": 20 + k})
            )
        elif k % 10 < 8:
            claims.append(("instance", {"copies": 5, "arms": 4, **numbers}))
        else:
            claims.append(("recursion", {"plays": "1/20", **numbers}))
    return claims


def many_claims(folder: Path) -> None:
    out = folder / "out"
    header("claims in the file", "cold", "cold, `--jobs 2`", "unchanged", "`--frozen`")
    for count in (20, 200):
        run = [
            *CLI,
            "run",
            write_claims(folder / "many.toml", mixed_claims(count)),
            "--out",
            str(out),
        ]
        cold = [
            measure(each, lambda: shutil.rmtree(out, ignore_errors=True))
            for each in (run, [*run, "--jobs", "2"])
        ]
        row(count, *(seconds for seconds, _ in [*cold, measure(run), measure([*run, "--frozen"])]))


def stored_claims() -> list[tuple[str, Keys]]:
    """40 theorems and 160 inequalities."""
    theorems = [each for each in mixed_claims(200) if each[0] == "theorem"]
    return theorems + [each for each in mixed_claims(320) if each[0] == "inequality"]


def stored_proofs(folder: Path) -> None:
    unit, _ = measure([sys.executable, "-c", "import sympy"])
    file = write_claims(folder / "stored.toml", stored_claims())
    run = [*CLI, "run", file, "--out", str(folder / "stored")]
    measure([*run, "--jobs", "2"])
    header("40 theorems and 160 inequalities", "seconds", "times `import sympy`")
    for name, command in {"`--frozen`": [*run, "--frozen"], "unchanged": run}.items():
        seconds, _ = measure(command)
        row(name, seconds, seconds / unit)


def other_commands(folder: Path) -> None:
    header("command", "usual size", "ten times that")
    row(
        "`check`, 1 and 10 certificates",
        *(measure([*CLI, "check", *[PROOF] * n])[0] for n in (1, 10)),
    )
    sweeps = [[*CLI, "sweep", "min-arms", "--values", f"21:{20 + n}:1"] for n in (2, 20)]
    row("`sweep`, 8 and 80 theorems", *(measure(each)[0] for each in sweeps))
    row(
        "the same, as a PDF figure",
        *(measure([*each, "--out", str(folder / "f.pdf")])[0] for each in sweeps),
    )


def main() -> None:
    with TemporaryDirectory() as name:
        beside_sympy()
        three_ways(Path(name))
        many_claims(Path(name))
        stored_proofs(Path(name))
        other_commands(Path(name))


if __name__ == "__main__":
    main()
