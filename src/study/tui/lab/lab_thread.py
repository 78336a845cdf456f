"""Runs a lab's Python off the app's thread, so that no computation holds up a key."""

from collections.abc import Callable
from queue import SimpleQueue
from threading import Thread

from textual.message import Message

from study.course.lab import Lab, LabError, Setting, View, load_lab
from study.course.model import LabFile


class LabThread:
    """Loads the lab, then computes the latest setting asked for and skips older ones."""

    class Loaded(Message):
        def __init__(self, lab: Lab | LabError) -> None:
            super().__init__()
            self.lab = lab

    class Observed(Message):
        def __init__(self, setting: Setting, view: View | LabError) -> None:
            super().__init__()
            self.setting, self.view = setting, view

    def __init__(self, file: LabFile, post: Callable[[Message], object]) -> None:
        self._file, self._post = file, post
        self._asked: SimpleQueue[Setting | None] = SimpleQueue()

    def open(self) -> None:
        # Quitting would wait for one of Textual's workers, however long a lab takes.
        Thread(target=self._work, name="lab", daemon=True).start()

    def ask(self, setting: Setting) -> None:
        self._asked.put(setting)

    def close(self) -> None:
        self._asked.put(None)

    def _work(self) -> None:
        try:
            lab = load_lab(self._file)
        except LabError as error:
            self._post(self.Loaded(error))
            return
        self._post(self.Loaded(lab))
        while (setting := self._latest()) is not None:
            try:
                self._post(self.Observed(setting, lab.view(setting)))
            except LabError as error:
                self._post(self.Observed(setting, error))

    def _latest(self) -> Setting | None:
        setting = self._asked.get()
        while setting is not None and not self._asked.empty():
            setting = self._asked.get()
        return setting
