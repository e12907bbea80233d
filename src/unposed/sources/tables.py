"""Reading delimited text as spreadsheets and editors save it."""

import csv
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from unposed.errors import UnposedError

MAX_BYTES = 1 << 30
MAX_FRAME = 5_000_000
_HEADER_WITHIN = 50  # lines
_EMPTY = ("", "nan", "na", "n/a", "#n/a", "null", "none", "-")
_GROUPED = r"[+-]?[1-9]\d{0,2}(?:MARK\d{3})+"


def plain_name(text: str) -> str:
    """``" Left Wrist (X)"`` and ``"LeftWrist.x"`` both become ``"left_wrist_x"``."""
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", text).casefold()))


def read_text(path: Path) -> str:
    from charset_normalizer import from_bytes  # not needed on a host that only trains

    try:
        if path.stat().st_size > MAX_BYTES:
            raise UnposedError(f"{path}: is past the limit of {MAX_BYTES >> 20} MB")
        readings = from_bytes(path.read_bytes(), cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=0.9)
    except OSError as error:
        raise UnposedError(f"{path}: {error.strerror}") from None
    # Bytes are not valid UTF-8 by chance, however unlikely the words in them.
    text = min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)
    if text is None or "\0" in str(text):
        raise UnposedError(f"{path}: not a text file. From a spreadsheet, save it as CSV.")
    return str(text)


@dataclass(frozen=True)
class Table:
    """The cells of a file, as text, from its header down. The index is the row's number in the file."""

    path: Path
    cells: pd.DataFrame

    @classmethod
    def read(cls, path: Path, is_header: Callable[[list[str]], bool], expected: str) -> "Table":
        """Read from the first row whose plain names satisfy ``is_header``. Empty rows are dropped."""
        lines = read_text(path).splitlines(keepends=True)
        for skipped, line in enumerate(lines[:_HEADER_WITHIN]):
            for separator in ",;\t|":
                header = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), [])
                if len(header) > 1 and is_header([plain_name(cell) for cell in header]):
                    return cls(path, _cells(path, lines, separator, skipped, len(header)))
        raise UnposedError(f"{path}: found no header row with {expected}")

    def columns(self) -> tuple[dict[str, int], "Table"]:
        """The first row's plain names with their columns, and the rows under it."""
        names = [plain_name(cell) for cell in self.cells.iloc[0]]
        if repeated := {name for name in names if name and names.count(name) > 1}:
            raise UnposedError(f"{self.path}: the column {min(repeated)} appears twice")
        # Files that were joined end to end repeat their header.
        rows = self.cells[(self.cells != self.cells.iloc[0]).any(axis=1)]
        return {name: column for column, name in enumerate(names) if name}, Table(self.path, rows)

    @property
    def places(self) -> np.ndarray:
        return np.char.add("row ", self.cells.index.to_numpy().astype(str))

    def fail(self, row: int, cause: str) -> UnposedError:
        """The error for the table's ``row``, counted from 0."""
        return UnposedError(f"{self.path}, row {self.cells.index[row]}: {cause}")

    def numbers(self, columns: list[int]) -> np.ndarray:
        """(rows, columns) floats, NaN where a cell is empty. Either decimal mark is understood."""
        try:
            # The usual file needs no look across its columns, which would double the memory.
            plain = [self.cells[column].replace("", None).astype("float64[pyarrow]") for column in columns]
            values = np.column_stack([column.to_numpy(float, na_value=np.nan) for column in plain])
            if not np.isinf(values).any():
                return values
        except ValueError:
            pass
        cells = pd.concat([self.cells[column] for column in columns], ignore_index=True)
        cells = cells.mask(cells.str.lower().isin(_EMPTY))
        values = pd.to_numeric(self._with_points(cells), errors="coerce").to_numpy(float, na_value=np.nan)
        if (bad := np.flatnonzero(~np.isfinite(values) & cells.notna().to_numpy())).size:
            raise self.fail(bad[0] % len(self.cells), f"{cells[bad[0]]!r} is not a number")
        return values.reshape(len(columns), len(self.cells)).T

    def frames(self, values: np.ndarray) -> np.ndarray:
        """Check that a column (rows,) from ``numbers`` holds frame numbers."""
        if (bad := np.flatnonzero(~((values >= 0) & (values <= MAX_FRAME) & (values == np.round(values))))).size:
            found = "an empty cell" if np.isnan(values[bad[0]]) else f"{values[bad[0]]:.10g}"
            raise self.fail(bad[0], f"the frame must be a whole number from 0 to {MAX_FRAME}, not {found}")
        return values.astype(np.int64)

    def _with_points(self, cells: pd.Series) -> pd.Series:
        """Rewrite numbers with a decimal point and no grouping, if the file shows which mark is which."""
        cells = cells.str.replace("[ \u00a0\u202f'\u2019]", "", regex=True).str.replace("\u2212", "-")
        grouped = {mark: cells.str.fullmatch(_GROUPED.replace("MARK", f"[{mark}]")) for mark in ".,"}
        decimal = {mark: cells.str.contains(rf"[{mark}]\d+(?:[eE][+-]?\d+)?$") & ~grouped[mark] for mark in ".,"}
        if decimal[","].any() and decimal["."].any():
            row = int(min(decimal.values(), key=lambda uses: uses.sum()).idxmax())
            raise self.fail(row % len(self.cells), f"{cells[row]!r} has another decimal mark than the rest")
        if decimal[","].any():
            return cells.str.replace(".", "").str.replace(",", ".")
        if grouped[","].any() and not decimal["."].any():
            row = int(grouped[","].idxmax())
            raise self.fail(
                row % len(self.cells), f"{cells[row]!r} could be thousands or a decimal; use a decimal point"
            )
        return cells.str.replace(",", "")


def _cells(path: Path, lines: list[str], separator: str, skipped: int, width: int) -> pd.DataFrame:
    rows, numbers = [], []
    reader = csv.reader(islice(lines, skipped, None), delimiter=separator, skipinitialspace=True)
    chunks = []
    try:
        for row in reader:
            if len(row) != width and any(cell.strip() for cell in row[width:]):
                raise UnposedError(
                    f"{path}, row {skipped + reader.line_num}: has {len(row)} cells, and the header {width}"
                )
            if "".join(row).strip() and not (len(row) == 1 and row[0].startswith(("#", "```"))):
                rows.append((row + [""] * width)[:width])
                numbers.append(skipped + reader.line_num)
            if len(rows) == 2000:  # Python strings take ten times the room of a column
                chunks.append(pd.DataFrame(rows, numbers, dtype=str))
                rows, numbers = [], []
    except csv.Error as error:
        raise UnposedError(f"{path}, row {skipped + reader.line_num}: {error}") from None
    chunks.append(pd.DataFrame(rows, numbers, columns=range(width), dtype=str))
    return pd.concat(chunks).apply(lambda column: column.str.strip())
