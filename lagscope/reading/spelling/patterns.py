"""How one cell spells a number, a date or a time of day. What a whole column means is decided elsewhere."""

import re
from dataclasses import dataclass
from functools import lru_cache

from lagscope.reading.spelling.words import FILLERS, MISSING_MARK, MONTHS, PART_MARKS, WEEKDAY_WORDS, bare
from lagscope.series.calendar import HOUR, MINUTE, SECOND

LONGEST_FIGURE = 70

_CURRENCY = (
    r"(?:[A-Z]{0,3}[$€£¥₹₩₽₺₪฿￥]|USD|EUR|GBP|CHF|JPY|CNY|INR|AUD|CAD|BRL|SEK|NOK|DKK|PLN|Rs\.?|Rp\.?|kr\.?)"
)
NUMBER = re.compile(
    rf"""['=]?(?P<bound>[<>≤≥~])?\s*(?P<before>[-+−–(\s]*(?:{_CURRENCY}|%)?[-+−–(\s]*)
    (?P<digits>\d{{1,3}}(?:[\s'’]\d{{3}})+(?:[.,]\d+)?|\d{{1,3}}(?:,\d{{2,3}})*,\d{{3}}(?:\.\d*)?
        |\d{{1,3}}(?:\.\d{{3}})+(?:,\d*)?|\d+(?:[.,]\d*)?|[.,]\d+)
    (?P<exponent>[eE][-+]?\d{{1,3}})?(?:(?<=[.,])[-−–—=]{{1,2}}|[.,][-−–—=]{{1,2}}|(?P<minus>[-−]))?\s*
    (?P<suffix>{_CURRENCY}|[%‰]|°[CF]?|[^\W\d_]{{1,4}}\.?|[*†‡#§^!]+|\(\w{{1,3}}\)|\[\w{{1,4}}\])?
    (?P<close>\s*\))?\s*%?""",
    re.VERBOSE,
)
CLOCK = re.compile(
    r"""(?i)(?P<hour>\d{1,2})(?:[:.h](?P<minute>\d\d)(?:[:.](?P<second>\d\d(?:\.\d+)?))?|(?=\s*[ap]\.?m))
    \s*(?P<half>[ap](?=\.?m\b))?(?:\.?m\b\.?)?
    (?:\s*(?:utc|gmt)?(?P<zone>z|[-+]\d\d(?::?\d\d)?)\b(?!\s*[:.]))?
    (?:\s*(?:[-–]|to\b)[-\d\s./]+:[\d:\s]+(?:[ap]m)?)?(?:\s*(?:[a-z]{1,4}|\([a-z/ ]+\)))?""",
    re.VERBOSE,
)
_CLOCK_START = re.compile(
    r"(?i)(?:(?<=\d)[t_]|[\s,]+(?:at\s+)?)(?=\d{1,2}(?::\d\d|\s*[ap]m\b|\.\d\d\.\d\d$|h\d\d))"
)
_RANGE_END = re.compile(
    r"(?<=.{6})\s+(?:[-–]|to)\s+.{6,}$|(?<=^\d{4}-\d\d-\d\d)/\d{4}-.*|\s*(?:\[.*\]|\(\w{1,3}\)|\*+)$"
)
_DATE_CHARACTERS = re.compile(r"[\w\s./,:'’–-]+")
OF_AN_ERA = re.compile(r"(?i)[a-z]\d\d?\W\d\d?\W")  # As R5.3.1, in the fifth year of Reiwa.
_ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4}


@dataclass(frozen=True)
class Spelled:
    """A date's numbers in the order written. `shape` has a letter for each.

    Y is a year in full, M a named month, and n any number of one or two digits. q, w and h are marked
    as a quarter, a week or a half year.
    """

    shape: str
    numbers: tuple[int, ...]


def is_number(text: str) -> bool:
    return len(text) <= LONGEST_FIGURE and NUMBER.fullmatch(text) is not None


def is_date(text: str) -> bool:
    """Whether a cell could only be meant as a date. Bare numbers such as 1980 or 198001 are not."""
    day, clock = split_clock(text) if len(text) <= LONGEST_FIGURE else ("", "")
    spelled = spell_date(day) if day and (not clock or spell_clock(clock)) else None
    if spelled is None or (len(spelled.shape) == 1 and spelled.shape != "Y"):
        return False
    return not is_number(text) or spelled.shape.strip("Yn") != "" or text.endswith("年")


@lru_cache(maxsize=2**14)
def is_figure(text: str) -> bool:
    return bool(text and (is_number(text) or is_date(text) or (":" in text and spell_clock(text))))


def is_word(text: str) -> bool:
    """Whether a cell holds something that is neither a figure nor a way to say that one is missing."""
    return not is_figure(text) and not MISSING_MARK.match(text)


