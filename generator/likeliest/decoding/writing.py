"""Tables back to rows and files."""

import csv
import io
import json
import re
from typing import Any

from likeliest.decoding.layouts import COLUMNS
from likeliest.decoding.reading import VERSION
from likeliest.decoding.table import SPACES, Table, in_bulk

# CSV loses white space in a token, and a spreadsheet runs what starts like a formula.
_SAFE_IN_CSV = re.compile(f"(?![-=+@－＝＋＠])[^\0-\x1f\ud800-\udfff{SPACES}]+")


def rows_of(table: Table) -> list[tuple[Any, ...]]:
    """What `table_from_rows` takes: with a reward, where the table has any."""
    rows = zip(table.prefixes(), table.p.tolist(), table.rest.tolist(), strict=True)
    return [
        (tokens[:-1], tokens[-1], p, table.rewards[node]) if table.rewards else (tokens[:-1], tokens[-1], p)
        for node, (tokens, p, is_rest) in enumerate(rows)
        if tokens and not is_rest
    ]


def needs_json(table: Table) -> bool:
    """Whether CSV would fail to bring the table back unchanged."""
    texts = [*table.tokens[1:], *(each for each in table.rewards or [] if isinstance(each, str))]
    return table.source is not None or not all(map(_SAFE_IN_CSV.fullmatch, texts))


def _columns(table: Table) -> list[str]:
    return [*COLUMNS, "reward"] if table.rewards else [*COLUMNS]


@in_bulk()
def write_table(table: Table) -> tuple[str, str]:
    """The text to save, and its file extension: "csv" where that is safe, else "json"."""
    return (write_json(table), "json") if needs_json(table) else (_write_csv(table), "csv")


def _write_csv(table: Table) -> str:
    file = io.StringIO()
    rows = ((" ".join(prefix), *rest) for prefix, *rest in rows_of(table))
    csv.writer(file, lineterminator="\n").writerows([_columns(table), *rows])
    text = file.getvalue()
    return text if text.isascii() else f"\ufeff{text}"  # Excel takes UTF-8 only with this mark


def write_json(table: Table) -> str:
    compact = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
    columns = _columns(table)
    listed = (zip(columns, row[:-1] if row[-1] is None else row, strict=False) for row in rows_of(table))
    rows = ",\n".join(compact(dict(row)) for row in listed)
    source = "" if table.source is None else f'"source":{compact(table.source)},'
    return f'{{"version":{VERSION},{source}"rows":[\n{rows}\n]}}\n'
