"""mlviz.check against code that was written without it."""

import os

import numpy as np
import pandas as pd
import pytest

import mlviz
from tests.homework import student
from tests.homework.student import cost_of, descend, gradient_of, ones, printed, rows
from tests.support import check_scene

SEEDS = range(int(os.environ.get("HOMEWORK_SEEDS", "2")))
PAGES = {"linear": "linear-regression", "logistic": "logistic-regression"}
SHARED = ["missing-m", "penalised-bias", "whole-lambda", "wrong-sign", "missing-penalty", "unknown"]
GRADIENT_SLIPS = [
    *((kind, slip) for kind in PAGES for slip in [*SHARED, "unpenalised-weight", "missing-half"]),
    ("logistic", "signed-labels"),
    ("logistic", "missing-sigmoid"),
]
COST_SLIPS = [
    *((kind, slip) for kind in PAGES for slip in [*SHARED, "penalty-in-error"]),
    *(("linear", slip) for slip in ("missing-half", "square-of-sum")),
    *(("logistic", slip) for slip in ("signed-labels", "log-base")),
]
NETWORK = "neural-network?layers=3&activation=sigmoid&optimizer=gd&alpha=0.8&lam=2&scale=false"
each_kind = pytest.mark.parametrize("kind", PAGES)


def link(kind, more="&alpha=0.1&lam=2"):
    return f"{PAGES[kind]}?scale=false{more}"


def verdict(*args, **work):
    result = mlviz.check(*args, **work).result
    if result["verdict"] == "unclear":
        return "unclear", result["argument"]
    assert (result["verdict"] == "right") == (result["slip"] is None)
    return result["slip"], result["step"]


def run(kind, data, *slip, alpha=0.1, lam=2, steps=40, start=None, **how):
    X = ones(data[0])
    start = np.zeros(X.shape[1]) if start is None else start
    return descend(gradient_of(kind, *slip), X, data[1], start, alpha, lam, steps, **how)


def parting(theirs, right):
    return int((~np.isclose(theirs, right, rtol=1e-9, atol=1e-13)).any(axis=1).argmax())


