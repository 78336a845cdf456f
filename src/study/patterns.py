"""Regular expressions that are compiled on first use. A command uses few of those it imports."""

import re
from typing import Any, cast


class _LazyPattern:
    def __init__(self, source: str, flags: int) -> None:
        self._source, self._flags = source, flags

    def __getattr__(self, name: str) -> Any:
        # Kept, so that later calls go straight to the compiled pattern's method.
        vars(self)[name] = found = getattr(re.compile(self._source, self._flags), name)
        return found


def regex(source: str, flags: int = 0) -> re.Pattern[str]:
    """Like `re.compile`, but call its methods: `re.sub` and the like do not take it."""
    return cast(re.Pattern[str], _LazyPattern(source, flags))
