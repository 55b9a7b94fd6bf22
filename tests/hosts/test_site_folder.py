"""Writing a site into a folder that may hold other things."""

import json

import pytest

from mlviz import InputError
from mlviz.hosts import site


@pytest.fixture
def write(tmp_path, monkeypatch):
    def written(tree):
        monkeypatch.setattr(site, "files", lambda: tree)
        site.write(tmp_path / "www")
        paths = (path for path in (tmp_path / "www").rglob("*.*") if path.name != site.MANIFEST)
        return {path.name: path.read_bytes() for path in paths}

    return written


def test_only_its_own_unchanged_files_are_replaced_or_deleted(write, tmp_path):
    write({"index.html": b"1", "runtime/old.bin": b"1", "edited.txt": b"1"})
    (tmp_path / "www/runtime/notes.txt").write_bytes(b"mine")
    (tmp_path / "www/edited.txt").write_bytes(b"mine")
    after = write({"index.html": b"2", "runtime/new.bin": b"2"})
    assert after == {
        "index.html": b"2",
        "new.bin": b"2",
        "notes.txt": b"mine",
        "edited.txt": b"mine",
    }


def test_a_file_in_the_way_stops_it_before_anything_is_written(write, tmp_path):
    (tmp_path / "www").mkdir()
    (tmp_path / "www/index.html").write_bytes(b"mine")
    with pytest.raises(InputError, match=r"index\.html is not as mlviz wrote it"):
        write({"a.txt": b"1", "index.html": b"1"})
    assert [path.read_bytes() for path in (tmp_path / "www").iterdir()] == [b"mine"]


def test_a_manifest_claims_nothing_outside_the_folder(write, tmp_path):
    write({"index.html": b"1"})
    (tmp_path / "thesis.tex").write_bytes(b"1")
    ((_, digest),) = json.loads((tmp_path / "www" / site.MANIFEST).read_text())
    (tmp_path / "www" / site.MANIFEST).write_text(json.dumps([["../thesis.tex", digest]]))
    write({"index.html": b"1"})
    assert (tmp_path / "thesis.tex").exists()
