"""Random edits on two machines that merge never put a history on a card that did not earn it."""

import os
import random
import shutil
from collections import Counter
from itertools import count
from pathlib import Path
from typing import NamedTuple

import pytest

from study.home import Home
from study.progress.events import Rating
from study.workspace import card_edits, ratings
from study.workspace.transfer.backup import export_backup, import_backup
from study.workspace.workspace import Workspace

# Few and alike, so that cards collide. No two differ by a typo alone.
QUESTIONS = ["dog", "a dog", "Stage 1 of mitosis?", "Stage 2 of mitosis?", "Stage 3 of mitosis?"]
ANSWERS = ["der Hund", "le chien", "prophase", "anaphase"]
OWN_IDS = ["", "", "", "q1", "q2"]
FILES = ["a.md", "b.md"]


class Written(NamedTuple):
    question: str
    answer: str
    own_id: str


class Machine:
    def __init__(self, folder):
        self.notes = folder / "notes"
        self.notes.mkdir(parents=True)
        self.home = Home(folder, folder, folder / "cache")
        self.workspace = Workspace(self.home)
        self.workspace.remember(notes=(str(self.notes),))
        self.files = {name: [] for name in FILES}
        self.saves = count()
        # Each wording, with the files that it has been in here.
        self.seen = {}

    def save(self):
        saves = next(self.saves)
        for name, written in self.files.items():
            text = "".join(
                f"Q: {q}{f' {{#{id}}}' * bool(id)}\nA: {a}\n\n" for q, a, id in written
            ).rstrip()
            path = self.notes / name
            # Blank lines change the size, so that no save is missed within one tick of the clock.
            if not path.exists() or path.read_text().rstrip() != text:
                path.write_text(text.ljust(1000 + saves, "\n"))
            for card in written:
                self.seen.setdefault(card[:2], set()).add(name)
        self.workspace.refresh()

    def items(self):
        catalogue = self.workspace.catalogue
        entries = [entry for name in "ab" for entry in catalogue.entries_in(name)]
        return [catalogue.item(entry.id) for entry in entries]

    def rating_ids(self, item):
        return {event.id for event in self.workspace.history(item.id) if type(event) is Rating}


def wording(item):
    return item.question, item.answer


