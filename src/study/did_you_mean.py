"""Helping with what is typed on the command line: a mistyped name, or a path to quote."""

import os
import shlex
from collections.abc import Sequence

from study.errors import StudyError
from study.language import tr

# Among more names than this, only those with the same first letter are compared.
_MANY = 2000


def unknown(name: str, known: Sequence[str], what: str, listing_command: str) -> StudyError:
    """The error for a name that is not known. `listing_command` shows all the names."""
    # Deferred: it takes 2 ms, and only a mistyped name needs it.
    from difflib import get_close_matches

    typed = name.casefold()
    alike = known if len(known) < _MANY else [each for each in known if each[:1] == typed[:1]]
    close = get_close_matches(typed, alike, 1) or [each for each in known if typed in each]
    advice = (
        tr(f"Did you mean {close[0]}?", f"你是想输入 {close[0]} 吗？")
        if close
        else tr(
            f"`study {listing_command}` shows them all.", f"`study {listing_command}` 会列出全部。"
        )
    )
    return StudyError(
        f"There is no {what} {name!r}. {advice}", f"没有名为 {name!r} 的{what}。{advice}"
    )


def as_argument(path: object) -> str:
    """A path as it would be typed in a command that a message suggests."""
    return f'"{path}"' if os.name == "nt" else shlex.quote(str(path))
