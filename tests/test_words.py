"""Every language has every message, and no English is left on its pages."""

import ast
import base64
import html
import json
import re
import zlib
from string import Formatter

import numpy as np
import pytest

import mlviz
from mlviz import cli, lecture
from mlviz.errors import InputError
from mlviz.scenes import TITLES, topic_named
from mlviz.words import HERE, LANGUAGES, player_sentences, say, speaking
from tests.live.browser import Tab, split
from tools import catalogues

each_language = pytest.mark.parametrize("language", LANGUAGES[1:])
# Notation, proper names and formats, which Chinese textbooks leave in Latin letters too.
NOTATION = r"abs|cos|exp|log|max|min|relu|sigmoid|sin|softmax|sqrt|tanh"
NAMES = r"adam|lasso|mercer|mlviz|rosenbrock|scikit|learn|windows|shift|mac|big"
NAMES += r"|wolfe|octave|means|epoch"
KEPT = re.compile(f"{NOTATION}|{NAMES}", re.IGNORECASE)
# What is under these keys is for the program. All other text counts as shown, new fields too.
UNSEEN = {"link", "share", "memory", "words", "event", "changes", "below", "scene", "name", "value"}
UNSEEN |= {"kind", "group", "color", "shape", "dash", "align", "layout", "setting", "chosen"}
UNSEEN |= {"in_force", "earlier", "fill", "scale", "limit", "sweep", "example"}
TABLE = "甲,乙,类\n" + "".join(f"{k % 7},{k * k % 11},{'是否'[k % 7 > 3]}\n" for k in range(40))


def places(text):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(text) if name is not None}


def test_a_message_is_a_whole_literal():
    for path in (HERE.parent).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in catalogues.FORMS:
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
        for form in forms:  # a language may leave the count out of one of its several forms
            spare = {place for place in places(english) if place[0] == "n" and len(forms) > 1}
            assert places(form) | spare == places(english), english
    compiled = catalogues.path_of(language).with_suffix(".mo").read_bytes()
    assert compiled == catalogues.compiled(catalogue), "run `make words`"


@each_language
def test_each_markdown_file_is_translated(language):
    def files(code):
        return {path.relative_to(HERE / code) for path in (HERE / code).rglob("*.md")}

    assert files(language) == files("en")


def test_the_player_is_sent_every_sentence_of_its_scripts():
    in_scripts = {
        message.id
        for message in catalogues.in_the_source()
        if any(place.endswith(".js") for place, _ in message.locations)
    }
    with speaking("zh"):
        assert player_sentences().keys() == {each for each in in_scripts if say(each) != each}


