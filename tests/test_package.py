import shutil
import subprocess
import sys
import zipfile

from tests.helpers import ROOT


def test_the_wheel_holds_the_whole_tree(tmp_path):
    source = tmp_path / "source"
    for folder in ("tilegame", "ai", "examples", "models"):
        shutil.copytree(
            ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__")
        )
    expected = {
        path.relative_to(source)
        .as_posix()
        .replace("models/", "tilegame/models/")
        .replace("examples/", "tilegame/examples/")
        for path in source.rglob("*")
        if path.is_file()
    }
    for name in ("pyproject.toml", "setup.py", "README.md"):
        shutil.copy(ROOT / name, source)
    build = "from setuptools.build_meta import build_wheel; build_wheel('..')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info" not in name} == expected
        assert wheel.getinfo("tilegame/models/planner.safetensors").file_size < 2_000_000
