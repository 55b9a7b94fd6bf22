"""What an export holds of the user's data, and what it refuses."""

import base64
import json
import re
import zlib

import numpy as np
import pandas as pd
import pytest

import mlviz
from mlviz import cli
from mlviz.api import files_for
from mlviz.hosts import archives, opening, pages, tables
from mlviz.live import experiment, links, pins
from tests.hosts.outcome import plain, split
from tests.live.browser import Tab

rng = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "hours": rng.normal(size=40),
        "sleep": rng.normal(size=40),
        "town": rng.choice(["Ely", "Rye", "Hay"], 40),
        "pupil": [f"Confidential{k}" for k in range(40)],
        "passed": rng.choice(["yes", "no"], 40),
    }
)


def embedded(link, *data):
    files, overrides = files_for(link, *data)
    link, files = tables.in_use(opening.with_values(link, **overrides), files)
    return link, tables.from_json(json.loads(json.dumps(tables.as_json(files))))


@pytest.mark.parametrize(
    "link",
    [
        "logistic-regression?features=hours,town&steps=20",
        "svm?features=hours,sleep&edits=remove:3;add:1,2,0",
        "linear-regression?features=hours&target=sleep",
    ],
)
@pytest.mark.parametrize("parts", [[TABLE], [TABLE[:20], TABLE[20:30], TABLE[30:]]])
def test_the_embedded_table_gives_the_same_results(link, parts):
    ours = experiment.scene_of(*embedded(link, *parts)).result
    np.testing.assert_equal(plain(ours), plain(mlviz.run(link, *parts).result))


def test_a_pinned_run_keeps_its_own_columns():
    link = "linear-regression?features=hours&target=sleep&file=t.csv"
    link += "&pin=dataset%3Dfile%26file%3Dt.csv%26features%3Dsleep%26target%3Dhours"
    link, files = embedded(link, TABLE)
    assert [file.content.target for file in files.values()] == ["sleep", "hours"]
    pinned = pins.read(links.parse(link)[1].pin)[0].query
    topic = links.parse(link)[0]
    assert experiment.set_up(topic, topic.given(pinned), files).data.target == "hours"


@pytest.mark.parametrize("link", ["logistic-regression", "logistic-regression?features=hours"])
def test_unused_columns_are_nowhere_in_the_file(link, tmp_path, capsys):
    TABLE.to_csv(tmp_path / "marks.csv", index=False)
    path = tmp_path / "marks.html"
    cli.main(["export", link, "--live", "--data", str(tmp_path / "marks.csv"), "-o", str(path)])
    text = path.read_text(encoding="utf-8")
    contents = json.loads(re.search('id="contents">(.*?)</script>', text)[1])
    header, body = split(base64.b64decode(contents["openings"]["en"]["reply"]))
    held = archives.unpacked(
        base64.a85decode(re.findall('"python">(.*?)<', text)[-1].replace("~", "<"))
    )
    everything = f"{json.dumps(contents['holds'])}{header}{zlib.decompress(body)}{held}"
    assert "hours" in f"{held}" and not re.search("Confidential|pupil", everything)
    assert ("sleep" in everything) == ("features" not in link)
    assert "40 rows of marks.csv" in contents["holds"]["en"]
    said = capsys.readouterr().out
    assert contents["holds"]["en"] in said and ("pupil" in said or "features" in link)


@pytest.mark.parametrize(
    ("link", "name", "fault"),
    [
        ("svm?c=lots", "a.html", "c cannot be"),
        ("svm?colour=red", "a.html", "no setting"),
        ("svm?dataset=file&file=mine.csv", "a.html", "never carry a file"),
        ("svm", "a.csv", "is .html"),
    ],
)
def test_a_bad_export_is_refused(link, name, fault, tmp_path):
    with pytest.raises(SystemExit, match=fault):
        cli.main(["export", link, "--live", "-o", str(tmp_path / name)])
    assert not list(tmp_path.iterdir())


def test_a_table_that_would_pass_the_size_limit_is_refused():
    X = np.random.default_rng(1).normal(size=(40_000, 6))
    files, overrides = files_for("linear-regression?steps=5", (X, X.sum(axis=1)))
    with pytest.raises(mlviz.InputError, match="limit is 15,000,000"):
        pages.explorable(opening.with_values("linear-regression?steps=5", **overrides), files)


def test_the_source_listed_is_that_of_the_optimiser_chosen_for_the_table():
    link, files = embedded("logistic-regression?features=hours", TABLE.assign(hours=range(50, 90)))
    assert links.parse(link)[1].optimizer == "gd"
    (first,) = opening.openings(f"{link}&lang=en", files).values()
    assert ">bfgs<" in first["explanation"] and ">gradient_descent<" not in first["explanation"]


PRIVATE = "hours,sleep,pupil,salary,passed\n" + "".join(
    f"{'Confidential' if k == 7 else k / 3},{k * k % 11},Pupil{k},{k % 9 or ''},{k % 2}\n"
    for k in range(40)
)


def words_of(page):
    """All that a plain export holds, with its scenes unpacked."""
    contents = re.search('id="contents">(.*?)</script>', page)[1]
    scenes = re.findall('"scene": "([^"]+)"', contents)
    return contents + "".join(str(split(zlib.decompress(base64.b64decode(s)))[0]) for s in scenes)


@pytest.mark.parametrize("page", ["logistic-regression", "linear-regression", "precision-recall"])
def test_a_plain_export_and_a_deck_name_no_unused_column_and_quote_no_cell(page, tmp_path, capsys):
    (data := tmp_path / "marks.csv").write_text(PRIVATE)
    link = f"{page}?dataset=file&file=marks.csv"
    scene = mlviz.run(link, data=data)
    assert "pupil" in scene.lead and "Confidential" in scene.lead

    scene.save(tmp_path / "scene.html")
    (lecture := tmp_path / "week.md").write_text(f"# Marks\n\n[Marks]({link})\n")
    cli.main(["export", str(lecture), "-o", str(tmp_path / "deck.html")])
    assert "rows dropped" in capsys.readouterr().err
    menu = Tab(link).upload("marks.csv", PRIVATE).send("export", format="html").body.decode()
    files = [(tmp_path / name).read_text(encoding="utf-8") for name in ("scene.html", "deck.html")]
    for words in map(words_of, [*files, menu]):
        assert "passed" in words and not re.search("Confidential|[Pp]upil", words)
