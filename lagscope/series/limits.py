"""How much input is accepted. Each check is made before the memory would be needed."""

from lagscope.errors import DataError

MAX_FILE_BYTES = 200 * 2**20
MAX_POINTS = 1_000_000
MAX_COLUMNS = 10_000
# The most cells that a text file of the largest size holds: one digit and one separator each.
MAX_CELLS = MAX_FILE_BYTES // 2


def check_size(size: int, subject: str = "The file") -> None:
    if size > MAX_FILE_BYTES:
        raise DataError(
            f"{subject} is {size / 2**20:,.0f} MB, and the limit is {MAX_FILE_BYTES // 2**20} MB. "
            "Save a copy with only the rows and columns that you need."
        )


def check_shape(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise DataError(
            f"The table has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Save a copy with only the columns that you need."
        )
    if rows * columns > MAX_CELLS:
        raise DataError(
            f"The table spans {rows:,} rows and {columns:,} columns, which is too large. "
            "Remove any stray cell far from the data, or save only the part that you need."
        )


def check_points(count: int) -> None:
    if count > MAX_POINTS:
        raise DataError(
            f"The series has {count:,} points, and the limit is {MAX_POINTS:,}. "
            "Keep a shorter stretch, or combine them to a coarser frequency."
        )
