r"""Splitting English or Chinese text into tokens. `js/models/corpus_tokens.ts` is the port.

A token is a word in lower case, a line break, or any other single character, such as a Chinese one.
Characters are listed by code point: `\w` and `\s` differ between languages and Unicode versions.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache

# Digits; Latin, with its accents; Greek and Cyrillic. Their case pairs and compositions are frozen.
_LETTER = r"[0-9A-Za-z\xc0-\xd6\xd8-\xf6\xf8-\u024f\u0300-\u036f\u0388-\u03ce\u0400-\u04ff\u1e00-\u1eff]"
_BREAKS = r"\n\r\x85\u2028\u2029"
# Spaces, and what has no shape: controls, zero-width marks, emoji styles, halves of a surrogate pair.
_BLANKS = (
    r"\x00-\x20\x7f-\xa0\xad\u2000-\u200f\u2028-\u202f\u205f-\u206f\u3000\ud800-\udfff\ufe00-\ufe0f\ufeff"
)
_TOKEN = re.compile(rf"({_LETTER}{{1,32}}(?:['’]{_LETTER}{{1,32}})?)|([{_BREAKS}][{_BLANKS}]*)|[^{_BLANKS}]")

_UNSPACED = r"\n\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff\-—"
_NO_SPACE_AFTER = re.compile(rf"[{_UNSPACED}(\[“‘]")
_NO_SPACE_BEFORE = re.compile(rf"[{_UNSPACED}.,:;!?%)\]”’]")


def split_tokens(text: str) -> Iterator[str]:
    @cache  # most words are repeats
    def fold(word: str) -> str:
        return unicodedata.normalize("NFC", word).lower().replace("’", "'")

    for match in _TOKEN.finditer(text):
        word, line_break = match.groups()
        yield fold(word) if word else "\n" if line_break else match[0]


def join_tokens(tokens: Iterable[str]) -> str:
    """Tokens as readable text: spaces between words, none around Chinese or before a full stop."""
    parts: list[str] = []
    for token in tokens:
        if parts and not (_NO_SPACE_AFTER.fullmatch(parts[-1]) or _NO_SPACE_BEFORE.fullmatch(token)):
            parts.append(" ")
        parts.append(token)
    return "".join(parts)
