import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from study.errors import StudyError
from study.grading.notebook import notebook_code
from study.grading.source_code import (
    CODE_LIMIT_MB,
    read_solution,
    reference_code,
    solution_text,
    starter_code,
)
from study.language import use_language

CHINESE = "# 计算逻辑回归的损失和梯度\n名字 = '交叉熵'\n"


def notebook(*cells):
    listed = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "a b c"}, *listed]}).encode()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize("header", ["", "# -*- coding: utf-8 -*-\n"])
def test_any_usual_encoding_gives_the_same_text(tmp_path, encoding, header):
    path = tmp_path / "solution.py"
    path.write_text(header + CHINESE, encoding=encoding, newline="\r\n")
    assert solution_text(read_solution(path)) == header + CHINESE


def test_a_gb18030_file_is_graded(grade, right):
    report = grade((CHINESE + right + "print(名字)").encode("gb18030"))
    assert report.passed
    assert report.output.strip() == "交叉熵"


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("absent.py", None, "does not exist"),
        ("big.py", b"#" * (CODE_LIMIT_MB * 2**20 + 1), "1 MB limit"),
        ("picture.py", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not text"),
        ("cut.ipynb", b'{"cells": [', "not a Jupyter notebook"),
        ("other.IPYNB", b"[]", "not a Jupyter notebook"),
        ("deep.ipynb", b'{"a":' + b"[" * 100_000, "not a Jupyter notebook"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_graded_is_refused(tmp_path, name, data, words):
    if data:
        (tmp_path / name).write_bytes(data)
    with pytest.raises(StudyError, match=words):
        read_solution(tmp_path / name)


def test_a_notebook_is_graded_without_its_magics(grade, right, tmp_path):
    path = tmp_path / "work.ipynb"
    path.write_bytes(
        notebook(
            "%matplotlib inline\n!echo it's \\\n  long\nfiles = !ls\nlen?\npip install numpy",
            "%%bash\nexit 1",
            "%%time\n" + right,
            "if True:\n    %pwd\n%time a = (7\n% 4\n!= 0)\nb = '''\n!kept'''\ndisplay(a, b)",
        )
    )
    report = grade(read_solution(path), name=path.name)
    assert report.passed, report.problem
    assert report.output.split() == ["True", "!kept"]


@given(st.lists(st.text("ab %!?=()'\"\\#\n\t", max_size=30), max_size=3))
def test_no_cell_is_lost_or_breaks_the_reader(cells):
    assert notebook_code(notebook(*cells), None).count("# %% [") == len(cells)


def test_a_composite_exercise_is_assembled_from_its_parts(loss_grad):
    transfer = loss_grad.parent / "logistic-transfer"
    for code in starter_code(transfer), reference_code(transfer):
        assert code.startswith("from collections.abc import Callable\n\nimport numpy as np\n\n\n")
        assert (code.count("\ndef "), code.count("import ")) == (3, 2)


def test_comments_come_in_the_current_language(loss_grad):
    assert starter_code(loss_grad).isascii()
    use_language("zh")
    assert "# Z 的形状" in starter_code(loss_grad)
    assert "intercept" not in starter_code(loss_grad)
