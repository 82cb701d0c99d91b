import json
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option


def decode(
    table: Annotated[Path, Argument(metavar="TABLE", help="A CSV or JSON table.", show_default=False)],
    temperature: Annotated[
        float, Option(metavar="T", help="0 or more; 0 is greedy, or MAP per sequence.")
    ] = 1,
    scope: Annotated[
        Literal["token", "sequence"], Option(help="Apply temperature to each row, or to the joint.")
    ] = "token",
    top_k: Annotated[int | None, Option(metavar="K", help="Keep the K likeliest tokens of each row.")] = None,
    top_p: Annotated[float | None, Option(metavar="P", help="Keep the fewest tokens that reach P.")] = None,
    min_p: Annotated[float | None, Option(metavar="P", help="Keep what is P times the top or more.")] = None,
    typical_p: Annotated[float | None, Option(metavar="P", help="Keep typical tokens, up to P.")] = None,
    beam: Annotated[int, Option(metavar="B", help="The beam's width.")] = 2,
    length_penalty: Annotated[float, Option(metavar="A", help="Rank beams by log p / length^A.")] = 0,
    samples: Annotated[int, Option(metavar="N", help="How many sequences to draw.")] = 6000,
    seed: Annotated[str, Option(metavar="S", help="Digits, or any text, such as seat:17.")] = "20260928",
    rng: Annotated[Literal["lcg", "mt"], Option(help="The LCG, or the Mersenne Twister.")] = "lcg",
    normalize: Annotated[bool, Option("--normalize", help="Rescale rows of any sum to 1.")] = False,
    encoding: Annotated[str, Option(metavar="E", help="The file's encoding, such as gb18030.")] = "utf-8",
    as_json: Annotated[bool, Option("--json", help="Print every sequence and measure as JSON.")] = False,
) -> None:
    """Show what greedy, beam search, temperature and truncation do to a table's sequences."""
    from likeliest import decoding
    from likeliest.decoding.printing import readable

    report = decoding.decode(
        decoding.load_table(table, encoding=encoding, normalize=normalize),
        temperature=temperature,
        scope=scope,
        top_k=top_k,
        top_p=top_p,
        min_p=min_p,
        typical_p=typical_p,
        beam=beam,
        length_penalty=length_penalty,
        samples=samples,
        seed=seed,
        rng=rng,
    )
    if as_json:
        print(json.dumps(report.as_dict(), ensure_ascii=False, allow_nan=False, check_circular=False))
    else:
        print(readable(report))
