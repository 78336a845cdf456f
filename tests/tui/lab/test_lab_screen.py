import asyncio
import re
import sys
from pathlib import Path

import pytest
from textual.app import App
from textual.events import MouseMove

from study.course.model import LabFile, Reflection
from study.language import LANGUAGES, use_language
from study.tui.lab.lab_screen import LabScreen
from study.tui.lab.plot_grid import grid_for
from study.tui.lab.slider import SliderBar
from study.workspace.workspace import Workspace

SCRIPTS = {
    script.parent.name: script
    for script in (Path(__file__).parents[3] / "content").glob("*/labs/*/lab.py")
}
GATED = """\
from threading import Event
from study.course.lab import Readout, Slider, View
SLIDERS = [Slider("n", "Number [/n]", range(11), start=0)]
gate, entered, seen = Event(), Event(), []
gate.set()
def observe(n):
    seen.append(n)
    entered.set()
    gate.wait(20)
    return View([], [Readout("Ratio", 60 / (10 - n), ".1f")])
"""


class Learner:
    def __init__(self, pilot):
        self.pilot, self.screen = pilot, pilot.app.screen

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.screen._compositor.render_strips())

    async def until(self, condition):
        async with asyncio.timeout(20):
            while not condition():
                await self.pilot.pause(0.01)
        await self.pilot.pause()

    async def settle(self):
        await self.pilot.pause()
        await self.until(lambda: not self.screen.busy)

    async def press(self, *keys):
        await self.pilot.press(*keys)
        await self.settle()

    def sees(self, pattern):
        return re.search(pattern, self.text) is not None


def visit(script, scenario, size=(80, 24)):
    lab = LabFile("trial", "Title", "Some setting.", Reflection("Guess?", "Truth."), str(script))

    async def run(workspace):
        app = App()
        app.workspace = workspace
        async with app.run_test(size=size) as pilot:
            await app.push_screen(LabScreen(lab))
            learner = Learner(pilot)
            await learner.settle()
            await scenario(learner)

    with Workspace() as workspace:
        asyncio.run(run(workspace))


@pytest.fixture
def gated(tmp_path):
    (tmp_path / "lab.py").write_text(GATED, encoding="utf-8")
    return tmp_path / "lab.py"


@pytest.mark.parametrize("size", [(80, 24), (140, 40)])
def test_the_prediction_comes_first_and_stays_beside_the_answer(size):
    async def scenario(learner):
        assert learner.sees("Some setting") and learner.sees(r"Guess\?")
        assert not learner.sees("Odds ratio|Truth")
        await learner.press("r", "q", "space", "[", "/", "enter")
        assert learner.sees(r"Your prediction: rq \[/") and learner.sees("Odds ratio")
        assert not learner.sees("Truth")
        await learner.press("space")
        assert learner.sees("Truth") and learner.sees("Your prediction")
        await learner.press("t", "!", "enter")
        assert learner.sees(r"rq \[/!") and not learner.sees("Truth")

    visit(SCRIPTS["log-odds"], scenario, size)


@pytest.mark.anyio
async def test_a_lab_that_is_the_first_screen_keeps_its_answer_hidden(open_app, gated):
    lab = LabFile("trial", "Title", "", Reflection("Guess?", "Truth."), str(gated))
    async with open_app(lambda: LabScreen(lab)) as user:
        learner = Learner(user.pilot)
        await learner.settle()
        assert learner.sees(r"Guess\?") and not learner.sees("Truth")


def test_keys_move_sliders_and_the_screen_marks_what_changed():
    async def scenario(learner):
        await learner.press("enter", "end", "right")
        assert learner.sees(r"Difference in p +\+0.0294 ▼") and learner.sees("Odds ratio +2.718 =")
        assert learner.sees("Start at x 0 → 3")
        await learner.press("up", "left")
        assert learner.sees("Odds ratio +2.117 ▼")
        await learner.press("ｆ")
        assert learner.screen.setting == {"x": 0, "intercept": 0, "slope": 1}

    visit(SCRIPTS["log-odds"], scenario)


def test_a_threshold_and_a_weight_are_seen_to_move_different_things():
    async def scenario(learner):
        await learner.press("enter", "left")
        for mark in ("ROC = same curve", "Reliability = same", r"Log loss +\S+ =", "0 +◆ moved"):
            assert learner.sees(mark)
        await learner.press("down", "right")
        for mark in ("ROC = same curve", "Reliability ◆", r"Log loss +\S+ ▲", r"AUC +\S+ ="):
            assert learner.sees(mark)

    visit(SCRIPTS["thresholds"], scenario)


