"""Each test needs one mechanism of the search. Its time limits are loosened for slow machines."""

import threading
from pathlib import Path

import pytest

from study.grading.host.grader import Cancelled, Grader
from study.language import use_language

CONTENT = Path(__file__).parents[3] / "content"
LOSS_GRAD = """\
import numpy as np
def sigmoid(t):
    return 1 / (1 + np.exp(-t))
def logistic_loss_grad(X, labels, w):
    logits = X @ w
    cost = np.mean(np.logaddexp(0, logits) - labels * logits)
    error = sigmoid(logits) - labels
    slope = X.T @ error / len(X)
    return cost, slope
"""
SUMMED = LOSS_GRAD.replace(" / len(X)", "")
MEANS = [f"slope = X.T @ error / len({name})" for name in ("X", "labels", "error", "logits")]
DESCENT = """\
def logistic_gd(Z, y, rate=0.1, steps=300):
    theta, losses, k = np.zeros(Z.shape[1]), [], 0
    while k < steps:
        loss, grad = logistic_loss_grad(Z, y, theta)
        losses.append(loss)
        theta = theta - rate * grad
        k += 1
    return theta, losses
"""


@pytest.fixture
def locate(tmp_path):
    def locate(code, exercise="loss-grad", seconds=60, cpu=7, name="a.py"):
        [folder] = CONTENT.glob(f"*/exercises/{exercise}")
        with Grader(preload=False) as grader:
            return grader.locate(
                folder, code.encode(), tmp_path / name, seed=1, seconds=seconds, cpu_seconds=cpu
            )

    return locate


def numbers(found):
    return [line.line for line in found]


def test_the_line_where_the_values_part_comes_before_one_that_could_make_up_for_it(locate):
    first = locate(SUMMED)[0]
    assert (first.line, first.function) == (8, "logistic_loss_grad")
    assert first.source == "slope = X.T @ error"
    assert first.observed == "After this line, `slope` is 40 times too large."
    assert first.repair in MEANS


def test_the_observation_is_in_the_learners_language(locate):
    use_language("zh")
    assert locate(SUMMED)[0].observed == "执行完这一行，`slope` 是正确值的 40 倍。"


def test_a_helper_is_blamed_for_its_own_slip(locate):
    first = locate(LOSS_GRAD.replace("1 + np.exp", "1 - np.exp"))[0]
    assert (first.line, first.function) == (3, "sigmoid")


def test_the_cause_of_an_error_comes_before_the_line_that_raises(locate):
    first = locate(LOSS_GRAD.replace("sigmoid(logits)", "sigmoid(w)"))[0]
    assert (first.line, first.observed) == (7, "This line raises ValueError.")
    first = locate(LOSS_GRAD.replace("X @ w", "X * w"))[0]
    assert first.line == 5
    assert first.observed.endswith("and another line then raises ValueError.")


def test_a_formula_that_no_small_edit_mends_is_replaced_by_the_references(locate):
    code = LOSS_GRAD.replace("np.logaddexp(0, logits)", "np.log(1 + np.exp(logits))")
    [found] = locate(code)
    assert found.line == 6
    assert found.observed == "On extreme inputs, after this line, `cost` holds inf."
    assert "np.logaddexp(0, logits)" in found.repair


def test_two_faults_in_one_result_are_both_found(locate):
    assert sorted(numbers(locate(SUMMED.replace(") - labels\n", ") + labels\n")))) == [7, 8]


def test_a_function_is_not_blamed_for_the_one_that_it_calls(locate):
    difference = """\
def finite_difference(f, theta, eps=1e-6):
    return [(f(theta + h) - f(theta - h)) / eps for h in eps * np.eye(len(theta))]
"""
    found = locate(SUMMED + DESCENT + difference, "logistic-transfer")
    assert {line.function for line in found} == {"logistic_loss_grad", "finite_difference"}


def test_an_endless_loop_is_found(locate):
    first = locate(LOSS_GRAD + DESCENT.replace("    k += 1", "k += 1"), "gradient-descent")[0]
    assert first.line == 16
    assert first.observed == "This line keeps the call from ending."
    assert first.repair == "k += 1  # below `theta = theta - rate * grad`, indented by 8"


