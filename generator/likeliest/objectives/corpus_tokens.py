"""Splitting text into tokens. `js/models/corpus_tokens.ts` is the port.

A token is a word in lower case, a line break, or any other single character with its marks.
Scripts that use no spaces, such as Chinese and Thai, are therefore split into characters.
"""

import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache

import regex

SPLITTER = 2  # weights say which one made their vocabulary

# Thai to Myanmar; Khmer; the Tai scripts; Chinese, Japanese and Yi, with their full-width forms.
_UNSPACED = (
    r"\u0e00-\u109f\u1780-\u17ff\u1950-\u19ff\u1a20-\u1aaf\u2e80-\ua4cf\uf900-\ufaff\uff00-\uffef"
    r"\U00020000-\U0003ffff"
)
_LETTER = rf"(?:[[\p{{L}}\p{{Nd}}]--[{_UNSPACED}]]\p{{M}}*)"
_JOINER = r"[\u200c\u200d]"  # part of the spelling in Persian and in Indian scripts
_WORD = rf"{_LETTER}(?:{_JOINER}?{_LETTER}){{0,31}}"
_BREAKS = r"\n\r\x85\u2028\u2029"
# Spaces, and what has no shape: controls, zero-width marks, halves of a surrogate pair.
_BLANKS = r"\x00-\x20\x7f-\xa0\u1680\u2000-\u200f\u2028-\u202f\u205f-\u206f\u3000\ud800-\udfff\ufeff"
_PLAIN = r"[A-Za-z]{1,32}+(?=[ \n,.])"  # the commonest kind of word, found in half the time
_TOKEN = regex.compile(
    rf"({_PLAIN}|{_WORD}(?:['’]{_WORD})?)|([{_BREAKS}][{_BLANKS}]*)|[^{_BLANKS}]\p{{M}}*", regex.VERSION1
)
# Soft hyphens and glyph styles; and marks past the thirtieth in a row, which are slow to put in order.
_IGNORED = regex.compile(r"[\xad\ufe00-\ufe0f]")
_PILED = regex.compile(r"(\p{M}{30})\p{M}+")

_NO_SPACE_AFTER = regex.compile(rf"[\n{_UNSPACED}\-—(\[“‘]")
_NO_SPACE_BEFORE = regex.compile(rf"[\n{_UNSPACED}\-—.,:;!?%)\]”’،؛؟।॥]")


def split_tokens(text: str) -> Iterator[str]:
    @cache  # most words are repeats
    def fold(word: str) -> str:
        return unicodedata.normalize("NFC", word.lower()).replace("’", "'")

    for match in _TOKEN.finditer(unicodedata.normalize("NFC", _PILED.sub(r"\1", _IGNORED.sub("", text)))):
        word, line_break = match.groups()
        yield fold(word) if word else "\n" if line_break else match[0]


def join_tokens(tokens: Iterable[str]) -> str:
    """Tokens as readable text: spaces between words, none around Chinese or before a full stop."""

    def hugs(pattern: regex.Pattern[str], token: str) -> bool:
        return bool(pattern.fullmatch(regex.sub(r"(?<=.)\p{M}+", "", token)))

    parts: list[str] = []
    for token in tokens:
        if parts and not (hugs(_NO_SPACE_AFTER, parts[-1]) or hugs(_NO_SPACE_BEFORE, token)):
            parts.append(" ")
        parts.append(token)
    return "".join(parts)
