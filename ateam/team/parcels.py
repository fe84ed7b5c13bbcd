"""Values on their way to another process, with the users' code that they need.

Tables, objectives and shared values travel as parts of their own, named by their content, so
that each is sent once and built once, however many parcels hold it.
"""

import hashlib
import io
import pickle
import sys
import threading
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import cloudpickle

from ateam.evaluators.objective import Objective
from ateam.tables.encoded import EncodedTable
from ateam.team.user_code import Importer, gather

RECENT_BYTES = 64 * 2**20
RECENT_PARTS = 8


class Parcel(NamedTuple):
    data: bytes
    code: str
    """The name of the part that holds users' modules."""
    parts: dict[str, Any]
    """By name, where each part can be had."""


class _Recent:
    """The parts last used: RECENT_PARTS of them, and more while they are small."""

    def __init__(self) -> None:
        self._held: dict[str, tuple[Any, int]] = {}
        self._bytes = 0

    def get(self, name: str, make: Callable[[], tuple[Any, int]]) -> Any:
        """The part, from `make` along with its size if it is not held."""
        if (entry := self._held.pop(name, None)) is None:
            entry = make()
            self._bytes += entry[1]
        self._held[name] = entry
        while self._bytes > RECENT_BYTES and len(self._held) > RECENT_PARTS:
            self._bytes -= self._held.pop(next(iter(self._held)))[1]
        return entry[0]


class Packer:
    """`store` puts a part's bytes where workers can get them, and says where that is."""

    def __init__(self, store: Callable[[bytes], Any]) -> None:
        self._store = store
        self._lock = threading.RLock()
        self._stored = _Recent()
        self._shared: dict[int, Any] = {}
        self._shared_parts: dict[int, tuple[str, dict[str, Any]]] = {}
        self._n_modules = 0
        self._code: tuple[str, dict[str, Any]] = "", {}

    def share(self, value: Any) -> None:
        """From now on, send this very object as a part."""
        self._shared[id(value)] = value

    def pack(self, value: Any) -> Parcel:
        with self._lock:
            data, parts = self._dump(value)
            if self._n_modules != len(sys.modules):
                self._code, self._n_modules = self._part(gather()), len(sys.modules)
            return Parcel(data, self._code[0], parts | self._code[1])

    def _dump(self, whole: Any) -> tuple[bytes, dict[str, Any]]:
        parts: dict[str, Any] = {}

        def name_of(value: Any) -> str | None:
            if value is whole:
                return None
            if id(value) in self._shared:
                if id(value) not in self._shared_parts:
                    self._shared_parts[id(value)] = self._part(value)
                name, inner = self._shared_parts[id(value)]
            elif type(value) in (EncodedTable, Objective):
                name, inner = self._part(value)
            else:
                return None
            parts.update(inner)
            return name

        file = io.BytesIO()
        _Pickler(file, name_of).dump(whole)
        return file.getvalue(), parts

    def _part(self, value: Any) -> tuple[str, dict[str, Any]]:
        """The part's name, and where it and the parts inside it are."""
        data, parts = self._dump(value)
        name = hashlib.sha256(data).hexdigest()
        return name, parts | {name: self._stored.get(name, lambda: (self._store(data), len(data)))}


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO, name_of: Callable[[Any], str | None]) -> None:
        super().__init__(file)
        self._name_of = name_of

    def persistent_id(self, value: Any) -> str | None:
        return self._name_of(value)


class Unpacker:
    """A worker's side. `fetch` gets a part's bytes from where a parcel says that they are."""

    def __init__(self, fetch: Callable[[Any], bytes], code_folder: Path) -> None:
        self._fetch = fetch
        self._built = _Recent()
        self._importer = Importer(code_folder)

    def unpack(self, parcel: Parcel) -> Any:
        def part(name: str) -> Any:
            def build() -> tuple[Any, int]:
                data = self._fetch(parcel.parts[name])
                return _Unpickler(data, part).load(), len(data)

            return self._built.get(name, build)

        self._importer.install(part(parcel.code))
        return _Unpickler(parcel.data, part).load()


class _Unpickler(pickle.Unpickler):
    def __init__(self, data: bytes, part: Callable[[str], Any]) -> None:
        super().__init__(io.BytesIO(data))
        self._part = part

    def persistent_load(self, name: str) -> Any:
        return self._part(name)


def reply_to(action: Callable[[], Any]) -> bytes:
    """What `action` returns or raises, ready to be sent back."""
    try:
        return bytes(cloudpickle.dumps((action(), None)))
    except (Exception, SystemExit) as error:
        return error_reply(error)


def error_reply(error: BaseException) -> bytes:
    """A reply that raises `error`, or a RuntimeError in its words if it cannot travel."""
    trace = "".join(traceback.format_exception(error))
    try:
        sent = pickle.loads(cloudpickle.dumps(error))
    except Exception:
        sent = None
    if not isinstance(sent, Exception):
        sent = RuntimeError(f"{type(error).__name__}: {error}")
    return bytes(cloudpickle.dumps((sent, trace)))


class WorkerTraceback(Exception):
    """Stands as the cause of an error from another process, and shows where it was raised."""


def value_or_error(reply: bytes) -> Any:
    """What a reply holds. An error comes with its traceback, and is not raised."""
    try:
        value, trace = pickle.loads(reply)
    except Exception as error:  # such as a class that only the worker can import
        return error
    if trace is not None:
        value.__cause__ = WorkerTraceback(trace)
    return value
