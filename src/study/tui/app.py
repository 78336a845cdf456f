"""The app: it opens screens, follows links, and keeps up with changes made outside it."""

import asyncio
import gc
import signal
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from threading import Event
from typing import Any, ClassVar
from urllib.parse import unquote, urlsplit

from textual import work
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.theme import Theme
from textual.worker import get_current_worker

from study.course.model import Fault
from study.errors import StudyError
from study.language import current_language
from study.progress.log import is_backed_up
from study.settings import Settings
from study.tui.base_app import BaseApp
from study.tui.page import Page
from study.tui.terminal import TerminalApp
from study.tui.theme import THEMES
from study.tui.widgets.lines import Lines, is_image_link
from study.workspace.workspace import Workspace

# Each is imported when it is first opened. Loading them all would add about 130 ms to the start.
_SCREENS = {
    "today": "today_screen:Today",
    "review": "review.review_screen:Review",
    "test": "review.chapter_test_screen:ChapterTestScreen",
    "lesson": "teaching.lesson_screen:LessonScreen",
    "lesson lab": "teaching.lesson_lab:LessonLab",
    "exercise": "exercise.exercise_screen:ExerciseScreen",
    "function": "functions.function_screen:screen_for",
    "functions": "functions.tick_list_screen:TickList",
    "add": "functions.consent_dialogs:AddDialog",
    "new card": "dialogs.new_card_dialog:NewCardDialog",
    "stuck": "dialogs.stuck_dialog:StuckDialog",
    "match": "dialogs.match_dialog:MatchDialog",
    "reader": "reader_screen:Reader",
    "lab": "lab.lab_screen:LabScreen",
    "browser": "browser_screen:Browser",
    "statistics": "statistics_screen:Statistics",
    "export": "dialogs.transfer_dialogs:ExportDialog",
    "import": "dialogs.transfer_dialogs:ImportDialog",
}
_PREPARATION = "functions.background_preparation:BackgroundPreparation"
_OUTSIDE_CHANGES = "outside_changes:outside_changes"
_IMAGE_OPENING = "dialogs.image_opening:open_one_of"
# A link in someone's notes must not be able to start a program.
_VIEWABLE = (".pdf", ".mp3", ".wav", ".ogg", ".opus", ".m4a", ".flac", ".mp4", ".webm")
# The first screen should wait neither for the watcher, which takes 30 ms to load, nor for a
# collection of garbage.
_SETTLED_AFTER_SECONDS = 0.5
_CRASHED = 70


def screen_class(name: str) -> Callable[..., Screen[Any]]:
    found: Callable[..., Screen[Any]] = _imported(_SCREENS[name])
    return found


def _imported(place: str) -> Any:
    module, name = place.split(":")
    return getattr(import_module(f"study.tui.{module}"), name)


