"""The project file: one JSON document, described in docs/projects.md."""

import hashlib
import json
import re
from base64 import b64decode, b64encode
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from lagscope.errors import DataError, LagscopeError
from lagscope.forecasting.pins import Pin
from lagscope.identify.choices import Choices
from lagscope.model.spec import Season, Spec, lags_of
from lagscope.monitor import Monitor
from lagscope.project.analysis import Analysis
from lagscope.project.corrections import readable, told
from lagscope.project.earlier_reading import with_earlier_guesses
from lagscope.project.migration import from_format_1
from lagscope.project.records import Mismatch, from_plain, to_plain
from lagscope.reading.reader import Source
from lagscope.regressors.plan import Term
from lagscope.series.transforms import Transform

FORMAT = "lagscope project"
VERSION = 2
SUFFIX = ".lagscope"
# The dashboard's upload limit, so that whatever is saved can be opened.
MAX_BYTES = 200 * 10**6
# Commas and brackets outside the embedded files. Parsing costs far more memory for each than it takes up.
MAX_VALUES = 2_000_000

_OBJECT = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{")
# Anywhere, since a tool may sort the keys. Within an embedded file the quotes would be escaped.
_SIGNATURE = re.compile(rb'"format"\s*:\s*"%b"' % FORMAT.encode())
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+(?:"|\\?\Z)', re.DOTALL)


@dataclass(frozen=True)
class Named:
    """An analysis, the name that its user gave it, and what they must be told as it opens."""

    analysis: Analysis
    name: str | None = None
    notice: str = ""


def save(*analyses: Analysis | Named, monitor: Monitor | None = None) -> bytes:
    """The analyses of one file. The project opens on the first."""
    files: dict[str, dict[str, str]] = {}

    @cache
    def embed(content: bytes) -> str:
        name = hashlib.sha256(content).hexdigest()
        files[name] = _spelled(content)
        return name

    def record(each: Analysis | Named) -> dict[str, Any]:
        named = each if isinstance(each, Named) else Named(each)
        plain, model = to_plain(named.analysis, embed), _model(named.analysis, monitor)
        found = model and tuple(term for term in model.plan.terms if term not in named.analysis.plan.terms)
        saved = {"model": model and model.spec, "found": found}
        held = {key: to_plain(value, embed) for key, value in saved.items()}
        return {"name": named.name, "analysis": plain, **held, "model_for": _checksum(plain)}

    first, *others = map(record, analyses)
    document = {"format": FORMAT, "version": VERSION, **first, "others": others, "files": files}
    content = json.dumps(document, indent=1, ensure_ascii=False, allow_nan=False).encode()
    if len(content) > MAX_BYTES:
        raise DataError(f"The project would be over {MAX_BYTES // 10**6} MB. Start from a smaller data file.")
    return content


def load(source: Source) -> Analysis:
    """The analysis that the project opens on."""
    return load_all(source, most=1)[0].analysis


def load_all(source: Source, most: int | None = None, *, monitor: Monitor | None = None) -> tuple[Named, ...]:
    return tuple(islice(_analyses(source, monitor), most))


def _analyses(source: Source, monitor: Monitor | None) -> Iterator[Named]:
    document = _document(source)
    try:
        files, others = _files(document.get("files")), document.get("others", [])
        if not (isinstance(others, list) and all(isinstance(other, dict) for other in others)):
            raise Mismatch("others has a value of the wrong kind")
        for record in (document, *others):
            record = from_format_1(record) if document["version"] == 1 else record
            name = from_plain(str | None, record.get("name"), files, "name")
            analysis, notice = stored_analysis(record, files), ""
            if document["version"] == 1:
                analysis, lifted = readable(analysis)
                analysis = with_earlier_guesses(analysis)
                notice = told(analysis, lifted)
            yield Named(_with_saved_model(analysis, record, monitor), name, notice)
    except (Mismatch, LagscopeError) as error:
        raise _damaged(source, str(error).split(". ")[0]) from None


def stored_analysis(record: dict[str, Any], files: dict[str, bytes]) -> Analysis:
    analysis: Analysis = from_plain(Analysis, record.get("analysis"), files, "analysis")
    for choices in (analysis.choices, *(Choices.of(pin.spec) for pin in analysis.pins)):
        _check(choices)
    if analysis.source is None:
        raise Mismatch("it holds no data")
    return analysis


def _with_saved_model(analysis: Analysis, record: dict[str, Any], monitor: Monitor | None) -> Analysis:
    """Suggestions may improve from one release to the next, but a project keeps the model it was saved with.

    An edit by hand wins over that model.
    """
    model: Spec | None = from_plain(Spec | None, record.get("model"), {}, "model")
    if model is None:
        return analysis
    _check(Choices.of(model))
    checksum = record.get("model_for")
    if checksum not in (None, _checksum(record["analysis"])):
        return analysis
    found = from_plain(tuple[Term, ...], record.get("found") or [], {}, "found")
    saved = Pin(model, replace(analysis.plan, terms=(*found, *analysis.plan.terms)))
    if _model(analysis, monitor) == saved:
        return analysis
    held = analysis.with_pin(saved)
    # Format 1 cannot tell whether it was edited, so there the model only fills in the open choices.
    return held if checksum else held.with_choices(_filled(analysis.choices, held.choices))


def _checksum(plain: dict[str, Any]) -> str:
    """Of all that the model follows from. Neither the keys' order nor 1 for 1.0 changes it."""
    causes = {name: value for name, value in plain.items() if name not in ("forecast", "pins")}
    canonical = json.dumps(json.loads(json.dumps(causes), parse_int=float), sort_keys=True)
    return hashlib.sha256(canonical.encode()).hexdigest()[:16]


def _filled(choices: Choices, held: Choices) -> Choices:
    def chosen(record: object) -> dict[str, Any]:
        return {name: value for name, value in vars(record).items() if value is not None}

    seasons = tuple(replace(each, **chosen(choices.season(place))) for place, each in enumerate(held.seasons))
    return replace(replace(held, **chosen(choices)), seasons=seasons)


def is_project(source: Source) -> bool:
    is_signed = _OBJECT.match(source.content) and _SIGNATURE.search(source.content)
    return source.name.lower().endswith(SUFFIX) or bool(is_signed)


def analyses_of(source: Source, *, monitor: Monitor | None = None) -> tuple[Named, ...]:
    """Those of a project file, or a new one on a data file."""
    return load_all(source, monitor=monitor) if is_project(source) else (Named(Analysis(source)),)


def file_name(source: Source) -> str:
    return Path(source.name).stem + SUFFIX


def _model(analysis: Analysis, monitor: Monitor | None) -> Pin | None:
    try:
        return analysis.pin(monitor)
    except LagscopeError:
        return None


def _document(source: Source) -> dict[str, Any]:
    if len(source.content) > MAX_BYTES:
        raise DataError(f"{source.name} is over {MAX_BYTES // 10**6} MB, the most that a project can be.")
    if not _OBJECT.match(source.content):
        raise _foreign(source)
    if _has_too_many_values(source.content):
        raise _damaged(source, f"it has over {MAX_VALUES:,} values")
    try:
        document: dict[str, Any] = json.loads(source.content.decode("utf-8-sig"))
    except ValueError, RecursionError:
        raise _damaged(source, "it is cut short, or is not valid JSON") from None
    if document.get("format") != FORMAT:
        raise _foreign(source)
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise _damaged(source, "it has no version")
    if version > VERSION:
        raise DataError(
            f"{source.name} has project format {version}, and this Lagscope reads up to {VERSION}. "
            "Upgrade Lagscope to open it."
        )
    return document


def _has_too_many_values(content: bytes) -> bool:
    structure, strings = _STRING.subn(b"", content, count=MAX_VALUES)
    return strings + sum(map(structure.count, (b",", b"[", b"{"))) >= MAX_VALUES


def _spelled(content: bytes) -> dict[str, str]:
    try:
        return {"text": content.decode()}
    except UnicodeDecodeError:
        return {"base64": b64encode(content).decode()}


def _files(embedded: Any) -> dict[str, bytes]:
    try:
        files = {
            name: file["text"].encode() if "text" in file else b64decode(file["base64"])
            for name, file in embedded.items()
        }
    except AttributeError, KeyError, TypeError, ValueError:
        raise Mismatch("its files cannot be read") from None
    if any(hashlib.sha256(content).hexdigest() != name for name, content in files.items()):
        raise Mismatch("its data does not match its checksum")
    return files


def _check(choices: Choices) -> None:
    """What types alone cannot say, and the engine relies on."""
    Transform.of(choices.transform and choices.transform.power)
    if any(season.m is not None and season.m < 1 for season in choices.seasons):
        raise Mismatch("its season length is below 1")
    Spec(d=choices.d or 0, seasons=tuple(Season(2 + i, D=s.D or 0) for i, s in enumerate(choices.seasons)))
    if any(lags and lags != lags_of(lags) for lags in choices.polynomials):
        raise Mismatch("its lags are not in rising order")


def _foreign(source: Source) -> DataError:
    return DataError(f"{source.name} is not a project file. Choose one that Lagscope saved.")


def _damaged(source: Source, cause: str) -> DataError:
    return DataError(f"{source.name} is damaged ({cause}). Open another copy, or save the project again.")
