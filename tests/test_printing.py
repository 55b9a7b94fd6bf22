"""Figures for a handout."""

import sys
from xml.etree import ElementTree

import pytest
from PIL import Image
from pypdf import PdfReader

import mlviz
from mlviz import cli

LINK = "gradient-descent?steps=30"


def test_a_pdf_has_the_step_as_text_on_one_page(tmp_path):
    scene = mlviz.run(LINK)
    scene.save(tmp_path / "a.pdf", step=20)
    (page,) = PdfReader(tmp_path / "a.pdf").pages
    cost = f"{scene.history['cost'][20]:.3f}"[:-1]
    assert cost in page.extract_text() and cost not in scene.captions[-1]


def test_the_command_saves_one_panel_at_300_dots_an_inch(tmp_path):
    cli.main(["export", f"{LINK}&panel=2", "-o", str(tmp_path / "a.png")])
    picture = Image.open(tmp_path / "a.png")
    assert (picture.width, round(picture.info["dpi"][0])) == (1750, 300)
    assert picture.getpixel((0, 0)) == (255, 255, 255) and len(picture.getcolors(10**6)) > 100


def test_any_panel_of_a_users_table_names_its_target(tmp_path):
    (tmp_path / "a.csv").write_text("area,rent\n1,3\n2,5\n3,8\n")
    mlviz.run(LINK, data=tmp_path / "a.csv").save(tmp_path / "a.svg", panel=2)
    assert "rent" in "".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())


def test_what_is_missing_or_wrong_is_named_and_nothing_is_written(tmp_path, monkeypatch):
    scene = mlviz.run(LINK)
    with pytest.raises(mlviz.InputError, match="panel cannot be “9”"):
        scene.save(tmp_path / "a.svg", panel=9)
    with pytest.raises(mlviz.InputError, match=r"Only a \.pdf"):
        scene.save(tmp_path / "a.html", panel=1)
    monkeypatch.setenv("BROWSER_PATH", str(tmp_path / "absent"))
    with pytest.raises(mlviz.InputError, match="Chrome or Chromium"):
        scene.save(tmp_path / "a.svg")
    monkeypatch.setitem(sys.modules, "kaleido", None)
    with pytest.raises(mlviz.InputError, match="pip install"):
        scene.save(tmp_path / "a.svg")
    assert not list(tmp_path.iterdir())
