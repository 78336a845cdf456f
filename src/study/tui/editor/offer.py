"""What completion offers at one place in the code."""

from collections.abc import Sequence
from typing import NamedTuple


class Offer(NamedTuple):
    """The names that fit, and the signature of the open call with its current parameter."""

    names: Sequence[str] = ()
    function: str = ""
    parameters: Sequence[str] = ()
    current: int | None = None

    def matching(self, word: str) -> list[str]:
        """The names that begin with the word. Private ones wait for their underscore."""
        return [name for name in self.names if name.startswith(word) and (word or name[0] != "_")]
