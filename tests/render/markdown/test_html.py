import pytest

from study.render.markdown.html import to_html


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
