"""Terms as LaTeX: in the order written, with the brackets that the meaning needs.

TeX breaks a formula at operators outside braces. So brackets have fixed sizes, and a fraction or a
root that would not fit a narrow column is written along the line.
"""

import re
from collections.abc import Mapping, Sequence

from ..kernel.domains import successor
from ..kernel.terms import (
    BINDERS,
    ONE,
    QUANTIFIERS,
    ZERO,
    Relation,
    Term,
    condition,
    number,
)
from .as_typed import entry_box
from .boxes import (
    DISPLAY,
    INLINE,
    SCRIPT,
    Box,
    Level,
    Place,
    indicator_box,
    row_box,
    symbol_box,
    width_of,
)
from .document import Math, formula
from .model_words import MODEL_FORMS
from .notation import group

_RELATIONS = {"<=": r"\le", ">=": r"\ge", "!=": r"\ne"}
_OPERATORS = {"log": r"\log", "log2": r"\log_2", "exp": r"\exp", "min": r"\min", "max": r"\max"}
_FENCES = {
    "abs": (r"\lvert ", r"\rvert "),
    "floor": (r"\lfloor ", r"\rfloor "),
    "ceil": (r"\lceil ", r"\rceil "),
}
_SIZES = ("", r"\big", r"\Big", r"\bigg")
_UNBROKEN = 36  # characters that fit one of two columns
_WIDE_FRACTION = 90  # up to here, a displayed fraction is stacked if the page has room
_SMALL_FRACTION = 15  # a wider one is hard to read in running text
_KEPT_WHOLE = 16  # a bracket this short is never broken; in a display, nor is one twice as long
_DIGIT_RUN = 24
_FLAT_RADICAND = 7  # parts of a quotient that is written along the line under a root


