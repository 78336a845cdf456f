"""`study optimise`: fitting the schedule to the learner's own ratings."""

from study.progress.events import Fitting, after_all
from study.progress.scheduling.fitting import ScoredFit, TooFew, try_fitting
from study.progress.scheduling.memory import parameters_in
from study.progress.scheduling.replay import steps_of
from study.ticker import Ticker, silent, stage
from study.workspace.workspace import Workspace


def optimise(workspace: Workspace, tick: Ticker = silent) -> ScoredFit | TooFew:
    """Adopts the fit only if it predicts better than the present parameters."""
    log, starts_at = workspace.log, workspace.settings.day_starts_at
    items, fittings = log.histories(log.keys(), tick=stage(tick, 0, 0.4)), log.every(Fitting)
    fit = try_fitting((steps_of(events, starts_at) for _, events in items), parameters_in(fittings))
    if isinstance(fit, ScoredFit) and fit.better:
        log.append(Fitting.new("", after_all(fittings), parameters=fit.parameters))
        workspace.catch_up(stage(tick, 0.6, 1))
    return fit
