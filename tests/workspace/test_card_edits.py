"""A history belongs to the wording that was rated, and moves only as docs/editing.md says."""

import io
import random
import shutil

import pytest

from study.course.model import fingerprint

BAYES = "Q: What does Bayes' rule compute?\nA: The posterior from the prior and the likelihood.\n\n"
REWORDED = BAYES.replace("compute", "give")
CORRECTED = BAYES.replace("prior and", "prior times")
RANK = "Q: What is the rank of a matrix?\nA: The dimension of its column space.\n\n"


def card(question, answer, id=None):
    return f"Q: {question}{f' {{#{id}}}' if id else ''}\nA: {answer}\n\n"


class Notes:
    def __init__(self, study, folder):
        self.study, self.folder = study, folder

    def write(self, text, name="deck.md"):
        (self.folder / name).write_text(text, "utf-8")
        self.study("due")

    def cards(self):
        return [i for i in self.study.items().values() if not i["chapter"].startswith("lo")]

    def learn(self, text, name="deck.md"):
        self.write(text, name)
        for each in self.cards():
            if not each["reviews"]:
                self.study("rate", each["id"], "A")

    def studied(self):
        """The answer of each card with a history, with its number of ratings."""
        return {
            self.study("show", each["id"], "--json").json["answer"]: each["reviews"]
            for each in self.cards()
            if each["reviews"]
        }

    def asked(self):
        lines = self.study("match").out.splitlines()
        return [line.split()[2:4] for line in lines if line.startswith("  study match")]

    def events(self):
        self.study("export", "all.json")
        return (self.folder.parent / "all.json").read_text("utf-8")


@pytest.fixture
def notes(study, tmp_path):
    (folder := tmp_path / "notes").mkdir()
    (folder / "deck.md").write_text("Nothing yet.\n")
    study("add", folder)
    return Notes(study, folder)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (BAYES, CORRECTED),
        (
            card("Waht is the derivitive of exp", "Itself"),
            card("What is the derivative of exp?", "Itself."),
        ),
        (
            card("Define a gradent.", "A vector of partails"),
            card("Define a gradient", "A vector of partials"),
        ),
        (card("什么是迹", "对角线之和,没别的"), card("什么是迹？", "对角线之和，没别的。")),
        (card("One thing?", "Yes", "q1"), card("Quite another?", "No", "q1")),
        (card("One thing?", "Yes", "q1"), card("One thing?", "Yes", "other")),
        ("C: The [logit] is the log of teh odds.\n", "C: The [logit] is the log of the odds.\n"),
    ],
)
def test_a_plain_edit_is_followed_unasked(notes, study_home, old, new):
    notes.learn(old)
    notes.write(RANK + new)
    for _ in range(2):
        assert [each["reviews"] for each in notes.cards()] == [0, 1] and not notes.asked()
        shutil.rmtree(study_home / "cache")


@pytest.mark.parametrize(
    ("old", "new", "answer"),
    [
        ("derivative of exp", "second derivative of exp", "exp"),
        ("dropout", "spatial dropout", "It zeroes activations at random while training."),
        ("merge sort", "heap sort", "O(n log n) in the worst case"),
        ("Charge of nitrate?", "Charge of nitrite?", "-1"),
        ("What is 12 mod 4?", "What is 16 mod 4?", "0"),
        ("Is ethyl polar?", "Is methyl polar?", "No"),
        ("Shape of `X[:, 1]`?", "Shape of `X[1]`?", "(3,)"),
        ("Is 5! even?", "Is 5 even?", "Think about it."),
        ("是凸函数吗", "不是凸函数吗", "看二阶导数"),
    ],
)
def test_another_question_over_the_same_answer_is_asked_about(study, notes, old, new, answer):
    notes.learn(card(old, answer))
    notes.write(card(new, answer))
    assert notes.studied() == {} and "study match" in study("due").err
    study("match", *notes.asked()[0])
    assert notes.studied() == {answer: 1} and "study match" not in study("due").err


