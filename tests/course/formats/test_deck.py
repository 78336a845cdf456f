import re

import pytest

from study.course.authoring.content_faults import content_faults
from study.course.model import Objective

CHAPTER = """---
id = "odds"
order = 3
prerequisites = ["loss"]

[[objectives]]
text = "Turn $p$ into odds"
items = ["to-odds"]
---
# The *odds*

Opening.

## Odds {#basics}

Before.

Q: What are the odds of $p$? {#to-odds}
Give a formula.
H: A ratio.
H: Of $p$ to
its complement.
A: $p/(1-p)$.

It has no upper bound.

---

After.

### 对数 几率
## 对数 几率 ##
"""


def test_a_chapter_has_settings_sections_and_cards(read):
    reading = read(CHAPTER)
    chapter = reading.chapter
    assert not reading.faults
    assert (chapter.id, chapter.title, chapter.order) == ("odds", "The odds", 3)
    assert chapter.prerequisites == ("loss",)
    assert chapter.objectives == (Objective("Turn $p$ into odds", ("to-odds",)),)
    assert [(each.id, each.title, each.level, each.text) for each in chapter.sections] == [
        ("opening", "", 1, "Opening."),
        ("basics", "Odds", 2, "Before.\n\nAfter."),
        ("对数-几率", "对数 几率", 3, ""),
        ("对数-几率-2", "对数 几率", 2, ""),
    ]
    [card] = chapter.items
    assert (card.id, card.named, card.section, card.place.line) == ("to-odds", True, "basics", 18)
    assert card.question == "What are the odds of $p$?\nGive a formula."
    assert card.hints == ("A ratio.", "Of $p$ to\nits complement.")
    assert card.answer == "$p/(1-p)$.\n\nIt has no upper bound."


@pytest.mark.parametrize(
    "text",
    [
        "Q: one\nA: two",
        "Q：one\nA：two\n",
        "q: one\na: two\n",
        "Ｑ： one\nＡ： two\n",
        "Q : one  \n\nA : two \t\n--- \n",
        "Q:\none\n\nA:\n\ntwo\n",
        "Q: one\n  A: two\n",
        "\ufeffQ: one\r\nA: two\r\n",
        "Q: one\rA: two\r",
        "---\nQ: one\nA: two\n---\n",
        "Prose.\nQ: one\nA: two\n# Heading\nProse.",
        "Q: one\nA: two\n\n<!-- A note\n\nto self -->\n",
        "#\xa0Title\nQ\xa0:\xa0one \nA:\xa0two",
        "one::two\n",
        "- one :: two\nProse.",
    ],
)
def test_every_way_to_write_a_card_gives_the_same_card(read, text):
    reading = read(text)
    [card] = reading.chapter.items
    assert not reading.faults
    # Histories hang on this id: it must never change.
    assert (card.id, card.question, card.answer) == ("924cb40d1251", "one", "two")


@pytest.mark.parametrize(
    "answer",
    [
        "```text\nQ: no\nA: no\n---\n# no\nC: [no]\n```",
        "See:\n\n~~~\nQ: no\n~~~",
        "````md\n```\nQ: no\n```\n````",
        "- ```py\n  x\n  ```",
        "`<!-- kept -->`",
        "p: success\nq: failure\nc: light\nh: height",
        "a: area\nb: base",
        "In\nC:\\Users\\me",
        "Use\nstd::vector here\nor a::b",
        "# A heading first\nand text",
    ],
)
def test_text_that_resembles_structure_stays_in_the_answer(cards, answer):
    text = f"Q: one\nA:\n{answer}\n\nQ: two\nA: {answer}\n"
    assert cards(text) == [("one", answer), ("two", answer)]


@pytest.mark.parametrize("question", ["Which?\na: x\nb: y\nc: [z]\n# Mind", "Given\np: x\nq: y"])
def test_choices_symbols_and_headings_stay_in_a_question(cards, question):
    assert cards(f"Q: {question}\nA: b") == [(question, "b")]


@pytest.mark.parametrize(
    "prose",
    [
        "tags:: notes",
        "::: warning",
        "Use `a::b` or $c::d$.",
        "```\nQ: a\nA: b\nc::d\n```",
        "c: light",
    ],
)
def test_prose_makes_no_card(cards, prose):
    assert cards(prose) == []


@pytest.mark.parametrize(
    ("faulty", "reason"),
    [
        ("Q: no answer", "needs a line"),
        ("q: no answer", "needs a line"),
        ("Q: empty\nA:", "answer is empty"),
        ("Q:\nA: empty", "question is empty"),
        ("A: no question", "no Q:"),
        ("H: no card", "between Q: and A:"),
        ("C: nothing hidden []", "hides nothing"),
        ("C: [half", "never closed"),
        ("  Q: indented", "looks like a card"),
        ("- Q: listed", "looks like a card"),
        ("> C: [quoted]", "looks like a card"),
        ("**Q:** bold", "looks like a card"),
        ("## Q: heading", "looks like a card"),
        ("\u200bQ: pasted", "looks like a card"),
        ("Q1: numbered", "looks like a card"),
        ("问：中文", "looks like a card"),
        ("Draw one with rand::random.", "may be code"),
        ("Q: first\nA: 1", "line 1"),
        ("```python\nx", "never closed"),
    ],
)
def test_what_is_not_taken_is_reported_and_spares_its_neighbours(read, faulty, reason):
    reading = read(f"Q: first\nA: 1\n---\n{faulty}\n\nQ: last\nA: 2\n")
    assert [(card.question, card.answer) for card in reading.chapter.items] == [
        ("first", "1"),
        ("last", "2"),
    ]
    [fault] = reading.faults
    assert fault.place.line == 4
    assert reason in fault.message


