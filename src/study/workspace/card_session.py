"""One asking of a card: the hints opened, the answer typed, and the key points ticked."""

from study.course.calculations.posing import pose
from study.course.model import Card, Judgement
from study.language import tr
from study.progress.events import Response
from study.progress.scheduling.suggestion import Effort
from study.workspace.item_session import ItemSession, LetterOffer
from study.workspace.workspace import Workspace

LONGEST_ANSWER = 5000
_TEST_DRAW = 99
_BLOCK_OPENINGS = ("$$", "\\[", "```", "~~~", "|", "- ", "* ", "1. ", "#", ">")


class CardSession(ItemSession[Card]):
    def __init__(self, workspace: Workspace, card: Card, *, closed_book: bool = False) -> None:
        """With `closed_book`, there are no hints and no reading, and the numbers are fresh."""
        super().__init__(workspace, card)
        self.closed_book = closed_book
        self._standing = workspace.entry(card.id).standing
        # A first asking has the numbers of the text, which a test must not repeat.
        self._draw = self._standing.reviews or (_TEST_DRAW if closed_book else 0)
        self.posed = pose(card, self._draw)
        self.typed = ""
        self.judgement: Judgement | None = None
        self.revealed = self.unfolded = self._looked_up = False

    def take_edit(self, card: Card) -> None:
        """Goes on with the card's new text, keeping what the learner has done so far."""
        self.item, self.posed = card, pose(card, self._draw)
        self.ticked &= set(self.posed.points)
        if self.judgement:
            self.judgement = self._judged()

    @property
    def right(self) -> bool | None:
        """Whether the typed number or formula is right. None if none was judged."""
        if self.judgement is None or self.judgement.outcome == "unreadable":
            return None
        return self.judgement.outcome == "right"

    @property
    def points(self) -> tuple[str, ...]:
        return self.posed.points

    @property
    def missed(self) -> tuple[str, ...]:
        """The key points left unticked. An answer in the head need not be ticked off at all."""
        counts = self.ticked or (self.typed and self.right is None)
        return self._points_where(ticked=False) if counts else ()

    @property
    def effort(self) -> Effort:
        solved = False if self.missed else self.right
        return Effort(hints=self.hints_open, looked_up=self._looked_up, solved=solved)

    def offer(self) -> LetterOffer:
        """Suggests no letter for a typed answer that has neither a check nor key points."""
        unjudged = self.typed and self.right is None and not self.posed.points
        return super().offer()._replace(suggested=None) if unjudged else super().offer()

    @property
    def asked(self) -> str:
        return self.posed.question

    @property
    def shortfall(self) -> str:
        if self.judgement and self.judgement.outcome == "slip":
            return self.judgement.message
        if self.missed:
            return tr("You left out: ", "漏掉了：") + " · ".join(self.missed)
        helped = super().shortfall if self.right is not False else ""
        answer = self.posed.answer
        gap = "\n\n" if answer.startswith(_BLOCK_OPENINGS) else tr(" ", "")
        return helped or tr("Answer:", "答案：") + gap + answer

    @property
    def response(self) -> Response | None:
        ticked = self._points_where(ticked=True)
        return (
            Response(self.typed, self.right, ticked, self.missed) if self.typed or ticked else None
        )

    @property
    def has_hint(self) -> bool:
        return self.hints_open < len(self.posed.hints) and not (self.revealed or self.closed_book)

    def open_hints(self, count: int) -> None:
        self.hints_open = 0 if self.closed_book else min(count, len(self.posed.hints))

    @property
    def may_read(self) -> bool:
        return not self.closed_book

    def open_section(self) -> None:
        """Looking up a card that was already learnt, before answering it, counts as a hint."""
        self._looked_up |= not self.revealed and self._standing.rating in ("A", "B")

    def set_typed(self, typed: str) -> None:
        """The answer cannot be changed once the right one shows."""
        typed = typed.strip()[:LONGEST_ANSWER]
        if typed != self.typed and not self.revealed:
            self.typed, self.judgement = typed, None

    def reveal(self) -> None:
        """Shows the answer. A number or formula that cannot be read holds it back, once."""
        insisted, self.judgement = self.judgement is not None, self._judged()
        self.revealed = insisted or self.judgement is None or self.right is not None

    def _judged(self) -> Judgement | None:
        if not (self.typed and self.posed.checked):
            return None
        # Deferred: it takes 2 ms to load, which the first card need not wait for.
        from study.course.calculations.judging import judge

        return judge(self.posed, self.typed)

    def tick(self, number: int) -> None:
        if self.revealed:
            super().tick(number)

    @property
    def can_unfold(self) -> bool:
        return self.revealed and bool(self.posed.more) and not self.unfolded

    def unfold(self) -> None:
        self.unfolded = self.revealed
