"""Bytes -> text."""

import chardet

from mlviz.data.limits import MOST_BYTES
from mlviz.errors import InputError

# A short list, because a table holds too few words to tell many encodings apart.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252")


def decode(content: bytes) -> str:
    found = chardet.detect(content, max_bytes=MOST_BYTES, include_encodings=ENCODINGS)
    if found["encoding"] is None:
        raise InputError("It is not a text file.")
    return content.decode(found["encoding"], errors="replace")
