"""What a checked certificate proves, in the grammar that was checked."""

from .checker import Checked
from .hypotheses import WHY_ADDED, added_conditions, options_text


def summary(checked: Checked) -> str:
    goal = checked.certificate.goal
    lines = []
    for sort, names in (("integer", goal.integers), ("real", goal.variables - goal.integers)):
        if names:
            lines.append(f"for all {sort} {', '.join(sorted(names))}")
    lines += [f"if    {hypothesis}" for hypothesis in goal.hypotheses]
    if checked.certificate.claim["kind"] == "inequality":
        lines += [f"if    {options_text(each)}, {WHY_ADDED}" for each in added_conditions(goal)]
    lines += [f"then  {claim}" for claim in goal.claims]
    lines.append(f"cited: {', '.join(checked.cited) or 'nothing'}")
    return "\n".join(f"  {line}" for line in lines)
