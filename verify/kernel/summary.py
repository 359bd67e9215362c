"""What a checked certificate proves, in the grammar that was checked."""

import json

from .checker import Checked
from .goal import authors_facts
from .hypotheses import WHY_ADDED, added_conditions, options_text
from .parser import parse_chain


def summary(checked: Checked) -> str:
    goal, claim = checked.certificate.goal, dict(checked.certificate.claim)
    sorts = {"integer": goal.integers, "real": goal.variables - goal.integers}
    sorts["sequences"] = frozenset(goal.sequences)
    lines = [f"for all {sort} {', '.join(sorted(names))}" for sort, names in sorts.items() if names]
    facts = {
        # Quoted, so that the author's words cannot pass for a line of this summary.
        f"the author's fact {_quoted(name)} (source: {_quoted(source)})": [
            each for text in texts for each in parse_chain(text, None, goal.sequences)
        ]
        for name, source, texts in authors_facts(claim)
    }
    trusted = {each for relations in facts.values() for each in relations}
    lines += [f"if    {each}" for each in goal.hypotheses if each not in trusted]
    for title, relations in facts.items():
        lines += [f"given {title}", *[f"      {each}" for each in relations]]
    if claim["kind"] == "inequality":
        lines += [f"if    {options_text(each)}, {WHY_ADDED}" for each in added_conditions(goal)]
    lines += [f"then  {each}" for each in goal.claims]
    nothing = "nothing but the author's facts above" if facts else "nothing"
    lines.append(f"cited: {', '.join(checked.cited) or nothing}")
    return "\n".join(f"  {line}" for line in lines)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=not text.isprintable())
