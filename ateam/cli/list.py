"""`ateam list [KIND]`"""

import inspect
import json
from argparse import ArgumentParser, Namespace
from typing import Any

from ateam.cli import flags
from ateam.cli.terminal import say, say_json, say_table
from ateam.errors import InputError, suggestion
from ateam.plugins import import_object

CATALOGUES = {
    "agents": "ateam.agents.catalogue:AGENTS",
    "constructors": "ateam.agents.catalogue:CONSTRUCTORS",
    "classifiers": "ateam.classifiers:PRESETS",
    "evaluators": "ateam.reduction.crew:EVALUATORS",
    "clusterings": "ateam.clustering:CLUSTERINGS",
    "row baselines": "ateam.baselines:ROW_METHODS",
    "column baselines": "ateam.baselines:COLUMN_METHODS",
    "pick policies": "ateam.memory.policies:PICK_POLICIES",
    "replace policies": "ateam.memory.policies:REPLACE_POLICIES",
    "stop rules": "ateam.team.stopping:STOP_RULES",
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "kind", nargs="*", metavar="KIND", help=f"show only these: {', '.join(CATALOGUES)}"
    )
    flags.add_json(parser)


def execute(options: Namespace) -> None:
    wanted = " ".join(options.kind).lower().replace("-", " ").replace("_", " ")
    kinds = [kind for kind in CATALOGUES if wanted in kind]
    if not kinds:
        raise InputError(f"There are no {wanted!r} to list. {suggestion(wanted, CATALOGUES)}")
    listed = {
        kind: {name: _described(part) for name, part in import_object(CATALOGUES[kind]).items()}
        for kind in kinds
    }
    if options.json:
        say_json(listed)
        return
    for kind, parts in listed.items():
        lines = []
        for name, part in parts.items():
            lines.append((name, part["about"]))
            for key, setting in part["settings"].items():
                value = json.dumps(setting["default"]) if "default" in setting else "(required)"
                lines.append(("", f"  {key}: {value}  {setting['about']}"))
        say_table((kind.upper(), ""), lines)
        say()
    say("Give settings as {use: NAME, setting: value}, in a YAML file or after a flag.")


def _described(part: Any) -> dict[str, Any]:
    from pydantic_core import to_jsonable_python

    settings: dict[str, Any] = {}
    for name, field in part.model_fields.items():
        settings[name] = {"about": _first_paragraph(field.description)}
        if not field.is_required():
            default = field.get_default(call_default_factory=True)
            default = getattr(default, "name", default)
            settings[name]["default"] = to_jsonable_python(default, fallback=str)
    return {"about": _first_paragraph(inspect.getdoc(part)), "settings": settings}


def _first_paragraph(text: str | None) -> str:
    return " ".join((text or "").split("\n\n")[0].split())
