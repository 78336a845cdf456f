"""The least that shows a card with the app's libraries: it has none of the app's own code.

`run.py` times it beside `study review`.
"""

import sqlite3

import click
import msgspec
from markdown_it import MarkdownIt
from textual.app import App, ComposeResult
from textual.widgets import Static, TextArea


class BareCard(App[None]):
    def compose(self) -> ComposeResult:
        [stored] = sqlite3.connect(":memory:").execute("""SELECT '"Review *this*"'""").fetchone()
        _, paragraph, _ = MarkdownIt().parse(msgspec.json.decode(stored))
        yield Static(paragraph.content)
        yield TextArea()


click.command()(lambda: BareCard().run())()
