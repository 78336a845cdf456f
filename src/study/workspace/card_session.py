"""One asking of a card: the hints opened, the number typed, and whether the answer is on show."""

import unicodedata

from study.course.calculations.judging import Judgement, judge
from study.course.calculations.posing import pose
from study.course.model import Card
from study.progress.scheduling.suggestion import Effort
from study.workspace.sitting import ItemSession
from study.workspace.workspace import Workspace

_LONGEST_ANSWER = 200
# A calculation takes the keys that can begin a number; the others keep their usual meanings.
_OPENINGS = "0123456789+-−–—.。(√π=els"


class CardSession(ItemSession[Card]):
    def __init__(self, workspace: Workspace, card: Card) -> None:
        super().__init__(workspace, card)
        self._standing = workspace.entry(card.id).standing
        self.posed = pose(card, self._standing.reviews)
        self.typed = ""
        self.judgement: Judgement | None = None
        self.revealed = self._looked_up = False

    def take_edit(self, card: Card) -> None:
        """Goes on with the card's new text, keeping what the learner has done so far."""
        self.item, self.posed = card, pose(card, self._standing.reviews)

    @property
    def effort(self) -> Effort:
        solved = self.judgement.outcome == "right" if self.judgement else None
        return Effort(hints=self.hints_open, looked_up=self._looked_up, solved=solved)

    @property
    def has_hint(self) -> bool:
        return not self.revealed and self.hints_open < len(self.posed.hints)

    def open_hints(self, count: int) -> None:
        self.hints_open = min(count, len(self.posed.hints))

    def open_section(self) -> None:
        """Looking up a card that was already learnt, before answering it, counts as a hint."""
        self._looked_up |= not self.revealed and self._standing.rating in ("A", "B")

    @property
    def takes_number(self) -> bool:
        return self.posed.value is not None and not self.revealed

    def take_key(self, key: str, character: str | None) -> bool:
        """Returns False unless the key is part of typing a number."""
        if self.takes_number and character and self._is_for_number(character):
            self.set_typed(self.typed + character)
        elif self.takes_number and self.typed and key in ("backspace", "escape", "ctrl+u"):
            self.set_typed(self.typed[:-1] if key == "backspace" else "")
        else:
            return False
        return True

    def _is_for_number(self, character: str) -> bool:
        character = unicodedata.normalize("NFKC", character)
        if not self.typed:
            return character in _OPENINGS
        return character not in "hq?" or (self.typed + character).endswith("sq")

    def set_typed(self, typed: str) -> None:
        self.typed, self.judgement = typed[:_LONGEST_ANSWER], None

    def reveal(self) -> None:
        """Checks any typed number and shows the answer, unless the number cannot be read."""
        self.judgement = judge(self.posed, self.typed) if self.typed.strip() else None
        self.revealed = self.judgement is None or self.judgement.outcome != "unreadable"
