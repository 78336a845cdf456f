"""Opens an image that a screen shows, and asks which if it shows several."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from rich.text import Text

from study.language import tr
from study.render.images.viewer import open_image
from study.text import printable
from study.tui.base_app import BaseApp
from study.tui.widgets.prompts import Pick


def open_one_of(app: BaseApp, links: Sequence[str], first: int = 0) -> None:
    """`links` are file: addresses. `first` is the one that the cursor starts on."""

    def open_link(link: str | None) -> None:
        if link:
            with app.showing_errors():
                open_image(path := _path_of(link))
                app.tell(f"Opening {path.name}", f"正在打开 {path.name}")

    if len(links) == 1:
        open_link(links[0])
    elif links:
        rows = [(Text(printable(_path_of(link).name)), link) for link in links]
        app.push_screen(Pick(tr("Images", "图片"), rows, first), open_link)


def _path_of(link: str) -> Path:
    return Path(url2pathname(urlsplit(link).path))
