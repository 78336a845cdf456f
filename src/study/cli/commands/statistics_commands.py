"""`study stats`, `history` and `optimise`."""

from functools import partial

import click

from study.cli import drawing
from study.cli.arguments import complete_item, open_workspace
from study.cli.click_translation import command
from study.cli.output import json_option, print_json, progress_bar, say, show
from study.progress.events import by_time
from study.progress.scheduling.fitting import REVIEWS_NEEDED, TooFew
from study.workspace.optimising import optimise
from study.workspace.statistics import gather_figures


@command(
    "Show where you stand.\n\nWhat to do next, what you would recall today by chapter and "
    "objective, weak items, coding mistakes, the load ahead, and the days studied.",
    "显示学习统计。\n\n包括下一步做什么、各章各目标今天能想起多少、薄弱项、编程错误、"
    "未来的复习量和学习日历。",
)
@json_option
def stats_command(as_json: bool) -> None:
    with open_workspace() as workspace:
        figures = gather_figures(workspace)
    if as_json:
        print_json(figures.study)
    else:
        show(partial(drawing.statistics_view.statistics_lines, figures))


@command("Show all that happened to one item.", "显示某个条目的全部记录。")
@click.argument("id", shell_complete=complete_item)
@json_option
def history_command(id: str, as_json: bool) -> None:
    with open_workspace() as workspace:
        events = sorted(workspace.history(workspace.entry(id).id), key=by_time)
    if as_json:
        print_json(events)
    else:
        show(partial(drawing.history_view.history_lines, events))


@command(
    "Fit the schedule to your own memory.\n\nThe fit is made on the first 80% of your ratings, "
    "and adopted only if it predicts the rest better than the present parameters do.",
    "让复习间隔适应你自己的记忆。\n\n用前 80% 的评级拟合；"
    "只有对其余评级的预测优于现有参数时才会采用。",
)
def optimise_command() -> None:
    with open_workspace() as workspace, progress_bar("Fitting", "正在拟合") as tick:
        fit = optimise(workspace, tick)
    if isinstance(fit, TooFew):
        say(
            f"Too little history: fitting needs {REVIEWS_NEEDED} reviews made on a later day "
            f"than the one before, and you have {fit.reviews}. Nothing has changed.",
            f"记录还太少：拟合需要 {REVIEWS_NEEDED} 次隔日复习，你目前有 {fit.reviews} 次。"
            "未作改动。",
        )
        return
    say(
        f"Fitted on {fit.trained_on:,} reviews. Log loss on the {fit.scored_on:,} after "
        f"them, lower is better:\n  {fit.present_loss:.4f}  present parameters\n"
        f"  {fit.fitted_loss:.4f}  fitted parameters\n"
        f"  {fit.constant_loss:.4f}  a constant guess",
        f"用 {fit.trained_on:,} 次复习拟合，在之后 {fit.scored_on:,} 次复习上的对数损失"
        f"（越低越好）：\n  {fit.present_loss:.4f}  现有参数\n"
        f"  {fit.fitted_loss:.4f}  拟合参数\n  {fit.constant_loss:.4f}  常数预测",
    )
    if fit.better:
        say("The fitted parameters are now in use.", "已采用拟合出的参数。")
    else:
        say("The fit is no better, so nothing has changed.", "拟合结果并不更好，未作改动。")
