"""calculations.toml: the tables that give a chapter's cards fresh numbers, or a formula."""

import re
from collections.abc import Iterator, Sequence
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from study.course.calculations.arithmetic import RESERVED
from study.course.calculations.formulas import proven
from study.course.calculations.posing import notes_numbers, posed_with
from study.course.calculations.syntax import BadArithmetic
from study.course.markdown.front_matter import Whole, checked, parse_toml
from study.course.markdown.naming import title_of
from study.course.model import Calculation, Card, Formula, Item, Slip
from study.course.notes_file import NotesFile
from study.course.sources import Source
from study.language import Language

_Arithmetic = Whole | str
_FEW = Meta(max_length=50)
_TABLE_HEADER = re.compile(r"[ \t]*+\[++[ \"']*+([\w-]++)")


class _SlipTable(Struct, forbid_unknown_fields=True):
    value: _Arithmetic
    en: str = ""
    zh: str = ""


class _Table(Struct, forbid_unknown_fields=True):
    answer: _Arithmetic
    given: Annotated[dict[str, Annotated[list[_Arithmetic], Meta(min_length=1)]], _FEW] = {}
    let: Annotated[dict[str, _Arithmetic], _FEW] = {}
    require: Annotated[tuple[str, ...], _FEW] = ()
    slips: Annotated[tuple[_SlipTable, ...], _FEW] = ()


class _FormulaTable(Struct, forbid_unknown_fields=True):
    formula: str
    where: tuple[str, ...] = ()
    slips: Annotated[tuple[_SlipTable, ...], _FEW] = ()


def with_calculations(
    items: Sequence[Item], file: NotesFile, language: Language, source: Source
) -> Iterator[Item]:
    """The items with their tables attached. A card whose table does not work is left out."""
    lines, cards = _header_lines(file.text), {item.id for item in items if isinstance(item, Card)}
    tables: dict[str, _Table | _FormulaTable | None] = {}
    for card_id, written in parse_toml(file, file.text).items():
        line = lines.get(card_id, 0)
        if card_id not in cards:
            unknown = f"No card in this chapter has the id {card_id}."
            file.report(line, unknown, f"本章没有 id 为 {card_id} 的卡片。")
        elif table := tables.setdefault(card_id, _table(file, line, written)):
            _check_slips(file, line, table, bool(source.languages))
    for card in items:
        if card.id not in tables or not isinstance(card, Card):
            yield card
        elif table := tables[card.id]:
            try:
                yield _with_table(card, table, language, source)
            except BadArithmetic as error:
                refused = f"The card {card.id} is not taken: {error}."
                file.report(lines.get(card.id, 0), refused, f"卡片 {card.id} 未收录：{error}。")


def _table(file: NotesFile, line: int, written: object) -> _Table | _FormulaTable | None:
    if isinstance(written, dict) and "formula" in written:
        return checked(file, line, written, _FormulaTable)
    return checked(file, line, written, _Table)


def _header_lines(text: str) -> dict[str, int]:
    lines: dict[str, int] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if header := _TABLE_HEADER.match(line):
            lines.setdefault(header[1], number)
    return lines


def _with_table(
    card: Card, table: _Table | _FormulaTable, language: Language, source: Source
) -> Card:
    slips = tuple(
        Slip(str(slip.value), getattr(slip, language) or slip.en or slip.zh)
        for slip in table.slips
        if slip.en or slip.zh
    )
    if isinstance(table, _FormulaTable):
        formula = Formula(table.formula, table.where, slips)
        return replace(card, formula=formula if source.is_checked else proven(formula))
    for name in (*table.given, *table.let):
        if name in RESERVED or not name.isidentifier():
            raise BadArithmetic(f"“{name}” cannot be a name", f"“{name}”不能用作变量名")
    calculation = Calculation(
        given={name: tuple(map(str, values)) for name, values in table.given.items()},
        answer=str(table.answer),
        let={name: str(formula) for name, formula in table.let.items()},
        require=table.require,
        slips=slips,
    )
    posed = posed_with(card, calculation, notes_numbers(calculation))
    return replace(card, calculation=calculation, title=title_of(posed.question))


def _check_slips(
    file: NotesFile, line: int, table: _Table | _FormulaTable, bilingual: bool
) -> None:
    for slip in table.slips:
        if not (all if bilingual else any)((slip.en, slip.zh)):
            missing = "zh" if slip.en else "en"
            file.report(
                line,
                f"The slip {slip.value} has no `{missing}` message.",
                f"常见错误 {slip.value} 缺少 `{missing}` 说明。",
            )
