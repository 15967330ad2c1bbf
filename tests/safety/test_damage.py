"""Rows that have changed on the disk, met by commands other than `verify`."""

from tests.safety.meddling import execute, tamper

ALTERED = "UPDATE release_rows SET body = replace(body, 'ann', 'anx')"


def test_an_altered_release_is_neither_exported_nor_scored(project, tmp_path):
    tamper(project, ALTERED)
    assert "damaged" in project.refused("export", "--format", "native", "--out", tmp_path / "out")
    assert "damaged" in project.refused("score", "first", "--release", "1.0.0")
    assert not (tmp_path / "out").exists()


def test_damage_never_replaces_a_good_backup(project, tmp_path):
    project("backup", good := tmp_path / "good.db")
    tamper(project, ALTERED)
    assert "not replaced" in project.refused("backup", good, "--replace")
    project("verify", good)
    project("backup", tmp_path / "as it is.db")


def test_an_unreadable_row_points_to_verify(project):
    execute(project, "UPDATE readings SET body = '{'")
    assert "labeller verify" in project.refused("show", "a")
    project("verify", "--repair")
    project("show", "a")
