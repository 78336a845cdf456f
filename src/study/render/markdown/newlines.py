"""Judges what a single newline in a paragraph stands for.

Some people wrap their prose at a margin, and others start a line to set something apart. The
first kind must flow to the reader's width and the second must stay, so the lines' shape decides.
"""

import re
from functools import lru_cache
from itertools import pairwise

from rich.cells import cell_len

from study.patterns import regex

CHINESE = regex("[\u2e80-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]")
_CHINESE_PUNCTUATION = regex("[\u3000-\u303f\uff01-\uff0f\uff1a-\uff20]")
_ENDS_SENTENCE = regex(r"""[.?!:;。？！：；][)"'”’）*_]{0,3}$""")
_PROSE_ENDS = tuple(".?!,。？！，、")
_LABEL = regex(
    r"""
    \**(?: [A-Z][\w-]*(?:[ ][\w-]+){0,2} | \w+-[A-Z]\w* | [^\W\da-zA-Z]{1,6} )
        \**(?: :\**[ ] | ： | [ ]—[ ] )
    | [(（]? (?:\d{1,2}|[a-hA-H]) (?: [.)][ ] | [）、] )
    | [•①-⑳] | [-+*][ ] | >>>
    """,
    re.VERBOSE,
)
_FIRST_WORD = regex(r"\$[^$]*\$\S*|`[^`]*`\S*|[!-~]+|.?")
_NARROWEST_MARGIN = 60
_RAGGEDNESS = 10  # how far short of the margin a line wrapped by eye may end
_LIST_ITEM = 40


@lru_cache(maxsize=8)
def newline_meanings(paragraph: str) -> dict[int, str]:
    """For each newline's offset: a newline, a space or nothing."""
    sources = paragraph.split("\n")
    lines = [line.strip() for line in sources]
    lengths = sorted(map(cell_len, lines))
    has_prose = any(line.endswith(_PROSE_ENDS) for line in lines)
    listed = len(lines) > 2 and lengths[-1] < _LIST_ITEM and not has_prose
    # The median, since a line that holds a long formula often overruns the margin.
    margin = max(lengths[len(lines) // 2], _NARROWEST_MARGIN)
    meanings, offset = {}, -1
    for source, (line, following) in zip(sources, pairwise(lines), strict=False):
        offset += len(source) + 1
        meant = listed or "---" in (line[:3], following[:3]) or _is_meant(line, following, margin)
        meanings[offset] = "\n" if meant else _joint(line, following)
    return meanings


def _is_meant(line: str, following: str, margin: int) -> bool:
    word = _FIRST_WORD.match(following)
    room = margin - cell_len(f"{line} {word[0] if word else ''}")
    labelled = bool(_LABEL.match(following))
    if _ENDS_SENTENCE.search(line[-4:]):
        return room > _RAGGEDNESS // 2 or labelled
    if room < _RAGGEDNESS or line.endswith((",", "，", "、")):
        return False
    equations = "=" in line and "=" in following and len(line) < _LIST_ITEM
    starts_afresh = following[:1].isupper() or equations
    return labelled or (starts_afresh and not CHINESE.match(line[-1:]))


def _joint(line: str, following: str) -> str:
    ends = line.rstrip("*_~]”’…—")[-1:] + following.lstrip("*_~[“‘…—")[:1]
    return "" if len(CHINESE.findall(ends)) == 2 or _CHINESE_PUNCTUATION.search(ends) else " "
