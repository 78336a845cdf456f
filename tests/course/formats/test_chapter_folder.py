from pathlib import Path

import pytest

from study.course.model import Reflection, Slip

SCRIPTS = dict.fromkeys(["starter.py", "reference.py", "checks.py"], "raise SystemExit")
FILES = {
    "chapter.md": "# T\n## A {#a}\nQ: Double <<x>> {#double}\nA: <<2*x>>\n"
    "## B {#b}\nQ: b {#b1}\nA: b",
    "calculations.toml": """
[double]
given = { x = [0.1, "1/3", 2] }
answer = "2 * x"
slips = [{ value = "x", en = "Not doubled", zh = "没有加倍" }]
""",
    "exercises/late/task.md": '---\nsection = "a"\norder = 2\n---\n# Late\nWrite it down.',
    "exercises/soon/task.md": """---
section = "a"
minutes = 15
order = 1
---
# Soon

Do it.

## Contract

C: the [penalty]

H: Gentle.
H: Specific,
in two lines.

Q: Why?
A: Because.
""",
    **{f"exercises/soon/{name}": text for name, text in SCRIPTS.items()},
    "labs/slide/lab.md": '---\nsection = "b"\n---\n# Slide\nWatch.\nQ: Up?\nA: Down.',
    "labs/slide/lab.py": "raise SystemExit",
}


def test_each_exercise_follows_the_cards_of_its_section(read_files):
    reading = read_files(FILES)
    assert not reading.faults
    assert reading.chapter.id == "my-notes"
    assert [item.id for item in reading.chapter.items] == ["double", "soon", "late", "b1"]


def test_exercises_and_labs(read_files):
    chapter = read_files(FILES).chapter
    _, graded, written, _ = chapter.items
    assert (graded.title, graded.minutes, Path(graded.folder).name) == ("Soon", 15, "soon")
    assert graded.task == "Do it.\n\n## Contract\n\nC: the [penalty]"
    assert graded.hints == ("Gentle.", "Specific,\nin two lines.")
    assert graded.reflection == Reflection("Why?", "Because.")
    assert written.folder is None
    [lab] = chapter.labs
    assert (lab.id, lab.title, lab.introduction, lab.section) == ("slide", "Slide", "Watch.", "b")
    assert lab.prediction == Reflection("Up?", "Down.")


def test_a_calculation_is_attached_in_the_language_asked_for(read_files):
    card = read_files(FILES, "zh").chapter.items[0]
    assert card.title == "Double 0.1"
    assert card.calculation.given == {"x": ("0.1", "1/3", "2")}
    assert card.calculation.slips == (Slip("x", "没有加倍"),)


@pytest.mark.parametrize(("language", "title"), [("en", "One"), ("zh", "一")])
def test_each_language_has_its_file_and_borrows_a_missing_one(read_files, language, title):
    files = {"chapter.en.md": "# One", "chapter.zh.md": "# 一", "exercises/e/task.en.md": "# E"}
    chapter = read_files(files, language).chapter
    assert (chapter.title, chapter.items[0].title) == (title, "E")


@pytest.mark.parametrize(
    ("table", "reason"),
    [
        ('given = { x = [1] }\nanswer = "y"', "“y” is not a known name"),
        ('given = { x = [0] }\nanswer = "1/x"', "divides by zero"),
        ('given = { x = [9] }\nanswer = "x^x^x"', "too large"),
        ('given = { y = [1] }\nanswer = "y"', "<<x>>"),
        ('given = { x = [] }\nanswer = "x"', "length"),
        ('given = { x = [1], ln = [1] }\nanswer = "x"', "cannot be a name"),
        ('given = { x = [1, 2] }\nanswer = "x"\nrequire = ["x > 1"]', "first given values"),
        ('given = { x = [1] }\nanswer = "x"\nslip = []', "unknown field"),
        ("answer = 0x" + "f" * 5000, "Expected"),
        ("given = ]", "not valid TOML"),
    ],
)
def test_a_faulty_calculation_costs_its_card_alone(read_files, table, reason):
    reading = read_files(FILES | {"calculations.toml": f"\n[double]\n{table}\n"})
    assert [item.id for item in reading.chapter.items] == ["soon", "late", "b1"]
    fault = reading.faults[0]
    assert Path(fault.place.path).name == "calculations.toml"
    assert fault.place.line >= 2
    assert reason in fault.message


@pytest.mark.parametrize(
    ("extra", "reason"),
    [
        ({"exercises/x/task.md": "# X", "exercises/x/starter.py": ""}, "reference.py, checks.py"),
        ({"exercises/x/starter.py": ""}, "does not exist"),
        ({"exercises/My X/task.md": "# X"}, "rename it to my-x"),
        ({"labs/x/lab.md": "Q: a\nA: b"}, "lab.py"),
        ({"labs/x/lab.md": "# X", "labs/x/lab.py": ""}, "prediction"),
        ({"exercises/late/task.md": "# L\nQ: a\nA: b\nQ: c\nA: d"}, "one Q:"),
        ({"calculations.toml": FILES["calculations.toml"] + "[x]\nanswer = 1"}, "No card"),
    ],
)
def test_a_faulty_part_is_reported_and_spares_the_rest(read_files, extra, reason):
    reading = read_files(FILES | extra)
    assert (len(reading.chapter.items), len(reading.chapter.labs)) == (4, 1)
    [fault] = reading.faults
    assert reason in fault.message
