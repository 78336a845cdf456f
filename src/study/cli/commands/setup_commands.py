"""`study focus`, `settings` and `completion`."""

import click
from click.shell_completion import shell_complete

from study.cli.arguments import complete_chapter, open_workspace
from study.cli.click_translation import command, flag, option
from study.cli.output import at_terminal, say
from study.external_editor import open_in_editor
from study.files import write_text
from study.home import find_home
from study.language import counted, tr
from study.render.markdown.title import plain_line
from study.settings import Settings, as_toml, read_settings
from study.views.sentences.focus_phrases import builds_on, reach_sentence
from study.views.sentences.phrases import COURSE_IS_AWAY
from study.workspace.teaching.focus import end_focus, focus_progress, not_begun_before, set_focus
from study.workspace.typed_dates import read_deadline
from study.workspace.workspace import Workspace


@command(
    "Show the settings and where your files are.\n\n"
    "The settings file is written, with the defaults, if there is none.",
    "显示各项设置以及文件的存放位置。\n\n设置文件不存在时，会按默认值生成一份。",
)
@flag("--edit", "Open them in $EDITOR.", "用 $EDITOR 打开设置文件。")
def settings_command(edit: bool) -> None:
    home = find_home()
    if not home.settings.exists():
        write_text(home.settings, as_toml(Settings()))
    if edit and at_terminal():
        open_in_editor(home.settings)
    say(as_toml(read_settings(home.settings)))
    say(f"# This file: {home.settings}", f"# 设置文件：{home.settings}")
    say(f"# Progress, backups and code: {home.data}", f"# 进度、备份和代码：{home.data}")


@command(
    "Print the script that completes commands and ids.\n\n\b\nFor example, in ~/.bashrc:\n"
    '  eval "$(study completion bash)"',
    "输出命令和 id 的自动补全脚本。\n\n\b\n例如在 ~/.bashrc 中加入：\n"
    '  eval "$(study completion bash)"',
)
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion_command(context: click.Context, shell: str) -> None:
    shell_complete(context.find_root().command, {}, "study", "_STUDY_COMPLETE", f"{shell}_source")


@command(
    "Take new material from one chapter first.\n\nIts core comes before the rest of it. Reviews "
    "from other chapters go on. Alone, shows the focus that holds.",
    "主攻一章：新内容优先来自这一章。\n\n先学核心，再学其余部分；其他章节的复习照常进行。"
    "不带参数时显示当前的主攻章节。",
)
@click.argument("chapter", required=False, shell_complete=complete_chapter)
@option(
    "--by",
    "Add reviews so as to know it on this day, as YYYY-MM-DD.",
    "增加复习，以便在这一天掌握它，格式为 YYYY-MM-DD。",
    metavar="DATE",
)
@flag("--none", "End the focus.", "取消主攻章节。", name="ending")
def focus_command(chapter: str | None, by: str | None, ending: bool) -> None:
    if chapter and ending:
        raise click.UsageError(
            tr("Give a chapter or --none, not both.", "章节和 --none 只能二选一。")
        )
    if by is not None and not chapter:
        raise click.UsageError(tr("--by needs a chapter.", "--by 需要指定章节。"))
    with open_workspace() as workspace:
        if ending:
            end_focus(workspace)
        elif chapter is not None:
            set_focus(workspace, chapter, None if by is None else read_deadline(workspace, by))
        say(_description(workspace))
        if chapter and (titles := not_begun_before(workspace, chapter)):
            say(builds_on(titles))


def _description(workspace: Workspace) -> str:
    focus, progress = workspace.focus(), focus_progress(workspace)
    if focus is None:
        return tr(
            "No chapter is in focus: new material comes in the order of the course.",
            "没有主攻章节：新内容按课程顺序出现。",
        )
    if focus.chapter in workspace.catalogue.put_away():
        waits = tr(f"The focus on {focus.chapter} waits.", f"主攻章节 {focus.chapter} 暂不生效。")
        return f"{waits}\n{COURSE_IS_AWAY}"
    if progress is None:
        return tr(
            f"The focus is on {focus.chapter}, which is not on this machine, so it has no effect.",
            f"主攻章节是 {focus.chapter}，但这台电脑上没有这一章，因此不起作用。",
        )
    title, id = plain_line(progress.title), progress.chapter
    if progress.core_left:
        left = counted(progress.core_left, "item", "项")
        state = tr(f"Its core comes first: {left} to go.", f"先学核心，还剩 {left}。")
    elif progress.has_new:
        state = tr("New material comes from it first.", "新内容优先来自这一章。")
    else:
        state = tr(
            f"Nothing in it is new. `study test {id}` tests you on it.",
            f"本章已没有新内容，可用 `study test {id}` 自测。",
        )
    if progress.outlook:
        state += f"\n{reach_sentence(progress.outlook)}"
    return tr(f"In focus: {title} ({id})\n{state}", f"主攻章节：{title}（{id}）\n{state}")
