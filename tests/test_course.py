"""The built-in course: its shape, and that each answer is true of the picture that it ends on."""

import re
from functools import cache

import numpy as np
import pytest

import mlviz
from mlviz import lecture
from mlviz.live import links
from mlviz.player.marks import Each, Table
from mlviz.scenes import CHAPTERS

LECTURES = {name: lecture.read(path)[1] for name, path in lecture.course().items()}
NUMBER = re.compile(r"(?<![\w.])[−-]?\d(?:,\d{3}|\d)*(?:\.\d+)?")


def plain(html):
    html = re.sub(r'<math[^>]*alttext="([^"]*)".*?</math>', r" \1 ", html, flags=re.S)
    return re.sub(r"<[^>]*>|\^\d", "", html).strip()


QUESTIONS = {plain(s.heading): s for slides in LECTURES.values() for s in slides if s.link}


@cache
def scene_of(heading):
    return mlviz.run(re.sub(r"&panel=\d", "", QUESTIONS[heading].link))


def at_rest(scene):
    """The words and tables that the resting frame shows."""
    rest = -1 if scene.timeline.rest is None else scene.timeline.rest
    tables = [m.cells for panel in scene.panels for m in panel.marks if isinstance(m, Table)]
    parts = [*tables, *(text for panel in scene.panels for text in (panel.title, panel.note))]
    shown = [part.frames[rest] if isinstance(part, Each) else part for part in parts]
    return f"{scene.timeline.labels[rest]} {scene.captions[rest]} {shown}"


def value(text):
    return float(text.replace(",", "").replace("−", "-"))


def rises(values):
    return bool((np.diff(values) > 0).any())


def where(history, name, place, column):
    return history[column][np.abs(np.asarray(history[name]) - place).argmin()]


def steps_shrink(r, h):
    lengths = np.hypot(np.diff(h["theta0"]), np.diff(h["theta1"]))
    return not rises(lengths) and r["cost"] == pytest.approx(r["least_cost"], rel=1e-3)


def over_95(r, h):
    return r["heldout_accuracy"] > 0.95


