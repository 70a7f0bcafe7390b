"""A suggested setting with its reason."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Reasoned[T]:
    value: T
    reason: str