class Typesetter:
    """`functions` holds the author's symbols for those of the model. Only `paged` text breaks."""

    def __init__(
        self,
        variables: Mapping[str, str],
        functions: Mapping[str, str],
        paged: bool,
        from_zero: bool = False,
        entries: Mapping[str, str] = {},
    ) -> None:
        self.entries = entries  # how the author sets an entry of a sequence
        self.from_zero = from_zero  # whether a sum over 0..n - 1 is set as one over j < n
        self.variables, self.functions, self.paged = variables, functions, paged
        self._boxes: dict[tuple[Term, Place], Box] = {}

    def chain(self, parts: Sequence[Term | str], place: Place) -> Box:
        """Terms with relations between them."""
        boxes = [
            Box(_RELATIONS.get(part, part), 2.5) if isinstance(part, str) else self.box(part, place)
            for part in parts
        ]
        return row_box(" ".join(box.latex for box in boxes), boxes, Level.SUM)

    def math(self, span: Math, place: Place) -> Box:
        box, ranges = self.chain(span.parts, place), self.ranges(span, place)
        own = row_box(box.latex + ranges.latex, [box, ranges], Level.SUM)
        boxes = [own, *[self.math(each, place) for each in span.beside]]
        between = r",\qquad\allowbreak " if self.paged else r",\qquad "
        return row_box(between.join(each.latex for each in boxes), boxes, Level.SUM)

    def rows(self, span: Math) -> list[str]:
        """The first side of a chain, and then each relation with the side after it."""
        parts = span.parts
        links = [self.chain(parts[k : k + 2], DISPLAY).latex for k in range(1, len(parts), 2)]
        links[-1] += self.ranges(span, DISPLAY).latex
        return [self.chain(parts[:1], DISPLAY).latex, *links]

    def ranges(self, span: Math, place: Place) -> Box:
        """What follows a formula that holds for each value of some indices."""
        if not span.ranges:
            return Box("", 0)
        boxes = [self.chain(each.parts, SCRIPT) for each in span.ranges]
        texts = [
            rf"\text{{{each.sort} }} {box.latex}" if each.sort else box.latex
            for each, box in zip(span.ranges, boxes, strict=True)
        ]
        gap = r"\allowbreak" if self.paged else ""
        start = r"\quad\text{for }" if place.display else r"\text{ for }"
        return row_box(f" {gap}{start} " + rf",{gap}\ ".join(texts), boxes, Level.SUM, 6)

    def box(self, term: Term, place: Place, least: Level = Level.SUM) -> Box:
        """In brackets if it binds less tightly than `least`."""
        if (term, place) not in self._boxes:
            self._boxes[term, place] = self._set(term, place)
        box = self._boxes[term, place]
        return box if box.level >= least else self._bracketed(term, place)

    def _bracketed(self, term: Term, place: Place) -> Box:
        return self._fenced(self.box(term, place._replace(followed=False)))

    def _fenced(self, inner: Box, opening: str = "(", closing: str = ")") -> Box:
        size = _SIZES[inner.height]
        left, right = (f"{size}l", f"{size}r") if size else ("", "")
        latex = f"{left}{opening}{inner.latex}{right}{closing}".rstrip()
        short = inner.width <= _KEPT_WHOLE * (2 if inner.height > 1 else 1)
        if self.paged and inner.level == Level.SUM and short:
            latex = f"{{{latex}}}"
        return Box(latex, inner.width + 1.6, Level.ATOM, inner.height)

    def _set(self, term: Term, place: Place) -> Box:
        match term.op, term.args:
            case "number", _:
                return self._number(term.name)
            case "variable", _:
                return symbol_box(self.variables[term.name])
            case "add", parts:
                first, *rest = boxes = [self.box(part, place) for part in parts]
                signed = [
                    f" - {box.latex[1:]}" if box.latex[0] == "-" else f" + {box.latex}"
                    for box in rest
                ]
                return row_box(first.latex + "".join(signed), boxes, Level.SUM, 2 * len(rest))
            case "neg", (inner,):
                box = self.box(inner, place, Level.QUOTIENT)
                return row_box(f"-{box.latex}", [box], Level.SIGNED, 1)
            case "mul", (left, right):
                return self._product(left, right, place)
            case "div", (top, bottom):
                return self._quotient(top, bottom, place)
            case "pow", (base, exponent):
                return self._power(base, self.box(exponent, SCRIPT), place)
            case "sequence", args if term.name in self.entries:
                return entry_box(self.entries[term.name], [self.box(arg, SCRIPT) for arg in args])
            case "sequence", args:
                return self._applied(symbol_box(self.variables[term.name]), args, place)
            case "if", (_, _, then, otherwise):
                pieces = self.box(then, place), self.chain(condition(term), place)
                boxes = [*pieces, self.box(otherwise, place)]
                latex = r"{} \text{{ if }} {}, \text{{ else }} {}".format(*[b.latex for b in boxes])
                return self._fenced(row_box(latex, boxes, Level.ATOM, 10))
            case "iterate", (first, steps, body):
                step = self.box(body, place._replace(followed=False))
                arrow = rf"{self.variables[term.name]} \mapsto {step.latex}"
                rule = self._fenced(row_box(arrow, [step], Level.ATOM, 4))
                times = rf"^{{\circ {self.box(steps, SCRIPT, Level.ATOM).latex}}}"
                return self._applied(rule._replace(latex=rule.latex + times), [first], place)
            case "converges", args:
                series = self.box(Term("series", args, term.name), place._replace(followed=False))
                return indicator_box(series._replace(latex=rf"{series.latex} \text{{ converges}}"))
            case op, _ if op in QUANTIFIERS:
                return indicator_box(self.math(formula(Relation(term, ">", ZERO)), INLINE))
            case op, _ if op in BINDERS:
                return self._bracketed(term, place) if place.followed else self._binder(term, place)
        return self._call(term, place._replace(followed=False), place.followed)

    def _number(self, literal: str) -> Box:
        digits, _, exponent = literal.lower().partition("e")
        digits = ("0" * digits.startswith(".") + digits).removesuffix(".")
        latex = digits
        if self.paged:
            latex = r"\allowbreak ".join(re.findall(f".{{1,{_DIGIT_RUN}}}", digits))
        if not exponent:
            return Box(latex, len(digits))
        power = f"10^{group(str(int(exponent)))}"
        if digits == "1":
            return Box(power, 4, Level.POWER)
        return Box(rf"{latex} \cdot {power}", len(digits) + 6, Level.PRODUCT)

    def _product(self, first: Term, second: Term, place: Place) -> Box:
        left = self.box(first, place._replace(followed=True), Level.SIGNED)
        right = self.box(second, place, Level.QUOTIENT)
        start = right.latex.lstrip("{")
        # 2 3 would read as 23, 2 \frac15 as a mixed number, and 1 x as a misprint.
        numeral = left.latex[-1].isdigit()
        if (
            start[0].isdigit()
            or (
                start.startswith((r"\frac", r"\jaofrac"))
                and (numeral or _last_factor(first).op == "div")
            )
            or (
                _last_factor(first) in (second, *second.args[:1])
                and second.op in ("pow", "variable")
            )
            or _last_factor(first) == ONE
            or (self.paged and _last_run(left) + min(right.width, _UNBROKEN) > 1.2 * _UNBROKEN)
        ):
            between = r" \cdot "
        elif start.startswith(r"\mathrm") or re.search(r"\\(mathrm|sqrt)\{[^{}]*\}$", left.latex):
            between = r"\,"
        else:
            between = " "
        level = min(left.level, right.level, Level.PRODUCT)
        return row_box(left.latex + between + right.latex, [left, right], level, len(between) / 5)

    def _quotient(self, top: Term, bottom: Term, place: Place) -> Box:
        if fraction := self._stacked(top, bottom, place):
            return fraction
        if place.followed:
            return self._bracketed(top / bottom, place)
        left = self.box(top, place._replace(followed=True), Level.SIGNED)
        right = self.box(bottom, place, Level.POWER)
        slash = rf"{_SIZES[max(left.height, right.height) * place.display]}/"
        slash += r"\allowbreak " * (self.paged and left.width + right.width > _UNBROKEN)
        level = min(left.level, Level.QUOTIENT)
        return row_box(left.latex + slash + right.latex, [left, right], level, 1)

    def _stacked(self, top: Term, bottom: Term, place: Place) -> Box | None:
        """None where a fraction would be too wide, or too small to read."""
        outermost = place.display and place.stacks == DISPLAY.stacks
        if not place.stacks or (place.display and not outermost and _is_ratio(top / bottom)):
            return None
        inner = Place(place.stacks - 1, place.display, small=not outermost)
        above, below = self.box(top, inner), self.box(bottom, inner)
        width = max(above.width, below.width) * (1 if outermost else 0.75) + 0.6
        latex = rf"\frac{{{above.latex}}}{{{below.latex}}}"
        if outermost:
            height = 3 if above.height or below.height else 2
            if width <= (_UNBROKEN if self.paged else _WIDE_FRACTION):
                return Box(latex, width, Level.POWER, height)
            # Where it does not fit, \jaofrac{a}{b} is the product (a)(b)^{-1}.
            wide = Box(f"\\jao{latex[1:]}", width, Level.PRODUCT, 3)
            return wide if width <= _WIDE_FRACTION and bottom.args else None
        crowded = top.size > 3  # 1/5 may stand in a numerator
        if width > _SMALL_FRACTION or (
            crowded and re.search(r"/|\\sum|\\prod|\\m(ax|in)_", above.latex)
        ):
            return None
        return Box(latex, width, Level.POWER, 1)

    def _power(self, base: Term, exponent: Box, place: Place) -> Box:
        box = self.box(base, place._replace(followed=False), Level.ATOM)
        latex = f"{box.latex}^{group(exponent.latex)}"
        return Box(latex, box.width + 0.75 * exponent.width, Level.POWER, box.height)

    def _binder(self, term: Term, place: Place) -> Box:
        start, *end, body = term.args
        index, inner = self.variables[term.name], self.box(body, place, Level.QUOTIENT)
        # A last factor without the index would seem to stand outside a product or a maximum.
        tail = body.args[-1] if body.op in ("mul", "div") else None
        is_loose = tail and (term.name not in tail.variables or tail.op in BINDERS)
        if is_loose and term.op not in ("sum", "series") and inner.level < Level.POWER:
            inner = self._bracketed(body, place)
        low = self.box(start, SCRIPT).latex
        # A last index n - 1 is set as "below n", or with the 1 taken off.
        bound = successor(end[0]) if end and successor(end[0]).size < end[0].size else None
        if term.op in ("maximum", "minimum"):
            high = (
                rf"{'<' if bound else _RELATIONS['<=']} {self.box(bound or end[0], SCRIPT).latex}"
            )
            head = rf"\{term.op[:3]}_{{{low} \le {index} {high}}}"
        elif self.from_zero and term.op == "sum" and start == ZERO and bound:
            head = rf"\sum_{{{index} < {self.box(bound, SCRIPT).latex}}}"
        else:
            last = _predecessor(bound) if bound else end[0] if end else None
            high = self.box(last, SCRIPT).latex if last else r"\infty"
            head = rf"\{'prod' if term.op == 'prod' else 'sum'}_{{{index}={low}}}^{group(high)}"
        height = 0 if place.small else max(inner.height, 3 if place == DISPLAY else 1)
        level = min(inner.level, Level.PRODUCT)
        return Box(f"{head} {inner.latex}", inner.width + 5, level, height)

    def _applied(self, head: Box, args: Sequence[Term], place: Place) -> Box:
        boxes = [self.box(arg, place._replace(followed=False)) for arg in args]
        listed = ", ".join(box.latex for box in boxes)
        inside = self._fenced(row_box(listed, boxes, Level.ATOM, len(boxes) - 1))
        return row_box(head.latex + inside.latex, [head, inside], Level.ATOM)

    def _call(self, term: Term, place: Place, followed: bool) -> Box:
        name, args = term.name, term.args
        if name == "pi":
            return Box(r"\pi", 1)
        if name == "sqrt":
            return self._root(args[0], place)
        if name in _FENCES:
            return self._fenced(self.box(args[0], place), *_FENCES[name])
        if name in MODEL_FORMS and name not in self.functions:
            latex = MODEL_FORMS[name]
            for position, arg in enumerate(args, 1):
                inner = self.box(arg, SCRIPT).latex
                latex = latex.replace(f"_<{position}>", f"_{group(inner)}")
                latex = latex.replace(f"<{position}>", inner)
            breakable = self.paged and any(arg.op == "add" for arg in args)
            return Box(f"{{{latex}}}" if breakable else latex, 0.85 * width_of(latex))
        head = symbol_box(self.functions.get(name) or _OPERATORS.get(name) or rf"\mathrm{{{name}}}")
        # No third storey for log(b/a)/m, and one spelling for kl(1/2, 1/2 + x).
        is_nested = place.stacks < DISPLAY.stacks and place.display and term.size <= _FLAT_RADICAND
        is_flat = is_nested or any(map(_is_ratio, args))
        boxes = [self.box(arg, SCRIPT if is_flat else place) for arg in args]
        if not boxes:
            return head
        if name in ("log", "log2") and not followed and _needs_no_brackets(args[0], boxes[0]):
            return row_box(f"{head.latex} {boxes[0].latex}", boxes, Level.POWER, 3.5)
        wide = self.paged and sum(box.width for box in boxes) > _KEPT_WHOLE
        listed = (r",\allowbreak " if wide else ", ").join(box.latex for box in boxes)
        inside = self._fenced(row_box(listed, boxes, Level.ATOM, len(boxes) - 1))
        level = Level.POWER if name in _OPERATORS else Level.ATOM
        return row_box(head.latex + inside.latex, [inside], level, max(head.width, 3))

    def _root(self, radicand: Term, place: Place) -> Box:
        is_tall = place == DISPLAY and (radicand.op != "div" or radicand.size > _FLAT_RADICAND)
        inner = self.box(radicand, place if is_tall else SCRIPT)
        height = 0 if place.small else max(inner.height, 1)
        if inner.width > _UNBROKEN:
            return self._power(radicand, Box("1/2", 3), place)
        return Box(rf"\sqrt{{{inner.latex}}}", inner.width + 2, Level.POWER, height)


def _is_ratio(term: Term) -> bool:
    return term.op == "div" and all(arg.op == "number" for arg in term.args)


def _last_factor(term: Term) -> Term:
    return _last_factor(term.args[-1]) if term.op in ("mul", "neg") else term


def _last_run(box: Box) -> float:
    """The width of a product since its last dot, where it can break."""
    _, dot, rest = box.latex.rpartition(r"\cdot")
    return width_of(rest) if dot else box.width


def _needs_no_brackets(argument: Term, box: Box) -> bool:
    if argument.op == "div":
        return box.level == Level.POWER
    return box.level == Level.ATOM and not argument.args


def _predecessor(limit: Term) -> Term:
    """The last index of a sum: t for the limit t + 1, and h - 2 for h - 1."""
    if limit.op == "number" and limit.name.isdigit():
        return number(int(limit.name) - 1)
    if limit.op == "add":
        *rest, last = limit.args
        front = Term("add", tuple(rest)) if len(rest) > 1 else rest[0]
        if last == ONE:
            return front
        if last.op == "neg" and last.args[0].op == "number" and last.args[0].name.isdigit():
            return front - number(int(last.args[0].name) + 1)
    return limit - ONE
