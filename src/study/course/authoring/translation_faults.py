"""Checks that the two languages of a chapter have the same parts and settings."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations

from study.course.model import Card, Chapter, Fault, Place
from study.language import Language, Phrase

_NAMES = {"en": Phrase("English", "英文"), "zh": Phrase("Chinese", "中文")}


def translation_faults(chapters: Mapping[Language, Sequence[Chapter]]) -> Iterator[Fault]:
    for language, other in permutations(chapters, 2):
        twins = {chapter.folder: chapter for chapter in chapters[other]}
        for chapter in chapters[language]:
            if chapter.folder is None:
                continue
            twin = twins.get(chapter.folder)
            if twin is None:
                yield _only_in(language, Place(chapter.path), chapter.id)
            elif twin != chapter:
                yield from _missing_from(twin, chapter, language)
                if language < other:
                    yield from _differences(chapter, twin)


def _only_in(language: Language, place: Place, name: str) -> Fault:
    where = _NAMES[language]
    return place.fault(f"{name} is only in {where}.", f"{name} 只有{where}版。")


def _places(chapter: Chapter) -> dict[str, Place]:
    return (
        {f"#{section.id}": Place(chapter.path, section.line) for section in chapter.sections}
        | {item.id: item.place for item in chapter.items}
        | {lab.id: lab.place for lab in chapter.labs}
    )


def _missing_from(twin: Chapter, chapter: Chapter, language: Language) -> Iterator[Fault]:
    theirs = _places(twin)
    for name, place in _places(chapter).items():
        # Reading falls back on the other language's file, so both then name the same one.
        borrowed = theirs.get(name) == place and place.path.endswith(f".{language}.md")
        if name not in theirs or borrowed:
            yield _only_in(language, place, name)


def _differences(chapter: Chapter, twin: Chapter) -> Iterator[Fault]:
    places, theirs = _places(chapter), _outline(twin)
    for (name, aspect), value in _outline(chapter).items():
        if theirs.get((name, aspect), value) != value:
            yield places.get(name, Place(chapter.path, 1)).fault(
                f"The two languages differ in the {aspect.en} of {name or chapter.id}.",
                f"{name or chapter.id} 的{aspect.zh}在两种语言中不一致。",
            )


def _outline(chapter: Chapter) -> dict[tuple[str, Phrase], object]:
    """All that must be equal in both languages, by id and aspect. The chapter's own id is ""."""
    section = Phrase("section", "所属小节")
    outline: dict[tuple[str, Phrase], object] = {
        ("", Phrase("id", "标识")): chapter.id,
        ("", Phrase("order", "顺序")): chapter.order,
        ("", Phrase("objectives", "学习目标")): [each.items for each in chapter.objectives],
        ("", Phrase("core", "核心")): sorted(chapter.core),
        ("", Phrase("number of prerequisites", "前置章节数")): len(chapter.prerequisites),
    }
    for item in chapter.items:
        outline[item.id, section] = item.section
        outline[item.id, Phrase("number of hints", "提示数量")] = len(item.hints)
        if isinstance(item, Card):
            outline[item.id, Phrase("number of key points", "要点数量")] = len(item.points)
            outline[item.id, Phrase("folded explanation", "折叠的解释")] = bool(item.more)
            outline[item.id, Phrase("formula", "公式")] = item.formula and item.formula.answer
        else:
            outline[item.id, Phrase("minutes", "预计用时")] = item.minutes
            outline[item.id, Phrase("project setting", "project 设置")] = item.project
            outline[item.id, Phrase("closing question", "思考题")] = item.reflection is None
    for lab in chapter.labs:
        outline[lab.id, section] = lab.section
    return outline
