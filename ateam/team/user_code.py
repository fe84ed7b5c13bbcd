"""Users' own modules, which workers need and have not installed."""

import ast
import hashlib
import os
import site
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import spec_from_file_location
from pathlib import Path
from typing import NamedTuple

from ateam import plugins

_INSTALLED = tuple(
    os.path.join(folder, "")  # noqa: PTH118 - for the closing separator
    for folder in (
        sysconfig.get_path("stdlib"),
        *site.getsitepackages(),
        site.getusersitepackages(),
    )
)


class Module(NamedTuple):
    file: str | None
    """None for a package that has no `__init__.py`."""
    source: bytes
    folders: list[str] | None
    """Where a package's modules lie; None for any other module."""


class UserCode(NamedTuple):
    modules: dict[str, Module]
    files: dict[str, str]
    """See `plugins.USER_FILES`."""


def gather() -> UserCode:
    """The modules that this process has loaded from no installed package, and what they import."""
    loaded = {name: getattr(module, "__dict__", {}) for name, module in sys.modules.copy().items()}
    specs = {name: held.get("__spec__") for name, held in loaded.items()}
    own = {name: spec for name, spec in specs.items() if _is_own(name, spec)}
    # A package with compiled parts cannot travel as source, so the nodes have to install it.
    compiled = {_top(name) for name, spec in own.items() if spec and not _is_source(spec)}
    queue = [(name, spec) for name, spec in own.items() if spec and _top(name) not in compiled]
    modules: dict[str, Module] = {}
    seen = set(loaded)

    def follow(file: str | None, package: str) -> None:
        """Imports inside functions have not run yet, but will on a worker."""
        for name in _imports(file, package):
            parent = name.rpartition(".")[0]
            holder = own.get(parent)
            if name not in seen and (not parent or (holder and holder.submodule_search_locations)):
                seen.add(name)
                spec = PathFinder.find_spec(name, holder and holder.submodule_search_locations)
                if spec and spec.origin and _is_own(name, spec) and _is_source(spec):
                    own[name] = spec
                    queue.append((name, spec))

    follow(loaded["__main__"].get("__file__"), "")
    while queue:
        name, spec = queue.pop()
        folders = spec.submodule_search_locations
        with suppress(OSError):  # a file that has gone since it was imported
            source = _source(spec.origin) if spec.origin else b""
            modules[name] = Module(spec.origin, source, None if folders is None else list(folders))
            follow(spec.origin, spec.parent or "")
    return UserCode(modules, dict(plugins.USER_FILES))


def _top(name: str) -> str:
    return name.partition(".")[0]


def _is_own(name: str, spec: ModuleSpec | None) -> bool:
    if not isinstance(spec, ModuleSpec) or _top(name) in ("ateam", "__main__", "__mp_main__"):
        return False
    places = [spec.origin] if spec.has_location else list(spec.submodule_search_locations or ())
    return any(place and not place.startswith(_INSTALLED) for place in places[:1])


def _is_source(spec: ModuleSpec) -> bool:
    return spec.origin is None or spec.origin.endswith(".py")


def _source(file: str) -> bytes:
    return _source_at(file, Path(file).stat().st_mtime_ns)


@cache
def _source_at(file: str, changed: int) -> bytes:
    return Path(file).read_bytes()


@cache
def _imports(file: str | None, package: str) -> list[str]:
    """Every name that a file may import as a module, each package before its modules."""
    try:
        tree = ast.parse(_source(file) if file else b"")
    except (OSError, SyntaxError, ValueError):
        return []
    dotted = [name.split(".") for node in ast.walk(tree) for name in _imported(node, package)]
    return sorted({".".join(parts[: end + 1]) for parts in dotted for end in range(len(parts))})


def _imported(node: ast.AST, package: str) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        base = package.rsplit(".", node.level - 1)[0] if node.level else ""
        yield from (".".join(filter(None, (base, node.module, one.name))) for one in node.names)


class Importer:
    """Lets a worker import the modules that it was sent. Copies of their files go in `folder`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._modules: dict[str, Module] = {}

    def install(self, code: UserCode) -> None:
        self._modules.update(code.modules)
        plugins.SENT_FILES.update(code.files)
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if (module := self._modules.get(name)) is None:
            return None
        if module.file is None:
            spec = ModuleSpec(name, None, is_package=True)
            spec.submodule_search_locations = module.folders
            return spec
        file = self._file_of(Path(module.file), module.source)
        return spec_from_file_location(name, file, submodule_search_locations=module.folders)

    def _file_of(self, original: Path, source: bytes) -> Path:
        """The original, if this machine has it. Tracebacks and numba's cache need a real file."""
        with suppress(OSError):
            if original.read_bytes() == source:
                return original
        copy = self._folder / hashlib.sha256(source).hexdigest()[:16] / original.name
        if not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            draft = copy.with_suffix(f".{os.getpid()}")
            draft.write_bytes(source)
            draft.replace(copy)
        return copy
