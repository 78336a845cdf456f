"""An old wording beside the new card that may be its edit."""

import re

from rich.text import Text

from study.course.edits.comparison import card_text, changed_words
from study.course.model import wording_of
from study.language import Phrase, tr
from study.render.markdown.document import render
from study.render.palette import Palette
from study.views.layout import hanging, heading, paragraph, parted, side_by_side
from study.workspace.card_edits import MatchQuestion

# By whether the question is kept, and whether the answer is.
_SIDES_KEPT = {
    (True, True): Phrase("change only punctuation", "都只改了标点"),
    (True, False): Phrase("change only the answer", "都只改了答案"),
    (False, True): Phrase("change only the question", "都只改了问题"),
    (False, False): Phrase("change both sides", "都同时改了问题和答案"),
}


def match_lines(question: MatchQuestion, width: int, palette: Palette) -> list[Text]:
    old, new, column = question.old, wording_of(question.new), width // 2 - 1
    removed, added = changed_words(old.text, card_text(*new))

    def side(mark: str, text: str, changed: tuple[str, ...]) -> list[Text]:
        lines = hanging(Text(mark, palette.muted), render(text, column - 3, palette))
        words = "|".join(rf"(?<![a-z\d]){re.escape(word)}(?![a-z\d])" for word in changed[:50])
        for line in lines if changed else ():
            line.highlight_regex(f"(?i)(?<=...)(?:{words})", f"bold underline {palette.warning}")
        return lines

    titles = tr("You studied", "你学过的"), tr("Your notes now have", "笔记里现在的")
    left, right = ([heading(title, column, palette)] for title in titles)
    lines = side_by_side([left, right], column + 2)
    for mark, was, now in (("Q  ", old.question, new[0]), ("A  ", old.answer, new[1])):
        lines += side_by_side([side(mark, was, removed), side(mark, now, added)], column + 2)
    notes = "\n".join(filter(None, (str(question.new.place), _others(question))))
    return parted(lines, paragraph(notes, width, palette.muted))


def _others(question: MatchQuestion) -> str:
    if (count := len(question.alike)) < 2:
        return ""
    kind = question.kind
    old, new = " ".join(kind.removed), " ".join(kind.added)
    if old and new:
        what = tr(f"put “{new}” for “{old}”", f"都把“{old}”换成了“{new}”")
    elif old:
        what = tr(f"remove “{old}”", f"都删去了“{old}”")
    elif new:
        what = tr(f"add “{new}”", f"都加上了“{new}”")
    else:
        what = str(_SIDES_KEPT[kind.keeps_question, kind.keeps_answer])
    return tr(f"{count:,} edits {what}.", f"有 {count:,} 处修改{what}。")
