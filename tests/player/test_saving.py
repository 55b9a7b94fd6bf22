"""Saving destroys nothing."""

import os
import stat

import pytest

import mlviz
from mlviz.player.export import write_whole

DATA = "a,b,y\n1,2,0\n2,1,0\n5,6,1\n6,4,1\n"
posix = pytest.mark.skipif(os.name != "posix", reason="needs file modes and symbolic links")


@pytest.mark.parametrize(
    "given",
    [
        lambda path: path,
        mlviz.read_table,
        lambda path: mlviz.read_table(path).dropna()[["b", "y"]],
        lambda path: ((table := mlviz.read_table(path).to_numpy())[:, :2], table[:, 2]),
    ],
)
def test_a_scene_is_not_saved_over_its_data(given, tmp_path):
    (mine := tmp_path / "mine.csv").write_text(DATA)
    scene = mlviz.run("svm", data=given(mine))
    with pytest.raises(mlviz.InputError, match="the data came from that file"):
        scene.save(mine)
    scene.save(tmp_path / "history.csv")
    assert mine.read_text() == DATA


@posix
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_file_keeps_its_mode_and_its_symbolic_link(mode, tmp_path):
    (file := tmp_path / "file").write_text("old")
    file.chmod(mode)
    (link := tmp_path / "link").symlink_to(file)
    write_whole(link, b"new")
    assert link.is_symlink() and file.read_text() == "new"
    assert stat.S_IMODE(file.stat().st_mode) == mode


def test_a_new_file_is_drafted_in_its_own_folder_with_the_usual_mode(tmp_path, monkeypatch):
    moved, move = [], os.replace
    monkeypatch.setattr(os, "replace", lambda old, new: (moved.append(old), move(old, new)))
    write_whole(tmp_path / "new", b"new")
    (tmp_path / "usual").touch()
    assert [os.path.dirname(old) for old in moved] == [str(tmp_path.resolve())]
    assert (tmp_path / "new").stat().st_mode == (tmp_path / "usual").stat().st_mode


def test_a_failure_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def refuse(old, new):
        raise OSError(28, "No space left on device")

    (file := tmp_path / "file").write_text("old")
    monkeypatch.setattr(os, "replace", refuse)
    with pytest.raises(mlviz.InputError, match="No space left"):
        write_whole(file, b"new")
    assert list(tmp_path.iterdir()) == [file] and file.read_text() == "old"
