"""Loads Textual without two parts that the app never uses, which saves an eighth of its start."""

import sys
from importlib import import_module
from types import ModuleType


class _Placeholders(ModuleType):
    """A module that has an empty class under every name."""

    def __getattr__(self, name: str) -> type:
        if name.startswith("_"):
            raise AttributeError(name)
        return type(name, (), {})


def load_textual() -> None:
    # The app opens no connection, and asyncio does without OpenSSL where there is none.
    _load("asyncio", without="ssl", in_its_place=None)
    # The command palette is switched off, and it would bring a dozen widgets with it.
    _load("textual.app", without="textual.command", in_its_place=_Placeholders("textual.command"))


def _load(name: str, without: str, in_its_place: ModuleType | None) -> None:
    """Whatever imports the omitted module afterwards gets the real one."""
    if without not in sys.modules:
        sys.modules[without] = in_its_place  # type: ignore[assignment]
        try:
            import_module(name)
        finally:
            del sys.modules[without]
