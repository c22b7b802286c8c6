"""Finds the packages. pyproject.toml cannot both search for them and add the two that it maps."""

from setuptools import find_packages, setup

found = find_packages(include=["ai", "ai.*", "tilegame", "tilegame.*"])
setup(packages=[*found, "tilegame.examples", "tilegame.models"])
