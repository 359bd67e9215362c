import re

import pytest

import verify
from tests.latex.reading import read
from verify.claims.report import result_line
from verify.kernel.parser import parse_chain
from verify.outline.latex.tables import TableReader

READINGS = r"""
3 S A\,T \geq \frac12 x_0 => 3*S*A*T >= 1/2*x0
\sqrt[3]{x} \le \dfrac{a}{b} \cdot 10\,000 => x^(1/3) <= a/b*10000
\Bigl( a + b \Bigr)^2 < \left[ c - 1{,}000 \right] => (a + b)^2 < c - 1000
\log^2 T + \ln\ln T \le \log_2 n \log_3(m) => log(T)^2 + log(log(T)) <= log2(n)*(log(m)/log(3))
\log n / \log K = \log 1/\delta => log(n)/log(K) = log(1/delta)
\log\frac{1}{\delta} + \log{2T} \ge \log x^2 => log(1/delta) + log(2*T) >= log(x^2)
e^{-x} \ge 1 - 1/e + \mathrm{e}^2 => exp(-x) >= 1 - 1/exp(1) + exp(2)
\min\{a, b, c\} \le (a \vee 2b) + [a - b]_+ => min(min(a, b), c) <= max(a, 2*b) + max(a - b, 0)
\hat\mu_k + \mu^* \le h' => mu_hat_k + mu_star <= h_prime
{\mu^*}^2 \le x'^2_t => mu_star^2 <= x_t_prime^2
x^2_t = x_{t}^{2} => x_t^2 = x_t^2
\varepsilon + \epsilon + \mathcal{T} > T => eps + epsilon + T_cal > T
||x| - |y|| \le \left| x - y \right| => abs(abs(x) - abs(y)) <= abs(x - y)
||x||_2 = \lVert x \rVert_2 => norm_x_2 = norm_x_2
|\mathcal{S}| \ge \lceil x \rceil => size_S_cal >= ceil(x)
p(1-p) \le \beta(T, \delta) => p*(1 - p) <= beta_of_T_delta
f(x) \le f(x + y) => f_of_x <= f_of_x_plus_y
f{\left(x\right)} = {f}(x) => f_of_x = f_of_x
\sigma^2(t) \le \sigma^2 => sigma_sup_2_of_t <= sigma^2
c^2 (b - a)^2 \ge 0 => c^2*(b - a)^2 >= 0
a(b + c) = ab + ac => a*(b + c) = a*b + a*c
V^\pi(s) \le V^*(s) + d^{(i)} => V_sup_pi_of_s <= V_star_of_s + d_sup_i
\pi(a) \le 1 => pi_of_a <= 1
\sum_{t=1}^T x_t \le x_1 + T x_{T+1} => sum(t = 1..T, x(t)) <= x(1) + T*x(T + 1)
\sum_{i \in [n]} n_i = n => sum(i = 1..n, n_at(i)) = n
\sum_{k=1}^K \mathbb{E}[N_k] \ge \mathbb{E}[N_1] => sum(k = 1..K, E_of_N(k)) >= E_of_N(1)
\sum_{k \ge 1} 2^{-k} + 1 = 2 => sum(k = 1..inf, 2^(-k)) + 1 = 2
\prod_{0 \le j < n} (1 + j) > 0 => prod(j = 0..n - 1, 1 + j) > 0
\max_{1 \le i \le n} a_i \ge \mathrm{kl}(p, q) => max(i = 1..n, a(i)) >= kl(p, q)
x, y \in (0, 1] => 0 < x <= 1 and 0 < y <= 1
0 < x < 1, 0 < y \text{ and } z \ne 0 => 0 < x < 1 and 0 < y and abs(z) > 0
a &\overset{(i)}{\le} b + {} \\ &\quad c && \text{by (3)} \\ &=: d. \tag{$*$} => a <= b + c = d
a &= b \\ &\quad - c \le d & \text{Jensen} => a = b - c <= d
a \stackon[1pt]{=}{def} d_\texttt{BER}(p) & (\text{choice of } p) => a = d_BER_tt_of_p
a &= 1/e + \\ &+ c \quad (\because c > 0) => a = 1/exp(1) + c
\textsf{R} + \text{R} \le \gls{a:b} + \gls{a.b} => R_sf + R_rm <= a_3ab + a_2eb
a &= b \\ c &= d => a = b and c = d
a \le \left( b \right. \\ \left. + c \right) => a <= b + c
\text{total regret} \le {a \over b} => total_regret <= a/b
δ ≤ ε² · √(T) − x₁ => delta <= eps^2*sqrt(T) - x1
μ̂ + ā ≠ √x => abs(mu_hat + a_bar - sqrt(x)) > 0
∑_{k=1}^∞ 𝔼[X_k] ≤ π => sum(k = 1..inf, E_of_X(k)) <= pi
\sum_{t=1}^T a_t - b_t + \sum_{t=1}^T c = 0 => sum(t = 1..T, a(t) - b(t)) + sum(t = 1..T, c) = 0
\sum_{i,j=1}^n a_i a_j \ge 0 => sum(i = 1..n, sum(j = 1..n, a(i)*a(j))) >= 0
\max_{i \in [n]} a_i \sum_{i=1}^n b_i = 0 => max(i = 1..n, a(i))*sum(i = 1..n, b(i)) = 0
\sum_{t=1}^T g(a_t, b_t, c_t, d_t, e_t) = 0 => sum(t = 1..T, g_of_a_b_c_d_e(t)) = 0
\sum_{a \in S} x_a \le |S| => sum(a = 1..size_S, x(a)) <= size_S
\sum_{x_i \in S} y_i \le \sup_x f(x) => sum_x_i_in_S_y_i <= sup_x_f_of_x
\sum_{n \in \mathbb{N}} x_n = \sum_{k : k \ge 1} y_k => sum_n_in_N_bb_x_n = sum_k_k_ge_1_y_k
\sum_{j \ne i} a_j \le \binom{n}{0} => sum_j_ne_i_a_j <= 1
\forall x > 0 ~~~ x \le 2 \;\; y => x <= 2*y
P_{\rm min} + \text{\bf E}[X] \le \mbox{$\frac{1}{m}$} => P_min + E_bf_of_X <= 1/m
{\|x\|}_2 \not= \pi^{} \hspace{1pt} \kern-2pt y \stepcounter{a} => abs(norm_x_2 - pi*y) > 0
{\sum_{i=1}^n} (Ax)_i \le f_-(x) - \min f => sum(i = 1..n, of_Ax(i)) <= f_minus_of_x - min_f
&a \le b \\ &c \le d => a <= b and c <= d
a \le \sum_{t=1}^T \quad b_t => a <= sum(t = 1..T, b(t))
(en/k)^k \ge [f(x)]^2 + E[X^2] => (exp(1)*n/k)^k >= f_of_x^2 + E_of_X_sup_2
\mathbf{1}_{E} \mathbb{1}_{x > 0} y \le 1 => mathbf_1_E*mathbb_1_x_gt_0*y <= 1
\text{\small\texttt{IP}} \le \Delta T / \Delta => IP_tt <= Delta*T/Delta
x^T y \le T => x_sup_T_y <= T
\sum_{n=0}^\infty \frac{1}{(2n)!} > 1 => sum(n = 0..inf, 1/of_2_factorial(n)) > 1
\mathbb{E} \sup_u X_u \le 1 => E_of_sup_u_X_u <= 1
\sum_{i=1}^K \Delta_{min} \le^{(a)} T^{max} => sum(i = 1..K, Delta_min) <= T_sup_max
\sum_{1 \le i < j \le n} a_i \ge 0 => sum(j = 1..n, sum(i = 1..j - 1, a(i))) >= 0
g_i \equiv a - b => g_i = a - b
\Pi^n_{i=1} a_i \le \Sigma_{j=1}^n b_j => prod(i = 1..n, a(i)) <= sum(j = 1..n, b(j))
a < b \text{\it and} c < d \textbf{ and } g < h => a < b and c < d and g < h
\mathrm{total\ regret} \le x \mathrm{\ for\ } x > 1 => total_regret <= x
2 x^\top A y \le \nabla f(x)^T g => 2*x_sup_top_Ay <= nabla_f_of_x_sup_T_g
\mathbb{E} R_T \le \log\det A => E_of_R_T <= log(det_of_A)
KL(p, q) \le f(g(x)) => KL_of_p_q <= f_of_g_of_x
\binom{n}{2} + 3! \le {n \choose k} m! => n*(n - 1)/2 + 6 <= binom_n_k*m_factorial
\widehat\mu = \hat\mu \cdot => mu_hat = mu_hat
\sum_{k=1}^K N_h^k \le N_{h+1}^1 => sum(k = 1..K, N_h(k)) <= N_h_plus_1_sup_1
\sum_{s \in S, a \in A} x_s = 0 => sum(s = 1..size_S, sum(a = 1..size_A, x(s))) = 0
(1 + 1/n)^n \le e => (1 + 1/n)^n <= exp(1)
b_t^2(s) \ge b_t(s) + P_t^2(s) + P_t(s) => b_t_of_s^2 >= b_t_of_s + P_t_sup_2_of_s + P_t_of_s
|\mathcal{L}(u) - \mathcal{L}(v)| \le \frac{a}{2e} => abs(L_cal_of_u - L_cal_of_v) <= a/(2*exp(1))
a < b \text{~~and~~} c < d => a < b and c < d
c(\mathrm{KL}(p \| q) + 1) \ge c => c*(KL_of_p_q + 1) >= c
\abs{x} \le \norm{y} \text{\normalfont tr}(A) \raisebox{1pt}{,} => abs(x) <= norm_y*tr_of_A
p(\bm{v}) \le d^-\le h^+_s + (i + 1) => p_of_boldsymbolv <= d_sup_minus <= h_s_sup_plus + (i + 1)
a =& b \\ c =& d => a = b and c = d
\inf_{x^*} f(x^*) - \inf_{x^*} g(x^*) = 0 => inf_x_star_f_of_x_star - inf_x_star_g_of_x_star = 0
\sum_{t=1}^T a - \|y - x_t\| = 0 => sum(t = 1..T, a - norm_y_minus_x(t)) = 0
\boxed{a \le b} \textcolor{red}{< c} => a <= b < c
𝛿 ≥ ⌊x⌋ × 𝑇 => delta >= floor(x)*T
"""

