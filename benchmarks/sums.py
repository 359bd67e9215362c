"""jao-verify beside SymPy and Z3, on claims with sums and sequences.

Neither peer has to show that a claim is defined, or that its hypotheses can be met.
"""

import argparse
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

import sympy
import z3

import verify
from benchmarks.inequalities import Case, attempts, table
from tests.inequalities.oracle import read_cases, z3_verdict
from verify.kernel.domains import is_integer, whole_exponent
from verify.kernel.errors import KernelError
from verify.kernel.parser import parse_statement
from verify.kernel.terms import ONE, Relation, Statement, Term, opened, variable
from verify.prover.sequences.closed_forms import Solver
from verify.prover.sequences.instances import is_indexed

FILES = [Path(__file__).parent.parent / "tests" / "sums" / "published.toml"]
_PRELUDE = {
    "power": "(define-fun-rec power ((x Real) (n Int)) Real "
    "(ite (= n 0) 1.0 (ite (< n 0) (/ (power x (+ n 1)) x) (* x (power x (- n 1))))))",
    "logarithm": "(declare-fun logarithm (Real) Real) "
    "(assert (forall ((x Real)) (=> (> x 0.0) (= (exp (logarithm x)) x))))",
}
_CALLS = {
    "add": "(+ {})",
    "neg": "(- {})",
    "mul": "(* {})",
    "div": "(/ {})",
    "pi": "pi",
    "sqrt": "(^ {} 0.5)",
    "exp": "(exp {})",
    "log": "(logarithm {})",
    "log2": "(/ (logarithm {}) (logarithm 2.0))",
    "abs": "(abs {})",
    "floor": "(to_real (to_int {}))",
    "ceil": "(- (to_real (to_int (- {}))))",
    "min": "(ite (<= {0}) {0})",
    "max": "(ite (>= {0}) {0})",
    "kl": "(let ((p {1}) (q {2})) (+ (* p (logarithm (/ p q))) "
    "(* (- 1.0 p) (logarithm (/ (- 1.0 p) (- 1.0 q))))))",
}


class _SmtLib:
    """Sums and products are recursive functions, and sequences are uninterpreted."""

    def __init__(self, statement: Statement) -> None:
        self.integers, self.fresh = set(statement.integers), count()
        self.functions: dict[Term, str] = {}
        self.lines = [
            f"(declare-const |{name}| {self.sort(name)})" for name in sorted(statement.variables)
        ]
        for name, arity in statement.sequences.items():
            self.lines.append(f"(declare-fun |{name}()| ({' Int' * arity}) Real)")

    def sort(self, name: str) -> str:
        return "Int" if name in self.integers else "Real"

    def index(self, integer: bool = True) -> Term:
        name = f"#{next(self.fresh)}"
        self.integers |= {name} if integer else set()
        return variable(name)

    def formula(self, relation: Relation) -> str:
        if not relation.is_general:
            return f"({relation.op} {self.real(relation.left)} {self.real(relation.right)})"
        index = self.index(relation.left.op == "for")
        _, guards, body = opened(relation, index)
        inside = f"(=> (and true {' '.join(map(self.formula, guards))}) {self.formula(body)})"
        return f"(forall ((|{index}| {self.sort(index.name)})) {inside})"

    def whole(self, term: Term) -> str:
        if term.op in ("variable", "number"):
            return term.name if term.op == "number" else f"|{term.name}|"
        if term.op in ("add", "neg", "mul"):
            return _CALLS[term.op].format(" ".join(map(self.whole, term.args)))
        return f"(to_int {self.real(term)})"

    def real(self, term: Term) -> str:
        match term.op, term.args:
            case "number", _:
                return f"(/ {term.value.numerator}.0 {term.value.denominator}.0)"
            case "variable", _:
                return f"(to_real |{term}|)" if term.name in self.integers else f"|{term}|"
            case "sequence", args:
                return f"(|{term.name}()| {' '.join(map(self.whole, args))})"
            case "sum" | "prod", _:
                return self.ranged(term)
            case "pow", (base, exponent):
                if whole_exponent(term) is None and is_integer(exponent, frozenset(self.integers)):
                    return f"(power {self.real(base)} {self.whole(exponent)})"
                return f"(^ {self.real(base)} {self.real(exponent)})"
        if (head := term.name if term.op == "call" else term.op) not in _CALLS:
            raise NotImplementedError(head)
        parts = list(map(self.real, term.args))
        return _CALLS[head].format(" ".join(parts), *parts)

    def ranged(self, term: Term) -> str:
        start, end, body = term.args
        names = sorted(body.variables - {term.name})
        others = " ".join(f"|{name}|" for name in names)
        key = Term(term.op, (ONE, ONE, body), term.name).anonymous()
        if key not in self.functions:
            last, name = self.index(), f"ranged{next(self.fresh)}"
            value, self.functions[key] = self.real(term.body_at(last)), name
            join, unit = ("+", "0.0") if term.op == "sum" else ("*", "1.0")
            sorts = " ".join(f"(|{each}| {self.sort(each)})" for each in (last.name, *names))
            self.lines.append(
                f"(define-fun-rec {name} ((|#first| Int) {sorts}) Real (ite (< |{last}| |#first|) "
                f"{unit} ({join} ({name} |#first| (- |{last}| 1) {others}) {value})))"
            )
        return f"({self.functions[key]} {self.whole(start)} {self.whole(end)} {others})"

    def implication(self, statement: Statement) -> str:
        given, wanted = (" ".join(map(self.formula, each)) for each in statement[1:])
        return f"(=> (and true {given}) (and true {wanted}))"

    def asking(self, formula: str) -> str:
        text = "\n".join([*self.lines, f"(assert (not {formula}))"])
        return "\n".join([*[line for name, line in _PRELUDE.items() if f"({name} " in text], text])


