"""Makes screenshot.svg by submitting a wrong gradient to the real app."""

import asyncio
import re
import tempfile
from pathlib import Path

from study.home import Home
from study.tui.app import StudyApp
from study.tui.review.review_screen import Review
from study.workspace.workspace import Workspace

SOLUTION = """import numpy as np
from scipy.special import expit


def logistic_loss_grad(Z, y, theta):
    z = Z @ theta
    loss = np.mean(np.logaddexp(0, z) - y * z)
    return loss, Z.T @ (expit(z) - y)
"""


async def screenshot(folder: Path) -> str:
    with Workspace(Home(folder, folder, folder)) as workspace:
        workspace.refresh()
        (work := workspace.home.work / "loss-grad").mkdir(parents=True)
        (work / "solution.py").write_text(SOLUTION, "utf-8")
        app = StudyApp(workspace, lambda: Review(["loss-grad"]))
        async with app.run_test(size=(130, 30)) as pilot:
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