def test_a_slow_optimiser_is_searched_with_its_loop_cut_short(locate):
    code = """\
import numpy as np
def platt_scale(score, y, is_dev):
    s, t, a, b = score[is_dev], y[is_dev], 0.0, 0.0
    for _ in range(2000):
        error = 1 / (1 + np.exp(-a * s - b)) - t
        a -= error @ s / len(s)
        b += error.sum() / len(s)
    return 1 / (1 + np.exp(-a * score - b))
"""
    assert numbers(locate(code, "calibration"))[0] == 7


def test_a_right_function_that_is_slow_on_large_inputs_is_not_blamed(locate):
    code = """\
import numpy as np
def roc_auc(y, score):
    if len(y) > 40: [0 for _ in range(30_000_000)]
    gaps = score[y == 1, None] - score[y == 0]
    return np.mean((score[y == 1, None] > score[y == 0]) + (gaps == 0) / 2)
def average_precision(y, score):
    return np.mean([y[score > cut].mean() for cut in score[y == 1]])
"""
    assert numbers(locate(code, "ranking")) == [7]


@pytest.mark.parametrize(
    "code",
    [
        LOSS_GRAD,
        "def logistic_loss_grad(:\n",
        "",
        "def logistic_loss_grad(Z, y, w):\n    a = Z * 3\n    b = a.std()\n    c = b + 7\n"
        "    d = a[0] - b\n    return c, d\n",
    ],
    ids=["right", "syntax", "empty", "nothing like it"],
)
def test_nothing_is_shown_when_unsure(locate, code):
    assert locate(code) == ()


def test_demos_do_not_run_and_nothing_is_written(locate, tmp_path):
    noisy = """    logits = X @ w
    print(logits); time.sleep(100)
    with open("log.txt", "a") as log:
        log.write("called")
    figure, axes = plt.subplots(); figure.savefig("loss.png")
"""
    demo = 'import time, matplotlib.pyplot as plt\nnp.save("weights", [1])\nwhile True:\n    pass\n'
    assert numbers(locate(SUMMED.replace("    logits = X @ w\n", noisy) + demo))[0] == 12
    assert not list(tmp_path.iterdir())


def test_a_broken_scratch_cell_is_skipped(locate):
    assert numbers(locate(f"# %% [1]\nfor x in\n# %% [2]\n{SUMMED}", name="a.ipynb"))[0] == 11


def test_a_function_that_deletes_a_file_is_stopped_and_not_blamed(locate, tmp_path):
    (tmp_path / "old.txt").touch()
    code = SUMMED.replace("    logits =", "    import os\n    os.remove('old.txt')\n    logits =")
    assert locate(code) == ()
    assert (tmp_path / "old.txt").exists()


def test_code_that_cannot_be_interrupted_is_cut_off(locate):
    code = "def logistic_loss_grad(Z, y, theta):\n    return sum(range(10**15)), theta\n"
    assert locate(code, seconds=1) == ()


def test_a_search_can_be_cancelled(loss_grad, tmp_path):
    code = b"def logistic_loss_grad(Z, y, theta):\n    return sum(range(10**15)), theta\n"
    with Grader(preload=False) as grader, pytest.raises(Cancelled):
        ticket = grader.ticket()
        threading.Timer(0.2, grader.cancel).start()
        grader.locate(loss_grad, code, tmp_path / "a.py", seed=1, ticket=ticket, seconds=60)


def test_the_line_that_makes_an_inf_is_shown_when_no_mend_is_found(locate):
    logs = """\
    fits = np.log(sigmoid(logits)) * labels
    misfits = np.log(1 - sigmoid(logits)) * (1 - labels)
    cost = -np.sum(np.add(fits, misfits)) / len(X)
"""
    code = LOSS_GRAD.replace(LOSS_GRAD.splitlines(keepends=True)[5], logs)
    assert locate(code)[0].line in (6, 7)


