"""Input as people write it, bad input, and the limits."""

import re
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import pytest
import sympy

import verify
from verify.cli import main
from verify.mdp import limits

STATES = {
    "left": {"up": "top", "nav": {"go": "right"}},
    "right": {"up": "top", "nav": {"go": "left"}},
    "top": {"down": "left"},
}
GADGET = {"actions": ["a", "b", "go"], "states": STATES}
POLICY = {"left": {"a": "1/3", "go": "2/3"}, "right": "go"}
OWN = {"gadget": GADGET, "policy": POLICY, "delta": "1/4", "eps": "1/8", "horizon": 8}
TREE = {"copies": 2, "arms": 2, "delta": "1/4", "eps": "1/8", "horizon": 8}
RECURSION = {"delta": "1/5", "eps": "1/10", "horizon": 3}
GADGET_FILE = """actions = ["a", "b", "go"]
states.left = { up = "top", nav = { go = "right" } }
states.right = { up = "top", nav = { go = "left" } }
states.top = { down = "left" }
"""


def with_states(**states):
    return {"gadget": {**GADGET, "states": STATES | states}}


def refused(check, message, **keys):
    with pytest.raises(verify.InputError, match=re.escape(message)):
        check(**keys)


@pytest.mark.parametrize(
    "saved",
    [
        GADGET_FILE,
        "\ufeff" + GADGET_FILE.replace("\n", "  \r\n\r\n"),
        "[instance.gadget]\n" + GADGET_FILE,
        "[Gadget]\n" + GADGET_FILE.replace("up =", "Up =").replace("actions", "ACTIONS"),
        GADGET_FILE.replace('"top"', '" Top "').replace("{ go", "{ GO"),
    ],
)
def test_a_gadget_file_as_saved(saved, tmp_path):
    (tmp_path / "own.toml").write_bytes(saved.encode())
    result = verify.instance(**OWN | {"gadget": tmp_path / "own.toml"})
    assert result.certificate == verify.instance(**OWN).certificate


def test_files_are_found_beside_the_claims_file(tmp_path):
    (tmp_path / "own.toml").write_text(GADGET_FILE)
    (tmp_path / "mine.toml").write_text('left = { a = "⅓", go = "2/3" }\nright = "go"')
    (tmp_path / "q").write_text("0\n1\n0")
    (tmp_path / "claims.toml").write_text(
        '[[instance]]\ngadget = "own.toml"\npolicy = "mine.toml"\n'
        "delta = 0.25\neps = 0.125\nhorizon = 8\n"
        '[[recursion]]\ndelta = 0.2\neps = 0.1\nhorizon = 3\nplays = "q"'
    )
    instance, recursion = verify.run(tmp_path / "claims.toml")
    assert instance.values == verify.instance(**OWN).values
    assert recursion.values["d_T"] == Fraction(3, 50)


