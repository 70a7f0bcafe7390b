"""Frozen dataclasses to and from JSON values, led by their type annotations. Nothing in a file names code."""

import math
import re
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, get_args, get_origin, get_type_hints

import numpy as np

# Whole numbers beyond this are no order, lag or horizon, and would overflow further on.
MAX_WHOLE = 2**31

# JSON can spell a lone surrogate, which no encoding can write.
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_annotations = cache(get_type_hints)


class Mismatch(ValueError):
    """A value that its field cannot hold. The message names the field."""


def to_plain(value: Any, name_bytes: Callable[[bytes], str]) -> Any:
    if is_dataclass(value):
        return {field.name: to_plain(getattr(value, field.name), name_bytes) for field in fields(value)}
    if isinstance(value, tuple):
        return [to_plain(item, name_bytes) for item in value]
    if isinstance(value, bytes):
        return name_bytes(value)
    return value.item() if isinstance(value, np.generic) else value


def from_plain(kind: Any, value: Any, files: dict[str, bytes], where: str) -> Any:
    """A field that is left out takes its default, so a file outlives the fields that are added later."""
    origin, options = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return from_plain(_member(options, value), value, files, where)
    if origin is Literal and value in options:
        return value
    if origin is tuple and isinstance(value, list):
        kinds = options[:1] * len(value) if options[-1] is ... else options
        if len(kinds) == len(value):
            pairs = enumerate(zip(kinds, value, strict=True))
            return tuple(from_plain(*pair, files, f"{where}[{place}]") for place, pair in pairs)
    if is_dataclass(kind) and isinstance(value, dict):
        return _record(kind, value, files, where)
    if kind is bytes and isinstance(value, str) and value in files:
        return files[value]
    if _is_scalar(kind, value):
        return value
    raise Mismatch(f"{where} has a value of the wrong kind")


def _record(kind: Any, given: dict[str, Any], files: dict[str, bytes], where: str) -> Any:
    kinds = _annotations(kind)
    if unknown := given.keys() - kinds.keys():
        raise Mismatch(f"{where} has the unknown field {min(unknown)[:40]!r}")
    values = {name: from_plain(kinds[name], item, files, f"{where}.{name}") for name, item in given.items()}
    try:
        return kind(**values)
    except TypeError:
        raise Mismatch(f"{where} lacks a field") from None


def _member(members: tuple[Any, ...], value: Any) -> Any:
    """Records in a union tell themselves apart by their field `kind`."""
    if isinstance(value, dict):
        matches = (member for member in members if getattr(member, "kind", None) == value.get("kind"))
    else:
        matches = (member for member in members if _is_scalar(member, value))
    return next(matches, members[0])


def _is_scalar(kind: Any, value: Any) -> bool:
    if type(value) is int:
        return kind is float or (kind is int and abs(value) < MAX_WHOLE)
    if type(value) is float:
        return kind is float and math.isfinite(value)
    if type(value) is str:
        return kind is str and not _HALF_CHARACTER.search(value)
    return kind in (bool, NoneType) and type(value) is kind
