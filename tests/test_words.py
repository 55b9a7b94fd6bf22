"""Every language has every message, and no English is left on its pages."""

import ast
import re
from string import Formatter

import numpy as np
import pytest

import mlviz
from mlviz.scenes import TITLES, topic_named
from mlviz.words import HERE, LANGUAGES
from tests.live.browser import Tab
from tools import catalogues

each_language = pytest.mark.parametrize("language", LANGUAGES[1:])
# Notation and proper names, which Chinese textbooks leave in Latin letters too.
KEPT = {
    "adam",
    "bfgs",
    "exp",
    "gattaca",
    "log",
    "max",
    "mercer",
    "min",
    "nand",
    "relu",
    "rosenbrock",
}
KEPT |= {"scikit", "learn", "sigmoid", "sin", "cos", "softmax", "sqrt", "tanh", "lasso", "mlviz"}
SHOWN = {"title", "label", "labels", "help", "text", "note", "hint", "lead", "captions", "hover"}
SHOWN |= {"lines", "cells", "classes", "ticks", "working"}


def places(text):
    fields = {(name, spec) for _, name, spec, _ in Formatter().parse(text) if name is not None}
    return {name for name, _ in fields}


def test_a_message_is_a_whole_literal():
    for path in (HERE.parent).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in catalogues.KEYWORDS:
                assembled = isinstance(node.args[0], ast.JoinedStr | ast.BinOp)
                assembled |= isinstance(getattr(node.args[0], "body", None), ast.Constant)
                assert not assembled, f"{path}:{node.lineno}"


@each_language
def test_the_catalogue_is_complete_and_compiled(language):
    catalogue, wanted = catalogues.read(language), catalogues.in_the_source()
    messages = {message.id: message for message in catalogue if message.id}
    assert messages.keys() == {message.id for message in wanted if message.id}, "run `make words`"
    for english, message in messages.items():
        forms = message.string if message.pluralizable else [message.string]
        english = english[1] if message.pluralizable else english
        assert not message.fuzzy and all(forms), english
        assert all(places(form) | {"n"} == places(english) | {"n"} for form in forms), english
    compiled = catalogues.path_of(language).with_suffix(".mo").read_bytes()
    assert compiled == catalogues.compiled(catalogue), "run `make words`"


@each_language
def test_each_markdown_file_is_translated(language):
    def files(code):
        return {path.relative_to(HERE / code) for path in (HERE / code).rglob("*.md")}

    assert files(language) == files("en")


def shown(value, seen=False):
    """The text that a user reads in a reply or a scene."""
    if isinstance(value, str) and seen:
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from shown(item, seen)
    elif isinstance(value, dict):
        for key, item in value.items():
            if key == "options":
                yield from (label for _, label in item)
            elif key not in ("memory", "words", "event", "changes"):
                yield from shown(item, key in SHOWN or (seen and key == "each"))


def english_in(tab):
    tab.reply["controls"] = [c for c in tab.reply["controls"] if c["name"] != "lang"]
    credits = {c["help"] for c in tab.reply["controls"] if c["name"] == "dataset"}
    texts = {*shown(tab.reply), *shown(tab.scene)} - credits
    words = ((word, text) for text in texts for word in re.findall("[A-Za-z][a-z]{2,}", text))
    return {text for word, text in words if word.lower() not in KEPT}


@pytest.mark.parametrize("page", TITLES)
def test_no_english_is_left_in_chinese_and_the_numbers_are_the_same(page):
    topic = topic_named(page)
    queries = {f"view={view}" for view in topic.views} | {p.query for p in topic.presets}
    for query in sorted(queries | {f"exercise={each.name}" for each in topic.exercises}):
        tab = Tab(f"{page}?{query}&lang=zh")
        assert not english_in(tab.send("answer", reveal=True)), query
    ours, theirs = (mlviz.run(f"{page}?lang={code}") for code in ("en", "zh"))
    np.testing.assert_equal(dict(ours.result), dict(theirs.result))
    np.testing.assert_equal(dict(ours.history), dict(theirs.history))


def test_visitors_in_two_languages_never_get_each_others_words():
    leads = [Tab(f"svm{query}").scene["lead"] for query in ("", "?lang=zh", "?lang=en", "")]
    assert leads[0] == leads[2] == leads[3] != leads[1]
