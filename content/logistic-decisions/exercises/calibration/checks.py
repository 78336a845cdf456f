import numpy as np

from study.grading.checks import Function, Phrase, Pitfall, Probe, Trial, borrow, tr

data = borrow(__file__, "../../../shared/data.py")
losses = borrow(__file__, "../../../shared/losses.py")
roc_auc = borrow(__file__, "../ranking/reference.py").roc_auc
right = borrow(__file__, "reference.py").platt_scale

Scored = tuple[np.ndarray, np.ndarray, np.ndarray]

LEAK = Pitfall(
    "fits-on-test",
    "Changing only the test labels changes your probabilities. What is left to measure them on, "
    "once they have seen those labels?",
    "只改动测试集的标签，你的概率就变了。校准时看过了这些标签，还能拿什么来评价它？",
    "development-data",
)
SHRUNK = Pitfall(
    "hidden-penalty",
    "Your intercept fits, but your slope is held below the best one. Is there a penalty, such "
    "as a library's default, or are the labels smoothed?",
    "截距拟合好了，斜率却被压得低于最优值。是不是带了惩罚项（比如库的默认设置），或者对标签做了平滑？",
    "platt-scaling",
)
NO_INTERCEPT = Pitfall(
    "missing-bias",
    "A score of 0 always gets a probability of 1/2 from you. Platt scaling fits two numbers: "
    "which one shifts the curve?",
    "分数为 0 时，你给出的概率总是 1/2。Platt 校准要拟合两个数：哪一个负责平移曲线？",
    "platt-scaling",
)
COMPLEMENT = Pitfall(
    "sign-flipped",
    "You return the probability of class 0. Check the sign inside your sigmoid.",
    "你返回的是类别 0 的概率。请检查 sigmoid 里的符号。",
    "platt-scaling",
)


def as_if_drawn(logits: np.ndarray) -> np.ndarray:
    """Labels by a golden-ratio sequence, which is the same in every version of NumPy."""
    return (np.arange(len(logits)) * 0.6180339887 % 1 < losses.sigmoid(logits)).astype(int)


def overconfident() -> Scored:
    score = np.linspace(-2, 4, 60)
    return score, as_if_drawn(0.8 * score - 1.2), np.arange(60) % 3 > 0


def example(rng: np.random.Generator, rows: int) -> Scored:
    """The seed picks the test rows and the order. It leaves the development rows alone, because
    an optimiser that stops short on some data only would otherwise pass or fail by luck."""
    dev = 2 * rows // 3
    score = np.append(np.linspace(-2.5, 2.5, dev), rng.uniform(-5, 5, rows - dev).round(3))
    y = np.append(as_if_drawn(0.7 * score[:dev] + 0.5), rng.integers(2, size=rows - dev))
    order = rng.permutation(rows)
    return score[order], y[order], order < dev


platt = Function(
    right,
    example,
    returns=(Phrase("probability", "概率"),),
    sizes=(24, 33, 45),
    tolerance=1e-3,
    card="platt-scaling",
    cards={**losses.CARDS, "overflow": "sigmoid-overflow"},
)


@platt.check("An overconfident model", "过于自信的模型")
def overconfident_model(trial: Trial) -> None:
    trial.compare(platt, *overconfident())


@platt.check("The AUC stays and the log loss falls", "AUC 不变，对数损失下降")
def ranks_alike(trial: Trial) -> None:
    score, y, is_dev = overconfident()
    before, after = losses.sigmoid(score), trial.call(platt, score, y, is_dev)
    (auc, loss), (new_auc, new_loss) = (
        (roc_auc(y[~is_dev], p[~is_dev]), -np.log(np.where(y, p, 1 - p))[~is_dev].mean())
        for p in (before, after)
    )
    log_loss = tr("log loss", "对数损失")
    trial.table = [
        (tr("test rows", "测试集"), "AUC", log_loss),
        (tr("before", "校准前"), f"{auc:.4f}", f"{loss:.4f}"),
        (tr("after", "校准后"), f"{new_auc:.4f}", f"{new_loss:.4f}"),
    ]
    trial.expect(
        new_auc == auc and new_loss < loss,
        tr(
            "Calibration should keep the order of the scores, and lower the log loss.",
            "校准应当保持分数的顺序，并降低对数损失。",
        ),
        tried=tr("40 development rows and 20 test rows", "开发集 40 行，测试集 20 行"),
        expected=f"AUC = {auc:.4f}, {log_loss} < {loss:.4f}",
        got=f"AUC = {new_auc:.4f}, {log_loss} = {new_loss:.4f}",
    )


@platt.check("Test scores up to ±1000", "±1000 以内的测试集分数", extreme=True)
def extreme_scores(trial: Trial) -> None:
    score, y, is_dev = overconfident()
    # Mirrored, so that a fit kept from the first check is of no use.
    trial.compare(platt, -np.where(is_dev, score, 1000 * np.sign(score)), 1 - y, is_dev)


@platt.symptom(LEAK)
def reads_test_labels(probe: Probe) -> bool:
    score, y, is_dev = overconfident()
    change = probe(score, y, is_dev) - probe(score, np.where(is_dev, y, 1 - y), is_dev)
    return bool(np.abs(change).max() > 1e-6)


@platt.symptom(SHRUNK)
def slope_held_back(probe: Probe) -> bool:
    """An optimiser that merely stopped too soon would leave the intercept short as well."""
    score, y, _ = overconfident()
    error = probe(score, y, np.ones(len(y), dtype=bool)) - y
    in_intercept, in_slope = error.mean(), (error * score).mean()
    return bool(-0.3 < in_slope < -1e-3 and abs(in_intercept) < 0.03 * abs(in_slope))


def fitted(Z: np.ndarray, y: np.ndarray, is_dev: np.ndarray, lam: float = 0) -> np.ndarray:
    """With the slope last."""
    theta, penalty = np.zeros(Z.shape[1]), lam * (np.arange(Z.shape[1]) == Z.shape[1] - 1)
    for _ in range(12):
        p = losses.sigmoid(Z @ theta)
        hessian = (Z.T * is_dev * p * (1 - p)) @ Z + np.diag(penalty)
        theta -= np.linalg.solve(hessian, Z.T @ (is_dev * (p - y)) + penalty * theta)
    return losses.sigmoid(Z @ theta)


@platt.wrong(NO_INTERCEPT)
def temperature_only(score: np.ndarray, y: np.ndarray, is_dev: np.ndarray) -> np.ndarray:
    return fitted(score[:, None], y, is_dev)


@platt.wrong(COMPLEMENT)
def other_class(score: np.ndarray, y: np.ndarray, is_dev: np.ndarray) -> np.ndarray:
    return 1 - right(score, y, is_dev)


@platt.wrong("hidden-penalty")
def library_default(score: np.ndarray, y: np.ndarray, is_dev: np.ndarray) -> np.ndarray:
    return fitted(data.with_intercept(score), y, is_dev, lam=1)


@platt.wrong("fits-on-test")
def on_every_row(score: np.ndarray, y: np.ndarray, is_dev: np.ndarray) -> np.ndarray:
    return right(score, y, is_dev | True)
