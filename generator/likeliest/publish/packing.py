"""Files as archives, and as classic scripts: the one kind that a page opened from file:// may load."""

import base64
import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path

LICENSES = "licenses/"  # assets under this name go into licenses.txt


def packed(name: str, content: bytes, strategy: int = zlib.Z_DEFAULT_STRATEGY) -> dict[str, bytes]:
    """The asset that js/shell/assets.ts reads back as `loadPacked(name)`."""
    gzip = zlib.compressobj(6, wbits=31, strategy=strategy)
    text = base64.b64encode(gzip.compress(content) + gzip.flush()).decode()
    # In a comment, since a browser would keep a second copy of a string for as long as it keeps the script.
    return {f"{name}.packed.js": f"likeliestPacked({json.dumps(name)},()=>{{/*{text}*/}})\n".encode()}


def zipped(files: Mapping[str, bytes], compression: int = zipfile.ZIP_STORED) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as out:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)  # undated, so the same files give the same bytes
            entry.external_attr = 0o100644 << 16
            out.writestr(entry, content, compression)
    return archive.getvalue()


def unzipped(path: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
