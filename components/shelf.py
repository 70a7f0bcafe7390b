"""Every analysis that one browser has opened, each with its trail and its undo list."""

import secrets
import threading
import time
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

from lagscope.model.fit import Fit
from lagscope.model.spec import Spec
from lagscope.project.analysis import Analysis
from lagscope.reading.reader import ReadOptions, Source
from lagscope.regressors.plan import RegressorPlan, SetAside
from lagscope.wording import named

MAX_TRAIL = 200
MAX_UNDO = 200
MAX_ANALYSES = 200
# Of files. Past the first limit, only what holds work or is shown in a tab stays.
USUAL_BYTES, MAX_BYTES = 100 * 10**6, 500 * 10**6
LONGEST_NAME = 60


@dataclass(frozen=True)
class Tried:
    """A model that was on the sliders. Criteria can be compared between those with the same `basis`."""

    spec: Spec
    plan: RegressorPlan
    aic: float
    aicc: float
    bic: float

    @classmethod
    def of(cls, fit: Fit, plan: RegressorPlan) -> Tried:
        return cls(fit.spec, plan, fit.aic, fit.aicc, fit.bic)

    @property
    def basis(self) -> Hashable:
        return self.spec.basis, tuple(self.plan.of_type(SetAside))


def last_comparable(now: Tried, trail: Sequence[Tried]) -> Tried | None:
    """The latest other model whose criteria can be set against those of `now`."""
    others = (tried for tried in reversed(trail) if (tried.spec, tried.plan) != (now.spec, now.plan))
    return next((tried for tried in others if tried.basis == now.basis), None)


@dataclass(eq=False)
class Shelved:
    """One series' analysis. Its file never changes: newer data makes another."""

    analysis: Analysis = field(default_factory=Analysis)
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    # The user's name for it, and the series' own. The latter and `used` are known once it has been read.
    name: str | None = None
    series_name: str | None = None
    used: ReadOptions | None = None
    # Criteria hold for one reading of the file. Oldest first, each model once.
    trails: dict[ReadOptions, tuple[Tried, ...]] = field(default_factory=dict)
    past: tuple[Analysis, ...] = ()
    future: tuple[Analysis, ...] = ()
    # Ids. Undo goes on past the first change to the analysis that this one was made from, and Redo returns.
    came_from: str | None = None
    went_to: str | None = None
    last_used: float = field(default_factory=time.time)
    is_closed: bool = False

    @property
    def title(self) -> str:
        options, source = self.analysis.read_options, self.analysis.source
        own = self.series_name or options.select or options.value or (source.name if source else "")
        return self.name or (f"{own}, {options.resample}" if options.resample else own)

    @property
    def trail(self) -> tuple[Tried, ...]:
        return self.trails.get(self.analysis.read_options, ())

    @property
    def holds_work(self) -> bool:
        return bool(self.name or self.past or self.future) or self.analysis != Analysis(self.analysis.source)

    @property
    def sources(self) -> set[Source]:
        states = (self.analysis, *self.past, *self.future)
        plans = [state.plan for state in states] + [tried.plan for tried in self.trail]
        plans += [pin.plan for state in states for pin in state.pins]
        files = {file.source for plan in plans for file in plan.files}
        return files | ({self.analysis.source} if self.analysis.source else set())

    def change(self, analysis: Analysis, amends: bool = False) -> None:
        """If it `amends` the last change, one Undo takes back both."""
        if not amends:
            self.past = (*self.past, self.analysis)[-MAX_UNDO:]
        self.analysis, self.future, self.went_to = analysis, (), None

    def undo(self) -> None:
        self.analysis, self.past, self.future = self.past[-1], self.past[:-1], (*self.future, self.analysis)

    def redo(self) -> None:
        self.analysis, self.past, self.future = self.future[-1], (*self.past, self.analysis), self.future[:-1]

    def add_to_trail(self, options: ReadOptions, new: Tried) -> None:
        others = [old for old in self.trails.get(options, ()) if (old.spec, old.plan) != (new.spec, new.plan)]
        self.trails[options] = (*others, new)[-MAX_TRAIL:]


