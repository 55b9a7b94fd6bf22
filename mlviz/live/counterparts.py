"""Python that fits the same model in scikit-learn, with λ, C and σ converted."""

from typing import Any

from mlviz.models.contract import Fit, Model
from mlviz.models.lasso import Lasso
from mlviz.models.logistic import Logistic
from mlviz.models.mapped import Mapped
from mlviz.models.multiclass import OneVsAll, OneVsOne
from mlviz.models.ridge import Ridge
from mlviz.models.softmax import Softmax
from mlviz.models.svm import SVM
from mlviz.words import say

EXACTLY = "tol=1e-10, max_iter=100_000"  # scikit-learn stops much sooner by default
MODULES = {
    "linear_model": ("Lasso", "LinearRegression", "LogisticRegression", "Ridge"),
    "multiclass": ("OneVsOneClassifier", "OneVsRestClassifier"),
    "preprocessing": ("FunctionTransformer", "PolynomialFeatures", "StandardScaler"),
    "svm": ("SVC",),
}


def counterpart_code(fit: Fit[Any]) -> list[str]:
    """Return the lines of a function `in_scikit_learn`, or none if there is no such model."""
    model = fit.model
    estimator = _estimator(model, len(fit.train.classes))
    if not estimator or isinstance(fit.learned, Mapped):
        return []
    steps = []
    degree = getattr(model, "degree", 1)
    if degree > 1 and not isinstance(model, SVM):
        steps.append(f"PolynomialFeatures({degree}, include_bias=False),")
    if getattr(model, "scale", False):
        why = say("mlviz divides by the sample deviation")
        steps.append("StandardScaler(),")
        steps.append(f"FunctionTransformer(lambda Z: Z * ((m - 1) / m) ** 0.5),  # {why}")
    steps.append(f"{estimator},")

    summary = say("Fit the same model in scikit-learn, to the same training examples.")
    if fit.stop != "converged":
        summary = say("Find in scikit-learn the optimum that this run stopped short of.")
    y = "train.labels(train.y)" if fit.train.classes else "train.y"
    return [
        "def in_scikit_learn():",
        f'    """{summary}"""',
        "    from sklearn.pipeline import make_pipeline",
        *_imports("".join(steps)),
        "",
        "    train = scene.frames.fit.train",
        "    m = train.m",
        "    model = make_pipeline(",
        *(f"        {step}" for step in steps),
        "    )",
        f"    return model.fit(train.X, {y})",
    ]


def _estimator(model: Model, classes: int) -> str:
    """Write the estimator that minimises the same cost, or return "" if there is none."""
    if getattr(model, "penalised", ()):
        return ""
    match model:
        case Ridge(lam=0) | Lasso(lam=0) if not classes:
            return "LinearRegression()"
        case Ridge():
            return f"Ridge(alpha={model.lam!r})"
        case Lasso() if not classes:
            return f"Lasso(alpha={model.lam!r} / m, {EXACTLY})"
        case Logistic(lam=0) | Lasso(lam=0) | Softmax(lam=0):
            return f'LogisticRegression(C=float("inf"), {EXACTLY})'
        case Lasso():
            return f'LogisticRegression(C=1 / {model.lam!r}, l1_ratio=1, solver="saga", {EXACTLY})'
        case Softmax() if classes == 2:  # it has two θ, and scikit-learn only their difference
            return f"LogisticRegression(C=2 / {model.lam!r}, {EXACTLY})"
        case Logistic() | Softmax():
            return f"LogisticRegression(C=1 / {model.lam!r}, {EXACTLY})"
        case SVM():
            return _svc(model)
        case OneVsAll() | OneVsOne():
            base = _estimator(model.model, 2)
            strategy = "OneVsRest" if isinstance(model, OneVsAll) else "OneVsOne"
            return base and f"{strategy}Classifier({base})"
    return ""


def _svc(model: SVM) -> str:
    kernels = {
        "linear": 'kernel="linear"',
        "gaussian": f'kernel="rbf", gamma=1 / (2 * {model.sigma!r} ** 2)',
        "polynomial": f'kernel="poly", degree={model.degree}, gamma=1, coef0={model.offset!r}',
    }
    if model.kernel not in kernels:
        return ""
    return f"SVC(C={model.c!r}, {kernels[model.kernel]}, tol=1e-8)"


def _imports(code: str) -> list[str]:
    lines = []
    for module, names in MODULES.items():
        used = [name for name in names if f"{name}(" in code]
        if used:
            lines.append(f"    from sklearn.{module} import {', '.join(used)}")
    return lines
