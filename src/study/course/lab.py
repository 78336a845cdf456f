"""What a lab.py is written in, and loading one.

A lab declares `SLIDERS` and a pure function `observe`, which takes each slider's value by name
and returns a `View`.
"""

import io
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from types import ModuleType

import msgspec
from msgspec import Struct

from study.course.model import Fault, LabFile, Place
from study.errors import StudyError
from study.language import Phrase, tr
from study.plot import Plot

# Each slider's value, by its name.
Setting = Mapping[str, float]


class Slider(Struct, frozen=True):
    """One condition to change. It stops only at the listed values."""

    name: str
    label: Phrase | str
    values: Sequence[float]
    start: float

    def __post_init__(self) -> None:
        if len(self.values) < 2 or not all(isinstance(v, int | float) for v in self.values):
            raise ValueError(tr("a slider needs two or more numbers", "滑块至少需要两个数值"))
        if self.start not in self.values:
            raise ValueError(
                tr(
                    f"start={self.start} is not among the slider's values",
                    f"start={self.start} 不在滑块的取值之中",
                )
            )


class Readout(Struct, frozen=True):
    """A number to watch, or None where there is none. `format` is as in an f-string."""

    label: str
    value: float | None
    format: str = ".3f"

    def __post_init__(self) -> None:
        str(self)  # A bad format should fail on the author's line, not later on the screen.

    def __str__(self) -> str:
        return tr("none", "无") if self.value is None else format(float(self.value), self.format)


class Table(Struct, frozen=True):
    """A few cells, such as a confusion matrix. Each row begins with its name."""

    title: str
    columns: list[str]
    rows: list[list[str]]

    def __post_init__(self) -> None:
        if any(len(row) != len(self.columns) + 1 for row in self.rows):
            raise ValueError(
                tr(
                    "each row needs its name and then one cell for each column",
                    "每一行应先写行名，再为每一列各写一格",
                )
            )


class View(Struct, frozen=True):
    """Everything on show for one setting. The most important plots come first."""

    plots: list[Plot]
    readouts: list[Readout] = []
    table: Table | None = None
    remark: str = ""


def evenly(first: float, last: float, step: float) -> list[float]:
    """Slider values from `first` to `last`, with 0.3 and never 0.30000000000000004."""
    return [round(first + n * step, 10) + 0 for n in range(round((last - first) / step) + 1)]


class LabError(StudyError):
    """A fault in a lab's Python."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(str(fault))
        self.fault = fault


class Lab(Struct, frozen=True):
    script: str
    sliders: tuple[Slider, ...]
    observe: Callable[..., View]

    @property
    def start(self) -> Setting:
        return {slider.name: slider.start for slider in self.sliders}

    def view(self, setting: Setting) -> View:
        """Computes the view, checked and with any arrays as lists. Raises LabError."""
        code = getattr(self.observe, "__code__", None)
        with _blaming(Place(self.script, code.co_firstlineno if code else 0)):
            view = self.observe(**setting)
            if not isinstance(view, View):
                raise TypeError(tr("observe must return a View", "observe 必须返回 View"))
            return msgspec.convert(msgspec.to_builtins(view, enc_hook=_plain), View)


def load_lab(lab: LabFile) -> Lab:
    """Runs the lab's Python. Raises LabError."""
    module = ModuleType(f"study_lab_{lab.id}")
    module.__file__ = lab.script
    sys.modules[module.__name__] = module  # dataclasses look their module up there
    with _blaming(Place(lab.script)):
        # Not an import, which would leave a __pycache__ among the learner's notes.
        exec(compile(Path(lab.script).read_bytes(), lab.script, "exec"), vars(module))
        sliders, observe = getattr(module, "SLIDERS", None), getattr(module, "observe", None)
        listed = tuple(sliders) if isinstance(sliders, list | tuple) else ()
        names = {slider.name for slider in listed if isinstance(slider, Slider)}
        if not listed or len(names) < len(listed):
            raise ValueError(
                tr(
                    "set SLIDERS to a list of Slider(...), each with a name of its own",
                    "请把 SLIDERS 设为 Slider(...) 的列表，且名称互不相同",
                )
            )
        if not callable(observe):
            raise ValueError(tr("define the function observe", "请定义函数 observe"))
    return Lab(lab.script, listed, observe)


def lab_faults(lab: LabFile) -> list[Fault]:
    """What goes wrong in loading the lab, at its start, or at either end of each slider."""
    faults: dict[Place, Fault] = {}
    with redirect_stdout(io.StringIO()):
        try:
            loaded = load_lab(lab)
        except LabError as error:
            return [error.fault]
        ends = [{s.name: s.values[end]} for s in loaded.sliders for end in (0, -1)]
        for moved in ({}, *ends):
            try:
                loaded.view({**loaded.start, **moved})
            except LabError as error:
                place, message = error.fault.place, error.fault.message
                at = "".join(f" ({name} = {value})" for name, value in moved.items())
                faults.setdefault(place, Fault(place, message + at))
    return list(faults.values())


def _plain(value: object) -> object:
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, range):
        return list(value)
    kind = type(value).__name__
    raise TypeError(tr(f"a View cannot hold a {kind}", f"View 中不能包含 {kind}"))


@contextmanager
def _blaming(place: Place) -> Iterator[None]:
    """Turns whatever is raised into a LabError at the script's own line, or else at `place`."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == place.path]
        reason = str(error)
        if isinstance(error, SyntaxError) and error.filename == place.path:
            lines, reason = [error.lineno], error.msg
        reason = f"{type(error).__name__}: {reason}"
        message = tr(f"The lab failed with {reason}", f"实验出错：{reason}")
        line = (lines[-1] if lines else None) or place.line
        raise LabError(Fault(Place(place.path, line), message)) from error
