import shutil
import zipfile
from pathlib import Path

import pytest

LOSS = "squares.squared_loss_grad"
UNBIASED = "import numpy as np\ndef spread(x):\n    return np.std(x, ddof=1)\n"


@pytest.fixture
def submit(study, tmp_path):
    def submit(id, code, *options, status=0):
        (tmp_path / "mine.py").write_text(code)
        return study("submit", id, "mine.py", *options, status=status)

    return submit


@pytest.mark.parametrize("suffix", [".txt", ".ipynb", ".html"])
def test_from_adding_notes_to_a_scheduled_exercise(study, page, submit, suffix):
    added = study("add", "--trust", page.write(suffix)).out
    assert LOSS in added.partition("Graded against your notes")[2]
    assert study.items()[LOSS]["functions"] == ["squared_loss_grad"]
    task = study("show", LOSS).out
    assert "from memory" in task and "Example" in task and "X.T" not in task
    assert "X.T" not in Path(study("start", LOSS).out.strip()).read_text("utf-8")

    report = submit(LOSS, page.WRONG, "--json", status=1).json
    assert report["mistakes"] and report["lines"][0] == {"line": 6, "function": "squared_loss_grad"}
    assert "Agrees with your notes on these inputs" in submit(LOSS, page.RIGHT).out
    assert submit(LOSS, page.RIGHT, "--json", "--rate", "B").json["suggested"] == "B"
    assert submit("squares.descend", page.RIGHT, "--json").json["suggested"] == "A"
    assert study.items()[LOSS]["due"] and LOSS not in study.due()


def test_a_pages_task_keeps_its_past_and_grades_all_the_functions(study, page, submit):
    study("add", page.write())
    [id] = [id for id, item in study.items("squares").items() if item["kind"] == "exercise"]
    study("explain", id, "written before")
    study("rate", id, "B")
    study("add", "--trust", "notes")
    task = study.items()[id]
    assert (task["rating"], task["functions"]) == ("B", ["squared_loss_grad", "descend"])
    submit(id, page.RIGHT.replace("w - rate", "w + rate"), status=1)
    assert "解释为什么梯度要取平均" in submit(id, page.RIGHT).out.partition("Now explain")[2]
    assert "written before" in study("history", id).out


def test_what_is_not_graded_says_why_and_is_compared(study, awkward, tmp_path):
    assert "tools.save: " in study("add", awkward).out.partition("Not graded")[2]
    assert study.items()["tools.save"]["functions"] == []
    assert "Not graded" in study("show", "tools.save").out
    file = Path(study("start", "tools.save").out.strip())
    assert "from memory first" in study("compare", "tools.save", status=2).err
    file.write_text("def save(x):\n    print('mine', x)\n")
    assert "study compare" in study("submit", "tools.save", status=2).err
    compared = study("compare", "tools.save").out
    assert any("print('mine'" in row and "with open(" in row for row in compared.splitlines())
    assert "study rate tools.save A" in compared
    assert "print('mine', x)" in study("attempts", "tools.save", 1).out
    assert "study rate tools.save A" in study("compare", "tools.save").out
    file.write_text("def save(x):\n    open('saved.txt', 'w').write(str(x))\n")
    assert "study rate tools.save B" in study("compare", "tools.save").out
    assert not (tmp_path / "saved.txt").exists()


def test_an_example_call_is_kept_through_edits(study, awkward):
    assert "study call tools.decode" in study("show", "tools.decode").out
    assert "not valid Python" in study("call", "tools.decode", "decode(", status=2).err
    assert "has to call decode" in study("call", "tools.decode", "len('a')", status=2).err
    assert "did not help" in study("call", "tools.decode", "decode(nonsense)", status=1).out
    study("call", "tools.decode", "--undo")
    assert "is graded" in study("call", "tools.decode", "decode('ff|101|abc', 2.5)").out
    awkward.write_text(
        awkward.read_text().replace("decode(q, k):", "decode(q, k):\n    'Three parts.'")
    )
    study("add", "--trust", awkward)
    assert study.items()["tools.decode"]["functions"] == ["decode"]
    assert study("call", "tools.decode").out == "decode('ff|101|abc', 2.5)\n"


def test_mine_is_right_too_until_it_is_taken_back(study, awkward, submit):
    alike = UNBIASED.replace("np.std(x, ddof=1)", "np.var(x, ddof=1) ** 0.5")
    assert "study accept tools.spread" in submit("tools.spread", UNBIASED, status=1).out
    assert "study rate tools.spread A" in study("accept", "tools.spread").out
    awkward.write_text(awkward.read_text().replace("The standard", "The usual standard"))
    study("add", "--trust", awkward)
    assert "or an accepted version" in submit("tools.spread", alike).out
    submit("tools.spread", UNBIASED.replace("np.std", "np.var"), status=1)
    study("accept", "tools.spread", "--undo")
    assert submit("tools.spread", alike, "--json", status=1).json["suggested"] == "B"
    study("accept", "tools.spread", "--undo", status=2)