REFUSALS = r"""
x = a/2b => may mean a/(2 b) or (a/2) b
x = a/b/c => may mean
x = \log 3nK => may mean \log(3 nK) or \log(3) nK
x = \log T/\delta => may mean
x = \log(T)^2 => may mean (\log(T))^{2} or \log((T)^{2})
x = \log{a+b} => may mean
x = \log^{-1} y => an inverse
x = 2\frac12 => or 2 + \frac{1}{2}
x = √2T => where the root ends
\sum_{j=1}^n a_{2j} = 0 => list its name in sequences
x^{k'} \le 1 => a power or an index
\log\sum_{i=1}^n a_i / n = 0 => may reach to its last factor
1/\sum_{i=1}^n a_i b = 0 => may reach to its last factor
a = b \quad (\text{mod } n) => may go on with the formula
x = 2^10 => may mean
x = 2\,10^3 => may be a product, or one number
x = 1e-3 => 10^{-3}
x \le 1,5 \le y => may be one number
x = \max(T, 1,000) => a number with a comma
x = y^-1 => lacks braces
x_max = 1 => lacks braces
x = {a+b}c => may mean
x = {ab}^2 => may mean
x = \frac{a}{b}^2 => numerator alone
x = [n] => may be a set
y = g(t+1) => numbers = ["g"] or functions = ["g"]
V - V(s + 1) \le 1 => functions = ["V"]
N \le N(t) + N(t+1) => functions = ["N"]
c \le c(2t) => functions = ["c"]
(f + g)(x) = 0 => a function at a point
V*(s) = 0 => a function at a point
c \le c(x^*)^2 => functions = ["c"]
x^{k+1} \le 1 => a power or an index
x^0 \le x => a power or an index
W_h^k \le W_h => a power or an index
x^\top \eta y \ge 0 => transpose
A^\top B = 0 => transpose
x y^\top = 0 => transpose
\mathbf{x} \ge 0 => a vector
\mathcal{T} V \le V => may act on what follows
\operatorname{tr} A B \ge 0 => may act on what follows
\operatorname*{argmin}_w (w + 1) = 0 => is not read
\mathbb{E} X Y \ge 0 => may act on what follows
\mathbb{E}_s f(s) - g(s) \ge 0 => may act on what follows
\mathbb{E} f(x) - f(y) \ge 0 => may act on what follows
\mathbb{P} W \le 1 => may act on what follows
\mathbb{E}(X - \mu)^2 \ge 0 => may take in what follows
R \le O(\sqrt{T}) => hides a constant
R \lesssim T => no exact relation
X \overset{d}{=} Y => \overset
\frac{dy}{dx} = y => a derivative
e \le 3 => Euler's number or a variable
\pi_t \le \pi => 3.14... or a name
Regret \le T => \mathrm{Regret}
log(x) \le x => \mathrm{log}
a \vee b + c \ge 0 => needs brackets
x > 0 \wedge y > 0 => join two relations
\sum_{t=1}^T \mu - X_t + c \ge 0 => has the index of an operator
\sum_{t=1}^T \mu - \mathbb{E}[X_t] \ge y_t => has the index of an operator
c - \sum_{t=1}^T a_t - b_t \ge 0 => has the index of an operator
\sum_{i=1}^n \sum_{j=1}^n a_{i,j} + b_i = 0 => has the index of an operator
\sup_x f(x) - g(x) \le 1 => has the index of an operator
\sum_{t=1}^T f(x_t) - f(x^*) \le 1 => (f(x_{t}) - f(x^{*})) or
\max_\pi J \le 1 => how its terms depend on its index
\prod_{i=1}^n a_i b = 0 => may reach to its last factor
\sum_{t \le T} a_t = 0 => first and last values
a \le 1 \text{ if } x > 0, \quad b \le 2 \text{ if } y > 0 => a statement of its own
a \le x \text{ if } x > 0, \quad a \le 0 \text{ if } x < 0 => a statement of its own
a \le x \quad \forall x > 0, \quad c \le d => a statement of its own
a \le b + 1, \quad a \le b => may be asserted
a \le b \;\; c \le d => end one relation and start another
\mathbb{E}(XY)^2 \ge 0 => may take in what follows
\mathbb{E} f(x) - g(x) \ge 0 => may act on what follows
\sum_{1=1}^n a = 0 => cannot be an index
\max_{0 \le x \le 1} x = 1 => first and last values
\sum_{k=1}^K \Pr(\text{arm $k$ wins}) = 1 => may depend on an index
\sum_{k=1}^K \Pr(\wins) = 1 => may depend on an index
1 + \dots + n = s => guessed
0 < x, y < 1 => may bound x too
x \le y \; (n \ge 1) => may be a condition
x \le y \quad \text{with probability } p => is prose
a = b \\ (c + 1) \le d => may go on with the formula
a &= b \\ -c &= d => may go on with the formula
n \in \mathbb{N} => claims that a number is an integer
x_1 \le x^* + x^\star => would both be the name x_star
\bar x = \overline x => may be one name
\frac{\mathrm{d}y}{\mathrm{d}x} = 1 => a derivative
\frac{\Delta y}{\Delta x} = 1 => a ratio of changes
y = 2x \, \mathrm{d}x => a differential
dX = a \, dt + b \, dW => differentials
i^2 \ge 0 => imaginary unit
\pi (1 - \pi) \le 1 => 3.14... or a name
R \le \mathrm{poly}(n) => hides a constant
R = \omega(1) => hides a constant
R \le OPT^2 => \mathrm{OPT}
C' (\kappa')^d \le 1 => numbers = ["C_prime"]
Q^{k+1} \le Q => a power or an index
(1) \le (2) => the number of an equation
a \le 2<x, y> + c => an inner product
n != 0 => may mean \ne
n!! \ge 1 => double factorial
a > 0 \implies b > 0 \implies c > 0 => once in a formula
g^2_{1:t} \le g_{1:t} => each of its terms
\Delta x \, \Delta y \ge 0 => a product or one name
\log[2](x + 1) \ge 0 => a power or a base
a \le b \hskip 1cm (c + 1) => may go on with the formula
\mathbb{E} 2X \ge 0 => may act on what follows
E X^2 \ge (E X)^2 => may act on what follows
x + y \le 2, \quad xy \le 1 => may be asserted
y = x \raisebox{1ex}{$\wedge$} 2 => \raisebox is not read
a^T \frac \le V => a power or a transpose
k - 1 \le k_1, \quad k_2 \le k + 1 => may bound k1 too
f(x)^{(i)} \ge 0 => a mark that is no power
{\pi^+}^{-1}(a) = 0 => a function at a point
\Sigma_{i \in S} a_i \ge 0 => a sum or a product
\sum_{t=1}^T a_t \ge 0 \text{ where } a_t = x_t^2 => one number or each index
H_k^n = 2 H_k^{n-1} => a power or an index
x \le 1 \mathrm{\ with\ probability\ } p => is prose
x \le 1 \text{\rm with probability} p => is prose
a \le b \hspace{4pt} c \le d => end one relation and start another
x = \pm 1 => two formulas
x_\unknown{a} = 1 => may take an argument
\text{a\_b} = \text{a-b} => would both be the name a_b
\unknown \le 1 => no macro of the paper
x \le 5% + y => starts a comment
x \le \begin{cases} 1 \end{cases} => no cases
"""


