"""Slides, questions, columns, HTML and figures, as Marp, Quarto and Slidev write them."""

import re

import pytest
from PIL import Image

import mlviz
from mlviz import cli, lecture
from mlviz.lecture.decks import compose


@pytest.fixture
def write(tmp_path):
    def written(text, name="a.md"):
        (tmp_path / "week").mkdir(exist_ok=True)
        (path := tmp_path / "week" / name).write_text(text, "utf-8")
        return path

    return written


def plain(html):
    return " ".join(re.sub("<[^>]*>", " ", html).split())


def outline(path):
    """Each slide as "heading|words|link|after", with a ? before the answer to a question."""
    return [
        f"{plain(s.heading)}|{plain(s.words)}|{s.link}|{'?' * s.asks}{plain(s.after)}"
        for s in lecture.read(path)[1]
    ]


@pytest.mark.parametrize(
    ("blocks", "slides"),
    [
        ("svm, > Q, A", ["|Q|svm|?A"]),
        ("> Q, A", ["|Q||?A"]),
        ("> Q, W, svm, A", ["|Q W|svm|?A"]),
        ("> Q, svm, A, > R, kernels, B", ["|Q|svm|?A", "|R|kernels|?B"]),
        ("svm, > Q, A, kernels, > R, B", ["|Q|svm|?A", "|R|kernels|?B"]),
        ("> Q, A, > R, svm, B", ["|Q||?A", "|R|svm|?B"]),
        ("> Q, svm, A, kernels, B", ["|Q|svm|?A", "||kernels|B"]),
        ("svm, W, > Q, kernels, A", ["||svm|", "|W Q|kernels|?A"]),
        ("# H, W, ---, V, ---, # G, ---", ["H|W||", "|V||", "G|||"]),
        ("W, ---\nlayout: center\nclass: big\n---, V", ["|W||", "|V||"]),
        ("<center>\n[x](svm)\n</center>", ["||svm|"]),
        ("::: callout-note\n## T\nW\n:::", ["|T W||"]),
        ("# H, W[^b], # G, V[^a], [^a]: One, [^b]: Two", ["H|W 1 1 Two||", "G|V 2 2 One||"]),
    ],
)
def test_words_questions_and_answers_go_to_their_slides(write, blocks, slides):
    assert outline(write(blocks.replace(", ", "\n\n"))) == slides


def test_marp_parts_slides_only_by_rules_and_its_directives_are_no_notes(write):
    path = write(
        "---\nmarp: true\ntheme: gaia\n---\n<!-- _class: lead\npaginate: true -->\n# A\n## B\n"
        "<style scoped>\n# h1 { color: red }\n</style>\n\n---\n\n# C\n<!-- Remember: smile -->"
    )
    assert outline(path) == ["|A B||", "|C||"]
    assert [slide.notes for slide in lecture.read(path)[1]] == [[], ["Remember: smile"]]
    assert [re.search(r"line (\d+)", w)[1] for w in compose(path).warnings] == ["3", "5", "9"]


def test_quarto_has_a_title_slide_columns_and_hidden_chunks(write):
    path = write(
        "---\ntitle: T\nauthor:\n  - name: N\n  - M\n---\n## A {.smaller}\n### B\nW^[F]\n\n"
        '::: columns\n::: {.column width="30%"}\nL\n\n[x](svm?c=1)\n:::\n'
        "::: column\n[y](svm?c=9)\n\nR\n:::\n:::\n\n"
        "```{r}\n#| include: false\nsecret\n```\n```{r, echo=FALSE}\nsecret\n```\n"
        "```{python}\n#| label: secret\nimport os\n```\n::: {.content-hidden}\nsecret\n:::",
        "a.qmd",
    )
    assert outline(path) == ["T|N, M||", "A|B W 1 1 F|svm?c=1|import os"]
    columns = lecture.read(path)[1][1].columns
    assert [(plain(c.words), c.scene.link, plain(c.after), c.width) for c in columns] == [
        ("L", "svm?c=1", "", 30),
        ("", "svm?c=9", "R", None),
    ]
    assert "secret" not in lecture.deck(path)


