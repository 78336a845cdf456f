"""Reads the settings at the top of a Markdown file, and other TOML."""

import re
import tomllib
from difflib import get_close_matches
from typing import Annotated, Any, TypeVar

import msgspec

from study.course.notes_file import NotesFile
from study.language import Phrase

MAX_TOML_CHARACTERS = 256_000
# tomllib takes quadratic time over a key.with.very.many.parts.
_MAX_DOTS_IN_LINE = 300

FRONT_MATTER = re.compile(r"\s*+(---|\+\+\+)[ \t]*+\n(.*?)^(?:\1|\.\.\.)[ \t]*+$", re.DOTALL | re.M)
_CARD = re.compile(r"^[ \t>*+-]*+[QqCＱ] ?[:：]|[?？] ?::", re.MULTILINE)
_TOML_LINE = re.compile(r"^(?:[\w\"'.-]++[ \t]*+=|\[\[?[\w.-]++\]\]?[ \t]*+$)", re.MULTILINE)
_YAML_LINE = re.compile(r"^([\w-]++):(?:[ \t]++(.*))?$", re.MULTILINE)
_LINE_IN_ERROR = re.compile(r" \(at line (\d+), column \d+\)")

# TOML's integers have no bound, but the cache cannot store huge ones.
Whole = Annotated[int, msgspec.Meta(gt=-(2**53), lt=2**53)]
Settings = TypeVar("Settings", bound=msgspec.Struct)


def front_matter(file: NotesFile, shape: type[Settings]) -> tuple[Settings, int]:
    """The settings, with defaults in place of faulty ones, and the offset where the text begins."""
    block = FRONT_MATTER.match(file.text)
    # A deck may also open with the line that separates cards.
    if not block or _CARD.search(block[2]):
        return shape(), 0
    line = file.text.count("\n", 0, block.start(2)) + 1
    if _TOML_LINE.search(block[2]):
        table = parse_toml(file, block[2], line)
    elif _YAML_LINE.search(block[2]):
        table = _yaml_names(block[2])
    else:
        return shape(), 0
    known, sound = shape.__struct_fields__, {}
    # Keys that resemble none of ours belong to other tools, and are left alone.
    for key, value in table.items():
        if key in known:
            if checked(file, line, {key: value}, shape) is not None:
                sound[key] = value
        elif meant := get_close_matches(key.lower(), known, 1, 0.85):
            file.report(
                line,
                f"The setting `{key}` is not read. Did you mean `{meant[0]}`?",
                f"设置 `{key}` 未被读取，是不是想写 `{meant[0]}`？",
            )
    return msgspec.convert(sound, shape), block.end()


def parse_toml(file: NotesFile, text: str, first_line: int = 1) -> dict[str, Any]:
    """Parses TOML or reports why not. Decimals stay as text, so that 0.1 is exactly a tenth."""
    too_much = Phrase("This TOML is too long or too deeply nested.", "TOML 过长或嵌套过深。")
    if len(text) > MAX_TOML_CHARACTERS or any(
        line.count(".") > _MAX_DOTS_IN_LINE for line in text.split("\n")
    ):
        file.report(first_line, *too_much)
        return {}
    try:
        return tomllib.loads(text, parse_float=lambda digits: digits.replace("_", ""))
    except RecursionError:
        file.report(first_line, *too_much)
    except ValueError as error:
        where = _LINE_IN_ERROR.search(str(error))
        reason = _LINE_IN_ERROR.sub("", str(error))
        line = first_line + (int(where[1]) - 1 if where else 0)
        file.report(line, f"This is not valid TOML: {reason}.", f"TOML 格式有误：{reason}。")
    return {}


def checked(file: NotesFile, line: int, table: object, shape: type[Settings]) -> Settings | None:
    try:
        return msgspec.convert(table, shape)
    except msgspec.ValidationError as error:
        reason = str(error).replace("`$.", "`")
        file.report(line, f"A setting is wrong: {reason}.", f"设置有误：{reason}。")
        return None


def _yaml_names(text: str) -> dict[str, Any]:
    """Reads only the title or name, since the other YAML keys belong to other tools."""
    return {
        key: value.strip().strip("\"'")
        for key, value in _YAML_LINE.findall(text)
        if key in ("title", "name") and value.strip() not in ("", "|", ">", "|-", ">-")
    }
