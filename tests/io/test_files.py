import os

from tilegame.io.files import write_atomically


def test_old_drafts_go_and_another_processs_new_one_stays(tmp_path):
    old, new = tmp_path / ".a.json.0123abcd.part", tmp_path / ".b.json.0123abcd.part"
    old.touch(), new.touch()
    os.utime(old, (0, 0))
    write_atomically(tmp_path / "a.json", b"{}")
    assert {path.name for path in tmp_path.iterdir()} == {"a.json", new.name}
