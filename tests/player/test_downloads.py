import base64
import csv
import io

import numpy as np
import pytest
from PIL import Image

import mlviz
from mlviz.errors import InputError
from mlviz.live.downloads import make
from mlviz.player import animation

LINK = "gradient-descent?steps=8"


def made(link=LINK, **event):
    return make({"type": "export", **event}, link, lambda: mlviz.run(link), {})


def png(pixels):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG")
    return base64.b64encode(file.getvalue()).decode()


def test_a_page_is_small_and_opens_at_the_step():
    name, page = made(format="html", step=3)
    assert name == "gradient-descent.html" and b'"at": 3.0' in page
    assert len(made("gradient-descent", format="html")[1]) < 300_000


def test_the_history_and_the_data_are_tables():
    history = list(csv.DictReader(io.StringIO(made(format="csv")[1].decode("utf-8-sig"))))
    assert len(history) == 9 and float(history[-1]["cost"]) == mlviz.run(LINK).result["cost"]
    name, table = made("perceptron?size=12", format="table")
    assert name == "perceptron-data.csv" and len(table.splitlines()) == 13


@pytest.mark.parametrize("paper", [(255, 255, 255), (18, 20, 27)])
def test_a_gif_made_in_pieces_plays_with_its_true_background(paper):
    first = np.full((40, 60, 4), (*paper, 255), dtype=np.uint8)
    first[20:, :, :3] = np.random.default_rng(0).integers(-6, 1, (20, 60, 3)) + np.array(paper)
    first[5:10, 5:10, :3] = 200, 30, 30
    change = np.zeros_like(first)
    change[5:10, 30:35] = 200, 30, 30, 255
    _, head = made(format="gif", picture=png(first))
    pieces = [
        made(format="gif", head=base64.b64encode(head).decode(), picture=png(f), milliseconds=ms)[1]
        for f, ms in [(first, 80), (change, 2000)]
    ]
    gif = Image.open(io.BytesIO(head + b"".join(pieces) + animation.END))
    assert (gif.n_frames, gif.info["loop"], gif.info["duration"]) == (2, 0, 80)
    gif.seek(1)
    last = np.asarray(gif.convert("RGB"), dtype=int)
    assert (last[10:20] == paper).all() and gif.info["duration"] == 2000
    assert np.abs(last[7, [7, 32]] - (200, 30, 30)).max() < 8


@pytest.mark.parametrize(
    "event",
    [
        {},
        {"format": "pdf"},
        {"format": "html", "step": "soon"},
        {"format": "gif"},
        {"format": "gif", "picture": "é"},
        {"format": "gif", "picture": png(np.zeros((4, 4), np.uint8))[:60]},
        {"format": "gif", "picture": png(np.zeros((4, 4), np.uint8)), "head": "AAAA"},
        {"format": "gif", "picture": png(np.zeros((2100, 2100), np.uint8))},
    ],
)
def test_a_bad_request_is_refused(event):
    with pytest.raises(InputError):
        made(**event)


def test_saving_never_replaces_the_data(tmp_path, monkeypatch):
    source = tmp_path / "mine.csv"
    source.write_text("x,y\n1,2\n2,3\n3,5\n")
    (tmp_path / "alias.csv").symlink_to(source)
    monkeypatch.chdir(tmp_path)
    scene = mlviz.run(LINK, data="mine.csv")
    for path in ("mine.csv", source, "alias.csv", f"../{tmp_path.name}/mine.csv"):
        with pytest.raises(InputError, match="the data came from"):
            scene.save(path)
    assert source.read_text().startswith("x,y")
    scene.save("history.csv")
    scene.save("history.csv")
    assert "cost" in (tmp_path / "history.csv").read_text("utf-8")