def test_an_epsilon_is_blamed_where_it_is_used(locate):
    code = """\
def sigmoid(z):
    return np.exp(-np.logaddexp(0, -np.asarray(z)))
def logit(p):
    tiny = 1e-9
    p = np.clip(p, tiny, 1 - tiny)
    return np.log(p) - np.log1p(-p)
"""
    assert locate("import numpy as np\n" + code, "sigmoid")[0].line == 6


def test_an_edit_that_only_moves_a_cut_off_is_not_offered_as_a_repair(locate):
    code = """\
import numpy as np
def softmax(logits):
    e = np.exp(logits - logits.max(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)
def cross_entropy(logits, labels):
    chosen = softmax(logits)[np.arange(len(labels)), labels]
    tiny = 1e-12
    return -np.mean(np.log(chosen + tiny))
"""
    first = locate(code, "softmax")[0]
    assert first.line == 8
    assert "tiny" not in first.repair


def test_a_forgotten_import_does_not_spoil_the_repair_of_another_line(locate):
    first = locate(SUMMED.replace("sigmoid(logits)", "expit(logits)"))[0]
    assert first.repair in MEANS


def test_two_names_for_one_array_are_found(locate):
    code = """\
import numpy as np
def finite_difference(f, theta, eps=1e-6):
    def slope(i):
        up = down = theta.astype(float)
        up[i] += eps
        down[i] -= eps
        return (f(up) - f(down)) / (2 * eps)
    return np.array(list(map(slope, range(len(theta)))))
"""
    assert locate(code, "gradcheck")[0].line == 4


def test_a_tie_is_traced_to_the_line_that_decides_it(locate):
    code = """\
def count_wins(labels, scores):
    ordered = sorted(zip(labels, scores), key=lambda pair: pair[1])
    wins = below = 0
    for label, _ in ordered:
        wins += label * below
        below += 1 - label
    return wins / (below * (len(labels) - below))
def roc_auc(y, score):
    return count_wins(y, score)
def average_precision(y, score):
    return np.mean([y[score >= cut].mean() for cut in score[y == 1]])
"""
    found = locate(code, "ranking")[0]
    assert found.line == 2
    assert "a tie" in found.observed


def test_a_clip_is_blamed_ahead_of_the_formula_that_it_feeds(locate):
    logs = """\
    safe = np.clip(sigmoid(logits), 1e-15, 1 - 1e-15)
    fits = labels * np.log(safe) + (1 - labels) * np.log(1 - safe)
    cost = -np.mean(fits)
"""
    assert locate(LOSS_GRAD.replace(LOSS_GRAD.splitlines(keepends=True)[5], logs))[0].line == 6


def test_a_helper_is_followed_under_another_name(locate):
    code = """\
def by_columns(X):
    return np.exp(X) / sum(np.exp(X))
normalised = by_columns
def softmax(logits):
    return normalised(logits.T).T
def cross_entropy(logits, labels):
    return np.mean(np.logaddexp.reduce(logits, axis=1) - logits[np.arange(len(labels)), labels])
"""
    assert 2 in numbers(locate(code, "softmax"))


def test_a_constant_in_place_of_an_argument_that_is_not_passed_down_is_found(locate):
    code = """\
def slopes(f, x):
    h = 1e-4
    return [(f(x + e) - f(x - e)) / (2 * h) for e in h * np.eye(len(x))]
def finite_difference(f, theta, eps=1e-6):
    return slopes(f, theta)
"""
    [found] = locate(code, "gradcheck")
    assert (found.line, found.repair) == (2, "")


def test_one_of_two_lines_with_the_same_slip_is_shown(locate):
    code = """\
class LogisticClassifier:
    def __init__(self, lr=0.1, num_iterations=1000):
        self.lr, self.steps = lr, num_iterations
    def fit(self, X, y):
        self.weights, self.bias = np.zeros(X.shape[1]), 0.0
        for _ in range(self.steps):
            error = self.predict_proba(X) - y
            self.weights -= self.lr * X.T @ error
            self.bias -= self.lr * error.sum()
    def predict_proba(self, X):
        return np.exp(-np.logaddexp(0, -(X @ self.weights + self.bias)))
    def predict(self, X):
        return self.predict_proba(X) >= 0.5
"""
    assert {8, 9} & {*numbers(locate(code, "classifier"))}


