import io
import json
from contextlib import redirect_stderr, redirect_stdout
from datetime import datetime
from functools import cache
from html import escape
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

import pytest
import time_machine
from hypothesis import settings
from msgspec.structs import replace

from study.cli.main import run
from study.course.formats.registry import read_chapter
from study.course.sources import BUILT_IN, find_sources
from study.grading.host.grader import Grader
from study.language import use_language

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def study_home(tmp_path, monkeypatch):
    """Keeps every test away from a real user's data, and in English unless it asks."""
    home = tmp_path / "home"
    monkeypatch.setenv("STUDY_HOME", str(home))
    monkeypatch.setenv("STUDY_LANG", "en")
    use_language("en")
    return home


FIRST_CHAPTERS = ("loss-and-optimisation", "logistic-intro", "logistic-decisions")
CONTENT_TESTS = Path(__file__).parent / "content"


@cache
def _read_built_in(path, language, is_checked):
    [source], _ = find_sources(Path(path))
    return read_chapter(replace(source, is_checked=is_checked), language)


@pytest.fixture(autouse=True)
def small_course(request, monkeypatch):
    """Outside tests/content, the course is its first chapters, so that a new one breaks no test.

    Each chapter is also read only once, and not for every test's fresh home.
    """

    def find(root):
        sources, faults = find_sources(root)
        if root == BUILT_IN and not request.path.is_relative_to(CONTENT_TESTS):
            sources = [each for each in sources if Path(each.path).name in FIRST_CHAPTERS]
        return sources, faults

    def read(source, language):
        if Path(source.path).parent == BUILT_IN:
            return _read_built_in(source.path, language, source.is_checked)
        return read_chapter(source, language)

    monkeypatch.setattr("study.index.note_files.find_sources", find)
    monkeypatch.setattr("study.workspace.content_check.find_sources", find)
    monkeypatch.setattr("study.course.formats.registry.read_chapter", read)


@pytest.fixture(autouse=True)
def patient_search(monkeypatch):
    """Only its CPU budget ends a search for faulty lines, however busy the machine is."""
    monkeypatch.setattr("study.grading.host.grader.SEARCH_LIMIT", 60)


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class CommandLine:
    """Runs `study` in this process. A status other than the expected one fails the test."""

    def __init__(self, monkeypatch, folder):
        self._monkeypatch, self._folder = monkeypatch, folder

    def __call__(self, *arguments, status=0):
        with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
            result = Run(run(list(map(str, arguments))), out.getvalue(), err.getvalue())
        assert result.status == status, result
        return result

    def move_to(self, machine):
        self._monkeypatch.setenv("STUDY_HOME", str(self._folder / machine))

    def items(self, *arguments):
        return {item["id"]: item for item in self("list", "--json", *arguments).json}

    def due(self, *arguments):
        return [item["id"] for item in self("due", "--json", *arguments).json]


@pytest.fixture
def study(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    return CommandLine(monkeypatch, tmp_path)


@pytest.fixture
def clock():
    """Sets the time, and with it the time zone."""
    with time_machine.travel(
        datetime(2027, 3, 1, 12, tzinfo=ZoneInfo("Asia/Shanghai"))
    ) as traveller:

        def set_to(time, zone="Asia/Shanghai"):
            traveller.move_to(datetime.fromisoformat(time).replace(tzinfo=ZoneInfo(zone)))

        yield set_to


@pytest.fixture
def settings_file(study_home):
    def write(text):
        study_home.mkdir(exist_ok=True)
        (study_home / "settings.toml").write_text(text, "utf-8")

    return write


@pytest.fixture
def backup_of(tmp_path):
    """Writes a backup of (item, time, letter) ratings, and of any whole events."""

    def write(*events, name="given.json"):
        events = [
            event
            if isinstance(event, dict)
            else dict(
                zip(("item", "at", "rating"), event, strict=True), id=" ".join(event), type="rating"
            )
            for event in events
        ]
        document = {"format": "study-backup", "version": 1, "events": events}
        (tmp_path / name).write_text(json.dumps(document, ensure_ascii=False, indent=1), "utf-8")
        return tmp_path / name

    return write


class SavedPage:
    """One page of notes with two functions, in each kind of file, and solutions to it."""

    CODE = '''def squared_loss_grad(X, y, w):
    """Half the mean squared error of the predictions X @ w, and its gradient."""
    error = X @ w - y
    loss = np.mean(error**2) / 2
    grad = X.T @ error / len(X)
    return float(loss), grad

def descend(X, y, rate=0.1, steps=50):
    w = np.zeros(X.shape[1])
    for _ in range(steps):
        w -= rate * squared_loss_grad(X, y, w)[1]
    return w
'''
    RIGHT = """import numpy as np


def squared_loss_grad(X, y, w):
    residual = X.dot(w) - y
    slope = residual @ X / len(y)
    return residual @ residual / (2 * len(y)), slope


def descend(X, y, rate=0.1, steps=50):
    w = np.zeros(X.shape[1])
    for step in range(steps):
        w = w - rate * squared_loss_grad(X, y, w)[1]
    return w
"""
    # Line 6 lacks its 1/n.
    WRONG = RIGHT.replace("@ X / len(y)", "@ X")
    _BEFORE = (
        *("最小二乘", "01", "平均损失", "损失按样本取平均，梯度也一样。"),
        *("IMPLEMENT / 完整代码", "从公式到代码", "squares.py / 核心函数"),
    )
    _AFTER = (
        *("下载本节 .py", "RECALL / 闭卷自测", "Q01", "残差是什么？"),
        *("参考答案与条件", "预测减去观测。", "TRANSFER / 独立练习", "把知识迁移到一个新任务"),
        "实现损失、梯度与下降。解释为什么梯度要取平均。",
    )

    def __init__(self, folder):
        self.folder = folder

    def write(self, suffix=".txt", code=CODE):
        if suffix == ".ipynb":
            cell = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": 1}
            cells = [cell | {"source": source} for source in ("import numpy as np", code)]
            text = json.dumps({"nbformat": 4, "metadata": {}, "cells": cells})
        elif suffix == ".html":
            before, after = (
                "".join(map("<p>{}</p>".format, p)) for p in (self._BEFORE, self._AFTER)
            )
            text = (
                f"<html><body>{before}<pre><code>{escape(code)}</code></pre>{after}</body></html>"
            )
        else:
            text = "\n\n".join([*self._BEFORE, code, *self._AFTER])
        self.folder.mkdir(exist_ok=True)
        (path := self.folder / f"squares{suffix}").write_text(text, "utf-8")
        return path


@pytest.fixture
def page(tmp_path):
    return SavedPage(tmp_path / "notes")


@pytest.fixture
def awkward(study, tmp_path):
    """Trusted notes with a function to grade, one that writes a file, and one that needs a call."""
    (tmp_path / "tools.py").write_text('''import numpy as np


def spread(x):
    """The standard deviation of the numbers in the vector x."""
    return np.sqrt(np.mean((x - np.mean(x)) ** 2))


def save(x):
    with open("saved.txt", "w") as file:
        file.write(str(x))


def decode(q, k):
    a, b, c = q.split("|")
    return int(a, 16) * k + int(b, 2) / len(c)
''')
    study("add", "--trust", "tools.py")
    return tmp_path / "tools.py"


@pytest.fixture
def workers(monkeypatch):
    """Lists the requests that reach a worker, which is the only place where notes are run."""
    requests, ask = [], Grader.ask
    monkeypatch.setattr(
        Grader, "ask", lambda *given, **named: requests.append(given[1]) or ask(*given, **named)
    )
    return requests
