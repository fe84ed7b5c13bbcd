"""Shrink a labelled table, rows and columns together, and say what that costs."""

from pathlib import Path

if not (Path(__file__).parent / "agents").is_dir():
    # A checkout without symbolic links: agents/ and memory/ lie beside this package.
    __path__.append(str(Path(__file__).parent.parent))
