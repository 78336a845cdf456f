"""The three letters to choose from, each with its meaning and its next date."""

from rich.text import Text

from study.language import Phrase, tr
from study.progress.events import LETTERS, Letter
from study.render.palette import Palette
from study.render.wrap import wrap
from study.tui.keys import Key
from study.views.layout import boxed, fitted, marked
from study.views.mastery_view import letter_colour
from study.views.sentences.phrases import MEANINGS, how_soon, short_date
from study.workspace.item_session import LetterOffer

_BOXES_FROM_ROWS, _BOXES_FROM_COLUMNS = 20, 66
_EXPLAINED: dict[Letter, Phrase] = {
    "A": Phrase(
        "Done with the notes closed. It comes back at growing intervals.",
        "关掉资料独立完成。再次出现的间隔会越来越长。",
    ),
    "B": Phrase("Done after a hint. It comes back soon.", "看了提示才完成。不久后会再问你。"),
    "C": Phrase(
        "Needs relearning. It comes back in this sitting, and tomorrow.",
        "需要重学。本轮稍后再问一次，明天还会再问。",
    ),
}
LETTER_KEYS = (
    # It has no key of its own, and stands for the three below in the footer.
    Key("", "rate", "rate", "评级", shown="a b c").help("Choose your letter:", "选择评级："),
    *(
        Key(letter.lower(), f"rate('{letter}')").help(*meaning)
        for letter, meaning in _EXPLAINED.items()
    ),
)


def explanation_lines(width: int, palette: Palette) -> list[Text]:
    lines = []
    for letter, meaning in _EXPLAINED.items():
        style = f"bold {letter_colour(letter, palette)}"
        lines += marked(f"{letter}  ", style, str(meaning), width)
    return lines


def choice_lines(offer: LetterOffer, window_rows: int, width: int, palette: Palette) -> list[Text]:
    """Three boxes, or one line where they would crowd out the answer."""
    if window_rows < _BOXES_FROM_ROWS or width < _BOXES_FROM_COLUMNS:
        return wrap(Text("  ").join(_brief(offer, each, palette) for each in LETTERS), width)
    boxes = [_box(offer, each, (width - 2 + at) // 3, palette) for at, each in enumerate(LETTERS)]
    return [Text(" ").join(row) for row in zip(*boxes, strict=True)]


def _brief(offer: LetterOffer, letter: Letter, palette: Palette) -> Text:
    when = tr("soon", "稍后") if letter == "C" else how_soon(offer.days[letter], offer.today)
    style = f"bold {letter_colour(letter, palette)}{' reverse' * (letter == offer.suggested)}"
    return Text.assemble((f" {letter} ", style), f" {when}", meta={"action": f"rate('{letter}')"})


def _box(offer: LetterOffer, letter: Letter, width: int, palette: Palette) -> list[Text]:
    day, today, suggested = offer.days[letter], offer.today, letter == offer.suggested
    colour = letter_colour(letter, palette)
    when = f"{how_soon(day, today)} · {short_date(day)}"
    if letter == "C":
        when = tr("soon, and tomorrow", "稍后及明天")
    meaning = Text.assemble((letter, f"bold {colour}"), f" {MEANINGS[letter]}")
    frame, title = (colour, tr("suggested", "建议")) if suggested else (palette.muted, "")
    box = boxed([meaning, fitted(when, width - 4, palette.muted)], width, frame, title)
    return [Text.assemble(line, meta={"action": f"rate('{letter}')"}) for line in box]
