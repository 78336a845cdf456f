"""Saying what an import or a sync did."""

from collections import Counter
from collections.abc import Iterator, Sequence

from study.language import counted, tr
from study.workspace.transfer.anki.outcome import AnkiImport
from study.workspace.transfer.backup import Merged
from study.workspace.transfer.sync import Synced

_NAMED, _SEARCHED = 8, 3


def imported_message(outcome: Merged | AnkiImport, *, dry_run: bool) -> str:
    if isinstance(outcome, Merged):
        return _merged_message(outcome, dry_run)
    return "\n".join([*_came_from_anki(outcome, dry_run), *_did_not_come(outcome)])


def _imported(new: str, dry_run: bool) -> str:
    if dry_run:
        return tr(f"Would import {new}; nothing was changed.", f"将导入 {new}；现在未作任何改动。")
    return tr(f"Imported {new}.", f"已导入 {new}。")


def _came_from_anki(came: AnkiImport, dry_run: bool) -> Iterator[str]:
    parts = [_cards(came.cards), _reviews(came.reviews)]
    if came.media:
        parts.append(counted(came.media, "media file", "个媒体文件"))
    new = tr(", ".join(parts[:-1]) + f" and {parts[-1]}", "、".join(parts))
    yield _imported(new, dry_run)
    if came.decks:
        decks = counted(came.decks, "deck", "个牌组")
        yield tr(f"{decks} as Markdown in {came.folder}", f"{decks}（Markdown）位于 {came.folder}")
    if came.suspended:
        cards = _cards(came.suspended)
        yield tr(f"Suspended, as in Anki: {cards}.", f"{cards}保持暂停，与 Anki 一致。")
    if came.cards_already_here or came.reviews_already_here:
        cards, reviews = _cards(came.cards_already_here), _reviews(came.reviews_already_here)
        yield tr(
            f"Already here, and left as they are: {cards} and {reviews}.",
            f"本机已有 {cards}、{reviews}，未作改动。",
        )


def _did_not_come(came: AnkiImport) -> Iterator[str]:
    if came.deleted_here:
        cards = _cards(came.deleted_here)
        yield tr(
            f"Not brought back: {cards} that you deleted here. "
            "To get deleted cards again, import into another folder.",
            f"你在这里删除过的 {cards}没有恢复；如需找回，请导入到另一个文件夹。",
        )
    for reason in dict.fromkeys(each.reason for each in came.left_out):
        ids = [str(each.anki_id) for each in came.left_out if each.reason == reason]
        cards, search = _cards(len(ids)), f"cid:{','.join(ids[:_SEARCHED])}"
        yield tr(
            f"Left out {cards}: {reason}. To see {'some' if ids[_SEARCHED:] else 'which'}, "
            f"search Anki for {search}",
            f"{cards}未导入：{reason}。可在 Anki 中搜索 {search}",
        )
    if came.unreadable:
        cards, ids_text = _cards(len(came.unreadable)), _some(came.unreadable)
        yield tr(
            f"Written to the decks but not readable there: {cards} ({ids_text}). "
            "`study check` says why.",
            f"{cards}已写入牌组但无法读出（{ids_text}），原因见 `study check`。",
        )
    if came.missing_media:
        names = _some(came.missing_media)
        yield tr(
            f"Media missing from the package, or not an image, sound or video: {names}.",
            f"以下媒体文件不在牌组包里，或不是图片、音频、视频：{names}。",
        )
    if came.cards_without_reviews:
        cards = _cards(came.cards_without_reviews)
        yield tr(
            f"Starting as new, since the package has a schedule but no reviews: {cards}.",
            f"{cards}在牌组包里只有排期、没有复习记录，将作为新卡片开始。",
        )
    if came.reviews_without_card:
        reviews = _reviews(came.reviews_without_card)
        yield tr(
            f"Left out {reviews} of cards that were deleted in Anki.",
            f"{reviews}未导入：对应的卡片已在 Anki 中删除。",
        )
    if came.reschedules:
        changes = counted(came.reschedules, "manual reschedule", "次手动改期")
        yield tr(f"Not counted as reviews: {changes}.", f"{changes}不算作复习。")


def _cards(number: int) -> str:
    return counted(number, "card", "张卡片")


def _reviews(number: int) -> str:
    return counted(number, "review", "条复习记录")


def _some(names: Sequence[str], shown: int = _SEARCHED) -> str:
    more = len(names) - shown
    rest = tr(f" and {more:,} more", f" 等 {len(names):,} 项") if more > 0 else ""
    return ", ".join(names[:shown]) + rest


def _merged_message(merged: Merged, dry_run: bool) -> str:
    lines = [_imported(_events_by_type(merged.new), dry_run)]
    if known := merged.already_here:
        events = counted(known, "event", "条")
        lines.append(tr(f"Already here: {events}.", f"另有 {events}本机已有。"))
    if merged.items:
        names = _some(merged.items, _NAMED)
        lines.append(tr(f"Items: {names}", f"涉及：{names}"))
    return "\n".join([*lines, *_absent(merged.absent)])


def _events_by_type(types: Counter[str]) -> str:
    names = {
        "rating": ("rating", "条评级"),
        "undo": ("undone rating", "次撤销"),
        "attempt": ("attempt", "次提交"),
        "explanation": ("explanation", "条解释"),
    }
    parts = [counted(types[kind], *name) for kind, name in names.items() if types[kind]]
    if others := types.total() - sum(types[kind] for kind in names):
        parts.append(counted(others, "other event", "条其他记录"))
    return tr(", ", "、").join(parts) or tr("nothing new", "0 条新记录")


def _absent(items: int) -> Iterator[str]:
    if items:
        yield tr(
            f"Not in your notes here: {counted(items, 'item', '')}. "
            "That history waits until you `study add` them.",
            f"有 {items:,} 项不在本机的笔记里；用 `study add` 添加笔记后，这些记录就会生效。",
        )


def synced_message(synced: Synced) -> str:
    new, files = _events_by_type(synced.new), counted(synced.machines, "other file", "个其他文件")
    alone = tr(
        "No other machine has synced here yet. Run `study sync` there, with the same folder.",
        "还没有其他机器同步到这里。请在另一台机器上对同一个文件夹运行 `study sync`。",
    )
    took = tr(f"Took in {new} from {files}.", f"从 {files}中合并了 {new}。")
    lines = [
        took if synced.machines or synced.new else alone,
        *_absent(synced.absent),
        tr(f"Wrote {synced.own_file}", f"已写入 {synced.own_file}"),
    ]
    lines += [f"{tr('Left for next time', '留待下次')}: {error}" for error in synced.skipped]
    return "\n".join(lines)