def shown(value):
    """The text that a user reads in a reply or a scene."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from shown(item)
    elif isinstance(value, dict) and value.get("name") != "lang":
        for key, item in value.items():
            if key == "options":
                yield from (label for _, label in item)
            elif key == "help" and value["name"] == "dataset":  # credits, which name people
                continue
            elif key not in UNSEEN:
                yield from shown(item)


def english_in(*values, but=""):
    """The texts with an English word. `but` has the names that a user types, as of a setting."""
    return {
        text
        for text in shown(list(values))
        for word in re.findall("[A-Za-z][a-z]{2,}", text)
        if not KEPT.fullmatch(word) and word not in but.split()
    }


def left_in(tab, but=""):
    return english_in(tab.reply, tab.scene, but=but)


def drawn(tab):
    """The bytes of every array in the scene."""
    return split(zlib.decompress(tab.body))[1]


def untimed(mapping):
    return {
        key: untimed(value) if isinstance(value, dict) else value
        for key, value in mapping.items()
        if not key.endswith("seconds")
    }


@pytest.mark.parametrize("page", TITLES)
def test_every_view_preset_and_exercise_is_chinese_with_the_same_numbers(page):
    topic = topic_named(page)
    queries = {f"view={view}" for view in topic.views} | {p.query for p in topic.presets}
    for query in sorted(queries | {f"exercise={each.name}" for each in topic.exercises}):
        english, chinese = (Tab(f"{page}?{query}&lang={code}") for code in ("en", "zh"))
        assert not left_in(chinese), query
        assert drawn(chinese) == drawn(english), query
        assert not re.search("[一-鿿]", "".join(shown([english.reply, english.scene]))), query
        if query.startswith("exercise"):
            assert not left_in(chinese.send("answer", reveal=True)), query


@pytest.mark.parametrize("page", TITLES)
def test_results_do_not_depend_on_the_language(page):
    english, chinese = (mlviz.run(f"{page}?lang={code}") for code in ("en", "zh"))
    np.testing.assert_equal(untimed(chinese.result), untimed(english.result))
    np.testing.assert_equal(untimed(chinese.history), untimed(english.history))


@pytest.mark.parametrize("page", TITLES)
def test_pins_tabs_and_own_data_are_chinese(page):
    tab = Tab(f"{page}?lang=zh")
    assert not left_in(tab.send("pin"))
    assert not left_in(tab.set(seed=3))
    if tab.reply["predicts"]:
        assert not left_in(tab.set(new="1,2"))
    tab.send("pin").upload("表.csv", TABLE)
    for view in topic_named(page).views:
        assert not left_in(tab.choose("view", view), but="csv target"), view


@pytest.mark.parametrize(
    ("link", "but"),
    [
        ("gradient-descent?alpha=50", ""),
        ("gradient-descent?steps=many", "steps many"),
        ("gradient-descent?stepz=9", "gradient descent stepz steps"),
        ("gradient-descent?edits=clear", ""),
        ("gradient-descent?view=homework&history=0,0%0A1,1%0A2,5", ""),
        ("gradient-descent?dataset=file&file=表.csv", "csv"),
        ("logistic-regression?alpha=1000", ""),
        ("neural-network?alpha=100", ""),
        ("optimizers?surface=formula&formula=2x", "formula"),
        ("optimizers?surface=formula&formula=x-y", ""),
        ("perceptron?dataset=xor", ""),
        ("svm?dataset=xor&steps=1", ""),
    ],
)
def test_notices_and_refusals_are_chinese(link, but):
    assert not left_in(Tab(f"{link}&lang=zh"), but)


def test_python_speaks_the_language_of_the_link(tmp_path):
    scene = mlviz.run("svm?lang=zh")
    scene.save(tmp_path / "svm.html")
    page = (tmp_path / "svm.html").read_text("utf-8")
    assert '<html lang="zh">' in page and "<title>支持向量机：" in page
    assert json.dumps({"Play": "播放"})[1:-1] in page
    figure = scene.figure()
    texts = [html.unescape(note.text) for note in figure.layout.annotations]
    assert texts and not english_in(texts, [trace.name for trace in figure.data])
    marked = mlviz.check("gradient-descent?lang=zh", gradient=lambda theta, X, y, lam: X.T @ y)
    assert not english_in(marked.title, marked.result["explanation"], but="theta lam")
    for refused, words in [
        (lambda: mlviz.run("svm?lang=zh&steps=-1"), "不能是"),
        (lambda: mlviz.run("svm?lang=zh", tmp_path / "absent.csv"), "无法读取"),
        (lambda: mlviz.check("svm?lang=zh&steps=-1"), "不能是"),
        (lambda: scene.figure("last"), "不能是"),
        (lambda: scene.save(tmp_path / "svm.txt"), "无法保存"),
    ]:
        with pytest.raises(InputError, match=words):
            refused()


def test_the_command_speaks_the_language_of_the_link(tmp_path):
    table = str(tmp_path / "rows.csv")
    with pytest.raises(SystemExit, match="是数据文件"):
        cli.main(["export", "svm?lang=zh", "--data", table, "-o", table])


def test_a_lecture_speaks_the_language_of_its_front_matter(tmp_path):
    path = tmp_path / "lecture.md"
    path.write_text("---\nlang: zh\n---\n# 间隔\n\n[图](svm?steps=5)\n", "utf-8")
    page = lecture.deck(path)
    scene = base64.b64decode(re.search('"scene": "([^"]+)"', page)[1])
    assert '<html lang="zh">' in page and not english_in(split(zlib.decompress(scene))[0])
    path.write_text("---\nlang: zh\n---\n# 间隔\n\n$\\absent$\n", "utf-8")
    with pytest.raises(InputError, match="第 6 行：无法排版"):
        lecture.deck(path)


def test_visitors_in_two_languages_never_get_each_others_words():
    leads = [Tab(f"svm{query}").scene["lead"] for query in ("", "?lang=zh", "?lang=en", "")]
    assert leads[0] == leads[2] == leads[3] != leads[1]


def test_a_switch_of_language_leaves_no_word_behind():
    tab = Tab("multiclass?dataset=iris").send("pin").set(lam=3)
    before = list(shown(tab.scene))
    assert not left_in(tab.set(lang="zh"))
    assert list(shown(tab.set(lang="en").scene)) == before
