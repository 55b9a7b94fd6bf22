"""Both directions: wrong work is never right, and right work is never wrong."""

import os

import numpy as np
import pytest

import mlviz
from tests.homework import student
from tests.homework.student import cost_of, descend, gradient_of, ones, printed, rows

SEEDS = range(int(os.environ.get("HOMEWORK_SEEDS", "2")))
PAGES = {"linear": "linear-regression", "logistic": "logistic-regression"}
COARSE = [".0f", ".1f", ".2f", ".1g", ".3g"]
FINE = [".8f", ".6g", ".12g"]
AND = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([-1, -1, -1, 1])
each_kind = pytest.mark.parametrize("kind", PAGES)


def check(link, data=None, **work):
    return mlviz.check(link, data, **work).result


def run(kind, data, *slip, alpha=0.1, lam=0, steps=20, start=(0, 0, 0)):
    start = np.array(start, dtype=float)
    return descend(gradient_of(kind, *slip), ones(data[0]), data[1], start, alpha, lam, steps)


@pytest.mark.parametrize(
    ("link", "width"),
    [
        ("gradient-descent", 2),
        ("gradient-descent?batch=single&alpha=0.1", 2),
        ("gradient-descent?alpha=0.001", 2),
        ("linear-regression?optimizer=bfgs&dataset=line", 2),
        ("logistic-regression", 3),
        ("perceptron", 3),
        ("perceptron?algorithm=pocket&order=random", 3),
        ("backpropagation", 9),
    ],
)
def test_no_random_history_is_right(link, width):
    for seed in SEEDS:
        rng = np.random.default_rng(seed)
        for unit in (1, 0.1):
            history = rng.integers(-3, 4, (6, width)) * unit
            if seed % 2:
                history = history.cumsum(axis=0)
            if rng.random() < 0.7:
                history[0] = 0
            assert check(link, history=history.round(1))["verdict"] != "right", (seed, unit)


@pytest.mark.parametrize("link", ["logistic-regression?alpha=0.1", "perceptron"])
def test_made_up_numbers_get_no_question_about_settings(link):
    history = np.array([[0, 0, 0], [2, 1, 0], [3, 3, 2], [2, 5, 4], [4, 6, 3]])
    for unit in (1, 0.1):
        assert check(link, history=(history * unit).round(1))["verdict"] == "wrong"


@each_kind
def test_no_perturbed_history_is_right(kind):
    for seed in SEEDS:
        rng = np.random.default_rng(seed)
        data = rows(kind, seed)
        link = f"{PAGES[kind]}?scale=false&alpha=0.1&lam=0"
        for decimals in (0, 1, 2, 4):
            history = run(kind, data, steps=8).round(decimals)
            step = rng.integers(1, 9)
            history[step, rng.integers(3)] += rng.choice([-2, 2]) * 10.0**-decimals
            result = check(link, data, history=history.round(decimals))
            assert result["verdict"] != "right", (seed, decimals)


@each_kind
def test_no_slip_is_right_however_coarsely_it_is_printed(kind):
    for seed in SEEDS:
        data = rows(kind, seed)
        link = f"{PAGES[kind]}?scale=false&alpha=0.1&lam=2"
        for slip in ("penalised-bias", "missing-penalty"):
            for form in (".0f", ".1f", ".2f"):
                history = printed(run(kind, data, slip, lam=2), form)
                assert check(link, data, history=history)["verdict"] != "right", (seed, slip, form)


@each_kind
def test_a_right_history_is_never_wrong_and_is_right_with_enough_digits(kind):
    for seed in SEEDS:
        data = rows(kind, seed, raw=seed % 3 == 2)
        alpha = [0.1, 0.037, 0.00002][seed % 3]
        start = np.random.default_rng(seed).normal(size=3) if seed % 2 else np.zeros(3)
        history = run(kind, data, alpha=alpha, lam=2, start=start)
        bare = f"{PAGES[kind]}?scale=false&lam=2"
        stated = f"{bare}&alpha={alpha}&start={','.join(map(str, start))}"
        single = [part.astype(np.float32) for part in (ones(data[0]), data[1], start)]
        in_single = descend(gradient_of(kind), *single, alpha, 2, 20)
        for each in (history, in_single, *(printed(history, form) for form in FINE)):
            assert check(stated, data, history=each)["verdict"] == "right", seed
        for each in (np.trunc(history * 1e3) / 1e3, *(printed(history, form) for form in COARSE)):
            assert check(stated, data, history=each)["verdict"] != "wrong", (seed, each)
            assert check(bare, data, history=each)["verdict"] != "wrong", (seed, each)


@each_kind
def test_the_answer_to_the_question_settles_it(kind):
    data = X, y = rows(kind, 0)
    page = f"{PAGES[kind]}?scale=false"
    standardised = (X - X.mean(axis=0)) / X.std(axis=0), y
    scaled = run(kind, standardised if kind == "logistic" else data)
    for link, history, asked in [
        (page, run(kind, data, alpha=0.037), {"alpha": 0.037}),
        (page, run(kind, data, "missing-m", alpha=0.001), {"alpha": 0.04}),
        (f"{page}&alpha=0.1", run(kind, data, lam=5), {"lam": 5}),
        (f"{page}&alpha=0.1", run(kind, data, start=(1, 1, 1)), {"start": (1, 1, 1)}),
        (f"{page}&alpha=0.1", run(kind, data)[:, [1, 2, 0]], {"theta_order": (1, 2, 0)}),
        (f"{PAGES[kind]}?alpha=0.1", scaled, {"scale": kind == "logistic"}),
    ]:
        result = check(link, data, history=history)
        assert (result["verdict"], result["inferred"]) == ("unclear", asked)
        assert result["argument"] in asked and result["argument"] in result["question"]
        answer = result["question"].partition("“")[2].partition("”")[0]
        assert check(f"{link}&{answer}", data, history=history)["verdict"] == "right"
        assert check(link, data, history=history, **asked)["verdict"] == "right"


