from contextlib import asynccontextmanager

import pytest
from rich.cells import cell_len

from study.tui.app import StudyApp
from study.tui.dialogs.background_job import JobDialog
from study.tui.today_screen import Today
from study.workspace.workspace import Workspace


class User:
    """Presses keys and reads the screen, as a learner does."""

    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def screen(self):
        strips = self.app.screen._compositor.render_strips()
        return "\n".join(strip.text.rstrip() for strip in strips)

    async def press(self, *keys):
        for key in keys:
            # A running job takes every key, so a learner waits for it, or else stops it.
            while isinstance(self.app.screen, JobDialog) and key not in ("escape", "ctrl+c"):
                await self.pilot.pause(0.02)
            await self.pilot.press(key)
        await self.pilot.pause()

    async def sees(self, text):
        for _ in range(600):
            if text in self.screen:
                return
            await self.pilot.pause(0.05)
        pytest.fail(f"{text!r} never showed on:\n{self.screen}")

    async def click(self, text):
        await self.sees(text)
        y, line = next((y, line) for y, line in enumerate(self.screen.split("\n")) if text in line)
        await self.pilot.click(offset=(cell_len(line.partition(text)[0]), y))
        await self.pilot.pause()


@asynccontextmanager
async def _open(first_page=Today, size=(80, 24)):
    with Workspace() as workspace:
        workspace.refresh()
        app = StudyApp(workspace, first_page)
        async with app.run_test(size=size, notifications=True) as pilot:
            await pilot.pause()
            yield User(app, pilot)


@pytest.fixture
def open_app(study):
    return _open


@pytest.fixture
def anyio_backend():
    return "asyncio"