def test_a_card_may_move_between_files_and_be_edited_there(notes):
    notes.learn(BAYES)
    [before] = notes.cards()
    notes.write(BAYES, "other.md")
    notes.write(RANK)
    notes.write(CORRECTED, "other.md")
    assert [each["id"] for each in notes.cards() if each["reviews"]] == [before["id"]]


def test_the_same_question_in_another_file_takes_no_history(notes, tmp_path):
    notes.learn("dog :: der Hund\n", "german.md")
    (notes.folder / "german.md").rename(tmp_path / "away.md")
    notes.write("dog :: le chien\n", "french.md")
    assert notes.studied() == {}
    (tmp_path / "away.md").rename(notes.folder / "german.md")
    assert notes.studied() == {"der Hund": 1} and not notes.asked()


def test_a_folder_that_cannot_be_reached_is_not_deleted(study, notes, tmp_path):
    notes.learn("dog :: der Hund\n")
    notes.folder.rename(tmp_path / "unplugged")
    (tmp_path / "french").mkdir()
    (tmp_path / "french" / "deck.md").write_text("dog :: le chien\n")
    study("add", "french")
    assert notes.studied() == {} and not notes.asked()
    (tmp_path / "unplugged").rename(notes.folder)
    assert notes.studied() == {"der Hund": 1}


@pytest.mark.parametrize("accepted", [False, True])
def test_the_rated_wording_has_the_history_when_it_returns(study, notes, accepted):
    notes.learn(card("dog", "der Hund"))
    other = card("a dog", "der Hund!") if accepted else card("dog", "le chien")
    notes.write(other)
    if accepted:
        study("match", "--all")
    assert len(notes.studied()) == 1
    notes.write(other + card("dog", "der Hund"))
    assert notes.studied() == {"der Hund": 1} and len(notes.cards()) == 2


@pytest.mark.parametrize("file", ["a.md", "deck.md"])
def test_an_id_used_again_takes_no_history(study, notes, file):
    mine, other = card("Rank?", "Mine", "q1"), card("Sine?", "Other", "q1")
    notes.learn(mine)
    notes.write(other + mine * (file == "deck.md"), file)
    assert notes.studied() == {"Mine": 1} and "study check" in study("due").err
    notes.write(other * (file == "deck.md") + mine.replace("q1", "rank"))
    assert notes.studied() == {"Mine": 1} and study.items()["rank"]["reviews"] == 1
    study("rate", "q1", "C")
    study("rate", "q1", "A")
    assert notes.studied() == {"Mine": 1, "Other": 2}


def test_an_id_from_a_removed_folder_gives_no_history(study, notes, tmp_path):
    notes.learn(card("Rank?", "Mine", "q1"))
    study("remove", notes.folder)
    (tmp_path / "deck.md").write_text(card("Sine?", "Other", "q1"))
    study("add", "deck.md")
    assert notes.studied() == {}


def test_of_two_unrated_cards_with_one_id_the_first_is_taken(study, notes):
    notes.write(card("Second?", "2", "twice"), "b.md")
    notes.write(card("First?", "1", "twice"), "a.md")
    assert study.items()["twice"]["title"] == "First?"


def test_renumbering_leaves_each_history_with_its_wording(study, notes):
    answers = ["one", "two", "three"]
    notes.write("".join(card(f"Say {a}", a, f"q{n}") for n, a in enumerate(answers, 1)))
    for n in (1, 2, 2, 3, 3, 3):
        study("rate", f"q{n}", "A")
    notes.write("".join(card(f"Say {a}", a, f"q{n}") for n, a in enumerate(["nil", *answers], 1)))
    assert notes.studied() == {"one": 1, "two": 2, "three": 3}
    study("rate", "q4", "A")
    study("rate", "q1", "A")
    assert notes.studied() == {"nil": 1, "one": 1, "two": 2, "three": 4}
    study("undo")
    assert notes.studied() == {"one": 1, "two": 2, "three": 4}


