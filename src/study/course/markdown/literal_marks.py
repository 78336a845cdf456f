"""Patterns for the places where one of Markdown's marks is an ordinary character."""

_LETTER = r"0-9A-Za-z\xc0-\u052f"

# A Python name such as __init__.
DUNDER = r"__[a-z][a-z0-9_]*__(?![A-Za-z0-9])"
# Stars that open no emphasis, as in 2*3, x**2, COUNT(*) and src/*.py. Those of un**biased** do.
STAR_OPERATOR = (
    rf"(?<=[{_LETTER})\]])\*(?:\*(?![^*\s]++\*\*(?![{_LETTER}(-])))?(?=[{_LETTER}(-])"
    r"|\*(?=[)\]},/])|(?<=[./^])\*(?!\*)"
)
# The start of a line that is no list, quote or heading: a sign with no second item after it,
# a comparison, Python's prompt, or "# of samples".
LEADING_SIGN = (
    r"(?P<sign>[-+*])(?: (?![-* ]*+$).*+)?(?:\Z|\n++(?![ \t]|(?P=sign) ))"
    r"|>(?:=|>>| ?-?\d++(?![.)] )|$)|#(?: of |$)"
)
