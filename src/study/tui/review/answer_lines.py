"""How an answer looks: the learner's beside the right one, key points and the explanation."""

import re
from functools import partial
from pathlib import Path

from rich.text import Text

from study.language import tr
from study.render.markdown.document import render
from study.render.palette import Palette
from study.tui.review.review_keys import UNFOLD
from study.views.layout import hanging, heading, paragraph, parted, side_by_side
from study.workspace.card_session import CardSession

_COLUMNS_FROM = 70
# Display maths, code blocks and tables do not wrap into half the width.
_WIDE = re.compile(r"\$\$|\\\[|\\begin|```|~~~|^\|", re.MULTILINE)


def invitation(card: CardSession) -> str:
    """What the empty box says."""
    return {
        "number": tr("Type a number, or answer in your head", "输入数值，也可以只在心里作答"),
        "formula": tr("Type a formula, or answer on paper", "输入公式，也可以在纸上作答"),
        None: tr("Type your answer, or answer in your head", "写下你的回答，也可以只在心里作答"),
    }[card.posed.checked]


def under_box_lines(card: CardSession, width: int, palette: Palette) -> list[Text]:
    """Why the typed answer cannot be read, or else how a formula may be typed."""
    if card.judgement:
        way_out = tr(
            "Mend it, or press Enter again to see the answer.",
            "可以修改，也可以再按回车直接看答案。",
        )
        return [*_verdict(card, width, palette), *paragraph(way_out, width, palette.muted)]
    if not card.posed.formula:
        return []
    symbols = " ".join(card.posed.symbols)
    advice = tr(
        f"Symbols: {symbols}. Write it as on paper, in NumPy or in TeX.",
        f"可用符号：{symbols}。手写习惯、NumPy、TeX 写法均可。",
    )
    return paragraph(advice, width, palette.muted)


def answer_lines(card: CardSession, width: int, palette: Palette) -> list[Text]:
    points = point_lines(card.posed.points, card.ticked, _base(card), width, palette)
    return parted(_compared(card, width, palette), points)


def more_lines(card: CardSession, width: int, palette: Palette) -> list[Text]:
    if card.can_unfold:
        return [Text(), Text.assemble(("▸ ", palette.muted), UNFOLD.button(palette))]
    if not card.posed.more:
        return []
    title = heading(tr("Explanation", "解释"), width, palette)
    return [Text(), title, *render(card.posed.more, width, palette, _base(card))]


def _base(card: CardSession) -> Path:
    return Path(card.item.place.path).parent


def _compared(card: CardSession, width: int, palette: Palette) -> list[Text]:
    yours, right = partial(_yours, card, palette), partial(_right, card, palette)
    if not card.typed:
        return right(width)
    if width < _COLUMNS_FROM or _WIDE.search(card.posed.answer):
        return parted(yours(width), right(width))
    left = width // 2
    return side_by_side([yours(left - 3), right(width - left)], left)


def _yours(card: CardSession, palette: Palette, width: int) -> list[Text]:
    typed = [line for text in card.typed.split("\n") for line in paragraph(text, width)]
    title = heading(tr("You wrote", "你写的"), width, palette)
    return [title, *typed, *_verdict(card, width, palette)]


def _right(card: CardSession, palette: Palette, width: int) -> list[Text]:
    answer = render(card.posed.answer, width, palette, _base(card))
    return [heading(tr("Answer", "答案"), width, palette), *answer]


def _verdict(card: CardSession, width: int, palette: Palette) -> list[Text]:
    if not card.judgement:
        return []
    marks = {True: ("✓ ", palette.good), False: ("✗ ", palette.bad), None: ("? ", palette.warning)}
    message = card.judgement.message
    if card.revealed and card.right is None:
        message = tr("Not checked: compare it yourself.", "未核对，请自己对照。")
    return hanging(Text(*marks[card.right]), render(message, width - 2, palette))


def point_lines(
    points: tuple[str, ...], ticked: set[str], base: Path, width: int, palette: Palette
) -> list[Text]:
    if not points:
        return []
    title = tr("Key points: tick those you had", "要点：答到的请打勾")
    lines = [heading(title, width, palette)]
    for number, point in enumerate(points, 1):
        box = ("[✓] ", palette.good) if point in ticked else ("[ ] ", palette.muted)
        mark = Text.assemble((f"{number} ", f"bold {palette.heading}"), box)
        body = hanging(mark, render(point, width - mark.cell_len, palette, base))
        lines += [Text.assemble(line, meta={"action": f"tick({number})"}) for line in body]
    return lines