def ask_z3(statement: Statement, limit: float) -> str:
    """As it stands, and then by induction on each integer that a hypothesis bounds from below."""
    smt = _SmtLib(statement)
    try:
        formulas = [smt.implication(statement)]
        for name, least in _lower_bounds(statement):
            at = variable(name)
            base, after = (
                smt.implication(statement.substitute({name: v})) for v in (least, at + ONE)
            )
            known = f"(and {smt.formula(Relation(at, '>=', least))} {formulas[0]})"
            formulas.append(f"(and {base} (=> {known} {after}))")
    except NotImplementedError:
        return "unsupported"
    for position, formula in enumerate(formulas):
        verdict = z3_verdict(smt.asking(formula), 0.9 * limit / len(formulas), z3.Context())
        if verdict == "proved" or (verdict == "refuted" and not position):
            return str(verdict)
    return "undecided"


def _lower_bounds(statement: Statement) -> Iterator[tuple[str, Term]]:
    for left, op, right in statement.hypotheses:
        high, low = (left, right) if op == ">=" else (right, left)
        is_bound = op in ("<=", ">=") and high.op == "variable" and high.name not in low.variables
        if is_bound and high.name in statement.integers and is_integer(low, statement.integers):
            yield high.name, low


def ask_sympy(statement: Statement) -> str:
    """By `rsolve`, `summation` and `simplify`, with bounds on variables turned into signs."""
    solver, verdicts = Solver(statement), set()
    values, is_exact = _parameters(solver, statement)
    for claim in statement.claims:
        gap = None if claim.is_general else next(solver.forms(claim.gap), None)
        if gap is None:
            return "unsupported"
        for symbol, value in values:
            gap = gap.subs(symbol, value)
        gap = sympy.simplify(gap)
        asked = {"=": "is_zero", "<": "is_positive", ">": "is_positive"}.get(claim.op)
        answers = [getattr(each, asked or "is_nonnegative") for each in (gap, sympy.factor(gap))]
        for each in (1, 2, 10, 100) if is_exact and True not in answers else ():
            there = gap.subs(dict.fromkeys(gap.free_symbols, each)).doit()
            if there.is_number and getattr(there, asked or "is_nonnegative") is False:
                return "refuted"
        verdicts.add(True in answers)
    return "proved" if verdicts == {True} else "undecided"


def _parameters(solver: Solver, statement: Statement) -> tuple[list[tuple[Any, Any]], bool]:
    """Substitutions that meet hypotheses, and whether they meet them all."""
    ends: dict[str, dict[str, tuple[Any, bool]]] = {}
    is_exact = not statement.sequences
    for relation in statement.hypotheses:
        left, op, right = relation
        mirrored = op.translate(str.maketrans("<>", "><"))
        for side, way, other in ((left, op, right), (right, mirrored, left)):
            is_bound = side.op == "variable" and (op == "=" or not is_indexed(relation))
            if is_bound and way[0] not in ends.setdefault(side.name, {}):
                ends[side.name][way[0]] = solver.translator.expression(other), "=" in way
                break
        else:
            is_exact = False
    values = []
    for name, own in ends.items():
        (low, closed), (high, _) = (own.get(way, (None, False)) for way in "><")
        sign = {"nonnegative" if closed else "positive": True}
        free = sympy.Dummy(integer=name in statement.integers or None, **sign)
        if "=" in own:
            value = own["="][0]
        elif low is not None and high is not None and not free.is_integer and not own["<"][1]:
            value = (low + high * free) / (1 + free)
        else:
            value = low + free if low is not None else high - sympy.Dummy(nonnegative=True)
            is_exact = is_exact and high is None
        values.append((solver.translator.symbol(name), value))
    return values * 2, is_exact


def _decide(tool: str, case: Case, limit: float) -> str:
    keys = {key: case.get(key, []) for key in ("assume", "integers", "sequences")}
    if tool == "jao-verify":
        return verify.inequality(case["claim"], **keys, timeout=limit).verdict
    statement = parse_statement(
        keys["integers"], keys["assume"], [case["claim"]], None, keys["sequences"]
    )
    try:
        return ask_z3(statement, limit) if tool == "z3" else ask_sympy(statement)
    except KernelError:
        return "unsupported"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=FILES)
    parser.add_argument("--timeout", type=float, default=10, help="seconds for each attempt")
    options = parser.parse_args()
    cases = [(file, case) for file in options.files for case in read_cases(file)]
    results = {
        tool: list(attempts(tool, cases, options.timeout, 1, _decide))
        for tool in ("jao-verify", "sympy", "z3")
    }
    print(table(results, options.timeout))
    right = {each.case["name"] for each in results["sympy"] + results["z3"] if each.is_right}
    print(f"\nSymPy and Z3 together decide {len(right)} of {len(cases)}.")
    for tool, tried in results.items():
        for each in tried:
            if each.is_wrong or each.verdict == "crashed":
                print(f"{tool} on {each.case['name']}: {each.verdict}")


if __name__ == "__main__":
    main()
