"""The command, or the Python call, that repeats a run."""

import json
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pydantic import BaseModel

from ateam.report.page import Section
from ateam.results.fingerprint import WHERE_IT_RUNS, settings_as_json
from ateam.settings import Reading


def changed_settings(settings: Mapping[str, Any], model: type[BaseModel]) -> dict[str, Any]:
    """Those that differ from their defaults and bear on the answer."""
    defaults = settings_as_json(model.model_construct())
    return {
        name: value
        for name, value in settings.items()
        if name not in WHERE_IT_RUNS and value != defaults.get(name)
    }


def shell_command(command: str, sources: Sequence[str], settings: Mapping[str, Any]) -> str:
    """For a POSIX shell."""
    words = ["ateam", command, *("./" * each.startswith("-") + each for each in sources)]
    for name, value in settings.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
            continue
        for text in _flag_values(name, value):
            words += [f"--{flag}={text}"] if text.startswith("-") else [f"--{flag}", text]
    return shlex.join([*words, "--out", "again"])


def python_call(function: str, arguments: Sequence[str], settings: Mapping[str, Any]) -> str:
    named = (f"{name}={value!r}" for name, value in settings.items())
    return f"{function}({', '.join([*arguments, *named])})"


def repeat_section(code: str, settings: Mapping[str, Any], version: str) -> Section:
    by_clock = settings.get("time") or settings.get("order") == "arrival"
    caption = (
        "This run depended on the clock, so another may give a different answer."
        if by_clock
        else f"With the same data and ateam {version}, this gives the same answer."
    )
    return Section("repeat", "Repeat this run", caption, code=code, wide=True)


def _flag_values(name: str, value: Any) -> Iterator[str]:
    """A list's flag is given once for each item."""
    for item in value if isinstance(value, list) else [value]:
        text = json.dumps(item, ensure_ascii=False) if isinstance(item, dict) else str(item)
        is_column = isinstance(value, list) and name in Reading.model_fields
        if is_column and {",", '"', "\n"} & set(text):
            text = '"{}"'.format(text.replace('"', '""'))
        yield text
