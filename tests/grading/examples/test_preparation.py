import pickle

import pytest

from study.grading.examples.plan import PLAN_FILE
from study.grading.host.preparing import prepared
from study.grading.note_functions import NoteFunctions


def test_the_starter_gives_helpers_and_imports_but_not_the_body(practice):
    notes = '''
        SCALE = 3
        unrelated = 1 / 0

        def helper(x):
            return np.tanh(x) * SCALE

        def layer(X, w):
            """One layer."""
            return helper(X @ w) + 17
    '''
    exercise = practice(notes, "layer")
    assert exercise.outcome.graded == ("layer",)
    for given in "import numpy as np", "SCALE = 3", "np.tanh(x) * SCALE", "One layer.":
        assert given in exercise.starter
    assert "17" not in exercise.starter
    assert "unrelated" not in exercise.starter


def test_the_example_is_a_call_with_its_true_result(practice):
    notes = "def rmse(y_true, y_pred): return np.sqrt(np.mean((y_true - y_pred) ** 2))"
    *settings, call, result = practice(notes, "rmse").outcome.example.split("\n")
    names = {}
    exec("\n".join(["import numpy as np", notes, *settings]), names)
    assert eval(call, names) == pytest.approx(float(result.removeprefix("# → ")), rel=1e-5)


def test_a_method_that_calls_predict_is_given_rows_like_the_training_data(practice):
    notes = """
        class Nearest:
            def fit(self, X_train, y_train):
                self.X_train, self.y_train = X_train, y_train
            def predict(self, X_test):
                gaps = [[np.sum((x - row) ** 2) for row in self.X_train] for x in X_test]
                return self.y_train[np.argmin(gaps, axis=1)]
            def accuracy(self, X_test, y_test):
                return np.mean(self.predict(X_test) == y_test)
    """
    (plan,) = pickle.loads((practice(notes, "Nearest").folder / PLAN_FILE).read_bytes())
    X_train, *_, X_test, _ = plan.examples[0].arguments
    assert X_test.shape[1:] == X_train.shape[1:] != ()


def test_what_cannot_be_graded_says_why(practices):
    notes = """
        import matplotlib.pyplot as plt
        import no_such_library

        def stub(x): pass
        def noisy(x): return x + np.random.randn(len(x))
        def fresh(x): return x + np.random.default_rng().normal(size=len(x))
        def seldom(X):
            total = X.sum(axis=0) * 2
            total = total - X.mean()
            if len(X) > 30:
                picked = X[np.random.randint(len(X))]
                total = total + picked
            return total
        def draws(x): plt.plot(x)
        def reads(): return np.loadtxt("data.txt")
        def needs(x): return no_such_library.f(x)
        def endless(x):
            while True: x = x + 1
        def seeded(x):
            np.random.seed(0)
            return x + np.random.randn(len(x))
    """
    reasons = {
        "stub": "no working body",
        "noisy": "without a seed",
        "fresh": "without a seed",
        "seldom": "without a seed",
        "draws": "draws a plot",
        "reads": "reads a file",
        "needs": "no_such_library",
        "endless": "too long",
    }
    *refused, seeded = practices(notes, *reasons, "seeded")
    for exercise, (name, reason) in zip(refused, reasons.items(), strict=True):
        assert not exercise.outcome.graded
        assert reason in exercise.outcome.why_not
        assert f"def {name}(" in exercise.starter
    assert seeded.outcome.graded


def test_one_example_call_makes_an_odd_function_gradable(practice):
    notes = """
        def decode(message):
            kind, number = message.split("|")
            return {"twice": 2, "half": 0.5}[kind] * float(number)
    """
    assert practice(notes, "decode").outcome.wants_call
    assert (
        "KeyError: 'thrice'"
        in practice(notes, "decode", calls=('decode("thrice|3")',)).outcome.why_not
    )
    exercise = practice(notes, "decode", calls=('decode("twice|3")',))
    assert exercise.outcome.graded
    assert exercise.grade(notes).passed
    assert not exercise.grade(notes.replace("] *", "] +")).passed


ACTS = {
    "writes": "open(PATH + '.new', 'w').write('x')",
    "saves": "np.save(PATH + '.new', x)",
    "empties": "open(PATH, 'w').close()",
    "deletes": "os.remove(PATH)",
    "moves": "shutil.move(PATH, PATH + '.new')",
    "starts": "subprocess.run([sys.executable, '-c', f'open({PATH!r}, \"w\")'])",
    "opens_socket": "socket.socket()",
}


def test_no_act_outside_the_worker_happens_in_a_function_or_in_its_demo(practices, tmp_path):
    (folder := tmp_path / "own").mkdir()
    (kept := folder / "kept.txt").write_text("mine")
    notes = f"import os, shutil, socket, subprocess, sys\nPATH = {str(kept)!r}\nx = np.ones(3)\n"
    for name, act in ACTS.items():
        notes += f"def {name}(x):\n    {act}\n    return x * 2\n{act}\n{name}(x)\n"
    for exercise in practices(notes, *ACTS):
        assert "so it is not run" in exercise.outcome.why_not
    assert [(each.name, each.read_text()) for each in folder.iterdir()] == [("kept.txt", "mine")]


def test_a_number_that_is_taken_for_a_path_closes_nothing(practice):
    notes = """
        def lines(count):
            for number in range(3, 30):
                with open(number) as file:
                    count += file.closed
            return count
    """
    assert "reads a file" in practice(notes, "lines").outcome.why_not


def test_a_demo_that_trains_for_an_hour_is_cut_short(practice):
    notes = """
        def train(X, y, epochs):
            w = np.zeros(X.shape[1])
            for _ in range(epochs):
                w -= 0.01 * X.T @ (X @ w - y) / len(y)
            return w
        train(np.arange(12.).reshape(4, 3) / 9, np.array([1., 2, 2.5, 4]), 10**10)
    """
    assert practice(notes, "train").outcome.graded


def test_an_edit_of_the_notes_outdates_what_was_prepared(practice):
    notes = "def double(x): return 2 * x"
    folder = practice(notes, "double").folder
    assert prepared(folder, NoteFunctions(notes, ("double",)))
    assert prepared(folder, NoteFunctions(notes.replace("2", "3"), ("double",))) is None
