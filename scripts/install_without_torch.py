"""Installs this clone, and any extras named as arguments, without torch: only training needs it."""

import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]


def main(extras: list[str]) -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    needs = [need for need in project["dependencies"] if not need.startswith("torch")]
    for extra in extras:
        needs += project["optional-dependencies"][extra]
    install = sys.executable, "-m", "pip", "install"
    subprocess.run([*install, *needs], check=True)
    subprocess.run([*install, "--quiet", "--no-deps", "--editable", str(ROOT)], check=True)


if __name__ == "__main__":
    main(sys.argv[1:])
