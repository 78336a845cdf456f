import pytest
from textual import events
from textual.widgets.text_area import Selection

from study.render.palette import DARK

pytestmark = pytest.mark.anyio

# The code so far, the keys typed, and what they add.
TYPED = [
    ("def f():\n    if a:\n        return 1", "\nx", "\n    x"),
    ("for a in b:\n  if a:\n    continue", "\nx", "\n  x"),
    ("def f():\n    return (1 +\n            2)", "\nx", "\nx"),
    ("def f():\n    if a: return 1", "\nx", "\n    x"),
    ("def f():\n    passes = 1", "\nx", "\n    x"),
    ("if a:  # why", "\nx", "\n    x"),
    ("a = 1  # note: (", "\nx", "\nx"),
    ('a = "(#:"', "\nx", "\nx"),
    ('def f():\n    """Gives:', "\nreturn\nelse:", "\n    return\n    else:"),
    ("a = f(1,", "\n2)\nx", "\n      2)\nx"),
    ("if a:\n    b = [", "\n1,\n]\nx", "\n        1,\n    ]\n    x"),
    ("a = {1:", "\n2", "\n     2"),
    ("def f(a,\n      b):", "\nx", "\n    x"),
    ("a = 1 + \\", "\n2\nx", "\n    2\nx"),
    ("a = (\ndef f():", "\nx", "\n    x"),
    ("if a:\n    b", "\nelif c:\nd\nelse:\ne", "\nelif c:\n    d\nelse:\n    e"),
    ("if a:\n    if b:\n        return", "\nelse:", "\n    else:"),
    ("if a:\n    if b:\n        c\n    else:\n        d", "\nelse:", "\nelse:"),
    ("try:\n    if a:\n        b", "\nexcept E:\nc\nfinally:", "\nexcept E:\n    c\nfinally:"),
    ("if a:\n    b", "\nelsewhere = exception", "\n    elsewhere = exception"),
    ("if a:\n    b = (1 if c", "\nelse 2", "\n         else 2"),
    ("if a:\n    b", "\n\nc\n\bd", "\n\n    c\nd"),
]
INDENTED = """\
def f(a):
    for b in a:
        if b:
            return [
                1,
              ]
    else:
        pass

x = 1
"""


async def test_lines_are_indented_as_python_needs(open_editor):
    async with open_editor() as user:
        for code, keys, added in TYPED:
            user.start_with(code)
            await user.type(keys)
            assert user.editor.text == code + added


async def test_code_that_brings_its_indentation_comes_out_as_written(open_editor):
    async with open_editor() as user:
        await user.type(INDENTED)
        assert user.editor.text == INDENTED
        user.start_with("")
        await user.type("if a:\n  b\nc", seconds_between=0)
        assert user.editor.text == "if a:\n  b\nc"
        user.start_with("if a:")
        await user.press("enter")
        user.app.post_message(events.Paste("    b\r    if c:\r        d"))
        await user.sees("if c:")
        assert user.editor.text == "if a:\n    b\n    if c:\n        d"


async def test_comments_toggle_and_shifts_undo_in_one_step(open_editor):
    code = "def f():\n    if a:\n\n        b  # why\n    c"
    async with open_editor(code) as user:
        user.editor.selection = Selection((1, 0), (4, 0))
        await user.press("ctrl+underscore")
        assert user.editor.text == "def f():\n    # if a:\n\n    #     b  # why\n    c"
        await user.press("ctrl+underscore")
        assert user.editor.text == code
        await user.press("tab", "ctrl+z")
        assert user.editor.text == code
        user.editor.move_cursor((4, 5))
        await user.press("d", "ctrl+underscore", "e")
        assert user.editor.text.endswith("\n    # cde")
        await user.press("ctrl+z", "ctrl+z")
        assert user.editor.text == code + "d"


async def test_the_bracket_at_the_cursor_and_its_partner_stand_out(open_editor):
    def marked():
        strips = user.app.screen._compositor.render_strips()
        styled = (s for strip in strips for s in strip if s.style and s.style.underline)
        return "".join(s.text for s in styled if s.style.color.name == DARK.code)

    async with open_editor("x") as user:
        await user.type(' = f["]", (1,\n2)]')
        assert marked() == "[]"
        await user.press("left")
        assert marked() == "()"
        await user.press("left", "left")
        assert marked() == ""
