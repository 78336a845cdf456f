"""Going where a link leads: to a section, a lab, an item, a web page or a picture."""

from collections.abc import Callable
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from study.course.model import LabFile
from study.language import Phrase, tr
from study.tui.dialogs.dialog import YesOrNo
from study.tui.widgets.lines import plain
from study.workspace.trust import trust, trust_question, untrusted_folder

if TYPE_CHECKING:
    from study.tui.app import StudyApp

# A link in someone's notes must not be able to start a program.
_VIEWABLE = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".bmp", ".pdf", ".mp3", ".wav")


def follow(app: "StudyApp", target: str) -> None:
    scheme = target.partition(":")[0].lower()
    if scheme == "study":
        open_in_course(app, unquote(target.partition(":")[2]))
    elif scheme in ("http", "https") or (scheme == "file" and _is_viewable(target)):
        app.open_url(target)
    else:
        app.tell(
            tr(
                f"Only web pages and media are opened: {target}",
                f"只会打开网页和媒体文件：{target}",
            )
        )


def _is_viewable(target: str) -> bool:
    address = urlsplit(target)
    return not address.netloc and address.path.lower().endswith(_VIEWABLE)


def open_in_course(app: "StudyApp", target: str) -> None:
    from study.tui.reader_screen import Reader
    from study.tui.review.review_screen import Review

    name, _, section = target.partition("#")
    catalogue = app.workspace.catalogue
    if chapter := catalogue.chapter(name):
        if isinstance(app.screen, Reader) and app.screen.chapter_id == name:
            app.screen.go_to(section)
        else:
            app.push_screen(Reader(chapter, section))
    elif not catalogue.entry(name) and (lab := catalogue.labs().get(name)):
        open_lab(app, lab)
    else:
        app.push_screen(Review([app.workspace.entry(name).id]))


def read_about(app: "StudyApp", item: str) -> None:
    """Opens the section that a card or an exercise belongs to."""
    from study.tui.reader_screen import Reader

    workspace = app.workspace
    app.push_screen(
        Reader(workspace.chapter(workspace.entry(item).chapter), workspace.item(item).section or "")
    )


def open_lab(app: "StudyApp", lab: LabFile) -> None:
    from study.tui.lab.lab_screen import LabScreen

    once_trusted(app, lab.script, lambda: app.push_screen(LabScreen(lab)))


def once_trusted(app: "StudyApp", path: str, then: Callable[[], object]) -> None:
    folder = untrusted_folder(app.workspace, path)
    if folder is None:
        then()
        return

    def answered(agreed: bool | None) -> None:
        if agreed:
            with app.explaining():
                trust(app.workspace, folder)
                then()

    title = tr("Run this chapter's Python?", "运行本章的 Python 代码吗？")
    yes, no = Phrase("run it", "允许运行"), Phrase("do not", "不运行")
    app.push_screen(YesOrNo(title, plain(trust_question(app.workspace, folder)), yes, no), answered)