def rows(table):
    return [line.split(" => ") for line in table.strip().splitlines()]


@pytest.mark.parametrize(("latex", "plain"), rows(READINGS))
def test_a_formula_is_read(latex, plain):
    assert read(latex) == plain


@pytest.mark.parametrize(("latex", "cause"), rows(REFUSALS))
def test_what_has_two_readings_is_refused(latex, cause):
    with pytest.raises(verify.InputError, match=re.escape(cause)):
        read(latex)


@pytest.mark.parametrize(
    ("latex", "keys", "plain"),
    [
        ("g(t+1) = 0", {"numbers": ["g"]}, "g*(t + 1) = 0"),
        ("g(t+1) = 0", {"functions": ["g"]}, "g_of_t_plus_1 = 0"),
        ("w(t+1) = 0", {"assume": ["w > 0"]}, "w*(t + 1) = 0"),
        (r"\beta_1^t = 0", {"assume": [r"$0 < \beta_1$"]}, "beta1^t = 0"),
        (r"\hat c(t+1) = 0", {"numbers": [r"\hat c"]}, "c_hat*(t + 1) = 0"),
        (r"x_{t+1} \le x_{\max}", {"sequences": ["x"]}, "x(t + 1) <= x_max"),
        ("N_i(t) = N_1(0)", {"sequences": ["N"]}, "N(i, t) = N(1, 0)"),
        (r"x^{k+1} \le x^0", {"sequences": ["x"]}, "x(k + 1) <= x(0)"),
        (r"J^z = J^\theta", {"numbers": ["J^z", r"J^\theta"]}, "J_sup_z = J_sup_theta"),
        (r"LCB_t \le \Delta a", {"numbers": ["LCB", r"\Delta a"]}, "LCB_t <= Delta_a"),
        (r"Q_h^{k+1} \le Q_h^k", {"sequences": ["Q"]}, "Q(h, k + 1) <= Q(h, k)"),
        ("e^x = e", {"numbers": ["e"]}, "e^x = e"),
        ("e^2 < e", {"assume": ["$0 < e < 1$"]}, "e^2 < e"),
        (r"a/2b = 0", {"read": {"a/2b": "a/(2b)"}}, "a/(2*b) = 0"),
        (r"\log x = 0", {"read": {r"\log": r"\log_2"}}, "log2(x) = 0"),
    ],
)
def test_the_claims_file_settles_a_reading(latex, keys, plain):
    assert read(latex, **keys) == plain


