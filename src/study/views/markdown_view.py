"""Markdown as styled lines."""

from pathlib import Path

from rich.text import Text

from study.render.palette import Palette


def markdown_lines(text: str, width: int, palette: Palette, base: Path | None = None) -> list[Text]:
    """Renders Markdown with maths. `base` is the folder that its images are in."""
    # Deferred: the renderer takes about 55 ms to load, and JSON output never needs it.
    from study.render.markdown.document import render

    return render(text, width, palette, base)
