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
    values = dict(parse_qsl(link.partition("?")[2], keep_blank_values=True))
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
