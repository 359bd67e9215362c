"""A name that seems to be a vector, a matrix or a set is not read as a real number."""

import re

import pytest

import verify
from tests.latex.reading import read
from tests.latex.test_formulas import rows
from verify.outline.latex.paper import Paper
from verify.outline.latex.tables import TableReader

# The claim, a hypothesis, and the name that is refused with what it seems to be.
REFUSED = r"""
AB = BA => 0 < 1 => A: a matrix
x \le \|x\| => 0 < 1 => x: a vector
x^2 \ge 0 => ||x - 2y|| \le 1 => x: a vector
x_{t+1} x_t \ge 0 => \|x_t - x^*\| \le 1 => x_{t+1}: a vector
xy = yx => \langle x, y \rangle = 0 => x: a vector
y^2 \ge 0 => x^\top A y = 0 => y: a vector
A^2 \ge 0 => x^\top A y = 0 => A: a matrix
A^2 \ge 0 => \det A = 1 => A: a matrix
|A| \ge 0 => \operatorname{tr}(A) = 1 => A: a matrix
V^2 \ge 0 => \|x\|_{V^{-1}} \le 1 => V: a matrix
V^2 \ge 0 => \lambda_{\min}(V) > 0 => V: a matrix
(A^* A + c)^2 \ge 0 => 0 < 1 => A^{*}: a matrix
A^{-1} B A = B => 0 < 1 => A: a matrix
(I - \gamma P)^2 \ge 0 => 0 < \gamma < 1 => I: a matrix
\mu^T \mu \ge 0 => T \ge 1 => \mu: a vector
\hat{x} y \ge 0 => x, y \in \mathbb{R}^d => \hat{x}: a vector
A_t^2 \ge 0 => A \in \mathbb{R}^{n \times n} => A_{t}: a matrix
\mathbb{E}[x]^2 \ge 0 => \|x\| \le 1 => x: a vector
\mathbf{A}(t)^2 \ge 0 => 0 < 1 => \mathbf{A}(t): a matrix
V \ge r + \gamma P^\pi V => 0 < \gamma < 1 => P^{\pi}: a matrix
|z|^2 = z^2 => z \in \mathbb{C} => z: a complex number
|A - B| = |B - A| => \Pr(A \cup B) = 1 => A: a set
"""
READ = r"""
\|x\|^2 = \sum_{i=1}^d x_i^2 => 0 < 1
\sum_{i=1}^d x_i^2 \le 1 => \|x_t\| \le 1
t^2 \ge 0 => \Pr(X > t \cap Y > t) = 1
V(s)^2 \le V_{\max} => \|V\|_\infty \le 1
\eta^2 \le 1 => \|x - \eta g\| \le 1
\epsilon^2 \ge 0 => \|\epsilon_t\| \le \epsilon
L^{-1} \le 1 => L \ge 1
\sqrt{KT} = \sqrt{TK} => T^{-1} \le 1
\gamma^T V \le V => 0 < \gamma < 1, T \ge 1
\mathbb{E}[x^\top y] \le \mathbb{E}[\|x\|] => x \in \mathbb{R}^d
|S| \ge 0 => \Pr(s \in S) = 1
"""
FAR = "Some prose. " * 300
SQUARE = r"\begin{equation}\label{a} A^2 \ge 0 \end{equation}"


@pytest.mark.parametrize(("claim", "given", "cause"), rows(REFUSED))
def test_a_claim_shows_a_name_to_be_no_number(claim, given, cause):
    name, kind = cause.split(": ")
    with pytest.raises(verify.InputError, match=f"{re.escape(name)} would be .* be {kind}"):
        read(claim, assume=[f"${given}$"])


@pytest.mark.parametrize(("claim", "given"), rows(READ))
def test_a_number_beside_a_vector_is_read(claim, given):
    assert "=" in read(claim, assume=[f"${given}$"])


def test_the_context_shows_it_too():
    reader = TableReader(None, {"assume": [r"$\|x\| \le 1$"]}, [])
    with pytest.raises(verify.InputError, match=r'see \\\|x\\\|; .* numbers = \["x"\]'):
        reader.claim({"claim": "$x^2 > 0$"})
    assert reader.claim({"claim": "$x^2 > 0$", "numbers": ["x"]})[0]["claim"] == "x^2 > 0"


def labelled(folder, text, **keys):
    (folder / "main.tex").write_text(text)
    return TableReader(Paper(folder / "main.tex"), {}, []).claim({"label": "a", **keys})[0]["claim"]


@pytest.mark.parametrize(
    "text",
    [
        r"Let $A \succeq B$." + SQUARE,
        r"\def\R{\mathbb{R}}\def\M{A} Take $B, \M \in \R^{n \times n}$." + FAR + SQUARE,
        r"Let $A$ and $B$ be symmetric $n \times n$ matrices." + FAR + SQUARE,
        r"Let $A$ be a matrix." + FAR + r"Then $\|A\| > 0$." + FAR + SQUARE,
        r"For the matrices $B$ and $A$," + SQUARE,
        SQUARE + r"where $A$ is a square matrix.",
        r"\[ A = \begin{pmatrix} 0 & 1 \\ 0 & 0 \end{pmatrix} \]" + SQUARE,
        r"There are $A \ge 2$ actions. Now let $A = \sum_t x_t x_t^\top$." + SQUARE,
    ],
)
def test_the_paper_shows_it_and_a_declaration_settles_it(tmp_path, text):
    with pytest.raises(verify.InputError, match=r"main.tex:2: A .* a matrix: see .* at main.tex:2"):
        labelled(tmp_path, f"\n{text}")
    assert labelled(tmp_path, text, numbers=["A"]) == "A^2 >= 0"


def test_an_input_file_is_searched_in_its_place(tmp_path):
    (tmp_path / "more.tex").write_text("\n\n$\\det A$")
    with pytest.raises(verify.InputError, match=r"at more\.tex:3"):
        labelled(tmp_path, r"$A \ge 2$ \input{more}" + SQUARE)


@pytest.mark.parametrize(
    "text",
    [
        r"Let $A \succeq B$. Later there are $A \ge 2$ actions." + SQUARE,
        r"Let $A$ be the dimension of the matrix." + SQUARE,
        r"Let $A$ be a matrix norm." + SQUARE,
        "% Let $A$ be a matrix.\n" + SQUARE,
        r"We have $\|A\| \le 1$." + FAR + SQUARE,
        r"Let $A \in \mathbb{R}^d$." + FAR + SQUARE.replace(r"\ge 0", r"\ge 0, 1/A = b"),
    ],
)
def test_a_paper_may_reuse_a_letter(tmp_path, text):
    assert labelled(tmp_path, text).startswith("A^2 >= 0")


def test_two_faint_doubts_make_one(tmp_path):
    with pytest.raises(verify.InputError, match="a vector"):
        labelled(tmp_path, r"$\langle A, B \rangle$" + FAR + SQUARE.replace("A^2", "AB"))
