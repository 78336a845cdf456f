import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from study.cli import output


def test_on_windows_a_chapter_is_paged_without_more(study, monkeypatch):
    whole = study("read", "logistic-intro", "--lang", "zh").out.split("\n")
    keys = iter(" q")
    monkeypatch.delenv("PAGER", raising=False)
    monkeypatch.setattr(output, "at_terminal", lambda: True)
    monkeypatch.setattr(output, "sys", SimpleNamespace(**vars(output.sys) | {"platform": "win32"}))
    monkeypatch.setattr(output, "in_colour", lambda: False)
    monkeypatch.setattr("click.getchar", lambda: next(keys))
    monkeypatch.setenv("LINES", "11")
    shown = study("read", "logistic-intro", "--lang", "zh").out
    assert shown.replace("空格：继续 · q：退出\r", "") == "\n".join(whole[:20]) + "\n"


def test_the_width_is_the_variables_then_the_terminals_then_80(monkeypatch):
    def no_terminal():
        raise OSError

    monkeypatch.setattr(os, "get_terminal_size", lambda: os.terminal_size((120, 40)))
    monkeypatch.setenv("COLUMNS", "50")
    assert output.columns() == 50
    monkeypatch.setenv("COLUMNS", "wide")
    assert output.columns() == 120
    monkeypatch.setattr(os, "get_terminal_size", no_terminal)
    assert output.columns() == 80


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_less_is_told_to_show_the_colours_that_it_gets(tmp_path, monkeypatch):
    (less := tmp_path / "less").write_text(f'#!/bin/sh\n(echo "$LESS"; cat) > "{tmp_path}/got"\n')
    less.chmod(0o755)
    for name, value in {"PAGER": str(less), "LESS": "", "NO_COLOR": "", "TERM": "xterm"}.items():
        monkeypatch.setenv(name, value)
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "study", "read", "logistic-intro"]
    subprocess.run(command, stdin=theirs, stdout=theirs, check=True)
    os.close(ours)
    os.close(theirs)
    assert (tmp_path / "got").read_bytes().startswith(b"-R\n")
    assert b"\x1b[" in (tmp_path / "got").read_bytes()
