"""Reads a policy: a name, a table, a controller, or a Python function of the history."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from inspect import signature
from os import PathLike
from os.path import isfile
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..kernel.errors import KernelError
from ..keys import at, key_spelling, unknown
from ..values import readable
from . import learners
from .exact_input import Names, fields, items, probability, table, table_file
from .gadget import Gadget, Pair
from .learners import Choice, Learner, Pattern
from .limits import MAX_MOVES, within

BUILT_IN = ("uniform", "planted", "win-stay")
_OTHER_STATES = "*"


class Policy(NamedTuple):
    learner: Learner
    title: str
    identity: object  # JSON data that fixes what it plays; a function's fills in as it is called


class PolicyReader:
    def __init__(self, gadget: Gadget, states: Names, actions: Names) -> None:
        self.gadget, self.states, self.actions = gadget, states, actions
        self.uniform = learners.evenly(len(gadget.actions))

    def read(self, value: object, planted: Pair | None, folder: Path) -> Policy:
        """`planted` is None when every arm is planted in turn."""
        if callable(value):
            return self._function(value)
        if not isinstance(value, str | PathLike):
            return self._written(table(value))
        if (word := key_spelling(str(value)).replace("_", "-")) in BUILT_IN:
            return Policy(self._built_in(word, planted), word, word)
        path = folder / str(value).strip()
        if not path.suffix and not isfile(path):
            raise unknown("policy", str(value), BUILT_IN)
        document = table_file(path, "policy")
        with at(path):
            return self._written(document)

    def _built_in(self, word: str, planted: Pair | None) -> Learner:
        if word == "uniform":
            return Learner(lambda *_: self.uniform)
        if word == "win-stay":
            if not self.gadget.arms:
                raise InputError("win-stay needs an arm, and the gadget has none")
            return learners.win_stay(self.gadget)
        if planted is None:
            raise InputError('it knows the planting, so it is not one learner for planted = "all"')
        return learners.go_and_play(self.gadget, planted)

    def _written(self, written: Mapping[str, object]) -> Policy:
        # What a state plays is never a list, so a state may still be called memory.
        lists = [key for key, entry in written.items() if isinstance(entry, list | tuple)]
        if any(key_spelling(str(key)) in ("memory", "update") for key in lists):
            return self._controller(written)
        choices = self._choices(written)
        learner = learners.controller([choices], [])
        return Policy(learner, "a stationary table", _identity(choices))

    def _choices(self, value: object) -> dict[int | None, Choice]:
        written = dict(table(value))
        choices: dict[int | None, Choice] = {None: self.uniform}
        if _OTHER_STATES in written and _OTHER_STATES not in self.states.names:
            with at(f"state {_OTHER_STATES!r}"):
                choices[None] = self._choice(written.pop(_OTHER_STATES))
        for state, entry in self.states.keyed(written).items():
            with at(f"state {self.states.names[state]!r}"):
                choices[state] = self._choice(entry)
        return choices

    def _choice(self, value: object) -> Choice:
        if not isinstance(value, Mapping):
            return learners.surely(self.actions(value))
        shares = {}
        for action, entry in sorted(self.actions.keyed(value).items()):
            try:
                shares[action] = probability(entry)
            except (InputError, KernelError) as error:
                raise InputError(f"action {self.actions.names[action]!r}: {error}") from None
        if (total := sum(shares.values(), Fraction(0))) != 1:
            named = ", ".join(repr(self.actions.names[action]) for action in list(shares)[:12])
            raise InputError(
                f"the probabilities of the actions {named} sum to {readable(total)}, not exactly 1;"
                ' write a third as "1/3"'
            )
        return tuple((action, share) for action, share in shares.items() if share)

    def _controller(self, value: object) -> Policy:
        written = fields(value, ("memory", "play", "update"), required=("memory",))
        with at("memory"):
            within(len(items(written["memory"])), MAX_MOVES, "memories")
            memories = Names("memory", items(written["memory"]))
        choices = [self._choices({})] * len(memories.names)
        with at("play"):
            for memory, entry in memories.keyed(table(written.get("play", {}))).items():
                with at(f"memory {memories.names[memory]!r}"):
                    choices[memory] = self._choices(entry)
        parts = {"memory": memories, "state": self.states, "action": self.actions}
        parts["next"] = self.states
        rules: list[tuple[Pattern, int]] = []
        with at("update"):
            for position, entry in enumerate(items(written.get("update", [])), 1):
                with at(f"rule {position}"):
                    rule = fields(entry, (*parts, "to"), required=("to",))
                    pattern = (parts[key](rule[key]) if key in rule else None for key in parts)
                    rules.append((tuple(pattern), memories(rule["to"])))
        identity = {"play": list(map(_identity, choices)), "update": rules}
        title = f"a controller with {len(choices):,} memory states"
        return Policy(learners.controller(choices, rules), title, identity)

    def _function(self, function: Callable[..., object]) -> Policy:
        try:
            signature(function).bind(())
        except TypeError:
            raise InputError("the function must take one argument, the history") from None
        decisions: list[str] = []

        def decide(history: tuple[str, ...]) -> Choice:
            answer = function(history)
            try:
                choice = self._choice(answer)
            except InputError as error:
                raise InputError(f"policy: after {history}: {error}") from None
            decisions.append(_choice_text(choice))
            return choice

        learner = learners.of_history(self.gadget, decide)
        return Policy(learner, "a function of the history", decisions)


def _choice_text(choice: Choice) -> str:
    return " ".join(f"{action}:{share}" for action, share in choice)


def _identity(choices: Mapping[int | None, Choice]) -> dict[str, str]:
    return {str(state): _choice_text(choice) for state, choice in choices.items()}
