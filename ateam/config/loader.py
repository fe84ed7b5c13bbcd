"""YAML within limits, with the line of each key."""

import re
from collections.abc import Iterator
from typing import Any, ClassVar

import yaml

from ateam.config.keys import KeyPath
from ateam.errors import InputError

MOST_BYTES = 2**18
MOST_DEPTH = 30
MOST_ALIASES = 1000
MOST_VALUES = 100_000
"""With every alias written out."""

_TAG = "tag:yaml.org,2002:"
_PLAIN_VALUES = {
    "null": r"~|null|Null|NULL|None|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?(?:0|[1-9][\d_]{0,30})",
    "float": r"[-+]?(?:(?:\d+\.\d*|\.\d+)(?:[eE][-+]?\d+)?|\d+[eE][-+]?\d+|\.inf)",
    "merge": r"<<",
}


class _Loader(yaml.SafeLoader):
    """Reads plain values much as YAML 1.2 does: `no`, 010 and 1:30 are text, 1e-3 is a number."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        None: [(_TAG + kind, re.compile(rf"(?:{form})\Z")) for kind, form in _PLAIN_VALUES.items()]
    }
    depth = aliases = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        self.aliases += self.check_event(yaml.AliasEvent)
        if self.aliases > MOST_ALIASES:
            raise InputError(f"it has more than the limit of {MOST_ALIASES:,} aliases.")
        self.depth += 1
        _check_depth(self.depth)
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node


def _check_depth(depth: int) -> None:
    if depth > MOST_DEPTH:
        raise InputError(f"it is nested deeper than the limit of {MOST_DEPTH} levels.")


def load_yaml(text: str) -> tuple[Any, dict[KeyPath, int]]:
    """The document's value, and the line of every key and list item in it."""
    try:
        loader = _Loader(text.replace("\xa0", " "))  # as in text copied from a web page
        if (root := loader.get_single_node()) is None:
            return None, {}
        lines = {}
        for count, (place, line) in enumerate(_places(root, ())):
            if count >= MOST_VALUES:
                raise InputError(f"it expands to more than the limit of {MOST_VALUES:,} values.")
            lines[place] = line
        return loader.construct_document(root), lines
    except yaml.MarkedYAMLError as error:
        where = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        problem = ", ".join(filter(None, (error.context, error.problem)))
        hint = " Indent with spaces, not tabs." if "'\\t'" in problem else ""
        raise InputError(f"{where}{problem}.{hint}") from None
    except InputError:
        raise
    except (yaml.YAMLError, ValueError, KeyError) as error:
        raise InputError(f"it is not valid YAML ({str(error).splitlines()[0]}).") from None


def _places(node: yaml.Node, place: KeyPath) -> Iterator[tuple[Any, int]]:
    """Walk the document as if its aliases were written out."""
    _check_depth(len(place))
    if isinstance(node, yaml.SequenceNode):
        for at, item in enumerate(node.value):
            yield (*place, at), item.start_mark.line + 1
            yield from _places(item, (*place, at))
    elif isinstance(node, yaml.MappingNode):
        seen: dict[str, int] = {}
        for key, item in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarNode):
                raise InputError(f"line {line}: a key must be a plain name.")
            if key.value in seen:
                raise InputError(
                    f"{key.value!r} is given twice, on lines {seen[key.value]} and {line}."
                )
            seen[key.value] = line
            yield (*place, key.value), line
            yield from _places(item, (*place, key.value))
