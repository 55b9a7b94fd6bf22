"""Bytes -> text."""

import re

import chardet

from mlviz.data.limits import MOST_BYTES
from mlviz.errors import InputError
from mlviz.words import say

_LINE_BEYOND_ASCII = re.compile(rb"(?m)^[^\n\0\x80-\xff]*+[\0\x80-\xff].*\n?")


def encoding_of(content: bytes) -> str:
    """Ask chardet, showing it only the lines that are not plain ASCII, if there are any.

    Rows of digits read alike in most encodings, and would drown a short header.
    """
    telling_lines = b""
    if not content.isascii() or b"\0" in content:  # far quicker than a search in vain
        telling_lines = b"".join(_LINE_BEYOND_ASCII.findall(content))
    encoding = chardet.detect(telling_lines or content, max_bytes=MOST_BYTES)["encoding"]
    if encoding is None:
        raise InputError(say("It is not a text file."))
    return encoding


def decode(content: bytes, encoding: str = "") -> str:
    """Give the text with no byte order mark, and with \\n at the end of each line."""
    text = content.decode(encoding or encoding_of(content), errors="replace")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
