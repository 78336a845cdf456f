"""The modules that draw with Rich, each loaded at its first use as `drawing.NAME`.

Rich takes 20 ms to load. JSON does without it.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "chapter_view",
    "document",
    "function_view",
    "history_view",
    "match_view",
    "planted_bug_view",
    "statistics_view",
]

if TYPE_CHECKING:
    from study.render.markdown import document
    from study.views import (
        chapter_view,
        function_view,
        history_view,
        match_view,
        planted_bug_view,
        statistics_view,
    )
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(name)
        package = "study.render.markdown" if name == "document" else "study.views"
        return import_module(f"{package}.{name}")
