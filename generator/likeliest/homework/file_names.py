"""A file name for each student that is safe on any system."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


def file_names(ids: Iterable[str]) -> dict[str, str]:
    """The id itself, if every file system takes it and tells it from the rest; else part, and a hash."""

    def folded(name: str) -> str:
        return unicodedata.normalize("NFKC", name).casefold()

    stems = {id_: re.sub(r"[^\w-]+", "_", id_).strip("_-")[:40] for id_ in ids}
    uses = Counter(map(folded, stems))
    names = {}
    for id_, stem in stems.items():
        if stem != id_ or uses[folded(id_)] > 1 or _RESERVED_ON_WINDOWS.fullmatch(folded(stem)):
            stem = f"{stem or 'id'}+{hashlib.sha256(id_.encode()).hexdigest()[:12]}"  # no plain id has a +
        names[id_] = f"{stem}.html"
    return names
