"""Bytes as a classic script, the one kind of file that a page opened from file:// may load."""

import base64
import gzip
import json


def packed(name: str, content: bytes) -> dict[str, bytes]:
    """The asset that js/shell/assets.ts reads back as `loadPacked(name)`."""
    text = base64.b64encode(gzip.compress(content, compresslevel=6, mtime=0)).decode()
    return {f"{name}.packed.js": f'likeliestPacked({json.dumps(name)},"{text}")\n'.encode()}
