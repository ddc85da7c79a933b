"""Frames and arrays as SQLite tables, on a private connection."""
from __future__ import annotations

import datetime
import decimal
import json
import math
import numbers
import sqlite3
import struct
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from . import load

Cell = None | int | float | str | bytes
Result = TypeVar("Result")


def cell(value: object) -> Cell:
    """A Python value as SQLite stores it."""
    if isinstance(value, (str, bytes)):
        return value
    if value is None or value is pd.NA or value is pd.NaT:
        return None
    if isinstance(value, (numbers.Integral, np.bool_)) and -2**63 <= int(value) < 2**63:
        return int(value)
    if isinstance(value, (datetime.timedelta, np.timedelta64)):
        return float(pd.Timedelta(value) / pd.Timedelta(seconds=1))
    if isinstance(value, (numbers.Real, decimal.Decimal)):
        return float(value)
    if isinstance(value, (datetime.datetime, np.datetime64)):
        return _date(str(pd.Timestamp(value).to_datetime64().astype("datetime64[ms]")))
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, (datetime.time, pd.Interval, pd.Period)):
        return str(value)
    raise TypeError(f"each argument must be a string, a number or a date, not {type(value).__name__!r}; convert or drop its column")


def cells(column: pd.Series) -> list[Cell]:
    """A column as SQLite stores it, which makes NULL of NaN."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        names = [*cells(pd.Series(column.cat.categories)), None]  # the code of NULL is -1
        return [names[code] for code in column.cat.codes.tolist()]
    if column.dtype.kind == "M":
        return _dates(pd.to_datetime(column))
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "bif":
        return list(column.tolist())
    return [value if type(value) is str else cell(value) for value in column.tolist()]


def _dates(column: pd.Series) -> list[Cell]:
    """A time in another zone than UTC keeps its offset, so that its hour and weekday are the local ones."""
    local, utc = (times.dt.tz_localize(None).to_numpy("datetime64[ms]") for times in (column, pd.to_datetime(column, utc=True)))
    offsets = ((local - utc) / np.timedelta64(1, "m")).tolist()
    return [
        f"{text}{'+' if offset > 0 else '-'}{abs(offset) // 60:02.0f}:{abs(offset) % 60:02.0f}" if abs(offset) > 0 else _date(text)
        for text, offset in zip(np.datetime_as_string(local).tolist(), offsets)
    ]


def _date(text: str) -> Cell:
    """numpy's text of a time, as SQLite writes it and without the parts that are 0."""
    return None if text == "NaT" else text.removesuffix(".000").removesuffix("T00:00:00").replace("T", " ")


def json_rows(columns: Mapping[str, pd.Series]) -> list[str]:
    """Each row as a JSON object, which has no limit on its columns, as a function's arguments have."""
    def finite(value: Cell) -> Cell:
        if isinstance(value, float):
            return None if math.isnan(value) else max(-sys.float_info.max, min(value, sys.float_info.max))
        return value

    return [json.dumps(dict(zip(columns, map(finite, row)))) for row in zip(*map(cells, columns.values()))]


_NULL, _INTEGER, _FLOAT, _TEXT, _BLOB = range(5)
_FEW_CATEGORIES, _FRAME_CELLS, _FRAME_BYTES = 1000, 2**19, 2**26


def _packed(value: Cell) -> bytes:
    if value is None:
        return struct.pack("<q", _NULL)
    if isinstance(value, int):
        return struct.pack("<qq", _INTEGER, value)
    if isinstance(value, float):
        return struct.pack("<qd", _FLOAT, value)
    content = value.encode() if isinstance(value, str) else value
    return struct.pack("<qq", _TEXT if isinstance(value, str) else _BLOB, len(content)) + content


def _packed_column(column: pd.Series) -> list[bytes | memoryview]:
    """Numbers go as they are. Any other column goes as its values and a code for each row."""
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "bif":
        form, dtype = (_FLOAT, "<f8") if column.dtype.kind == "f" else (_INTEGER, "<i8")
        return [struct.pack("<q", form), np.ascontiguousarray(column.to_numpy(), dtype).data]
    if isinstance(column.dtype, pd.CategoricalDtype):
        used = column.array if len(column.array.categories) <= _FEW_CATEGORIES else column.array.remove_unused_categories()
        codes, values = used.codes, cells(used.categories.to_series())
    elif isinstance(column.dtype, pd.StringDtype):
        codes, texts = column.array.factorize()
        values = texts.tolist()
    else:
        codes, values = np.arange(len(column)), cells(column)
    return [struct.pack("<qq", _NULL, len(values)), *map(_packed, values), codes.astype("<i8").data]


def _frames(columns: Mapping[str, pd.Series]) -> Iterator[tuple[bytes]]:
    """The rows in the BLOBs that internal/table/frame reads. There is always one."""
    rows, size, first = len(next(iter(columns.values()))), max(1, _FRAME_CELLS // len(columns)), 0
    while True:
        parts: list[bytes | memoryview] = [struct.pack("<qq", min(size, rows - first), len(columns))]
        for name, column in columns.items():
            parts += [struct.pack("<q", len(name.encode())), name.encode(), *_packed_column(column if rows <= size else column.iloc[first:first + size])]
        if size > 1 and sum(map(len, parts)) > _FRAME_BYTES:  # as long texts could pass SQLite's limit for a BLOB
            size = max(1, min(size, rows) // 8)
            continue
        yield (b"".join(parts),)
        if (first := first + size) >= rows:
            return


@contextmanager
def table(columns: Mapping[str, pd.Series]) -> Iterator[sqlite3.Connection]:
    """A connection of its own with the functions, for which those columns are the source t."""
    with closing(sqlite3.connect(":memory:", check_same_thread=False)) as connection:
        load(connection)
        if len({name.encode().lower() for name in columns}) < len(columns):
            raise ValueError("SQLite cannot hold these columns, as two names differ only in their case; rename one")
        if columns:
            connection.executescript("PRAGMA page_size = 65536; CREATE TABLE t (tree_frame)")
            connection.executemany("INSERT INTO t VALUES (?)", _frames(columns))
        yield connection


def query(connection: sqlite3.Connection, sql: str, *parameters: Cell) -> list[Any]:
    """The rows of a statement. What the functions refuse is a ValueError."""
    try:
        return _interruptibly(connection, lambda: connection.execute(sql, parameters).fetchall())
    except sqlite3.OperationalError as error:
        raise ValueError(str(error)) from None


def _interruptibly(connection: sqlite3.Connection, work: Callable[[], Result]) -> Result:
    """Python notices Ctrl-C only between its own steps, so the statement runs on another thread."""
    if threading.current_thread() is not threading.main_thread() or not threading.main_thread().is_alive():
        return work()  # Ctrl-C cannot come here, and once the main thread has ended no other may start
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(work)
        try:
            while not wait([running], timeout=0.1).done:
                pass
        finally:
            while not running.done():  # a statement that is just starting forgets an interrupt
                connection.interrupt()
                wait([running], timeout=0.02)
        return running.result()
