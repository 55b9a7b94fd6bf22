"""The Chinese explanations and lectures say what the English ones do, and render cleanly."""

import re
from collections import Counter
from html import unescape

import pytest

from mlviz import lecture
from mlviz.lecture import markup
from mlviz.lecture.slides import load
from mlviz.words import HERE, say, speaking


def files(language):
    folder = HERE / language
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.md"))


NAMES = files("en")
LECTURES = [name for name in NAMES if name.startswith("course/")]
CHINESE = r"[\u3000-\u9fff\uff00-\uffef]"


def text(language, name):
    source = (HERE / language / name).read_text(encoding="utf-8")
    return re.sub(r"\A---\n.*?\n---\n", "", source, flags=re.S)


def formulas(source):
    """Each formula, but for its words and spacing."""
    found = markup.parse(source).formulas
    return Counter(re.sub(r"\\text\{.*?\}|\s", "", formula.source) for formula in found)


def outline(source):
    return re.findall(r"<(h\d|p|li|tr|td|blockquote|code)\b", markup.to_html(source))


def prose(html):
    """The words outside formulas and code."""
    return unescape(re.sub(r"<math.*?</math>|<code>.*?</code>|<[^>]*>", " ", html, flags=re.S))


def figures(html):
    return set(re.findall(r"−?\d(?:,\d{3}|\d)*(?:\.\d+)?%?", prose(html)))


def test_every_english_file_has_a_chinese_one_and_no_other():
    assert NAMES and files("zh") == NAMES


@pytest.mark.parametrize("name", NAMES)
def test_a_translation_has_the_same_formulas_and_outline(name):
    english, chinese = text("en", name), text("zh", name)
    assert formulas(chinese) == formulas(english)
    assert outline(chinese) == outline(english)


@pytest.mark.parametrize("name", NAMES)
def test_a_translation_renders_with_no_stray_sign_space_or_english(name):
    html = markup.to_html(text("zh", name))
    assert not re.search(r"[*$\\]", prose(html))
    assert not re.search(rf"{CHINESE}\s+{CHINESE}", re.sub(r"<[^>]*>", "|", html))
    if name != "glossary.md":  # which also gives symbols and scikit-learn's names
        assert not re.search(r"\b(?!arg )[a-z]+ [a-z]+\b", prose(html))
    assert not re.search(r"\\text\{[^}]*\b[a-z]{2}", text("zh", name))


@pytest.mark.parametrize("name", LECTURES)
def test_a_lecture_has_the_same_scenes_notes_and_figures(name):
    english, chinese = (load(HERE / language / name, set()) for language in ("en", "zh"))
    assert chinese.front_matter.facts == english.front_matter.facts | {"lang": "zh"}
    for ours, theirs in zip(chinese.slides, english.slides, strict=True):
        assert (ours.link, len(ours.notes)) == (theirs.link, len(theirs.notes))
        assert figures(ours.words) == figures(theirs.words)
        assert figures(ours.after) == figures(theirs.after)


@pytest.mark.parametrize("name", LECTURES)
def test_a_summary_names_the_exercises_as_the_pages_do(name):
    english, chinese = (lecture.read(HERE / language / name)[1][-1] for language in ("en", "zh"))
    with speaking("zh"):
        titles = [say(unescape(title)) for title in re.findall("<em>(.*?)</em>", english.words)]
    assert titles and re.findall("“(.*?)”", chinese.words) == titles


def test_a_chinese_deck_is_chinese_whoever_builds_it():
    page = lecture.deck(HERE / "zh" / LECTURES[0])
    assert '<html lang="zh"' in page and "<title>回归" in page
