import numpy as np

from study.grading.checks import Function, Phrase, Pitfall, Probe, Trial, borrow

data = borrow(__file__, "../../../shared/data.py")
losses = borrow(__file__, "../../../shared/losses.py")
reference = borrow(__file__, "reference.py")

SWAPPED = Pitfall(
    "weights-swapped",
    "Your {result} is right with w0 and w1 exchanged. Which rows does w1 belong to?",
    "把 w0 和 w1 对调，你的{result}就对了。w1 是哪一类样本的权重？",
    "weighted-loss",
)
BY_TOTAL_WEIGHT = Pitfall(
    "wrong-divisor",
    "Your {result} is divided by the total weight. That is a weighted average; what does this "
    "task divide by?",
    "你的{result}除以了权重之和，那是加权平均。本题要求除以什么？",
    "weighted-loss",
)
TRUNCATED = Pitfall(
    "integer-truncation",
    "Your weights lose their fractions. What type has an array that is made in the likeness of y?",
    "权重的小数部分丢了。照着 y 创建出来的数组是什么类型？",
    "float-perturbation",
)
WEIGHTED_AGAIN = Pitfall(
    "weights-swapped",
    "With w0 and w1 this way round, you apply the weights a second time. If w1 is the larger, "
    "should p be above q, or below it?",
    "w0 和 w1 这样放，等于又加权了一次。w1 较大时，p 该比 q 大还是小？",
    "unweight-probability",
)
NOT_NORMALISED = Pitfall(
    "not-normalised",
    "You rescale the probability, or return the odds. The weights multiply the odds: how do "
    "you get from odds back to a probability?",
    "你直接缩放了概率，或者返回的是几率。权重乘的是几率：怎样从几率回到概率？",
    "unweight-probability",
)
CLIPPED = Pitfall(
    "clipped",
    "Near 0 or 1, different values of q give you the same probability. q is never 0 or 1: does "
    "the formula need a clip?",
    "q 接近 0 或 1 时，不同的 q 得到了同一个概率。q 不会取到 0 或 1：这个公式真的需要截断吗？",
    "clipping-hides",
)


def weights(rng: np.random.Generator) -> list[float]:
    """Clearly unequal, and not whole."""
    pair = [rng.uniform(1.1, 1.9), rng.uniform(3.1, 3.9)]
    return rng.permutation(pair).round(2).tolist()


weighted = Function(
    reference.weighted_loss_grad,
    lambda rng, rows: (*data.ordinary(rng, rows), *weights(rng)),
    returns=(Phrase("loss", "损失"), Phrase("gradient", "梯度")),
    mean=True,
    settings=("w0", "w1"),
    card="weighted-loss",
    cards=losses.CARDS,
)


@weighted.check("At zeros, by hand", "手算全零处的值")
def by_hand(trial: Trial) -> None:
    for w0, w1 in (1.0, 2.0), (1, 1), (0.25, 50.0):
        trial.compare(weighted, data.PAIR_Z, data.PAIR_Y, np.zeros(2), w0, w1)


losses.add_loss_checks(weighted, 1.25, 2.5)
weighted.symptom(losses.HIDDEN_PENALTY)(lambda probe: losses.has_a_penalty(probe, 1.25, 2.5))


@weighted.wrong(**losses.ROW_SWITCHES, swapped=SWAPPED, by_total=BY_TOTAL_WEIGHT, whole=TRUNCATED)
def flawed(
    Z: np.ndarray,
    y: np.ndarray,
    theta: np.ndarray,
    w0: float,
    w1: float,
    swapped: bool = False,
    by_total: bool = False,
    whole: bool = False,
    **row_switches: bool,
) -> tuple[float, np.ndarray]:
    weight = np.where(y != swapped, w1, w0).astype(int if whole else float)
    divisor = weight.sum() if by_total else len(y)
    loss, slope = losses.per_row(Z @ theta, y, **row_switches)
    return weight @ loss / divisor, Z.T @ (weight * slope) / divisor


unweight = Function(
    reference.unweight,
    lambda rng, size: (rng.uniform(0.05, 0.95, size), *weights(rng)),
    returns=(Phrase("probability", "概率"),),
    settings=("w0", "w1"),
    card="unweight-probability",
)


@unweight.check("Single numbers", "单个数值")
def single_numbers(trial: Trial) -> None:
    trial.compare(unweight, 2 / 3, 1.0, 2.0)
    trial.compare(unweight, 0.3, 3, 3)
    trial.compare(unweight, 0.9, 0.02, 0.01)


@unweight.check("Near 0 and 1", "接近 0 和 1")
def near_the_ends(trial: Trial) -> None:
    trial.compare(unweight, np.array([1e-7, 0.5, 1 - 1e-7]), 1.0, 20.0)
    trial.compare(unweight, np.array([1e-7]), 20.0, 1.0)


@unweight.symptom(CLIPPED, edge=True)
def levels_off(probe: Probe) -> bool:
    tiny = np.array([1e-12, 1e-13])
    ends = probe(tiny, 20.0, 1.0), 1 - probe(1 - tiny, 1.0, 20.0)
    return any(1e-8 < near == nearer < 0.5 for near, nearer in ends)


@unweight.wrong(swapped=WEIGHTED_AGAIN, rescaled=NOT_NORMALISED, odds=NOT_NORMALISED)
def misweighted(
    q: np.ndarray,
    w0: float,
    w1: float,
    swapped: bool = False,
    rescaled: bool = False,
    odds: bool = False,
) -> np.ndarray:
    positive = q * (w1 / w0 if swapped else w0 / w1)
    return positive / (1 if rescaled else 1 - q if odds else positive + 1 - q)
