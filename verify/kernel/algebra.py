"""Normal forms: a term as a rational function of its atoms.

An atom is any term but a number, a sum, product or quotient of two terms, and a small fixed integer
power. Forms cancel freely (x/x is 1), so two terms with one form have one value only where both
are defined. `Scope` sees to that first.
"""

from collections.abc import Hashable, Iterable
from fractions import Fraction
from math import gcd
from typing import NamedTuple

from .domains import whole_exponent
from .errors import Rejected, TooLarge
from .limits import MAX_DEGREE, Budget
from .memo import remembered
from .records import VERSION
from .terms import BINDERS, Term, unused_name, variable
from .terms import bit_size as bit_size
from .theory import NO_THEORY, Theory

# (atom, twice its exponent), by atom. Exponents may be negative, and Python hashes -1 as -2:
# without the doubling, a short product could fill a polynomial with keys of one hash.
Monomial = tuple[tuple[int, int], ...]
Coefficient = int | Fraction  # integers are much quicker
Polynomial = dict[Monomial, Coefficient]  # no coefficient is 0
Factor = int  # its shape, which is a key of `Algebra._factors`
_UNIT: Polynomial = {(): 1}
_CONSTANT = frozenset(_UNIT)
_FEW_MONOMIALS = 4
# The top and the bottom. That stays a product, so that a long sum needs no gcd to stay short.
Form = tuple[Polynomial, dict[Factor, int]]


class Affine(NamedTuple):
    """scale * shape + offset. Terms that differ only in those two numbers share their shape."""

    scale: Coefficient
    shape: Hashable
    offset: Coefficient


def largest_expanded(version: int = VERSION) -> int:
    return 100_000 if version == 1 else 32


def expanded_exponent(power: Term, version: int = VERSION) -> int | None:
    """n, if the power x^n is multiplied out. Any other power is an atom."""
    whole = whole_exponent(power)
    return whole if whole is not None and abs(whole) <= largest_expanded(version) else None


