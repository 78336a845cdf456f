"""The end of a sitting, and the result of a chapter's test."""

from collections.abc import Sequence
from itertools import groupby

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from study.language import counted, tr
from study.progress.events import LETTERS
from study.render.markdown.document import render
from study.render.markdown.title import plain_line
from study.render.palette import Palette
from study.render.wrap import wrap
from study.text import printable
from study.views.layout import (
    bulleted,
    fitted,
    hanging,
    marked,
    paragraph,
    parted,
    side_by_side,
    titled,
)
from study.views.mastery_view import letter_text
from study.views.sentences.phrases import first_few
from study.views.sentences.plan_phrases import amounts, plan_in_words
from study.workspace.assessment.chapter_test import ChapterResult
from study.workspace.assessment.summary import Miss, Summary

_MOST_MISSES, _MOST_SECTIONS, _WHY_ROWS = 20, 6, 5


def summary_lines(summary: Summary, width: int, palette: Palette) -> list[Text]:
    letters = summary.letters
    rated = counted(letters.total(), "rating", "次评级")
    title = tr(f"✓ Done: {rated}, all saved", f"✓ 本轮完成：{rated}，均已保存")
    if summary.left:
        title = tr(
            f"Stopped with {summary.left:,} left: {rated}, all saved",
            f"先到这里，还剩 {summary.left:,} 项：{rated}，均已保存",
        )
    elif not letters:
        title = tr("Nothing to ask right now", "现在没有要问的内容")
    top = Text.assemble((title, f"bold {palette.good}"))
    for letter in filter(letters.get, LETTERS):
        top.append("   ").append(letter_text(letter, palette)).append(f" {letters[letter]}")
    return parted(
        wrap(top, width),
        titled(tr("Learnt", "学到了"), _learnt(summary, width, palette), width, palette),
        # Before the misses, which may run past the window.
        titled(tr("Tomorrow", "明天"), _tomorrow(summary, width, palette), width, palette),
        _misses(summary.missed, width, palette),
    )


def result_lines(result: ChapterResult, width: int, palette: Palette) -> list[Text]:
    right, asked = result.letters.count("A"), len(result.letters)
    score = tr(f"{right} of {asked} with the notes closed", f"闭卷答对 {right} / {asked} 题")
    if left := result.letters.count(None):
        score += tr(f"; {left} not answered", f"；{left} 题未作答")
    rows, cells = [], max(len(each.letters) for each in result.objectives)
    for objective in result.objectives:
        letters = objective.letters
        mark, colour = "◐ ", palette.warning
        if "A" not in letters:
            mark, colour = ("✗ ", palette.bad) if any(letters) else ("· ", palette.muted)
        elif set(letters) == {"A"}:
            mark, colour = "✓ ", palette.good
        given = fitted(letter_text("".join(each or "·" for each in letters), palette), cells)
        figures = Text.assemble("  ", given, f" {letters.count('A'):>2}/{len(letters):<2}")
        room = max(width - figures.cell_len, 8)
        rows += side_by_side(
            [marked(mark, colour, plain_line(objective.text), room), [figures]], room
        )
    return parted(
        paragraph(score, width, "bold"),
        titled(tr("By objective", "各目标的成绩"), rows, width, palette),
        _misses(result.missed, width, palette),
    )


def _learnt(summary: Summary, width: int, palette: Palette) -> list[Text]:
    texts = []
    if parts := [f"{plain_line(title)} ({count})" for title, count in summary.learnt.items()]:
        new = counted(summary.learnt.total(), "new item", "项新内容")
        texts.append(new + tr(": ", "：") + " · ".join(first_few(parts, _MOST_SECTIONS)))
    if summary.recalled:
        reviews = counted(summary.reviewed, "review", "")
        texts.append(
            tr(
                f"{summary.recalled:,} of {reviews} recalled unaided",
                f"复习 {summary.reviewed:,} 项，独立想起 {summary.recalled:,} 项",
            )
        )
    return bulleted(texts, palette.good, width)


def _misses(misses: Sequence[Miss], width: int, palette: Palette) -> list[Text]:
    lines, indent = [], min(max((len(miss.letters) for miss in misses), default=0), 3) + 1
    room = max(width - indent, 8)
    for miss in misses[:_MOST_MISSES]:
        link = Text()
        if miss.section:
            style = Style(color=palette.link, link=f"study:{miss.link}")
            link = Text.assemble("  ", (printable(plain_line(miss.section)), style))
            link.truncate(max(room // 3, room - cell_len(miss.title)), overflow="ellipsis")
        title = Text.assemble(fitted(plain_line(miss.title), room - link.cell_len), link)
        why = _opening(render(miss.why, room, palette), palette)
        # The first letter is the miss, and the last shows how it ended.
        letters = letter_text(miss.letters[:1] + miss.letters[1:][-2:], palette)
        lines += hanging(fitted(letters, indent), [title, *why])
    if (more := len(misses) - _MOST_MISSES) > 0:
        lines += paragraph(tr(f"and {more:,} more", f"另有 {more:,} 项"), width, palette.muted)
    return titled(tr("Missed, and why", "没答好的，以及原因"), lines, width, palette)


def _opening(lines: Sequence[Text], palette: Palette) -> list[Text]:
    """The first few rows. It stops only between blocks, so that no formula is cut in half."""
    shown: list[Text] = []
    for is_block, rows in groupby(lines, lambda line: bool(line.plain.strip())):
        block = [Text.assemble(row, style=palette.muted) for row in rows if is_block]
        if len(shown) > 1 and len(shown) + len(block) > _WHY_ROWS and block:
            return [*shown, Text("…", palette.muted)]
        shown += block
    return shown


def _tomorrow(summary: Summary, width: int, palette: Palette) -> list[Text]:
    plan = summary.tomorrow
    if not plan.has_work:
        free = tr("Nothing is due. ", "没有到期的内容。")
        return paragraph(free + plan_in_words(plan, summary.today), width)
    lessons = " · ".join(map(plain_line, plan.lessons[:_MOST_SECTIONS]))
    to_read = paragraph(tr("To read: ", "要读：") + lessons, width, palette.muted)
    return paragraph(amounts(plan), width) + (to_read if lessons else [])
