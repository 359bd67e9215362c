"""Second opinions on a statement: its value at a point, and what Z3 and cvc5 say of it.

Only the parser is shared with the product, so a fault in its arithmetic cannot hide here.
"""

import math
import operator
import tomllib
from fractions import Fraction
from functools import cache, reduce

from mpmath import iv, libmp

from verify.kernel.parser import parse_statement

HOLDS, FAILS, OUTSIDE, UNSURE = "holds", "fails", "outside", "unsure"
SAMPLING_BITS, CONFIRMING_BITS = 256, 4096
_COMPARE = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
}
_MAX_EXACT_BITS = 20_000
_MAX_MAGNITUDE = 10**30
_literal = cache(Fraction)


class Undefined(Exception):
    """A term has no value at the point."""


class Unsure(Exception):
    """The precision does not settle the question."""


def read_cases(path):
    with open(path, "rb") as file:
        return tomllib.load(file)["inequality"]


def statement_of(case):
    return parse_statement(case.get("integers", []), case.get("assume", []), [case["claim"]])


def _interval(value):
    return iv.mpf(value.numerator) / value.denominator if isinstance(value, Fraction) else value


def _arithmetic(operation, left, right):
    if isinstance(left, Fraction) and isinstance(right, Fraction):
        return operation(left, right)
    return operation(_interval(left), _interval(right))


def _exact_root(value, degree):
    if degree != 2:
        return value if degree == 1 or value == 1 else None
    root = Fraction(math.isqrt(value.numerator), math.isqrt(value.denominator))
    return root if root * root == value else None