class Algebra:
    def __init__(self, budget: Budget, version: int = VERSION, theory: Theory = NO_THEORY) -> None:
        self.budget, self.version, self.theory = budget, version, theory
        self.atoms: list[Term] = []  # by its number, the first term that each came from
        self.divisors: dict[Factor, Term] = {}  # and likewise for each factor
        self._known_atoms: dict[Hashable, list[tuple[list[Form], int]]] = {}
        self._factors: dict[Factor, Polynomial] = {}
        self._shapes: dict[Hashable, int] = {}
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

    def sketch(self, term: Term) -> int:
        """A number that terms of one shape share. Unlike a shape, it is cheap to find."""
        top, _ = self.form(term)
        count = len(top) - (() in top)
        return count if count > _FEW_MONOMIALS else hash(frozenset(top) - _CONSTANT)

    def affine(self, term: Term) -> Affine:
        """The scale is 0 exactly when the term is a constant."""
        if (known := self._affine.get(term)) is None:
            top, bottom = self.form(term)
            self.budget.spend(2 + len(bottom) // 4)
            offset: Coefficient = 0
            if () in top and not bottom:
                top = dict(top)
                offset = top.pop(())
            scale, shape = self._shape(top) if top else (0, None)
            whole = (frozenset(bottom.items()), shape) if bottom else shape
            known = self._affine[term] = Affine(scale, whole, offset)
        return known

    def _normalise(self, term: Term) -> Form:
        op, args = term.op, term.args
        if op == "mul":
            return self._multiply(self.form(args[0]), self.form(args[1]))
        if op == "add":
            return self._add(list(map(self.form, args)))
        if op == "neg":
            return self._negate(self.form(args[0]))
        if op == "number":
            return {(): value} if (value := _plain(term.value)) else {}, {}
        if op == "div":
            return self._multiply(self.form(args[0]), self._reciprocal(args[1]))
        if op == "pow" and (power := expanded_exponent(term, self.version)) is not None:
            base = self._reciprocal(args[0]) if power < 0 else self.form(args[0])
            return self._power(base, abs(power))
        atom = self._new_atom(term) if op == "variable" else self._atom(term)
        return {((atom, 2),): 1}, {}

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
        candidates.append((forms, unused := self._new_atom(term)))
        return unused

    def _new_atom(self, term: Term) -> int:
        self.atoms.append(term)
        return len(self.atoms) - 1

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
            return self._expand({inverse: _inverse(coefficient)}, bottom.items()), {}
        scale, shape = self._shape(top)
        if shape not in self._factors:
            self.divisors[shape] = term
            self._factors[shape] = (
                top if scale == 1 else {each: _plain(Fraction(top[each], scale)) for each in top}
            )
        return self._expand({(): _inverse(scale)}, bottom.items()), {shape: 1}

    def _same(self, left: Form, right: Form) -> bool:
        (top, bottom), (other_top, other_bottom) = left, right
        self.budget.spend(1 + (len(top) + len(bottom)) // 8)
        if bottom == other_bottom:
            return top == other_top
        difference, _ = self._add([left, self._negate(right)])
        return not difference

    def _negate(self, form: Form) -> Form:
        top, bottom = form
        self._pay(top)
        return {monomial: -value for monomial, value in top.items()}, bottom

    def _add(self, forms: list[Form]) -> Form:
        common: dict[Factor, int] = {}
        for _, bottom in forms:
            for factor in bottom:
                common[factor] = max(bottom[factor], common.get(factor, 0))
        total: Polynomial = {}
        for top, bottom in forms:
            self.budget.spend(1 + len(common) + len(top) // 2)
            if bottom != common:
                top = self._expand(top, [(f, n - bottom.get(f, 0)) for f, n in common.items()])
            self._accumulate(total, top)
        return total, common if total else {}

    def _multiply(self, left: Form, right: Form) -> Form:
        (top, bottom), (other_top, other_bottom) = left, right
        if bottom and other_bottom:
            self.budget.spend(len(bottom) + len(other_bottom))
            bottom = bottom | {f: n + bottom.get(f, 0) for f, n in other_bottom.items()}
        top = self._times(top, other_top)
        return top, (bottom or other_bottom) if top else {}

    def _power(self, form: Form, power: int) -> Form:
        """The 0th power of anything is 1."""
        top, bottom = form
        degrees = [*bottom.values(), *[abs(own) // 2 for each in top for _, own in each]]
        self.budget.spend(len(degrees) // 4)
        if degrees and max(degrees) * power > MAX_DEGREE:
            raise TooLarge(f"a power of a power is past the limit of degree {MAX_DEGREE:,}")
        bottom = {factor: own * power for factor, own in bottom.items()} if bottom and power else {}
        return self._raise(top, power), bottom

    def _expand(self, top: Polynomial, factors: Iterable[tuple[Factor, int]]) -> Polynomial:
        for factor, power in factors:
            if power:
                top = self._times(top, self._raise(self._factors[factor], power))
        return top

    def _raise(self, base: Polynomial, power: int) -> Polynomial:
        result = base if power else _UNIT
        for bit in bin(power)[3:]:
            result = self._times(result, result)
            result = self._times(result, base) if bit == "1" else result
        return result

    def _times(self, left: Polynomial, right: Polynomial) -> Polynomial:
        if not left or not right:
            return {}
        if left == _UNIT:
            return right
        if len(right) == 1:
            left, right = right, left
        if len(right) == 1:  # the usual case, which needs none of the loops below
            [(first, a)], [(second, b)] = left.items(), right.items()
            self.budget.spend(2 + (len(first) + len(second)) // 6, bit_size(a) + bit_size(b))
            return {_merge(first, second): b if a == 1 else a * b}
        atoms = max(map(len, left)) + max(map(len, right))
        self.budget.spend(1 + len(left) * len(right) * (1 + atoms // 6), _bits(left) + _bits(right))
        product: Polynomial = {}
        for first, a in left.items():
            row = {_merge(first, second): b if a == 1 else a * b for second, b in right.items()}
            if len(left) == 1:
                return row
            self._accumulate(product, row)
        return product

    def _accumulate(self, total: Polynomial, more: Polynomial) -> None:
        for monomial, value in more.items():
            if monomial in total:
                value = total[monomial] + value
                self.budget.spend(1, bit_size(value))
                if not value:
                    del total[monomial]
                    continue
            total[monomial] = value

    def _pay(self, polynomial: Polynomial, factor: Coefficient = 1) -> None:
        """For multiplying or dividing it by a number."""
        atoms = max(map(len, polynomial)) if polynomial else 0
        bits = _bits(polynomial) + bit_size(factor) - 1
        self.budget.spend(1 + len(polynomial) * (1 + atoms // 6), bits)

    def _shape(self, polynomial: Polynomial) -> tuple[Coefficient, int]:
        """Its first coefficient, and a number that it shares with its multiples alone."""
        first, *rest = sorted(polynomial)
        scale, ratios = polynomial[first], []
        if rest:
            self._pay(polynomial, scale)
            below, above = scale.as_integer_ratio()
            for monomial in rest:
                top, bottom = polynomial[monomial].as_integer_ratio()
                top, bottom = top * above, bottom * below
                common = gcd(top, bottom) if below > 0 else -gcd(top, bottom)
                # As text, since an input can choose numbers that share a hash.
                ratios.append(f"{top // common:x}/{bottom // common:x}")
        # The key is as long as the polynomial, and would be hashed again at each look-up.
        return scale, self._shapes.setdefault((first, *rest, *ratios), len(self._shapes))


def _bits(polynomial: Polynomial) -> int:
    most = 0
    for value in polynomial.values():
        if (bits := value.bit_length() if type(value) is int else bit_size(value)) > most:
            most = bits
    return most


def _plain(value: Fraction) -> Coefficient:
    top, bottom = value.as_integer_ratio()
    return top if bottom == 1 else value


def _inverse(value: Coefficient) -> Coefficient:
    return value if value == 1 else _plain(Fraction(1, value))


@remembered
def _merge(first: Monomial, second: Monomial) -> Monomial:
    if not first or not second:
        return first or second
    exponents = dict(first)
    for atom, exponent in second:
        exponents[atom] = exponents.get(atom, 0) + exponent
    return tuple(sorted([item for item in exponents.items() if item[1]]))
