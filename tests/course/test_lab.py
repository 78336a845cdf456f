import subprocess
import sys

import pytest

from study.course.lab import evenly, lab_faults, load_lab
from study.course.model import LabFile, Reflection
from study.errors import StudyError
from study.language import use_language

HEAD = """\
from study.course.lab import Readout, Slider, Table, View
from study.plot import Plot, Series
SLIDERS = [Slider("n", "个数", [0, 1, 2], start=1)]
"""


@pytest.fixture
def written(tmp_path):
    def write(source, encoding="utf-8"):
        (tmp_path / "lab.py").write_bytes(source.encode(encoding))
        return LabFile("trial", "", "", Reflection("", ""), str(tmp_path / "lab.py"))

    return write


def test_even_values_are_as_one_would_write_them():
    assert list(map(str, evenly(-0.3, 0.3, 0.1))) == [f"{n / 10}" for n in range(-3, 4)]
    assert str(evenly(-0.9, 0.9, 0.3)[3]) == "0.0"


def test_arrays_become_lists_and_the_notes_are_left_as_they_were(written, tmp_path):
    source = HEAD + (
        "import numpy as np\n"
        "def observe(n):\n"
        "    series = Series('', range(2), np.arange(2) + n)\n"
        "    return View([Plot('', [series])], [Readout('half', np.float32(n / 2))])\n"
    )
    lab = load_lab(written(source.replace("\n", "\r\n"), "utf-8-sig"))
    view = lab.view(lab.start)
    assert (view.plots[0].series[0].x, view.plots[0].series[0].y) == ([0, 1], [1, 2])
    assert (str(view.readouts[0]), lab.sliders[0].label) == ("0.500", "个数")
    assert not (tmp_path / "__pycache__").exists()


@pytest.mark.parametrize(
    ("tail", "line", "cause"),
    [
        ("def observe(n)：", 4, "SyntaxError"),
        ("import no_such_package", 4, "no_such_package"),
        ("raise SystemExit", 4, "SystemExit"),
        ("", 0, "observe"),
        ("SLIDERS = 3", 0, "SLIDERS"),
        ("SLIDERS *= 2", 0, "a name of its own"),
        ("Slider('a', 'A', [1, 2], start=3)", 4, "start=3"),
        ("Slider('a', 'A', [1], start=1)", 4, "two or more"),
        ("def observe(m): pass", 4, "'n'"),
        ("def observe(n): pass", 4, "must return a View"),
        ("def observe(n):\n  return View([Plot('', [Series('', ['a'], [1])])])", 4, "series[0].x"),
        ("def observe(n):\n  return View([object()])", 4, "cannot hold"),
        ("def observe(n):\n  return View([], [Readout('a', 1, 'oops')])", 5, "oops"),
        ("def observe(n):\n  return View([], table=Table('', ['a'], [['b']]))", 5, "each row"),
        ("def observe(n):\n  print(n)\n  return View([], [Readout('', 1 / n)])", 6, "(n = 0)"),
    ],
)
def test_a_fault_is_reported_once_at_its_line(written, capsys, tail, line, cause):
    lab = written(HEAD + tail)
    [fault] = lab_faults(lab)
    assert (fault.place.path, fault.place.line) == (lab.script, line)
    assert cause in fault.message
    assert capsys.readouterr().out == ""


def test_a_lab_that_cannot_load_is_a_message_in_the_learners_language(written):
    use_language("zh")
    with pytest.raises(StudyError, match=r"lab\.py:4: 实验出错"):
        load_lab(written(HEAD + "1 / 0"))


def test_the_api_imports_no_numpy():
    code = "import sys, study.course.lab; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
