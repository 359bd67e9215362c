"""The built-in theories. A certificate can name one, but cannot supply its text."""

from .last_arm import LAST_ARM
from .model import JAO
from .two_sided import TWO_SIDED

# A claim of kind `theorem` that names no theory means the first.
THEORIES = {"jao": JAO, "last-arm": LAST_ARM, "two-sided": TWO_SIDED}
