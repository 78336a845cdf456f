"""The projects: their data, their stated marks, and a referee's report through the commands."""

import re
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy import optimize
from sklearn import datasets

from study.grading.api.suite import load_suite
from study.grading.sharing import borrow
from study.grading.source_code import reference_code
from study.grading.worker.verdict import grade_code
from study.language import LANGUAGES

corpus, course = borrow(__file__, "solutions/corpus.py"), borrow(__file__, "course.py")
logistic = borrow(__file__, "conftest.py").logistic
each_project = pytest.mark.parametrize("project", corpus.PROJECTS)


def module(project, name):
    return borrow(corpus.FOLDERS[project] / name, name)


def edited(project, old, new):
    code = reference_code(corpus.FOLDERS[project])
    assert old in code
    return code.replace(old, new)


@pytest.fixture
def grade(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    return lambda project, code: grade_code(
        load_suite(corpus.FOLDERS[project]), code, tmp_path / "mine.py", seed=0
    )


@each_project
@pytest.mark.parametrize("language", LANGUAGES)
def test_the_task_states_every_mark(project, language):
    task = (corpus.FOLDERS[project] / f"task.{language}.md").read_text("utf-8")
    rules = "".join(re.findall(r"^\d\. (.*)$", task, re.MULTILINE))
    rules = re.sub("half|一半", " 0.5 ", re.sub("twice|两倍", " 2 ", rules))
    rules = re.sub("a tenth|十分之一", " 0.1 ", rules)
    stated = {float(n) / (100 if sign else 1) for n, sign in re.findall(r"(\d+\.?\d*)(%?)", rules)}
    for name, mark in vars(module(project, "checks.py")).items():
        if re.fullmatch(r"(MOST|LEAST)_\w+|\w+_RANGE", name):
            assert set(np.ravel(list(mark.values()) if isinstance(mark, dict) else mark)) <= stated


@each_project
def test_every_mistake_is_made_by_a_known_solution_and_points_to_a_card(project):
    made = set().union(*(known.must_be_named for known in corpus.known_solutions([project])))
    cards = {id for folder in course.FOLDERS for id in course.cards(folder)}
    checks = module(project, "checks.py")
    words = (corpus.FOLDERS[project] / "checks.toml").read_text("utf-8")
    for id in re.findall(r"^\[mistakes\.(.+)\]", words, re.MULTILINE):
        assert id in made and checks.messages.mistake(id).card in cards


def test_the_tumours_are_separable_and_the_reference_is_the_default_logistic_regression():
    X, benign = datasets.load_breast_cancer(return_X_y=True)
    scaled = (X - X.mean(axis=0)) / X.std(axis=0)
    margins = (2 * benign - 1)[:, None] * course.with_ones(scaled)
    assert optimize.linprog(np.zeros(31), -margins, -np.ones(len(X)), bounds=(None, None)).success
    theirs = logistic(tol=1e-10, solver="newton-cholesky").fit(scaled, benign)
    ours = module("screening", "reference.py").fit(X, benign)
    assert ours(X) == pytest.approx(theirs.decision_function(scaled), abs=1e-6)


def test_the_ledger_agrees_with_a_loop_over_days():
    checks = module("research", "checks.py")
    panel, held, net = checks.signal_panels()[0], np.zeros(50), []
    weights = np.random.default_rng(0).normal(size=panel.returns.shape)
    for wanted, tomorrow in zip(weights, panel.returns[1:], strict=False):
        net.append(wanted @ tomorrow - panel.cost * abs(wanted - held).sum())
        held = wanted
    assert checks.daily(weights, panel) == pytest.approx(net)


@pytest.mark.exhaustive
def test_an_honest_procedure_claims_an_effect_in_about_one_panel_of_noise_in_forty():
    simulate = module("research", "market.py").simulate
    research = module("research", "reference.py").research
    results = [research(*simulate(seed, np.zeros(4)), 0) for seed in range(1000)]
    claims = [effect > 2 * se for _, effect, se in results if se]
    assert 1 / 100 < np.mean(claims) < 1 / 20


def test_choosing_columns_before_the_folds_is_shown_up_by_random_targets(grade):
    chosen = "    best = np.argsort(-abs((y - y.mean()) @ X))[:10]\n"
    chosen += "    X, X_new = X[:, best], X_new[:, best]\n"
    report = grade("needles", edited("needles", "    errors = held", chosen + "    errors = held"))
    assert [check.name for check in report.checks if not check.passed] == ["random-targets"]
    assert [mistake.id for mistake in report.mistakes] == ["selection-leak"]


def test_the_report_says_which_signals_were_missed(grade):
    report = grade("research", edited("research", "np.abs(evidence) > 2", "evidence > 2"))
    assert "-0.0015 × features[..., 1], -0.0015 × features[..., 2]." in report.checks[-1].finding


def test_a_wrong_shape_is_compared_with_the_shapes_and_not_with_one_good_answer(grade):
    report = grade("screening", edited("screening", "return p,", "return p[:, None],"))
    assert report.checks[0].expected.startswith("p: an array of shape (190,); flag: ")


def test_a_failed_project_shows_every_finding_and_gets_no_line_or_planted_bug(study, tmp_path):
    (tmp_path / "mine.py").write_text(
        edited("research", "past = payoffs[:t]", "past = payoffs"), "utf-8"
    )
    out = " ".join(study("submit", "research", "mine.py", status=1).out.split())
    assert "more than a day ahead" in out and "Your standard error is honest It is 1.00" in out
    assert "past = payoffs" not in out and "seed" not in out
    assert "no one right answer" in study("start", "research", "--mend", status=2).err


@pytest.mark.exhaustive
@each_project
def test_a_project_is_practised_passed_and_later_started_blank(study, clock, project):
    file = Path(study("start", project).out.strip())
    starter = file.read_text("utf-8")
    practice = starter.partition("raise NotImplementedError")[2]
    file.write_text(reference_code(corpus.FOLDERS[project]) + practice, "utf-8")
    study("run", project)
    assert "good solution" in study("submit", project, "--rate", "A").out
    clock(f"{study.items()[project]['due']} 12:00")
    study("start", project)
    assert file.read_text("utf-8") == starter


@pytest.mark.exhaustive
def test_a_project_may_take_longer_than_an_exercise(study, tmp_path):
    slow = "import time\nwhile time.process_time() < 11:\n    pass\n"
    (tmp_path / "mine.py").write_text(reference_code(corpus.FOLDERS["research"]) + slow, "utf-8")
    assert study("submit", "research", "mine.py", "--json").json["passed"]
