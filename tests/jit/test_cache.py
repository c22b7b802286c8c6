"""The cache of compiled code, in real processes."""

import json
import shutil

from tests.helpers import ROOT, run_process

FIRST_FIT = "eval", "--agent", "first-fit", "--games", "2", "--json"


def points(**options):
    ran = run_process(*FIRST_FIT, **options)
    assert ran.stderr == ""
    return json.loads(ran.stdout)[0]["points"]


def test_an_edited_rule_is_compiled_again(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    for package in ("tilegame", "ai"):
        shutil.copytree(ROOT / package, tmp_path / package)
    before, rules = points(), tmp_path / "tilegame" / "engine" / "rules.py"
    rules.write_text(rules.read_text().replace("return 5 * lines", "return 50 * lines"))
    assert points() > 2 * before
    assert len(list((tmp_path / "cache").iterdir())) == 2


def test_cut_and_empty_files_in_the_cache_are_replaced(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    before, files = points(), sorted(tmp_path.rglob("*.nb?"))
    for number, path in enumerate(files):
        path.write_bytes(path.read_bytes()[: 40 * (number % 3)])
    assert files and points() == before
