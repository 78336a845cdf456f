"""What the projects' checks share: marks, fixed splits, and experiments that show a leak."""

from collections.abc import Iterator, Sequence

import numpy as np

from study.grading.checks import Arguments, Messages, Procedure, Trial, show

messages = Messages(__file__)

Shapes = Sequence[tuple[int, ...]]
Results = Sequence[np.ndarray]


def judge(trial: Trial, holds: object, finding: str, *, tried: str, mark: str, got: str) -> bool:
    """Records a measurement against its mark. The report shows the finding either way."""
    trial.finding = finding
    trial.expect(holds, finding, tried=tried, expected=mark, got=got)
    return bool(holds)


def require(trial: Trial, holds: np.ndarray, message: str, rule: str, got: np.ndarray) -> None:
    """Ends the check at the first row that breaks the rule, since no score would mean anything."""
    if not holds.all():
        row = int(holds.argmin())
        trial.expect(False, message, tried=f"X_new[{row}]", expected=rule, got=show(got[row]))
        raise AssertionError(message)


def scores(trial: Trial, base: str, *rows: Sequence[str]) -> None:
    """Each row has a name, then the learner's figure, the base's, the reference's and the mark."""
    yours, good, mark = map(messages.text, ("yours", "good", "mark"))
    trial.table = [("", yours, base, good, mark), *rows]


def folds(rng: np.random.Generator, n: int, count: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Training and held-out rows in random order, so that each of the `n` is held out once."""
    for held in np.array_split(rng.permutation(n), count):
        yield rng.permutation(np.setdiff1d(np.arange(n), held)), held


def differs(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """By more than rounding could explain."""
    return np.abs(one - other) > 1e-6 * np.abs(one).max()


def is_repeatable(trial: Trial, procedure: Procedure, arguments: Arguments, shapes: Shapes) -> bool:
    """Fails the check if not: a result that changes by itself is no evidence of a leak."""
    first = procedure.run(trial, arguments, shapes)
    second = procedure.run(trial, arguments, shapes, again=True)
    pairs = zip(procedure.returns, first, second, strict=True)
    for name, one, other in pairs:
        if (moved := differs(one, other)).any():
            finding = messages.text("changes-by-itself", name=name)
            trial.blame(messages.mistake("unseeded"))
            tried = messages.text("same-arguments")
            mark, got = show(one[moved][0]), show(other[moved][0])
            return judge(trial, False, finding, tried=tried, mark=mark, got=got)
    return True


def judge_rows_alone(
    trial: Trial, procedure: Procedure, arguments: Arguments, shapes: Shapes
) -> None:
    """Keeps the first half of X_new, the third argument, and shifts the other half."""
    if not is_repeatable(trial, procedure, arguments, shapes):
        return
    X, y, X_new, *rest = arguments
    kept = len(X_new) // 2
    shifted = np.vstack([X_new[:kept], X_new[kept:] + 3 * X.std(axis=0)])
    before = procedure.run(trial, arguments, shapes)
    after = procedure.run(trial, (X, y, shifted, *rest), shapes)
    changes = {
        name: float(np.abs(one - other).flat[:kept].max())
        for name, one, other in zip(procedure.returns, before, after, strict=True)
        if differs(one, other).flat[:kept].any()
    }
    tried, still = messages.text("shifted-rows"), messages.text("no-change")
    finding, got = messages.text("rows-alone"), still
    for name, change in list(changes.items())[:1]:
        finding = messages.text("rows-linked", name=name, change=f"{change:.2g}")
        got = f"{name} ± {change:.2g}"
        trial.blame(messages.mistake("learns-from-new-rows"))
    judge(trial, not changes, finding, tried=tried, mark=still, got=got)
