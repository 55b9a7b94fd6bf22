"""What the user tells the reader. Each part is a setting, and an empty one is worked out."""

from dataclasses import dataclass

from mlviz.words import later

SEPARATORS = {
    "tab": later("Tabs"),
    ";": later("Semicolons"),
    ",": later("Commas"),
    "|": later("Bars"),
    "aligned": later("Runs of spaces or tabs"),
    "space": later("Spaces"),
}
"""In order of preference, when two fit a file equally well."""

DECIMALS = {".": later("Point: 1,234.5"), ",": later("Comma: 1.234,5")}
HEADERS = {"true": later("Names in the first row"), "false": later("No names")}
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": later("Western (Windows-1252)"),
    "cp1250": later("Central European (Windows-1250)"),
    "iso8859-2": later("Central European (ISO 8859-2)"),
    "cp1251": later("Cyrillic (Windows-1251)"),
    "koi8-r": later("Cyrillic (KOI8-R)"),
    "cp1253": later("Greek (Windows-1253)"),
    "cp1254": later("Turkish (Windows-1254)"),
    "cp1255": later("Hebrew (Windows-1255)"),
    "cp1256": later("Arabic (Windows-1256)"),
    "cp1257": later("Baltic (Windows-1257)"),
    "cp874": later("Thai (Windows-874)"),
    "gb18030": later("Simplified Chinese (GBK)"),
    "big5": later("Traditional Chinese (Big5)"),
    "cp932": later("Japanese (Shift-JIS)"),
    "euc_jp": later("Japanese (EUC-JP)"),
    "cp949": later("Korean (EUC-KR)"),
    "mac-roman": later("Western (Mac)"),
}
"""Those on the menu. Any other that Python knows can be named."""

KEEPS = {
    "summaries": later("Totals, averages and footers, as rows"),
    "comments": later("Rows that are commented out"),
    "stand-ins": later("Values such as −999, as numbers"),
    "strays": later("Words among numbers, as text"),
    "spellings": later("Yes and yes, as two labels"),
    "hidden": later("Hidden columns"),
    "merged": later("Merged cells, as gaps"),
    "fractions": later("A cell shown as 12%, as 0.12"),
}
NO_PART = "none"  # as the setting `part`: no column names the parts


@dataclass(frozen=True)
class Reading:
    separator: str = ""
    decimal: str = ""
    encoding: str = ""
    skip: str = ""
    header: str = ""
    sheet: str = ""
    keep: tuple[str, ...] = ()


UNTOLD = Reading()


def check_separator(text: str) -> str:
    """Accept a separator's name, or one character that could stand between cells."""
    if not text or text in SEPARATORS:
        return text
    if len(text) > 1 or text.isalnum() or text in '"\r\n\0':
        raise ValueError(text)
    return text


def check_encoding(text: str) -> str:
    """Return the name of a text encoding, or raise ValueError if it is not one."""
    try:
        b"1,2\n".decode(text or "ascii", errors="replace")
    except LookupError:
        raise ValueError(text) from None
    if "puny" in text.lower():  # made for host names, and takes quadratic time
        raise ValueError(text)
    return text


def check_skip(text: str) -> int:
    """Return the number of lines to skip, or raise ValueError if it is not one."""
    lines = int(text or 0)
    if not 0 <= lines < 1_000_000:
        raise ValueError(text)
    return lines
