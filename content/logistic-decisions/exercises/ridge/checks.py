import numpy as np

from study.grading.checks import Function, Phrase, Pitfall, Probe, Trial, borrow

data = borrow(__file__, "../../../shared/data.py")
losses = borrow(__file__, "../../../shared/losses.py")
reference = borrow(__file__, "reference.py")

PENALISED_INTERCEPT = Pitfall(
    "penalised-intercept",
    "Your {result} penalises theta[0] as well. The intercept only sets the base rate: should "
    "it be pulled towards even odds?",
    "你的{result}把 theta[0] 也惩罚了。截距只决定基准比例：有理由把它往五五开拉吗？",
    "unpenalised-intercept",
)
NEVER_ZERO = Pitfall(
    "hidden-penalty",
    "With lam = 0 you still penalise the slopes. Is 0 taken for a missing value, or raised to "
    "some minimum?",
    "lam = 0 时你仍然在惩罚斜率。是不是把 0 当成了没有传值，或者给 lam 设了下限？",
    "ridge-gradient",
)
SUMMED = Pitfall(
    "sum-not-mean",
    "The data's part of your {result} is n times too large, where n is the number of rows. The "
    "loss is a mean: where did 1/n go?",
    "你的{result}中，数据项大了 n 倍（n 是行数）。损失是平均值：1/n 去哪儿了？",
    "mean-loss",
)
DATA_NEGATED = Pitfall(
    "sign-flipped",
    "The data's part of your {result} has the wrong sign. Are you minimising the "
    "log-likelihood, or its negative?",
    "你的{result}中，数据项的符号反了。你要最小化的是对数似然，还是它的相反数？",
    "nll-sign",
)
PENALTY_NEGATED = Pitfall(
    "sign-flipped",
    "The penalty enters your {result} with the wrong sign, so it rewards large slopes.",
    "惩罚项在你的{result}里符号反了，变成了奖励大的斜率。",
    "ridge-gradient",
)
PENALTY_SCALED = Pitfall(
    "constant-factor",
    "The penalty's part of your {result} is out by a factor of 2. Where is the half, and what "
    "happens to it when you differentiate a square?",
    "你的{result}中，惩罚项差了 2 倍。1/2 应该在哪里？对平方求导之后它还在吗？",
    "ridge-gradient",
)
LOG_BASE = Pitfall(
    "constant-factor",
    "The data's part of your {result} is out by a constant. In which base is your logarithm?",
    "你的{result}中，数据项差了一个常数倍。你的对数以什么为底？",
    "mean-loss",
)
PENALTY_AVERAGED = Pitfall(
    "wrong-divisor",
    "In your {result} the penalty is divided by the number of rows. Which part is a mean over "
    "the rows, and which is not?",
    "你的{result}把惩罚项也除以了行数。哪一项是对各行取平均，哪一项不是？",
    "ridge-gradient",
)
NO_ROWS = Pitfall(
    "sum-not-mean",
    "Your lam is n times too large. scikit-learn sums the rows' losses, and you average them: "
    "where did 1/n go?",
    "你的 lam 大了 n 倍。scikit-learn 对各行损失求和，而你取的是平均：1/n 去哪儿了？",
    "c-and-lambda",
    hides=("ignores-argument",),
)
C_INVERTED = Pitfall(
    "c-inverted",
    "Your lam grows with C. Which term does C multiply, and so does a large C penalise more, "
    "or less?",
    "你的 lam 随 C 增大而增大。C 乘的是哪一项？C 越大，惩罚是越强还是越弱？",
    "c-and-lambda",
)
N_INVERTED = Pitfall(
    "n-inverted",
    "Your lam grows with n. With C fixed, do more rows give the penalty more say, or less?",
    "你的 lam 随 n 增大而增大。C 不变时，数据越多，惩罚项的分量是越重还是越轻？",
    "c-and-lambda",
)

ridge = Function(
    reference.ridge_loss_grad,
    lambda rng, rows: (*data.ordinary(rng, rows), round(rng.uniform(0.3, 3), 2)),
    returns=(Phrase("loss", "损失"), Phrase("gradient", "梯度")),
    mean=True,
    settings=("lam",),
    card="ridge-gradient",
    cards=losses.CARDS,
)


@ridge.check("With and without a penalty", "有惩罚与无惩罚")
def by_hand(trial: Trial) -> None:
    for lam in 0.5, 0.0, 1e-4, 20:
        trial.compare(ridge, data.PAIR_Z, data.PAIR_Y, np.array([1.0, 2.0]), lam)


# A small lam, so that the penalty on a large theta does not drown the rest.
losses.add_loss_checks(ridge, 1e-3)


@ridge.symptom(NEVER_ZERO, edge=True)
def penalises_at_zero(probe: Probe) -> bool:
    return losses.has_a_penalty(probe, 0.0)


@ridge.wrong(
    **losses.ROW_SWITCHES,
    intercept=PENALISED_INTERCEPT,
    last_exempt=PENALISED_INTERCEPT,
    summed=SUMMED,
    likelihood=DATA_NEGATED,
    in_bits=LOG_BASE,
    rewarded=PENALTY_NEGATED,
    doubled=PENALTY_SCALED,
    halved=PENALTY_SCALED,
    averaged=PENALTY_AVERAGED,
)
def flawed(
    Z: np.ndarray, y: np.ndarray, theta: np.ndarray, lam: float, **on: bool
) -> tuple[float, np.ndarray]:
    n = len(y)
    loss, slope = losses.per_row(Z @ theta, y, **{s: s in on for s in losses.ROW_SWITCHES})
    on_data = {"summed": n, "likelihood": -1, "in_bits": 1 / np.log(2)}
    on_penalty = {"rewarded": -1, "doubled": 2, "halved": 0.5, "averaged": 1 / n}
    scale = np.prod([on_data.get(switch, 1) for switch in on])
    lam *= np.prod([on_penalty.get(switch, 1) for switch in on])
    penalised = theta if "intercept" in on else np.append(0, theta[1:])
    penalised = np.append(theta[:-1], 0) if "last_exempt" in on else penalised
    return (
        scale * loss.mean() + lam / 2 * penalised @ penalised,
        scale * Z.T @ slope / n + lam * penalised,
    )


conversion = Function(
    reference.lam_from_c,
    lambda rng, rows: (round(rng.uniform(0.1, 5), 2), rows),
    returns=(Phrase("lam", "惩罚系数"),),
    settings=("C", "n"),
    card="c-and-lambda",
)


@conversion.check("Small and large C", "很小和很大的 C")
def range_of_c(trial: Trial) -> None:
    for C, n in (1.0, 20), (2, 5), (1e-4, 3), (100.0, 1), (0.3, 10_000):
        trial.compare(conversion, C, n)


@conversion.wrong(no_rows=NO_ROWS, times_c=C_INVERTED, times_n=N_INVERTED)
def misconverted(
    C: float, n: int, no_rows: bool = False, times_c: bool = False, times_n: bool = False
) -> float:
    return (C if times_c else 1 / C) * (1 if no_rows else n if times_n else 1 / n)
