from mlviz.models.terms import MOST_CELLS, Terms, term_count

__all__ = ["MOST_CELLS", "Terms", "term_count"]
