# What is known part of the way through an input.
#
# An input is a run of slots: tokens, and their measures, such as a word's length. Every list and every `repeat` is a
# scope, whose slots get a value in each round. A term that names something absent, such as the neighbour before the
# first, raises KeyError, and that breaks no constraint.
from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING, Any, NamedTuple

from arithmetic import Inexact, Undefined
from members import Distinct

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    Term = Callable[["State"], Any]

GAPS = (KeyError, Undefined, Inexact)


class Illegal(Exception):
    """The input breaks the spec. Its one argument says how."""


class Check(NamedTuple):
    text: str
    holds: Term
    # The interval that its truth lies in, for when it is too large to compute.
    bounds: Term | None = None
    # The scope for each of whose finished rounds it must hold.
    for_each: int | None = None


class Slot(NamedTuple):
    name: str
    checks: Sequence[Check]
    # "integer", "real", "word", "patterned word", "text" (which may hold spaces), or "measure".
    kind: str
    # For a real number, the slot of its decimals. For a word, that of its length.
    measure: int = 0
    # The slots that count a text in a word.
    counters: Sequence[tuple[int, bytes]] = ()
    # For the choice of an alternative, the scopes in the alternatives.
    branches: Sequence[int] = ()
    # For a word whose letters are named, their scope and their slot.
    letters: tuple[int, int] | None = None


class Total(NamedTuple):
    number: int
    start: int | None
    combine: Callable[[Any, Any], Any]
    terms: Sequence[Term]


class Scope(NamedTuple):
    text: str
    # Without a count it ends at `last_line`, and without that at the end of the input.
    rounds: Term | None
    last_line: bytes | None
    slots: Sequence[int]
    kept: Sequence[int]
    totals: Sequence[Total]
    # The collections that start when it opens, and those that its rounds add to.
    fresh: Sequence[tuple[int, Term]]
    collections: Sequence[int]
    # The slots that are the cells of a grid whose rows are its rounds.
    grids: Sequence[int]
    round_checks: Sequence[Check]
    closing_checks: Sequence[Check]


class Plan(NamedTuple):
    layout: Sequence[tuple[Any, ...]]
    slots: Sequence[Slot]
    scopes: Sequence[Scope]


class State:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.values: dict[int, Any] = {}
        # For the slots that are kept, their value in each finished round, from 0.
        self.history: dict[int, dict[int, Any]] = defaultdict(dict)
        # For the slots that are a grid's cells, the history of each finished row, from 0.
        self.grids: dict[int, dict[int, dict[int, Any]]] = defaultdict(dict)
        self.finished = [0] * len(plan.scopes)
        self.totals: dict[int, Any] = {}
        self.collections: dict[int, Distinct] = {}
        self.offered: dict[int, tuple[Any, ...]] = {}
        self.visited = 0

    def points(self, term: Term) -> int:
        try:
            return max(0, int(term(self)))
        except GAPS:
            return 0

    def cell(self, slot: int, row: int, column: int) -> Any:
        rows = self.grids[slot]
        return (self.history[slot] if row == len(rows) + 1 else rows[row - 1])[column - 1]

    def fits(self, collection: int, term: Term) -> bool:
        try:
            member = self.offered[collection] = term(self)
        except GAPS:
            return True
        return self.collections[collection].fits(member)

    def holds(self, check: Check) -> bool:
        try:
            return bool(check.holds(self))
        except KeyError:
            return True
        except Undefined:
            return False
        except Inexact:
            try:
                return check.bounds is not None and check.bounds(self)[0] > 0
            except KeyError:
                return False

    def holds_for_each(self, check: Check, scope: int) -> bool:
        for visited in range(self.finished[scope]):
            self.visited = visited
            if not self.holds(check):
                return False
        return True

    def check(self, checks: Sequence[Check]) -> None:
        for check in checks:
            if not (self.holds(check) if check.for_each is None else self.holds_for_each(check, check.for_each)):
                raise Illegal(f"the input breaks `{check.text}`")

    def set(self, slot: int, value: Any) -> None:
        own = self.plan.slots[slot]
        self.values[slot] = value
        # The totals of a list in an alternative must not outlive the round that took it.
        for branch in own.branches:
            for total in self.plan.scopes[branch].totals:
                self.totals.pop(total.number, None)
            for inner in self.plan.scopes[branch].slots:
                self.history[inner].clear()
        if isinstance(value, bytes):
            self.set(own.measure, len(value))
            for counter, text in own.counters:
                self.set(counter, sum(value.startswith(text, place) for place in range(len(value))) if text else 0)
        self.check(own.checks)
        if own.letters is not None:
            self.spell(value, *own.letters)

    def spell(self, word: bytes, scope: int, slot: int) -> None:
        self.open(scope)
        for letter in word:
            self.start_round(scope)
            self.set(slot, letter)
            self.end_round(scope)
        self.check(self.plan.scopes[scope].closing_checks)

    def open(self, scope: int) -> None:
        own = self.plan.scopes[scope]
        self.finished[scope] = 0
        for slot in own.kept:
            self.history[slot].clear()
        for total in own.totals:
            self.totals.pop(total.number, None)
            if total.start is not None:
                self.totals[total.number] = total.start
        for slot in own.grids:
            self.grids[slot].clear()
        for collection, make in own.fresh:
            self.collections[collection] = make(self)

    def start_round(self, scope: int) -> None:
        own = self.plan.scopes[scope]
        for slot in own.slots:
            self.values.pop(slot, None)
        for slot in own.grids:
            self.history[slot].clear()
        self.check(own.round_checks)

    def end_round(self, scope: int) -> None:
        own = self.plan.scopes[scope]
        # A later total may be of an earlier one as it stood before this round.
        for number, _, combine, terms in reversed(own.totals):
            for term in terms:
                try:
                    share = term(self)
                except GAPS:
                    continue
                self.totals[number] = combine(self.totals[number], share) if number in self.totals else share
        for collection in own.collections:
            if collection in self.offered:
                self.collections[collection].add(self.offered.pop(collection))
        for slot in own.grids:
            self.grids[slot][self.finished[scope]] = self.history.pop(slot, {})
        for slot in own.kept:
            if slot in self.values:
                self.history[slot][self.finished[scope]] = self.values[slot]
        self.finished[scope] += 1