def test_a_slider_follows_a_click_and_a_drag_until_the_button_is_let_go():
    async def scenario(learner):
        await learner.press("enter")
        bar = learner.screen.query(SliderBar)[2]
        track = re.search("[━●─]+", bar.lines()[0].plain)
        await learner.pilot.click(bar, (3, 0))
        assert (bar.has_focus, bar.value) == (True, 1)
        await learner.pilot.mouse_down(bar, (track.start(), 0))
        assert bar.value == -2
        await learner.pilot._post_mouse_events([MouseMove], offset=(79, 3), button=1)
        await learner.pilot.mouse_up(offset=(79, 3))
        await learner.pilot.hover(bar, (track.start(), 0))
        await learner.press("left")
        assert learner.screen.setting["slope"] == 1.75 and learner.sees("Odds ratio +5.755")

    visit(SCRIPTS["log-odds"], scenario)


def test_keys_work_during_a_long_computation_and_the_latest_value_wins(gated):
    async def scenario(learner):
        lab = sys.modules["study_lab_trial"]
        lab.gate.clear()
        lab.entered.clear()
        await learner.pilot.press("enter", "right")
        await learner.until(lab.entered.is_set)
        await learner.pilot.press("right", "right", "right")
        await learner.until(lambda: learner.sees("computing"))
        assert learner.sees(r"Number \[/n\] .* 4") and learner.sees("Ratio +6.0")
        lab.gate.set()
        await learner.settle()
        assert lab.seen == [0, 1, 4]
        assert learner.sees("Ratio +10.0") and not learner.sees("computing")

    visit(gated, scenario)


def test_a_fault_shows_its_line_in_place_of_stale_numbers_and_passes(gated):
    async def scenario(learner):
        await learner.press("enter", "end")
        assert "lab.py:10:" in "".join(learner.text.split()) and not learner.sees("Ratio")
        await learner.press("left")
        assert learner.sees("Ratio +60.0") and not learner.sees("ZeroDivisionError")

    visit(gated, scenario)


def test_a_lab_that_cannot_load_says_so_and_takes_keys(tmp_path):
    async def scenario(learner):
        await learner.press("enter", "right", "down", "end", "d", "f")
        assert learner.sees("FileNotFoundError") and not learner.sees("computing")

    visit(tmp_path / "lab.py", scenario)


def test_a_plot_that_does_not_fit_is_one_key_away_and_a_larger_window_shows_it():
    async def scenario(learner):
        await learner.press("enter")
        assert learner.sees("more plots") and not learner.sees("Log odds")
        await learner.press("d")
        assert learner.sees("Log odds") and not learner.sees("Probability")
        for size in ((20, 6), (140, 40)):
            await learner.pilot.resize_terminal(*size)
        await learner.until(lambda: not learner.sees("more plots"))
        assert learner.sees("Log odds") and learner.sees("Probability")

    visit(SCRIPTS["log-odds"], scenario)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", SCRIPTS)
def test_every_built_in_lab_fits_a_small_window_whole(name, language):
    async def scenario(learner):
        await learner.press("enter", "right")
        assert learner.text.count("└") >= 2 and "…" not in learner.text

    use_language(language)
    visit(SCRIPTS[name], scenario)


@pytest.mark.parametrize(
    ("plots", "size", "columns", "panels"),
    [(2, (78, 11), 2, 2), (4, (78, 11), 3, 3), (4, (138, 25), 2, 4), (3, (30, 4), 1, 1)],
)
def test_the_grid_holds_as_many_plots_as_can_be_read(plots, size, columns, panels):
    assert grid_for(plots, *size)[:2] == (columns, panels)


def test_a_window_too_small_for_plots_says_so_until_it_grows():
    async def scenario(learner):
        await learner.press("enter")
        assert learner.sees("too small for plots")
        assert not learner.sees("[⠁-⣿]|more plots")
        await learner.pilot.resize_terminal(80, 24)
        await learner.settle()
        assert learner.sees("[⠁-⣿]") and not learner.sees("too small")

    visit(SCRIPTS["thresholds"], scenario, (50, 15))