def test_calls_and_accepted_versions_follow_a_renamed_function(study, awkward, submit):
    study("call", "decode", "decode('ff|101|abc', 2.5)")
    submit("spread", UNBIASED, status=1)
    study("accept", "spread")
    for name in "decode", "spread":
        study("rate", name, "A")
    awkward.write_text(awkward.read_text().replace("decode", "unpack").replace("spread", "width"))
    study("add", "--trust", awkward)
    study("match", "--all")
    assert study.items()["tools.unpack"]["functions"] == ["unpack"]
    submit("width", UNBIASED.replace("spread", "width"))


@pytest.mark.parametrize(
    "body",
    [
        "return 1 / 0",
        "raise NotImplementedError",
        "return (",
        "pass",
        "return 0*1e999",
        "x.std()",
    ],
)
def test_code_that_gave_no_result_cannot_be_accepted(study, awkward, submit, body):
    assert (
        "study accept" not in submit("tools.spread", f"def spread(x):\n    {body}\n", status=1).out
    )
    study("accept", "tools.spread", status=2)


def test_a_deleted_cache_is_made_again_when_needed(study, page, submit, study_home):
    study("add", "--trust", page.write())
    shutil.rmtree(study_home / "cache")
    submit(LOSS, page.RIGHT)
    assert study.items()["squares.descend"]["functions"] == ["descend"]


def test_exports_and_statistics_take_them_as_exercises(study, page, tmp_path):
    study("add", "--trust", page.write())
    study("rate", LOSS, "C")
    study("export", "history.csv")
    assert f'"{LOSS}","exercise"' in (tmp_path / "history.csv").read_text("utf-8")
    study("export", "cards.apkg")
    assert b"squared_loss" not in zipfile.ZipFile(tmp_path / "cards.apkg").read("collection.anki2")
    assert study("stats", "--json").json["weakest"][0]["id"] == LOSS


def test_a_version_accepted_for_one_function_counts_in_the_pages_task_for_it_alone(
    study, page, submit
):
    study("add", "--trust", page.write())
    [task] = [
        id for id, item in study.items("squares").items() if len(item.get("functions", "")) > 1
    ]
    unhalved = page.RIGHT.replace("(2 * len(y))", "len(y)")
    ascending = unhalved.replace("w - rate", "w + rate")
    submit(task, unhalved, status=1)
    submit(LOSS, ascending, status=1)
    study("accept", LOSS)
    submit(task, unhalved)
    submit(task, ascending, status=1)


def test_a_function_is_named_without_its_chapter_unless_two_have_the_name(study, awkward, tmp_path):
    study("rate", "spread", "A")
    assert study.items()["tools.spread"]["rating"] == "A"
    (tmp_path / "more.py").write_text("def spread(x):\n    return x.max() - x.min()\n")
    study("add", "--trust", "more.py")
    refusal = study("rate", "spread", "C", status=2).err
    assert "tools.spread" in refusal and "more.spread" in refusal


def test_a_working_file_follows_an_edit_to_the_notes_until_it_is_written_in(study, awkward):
    def edit_and_start(old, new):
        awkward.write_text(awkward.read_text().replace(old, new))
        study("add", "--trust", awkward)
        return Path(study("start", "spread").out.strip())

    study("start", "spread")
    file = edit_and_start("spread(x)", "spread(x, scale=1)")
    assert "scale=1" in file.read_text() and not (file.parent / "earlier").exists()
    file.write_text("# begun")
    assert edit_and_start("scale=1", "scale=2").read_text() == "# begun"


def test_a_known_mistake_in_the_notes_is_told_before_any_is_put_down_to_the_learner(
    study, submit, tmp_path
):
    right = (
        "import numpy as np\ndef cost(Z, y, theta):\n    z = Z @ theta\n"
        "    slope = Z.T @ (np.exp(-np.logaddexp(0, -z)) - y) / len(y)\n"
        "    return np.mean(np.logaddexp(0, z) - y * z), slope\n"
    )
    (tmp_path / "first.py").write_text(right.replace(" / len(y)", ""))
    assert "1/n" in study("add", "--trust", "first.py").out.partition("Mistakes in your notes")[2]
    assert "1/n" in study("show", "cost").out
    assert "first.py:2" in study("check", "first.py", status=1).out
    report = submit("cost", right.replace("slope = ", "slope = 3 * "), status=1).out
    assert "known mistake" in report.partition("study accept")[0]


def test_an_accepted_solution_is_no_mistake_in_the_statistics(study, page, submit):
    study("add", "--trust", page.write())
    for _ in range(2):
        submit(LOSS, page.WRONG, status=1)
        study("rate", LOSS, "C")
    assert study("stats", "--json").json["mistakes"]
    study("accept", LOSS)
    assert study("stats", "--json").json["mistakes"] == []
