import re

import pytest

from tests.render.samples import SAMPLES, inequality, theorem
from verify import Style
from verify.render.markdown import render

FORMULA = re.compile(r"\$`([^`\n]+)`\$|^```math\n([^`]+)\n```$", re.M)


@pytest.mark.parametrize("detail", ["summary", "full"])
@pytest.mark.parametrize("sample", SAMPLES)
def test_the_page_keeps_to_what_github_renders(sample, detail):
    page = render(SAMPLES[sample](), Style("x", detail=detail))
    formulas = [inline or block for inline, block in FORMULA.findall(page)]
    assert formulas and "$" not in FORMULA.sub("", page)
    assert sum(1 + each.count("{") for each in formulas) <= 2000
    assert not re.search(r"\\(operatorname|phantom|def|jao|allowbreak)|[<>]", " ".join(formulas))
    assert not re.search(r"[^\s(]\$`|`\$\w", FORMULA.sub(lambda m: "$`x`$" * bool(m[1]), page))
    assert set(re.findall(r"\]\(#(.*?)\)", page)) <= set(re.findall(r'<a name="(.*?)"', page))
    assert detail == "full" or "shown as code" not in page


def test_a_page_past_githubs_limit_goes_on_in_code():
    page = render(theorem("sharp", "dsat"), Style("x", detail="full"))
    assert "shown as code" in page and re.search(r"[^$]`[^`]*sqrt\(D\*S\*A\*T\)`", page)


def test_the_graph_has_an_arrow_for_each_citation():
    graph = render(SAMPLES["whole-proof"](), Style("x")).split("```mermaid\n")[1]
    names = dict(re.findall(r'(n\d+)\["(.*)"\]', graph))
    arrows = {(names[a], names[b]) for a, b in re.findall(r"(n\d+) --> (n\d+)", graph)}
    assert {("Fact 1", "Theorem 1"), ("Theorem 1", "Corollary 1")} <= arrows
    assert all(used != user and not user.startswith("Fact") for used, user in arrows)


def test_a_notebook_gets_dollar_signs():
    page = render(theorem(), Style("x", notebook=True))
    assert "`" not in page and r"$m \ge 20$" in page and "$$\n" in page


def test_a_name_stays_text():
    page = render(inequality("x^2 >= 0"), Style("*a* <b> [c](d)"))
    assert r"\*a\* \<b\> \[c\](d)" in page and "<b>" not in page