def test_no_function_gets_more_than_two_lines(locate):
    code = SUMMED.replace("np.logaddexp(0, logits)", "np.log(1 + np.exp(logits))")
    assert len(locate(code.replace("np.mean", "np.sum").replace("X @ w", "X @ -w"))) == 2


FIT = """\
class LogisticClassifier:
    def __init__(self, lr=0.1, num_iterations=1000):
        self.lr, self.steps = lr, num_iterations
    def fit(self, X, y):
        w, b = np.zeros(X.shape[1]), 0.0
        for _ in range(self.steps):
            z = X @ w + b
            error = 1 / (1 + np.exp(-z)) - y
            w -= self.lr * X.T @ error / len(y)
            b -= self.lr * error.mean()
        self.weights, self.bias = w, b
    def predict_proba(self, X):
        p = np.exp(-np.logaddexp(0, -(X @ self.weights + self.bias)))
        return p
    def predict(self, X):
        return X @ self.weights + self.bias >= 0
"""


def test_a_line_that_computes_comes_before_one_that_only_converts(locate):
    code = """\
def sigmoid(z):
    values = np.asarray(z, dtype=float)
    return 1 / (1 + np.exp(values))
def logit(p):
    return np.log(p) - np.log1p(-p)
"""
    assert numbers(locate(code, "sigmoid"))[0] == 3


def test_a_helper_comes_before_a_caller_that_could_make_up_for_it(locate):
    code = """\
def softmax(logits):
    return np.exp(logits - np.logaddexp.reduce(logits, axis=1, keepdims=True))
def surprise(row, label):
    logs = row - np.logaddexp.reduce(row)
    return logs[label]
def cross_entropy(logits, labels):
    return np.mean([surprise(row, label) for row, label in zip(logits, labels)])
"""
    assert numbers(locate(code, "softmax"))[0] in (4, 5)


def test_a_lost_factor_is_shown_at_both_lines_that_could_hold_it(locate):
    code = """\
def logistic_gd(Z, y, rate=0.1, steps=300):
    b, w, losses = 0.0, np.zeros(Z.shape[1] - 1), []
    for _ in range(steps):
        z = Z[:, 1:] @ w + b * Z[:, 0]
        losses.append(np.mean(np.logaddexp(0, z) - y * z))
        error = 1 / (1 + np.exp(-z)) - y
        db = (1 / len(y)) * (Z[:, 0] @ error)
        w = w - rate * Z[:, 1:].T @ error / len(y)
        b = b - db
    return np.append(b, w), losses
"""
    assert sorted(numbers(locate(code, "gradient-descent"))) == [7, 9]


def test_a_narrow_type_is_blamed_where_it_is_chosen(locate):
    first = locate(FIT.replace("shape[1])", "shape[1], dtype=np.float32)"), "classifier")[0]
    assert first.line == 5
    assert "float32" in first.observed


def test_views_that_are_written_into_are_blamed_where_they_are_made(locate):
    code = """\
def slopes(f, x, h):
    found = []
    for i in range(len(x)):
        up = x[:]
        down = x[:]
        up[i] += h
        down[i] -= h
        found.append((f(up) - f(down)) / (2 * h))
    return found
def finite_difference(f, theta, eps=1e-6):
    return slopes(f, theta.astype(float), eps)
"""
    first = locate(code, "gradcheck")[0]
    assert first.line == 4
    assert "`up` shares its memory with `x`" in first.observed


def test_the_one_line_between_right_values_and_a_wrong_result_needs_no_mend(locate):
    code = FIT.replace("return p\n", "return np.vstack([1 - p, p]).T.tolist()\n")
    found = locate(code, "classifier", cpu=0)[0]
    assert (found.line, found.repair) == (14, "")
    assert "is needed" in found.observed


def test_a_sort_is_not_blamed_for_ties_that_the_code_goes_on_to_group(locate):
    code = """\
def roc_auc(y, score):
    cuts = sorted(set(score), reverse=True)
    area = left = 0
    for cut in cuts:
        right = np.mean(score[y == 0] >= cut)
        area += (right - left) * np.mean(score[y == 1] >= cut)
        left = right
    return area
def average_precision(y, score):
    return np.mean([y[score >= cut].mean() for cut in score[y == 1]])
"""
    assert 2 not in numbers(locate(code, "ranking"))


