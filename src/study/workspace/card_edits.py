"""Asking whether an edited card is an old one, and keeping or taking back the answer."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from study.course.edits.assignment import History, fingerprint_in
from study.course.edits.comparison import EditKind, card_text, kinds_of
from study.course.model import Item, wording_of
from study.errors import StudyError
from study.index.open_matches import OpenMatch
from study.progress.events import Distinction, Event, Rename, Wording, after_all, by_time, now
from study.progress.wordings import PresentWording, linking_events, read_history, wording_event
from study.ticker import Ticker
from study.workspace.workspace import Workspace

_CARDS_BETWEEN_TICKS = 5000
# The id of a history, and the id of a card in the notes.
Pair = tuple[str, str]


class MatchQuestion(Struct, frozen=True):
    old: History
    new: Item
    # This match, then the other open ones whose edit is of the same kind.
    alike: list[Pair]
    kind: EditKind


def open_matches(workspace: Workspace) -> list[OpenMatch]:
    """The possible edits to ask about. A card whose folder cannot be reached is left out."""
    away = [fault.place.path for fault in workspace.unreachable]
    return [
        match
        for match in workspace.index.matches.all()
        if not (match.old_path and any(map(Path(match.old_path).is_relative_to, away)))
    ]


def match_questions(workspace: Workspace, id: str | None = None) -> Iterator[MatchQuestion]:
    """The open questions in course order, or only those about the card with this id."""
    matches = open_matches(workspace)
    asked = [at for at, match in enumerate(matches) if id in (None, match.new)]
    if not asked:
        return
    items = [workspace.item(match.new) for match in matches]
    olds, news = [m.old.text for m in matches], [card_text(*wording_of(item)) for item in items]
    kinds = list(kinds_of(olds, news))
    of_kind: dict[EditKind, list[Pair]] = {}
    for match, kind in zip(matches, kinds, strict=True):
        of_kind.setdefault(kind, []).append((match.old.id, match.new))
    for at in asked:
        pair = matches[at].old.id, matches[at].new
        others = [other for other in of_kind[kinds[at]] if other != pair]
        yield MatchQuestion(matches[at].old, items[at], [pair, *others], kinds[at])


def question_to_take_back(workspace: Workspace, id: str) -> MatchQuestion | None:
    """Asks again about a card whose history came from another wording than its present one."""
    card = _present(workspace, id)
    if card.built_in:
        return None
    history, earlier = read_history(workspace.log, card.history)
    wordings = [event for event in earlier if isinstance(event, Wording)]
    others = [w for w in wordings if (w.question, w.answer) != (card.question, card.answer)]
    if not others or not _has_other_wording(history, card):
        return None
    was = max(others, key=by_time)
    old = replace(history, question=was.question, answer=was.answer)
    return MatchQuestion(old, workspace.item(id), [(history.id, card.id)], EditKind())


def is_edited(workspace: Workspace, id: str) -> bool:
    """Whether the card has a history that was last rated in another wording."""
    card = _present(workspace, id)
    history = None if card.built_in else read_history(workspace.log, card.history)[0]
    return bool(history and history.claims[0] not in (fingerprint_in(card.key), card.own_id))


def settle(workspace: Workspace, pairs: Sequence[Pair], *, same: bool) -> int:
    """Gives each card its old history or, unless `same`, separates them. Returns the card count."""
    events: list[Event] = []
    # A card takes only the first history that is offered to it.
    chosen = {new: (old, new) for old, new in reversed(pairs)}.values() if same else pairs
    for old, new in chosen:
        card, (history, earlier) = _present(workspace, new), read_history(workspace.log, old)
        taken = history.id != card.history and not workspace.catalogue.count_absent({history.id})
        if not earlier or (same and taken):
            raise StudyError(
                "Give OLD, a studied card that is gone from your notes, and NEW, one in them.",
                "请给出 OLD（学过但已不在笔记中的卡片）和 NEW（笔记中现有的卡片）。",
            )
        if same:
            events += linking_events(card, history, earlier)
        elif history.id != card.history or _has_other_wording(history, card):
            at = after_all(event for event in earlier if isinstance(event, Rename | Distinction))
            item = next(key for key in history.keys if key != card.key)
            events.append(Distinction.new(item, at, other=card.key))
        else:
            raise StudyError(
                f"All of {card.id}'s history is its own: there is no match to take back.",
                f"{card.id} 的学习记录都是它自己的，没有可撤销的对应关系。",
            )
    workspace.log.append(*events)
    workspace.catch_up()
    return len({new for _, new in pairs})


def keep_wordings(workspace: Workspace, tick: Ticker) -> None:
    """Logs the wording of unrated cards, so that an edit keeps the ids that Anki knows them by."""
    log, events, at = workspace.log, [], now()
    for done, card in enumerate(cards := workspace.catalogue.wordings_not_in_log()):
        if not done % _CARDS_BETWEEN_TICKS:
            tick(done, len(cards))
        if card.id == card.history == card.key:  # The log has no wording of it to link to.
            events.append(wording_event(card, at))
        else:
            events += linking_events(card, *read_history(log, card.history))
    with log.in_bulk():
        log.append(*events)


def _has_other_wording(history: History, card: PresentWording) -> bool:
    own = {fingerprint_in(card.key), card.own_id}
    return history.keys != (card.key,) and not own.issuperset(history.claims)


def _present(workspace: Workspace, id: str) -> PresentWording:
    card = workspace.catalogue.wording(workspace.entry(id).id)
    assert card
    return card