def split_clock(text: str) -> tuple[str, str]:
    """The date and the time of day."""
    found = _CLOCK_START.search(text)
    if not found:
        return text, ""
    day, clock = text[: found.start()], text[found.end() :]
    # As in "Mon Jan 5 10:00:00 UTC 2020".
    year_last = re.search(r"\s\d{4}$", clock) if not re.search(r"\d{4}|\d[-/.]\d", day) else None
    return (day + year_last[0], clock[: year_last.start()]) if year_last else (day, clock)


def spell_clock(text: str) -> tuple[int, int | None] | None:
    """Microseconds since midnight, and the offset from UTC if there is one. Of a range, the start."""
    found = CLOCK.fullmatch(text)
    if not found:
        return None
    hour, minute = int(found["hour"]), int(found["minute"] or 0)
    second = float(found["second"] or 0)
    if hour > 24 or minute > 59 or second > 60:
        return None
    if found["half"]:
        hour = hour % 12 + (12 if found["half"].lower() == "p" else 0)
    offset = None
    if zone := found["zone"]:
        digits = zone[1:].replace(":", "").ljust(4, "0")
        offset = (int(digits[:2]) * HOUR + int(digits[2:]) * MINUTE) * (-1 if zone[0] == "-" else 1)
    return hour * HOUR + minute * MINUTE + round(second * SECOND), offset


def spell_date(text: str) -> Spelled | None:
    if len(text) > LONGEST_FIGURE or OF_AN_ERA.match(text):
        return None
    if len(text) > 10 or not text[-1:].isdigit():
        text = _RANGE_END.sub("", text)
    tokens = re.findall(r"[0-9]+|[^\W\d_]+", text.lower() if text.isascii() else bare(text))
    shape, mark = "", ""
    numbers: list[int] = []
    for token in tokens:
        if token.isascii() and token.isdigit():
            letters, parts = _digits(token)
            if mark and letters == "n":
                letters, mark = mark, ""
        elif token in MONTHS:
            letters, parts = "M", [MONTHS[token]]
        elif token in _ROMAN:
            letters, parts, mark = "q", [_ROMAN[token]], ""
        elif token in PART_MARKS:
            mark = {"month": "M"}.get(PART_MARKS[token], PART_MARKS[token][0])
            if _is_marked_after(shape, numbers, mark, tokens):
                shape, mark = shape[:-1] + mark, ""
            continue
        elif token in FILLERS or token in WEEKDAY_WORDS:
            continue
        else:
            return None
        shape += letters
        numbers += parts
    if shape in ("MMY", "YMM", "MMn"):  # Jan-Mar is dated by its last month, which has the year.
        del numbers[shape.index("M")]
        shape = shape.replace("MM", "M")
    if mark == "w" and len(shape) == 3:  # "Week ending 5 Jan 2020"
        mark = ""
    if not 0 < len(shape) <= 3 or "?" in shape or shape.count("Y") > 1 or (mark and "q" not in shape):
        return None
    return Spelled(shape, tuple(numbers)) if _is_punctuated_as_date(text, shape) else None


def _is_punctuated_as_date(text: str, shape: str) -> bool:
    """Unlike the time 10:30, or two cells run together as in "2020-01,5"."""
    if not _DATE_CHARACTERS.fullmatch(text):
        return False
    if shape.strip("Yn"):
        return not re.search(r"\d,\d{1,3}$", text)
    marks = set(re.findall(r"(?<=\d)[^\w]+(?=\d)", text))
    return len(marks) < 2 and "," not in marks and (":" not in marks or shape == "Yn")


def _is_marked_after(shape: str, numbers: list[int], mark: str, tokens: list[str]) -> bool:
    """1Q86 and "2020 1st quarter" put the mark after its number; 86Q1 puts it after the year."""
    one_digit = next((token for token in tokens if len(token) == 1 and token.isdigit()), None)
    return shape[-1:] == "n" and mark in "qh" and one_digit is not None and int(one_digit) == numbers[-1]


def _digits(token: str) -> tuple[str, list[int]]:
    if len(token) <= 2:
        return "n", [int(token)]
    if len(token) == 4:
        return "Y", [int(token)]
    if len(token) == 8 and "1500" <= token[:4] <= "2199" and token[4:6] <= "12":
        return "Ynn", [int(token[:4]), int(token[4:6]), int(token[6:])]
    if len(token) in (7, 8) and "1500" <= token[-4:] <= "2199":
        return "nnY", [int(token[:-6]), int(token[-6:-4]), int(token[-4:])]
    if len(token) in (5, 6) and "1500" <= token[:4] <= "2199":
        return "Yn", [int(token[:4]), int(token[4:])]
    return "?", [0]
