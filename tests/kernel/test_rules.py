import re

import pytest

from tests.kernel.accepted import ABOUT_MODEL, ACCEPTED, TRUE
from tests.kernel.build import MODEL, cases, check_steps, combine, step, use
from tests.kernel.rejected import REJECTED
from tests.kernel.sums_proved import PROVED
from tests.kernel.sums_refused import FALSE
from verify.kernel.errors import Rejected
from verify.kernel.records import RULES


def steps_of(case):
    return case if isinstance(case, list) else [case]


@pytest.mark.parametrize("name", ACCEPTED)
def test_accepted(name):
    assert "claim" in check_steps(*steps_of(ACCEPTED[name])).book


@pytest.mark.parametrize("name", REJECTED)
def test_rejected(name):
    case, reason = REJECTED[name]
    with pytest.raises(Rejected) as caught:
        check_steps(*steps_of(case))
    assert reason in caught.value.reason
    assert caught.value.step in [each["label"] for each in steps_of(case)]


@pytest.mark.parametrize("table", [ACCEPTED, REJECTED], ids=["accepted", "rejected"])
def test_each_rule_has_cases(table):
    texts = PROVED.values() if table is ACCEPTED else [text for text, _ in FALSE.values()]
    in_sums = re.findall(r'"rule": "(each|instance|needed)"', "".join(texts))
    assert {*[name.split(":")[0] for name in table], *in_sums} >= set(RULES)


def test_an_error_names_the_innermost_line():
    with pytest.raises(Rejected, match=r"^step claim, line 3: the products"):
        check_steps(step(cases("0 = 0", "1 > 0", [TRUE], [combine("1 = 0")])))


def test_citations_pass_through_steps_and_blocks():
    inner = cases("0 = 0", "1 > 0", [use("W0(0) = rho", "start"), TRUE], [TRUE])
    checker = check_steps(ABOUT_MODEL, step(inner, assume=MODEL, integers="rho"))
    assert checker.book["claim"].cited == {"one-step"}