@pytest.mark.parametrize(
    ("latex", "keys", "cause"),
    [
        (r"\log 2TK = 0", {"read": {r"\log 2T": r"\log(2T)"}}, "may mean"),
        ("x_t = x(t)", {"sequences": ["x"]}, "unlike the other entries"),
        ("x_{1j} = 0", {"sequences": ["x"]}, "may mean"),
        ("x_{ij} = 0", {"sequences": ["x"]}, "may mean"),
        (r"\log(1 + e) \le e", {"assume": ["$0 < e$"]}, "Euler's number or a variable"),
        ("a_n > 0", {"assume": [r"$a_n > 1 \text{ for } n \ge 1$"]}, "of the other formulas"),
        ("y > 0", {"assume": [r"$y > x \text{ for } x > 0$"]}, "condition on fixed names"),
        ("x_i^k = x_i^{(k)}", {}, "a power or an index"),
        (r"x > 0", {"assume": [r"$\forall t \ge 1, y_t > 0: y_t < 1$"]}, "condition on an index"),
        (r"\sum_{t=1}^T x_t \ge 0", {"assume": [r"$x_t \ge 0$"]}, "one number or each index"),
        ("\frac{1}{2} = 0", {}, "single quotes"),
        ("2 \times 3 = 0", {}, "single quotes"),
    ],
)
def test_a_declaration_settles_no_more_than_it_says(latex, keys, cause):
    with pytest.raises(verify.InputError, match=cause):
        read(latex, **keys)


