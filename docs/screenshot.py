"""Makes screenshot.svg by getting a function from the notes wrong in the real app."""

import asyncio
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from study.tui.app import StudyApp
from study.tui.review.review_screen import Review
from study.workspace.workspace import Workspace

NOTE = '''import numpy as np


def z_scores(X):
    """Give each column mean 0 and standard deviation 1."""
    return (X - X.mean(axis=0)) / X.std(axis=0)
'''
SOLUTION = """import numpy as np


def z_scores(X):
    centred = X - X.mean(axis=0)
    spread = np.sqrt(np.sum(centred**2, axis=0))
    return centred / spread
"""


async def screenshot(folder: Path) -> str:
    os.environ.update(STUDY_HOME=str(folder / "home"), STUDY_LANG="en")
    study = [sys.executable, "-m", "study"]
    (notes := folder / "scaling.py").write_text(NOTE, "utf-8")
    subprocess.check_output([*study, "add", "--trust", notes])
    working_file = subprocess.check_output([*study, "start", "z_scores"], text=True).strip()
    Path(working_file).write_text(SOLUTION, "utf-8")
    with Workspace() as workspace:
        workspace.refresh()
        app = StudyApp(workspace, lambda: Review(["scaling.z_scores"]))
        async with app.run_test(size=(130, 26)) as pilot:
            await pilot.pause(1)
            await pilot.press("ctrl+s")
            while "shows&#160;the&#160;repair" not in app.export_screenshot():
                await pilot.pause(0.1)
            await pilot.pause(0.3)
            return app.export_screenshot()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        svg = asyncio.run(screenshot(Path(name)))
    # Without the web fonts, viewing the picture fetches nothing.
    svg = re.sub(r"\s*@font-face \{.*?\}", "", svg, flags=re.DOTALL)
    svg = svg.replace("<svg ", '<svg xml:space="preserve" ', 1)
    Path(__file__).with_suffix(".svg").write_text(svg, "utf-8")
