"""Bytes to cells. The format is told from the content, since file names often lie."""

import bz2
import datetime
import gzip
import io
import json
import lzma
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any
lazy from compression import zstd

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum
lazy from pyarrow import parquet

from lagscope.errors import DataError, LagscopeError
from lagscope.reading.cells.delimited import read_delimited
from lagscope.reading.cells.grid import Cells, pooled
from lagscope.reading.options import ReadOptions
from lagscope.series import limits
from lagscope.series.limits import check_shape, check_size

ACCEPTED = "Save the table as CSV, Excel, ODS or Parquet"
_BYTES_IN_A_CELL = 8
_UNPACKED = "Unpacked, the file"
_PACKED: dict[bytes, Callable[[io.BytesIO], io.BufferedIOBase]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
    # Python can be built without it, so it is loaded only for such a file.
    rb"\x28\xb5\x2f\xfd": lambda file: zstd.open(file),
}
_OTHER_FORMATS = {
    rb"%PDF": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"7z\xbc\xaf|Rar!\x1a|(?s:.{257})ustar[ \0]": "a 7z, RAR or tar archive",
    rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table)": "a web page or XML",
    rb"RD[ABX]\d\n|X\n\0\0\0": "R data, which write.csv() in R can export",
    rb"\$FL[23]": "SPSS data",
    rb"\x89HDF|CDF[\1\2\5]|MATLAB \d\.\d MAT": "HDF5, NetCDF or MATLAB data",
    rb"ARROW1|FEA1|\x80[\2-\5]": "a Feather file or a Python pickle",
    rb"SQLite format|\0\x01\0\0Standard (Jet|ACE)": "an SQLite or Access database",
}
_SHEET_EXTENT = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,7})"')


@dataclass(frozen=True)
class Sheet:
    """A workbook's sheet, a file in an archive, or the whole of any other file, which has no name."""

    name: str
    read: Callable[[], Cells]
    is_visible: bool = True


def sheets_of(content: bytes, options: ReadOptions) -> list[Sheet]:
    check_size(len(content))
    content = _unpacked(content)
    if not content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return [Sheet("", partial(_read_table, content, options))]
    with _as_damaged("workbook or archive"):
        if not content.startswith(b"PK") or _is_workbook(archive := zipfile.ZipFile(io.BytesIO(content))):
            return _workbook(content)
        names = [name for name in archive.namelist() if not re.search(r"/$|(^|/)(\.|__MACOSX)", name)]
        first = archive.read(names[0])
    if len(names) == 1 and first.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _workbook(first)
    return [Sheet(name, partial(_read_member, archive, name, options)) for name in names]


