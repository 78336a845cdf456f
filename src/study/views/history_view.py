"""One item's history, and an attempt's code beside the reference."""

import difflib
from collections.abc import Sequence

from rich.text import Text

from study.language import tr
from study.progress import events
from study.render.markdown.title import plain_line
from study.render.palette import Palette
from study.views.layout import marked, paragraph
from study.views.mastery_view import letter_colour
from study.views.sentences.phrases import MEANINGS


def history_lines(history: Sequence[events.Event], width: int, palette: Palette) -> list[Text]:
    undone = {event.target for event in history if isinstance(event, events.Undo)}
    lines = []
    for event in sorted(history, key=events.by_time):
        if text := describe(event):
            colour = _colour(event, palette)
            if event.id in undone:
                text, colour = text + tr(" (undone)", "（已撤销）"), palette.muted
            lines += marked(f"{event.at:%Y-%m-%d %H:%M}  ", palette.muted, text, width, colour)
        if isinstance(event, events.Rating) and event.response:
            lines += _response_lines(event.response, width, palette)
    return lines or paragraph(tr("Not studied yet.", "还没有学习记录。"), width, palette.muted)


def _response_lines(response: events.Response, width: int, palette: Palette) -> list[Text]:
    marks = {True: ("✓", palette.good), False: ("✗", palette.bad), None: (" ", "")}
    typed = f"“{' '.join(response.text.split())}”"
    rows = [(marks[response.right], typed)] if response.text else []
    rows += [(marks[True], plain_line(point)) for point in response.ticked]
    rows += [(marks[False], plain_line(point)) for point in response.missed]
    # Under the letter, where there is room for that.
    indent = " " * (18 if width >= 60 else 2)
    return [
        line
        for (mark, colour), text in rows
        for line in marked(f"{indent}{mark}  ", colour, text, width)
    ]


def describe(event: events.Event) -> str:
    match event:
        case events.Rating(rating=letter, practice=True):
            return f"{letter}  {MEANINGS[letter]}{tr(', in practice', '（加练）')}"
        case events.Rating(rating=letter):
            return f"{letter}  {MEANINGS[letter]}"
        case events.Attempt(ready_made=True):
            return tr("✓  passed with ready-made code", "✓  用现成的实现通过")
        case events.Attempt(passed=True, planted=line) if line:
            return tr(f"✓  mended a planted bug: {line}", f"✓  改正了埋下的错误：{line}")
        case events.Attempt(passed=True):
            return tr("✓  passed", "✓  通过")
        case events.Attempt(problem="ungraded"):
            return tr("wrote it, and compared it with the notes", "默写后与笔记对照")
        case events.ExampleCall(code=code, withdrawn=False):
            return tr(f"gave an example call: {code}", f"给出调用示例：{code}")
        case events.ExampleCall(code=code):
            return tr(f"took back an example call: {code}", f"撤回调用示例：{code}")
        case events.Acceptance(withdrawn=False):
            return tr("accepted a solution as right too", "认可自己的写法也对")
        case events.Acceptance():
            return tr("took back an accepted solution", "撤回对自己写法的认可")
        case events.Attempt(mistakes=mistakes):
            return "  ".join([tr("✗  did not pass", "✗  未通过"), *mistakes])
        case events.Explanation(text=text):
            return f"“{text}”"
        case events.Peek(repair=True):
            return tr("opened the repair of a line", "看了出错行的改法")
        case events.Peek(what="hint"):
            return tr("opened a hint", "看了提示")
        case events.Peek(what="section"):
            return tr("opened its section", "看了相关小节")
        case events.Peek():
            return tr("opened the reference", "看了参考实现")
        case events.Reminder():
            return tr("put in that day's queue", "加入当天的队列")
        case events.Rest(days=days):
            return tr(f"put to rest for {days} days", f"搁置 {days} 天")
        case events.Suspension(suspended=suspended):
            return tr("suspended", "暂停") if suspended else tr("resumed", "恢复")
        case events.Rename(if_unused=False):
            return tr("edited in the notes", "在笔记中被修改")
    return ""


def _colour(event: events.Event, palette: Palette) -> str:
    if isinstance(event, events.Rating):
        return letter_colour(event.rating, palette)
    if isinstance(event, events.Attempt) and event.problem != "ungraded":
        return palette.good if event.passed else palette.bad
    return ""


def difference_lines(code: str, reference: str, width: int, palette: Palette) -> list[Text]:
    yours, theirs = tr("yours", "你的代码"), tr("reference", "参考实现")
    changes = difflib.unified_diff(
        code.splitlines(), reference.splitlines(), yours, theirs, lineterm="", n=1000
    )
    colours = {"-": palette.warning, "+": palette.good}
    lines = []
    for change in changes:
        if not change.startswith("@@"):
            colour = colours.get(change[0], "")
            lines += marked(change[0], colour, change[1:], width, colour)
    return lines or paragraph(tr("The two are the same.", "两者完全相同。"), width)