def test_a_backup_may_name_a_card_by_its_own_id(study, notes, backup_of):
    notes.learn(card("Rank?", "Mine", "q1"))
    study("import", backup_of(("q1", "2026-10-12T09:00:00+08:00", "B")))
    assert notes.studied() == {"Mine": 2}
    assert {e["item"] for e in study("history", "q1", "--json").json} == {"q1"}


def test_a_card_typed_over_another_in_two_saves_is_new(notes):
    notes.learn(BAYES)
    notes.write(card("What does Bayes' rule compute?", "Paris"))
    notes.write(card("Capital of France?", "Paris"))
    assert notes.studied() == {} and not notes.asked()


def test_an_inserted_stage_is_asked_about(study, notes):
    def stages(names):
        return "".join(card(f"Stage {n} of mitosis?", s) for n, s in enumerate(names.split(), 1))

    notes.learn(stages("prophase metaphase anaphase telophase"))
    notes.write(stages("prophase prometaphase metaphase anaphase telophase"))
    assert notes.studied() == {"prophase": 1} and len(notes.asked()) == 3
    study("match", "--all")
    assert set(notes.studied()) == {"prophase", "metaphase", "anaphase", "telophase"}


def test_one_answer_settles_a_thousand_edits_of_one_kind(study, notes, backup_of, monkeypatch):
    table = "".join(card(f"What is {a} x {b}?", a * b) for a in range(32) for b in range(32))
    notes.write(table + BAYES)
    before = {each["title"]: each["id"] for each in notes.cards()}
    study("suspend", "deck")  # One command that keeps all their wordings.
    study("import", backup_of(*((id, "2026-10-12T09:00:00Z", "A") for id in before.values())))
    notes.write(table.replace(" x ", " × ") + REWORDED)
    monkeypatch.setattr("study.cli.commands.match_commands.at_terminal", lambda: True)
    monkeypatch.setattr("sys.stdin", io.StringIO("s\nn\n"))
    assert "1,024 edits put “×” for “x”" in study("match").out
    kept = {
        each["title"].replace("×", "x"): each["id"] for each in notes.cards() if each["reviews"]
    }
    assert len(kept) == 1024 and kept.items() <= before.items()


def test_reading_writes_nothing_to_the_log(study, notes):
    notes.learn(BAYES)
    notes.write(BAYES + RANK)
    before = notes.events()
    notes.write(CORRECTED + RANK.replace("its", "the"))
    for command in ("list", "due", "stats", "match", "read"):
        study(command)
    assert notes.events() == before and len(notes.studied()) == 1


@pytest.mark.parametrize("edited", [CORRECTED, REWORDED], ids=["followed", "accepted"])
@pytest.mark.parametrize("rated_since", [0, 2])
def test_every_match_can_be_taken_back(study, notes, edited, rated_since):
    notes.learn(BAYES)
    [old] = notes.cards()
    notes.write(edited)
    study("match", "--all")
    for _ in range(rated_since):
        study("rate", old["id"], "A")
    assert [each["reviews"] for each in notes.cards()] == [1 + rated_since]
    study("match", old["id"], "--no")
    [new] = notes.cards()
    assert new["reviews"] == rated_since and not notes.asked()
    study("match", old["id"], new["id"])
    assert [each["reviews"] for each in notes.cards()] == [1 + rated_since]
    study("match", old["id"], new["id"], "--no")
    notes.write(BAYES + edited)
    assert [each["reviews"] for each in notes.cards()] == [1, rated_since]


def test_match_refuses_what_makes_no_sense(study, notes):
    notes.learn(BAYES + RANK)
    one, other = (each["id"] for each in notes.cards())
    assert "gone from your notes" in study("match", one, other, status=2).err
    assert "gone from your notes" in study("match", "nothing", other, status=2).err
    assert "no match to take back" in study("match", one, "--no", status=2).err
    assert "--all" in study("match", one, status=2).err


def test_a_deleted_card_is_not_taken_for_its_neighbour(notes):
    twin = RANK.replace("rank", "nullity").replace("column", "null")
    notes.learn(RANK)
    notes.write(RANK + twin)
    notes.write(twin)
    assert notes.studied() == {} and not notes.asked()


