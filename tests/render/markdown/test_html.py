from html import unescape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from study.render.markdown import html as paths
from study.render.markdown.html import to_html

PIECES = [
    *"ab1 梯。$$$ .)(:[]!|=\"'{}#>+-\\`*_~<&\n\t\xa0\u2060\ufeff",
    *("$x_1$", "$$a<b$$", r"\(x*y\)", "$ ](a.md) $", "<!--", "-->", "&amp;", "[…]", "```", "a.md"),
]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(PIECES), max_size=7).map("".join))
def test_the_short_way_agrees_with_the_parser(text):
    assert paths._plain_line(text) in (None, paths._parsed(text))


def test_words_and_formulas_go_the_short_way():
    assert paths._plain_line('"梯度" […] is $x_1$') == r"<p>&quot;梯度&quot; […] is \(x_1\)</p>"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$a<b$ and $$x_1 * y_2$$", r"<p>\(a&lt;b\) and \[x_1 * y_2\]</p>"),
        ("<script>x</script> $5 and $6", "<p>&lt;script&gt;x&lt;/script&gt; $5 and $6</p>"),
        ("**注意：**这是\n一句话。", "<p><strong>注意：</strong>这是一句话。</p>"),
        ("<!-- note -->\n\n`$x$`", "<p><code>$x$</code></p>"),
        ("[a](javascript:run)", "<p>[a](javascript:run)</p>"),
        ("Views: slices.\nCopies: masks.", "<p>Views: slices.<br />\nCopies: masks.</p>"),
    ],
)
def test_to_html(text, expected):
    assert to_html(text) == expected


@pytest.mark.parametrize(
    ("tex", "exported"),
    [
        (r"50% \text{ of } n", r"50\% \text{ of } n"),
        (r"5\% + #A + \color{#f00} x", r"5\% + \#A + \color{#f00} x"),
        (r"\text{5% or 6\% of a\_b}", r"\text{5% or 6% of a_b}"),
        (r"\text{if $p = 5%$}", r"\text{if $p = 5\%$}"),
        (r"x \in \R^\N \Rightarrow y", r"x \in {\mathbb{R}}^{\mathbb{N}} \Rightarrow y"),
        (r"\argmax_k \bm x \bmod 2", r"\operatorname*{argmax}_k \boldsymbol x \bmod 2"),
        (r"\textcircled{1} \sub \lang x \rang", r"① \subset \langle x \rangle"),
        (r"x = 1 \\ -y = 2", r"\begin{gather*}x = 1 \\ -y = 2\end{gather*}"),
        (r"a &= b \\ &= c", r"\begin{align*}a &amp;= b \\ &amp;= c\end{align*}"),
        (r"\begin{matrix}a\\R\end{matrix}", r"\begin{matrix}a\\R\end{matrix}"),
        (r"\sum_{\substack{a\\b}}", r"\sum_{\substack{a\\b}}"),
    ],
)
def test_formulas_are_written_as_ankis_mathjax_reads_them(tex, exported):
    assert to_html(f"$${tex}$$") == rf"<p>\[{exported}\]</p>"


@pytest.mark.parametrize(
    "text", ["[sound:a.mp3]", "[latex]x[/latex]", "[$]x[/$]", "[[type:Answer]]", "{{c1::x}}"]
)
def test_text_is_never_an_instruction_to_anki(text):
    html = to_html(f"`{text}`")
    assert text not in html
    assert unescape(html) == f"<p><code>{text}</code></p>"
