"""A lecture in Markdown -> one offline deck of playable scenes. docs/lectures.md has the format."""

from mlviz.lecture.decks import course, deck
from mlviz.lecture.slides import read

__all__ = ["course", "deck", "read"]
