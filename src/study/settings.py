"""The learner's settings file."""

import re
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from study.errors import StudyError
from study.files import read_bytes, read_text, write_text
from study.language import Language, Phrase

_Limit = Annotated[int, Meta(ge=0, le=100_000)]


class Settings(Struct, frozen=True):
    language: Literal["auto", "en", "zh"] = "auto"
    retention: Annotated[float, Meta(ge=0.7, le=0.99)] = 0.9
    day_starts_at: Annotated[int, Meta(ge=0, le=23)] = 4
    new_cards_per_day: _Limit = 12
    reviews_per_day: _Limit = 100
    exercises_per_day: _Limit = 2


_MEANINGS = {
    "language": Phrase(
        '"en", "zh", or "auto" to follow the system', '"zh"、"en"，或用 "auto" 跟随系统'
    ),
    "retention": Phrase(
        "the chance of recall to aim for, from 0.7 to 0.99", "目标回忆率，0.7 到 0.99"
    ),
    "day_starts_at": Phrase(
        "the hour at which a study day starts, from 0 to 23", "学习日从几点开始，0 到 23 的整数"
    ),
    "new_cards_per_day": Phrase(
        "how many new cards a day, from 0 to 100000", "每天的新卡片数，0 到 100000 的整数"
    ),
    "reviews_per_day": Phrase(
        "how many card reviews a day, from 0 to 100000", "每天最多复习的卡片数，0 到 100000 的整数"
    ),
    "exercises_per_day": Phrase(
        "how many exercises a day, from 0 to 100000", "每天最多做的练习数，0 到 100000 的整数"
    ),
}


def read_settings(path: Path) -> Settings:
    if not path.exists():
        return Settings()
    # Deferred: they take 6 ms, and many learners have no settings file.
    import tomllib
    from json import detect_encoding

    # Only comments may be other than ASCII, so this spares every start the import of chardet.
    data = read_bytes(path, limit_mb=1)
    try:
        written = tomllib.loads(data.decode(detect_encoding(data), "replace"))
    except (ValueError, RecursionError) as error:
        raise StudyError(
            f"{path} is not valid TOML: {error}. Write key = value, with ASCII punctuation.",
            f"{path} 不是有效的 TOML：{error}。请写成 key = value，并使用英文标点。",
        ) from None
    values = {key.lower(): v.lower() if isinstance(v, str) else v for key, v in written.items()}
    for key, value in values.items():
        _check(path, key, value)
    return msgspec.convert(values, Settings)


def _check(path: Path, key: str, value: object) -> None:
    if key not in _MEANINGS:
        known = ", ".join(_MEANINGS)
        raise StudyError(
            f"{path}: there is no setting {key}. The settings are {known}.",
            f"{path}：没有 {key} 这项设置。可用的设置有 {known}。",
        )
    try:
        msgspec.convert({key: value}, Settings)
    except msgspec.ValidationError:
        raise StudyError(
            f"{path}: {key} has a bad value. It is {_MEANINGS[key]}.",
            f"{path}：{key} 的值不对。它应当是：{_MEANINGS[key]}。",
        ) from None


def as_toml(settings: Settings) -> str:
    """Every setting under a comment that says what it means."""
    return "\n".join(
        f"# {meaning}\n{key} = {msgspec.json.encode(getattr(settings, key)).decode()}\n"
        for key, meaning in _MEANINGS.items()
    )


def choose_language(path: Path, language: Language) -> None:
    """Changes that one line, and leaves the rest of the file as the learner wrote it."""
    written = read_text(path, limit_mb=1) if path.exists() else as_toml(Settings())
    line = f'language = "{language}"'
    changed, found = re.subn(r"(?im)^[ \t]*language[ \t]*=[^#\r\n]*", line, written)
    write_text(path, changed if found else f"{line}\n{written}")
