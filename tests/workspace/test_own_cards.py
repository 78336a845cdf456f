import re
from pathlib import Path

import pytest

from study.render.markdown.document import render
from study.render.palette import DARK


def add(study, *arguments, **options):
    return re.match(r"Added (.*) to ", study("card", *arguments, **options).out)[1].split(", ")


def shown(study, id):
    return study("show", id, "--json").json


def words(markdown):
    return "".join("".join(line.plain.split()) for line in render(markdown, 200, DARK))


def test_a_card_goes_to_a_file_of_the_learners_and_into_the_queue(study, study_home):
    [id] = add(study, "What is $x^2$'s slope?", "`2 * x`\n\nAs always.", "--hint", "Power rule")
    card = shown(study, id)
    assert (card["question"], card["answer"]) == ("What is $x^2$'s slope?", "`2 * x`\n\nAs always.")
    assert card["hints"] == ["Power rule"] and id in study.due()
    assert "mistake" not in study("history", id).out
    assert (study_home / "my-cards.md").read_text("utf-8").startswith("# My cards\n\nQ: What is")
    assert "already" in study("card", card["question"], card["answer"], status=2).err
    assert len(add(study, "[Paris] is in [France].")) == 2


@pytest.mark.parametrize(
    "text",
    [
        *("one\nQ: two\nA: three", "one\n\nA: two", "one\n\nH: two", "one\n\nC: [two]"),
        *("一\nQ：二\nA：三", "one\n\n# two", "one\n\n---\n\ntwo", "one\n\nwhy?::two"),
        *("one <!-- two", "one <!-- two --> three", "one {#two}", "one\n\n**Q:** two"),
        *("one\n\n问题：二", "[bold]one[/bold] $HOME %s"),
    ],
)
def test_text_that_looks_like_structure_stays_text(study, text):
    before = add(study, "first", "card", "--to", "mine.md")
    [one], [other] = add(study, text, "answer"), add(study, "question", text)
    after = add(study, "last", "card")
    assert list(study.items("mine")) == [*before, one, other, *after]
    for written in (shown(study, one)["question"], shown(study, other)["answer"]):
        assert written == text or words(written) == "".join(text.replace("**", "").split())
    assert "Q" not in study("check", "mine.md").out


def test_code_is_written_as_it_is(study):
    code = "```python\n# a comment\nx[::2]\nA: int = 1\n```"
    [id] = add(study, "What does this do?\nQ: really", code)
    assert shown(study, id)["answer"] == code


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize("ending", ["", "\r\n"])
def test_the_file_keeps_its_bytes_encoding_and_line_ends(study, encoding, ending):
    before = f"Q: 什么是矩阵的秩？\r\nA: 线性无关的列的最大个数。{ending}".encode(encoding)
    Path("deck.md").write_bytes(before)
    [id] = add(study, "什么是迹？", "对角线元素之和。", "--to", "deck.md")
    after = Path("deck.md").read_bytes()
    assert after.startswith(before) and len(study.items("deck")) == 2
    assert after.decode(encoding).endswith("。\r\n\r\nQ: 什么是迹？\r\nA: 对角线元素之和。\r\n")
    assert shown(study, id)["answer"] == "对角线元素之和。"


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        (("", "answer"), "needs a question"),
        (("question",), "square brackets"),
        (("question", "x" * 10_001), "10,000"),
        (("question", "```python\nopen"), "left open"),
        (("question", "answer", "--to", "open.md"), "left open"),
        (("question", "answer", "--to", "script.py"), ".md"),
        (("question", "answer", "--to", "no/such.md"), "no folder"),
        (("question", "answer", "--to", "chapter.en.md"), "chapter folder"),
    ],
)
def test_a_card_that_cannot_be_written_changes_nothing(study, study_home, arguments, why):
    text = "Q: one\nA: two\n\n<!-- three\n"
    Path("open.md").write_text(text)
    arguments = [each.replace("answer", "answer -->") for each in arguments]
    assert why in study("card", *arguments, status=2).err
    assert Path("open.md").read_text() == text and not (study_home / "my-cards.md").exists()


def test_a_card_from_a_failed_exercise_holds_its_mistake(study):
    wrong = shown(study, "sigmoid")["answer"].replace("0, -z", "0, z")
    Path("mine.py").write_text(wrong, "utf-8")
    [mistake] = study("submit", "sigmoid", "mine.py", "--json", status=1).json["diagnosis"]
    [id] = add(study, "--from", "sigmoid")
    assert shown(study, id)["answer"] == mistake["message"]


def test_a_new_card_does_not_wait_behind_the_chapter_in_focus(study):
    study("focus", "logistic-decisions")
    first, sibling = add(study, "[Paris] is in [France].")
    assert first in study.due() and sibling not in study.due()


def test_arguments_that_the_locale_could_not_decode_are_refused(study, study_home):
    assert "UTF-8" in study("card", "\udce6\udc96\udcb0?", "yes", status=2).err
    assert not (study_home / "my-cards.md").exists()