@pytest.mark.parametrize(
    "saved",
    [
        "0.5\n0\n0.25",
        "\ufeffQ(n)\r\n 1/2 \r\n\r\n0\r\n2.5E-01\r\n\r\n",
        '# from a run\nPlays, by round\n"Q";\n"0.5";\n"0";\n".25",,  # the last\n',
        "½\r0\r2^−2\r",
        "sqrt(1/4)\n0.\n+0.25\n",
        "May's run\n50%\n0.00%\n25\u00a0%\n",
        "#####\n1 - 1/2\n0/4\n1/2-1/4\n",
    ],
)
def test_a_plays_file_as_saved(saved, tmp_path):
    (tmp_path / "q.csv").write_bytes(saved.encode())
    clean = verify.recursion(**RECURSION, plays=[Fraction(1, 2), 0, Decimal("0.25")])
    assert verify.recursion(**RECURSION, plays=tmp_path / "q.csv").certificate == clean.certificate


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("0\n0,5\n0", "line 2: column 2 of '0,5': unexpected comma"),
        ("0\n\n,1\n0", "line 3: column 1 of ',1'"),
        ("2x\n0\n0\n0", "line 1: column 2 of '2x': an operator is missing"),
        ("0\n0\n1.5", "line 3: a probability lies in [0, 1], and 1.5 does not"),
        *(
            (f"{date}\n0\n0", f"line 1: {date!r} looks like a date")
            for date in (
                *("01/04/27", "1/4/2027", "01/04", "4-3", "2027-01-04", "01.04.27", "04-Jan"),
                *("Jan-04", "4. Jan", "January 4, 2027", "1/4/27 0:00"),
            )
        ),
        ("0\n#DIV/0!\n0\n0", "line 2: #DIV/0! is a spreadsheet's formula that failed"),
        ("0\n0\n150%", "line 3: a probability lies in [0, 1]"),
        ("nan\n0\n0", "2 numbers after the heading 'nan' on line 1, but the horizon is 3"),
        ("0\n0\n0\n0\n0", "5 numbers, but the horizon is 3"),
    ],
)
def test_a_bad_plays_file(saved, message, tmp_path):
    (tmp_path / "q.txt").write_text(saved)
    refused(verify.recursion, f"q.txt: {message}", **RECURSION, plays=tmp_path / "q.txt")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"plays": [0, 0.5, 0]}, "plays: item 2: the float 0.5 is not exact"),
        ({"plays": [0, True, 0]}, "plays: item 2: expected a number"),
        ({"plays": [0, 0]}, "plays: 2 numbers, but the horizon is 3"),
        ({"plays": {0, 1, "1/2"}}, "plays: expected a number"),
        ({"plays": "0,5"}, "unexpected comma"),
        ({"plays": "absent.txt"}, "there is no file 'absent.txt'"),
        ({"plays": -1}, "a probability lies in [0, 1]"),
        ({"delta": 0}, "divide by delta"),
        ({"eps": "log(2)"}, "eps: expected a number of the form p + q*sqrt(r)"),
        ({"eps": "sqrt(2) - sqrt(3)/2"}, "eps: expected a number of the form p + q*sqrt(r)"),
        ({"start_class": 2}, "start_class: expected 0 or 1"),
        ({"horizon": "10^5000"}, "horizon: longer than the limit"),
    ],
)
def test_a_bad_recursion(keys, message):
    refused(verify.recursion, message, **RECURSION | {"plays": 0} | keys)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (with_states(top={"down": "top"}), "state 'top': down must lead to class 0"),
        (with_states(right={"up": "left"}), "state 'right': up must lead to class 1"),
        (
            with_states(right={"up": "tpo"}),
            "state 'right': unknown state 'tpo'; did you mean 'top'",
        ),
        (with_states(right={}), "state 'right': give either up"),
        (with_states(right={"up": "top", "down": "left"}), "state 'right': give either up"),
        (with_states(right={"up": "top", "nva": {}}), "unknown key 'nva'; did you mean 'nav'?"),
        (with_states(top={"down": "left", "nav": {"a": "left"}}), "only class 0 has nav"),
        (
            with_states(right={"up": "top", "nav": {"b": "top"}}),
            "state 'right', action 'b': nav must lead to class 0, but 'top' has class 1",
        ),
        (
            with_states(right={"up": "top", "nav": {"b": "nowhere"}}),
            "state 'right', action 'b': unknown state 'nowhere'",
        ),
        (with_states(right={"up": "top", "nav": {"c": "left"}}), "'right': unknown action 'c'"),
        (with_states(Top={"down": "left"}, right={"up": "TOP"}), "could be more than one state"),
        ({"gadget": {**GADGET, "actions": ["a", "go", "a"]}}, "the action 'a' is given twice"),
        ({"gadget": {**GADGET, "actions": []}}, "expected at least one action"),
        (
            {"gadget": {**GADGET, "arms": [["left", "go"]]}},
            "state 'left', action 'go' is not an arm: it navigates to 'right'",
        ),
        (
            {"gadget": {**GADGET, "arms": [["right", "a"]]}},
            "state 'right', action 'a' is not an arm: an escape returns to 'left'",
        ),
        ({"gadget": {**GADGET, "arms": [["left", "a"]] * 2}}, "action 'a' is listed twice"),
        ({"gadget": {**GADGET, "arms": []}}, "planted: the gadget has no arm"),
        ({"gadget": 3}, "gadget: expected a table"),
        ({"arms": 2}, "give gadget or arms, not both"),
        ({"kappa": 1}, "give eps or kappa, not both"),
        (
            {"eps": "4/5"},
            "state 'left', action 'b': the probability delta + eps = 21/20 is above 1",
        ),
        ({"eps": "-1/8"}, "eps: expected a number of at least 0"),
        ({"eps": None, "horizon": 0}, "needs an arm and a round"),
        ({"delta": "5/4"}, "delta: expected a probability"),
        ({"start": "middle"}, "start: unknown state 'middle'"),
        ({"planted": ["top", "a"]}, "planted: state 'top', action 'a': the state has class 1"),
        ({"planted": "left"}, "planted: expected a state and an action"),
        ({"planted": "all", "policy": "planted"}, "policy: it knows the planting"),
        ({"policy": "winstay"}, "did you mean 'win-stay'?"),
        (
            {"policy": {"left": {"a": "0.333", "b": "0.666"}}},
            "policy: state 'left': the probabilities of the actions 'a', 'b' sum to 0.999",
        ),
        ({"policy": {"left": {"a": 2, "b": -1}}}, "state 'left': action 'a': a probability lies"),
        ({"policy": {"left": {"a": "1/0"}}}, "state 'left': action 'a': 1/0 is undefined"),
        ({"policy": {"left": "stay"}}, "state 'left': unknown action 'stay'"),
        ({"policy": {"left": "a", "LEFT": "b"}}, "the state 'left' is given twice"),
        ({"policy": {"memory": ["x"], "update": [{"to": "y"}]}}, "rule 1: unknown memory 'y'"),
        ({"policy": {"memory": ["x"], "play": {"x": {"left": "c"}}}}, "memory 'x': state 'left'"),
        ({"policy": lambda history: {"a": 0.5}}, "after ('left',): action 'a': the float 0.5"),
        ({"policy": lambda state, time: "a"}, "must take one argument, the history"),
    ],
)
def test_a_bad_instance(keys, message):
    refused(verify.instance, message, **OWN | keys)


