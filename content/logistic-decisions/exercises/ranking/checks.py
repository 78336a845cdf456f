from collections.abc import Iterator

import numpy as np

from study.grading.checks import Function, Phrase, Pitfall, Probe, Trial, borrow

data = borrow(__file__, "../../../shared/data.py")
reference = borrow(__file__, "reference.py")

Ranking = tuple[np.ndarray, np.ndarray]

ORDER_OF_TIES = Pitfall(
    "ties",
    "When scores tie, your {result} changes if the rows are shuffled. Can any threshold "
    "separate two equal scores?",
    "得分有并列时，打乱行的顺序，你的{result}就变了。有哪个阈值能把两个相等的得分分开吗？",
    "auc-ties",
)
WORTH_OF_TIES = Pitfall(
    "ties",
    "Your {result} is right until two scores are equal. What is a tie between a positive and a "
    "negative worth?",
    "没有并列时你的{result}是对的，一有相等的得分就错了。正例与负例并列时该怎么算？",
    "auc-ties",
)
MERGED = Pitfall(
    "rounded",
    "Scores that are close but not equal count as tied in your {result}. Are they rounded, "
    "squashed, put on a grid or compared with a tolerance?",
    "相近但不相等的得分，在你的{result}里被当成了并列。"
    "是不是对得分做了舍入、压缩、分档，或者比较时带了容差？",
    "auc-ties",
)
REVERSED = Pitfall(
    "sign-flipped",
    "Your {result} is the one for the opposite ranking. Which end of the scores speaks for "
    "class 1?",
    "你的{result}对应的是颠倒过来的排序。得分的哪一端代表类别 1？",
    "auc-pairs",
)
THRESHOLDED = Pitfall(
    "thresholded",
    "You turn the scores into 0 and 1 first, which leaves one point of the curve. How many "
    "thresholds does the AUC look at?",
    "你先把得分变成了 0 和 1，曲线上只剩下一个点。AUC 要看多少个阈值？",
    "auc-pairs",
)
PAIR_COUNT = Pitfall(
    "wrong-divisor",
    "You count the right pairs, but do not divide by their number. How many pairs hold one "
    "positive and one negative?",
    "样本对数得没错，分母却不对。一正一负的样本对一共有多少个？",
    "auc-pairs",
)
TRAPEZOID = Pitfall(
    "trapezoid-ap",
    "You took the trapezoid area under the precision-recall curve. Average precision draws no "
    "lines between the points: which precision goes with each gain in recall?",
    "你算的是 PR 曲线下的梯形面积。平均精确率不在点与点之间连线：每段召回率增量该配哪个精确率？",
    "ap-not-trapezoid",
)
UNDIVIDED = Pitfall(
    "sum-not-mean",
    "You add up the positives' precisions, so your result grows with their number. What makes "
    "it an average?",
    "你把各个正例的精确率加了起来，结果会随正例个数增大。怎样才能成为“平均”？",
    "ap-by-hand",
)
INTERPOLATED = Pitfall(
    "interpolated-ap",
    "You replace each precision by the best one at any lower threshold. That is the "
    "interpolated kind, and this task asks for the plain one.",
    "你把每个精确率换成了更低阈值处的最大值。那是插值版本，本题要的是不插值的。",
    "ap-not-trapezoid",
)
EVERY_ROW = Pitfall(
    "wrong-divisor",
    "Your average runs over all the rows. At which rows does recall rise?",
    "你是对所有行取的平均。召回率只在哪些行上升？",
    "ap-not-trapezoid",
)


def distinct(rng: np.random.Generator, rows: int) -> Ranking:
    """No ties, and neither a perfect ranking nor its reverse."""
    y = np.concatenate([[0], data.labels(rng, rows - 2), [0]])
    y[[0, -1]] = rng.integers(2)
    order = rng.permutation(rows)
    return y[order], np.sort(rng.random(rows))[order]


def tied(rng: np.random.Generator) -> Iterator[Ranking]:
    for y in [0, 1], [1, 0], [1, 1, 0], [0, 1, 0, 1]:
        yield np.array(y), np.full(len(y), 0.5)
    yield np.array([1, 0, 1, 1, 0, 0, 1]), np.array([0.9, 0.7, 0.7, 0.7, 0.2, 0.9, 0.2])
    yield np.array([1, 1, 0, 1]), np.array([0.6, 0.6, 0.8, 0.1])
    for rows in 12, 300:
        yield data.labels(rng, rows), rng.integers(0, 6, rows) / 5


# Six rows, then one far below them and one far above.
NEAR_Y, NEAR_RANKS = np.array([1, 0, 0, 1, 0, 1, 0, 1]), np.array([5, 0, 4, 1, 2, 3])


def near_ties(gap: float) -> Iterator[Ranking]:
    """With a gap of 0 they are true ties. No grid over the last one's range tells them apart."""
    yield NEAR_Y[:6], 0.5 + gap * NEAR_RANKS
    yield NEAR_Y[:6], gap * 1e-6 * NEAR_RANKS
    yield NEAR_Y, np.append(0.5 + gap * NEAR_RANKS, [-1000, 1000])


