"""Telling one drawing from another. Built-in data with edits counts as a drawing here."""

from mlviz.live.request import Values

DRAWING = "drawing:"
EARLIER = f"{DRAWING}earlier"
"""The key for an earlier stage of a drawing. So going Back takes no point off the shelf."""

Shelf = dict[str, Values]


def key_for(drawing: Values, shelf: Shelf, last: str) -> str:
    """Find a drawing's key on the shelf. `last` is the key of what its page showed before."""
    kept = {key: each for key, each in shelf.items() if key.startswith(DRAWING) and key != EARLIER}
    if last in kept and _continues(drawing, kept[last]):
        return last
    later_stages = [key for key in kept if _continues(kept[key], drawing)]
    for key in later_stages:
        if kept[key]["edits"] == drawing["edits"]:
            return key
    return EARLIER if later_stages else new_key(shelf)


def new_key(shelf: Shelf) -> str:
    """Make a key that is higher than any on the shelf, so that the menu lists them in order."""
    highest = max(map(number_of, shelf), default=0)
    return f"{DRAWING}{highest + 1}"


def number_of(key: str) -> int:
    """Return the number in a drawing's key, or 0 if it has none."""
    number = key.removeprefix(DRAWING)
    return int(number) if number.isdecimal() and len(number) < 9 else 0


def _continues(later: Values, earlier: Values) -> bool:
    """Say whether one drawing is the other, with or without more edits."""
    if later.get("dataset") != earlier.get("dataset"):
        return False
    return f"{later.get('edits')};".startswith(f"{earlier.get('edits')};")
