"""One table of tests for all the models."""

from dataclasses import FrozenInstanceError, replace
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from mlviz import models
from mlviz.data.dataset import Dataset
from mlviz.errors import InputError
from mlviz.models import training
from mlviz.models.frames import is_linear, parameters_of
from mlviz.models.predictor import Predictor
from mlviz.progress import watched_by
from mlviz.scenes.workings import working

MODULES = [path.stem for path in sorted(Path(__file__).parent.glob("test_*.py"))]
CASES = [
    case
    for name in MODULES
    if name != "test_contract"
    for case in getattr(import_module(f"tests.models.{name}"), "CASES", ())
]
each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: repr(case.model)[:70])


def rows(task, seed=0, m=90):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(m, 3)) * [1, 2, 0.5] + [0, 1, -1]
    score = X @ [1.5, -0.5, 1] + 1.5 + rng.normal(size=m)
    if task == "regression":
        return Dataset.of(X, score)
    if task == "anomalies":
        squared_distances = (((X - [0, 1, -1]) / [1, 2, 0.5]) ** 2).sum(axis=1)
        return Dataset.of(X, squared_distances > 5, classes=["normal", "odd"])
    if task == "unlabelled":
        return Dataset.of(X, score).without_labels()
    cuts, names = ([0], "ab") if task == "binary" else ([-1, 1], "abc")
    return Dataset.of(X, np.digitize(score, cuts), classes=list(names))


def test_every_model_has_a_case():
    tested = {type(case.model).__module__.rpartition(".")[2] for case in CASES}
    files = Path(models.__file__).parent.glob("*.py")
    assert {path.stem for path in files if "    def fit(self, train" in path.read_text("utf-8")} - {
        "contract"
    } <= tested


@each_case
def test_a_model_is_a_frozen_value(case):
    assert {case.model: 1}[replace(case.model)]
    with pytest.raises(FrozenInstanceError):
        setattr(case.model, case.setting, case.values[0])


@each_case
def test_a_fit_scores_every_record_and_is_the_same_each_time(case):
    train, new = rows(case.task), rows(case.task, 1, 7)
    fit = training.fit(case.model, train)
    assert fit.stop in ("converged", "max-steps") and len(fit.costs) in (0, len(fit.steps))
    assert (np.diff(fit.steps) > 0).all() and np.isfinite(fit.costs).all()
    scores = fit.learned.scores(new.X, np.arange(len(fit.steps)))
    assert scores.shape[:2] == (len(fit.steps), 7) and np.isfinite(scores).all()
    assert np.allclose(scores[-1], fit.scores(new.X), rtol=1e-4, atol=1e-5)
    assert np.array_equal(fit.scores(new.X), training.fit(case.model, train).scores(new.X))
    assert np.allclose(fit.scores(new.X[:1]), fit.scores(new.X)[:1], rtol=1e-4, atol=1e-5)
    lines = working(fit.learned, fit, new.X[0], len(fit.steps) - 1)
    assert lines and all(lines)
    if fit.is_supervised:
        guess = 1 - np.bincount(train.y).max() / train.m if train.classes else train.y.var()
        assert fit.error(train) < 0.8 * guess


@pytest.mark.parametrize("case", [case for case in CASES if case.task != "unlabelled"])
def test_it_predicts_in_the_datas_own_terms(case):
    train, new = rows(case.task), rows(case.task, 1, 200)
    model = Predictor(training.fit(case.model, train))
    said = model.predict(new.X.tolist())
    assert said.shape == (200,) and hasattr(model, "decision_function") == bool(train.classes)
    if hasattr(model, "predict_proba"):
        chances = model.predict_proba(new.X)
        assert np.allclose(chances.sum(axis=1), 1)
        assert (model.classes_[chances.argmax(axis=1)] == said).all()
    if case.reference and train.classes:
        theirs = case.reference().fit(train.X, train.labels(train.y)).predict(new.X)
        assert (said == theirs).mean() >= 0.99
    elif case.reference:
        assert np.allclose(said, case.reference().fit(train.X, train.y).predict(new.X), atol=1e-4)


@each_case
def test_a_run_over_a_setting_gives_what_single_fits_do(case):
    train = rows(case.task)
    fits = training.over(case.model, case.setting, case.values, train)
    for value, fit in zip(case.values, fits, strict=True):
        alone = training.fit(replace(case.model, **{case.setting: value}), train)
        assert fit.model == alone.model
        assert np.allclose(fit.scores(train.X), alone.scores(train.X), rtol=1e-3, atol=5e-3)


@each_case
def test_work_grows_with_the_rows_and_is_refused_before_it_starts(case, monkeypatch):
    train = rows(case.task)
    k, ticks = len(train.classes), []
    assert 0 < case.model.work(100, 3, k) < case.model.work(100_000, 3, k)
    monkeypatch.setattr(training, "MOST_WORK", training.work_of(case.model, train) / 2)
    with watched_by(ticks.append), pytest.raises(InputError, match="Too large"):
        training.fit(case.model, train)
    assert not ticks


@each_case
def test_a_model_that_declares_itself_linear_scores_by_its_theta(case):
    train = rows(case.task)
    fit = training.fit(case.model, train)
    if is_linear(fit.learned):
        (theta,) = parameters_of(fit.learned, np.array([len(fit.steps) - 1]))
        assert fit.scores(train.X) == pytest.approx(theta[0] + train.X @ theta[1:], abs=1e-6)