def test_a_suspension_stays_through_a_plain_edit(study, notes):
    notes.write(BAYES)
    study("suspend", notes.cards()[0]["id"])
    notes.write(CORRECTED)
    assert notes.cards()[0]["suspended"]


@pytest.mark.parametrize("import_first", [True, False])
def test_another_machine_gets_the_same_history(study, notes, tmp_path, import_first):
    notes.learn(BAYES)
    notes.write(CORRECTED)
    study("rate", notes.cards()[0]["id"], "A")
    first = notes.cards()
    study("export", "out.json")
    study.move_to("second")
    elsewhere = shutil.copytree(notes.folder, tmp_path / "another" / "folder")
    for command in [("import", "out.json"), ("add", elsewhere)][:: 1 if import_first else -1]:
        study(*command)
    assert notes.cards() == first and first[0]["reviews"] == 2


@pytest.mark.parametrize("id", [None, "q1"])
def test_an_edit_rated_apart_on_another_machine_is_asked_about(study, notes, tmp_path, id):
    notes.learn(card("What is the logit of a half?", "Zero", id))
    study("export", "out.json")
    study.move_to("second")
    (notes.folder / "deck.md").write_text(card("What is the logit of one half?", "Zero", id))
    study("add", notes.folder)
    study("rate", notes.cards()[0]["id"], "A")
    study("import", "out.json")
    asked = notes.asked()
    shutil.rmtree(tmp_path / "second" / "cache")
    assert notes.asked() == asked and notes.studied() == {"Zero": 1}
    study("match", *asked[0])
    assert notes.studied() == {"Zero": 2}


def test_chapters_with_one_name_keep_their_ids(notes, study_home):
    for folder, text in (("b", BAYES), ("a", RANK)):
        (notes.folder / folder).mkdir()
        notes.write(text, f"{folder}/week1.md")
    before = notes.cards()
    assert [each["chapter"] for each in before] == ["week1-2", "week1"]
    shutil.rmtree(study_home / "cache")
    assert notes.cards() == before


@pytest.mark.parametrize("seed", range(4))
def test_after_any_edits_a_rebuilt_cache_gives_each_card_the_same_history(notes, study_home, seed):
    chance = random.Random(seed)
    wordings = [text.strip()[3:].split("\nA: ") for text in (BAYES, REWORDED, CORRECTED, RANK)]
    for _ in range(6):
        chosen = chance.choices(wordings, k=chance.randrange(4))
        text = "".join(card(*each, chance.choice([None, None, "q1", "q2"])) for each in chosen)
        notes.write(text or "Nothing.\n")
        if cards := notes.cards():
            notes.study("rate", chance.choice(cards)["id"], "A")
    before = notes.cards()
    shutil.rmtree(study_home / "cache")
    assert notes.cards() == before


def test_an_export_to_anki_leaves_the_cache_as_a_rebuild_would(notes, study_home, backup_of):
    notes.write(BAYES + RANK.replace("?", "? {#q1}") + RANK)
    notes.study("import", backup_of((notes.cards()[0]["id"], "2026-10-12T09:00:00+08:00", "A")))
    before = notes.cards()
    notes.study("export", "cards.apkg")
    assert notes.cards() == before
    notes.write(CORRECTED + RANK)
    edited = notes.cards()
    shutil.rmtree(study_home / "cache")
    assert notes.cards() == edited
    assert edited[0]["id"] == before[0]["id"]


@pytest.mark.parametrize(("under_wording", "letter"), [(False, "A"), (True, "B")])
def test_a_history_under_the_wording_comes_before_one_under_the_id(
    notes, backup_of, under_wording, letter
):
    at, wording = "2026-10-12T09:00:00+08:00", fingerprint("Why?", "Because.")
    notes.study("import", backup_of(("q1", at, "A"), *[(wording, at, "B")] * under_wording))
    notes.write(card("Why?", "Because.", "q1"))
    assert [(each["id"], each["rating"]) for each in notes.cards()] == [("q1", letter)]