def test_the_way_out_that_a_message_offers_works():
    import tomllib

    for latex in (r"x = a/2b\sqrt{c}", r"x = \log 3n", "x = h'/2b"):
        with pytest.raises(verify.InputError) as refusal:
            read(latex)
        assert read(latex, **tomllib.loads(str(refusal.value).partition("as in ")[2]))


def test_quantities_that_differ_by_brackets_alone_have_two_names():
    left, right = read(r"\mathbb{E}[(a+b)c] = \mathbb{E}[(a+bc)]").split(" = ")
    assert left != right


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (r"\sum_{a \in A} x_a", r"\sum_{a \in B} x_a"),
        (r"\sum_i x_i", r"\sum_j x_j"),
        (r"\sum_{(s,a)} g(s, a)", r"\sum_{(s,a)} g(a, s)"),
        (r"\sum_{a \in A} x_a", r"\sum_{a=1}^{|A|} x_a"),
        (r"\max_{x \in X} x_1", "x_1"),
    ],
)
def test_the_members_of_a_set_share_no_values_with_anything_else(first, second):
    table, _ = TableReader(None, {}, []).claim({"claim": f"${first} = {second}$"})
    sides = parse_chain(table["claim"], None, table["sequences"])[0]
    assert sides.left.sequences and sides.left.sequences.isdisjoint(sides.right.sequences)


