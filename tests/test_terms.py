"""The product speaks in the textbook's terms, and its glossary explains them."""

import csv
import io
import re
from functools import cache

import pytest

import mlviz
from mlviz import lecture
from mlviz.hosts import explaining, onward
from mlviz.live import downloads, glossary
from mlviz.words import HERE, LANGUAGES, speaking
from tools import catalogues

TERMS = """hyperparameter, hypothesis, cost function, decision boundary, likelihood, epoch,
generalisation, linearly separable, local minimum, feature scaling, stochastic gradient descent,
accuracy, training set, validation set, test set, regularisation strength, Gaussian (RBF) kernel,
log loss, cross-entropy, validation curve, grid search, base classifier, activation function,
baseline error, supervised learning"""
RETIRED = re.compile(
    r"examples a step|(%|\{\w*(share|accuracy|percent)\}) right|held[- ]out (rows|points|error)"
    r"|penalty λ|price of slack|^over C$|^underneath$|\ba bend\b|within reach|\bslips?\b"
    r"|swing in|two bundles|brake in time|a high floor|wobbles|widest spread across w"
    r"|\b(training|validation|test) (points|rows) (is|are)\b",
    re.IGNORECASE,
)


@cache
def messages():
    ids = [message.id for message in catalogues.in_the_source() if message.id]
    return [each if isinstance(each, str) else each[1] for each in ids]


@cache
def prose():
    """The paragraphs of the explanations and lectures, without the addresses of links."""
    paths = [path for path in (HERE / "en").rglob("*.md") if path.name != "glossary.md"]
    text = "\n\n".join(path.read_text("utf-8") for path in paths)
    return [" ".join(part.split()) for part in re.sub(r"\]\(.*?\)|\*", "", text).split("\n\n")]


@pytest.mark.parametrize("term", re.split(r",\s", TERMS.lower()))
def test_a_textbook_term_is_taught_and_in_the_glossary(term):
    assert any(term in paragraph.lower() for paragraph in prose())
    assert any(term in map(str.lower, entry.spellings) for entry in glossary.terms())


def test_no_retired_wording_is_said():
    assert RETIRED.search("Price of slack C") and RETIRED.search("88% right")
    assert not [text for text in messages() + prose() if RETIRED.search(text)]


def test_every_language_has_the_same_entries():
    def symbols(code):
        return [(term.ng, term.lin, term.scikit_learn) for term in glossary.terms_in(code)]

    assert all(symbols(code) == symbols("en") for code in LANGUAGES)


def test_only_a_terms_first_use_in_prose_becomes_a_button():
    text = "### Epoch\n$epoch$ `epoch` [epoch](x) <math>epoch</math> Two epochs, one epoch."
    marked, entries = glossary.with_terms(text)
    assert re.findall(r"(\w+) <button.*?>(.*?)</button>", marked) == [("Two", "epochs")]
    assert re.sub("</?button.*?>", "", marked) == text
    assert entries.count("popover") == 1 and "max_iter" in entries


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_term_in_a_live_files_explanation_has_its_entry(language):
    with speaking(language):
        html = explaining.html("svm", {})
    opened = re.findall('popovertarget="(.*?)"', html)
    assert len(opened) > 3 and opened == re.findall('class="entry" id="(.*?)"', html)


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_lecture_leads_to_its_exercises_and_the_next_in_its_language(language):
    with speaking(language):
        path = lecture.course()["2-classification"]
        last_slide = onward.deck(path).contents["slides"][-1]["words"]
    addresses = re.findall('href="(.*?)"', last_slide)
    assert sum("exercise=" in address for address in addresses) == 4
    assert addresses[-1].startswith("3-networks.html")
    assert all(("lang=zh" in address) == (language == "zh") for address in addresses)


@pytest.mark.parametrize("link", ["gradient-descent", "optimizers", "precision-recall", "svm"])
def test_a_downloaded_history_has_chinese_headings_and_the_same_numbers(link):
    scene = mlviz.run(link)

    def downloaded(language):
        with speaking(language):
            _, content = downloads.make({"format": "csv"}, link, lambda: scene, {})
        return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))

    english = downloaded("en")
    chinese = downloaded("zh")
    assert english[0] == list(scene.history) and english[1:] == chinese[1:]
    assert len(set(chinese[0])) == len(english[0])
    assert not re.search("[a-z]{4}", " ".join(chinese[0]))