def test_of_two_equal_mends_the_helpers_comes_before_its_callers(locate):
    code = """\
def squash(z):
    out = np.empty_like(z)
    out[...] = np.exp(-np.logaddexp(0, -z))
    return out
def sigmoid(z):
    return alias(np.asarray(z))[()]
alias = squash
def logit(p):
    return np.log(p) - np.log1p(-p)
"""
    assert numbers(locate(code, "sigmoid"))[0] == 2


@pytest.fixture
def locate_slip(tmp_path):
    """Makes an exercise of `reference`, whose function `f` takes a table and a vector."""

    def locate_slip(reference, solution, cpu=7):
        (tmp_path / "reference.py").write_text(f"import numpy as np\ndef f(X, y):\n{reference}")
        (tmp_path / "checks.py").write_text(
            "from study.grading.checks import Function\nfrom .reference import f\n"
            "def example(rng, n):\n    return rng.normal(size=(n, 3)), rng.normal(size=n)\n"
            "check = Function(f, example, sizes=(8, 9, 12, 17))\n"
        )
        code, path = f"def f(X, y):\n{solution}".encode(), tmp_path / "a.py"
        with Grader(preload=False) as grader:
            return grader.locate(tmp_path, code, path, seed=1, seconds=60, cpu_seconds=cpu)

    return locate_slip


@pytest.mark.parametrize(
    ("reference", "solution", "line"),
    [
        (
            " return np.sort(y) / np.arange(1, len(y) + 1)",
            " rising = y\n ranks = np.arange(1, len(y) + 1)\n return 2 * rising / (2 * ranks)",
            2,
        ),
        (
            " S = X.T @ X\n T = np.trace(S) / 3 * np.eye(3)\n return S - T",
            " S = X.T @ X\n size = np.trace(S)\n target = size * np.eye(3)\n return S - target",
            3,
        ),
    ],
    ids=["lost sort", "lost step"],
)
def test_the_faulty_line_is_shown_though_a_later_one_could_make_up_for_it(
    locate_slip, reference, solution, line
):
    assert line in numbers(locate_slip(reference, solution))


def test_a_line_that_only_renames_a_right_value_comes_before_the_line_that_computes_it(locate_slip):
    reference = " return y.mean() - X[0] @ X[1]"
    assert numbers(locate_slip(reference, " middle = y.mean()\n b = middle\n return b"))[0] == 3


def test_the_lines_that_read_an_object_are_not_blamed_for_what_is_in_it(locate_slip):
    solution = """\
 def grow(y):
  return {"leaf": np.sin(y).sum()}
 tree = grow(y)
 return tree["leaf"] * np.ones(3)
"""
    reference = " t = 0\n for v in y:\n  t = np.cos(t + v)\n  t = t / 3\n return t * np.ones(3)"
    assert locate_slip(reference, solution) == ()


def test_an_svd_of_an_inf_does_not_hold_up_the_search(locate_slip):
    solution = " A = X.copy()\n A[0, 0] = 1e999\n return np.linalg.lstsq(A, y)[0]"
    found = locate_slip(" return np.linalg.lstsq(X, y)[0]", solution)
    assert 3 in numbers(found)


@pytest.mark.parametrize(
    ("reference", "solution", "line"),
    [
        (
            " return np.sort(y) * np.arange(1, len(y) + 1)",
            " out = []\n for i, v in enumerate(sorted(y)):\n  out.append(i * v)\n return out",
            3,
        ),
        (
            " return (X + y[:, None]).sum(axis=0) + len(y) * X[0]",
            " a = X[0] + 0\n out = 0\n for row, v in zip(X, y):\n  b = a\n  b += row + v\n"
            "  out = out + b\n return out",
            5,
        ),
    ],
    ids=["counted from 0", "second name"],
)
def test_a_slip_is_mended_in_its_own_line_as_well_as_in_a_neighbour(
    locate_slip, reference, solution, line
):
    assert line in [found.line for found in locate_slip(reference, solution) if found.repair]


