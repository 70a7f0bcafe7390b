import bz2
import gzip
import io
import lzma
import zipfile
from compression import zstd
from pathlib import Path

import pandas as pd
import pytest

from lagscope import LagscopeError, read_series
from lagscope.reading.reader import Source, read_columns
from tests.reading.made_up import MONTHS, PLAIN, VALUES, assert_is_the_series, rows

FRAME = pd.DataFrame({"Month": MONTHS, "Sales": VALUES})


def workbook(sheets, **options):
    content = io.BytesIO()
    with pd.ExcelWriter(content, engine="xlsxwriter") as book:
        for name, frame in sheets.items():
            frame.to_excel(book, sheet_name=name, index=False, **options)
    return content.getvalue()


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


class TestFormats:
    @pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
    @pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
    def test_encodings_and_line_ends(self, encoding, line_end):
        text = ("Mês;Produção em €\n" + rows("{d:%m/%Y};{v}").replace(".", ",")).replace("\n", line_end)
        series = read_series(text.encode(encoding))
        assert_is_the_series(series)
        assert series.data.name == "Produção em €"

    @pytest.mark.parametrize(
        ("encoding", "header"),
        [("cp1251", "Месяц,Объем продаж за месяц"), ("cp932", "年月,売上高の合計です")],
    )
    def test_other_scripts(self, encoding, header):
        assert_is_the_series(
            read_series(f"{header}\n{PLAIN}".encode(encoding), header.split(",")[1], encoding=encoding)
        )

    @pytest.mark.parametrize(("encoding", "header"), [("cp1251", "Месяц,Продажи"), ("cp932", "年月,売上高")])
    def test_numbers_are_read_whatever_the_encoding_of_the_heading(self, encoding, header):
        series = read_series(f"{header}\n{PLAIN}".encode(encoding))
        assert_is_the_series(series)
        assert "choose another encoding" in series.notes[0]

    @pytest.mark.parametrize("codec", [gzip, bz2, lzma, zstd])
    def test_compressed(self, codec):
        assert_is_the_series(read_series(codec.compress(PLAIN.encode())))

    @pytest.mark.parametrize(
        "files",
        [
            {"a.csv": PLAIN, "__MACOSX/._a.csv": "\0\5"},
            {"readme.txt": "Sales since 2018\n", "notes.pdf": "%PDF", "data/a.csv": PLAIN},
            {"early.csv": rows("{d:%F},{v}", 0, 20), "late.csv": rows("{d:%F},{v}", 20)},
            {"a.xlsx": workbook({"Sales": FRAME})},
        ],
    )
    def test_zipped(self, files):
        assert_is_the_series(read_series(zipped(files)))

    @pytest.mark.parametrize(
        "text",
        [
            FRAME.to_json(orient="records", date_format="iso"),
            FRAME.to_json(orient="records", date_format="iso", lines=True),
            FRAME.to_json(date_format="iso"),
            '{"links": [{"a": 1}], "data": {"rows": '
            + FRAME.to_json(orient="records", date_format="iso")
            + "}}",
            "// Made up\n" + FRAME.to_json(orient="values", date_format="iso"),
        ],
        ids=["records", "lines", "columns", "nested", "lists"],
    )
    def test_json(self, text):
        assert_is_the_series(read_series(text.encode()))

    def test_sas_transport(self):
        """The file was written by pyreadstat's write_xport, from the made-up series."""
        assert_is_the_series(read_series(Path(__file__).with_name("sales.xpt")))

    @pytest.mark.parametrize("version", [114, 118])
    def test_stata(self, version):
        content = io.BytesIO()
        FRAME.to_stata(content, convert_dates={"Month": "tm"}, version=version)
        assert_is_the_series(read_series(content.getvalue()))

    def test_workbook_with_a_cover_sheet(self):
        content = io.BytesIO()
        with pd.ExcelWriter(content, engine="xlsxwriter") as book:
            pd.DataFrame({"Contents": ["Data", "Other"], "Page": [1, 2]}).to_excel(book, sheet_name="Cover")
            pd.DataFrame({"Month": MONTHS, "Sales": VALUES}).to_excel(
                book, sheet_name="Data", startrow=3, startcol=2
            )
            pd.DataFrame({"Year": [2001, 2002, 2003], "Cost": [1.125, 2.375, 1.625]}).to_excel(
                book, sheet_name="Other", index=False
            )
        assert_is_the_series(read_series(content.getvalue()))
        assert list(read_series(content.getvalue(), sheet="other").data) == [1.125, 2.375, 1.625]
        with pytest.raises(LagscopeError, match="Choose from “Cover”, “Data” and “Other”"):
            read_series(content.getvalue(), sheet="Sheet1")

    def test_open_document_spreadsheet(self):
        table = "".join(
            f'<table:table-row><table:table-cell office:value-type="date" office:date-value="{month:%F}"/>'
            f'<table:table-cell office:value-type="float" office:value="{value}"/></table:table-row>'
            for month, value in zip(MONTHS, VALUES, strict=True)
        )
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
            archive.writestr(
                "content.xml",
                f'<office:spreadsheet><table:table table:name="A">{table}</table:table></office:spreadsheet>',
            )
        assert_is_the_series(read_series(content.getvalue()))

    @pytest.mark.parametrize(
        "index", [MONTHS, MONTHS.to_period(), MONTHS.tz_localize("Europe/Oslo"), MONTHS.date]
    )
    def test_parquet(self, index):
        assert_is_the_series(read_series(pd.DataFrame({"Sales": VALUES}, index).to_parquet()))

    def test_paths_and_open_files(self, tmp_path):
        path = tmp_path / "sales.xlsx"  # The name lies.
        path.write_text(PLAIN)
        for file in (path, str(path), io.StringIO(PLAIN)):
            assert_is_the_series(read_series(file))


class TestSheets:
    def test_contents_that_hold_dates_and_numbers_are_passed_over(self):
        contents = pd.DataFrame({"Series": range(40), "Start": [*MONTHS[[0, 3, 14, 30]]] * 10, "Points": 36})
        assert_is_the_series(read_series(workbook({"Contents": contents, "Data": FRAME})))

    @pytest.mark.parametrize("form", ["%Y-%m", "%B"])
    def test_a_sheet_for_each_year(self, form):
        table = FRAME.assign(Month=MONTHS.strftime(form))
        sheets = {f"Shop {year}": table[MONTHS.year == year] for year in (2020, 2019, 2018)}
        assert_is_the_series(read_series(workbook(sheets)))
        assert list(read_series(workbook(sheets), sheet="Shop 2019").data) == VALUES[12:24]

    def test_a_budget_is_not_joined_to_what_happened(self):
        assert len(read_series(workbook({"Actual": FRAME[:24], "Budget": FRAME[24:]}))) == 24

    def test_sheets_with_the_same_dates_are_not_joined(self):
        assert_is_the_series(read_series(workbook({"North": FRAME, "South": FRAME.assign(Sales=1.5)})))

    def test_a_regressor_workbook_gives_all_its_sheets(self):
        price = FRAME.rename(columns={"Sales": "Price"})
        sheets = {"Past": FRAME[:30], "Price": price, "Plan": FRAME[30:], "Rival": price.assign(Price=2.5)}
        frame = read_columns(Source("x", workbook(sheets))).frame
        assert list(frame["Sales"]) == VALUES
        assert list(frame["Price"]) == VALUES
        assert list(frame["Price (Rival)"]) == [2.5] * 36
