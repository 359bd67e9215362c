"""Normal forms: a term as a rational function of its atoms.

An atom is any term but a number, a sum, product or quotient of two terms, and a small fixed integer
power. Forms cancel freely (x/x is 1), so two terms with one form have one value only where both
are defined. `Scope` sees to that first.
"""

from collections.abc import Hashable, Iterable
from fractions import Fraction
from typing import NamedTuple

from .domains import whole_exponent
from .errors import Rejected, TooLarge
from .limits import MAX_DEGREE, Budget
from .records import VERSION
from .terms import BINDERS, Term, unused_name, variable
from .terms import bit_size as bit_size
from .theory import NO_THEORY, Theory

# (atom, twice its exponent), by atom. Exponents may be negative, and Python hashes -1 as -2:
# without the doubling, a short product could fill a polynomial with keys of one hash.
Monomial = tuple[tuple[int, int], ...]
Coefficient = int | Fraction  # integers are much quicker
Polynomial = dict[Monomial, Coefficient]  # no coefficient is 0
Factor = int  # a position in `Algebra._factors`


class Form(NamedTuple):
    """The denominator stays a product, so that a long sum needs no gcd to stay short."""

    top: Polynomial
    bottom: dict[Factor, int]


class Affine(NamedTuple):
    """scale * shape + offset. Terms that differ only in those two numbers share their shape."""

    scale: Fraction
    shape: Hashable
    offset: Fraction


_ZERO = Fraction(0)
_UNIT: Polynomial = {(): 1}


def largest_expanded(version: int = VERSION) -> int:
    return 100_000 if version == 1 else 32


def expanded_exponent(power: Term, version: int = VERSION) -> int | None:
    """n, if the power x^n is multiplied out. Any other power is an atom."""
    whole = whole_exponent(power)
    return whole if whole is not None and abs(whole) <= largest_expanded(version) else None