@pytest.mark.parametrize(("kind", "slip"), GRADIENT_SLIPS)
def test_a_slip_in_a_gradient_is_named_from_the_function_and_from_its_history(kind, slip):
    for seed in SEEDS[: 1 + len(SEEDS) // 3] if slip == "unknown" else SEEDS:
        data = rows(kind, seed)
        history = run(kind, data, slip)
        expected = slip, parting(history, run(kind, data))
        assert verdict(link(kind), data, gradient=gradient_of(kind, slip)) == expected
        assert verdict(link(kind), data, history=history) == expected
        assert verdict(link(kind), data, history=printed(history, ".5g"))[0] == slip


@pytest.mark.parametrize(("kind", "slip"), COST_SLIPS)
def test_a_slip_in_a_cost_is_named(kind, slip):
    for seed in SEEDS:
        data = rows(kind, seed, raw=seed % 2 and slip != "unknown")
        assert verdict(link(kind), data, cost=cost_of(kind, slip)) == (slip, None)


@each_kind
def test_slips_of_the_penalty_show_though_the_link_has_none(kind):
    for raw in (False, True):
        for slip in ("penalised-bias", "whole-lambda"):
            data = rows(kind, 0, raw=raw)
            assert verdict(PAGES[kind], data, gradient=gradient_of(kind, slip)) == (slip, None)
            assert verdict(PAGES[kind], data, cost=cost_of(kind, slip)) == (slip, None)
    unpenalised = gradient_of(kind, "missing-penalty")
    assert verdict(PAGES[kind], gradient=lambda t, X, y: unpenalised(t, X, y, 0)) == (None, None)


@each_kind
def test_two_slips_at_once_and_one_theta_at_a_time(kind):
    for seed in SEEDS:
        data, both = rows(kind, seed), ["penalised-bias", "whole-lambda"]
        for work in ({"gradient": gradient_of(kind, *both)}, {"history": run(kind, data, *both)}):
            assert mlviz.check(link(kind), data, **work).result["slips"] == both
        history = run(kind, data, one_at_a_time=True)
        assert verdict(link(kind), data, history=history) == ("one-at-a-time", 1)


@each_kind
def test_a_right_run_may_diverge_or_be_chaotic(kind):
    for seed in SEEDS:
        data = rows(kind, seed, raw=True)
        history = run(kind, data, steps=200)
        for each in (history, printed(history, ".4g"), printed(history, ".3f")):
            check_scene(scene := mlviz.check(link(kind), data, history=each))
            assert scene.result["verdict"] == "right", seed
        assert verdict(link(kind), data, cost_of(kind), gradient_of(kind)) == (None, None)


def test_steps_by_hand_carry_their_rounding():
    X, y, history = ones([[1], [2], [3]]), np.array([3, 5, 7]), [np.zeros(2)]
    for _ in range(4):
        history.append((history[-1] - 0.1 * gradient_of("linear")(history[-1], X, y, 0)).round(2))
    assert verdict("gradient-descent?dataset=three-points", history=history) == (None, None)
    history[3] = history[3] + [0, 0.1]
    assert verdict("gradient-descent?dataset=three-points", history=history) == ("unknown", 3)


@each_kind
def test_right_functions_in_any_style(kind):
    J, grad = cost_of(kind), gradient_of(kind)

    def columns(theta, X, y, lam):
        h = X @ theta if kind == "linear" else student.sigmoid(X @ theta)
        return (X.T @ (h - y) + lam * np.vstack([[0], theta[1:]])) / len(y)

    def single(f):
        return lambda *args: f(*(np.float32(each) for each in args))

    def pair(*args):
        return J(*args), grad(*args)

    for seed in SEEDS:
        data = rows(kind, seed, m=200, n=1 + seed % 3, raw=seed % 2)
        for g in (columns, single(grad), pair, lambda *args: grad(*args).tolist()):
            assert verdict(link(kind), data, gradient=g) == (None, None)
        for c in (J, single(J), pair, lambda *a: np.array([[J(*a)]]), lambda *a: round(J(*a), 3)):
            assert verdict(link(kind), data, cost=c) == (None, None)


def test_failures_are_explained_with_their_line():
    def raises(theta, X, y, lam):
        return X.T @ (X @ theta - y) / m  # noqa: F821

    def short(theta, X, y, lam):
        return (X.T @ (X @ theta - y))[1:]

    for f, slip, words in [(raises, "exception", "NameError"), (short, "wrong-shape", "(1,)")]:
        check_scene(scene := mlviz.check("gradient-descent", gradient=f))
        said = scene.result["explanation"]
        assert scene.result["slip"] == slip and words in said
        assert f"line {f.__code__.co_firstlineno + 1} of test_check.py" in said
    assert "returned nothing" in mlviz.check("perceptron", cost=lambda *a: None).notice.text


def test_the_links_start_and_schedule_are_obeyed():
    data, page = rows("logistic", 1), "logistic-regression?alpha=0.1&lam=2&start=1,-1,0.5"
    first = run("logistic", data, start=np.array([1, -1, 0.5]), steps=5)
    history = np.vstack([first, run("logistic", data, start=first[-1], alpha=0.5)[1:]])
    assert verdict(f"{page}&schedule=5:0.5", data, history=history) == (None, None)
    assert verdict(f"{page}&schedule=5:0.5", data, history=history[1:]) == (None, None)
    assert verdict(f"{page}&schedule=3:0.5", data, history=first) == ("ignored-schedule", 4)
    assert verdict(page, data, history=history) == ("unknown", 6)
    assert verdict(page, data, history=run("logistic", data)) == ("other-start", 0)
    assert verdict(page, data, history=[first[-1]] * 5) == ("same-row", 0)


def test_stochastic_descent_in_the_students_own_order():
    (X, y), rng, history = rows("linear", 0), np.random.default_rng(5), [np.zeros(3)]
    for i in rng.integers(0, 40, 30):
        history.append(history[-1] - 0.05 * (ones(X)[i] @ history[-1] - y[i]) * ones(X)[i])
    page = "gradient-descent?alpha=0.05&batch=single"
    assert verdict(page, (X, y), history=printed(history, ".4f")) == (None, None)
    history[7] = history[7] + 0.01
    assert verdict(page, (X, y), history=history) == ("unknown", 7)


def test_a_line_search_of_their_own_is_judged_by_where_it_ends():
    from scipy.optimize import minimize

    data = X, y = rows("logistic", 0)
    for slip in [(), ("penalised-bias",)]:
        history, f, g = [np.zeros(3)], cost_of("logistic", *slip), gradient_of("logistic", *slip)
        minimize(f, history[0], (ones(X), y, 2), jac=g, callback=history.append)
        found, _ = verdict("logistic-regression?optimizer=bfgs&lam=2", data, history=history)
        assert found == (*slip, None)[0]


def test_a_penalty_left_in_a_column_of_errors():
    data = X, y = rows("linear", 0)
    history = run("linear", data)
    for lam, expected in [(0, (None, None)), (2, ("penalty-in-error", 1))]:
        errors = [cost_of("linear")(theta, ones(X), y, lam) for theta in history]
        frame = pd.DataFrame(history, columns=["b", "w1", "w2"]).assign(train_error=errors)
        assert verdict(link("linear"), data, history=frame) == expected


@pytest.mark.parametrize(
    "slip", [None, "missing-m", "penalised-bias", "missing-slope", "whole-lambda", "wrong-sign"]
)
def test_networks(slip):
    for seed in SEEDS:
        f = student.network_of(3, slip, order="CF"[seed % 2])
        data = X, y = rows("logistic", seed)
        for page in (NETWORK, "backpropagation?layers=3&y=1,0"):
            assert verdict(page, gradient=f)[0] == slip, (seed, page)
        assert verdict("backpropagation?layers=3", data, gradient=f)[0] == slip
        assert verdict(f"{NETWORK}&dataset=iris", gradient=f) == (slip, slip and 1)
        in_cost = slip if slip in ("missing-m", "penalised-bias", "whole-lambda") else None
        assert verdict(NETWORK, data, cost=f)[0] == in_cost
        start = np.random.default_rng(seed).normal(0, 0.5, 13)
        history = descend(lambda *a, f=f: f(*a)[1], ones(X), y, start, 0.8, 2, 25)
        assert verdict(NETWORK, data, history=history) == (slip, slip and 1)
        assert verdict(NETWORK, data, history=printed(history, ".4f"))[0] == slip
        if seed == 0 and slip in (None, "penalised-bias"):
            assert verdict("neural-network?layers=3", gradient=f)[0] == (slip or "unclear")
        if seed == 0 and slip is None:
            page = "neural-network?lam=2&alpha=0.8"
            asked = mlviz.check(page, data, history=history).result["inferred"]
            assert asked == {
                "activation": "sigmoid",
                "optimizer": "gd",
                "scale": False,
                "layers": (3,),
            }


@pytest.mark.parametrize(
    "slip", [None, "wrong-sign", "frozen-bias", "missing-label", "doubled-update", "restarted-scan"]
)
def test_the_perceptron(slip):
    for seed in SEEDS:
        X, y = rows("logistic", seed)
        X = (3 * X).round() if seed % 3 == 1 else X
        history, right = (student.perceptron(ones(X), 2 * y - 1, s) for s in (slip, None))
        count = min(len(history), len(right))
        expected = slip, slip and parting(history[:count], right[:count])
        page = "perceptron?order=cyclic&eta=1&scale=false"
        assert verdict(page, (X, y), history=history) == expected, seed
        assert verdict(page, (X, y), history=printed(history, ".3f"))[0] == slip, seed


def test_the_perceptron_in_any_order_and_with_any_rounding():
    for seed in SEEDS:
        data = X, y = rows("logistic", seed)
        order = np.random.default_rng(seed).permutation(40)
        plain = student.perceptron(ones(X), 2 * y - 1, "sign-of-zero")
        mixed = student.perceptron(ones(X), 2 * y - 1, eta=0.5, order=order)
        for form in (".2f", ".4f", ".8f", ".3g", ".6g", ".12g"):
            for page, history in [("?order=cyclic", plain), ("?order=random&eta=0.5", mixed)]:
                found = verdict(f"perceptron{page}", data, history=printed(history, form))
                assert found == (None, None), (seed, form, page)
        assert verdict("perceptron", data, history=mixed) == ("unclear", "order")
        assert verdict("perceptron?order=cyclic&eta=0.5", data, history=mixed)[0] == "other-order"
    assert verdict("perceptron", history=np.zeros((4, 3))) == ("strict-mistake", 1)
    assert verdict("perceptron", cost=lambda w, X, y, lam: np.sum(np.sign(X @ w) != y))[0] is None
    assert verdict("perceptron", gradient=lambda w, X, y, lam: (y * (y * (X @ w) <= 0)) @ X) == (
        "wrong-sign",
        None,
    )


def test_a_pocket_with_one_vector_freezes():
    X, y = np.array([[1.0], [2], [3], [4]]), np.array([0, 0, 1, 1])
    page = "perceptron?algorithm=pocket&order=cyclic"
    assert verdict(page, (X, y), history=[[0, 0]] + [[-1, -1]] * 30)[0] == "greedy-pocket"


@pytest.mark.parametrize(
    "page",
    [
        "gradient-descent",
        "gradient-descent?alpha=0.3&steps=40",
        "gradient-descent?scale=true&start=1,2&schedule=8:0.3",
        "gradient-descent?batch=mini&holdout=0.2",
        "linear-regression?dataset=curve&degree=3&lam=1&optimizer=adam",
        "linear-regression?view=normal",
        "linear-regression?view=scaling&duplicate=true",
        "linear-regression?optimizer=cg",
        "regularization?view=decay&degree=2&penalised=3,4",
        "logistic-regression?optimizer=momentum&lam=1",
        "logistic-regression?dataset=credit",
        "perceptron?flip=0.1&algorithm=pocket",
        "perceptron?order=shuffled&scale=true&eta=0.3",
        "neural-network?steps=120",
        "neural-network?dataset=curve&activation=relu&batch_size=32&steps=60&lam=0.1&penalty=l1",
        "neural-network?optimizer=lbfgs&steps=20",
        "neural-network?view=digits&steps=5",
        "backpropagation?view=steps",
    ],
)
def test_the_history_that_a_page_exports_is_right(page, tmp_path):
    mlviz.run(page).save(path := tmp_path / "history.csv")
    check_scene(scene := mlviz.check(page, history=path))
    assert scene.result["verdict"] == "right"
    assert verdict(page, history=pd.read_csv(path)) == (None, None)
    with pytest.raises(mlviz.InputError):
        scene.save(path)


def test_bad_requests_are_refused_in_words():
    for page, work, words in [
        ("svm", {"history": [[0, 0]]}, "these pages"),
        ("gradient-descent", {}, "nothing to check"),
        ("gradient-descent", {"cost": 3.0}, "must be a function"),
        ("gradient-descent", {"history": -np.ones((3, 7))}, "needs 2"),
        ("gradient-descent", {"history": [[0, 0], [1]]}, "differ in length"),
        ("gradient-descent?theta_order=0,2", {"history": np.eye(2)}, "each number from 0 to 1"),
        ("gradient-descent", {"cost": max, "arguments": "X, y"}, "must list"),
        ("gradient-descent", {"history": [[0, 0]]}, "only a start"),
        ("gradient-descent", {"history": "no such file.csv"}, "cannot be read"),
        ("gradient-descent", {"history": [["a", "b"]]}, "rows of numbers"),
    ]:
        with pytest.raises(mlviz.InputError, match=words):
            mlviz.check(page, **work)


@each_kind
def test_on_raw_units_the_descent_drawn_goes_down_unless_a_rate_is_given(kind):
    X, y = rows(kind, 0)
    data, page, right = (50 + 20 * X, y), link(kind, ""), gradient_of(kind)

    def costs(scene):
        path = np.column_stack([v for n, v in scene.history.items() if n.startswith("theta")])
        return np.array([cost_of(kind)(theta, ones(data[0]), y, 0) for theta in path])

    for scene in (
        mlviz.check(page, data=data, gradient=right),
        mlviz.run(f"{page}&view=homework", data=data),
    ):
        assert (np.diff(costs(scene)) <= 0).all()
        assert "The picture is of gradient descent with α" in scene.result["explanation"]
    with np.errstate(all="ignore"):
        given = costs(mlviz.check(f"{page}&alpha=0.1", data=data, gradient=right))
    assert not (np.diff(given) <= 0).all()


def test_a_schedule_is_obeyed_on_raw_units_in_python_and_in_the_tab():
    X, y = rows("logistic", 0)
    data, page = (50 + 20 * X, y), link("logistic", "&schedule=3:0.0001")
    for scene in (
        mlviz.check(page, data=data, gradient=gradient_of("logistic")),
        mlviz.run(f"{page}&view=homework", data=data),
    ):
        assert "The picture is of gradient descent with α" not in scene.result["explanation"]
