"""Lecture files and the export command."""

import re
from itertools import count

import pytest

import mlviz
from mlviz import cli, lecture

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


def test_a_lecture_brings_no_script(tmp_path):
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
        ("# A\n\n![plot](plot.png)", "line 3: Cannot read plot.png"),
        ("# A\n\n![plot](../plot.png)", "line 3: Cannot read ../plot.png"),
        ("# A\n\n![plot](a.md)", "line 3: .* must be a PNG"),
        ("---\ntitle: A\n---\n$$\na\n=\nb\n$$\n<!--\n\n-->\n$\\frac{a}$", "line 12: The formula"),
        ("# A\n$\\thta$", "line 2: .* no command .thta"),
        ("# A\n$x^{2$", "line 2: .* braces"),
        ("# A\n\n$$\nx", "line 3: This .. is never closed"),
        ("# A\n\n<!-- the answer is 4", "line 3: This note is never closed"),
        ("# A\n$$\na\n$$\n[x](svm?panel=9)", "line 5: panel cannot be “9”"),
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
    command = ["export", "gradient-descent?alpha=0.1&steps=1", "--data", str(data), "-o"]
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


def slides_of(folder, text):
    (path := folder / "a.md").write_text(text, "utf-8")
    return lecture.read(path)[1]


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        (r"$\hat{y}_i + \hat{y}_{j}$ and \(a*b*c\)", 2),
        ("Sum:\n$$\na\n=\nb\n$$\n\\[\nc\n-\nd\n\\]", 2),
        ("> $$\n> \\begin{aligned}a &= b \\\\\n> &= c\\end{aligned}\n> $$", 1),
        (r"$\begin{bmatrix}1 & 2\\ 3 & 4\end{bmatrix}$, $ \theta_0 $, 当$x$很大", 3),
        ("| a | b |\n|---|---|\n| $|x|$ | $5 |", 1),
        (r"From $5 and $10, or $5-$10, to \$3\$; 4$ or 6$ buys $x$", 1),
        ("`$a$` and\n\n```sh\necho $a$ <!-- b -->\n```", 0),
    ],
)
def test_formulas_are_typeset_and_prices_and_code_are_not(tmp_path, text, formulas):
    (slide,) = slides_of(tmp_path, f"# A\n\n{text}")
    assert slide.words.count("<math") == formulas and not slide.notes
    assert "<em>" not in slide.words and not re.search(r">&(amp|gt);<", slide.words)


def test_a_formula_cannot_bring_markup(tmp_path):
    text = r"$\text{<img src=x onerror=alert(1)>} \href{javascript:alert(1)}{a}$"
    text += " ![$a$](data:image/png;base64,)"
    words = re.sub(r'alttext="[^"]*"', "", slides_of(tmp_path, text)[0].words)
    assert "<img src=x" not in words and "href=" not in words and words.count("<math") == 1


def test_text_goes_to_the_scene_after_it_and_notes_to_their_slide(tmp_path):
    first, second = slides_of(
        tmp_path,
        "---\ntitle: 'Week 1: lines'\n---\n<!-- hello -->\n# A <!-- one\n\nmore -->\n"
        "[x](svm) <!-- two -->\n\n"
        "Now C.\n<!-- three -->\n\nsvm?c=9\n\nSo. See [handout](handout.pdf), [more](week2).\n\n"
        "```python\ndef f(): pass\n```",
    )
    assert lecture.read(tmp_path / "a.md")[0] == "Week 1: lines"
    assert (first.words, first.after, first.notes) == ("", "", ["hello", "one\n\nmore", "two"])
    assert "Now C." in second.words and second.notes == ["three"]
    assert all(part in second.after for part in ('"handout.pdf"', '"week2"', '<span class="k">def'))
    assert "three" in lecture.deck(tmp_path / "a.md").partition("</script>")[0]
    assert "three" not in lecture.deck(tmp_path / "a.md", notes=False).partition("</script>")[0]


def test_only_a_true_image_is_embedded_even_through_a_link_out(tmp_path):
    (folder := tmp_path / "week" / "my figures").mkdir(parents=True)
    (folder / "a.svg").write_text("<svg/>")
    (slide,) = slides_of(folder.parent, "![a](my%20figures/a.svg)")
    assert "data:image/svg+xml;base64,PHN2Zy8+" in slide.words
    (tmp_path / "private.png").write_text("secret")
    (folder / "b.png").symlink_to(tmp_path / "private.png")
    with pytest.raises(mlviz.InputError, match="must be a PNG"):
        slides_of(folder.parent, "![b](<my figures/b.png>)")


def test_watching_rebuilds_on_a_save_and_keeps_the_last_good_deck(tmp_path, monkeypatch, capsys):
    (source := tmp_path / "a.md").write_text("# First")
    output, saves, titles = tmp_path / "a.html", ["$\\oops$", "# Mended again"], []

    def wait(_, calls=count()):  # noqa: B008
        if next(calls) % 2 == 0:
            titles.append(re.search("<title>(.*)<", output.read_text("utf-8"))[1])
            if not saves:
                raise KeyboardInterrupt
            source.write_text(saves.pop(0))

    monkeypatch.setattr("mlviz.lecture.watching.time.sleep", wait)
    with pytest.raises(SystemExit):
        cli.main(["export", str(source), "-o", str(output), "--watch"])
    assert titles == ["First", "First", "Mended again"] and "line 1" in capsys.readouterr().err
