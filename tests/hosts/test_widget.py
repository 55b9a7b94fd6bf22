"""The widget's side in Python. test_installed.py drives it in JupyterLab."""

import json
import queue
import sys
import threading

import pytest

import mlviz
from tests.hosts.outcome import split


def test_its_scene_follows_its_link_with_no_browser(tmp_path):
    (tmp_path / "t.csv").write_text("x,y\n1,2\n2,4\n3,7\n")
    link = "gradient-descent?steps=8&alpha=0.01"
    widget = mlviz.explore(link, data=tmp_path / "t.csv")
    assert widget.scene.captions == mlviz.run(link, data=tmp_path / "t.csv").captions
    with pytest.raises(mlviz.InputError, match="came from that file"):
        widget.scene.save(tmp_path / "t.csv")
    widget.link = "svm?c=10&step=2"
    assert (widget.scene.link, widget.scene.opens_at) == (mlviz.run("svm?c=10").link, 2)
    with pytest.raises(mlviz.InputError, match="c cannot be"):
        widget.link = "svm?c=lots"
    assert widget.link == "svm?c=10&step=2"


def test_in_colab_the_reply_comes_from_the_thread_that_took_the_request(monkeypatch):
    widget, senders = mlviz.explore("svm"), []
    monkeypatch.setitem(sys.modules, "google.colab", object())
    monkeypatch.setattr(widget, "send", lambda *_: senders.append(threading.current_thread()))
    request = json.dumps({"id": 1, "link": "svm?c=3", "event": {"type": "open"}})
    widget._handle_custom_msg({"view": "v", "request": request}, [])
    assert set(senders) == {threading.current_thread()}


def test_a_newer_request_abandons_a_long_run(monkeypatch):
    monkeypatch.setattr("mlviz.live.answer.PATIENCE", 0)
    widget, replies = mlviz.explore("svm"), queue.Queue()
    monkeypatch.setattr(widget, "send", lambda _, buffers: replies.put(split(buffers[0])[0]))

    def ask(id, link):
        request = json.dumps({"id": id, "link": link, "event": {"type": "open"}})
        widget._handle_custom_msg({"view": "v", "request": request}, [])

    ask(1, "neural-network?layers=8,8,8&batch_size=1&steps=10000")
    assert "progress" in replies.get(timeout=60)
    ask(2, "svm")
    ended = (each for each in iter(lambda: replies.get(timeout=60), None) if "progress" not in each)
    assert next(ended) == {"id": 1, "abandoned": True}
    assert next(ended)["link"] == "svm"