def test_a_choice_of_conditions_is_no_hypothesis():
    table, _ = TableReader(None, {}, []).claim(
        {"claim": r"$\sum_{k : a_k > 0 \vee b_k > 0} a_k > 0$"}
    )
    assert not any("for" in each for each in table["assume"])


@pytest.mark.parametrize(
    ("written", "given"),
    [
        (r"\quad (x > -1).", "x > -1"),
        (r", \quad \mathrm{for} \ x > -1", "x > -1"),
        (r", \quad |x| \le 1", "abs(x) <= 1"),
        (r"\text{ holds if $x > 0$ and $xy > 0$.}", "x > 0 and x*y > 0"),
    ],
)
def test_a_condition_beside_a_claim_is_a_hypothesis(written, given):
    table, _ = TableReader(None, {}, []).claim({"claim": rf"$2x \le y {written}$"})
    assert (table["claim"], table["assume"]) == ("2*x <= y", [given])


def test_a_bound_on_a_known_entry_is_no_condition():
    with pytest.raises(verify.InputError, match="may be asserted"):
        read(r"x_t^2 \le 1, \quad x_t \ge 0", assume=[r"$\forall k: x_k \le 1$"])


def test_what_the_reader_assumes_is_shown():
    result = verify.inequality(r"$\max_{a \in A} \|x_a\| \ge 0$")
    assert result.reading.endswith("if size_A >= 1, for a: norm_x(a) >= 0")
    assert result.as_json()["sets"] == "finite"
    assert "finite set" in str(result) and "finite set" in result_line(result)


def test_a_set_in_the_context_casts_doubt_only_on_the_claims_that_it_touches():
    reader = TableReader(None, {"assume": [r"$\sum_i n_i = T$", r"$T \le H$"]}, [])
    assert not reader.claim({"claim": r"$x \ge 0$"})[1].doubt
    assert reader.claim({"claim": r"$H \ge 0$"})[1].doubt
    assert reader.claim({"claim": r"$n_1 \ge 0$"})[1].doubt


def test_ranges_and_conditions():
    table, _ = TableReader(None, {}, []).claim(
        {
            "claim": r"$a_n \le x \quad \text{for all } n \in \mathbb{N}$",
            "assume": [r"$\forall k \ge 0: a_k \le 1$", r"$x \in [1, \infty)$"],
        }
    )
    assert table == {
        "claim": "a(n) <= x",
        "assume": ["for k >= 0: a(k) <= 1", "x >= 1", "n >= 0"],
        "integers": ["n"],
        "sequences": ["a"],
    }


@pytest.mark.parametrize(
    ("given", "plain"),
    [
        (r"a_{k+1} \le a_k \text{ for } k \ge 0", "for k >= 0: a(k + 1) <= a(k)"),
        (r"a_k > 0, \quad k = 1, 2, \dots", "for k >= 1: a(k) > 0"),
        (r"a_k > 0 \text{ for all $k \in [2 \dots n]$.}", "for k = 2..n: a(k) > 0"),
        (r"m \in \{0, 1\}", "0 <= m <= 1"),
        (r"m \in \mathbb{Z}_{\ge 2}", "m >= 2"),
        (r"x \in \mathbb{R}_{>0}", "x > 0"),
        (r"0 < x < \infty", "0 < x"),
    ],
)
def test_a_hypothesis_is_read(given, plain):
    table, _ = TableReader(None, {}, []).claim({"claim": "$y > 0$", "assume": [f"${given}$"]})
    assert table["assume"] == [plain]


