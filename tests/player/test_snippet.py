import re

import numpy as np
import pandas as pd
import pytest

from mlviz.data.own import OwnFile
from mlviz.live import experiment, links
from mlviz.live.downloads import make

OWN = "linear-regression?dataset=file&file=mine.csv"


def table(seed):
    rows = np.random.default_rng(seed).normal(size=(12, 2))
    return pd.DataFrame(rows, columns=["größe 'm'", 'y"""\\'])


def text(seed):
    return table(seed).to_csv(index=False).encode()


@pytest.mark.parametrize(
    ("link", "files"),
    [
        ("perceptron?edits=add:1,2,0;remove:3&pin=seed%3D2", []),
        (f"{OWN}&edits=add:1,9,0", [OwnFile("mine.csv", text(0))]),
        (OWN, [OwnFile("mine.csv", text(1), typed=True)]),
        (OWN, [OwnFile("mine.csv", table(2).mask(table(2) > 1.5), typed=True)]),
        (
            f"{OWN}&skip=2&separator=;&decimal=,",
            [OwnFile("mine.csv", b"7;7\n8;8\n1,5;2\n2;3,5\n4;4\n5;7\n", typed=True)],
        ),
        (
            f"{OWN}&validation=pasted&test=more.csv",
            [
                OwnFile("mine.csv", text(0)),
                OwnFile("pasted", text(3), typed=True),
                OwnFile("more.csv", text(4)),
            ],
        ),
    ],
)
def test_exported_code_gives_the_same_numbers(link, files, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.csv").write_bytes(text(0))
    (tmp_path / "more.csv").write_bytes(text(4))
    files = {file.name: file for file in files}
    topic, settings, _ = links.parse(link)
    scene = experiment.build(topic, settings, files)
    _, code = make({"format": "py"}, link, lambda: scene, files)
    exec(code, made := {})
    np.testing.assert_equal(dict(made["scene"].result), dict(scene.result))
    assert f"theta {scene.result['theta']}" in capsys.readouterr().out
    assert (tmp_path / "mine.csv").read_bytes() == text(0)


def class_list(seed):
    rng = np.random.default_rng(seed)
    people = pd.DataFrame({"pupil": [f"Secret {k}" for k in range(40)], "income": 77125.5})
    people[["hours", "sleep", "age"]] = rng.normal(size=(40, 3)).round(2)
    people["passed"] = rng.choice(["no", "yes"], 40)
    people.loc[4, ["hours", "sleep"]] = [np.nan, 98765.25]
    return people.to_csv(index=False).encode()


@pytest.mark.parametrize(
    "link",
    [
        "logistic-regression?features=sleep,hours&holdout=0.3&edits=remove:7;move:9,2,2;add:1,1,0",
        "logistic-regression?features=hours,sleep&holdout=0.3&test=more",
        "logistic-regression?features=hours,age&holdout=0.3&edits=move:9,2,2;remove:7;on:2,4,5",
        "linear-regression?features=hours&target=age&validation=more&edits=move:9,2,2;on:2,4,5",
        "k-means?features=hours,sleep&target=none",
    ],
)
def test_exported_code_holds_only_the_cells_that_the_run_uses(link):
    files = {"pasted": OwnFile("pasted", class_list(0), typed=True)}
    files["more"] = OwnFile("more", class_list(1))
    link += "&dataset=file&file=pasted"
    scene = experiment.scene_of(link, files)
    code = make({"format": "py"}, link, lambda: scene, files)[1].decode()
    assert not re.search("Secret|pupil|income|77125|98765", code)
    exec(code, made := {})
    np.testing.assert_equal(dict(made["scene"].result), dict(scene.result))
