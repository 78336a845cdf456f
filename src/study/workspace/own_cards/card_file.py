"""Adds a card to the end of a notes file, but only once it is seen to read back as written."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from study.course.formats.registry import read_chapter
from study.course.markdown.card_writing import card_markdown, escaped, tidied
from study.course.markdown.cloze import BadCloze, cloze_cards
from study.course.model import Card, wording_of
from study.course.notes_file import MAX_FILE_MEGABYTES
from study.course.sources import CHAPTER_FILES, Source, is_built_in
from study.errors import StudyError
from study.files import read_bytes, read_text, replacing
from study.language import current_language, tr
from study.progress.events import Reminder
from study.workspace.notes import add_notes, root_of
from study.workspace.own_cards.drafts import Draft
from study.workspace.workspace import Workspace

MAX_CHARACTERS = 10_000
_FIRST_FILE = "my-cards.md"
_ENCODINGS = ("utf-8", "utf-16-le", "utf-16-be", "gb18030", "cp1252")


def usual_file(workspace: Workspace) -> Path:
    """The file that got the last card, or else one beside the learner's progress."""
    return Path(workspace.machine.card_file or workspace.home.data / _FIRST_FILE)


def add_card(workspace: Workspace, draft: Draft, path: Path) -> list[str]:
    """Adds the file to the notes too. Returns the new ids: a cloze has one for each blank."""
    if any("\ud800" <= character <= "\udfff" for character in "".join(draft)):
        raise StudyError(
            "The card's text is not in the terminal's encoding. Set the locale to UTF-8.",
            "卡片文字与终端的编码不符，请把区域设置改为 UTF-8。",
        )
    draft, path = Draft(*map(tidied, draft)), _checked_path(path)
    _check_text(draft)
    with workspace.log.transaction():  # The log's lock keeps two processes from racing here.
        before = read_bytes(path, MAX_FILE_MEGABYTES) if path.exists() else b""
        after, cards = _with_card(path, before, draft)
        if before != (path.read_bytes() if path.exists() else b""):
            raise StudyError(f"{path} has just changed. Try again.", f"{path} 刚有改动，请重试。")
        with replacing(path, private=path.is_relative_to(workspace.home.data)) as file:
            file.write(after)
        workspace.remember(card_file=str(path))
    add_notes(workspace, path)
    ids = [entry.id if (entry := workspace.find(card.id)) else card.id for card in cards]
    # Otherwise it would wait behind all of a chapter in focus. Its siblings keep to other days.
    workspace.record(Reminder.new(ids[0]))
    return ids


def _checked_path(given: Path) -> Path:
    path = root_of(given)
    if is_built_in(path) or given.name in CHAPTER_FILES:
        raise StudyError(
            f"{given} belongs to a chapter folder. Choose a Markdown file of your own.",
            f"{given} 属于章节文件夹，请选一个你自己的 Markdown 文件。",
        )
    if path.suffix.lower() not in (".md", ".markdown"):
        raise StudyError(
            f"Cards go in a file that ends in .md, not in {given}.",
            f"卡片要写进以 .md 结尾的文件，不能写进 {given}。",
        )
    if not path.parent.is_dir():
        raise StudyError(f"There is no folder {path.parent}.", f"文件夹 {path.parent} 不存在。")
    return path


def _check_text(draft: Draft) -> None:
    if not draft.question:
        raise StudyError("The card needs a question.", "卡片需要一个问题。")
    if sum(map(len, draft)) > MAX_CHARACTERS:
        raise StudyError(
            f"A new card may have {MAX_CHARACTERS:,} characters.",
            f"新卡片最多 {MAX_CHARACTERS:,} 个字符。",
        )
    if not (draft.answer or _sides(draft)):
        raise StudyError(
            "Give an answer, or put [square brackets] around what to recall.",
            "请写出答案，或用半角 [方括号] 括起要回忆的内容。",
        )


def _sides(draft: Draft) -> list[tuple[str, str]]:
    """The question and answer of each card that the draft should make."""
    if draft.answer:
        return [(draft.question, draft.answer)]
    with suppress(BadCloze):
        return list(dict.fromkeys(wording for _, wording in cloze_cards(draft.question)))
    return []


def _with_card(path: Path, before: bytes, draft: Draft) -> tuple[bytes, list[Card]]:
    """The file's new bytes, and its new cards. The text is escaped only if it has to be."""
    text = read_text(path, MAX_FILE_MEGABYTES) if before else ""
    newline = "\r\n" if "\r\n" in text else "\n"
    old, old_faults = _read(path.name, before) if before else ([], 0)
    for version in dict.fromkeys([draft, Draft(*map(escaped, draft))]):
        sides = _sides(version)
        if set(sides) & set(map(wording_of, old)):
            raise StudyError(f"{path} already has this card.", f"{path} 里已经有这张卡片了。")
        addition = (_lead_in(path, text) + card_markdown(*version)).replace("\n", newline)
        after = before + _encoded(addition, path, before, text)
        cards, faults = _read(path.name, after)
        new = cards[len(old) :]
        hints = {card.hints for card in new} == {(version.hint,) if version.hint else ()}
        is_same = list(map(wording_of, new)) == sides and hints
        if is_same and faults == old_faults and _texts(cards[: len(old)]) == _texts(old):
            return after, new
    raise StudyError(
        f"Nothing was written, since the card would not read back from {path} as you wrote it. "
        "Is a code block or a comment left open, in the card or in the file?",
        f"没有写入：这张卡片写进 {path} 后无法原样读出。卡片或文件里是否有没结束的代码块或注释？",
    )


def _lead_in(path: Path, text: str) -> str:
    """What goes before the card: the first file's title, or newlines enough for a blank line."""
    if not text:
        return tr("# My cards\n\n", "# 我的卡片\n\n") if path.name == _FIRST_FILE else ""
    if text.endswith(("\n\n", "\n\r\n")):
        return ""
    return "\n" if text.endswith("\n") else "\n\n"


def _texts(cards: list[Card]) -> list[object]:
    return [(card.id, wording_of(card), card.hints) for card in cards]


def _encoded(addition: str, path: Path, before: bytes, text: str) -> bytes:
    """The addition in the encoding in which `before` gives `text`."""
    for encoding in _ENCODINGS:
        with suppress(UnicodeError):
            if before.decode(encoding).removeprefix("\ufeff") == text:
                return addition.encode(encoding)
    raise StudyError(
        f"The encoding of {path} cannot hold this card. Save the file as UTF-8 first.",
        f"{path} 的编码存不下这张卡片，请先把文件另存为 UTF-8。",
    )


def _read(name: str, content: bytes) -> tuple[list[Card], int]:
    """The cards of a file with this name and content, and how many faults it has."""
    with TemporaryDirectory(prefix="study-") as folder:
        (copy := Path(folder, name)).write_bytes(content)
        reading = read_chapter(Source(str(copy), "", len(content)), current_language())
    items = reading.chapter.items if reading.chapter else ()
    cards = sorted((i for i in items if isinstance(i, Card)), key=lambda card: card.place.line)
    return cards, len(reading.faults)