class Shelf:
    """All tabs of a browser share it. Hold `lock` to change an analysis, and then call `changed`."""

    def __init__(self, items: Iterable[Shelved] = ()) -> None:
        self.lock = threading.RLock()
        # It rises with every change and every restart, which is how a tab knows that it is behind.
        self.version = time.time_ns() // 10**6
        self.size = 0
        self._items = {item.id: item for item in items}
        # What each tab shows.
        self.shown: WeakKeyDictionary[object, Shelved] = WeakKeyDictionary()
        self._notices: list[str] = []
        self.changed()

    def find(self, id: str | None) -> Shelved | None:
        item = self._items.get(id or "")
        return item if item and not item.is_closed else None

    @property
    def items(self) -> list[Shelved]:
        """In the order of opening."""
        with self.lock:
            return [item for item in self._items.values() if not item.is_closed]

    @property
    def recent(self) -> list[Shelved]:
        """The one last used comes first."""
        return sorted(self.items, key=lambda item: -item.last_used)

    @property
    def closed(self) -> list[Shelved]:
        """They can be reopened until their room is needed. The one last closed comes first."""
        with self.lock:
            closed = [item for item in self._items.values() if item.is_closed]
        return sorted(closed, key=lambda item: -item.last_used)

    def of_file(self, source: Source | None) -> list[Shelved]:
        """The analyses of one file, the one last used first."""
        return [item for item in self.recent if item.analysis.source == source]

    def put(self, analysis: Analysis, name: str | None = None) -> Shelved:
        """Adds it, unless the shelf has the very same."""
        with self.lock:
            siblings = self.of_file(analysis.source)
            for item in siblings:
                if item.analysis == analysis and name in (None, item.name):
                    return item
            if siblings:
                analysis = replace(analysis, source=siblings[0].analysis.source)  # One copy of the bytes.
            item = Shelved(analysis, name=name)
            self._items[item.id] = item
            return item

    def rename(self, item: Shelved, name: str) -> None:
        item.name = " ".join(name.split())[:LONGEST_NAME] or None
        self.changed()

    def set_closed(self, item: Shelved, is_closed: bool) -> None:
        item.is_closed, item.last_used = is_closed, time.time()
        self.changed()

    def remove(self, *items: Shelved) -> None:
        with self.lock:
            for item in items:
                # Emptied, since Streamlit holds on to the callbacks of buttons that it no longer shows.
                item.name, item.is_closed = item.title, True
                item.analysis, item.trails, item.past, item.future = Analysis(), {}, (), ()
                self._items.pop(item.id, None)

    def clear(self) -> None:
        self.remove(*self.items, *self.closed)
        self.changed()

    def changed(self) -> None:
        with self.lock:
            self.version = max(time.time_ns() // 10**6, self.version + 1)
            self._make_room()

    def tell(self, notice: str) -> None:
        self._notices.append(notice)

    def take_notices(self) -> list[str]:
        """What could not be kept since the last call."""
        with self.lock:
            notices, self._notices = self._notices, []
        return notices

    def _make_room(self) -> None:
        """Those without work go first, then closed ones, each by last use. The one last used stays."""
        sources = {item: item.sources for item in self._items.values()}
        self.size = _size(sources.values())
        if self.size <= USUAL_BYTES and len(sources) <= MAX_ANALYSES:
            return
        spare = sorted([*self.closed, *self.recent[1:]], key=lambda item: item.last_used)
        closed = [item for item in spare if item.is_closed]
        untouched = [item for item in spare if not (item.holds_work or item in self.shown.values())]
        gone = []
        for candidates, limit in ((untouched, USUAL_BYTES), (closed, MAX_BYTES), (spare, MAX_BYTES)):
            # The series of one file share its bytes, so it takes all of them to make room.
            needed = set().union(*(sources[item] for item in sources if item not in candidates))
            # Small ones last, as they would go in vain before a large one.
            for item in sorted(candidates, key=lambda item: _size([sources.get(item, set())]) < limit / 100):
                is_too_large = self.size > limit and bool(sources.get(item, needed) - needed)
                if item in sources and (is_too_large or len(sources) > MAX_ANALYSES):
                    gone += [] if item.is_closed else [item.title]
                    del sources[item]
                    self.remove(item)
                    self.size = _size(sources.values())
        if gone:
            self.tell(
                f"There was no more room for {named(gone)}. Untouched files are kept up to "
                f"{USUAL_BYTES // 10**6} MB, and your work up to {MAX_BYTES // 10**6} MB and {MAX_ANALYSES} "
                "analyses. Save a project to keep more."
            )


def _size(sources: Iterable[set[Source]]) -> int:
    return sum(len(source.content) for source in set().union(*sources))
