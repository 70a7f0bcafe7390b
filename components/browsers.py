"""Each browser's shelf, found by its cookie: in memory between sessions, and on disk for the local user."""

import threading
import time
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from components.autosave import Autosave
from components.shelf import Shelf

MAX_KEPT = 100
MAX_BYTES = 10**9
MAX_IDLE_SECONDS = 12 * 3600


@dataclass(eq=False)
class Browser:
    """Without a `cookie` nothing finds it again, and without `autosave` it ends with the server."""

    cookie: str = ""
    shelf: Shelf = field(default_factory=Shelf)
    autosave: Autosave | None = None
    has_launch_file: bool = False
    last_seen: float = 0.0

    def save(self) -> None:
        if self.autosave:
            self.autosave.save(self.shelf)


class Browsers:
    """Bounded in number, size and age. The longest unused goes first, unless a tab still holds it."""

    def __init__(self) -> None:
        self._kept: dict[str, Browser] = {}
        self._in_use: WeakValueDictionary[str, Browser] = WeakValueDictionary()
        self._lock = threading.Lock()

    def find(self, cookie: str) -> Browser | None:
        """One of its analyses is `.shelf.find(id)`."""
        with self._lock:
            self._prune()
            return self._in_use.get(cookie)

    def admit(self, cookie: str, autosaves: bool) -> Browser:
        """The known browser, or a new one with what was autosaved for it."""
        if not cookie:
            return Browser()
        if known := self.find(cookie):
            return known
        autosave = Autosave(cookie) if autosaves else None
        new = Browser(cookie, autosave.restore() if autosave else Shelf(), autosave)
        with self._lock:
            return self._in_use.setdefault(cookie, new)

    def keep(self, browser: Browser) -> None:
        """Hold it for its next session, which a reload or a lost connection begins."""
        with self._lock:
            self._kept.pop(browser.cookie, None)
            if browser.cookie and browser.shelf.size:
                browser.last_seen = time.time()
                self._kept[browser.cookie] = browser
            self._prune()

    def _prune(self) -> None:
        size = sum(browser.shelf.size for browser in self._kept.values())
        for cookie, browser in list(self._kept.items()):
            is_stale = time.time() - browser.last_seen > MAX_IDLE_SECONDS
            if not (is_stale or size > MAX_BYTES or len(self._kept) > MAX_KEPT):
                break
            size -= self._kept.pop(cookie).shelf.size


BROWSERS = Browsers()
