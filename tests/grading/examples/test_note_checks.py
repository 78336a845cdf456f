"""Rewrites that are as right as the notes pass, and slips do not."""

import pytest

# The notes, a right rewrite, and a slip in that rewrite as the text before and after.
CASES = {
    "columns against vectors": (
        """
        def f(X, y, theta):
            m = X.shape[0]
            return X.T @ (X @ theta - y.reshape(-1, 1)) / m + np.zeros((X.shape[1], 1))
        """,
        "def f(X, y, theta): return (X.T @ (X @ theta.ravel() - y.ravel()) / len(X)).tolist()",
        ("len(X)", "X.shape[1]"),
    ),
    "an eigenvector's sign": (
        """
        def f(X, n_components):
            X = X - X.mean(axis=0)
            values, vectors = np.linalg.eig(np.cov(X.T))
            return X @ vectors[:, np.argsort(values)[::-1][:n_components]]
        """,
        """
        def f(X, n_components):
            X = X - X.mean(0)
            return X @ -np.linalg.svd(X)[2][:n_components].T
        """,
        ("X - X.mean(0)", "X - X.mean()"),
    ),
    "an epsilon": (
        "def f(y, p): return -np.mean(y * np.log(p + 1e-6) + (1 - y) * np.log(1 - p + 1e-6))",
        "def f(y, p): return -np.log(np.where(y, p, 1 - p)).mean()",
        ("mean", "sum"),
    ),
    "rounding": (
        "def f(y_true, y_pred): return round(float(np.mean((y_true - y_pred) ** 2)), 3)",
        "def f(y_true, y_pred): return np.square(y_pred - y_true).mean()",
        ("square", "abs"),
    ),
    "a tied vote": (
        """
        def f(X, y, query, k=3):
            nearest = np.argsort(((X - query) ** 2).sum(axis=1))[:k]
            return Counter(y[nearest]).most_common(1)[0][0]
        """,
        """
        def f(X, y, query, k=3):
            votes = y[np.linalg.norm(X - query, axis=1).argsort()[:k]].tolist()
            return max(sorted(set(votes), reverse=True), key=votes.count)
        """,
        ("[:k]", "[-k:]"),
    ),
    "an optional argument": (
        "def f(x, alpha=0.01): return np.where(x > 0, x, alpha * x)",
        "def f(x, alpha=0.01): return np.maximum(x, 0) + alpha * np.minimum(x, 0)",
        ("+ alpha", "+ 0.01"),
    ),
    "a demo with a square table": (
        "def f(X): return (X - X.mean(axis=0)) / X.std(axis=0)\nf(np.array([[1., 2], [2, 1]]))",
        "def f(X): return np.array([(c - c.mean()) / c.std() for c in X.T]).T",
        ("in X.T]).T", "in X])"),
    ),
    "a covariance in a demo": (
        """
        def f(v, S): return v @ np.linalg.inv(S) @ v
        f(np.array([1., 2]), np.array([[2., .5], [.5, 1]]))
        """,
        "def f(v, S): return np.sum(np.linalg.solve(np.linalg.cholesky(S), v) ** 2)",
        ("cholesky(S)", "cholesky(S).T"),
    ),
    "probabilities in a doctest": (
        '''
        def f(a):
            """
            >>> f([0.25, 0.75])
            0.375
            """
            return 1 - sum(each ** 2 for each in a)
        ''',
        "def f(a): return sum(p * (1 - p) for p in a)",
        ("p * (1 - p)", "p * p"),
    ),
    "a change to an argument": (
        "def f(w, grad, lr): w -= lr * grad",
        "def f(w, grad, lr): w[:] = w - grad * lr",
        ("w[:] =", "w ="),
    ),
    "a class with its own attributes": (
        """
        class f:
            def __init__(self, lr=0.1, epochs=500):
                self.lr, self.epochs = lr, epochs
            def fit(self, X, y):
                self.w, self.b = np.zeros(X.shape[1]), 0.0
                for _ in range(self.epochs):
                    error = X @ self.w + self.b - y
                    self.w -= self.lr * X.T @ error / len(y)
                    self.b -= self.lr * error.mean()
            def predict(self, X):
                return X @ self.w + self.b
        """,
        """
        class f:
            def __init__(self, lr=0.1, epochs=500):
                self.options = lr, epochs
            def fit(self, X, y):
                Z, self.all = np.c_[X, np.ones(len(X))], np.zeros(X.shape[1] + 1)
                for _ in range(self.options[1]):
                    self.all += self.options[0] * (y - Z @ self.all) @ Z / len(Z)
                return self
            def predict(self, X):
                return X @ self.all[:-1] + self.all[-1]
        """,
        (" + self.all[-1]", ""),
    ),
    "a data frame in a call that cannot run": (
        """
        import pandas as pd
        def f(data): return (data - data.mean()) / data.std()
        houses = pd.read_csv("houses.csv")
        f(houses)
        """,
        "def f(data): return data.apply(lambda c: (c - c.mean()) / c.var() ** 0.5)",
        ("c.var()", "c.var(ddof=0)"),
    ),
    "one row in a call that cannot run": (
        """
        def f(x, mu, cov): return np.dot(np.dot(x - mu, np.linalg.inv(cov)), (x - mu).T)
        data = np.loadtxt("points.txt")
        distances = [f(data[i], centre, spread) for i in range(len(data))]
        """,
        "def f(x, mu, cov): return np.sum((x - mu) * np.linalg.solve(cov, x - mu))",
        ("cov, x - mu", "cov, x"),
    ),
    "more axes from a caller": (
        """
        def f(X, theta): return X @ theta
        def classify(X, theta): return np.argmax(f(X, theta), axis=1)
        """,
        "def f(X, theta): return (theta.T @ X.T).T",
        ("X.T).T", "X.T)"),
    ),
    "rows paired with rows": (
        "def f(x, y):\n    'The distance'\n    return abs(np.expand_dims(x, 1) - y).sum(axis=2)",
        "def f(x, y): return np.array([[abs(a - b).sum() for b in y] for a in x])",
        (".sum()", ".max()"),
    ),
    "labels in a margin": (
        "def f(X, Y, w): return np.mean(Y * (X @ w) <= 0), np.mean(Y)",
        "def f(X, Y, w): return np.mean(np.sign(X @ w) != Y), np.mean(Y)",
        ("!=", "=="),
    ),
    "an axis without its keyword": (
        "def f(X): return X - np.mean(X, 0)",
        "def f(X): return np.array([c - c.mean() for c in X.T]).T",
        ("in X.T]).T", "in X])"),
    ),
    "results in a list": (
        """
        def f(w, steps):
            return [w * 0.5**steps, np.array([w.sum() / 2**i for i in range(steps)])]
        """,
        "def f(w, steps): return w / 2**steps, w.sum() * 0.5 ** np.arange(steps)",
        ("arange(steps)", "arange(1, steps + 1)"),
    ),
    "a table of which a loop reads a corner": (
        """
        def f(A, pi):
            k = len(pi)
            return [sum(pi[i] * A[i][j] for i in range(k)) for j in range(k)]
        """,
        "def f(A, pi): return np.array(pi) @ np.array(A)",
        ("np.array(A)", "np.array(A).T"),
    ),
    "names that another function's call explains": (
        """
        def f(x, y, w, b): return np.sum((x * w + b - y) ** 2) / len(x)
        def slope(x, y, w, b): return np.mean((x * w + b - y) * x)
        slope(np.array([1.5, 2.2, 3.1, 0.4]), np.array([2.5, 3.7, 6.1, 1.2]), 0.5, 1.5)
        """,
        "def f(x, y, w, b): return np.mean((w * x + b - y) ** 2)",
        ("+ b", "- b"),
    ),
    "a set whose copy has another order": (
        """
        def f(a, b): return len(a) + len(b) - len(a & b)
        f(set(range(0, 4000, 111)) - set(range(0, 4000, 222)), {111, 5})
        f({7, 15, 23, 31, 39}, {7})
        """,
        "def f(a, b): return len(a | b)",
        ("|", "^"),
    ),
    "a value that stands twice": (
        "def f(values): return max([list(values).count(each) for each in values])\n"
        "f(np.array([1.5, 2.25, 7.75, 3.5]))",
        "def f(values): return np.unique(values, return_counts=True)[1].max()",
        ("max", "min"),
    ),
    "names with a suffix": (
        "def f(x_param, y_param, w_param): return np.sum((x_param @ w_param - y_param) ** 2)",
        "def f(X, y, w): return sum((row @ w - each) ** 2 for row, each in zip(X, y))",
        ("- each", "+ each"),
    ),
    "a negative number": (
        "def f(x: float): return min(1, max(x, 0))",
        "def f(x: float): return np.clip(x, 0, 1)",
        ("clip(x", "clip(abs(x)"),
    ),
    "text with a separator": (
        "def f(address): return address.lower().split('@')[-1]",
        "def f(address): return address.partition('@')[2].lower()",
        ("[2]", "[0]"),
    ),
    "a table": (
        """
        import pandas as pd
        def f(df, window=3):
            return df["close"].pct_change().rolling(window).mean()
        """,
        "def f(df, window=3): return (df.close / df.close.shift() - 1).rolling(window).mean()",
        ("shift()", "shift(-1)"),
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_a_right_rewrite_passes_and_its_slip_does_not(practice, case):
    notes, rewrite, (before, after) = CASES[case]
    exercise = practice(notes, "f")
    assert exercise.outcome.graded == ("f",), exercise.outcome.why_not
    report = exercise.grade(rewrite)
    assert report.passed, report
    assert "agrees with your notes on these" in report.checks[-1].message + report.checks[0].message
    assert rewrite.count(before) == 1
    assert not exercise.grade(rewrite.replace(before, after)).passed


SPREAD = "def spread(values): return np.std(values)"
UNBIASED = "def spread(values): return np.std(values, ddof=1)"


def test_a_difference_is_shown_on_an_input_that_can_be_pasted(practice):
    (check,) = practice(SPREAD, "spread").grade(UNBIASED).checks
    assert "This is the smallest" in check.message
    *settings, call = check.tried.split("; ")
    for code, shown in (SPREAD, check.expected), (UNBIASED, check.got):
        names = {}
        exec("\n".join(["import numpy as np", code, *settings]), names)
        assert eval(call, names) == pytest.approx(float(shown), rel=1e-5)


def test_a_difference_on_a_blind_guess_fails_and_offers_an_example_call(practices):
    notes = f"{SPREAD}\ndef width(x): return np.std(x)\nwidth(np.array([1.5, 4, 2]))"
    guessed, shown = practices(notes, "spread", "width")
    report = guessed.grade(UNBIASED)
    assert not report.passed and "are a guess" in report.remarks[0]
    assert shown.grade(UNBIASED.replace("spread", "width")).remarks == ()


def test_a_version_that_the_learner_accepted_passes_and_so_do_the_notes(practice):
    exercise = practice(SPREAD, "spread", accepted=(("spread", f"import numpy as np\n{UNBIASED}"),))
    assert exercise.grade("def spread(v): return np.var(v, ddof=1) ** 0.5").passed
    assert exercise.grade(SPREAD).passed
    assert not exercise.grade("def spread(v): return np.var(v)").passed


def test_a_lost_safeguard_against_overflow_is_reported(practice):
    notes = "def total(x): return np.log(np.sum(np.exp(x - np.max(x)))) + np.max(x)"
    report = practice(notes, "total").grade("def total(x): return np.log(np.exp(x).sum())")
    assert [check.passed for check in report.checks] == [True, False]
    assert "stay finite" in report.checks[1].message


def test_a_rewrite_is_stopped_before_it_writes_a_file(practice, tmp_path):
    target = tmp_path / "written.txt"
    report = practice(SPREAD, "spread").grade(f"def spread(v): open({str(target)!r}, 'w')")
    assert not report.passed
    assert not target.exists()


def test_a_rewrite_that_the_guessed_inputs_do_not_fit_is_compared_on_others(practice):
    exercise = practice(
        "def mean_gap(a, b): return sum(abs(s - t) for s, t in zip(a, b)) / len(a)", "mean_gap"
    )
    assert "np.array" not in exercise.outcome.example
    report = exercise.grade("def mean_gap(a, b): return abs(a - b).mean()")
    assert report.passed
    assert "compared on another kind" in report.remarks[0]
    assert not exercise.grade("def mean_gap(a, b): return (a - b).mean()").passed


def test_a_rewrite_may_agree_on_another_reading_of_guessed_arguments(practice):
    exercise = practice("def f(X, y, w): return np.sum((X @ w - y) ** 2 * y)", "f")
    rewrite = "def f(X, y, w): return np.sum(((X @ w).reshape(-1, 1) - y) ** 2 * y)"
    report = exercise.grade(rewrite)
    assert report.passed
    assert "compared on another kind" in report.remarks[0]
    assert not exercise.grade(rewrite.replace("** 2", "** 3")).passed


def test_the_courses_checks_do_not_count_against_a_rewrite_for_another_reading(practice):
    notes = """
        def cost(X, y, w):
            p = 1 / (1 + np.exp(-X @ w))
            return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))
        def gradient(X, y, w):
            return X.T @ (1 / (1 + np.exp(-X @ w)) - y) / len(y)
    """
    rewrite = "def gradient(X, y, w): return ((1 / (1 + np.exp(-X @ w)) - y) * X).mean(axis=0)"
    exercise = practice(notes, "gradient")
    report = exercise.grade(rewrite)
    assert len(report.checks) > 2
    assert (report.passed, len(report.remarks)) == (True, 1)
    assert not exercise.grade(rewrite.replace("mean", "sum")).passed


def test_a_demo_settles_the_reading(practice):
    notes = """
        def f(X, y, w): return np.sum((X @ w - y) ** 2 * y)
        f(np.arange(8.0).reshape(4, 2) / 3, np.array([1.5, 0.2, 2.4, 3.3]), np.array([0.5, 1.2]))
    """
    rewrite = "def f(X, y, w): return np.sum(((X @ w).reshape(-1, 1) - y) ** 2 * y)"
    assert not practice(notes, "f").grade(rewrite).passed


@pytest.mark.parametrize(
    ("notes", "before", "after"),
    [
        ("def f(y_true, y_pred): return np.mean((y_true - y_pred) ** 2)", "** 2", "!= 0"),
        ("def f(values): return np.mean(values * 3)", "values *", "abs(values) *"),
        ("def f(X): return X.sum(axis=1) / X.shape[1]", "shape[1]", "shape[0]"),
    ],
)
def test_a_slip_does_not_pass_on_a_reading_with_less_variety(practice, notes, before, after):
    assert not practice(notes, "f").grade(notes.replace(before, after)).passed


@pytest.mark.parametrize(
    ("notes", "before", "after"),
    [
        ("def f(X): return np.dot(X.T, X) / len(X)", "X.T", "X"),
        ("def f(A, B): return np.tanh(np.dot(A, B)) + A.shape[0] * B.shape[1]", "(A,", "(A.T,"),
        ("def f(X): return X - X.mean(axis=0), X.std(axis=0)", "std(axis=0)", "std()"),
        ("def f(X): return X - X.mean(0)", "mean(0)", "mean()"),
        ("def f(Z, U, k): return Z @ U[:, :k].T", ":k]", "-k:]"),
        ("def f(X, y, w): return np.sum((X.dot(w) - y) ** 2) / len(y)", "X.dot(w)", "w.dot(X)"),
    ],
)
def test_a_slip_of_shape_does_not_pass_on_inputs_that_hide_it(practice, notes, before, after):
    assert not practice(notes, "f").grade(notes.replace(before, after)).passed


def test_a_sum_in_the_notes_is_not_taken_for_a_mean(practice):
    notes = "def total(y_true, y_pred): return np.sum((y_true - y_pred) ** 2)  # Not the mean."
    report = practice(notes, "total").grade(notes.replace("np.sum", "np.mean"))
    assert not report.passed
    assert report.mistakes == ()


def test_notes_that_draw_add_no_figure_to_the_report(practice):
    notes = "import matplotlib.pyplot as plt\ndef double(x):\n    plt.plot(x)\n    return 2 * x"
    report = practice(notes, "double").grade(notes)
    assert (report.passed, report.figures) == (True, ())


def test_the_faulty_line_is_found_inside_a_method(practice):
    notes = """
        class Scaler:
            def fit(self, X):
                self.centre = X.mean(axis=0)
                self.spread = X.std(axis=0)
            def transform(self, X):
                return (X - self.centre) / self.spread
    """
    slip = notes.replace("X.std", "X.var")
    assert practice(notes, "Scaler").faulty_lines(slip)[0] == "self.spread = X.var(axis=0)"


def test_a_pause_in_the_notes_is_not_waited_for(practice):
    notes = "from time import sleep\ndef double(x):\n    sleep(3600)\n    return 2 * x"
    assert practice(notes, "double").grade("def double(x): return x + x").passed