@contextmanager
def _as_damaged(kind: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except LagscopeError, KeyboardInterrupt, SystemExit:
        raise
    except BaseException as error:  # A panic in calamine's Rust code is not an Exception.
        cause = "it is damaged, protected by a password or of another kind"
        raise DataError(f"The file cannot be opened as a {kind}: {cause}. {ACCEPTED}.") from error


def _unpacked(content: bytes) -> bytes:
    for mark, unpack in _PACKED.items():
        if re.match(mark, content):
            with _as_damaged("compressed file"), unpack(io.BytesIO(content)) as stream:
                content = stream.read(limits.MAX_FILE_BYTES + 1)
            check_size(len(content), "Unpacked, the start of the file alone")
    return content


def _read_member(archive: zipfile.ZipFile, name: str, options: ReadOptions) -> Cells:
    with _as_damaged("archive"), archive.open(name) as member:
        content = member.read(archive.getinfo(name).file_size)
    return _read_table(content, options)


def _read_table(content: bytes, options: ReadOptions) -> Cells:
    for mark, (kind, read) in _FRAMES.items():
        if re.match(mark, content):
            with _as_damaged(f"{kind} table"):
                return _cells_of(read(io.BytesIO(content)))
    for mark, kind in _OTHER_FORMATS.items():
        if re.match(mark, content[:1000]):
            raise DataError(f"The file is {kind}. {ACCEPTED}.")
    return read_delimited(content, options)


def _is_workbook(archive: zipfile.ZipFile) -> bool:
    """calamine allocates a sheet's whole rectangle, so its stated extent is checked first."""
    check_size(sum(part.file_size for part in archive.infolist()), _UNPACKED)
    for name in filter(re.compile("worksheets/").search, archive.namelist()):
        with archive.open(name) as part:
            if extent := _SHEET_EXTENT.search(part.read(4000)):
                columns = sum(26**place * (letter - 64) for place, letter in enumerate(extent[1][::-1]))
                check_shape(int(extent[2]), columns)
    return not {"[Content_Types].xml", "mimetype"}.isdisjoint(archive.namelist())


def _workbook(content: bytes) -> list[Sheet]:
    def read(name: str) -> Cells:
        with _as_damaged("workbook"):
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            check_shape(sheet.height, sheet.width)
            top = sheet.start[0] if sheet.start else 0
            rows: list[list[str]] = [[]] * top + [list(map(_text, row)) for row in sheet.to_python()]
        return Cells(*pooled([], dict(enumerate(rows))))

    with _as_damaged("workbook"):
        if content.startswith(b"PK"):
            _is_workbook(zipfile.ZipFile(io.BytesIO(content)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    listed = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    return [Sheet(s.name, partial(read, s.name), s.visible == SheetVisibleEnum.Visible) for s in listed]


def _text(cell: object) -> str:
    if isinstance(cell, float):
        # Spreadsheets show 15 digits. More would turn a sum such as 0.1 + 0.2 into noise.
        return f"{cell:.15g}"
    if isinstance(cell, datetime.datetime):
        rounded = cell + datetime.timedelta(microseconds=500)
        return rounded.isoformat(" ", "milliseconds").removesuffix(".000")
    if isinstance(cell, datetime.timedelta):
        return "{}:{:02}".format(*divmod(round(cell.total_seconds() / 60), 60))
    return str(cell).replace("\xa0", " ")


def _read_parquet(file: io.BytesIO) -> pd.DataFrame:
    facts = parquet.read_metadata(file)
    check_shape(facts.num_rows, facts.num_columns)
    # The stated size counts a repeated value once, so the cells and their text are counted as well.
    stated = sum(facts.row_group(group).total_byte_size for group in range(facts.num_row_groups))
    check_size(max(stated, _BYTES_IN_A_CELL * facts.num_rows * facts.num_columns), _UNPACKED)
    table = parquet.ParquetFile(file, read_dictionary=range(facts.num_columns)).read()
    texts = (text for column in table.columns for text in column.chunks if pa.types.is_dictionary(text.type))
    sizes = (pc.sum(pc.binary_length(text.dictionary).take(text.indices)).as_py() or 0 for text in texts)
    check_size(sum(sizes), _UNPACKED)
    return pd.DataFrame(table.to_pandas())


def _read_json(file: io.BytesIO) -> pd.DataFrame:
    """The largest table in it, however deep a web service has put it. Records may stand one to a line."""
    text = re.sub(r"(?m)^\s*(//|```).*", "", file.getvalue().decode("utf-8-sig"))
    text = re.sub(r"\}[ \r]*\n\s*\{", "},{", text)
    return pd.DataFrame(max(_tables(json.loads(f"[{text}]")), key=lambda pair: pair[0])[1])


def _tables(node: Any) -> Iterator[tuple[int, Any]]:
    parts = list(node.values()) if isinstance(node, dict) else node if isinstance(node, list) else []
    if set(map(type, parts)) in ({dict}, {list}):
        width = len(set().union(*parts)) if isinstance(parts[0], dict) else max(map(len, parts))
        check_size(_BYTES_IN_A_CELL * len(parts) * width, _UNPACKED)
        yield len(parts) * (min(map(len, parts)) + 1), node
    for part in parts[:50]:
        yield from _tables(part)


def _read_sas_transport(file: io.BytesIO) -> pd.DataFrame:
    """pandas leaves its dates as counts from 1960, which would pass for Excel's."""
    reader: Any = pd.read_sas(file, format="xport", encoding="latin-1", iterator=True)
    frame = pd.DataFrame(reader.read())
    for name, field in zip(frame.columns, reader.fields, strict=True):
        if field["ntype"] == "numeric" and (re.search(rb"DATE|YY|8601D", field["nform"]) or "DATE" in name):
            seconds = frame[name] * (1 if frame[name].max() > 1e6 else 86_400)
            frame[name] = pd.to_datetime(seconds.round(), unit="s", origin=pd.Timestamp("1960"))
    return frame


def _cells_of(frame: pd.DataFrame) -> Cells:
    if frame.index.names != [None] or frame.index.dtype.kind not in "iu":
        frame = frame.reset_index(names=[name or "" for name in frame.index.names], allow_duplicates=True)
    arrays = (pa.array(col if col.dtype.kind in "iufM" else col.astype("str")) for _, col in frame.items())
    columns = [pa.table([array], ["_"])[0].cast(pa.string()).fill_null("") for array in arrays]
    return Cells(*pooled(columns, {0: [str(name) for name in frame.columns]}), header_row=1)


_FRAMES: dict[bytes, tuple[str, Callable[[io.BytesIO], Any]]] = {
    rb"PAR1": ("Parquet", _read_parquet),
    rb'(\xef\xbb\xbf)?(\s*(//|```).*\n)*\s*(\[\s*\[|(\[\s*)?\{\s*")': ("JSON", _read_json),
    rb"<stata_dta>|[f-s][\1\2]\x01\0": ("Stata", partial(pd.read_stata, convert_categoricals=False)),
    rb"\0{12}\xc2\xea\x81\x60": ("SAS", partial(pd.read_sas, format="sas7bdat", encoding="infer")),
    rb"HEADER RECORD\*{7}LIB": ("SAS", _read_sas_transport),
}
