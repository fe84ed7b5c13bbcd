"""The reference pages say what the code does. Run this module to write docs/settings.md again."""

import json
import re
from pathlib import Path
from typing import Literal, get_args, get_origin

import pytest

from ateam.cli.commands import COMMANDS
from ateam.cli.reduce import SECTIONS
from ateam.config import loader
from ateam.config.keys import types_in
from ateam.results.record import Record
from ateam.settings import Settings
from ateam.tables import encoded, encoding, limits

DOCS = Path(__file__).parents[2] / "docs"


def page(name):
    return (DOCS / f"{name}.md").read_text("utf-8")


def settings_page():
    text = page("settings").partition("-->\n")[0] + "-->\n"
    for title, names in SECTIONS.items():
        text += f"\n## {title.capitalize()}\n\n| setting | meaning |\n| --- | --- |\n"
        text += "".join(
            f"| `{name}` | {meaning(Settings.model_fields[name])} |\n" for name in names
        )
    return text


def meaning(field):
    sentences = field.description.split()
    for each in types_in(field.annotation):
        if get_origin(each) is Literal:
            sentences.append(f"One of {', '.join(f'`{word}`' for word in get_args(each))}.")
    if field.default not in (None, ()):
        sentences.append(f"Default: `{json.dumps(field.default).strip(chr(34))}`.")
    return " ".join(sentences)


def test_the_settings_page_is_current():
    assert page("settings") == settings_page(), "run `python -m tests.cli.test_manual`"


def test_every_command_is_listed():
    assert [name for name in COMMANDS if f"| `ateam {name} " not in page("command-line")] == []


@pytest.mark.parametrize("command", ["reduce", "predict", "outliers"])
def test_every_flag_is_explained(ateam, command):
    flags = set(re.findall(r"^  --(?:no-)?([\w-]+)", ateam(f"{command} --help").out, re.M))
    own = {flag for flag in flags if flag.replace("-", "_") not in Settings.model_fields}
    assert own and [flag for flag in own if f"`--{flag}" not in page("command-line")] == []


def test_every_key_of_the_record_is_explained():
    keys = page("results").partition("## result.json")[2]
    assert [key for key in Record.model_fields if f"`{key}`" not in keys] == []


def test_the_stated_limits_are_the_real_ones():
    stated = {int(word.replace(",", "")) for word in re.findall(r"\b\d[\d,]*", page("limits"))}
    assert stated >= {
        *(limits.MOST_ROWS, limits.MOST_COLUMNS, limits.MOST_CELLS, limits.MOST_CLASSES),
        *(limits.MOST_FILE_BYTES // 2**30, limits.BYTES_PER_CELL, limits.BYTES_PER_FILE_BYTE),
        *(loader.MOST_BYTES // 2**10, loader.MOST_DEPTH, loader.MOST_ALIASES),
        limits.BYTES_PER_TEXT_CELL,
        *(loader.MOST_VALUES, encoding.MOST_CATEGORIES, encoded.MOST_INDICATORS),
    }


if __name__ == "__main__":
    (DOCS / "settings.md").write_text(settings_page(), "utf-8")
