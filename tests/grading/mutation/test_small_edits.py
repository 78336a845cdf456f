import ast

import pytest

from study.grading.mutation.small_edits import small_edits
from study.grading.mutation.splicing import ParsedCode


def function(body):
    lines = "".join(f"    {line}\n" for line in body.split("\n"))
    return f"import numpy as np\n\ndef f(a, b, n):\n{lines}"


def edited(code, **options):
    return {edit.apply(code): edit for edit in reversed(small_edits(ParsedCode(code), **options))}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("return a + b", "return a - b"),
        ("return a * 1 - a", "return a * (1 - a)"),
        ("return n * (a + b)", "return n * a + b"),
        ("return a / b * n", "return a / (b * n)"),
        ("return np.sum(a) ** 2", "return np.sum(a ** 2)"),
        ("return np.log(np.mean(a))", "return np.mean(np.log(a))"),
        ("return a.sum()", "return a.mean()"),
        ("return a.max()", "return a.max(axis=1, keepdims=True)"),
        ("return a @ b", "return a @ b / len(a)"),
        ("return a * b / n", "return a * n / b"),
        ("return a[n], b[n]", "return a[~n], b[~n]"),
        ("return a > 0.5", "return a >= 0.5"),
        ("return a[:-1]", "return a[1:]"),
        ("return a[:, :n]", "return a[:, -n:]"),
        ("return range(n)", "return range(1, n + 1)"),
        ("return range(1, n)", "return range(0, n - 1)"),
        ("return a.var()", "return a.var() * len(a)"),
        ("a[b] += n", "np.add.at(a, b, n)"),
        ("a -= b\nreturn a", "a = a - b\nreturn a"),
        ("a = -b\nreturn a", "a += -b\nreturn a"),
        ("for i in a:\n    n += i\n    return n", "for i in a:\n    n += i\nreturn n"),
        ("a += 1\nb.append(a)", "b.append(a)\na += 1"),
        ("k = 0\nfor i in a:\n    n += i - k", "k = 0\nfor i in a:\n    n += i - k\n    k = i"),
    ],
)
def test_an_everyday_slip_is_one_edit_away(before, after):
    code = function(before)
    [*_, edit] = [e for text, e in edited(code).items() if same(text, function(after))]
    assert same(edit.tidied(code).apply(code), function(after))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("return b[n] + b", "return b[n] + b[n]"),
        ("return 2 * n", "return 2 * b[n]"),
        ("return a + n", "return a + n * np.eye(len(a))"),
        ("return a - b, 2 * a", "return a - b, 2 * (a - b)"),
    ],
    ids=["entry", "position", "diagonal", "centring"],
)
def test_known_shapes_make_a_slip_cheap_to_mend(before, after):
    shapes = {"a": (3, 3), "b": (3,), "n": (), "a + n": (3, 3)}
    edits = edited(function(before), shapes=shapes)
    assert min(edit.cost for text, edit in edits.items() if same(text, function(after))) < 2.5


def same(one, other):
    try:
        return ast.dump(ast.parse(one)) == ast.dump(ast.parse(other))
    except SyntaxError:
        return False


def test_a_tidied_edit_keeps_the_comments_and_adds_no_brackets():
    code = function("损失 = a + b * n  # 均值\nreturn 损失")
    tidied = {edit.tidied(code).apply(code) for edit in small_edits(ParsedCode(code))[:12]}
    assert function("损失 = a - b * n  # 均值\nreturn 损失") in tidied


def test_everyday_edits_come_before_far_fetched_ones():
    code = function("return a + b")
    order = [
        ast.unparse(ast.parse(e.apply(code)).body[1].body) for e in small_edits(ParsedCode(code))
    ]
    assert order.index("return a - b") < order.index("return np.sqrt(a + b)")


def test_only_the_lines_asked_for_are_edited():
    code = ParsedCode(function("a = a + 1\nreturn a + 1"))
    assert {edit.line for edit in small_edits(code, lines={5})} == {5}


def test_what_is_printed_is_left_alone():
    assert not any("a - 1" in text for text in edited(function('print(a + 1, f"{a + 1}")')))


def test_no_list_is_put_into_itself():
    texts = edited(function("a.append(n)"))
    assert function("a.append((b))") in texts
    assert function("a.append((a))") not in texts


def test_a_number_is_not_transposed():
    code = function("return n")
    assert function("return (n.T)") in edited(code)
    assert function("return (n.T)") not in edited(code, shapes={"n": ()})


def test_an_attribute_that_only_the_constructor_clears_can_be_cleared_again():
    code = """\
class Model:
    def __init__(self):
        self.bias = 0.0
    def fit(self):
        self.weights = 0
"""
    edited = [edit.apply(code) for edit in small_edits(ParsedCode(code))]
    assert code + "        self.bias = 0.0\n" in edited


@pytest.mark.parametrize(
    ("slip", "mended"),
    [
        ("return y @ y", "return np.outer(y, y)"),
        ("return X.T", "return X.T @ X"),
        ("top = y[0]", "top = max(top, y[0])"),
        ("return fit(X, y)", "return fit(X[rows], y[rows])"),
        ("return np.mean(y[1:])", "return np.sum(y[1:]) / len(X)"),
        ("return X", "return X - np.mean(X, axis=0)"),
        ("return np.cov(X)", "return np.cov(X, ddof=0)"),
        ("return np.linalg.svd(X)", "return np.linalg.svd(X, full_matrices=False)"),
        ("return y[: top * 2]", "return y[: top * 2 + 1]"),
    ],
)
def test_slips_of_linear_algebra_and_indices_have_a_likely_edit(slip, mended):
    code = f"def f(X, y, rows, top):\n    {slip}\n"
    shapes = {"X": (5, 2), "X.T": (2, 5), "y": (5,), "rows": (5,), "top": ()}
    edits = small_edits(ParsedCode(code), {2}, shapes)
    dearest = 2.2 if "+ 1" in mended else 2.8
    likely = {edit.tidied(code).apply(code) for edit in edits if edit.cost <= dearest}
    assert code.replace(slip, mended) in likely
