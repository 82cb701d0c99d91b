import sys
import webbrowser
from pathlib import Path
from typing import Annotated

import typer

from likeliest.errors import InputError
from likeliest.paths import INSTALLED, PUBLIC


def build(
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder for the site.", show_default=False)
    ] = PUBLIC,
    retrain: Annotated[bool, typer.Option("--retrain", help="Train every model again.")] = False,
    zip_: Annotated[
        bool, typer.Option("--zip", help="Also pack the site as likeliest.zip, inside it.")
    ] = False,
    tables: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A folder of CSV or JSON tables to offer as presets.")
    ] = None,
    lessons: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="A folder of your own Markdown lessons, with their tables."),
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A Hugging Face model to run in the page, by name or folder."),
    ] = None,
    base_url: Annotated[
        str | None, typer.Option(metavar="URL", help="Where the site will be hosted, for links and QR codes.")
    ] = None,
    open_: Annotated[bool, typer.Option("--open", help="Open the site in a browser.")] = False,
) -> None:
    """Bring the reference results up to date, and render the site."""
    import zipfile

    from likeliest.files import write_folder
    from likeliest.homework.privacy import refuse_keys
    from likeliest.publish import reference
    from likeliest.publish.model import site_model
    from likeliest.publish.packing import zipped
    from likeliest.publish.site import site_files

    refuse_keys(out)
    if not INSTALLED:
        reference.refresh(retrain)
    elif retrain:
        raise InputError(
            "--retrain rewrites the reference results, so it works only in a clone of Likeliest."
        )

    files = site_files(base_url, tables, lessons, None if model is None else site_model(model))
    if zip_:
        in_one_folder = {f"likeliest/{name}": content for name, content in files.items()}
        files["likeliest.zip"] = zipped(in_one_folder, zipfile.ZIP_DEFLATED)
    write_folder(out, files)

    front_page = out.resolve() / "index.html"
    print(f"The site is ready: {front_page}", file=sys.stderr)
    if zip_:
        print(f"To hand out: {front_page.with_name('likeliest.zip')}", file=sys.stderr)
    if open_:
        webbrowser.open(front_page.as_uri())
