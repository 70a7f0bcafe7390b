"""A suggested setting with its reason."""

from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Suggested(Generic[T]):
    value: T
    reason: str
