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


@pytest.mark.parametrize(
    ("files", "title"),
    [
        (
            {"deck.md": BAYES.replace("What does Bayes' rule compute", "State its use") + RANK},
            "State its use?",
        ),
        ({"deck.md": BAYES.replace("prior and", "prior times") + RANK + TRACE}, None),
        ({"deck.md": TRACE + RANK + BAYES}, None),
        ({"deck.md": RANK + TRACE, "other.md": BAYES}, None),
        (
            {"deck.md": RANK, "other.md": BAYES.replace("compute", "give")},
            "What does Bayes' rule give?",
        ),
    ],
    ids=["reworded", "corrected", "reordered", "moved", "moved-and-reworded"],
)
def test_an_edit_keeps_the_history_and_the_id(study, notes, files, title):
    [(old_title, id)] = studied(study)
    for name, text in files.items():
        (notes / name).write_text(text, "utf-8")
    assert studied(study) == [(title or old_title, id)]


def test_history_survives_edit_after_edit_a_revert_and_a_lost_cache(study, notes, study_home):
    [(_, id)] = studied(study)
    for verb in ("give", "yield to us", "compute"):
        (notes / "deck.md").write_text(BAYES.replace("compute", verb) + RANK)
        assert studied(study) == [(f"What does Bayes' rule {verb}?", id)]
        shutil.rmtree(study_home / "cache")
        assert studied(study) == [(f"What does Bayes' rule {verb}?", id)]


def test_the_old_wording_written_again_beside_the_new_is_a_new_card(study, notes):
    edited = BAYES.replace("compute", "give")
    (notes / "deck.md").write_text(edited)
    before = studied(study)
    (notes / "deck.md").write_text(BAYES + edited)
    assert studied(study) == before and len(own(study)) == 2


def test_writing_an_id_in_keeps_the_history(study, notes):
    (notes / "deck.md").write_text(BAYES.replace("?", "? {#bayes}") + RANK)
    assert [id for _, id in studied(study)] == ["bayes"]


def test_a_deleted_cards_history_waits_and_goes_to_no_other(study, notes):
    before = studied(study)
    (notes / "deck.md").write_text("Q: What is a prior?\nA: Belief before the data.\n\n" + RANK)
    assert studied(study) == []
    (notes / "back.md").write_text(BAYES)
    assert studied(study) == before


@pytest.mark.parametrize("same", [True, False])
def test_an_unclear_edit_is_asked_about(study, notes, same):
    (notes / "deck.md").write_text(RANK)
    assert studied(study) == []
    (notes / "deck.md").write_text(RANK + BAYES.replace("compute", "give"))
    assert studied(study) == [] and "study match" in study("due").err
    old, new = study("match").out.split()[-3:-1]
    study("match", old, new, *([] if same else ["--no"]))
    assert len(studied(study)) == same and "study match" not in study("due").err


@pytest.mark.parametrize("import_first", [True, False])
def test_a_second_machine_matches_the_same_history(study, notes, tmp_path, import_first):
    (notes / "deck.md").write_text(BAYES.replace("compute", "give") + RANK)
    first = studied(study)
    study("export", "out.json")
    study.move_to("second")
    elsewhere = shutil.copytree(notes, tmp_path / "another" / "folder")
    for command in [("import", "out.json"), ("add", elsewhere)][:: 1 if import_first else -1]:
        study(*command)
    assert studied(study) == first


def test_ratings_of_both_wordings_on_two_machines_join(study, notes):
    (notes / "deck.md").write_text(BAYES.replace("compute", "give"))
    [(title, _)] = studied(study)
    study("export", "out.json")
    study.move_to("second")
    study("add", notes)
    study("rate", own(study)[title]["id"], "A")
    study("import", "out.json")
    assert own(study)[title]["reviews"] == 2


def test_notes_edited_before_they_reach_the_second_machine_are_asked_about(study, notes):
    study("export", "out.json")
    (notes / "deck.md").write_text(BAYES.replace("compute", "give"))
    study.move_to("second")
    study("add", notes)
    study("import", "out.json")
    assert "Bayes' rule compute" in study("match").out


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
    assert [item["kind"] for item in items.values()] == ["card", "card", "exercise"]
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


def test_an_id_used_again_takes_no_history_from_the_card_that_had_it(study, notes):
    deck = notes / "deck.md"
    deck.write_text(RANK.replace("?", "? {#q1}"))
    study("rate", "q1", "A")
    deck.write_text(RANK.replace("?", "? {#rank}"))
    before = studied(study)
    deck.write_text("Q: Derivative of sin? {#q1}\nA: cos\n\n" + deck.read_text())
    assert studied(study) == before == [("What is the rank of a matrix?", "rank")]


def test_a_repeated_id_stays_with_the_first_card_whichever_file_is_saved(study, notes):
    (notes / "a.md").write_text("Q: First? {#twice}\nA: 1\n")
    (notes / "b.md").write_text("Q: Second? {#twice}\nA: 2\n")
    assert "study check" in study("due").err
    (notes / "a.md").write_text("Q: First? {#twice}\nA: One\n")
    assert study.items()["twice"]["title"] == "First?"


def test_a_wording_that_was_tried_and_dropped_can_be_a_card_of_its_own(study, notes):
    deck, other = notes / "deck.md", BAYES.replace("compute", "give")
    first = studied(study)
    for text in (other, BAYES, BAYES + other):
        deck.write_text(text)
        assert [id for _, id in studied(study)] == [first[0][1]]
    assert studied(study) == first
    study("rate", own(study)["What does Bayes' rule give?"]["id"], "A")
    second = studied(study)[1:]
    deck.write_text(other)
    assert studied(study) == second


def test_a_card_rated_in_its_new_wording_is_still_asked_about(study, notes, study_home):
    study("export", "out.json")
    (notes / "deck.md").write_text(BAYES.replace("compute", "give"))
    study.move_to("second")
    study("add", notes)
    study("rate", *study.items("deck"), "A")
    study("import", "out.json")
    asked = study("match").out
    shutil.rmtree(study_home.with_name("second") / "cache")
    assert study("match").out == asked
    study("match", *asked.split()[-3:-1])
    assert [item["reviews"] for item in own(study).values()] == [2]
