"""Finding words in text that is already broken into lines."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from rich.text import Text


def highlight(lines: Sequence[Text], query: str, style: str) -> list[int]:
    """Styles each match, also one that runs over a line's end, and returns where each starts."""
    letters = "".join(query.split())
    if not letters:
        return []
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    pattern = re.compile(r"\s*+".join(map(re.escape, letters)), re.IGNORECASE)
    found = []
    for match in pattern.finditer("\n".join(line.plain for line in lines)):
        first, last = (bisect_right(starts, at) - 1 for at in (match.start(), match.end() - 1))
        for row in range(first, last + 1):
            lines[row].stylize(
                style, max(match.start() - starts[row], 0), match.end() - starts[row]
            )
        found.append(first)
    return found
