"""An old wording beside the new card that may be its edit."""

from rich.text import Text

from study.course.model import Item
from study.index.note_files import wording_of
from study.language import tr
from study.render.markdown.document import render
from study.render.palette import Palette
from study.views.text_layout import hanging, heading, paragraph, parted
from study.workspace.card_edits import Doubt


def doubt_lines(doubt: Doubt, new: Item, width: int, palette: Palette) -> list[Text]:
    def version(title: str, question: str, answer: str) -> list[Text]:
        return [
            heading(title, width, palette),
            *hanging(Text("Q  ", palette.muted), render(question, width - 3, palette)),
            *hanging(Text("A  ", palette.muted), render(answer, width - 3, palette)),
        ]

    return parted(
        version(tr("You studied", "你学过的"), doubt.question, doubt.answer),
        version(tr("Your notes now have", "笔记里现在的"), *wording_of(new)),
        paragraph(str(new.place), width, palette.muted),
    )
