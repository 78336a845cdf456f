"""Random edits on two machines that merge never put a history on a card that did not earn it."""

import shutil
import tempfile
from collections import Counter
from itertools import count
from pathlib import Path
from typing import NamedTuple

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from study.home import Home
from study.progress.events import Rating
from study.workspace import card_edits, ratings
from study.workspace.transfer.backup import export_backup, import_backup
from study.workspace.workspace import Workspace

# Few and alike, so that cards collide. No two differ by a typo alone.
questions = st.sampled_from(["dog", "a dog", "Stage 1 of mitosis?", "Stage 2 of mitosis?"])
answers = st.sampled_from(["der Hund", "le chien", "prophase"])
own_ids = st.sampled_from(["", "", "q1", "q2"])
FILES = ["a.md", "b.md"]
files, machines, picks = st.sampled_from(FILES), st.integers(0, 1), st.integers(0, 99)


class Written(NamedTuple):
    question: str
    answer: str
    own_id: str


cards = st.builds(Written, questions, answers, own_ids)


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


class TwoMachines(RuleBasedStateMachine):
    @initialize(written=st.lists(cards, min_size=2, max_size=4))
    def start(self, written):
        self.folder = Path(tempfile.mkdtemp())
        self.machines = [Machine(self.folder / name) for name in ("one", "two")]
        # Each rating's wording, own id and file; and the wordings that the learner joined.
        self.rated, self.joined = {}, []
        self.removed = []
        for machine in self.machines:
            machine.files["a.md"] += written
            machine.save()
        self.rate(0, 0)
        self.rate(0, 1)

    def teardown(self):
        for machine in getattr(self, "machines", ()):
            machine.workspace.close()
            shutil.rmtree(self.folder, ignore_errors=True)

    @rule(on=machines, file=files, pick=picks, new=cards, part=st.sampled_from(Written._fields))
    def edit(self, on, file, pick, new, part):
        if written := self.machines[on].files[file]:
            self.removed.append(old := written[pick % len(written)])
            written[pick % len(written)] = old._replace(**{part: getattr(new, part)})
            self.machines[on].save()

    @rule(on=machines, file=files, pick=picks, to=st.none() | files, copy=st.booleans())
    def move_copy_or_remove(self, on, file, pick, to, copy):
        if written := self.machines[on].files[file]:
            self.removed.append(card := written[pick % len(written)])
            if not copy:
                written.remove(card)
            if to:
                self.machines[on].files[to].insert(0, card)
            self.machines[on].save()

    @rule(on=machines, file=files, pick=picks, new=cards)
    def add_or_bring_back(self, on, file, pick, new):
        choices = [new, *self.removed]
        self.machines[on].files[file].insert(0, choices[pick % len(choices)])
        self.machines[on].save()

    @rule(on=machines, pick=picks)
    def rate(self, on, pick):
        machine = self.machines[on]
        if items := machine.items():
            item = items[pick % len(items)]
            # Rating a card that has a history accepts that history.
            self.joined += [{wording(item), self.rated[id][0]} for id in machine.rating_ids(item)]
            rated = ratings.rate(machine.workspace, item, "A")
            self.rated[rated.rating.id] = wording(item), item.id * item.named
            machine.workspace.catch_up()
            [now] = [each for each in machine.items() if each.place == item.place]
            assert rated.rating.id in machine.rating_ids(now)

    @rule(on=machines, same=st.booleans())
    def answer_a_question(self, on, same):
        workspace = self.machines[on].workspace
        if question := next(card_edits.match_questions(workspace), None):
            if same:
                self.joined.append({wording(question.old), wording(question.new)})
            card_edits.settle(workspace, question.alike[:1], same=same)

    @rule(on=machines, pick=picks)
    def take_a_match_back(self, on, pick):
        machine = self.machines[on]
        items = machine.items()
        if items and (
            question := card_edits.question_to_take_back(
                machine.workspace, items[pick % len(items)].id
            )
        ):
            card_edits.settle(machine.workspace, question.alike, same=False)

    @rule(on=machines, with_notes=st.booleans())
    def merge(self, on, with_notes):
        here, there = self.machines[on], self.machines[1 - on]
        backup = self.folder / f"{1 - on}.json"
        export_backup(there.workspace, backup)
        import_backup(here.workspace, backup, dry_run=False)
        if with_notes:
            here.files = {name: list(written) for name, written in there.files.items()}
        here.save()

    @rule(on=machines)
    def lose_the_cache(self, on):
        shutil.rmtree(self.machines[on].home.cache)
        self.machines[on].save()

    def joined_with(self, start):
        found = {start}
        for _ in self.joined:
            found = found.union(*(pair for pair in self.joined if pair & found))
        return found

    @invariant()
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
            and Path(item.place.path).name in machine.seen[last]
            and (last[0] == item.question or item.id in own_ids)
        )

    @invariant()
    def the_wording_last_rated_has_its_history(self):
        for machine in self.machines:
            items = machine.items()
            for item in items:
                if ids := machine.rating_ids(item):
                    last, _ = self.rated[max(ids)]
                    holders = [each for each in items if wording(each) == last]
                    assert wording(item) == last or all(map(machine.rating_ids, holders))


def test_no_history_lands_on_a_card_that_was_not_rated_or_accepted(monkeypatch, tmp_path):
    monkeypatch.setattr("study.index.note_files.BUILT_IN", tmp_path)  # No course, for speed.
    quick = settings(max_examples=25, stateful_step_count=30, phases=[Phase.generate])
    run_state_machine_as_test(TwoMachines, settings=quick)