def measure(name: str, result: Phrase, card: str) -> Function:
    function = Function(
        getattr(reference, name),
        distinct,
        returns=(result,),
        sizes=(4, 5, 8, 11, 17, 40),
        card=card,
        cards={"changes-input": "in-place-update", "wrong-shape": "broadcast-trap"},
    )

    @function.check("Small rankings, by hand", "手算几个小例子")
    def by_hand(trial: Trial) -> None:
        for y in [0, 0, 1, 1], [0, 1, 0, 1], [1, 0, 1, 0], [0, 0, 1, 0], [1, 1, 1, 0]:
            trial.compare(function, np.array(y), np.array([0.1, 0.4, 0.35, 0.8]))

    @function.check("Tied scores", "并列的得分")
    def ties(trial: Trial) -> None:
        for ranking in tied(trial.rng):
            trial.compare(function, *ranking)

    @function.check("Only the order matters", "只有顺序起作用")
    def any_scale(trial: Trial) -> None:
        for score in NEAR_RANKS - 9.0, 400.0 * NEAR_RANKS - 1000:
            trial.compare(function, NEAR_Y[:6], score)
        for ranking in *near_ties(1e-6), *near_ties(1e-14):
            trial.compare(function, *ranking)

    @function.symptom(MERGED)
    def merges_near_ties(probe: Probe) -> object:
        apart = all(probe.is_right(np.roll(NEAR_Y[:6], k), NEAR_RANKS / 5) for k in range(6))
        merged = any(
            not probe.is_right(*near) and np.isclose(probe(*near), probe.expected(*tie))
            for near, tie in zip(near_ties(1e-14), near_ties(0), strict=True)
        )
        return apart and merged and {"result": result}

    def minds_the_order(probe: Probe, y: np.ndarray, score: np.ndarray) -> bool:
        return bool(abs(probe(y, score) - probe(y[::-1], score[::-1])) > 1e-9)

    @function.symptom(ORDER_OF_TIES)
    def orders_ties(probe: Probe) -> object:
        rng = np.random.default_rng(0)
        only_then = not any(minds_the_order(probe, *distinct(rng, rows)) for rows in (7, 20))
        return (
            only_then and any(minds_the_order(probe, *r) for r in tied(rng)) and {"result": result}
        )

    @function.symptom(WORTH_OF_TIES)
    def miscounts_ties(probe: Probe) -> object:
        rng = np.random.default_rng(0)
        untied = [distinct(rng, rows) for rows in (5, 20, 300)]
        only_then = all(probe.is_right(y, s) and probe.is_right(1 - y, s) for y, s in untied)
        return only_then and not all(probe.is_right(*r) for r in tied(rng)) and {"result": result}

    @function.wrong(REVERSED)
    def lowest_first(y: np.ndarray, score: np.ndarray) -> float:
        return function.reference(y, -score)

    @function.wrong("ties")
    def in_input_order(y: np.ndarray, score: np.ndarray) -> float:
        return function.reference(y, score.argsort(kind="stable").argsort())

    return function


auc = measure("roc_auc", Phrase("AUC", "AUC"), "auc-pairs")
ap = measure("average_precision", Phrase("average precision", "平均精确率"), "ap-not-trapezoid")


@auc.wrong("ties")
def ties_lose(y: np.ndarray, score: np.ndarray) -> float:
    return np.mean(score[y == 1, None] > score[y == 0])


@auc.wrong(THRESHOLDED)
def at_one_half(y: np.ndarray, score: np.ndarray) -> float:
    return reference.roc_auc(y, score >= 0.5)


@auc.wrong(undivided=PAIR_COUNT, all_pairs=PAIR_COUNT, squared=PAIR_COUNT)
def misdivided(y: np.ndarray, score: np.ndarray, **on: bool) -> float:
    n = len(y)
    divisor = 1 if "undivided" in on else n * (n - 1) if "all_pairs" in on else n * n
    return reference.roc_auc(y, score) * y.sum() * (n - y.sum()) / divisor


def curve(y: np.ndarray, score: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The precision, and the recall gained, at each distinct score from the highest down."""
    passes = score >= np.unique(score)[::-1, None]
    return passes @ y / passes.sum(axis=1), np.diff(passes @ y / y.sum(), prepend=0)


@ap.wrong(from_one=TRAPEZOID, from_zero=TRAPEZOID, from_level=TRAPEZOID, from_first=TRAPEZOID)
def trapezoid(y: np.ndarray, score: np.ndarray, **on: bool) -> float:
    precision, gain = curve(y, score)
    starts = {
        "from_one": 1,
        "from_zero": 0,
        "from_level": precision[0],
        "from_first": -precision[0],
    }
    return gain @ (precision + np.append(starts[next(iter(on))], precision[:-1])) / 2


@ap.wrong(TRAPEZOID)
def trapezoid_between_positives(y: np.ndarray, score: np.ndarray) -> float:
    precision, gain = curve(y, score)
    precision, gain = precision[gain > 0], gain[gain > 0]
    return gain @ (precision + np.append(1, precision[:-1])) / 2


@ap.wrong(INTERPOLATED)
def envelope(y: np.ndarray, score: np.ndarray) -> float:
    precision, gain = curve(y, score)
    return gain @ np.maximum.accumulate(precision[::-1])[::-1]


@ap.wrong(EVERY_ROW)
def all_precisions(y: np.ndarray, score: np.ndarray) -> float:
    return curve(y, score)[0].mean()


@ap.wrong(EVERY_ROW)
def divided_by_rows(y: np.ndarray, score: np.ndarray) -> float:
    return reference.average_precision(y, score) * y.mean()


@ap.wrong(UNDIVIDED)
def summed(y: np.ndarray, score: np.ndarray) -> float:
    return reference.average_precision(y, score) * y.sum()
