"""The pictures that a site computes beforehand."""

import mlviz
from mlviz.hosts import prebuilt
from mlviz.scenes import topic_named
from tests.hosts.outcome import split


def test_a_lectures_links_get_a_picture_under_the_address_that_its_deck_gives(tmp_path):
    (path := tmp_path / "a.md").write_text(
        "# A\n[a](svm?c=7&step=3&panel=1&lang=zh)\n\n# B\n[b](svm?c=7.0)\n\n"
        "# C\n[c](svm?dataset=file&file=mine.csv)"
    )
    pictures = prebuilt.Pictures()
    pictures.add(prebuilt.links_in(path))
    (picture,) = pictures.of_page("svm")
    assert {"svm?c=7", mlviz.run("svm?c=7").link} == set(picture["links"])
    assert picture["files"].keys() == {"en", "zh"}
    for language, file in picture["files"].items():
        header, body = split(pictures.files[file])
        assert (header["link"], header["language"]) == ("svm?c=7", language) and body
    assert pictures.of_page("kernels") == []


def test_every_example_of_a_page_gets_a_picture():
    pictures = prebuilt.Pictures()
    pictures.add(prebuilt.examples_of("perceptron"))
    listed = {link for each in pictures.of_page("perceptron") for link in each["links"]}
    for preset in topic_named("perceptron").presets:
        assert mlviz.run(f"perceptron?{preset.query}").link in listed
