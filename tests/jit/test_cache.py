"""The cache of compiled code, in real processes."""

import json
import os
import shutil
import subprocess
import sys
import time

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
    before = points()
    rules = tmp_path / "tilegame" / "engine" / "rules.py"
    rules.write_text(rules.read_text().replace("return 5 * lines", "return 50 * lines"))
    assert points() > 2 * before
    assert len(list((tmp_path / "cache").iterdir())) == 2


def test_cut_and_empty_files_in_the_cache_are_replaced(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    before, files = points(), sorted(tmp_path.rglob("*.nb?"))
    for number, path in enumerate(files):
        path.write_bytes(path.read_bytes()[: 40 * (number % 3)])
    assert files and points() == before


def test_the_kernels_of_old_releases_are_removed(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    days_unused = {"kernels-" + "a" * 16: 1, "kernels-" + "b" * 16: 99, "kernels-mine": 99}
    for name, days in days_unused.items():
        (tmp_path / "cache" / name).mkdir(parents=True)
        os.utime(tmp_path / "cache" / name, (0, time.time() - days * 86_400))
    # On Windows, a temporary file in a folder that cannot be written may never return.
    code = "import tempfile; tempfile.TemporaryFile = None; from tilegame.jit import cache"
    subprocess.run([sys.executable, "-c", f"{code}; assert cache._cache_folder()"], check=True)
    assert [(tmp_path / "cache" / name).exists() for name in days_unused] == [True, False, True]
