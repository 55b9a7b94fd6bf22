from sklearn.linear_model import LogisticRegression, Ridge

from mlviz.models.network import Network
from tests.models.case import Case

EXACT = {"layers": (), "lam": 2, "scale": False, "optimizer": "bfgs"}
CASES = [
    Case(Network(steps=60, keep=(0, 5, 20)), "binary", "alpha", (0.01, 0.1)),
    Case(Network((5,), "relu", steps=60, batch_size=32), "classes", "layers", ((3,), (4, 2))),
    Case(Network((3,), optimizer="lbfgs", steps=30), "regression", "lam", (0, 1)),
    Case(Network(**EXACT), "binary", "lam", (1, 3), lambda: LogisticRegression(C=0.5, tol=1e-9)),
    Case(Network(**EXACT), "regression", "lam", (1, 3), lambda: Ridge(2)),
]