def test_an_empty_policy_file_is_not_the_uniform_policy(tmp_path):
    (tmp_path / "empty.toml").touch()
    refused(verify.instance, "the file is empty", **OWN | {"policy": tmp_path / "empty.toml"})


@pytest.mark.parametrize(
    "keys",
    [
        {"eps": "sqrt(1/150)/5"},
        {"eps": "√6/150"},
        {"eps": "sqrt(2)*sqrt(3)/150"},
        {"eps": "150^(-1/2)/5"},
        {"eps": "(sqrt(24) + sqrt(6))/450"},
        {"eps": sympy.sqrt(6) / 150},
        {"kappa": "1/5"},
        {},
    ],
)
def test_spellings_of_an_irrational_eps(keys):
    result = verify.instance(arms=2, delta="1/3", horizon=100, **keys)
    assert str(result.values["eps"]) == "1/150*sqrt(6)"


@pytest.mark.parametrize("planted", [["low0,arm1"], ["low0 arm1"], ["LOW0", "arm1"]])
def test_spellings_of_a_planted_pair(planted, capsys):
    words = [f"--{key}={value}" for key, value in TREE.items()]
    assert main(["instance", *words, *(f"--planted={each}" for each in planted)]) == 0
    assert capsys.readouterr().out.strip() == str(verify.instance(**TREE, planted=["low0", "arm1"]))


def test_a_pair_that_is_no_arm_has_no_gain_bound():
    result = verify.instance(**OWN, planted=["right", "go"])
    verdicts = {step.label: step.verdict for step in result.steps}
    assert (result.verdict, verdicts.pop("gain")) == ("proved", "not-applicable")
    assert set(verdicts.values()) == {"proved"}


TOO_LARGE = [
    "instance(copies=10**9, arms=4, delta='1/10', horizon=10)",
    "instance(arms=10**12, delta='1/10', horizon=10)",
    "instance(arms=4, delta='1/10', horizon=10**18)",
    "instance(arms=4, delta='1/10', horizon=10**8)",
    "instance(arms=4, delta='1e-3000', horizon=10)",
    "instance(copies=1000, arms=4, delta='1/10', horizon=5 * 10**6)",
    "instance(copies=1000, arms=12, delta='1/10', horizon=10**5, planted='all')",
    "instance(copies=1000, arms=4, delta='1/10', horizon=5, diameter=True)",
    "instance(arms=2, delta='1/10', horizon=30, policy=lambda history: 'arm0')",
    "instance(arms=2, delta=1, eps=0, horizon=10**5, policy=lambda history: 'arm0')",
    "instance(arms=2, delta='1/10', horizon=11, policy=lambda _: {'arm0': '1/2', 'arm1': '1/2'})",
    "instance(arms=20000, delta='1/10', horizon=10**5, policy='win-stay')",
    "instance(arms=20000, delta='1/10', horizon=5, planted='all')",
    "instance(arms=2, delta='1/10', horizon=5, eps='(0.70710678118*sqrt(2))^(10^9)/99')",
    "recursion(delta='1/10', eps=0, horizon=10**9, plays=range(10**9))",
    "recursion(delta='1e-1000', eps=0, horizon=10**6, plays=[0] * 10**6)",
]


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap is Linux's")
def test_past_a_limit_it_is_refused_within_a_gigabyte():
    script = f"""
import resource, verify
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
for call in {TOO_LARGE}:
    try:
        print(call, eval("verify." + call).verdict)
    except verify.InputError as error:
        print(error)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    lines = run.stdout.splitlines()
    assert len(lines) == len(TOO_LARGE)
    assert [line for line in lines if "past the limit of" not in line] == []


@pytest.mark.parametrize("base", [1, 2, 3, 10, 800, 1023, 1025])
def test_the_length_of_a_power_is_never_underestimated(base):
    assert 0 <= limits.power_bits(base, 1600) - (base**1600 - 1).bit_length() <= 100
