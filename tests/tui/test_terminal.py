"""The real program on a pseudo-terminal, and bursts of keys."""

import json
import os
import random
import re
import select
import signal
import sys
import time

import pytest
from textual.events import Key

from study.tui.review.review_screen import Review

pty = pytest.importorskip("pty")
PROGRAM = "from study.__main__ import main; main()"
# Textual's Windows driver writes this whatever its settings say.
AS_ON_WINDOWS = """
from textual.drivers.linux_driver import LinuxDriver
enable = LinuxDriver._enable_bracketed_paste
LinuxDriver._enable_bracketed_paste = lambda self: (self.write("\\x1b[>1u"), enable(self))
"""


class Terminal:
    def __init__(self, arguments, prelude):
        self.output, self.status = b"", None
        self.pid, self.fd = pty.fork()
        if not self.pid:
            environment = os.environ | {"TERM": "xterm-256color", "COLUMNS": "80", "LINES": "24"}
            command = [sys.executable, "-c", prelude + PROGRAM, *arguments]
            os.execve(sys.executable, command, environment)

    def send(self, keys):
        self.output = b""
        os.write(self.fd, keys.encode())

    def until(self, condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline, self.output[-2000:].decode(errors="replace")
            if select.select([] if self.fd is None else [self.fd], [], [], 0.05)[0]:
                try:
                    self.output += os.read(self.fd, 1 << 16)
                except OSError:
                    self.hang_up()

    def sees(self, text):
        self.until(lambda: text.encode() in self.output)

    def hang_up(self):
        os.close(self.fd)
        self.fd = None

    def exit_status(self):
        def ended():
            pid, status = os.waitpid(self.pid, os.WNOHANG)
            self.status = os.waitstatus_to_exitcode(status) if pid else None
            return pid

        self.until(ended)
        return self.status


@pytest.fixture
def start(study):
    started = []

    def start(*arguments, prelude=""):
        started.append(Terminal(arguments, prelude))
        return started[-1]

    yield start
    for terminal in started:
        if terminal.status is None:
            os.kill(terminal.pid, signal.SIGKILL)
            os.waitpid(terminal.pid, 0)
        if terminal.fd is not None:
            terminal.hang_up()


@pytest.mark.parametrize("burst", ["\x0c?qt\rq q", " qa"])
def test_each_key_of_a_burst_goes_to_the_screen_that_the_one_before_left(study, start, burst):
    terminal = start("review", "auc-calibration")
    terminal.sees("left")
    terminal.send(burst)
    assert terminal.exit_status() == 0
    assert study.items()["auc-calibration"]["reviews"] == 0


def test_a_review_does_without_what_it_never_uses(start):
    unused = ["ssl", "textual.command", "textual.widgets._input", "numpy"]
    prelude = (
        "import sys, study.__main__\n"
        f"loaded = lambda: {{*{unused}}} & {{*sys.modules}}\n"
        "study.__main__._end_process = lambda _: print('Loaded:', loaded())\n"
    )
    terminal = start("review", "auc-calibration", prelude=prelude)
    terminal.sees("left")
    terminal.send("\x10 ?q\x14aq")
    terminal.sees("Loaded: ")
    assert terminal.exit_status() == 0
    assert b"Loaded: set()" in terminal.output


def test_two_keys_in_one_write_open_and_close_the_reader(start):
    terminal = start()
    terminal.sees("From the beginning")
    terminal.send("\rn")
    terminal.sees("left")
    terminal.send("\x0cq ")
    terminal.sees("suggested")
    terminal.send("q")
    terminal.sees("Begin")
    terminal.send("q")
    assert terminal.exit_status() == 0


def test_a_burst_does_not_rate_the_card_under_the_reader(study, start):
    terminal = start("review", "auc-calibration")
    terminal.sees("left")
    terminal.send(" raqbq")
    assert terminal.exit_status() == 0
    assert study.items()["auc-calibration"]["rating"] == "B"


@pytest.mark.parametrize("how", ["the window closes", "SIGHUP", "SIGTERM"])
def test_the_backup_holds_a_sitting_that_was_cut_off(study_home, start, how):
    terminal = start("review", "auc-calibration", "mean-loss")
    terminal.sees("left")
    terminal.send(" a")
    # The first rating of the day is backed up in the background; the second is the one at risk.
    terminal.until(lambda: list(study_home.glob("backups/*.json")))
    terminal.send(" b")
    terminal.sees("Done")
    if how.startswith("SIG"):
        os.kill(terminal.pid, getattr(signal, how))
    else:
        terminal.hang_up()
    assert terminal.exit_status() > 0  # A process that a signal kills has a negative status.
    [backup] = study_home.glob("backups/*.json")
    events = json.loads(backup.read_text("utf-8"))["events"]
    assert [event["rating"] for event in events if event["type"] == "rating"] == ["A", "B"]


def test_kitty_keys_are_never_asked_for_but_are_understood(study, study_home, start):
    escape, ctrl_s, ctrl_q = "\x1b[27u", "\x1b[115;5u", "\x1b[113;5u"
    typed = "'这是输入法一次上屏的一整句很长的话'"
    terminal = start("review", "sigmoid", prelude=AS_ON_WINDOWS)
    terminal.sees("Task")
    asked = re.search(rb"\x1b\[>\d+u", terminal.output)
    terminal.send(f"\r{typed}{ctrl_s}")
    terminal.until(lambda: "did not pass" in study("attempts", "sigmoid").out)
    terminal.send(f"{escape}h{ctrl_q}")
    assert terminal.exit_status() == 0 and not asked
    assert f"    {typed}\n" in (study_home / "work/sigmoid/solution.py").read_text("utf-8")
    assert "opened a hint" in study("history", "sigmoid").out


def events_for(keys):
    characters = {"space": " ", "enter": "\r", "question_mark": "?", "slash": "/"}
    return [Key(key, characters.get(key, key if len(key) == 1 else None)) for key in keys]


@pytest.mark.anyio
@pytest.mark.parametrize("seed", range(3))
async def test_a_random_burst_does_what_the_same_keys_do_slowly(study, open_app, seed):
    names = [*"rqqabchutpwsny", "space", "space", "enter", "escape", "question_mark", "slash"]
    keys = random.Random(seed).choices(names, k=25)
    outcomes = []
    for machine in ("slow", "burst"):
        study.move_to(machine)
        async with open_app() as user:
            # Enough screens to go back through, so that no key quits.
            user.app.exit = lambda: None
            await user.app.push_screen(Review(["auc-calibration", "mean-loss", "auc-ties"]))
            for event in events_for([*keys, "ctrl+t"]):
                user.app.post_message(event)
                if machine == "slow":
                    await user.pilot.pause()
            while user.app.theme == "dark":
                await user.pilot.pause(0.02)
            screens = [type(screen).__name__ for screen in user.app.screen_stack]
            del user.app.exit
        outcomes.append((screens, {id: item["rating"] for id, item in study.items().items()}))
    assert outcomes[0] == outcomes[1]


def test_a_section_that_is_read_at_the_terminal_is_not_taught_again(study, start):
    section = "loss-and-optimisation#loss"
    study("read", section)
    assert f"To read first: study read {section}" in study("due").out
    terminal = start("read", section, prelude="import os; os.environ['PAGER'] = 'cat'; ")
    assert terminal.exit_status() == 0
    assert f"study read {section}" not in study("due").out