def test_the_wrong_end_of_a_slice_is_shown_beside_a_sign_that_makes_up_for_it(locate_slip):
    solution = " k = 2\n _, V = np.linalg.eigh(X @ X.T)\n top = V[:, :k]\n"
    solution += " return sum(np.outer(v, v) for v in top.T)"
    found = locate_slip(" U = np.linalg.svd(X)[0][:, :2]\n return U @ U.T", solution)
    assert "top = V[:, -k:]" in [line.repair for line in found]


def test_a_line_that_only_hands_on_a_nan_is_not_blamed_for_it(locate_slip):
    solution = " out = np.where(y > 0, y, np.nan)\n return out"
    assert 3 not in numbers(locate_slip(" return np.abs(y)", solution, cpu=0))


def test_tracing_alone_says_nothing_where_a_position_may_agree_by_chance(locate_slip):
    solution = " at = int(y[0] > 9)\n return np.sin(X[at])"
    assert locate_slip(" return np.sin(X[y.argmax()]) + 0", solution, cpu=0) == ()


def test_a_line_that_raises_is_shown_with_the_one_odd_value_that_it_reads(locate_slip):
    solution = " w = np.sin(X[0])\n return w * y"
    assert sorted(numbers(locate_slip(" return X[:, 0] * y", solution, cpu=0))) == [2, 3]


def test_a_helper_that_acts_like_the_references_is_not_searched(locate):
    code = """\
def best_split(X, y, min_leaf):
    best, answer = np.inf, (-1, 0)
    for j in range(X.shape[1] if np.ptp(y) else 0):
        values = sorted(set(X[:, j]))
        for low, high in zip(values, values[1:]):
            left = X[:, j] <= low
            if min(left.sum(), (~left).sum()) >= min_leaf:
                error = y[left].var() * left.sum() + y[~left].var() * (~left).sum()
                if error < best - 1e-9:
                    best, answer = error, (j, (low + high) / 2)
    return answer
def tree_predict(X, y, X_new, depth, min_leaf):
    out = np.full(len(X_new), y.mean())
    j, cut = best_split(X, y, min_leaf) if depth else (-1, 0)
    if j >= 0:
        old, new = X[:, j] <= cut, X_new[:, j] <= cut
        out[new] = tree_predict(X[old], y[old], X_new[new], depth - 1, min_leaf)
        out[~new] = tree_predict(X[~old], y[~old], X_new[~new], depth, min_leaf)
    return out
"""
    first = locate(code, "grow-tree", cpu=3)[0]
    assert first.line == 18
    assert "depth - 1" in first.repair


def test_the_values_in_a_pandas_table_are_followed(locate_slip):
    pytest.importorskip("pandas")
    solution = " import pandas as pd\n spread = pd.DataFrame(X).std()\n return X / spread.values"
    first = locate_slip(" return X / X.std(axis=0)", solution)[0]
    assert first.line == 3
    assert "times too large" in first.observed


def test_a_nan_that_the_reference_gives_too_is_no_error(locate):
    code = """\
def oob_predict(pred, samples):
    answer = []
    for row in range(pred.shape[1]):
        votes = [tree[row] for tree, bag in zip(pred, samples) if row not in bag]
        if votes:
            answer.append(sum(votes) / len(votes))
        else:
            answer.append(0.0)
    return np.array(answer)
"""
    first = locate(code, "out-of-bag")[0]
    assert (first.line, first.repair) == (8, "answer.append(np.nan)")


def test_a_line_that_reads_the_files_own_name_is_not_blamed(locate_slip):
    found = locate_slip(" return y / 2", " name = __file__\n return y * 2")
    assert numbers(found)[0] == 3
    assert 2 not in numbers(found)


def test_an_odd_value_is_cleared_once_a_value_of_the_reference_is_computed_from_it(locate_slip):
    solution = " odd = 3 * y\n wave = np.sin(odd / 3)\n bent = np.tan(wave)\n return bent"
    found = locate_slip(" wave = np.sin(y)\n return np.cos(wave)", solution, cpu=0)
    assert numbers(found)[0] == 4
    assert 2 not in numbers(found)
