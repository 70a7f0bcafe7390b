"""A column of text read as numbers. The decimal mark is decided for the whole column."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lagscope.arrays import Array
from lagscope.reading.cells.grid import distinct, matches, plain, sample
from lagscope.reading.options import Ambiguity, DecimalMark, ReadOptions, ask
from lagscope.reading.spelling.patterns import LONGEST_FIGURE, NUMBER, is_number, is_word
from lagscope.reading.spelling.words import MISSING_MARK
from lagscope.series.calendar import Flags, Integers
from lagscope.wording import counted, named, quoted

CELLS_JUDGED = 1000
LOST_SHARE = 0.02
# Larger numbers could not be added up, and are only ever fill values.
LARGEST = 1e300
# A letter multiplies only if the numbers before it are unlike the bare ones. Otherwise it is a flag.
UNLIKE = 3.0
MULTIPLIERS = {"K": 1e3, "k": 1e3, "M": 1e6, "m": 1e6, "mn": 1e6, "B": 1e9, "bn": 1e9}

_OTHER: dict[DecimalMark, DecimalMark] = {".": ",", ",": "."}
_FULL_WIDTH = str.maketrans("０１２３４５６７８９．，－％", "0123456789.,-%")
_IN_DOUBT = re.compile(r"^\D*[1-9]\d{0,2}[.,]\d{3}\D*$")
_SIMPLE = {
    ".": r"^[-+]?(\d+|\d{1,3}(,\d{3})+)(\.\d+)?([eE][-+]?\d\d?)?$",
    ",": r"^[-+]?(\d+|\d{1,3}(\.\d{3})+)(,\d+)?([eE][-+]?\d\d?)?$",
}
_WELL_FORMED = {
    ".": re.compile(r"(\d*|\d{1,3}(,\d{2,3})*,\d{3})(\.\d*)?"),
    ",": re.compile(r"(\d*|\d{1,3}(\.\d{3})+)(,\d*)?"),
}


@dataclass(frozen=True)
class Habits:
    """What the rest of the file suggests, for a column such as 1.234 that fits either decimal mark."""

    given: DecimalMark | None
    elsewhere: DecimalMark | None
    separator: str | None
    has_local_dates: bool
    takes_digits: bool = False


@dataclass(frozen=True, eq=False)
class Numbers:
    """`is_odd` marks the cells that were not plain numbers, for `describe`."""

    values: Array
    cells: pa.Array
    is_odd: Flags
    decimal: DecimalMark
    assumption: str | None
    multipliers: dict[str, float]


def holds_numbers(cells: pa.Array) -> bool:
    texts = sample(cells, 100)
    if texts and "".join(texts).replace(".", "").isdecimal() and is_number(texts[0]):
        return True
    numbers = sum(map(is_number, texts))
    if not numbers and texts and not any(map(is_word, texts)):
        return bool(matches(plain(cells), r"^[-+]?[\d.,]*\d$").any())
    present = sum(not MISSING_MARK.match(text) for text in texts)
    return numbers > sum(map(is_word, texts)) and 2 * numbers > present


def mark_shown(texts: list[str]) -> DecimalMark | None:
    """The decimal mark, if any of the numbers can be read in only one way."""
    votes: Counter[DecimalMark] = Counter()
    for text in texts:
        found = NUMBER.fullmatch(text[:LONGEST_FIGURE]) if "," in text or "." in text else None
        if found and not _IN_DOUBT.match(text):
            digits = re.sub(r"[\s'’]", "", found["digits"])
            fitting = [mark for mark in _OTHER if _WELL_FORMED[mark].fullmatch(digits)]
            if len(fitting) == 2:  # 0.123 has no thousands.
                fitting = [mark for mark in fitting if mark in digits]
            votes.update(fitting)
    return votes.most_common(1)[0][0] if votes else None


def read_numbers(cells: pa.Array, habits: Habits) -> Numbers:
    cells = plain(cells)
    decimal, assumption = _decimal_mark(cells, habits)
    values = _read_simple(cells, decimal)
    is_odd = ~(np.abs(values) < LARGEST)
    multipliers: dict[str, float] = {}
    if is_odd.any():
        texts, codes = distinct(cells.filter(is_odd))
        read = [_read_odd(_digits_of(text) if habits.takes_digits else text, decimal) for text in texts]
        odd = np.array([value for value, _ in read])
        multipliers = _multipliers(read, values[~is_odd])
        # Books mark the side that counts against the total; where both are marked, that is the debit.
        sides = {suffix.lower(): suffix for _, suffix in read if suffix.lower() in ("cr", "dr")}
        if len(sides) == 2 or (sides and not (is_odd.all() and all(suffix for _, suffix in read))):
            multipliers[sides[max(sides)]] = -1.0
        odd *= [multipliers.get(suffix, 1.0) for _, suffix in read]
        values = values.copy()
        values[is_odd] = np.where(np.abs(odd) < LARGEST, odd, np.nan)[codes]
    return Numbers(values, cells, is_odd, decimal, assumption, multipliers)


def describe(
    numbers: Numbers, rows: Integers, file_rows: Integers, options: ReadOptions, notes: list[str]
) -> None:
    """What was assumed about the cells in `rows`. Losing many numbers, or the last, is a question."""
    notes += filter(None, [numbers.assumption])
    odd = rows[numbers.is_odd[rows]]
    texts, codes = distinct(numbers.cells.take(odd))
    values = np.empty(len(texts))
    values[codes] = numbers.values[odd]
    kinds = [_kind(text, value, numbers.multipliers) for text, value in zip(texts, values, strict=True)]
    for kind in dict.fromkeys(filter(None, kinds)):
        is_of_kind = np.array([other == kind for other in kinds])
        found = odd[is_of_kind[codes]]
        cells, first = counted(len(found), "cell"), int(found[0])
        example, value = quoted(numbers.cells[first].as_py()), numbers.values[first]
        if kind == "missing":
            marks = [text for text, is_so in zip(texts, is_of_kind, strict=True) if is_so]
            notes.append(f"Took {cells} holding {named(marks)} as missing.")
        elif kind in ("words", "digits"):
            note = f"Could not read {cells} as a number, such as {example} in row {file_rows[first]:,}"
            is_loss = len(found) > max(3, LOST_SHARE * len(rows)) or found[-1] == rows[-1]
            if kind == "digits" and is_loss and not options.odd_cells:
                answers = {"digits": "taking the number in each", "missing": "leaving them as missing"}
                ask(options, notes, f"{note}.", "odd_cells", answers)
            else:
                notes.append(f"{note}: left as missing.")
        else:
            notes.append(f"Read {cells} with {kind}, such as {example}, as {value:,.10g}.")


def _digits_of(text: str) -> str:
    found = None if is_number(text) else re.search(r"[-−]?\d([\d.,' ]*\d)?", text)
    return found[0] if found else text


def _kind(text: str, value: float, multipliers: dict[str, float]) -> str:
    if np.isnan(value):
        unread = "digits" if re.search(r"\d", text) else "words"
        return text and ("missing" if MISSING_MARK.match(text) else unread)
    found = NUMBER.fullmatch(text)
    if found is None:
        return "other characters"
    if found["bound"]:
        return "a bound"
    if found["suffix"] in multipliers:
        return "a multiplier" if multipliers[found["suffix"]] > 0 else "a debit or credit mark"
    if "(" in found["before"]:
        return "brackets"
    return "a sign, unit or flag" if found["suffix"] or found["before"].strip("-+−– ") else ""


def _decimal_mark(cells: pa.Array, habits: Habits) -> tuple[DecimalMark, str | None]:
    texts = sample(cells, CELLS_JUDGED)
    shown = habits.given or mark_shown(texts[::25]) or mark_shown(texts)
    if not shown and len(cells) > CELLS_JUDGED:
        marked = cells.filter(pc.or_(pc.match_substring(cells, "."), pc.match_substring(cells, ",")))
        telling = marked.filter(~matches(marked, _IN_DOUBT.pattern))
        shown, texts = mark_shown(sample(telling)), [*texts, *sample(marked, 5)]
    if shown:
        example = next((text for text in texts if "," in text), None) if shown == "," else None
        return shown, example and f"Read the comma as the decimal mark, as in {quoted(example)}."
    example = next((text for text in texts if _IN_DOUBT.match(text) and is_number(text)), None)
    if example is None:
        return habits.elsewhere or ".", None
    mark: DecimalMark = "." if "." in example.strip(".") and "," not in example else ","
    decimal = _settle_doubt(mark, example, texts, habits)
    if decimal == mark == "." and habits.separator != ";":
        return decimal, None
    role = "the decimal mark" if decimal == mark else "a thousands mark"
    value = _read_odd(example, decimal)[0]
    name = "point" if mark == "." else "comma"
    return decimal, f"Took the {name} in {quoted(example)} as {role}, so it is {value:.10g}."


def _settle_doubt(mark: DecimalMark, example: str, texts: list[str], habits: Habits) -> DecimalMark:
    if habits.elsewhere:
        return habits.elsewhere
    bare = [abs(int(text)) for text in texts if re.fullmatch(r"-?[0-9]{1,9}", text) and int(text)]
    marked = [abs(_read_odd(text, mark)[0]) for text in texts if _IN_DOUBT.match(text)]
    # 987 beside 1.012 shows thousands, and 1 beside 1.012 decimals.
    if bare and habits.separator is not None and np.median(bare) > 30 * np.nanmedian(marked):
        return _OTHER[mark]
    if bare and max(bare) >= 1000:
        return mark
    if habits.separator != ";":
        return "."
    if mark == "," or not habits.has_local_dates:
        return mark
    meanings: dict[DecimalMark, str] = {",": "the point marks thousands", ".": "the point is decimal"}
    answers = {str(d): f"{_read_odd(example, d)[0]:.10g} ({meanings[d]})" for d in meanings}
    raise Ambiguity(f"Which number is {quoted(example)}? The whole column fits both.", "decimal", answers)


def _read_simple(cells: pa.Array, decimal: DecimalMark) -> Array:
    """NaN wherever a cell needs a closer look."""
    if decimal == ".":
        try:
            return np.asarray(cells.cast(pa.float64()).to_numpy())
        except pa.ArrowInvalid:
            pass
    simple = pc.if_else(matches(cells, _SIMPLE[decimal]), cells, None)
    bare = pc.replace_substring(simple, _OTHER[decimal], "")
    bare = bare if decimal == "." else pc.replace_substring(bare, ",", ".")
    return np.asarray(bare.cast(pa.float64()).to_numpy(zero_copy_only=False))


def _read_odd(text: str, decimal: DecimalMark) -> tuple[float, str]:
    """The value, and any letters after it."""
    found = NUMBER.fullmatch(text.translate(_FULL_WIDTH)) if len(text) <= LONGEST_FIGURE else None
    digits = re.sub(r"[\s'’]", "", found["digits"]) if found else ""
    is_paired = found and ("(" in found["before"]) == bool(found["close"])
    if not found or not is_paired or not _WELL_FORMED[decimal].fullmatch(digits):
        return np.nan, ""
    value = float(digits.replace(_OTHER[decimal], "").replace(",", ".") + (found["exponent"] or ""))
    if found["minus"] or re.search(r"[-−–(]", found["before"]):
        value = -value
    elif found["bound"] in ("<", "≤"):
        value /= 2  # The middle of the range from zero, as is usual below a limit of detection.
    return value, found["suffix"] or ""


def _multipliers(read: list[tuple[float, str]], simple: Array) -> dict[str, float]:
    used = {suffix for _, suffix in read if suffix in MULTIPLIERS}
    if used <= {"m"}:  # Alone, it is as likely to be metres or a flag.
        return {}
    bare = np.abs(np.append(simple, [value for value, suffix in read if not suffix and np.isfinite(value)]))
    lettered = np.median([abs(value) for value, suffix in read if suffix in used])
    is_alike = len(bare) > 0 and lettered / UNLIKE < np.median(bare) < lettered * UNLIKE
    is_flag = is_alike and used.isdisjoint("Kk")
    return {} if is_flag else {suffix: MULTIPLIERS[suffix] for suffix in used}
