"""One asking of a card: the hints opened, the number typed, and whether the answer is on show."""

import unicodedata

from msgspec import Struct
from msgspec.structs import replace

from study.course.calculations.posing import Judgement, Posed, judge
from study.progress.scheduling.suggestion import Effort

_LONGEST_ANSWER = 200
# A calculation takes the keys that can begin a number; the others keep their usual meanings.
_OPENINGS = "0123456789+-−–—.。(√π=els"


class Recall(Struct, frozen=True):
    posed: Posed
    hints: int = 0
    # The learner looked up a card that they had learnt, which is a hint too.
    reread: bool = False
    typed: str = ""
    judgement: Judgement | None = None
    revealed: bool = False

    @property
    def takes_number(self) -> bool:
        return self.posed.value is not None and not self.revealed

    @property
    def has_hint(self) -> bool:
        return not self.revealed and self.hints < len(self.posed.hints)

    @property
    def effort(self) -> Effort:
        solved = self.judgement.outcome == "right" if self.judgement else None
        return Effort(hints=self.hints, looked_up=self.reread, solved=solved)

    def after_key(self, key: str, character: str | None) -> "Recall | None":
        """None unless the key is part of typing a number."""
        if not self.takes_number:
            return None
        if character and self._takes(unicodedata.normalize("NFKC", character)):
            return self.with_typed(self.typed + character)
        if self.typed and key in ("backspace", "escape", "ctrl+u"):
            return self.with_typed(self.typed[:-1] if key == "backspace" else "")
        return None

    def _takes(self, character: str) -> bool:
        if not self.typed:
            return character in _OPENINGS
        return character not in "hq?" or (self.typed + character).endswith("sq")

    def with_typed(self, typed: str) -> "Recall":
        return replace(self, typed=typed[:_LONGEST_ANSWER], judgement=None)

    def answered(self) -> "Recall":
        """What cannot be read as a number is handed back, with the answer still hidden."""
        judgement = judge(self.posed, self.typed) if self.typed.strip() else None
        readable = judgement is None or judgement.outcome != "unreadable"
        return replace(self, judgement=judgement, revealed=readable)
