"""What users stored with a release opens in every later one. Add files here; never edit one."""

import json
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

import mlviz
from mlviz import lecture
from mlviz.live import links
from tests.support import data_of

STORED = Path(__file__).with_name("stored")
LINKS = [
    json.loads(line)
    for path in sorted(STORED.glob("links-*.jsonl"))
    for line in path.read_text(encoding="utf-8").splitlines()
]


@pytest.mark.parametrize("stored", LINKS, ids=lambda stored: stored["link"][:60])
def test_a_stored_link_keeps_its_settings_its_data_and_its_optimum(stored):
    link = stored["link"]
    _, settings, step = links.parse(link)
    values = dict(parse_qsl(link.partition("?")[2].replace("#", "&"), keep_blank_values=True))
    assert float(values.pop("step")) == step
    assert values.items() <= links.values_of(settings).items()
    train = data_of(link).train
    assert (train.X**2).sum() + (train.y**2).sum() == pytest.approx(stored["data"], rel=1e-8)
    result = mlviz.run(link).result
    if stored["cost"] is not None:
        assert result["cost"] == pytest.approx(stored["cost"], rel=1e-4, abs=1e-6)


def test_a_stored_lecture_keeps_its_slides():
    title, slides = lecture.read(STORED / "lecture-0.1.md")
    assert (title, [slide.line for slide in slides]) == ("A stored lecture", [0, 9, 13])
    assert lecture.deck(STORED / "lecture-0.1.md").count('"scene": ') == 2


def test_a_stored_lecture_keeps_its_formulas_figure_note_and_answer():
    title, slides = lecture.read(STORED / "lecture-0.2.md")
    assert (title, [slide.line for slide in slides]) == ("Stored: a lecture", [0, 26, 32, 36])
    assert [slide.words.count("<math") for slide in slides] == [1, 1, 0, 0]
    assert "data:image/svg+xml" in slides[0].words and "leads to" in slides[3].words
    assert slides[1].notes == ["A note for the speaker."] and "The answer." in slides[1].after
    assert lecture.deck(STORED / "lecture-0.2.md").count('"scene": ') == 3


def test_a_stored_lecture_keeps_its_pause_footnote_columns_and_own_words():
    _, (title, pause, columns, sweep) = lecture.read(STORED / "lecture-0.3.md")
    assert "The course" in title.words
    assert all(part in pause.words for part in ("<mtable", "pause", "<b>waits</b>", "A footnote."))
    assert [scene.link.partition("&")[0] for scene in columns.scenes] == [
        "k-means?k=2",
        "k-means?k=5",
    ]
    assert sweep.asks and "The answer." in sweep.after
    assert sweep.notes == ["A note for the speaker."]
    deck = lecture.deck(STORED / "lecture-0.3.md")
    assert deck.count('"scene": ') == 3
    assert (sweep.scenes[0].heading, sweep.scenes[0].caption) == ("Our heading", "Our caption.")


def test_a_stored_table_reads_back_whole():
    table = mlviz.read_table(STORED / "table-0.2.csv")
    assert table.shape == (9, 3) and table.iloc[-1].tolist() == [3, 1, "positive"]
