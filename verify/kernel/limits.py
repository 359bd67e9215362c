"""How large an input may be. Limits only ever refuse; none of them can make a step pass."""

from .errors import TooLarge

MAX_CERTIFICATE_CHARACTERS = 1_000_000
MAX_CERTIFICATE_OPERATORS = 60_000
MAX_EXPRESSION_CHARACTERS = 50_000
MAX_LITERAL_DIGITS = 4_000
MAX_TERM_DEPTH = 80
MAX_TERM_SIZE = 50_000
MAX_TERM_VARIABLES = 100
MAX_PARTS_PER_CHARACTER = 10
MAX_SEQUENCE_ARGUMENTS = 4
MAX_EVALUATED_RANGE = 10_000
MAX_BLOCK_DEPTH = 60
MAX_DEGREE = 1_000_000_000
MAX_NUMBER_BITS = 100_000
MAX_PRECISION_BITS = 4_096
BASE_WORK = 250_000
WORK_PER_CHARACTER = 3
MAX_WORK = 600_000


class Budget:
    """Counts arithmetic, so that a short input cannot ask for a long computation.

    One unit is about one product of two short monomials. A longer input has more in all, but no
    one line has more than `BASE_WORK`.
    """

    def __init__(self, characters: int = 0) -> None:
        self.left = min(BASE_WORK + WORK_PER_CHARACTER * characters, MAX_WORK)
        self.start_line()

    def start_line(self) -> None:
        self.kept_for_later = max(self.left - BASE_WORK, 0)

    def before_long_work(self) -> None:
        """A caller's subclass may give up here, as when its time is over."""

    def spend(self, operations: int, bits: int = 0) -> None:
        """Pay for `operations` on numbers of `bits` bits; a gcd is quadratic in that."""
        if operations > 8 or bits >= 500:
            self.before_long_work()
            if bits > MAX_NUMBER_BITS:
                raise TooLarge(f"a number needs more than the limit of {MAX_NUMBER_BITS:,} bits")
            operations *= 1 + bits // 500 + (bits // 1500) ** 2
        self.left -= operations
        if self.left < self.kept_for_later:
            raise TooLarge("the arithmetic expands past the work limit for an input of this length")
