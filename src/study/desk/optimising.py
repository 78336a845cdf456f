"""Fitting the schedule to the learner, and adopting the fit only if it predicts better."""

from study.desk.desk import Desk
from study.progress.events import Fitting, after_all, new_id
from study.progress.fitting import TooFew, Trial, try_fitting
from study.progress.ledger import histories, parameters_of
from study.progress.schedule import steps_of
from study.ticker import Ticker, silent, stage


def optimise(desk: Desk, tick: Ticker = silent) -> Trial | TooFew:
    log, starts_at = desk.log, desk.settings.day_starts_at
    items = histories(log, desk.log.aliases(), log.items(), log.size(), stage(tick, 0, 0.4))
    trial = try_fitting((steps_of(events, starts_at) for _, events in items), parameters_of(log))
    if isinstance(trial, Trial) and trial.better:
        at = after_all(log.every(Fitting))
        desk.record(Fitting(id=new_id(), at=at, parameters=trial.parameters))
        desk.catch_up(stage(tick, 0.6, 1))
    return trial
