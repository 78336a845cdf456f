from contextlib import asynccontextmanager

import pytest
from textual import events

from study.tui.review.review_screen import Review

_KEYS = {"\n": "enter", "\t": "tab", "\b": "backspace"}


@pytest.fixture
def open_editor(open_app):
    """Opens an exercise's editor on the given code. `user.type` sends a string key by key."""

    @asynccontextmanager
    async def opened(code="", size=(80, 24)):
        async with open_app(lambda: Review(["sigmoid"]), size=size) as user:
            await user.press("enter")
            user.editor = editor = user.app.focused

            def start_with(code):
                editor.load_text(code)
                editor.move_cursor(editor.document.end)

            async def type_text(text, seconds_between=0.1):
                for count, character in enumerate(text):
                    key = events.Key(_KEYS.get(character, character), character)
                    key.time = count * seconds_between
                    user.app.post_message(key)
                await user.pilot.pause()
                while not user.app._held.empty():
                    await user.pilot.pause()
                await user.pilot.pause()

            user.start_with, user.type = start_with, type_text
            start_with(code)
            yield user

    return opened