class Algebra:
    def __init__(self, budget: Budget, version: int = VERSION, theory: Theory = NO_THEORY) -> None:
        self.budget, self.version, self.theory = budget, version, theory
        self._atom_count = 0
        self._known_atoms: dict[Hashable, list[tuple[list[Form], int]]] = {}
        self._factors: list[Polynomial] = []
        self._known_factors: dict[Hashable, Factor] = {}
        self._forms: dict[Term, Form] = {}
        self._affine: dict[Term, Affine] = {}

    def form(self, term: Term) -> Form:
        if (known := self._forms.get(term)) is None:
            self.budget.spend(2)
            known = self._forms[term] = self._normalise(term)
        return known

    def equal(self, left: Term, right: Term) -> bool:
        return self._same(self.form(left), self.form(right))

    def constant(self, term: Term) -> Fraction | None:
        top, bottom = self.form(term)
        return None if bottom or len(top) > (() in top) else Fraction(top.get((), 0))

    def affine(self, term: Term) -> Affine:
        if term not in self._affine:
            top, bottom = self.form(term)
            self.budget.spend(2 + len(bottom) // 4)
            varying = dict(top)
            offset = Fraction(varying.pop(())) if () in varying and not bottom else _ZERO
            scale, shape = self._monic(varying) if varying else (_ZERO, None)
            self._affine[term] = Affine(scale, (shape, frozenset(bottom.items())), offset)
        return self._affine[term]

    def _normalise(self, term: Term) -> Form:
        match term.op, term.args:
            case "number", _:
                return Form({(): _plain(term.value)} if term.value else {}, {})
            case "add", args:
                return self._add([self.form(arg) for arg in args])
            case "neg", (inner,):
                return self._negate(self.form(inner))
            case "mul", (left, right):
                return self._multiply(self.form(left), self.form(right))
            case "div", (left, right):
                return self._multiply(self.form(left), self._reciprocal(right))
            case "pow", (base, _) if (power := expanded_exponent(term, self.version)) is not None:
                return self._power(self._reciprocal(base) if power < 0 else self.form(base), power)
        return Form({((self._atom(term), 2),): 1}, {})

    def _atom(self, term: Term) -> int:
        """Atoms agree if their arguments do, and their bodies at one new index."""
        name, args = term.name, term.args
        if term.op in BINDERS:
            self.budget.spend(term.size)
            name = unused_name("@", term.variables)
            args = (*term.outer, term.body_at(variable(name)))
        key: Hashable = (term.op, name, len(args))
        forms = [self.form(arg) for arg in term.outer]
        try:
            forms += [self.form(arg) for arg in args[len(forms) :]]
        except Rejected:  # a branch that is not taken, or the body of an empty sum, divides by 0
            key = (key, *[arg.anonymous() for arg in args[len(term.outer) :]])
        candidates = self._known_atoms.setdefault(key, [])
        for known, atom in candidates:
            if all(map(self._same, forms, known)):
                return atom
        self._atom_count += 1
        candidates.append((forms, self._atom_count))
        return self._atom_count

    def _reciprocal(self, term: Term) -> Form:
        if term.op == "mul":
            return self._multiply(*map(self._reciprocal, term.args))
        if term.op == "pow" and (power := expanded_exponent(term, self.version) or 0) > 0:
            return self._power(self._reciprocal(term.args[0]), power)
        top, bottom = self.form(term)
        if not top:
            raise Rejected(f"the divisor {term} is 0")
        if len(top) == 1:
            [(monomial, coefficient)] = top.items()
            inverse = tuple((atom, -exponent) for atom, exponent in monomial)
            return Form(
                self._expand({inverse: _plain(Fraction(1, coefficient))}, bottom.items()), {}
            )
        scale, factor = self._monic(top)
        return Form(self._expand({(): _plain(1 / scale)}, bottom.items()), {factor: 1})

    def _same(self, left: Form, right: Form) -> bool:
        self.budget.spend(1 + (len(left.top) + len(left.bottom)) // 8)
        if left.bottom == right.bottom:
            return left.top == right.top
        return not self._add([left, self._negate(right)]).top

    def _negate(self, form: Form) -> Form:
        self._pay(form.top)
        return Form({monomial: -value for monomial, value in form.top.items()}, form.bottom)

    def _add(self, forms: list[Form]) -> Form:
        common: dict[Factor, int] = {}
        for form in forms:
            for factor, power in form.bottom.items():
                common[factor] = max(power, common.get(factor, 0))
        total: Polynomial = {}
        for top, bottom in forms:
            self.budget.spend(1 + len(common) + len(top) // 2)
            missing = [(factor, power - bottom.get(factor, 0)) for factor, power in common.items()]
            for monomial, coefficient in self._expand(top, missing).items():
                self._accumulate(total, monomial, coefficient)
        return Form(total, common if total else {})

    def _multiply(self, left: Form, right: Form) -> Form:
        self.budget.spend(len(left.bottom) + len(right.bottom))
        bottom = dict(left.bottom)
        for factor, power in right.bottom.items():
            bottom[factor] = bottom.get(factor, 0) + power
        top = self._times(left.top, right.top)
        return Form(top, bottom if top else {})

    def _power(self, form: Form, power: int) -> Form:
        """form^|power|; the 0th power of anything is 1."""
        degrees = [*form.bottom.values(), *[abs(own) // 2 for each in form.top for _, own in each]]
        self.budget.spend(len(degrees) // 4)
        if max(degrees, default=0) * abs(power) > MAX_DEGREE:
            raise TooLarge(f"a power of a power is past the limit of degree {MAX_DEGREE:,}")
        bottom = {factor: own * abs(power) for factor, own in form.bottom.items() if power}
        return Form(self._raise(form.top, abs(power)), bottom)

    def _expand(self, top: Polynomial, factors: Iterable[tuple[Factor, int]]) -> Polynomial:
        for factor, power in factors:
            if power:
                top = self._times(top, self._raise(self._factors[factor], power))
        return top

    def _raise(self, base: Polynomial, power: int) -> Polynomial:
        result = _UNIT
        for bit in bin(power)[2:]:
            result = self._times(result, result)
            result = self._times(result, base) if bit == "1" else result
        return result

    def _times(self, left: Polynomial, right: Polynomial) -> Polynomial:
        if left is _UNIT:
            return right
        if not left or not right:
            return {}
        self._pay(left, right)
        product: Polynomial = {}
        for first, a in left.items():
            for second, b in right.items():
                self._accumulate(product, _merge(first, second), a * b)
        return product

    def _pay(self, *sides: Polynomial) -> None:
        """For taking the product of these."""
        products, atoms, bits = 1, 0, 0
        for side in filter(None, sides):
            products *= len(side)
            atoms += max(map(len, side))
            bits += max(map(bit_size, side.values()))
        self.budget.spend(1 + products * (1 + atoms // 6), bits)

    def _accumulate(self, total: Polynomial, monomial: Monomial, coefficient: Coefficient) -> None:
        if monomial in total:
            coefficient += total.pop(monomial)
            self.budget.spend(1, bit_size(coefficient))
        if coefficient:
            total[monomial] = coefficient

    def _monic(self, polynomial: Polynomial) -> tuple[Fraction, Factor]:
        scale = Fraction(polynomial[min(polynomial)])
        self._pay(polynomial)
        monic = polynomial if scale == 1 else self._times(polynomial, {(): _plain(1 / scale)})
        # As text, since an input can choose numbers that share a hash.
        key = frozenset([(each, hex(c.numerator), hex(c.denominator)) for each, c in monic.items()])
        if key not in self._known_factors:
            self._known_factors[key] = len(self._factors)
            self._factors.append(monic)
        return scale, self._known_factors[key]


def _plain(value: Fraction) -> Coefficient:
    return value.numerator if value.denominator == 1 else value


def _merge(first: Monomial, second: Monomial) -> Monomial:
    if not first or not second:
        return first or second
    exponents = dict(first)
    for atom, exponent in second:
        exponents[atom] = exponents.get(atom, 0) + exponent
    return tuple(sorted([item for item in exponents.items() if item[1]]))
