import shutil

import pytest

BAYES = "Q: What does Bayes' rule compute?\nA: The posterior from the prior and the likelihood.\n\n"
RANK = "Q: What is the rank of a matrix?\nA: The dimension of its column space.\n\n"
TRACE = "Q: 矩阵的迹是什么？\nA: 主对角线上所有元素之和。\n\n"


@pytest.fixture
def notes(study, tmp_path):
    """A folder with one deck, whose Bayes card has been studied."""
    (folder := tmp_path / "notes").mkdir()
    (folder / "deck.md").write_text(BAYES + RANK + TRACE, "utf-8")
    study("add", folder)
    study("rate", next(iter(study.items("deck"))), "B")
    return folder


def own(study):
    return {i["title"]: i for i in study.items().values() if not i["chapter"].startswith("lo")}


def studied(study):
    return [(title, item["id"]) for title, item in own(study).items() if item["reviews"]]


def test_removing_notes_keeps_their_files_and_history(study, notes):
    before, text = studied(study), (notes / "deck.md").read_bytes()
    study("remove", notes)
    assert own(study) == {}
    assert "not among" in study("remove", notes, status=2).err
    study("add", notes)
    assert studied(study) == before and (notes / "deck.md").read_bytes() == text


def test_add_reports_what_it_did_not_take_and_reads_the_rest(study, tmp_path):
    (folder := tmp_path / "notes").mkdir()
    (folder / "a.md").write_text(BAYES + "Q: Nobody answers this\n")
    (folder / "b.md").write_bytes(bytes(range(256)) * 9)
    (folder / "c.md").write_text(BAYES + "Q: Mine {#hand-gradient}\nA: Not the course's\n")
    (folder / "d.csv").write_text("问题;答案\n什么是迹;对角线之和\n", "gb18030")
    (folder / "prose.txt").write_text("A title\n\nOnly prose here.\n")
    out = study("add", folder).out
    assert all(place in out for place in ("a.md:4", "b.md", "c.md:1", "c.md:4", "Q: the question"))
    assert set(own(study)) == {"What does Bayes' rule compute?", "什么是迹"}
    assert study.items()["hand-gradient"]["chapter"] == "logistic-decisions"


def test_a_missing_path_stops_nothing_else(study, notes):
    assert "nowhere" in study("add", "nowhere", status=2).err
    shutil.rmtree(notes)
    assert study.due() and "study check" in study("due").err
    study("remove", notes)
    assert study("add").out.strip() == "No notes are added."


def test_escape_sequences_and_markup_stay_text(study, tmp_path):
    (tmp_path / "odd.md").write_text(
        "# \x1b[2J\n\nQ: \x1b]0;x\x07 E[X] [/b] {#odd-card}\nA: \x1b[31m\n"
    )
    commands = [("add", "odd.md"), ("list",), ("due",), ("read", "odd"), ("stats",)]
    outputs = [study(*command).out for command in [*commands, ("show", "odd-card", "--answer")]]
    assert "\x1b" not in "".join(outputs) and "E[X] [/b]" in outputs[-1]


def test_unchanged_notes_are_not_read_again(study, notes, monkeypatch):
    monkeypatch.delattr("study.course.formats.registry.read_chapter")
    assert len(own(study)) == 3


def test_a_new_chapter_passes_its_check_and_can_be_studied(study):
    study("new", "my-topic")
    assert "0 faults" in study("check", "my-topic").out
    study("add", "my-topic")
    items = study.items("my-topic")
    assert [item["kind"] for item in items.values()] == ["card", "card", "card", "exercise"]
    exercise = list(items)[-1]
    study("start", exercise)
    study("submit", exercise, status=1)
    assert "exists" in study("new", "my-topic", status=2).err


def test_python_from_elsewhere_runs_only_once_agreed(study, tmp_path):
    study("new", "theirs")
    [checks] = (tmp_path / "theirs").glob("exercises/*/checks.py")
    checks.write_text(
        f"{checks.read_text('utf-8')}\nopen({str(tmp_path / 'ran')!r}, 'w').close()\n", "utf-8"
    )
    exercise, reference = checks.parent.name, checks.with_name("reference.py")
    study.move_to("second")
    assert "--trust" in study("add", "theirs").err
    assert "--trust" in study("check", "theirs").err
    study("start", exercise)
    study("show", exercise, "--answer")
    for command in ("submit", "debug", "watch"):
        assert "--trust" in study(command, exercise, reference, status=2).err
    assert not (tmp_path / "ran").exists()
    study("add", "--trust", "theirs")
    study("submit", exercise, reference)
    assert (tmp_path / "ran").exists()


def test_topics_are_a_second_choice_that_is_forgotten_with_the_notes(study, tmp_path):
    notes = tmp_path / "a.md"
    notes.write_text("## Why scale?\nSpeed.\n## Bias\nError.\n")
    first = study("add", "--questions", notes).out
    assert ("1 card" in first, "(line 3)" in first, "Left out 1 title" in first) == (True,) * 3
    assert "2 cards" in study("add", "--topics", notes).out
    assert "2 cards" in study("add", "--questions", notes).out
    study("remove", notes)
    assert "1 card" in study("add", "--questions", notes).out


def test_notes_with_only_topics_get_the_second_offer(study, tmp_path):
    notes = tmp_path / "a.md"
    notes.write_text("".join(f"## Layer {n}\nText.\n" for n in range(10)))
    offer = study("add", notes).out
    assert ("study add --topics" in offer, "(lines 1, 3, 5," in offer) == (True, False)
    assert "(lines 1, 3, 5," in study("add", "--questions", notes).out
    assert "10 cards" in study("add", "--topics", notes).out


def test_questions_in_headings_are_offered_and_stay_cards_once_agreed(study, tmp_path):
    notes = tmp_path / "interview"
    notes.mkdir()
    (notes / "a.md").write_text("## Why scale?\nSpeed.\n## Why shuffle?\nNoise.\n")
    known = len(study.items())
    offer = study("add", notes).out
    assert "2 questions" in offer
    assert "study add --questions" in offer
    assert len(study.items()) == known
    assert "2 cards" in study("add", "--questions", notes).out
    (notes / "b.md").write_text("**Why stop early?**\n\nOverfitting.\n")
    assert len(study.items()) == known + 3
    study("remove", notes)
    assert "3 questions" in study("add", notes).out