def test_a_claim_cannot_change_what_the_context_says():
    reader = TableReader(None, {"assume": ["$x_1 > 0$", "$T > 5$"]}, [])
    with pytest.raises(verify.InputError, match="in another way"):
        reader.claim({"claim": "$x_1 > 0$", "sequences": ["x"]})
    with pytest.raises(verify.InputError, match="the context or a fact fixes"):
        reader.claim({"claim": r"$\forall T \ge 1: T > 2$"})


@pytest.mark.parametrize(
    ("claim", "assume", "verdict"),
    [
        (r"$\frac{1}{x} + x \ge 2$", ["$x > 0$"], "proved"),
        (r"$\frac{1}{x} + x \ge 3$", ["x > 0"], "refuted"),
        (r"$\|x\|^2 \le a^2$", [r"$\|x\| \le a$"], "proved"),
        (r"$\mathbb{P}(X > t) \le 1$", [], "proved"),
        (r"$\mathbb{P}_h(V) \le 1$", [], "refuted"),
        (r"$\|x\| \le \|y\|$", [], "refuted"),
        (r"$\|x + y\| \le \|x\| + \|y\|$", [], "undecided"),
        (r"$\mathbb{E}[X]^2 \le \mathbb{E}[X^2]$", [], "undecided"),
        (r"$\sum_{k=1}^3 \|x_k\| \ge 0$", [], "proved"),
        (r"$x > 1 \implies x^2 > 1$", [], "proved"),
        (r"$y \ge 1, \text{ where } y = x^2$", [], "refuted"),
        (r"$\mathbb{P}(V - W) \le 1$", [], "refuted"),
        # A counterexample that the author's quantities rule out refutes nothing.
        (r"$\mathbb{E}[X^2] \ge 0$", [], "undecided"),
        (r"$\mathbb{E}[X^2] \le 1$", [r"$\mathbb{E}[X^2] \ge 2$"], "refuted"),
        (r"$E[X + Y] = E[X] + E[Y]$", [], "undecided"),
        (r"$P(X > t) \le 1$", [], "undecided"),
        (r"$|V(s)| \le \|V\|_\infty$", [], "undecided"),
        (r"$\eta_{t+1} \le \eta_t$", [r"$\eta_t = 1/t$", r"$t \ge 1$"], "undecided"),
        (r"$P^2(s) = P(s)^2$", [], "undecided"),
        (r"$f(x) = f(y)$", ["$x = y$"], "undecided"),
        (r"$x \ge 0$", [r"$x \in \mathcal{X}$"], "undecided"),
        (r"$a_t^p \ge 0$", ["$p = 2$"], "undecided"),
        (r"$\mathbb{P}(f) \le 1$", [], "refuted"),
        # Ranges without their ends.
        (r"$\sum_{a \in A} x_a \ge 0$", [], "refuted"),
        (r"$\sum_{a \in A} x_a^2 \ge x_b^2$", [], "undecided"),
        (r"$\sum_{a \in \mathcal{A}} 1 \le A$", [], "undecided"),
        (r"$\sum_{a \in A} x_a \ge 0 \text{ where } x_a = y^2$", [], "undecided"),
        (r"$K \ge 0 \text{ where } K = \|x\|$", [], "proved"),
        (r"$\sum_i 1 \le n$", [], "undecided"),
        (r"$\sum_i x_i \ge 0$", [r"$\forall i: x_i \ge 0$"], "proved"),
        (r"$\sum_{k : x_k > 0} x_k \ge 0$", [], "proved"),
        (r"$V(s) \le 2 \quad \forall s \in S$", [r"$\forall s \in S: V(s) \le 1$"], "proved"),
        (r"$\sum_{k=1}^3 \mathbb{E}[N_k] = 3 \mathbb{E}[N_1]$", [], "refuted"),
    ],
)
def test_verdicts(claim, assume, verdict):
    assert verify.inequality(claim, assume=assume).verdict == verdict
