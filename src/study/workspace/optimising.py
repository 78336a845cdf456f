"""Fitting the schedule to the learner, and adopting the fit only if it predicts better."""

from study.index.standings import histories, parameters_of
from study.progress.events import Fitting, after_all, new_id
from study.progress.scheduling.fitting import TooFew, Trial, try_fitting
from study.progress.scheduling.replay import steps_of
from study.ticker import Ticker, silent, stage
from study.workspace.workspace import Workspace


def optimise(workspace: Workspace, tick: Ticker = silent) -> Trial | TooFew:
    log, starts_at = workspace.log, workspace.settings.day_starts_at
    items = histories(log, workspace.log.aliases(), log.items(), log.size(), stage(tick, 0, 0.4))
    trial = try_fitting((steps_of(events, starts_at) for _, events in items), parameters_of(log))
    if isinstance(trial, Trial) and trial.better:
        at = after_all(log.every(Fitting))
        workspace.record(Fitting(id=new_id(), at=at, parameters=trial.parameters))
        workspace.catch_up(stage(tick, 0.6, 1))
    return trial