class TwoMachines:
    """Each step acts on one machine. The model is what was rated, and what the learner joined."""

    def __init__(self, folder, rng):
        self.rng = rng
        self.machines = [Machine(folder / name) for name in ("one", "two")]
        # Each rating's wording and own id; the wordings that were joined; the cards taken out.
        self.rated, self.joined, self.removed = {}, [], []
        written = [self.new_card(), self.new_card()]
        for machine in self.machines:
            machine.files["a.md"] += written
            machine.save()

    def step(self):
        weights = {
            self.edit: 5,
            self.move_copy_or_remove: 4,
            self.add_or_bring_back: 2,
            self.rate: 5,
            self.answer_a_question: 2,
            self.take_a_match_back: 1,
            self.merge: 2,
            self.lose_the_cache: 1,
        }
        [action] = self.rng.choices(list(weights), list(weights.values()))
        action(self.machines[self.rng.random() < 0.3])

    def new_card(self):
        return Written(*map(self.rng.choice, (QUESTIONS, ANSWERS, OWN_IDS)))

    def take_out(self, machine):
        """Returns the cards of a file, and one that was taken out of it."""
        written = self.rng.choice([each for each in machine.files.values() if each] or [[None]])
        card = written.pop(self.rng.randrange(len(written))) or self.new_card()
        self.removed.append(card)
        return written, card

    def changed(self, card):
        part = self.rng.choice(Written._fields)
        return card._replace(**{part: getattr(self.new_card(), part)})

    def edit(self, machine):
        written, card = self.take_out(machine)
        written.append(self.changed(card))
        machine.save()

    def move_copy_or_remove(self, machine):
        written, card = self.take_out(machine)
        if self.rng.random() < 0.25:
            written.append(card)
        if self.rng.random() < 0.7:
            elsewhere = machine.files[self.rng.choice(FILES)]
            elsewhere.insert(0, self.rng.choice([card, self.changed(card)]))
        machine.save()

    def add_or_bring_back(self, machine):
        card = self.rng.choice([self.new_card(), *self.removed[-3:]])
        machine.files[self.rng.choice(FILES)].insert(0, card)
        machine.save()

    def rate(self, machine):
        for item in self.rng.sample(items := machine.items(), min(len(items), 1)):
            # Rating a card that has a history accepts that history.
            self.joined += [{wording(item), self.rated[id][0]} for id in machine.rating_ids(item)]
            rated = ratings.rate(machine.workspace, item, "A")
            self.rated[rated.rating.id] = wording(item), item.id * item.named
            machine.workspace.catch_up()
            [now] = [each for each in machine.items() if each.place == item.place]
            assert rated.rating.id in machine.rating_ids(now)

    def answer_a_question(self, machine):
        if question := next(card_edits.match_questions(machine.workspace), None):
            if same := self.rng.random() < 0.6:
                self.joined.append({wording(question.old), wording(question.new)})
            card_edits.settle(machine.workspace, question.alike[:1], same=same)

    def take_a_match_back(self, machine):
        for item in machine.items():
            if question := card_edits.question_to_take_back(machine.workspace, item.id):
                card_edits.settle(machine.workspace, question.alike, same=False)
                return

    def merge(self, here):
        [there] = [machine for machine in self.machines if machine is not here]
        backup = there.notes.parent / "backup.json"
        export_backup(there.workspace, backup)
        import_backup(here.workspace, backup, dry_run=False)
        if self.rng.random() < 0.5:
            here.files = {name: list(written) for name, written in there.files.items()}
        here.save()

    def lose_the_cache(self, machine):
        if os.name != "nt":  # An open file cannot be deleted there.
            shutil.rmtree(machine.home.cache)
        machine.save()

    def joined_with(self, start):
        found = {start}
        for _ in self.joined:
            found = found.union(*(pair for pair in self.joined if pair & found))
        return found

    def every_history_was_earned(self):
        for machine in self.machines:
            size, items = machine.workspace.log.size(), machine.items()
            held = [(item, machine.rating_ids(item)) for item in items]
            assert set(Counter(id for _, ids in held for id in ids).values()) <= {1}
            assert len({item.id for item in items}) == len(items)
            for item, ids in held:
                assert machine.workspace.entry(item.id).standing.reviews == len(ids)
                if strange := [
                    i for i in ids if self.rated[i][0] not in self.joined_with(wording(item))
                ]:
                    assert self.is_plain_edit(machine, item, strange), (item, strange)
            machine.workspace.refresh()
            assert machine.workspace.log.size() == size

    def is_plain_edit(self, machine, item, ratings):
        """It keeps the question or the id of a wording that was in its file and is now gone."""
        present = {card[:2] for written in machine.files.values() for card in written}
        last, _ = self.rated[max(ratings)]
        own_ids = {id for was, id in self.rated.values() if was == last}
        return (
            last not in present
            and any(
                Path(item.place.path).name in machine.seen.get(was, ())
                for was in self.joined_with(last)
            )
            and (last[0] == item.question or item.id in own_ids)
        )

    def the_wording_last_rated_has_its_history(self):
        for machine in self.machines:
            items = machine.items()
            for item in items:
                if ids := machine.rating_ids(item):
                    last, _ = self.rated[max(ids)]
                    holders = [each for each in items if wording(each) == last]
                    assert wording(item) == last or all(map(machine.rating_ids, holders))


@pytest.mark.parametrize("seed", [*range(12), 38, 81, 314])
def test_no_history_lands_on_a_card_that_was_not_rated_or_accepted(monkeypatch, tmp_path, seed):
    if seed % 2:  # As in a large collection.
        monkeypatch.setattr("study.index.note_files._NOTES_IN_A_BATCH", 1)
        monkeypatch.setattr("study.index.schema._MANY_ITEMS", 1)
    (course := tmp_path / "no-course").mkdir()
    monkeypatch.setattr("study.index.note_files.BUILT_IN", course)
    state = TwoMachines(tmp_path, random.Random(seed))
    with state.machines[0].workspace, state.machines[1].workspace:
        for _ in range(50):
            state.step()
            state.every_history_was_earned()
            state.the_wording_last_rated_has_its_history()
