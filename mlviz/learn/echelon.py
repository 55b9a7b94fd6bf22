from mlviz.learn.numerics.echelon import EPSILON, echelon, shortest
from mlviz.learn.numerics.echelon import Triangle as Folded

__all__ = ["EPSILON", "Folded", "echelon", "shortest"]
