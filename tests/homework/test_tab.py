"""Pasted histories, and the tab that takes them."""

import re
from pathlib import Path
from urllib.parse import quote

import numpy as np
import pandas as pd
import pytest

import mlviz
from mlviz.homework import slips, updates
from mlviz.homework.handed_in import parse
from mlviz.homework.hints import HINTS
from mlviz.scenes import topic_named
from mlviz.settings import loading
from tests.live.browser import Tab
from tests.support import check_scene

PAGES = [
    "gradient-descent",
    "linear-regression",
    "regularization",
    "logistic-regression",
    "perceptron",
    "neural-network",
    "backpropagation",
]
ROWS = np.array([[0, 0], [0.5, -1.25], [0.75, 2e-5]])


@pytest.mark.parametrize(
    "text",
    [
        "0 0\n0.5 -1.25\n0.75 2e-5",
        "0,0\r\n0.5,−1.25\r\n\r\n0.75,2E-05\r\n",
        "0;0\n0,5;-1,25\n0,75;0,00002",
        "0\t0\n0,5\t-1,25\n0,75\t0,00002",
        "0 0 0\n1 0.5 -1.25\n2 0.75 2e-5",
        "\ufeffstep,cost,theta0,theta1\n0,,0,0\n1,3,0.5,-1.25\n2,2,0.75,2e-5",
        "w b\n0 0\n-1.25 0.5\n2e-5 0.75",
        "\n".join(f"Iteration {t}: theta = {row}, cost = 4.5" for t, row in enumerate(ROWS)),
        "\n".join(f"step {t} J=3.5 θ₀={a} θ₁={b}" for t, (a, b) in enumerate(ROWS)),
        "\n".join(f"theta[0] = {a}, theta[1] = {b}" for a, b in ROWS),
        "\n".join(str(row[:, None]) for row in ROWS),
        "\n".join(f"第{t}次迭代，损失为0.5，参数：{row}" for t, row in enumerate(ROWS)),
        "\n".join(f"迭代次数：{t}  θ = {row}" for t, row in enumerate(ROWS)),
        "\n".join(f"iter {t}: w=[{w}], b={b}" for t, (b, w) in enumerate(ROWS)),
        "\n".join(
            f"Iteration {t:4}: Cost 7.9e+04  dj_dw: -6.5e+02, dj_db: -4.0e+02"
            f"   w: {w:.3e}, b:{b:.5e}"
            for t, (b, w) in enumerate(ROWS)
        )
        + "\n(w,b) found by gradient descent: (0.00002,0.75)",
        "\n".join(
            f"Epoch [{t}/2], loss = 0.3, w = tensor([{w}], requires_grad=True), b = {b}"
            for t, (b, w) in enumerate(ROWS)
        ),
        "Running...\nalpha = 0.1\n"
        "Initial theta: [0. 0.]\n1: theta [0.5 -1.25]\n2: theta [0.75 2e-5]",
        "\n".join(f"{t} {row} 0.5" for t, row in enumerate(ROWS)),
        "\n".join(f"{t}: {row}" for t, row in enumerate(ROWS)),
        "\n".join(f"theta =\n\n   {a}\n   {b}\n" for a, b in ROWS),
        "\n".join(
            f"iter = {t}\ntheta =\n\n   {a}\n   {b}\n\nJ = 4.5" for t, (a, b) in enumerate(ROWS)
        ),
        "theta =\n\n   0\n   0\n\ntheta =\n\n   1.0e+01 *\n\n"
        "   0.0500\n  -0.1250\n\ntheta =\n\n 0.75\n 2e-5\n",
        "theta_history =\n\n   0   0\n   0.5  -1.25\n   0.75  2e-5\n",
        f"{ROWS[0]}\n{ROWS[1]}\n{ROWS[2]}\nFinal theta: {ROWS[2]}\nFinal cost: 4.5",
        f"theta history:\n{ROWS}",
        str(ROWS),
        repr(list(ROWS)),
        str([list(row) for row in ROWS]),
        pd.DataFrame(ROWS, columns=["theta0", "theta1"]).to_string(),
        pd.DataFrame(ROWS).to_csv(),
        pd.DataFrame(ROWS).to_csv(index=False),
    ],
)
def test_what_a_training_loop_prints_is_read(text):
    history = parse(text).histories(2)[0]
    assert history.rows.tolist() == ROWS.tolist() and history.labels.tolist() == [0, 1, 2]


