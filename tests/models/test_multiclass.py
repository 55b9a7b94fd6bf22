import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.svm import SVC

from mlviz.models.logistic import Logistic
from mlviz.models.multiclass import OneVsAll, OneVsOne
from mlviz.models.predictor import Predictor
from mlviz.models.svm import SVM
from tests.models.case import Case
from tests.support import data_of

THEIRS = LogisticRegression(solver="newton-cholesky", tol=1e-12)
NEWTON, GAUSSIAN = Logistic(lam=1, optimizer="newton"), SVC(gamma=0.5, tol=1e-8)
CASES = [
    Case(OneVsAll(NEWTON), "classes", "scale", (False, True), lambda: OneVsRestClassifier(THEIRS)),
    Case(
        OneVsOne(SVM("gaussian")), "classes", "scale", (True,), lambda: OneVsOneClassifier(GAUSSIAN)
    ),
]


def test_probabilities_and_votes_are_scikit_learns():
    data = data_of("multiclass?dataset=iris")
    each, pairs = (Predictor(kind(Logistic(lam=1)).fit(data)) for kind in (OneVsAll, OneVsOne))
    expected = OneVsRestClassifier(THEIRS).fit(data.X, data.y).predict_proba(data.X)
    assert each.predict_proba(data.X) == pytest.approx(expected, abs=1e-6)
    expected = OneVsOneClassifier(THEIRS).fit(data.X, data.y).decision_function(data.X)
    assert pairs.decision_function(data.X) == pytest.approx(expected, abs=1e-6)