class StudyApp(TerminalApp, BaseApp):
    TITLE = "study"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+t", "other_theme", priority=True)]

    def __init__(self, workspace: Workspace, first_page: Callable[[], Screen[Any]]) -> None:
        self._first_theme = THEMES["light" if workspace.machine.theme == "light" else "dark"]
        super().__init__()
        self.workspace = workspace
        self._first_page = first_page
        self._fatal: BaseException | None = None
        self._fingerprint: object = None
        self._look_wanted = Event()
        self._backed_up_on: int | None = None
        # Loaded only if the notes have functions to prepare.
        self._preparation: Any = None
        self._prepared_for: object = None
        self.animation_level = "none"
        for theme in THEMES.values():
            self.register_theme(theme)
        self.set_reactive(StudyApp.theme, self._first_theme.name)

    def get_theme(self, theme_name: str) -> Theme:
        """Textual starts in our theme too, since a change makes it parse all of its CSS again."""
        return THEMES.get(theme_name, self._first_theme)

    def run_to_end(self) -> None:
        """Runs the app. Closing the terminal, or `kill`, ends it as quitting does."""
        loop = asyncio.new_event_loop()

        def end(number: int, _: object) -> None:
            self._fatal = SystemExit(128 + number)
            loop.call_soon_threadsafe(self.exit)

        # The handlers stay in place, so that a second signal does not cut the backup short.
        for number in signal.Signals:
            if number.name in ("SIGHUP", "SIGTERM"):
                signal.signal(number, end)
        loop.call_later(_SETTLED_AFTER_SECONDS, _collect_little_and_often)
        self.run(loop=loop)
        if self._fatal:
            raise self._fatal
        if self.return_code:
            raise SystemExit(_CRASHED)

    def get_default_screen(self) -> Screen[Any]:
        page = self._first_page()
        # Textual reads a screen's CSS_PATH when it is pushed, which the first screen never is.
        self._load_screen_css(page)
        return page

    def on_mount(self) -> None:
        self._fingerprint = self.workspace.fingerprint()
        self._keep_up()

    def on_app_focus(self) -> None:
        """In another window, the learner may have edited notes that send no notice."""
        self._look_wanted.set()

    def _handle_exception(self, error: Exception) -> None:
        if isinstance(error, StudyError):
            self._fatal = error
            self.exit()
        else:
            super()._handle_exception(error)

    def action_other_theme(self) -> None:
        self.theme = "light" if self.theme == "dark" else "dark"
        self.workspace.remember(theme=self.theme)

    def action_weak(self) -> None:
        self.open("review", self.workspace.index.candidates.weakest())

    def action_help_quit(self) -> None:
        self.exit()

    def open(
        self, screen: str, *arguments: object, then: Callable[..., None] | None = None
    ) -> None:
        self.push_screen(screen_class(screen)(*arguments), then)

    action_open = open

    def open_in_course(self, target: str | None) -> None:
        if not target:
            return
        name, _, section = target.partition("#")
        catalogue = self.workspace.catalogue
        with self.showing_errors():
            if isinstance(self.screen, Page) and self.screen.scroll_to_section(name, section):
                return
            if chapter := catalogue.chapter(name):
                self.open("reader", chapter, section)
            elif not catalogue.entry(name) and (lab := catalogue.labs().get(name)):
                self.once_trusted(lab.script, lambda: self.open("lab", lab))
            else:
                self.open("review", [self.workspace.entry(name).id])

    def open_image(self, links: list[str], first: int = 0) -> None:
        _imported(_IMAGE_OPENING)(self, links, first)

    def on_lines_followed(self, followed: Lines.Followed) -> None:
        link = followed.target
        scheme, rest = link.partition(":")[0].lower(), link.partition(":")[2]
        if scheme == "study":
            self.open_in_course(unquote(rest))
        elif is_image_link(link):
            self.open_image([link])
        elif scheme in ("http", "https") or (scheme == "file" and _is_media(link)):
            self.open_url(link)
        else:
            self.tell(
                f"Only web pages and media are opened: {link}", f"只会打开网页和媒体文件：{link}"
            )

    @work(thread=True)
    def _keep_up(self) -> None:
        stop = get_current_worker().cancelled_event
        # A timer in place of this wait could start the thread as the app ends, never to be stopped.
        if not stop.wait(_SETTLED_AFTER_SECONDS):
            for _ in _imported(_OUTSIDE_CHANGES)(self.workspace.home, stop, self._look_wanted):
                self._read_changes()

    def _read_changes(self) -> None:
        """Reads edited notes and new events in the background, and makes the day's backup."""

        def tick(done: int, total: int) -> None:
            if get_current_worker().is_cancelled:
                raise InterruptedError

        # Whatever fails here is reported when the learner next does something that needs it.
        with suppress(StudyError, OSError), Workspace(self.workspace.home) as workspace:
            workspace.refresh(tick)
            found = workspace.fingerprint(), workspace.settings, workspace.unreachable
            self.call_later(self._show_changes, *found)
            if any(note.practised for note in workspace.catalogue.note_code()):
                notes = workspace.catalogue.stamps(), workspace.machine, current_language()
                self.call_later(self._prepare_functions, notes)
            behind = not is_backed_up(workspace.log, workspace.home)
            if behind and self._backed_up_on != workspace.today():
                self._backed_up_on = workspace.today()
                workspace.back_up(tick)

    def _prepare_functions(self, notes: object) -> None:
        if notes != self._prepared_for:
            self._prepared_for = notes
            self._preparation = self._preparation or _imported(_PREPARATION)(self)
            self._preparation.restart()

    def on_unmount(self) -> None:
        if self._preparation:
            self._preparation.close()

    def _show_changes(self, state: object, settings: Settings, unreachable: list[Fault]) -> None:
        new = [fault for fault in unreachable if fault not in self.workspace.unreachable]
        for fault in new[:3]:
            self.tell(str(fault))
        self.workspace.settings, self.workspace.unreachable = settings, unreachable
        if state != self._fingerprint and isinstance(self.screen, Page):
            self._fingerprint = state
            with self.showing_errors():
                self.screen.reload()


def _collect_little_and_often() -> None:
    """Each drawing leaves garbage, and a search of all that is imported would stall a key."""
    gc.freeze()
    gc.set_threshold(10_000, 2, 100)


def _is_media(link: str) -> bool:
    address = urlsplit(link)
    return not address.netloc and address.path.lower().endswith(_VIEWABLE)