@pytest.mark.parametrize("page", PAGES)
def test_the_tab_opens_on_a_named_slip(page):
    for seed in range(3):
        result = mlviz.run(f"{page}?view=homework&seed={seed}").result
        assert result["slip"] in HINTS.keys() - {"unknown"} and result["step"]


@pytest.mark.parametrize("page", PAGES)
def test_every_slip_has_a_hint(page):
    topic = topic_named(page)
    view, s = topic.views["homework"], topic.read("view=homework")
    a = view.build.homework.assign(s, loading.load(s, view.task_for(s)))
    named = [*slips.of_cost(a), *slips.of_steps(a), *updates.OF_THE_UPDATE, *updates.OF_THE_CHOICE]
    assert set(slips.names(tuple(named))) <= HINTS.keys()


def test_a_pasted_history_is_marked_and_bad_text_stays_in_its_box():
    tab = Tab("gradient-descent?view=homework&dataset=three-points")
    tab.set(history="0 0\n0.05 0.1133\n0.0972 0.2203")
    notice = tab.scene["notice"]
    assert "#history=" in tab.link and "history is wrong" in notice["text"]
    assert "It would be right with alpha=0.01" in notice["text"]
    assert "is right" in tab.set(**notice["fixes"][0]["changes"]).scene["notice"]["text"]
    code = "__import__('os').getcwd()"
    control = tab.set(history=code).control("history")
    assert control["value"] == code and "no numbers" in control["problem"]


def test_what_the_controls_show_is_stated_and_a_question_has_buttons():
    X = np.array([[1, 1], [1, 2], [1, 3]])
    y = np.array([3, 5, 7])

    def history(rate):
        thetas = [np.zeros(2)]
        for _ in range(15):
            thetas.append(thetas[-1] - rate * X.T @ (X @ thetas[-1] - y))
        return np.array(thetas)

    tab = Tab("gradient-descent?view=homework&dataset=three-points")
    assert "not divided by m" in tab.set(history=str(history(0.1))).scene["notice"]["text"]
    assert tab.scene["notice"]["alert"]
    notice = tab.set(history=str(history(0.1 / 3)[:, ::-1])).scene["notice"]
    assert "cannot be marked yet" in notice["text"]
    yes, no = (fix["changes"] for fix in notice["fixes"])
    assert "history is right" in tab.set(**yes).scene["notice"]["text"]
    assert "history is wrong" in tab.set(**no).scene["notice"]["text"]


def test_a_link_never_names_a_file_to_read(tmp_path):
    (path := tmp_path / "steps.csv").write_text("0,0\n0.5,1.1333\n")
    link = f"gradient-descent?view=homework&dataset=three-points#history={quote(str(path))}"
    for call in (mlviz.run, mlviz.check):
        with pytest.raises(mlviz.InputError):
            call(link)


@pytest.mark.parametrize("page", ["logistic-regression", "perceptron"])
def test_a_history_that_claims_too_many_steps_is_refused(page):
    with pytest.raises(mlviz.InputError, match="Too large"):
        mlviz.check(page, history=[[0, 0, 0, 0], [2e9, 1, 1, -1]])


def test_odd_numbers_still_give_a_picture():
    for text in (
        "0 0\nnan nan",
        "0 0\n1e300 -1e300\ninf 0",
        "5 5.123456\n5 5.123456",
        "0 0 0\n100 1 1",
    ):
        check_scene(mlviz.run(f"gradient-descent?view=homework#history={quote(text)}"))


def test_the_manual_runs_and_lists_every_slip():
    text = (Path(__file__).parents[2] / "docs" / "homework.md").read_text(encoding="utf-8")
    defined = {}
    exec("\n".join(re.findall("```python\n(.*?)```", text, re.S)), defined)
    defined["test_cost"](seed=0)
    assert not [name for name in HINTS if f"`{name}`" not in text]
