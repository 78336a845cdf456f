import numpy as np

from study.grading.checks import Function, Phrase, Pitfall, Probe, Trial, borrow

reference = borrow(__file__, "reference.py")

LOSS_ADDED = Pitfall(
    "sign-flipped",
    "In your {result} a loss counts as income. `loss` is given as a positive number: what does "
    "it do to the return?",
    "在你的{result}里，亏损被算成了收入。loss 是以正数给出的：它对收益起什么作用？",
    "expected-return",
)
COST_ADDED = Pitfall(
    "sign-flipped",
    "In your {result} a higher cost makes the trade look better. Which way should it work?",
    "在你的{result}里，成本越高，交易反而越划算。成本该起什么作用？",
    "expected-return",
)
SWAPPED = Pitfall(
    "outcomes-swapped",
    "Your {result} is right with gain and loss exchanged. Which outcome has probability p?",
    "把 gain 和 loss 对调，你的{result}就对了。概率为 p 的是哪种结果？",
    "expected-return",
)
COST_MISPLACED = Pitfall(
    "cost-misplaced",
    "Your {result} pays the cost on one outcome only, or pays it twice. How often is it paid, "
    "and when?",
    "你的{result}只在一种结果下付成本，或者付了两次。成本要付几次？什么情况下付？",
    "expected-return",
)
COMPLEMENT = Pitfall(
    "outcomes-swapped",
    "You found the chance of losing at which the trade breaks even. Which outcome has "
    "probability p?",
    "你求出的是盈亏平衡时亏损的概率。概率为 p 的是哪种结果？",
    "break-even",
)
CAPPED = Pitfall(
    "clipped",
    "Your {result} is cut off at {limit}. What would a value beyond it have told you about "
    "the trade?",
    "你的{result}在 {limit} 处被截断了。超出这个范围的值，本来能告诉你关于这笔交易的什么信息？",
    "break-even",
)
EVEN_ODDS = Pitfall(
    "ignores-argument",
    "Your threshold is 0.5 whatever the stakes. If a win pays ten times what a loss costs, must "
    "you win half of the time?",
    "无论盈亏金额是多少，你的阈值都是 0.5。如果赚一次抵得上亏十次，还需要一半的胜率吗？",
    "break-even",
)
SWITCHES = {
    "loss_added": LOSS_ADDED,
    "cost_added": COST_ADDED,
    "swapped": SWAPPED,
    "on_a_win": COST_MISPLACED,
    "on_a_loss": COST_MISPLACED,
    "twice": COST_MISPLACED,
}
STAKES = ("gain", "loss", "cost")


def stakes(rng: np.random.Generator) -> list[float]:
    """A gain and a loss that are clearly unequal, and a cost below both."""
    amounts = rng.permutation([rng.uniform(1, 2), rng.uniform(3, 5)])
    return np.append(amounts, rng.uniform(0.1, 0.4)).round(2).tolist()


def outcomes(gain: float, loss: float, cost: float, **on: bool) -> tuple[float, float]:
    """The net result of a win and of a loss, with the mistakes of SWITCHES."""
    gain, loss = (loss, gain) if "swapped" in on else (gain, loss)
    cost *= (-1 if "cost_added" in on else 1) * (2 if "twice" in on else 1)
    lost = loss if "loss_added" in on else -loss
    if "on_a_win" in on:
        return gain - cost, lost
    return gain - cost * ("on_a_loss" not in on), lost - cost


value = Function(
    reference.expected_return,
    lambda rng, size: (rng.random(size), *stakes(rng)),
    returns=(Phrase("expected return", "期望收益"),),
    settings=STAKES,
    card="expected-return",
)


@value.check("Single trades, by hand", "手算单笔交易")
def single_trades(trial: Trial) -> None:
    for p in 0.6, 0.1, 0.0, 1.0:
        trial.compare(value, p, 2.0, 1.0, 0.1)
    trial.compare(value, 0.5, 3, 5, 0)
    trial.compare(value, np.array([0.55]), 0.0213, 0.0171, 0.00037)


@value.symptom(CAPPED)
def never_negative(probe: Probe) -> object:
    hopeless, good = probe(np.array([0.1, 0.2]), 2.0, 1.0, 0.1), np.array([0.8, 0.9])
    capped = not hopeless.any() and probe.is_right(good, 2.0, 1.0, 0.1)
    return capped and {"result": value.returns[0], "limit": 0}


@value.wrong(**SWITCHES)
def flawed_value(p: np.ndarray, gain: float, loss: float, cost: float, **on: bool) -> np.ndarray:
    won, lost = outcomes(gain, loss, cost, **on)
    return p * won + (1 - p) * lost


threshold = Function(
    reference.break_even,
    lambda rng, _: tuple(stakes(rng)),
    returns=(Phrase("threshold", "阈值"),),
    settings=STAKES,
    card="break-even",
)


@threshold.check("By hand", "手算")
def by_hand(trial: Trial) -> None:
    for case in (2.0, 1.0, 0.1), (1, 1, 0), (0.0213, 0.0171, 0.00037):
        trial.compare(threshold, *case)


@threshold.check("A cost above the gain", "成本高于盈利")
def never_pays(trial: Trial) -> None:
    trial.compare(threshold, 1.0, 2.0, 1.5)


@threshold.symptom(EVEN_ODDS)
def always_one_half(probe: Probe) -> bool:
    return all(probe(*case) == 0.5 for case in [(2.0, 1.0, 0.1), (1.0, 4.0, 0.0), (3.0, 3.0, 1.0)])


@threshold.symptom(CAPPED, edge=True)
def never_above_one(probe: Probe) -> object:
    capped = probe(1.0, 2.0, 9.0) == probe(1.0, 2.0, 20.0) == 1 != probe(1.0, 2.0, 0.5)
    return capped and {"result": threshold.returns[0], "limit": 1}


@threshold.wrong(**SWITCHES)
def flawed_threshold(gain: float, loss: float, cost: float, **on: bool) -> float:
    won, lost = outcomes(gain, loss, cost, **on)
    return lost / (lost - won)


@threshold.wrong(COMPLEMENT)
def chance_of_losing(gain: float, loss: float, cost: float) -> float:
    return 1 - reference.break_even(gain, loss, cost)


@threshold.wrong("clipped")
def capped(gain: float, loss: float, cost: float) -> float:
    return min(1, reference.break_even(gain, loss, cost))
