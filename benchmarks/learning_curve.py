"""A learning curve, against scikit-learn's `learning_curve` on the same work.

Both get the same rows, one split into training and validation rows, and the same 20 sizes. At each
size both standardise the polynomial terms by that size's rows, fit ridge regression with λ = 0.1,
and measure the training and validation error. scikit-learn runs a pipeline of PolynomialFeatures,
StandardScaler and Ridge, and then the same without the first step, on terms made beforehand and not
timed. Its deviation divides by m where ours divides by m − 1, hence the last column. One thread.
"""

import numpy as np
from sklearn.linear_model import Ridge
from sklearn.model_selection import learning_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from benchmarks.timing import milliseconds, print_table
from mlviz.models.diagnosis import curves
from mlviz.scenes.bias_variance import TOPIC
from mlviz.scenes.bias_variance.study import study_of
from mlviz.settings import loading

CASES = [
    ("curve", 200, 5),
    ("curve", 2_000, 9),
    ("curve", 20_000, 9),
    ("curve", 200_000, 9),
    ("two-causes", 200, 8),
    ("two-causes", 20_000, 8),
]


def compare(dataset: str, size: int, degree: int) -> list[object]:
    s = TOPIC.read(f"dataset={dataset}&size={size}&degree={degree}&lam=0.1&holdout=0.4")
    study = study_of(s, loading.load(s, "regression"))
    train = study.train
    sizes = curves.training_sizes(study, 20)
    X, y = study.in_use.X, study.in_use.y
    split = [(np.arange(train.m), np.arange(train.m, len(y)))]
    powers = PolynomialFeatures(degree, include_bias=False)
    terms = powers.fit_transform(X)

    def ours() -> float:
        frames = curves.learning_curve(study, sizes)
        return curves.ErrorCurves.of(frames, study).validation[-1].error

    def theirs(premade: bool = False) -> float:
        model = make_pipeline(*[powers] * (not premade), StandardScaler(), Ridge(s.lam))
        inputs, scoring = terms if premade else X, "neg_mean_squared_error"
        scores = learning_curve(model, inputs, y, train_sizes=sizes, cv=split, scoring=scoring)[2]
        return float(-scores[-1, 0])

    mine, whole, premade = milliseconds(ours, theirs, lambda: theirs(premade=True))
    apart = f"{abs(ours() / theirs() - 1):.0e}"
    return [train.m, terms.shape[1], mine, whole, whole / mine, premade / mine, apart]


def main() -> None:
    header = ["Training rows", "Terms", "mlviz ms", "scikit-learn ms", "Times faster"]
    header += ["With its terms premade", "Last errors differ by"]
    print_table(header, (compare(*case) for case in CASES))
