"""The HTML that a slide may hold. nh3 removes all else, so nothing runs and nothing is fetched."""

import re

import nh3

from mlviz.lecture.lifting import STAND_IN

TAGS = {
    *("p", "div", "span", "center", "aside", "blockquote", "br", "hr", "pre", "a", "img"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "figure", "figcaption", "details", "summary"),
    *("b", "strong", "i", "em", "u", "s", "del", "ins", "mark", "small", "big", "font"),
    *("sub", "sup", "code", "kbd", "tt", "var", "samp", "cite", "q", "abbr", "ruby", "rt"),
    *("ul", "ol", "li", "dl", "dt", "dd"),
    *("table", "caption", "thead", "tbody", "tfoot", "tr", "th", "td"),
}
_ATTRIBUTES = {
    "*": {"align", "class", "hidden", "style", "title"},
    "a": {"href"},
    "font": {"color"},
    "img": {"alt", "src"},
    "ol": {"start"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
}
_STYLES = {"color", "text-align", "font-weight", "font-style", "max-width", "flex-grow"}
_CLASS = re.compile(r"columns|column|pause|footnotes?|[a-z][a-z\d]{0,2}")  # short ones colour code


def _allowed_value(tag: str, attribute: str, value: str) -> str | None:
    """Return what an attribute keeps of its value, or None to remove it."""
    is_data = value.lstrip().lower().startswith("data:")
    if attribute == "src" and not value.startswith("data:image/"):
        return None
    if attribute == "href" and is_data:
        return None
    if attribute == "class":
        return " ".join(filter(_CLASS.fullmatch, value.split())) or None
    return STAND_IN.sub("", value)


_CLEANER = nh3.Cleaner(
    tags=TAGS,
    attributes=_ATTRIBUTES,
    attribute_filter=_allowed_value,
    filter_style_properties=_STYLES,
    url_schemes={"http", "https", "mailto", "ftp", "tel", "data"},
    link_rel=None,
)


def clean(html: str) -> str:
    """Keep the harmless HTML, with every element closed and no empty paragraph."""
    return re.sub(r"<(p|li|aside)>\s*</\1>\n?", "", _CLEANER.clean(html)).strip()