@pytest.mark.parametrize(
    ("text", "html"),
    [
        (
            "**注意：**学习率是**“步长”**的",
            "<strong>注意：</strong>学习率是<strong>“步长”</strong>的",
        ),
        ("<b>a</b><br>x<sub>*1*</sub>", "<b>a</b><br>x<sub><em>1</em></sub>"),
        ('<b onclick="f()" class="sheet" style="position:fixed">a</b>', '<b style="">a</b>'),
        ('a<iframe src="https://example.org"></iframe><script>f()</script>', "a"),
        ('<a href="javascript:f()">a</a><v-click>b</v-click>', "<a>a</a>b"),
        ("List<int> if a<b and c>d", "List&lt;int&gt; if a&lt;b and c&gt;d"),
        ("a^[l] and [b]{.big}", "a^[l] and <span>b</span>"),
        ('<img src="//example.org/a.png" alt="a">', '<a href="//example.org/a.png">a</a>'),
    ],
)
def test_only_harmless_html_takes_effect(write, text, html):
    assert lecture.read(write(text))[1][0].words == f"<p>{html}</p>"


def test_the_command_names_figures_from_elsewhere_with_their_lines(write, tmp_path, capsys):
    Image.new("RGB", (2, 2)).save(tmp_path / "out.png", "JPEG")
    path = write('# A\n![](../out.png)\n<img\nsrc="../out.png">\n![b](https://example.org/b.png)')
    cli.main(["export", str(path), "-o", str(tmp_path / "a.html")])
    told = capsys.readouterr().err.splitlines()
    assert [line.partition(":")[0] for line in told] == [f"a.md, line {k}" for k in (2, 3, 5)]
    assert str(tmp_path / "out.png") in told[0] and "example.org/b.png" in told[2]
    page = (tmp_path / "a.html").read_text("utf-8")
    assert page.count("data:image/jpeg") == 2 and str(tmp_path) not in page


@pytest.mark.parametrize("content", ["password", "<html><svg/></html>"])
def test_a_file_that_is_no_image_is_refused(write, tmp_path, content):
    (tmp_path / "a.svg").write_text(content)
    with pytest.raises(mlviz.InputError, match=r"line 1: .* must be a PNG"):
        lecture.read(write("![](../a.svg)"))


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("gradient-descent?steps=40", 0),
        ("gradient-descent?steps=40&step=40", 40),
        ("> Q\n\ngradient-descent?alpha=0.3&steps=40&step=40", 0),
        ("> Q\n\ngradient-descent?steps=40&step=3", 3),
        ("regularization?degree=9&lam=1", 1),
    ],
)
def test_a_scene_opens_as_written_unless_that_is_the_answer(write, text, place):
    assert compose(write(text)).contents["slides"][0]["columns"][0]["at"] == place


def test_notes_are_set_and_a_faulty_one_is_only_named(write):
    deck = compose(write("# A $\\def\\w{w}$\n<!-- **Say** $\\w$ -->\n<!-- $\\bad$ -->"))
    good, bad = deck.contents["slides"][0]["notes"]
    assert "<strong>Say</strong> <math" in good and "$\\bad$" in bad
    assert len(deck.warnings) == 1 and "line 3" in deck.warnings[0]


def test_quartos_labels_references_and_dates_are_not_printed_in_silence(write):
    front = "---\ntitle: T\nauthor: A\ndate: today\n---\n"
    path = write(
        front + "## B\n\n$$\nx\n$$ {#eq-loss}\n\n见@eq-loss。 `@fig-a` me@fig-tree.org", "a.qmd"
    )
    title, slide = outline(path)
    assert re.search(r"A \d{4}-\d\d-\d\d", title)
    assert "{#" not in slide and "见@eq-loss。" in slide
    label, reference = compose(path).warnings
    assert "10" in label and "{#eq-loss}" in label
    assert "12" in reference and "@eq-loss is shown" in reference


def test_a_figures_width_in_per_cent_is_a_share_of_the_screen(write):
    (slide,) = lecture.read(write("# A\n\n![a](data:image/png;base64,AA){width=30%}"))[1]
    assert "min(100%, 30vw)" in slide.words


def test_typoras_zoom_shrinks_a_figure_or_is_named_with_its_line(write):
    zooms = [("a.png", "25%"), ("a.png", " 0.5"), ("a.png", "150%"), ("b.svg", "50%")]
    tags = [f'<img src="{name}" alt="" style="zoom:{zoom};" />' for name, zoom in zooms]
    path = write("\n\n".join(["# A", *tags]))
    Image.new("RGB", (800, 20)).save(path.with_name("a.png"))
    path.with_name("b.svg").write_text("<svg/>")
    (slide,) = lecture.read(path)[1]
    assert re.findall(r"min\(100%, (\w+)\)", slide.words) == ["200px", "400px"]
    enlarged, vector = compose(path).warnings
    assert "line 7: “zoom:150%” is left out" in enlarged
    assert "line 9: “zoom:50%” is left out" in vector
