"""Files as archives, and as classic scripts: the one kind that a page opened from file:// may load."""

import base64
import gzip
import io
import json
import zipfile
from collections.abc import Mapping
from pathlib import Path

LICENSES = "licenses/"  # assets under this name go into licenses.txt


def packed(name: str, content: bytes) -> dict[str, bytes]:
    """The asset that js/shell/assets.ts reads back as `loadPacked(name)`."""
    text = base64.b64encode(gzip.compress(content, compresslevel=6, mtime=0)).decode()
    return {f"{name}.packed.js": f'likeliestPacked({json.dumps(name)},"{text}")\n'.encode()}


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
