"""A slider that steps through a list of values, so no rounding error builds up."""

from rich.cells import cell_len, set_cell_size
from rich.text import Text
from textual import events
from textual.message import Message

from study.course.lab import Slider
from study.render.palette import Palette
from study.text import printable
from study.tui.widgets.lines import Lines

_POINTER = "▸ "


def as_text(value: float) -> str:
    return f"{value:,.10g}"


class SliderBar(Lines, can_focus=True):
    DEFAULT_CSS = "SliderBar { height: 1; }"

    class Changed(Message):
        pass

    def __init__(self, slider: Slider, neighbours: tuple[Slider, ...]) -> None:
        """Its columns line up with those of its `neighbours`, of which it is one."""
        super().__init__(self._draw_bar)
        self.slider = slider
        self.place = slider.values.index(slider.start)
        self._label_width = max(cell_len(str(other.label)) for other in neighbours)
        self._value_width = max(len(as_text(v)) for other in neighbours for v in other.values)
        self._track_start = len(_POINTER) + self._label_width + 1
        self._last = len(slider.values) - 1

    @property
    def value(self) -> float:
        return self.slider.values[self.place]

    def move_to(self, place: int) -> None:
        place = max(0, min(self._last, place))
        if place != self.place:
            self.place = place
            self.draw()
            self.post_message(self.Changed())

    def reset(self) -> None:
        self.move_to(self.slider.values.index(self.slider.start))

    def watch_has_focus(self, has_focus: bool) -> None:
        super().watch_has_focus(has_focus)
        self.draw()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        # A click on the label or the number only selects the slider.
        if -1 <= event.x - self._track_start <= self._track_length(self.size.width):
            self.capture_mouse()
            self._follow(event)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is not self:
            return
        if event.button:
            self._follow(event)
        else:  # The button was let go outside the window.
            self.release_mouse()

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def _follow(self, event: events.MouseEvent) -> None:
        along = event.screen_x - self.region.x - self._track_start
        self.move_to(round(along / (self._track_length(self.size.width) - 1) * self._last))

    def _track_length(self, width: int) -> int:
        return max(2, width - self._track_start - 1 - self._value_width)

    def _draw_bar(self, width: int, palette: Palette) -> list[Text]:
        length = self._track_length(width)
        knob = round(self.place / self._last * (length - 1))
        colour = palette.heading if self.has_focus else palette.muted
        emphasis = f"bold {palette.heading}" if self.has_focus else ""
        label = set_cell_size(printable(str(self.slider.label)), self._label_width)
        bar = Text.assemble(
            (_POINTER if self.has_focus else " " * len(_POINTER), emphasis),
            (f"{label} ", emphasis),
            ("━" * knob, colour),
            ("●", emphasis),
            ("─" * (length - 1 - knob), palette.muted),
            (f" {as_text(self.value)}", emphasis),
        )
        return [bar]
