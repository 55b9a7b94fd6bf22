"""k-means, PCA and the anomaly detector, against scikit-learn and SciPy."""

import numpy as np
import pytest
from scipy import stats
from sklearn import cluster, decomposition, metrics

from mlviz.data.dataset import Dataset
from mlviz.learn.anomaly import best_log_epsilon
from mlviz.models.anomaly import Detector
from mlviz.models.k_means import KMeans, silhouettes
from mlviz.models.pca import PCA
from mlviz.models.trials import working_remedies
from tests.models.case import Case

KINDS = ["plain", "duplicates", "constant", "offset", "wide"]
each_kind = pytest.mark.parametrize("kind", KINDS)

CASES = [
    Case(KMeans(), "unlabelled", "k", (2, 3, 5)),
    Case(PCA(), "unlabelled", "k", (1, 2, 3)),
    Case(Detector(0.005), "anomalies", "epsilon", (1e-4, 1e-3, 1e-2)),
]


def examples(X):
    return Dataset.of(X, np.zeros(len(X))).without_labels()


def table(kind, seed):
    rng = np.random.default_rng(seed)
    m, n = (12, 20) if kind == "wide" else (60, 4)
    X = rng.normal(size=(m, n)) @ rng.normal(size=(n, n))
    if kind == "duplicates":
        X[30:] = X[:30]
    if kind == "constant":
        X[:, 1] = 0.1
    return X + 1e6 if kind == "offset" else X


@each_kind
@pytest.mark.parametrize("steps", [1, 100])
def test_k_means_takes_lloyds_steps(kind, steps):
    for seed in range(5):
        X = table(kind, seed)
        fit = KMeans(3, tuple(X[:3].ravel()), steps).fit(examples(X))
        theirs = cluster.KMeans(3, init=X[:3], n_init=1, max_iter=steps, tol=0).fit(X)
        assert fit.learned.own[-1] == pytest.approx(theirs.cluster_centers_, abs=1e-7)
        assert np.array_equal(fit.predict(X), theirs.labels_)
        assert fit.costs[-1] == pytest.approx(theirs.inertia_ / len(X))
        assert (np.diff(fit.costs) <= 1e-12).all()
        centred = X - X.mean(axis=0)
        assert silhouettes([fit])[0] == pytest.approx(
            metrics.silhouette_score(centred, theirs.labels_), abs=1e-6
        )


def test_a_tie_goes_to_the_first_centre_and_an_empty_cluster_keeps_its_centre():
    fit = KMeans(3, (0, 2, 50), steps=1).fit(examples([0, 1, 2]))
    assert fit.learned.own[-1].ravel().tolist() == [0.5, 2, 50]
    assert "empty-cluster" in fit.findings


@pytest.mark.parametrize("init", ["random", "spread"])
def test_k_may_be_above_the_number_of_examples(init):
    fit = KMeans(7, init=init).fit(examples([[0.1, 1], [0.1, 1], [0.1, 1], [2, 3], [4, 0]]))
    assert fit.stop == "converged" and fit.costs[-1] == pytest.approx(0)
    assert [changes["k"] for changes in working_remedies(fit, "empty-cluster")] == [3]


def test_the_quick_grid_is_the_scores_of_its_rows():
    X = table("plain", 0)
    fit = KMeans(4, scale=True).fit(examples(X))
    x, y = np.linspace(-3, 3, 7), np.linspace(-2, 2, 5)
    rows = np.array([[across, up, *X[0, 2:]] for up in y for across in x])
    quick = fit.learned.grid_scores(x, y, X[0], fit.steps)
    assert quick == pytest.approx(fit.learned.scores(rows, fit.steps))


@each_kind
def test_pca_is_scikit_learns(kind):
    for seed in range(5):
        X = table(kind, seed)
        fit = PCA(2).fit(examples(X))
        every = decomposition.PCA(svd_solver="full").fit(X)
        theirs = decomposition.PCA(2, svd_solver="full").fit(X)
        rebuilt = theirs.inverse_transform(theirs.transform(X))
        assert fit.learned.explained == pytest.approx(every.explained_variance_ratio_, abs=1e-9)
        assert fit.learned.components == pytest.approx(theirs.components_, abs=1e-7)
        assert fit.learned.transform(X) == pytest.approx(theirs.transform(X), abs=1e-6)
        assert fit.costs[0] == pytest.approx(((X - rebuilt) ** 2).sum(axis=1).mean())


@each_kind
def test_scaled_pca_is_that_of_standardised_features(kind):
    X = np.tile(table(kind, 0), (1 if kind == "wide" else 150, 1))  # several blocks of rows
    deviation = np.where(np.ptp(X, axis=0) > 0, X.std(axis=0, ddof=1), 1)
    standardised = (X - X.mean(axis=0)) / deviation
    theirs = decomposition.PCA(2, svd_solver="full").fit_transform(standardised)
    ours = PCA(2, scale=True).fit(examples(X)).learned.transform(X)
    assert np.allclose(ours, theirs, atol=1e-6)


def test_pca_keeps_all_components_if_k_is_above_their_number():
    X = table("wide", 0)
    learned = PCA(50, scale=True).fit(examples(X)).learned
    assert len(learned.components) == 12 and learned.rebuilt(X) == pytest.approx(X)


@pytest.mark.parametrize("kind", ["plain", "duplicates", "offset"])
def test_the_densities_are_scipys(kind):
    X = table(kind, 1)
    separate = stats.norm(X.mean(axis=0), X.std(axis=0)).logpdf(X).sum(axis=1)
    full = stats.multivariate_normal(X.mean(axis=0), np.cov(X.T, ddof=0)).logpdf(X)
    for covariance, expected in [("diagonal", separate), ("full", full)]:
        fit = Detector(1e-4, covariance).fit(examples(X))
        assert -fit.scores(X) == pytest.approx(expected) and not fit.findings
        assert np.array_equal(fit.predict(X), expected < np.log(1e-4))


@pytest.mark.parametrize(("kind", "covariance"), [("constant", "diagonal"), ("wide", "full")])
def test_a_singular_covariance_is_reported_and_flags_what_departs_from_it(kind, covariance):
    X = table(kind, 0)
    fit = Detector(1e-30, covariance).fit(examples(X))
    assert "singular-covariance" in fit.findings
    assert not fit.predict(X).any() and fit.predict(X + 0.01 * np.eye(X.shape[1])[1]).all()


def test_no_threshold_has_a_higher_f1_than_the_one_chosen():
    for seed in range(10):
        rng = np.random.default_rng(seed)
        y = (np.arange(30) < 5).astype(int)
        log_p = rng.integers(-8, 0, 30) - 3.0 * y  # with many ties
        best = max(metrics.f1_score(y, log_p <= level) for level in set(log_p))
        assert metrics.f1_score(y, log_p < best_log_epsilon(log_p, y)) == pytest.approx(best)
