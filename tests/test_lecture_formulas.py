"""Formulas are set as LaTeX sets them."""

import re
from html import unescape
from xml.etree import ElementTree

import pytest

import mlviz
from mlviz import lecture
from mlviz.lecture import markup
from mlviz.lecture.macros import Macros
from mlviz.lecture.maths import typeset


def tree(latex):
    return ElementTree.fromstring(typeset(latex, True, Macros()).replace("&ApplyFunction;", ""))


def letters(element):
    return re.sub("[\ufe00\ufe01\u2063]", "", "".join(element.itertext())).replace("\xa0", " ")


@pytest.mark.parametrize(
    ("latex", "tag", "parts"),
    [
        (r"\begin{bmatrix} 2 & 1 \\ 1 & 3 \end{bmatrix}^{-1}", "msup", ["[2113]", "−1"]),
        (r"\binom{n}{k}^2", "msup", ["(nk)", "2"]),
        (r"\operatorname*{argmin}_w J", "munder", ["argmin", "w"]),
        (r"\DeclareMathOperator*{\best}{best}\best_w", "munder", ["best", "w"]),
        (r"\mathop{\arg\min}\limits_w", "munder", ["argmin", "w"]),
        (r"\mathop{\mathbb{E}}_x", "munder", ["𝔼", "x"]),
        (r"\text{argmin}\limits_w", "munder", ["argmin", "w"]),
        (r"\left< a \right>^2", "msup", ["⟨a⟩", "2"]),
        (r"\sum_{\substack{a\\b}}", "mtable", ["a", "b"]),
        (r"a \\ b", "mtable", ["a", "b"]),
        (r"\begin{equation}\binom ab \\ c\end{equation}", "mtable", ["(ab)", "c"]),
        (r"\begin{eqnarray}a&=&b\\c&=&d\end{eqnarray}", "mtr", ["a", "=", "b"]),
        (r"\begin{alignat}{2}a&=b\end{alignat}", "mtr", ["a", "=b"]),
        (r"\begin{smallmatrix}a&b\end{smallmatrix}", "mtr", ["a", "b"]),
        (r"\begin{array}{@{}l@{}}a\\b\end{array}", "mtable", ["a", "b"]),
        (r"\boxed{a}", "mrow[@data-notation='box']", ["a"]),
        (r"x^2'", "msup", ["x", "2′"]),
        (r"\skew{3}\hat{x}", "mover", ["x", "ˆ"]),
        (r"\def\w{ab}x^\w", "msup", ["x", "ab"]),
    ],
)
def test_each_part_is_where_latex_puts_it(latex, tag, parts):
    assert [letters(part) for part in tree(latex).find(f".//{tag}")] == parts


@pytest.mark.parametrize(
    ("latex", "shown"),
    [
        (r"\mathbb{1} \mathbbm{1} {\cal L}", "𝟙𝟙ℒ"),
        (r"\verb|a_{\b}| + 1", r"a_{\b}+1"),
        (r"\unicode{x3b1}\unicode{946}\raise2pt{c}\hspace*{1em}", "αβc"),
        (r"\text{\alpha is 2\times as large}", "α is 2× as large"),
        (r"a \lessapprox b \Join c \upalpha \revangle \octothorpe", "a⪅b⨝cα⦣#"),
        (r"\text{5\% of it}", "5% of it"),
        (r"\text{if $x$ is 5% of a_b}", "if x is 5% of a_b"),
        (r"\mbox{a}\color{#c00}b\textcolor{darkgreen}{c}\Large d", "abcd"),
        (r"\newcommand{\R}{x}\renewcommand{\p}[2][a]{#1#2}\R\p{b}\p[c]{d}", "xabcd"),
        (r"\begin{align}a\tag{3}\label{x}\end{align}", "a(3)"),
    ],
)
def test_what_mathjax_takes_is_taken(latex, shown):
    assert letters(tree(latex)) == shown


def test_a_rule_is_drawn():
    rule = tree(r"a \rule[.5ex]{2.5ex}{0.5pt} b").find(".//mspace")
    assert (rule.get("width"), rule.get("height")) == ("2.5ex", "0.5pt")
    assert "background" in rule.get("style")


def test_a_sound_formula_that_cannot_be_set_is_shown_as_typed_and_named(tmp_path):
    (path := tmp_path / "a.md").write_text("# A\n\n$x$ and\n$a <b \\above 2pt c$")
    deck = lecture.decks.compose(path)
    assert r"<code>a &lt;b \above 2pt c</code>" in str(deck.contents).replace("\\\\", "\\")
    (warning,) = deck.warnings
    assert warning.startswith("a.md, line 4: ") and "as it was typed" in warning


@pytest.mark.parametrize(
    "latex", [r"\thta", r"\frac{a}", "x^a^b", r"\left( x", r"\begin{x}a\end{x}", r"\above\thta"]
)
def test_a_faulty_formula_refuses_the_deck(tmp_path, latex):
    (path := tmp_path / "a.md").write_text(f"# A\n\n${latex}$")
    with pytest.raises(mlviz.InputError, match=r"line 3: .*cannot be set"):
        lecture.deck(path)


def test_an_array_has_its_rules():
    mathml = typeset(r"\begin{array}{c|c} a & b \\ \hline c & d \end{array}", True, Macros())
    assert "border-right" in mathml and "border-top" in mathml


@pytest.mark.parametrize("latex", [r"\let\b\def", r"\eqref{a}", r"\xdef\a#1{\a{#1#1}}\a x"])
def test_what_would_be_set_wrongly_is_refused(latex):
    with pytest.raises(mlviz.InputError, match="cannot be set"):
        typeset(latex, True, Macros())


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        (
            r"$ x_1 $ and $y $ and $\theta $, then $ \alpha$. But $5 and $10.",
            "x_1|y|\\theta|\\alpha",
        ),
        ("$ n + 1 $, $ f(x) $, $ 0 $, $ loss $ and $2^n $", "n + 1|f(x)|0|loss|2^n"),
        ("Pay $ 5 and $ 10, or $5 - $ 10, $5, $ 6 in US$ or AU$ each.", ""),
    ],
)
def test_padded_formulas_are_told_from_prices(text, formulas):
    found = re.findall(r'alttext="([^"]*)"', markup.to_html(text))
    assert unescape("|".join(found)) == formulas


@pytest.mark.parametrize(
    "text",
    [
        "$$\na + b % secret {\n+ c$$",
        "# $a % secret$",
        "\\begin{align}\n% secret\na \\\\% secret\nb\n\\end{align}",
        "\\newcommand{\\w}{w} % secret\n\n$\\w$",
        "```math\na % secret\n```",
    ],
)
def test_a_latex_comment_is_not_in_the_deck(tmp_path, text):
    (path := tmp_path / "a.md").write_text(text)
    page = lecture.deck(path, notes=False)
    assert "secret" not in page and "\\u003cmath" in page
