"""A chapter as one long page: objectives, prerequisites, contents and sections."""

from collections.abc import Callable, Sequence
from pathlib import Path

from rich.style import Style
from rich.text import Text

from study.course.model import Chapter, Section
from study.language import tr
from study.render.markdown.document import render
from study.render.markdown.title import plain_line
from study.render.palette import Palette
from study.render.wrap import wrap
from study.text import printable
from study.views.layout import hanging, heading, marked, paragraph, parted
from study.views.mastery_view import mastery_bar
from study.views.sentences.phrases import how_to_add_cards, percent
from study.workspace.chapter_progress import ChapterPage

# Says how to unfold a section with a solution in it. With None, such sections are shown.
Unfolding = Callable[[Section], str] | None


def opening_lines(page: ChapterPage, width: int, palette: Palette) -> list[Text]:
    title = paragraph(plain_line(page.chapter.title), width, f"bold {palette.heading}")
    listing = f"`study list {page.chapter.id}`"
    only_cards = tr(
        f"This chapter has only cards: {listing} shows them.",
        f"本章只有卡片，可用 {listing} 列出。",
    )
    notice = [] if page.chapter.has_prose else paragraph(only_cards, width, palette.muted)
    return parted(
        [*title, Text("━" * width, palette.muted)],
        notice if page.has_items else marked("▎ ", palette.warning, how_to_add_cards(), width),
        _objectives(page, width, palette),
        _prerequisites(page.prerequisites, width, palette),
        _contents(page, width, palette),
    )


def section_lines(
    chapter: Chapter, unfold: Unfolding, section: Section, width: int, palette: Palette
) -> list[Text]:
    title = plain_line(section.title)
    if section.level <= 2:
        head = [heading(title, width, palette)] if len(title) * 2 < width else []
        head = head or paragraph(title, width, f"bold {palette.heading}")
    else:
        head = paragraph(title, width, "bold")
    if section.folded and unfold:
        advice = tr("The solution is folded away. To see it: ", "参考实现已折叠。展开方法：")
        return parted(head, paragraph(advice + unfold(section), width, palette.muted))
    return parted(
        head if title else [],
        render(section.text, width, palette, Path(chapter.path).parent),
    )


def chapter_lines(page: ChapterPage, unfold: Unfolding, width: int, palette: Palette) -> list[Text]:
    sections = (
        section_lines(page.chapter, unfold, each, width, palette) for each in page.chapter.sections
    )
    return parted(opening_lines(page, width, palette), *sections)


def _link(title: str, target: str, palette: Palette) -> Text:
    style = Style(color=palette.link, link=f"study:{target}")
    return Text.assemble((printable(title), style))


def _objectives(page: ChapterPage, width: int, palette: Palette) -> list[Text]:
    lines = [Text(tr("You will be able to", "学完本章，你应当能够"), "bold")]
    begun = any(each.mastery.seen for each in page.objectives)
    for objective in page.objectives:
        mark = Text.assemble(("•", palette.muted), " ")
        if begun:
            recall = (f" {percent(objective.mastery.recall):>4}", palette.muted)
            mark = Text.assemble(mastery_bar(objective.mastery, 8, palette), recall, " ")
        lines += hanging(mark, render(objective.text, width - mark.cell_len, palette))
    return lines if page.objectives else []


def _prerequisites(
    chapters: Sequence[tuple[str, str | None]], width: int, palette: Palette
) -> list[Text]:
    names = [_link(title, id, palette) if id else Text(printable(title)) for title, id in chapters]
    line = Text.assemble((tr("Read first: ", "前置章节："), "bold"), Text(" · ").join(names))
    return wrap(line, width) if names else []


def _contents(page: ChapterPage, width: int, palette: Palette) -> list[Text]:
    chapter = page.chapter
    links = [
        Text.assemble(
            ("✓ " if section.id in page.read else "", palette.good),
            _link(plain_line(section.title), f"{chapter.id}#{section.id}", palette),
        )
        for section in chapter.sections
        if section.title and section.level <= 2
    ]
    line = Text.assemble((tr("Contents: ", "目录："), "bold"), Text(" · ").join(links))
    return wrap(line, width) if len(links) > 1 else []
