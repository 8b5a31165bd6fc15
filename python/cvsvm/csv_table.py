"""The tables that `TrainData.loadFromCSV` reads.

OpenCV turns any cell that is not a number into a category, so a stray header or a wrong delimiter
gives nonsense without a word. Here a column holds numbers or words, and a cell that could be a
misread is an error, unless `varTypeSpec` says that its column is categorical.
"""

from __future__ import annotations

import csv
import itertools
import os
import re
import unicodedata
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .constants import MISSING_VALUE
from .errors import PARSE_ERROR, error

_TYPE_GROUP = r"(ord|cat)\[(\d+(?:-\d+)?(?:,\d+(?:-\d+)?)*)\],?"
# A spreadsheet's error values, such as #N/A and #DIV/0!, are cells and not comments.
_COMMENT = re.compile(r"\s*#(?!N/A|[A-Z/0]+[!?])")
_OTHER_DELIMITERS = ",;\t|"


@dataclass(frozen=True, eq=False)
class Table:
    """A file's contents. The flags cover the features first and then the responses."""

    samples: NDArray[np.float32]
    responses: NDArray[np.floating[Any]] | None
    categorical: NDArray[np.bool_]
    symbolic: NDArray[np.bool_]
    words: list[str]  # The word with code k is words[k - 1].


def read_csv(
    path: str | os.PathLike[str],
    header_lines: int,
    response_start: int,
    response_end: int,
    type_spec: str,
    delimiter: str,
    missing: str,
) -> Table:
    """Read a table; the arguments are those of `TrainData.loadFromCSV`."""
    if not all(isinstance(text, str) for text in (type_spec, delimiter, missing)):
        raise TypeError("varTypeSpec, delimiter and missch must be strings")
    if len(delimiter) != 1 or delimiter in f'"\r\n{missing}':
        raise error(f"the delimiter must be one character other than missch, not {delimiter!r}")

    cells = _Cells(os.fspath(path), missing)
    try:
        with open(path, encoding="utf-8-sig", newline="") as file:
            header = list(itertools.islice(file, max(header_lines, 0)))
            cells.read(_rows(file, len(header) + 1, delimiter))
    except OSError as cause:
        raise error(f"cannot read {cells.name}: {cause.strerror}", PARSE_ERROR) from cause
    except UnicodeDecodeError as cause:
        raise error(f"{cells.name} is not UTF-8 text; save it as UTF-8", PARSE_ERROR) from cause
    except csv.Error as cause:
        raise error(f"{cells.name}, {cause}", PARSE_ERROR) from cause

    headings = header[-1].rstrip(delimiter + " \r\n").count(delimiter) + 1 if header else 1
    values, is_word = cells.matrices(headings)
    width = values.shape[1]
    declared = _declared_types(type_spec, width) if type_spec else None
    symbolic = np.asarray(is_word.any(axis=0))
    for column in np.flatnonzero(symbolic).tolist():
        if declared is None or not declared[column]:
            cells.check_words(column, values[:, column], is_word[:, column], declared is not None)
        elif (numbers := ~is_word[:, column] & (values[:, column] != MISSING_VALUE)).any():
            raise cells.fault(int(numbers.argmax()), column, "a number stands among words")

    outputs = _response_columns(response_start, response_end, width)
    features = [column for column in range(width) if column not in outputs]
    if not features:
        raise error(f"{cells.name} has no column but the response; is the delimiter {delimiter!r}?")
    for row, column in np.argwhere(values[:, outputs] == MISSING_VALUE)[:1].tolist():
        raise cells.fault(row, outputs[column], "the response is missing")

    categorical = symbolic.copy() if declared is None else declared
    responses = values[:, outputs]
    if declared is None and len(outputs) == 1:
        categorical[outputs] = (responses == np.rint(responses)).all()
    # Labels beyond 2**24 stay in float64, where they cannot run together.
    if not categorical[outputs].any() or (responses.astype(np.float32) == responses).all():
        responses = responses.astype(np.float32)
    order = features + outputs
    return Table(
        values[:, features].astype(np.float32, order="C"),
        responses if outputs else None,
        categorical[order],
        symbolic[order],
        list(cells.codes),
    )


