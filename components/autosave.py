"""A browser's shelf on disk: one JSON file an analysis, and each data file once, under its SHA-256."""

import hashlib
import json
import math
import os
import shutil
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from components.shelf import Shelf, Shelved, Tried
from lagscope.errors import LagscopeError
from lagscope.launcher import FOLDER_VARIABLE
from lagscope.project.file import VERSION, stored_analysis
from lagscope.project.records import from_plain, to_plain
from lagscope.writing import replace_file

MAX_BYTES = 10**9
MAX_DAYS = 30
MAX_BATCHES = 4  # of one data file
MAX_SECONDS = MAX_DAYS * 24 * 3600

# Empty files that take the place of a shelf: the user turned autosave off, or it was past a limit.
_OFF, _DROPPED = "off", "dropped"
_OWNER_ONLY_FILE, _OWNER_ONLY_FOLDER = 0o600, 0o700


@dataclass(frozen=True)
class _Label:
    name: str | None
    series_name: str | None
    last_used: float


def root() -> Path:
    return Path(os.environ.get(FOLDER_VARIABLE) or user_data_path("lagscope", appauthor=False)) / "autosave"


class Autosave:
    """It removes only what it wrote or read, so servers on two ports can share a browser's folder."""

    def __init__(self, browser: str) -> None:
        # The cookie cannot be told from the folder's name, and no cookie can name another path.
        self.folder = root() / hashlib.sha256(browser.encode()).hexdigest()
        self.is_on = not os.path.exists(self.folder / _OFF)  # noqa: PTH110 (Path's can raise)
        # Why the last save failed.
        self.problem: str | None = None
        self._saved: dict[str, tuple[object, ...]] = {}
        self._names: dict[str, dict[bytes, str]] = {}
        self._batches: set[str] = set()
        self._lock = threading.Lock()

    def restore(self) -> Shelf:
        files: dict[str, bytes] = {}
        items, unreadable = [], 0
        prune()
        for path in self.folder.glob("*.json"):
            try:
                items.append(self._read(path, files))
            except OSError, ValueError, LookupError, TypeError, LagscopeError:
                unreadable += 1
        shelf = Shelf(sorted(items, key=lambda item: item.last_used))
        with suppress(OSError):
            os.utime(self.folder)
            (self.folder / _DROPPED).unlink()
            shelf.tell(
                f"Your earlier work was not kept: autosave holds {MAX_BYTES // 10**9} GB, for {MAX_DAYS} "
                "days after its last use. Open a saved project, or the file again."
            )
        if unreadable:
            shelf.tell(
                f"{unreadable:,} autosaved series could not be opened: damaged, or from a newer Lagscope. "
                "Open a saved project instead, or upgrade Lagscope."
            )
        return shelf

    def save(self, shelf: Shelf) -> None:
        """Writes what changed since the last time, and removes what was closed."""
        with self._lock:
            if not self.is_on:
                return
            try:
                self._save(shelf.items)
                self.problem = None
            except OSError as error:
                self.problem = error.strerror or str(error)

    def batch(self, name: str) -> bytes:
        with suppress(OSError):
            return (self.folder / f"{name}.batch").read_bytes()
        return b""

    def keep_batch(self, name: str, content: bytes) -> None:
        """`name` starts with the digest of its data file, and the batch goes when that does."""
        path = self.folder / f"{name}.batch"
        # It can be computed again, and a disk that fails is reported by the next save.
        with self._lock, suppress(OSError):
            if self.is_on and not (name in self._batches and path.exists()):
                self._make_folder()
                replace_file(path, content, _OWNER_ONLY_FILE)
                self._batches.add(name)
                of_file = self.folder.glob(f"{_data_name(path)}.*.batch")
                for old in sorted(of_file, key=os.path.getmtime)[:-MAX_BATCHES]:
                    old.unlink()

    def switch(self, is_on: bool) -> None:
        """Turning it off deletes what was saved, and is itself remembered."""
        self.is_on = is_on
        self.forget()

    def forget(self) -> None:
        with self._lock:
            self._saved, self._names, self.problem = {}, {}, None
            try:
                with suppress(FileNotFoundError):
                    shutil.rmtree(self.folder)
                if not self.is_on:
                    self._make_folder()
                    replace_file(self.folder / _OFF, b"", _OWNER_ONLY_FILE)
            except OSError as error:
                raise LagscopeError(
                    f"{self.folder} cannot be changed: {error.strerror}. Delete it yourself."
                ) from None

    def _save(self, items: list[Shelved]) -> None:
        on_disk = {path.stem for path in self.folder.glob("*.json")}
        removed = self._saved.keys() - {item.id for item in items}
        for id in removed:
            (self.folder / f"{id}.json").unlink(missing_ok=True)
            del self._saved[id]
            self._names.pop(id, None)
        before = {*names.values() for names in self._names.values()}
        for item in items:
            if self._saved.get(item.id) != (state := _state(item)) or item.id not in on_disk:
                self._write(item)
                self._saved[item.id] = state
        if removed or before != {*names.values() for names in self._names.values()}:
            self._remove_unused_files()
            prune(spared=self.folder)

    def _write(self, item: Shelved) -> None:
        known = {content: name for names in self._names.values() for content, name in names.items()}
        names: dict[bytes, str] = {}

        def name_of(content: bytes) -> str:
            if content not in names:
                names[content] = known.get(content) or hashlib.sha256(content).hexdigest()
            return names[content]

        # A model that fits without error has no finite criteria, which JSON cannot hold.
        trail = tuple(tried for tried in item.trail if math.isfinite(tried.aic + tried.aicc + tried.bic))
        document = {
            "version": VERSION,
            "label": to_plain(_Label(item.name, item.series_name, item.last_used), name_of),
            "analysis": to_plain(item.analysis, name_of),
            "trail": to_plain(trail, name_of),
            "files": list(names.values()),
        }
        self._make_folder()
        # The data first, so that no analysis on disk lacks its files.
        for content, name in names.items():
            if not (path := self.folder / f"{name}.data").exists():
                replace_file(path, content, _OWNER_ONLY_FILE)
        replace_file(self.folder / f"{item.id}.json", json.dumps(document).encode(), _OWNER_ONLY_FILE)
        (self.folder / _DROPPED).unlink(missing_ok=True)
        self._names[item.id] = names

    def _read(self, path: Path, files: dict[str, bytes]) -> Shelved:
        document: dict[str, Any] = json.loads(path.read_bytes())
        if document["version"] != VERSION:
            raise ValueError(path.name)
        for name in set(document["files"]) - files.keys():
            data = self.folder / f"{name}.data"
            if hashlib.sha256(content := data.read_bytes()).hexdigest() != name:
                data.unlink()  # or it would stand in for the same file, uploaded again
                raise ValueError(name)
            files[name] = content
        analysis = stored_analysis(document, files)
        item = Shelved(analysis, path.stem, **vars(from_plain(_Label, document["label"], files, "label")))
        item.trails[analysis.read_options] = from_plain(tuple[Tried, ...], document["trail"], files, "")
        self._saved[item.id] = _state(item)
        self._names[item.id] = {files[name]: name for name in document["files"]}
        return item

    def _remove_unused_files(self) -> None:
        records = "".join(path.read_text("ascii", "replace") for path in self.folder.glob("*.json"))
        for path in (*self.folder.glob("*.data"), *self.folder.glob("*.batch")):
            if _data_name(path) not in records:
                path.unlink(missing_ok=True)

    def _make_folder(self) -> None:
        self.folder.parent.mkdir(_OWNER_ONLY_FOLDER, parents=True, exist_ok=True)
        self.folder.mkdir(_OWNER_ONLY_FOLDER, exist_ok=True)


def prune(spared: Path | None = None) -> None:
    """Shelves go whole: those unused for too long, and then the longest unused while all are too large."""
    size = 0
    # What cannot be listed or deleted cannot be written either, and the next save says so.
    with suppress(OSError):
        folders = [folder for folder in root().iterdir() if folder.is_dir()]
        for folder in sorted(folders, key=lambda each: (each != spared, -each.stat().st_mtime)):
            files = [path for path in folder.iterdir() if path.name not in (_OFF, _DROPPED)]
            size += sum(path.stat().st_size for path in files)
            is_old = time.time() - folder.stat().st_mtime > MAX_SECONDS
            if files and folder != spared and (is_old or size > MAX_BYTES):
                for path in files:
                    path.unlink()
                (folder / _DROPPED).touch(_OWNER_ONLY_FILE)


def _data_name(path: Path) -> str:
    return path.name.partition(".")[0]


def _state(item: Shelved) -> tuple[object, ...]:
    return item.analysis, item.trail, item.name, item.series_name, item.last_used
