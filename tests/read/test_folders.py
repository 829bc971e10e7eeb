import os
from pathlib import Path

import pytest

from kgx.read import find, read


def make(root: Path, *names: str) -> list[Path]:
    paths = [root / name for name in names]
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("texte")
    return paths


def test_folders_are_read_recursively_in_name_order(tmp_path: Path) -> None:
    paths = make(tmp_path, "a/z.PDF", "b.txt", "c/d/e.html", "notes.docx")
    assert find([tmp_path]) == paths


def test_hidden_files_and_graph_folders_are_passed_over(tmp_path: Path) -> None:
    make(tmp_path, ".a.txt", "graph/kgx.sqlite", "graph/e.txt")
    assert find([tmp_path]) == []
    assert find([tmp_path / ".a.txt"]) == [tmp_path / ".a.txt"]


def test_each_file_comes_once_despite_links_and_repeats(tmp_path: Path) -> None:
    (path,) = make(tmp_path, "a/b.txt")
    (tmp_path / "a/loop").symlink_to(tmp_path)
    (tmp_path / "link.txt").symlink_to(path)
    assert find([tmp_path, str(path), tmp_path / "a/../a"]) == [path]


def test_a_missing_input_is_kept(tmp_path: Path) -> None:
    assert find([tmp_path / "gone"]) == [tmp_path / "gone"]


def test_an_unlistable_folder_is_named(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    def refuse(path: Path) -> None:
        raise PermissionError(13, "Permission denied")

    with monkeypatch.context() as patch:
        patch.setattr(os, "listdir", refuse)
        patch.setattr(os, "scandir", refuse)
        (error,) = [result for path in find([tmp_path]) for result in read(path)]
    assert str(error).startswith(f"{tmp_path}: permission denied")
