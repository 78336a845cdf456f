"""Runs a lab's Python off the app's thread, so that no computation holds up a key."""

from collections.abc import Callable
from queue import SimpleQueue
from threading import Thread

from study.course.lab import Lab, LabError, Setting, View, load_lab
from study.course.model import LabFile


class LabThread(Thread):
    """Loads the lab, then computes the latest setting asked for and skips older ones."""

    def __init__(
        self,
        file: LabFile,
        loaded: Callable[[Lab], object],
        observed: Callable[[Setting, View | LabError], object],
    ) -> None:
        # Quitting would wait for one of Textual's workers, however long a lab takes.
        super().__init__(name="lab", daemon=True)
        self._file, self._loaded, self._observed = file, loaded, observed
        # None ends the thread.
        self.asked: SimpleQueue[Setting | None] = SimpleQueue()

    def run(self) -> None:
        try:
            lab = load_lab(self._file)
        except LabError as error:
            self._observed({}, error)
            return
        self._loaded(lab)
        while (setting := self._latest()) is not None:
            try:
                self._observed(setting, lab.view(setting))
            except LabError as error:
                self._observed(setting, error)

    def _latest(self) -> Setting | None:
        setting = self.asked.get()
        while setting is not None and not self.asked.empty():
            setting = self.asked.get()
        return setting
