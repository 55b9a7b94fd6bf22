"""Built-in data's names in the visitor's language. Links, results and models keep the English."""

from mlviz.words import say


class TranslatedName(str):
    """A name as it is shown, which remembers what it is called in every language."""

    key: str


def shown(text: str, key: str) -> str:
    """Return a name as it is shown, which remembers its untranslated key."""
    if text == key:
        return key
    name = TranslatedName(text)
    name.key = key
    return name


def translated(name: str) -> str:
    """Translate a name of mlviz's own. A user's is never translated."""
    return shown(say(name), name)


def key_of(name: str) -> str:
    """Give the name by which a link, a result or `scene.model` knows a feature or a class."""
    return name.key if isinstance(name, TranslatedName) else name