class Evaluator:
    """Values at one point: fractions while they stay rational, mpmath intervals after that.

    No precision shows two irrational values equal. With `close_ties`, a difference that is zero
    to half the working bits counts as zero; without it, it raises `Unsure`.
    """

    def __init__(self, point, bits=SAMPLING_BITS, close_ties=False):
        self.point, self.bits, self.close_ties = dict(point), bits, close_ties
        iv.prec = bits

    def __call__(self, term):
        if term.op == "number":
            return _literal(term.name)
        if term.op == "variable":
            return self.point[term.name]
        # Every part is evaluated before any is used, so 0*(1/0) is undefined.
        args = [self(arg) for arg in term.args]
        return getattr(self, "_" + (term.name if term.op == "call" else term.op))(*args)

    def compare(self, left, right=Fraction(0)):
        """The sign of left - right."""
        gap = _arithmetic(operator.sub, left, right)
        if isinstance(gap, Fraction):
            return (gap > 0) - (gap < 0)
        low, high = map(libmp.mpf_sign, gap._mpi_)
        if low == high:
            return low
        if self.close_ties and gap.delta < iv.ldexp(1, -self.bits // 2):
            return 0
        raise Unsure

    def is_true(self, relation):
        """False where a side is undefined."""
        try:
            sign = self.compare(self(relation.left), self(relation.right))
        except Undefined:
            return False
        return _COMPARE[relation.op](sign, 0)

    def is_integer(self, value):
        return self.compare(value, self._floor(value)) == 0

    def _add(self, *parts):
        return reduce(lambda left, right: _arithmetic(operator.add, left, right), parts)

    def _neg(self, value):
        return -value

    def _mul(self, left, right):
        if any(isinstance(each, Fraction) and each == 0 for each in (left, right)):
            return Fraction(0)
        return _arithmetic(operator.mul, left, right)

    def _div(self, top, bottom):
        if self.compare(bottom) == 0:
            raise Undefined
        return self._mul(top, 1 / bottom)

    def _pow(self, base, exponent):
        if not isinstance(exponent, Fraction) or exponent.denominator > 1:
            if self.compare(base) <= 0:
                if self.is_integer(exponent):
                    return self._pow(base, self._floor(exponent))
                if self.compare(base) == 0 < self.compare(exponent):
                    return Fraction(0)
                raise Undefined
            rational = isinstance(base, Fraction) and isinstance(exponent, Fraction)
            if rational and (root := _exact_root(base, exponent.denominator)):
                return self._pow(root, Fraction(exponent.numerator))
            return self._exp(self._mul(exponent, self._log(base)))
        whole = exponent.numerator
        if whole <= 0:
            return self._div(Fraction(1), self._pow(base, -exponent)) if whole else Fraction(1)
        if isinstance(base, Fraction):
            size = max(abs(base.numerator), base.denominator).bit_length() - 1
            if size * whole <= _MAX_EXACT_BITS:
                return base**whole
        return _interval(base) ** whole

    def _sqrt(self, value):
        if (sign := self.compare(value)) < 0:
            raise Undefined
        return self._pow(value, Fraction(1, 2)) if sign else Fraction(0)

    def _log(self, value):
        if self.compare(value) <= 0:
            raise Undefined
        if isinstance(value, Fraction) and value == 1:
            return Fraction(0)
        return self._widened(iv.log(_interval(value)))

    def _log2(self, value):
        if isinstance(value, Fraction) and value > 0:
            power = Fraction(value.numerator.bit_length() - value.denominator.bit_length())
            if value == Fraction(2) ** power:
                return power
        return self._div(self._log(value), self._log(Fraction(2)))

    def _exp(self, value):
        if isinstance(value, Fraction) and value == 0:
            return Fraction(1)
        if abs(value := _interval(value)).b > _MAX_MAGNITUDE:
            raise Unsure
        return self._widened(iv.exp(value))

    def _widened(self, value):
        # mpmath's interval functions can be off in the last place.
        return value * _slack(self.bits)

    def _abs(self, value):
        return abs(value)

    def _min(self, left, right):
        return left if self.compare(left, right) <= 0 else right

    def _max(self, left, right):
        return left if self.compare(left, right) >= 0 else right

    def _floor(self, value):
        if isinstance(value, Fraction):
            return Fraction(math.floor(value))
        if abs(value).b > _MAX_MAGNITUDE:
            raise Unsure
        nearest = Fraction(libmp.to_int(value.mid._mpi_[0], libmp.round_nearest))
        return nearest - (self.compare(value, nearest) < 0)

    def _ceil(self, value):
        return -self._floor(-value)

    def _pi(self):
        return +iv.pi

    def _kl(self, p, q):
        pairs = [(p, q), (1 - p, 1 - q)]
        if any(self.compare(each) < 0 for pair in pairs for each in pair):
            raise Undefined
        return self._add(
            *[self._mul(a, self._log(self._div(a, b))) for a, b in pairs if self.compare(a)]
        )


@cache
def _slack(bits):
    return 1 + iv.mpf([-1, 1]) * iv.ldexp(1, 8 - bits)


def definitions(statement):
    """The hypotheses `name = term` whose name no earlier definition has mentioned."""
    found, mentioned = {}, set()
    for each in statement.hypotheses:
        is_equation = each.op == "=" and each.left.op == "variable"
        if is_equation and each.left.name not in mentioned | each.right.variables:
            found[each.left.name] = each
            mentioned |= each.variables
    return found


def status_at(statement, point, bits=SAMPLING_BITS, close_ties=False):
    """HOLDS, FAILS, OUTSIDE the hypotheses, or UNSURE. The point may leave out defined names."""
    at = Evaluator(point, bits, close_ties)
    filled = [each for name, each in definitions(statement).items() if name not in point]
    try:
        for each in filled:
            at.point[each.left.name] = at(each.right)
        if not all(at.is_integer(at.point[name]) for name in sorted(statement.integers)):
            return OUTSIDE
        if not all(at.is_true(each) for each in statement.hypotheses if each not in filled):
            return OUTSIDE
    except Undefined:
        return OUTSIDE
    except Unsure:
        return UNSURE
    status = HOLDS
    for link in statement.claims:
        try:
            if not at.is_true(link):
                return FAILS
        except Unsure:
            status = UNSURE
    return status


def confirms(statement, terms):
    """Whether the point, given as a term for each name, is a counterexample."""
    if not statement.variables <= terms.keys() | definitions(statement).keys():
        return False
    constant = Evaluator({}, CONFIRMING_BITS, close_ties=True)
    try:
        point = {name: constant(term) for name, term in terms.items()}
    except (Undefined, Unsure):
        return False
    return status_at(statement, point, CONFIRMING_BITS, close_ties=True) == FAILS


def _smt(head, *args):
    return f"({head} {' '.join(args)})"


def _smt_number(value):
    size = f"{abs(value.numerator)}.0"
    text = size if value.denominator == 1 else f"(/ {size} {value.denominator}.0)"
    return f"(- {text})" if value < 0 else text


class _Translation:
    """SMT-LIB for terms. What a term needs in order to be defined is added to `needs`.

    An auxiliary variable is constrained only where its term is defined, so it excludes no point.
    """

    def __init__(self, integers, pi):
        self.integers, self.pi = integers, pi
        self.commands, self.auxiliaries, self.needs = [], {}, []

    def relation(self, relation):
        self.needs = []
        text = _smt(relation.op, self.term(relation.left), self.term(relation.right))
        return _smt("and", *dict.fromkeys(self.needs), text) if self.needs else text

    def term(self, term):
        if term.op == "number":
            return _smt_number(Fraction(term.name))
        if term.op == "variable":
            return f"(to_real v_{term.name})" if term.name in self.integers else f"v_{term.name}"
        args = [self.term(arg) for arg in term.args]
        match term.name or term.op, args:
            case "add" | "neg" | "mul" | "exp" as name, _:
                return _smt({"add": "+", "neg": "-", "mul": "*"}.get(name, name), *args)
            case "div", [top, bottom]:
                return self.quotient(top, bottom)
            case "pow", [base, exponent]:
                fixed = _rational_constant(term.args[1])
                return self.power(base, exponent) if fixed is None else self.fixed(base, fixed)
            case "sqrt", [x]:
                self.needs.append(f"(>= {x} 0.0)")
                return self.root(x, 2)
            case "log" | "log2" as name, [x]:
                self.needs.append(f"(> {x} 0.0)")
                return self.log(x) if name == "log" else f"(/ {self.log(x)} {self.log('2.0')})"
            case "abs", [x]:
                return f"(ite (< {x} 0.0) (- {x}) {x})"
            case "min" | "max" as name, [x, y]:
                return f"(ite ({'<' if name == 'min' else '>'} {x} {y}) {x} {y})"
            case "floor", [x]:
                return f"(to_real (to_int {x}))"
            case "ceil", [x]:
                return f"(- (to_real (to_int (- {x}))))"
            case "kl", [p, q]:
                return _smt("+", self.entropy(p, q), self.entropy(f"(- 1.0 {p})", f"(- 1.0 {q})"))
            case "pi", []:
                return self.pi
        raise ValueError(f"no translation for {term}")

    def auxiliary(self, constraint):
        """A variable that meets the constraint, in which it is written `?`."""
        if constraint not in self.auxiliaries:
            name = self.auxiliaries[constraint] = f"aux{len(self.auxiliaries)}"
            self.commands.append(f"(declare-const {name} Real)")
            self.commands.append(f"(assert {constraint.replace('?', name)})")
        return self.auxiliaries[constraint]

    def quotient(self, top, bottom):
        self.needs.append(f"(distinct {bottom} 0.0)")
        return f"(/ {top} {bottom})"

    def root(self, x, degree):
        power = self.fixed("?", Fraction(degree))
        return self.auxiliary(f"(=> (>= {x} 0.0) (and (>= ? 0.0) (= {power} {x})))")

    def log(self, x):
        return self.auxiliary(f"(=> (> {x} 0.0) (= (exp ?) {x}))")

    def entropy(self, p, q):
        self.needs.append(f"(and (>= {p} 0.0) (>= {q} 0.0) (or (= {p} 0.0) (> {q} 0.0)))")
        return f"(ite (= {p} 0.0) 0.0 (* {p} (- {self.log(p)} {self.log(q)})))"

    def fixed(self, base, exponent):
        if exponent.denominator > 1:
            self.needs.append(f"(>= {base} 0.0)")
            base = self.root(base, exponent.denominator)
        factors = [base] * abs(exponent.numerator) or ["1.0"]
        product = _smt("*", *factors) if len(factors) > 1 else factors[0]
        return self.quotient("1.0", product) if exponent < 0 else product

    def power(self, x, y):
        self.needs.append(f"(or (>= {x} 0.0) (is_int {y}))")
        self.needs.append(f"(or (distinct {x} 0.0) (>= {y} 0.0))")
        positive, negative = (f"(exp (* {y} {self.log(each)}))" for each in (x, f"(- {x})"))
        signed = f"(ite (is_int (/ {y} 2.0)) {negative} (- {negative}))"
        return f"(ite (> {x} 0.0) {positive} (ite (< {x} 0.0) {signed} (ite (= {y} 0.0) 1.0 0.0)))"


def _rational_constant(term):
    try:
        value = None if term.variables else Evaluator({})(term)
    except (Undefined, Unsure):
        return None
    return value if isinstance(value, Fraction) else None


def smt_lib(statement, pi):
    """Satisfiable exactly when a point meets the hypotheses and a link is false or undefined."""
    translation = _Translation(statement.integers, pi)
    hypotheses = [translation.relation(each) for each in statement.hypotheses]
    claim = _smt("and", "true", *map(translation.relation, statement.claims))
    declarations = [
        f"(declare-const v_{name} {'Int' if name in statement.integers else 'Real'})"
        for name in sorted(statement.variables)
    ]
    assertions = [f"(assert {each})" for each in (*hypotheses, f"(not {claim})")]
    return "\n".join(declarations + translation.commands + assertions)


_VERDICTS = {"unsat": "proved", "sat": "refuted"}


def ask_z3(statement, seconds):
    """proved, refuted, undecided or unsupported. Contradictory hypotheses give proved."""
    import z3

    return z3_verdict(smt_lib(statement, "pi"), seconds, z3.Context())


def z3_verdict(text, seconds, context):
    import z3

    solver = z3.Solver(ctx=context)
    solver.set(timeout=math.ceil(1000 * seconds))
    try:
        solver.from_string(text)
    except z3.Z3Exception as error:
        # Z3 5.5 has exp, but not every release does.
        if "unknown constant exp" in str(error):
            return "unsupported"
        raise
    return _VERDICTS.get(str(solver.check()), "undecided")


def ask_cvc5(statement, seconds):
    """As `ask_z3`."""
    import cvc5

    text = smt_lib(statement, "real.pi")
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("tlimit-per", str(math.ceil(1000 * seconds)))
    # Coverings are its complete method for polynomials. They are off by default, and refuse exp.
    if "(exp " not in text and "real.pi" not in text:
        solver.setOption("nl-cov", "true")
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, f"(set-logic ALL)\n{text}", "claim")
    while not (command := parser.nextCommand()).isNull():
        if complaint := command.invoke(solver, parser.getSymbolManager()):
            raise ValueError(complaint)
    return _VERDICTS.get(str(solver.checkSat()), "undecided")