def _rows(file: Iterable[str], first_line: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Yield the line number and the cells of each row that has any."""
    for number, line in enumerate(file, first_line):
        if _COMMENT.match(line):
            continue
        # As in OpenCV, runs of spaces separate cells too, though only where the delimiter does not.
        by_spaces = delimiter == " " or delimiter not in line
        text, separator = (line.strip(), " ") if by_spaces else (line, delimiter)
        if '"' in text or by_spaces:
            try:
                row = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
            except csv.Error as cause:
                raise csv.Error(f"line {number}: {cause}") from cause
        else:
            row = text.split(separator)
        if any(map(str.strip, row)):
            yield number, row


class _Cells:
    """A file's cells as numbers, with each word replaced by its code."""

    def __init__(self, name: str, missing: str) -> None:
        self.name = name
        self.codes: dict[str, int] = {}
        self._gaps = ("", missing)
        self._lines = array("q")
        self._values = array("d")
        self._word_positions = array("q")

    def read(self, rows: Iterable[tuple[int, list[str]]]) -> None:
        """Take in the rows, which must be equally long."""
        width = None
        for number, row in rows:
            self._lines.append(number)
            width = width or len(row)
            if len(row) != width:
                raise self.fault(
                    -1,
                    min(len(row), width),
                    f"this line has {len(row)} cells, but line {self._lines[0]} has {width}; "
                    "check the delimiter and headerLineCount",
                )
            for cell in row:
                try:
                    self._values.append(float(cell))
                except ValueError:
                    self._add_text(cell.strip())

    def _add_text(self, text: str) -> None:
        if text in self._gaps:
            self._values.append(MISSING_VALUE)
        else:
            self._word_positions.append(len(self._values))
            self._values.append(self.codes.setdefault(text, len(self.codes) + 1))

    def matrices(self, headings: int) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """The values and which of them are words, less any empty columns past the headings."""
        if not self._lines:
            raise error(f"{self.name} has no data after its header lines", PARSE_ERROR)
        values = np.frombuffer(self._values).reshape(len(self._lines), -1)
        is_word = np.zeros(values.shape, np.bool_)
        is_word.flat[self._word_positions] = True
        for row, column in np.argwhere(~(np.abs(values) <= MISSING_VALUE))[:1].tolist():
            raise self.fault(row, column, f"{values[row, column]} is not a finite float32")
        used = np.flatnonzero((values != MISSING_VALUE).any(axis=0))
        width = max(int(used.max(initial=0)) + 1, headings)
        return values[:, :width], is_word[:, :width]

    def check_words(
        self, column: int, values: NDArray[np.float64], is_word: NDArray[np.bool_], ordered: bool
    ) -> None:
        """Refuse a column's words unless they are plainly the names of categories."""
        rows = np.flatnonzero(is_word)
        codes, firsts = np.unique(values[rows], return_index=True)
        words = list(self.codes)
        has_numbers = (values[~is_word] != MISSING_VALUE).any()
        spellings: dict[str, str] = {}
        for first, code in sorted(zip(firsts.tolist(), codes.tolist(), strict=True)):
            word = words[int(code) - 1]
            plain = unicodedata.normalize("NFKC", word).casefold().strip(".*\0")
            earlier = spellings.setdefault(plain, word)
            if mark := next((mark for mark in _OTHER_DELIMITERS if mark in word), None):
                problem = f"holds {mark!r}; pass that as the delimiter, or write numbers as 1234.5"
            elif ordered or has_numbers:
                problem = "is not a number; a header needs headerLineCount, and a gap missch"
            elif re.search(r"\d", word) and not re.search(r"[^\W\d]", word):
                problem = "is not a plain number; for a category, use varTypeSpec"
            elif earlier != word and len(plain) > 1:  # "A" and "a" are common class names.
                problem = f"looks like {earlier!r}; if they are two categories, use varTypeSpec"
            else:
                continue
            raise self.fault(int(rows[first]), column, f"{word!r} {problem}")

    def fault(self, row: int, column: int, problem: str) -> error:
        """An error at a cell, placed as an editor would count."""
        place = f"line {self._lines[row]}, column {column + 1}"
        return error(f"{self.name}, {place}: {problem}", PARSE_ERROR)


def _response_columns(start: int, end: int, width: int) -> list[int]:
    if start < -1:
        return []
    start = width - 1 if start == -1 else start
    end = start + 1 if end < 0 else end
    if not start < end <= width:
        raise error(f"the responses, columns {start} up to {end}, are not among the file's {width}")
    return list(range(start, end))


def _declared_types(spec: str, width: int) -> NDArray[np.bool_]:
    """Whether each column is categorical, by a specification such as "ord[0-3,5]cat[4]"."""
    spec = "".join(spec.split())
    if spec in ("ord", "cat"):
        return np.full(width, spec == "cat")
    if not re.fullmatch(f"(?:{_TYPE_GROUP})+", spec):
        raise error(f"varTypeSpec must look like 'ord[0-3,5]cat[4]', but is {spec!r}")
    categorical, mentions = np.zeros(width, np.bool_), np.zeros(width, np.intp)
    for kind, spans in re.findall(_TYPE_GROUP, spec):
        for span in spans.split(","):
            first, _, last = span.partition("-")
            columns = slice(int(first), int(last or first) + 1)
            if columns.stop > width:
                raise error(f"varTypeSpec names column {span}, but the file has {width} columns")
            categorical[columns] = kind == "cat"
            mentions[columns] += 1
    for column in np.flatnonzero(mentions != 1)[:1].tolist():
        raise error(f"varTypeSpec must name column {column} once, not {mentions[column]} times")
    return categorical
