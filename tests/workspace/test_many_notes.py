"""Studying one folder, grouping by folder, and putting the course away."""

import os

import pytest

from study.progress.mastery import letters_together
from study.workspace.folders import groups_in, top_groups
from study.workspace.workspace import Workspace

FILES = {
    "vault/maths/sets.md": "Q: Sets? {#sets}\nA: Yes.",
    "vault/maths/deep/er/rings.md": "Q: Rings? {#rings}\nA: Yes.",
    "vault/maths/deep/er/fields.md": "Q: Fields? {#fields}\nA: Yes.",
    "vault/maths/plan.md": "Only prose.",
    "vault/maths 2/限.md": "Q: Limits? {#limits}\nA: Yes.",
    "vault/diary/monday.md": "Only prose.",
    "vault/diary/tuesday.md": "Only prose.",
}
OWN = {"sets", "rings", "fields", "limits"}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text + "\n", "utf-8")


@pytest.fixture
def vault(study, tmp_path):
    write(tmp_path, FILES)
    study("add", "vault")
    return tmp_path / "vault"


def outline():
    """The rows of the learner's own notes, each with the rows that it opens to."""
    with Workspace() as workspace:
        workspace.refresh()
        chapters, letters = workspace.catalogue.headings(), workspace.tallies.letters_by_chapter()

    def rows(groups):
        return {
            each.title.replace(os.sep, "/") or each.kind: each.kind != "chapter"
            and rows(groups_in(each, letters))
            for each in groups
            if not each.is_of_course
        }

    return rows(top_groups(chapters, letters, course_put_away=False))


def test_folders_nest_and_files_without_cards_share_a_row(vault):
    maths = {
        "deep/er/": {"fields": False, "rings": False},
        "sets": False,
        "reading": {"plan": False},
    }
    diary = {"monday": False, "tuesday": False}
    assert outline() == {"vault/": {"maths/": maths, "限": False, "reading": diary}}


def test_files_added_one_by_one_are_grouped_by_their_folder(study, tmp_path):
    write(tmp_path, FILES)
    study("add", *list(FILES)[:3])
    assert outline() == {"sets": False, "er/": {"rings": False, "fields": False}}


@pytest.mark.parametrize(
    ("paths", "ids"),
    [
        (["vault"], OWN),
        (["vault/maths"], {"sets", "rings", "fields"}),
        (["vault/maths/deep/"], {"rings", "fields"}),
        (["vault/diary/../maths/sets.md", "vault/maths 2"], {"sets", "limits"}),
        (["vault/diary"], set()),
        (["."], OWN),
    ],
)
def test_due_takes_files_folders_and_subfolders(study, vault, paths, ids):
    assert set(study.due(*paths)) == ids


@pytest.mark.skipif(os.name == "nt", reason="making a link takes special rights there")
def test_due_takes_a_path_through_a_link(study, vault, tmp_path):
    write(tmp_path, {"outside/far.md": "Q: Far? {#far}\nA: Yes."})
    (vault / "linked").symlink_to(tmp_path / "outside")
    (tmp_path / "short").symlink_to(vault)
    assert study.due("vault/linked") == study.due("short/linked/far.md") == ["far"]
    assert study.due("short/maths/sets.md") == ["sets"]


def test_due_names_a_path_that_was_not_added(study, vault, tmp_path):
    (tmp_path / "other").mkdir()
    assert "study add other" in study("due", "other", status=2).err


def test_the_course_leaves_the_queue_and_the_figures_and_returns_as_it_was(study, vault, clock):
    first, second, third = [id for id in study.items() if id not in OWN][:3]
    study("rate", first, "C")
    study("rate", second, "B", "--at", "2027-02-20T12:00")
    study("rate", "sets", "B", "--at", "2027-02-20T12:00")
    study("suspend", third)
    study("focus", "logistic-decisions", "--by", "2027-04-01")

    def state():
        return study.items(), study.due(), study("stats", "--json").json, study("focus").out

    before = state()
    assert {first, second} < set(before[1])
    study("remove", "--course")
    items, due, figures, focus = state()
    assert items == before[0]
    assert set(due) == OWN
    assert {each["id"] for each in figures["weakest"]} <= OWN
    assert sum(figures["forecast"]) == 1
    assert sum(each["mastery"]["new"] for each in figures["chapters"]) == 3
    assert figures["reviews"] == 3
    assert "put away" in focus
    assert "put away" in study("due", "logistic-intro").err
    assert "add --course" in study("focus", "logistic-intro", status=2).err
    study("add", "--course")
    assert state() == before


def test_what_is_done_while_the_course_is_away_holds_afterwards(study, vault, study_home, clock):
    first, second, third = [id for id in study.items() if id not in OWN][:3]
    study("suspend", first)
    study("remove", "--course")
    study("resume", first)
    study("suspend", second)
    study("rate", third, "C")
    assert set(study.due()) == OWN
    study("recover")
    assert set(study.due()) == OWN
    study("add", "--course")
    assert {first, second, third} & set(study.due()) == {first, third}


def test_notes_added_meanwhile_do_not_take_the_courses_ids(study, vault):
    study("rate", "hand-gradient", "A")
    before = study.items("logistic-decisions")
    study("remove", "--course")
    write(vault, {"logistic-decisions.md": "Q: Mine? {#hand-gradient}\nA: Yes."})
    study.due()
    study("add", "--course")
    assert study.items("logistic-decisions") == before


def test_remove_needs_a_path_or_the_course(study, vault):
    study("remove", status=2)
    study("remove", "--course", "vault", status=2)
    assert set(study.due()) > OWN


def test_a_folders_recall_is_not_that_of_each_files_first_card(study, tmp_path, backup_of, clock):
    cards = "Q: One of {0}? {{#a{0}}}\nA: Yes.\n\nQ: Two of {0}? {{#b{0}}}\nA: No."
    write(tmp_path, {f"many/{n}.md": cards.format(n) for n in range(250)})
    study("add", "many")
    fresh = [(f"a{n}", "2027-03-01T10:00:00+08:00", "A") for n in range(250)]
    faded = [(f"b{n}", "2020-03-01T10:00:00+08:00", "C") for n in range(250)]
    study("import", backup_of(*fresh, *faded))
    recalls = [item["recall"] for item in study.items().values() if item["rating"]]
    assert len(recalls) == 500
    with Workspace() as workspace:
        workspace.refresh()
        ids, tallies = list(map(str, range(250))), workspace.tallies
        letters = letters_together(map(tallies.letters_by_chapter().get, ids))
        found = tallies.with_recall(ids, letters, workspace.today(), workspace.rules().memory)
    assert found.recall == pytest.approx(sum(recalls) / 500, abs=0.03)


def test_review_due_checks_its_paths_and_flags(study, vault, tmp_path):
    (tmp_path / "other").mkdir()
    assert "study add other" in study("review", "--due", "other", status=2).err
    assert "not both" in study("review", "--due", "--weak", status=2).err


def test_a_mistake_calls_no_card_of_a_course_that_is_away(study, tmp_path, settings_file):
    settings_file("new_cards_per_day = 0")
    reference = study("show", "loss-grad", "--json").json["answer"]
    (tmp_path / "mine.py").write_text(reference.replace(" / len(y)", ""))
    study("remove", "--course")
    assert "study read loss-and" in study("submit", "loss-grad", "mine.py", status=1).out
    study("add", "--course")
    assert study.due() == []
