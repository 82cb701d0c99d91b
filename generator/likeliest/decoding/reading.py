"""Tables from CSV, from JSON, and from rows in memory."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any

from likeliest.decoding import sheets
from likeliest.decoding.building import Listed, build
from likeliest.decoding.problem import Problem, Values, clip
from likeliest.decoding.table import MAX_BYTES, SPACES, Table, in_bulk, spell

VERSION = 1
COLUMNS = {
    "prefix": ["prefix", "prefixes", "前缀", "context", "上文"],
    "token": ["token", "tokens", "next token", "词元", "下一个词元", "next"],
    "probability": ["probability", "probabilities", "概率", "条件概率", "prob", "p"],
}

_LARGEST = 1e300  # so that no sum of weights overflows
_DECIMAL = "([+-]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+))(?:[eE]([+-]?[0-9]{1,4}))?"
_NUMBER = re.compile(f"{_DECIMAL}(?:[{SPACES}]*(?:(%)|/[{SPACES}]*{_DECIMAL}))?")
_PLAIN = re.compile(r"[0-9](?:\.[0-9]+)?(?:e-[0-9]{1,4})?")  # the usual case, which needs no checks
_TO_ASCII = {0x2212: "-"} | {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
_SPACE = re.compile(f"[{SPACES}]+")


def load_table(path: str | PathLike[str], *, encoding: str = "utf-8", normalize: bool = False) -> Table:
    with Path(path).open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    _check_size(len(content))
    return _parse(sheets.text_from(content, encoding), normalize)


def read_table(text: str, *, normalize: bool = False) -> Table:
    """A table from the text of a CSV or JSON file."""
    _check_size(len(text.encode(errors="surrogatepass")))
    return _parse(text, normalize)


def table_from_rows(
    rows: Iterable[tuple[Sequence[str], str, float | str]], *, normalize: bool = False
) -> Table:
    """A table from (prefix, token, probability) rows, such as (["A"], "0", 0.51)."""
    return build(_checked_rows(rows, normalize), "row", normalize)


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Problem("too_large", {"limit": MAX_BYTES // 10**6})


def _parse(text: str, normalize: bool) -> Table:
    text = sheets.tidy_lines(text)
    if not text.strip(SPACES):
        raise Problem("no_rows")
    if re.match(rf"[{SPACES}]*(\{{|\[[{SPACES}]*[\[\]{{])", text):
        return _read_json(text.lstrip("\ufeff"), normalize)
    return build(_csv_rows(text, normalize), "line", normalize)


def read_probability(value: object, place: Values, normalize: bool) -> float:
    """A number, or text such as 0.6, "0,6", 60% or 3/5."""
    number = float("nan")
    if isinstance(value, str):
        if _PLAIN.fullmatch(value):
            return float(value)
        text = value.strip(SPACES)
        if not text:
            raise Problem("no_probability", place)
        if normalize and re.fullmatch("[1-9][0-9]{0,2},[0-9]{3}", text):
            raise Problem("ambiguous_number", place | {"text": text})
        if match := _NUMBER.fullmatch(text if text.isascii() else text.translate(_TO_ASCII)):
            digits, exponent, percent, divisor_digits, divisor_exponent = match.groups()
            # A percentage moves the point, since dividing by 100 would round a second time.
            number = _scaled(digits, int(exponent or 0) - (2 if percent else 0))
            if divisor_digits:
                number /= _scaled(divisor_digits, int(divisor_exponent or 0)) or float("nan")
        if not abs(number) <= _LARGEST:
            raise Problem("bad_probability", place | {"text": clip(spell(_SPACE.split(text)))})
    elif isinstance(value, float | Real) and not isinstance(value, bool):
        number = float(value)
    if not abs(number) <= _LARGEST:
        raise Problem("not_a_number", place)
    if number < 0:
        raise Problem("negative_probability", place)
    return abs(number)  # never -0


def _scaled(digits: str, exponent: int) -> float:
    return float(f"{digits.replace(',', '.')}e{exponent}")


def _csv_rows(text: str, normalize: bool) -> Iterator[Listed]:
    start, separator, named = sheets.find_header(text, COLUMNS)
    if len(named) < 2:
        raise Problem("no_header")
    records = sheets.records(text, start, separator)
    header = next(records)
    columns = []
    for column, names in COLUMNS.items():
        if (at := sheets.locate(header, column, names)) is None:
            raise Problem("missing_column", {"line": header[0], "column": column})
        columns.append(at)
    prefix_at, token_at, probability_at = columns
    fewest, most = max(columns) + 1, len(header[1])
    in_percent = re.search("[%％]", header[1][probability_at])
    for line, cells in records:
        if len(cells) < fewest:
            raise Problem("too_few_cells", {"line": line})
        if len(cells) > most and "".join(cells[most:]).strip(SPACES):
            raise Problem("too_many_cells", {"line": line})
        prefix, token = cells[prefix_at].strip(SPACES), cells[token_at].strip(SPACES)
        if not token:
            raise Problem("empty_token", {"line": line})
        # Most prefixes are already as `spell` writes them.
        if "  " in prefix or '"' in prefix or not prefix.isprintable():
            prefix = spell(_SPACE.split(prefix))
        probability = cells[probability_at].strip(SPACES)
        if in_percent and re.fullmatch("[0-9.,]+", probability):
            probability += "%"
        yield line, prefix, token, read_probability(probability, {"line": line}, normalize)


def _checked_rows(rows: Iterable[tuple[Any, Any, Any]], normalize: bool) -> Iterator[Listed]:
    for number, (prefix, token, probability) in enumerate(rows, 1):
        kinds = {type(token), *map(type, prefix)} if isinstance(prefix, list | tuple) else {object}
        if not all(issubclass(kind, str) for kind in kinds):
            raise Problem("row_shape", {"row": number})
        yield number, spell(prefix), token, read_probability(probability, {"row": number}, normalize)


@in_bulk()
def _read_json(text: str, normalize: bool) -> Table:
    def integer(digits: str) -> float:
        return int(digits) if len(digits) < 16 else float(digits)  # as in JavaScript, a long one rounds

    def refuse(constant: str) -> None:
        raise Problem("bad_json", {"detail": f"{constant} is not a JSON number"})

    try:
        document = json.loads(text, parse_int=integer, parse_constant=refuse)
    except json.JSONDecodeError as error:
        raise Problem("bad_json", {"line": error.lineno, "detail": error.msg}) from None
    except RecursionError:
        raise Problem("bad_json", {"detail": "nested too deeply"}) from None
    document = _fields(document)
    version = document.get("version", VERSION)
    if version not in (VERSION, str(VERSION)) or version is True:
        raise Problem("json_version")
    if isinstance(document.get("rows"), list):
        rows: Any = (map(_fields(row).get, COLUMNS) for row in document["rows"])
        table = table_from_rows(rows, normalize=normalize)
        table.source = document.get("source")
        return table
    if "table" in document:
        return build(_notebook_rows(_fields(document["table"]), normalize), None, normalize)
    raise Problem("json_shape")


def _fields(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _notebook_rows(table: dict[str, Any], normalize: bool) -> Iterator[Listed]:
    first, following = table.get("first"), table.get("next")
    if not (isinstance(first, list) and isinstance(following, list) and len(first) == len(following)):
        raise Problem("notebook_shape")
    for index, (probability, row) in enumerate(zip(first, following, strict=True)):
        if not isinstance(row, list):
            raise Problem("notebook_shape")
        yield 0, "", _letters(index), read_probability(probability, {}, normalize)
        for digit, probability in enumerate(row):
            yield 0, _letters(index), str(digit), read_probability(probability, {}, normalize)


def _letters(index: int) -> str:
    """A to Z, then AA, AB and so on."""
    return (_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
