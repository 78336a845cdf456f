import subprocess
import sys

import pytest

from study.render.markdown.title import plain_line


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("What is\n E[X]?", "What is E[X]?"),
        (r"求$\frac{1}{2n}$与 \(\mathbf{x}^2\)", "求1/(2n)与 x²"),
        (r"$5 and $6, \$7", "$5 and $6, $7"),
        (r"$\frac{e}$", r"$\frac{e}$"),
        ("**Why** `a**b**c` or `$x$`?", "Why a**b**c or $x$?"),
        ("x**2 + y**2", "x**2 + y**2"),
        ("\x1b[31m", "␛[31m"),
    ],
)
def test_plain_line(text, expected):
    assert plain_line(text) == expected


def test_a_title_loads_neither_rich_nor_the_markdown_parser():
    script = (
        "import sys; from study.render.markdown.title import plain_line; plain_line('$x^2$');"
        "sys.exit('rich' in sys.modules or 'markdown_it' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