def test_a_forgotten_fence_does_not_swallow_cards_silently(read):
    named = read("Q: a\nA:\n```py\nx\n\nQ: b\nA:\n```py\ny\n```\n")
    assert len(named.chapter.items) == 2
    assert [fault.place.line for fault in named.faults] == [3]
    bare = read("Q: a\nA:\n```\nx\n\nQ: b\nA:\n```\ny\n```\n")
    assert 6 in [fault.place.line for fault in bare.faults]


def test_a_card_in_a_comment_is_reported(read):
    reading = read("<!--\nQ: a\nA: b\n-->\n")
    assert not reading.chapter.items
    assert [fault.place.line for fault in reading.faults] == [2]


def test_a_question_without_an_answer_leaves_the_sections_after_it(read):
    chapter = read("Q: Why?\n\n## Next\n\nText.\n").chapter
    assert [section.text for section in chapter.sections] == ["Q: Why?", "Text."]


def test_explicit_ids_are_checked(read):
    reading = read("Q: a {#My_Id}\nA: 1\nQ: b {#my-id}\nA: 2\nC: [c] [d] {#both}\n")
    assert [card.named for card in reading.chapter.items] == [True, True, False, False]
    assert reading.chapter.items[0].id == "my-id"
    assert [fault.place.line for fault in reading.faults] == [1, 5]


def test_a_fingerprint_ignores_all_but_the_wording(read):
    [one] = read("Q: 什么是 café？\nA: a b c\n", "a.md").chapter.items
    text = "# T\n## S\nQ: 什么是  cafe\u0301？\nH: hint\nA: a\nb\tc\n"
    [other] = read(text.encode("utf-16"), "sub/b.md").chapter.items
    [different] = read("Q: 什么是 café？ a\nA: b c\n").chapter.items
    assert one.id == other.id != different.id
    assert re.fullmatch("[0-9a-f]{12}", one.id)


@pytest.mark.parametrize(
    "front",
    [
        '---\nname = "My deck"\nother = 1\n---',
        '+++\ntitle = "My deck"\n+++',
        '---  \ntitle: "My deck"\ntags:\n  - a\norder: high\n---  ',
    ],
)
def test_front_matter_gives_the_title_but_the_file_gives_the_id(read, front):
    reading = read(f"{front}\nQ: a\nA: b\n", "a/第 1 章.md")
    assert not reading.faults
    assert (reading.chapter.id, reading.chapter.title) == ("第-1-章", "My deck")
    assert not reading.chapter.sections


@pytest.mark.parametrize(
    ("front", "line"),
    [
        ('id = "x"\nname = oops', 3),
        ('order = "3"', 2),
        ("a = " + "[" * 5000, 2),
        ("a." * 5000 + "a = 1", 2),
    ],
    ids=["syntax", "type", "nested", "dotted"],
)
def test_faulty_front_matter_costs_no_cards(read, front, line):
    reading = read(f"---\n{front}\n---\nQ: a\nA: b\n")
    assert [fault.place.line for fault in reading.faults] == [line]
    assert len(reading.chapter.items) == 1


def test_a_misspelt_setting_is_reported_and_another_tools_is_not(read):
    [fault] = read('---\ntags = ["x"]\nprerequisite = ["a"]\n---\nQ: a\nA: b\n').faults
    assert "`prerequisites`" in fault.message


@pytest.mark.parametrize(
    "answer",
    [
        "For example:\n\nfe80::1",
        "Such as\n\nfe80::1",
        "The pair is:\n\nkey::value",
        "Like this:\n-----\nand no more.",
        "Like this:\n---\nand no more.",
        "Title\n-----\ntext",
        "Begin with:\n# a comment",
    ],
)
def test_an_answer_is_whole(cards, answer):
    assert cards(f"Q: one\nA: {answer}\n-----\nQ: two\nA: 2") == [("one", answer), ("two", "2")]


def test_cards_that_share_an_id_are_all_kept_and_the_check_reports_them(read_files):
    text = "Q: <<a>> {#x}\nH: h\nA: 1\n\nQ: Twice <<a>> {#x}\nH: h\nA: 2\n"
    table = '[x]\nanswer = "a"\ngiven.a = [1]\n'
    reading = read_files({"chapter.md": text, "calculations.toml": table})
    assert not reading.faults
    assert [(card.id, card.title) for card in reading.chapter.items] == [
        ("x", "1"),
        ("x", "Twice 1"),
    ]
    [fault] = content_faults({"en": [reading.chapter]}, ())
    assert (fault.place.line, "also used" in fault.message) == (5, True)
