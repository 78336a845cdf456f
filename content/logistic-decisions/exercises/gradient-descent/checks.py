import numpy as np

from study.grading.checks import Function, Phrase, Pitfall, Probe, Trial, borrow

data = borrow(__file__, "../../../shared/data.py")
losses = borrow(__file__, "../../../shared/losses.py")
cut_offs = borrow(__file__, "../../../shared/cut_offs.py")
descent = borrow(__file__, "../../../shared/descent.py")
right = borrow(__file__, "reference.py").logistic_gd

Answer = tuple[np.ndarray, np.ndarray]

HISTORY_SHIFTED = Pitfall(
    "history-shifted",
    "Your history holds the loss after each step, so it does not open with ln 2, the loss at "
    "zeros. At what moment in the loop do you measure?",
    "你的 history 记的是每步更新之后的损失，所以第一项不是全零处的损失 ln 2。"
    "你是在循环的哪个时刻计算损失的？",
    "loss-history",
)
HISTORY_LENGTH = Pitfall(
    "history-length",
    "Your history has one entry more than there are steps. Each step has one loss before it: "
    "which entry has no step?",
    "你的 history 比步数多一项。每一步之前各记一个损失：哪一项后面没有对应的更新？",
    "loss-history",
)

gd = Function(
    right,
    descent.example,
    returns=(Phrase("theta", "系数"), Phrase("history", "损失记录")),
    mean=True,
    settings=("rate", "steps"),
    card="fixed-steps",
    cards=losses.CARDS,
)


@gd.check("The first steps by hand", "手算的前几步")
def first_steps(trial: Trial) -> None:
    for steps in 1, 2:
        trial.compare(gd, data.PAIR_Z, data.PAIR_Y, 0.1, steps)


@gd.check("The run record in the notes", "笔记中的运行记录")
def run_record(trial: Trial) -> None:
    trial.compare(gd, data.NOTES_Z, data.NOTES_Y, 0.2, 500)


@gd.check("The default rate and steps", "默认的学习率与步数")
def defaults(trial: Trial) -> None:
    trial.compare(gd, data.NOTES_Z, data.NOTES_Y)


@gd.check("Awkward sizes and labels", "特殊的形状与标签")
def awkward_data(trial: Trial) -> None:
    for Z, y, _ in data.awkward():
        trial.compare(gd, Z, y, 0.3, 3)


@gd.check("Every step is taken", "每一步都要走完")
def every_step(trial: Trial) -> None:
    for run in descent.STANDSTILL, descent.LEAP, descent.REBOUND, descent.CRAWL, descent.RUNAWAY:
        trial.compare(gd, *run)


@gd.check("Logits up to ±1000", "±1000 以内的 logit", extreme=True)
def extreme_logits(trial: Trial) -> None:
    for scale, logit in (60, 990), (1, 990), (10, 33), (10, 25):
        trial.compare(gd, *descent.overshoot(scale, logit))


stalls = descent.add_symptoms(gd, lambda probe, *run: probe(*run)[0])
cut_offs.add_sweep(gd, descent.landings, unless=stalls)


@gd.symptom(descent.STOPS_EARLY)
def history_falls_short(probe: Probe) -> bool:
    def missing(Z: np.ndarray, y: np.ndarray, rate: float, steps: int) -> int:
        return steps - probe(Z, y, rate, steps)[1].size

    usual = missing(data.NOTES_Z, data.NOTES_Y, 0.1, 10)
    settled = max(missing(*descent.STANDSTILL), missing(*descent.LEAP))
    return abs(usual) <= 1 and usual == missing(data.NOTES_Z, data.NOTES_Y, 0.1, 5) < settled


@gd.symptom(HISTORY_SHIFTED)
def history_ends_at_the_final_theta(probe: Probe) -> bool:
    theta, history = probe(data.NOTES_Z, data.SEPARABLE_Y, 0.1, 3)
    final = losses.per_row(data.NOTES_Z @ theta, data.SEPARABLE_Y)[0].mean()
    opens_right = np.isclose(history[0], np.log(2))
    return bool(np.isclose(history[-1], final) and history[0] != history[-1] and not opens_right)


@gd.symptom(losses.CLIPPED, edge=True)
def history_stops_climbing(probe: Probe) -> object:
    def loss_after_one_step(logit: float) -> float:
        # Scaling the features, not the rate, also works on a solution that ignores its rate.
        Z, y, rate, steps = descent.overshoot(np.sqrt(60 * logit), logit)
        return probe(Z, y, rate, steps)[1][-1]

    large, larger, mild, milder = map(loss_after_one_step, (900, 1000, 1.5, 1))
    # A third of the rows are wrong, and one of them costs at least -ln(0.05) under any clip.
    capped = 1 <= abs(large) < np.inf and abs(large - larger) < 1e-9 * abs(large)
    return capped and mild != milder and {"loss": float(larger)}


@gd.wrong(
    **descent.SWITCHES,
    shifted=HISTORY_SHIFTED,
    padded=HISTORY_LENGTH,
    half_loss=losses.MISSING_TERM,
    all_pairs=losses.BROADCAST,
    two_intercepts=losses.EXTRA_INTERCEPT,
)
def flawed(
    Z: np.ndarray,
    y: np.ndarray,
    rate: float = 0.1,
    steps: int = 300,
    *,
    shifted: bool = False,
    padded: bool = False,
    half_loss: bool = False,
    all_pairs: bool = False,
    two_intercepts: bool = False,
    **switches: bool,
) -> Answer:
    Z = data.with_intercept(Z) if two_intercepts else Z
    thetas = descent.path(Z, y, rate, steps, **switches)
    measured = thetas if padded else thetas[1:] if shifted else thetas[:-1]
    labels = y[:, None] if all_pairs else y
    row_switches = {"positives_only": half_loss, "negated": switches.get("negated", False)}
    history = [losses.per_row(Z @ t, labels, **row_switches)[0].mean() for t in measured]
    return thetas[-1], np.array(history)


@gd.wrong("ignores-argument")
def fixed_rate(Z: np.ndarray, y: np.ndarray, rate: float = 0.1, steps: int = 300) -> Answer:
    return right(Z, y, 0.1, steps)


@gd.wrong("constant-factor")
def doubled(Z: np.ndarray, y: np.ndarray, rate: float = 0.1, steps: int = 300) -> Answer:
    return right(Z, y, 2 * rate, steps)


@gd.wrong("stops-early")
def stops(Z: np.ndarray, y: np.ndarray, rate: float = 0.1, steps: int = 300) -> Answer:
    settled = np.flatnonzero(np.abs(np.diff(right(Z, y, rate, steps)[1])) < 1e-12)
    return right(Z, y, rate, settled[0] + 1 if settled.size else steps)


@gd.wrong("hidden-penalty")
def capped(Z: np.ndarray, y: np.ndarray, rate: float = 0.1, steps: int = 300) -> Answer:
    theta, history = right(Z, y, rate, steps)
    return np.clip(theta, -100, 100), history
