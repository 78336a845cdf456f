from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from study.course.conversion import html_fields
from study.course.conversion.html_fields import cell_as_markdown, field_as_markdown


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<div>a</div><div>b</div><div><br></div><div>c</div>", "a  \nb\n\nc"),
        ("<pre><code><pre><code>x = 1</code></pre></code></pre>", "```\nx = 1\n```"),
        ("<b>a</b>{{c1::<b>b</b>}}<b>: </b>c", "a{{c1::**b**}}: c"),
        ("a<br>b<br><br>c&nbsp;&lt;d&gt;", "a  \nb\n\nc <d>"),
        ("<b>a <br>b</b> x<sup>2</sup> y<sub>max</sub>", "**a**  \n**b** x² y${}_{max}$"),
        (r"\(a_1 &lt;<br> b*c\) \[x\] [$]y[/$] [$$]z[/$$]", "$a_1 < b*c$ $$x$$ $y$ $$z$$"),
        ('if a<b then <img alt="a<b" src="c.png">', "if a<b then ![a<b](c.png)"),
        ('<anki-mathjax block="true">x</anki-mathjax>', "$$x$$"),
        (r"<pre>if a:<br>&nbsp; b\(c\)</pre>", "```\nif a:\n  b\\(c\\)\n```"),
        ("<ul><li>a<br>b</li><li><div>c</div></li></ul>", "- a  \n  b\n- c"),
        ('<img src="a b.png">[sound:c.mp3]<style>p {}</style>', "![](<a b.png>)[♪ c.mp3](<c.mp3>)"),
        ("<i>{{c1::a::b}}</i> &#27;[31m", "*{{c1::a::b}}* ␛[31m"),
    ],
)
def test_a_field_becomes_markdown(html, markdown):
    assert field_as_markdown(html) == markdown


def test_a_cell_keeps_its_markdown():
    assert cell_as_markdown("<b>List<T></b>: `<b>` if $a<b$") == "**List<T>**: `<b>` if $a<b$"


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("a*b*c, 2 * 3 and $x_1*y$", r"a\*b\*c, 2 * 3 and $x_1*y$"),
        ("<div># of `edges`</div>", r"\# of \`edges\`"),
        ("<b>a</b><b>b</b> <b>%</b>run", "**ab** %run"),
        ("<ul><li>If</li><ul><li>Stop</li></ul><li>Go</li></ul>", "- If\n    - Stop\n- Go"),
        ("if x:<br>&nbsp; &nbsp;y", "if x:  \n\u2002\u2002\u2002y"),
        (
            '<p style="font: 9px Courier">a</p><p style="font: 9px Courier">&nbsp;b</p>',
            "```\na\n b\n```",
        ),
        (r"[latex]\textbf{So} $x$<br><img src=a.png>[/latex]", "**So** $x$  \n![](a.png)"),
    ],
)
def test_a_field_shows_what_anki_shows(html, markdown):
    assert field_as_markdown(html) == markdown


WORDS = [*"ab1梯  .:-*_#>`$\\\xa0\u3000\n[(", "&nbsp;", "&lt;", "&amp;", "1. ", "}}", r"\(x\)"]
TEXT = st.lists(st.sampled_from(WORDS), min_size=1, max_size=3).map("".join)
EDITOR_HTML = st.recursive(
    TEXT
    | st.sampled_from(["<br>", "<br />", '<img src="a_b.png">'])
    | st.builds("<{0}>{1}</{0}>".format, st.sampled_from("bi"), TEXT),
    lambda inner: inner.map("<div>{}</div>".format) | st.lists(inner, max_size=4).map("".join),
    max_leaves=8,
)


@settings(max_examples=400)
@given(EDITOR_HTML)
def test_the_editors_usual_tags_convert_as_they_would_in_a_tree(html):
    short_way = field_as_markdown(html), cell_as_markdown(html)
    with patch.object(html_fields, "_from_editor", return_value=None):
        assert (field_as_markdown(html), cell_as_markdown(html)) == short_way


def test_the_editors_usual_tags_need_no_tree():
    with patch.object(html_fields, "_from_tree", side_effect=AssertionError):
        assert field_as_markdown("<div>Is <b>it</b></div>so?<br>&lt;3") == "Is **it**  \nso?  \n<3"