def test_what_is_stated_is_never_asked_about():
    data = rows("linear", 0)
    link = "gradient-descent?alpha=0.1&scale=false&start=0,0,0&theta_order=0,1,2&notation=ng"
    for history, slip, words in [
        (run("linear", data, "missing-m"), "missing-m", "not divided by m"),
        (run("linear", data, "missing-half"), "missing-half", "right in Lin's notation"),
        (run("linear", data, alpha=0.13), "unknown", "right with alpha=0.13"),
        (run("linear", data)[:, [1, 2, 0]], "unknown", "columns are swapped"),
        (
            run("linear", data) + np.outer(np.arange(21) > 2, [0.5, 0, 0]),
            "unknown",
            "bias is off, by 0.5",
        ),
    ]:
        result = check(link, data, history=history)
        assert (result["verdict"], result["slip"]) == ("wrong", slip)
        assert words in result["explanation"]


@each_kind
def test_a_history_of_the_cost_alone(kind):
    data = X, y = rows(kind, 0)
    link = f"{PAGES[kind]}?scale=false&alpha=0.1&lam=2"

    def costs(*slip):
        return np.array([cost_of(kind)(t, ones(X), y, 2) for t in run(kind, data, *slip, lam=2)])

    log = "".join(f"Iteration {k:4}: Cost {costs()[k + 1]:8.5f}\n" for k in range(0, 20, 5))
    for history in (costs(), costs()[1:], list(costs()), str(costs().tolist()), log):
        assert check(link, data, history=history)["verdict"] == "right"
    assert check(link, data, history=costs("whole-lambda"))["slip"] == "whole-lambda"
    bent = costs()
    bent[7] *= 1.01
    result = check(link, data, history=bent)
    assert (result["verdict"], result["step"]) == ("wrong", 7)


def test_a_closing_line_is_checked_too():
    data = rows("linear", 0)
    history = run("linear", data)
    log = "".join(f"Iteration {k}: theta = {history[k]}\n" for k in range(0, 20, 5))
    link = "gradient-descent?alpha=0.1"
    assert check(link, data, history=f"{log}Final theta: {history[20]}")["verdict"] == "right"
    assert check(link, data, history=f"{log}Final theta: [1.5 2.5 3.5]")["verdict"] == "unclear"


def test_a_final_theta_alone_needs_its_number_of_steps():
    data = rows("linear", 0)
    final = run("linear", data)[20]
    link = "gradient-descent?alpha=0.1"
    for history in (final, [final], f"Theta found by gradient descent: {final}\n"):
        assert check(link, data, history=history)["argument"] == "steps"
        assert check(f"{link}&steps=20", data, history=history)["verdict"] == "right"
        assert check(f"{link}&steps=10", data, history=history)["verdict"] == "wrong"


@each_kind
def test_stochastic_descent_by_step_or_by_epoch(kind):
    data = X, y = rows(kind, 0)
    page = "gradient-descent" if kind == "linear" else "logistic-regression"
    link = f"{page}?alpha=0.05&batch=single"

    def history(order):
        thetas = [np.zeros(3)]
        for i in order:
            thetas.append(
                thetas[-1] - 0.05 * gradient_of(kind)(thetas[-1], ones(X)[[i]], y[[i]], 0)
            )
        return np.array(thetas)

    in_order = history([*range(40)] * 3)
    shuffled = history(np.random.default_rng(1).integers(0, 40, 120))
    for each in (in_order, in_order[::40], in_order[40::40], shuffled, shuffled.round(5)):
        assert check(link, data, history=each)["verdict"] == "right"
    assert check(link, data, history=shuffled[:, ::-1] * 0.9)["verdict"] == "wrong"
    assert check(f"{page}?alpha=0.05", data, history=shuffled)["inferred"] == {"batch": "single"}
    by_epoch = {"epoch": [0, 1, 2, 3], "theta": shuffled[::40]}
    assert check(link, data, history=by_epoch)["verdict"] == "unclear"


def test_the_perceptron_on_whole_numbers():
    X = ones(AND[0])
    history = student.perceptron(X, AND[1])
    assert check("perceptron", AND, history=history)["verdict"] == "right"
    subtracted = student.perceptron(X, AND[1], "wrong-sign", updates=8)
    assert check("perceptron", AND, history=subtracted)["slip"] == "wrong-sign"
    assert check("perceptron", AND, history=[[k, k, k] for k in range(4)])["verdict"] == "wrong"
    early = check("perceptron", AND, history=history[:3])
    assert (early["verdict"], early["argument"]) == ("unclear", "steps")
    assert "PLA stopped with" in early["explanation"]
    assert check("perceptron?steps=2", AND, history=history[:3])["verdict"] == "right"
    w = np.zeros(3)
    epochs = []
    for epoch in range(12):
        for x, y in zip(X, AND[1], strict=True):
            w = w + y * x * (y * (x @ w) <= 0)
        epochs.append(f"Epoch {epoch + 1}/12: w = {w}")
    assert check("perceptron", AND, history="\n".join(epochs))["verdict"] == "right"
