"""How large an instance or a recursion may be. Each is checked before the memory is taken."""

from ..errors import InputError

MAX_STATES = 2_000
MAX_PAIRS = 50_000  # states times actions
MAX_PLANTINGS = 5_000
MAX_NAME_CHARACTERS = 100
MAX_INPUT_BITS = 4_000  # of delta, eps or a probability
MAX_MOVES = 150_000  # reachable triples of memory, state and action; for a function, of histories
MAX_VALUE_BITS = 130_000_000  # of one exact value
MAX_VECTOR_BITS = 1_200_000_000  # of the values that are held at once
MAX_WORK = 10**12  # estimated operations on machine words
MAX_COUPLED_STATES = 500  # in one linear system, for the gain or the diameter
MAX_DIAMETER_SIZE = 2_000_000  # states times distinct rows times distinct plantings
MAX_SIGN_BITS = 200_000  # of the precision that may be spent on the sign of a sum of logarithms

MAX_HORIZON_DIGITS = 1_000
MAX_PLAYS = 2_000_000
MAX_HELD_BITS = 20_000_000  # a longer power of 1 - 2*delta stays a power


def within(size: int, limit: int, what: str, advice: str = "") -> None:
    if size > limit:
        shown = f"{size:,}" if size < 10**24 else "more than 10^24"
        cause = f"{shown} {what}, past the limit of {limit:,}"
        raise InputError(f"{cause}; {advice}" if advice else cause)


def power_bits(base: int, exponent: int) -> int:
    """The length of base^exponent, to within a sixteenth of a bit for each factor."""
    return exponent * (base**16 - 1).bit_length() // 16
