"""Python source as Markdown, so that the one renderer highlights it."""

import re


def fenced(code: str) -> str:
    fence = "`" * (3 + max(map(len, re.findall("`+", code)), default=0))
    return f"{fence}python\n{code.rstrip()}\n{fence}"
