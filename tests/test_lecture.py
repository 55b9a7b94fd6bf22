"""Lecture files and the export command."""

import pytest

import mlviz
from mlviz import cli, lecture
from mlviz.live import experiment, links
from mlviz.scenes import CHAPTERS

LECTURE = """# Descent – θ

Welcome. See [the notes](https://example.org/svm).

## First

> Why?
[run](gradient-descent?steps=3)

Try [a larger rate](http://localhost:8501/gradient-descent?alpha=0.2) too.

## Second
- gradient-descent?batch_size=2&batch=mini&steps=4
- <https://ml.example.org/ml/gradient-descent?steps=5>
"""


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_headings_and_links_make_slides(tmp_path, encoding, newline):
    (path := tmp_path / "a.md").write_text(LECTURE, encoding, newline=newline)
    title, slides = lecture.read(path)
    assert title == "Descent – θ"
    assert [(slide.line, slide.link.partition("?")[2]) for slide in slides] == [
        (0, ""),
        (8, "steps=3"),
        (10, "alpha=0.2"),
        (13, "batch_size=2&batch=mini&steps=4"),
        (14, "steps=5"),
    ]
    assert 'href="https://example.org/svm"' in slides[0].words
    assert "Why?" in slides[1].words and "run" not in slides[1].words
    assert "Try a larger rate too." in slides[2].words and "First" in slides[2].heading


def test_markup_in_a_lecture_stays_text(tmp_path):
    (path := tmp_path / "a.md").write_text(
        "# </script><script>alert(1)\n\n[x](javascript:alert(1))"
    )
    page = lecture.deck(path)
    assert "<script>alert(1)" not in page and 'href=\\"javascript' not in page


def test_a_links_file_is_found_beside_the_lecture_and_nowhere_else(tmp_path):
    (tmp_path / "week").mkdir()
    (tmp_path / "prices.csv").write_text("a,b\n1,2\n2,4\n3,7\n")
    (path := tmp_path / "week" / "a.md").write_text(
        "gradient-descent?dataset=file&file=../prices.csv"
    )
    with pytest.raises(mlviz.InputError, match=r"line 1: .*prices\.csv"):
        lecture.deck(path)
    given = lecture.deck(path, data=tmp_path / "prices.csv")
    (tmp_path / "prices.csv").rename(tmp_path / "week" / "prices.csv")
    assert lecture.deck(path) == given


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# A\n\n[x](gradient-descent?alpha=-1)", "line 3: alpha cannot be “-1”"),
        ("# A\ntext\n[x](gradient-decent)", "line 3: There is no page “gradient-decent”"),
        ("# A\n\ngradient-descent?step=soon", "line 3: step cannot be"),
        ("# A\n\n![plot](plot.png)", "line 3: a deck cannot hold images"),
        ("gradient-descent\n\n" * 101, "the limit is 100"),
        ("\n", "is empty"),
    ],
)
def test_a_bad_lecture_is_named_and_the_old_output_stays(tmp_path, text, message):
    (tmp_path / "a.md").write_text(text)
    (output := tmp_path / "a.html").write_text("last week's")
    with pytest.raises(SystemExit, match=message):
        cli.main(["export", str(tmp_path / "a.md"), "-o", str(output)])
    assert output.read_text() == "last week's" and len(list(tmp_path.iterdir())) == 2


def test_export_writes_the_history_and_never_over_its_data(tmp_path):
    (data := tmp_path / "data.csv").write_text("x,y\n1,3\n2,5\n3,7\n")
    command = ["export", "gradient-descent?steps=1", "--data", str(data), "-o"]
    cli.main([*command, str(tmp_path / "out.csv")])
    last = mlviz.read_table(tmp_path / "out.csv").iloc[-1]
    assert [last["theta0"], last["theta1"]] == pytest.approx([0.5, 34 / 30])
    for output, message in [
        (data, "is the data file"),
        (tmp_path / "no" / "a.html", "Cannot write"),
    ]:
        with pytest.raises(SystemExit, match=message):
            cli.main([*command, str(output)])
    assert data.read_text().startswith("x,y")


def test_the_course_has_a_lecture_a_chapter_made_of_its_presets():
    for path, pages in zip(lecture.course().values(), CHAPTERS.values(), strict=True):
        runs = [links.parse(slide.link)[:2] for slide in lecture.read(path)[1] if slide.link]
        assert {topic.name for topic, _ in runs} == set(pages)
        assert [t.name for t, settings in runs if not experiment.preset_of(t, settings)] == []
