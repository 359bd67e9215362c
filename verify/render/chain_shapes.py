"""What kind of chain a formula is, which decides how it is set."""

from .derivation import SHORT
from .document import Math

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


def parts_in(chain: Math) -> int:
    return sum(term.size for term in chain.terms())


def is_wide(chain: Math) -> bool:
    return not chain.beside and parts_in(chain) > 4 * SHORT


def is_range(chain: Math) -> bool:
    """Such as 0 < x <= y < 1."""
    return "=" not in chain.parts and all(term.size <= 3 for term in chain.terms())


def is_calculation(chain: Math) -> bool:
    """A long chain with an equation in it. Its ends are the result, and the rest is its proof."""
    return len(chain.links) > 2 and "=" in chain.parts


def ends(chain: Math) -> Math:
    sign = next(each for each in ("<", ">", "<=", ">=", "=", "!=") if each in chain.parts)
    return chain._replace(parts=(chain.parts[0], sign, chain.parts[-1]))


def link_name(position: int, chain: Math) -> str:
    if position >= len(_ORDINALS):
        return f"link {position + 1}"
    is_equation = chain.links[position].op == "="
    if sum((each.op == "=") == is_equation for each in chain.links) == 1:
        return "the equation" if is_equation else "the inequality"
    return f"the {_ORDINALS[position]} {'link' if '=' in chain.parts else 'inequality'}"
