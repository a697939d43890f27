"""Where the weights that come with the package are."""

from importlib.resources import files
from pathlib import Path


def shipped(name: str) -> Path:
    return Path(str(files("virgule_resources"))) / name
