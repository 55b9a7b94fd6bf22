"""Lectures as people write them, in Typora, Pandoc, Jupyter and on GitHub."""

import re

import pytest

import mlviz
from mlviz import lecture


def slides_of(folder, text, encoding="utf-8"):
    (path := folder / "a.md").write_bytes(text.encode(encoding))
    return lecture.read(path)[1]


def seen(slides):
    """All that the hall could see."""
    return "".join(slide.heading + slide.words + slide.after for slide in slides)


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        ("\\begin{align}\na &= b \\label{x} \\\\\n&= c \\nonumber\n\\end{align}", 1),
        (
            "\\begin{equation}\n\\begin{split}a&=b\\\\&=c\\end{split}\\tag{1}\n\\end{equation}",
            1,
        ),
        ("```math\na_1 + b_1\n```\n\nand $`x_1`$", 2),
        ("Text.\n\n    $$\n    a_1 * b_1\n    $$\n\n\t\\[ c \\]", 2),
        ("1. One\n\n   $$\n   a\n   -\n   b\n   $$\n2. Two\n    - $$c$$", 2),
        ("> 1. One\n>\n>    $$\n>    a_1\n>    $$", 1),
        (r"$$\argmin_\theta \underbrace{\mathbf{x}^\top\bm\theta}_{\text{the score}}$$", 1),
        (r"$\arg\max_k \operatorname{sign}(z) \in \R$ $\operatorname*{argmin}_w$", 2),
        (r"$$\left[\begin{array}{c|c} a & b \\[2pt] \hline c & d \end{array}\right]$$", 1),
        (r"\[ f = \begin{cases} 1 & \text{if } x > 0 \\[4pt] 0 & \text{否则} \end{cases} \]", 1),
        ("$\\newcommand{\\n}[1]{\\lVert #1 \\rVert}\\def\\w{\\mathbf w}$\n\n$\\n{\\w}_\\w$", 1),
        ("$$\\DeclareMathOperator*{\\sgn}{sgn}$$ $\\sgn x$", 1),
        ("价格是$5，当$x_1$很大时是$10。见https://example.org/a，$y$是 $ z $。", 3),
        ("\\newcommand{\\w}{\\mathbf{w}}\n\n$\\w$", 1),
        (r"See \[1\] and \[Ng, 2012\], for $5 (US$).", 0),
    ],
)
def test_formulas_as_each_editor_writes_them(tmp_path, text, formulas):
    (slide,) = slides_of(tmp_path, f"# A\n\n{text}")
    words = re.sub(r'alttext="[^"]*"', "", slide.words)
    assert words.count("<math") == formulas
    assert not re.search(r"<em>|<code|\\|\$\$|label|>4<", words)


def test_a_line_of_a_formula_may_start_with_greater_than(tmp_path):
    assert "&gt;</mo>" in slides_of(tmp_path, "$$\na\n> b\n$$")[0].words


@pytest.mark.parametrize(
    "text",
    [
        "::: notes\nsecret\n:::",
        "- A point\n\n  ::: notes\n  secret\n  :::",
        "1. ::: notes\n   secret\n   :::",
        "Text.\n\n    ::: notes\n    secret\n\n    secret\n    :::",
        "> ::: {#n .notes}\n> secret\n> :::",
        "::: notes :::\nsecret\n:::",
        "::: { .notes }\n::: incremental\n- secret\n:::\n\nsecret\n:::",
        ":::: notes\n```\n:::\n```\nsecret\n::::",
        "::: columns\n::: column\n:::notes\nsecret\n:::\n:::\n:::",
        "It`s $5\n::: notes\nsecret ` $\n:::",
        '<aside class="notes">\n\n<aside>a</aside> secret\n\n</aside>',
        "https://example.org/a<!-- secret -->",
        "$$\na <!-- secret -->\n$$",
        "From $x <!-- secret --> to y$",
        "- it`s\n<!-- secret -->\n- `b`",
        "Text.\n\n    <!-- secret\n    -->",
        "> Why?\n> <!-- secret -->\n> Say.",
        "| a |\n|---|\n| b <!-- secret --> |",
        "![a <!-- secret -->](data:image/png;base64,)",
        "<!--\n```\n-->\n\n<!-- secret -->",
        "<!--\n# secret\n[x](svm)\n$\\bad$\n-->",
    ],
)
def test_a_note_stays_with_the_speaker_wherever_it_is(tmp_path, text):
    (slide,) = slides_of(tmp_path, f"# A\n\n{text}\n\nEnd.")
    assert "secret" in slide.notes[-1] and "secret" not in seen([slide])
    assert "<pre>" not in slide.words and "End." in slide.words + slide.after
    assert "secret" not in lecture.deck(tmp_path / "a.md", notes=False)


def test_a_note_does_not_disturb_what_is_round_it(tmp_path):
    text = "# A\n| a |\n|---|\n<!-- one -->\n| b |\n\n[Run][r] ![p][f]\n\n<!-- two -->\n"
    (slide,) = slides_of(tmp_path, text + "[r]: svm?c=2\n[f]: data:image/png;base64,AA")
    assert (slide.link, slide.notes, slide.words.count("<tr>")) == ("svm?c=2", ["one", "two"], 2)
    assert "<img" in slide.words


def test_an_answer_on_the_line_after_its_link_is_still_an_answer(tmp_path):
    (slide,) = slides_of(tmp_path, "# A\n> Why?\n\nWatch.\n[x](svm)\nBecause.")
    assert "Watch." in slide.words and "Because." not in slide.words and "Because." in slide.after


def test_an_alert_is_no_question_and_a_figures_attributes_are_no_text(tmp_path):
    text = (
        "# A {#sec:width}\n> [!TIP]\n> Drag it.\n\n![a](data:image/png;base64,AA){width=50%}\n\nsvm"
    )
    (slide,) = slides_of(tmp_path, text)
    assert "Drag it." in slide.words and not re.search("blockquote|width=|sec:", seen([slide]))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_chinese_notes_from_windows(tmp_path, encoding):
    text = "---\ntitle: 梯度下降\n---\n# 学习率\n\n"
    text += "> 当$\\alpha$太大时，代价会怎样？\n<!-- 先请同学举手 -->\n\nsvm"
    (slide,) = slides_of(tmp_path, text.replace("\n", "\r\n"), encoding)
    assert "太大时" in slide.words and "<math" in slide.words and slide.notes == ["先请同学举手"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# A\n\\begin{align}\na", "line 2: The environment align is never closed"),
        ("# A\nx $$ a\n::: notes\nb\n:::\n$$c$$", "line 2: This formula is never closed"),
        ("# A\n::: notes\na", "line 2: This note is never closed"),
        ("$\\def\\a{\\a\\a}$\n$\\a$", "line 2: The command .a never ends"),
        ("$\\def\\a#1{\\a{#1#1}}\\a x$", "line 1: .* characters"),
        ("[" * 999_000, "the limit is 60,000"),
        ("$a$ " * 6000, "the limit is 5,000"),
        ("# A\n" * 1001, "the limit is 1,000"),
    ],
    ids=lambda text: text[:12],
)
def test_what_cannot_be_read_is_refused(tmp_path, text, message):
    with pytest.raises(mlviz.InputError, match=message):
        slides_of(tmp_path, text)
