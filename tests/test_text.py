import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from study.files import decode
from study.text import printable

CHINESE = "Q: 什么是对数几率？\nA: 概率与其补的比值的对数。\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_chinese_is_read_however_it_was_saved(encoding):
    assert decode(CHINESE.encode(encoding)) == CHINESE


def test_western_windows_text_is_read():
    text = "Q: Où est le café?\nA: “Là-bas”, près de l’église.\n"
    assert decode(text.encode("cp1252")) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "gb18030"])
def test_chinese_late_in_a_large_file_is_read(encoding):
    text = "Q: plain\nA: text\n" * 20_000 + "上下中" * 9 + CHINESE
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    "text",
    [
        "",
        "plain",
        "Q: colour\nA: \x1b[31mred\x1b[0m\n",
        "# -*- coding: cp1252 -*-\né",
        '<meta charset="gb18030">中文',
        "BM25 ranks documents",
        "ID3 builds a decision tree",
        "%PDF-1.4 opens a PDF file",
        "~{tilde~} +AGE-",
    ],
)
def test_utf8_that_resembles_something_else_is_read(text):
    assert decode(text.encode()) == text


@given(st.text(st.characters(exclude_categories=["Cc", "Cs"], exclude_characters="\ufeff")))
def test_valid_utf8_is_never_misread(text):
    assert decode(text.encode()) == text


def test_an_image_is_not_text():
    with pytest.raises(UnicodeError):
        decode(b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR" + bytes(range(256)))


def test_what_would_steer_a_terminal_is_shown():
    assert printable("\x1b[2J\x07a\u202eb\x9b\tc\r\nd\r") == "␛[2J␇a⟨U+202E⟩b⟨U+009B⟩\tc\nd␍"


@given(st.text(st.characters()))
def test_no_control_character_survives(text):
    safe = printable(text)
    assert {each for each in safe if unicodedata.category(each) in ("Cc", "Cs")} <= {"\n", "\t"}
    assert printable(safe) == safe
