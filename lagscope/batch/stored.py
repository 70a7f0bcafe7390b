"""A finished batch as JSON, so that minutes of work outlive the process."""

import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lagscope.batch.groups import Groups
from lagscope.batch.outcome import Outcome, Spread
from lagscope.batch.recipe import Recipe
from lagscope.batch.result import Batch
from lagscope.caching import cached
from lagscope.project.records import to_plain


@cached
def name_of(recipe: Recipe) -> str:
    """The data file's digest, a full stop, and a digest of all else that the numbers follow from."""
    assert recipe.shared.source
    plain = to_plain(recipe, lambda content: hashlib.sha256(content).hexdigest())
    causes = json.dumps([plain, _code_digest()]).encode()
    return f"{recipe.shared.source.digest}.{hashlib.sha256(causes).hexdigest()[:32]}"


@cached
def dump(batch: Batch) -> bytes:
    outcomes = [vars(outcome) for outcome in batch.outcomes]
    return json.dumps({"level": batch.level, "outcomes": outcomes}, default=_plain).encode()


@cached
def load(content: bytes, recipe: Recipe) -> Batch | None:
    """None if it is empty or damaged."""
    try:
        document = json.loads(content)
        outcomes, level = tuple(map(_outcome, document["outcomes"])), float(document["level"])
    except LookupError, TypeError, ValueError:
        return None
    return Batch(outcomes, Groups.of(recipe.collection, recipe.names), level)


@cache
def _code_digest() -> str:
    """Another Lagscope may forecast otherwise, and a row must agree with the series opened from it."""
    modules = sorted(Path(__file__).parent.parent.rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in modules)).hexdigest()


def _plain(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        index = value.index
        labels = {"data": index.astype(str).tolist(), "dtype": str(index.dtype), "name": index.name}
        return {"index": labels, "columns": value.to_dict("list")}
    return vars(value) if isinstance(value, Spread) else value.tolist()


def _outcome(plain: dict[str, Any]) -> Outcome:
    parts: dict[str, Any] = {"concerns": tuple(plain["concerns"]), "recent": np.array(plain["recent"])}
    if table := plain["forecast"]:
        parts["forecast"] = pd.DataFrame(table["columns"], pd.Index(**table["index"]))
    if spread := plain["spread"]:
        parts["spread"] = Spread(**spread | {name: np.array(spread[name]) for name in ("sides", "errors")})
    return Outcome(**plain | parts)
