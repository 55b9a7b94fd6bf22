"""Bytes -> text."""

import chardet

from mlviz.data.limits import MOST_BYTES
from mlviz.errors import InputError
from mlviz.words import say


def encoding_of(content: bytes) -> str:
    encoding = chardet.detect(content, max_bytes=MOST_BYTES)["encoding"]
    if encoding is None:
        raise InputError(say("It is not a text file."))
    return encoding


def decode(content: bytes, encoding: str = "") -> str:
    text = content.decode(encoding or encoding_of(content), errors="replace")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
