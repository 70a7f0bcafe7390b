"""Format 1 holds a file and not its series. A file that 0.1 misread is corrected, and the user told."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

from lagscope.errors import DataError
from lagscope.project.analysis import Analysis
from lagscope.project.siblings import used_by
from lagscope.reading.cells.grid import matches, plain, sample
from lagscope.reading.options import ReadOptions, Source
from lagscope.reading.settling import Book
from lagscope.reading.spelling.patterns import OF_AN_ERA, is_date, is_number, spell_date
from lagscope.reading.spelling.words import SEASONS
from lagscope.reading.table.roles import is_year, role_of
from lagscope.series.calendar import SUNDAY, weekdays
from lagscope.wording import counted, listed, quoted

# These name columns, series and dates, which a misreading may have made up.
_NAMING = ("value", "select", "series_by", "date", "since", "until", "masked")
_MARKED_NUMBERS = {
    r"\d[.,][-−–—=]{1,2}\s*\D*$": "amounts such as 970,- are positive",
    r"\d\s*[#§^!]+$": "numbers with a flag such as # are read",
    r"(?i)\d\s*(cr|dr)$": "a debit or credit mark gives the sign",
}
_JUDGED = 30


def readable(analysis: Analysis) -> tuple[Analysis, list[str]]:
    """Without the fewest reading options that keep the file from being read, and those in words."""
    options, default = analysis.read_options, ReadOptions()
    chosen = [name for name in _NAMING if getattr(options, name) != getattr(default, name)]
    for names in (names for count in range(len(chosen) + 1) for names in combinations(chosen, count)):
        rest = replace(options, **{name: getattr(default, name) for name in names})
        if used_by(replace(analysis, read_options=replace(rest, unsure="read"))):
            return replace(analysis, read_options=rest), [f"{n}={getattr(options, n)!r}" for n in names]
    return analysis, []


def told(analysis: Analysis, lifted: list[str]) -> str:
    """The series is always named, since not every misreading leaves a sign."""
    assert analysis.source
    files = [(analysis.source, analysis.read_options), *((f.source, f.options) for f in analysis.plan.files)]
    sentences = ["This project is from Lagscope 0.1, and its data file was read anew."]
    for source, options in files:
        with suppress(DataError):
            if changes := list(dict.fromkeys(_corrections(source, options))):
                sentences.append(f"Corrected in {quoted(source.name)}: {'; '.join(changes)}.")
    with suppress(DataError):
        series = analysis.reading().series
        first, last = map(series.label, series.data.index[[0, -1]])
        values = f"{counted(series.data.count(), 'value')} from {first} to {last}"
        sheet = f", on the sheet {quoted(analysis.read_options.sheet)}" if analysis.read_options.sheet else ""
        sentences.append(f"The series is {quoted(series.data.name)}{sheet}: {values}.")
    if lifted:
        sentences.append(f"It has nothing that fits {listed(lifted, len(lifted), len(_NAMING))}, now lifted.")
    return " ".join([*sentences, "Your model, regressors, pins and scenarios are as you saved them."])


def _corrections(source: Source, options: ReadOptions) -> Iterator[str]:
    """What the file shows of the forms that 0.1 is known to have misread."""
    book = Book(source, options)
    sheet = book.data_sheet()
    whole, parsed = book.parsed(sheet), book.settled(sheet)
    table, timeline = parsed.table, parsed.timeline
    if totals := len(whole.rows) - len(parsed.rows):
        yield f"{counted(totals, 'row')} of totals no longer count{'s' if totals == 1 else ''} as data"
    for column in parsed.numeric[:_JUDGED]:
        yield from (
            fact for form, fact in _MARKED_NUMBERS.items() if matches(plain(column.cells), form).any()
        )
    first = table.rows[parsed.rows[0]] - 1
    above = (parsed.cells.row(row)[1:] for row in range(max(first - _JUDGED, 0), first))
    if not table.is_turned and timeline and any(sum(map(is_date, row)) > 1 for row in above):
        yield "a row of dates above the table no longer turns it on its side"
    if timeline is None:
        if any(OF_AN_ERA.match(text) for column in table.columns[:_JUDGED] for text in sample(column.cells)):
            yield "the years of an era are no longer taken for ordinary years"
        return
    texts = [text for column in timeline.columns for text in sample(column.cells, _JUDGED)]
    if any(word in SEASONS for text in texts for word in re.findall(r"[a-z]+", text.lower())):
        yield "seasons such as DJF are dates"
    if table.is_turned and any(is_number(text) and is_year(text[:4]) and text[4:] for text in texts):
        yield "headings such as 2019.01 are dates"
    is_numbered = any(role_of(column) == "week" for column in timeline.columns) or any(
        "w" in date.shape for date in map(spell_date, texts) if date
    )
    if is_numbered and weekdays(timeline.dates.stamps[parsed.rows[:1]])[0] == SUNDAY:
        yield "numbered weeks start on Sunday, so that none is lost at New Year"
