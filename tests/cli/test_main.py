import os
import re
import subprocess
import sys

import pytest


def process(*arguments, **environment):
    return subprocess.run(
        [sys.executable, *arguments],
        env=os.environ | {"PYTHONIOENCODING": "utf-8"} | environment,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["rate", "hand-gradeint", "A"], "Did you mean hand-gradient?"),
        (["read", "logistic-decision"], "Did you mean logistic-decisions?"),
        (["read", "logistic-decisions#weight"], "Did you mean weights?"),
        (["lab", "seperation"], "Did you mean separation?"),
        (["show", "logistic-intro"], "is a chapter"),
        (["sumbit"], "Did you mean submit?"),
        (["rate", "hand-gradient", "D"], "'A', 'B', 'C'"),
        (["rate", "hand-gradient", "A", "--at", "01/02/2026"], "not a date"),
        (["rate", "\udcff", "A"], "not valid text"),
        (["due", "--on", "2026-02-30"], "not a date"),
        (["undo"], "no rating"),
        (["review"], "needs a terminal"),
        (["start", "hand-gradient"], "is a card"),
        (["submit", "loss-grad"], "study start"),
        (["submit", "loss-grad", "nowhere.py"], "nowhere.py"),
        (["import", "."], "not a file"),
        (["sync", "nowhere"], "not a folder"),
        (["--lang", "fr", "list"], "en or zh"),
        (["show", "hand-gradient", "--check", "9^9^9"], "cannot be read"),
    ],
)
def test_bad_usage_gets_one_message_and_status_two(study, arguments, says):
    result = study(*arguments, status=2)
    assert says in result.err and result.out == "" and result.err.count("\n") == 1


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("retention = 9", "retention has a bad value"),
        ("new_cards_per_day = true", "new_cards_per_day"),
        ("retension = 0.9", "no setting retension"),
        ("\nretention ＝ 0.9", "line 2"),
    ],
)
def test_a_bad_setting_names_its_key(study, settings_file, text, says):
    settings_file(text)
    assert says in study("due", status=2).err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_the_written_settings_read_back_however_they_are_saved(study, study_home, encoding):
    study("settings", "--lang", "zh")
    file = study_home / "settings.toml"
    text = file.read_text("utf-8").replace("= 12", "= 3").replace("\n", "\r\n")
    file.write_bytes(text.encode(encoding))
    assert len(study.due()) == 3


@pytest.mark.parametrize(
    "at", ["2026-10-12", "2026/10/12 9:00", "2026年10月12日", "２０２６-１０-１２T09：00Z"]
)
def test_times_are_read_as_people_type_them(study, at):
    study("rate", "hand-gradient", "ａ", "--at", at)
    assert study.items()["hand-gradient"]["due"] == "2026-10-14"


def test_undo_goes_back_in_the_order_of_recording(study):
    study("rate", "hand-gradient", "A")
    study("rate", "mean-loss", "B", "--at", "2026-10-12")
    assert "mean-loss" in study("undo").out
    study("export", "out.json")
    assert "hand-gradient" in study("undo").out
    study.move_to("second")
    study("import", "out.json")
    assert "hand-gradient" in study("undo").out


def test_ids_and_progress_are_the_same_in_both_languages(study):
    study("rate", "hand-gradient", "A", "--lang", "zh")
    english, chinese = study.items(), study.items("--lang=zh")
    assert [item | {"title": ""} for item in english.values()] == [
        item | {"title": ""} for item in chinese.values()
    ]
    assert all(re.search("[一-鿿]", item["title"]) for item in chinese.values())


def test_stats_count_what_was_rated(study, clock):
    for day, letter in ((20, "A"), (22, "A"), (27, "B"), (28, "C")):
        study("rate", "hand-gradient", letter, "--at", f"2027-02-{day}")
    stats = study("stats", "--json").json
    assert (stats["reviews"], stats["streak"], stats["forecast"][0]) == (4, 2, 1)
    assert stats["recall"] == {"tested": 3, "recalled": 1, "target": 0.9}
    assert stats["weakest"][0]["recent"] == "AABC"
    [objective] = [o for o in stats["chapters"][2]["objectives"] if "hand-gradient" in o["items"]]
    assert objective["mastery"]["C"] == stats["chapters"][2]["mastery"]["C"] == 1


@pytest.mark.parametrize("language", ["en", "zh"])
def test_no_chapter_shows_raw_tex(study, language):
    for chapter in study("read").out.splitlines():
        text = study("read", chapter.split()[0], "--lang", language).out
        assert len(text) > 2000 and not re.search(r"\\[a-zA-Z]{2}|\$|\*\*[^ 2]", text)


@pytest.mark.parametrize(("language", "usage"), [("en", "Usage:"), ("zh", "用法：")])
def test_every_command_has_help_in_the_language(language, usage):
    script = (
        "from study.cli.main import _MODULES, run\n"
        "for name in ['', *_MODULES]: assert run([*name.split(), '--help']) == 0"
    )
    pages = process("-c", script, STUDY_LANG=language).stdout.split(usage)[1:]
    assert len(pages) > 25 and not any("Show this" in page for page in pages if language == "zh")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_list_of_commands_has_each_ones_own_summary_and_imports_none(language):
    script = (
        "import sys\nfrom study.cli.main import _MODULES, run\nrun(['--help'])\n"
        "assert not {*_MODULES.values()} & {*sys.modules}\n"
        "for name in _MODULES: print('@@' + name); run([name, '--help'])"
    )
    result = process("-c", script, STUDY_LANG=language)
    listing, *pages = result.stdout.split("@@")
    assert result.returncode == 0 and len(pages) > 25
    for page in pages:
        name, summary = page.partition("\n")[0], page.split("\n\n")[1]
        assert "".join((name + summary).split()) in "".join(listing.split())


def test_the_language_follows_the_locale():
    assert "张卡片" in process("-m", "study", STUDY_LANG="", LC_ALL="zh_CN.UTF-8").stdout


def test_ids_complete_in_the_shell():
    completion = {
        "_STUDY_COMPLETE": "bash_complete",
        "COMP_WORDS": "study submit lo",
        "COMP_CWORD": "2",
    }
    words = process("-m", "study", **completion).stdout.split()
    assert words == ["plain,loss-grad", "plain,logistic-transfer"]


def test_a_closed_pipe_is_silent():
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "study", "list"]
    result = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert (result.returncode, result.stderr) == (141, b"")


def test_commands_load_nothing_slow_that_they_do_without():
    script = (
        "import sys\nfrom study.cli.main import run\n"
        "for line in ('due', 'stats', 'read logistic-intro', 'start ridge', 'submit ridge'):\n"
        "    run(line.split())\n"
        "slow = {'numpy', 'textual', 'study.workspace.function_session'}\n"
        "sys.exit(bool(slow & set(sys.modules)))"
    )
    result = process("-c", script)
    assert (result.returncode, result.stderr) == (0, "")
