import shutil
from pathlib import Path

from study.grading.api.suite import load_suite
from study.grading.host.grader import Grader
from study.workspace.functions.note_exercise import note_exercises, prepare_all
from study.workspace.workspace import Workspace


def test_the_courses_exercises_list_what_their_checks_grade(study):
    items = study.items()
    with Workspace() as workspace:
        for id, item in items.items():
            if item["kind"] == "card":
                assert "functions" not in item
            else:
                suite = load_suite(Path(workspace.item(id).folder))
                assert sorted(item["functions"]) == sorted(f.name for f in suite.functions)


def test_only_the_picked_functions_are_queued(study, awkward):
    assert "[ ] tools.spread" in study("functions", "--only", "tools.save").out
    assert [id for id in study.due() if id.startswith("tools.")] == ["tools.save"]
    study("functions", "--only", "tools")
    assert "[ ]" not in study("functions").out
    study("functions", "--only", status=2)


def test_a_large_folder_neither_floods_the_queue_nor_starves_the_course(
    study, tmp_path, monkeypatch, settings_file, study_home
):
    monkeypatch.setattr("study.cli.function_dialogue._PREPARED_AT_ONCE", 2)
    settings_file("new_cards_per_day = 40")
    alone = study("due", "--json").json
    (tmp_path / "many").mkdir()
    for file in range(5):
        functions = (f"def times{n}(x):\n    return {n + 2} * x + {file}\n" for n in range(100))
        (tmp_path / "many" / f"part{file}.py").write_text("\n".join(functions))
    assert "498 more exercises" in study("add", "--trust", "many").out
    cards, exercises = ([i["id"] for i in alone if i["kind"] == k] for k in ("card", "exercise"))
    assert sorted(study.due()) == sorted([*cards, exercises[0], "part0.times0"])
    assert study.items()["part4.times99"]["functions"] == ["times99"]
    assert len(list(study_home.glob("cache/prepared-functions/*/*/preparation.json"))) <= 22


def test_preparing_twice_at_once_leaves_the_first_folder_alone(study, awkward, study_home):
    shutil.rmtree(study_home / "cache" / "prepared-functions")
    with Workspace() as workspace, Grader() as behind, Grader() as ahead:
        workspace.refresh()
        [spread] = note_exercises(workspace, [workspace.entry("spread")])

        def open_it_meanwhile(done, total):
            spread.prepare(ahead)
            (spread.folder / "in-use").touch()

        prepare_all([spread], behind, open_it_meanwhile)
    assert (spread.folder / "in-use").exists()
