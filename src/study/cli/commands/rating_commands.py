"""`study rate`, `undo`, `rest`, `suspend` and `resume`."""

import click

from study.cli.arguments import complete_any_id, complete_item, mention_open_match, open_workspace
from study.cli.click_translation import command, option
from study.cli.output import remark, say
from study.cli.rating_dialogue import LetterChoice, rated_message
from study.language import counted
from study.progress.events import Letter, now
from study.views.sentences.phrases import MEANINGS, comes_back
from study.workspace import ratings
from study.workspace.typed_dates import read_time

_LETTERS_HELP = "\n\n\b" + "".join(f"\n{letter}  {meaning}" for letter, meaning in MEANINGS.items())


@command("Record work done on paper.", "记录在纸上完成的复习。", more=_LETTERS_HELP)
@click.argument("id", shell_complete=complete_item)
@click.argument("letter", type=LetterChoice(), metavar="A|B|C")
@option(
    "--at",
    "When it was done, such as 2026-10-12T09:00.",
    "完成的时间，如 2026-10-12T09:00。",
    metavar="TIME",
)
def rate_command(id: str, letter: Letter, at: str | None) -> None:
    with open_workspace() as workspace:
        moment = None if at is None else read_time(workspace, at)
        rated = ratings.rate(workspace, workspace.item(id), letter, at=moment)
        say(rated_message(workspace, rated))
        mention_open_match(workspace, rated.rating.item)
        if moment and (moment - now()).days > 0:
            remark(
                "That time is in the future, so the item stays in the queue. "
                "`study undo` takes the rating back.",
                "这个时间还没到，所以该条目仍留在队列里。可以用 `study undo` 撤销。",
            )


@command(
    "Take back the last rating.\n\nRepeat it to go further back.",
    "撤销上一次评级。\n\n重复运行可以继续往前撤销。",
)
def undo_command() -> None:
    with open_workspace() as workspace:
        rating = ratings.undo_last(workspace)
        when = f"{rating.at:%Y-%m-%d %H:%M}"
        say(
            f"Took back the {rating.rating} given to {rating.item} at {when}.",
            f"已撤销 {rating.item} 在 {when} 的评级 {rating.rating}。",
        )


@command(
    "Keep an item out of the queue for some days.\n\nIt then comes back by itself. "
    "Rating it ends the rest.",
    "把一个条目搁置几天。\n\n到时它会自动回到队列；其间给它评级就会结束搁置。",
)
@click.argument("id", shell_complete=complete_item)
@option(
    "--days",
    "How many; 7 unless given.",
    "搁置的天数，默认 7 天。",
    type=click.IntRange(1, 365),
    default=ratings.REST_DAYS,
    metavar="N",
)
def rest_command(id: str, days: int) -> None:
    with open_workspace() as workspace:
        id = workspace.entry(id).id
        back = comes_back(ratings.rest(workspace, id, days), workspace.today())
        say(f"{id} is at rest, {back}", f"已搁置 {id}，{back}")


@command(
    "Keep items, or whole chapters, out of the queue.\n\nTheir history stays.",
    "暂停条目或整章，使其不再进入队列。\n\n学习记录会保留。",
)
@click.argument("ids", nargs=-1, required=True, shell_complete=complete_any_id)
def suspend_command(ids: tuple[str, ...]) -> None:
    items = _set_suspended(ids, suspended=True)
    say(f"Suspended {items}.", f"已暂停 {items}。")


@command("Bring suspended items back.", "恢复已暂停的条目。")
@click.argument("ids", nargs=-1, required=True, shell_complete=complete_any_id)
def resume_command(ids: tuple[str, ...]) -> None:
    items = _set_suspended(ids, suspended=False)
    say(f"Resumed {items}.", f"已恢复 {items}。")


def _set_suspended(ids: tuple[str, ...], *, suspended: bool) -> str:
    with open_workspace() as workspace:
        items = [e.id for e in workspace.entries_named(ids) if e.standing.suspended != suspended]
        ratings.suspend(workspace, items, suspended=suspended)
    return counted(len(items), "item", "项")
