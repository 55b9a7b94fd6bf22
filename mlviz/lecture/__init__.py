"""A lecture in Markdown -> one offline deck of playable scenes. docs/lectures.md has the format.

`lifting` takes out formulas and notes, `markup` reads the Markdown that is left, `blocks` and
`arranging` group it into `slides`, and `decks` runs their scenes.
"""

from mlviz.lecture.decks import course, deck, published
from mlviz.lecture.slides import read

__all__ = ["course", "deck", "published", "read"]
