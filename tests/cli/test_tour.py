"""The tour in the docs works as written."""

import re
import shlex
from pathlib import Path

import pytest

from study.course.sources import find_sources

TOUR = (Path(__file__).parents[2] / "docs" / "tour.md").read_text("utf-8")
FULL_SCREEN = ([], ["lab", "collinearity"])


# A card of the course has the second name.
@pytest.mark.parametrize("name", ["z_scores", "standardise"])
def test_the_function_is_located_passed_and_scheduled(study, tmp_path, monkeypatch, name):
    if name == "z_scores":
        monkeypatch.setattr("study.index.note_files.find_sources", find_sources)
    tour = TOUR.replace("z_scores", name)
    (tmp_path / "scaling.md").write_text(re.search(r"(?s)````markdown\n(.*?)````", tour)[1])
    attempt = re.findall(r"(?s)```python\n(.*?)```", tour)[1]
    commands = [shlex.split(line, comments=True) for line in re.findall("(?m)^study(.*)", tour)]
    (tmp_path / "attempt.py").write_text(attempt)
    for command in commands[:2]:
        study(*command)
    assert re.search("line 5.*\n.*spread is 2 times too large", study(*commands[2], status=1).out)
    (tmp_path / "attempt.py").write_text(attempt.replace("np.sum", "np.mean"))
    assert "Agrees" in study(*commands[3]).out
    if name == "z_scores":
        for command in commands[4:]:
            if command not in FULL_SCREEN:
                study(*command)
        assert study.items()["scaling.z_scores"]["due"]