# What each answer claims besides its figures, from the scene's result and history.
CLAIMS = {
    "Misses as squares": lambda r, h: r["least_cost"] > 0.1,
    "Walking downhill": steps_shrink,
    "A tug of war": lambda r, h: h["theta1"][0] < r["optimum"][1] < h["theta1"][1],
    "Three rates": lambda r, h: (
        0.2 < r["stable_rate"] < 0.302 and r["cost"] < r["least_cost"] + 1e-3
    ),
    "Solving and walking": lambda r, h: np.allclose([r["theta"], r["descent"]], [1, 3, 2], 1e-4),
    "Four wells": lambda r, h: np.argmin(r["depths"]) == 0 and r["shares"][0] < 0.5,
    "Raising the degree": lambda r, h: r["best_degree"] == 5,
    "Raising λ": lambda r, h: (
        h["error"][0] < r["error"] < h["error"][-1] / 4
        and 4 * r["heldout_error"] < min(h["heldout_error"][0], h["heldout_error"][-1])
    ),
    "One example at a time": lambda r, h: rises(h["mistakes"]) and r["mistakes"] == 0,
    "Noisy labels": lambda r, h: (h["mistakes"][-1], h["pocket_mistakes"][-1]) == (8, 4),
    "One far example": lambda r, h: np.allclose(h["logistic threshold"], 3.5, atol=0.05),
    "Learning probabilities": lambda r, h: (
        round(h["cost"][0], 3) == 0.693 and r["least_cost"] > 0.2
    ),
    "Two landscapes": lambda r, h: np.ptp(r["log_loss_costs"]) < 1e-4,
    "Four classifiers": lambda r, h: max(r["probe_outputs"]) < 0.5,
    "A vote": lambda r, h: list(r["probe_votes"]) == [1, 1, 1],
    "Sharing the probability": lambda r, h: sum(r["probe_outputs"]) == pytest.approx(1),
    "A gate": lambda r, h: list(h["z"]) == [-30, -10, -10, 10],
    "Building XOR": lambda r, h: list(np.round(h["h"])) == [0, 1, 1, 0],
    "Four hidden units": over_95,
    "One step by hand": lambda r, h: r["delta"][-1][0] < 0 and r["cost"] < r["start_cost"],
    "Find the mistake": lambda r, h: (
        list(np.isclose(r["gradient"], r["numerical"])) == [False] * 9 + [True] * 4
        and h["disagreeing"][0] == 13
    ),
    "Starting from zero": lambda r, h: r["twin_units"],
    "A spiral": over_95,
    "Training for longer": lambda r, h: r["heldout_loss"] > 2 * np.nanmin(h["heldout_loss"]),
    "Ten outputs": over_95,
    "Lines that all fit": lambda r, h: (
        round(h["width"][0], 2) == 0.04 and np.argmax(h["width"]) == 6
    ),
    "Raising the fine": lambda r, h: where(h, "c", 1, "norm") > 2 * h["norm"][0],
    "An outlier": lambda r, h: (
        where(h, "c", 1, "errors") == 1
        and mlviz.run("svm?view=c&dataset=outlier&c=1").result["margin_width"] == pytest.approx(4)
    ),
    "Three landmarks": lambda r, h: h["score"][0] < 0 < r["score"],
    "Two moons": lambda r, h: r["accuracy"] == 1,
    "Narrow bumps": lambda r, h: r["accuracy"] == 1,
    "No training error": lambda r, h: np.argmin(h["heldout_accuracy"]) == 0,
    "The best threshold": lambda r, h: r["gain"] == max(h["gain"]),
    "Pure leaves": lambda r, h: np.argmax(h["heldout_accuracy"]) < 5,
    "Thirty deep trees": lambda r, h: h["heldout_accuracy"][0] < r["heldout_accuracy"],
    "Twenty stumps": lambda r, h: np.argmin(r["epsilons"]) == 0,
    "Twenty refits": lambda r, h: (
        r["variance"] > 5 * r["rival_variance"] and r["rival_bias_squared"] > 5 * r["bias_squared"]
    ),
    "A straight line": lambda r, h: r["train_error"] > 2 * r["goal"],
    "Five times the data": lambda r, h: (
        r["after"]["validation_error"] - r["after"]["train_error"]
        < (r["validation_error"] - r["train_error"]) / 5
    ),
    "A validation curve": lambda r, h: (
        np.argmin(h["train_error"]) == 0 and round(h["validation_error"][0], 2) == 0.23
    ),
    "Raising the threshold": lambda r, h: r["validation_accuracy"] > 0.95 and h["tp"][0] == 25,
    "Five models": lambda r, h: (
        min(h[f"{name}_validation"][-1] for name in ("gaussian", "network"))
        > max(h[f"{name}_validation"][-1] for name in ("perceptron", "logistic", "linear"))
    ),
    "Assign, then move": lambda r, h: not rises(h["cost"]) and r["stop"] == "converged",
    "A poor start": lambda r, h: sorted(np.bincount(r["labels"]))[-1] >= 74,
    "The elbow": lambda r, h: r["best_k"] == 4 and not rises(h["cost"]),
    "An unusual pair": lambda r, h: (
        mlviz.run("anomaly-detection?view=covariance&covariance=diagonal").result["f1"] < 0.5
    ),
}
# Figures of an answer that the resting frame does not print. A claim above holds each.
UNPRINTED = {
    "Misses as squares": "8",
    "Raising the degree": "5",
    "Learning probabilities": "0.693",
    "Four hidden units": "95",
    "A spiral": "95",
    "Ten outputs": "95",
    "Training for longer": "0.5",
    "Lines that all fit": "0.04",
    "An outlier": "1 4",
    "A validation curve": "0.23",
}


def test_each_chapter_has_a_lecture_that_visits_all_its_pages():
    for slides, pages in zip(LECTURES.values(), CHAPTERS.values(), strict=True):
        topics = {links.parse(re.sub(r"&panel=\d", "", s.link))[0] for s in slides if s.link}
        assert {topic.name for topic in topics} >= set(pages)
        named = re.findall("<em>(.*?)</em>", slides[-1].words)
        assert named and set(named) <= {e.title for topic in topics for e in topic.exercises}


@pytest.mark.parametrize("name", LECTURES)
def test_each_idea_has_a_formula_then_a_question_and_its_answer(name):
    slides = LECTURES[name]
    for motive, question in zip(slides[1:-1:2], slides[2:-1:2], strict=True):
        assert 'display="block"' in motive.words and not motive.link
        assert "<blockquote>" in question.words and question.link and question.after
    assert any(slide.notes for slide in slides)


@pytest.mark.parametrize("heading", QUESTIONS)
def test_an_answers_figures_are_those_of_its_resting_frame(heading):
    shown = [value(text) for text in NUMBER.findall(at_rest(scene_of(heading)))]
    for text in NUMBER.findall(plain(QUESTIONS[heading].after)):
        rounding = 0.5001 * 10 ** -len(text.partition(".")[2])
        is_shown = any(abs(value(text) - number) <= rounding for number in shown)
        assert is_shown or text in UNPRINTED.get(heading, "").split()


@pytest.mark.parametrize("heading", CLAIMS)
def test_an_answers_claim_holds(heading):
    assert CLAIMS[heading](scene_of(heading).result, scene_of(heading).history)


def test_the_advice_on_overfitting_works():
    link = QUESTIONS["Training for longer"].link
    before, after = scene_of("Training for longer"), mlviz.run(f"{link}&lam=0.5")
    assert after.result["heldout_loss"] < before.result["heldout_loss"] / 2
